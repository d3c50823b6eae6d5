//! Sizes in, places out. Nothing here sees a pixel.

mod grid;

pub use grid::arrange;

use crate::pixels::{Rect, Size};

#[derive(Clone, Debug)]
pub struct Layout {
    pub pages: Vec<Size>,
    /// One for each frame.
    pub places: Vec<Place>,
    /// The distance between rows of cells.
    pub row_step: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub page: usize,
    pub rect: Rect,
}
