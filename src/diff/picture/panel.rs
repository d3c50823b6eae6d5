//! One view of a frame: its art on a checkerboard, or its changed pixels.

use super::ink;
use crate::diff::marks::Marks;
use crate::raster::blend::over;
use crate::raster::{Image, Rect, Rgba, Size};

const CHECKER_SIDE: u32 = 8;
const RING_GAP: u32 = 4;
const RING_WIDTH: u32 = 2;

/// The part of a frame that is shown, and how large. At most one of `enlarge` and `reduce` is above 1.
#[derive(Clone, Copy)]
pub struct Zoom {
    pub window: Rect,
    pub enlarge: u32,
    pub reduce: u32,
}

impl Zoom {
    pub fn size(self) -> Size {
        self.project(self.window).size()
    }

    /// Where a part of the window lands. It never vanishes, however much it is reduced.
    pub fn project(self, area: Rect) -> Rect {
        let start = |at: u32, origin: u32| (at - origin) * self.enlarge / self.reduce;
        let end = |at: u32, origin: u32| ((at - origin) * self.enlarge).div_ceil(self.reduce);
        let (x, y) = (start(area.x, self.window.x), start(area.y, self.window.y));
        Size::new(end(area.right(), self.window.x) - x, end(area.bottom(), self.window.y) - y).at(x, y)
    }

    pub fn art(self, frame: &Image) -> Image {
        self.render(frame, |pixel, x, y| {
            over(pixel, ink::CHECKER[((x / CHECKER_SIDE + y / CHECKER_SIDE) % 2) as usize])
        })
    }

    /// The changed pixels, bright on a dim grey ghost of the frame, with a ring around small clusters.
    pub fn changes(self, frame: &Image, marks: &Marks) -> Image {
        let mut panel = self.render(frame, |pixel, _, _| {
            let grey = (56 + pixel.rgb().map(u32::from).iter().sum::<u32>() / 12) as u8;
            over(Rgba([grey, grey, grey + 8, pixel.alpha()]), ink::PAPER)
        });
        for spot in marks.spots(self.window.w.max(self.window.h)) {
            ring(&mut panel, self.project(spot));
        }
        marks.runs.iter().for_each(|&run| panel.fill(self.project(run), ink::CHANGED));
        panel
    }

    /// Past the edge of a frame that is smaller than its other side, the card shows through.
    fn render(self, frame: &Image, shade: impl Fn(Rgba, u32, u32) -> Rgba) -> Image {
        let (mut panel, size) = (Image::new(self.size()), frame.size());
        let source = |at: u32, origin: u32| origin + at * self.reduce / self.enlarge;
        for y in 0..panel.size().h {
            let from_y = source(y, self.window.y);
            let row = if from_y < size.h { frame.row(from_y) } else { &[] };
            for (x, pixel) in (0..).zip(panel.row_mut(y)) {
                *pixel = row.get(source(x, self.window.x) as usize).map_or(ink::CARD, |&art| shade(art, x, y));
            }
        }
        panel
    }
}

fn ring(panel: &mut Image, around: Rect) {
    let reach = RING_GAP + RING_WIDTH;
    let (x, y) = (around.x.saturating_sub(reach), around.y.saturating_sub(reach));
    let (right, bottom) = ((around.right() + reach).min(panel.size().w), (around.bottom() + reach).min(panel.size().h));
    let (across, down) = (Size::new(right - x, RING_WIDTH), Size::new(RING_WIDTH, bottom - y));
    let (far_x, far_y) = (right.saturating_sub(RING_WIDTH), bottom.saturating_sub(RING_WIDTH));
    for side in [across.at(x, y), across.at(x, far_y), down.at(x, y), down.at(far_x, y)] {
        panel.fill(side, ink::RING);
    }
}
