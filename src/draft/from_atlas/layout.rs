//! The settings that lay a new sheet out as the old one is, or at least in its way.

use rustc_hash::FxHashSet;

use super::export::can_premultiply;
use crate::atlas::AtlasFrame;
use crate::codec::png;
use crate::draft::spec_text::{self, SpecText, most_common, quoted};
use crate::fs::Files;
use crate::import::AtlasFormat;
use crate::limits::IMAGE_SIDE;
use crate::proof::{self, OldSheet};
use crate::raster::{AlphaMode, Image, Rect, Size};
use crate::spec::{LayoutKind, Packing};

const WIDEST_GAP: u32 = 32;
/// What most packers leave between frames.
const USUAL_GAP: u32 = 2;

pub struct OldLayout {
    /// Of the grid, or as the atlas states it.
    pub cell: Option<Size>,
    grid: Option<Grid>,
    /// For the `tight` layout.
    padding: u32,
    margin: u32,
    extrude: u32,
    /// The least size that holds each page and each frame.
    largest: Size,
    trim: bool,
    dedupe: bool,
    is_power_of_two: bool,
    indexed: bool,
    alpha: AlphaMode,
}

struct Grid {
    padding: Size,
    margin: Size,
    columns: u32,
    /// Whether the image goes on below the last row.
    has_spare_rows: bool,
}

impl OldLayout {
    pub fn of(old: &OldSheet, files: &dyn Files) -> Self {
        let atlas = &old.imported.atlas;
        let frames = atlas.frames.iter().filter(|(name, _)| !old.imported.repeats.contains(*name));
        let frames: Vec<&AtlasFrame> = frames.map(|(_, frame)| frame).collect();
        let sizes = || old.pages.iter().map(Image::size);
        let extrusions = old.pages.iter().enumerate().map(|(page, image)| proof::extrusion(atlas, page, image));
        let extrude = extrusions.max().unwrap_or(0);
        let cell = atlas.cell.unwrap_or_else(|| most_common(frames.iter().map(|frame| frame.whole().size())));
        let grid = Grid::of(&frames, cell, extrude, sizes().next());
        let stored = || frames.iter().filter(|frame| frame.rect.size().area() > 0);
        let places: FxHashSet<(usize, Rect)> = stored().map(|frame| (frame.page, frame.rect)).collect();
        let extents =
            frames.iter().flat_map(|frame| [frame.whole().size(), Size::new(frame.rect.right(), frame.rect.bottom())]);
        let least_start = stored().map(|frame| frame.rect.x.min(frame.rect.y)).min().unwrap_or(0);
        Self {
            cell: atlas.cell.or(grid.is_some().then_some(cell)),
            grid,
            padding: least_gap(&places, extrude, if old.is_ours() { WIDEST_GAP } else { USUAL_GAP }),
            margin: if old.is_ours() { least_start.saturating_sub(extrude) } else { 0 },
            extrude,
            largest: sizes().chain(extents).fold(Size::default(), Size::covering),
            trim: frames.iter().any(|frame| frame.trim.is_some()) && !needs_a_margin(old),
            dedupe: places.len() < stored().count(),
            is_power_of_two: sizes().next().is_some()
                && sizes().all(|Size { w, h }| w.is_power_of_two() && h.is_power_of_two()),
            indexed: atlas.indexed,
            alpha: alpha_of(old, files),
        }
    }

    pub fn is_grid(&self) -> bool {
        self.grid.is_some()
    }

    pub fn longest_side(&self) -> u32 {
        self.largest.w.max(self.largest.h).next_power_of_two().min(IMAGE_SIDE)
    }

    pub fn max_size(&self) -> u32 {
        self.longest_side().max(Packing::default().max_size.w)
    }

    pub fn write(&self, kind: LayoutKind, max_size: u32, spec: &mut SpecText) {
        let grid = self.grid.as_ref().filter(|_| kind != LayoutKind::Tight);
        if let Some(cell) = self.cell {
            spec.set("cell", spec_text::size(cell));
        }
        if let Some(grid) = grid {
            spec.set("columns", grid.columns);
        }
        if kind == LayoutKind::Stable {
            spec.comment("Each frame keeps the cell that it has in the old atlas.");
        }
        if let Some((name, _)) = LayoutKind::NAMES.iter().find(|&&(_, known)| known == kind && kind != LayoutKind::Grid)
        {
            spec.set("layout", quoted(name));
        }
        let padding = grid.map_or(Size::square(self.padding), |grid| grid.padding);
        let margin = grid.map_or(Size::square(self.margin), |grid| grid.margin);
        for (key, size) in [("padding", padding), ("margin", margin), ("extrude", Size::square(self.extrude))] {
            if size != Size::default() {
                spec.set(key, spec_text::size(size));
            }
        }
        for (key, is_on) in [
            ("trim", self.trim),
            ("dedupe", self.dedupe && kind != LayoutKind::Stable),
            ("power_of_two", self.is_power_of_two && grid.is_none_or(|grid| grid.has_spare_rows)),
            ("indexed", self.indexed),
            ("bleed", self.alpha == AlphaMode::Bleed),
            ("premultiply", self.alpha == AlphaMode::Premultiplied),
        ] {
            if is_on {
                spec.set(key, true);
            }
        }
        if Size::square(max_size) != Packing::default().max_size {
            spec.set("max_size", max_size);
        }
    }
}

