//! One frame's card: its name over before, after and changed pixels, or over the one side that has it.

use super::ink;
use super::panel::Zoom;
use crate::diff::Item;
use crate::diff::marks::Marks;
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
    let names = ink::wrap(name, room, 3).into_iter().map(|line| (line, ink::TEXT));
    let lines: Vec<_> = names.chain(ink::wrap(detail, room, 3).into_iter().map(|line| (line, ink::QUIET))).collect();
    let top = PADDING + lines.len() as u32 * ink::LINE + 4;
    let captions = if changed.is_some() { ink::LINE } else { 0 };

    let size = Size::new(room + 2 * PADDING, top + panel.h + captions + PADDING);
    let mut card = Image::new(size);
    card.fill(size.at(0, 0), ink::CARD);
    for (row, (line, color)) in (0..).zip(&lines) {
        ink::write(&mut card, line, PADDING, PADDING + row * ink::LINE, *color);
    }
    for (column, (caption, image)) in (0..).zip(panels) {
        let left = PADDING + column * slot;
        card.paste(image, left.into(), top.into());
        ink::write(&mut card, caption, left, top + panel.h + 7, ink::QUIET);
        if let Some(changed) = changed {
            card.fill(Size::new(changed.w, 3).at(left + changed.x, top - 4), ink::RING);
            card.fill(Size::new(3, changed.h).at(left - 4, top + changed.y), ink::RING);
        }
    }
    card
}
