//! Gives clear pixels the colour beside them, so that smooth filtering mixes in no black.

use crate::raster::{Rect, Rgba};

/// North, west, east and south, and then the corners. The first visible one counts.
const NEIGHBOURS: [[i32; 2]; 8] = [[0, -1], [-1, 0], [1, 0], [0, 1], [-1, -1], [1, -1], [-1, 1], [1, 1]];

/// Some whole rows of a page, before bleeding.
pub(super) struct UnbledRows<'a> {
    /// Where they are on the page.
    pub area: Rect,
    /// Says which pixels are visible.
    pub art: &'a [Rgba],
    /// What to copy from those pixels.
    pub colors: &'a [Rgba],
}

impl UnbledRows<'_> {
    /// Fills `rows`, which start at the page's row `top`. Inside one of `frames`, only that frame's pixels count.
    pub fn bleed(&self, frames: impl Iterator<Item = Rect>, top: u32, rows: &mut [&mut [Rgba]]) {
        let bottom = top + rows.len() as u32;
        for (row, y) in rows.iter_mut().zip(top..) {
            for (pixel, x) in row.iter_mut().zip(0..) {
                *pixel = self.bled(x, y, self.area);
            }
        }
        // Only the pixels on a frame's edge have neighbours outside it.
        for frame in frames {
            for y in frame.y.max(top)..frame.bottom().min(bottom) {
                let is_edge_row = y == frame.y || y + 1 == frame.bottom();
                let step = if is_edge_row { 1 } else { (frame.w as usize - 1).max(1) };
                for x in (frame.x..frame.right()).step_by(step) {
                    rows[(y - top) as usize][x as usize] = self.bled(x, y, frame);
                }
            }
        }
    }

    fn bled(&self, x: u32, y: u32, within: Rect) -> Rgba {
        let index = |x: u32, y: u32| (y - self.area.y) as usize * self.area.w as usize + x as usize;
        if self.art[index(x, y)].is_visible() {
            return self.colors[index(x, y)];
        }
        for [across, down] in NEIGHBOURS {
            let (x, y) = (x.wrapping_add_signed(across), y.wrapping_add_signed(down));
            let is_within = (within.x..within.right()).contains(&x) && (within.y..within.bottom()).contains(&y);
            if is_within && self.art[index(x, y)].is_visible() {
                let [red, green, blue] = self.colors[index(x, y)].rgb();
                return Rgba([red, green, blue, 0]);
            }
        }
        Rgba::CLEAR
    }
}
