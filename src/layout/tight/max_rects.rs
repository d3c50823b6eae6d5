//! Places items one by one, each in the free rectangle that a rule likes best.

use binpack2d::Dimension;
use binpack2d::maxrects::{Heuristic, MaxRectsBin};

use super::Arrangement;
use crate::raster::Size;

pub(super) const RULES: [Heuristic; 5] = [
    Heuristic::ContactPointRule,
    Heuristic::BestShortSideFit,
    Heuristic::BestAreaFit,
    Heuristic::BottomLeftRule,
    Heuristic::BestLongSideFit,
];

#[derive(Clone)]
pub(super) struct MaxRects {
    bin: MaxRectsBin,
    rule: Heuristic,
    pub placed: Arrangement,
}

impl MaxRects {
    pub fn new(usable: Size, rule: Heuristic) -> Self {
        Self { bin: MaxRectsBin::new(usable.w as i32, usable.h as i32), rule, placed: Arrangement::default() }
    }

    /// `None` if one of the items finds no place.
    pub fn with(mut self, items: &[usize], sizes: &[Size]) -> Option<Self> {
        self.placed.corners.reserve(items.len());
        for &item in items {
            let size = sizes[item];
            let found =
                self.bin.insert(&Dimension::with_id(item as isize, size.w as i32, size.h as i32, 0), self.rule)?;
            self.placed.put(item, size, [found.x() as u32, found.y() as u32]);
        }
        Some(self)
    }
}
