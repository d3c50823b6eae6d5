//! One frame's card: its name above three panels (before, after, changed pixels), or above one panel if it was added
//! or removed.

use super::style;
use crate::diff::SectionItem;
use crate::diff::pixels::ChangedPixels;
use crate::raster::blend::over;
use crate::raster::{Image, Rect, Rgba, Size};

const PADDING: u32 = 10;
const GAP: u32 = 10;
const CHECKER_SIDE: u32 = 8;
const RING_GAP: u32 = 4;
const RING_WIDTH: u32 = 2;
const MOST_ENLARGEMENT: u32 = 32;
/// When one pixel changed, its colours are written out. Above narrower panels they would need another line.
const LEAST_PANEL_FOR_COLORS: u32 = 96;

/// How large panels are. The more cards there are, the smaller each is.
#[derive(Clone, Copy)]
pub struct PanelSize {
    /// Art is enlarged up to this side.
    enlarge_to: u32,
    /// Art beyond this side is reduced.
    reduce_to: u32,
}

impl PanelSize {
    pub fn for_cards(cards: usize) -> Self {
        match cards {
            0..=3 => Self { enlarge_to: 256, reduce_to: 1344 },
            4..=24 => Self { enlarge_to: 128, reduce_to: 672 },
            25..=120 => Self { enlarge_to: 96, reduce_to: 336 },
            _ => Self { enlarge_to: 64, reduce_to: 192 },
        }
    }

    fn zoom(self, crop: Rect) -> Zoom {
        let side = crop.w.max(crop.h).max(1);
        let least = if side <= self.small_side() { 2 } else { 1 };
        Zoom {
            crop,
            enlarge: (self.enlarge_to / side).clamp(least, MOST_ENLARGEMENT),
            reduce: side.div_ceil(self.reduce_to),
        }
    }

    /// Art up to this side is at least doubled. Of larger art, only the area around its changes is shown.
    fn small_side(self) -> u32 {
        (self.enlarge_to * 2 / 3).min(128)
    }
}

pub fn draw(frame: &SectionItem<'_>, sides: [Option<Image>; 2], panel_size: PanelSize) -> Image {
    if let [Some(before), Some(after)] = &sides {
        return draw_repainted(frame, before, after, panel_size);
    }
    let art = sides.into_iter().flatten().next().unwrap_or_else(|| Image::new(Size::square(1)));
    let zoom = panel_size.zoom(art.size().at(0, 0));
    assemble(frame.name, &format!("{}{}", art.size(), reduction_note(zoom)), &[("", zoom.art(&art))], None)
}

fn draw_repainted(frame: &SectionItem<'_>, before: &Image, after: &Image, panel_size: PanelSize) -> Image {
    let changed = ChangedPixels::between(before, after);
    let (zoom, bounds) = (panel_size.zoom(changed.crop(panel_size.small_side())), changed.bounds());
    let mut detail = frame.detail.clone().unwrap_or_default();
    if bounds.size() == Size::square(1) {
        detail += &format!(" at {},{}", bounds.x, bounds.y);
        let named = |color: Rgba| if color.is_visible() { color.to_string() } else { "clear".to_owned() };
        let [from, to] = [before, after].map(|side| named(side.get(bounds.x, bounds.y)));
        if from != to && zoom.size().w >= LEAST_PANEL_FOR_COLORS {
            detail += &format!(": {from} → {to}");
        }
    }
    if zoom.crop.size() != changed.size {
        let Rect { x, y, .. } = zoom.crop;
        detail += &format!(" (the {} at {x},{y} of {})", zoom.crop.size(), changed.size);
    }
    let panels = [("before", zoom.art(before)), ("after", zoom.art(after)), ("changed", zoom.changes(after, &changed))];
    assemble(frame.name, &(detail + &reduction_note(zoom)), &panels, Some(zoom.project(bounds)))
}

