//! Compares the pixels of frames that both sheets have.

use super::BothPages;
use super::scene::{PlacedImages, aligned};
use crate::atlas::{Atlas, AtlasFrame};
use crate::diagnostic::words;
use crate::parallel;
use crate::raster::{Image, Rgba, Size};

/// Of a change of colours, only the first few are kept.
const MOST_COLORS: usize = 5;

/// A frame in the old atlas and in the new one.
#[derive(Clone, Copy)]
pub(super) struct FramePair<'a> {
    pub name: &'a str,
    pub old: &'a AtlasFrame,
    pub new: &'a AtlasFrame,
}

/// A frame whose pixels or size differ.
#[derive(Debug)]
pub struct Repaint {
    pub name: String,
    /// For `--json`: how many pixels differ, or are on only one side, if the top left corners meet.
    pub pixels_by_corner: u64,
    /// What differs if the frames are [`aligned`].
    pub(super) colors: ColorChanges,
    /// Before and after.
    sizes: [Size; 2],
    /// If only the canvas changed: how far the art moves from the pivot.
    pub(super) canvas_shift: Option<[i64; 2]>,
}

#[derive(Debug, Default)]
pub(super) struct ColorChanges {
    pub pixels: u64,
    /// The first few changes, each from and to.
    pub first: Vec<(Rgba, Rgba)>,
}

impl FromIterator<(Rgba, Rgba)> for ColorChanges {
    fn from_iter<Changes: IntoIterator<Item = (Rgba, Rgba)>>(changes: Changes) -> Self {
        let mut found = Self::default();
        for change in changes {
            found.pixels += 1;
            if found.first.len() < MOST_COLORS && !found.first.contains(&change) {
                found.first.push(change);
            }
        }
        found
    }
}

impl Repaint {
    pub(super) fn between(pair: FramePair<'_>, pages: &BothPages) -> Option<Self> {
        if pair.is_stored_alike(pages) {
            return None;
        }
        let [before, after] = pair.cut(pages);
        if before == after {
            return None;
        }
        let sizes = [before.size(), after.size()];
        let corners = aligned([pair.old, pair.new]);
        let pixels_by_corner = count_by_corner(&before, &after);
        let canvas_shift = if sizes[0] == sizes[1] { None } else { shift_of_same_art([&before, &after], corners) };
        let (before, after) = (PlacedImages::new([(before, corners[0])]), PlacedImages::new([(after, corners[1])]));
        let colors = before.differences(&after).map(|(x, y)| (before.color(x, y), after.color(x, y))).collect();
        Some(Self { name: pair.name.to_owned(), pixels_by_corner, colors, sizes, canvas_shift })
    }

    /// Whether the same art is on a canvas of another size.
    pub fn is_canvas_only(&self) -> bool {
        self.canvas_shift.is_some()
    }

    /// `3 px`, with the sizes if they differ.
    pub fn detail(&self) -> String {
        let [before, after] = self.sizes;
        let pixels = words::number(self.colors.pixels);
        match self.canvas_shift {
            Some([0, 0]) => format!("{before} → {after}, same art"),
            Some([x, y]) => format!("{before} → {after}, same art, shifted by {x},{y}"),
            None if before == after => format!("{pixels} px"),
            None => format!("{pixels} px, {before} → {after}"),
        }
    }
}

fn count_by_corner(before: &Image, after: &Image) -> u64 {
    let (old, new) = (before.size(), after.size());
    let shared = Size::new(old.w.min(new.w), old.h.min(new.h));
    let in_row = |y| before.row(y).iter().zip(after.row(y)).filter(|(old, new)| old != new).count() as u64;
    (0..shared.h).map(in_row).sum::<u64>() + old.area() + new.area() - 2 * shared.area()
}

/// `None` if the visible pixels differ in more than their place.
fn shift_of_same_art([before, after]: [&Image; 2], [old_corner, new_corner]: [[u32; 2]; 2]) -> Option<[i64; 2]> {
    match (before.visible_bounds(), after.visible_bounds()) {
        (None, None) => Some([0, 0]),
        (Some(old), Some(new)) if before.cropped(old) == after.cropped(new) => Some([
            i64::from(new_corner[0] + new.x) - i64::from(old_corner[0] + old.x),
            i64::from(new_corner[1] + new.y) - i64::from(old_corner[1] + old.y),
        ]),
        _ => None,
    }
}

pub(super) fn pairs<'a>(old: &'a Atlas, new: &'a Atlas) -> Vec<FramePair<'a>> {
    new.frames.iter().filter_map(|(name, new)| Some(FramePair { name, old: old.frames.get(name)?, new })).collect()
}

pub(super) fn compare(pairs: &[FramePair<'_>], pages: &BothPages) -> Vec<Repaint> {
    parallel::map(pairs, |&pair| Repaint::between(pair, pages)).into_iter().flatten().collect()
}

impl FramePair<'_> {
    pub fn has_moved(&self) -> bool {
        !self.old.has_place_of(self.new)
    }

    /// Whether equal stored pixels would give an equal frame.
    pub fn has_one_shape(&self) -> bool {
        let shape = |frame: &AtlasFrame| (frame.rect.size(), frame.trim, frame.orientation);
        shape(self.old) == shape(self.new) && self.old.polygon.is_none() && self.new.polygon.is_none()
    }

    /// The frame at its full size, before and after.
    pub fn cut(&self, [old, new]: &BothPages) -> [Image; 2] {
        [self.old.cut_from(&old[self.old.page]), self.new.cut_from(&new[self.new.page])]
    }

    /// Compares the stored rows without copying them. This settles nearly every frame.
    fn is_stored_alike(&self, [old, new]: &BothPages) -> bool {
        fn row<'a>(pages: &'a [Image], frame: &AtlasFrame, y: u32) -> &'a [u8] {
            bytemuck::cast_slice::<Rgba, u8>(
                &pages[frame.page].row(frame.rect.y + y)[frame.rect.x as usize..frame.rect.right() as usize],
            )
        }
        self.has_one_shape() && (0..self.new.rect.h).all(|y| row(old, self.old, y) == row(new, self.new, y))
    }
}
