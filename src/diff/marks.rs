//! Where in a frame the changed pixels are, for the picture and the page to point at.

use super::frames::differing;
use crate::raster::{Image, Rect, Size};

/// More rings than this would hide the art and point at nothing.
const MOST_SPOTS: usize = 12;
/// Of a large frame with a small change, this much is shown.
const LEAST_WINDOW: u32 = 32;

pub(super) struct Marks {
    /// Holds both images.
    pub size: Size,
    /// Changed pixels that follow each other in a row, in reading order.
    pub runs: Vec<Rect>,
}

impl Marks {
    pub fn between(before: &Image, after: &Image) -> Self {
        let mut runs: Vec<Rect> = Vec::new();
        for (x, y) in differing(before, after) {
            match runs.last_mut() {
                Some(run) if (run.right(), run.y) == (x, y) => run.w += 1,
                _ => runs.push(Size::square(1).at(x, y)),
            }
        }
        Self { size: before.size().covering(after.size()), runs }
    }

    pub fn bounds(&self) -> Rect {
        self.runs.iter().copied().reduce(union).unwrap_or_default()
    }

    /// The part worth showing: all of a frame up to `small` a side, and otherwise the surroundings of its changes.
    pub fn window(&self, small: u32) -> Rect {
        if self.size.fits_in(Size::square(small)) {
            return self.size.at(0, 0);
        }
        let around = |start: u32, length: u32, whole: u32| {
            let shown = (length + 16 + length / 16).max(LEAST_WINDOW).min(whole);
            ((start + length / 2).saturating_sub(shown / 2).min(whole - shown), shown)
        };
        let bounds = self.bounds();
        let ((x, w), (y, h)) = (around(bounds.x, bounds.w, self.size.w), around(bounds.y, bounds.h, self.size.h));
        Rect { x, y, w, h }
    }

    /// Clusters of changes that are easy to miss in a view `side` pixels across.
    pub fn spots(&self, side: u32) -> Vec<Rect> {
        let gap = (side / 24).max(2);
        let is_near = |a: Rect, b: Rect| {
            a.x < b.right() + gap && b.x < a.right() + gap && a.y < b.bottom() + gap && b.y < a.bottom() + gap
        };
        let mut spots: Vec<Rect> = Vec::new();
        for mut spot in self.runs.iter().copied() {
            while let Some(near) = spots.iter().position(|&other| is_near(spot, other)) {
                spot = union(spot, spots.remove(near));
            }
            spots.push(spot);
            if spots.len() > MOST_SPOTS {
                return Vec::new();
            }
        }
        spots.retain(|spot| spot.w.max(spot.h) * 6 <= side);
        spots
    }
}

fn union(a: Rect, b: Rect) -> Rect {
    let (x, y) = (a.x.min(b.x), a.y.min(b.y));
    Size::new(a.right().max(b.right()) - x, a.bottom().max(b.bottom()) - y).at(x, y)
}
