//! A frame's nine-slice, as engines other than libGDX take it.

use super::SheetFrame;
use crate::geometry::Borders;
use crate::raster::{Rect, Size};

/// An unmarked axis has no borders here, so all of it stretches. In the atlas's form, it would have no middle to draw.
#[derive(Clone, Copy)]
pub(super) struct NineSlice {
    /// Left, top, right and bottom.
    pub borders: [u32; 4],
    /// In the same order. An axis with no mark has that of `borders`.
    pub content: Option<[u32; 4]>,
    size: Size,
}

impl NineSlice {
    pub fn of(frame: SheetFrame<'_>) -> Option<Self> {
        let size = frame.place.whole().size();
        let marked = Borders::from_sides(frame.place.nine_slice()?, size);
        let (across, down) = (marked.across.unwrap_or_default(), marked.down.unwrap_or_default());
        let sides = |[left, right]: [u32; 2], [top, bottom]: [u32; 2]| [left, top, right, bottom];
        let content = frame.place.geometry.content;
        let content = content.map(|content| sides(content.across.unwrap_or(across), content.down.unwrap_or(down)));
        Some(Self { borders: sides(across, down), content, size })
    }

    /// Where two borders meet, CSS would leave a hole. The first pixel after the near border then stretches.
    pub fn borders_around_a_centre(self) -> [u32; 4] {
        let [left, top, right, bottom] = self.borders;
        let Size { w, h } = self.size;
        let (left, top) = (left.min(w - 1), top.min(h - 1));
        [left, top, right.min(w - 1 - left), bottom.min(h - 1 - top)]
    }

    /// The part that stretches both ways.
    pub fn centre(self) -> Rect {
        let [left, top, right, bottom] = self.borders;
        Size::new(self.size.w.saturating_sub(left + right), self.size.h.saturating_sub(top + bottom)).at(left, top)
    }
}
