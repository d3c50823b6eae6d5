//! An atlas's entry for one frame: what it says that an [`AtlasFrame`] does not hold.

use crate::atlas::AtlasFrame;
use crate::diagnostic::Span;
use crate::raster::{Image, Orientation, Rect, Size};

#[derive(Debug)]
pub struct Entry {
    /// Other entries may have the same one.
    pub name: String,
    pub span: Span,
    /// From the whole frame's top left corner to that of the stored part, once it is upright.
    pub offset: [i32; 2],
    /// The size that it gives the whole frame. The stored part may reach outside that.
    pub size: Size,
    /// Whether the atlas gave any of its numbers with a fraction.
    pub is_rounded: bool,
}

/// What a reader finds for one frame. The frame's `trim` is set later, from the entry.
pub(super) type FoundFrame = (Entry, AtlasFrame);

impl Entry {
    /// A frame that is not trimmed.
    pub(super) fn whole(name: &str, span: &Span, rect: Rect, orientation: Orientation) -> FoundFrame {
        let size = orientation.size(rect.size());
        let entry = Self { name: name.to_owned(), span: span.clone(), offset: [0, 0], size, is_rounded: false };
        (entry, AtlasFrame { rect, orientation, ..AtlasFrame::default() })
    }

    /// The pivot that is this many pixels from the whole frame's top left corner.
    pub(super) fn pivot_at(&self, [x, y]: [f64; 2]) -> Option<[f64; 2]> {
        let pivot = [x / f64::from(self.size.w), y / f64::from(self.size.h)];
        Some(pivot).filter(|pivot| pivot.iter().all(|part| part.is_finite()))
    }

    /// Whether the frame had to grow, to hold all of its art.
    pub fn overhangs(&self, frame: &AtlasFrame) -> bool {
        self.size.area() > 0 && frame.whole().size() != self.size
    }

    /// Sets the frame's `trim`. The frame grows to hold its stored part, and is at least one pixel, as a PNG is.
    pub(super) fn set_trim(&self, frame: &mut AtlasFrame) {
        let stored = frame.orientation.size(frame.rect.size());
        if stored.area() == 0 {
            frame.rect = Rect::default();
            frame.trim = Some(self.size.covering(Size::square(1)).at(0, 0));
            return;
        }
        let [left, top] = self.offset.map(|offset| offset.max(0).unsigned_abs());
        let [over_left, over_top] = self.overhang();
        let grown = Size::new(over_left + self.size.w, over_top + self.size.h);
        let whole = grown.covering(Size::new(left + stored.w, top + stored.h));
        frame.trim = (whole != stored).then_some(whole.at(left, top));
    }

    /// Leaves the frame only as much larger than its entry says as its visible pixels need.
    pub(super) fn drop_clear_overhang(&mut self, frame: &mut AtlasFrame, page: &Image) {
        let visible = frame.stored_on(page).visible_bounds().unwrap_or_default();
        if visible.size().area() == 0 {
            frame.rect = Rect::default();
        } else {
            let on_page = |x, y| frame.orientation.origin(frame.rect.size(), x, y);
            let [x, y] = on_page(visible.x, visible.y);
            let [other_x, other_y] = on_page(visible.right() - 1, visible.bottom() - 1);
            let size = frame.orientation.size(visible.size());
            frame.rect = size.at(frame.rect.x + x.min(other_x), frame.rect.y + y.min(other_y));
            self.offset = [self.offset[0] + visible.x.cast_signed(), self.offset[1] + visible.y.cast_signed()];
        }
        self.set_trim(frame);
        if self.overhangs(frame) {
            // The pivot stays on its pixel.
            let whole = frame.whole();
            let [left, top] = self.overhang();
            let moved =
                |share: f64, old: u32, by: u32, new: u32| (share * f64::from(old) + f64::from(by)) / f64::from(new);
            let pivot = &mut frame.geometry.pivot;
            *pivot = pivot.map(|[x, y]| [moved(x, self.size.w, left, whole.w), moved(y, self.size.h, top, whole.h)]);
        }
    }

    /// How far the stored part reaches out at the left and at the top.
    fn overhang(&self) -> [u32; 2] {
        self.offset.map(|offset| offset.min(0).unsigned_abs())
    }
}

/// A frame's name without the extension of the image file that it was packed from.
pub fn stem_of(name: &str) -> &str {
    const EXTENSIONS: [&str; 12] =
        ["png", "ase", "aseprite", "gif", "webp", "jpg", "jpeg", "bmp", "tga", "tif", "tiff", "psd"];
    let is_image = |extension: &str| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
    name.rsplit_once('.').filter(|(_, extension)| is_image(extension)).map_or(name, |(stem, _)| stem)
}
