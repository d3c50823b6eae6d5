//! What is known of places in a frame. It moves with the pixels, through every effect and copy.

mod borders;
pub mod guides;

pub use borders::Borders;

use indexmap::IndexMap;
use serde_json::Value;

use crate::raster::{Orientation, Size};

/// All of it refers to the whole frame, before any `trim`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FrameGeometry {
    /// As shares of the width and the height.
    pub pivot: Option<[f64; 2]>,
    /// The borders that keep their size when the frame is stretched.
    pub nine_slice: Option<Borders>,
    /// The borders around what a nine-slice holds, such as a button's text.
    pub content: Option<Borders>,
    /// By name: `[x, y, w, h]` in pixels. A box may lie outside the frame.
    pub boxes: IndexMap<String, [i64; 4]>,
    /// By name: the `[x, y]` of a pixel.
    pub points: IndexMap<String, [i64; 2]>,
    /// Whatever the game wants to know of the frame.
    pub data: Option<Value>,
}

impl FrameGeometry {
    /// After a flip or a turn.
    pub fn oriented(self, orientation: Orientation) -> Self {
        let pivot = self.pivot.map(|pivot| orientation.point(pivot));
        Self { pivot, ..self.with_borders(|borders| borders.oriented(orientation)) }
    }

    /// After art of the size `art` is put on a `canvas`, with its top left pixel at `corner`.
    pub fn placed(self, art: Size, corner: [i64; 2], canvas: Size) -> Self {
        let share = |share: f64, art: u32, corner: i64, canvas: u32| {
            (corner as f64 + share * f64::from(art)) / f64::from(canvas)
        };
        let pivot = |[x, y]: [f64; 2]| [share(x, art.w, corner[0], canvas.w), share(y, art.h, corner[1], canvas.h)];
        Self { pivot: self.pivot.map(pivot), ..self.with_borders(|borders| borders.placed(art, corner, canvas)) }
    }

    /// After each pixel becomes a block of `factor` by `factor`.
    pub fn scaled(self, factor: u32) -> Self {
        self.with_borders(|borders| borders.scaled(factor))
    }

    /// Takes from `other` each part that this one lacks.
    pub fn or(self, other: Self) -> Self {
        Self {
            pivot: self.pivot.or(other.pivot),
            nine_slice: self.nine_slice.or(other.nine_slice),
            content: self.content.or(other.content),
            ..self
        }
    }

    fn with_borders(self, change: impl Fn(Borders) -> Borders) -> Self {
        Self { nine_slice: self.nine_slice.map(&change), content: self.content.map(&change), ..self }
    }
}
