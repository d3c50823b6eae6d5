//! Draws a card's panels: art, changed pixels and shapes, enlarged or reduced.

use super::style;
use crate::diff::metadata::BoxOrPoint;
use crate::diff::scene::{ChangedPixels, PlacedImages};
use crate::raster::blend::over;
use crate::raster::{Image, Rect, Rgba, Size};

const CHECKER_SIDE: u32 = 8;
const RING_GAP: u32 = 4;
const RING_WIDTH: u32 = 2;
const CROSS_ARM: i64 = 8;
const MOST_ENLARGEMENT: u32 = 32;

/// How large panels are. The more cards there are, the smaller each is.
#[derive(Clone, Copy)]
pub struct PanelSize {
    /// Art is enlarged up to this side.
    enlarge_to: u32,
    /// Art beyond this side is reduced.
    reduce_to: u32,
}

impl PanelSize {
    /// For a GIF, whose two panels must fit in a comment.
    pub const PLAYING: Self = Self { enlarge_to: 192, reduce_to: 384 };

    pub fn for_cards(cards: usize) -> Self {
        match cards {
            0..=3 => Self { enlarge_to: 256, reduce_to: 1344 },
            4..=24 => Self { enlarge_to: 128, reduce_to: 672 },
            25..=120 => Self { enlarge_to: 96, reduce_to: 336 },
            _ => Self { enlarge_to: 64, reduce_to: 192 },
        }
    }

    /// For the steps of an animation, of which many are in a row.
    pub fn for_steps(self) -> Self {
        Self { enlarge_to: self.enlarge_to.min(96), reduce_to: 128 }
    }

    /// For cards with lines over their art, or with several tiles.
    pub fn for_details(self) -> Self {
        Self { enlarge_to: self.enlarge_to.max(192), ..self }
    }

    pub fn zoom(self, crop: Rect) -> Zoom {
        let side = crop.w.max(crop.h).max(1);
        let least = if side <= self.small_side() { 2 } else { 1 };
        Zoom {
            crop,
            enlarge: (self.enlarge_to / side).clamp(least, MOST_ENLARGEMENT),
            reduce: side.div_ceil(self.reduce_to),
        }
    }

    /// Art up to this side is at least doubled. Of larger art, only the area around its changes is shown.
    pub fn small_side(self) -> u32 {
        (self.enlarge_to * 2 / 3).min(128)
    }
}

/// The part of a frame that is shown, and how large. At most one of `enlarge` and `reduce` is above 1.
#[derive(Clone, Copy)]
pub struct Zoom {
    pub crop: Rect,
    enlarge: u32,
    reduce: u32,
}

impl Zoom {
    pub fn reduction_note(self) -> String {
        if self.reduce > 1 { format!(", at 1/{} size", self.reduce) } else { String::new() }
    }

    pub fn size(self) -> Size {
        self.project(self.crop).size()
    }

    /// Where a part of the frame is on the panel. It is at least one pixel, however much it is reduced.
    pub fn project(self, area: Rect) -> Rect {
        let start = |at: u32, origin: u32| (at - origin) * self.enlarge / self.reduce;
        let end = |at: u32, origin: u32| ((at - origin) * self.enlarge).div_ceil(self.reduce);
        let (x, y) = (start(area.x, self.crop.x), start(area.y, self.crop.y));
        Size::new(end(area.right(), self.crop.x) - x, end(area.bottom(), self.crop.y) - y).at(x, y)
    }

    pub fn art(self, frame: &PlacedImages) -> Image {
        self.render(frame, |pixel, x, y| {
            over(pixel, style::CHECKER[((x / CHECKER_SIDE + y / CHECKER_SIDE) % 2) as usize])
        })
    }

    /// The changed pixels, bright on a dim grey copy of the frame, with a ring around small clusters.
    pub fn changes(self, frame: &PlacedImages, changed: &ChangedPixels) -> Image {
        let mut panel = self.render(frame, |pixel, _, _| {
            let grey = (56 + pixel.rgb().map(u32::from).iter().sum::<u32>() / 12) as u8;
            over(Rgba([grey, grey, grey + 8, pixel.alpha()]), style::BACKGROUND)
        });
        for cluster in changed.clusters(self.crop.w.max(self.crop.h)) {
            ring(&mut panel, self.project(cluster));
        }
        for &run in &changed.runs {
            panel.fill(self.project(run), style::CHANGED);
        }
        panel
    }

    /// A line of `color` with a dark edge, which shows it on art of any colour.
    pub fn outline(self, panel: &mut Image, shape: BoxOrPoint, color: Rgba) {
        let scale = f64::from(self.enlarge) / f64::from(self.reduce);
        let on_panel = |[x, y]: [f64; 2]| {
            [x - f64::from(self.crop.x), y - f64::from(self.crop.y)].map(|at| (at * scale).round() as i64)
        };
        let lines = match shape {
            BoxOrPoint::Box([x, y, w, h]) => {
                let [[left, top], [right, bottom]] = [[x.min(x + w), y.min(y + h)], [x.max(x + w), y.max(y + h)]]
                    .map(|at| on_panel(at.map(|at| at as f64)));
                vec![
                    [left, top, right, top],
                    [left, bottom, right, bottom],
                    [left, top, left, bottom],
                    [right, top, right, bottom],
                ]
            }
            BoxOrPoint::Cross(place) => {
                let [x, y] = on_panel(place);
                vec![[x - CROSS_ARM, y, x + CROSS_ARM, y], [x, y - CROSS_ARM, x, y + CROSS_ARM]]
            }
        };
        for (spread, color) in [(2, style::BACKGROUND), (1, color)] {
            for &[left, top, right, bottom] in &lines {
                let [x, y, right, bottom] = [left - spread, top - spread, right + spread, bottom + spread]
                    .map(|at| at.clamp(0, u32::MAX.into()) as u32);
                panel.fill(Size::new(right - x, bottom - y).at(x, y), color);
            }
        }
    }

    /// What is outside the frame gets the card's colour.
    fn render(self, frame: &PlacedImages, shade: impl Fn(Rgba, u32, u32) -> Rgba) -> Image {
        let source = |at: u32, origin: u32| origin + at * self.reduce / self.enlarge;
        Image::from_fn(self.size(), |x, y| {
            frame.get(source(x, self.crop.x), source(y, self.crop.y)).map_or(style::CARD, |art| shade(art, x, y))
        })
    }
}

fn ring(panel: &mut Image, around: Rect) {
    let reach = RING_GAP + RING_WIDTH;
    let (x, y) = (around.x.saturating_sub(reach), around.y.saturating_sub(reach));
    let (right, bottom) = ((around.right() + reach).min(panel.size().w), (around.bottom() + reach).min(panel.size().h));
    let (across, down) = (Size::new(right - x, RING_WIDTH), Size::new(RING_WIDTH, bottom - y));
    let far_x = right.saturating_sub(RING_WIDTH);
    let far_y = bottom.saturating_sub(RING_WIDTH);
    for side in [across.at(x, y), across.at(x, far_y), down.at(x, y), down.at(far_x, y)] {
        panel.fill(side, style::RING);
    }
}