fn reduction_note(zoom: Zoom) -> String {
    if zoom.reduce > 1 { format!(", at 1/{} size", zoom.reduce) } else { String::new() }
}

/// Bars beside each panel give the rows and columns of `changed`, without covering the art.
fn assemble(name: &str, detail: &str, panels: &[(&str, Image)], changed: Option<Rect>) -> Image {
    let (_, first) = &panels[0];
    let panel = first.size();
    let pitch = panel.w.max(if changed.is_some() { 64 } else { 112 }) + GAP;
    let inner_width = pitch * panels.len() as u32 - GAP;
    let names = style::wrap(name, inner_width, 3).into_iter().map(|line| (line, style::TEXT));
    let lines: Vec<_> =
        names.chain(style::wrap(detail, inner_width, 3).into_iter().map(|line| (line, style::QUIET))).collect();
    let top = PADDING + lines.len() as u32 * style::LINE_HEIGHT + 4;
    let captions = if changed.is_some() { style::LINE_HEIGHT } else { 0 };

    let size = Size::new(inner_width + 2 * PADDING, top + panel.h + captions + PADDING);
    let mut card = Image::new(size);
    card.fill(size.at(0, 0), style::CARD);
    for (row, (line, color)) in (0..).zip(&lines) {
        style::write(&mut card, line, PADDING, PADDING + row * style::LINE_HEIGHT, *color);
    }
    for (column, (caption, image)) in (0..).zip(panels) {
        let left = PADDING + column * pitch;
        card.paste(image, left.into(), top.into());
        style::write(&mut card, caption, left, top + panel.h + 7, style::QUIET);
        if let Some(changed) = changed {
            card.fill(Size::new(changed.w, 3).at(left + changed.x, top - 4), style::RING);
            card.fill(Size::new(3, changed.h).at(left - 4, top + changed.y), style::RING);
        }
    }
    card
}

/// The part of a frame that is shown, and how large. At most one of `enlarge` and `reduce` is above 1.
#[derive(Clone, Copy)]
struct Zoom {
    crop: Rect,
    enlarge: u32,
    reduce: u32,
}

impl Zoom {
    fn size(self) -> Size {
        self.project(self.crop).size()
    }

    /// Where a part of the frame is on the panel. It is at least one pixel, however much it is reduced.
    fn project(self, area: Rect) -> Rect {
        let start = |at: u32, origin: u32| (at - origin) * self.enlarge / self.reduce;
        let end = |at: u32, origin: u32| ((at - origin) * self.enlarge).div_ceil(self.reduce);
        let (x, y) = (start(area.x, self.crop.x), start(area.y, self.crop.y));
        Size::new(end(area.right(), self.crop.x) - x, end(area.bottom(), self.crop.y) - y).at(x, y)
    }

    fn art(self, frame: &Image) -> Image {
        self.render(frame, |pixel, x, y| {
            over(pixel, style::CHECKER[((x / CHECKER_SIDE + y / CHECKER_SIDE) % 2) as usize])
        })
    }

    /// The changed pixels, bright on a dim grey copy of the frame, with a ring around small clusters.
    fn changes(self, frame: &Image, changed: &ChangedPixels) -> Image {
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

    /// If the frame was resized, the smaller side does not fill the panel. The rest gets the card's colour.
    fn render(self, frame: &Image, shade: impl Fn(Rgba, u32, u32) -> Rgba) -> Image {
        let (mut panel, size) = (Image::new(self.size()), frame.size());
        let source = |at: u32, origin: u32| origin + at * self.reduce / self.enlarge;
        for y in 0..panel.size().h {
            let from_y = source(y, self.crop.y);
            let row = if from_y < size.h { frame.row(from_y) } else { &[] };
            for (x, pixel) in (0..).zip(panel.row_mut(y)) {
                *pixel = row.get(source(x, self.crop.x) as usize).map_or(style::CARD, |&art| shade(art, x, y));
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
