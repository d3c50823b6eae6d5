//! One frame's card: its name over before, after and changed pixels, or over the one side that has it.

use super::style;
use crate::diff::Item;
use crate::diff::pixels::Marks;
use crate::raster::blend::over;
use crate::raster::{Image, Rect, Rgba, Size};

const PADDING: u32 = 10;
const GAP: u32 = 10;
const MOST_ENLARGEMENT: u32 = 32;
/// Over narrower panels, the colours of a lone changed pixel would cost a line.
const LEAST_PANEL_FOR_COLORS: u32 = 96;

/// How large panels are. The more cards there are, the smaller each is.
#[derive(Clone, Copy)]
pub struct Density {
    /// Art is enlarged up to this side.
    default: u32,
    /// Art beyond this side is reduced.
    most: u32,
}

impl Density {
    pub fn of(cards: usize) -> Self {
        match cards {
            0..=3 => Self { default: 256, most: 1344 },
            4..=24 => Self { default: 128, most: 672 },
            25..=120 => Self { default: 96, most: 336 },
            _ => Self { default: 64, most: 192 },
        }
    }

    fn zoom(self, window: Rect) -> Zoom {
        let side = window.w.max(window.h).max(1);
        let least = if side <= self.small() { 2 } else { 1 };
        Zoom { window, enlarge: (self.default / side).clamp(least, MOST_ENLARGEMENT), reduce: side.div_ceil(self.most) }
    }

    /// Art up to this side is at least doubled. Of larger art, only the surroundings of its changes are shown.
    fn small(self) -> u32 {
        (self.default * 2 / 3).min(128)
    }
}

pub fn draw(frame: &Item<'_>, sides: [Option<Image>; 2], density: Density) -> Image {
    if let [Some(before), Some(after)] = &sides {
        return compared(frame, before, after, density);
    }
    let art = sides.into_iter().flatten().next().unwrap_or_else(|| Image::new(Size::square(1)));
    let zoom = density.zoom(art.size().at(0, 0));
    assemble(frame.name, &format!("{}{}", art.size(), reduction(zoom)), &[("", zoom.art(&art))], None)
}

fn compared(frame: &Item<'_>, before: &Image, after: &Image, density: Density) -> Image {
    let marks = Marks::between(before, after);
    let (zoom, bounds) = (density.zoom(marks.window(density.small())), marks.bounds());
    let mut detail = frame.detail.clone().unwrap_or_default();
    if bounds.size() == Size::square(1) {
        detail += &format!(" at {},{}", bounds.x, bounds.y);
        let named = |color: Rgba| if color.is_visible() { color.to_string() } else { "clear".to_owned() };
        let [from, to] = [before, after].map(|side| named(side.get(bounds.x, bounds.y)));
        if from != to && zoom.size().w >= LEAST_PANEL_FOR_COLORS {
            detail += &format!(": {from} → {to}");
        }
    }
    if zoom.window.size() != marks.size {
        let Rect { x, y, .. } = zoom.window;
        detail += &format!(" (the {} at {x},{y} of {})", zoom.window.size(), marks.size);
    }
    let panels = [("before", zoom.art(before)), ("after", zoom.art(after)), ("changed", zoom.changes(after, &marks))];
    assemble(frame.name, &(detail + &reduction(zoom)), &panels, Some(zoom.project(bounds)))
}

fn reduction(zoom: Zoom) -> String {
    if zoom.reduce > 1 { format!(", at 1/{} size", zoom.reduce) } else { String::new() }
}

/// Bars beside each panel give the rows and columns of `changed`, so that nothing covers the art.
fn assemble(name: &str, detail: &str, panels: &[(&str, Image)], changed: Option<Rect>) -> Image {
    let panel = panels[0].1.size();
    let slot = panel.w.max(if changed.is_some() { 64 } else { 112 }) + GAP;
    let room = slot * panels.len() as u32 - GAP;
    let names = style::wrap(name, room, 3).into_iter().map(|line| (line, style::TEXT));
    let lines: Vec<_> =
        names.chain(style::wrap(detail, room, 3).into_iter().map(|line| (line, style::QUIET))).collect();
    let top = PADDING + lines.len() as u32 * style::LINE + 4;
    let captions = if changed.is_some() { style::LINE } else { 0 };

    let size = Size::new(room + 2 * PADDING, top + panel.h + captions + PADDING);
    let mut card = Image::new(size);
    card.fill(size.at(0, 0), style::CARD);
    for (row, (line, color)) in (0..).zip(&lines) {
        style::write(&mut card, line, PADDING, PADDING + row * style::LINE, *color);
    }
    for (column, (caption, image)) in (0..).zip(panels) {
        let left = PADDING + column * slot;
        card.paste(image, left.into(), top.into());
        style::write(&mut card, caption, left, top + panel.h + 7, style::QUIET);
        if let Some(changed) = changed {
            card.fill(Size::new(changed.w, 3).at(left + changed.x, top - 4), style::RING);
            card.fill(Size::new(3, changed.h).at(left - 4, top + changed.y), style::RING);
        }
    }
    card
}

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
            over(pixel, style::CHECKER[((x / CHECKER_SIDE + y / CHECKER_SIDE) % 2) as usize])
        })
    }

    /// The changed pixels, bright on a dim grey ghost of the frame, with a ring around small clusters.
    pub fn changes(self, frame: &Image, marks: &Marks) -> Image {
        let mut panel = self.render(frame, |pixel, _, _| {
            let grey = (56 + pixel.rgb().map(u32::from).iter().sum::<u32>() / 12) as u8;
            over(Rgba([grey, grey, grey + 8, pixel.alpha()]), style::PAPER)
        });
        for spot in marks.spots(self.window.w.max(self.window.h)) {
            ring(&mut panel, self.project(spot));
        }
        marks.runs.iter().for_each(|&run| panel.fill(self.project(run), style::CHANGED));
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
                *pixel = row.get(source(x, self.window.x) as usize).map_or(style::CARD, |&art| shade(art, x, y));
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
        panel.fill(side, style::RING);
    }
}
