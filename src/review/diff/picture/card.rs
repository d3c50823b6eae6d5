//! One frame's card: its name over before, after and changed pixels, or over the one side that has it.

use super::ink;
use super::panel::Lens;
use crate::pixels::{Image, Rect, Size};
use crate::review::diff::Item;
use crate::review::diff::marks::Marks;

const PADDING: u32 = 10;
const GAP: u32 = 10;
const MOST_ENLARGEMENT: u32 = 32;
/// Of a large frame with a small change, this much is shown.
const LEAST_WINDOW: u32 = 32;

/// How large panels are. The more cards there are, the smaller each is.
#[derive(Clone, Copy)]
pub struct Density {
    /// Art is enlarged up to this side.
    usual: u32,
    /// Art beyond this side is reduced.
    most: u32,
}

impl Density {
    pub fn of(cards: usize) -> Self {
        match cards {
            0..=3 => Self { usual: 256, most: 1344 },
            4..=24 => Self { usual: 128, most: 672 },
            25..=120 => Self { usual: 96, most: 336 },
            _ => Self { usual: 64, most: 192 },
        }
    }

    fn lens(self, window: Rect) -> Lens {
        let side = window.w.max(window.h).max(1);
        let least = if side <= self.usual { 2 } else { 1 };
        Lens { window, enlarge: (self.usual / side).clamp(least, MOST_ENLARGEMENT), reduce: side.div_ceil(self.most) }
    }

    /// The whole frame if that can be enlarged, and otherwise the surroundings of its changes.
    fn window(self, marks: &Marks) -> Rect {
        if marks.size.fits_in(Size::square(self.usual.min(128))) {
            return marks.size.at(0, 0);
        }
        let around = |start: u32, length: u32, whole: u32| {
            let shown = (length + 16).max(LEAST_WINDOW).min(whole);
            ((start + length / 2).saturating_sub(shown / 2).min(whole - shown), shown)
        };
        let bounds = marks.bounds();
        let ((x, w), (y, h)) = (around(bounds.x, bounds.w, marks.size.w), around(bounds.y, bounds.h, marks.size.h));
        Rect { x, y, w, h }
    }
}

pub fn draw(frame: &Item<'_>, sides: [Option<Image>; 2], density: Density) -> Image {
    if let [Some(before), Some(after)] = &sides {
        return compared(frame, before, after, density);
    }
    let art = sides.into_iter().flatten().next().unwrap_or_else(|| Image::new(Size::square(1)));
    let lens = density.lens(art.size().at(0, 0));
    assemble(frame.name, &format!("{}{}", art.size(), reduction(lens)), &[("", lens.art(&art))], None)
}

fn compared(frame: &Item<'_>, before: &Image, after: &Image, density: Density) -> Image {
    let marks = Marks::between(before, after);
    let (lens, bounds) = (density.lens(density.window(&marks)), marks.bounds());
    let mut detail = frame.detail.clone().unwrap_or_default();
    if bounds.size() == Size::square(1) {
        let [from, to] = [before, after].map(|side| side.get(bounds.x, bounds.y));
        detail += &format!(" at {},{}: {from} → {to}", bounds.x, bounds.y);
    }
    if lens.window.size() != marks.size {
        let Rect { x, y, .. } = lens.window;
        detail += &format!(" (the {} at {x},{y} of {})", lens.window.size(), marks.size);
    }
    let panels = [("before", lens.art(before)), ("after", lens.art(after)), ("changed", lens.changes(after, &marks))];
    assemble(frame.name, &(detail + &reduction(lens)), &panels, Some(lens.project(bounds)))
}

fn reduction(lens: Lens) -> String {
    if lens.reduce > 1 { format!(", at 1/{} size", lens.reduce) } else { String::new() }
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
