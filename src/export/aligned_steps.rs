//! An animation's steps on cells of one size, for strips and GIFs.

use super::ExportContext;
use crate::bake::{Channel, Sheet};
use crate::frames::{Anim, Variant};
use crate::ids::FrameId;
use crate::raster::{Image, Size};

/// The frames meet at their pivots. A frame with no pivot has its centre there.
pub(super) struct AlignedSteps {
    /// The least size that holds every step's whole frame. It may be past the limit for an image.
    pub cell: Size,
    /// Each step's frame, and where its top left corner is in the cell.
    pub steps: Vec<(FrameId, [u32; 2])>,
}

impl AlignedSteps {
    pub fn new(cx: &ExportContext<'_>, anim: &Anim) -> Self {
        let frames = cx.sheet.steps(anim);
        let pivots: Vec<[f64; 2]> = frames.iter().map(|frame| frame.place.pivot_or_centre()).collect();
        let meeting = [0, 1].map(|axis| pivots.iter().map(|pivot| pivot[axis]).fold(f64::MIN, f64::max));

        let mut cell = Size::new(0, 0);
        let mut steps = Vec::new();
        for (frame, pivot) in frames.iter().zip(pivots) {
            let [x, y] = [0, 1].map(|axis| nearest_pixel(meeting[axis] - pivot[axis]));
            let whole = frame.place.whole();
            cell = cell.covering(Size::new(x.saturating_add(whole.w), y.saturating_add(whole.h)));
            steps.push((frame.id, [x, y]));
        }
        Self { cell, steps }
    }

    pub fn count(&self) -> usize {
        self.steps.len()
    }

    pub fn draw(&self, sheet: Sheet<'_>, step: usize, variant: Option<&Variant>) -> Image {
        let (frame, [x, y]) = self.steps[step];
        let mut cell = Image::new(self.cell);
        cell.paste(&sheet.frame_pixels(frame, Channel::Art(variant)), x.into(), y.into());
        cell
    }
}

/// A half rounds down, as it does for `align`, even if a pivot's fraction is not exact.
fn nearest_pixel(offset: f64) -> u32 {
    (offset + 0.499).floor() as u32
}