impl Grid {
    /// `None` unless most frames sit on one grid. `image` is the size of the page, if that is known.
    fn of(frames: &[&AtlasFrame], cell: Size, extrude: u32, image: Option<Size>) -> Option<Self> {
        if frames.iter().any(|frame| frame.trim.is_some() || frame.orientation.quarter_turns != 0) {
            return None;
        }
        let xs: Vec<u32> = frames.iter().map(|frame| frame.rect.x).collect();
        let ys: Vec<u32> = frames.iter().map(|frame| frame.rect.y).collect();
        let (left, mut across) = spacing(&xs, cell.w, extrude)?;
        let (top, mut down) = spacing(&ys, cell.h, extrude)?;
        // A single column or row shows no gap of its own.
        if xs.iter().all(|&x| x == left) {
            across = down;
        } else if ys.iter().all(|&y| y == top) {
            down = across;
        }
        let pitch = Size::new(cell.w + across, cell.h + down);
        let is_on_grid = |rect: Rect| (rect.x - left).is_multiple_of(pitch.w) && (rect.y - top).is_multiple_of(pitch.h);
        if frames.iter().filter(|frame| is_on_grid(frame.rect)).count() * 3 < frames.len() * 2 {
            return None;
        }
        let used = frames.iter().map(|frame| (frame.rect.right() - left + across).div_ceil(pitch.w)).max()?;
        let bottom = frames.iter().map(|frame| frame.rect.bottom()).max()?;
        Some(Self {
            padding: Size::new(across - 2 * extrude, down - 2 * extrude),
            margin: Size::new(left - extrude, top - extrude),
            columns: used.max(image.map_or(0, |image| (image.w + across).saturating_sub(2 * left) / pitch.w)),
            has_spare_rows: image.is_some_and(|image| bottom + top < image.h),
        })
    }
}

/// The margin and the gap that put the most of these coordinates on cell borders. The smallest gap wins a tie.
fn spacing(starts: &[u32], cell: u32, extrude: u32) -> Option<(u32, u32)> {
    let least = starts.iter().copied().min().filter(|&least| least >= extrude)?;
    let choices = (2 * extrude..=WIDEST_GAP).flat_map(|gap| [(extrude, gap), (least, gap)]);
    let misses = |&(margin, gap): &(u32, u32)| {
        starts.iter().filter(|&&start| !(start - margin).is_multiple_of(cell + gap)).count()
    };
    choices.min_by_key(misses)
}

/// The least gap of up to `most` pixels between neighbours in a row or a column, beyond their extrusion.
fn least_gap(places: &FxHashSet<(usize, Rect)>, extrude: u32, most: u32) -> u32 {
    let corners: FxHashSet<_> = places.iter().map(|&(page, rect)| (page, rect.x, rect.y)).collect();
    let is_used = |gap: u32| {
        places.iter().any(|&(page, rect)| {
            corners.contains(&(page, rect.right() + gap, rect.y))
                || corners.contains(&(page, rect.x, rect.bottom() + gap))
        })
    };
    (0..=most).find(|gap| is_used(gap + 2 * extrude)).unwrap_or(if places.len() > 1 { USUAL_GAP } else { 0 })
}

/// libGDX draws a plain `TextureRegion` without what was trimmed, so a region that has a clear margin must keep it.
fn needs_a_margin(old: &OldSheet) -> bool {
    let has_margin = |frame: &AtlasFrame| {
        let visible = frame.stored_on(&old.pages[frame.page]).visible_bounds();
        visible.map(Rect::size) != Some(frame.stored_size())
    };
    let mut frames = old.imported.atlas.frames.values();
    matches!(old.imported.format, AtlasFormat::Libgdx { .. })
        && frames.any(|frame| frame.trim.is_none() && frame.geometry.nine_slice.is_none() && has_margin(frame))
}

fn alpha_of(old: &OldSheet, files: &dyn Files) -> AlphaMode {
    let page = &old.imported.pages[0];
    if page.is_premultiplied {
        return if can_premultiply(old) { AlphaMode::Premultiplied } else { AlphaMode::Straight };
    }
    if old.is_ours() || old.imported.format == AtlasFormat::Tpsheet {
        return old.imported.atlas.alpha;
    }
    // Other atlases do not say that their image is bled. Editors leave black or white in clear pixels.
    let bytes = files.read_bytes(&page.image).ok().and_then(|file| png::decode_keeping_clear_colors(&file).ok());
    let is_bled = |pair: &[[u8; 4]]| {
        let color = &pair[0][..3];
        (pair[0][3] == 0) != (pair[1][3] == 0) && *color == pair[1][..3] && color != [0; 3] && color != [255; 3]
    };
    if bytes.is_some_and(|bytes| bytes.as_chunks().0.windows(2).any(is_bled)) {
        AlphaMode::Bleed
    } else {
        AlphaMode::Straight
    }
}
