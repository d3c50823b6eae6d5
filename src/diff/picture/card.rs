//! Draws a card: its name and notes, above its panels.

use super::style;
use super::zoom::PanelSize;
use crate::diagnostic::words;
use crate::diff::BothPages;
use crate::diff::cards::{Card, CardKind, Step};
use crate::diff::scene::{ChangedPixels, PlacedImages};
use crate::raster::{Image, Rect, Rgba, Size};

const PADDING: u32 = 10;
const GAP: u32 = 10;
const SIDE_LABELS: [&str; 2] = ["before", "after"];
const LEAST_PANEL: u32 = 64;
/// The least width for a card's text, by how many panels it has.
const LEAST_WIDTHS: [u32; 2] = [112, 266];
/// When one pixel changed, its colours are written out. Above narrower panels they would need another line.
const LEAST_PANEL_FOR_COLORS: u32 = 96;
const MOST_NOTES: usize = 8;
const STEPS_IN_A_ROW: usize = 8;

pub fn draw(card: &Card<'_>, pages: &BothPages, panel_size: PanelSize) -> Image {
    if let CardKind::Steps(steps) = &card.kind {
        return draw_steps(card, steps, pages, panel_size.for_steps());
    }
    match card.changed_pixels(pages) {
        Some(changed) => draw_changes(card, &card.scenes(pages), &changed, panel_size),
        None => draw_sides(card, &card.scenes(pages), panel_size, ""),
    }
}

/// `more` goes after the card's last note.
pub fn draw_sides(card: &Card<'_>, scenes: &[PlacedImages; 2], panel_size: PanelSize, more: &str) -> Image {
    let has_both = card.sides.iter().all(|frames| !frames.is_empty());
    let zoom = if has_both { panel_size.for_details() } else { panel_size }.zoom(card.size.at(0, 0));
    let mut panels = Vec::new();
    for side in [0, 1].into_iter().filter(|&side| !card.sides[side].is_empty()) {
        let mut panel = zoom.art(&scenes[side]);
        for (shape, color) in card.colored_notes().filter_map(|(note, color)| note.shapes[side].zip(color)) {
            zoom.outline(&mut panel, shape, color);
        }
        panels.push((if has_both { SIDE_LABELS[side] } else { "" }, panel));
    }
    let least_width = LEAST_WIDTHS[usize::from(has_both)];
    assemble(card, &(zoom.reduction_note() + more), least_width, &[panel_row(&panels, None)])
}

fn draw_changes(
    card: &Card<'_>,
    [before, after]: &[PlacedImages; 2],
    changed: &ChangedPixels,
    panel_size: PanelSize,
) -> Image {
    let is_frame = matches!(card.kind, CardKind::Repaint);
    let zoom = panel_size.zoom(changed.crop(if is_frame { panel_size.small_side() } else { u32::MAX }));
    let bounds = changed.bounds();
    let mut more = String::new();
    if is_frame && bounds.size() == Size::square(1) && card.area(0) == card.area(1) {
        more += &format!(" at {},{}", bounds.x, bounds.y);
        let named = |color: Rgba| if color.is_visible() { color.to_string() } else { "clear".to_owned() };
        let [from, to] = [before, after].map(|side| named(side.color(bounds.x, bounds.y)));
        if zoom.size().w >= LEAST_PANEL_FOR_COLORS {
            more += &format!(": {from} → {to}");
        }
    }
    if zoom.crop.size() != changed.size {
        let Rect { x, y, .. } = zoom.crop;
        more += &format!(" (the {} at {x},{y} of {})", zoom.crop.size(), changed.size);
    }
    let panels = [("before", zoom.art(before)), ("after", zoom.art(after)), ("changed", zoom.changes(after, changed))];
    assemble(card, &(more + &zoom.reduction_note()), 0, &[panel_row(&panels, Some(zoom.project(bounds)))])
}

/// A row of steps for each side, with a bar over each step that differs.
fn draw_steps(card: &Card<'_>, steps: &[Vec<Step>; 2], pages: &BothPages, panel_size: PanelSize) -> Image {
    let zoom = panel_size.zoom(card.size.at(0, 0));
    let panel = zoom.size();
    let mut rows = Vec::new();
    let pitch = panel.w.max(LEAST_PANEL) + GAP;
    for side in [0, 1] {
        let mut caption = blank(Size::new(pitch + PADDING, style::LINE_HEIGHT));
        style::write(&mut caption, SIDE_LABELS[side], PADDING, 0, style::TEXT);
        rows.push(caption);
        for (steps, frames) in steps[side].chunks(STEPS_IN_A_ROW).zip(card.sides[side].chunks(STEPS_IN_A_ROW)) {
            let labels: Vec<_> = steps.iter().map(|step| style::wrap(&step.label, pitch - GAP, 3)).collect();
            let label_height = labels.iter().map(Vec::len).max().unwrap_or(0) as u32 * style::LINE_HEIGHT;
            let mut row = blank(Size::new(pitch * steps.len() as u32 + PADDING, panel.h + label_height + GAP));
            for (column, ((step, frame), label)) in (0..).zip(steps.iter().zip(frames).zip(&labels)) {
                let left = PADDING + column * pitch;
                let color = if step.is_changed { style::RING } else { style::QUIET };
                row.paste(&zoom.art(&PlacedImages::new([frame.cut_from(&pages[side])])), left.into(), 4);
                if step.is_changed {
                    row.fill(Size::new(panel.w, 3).at(left, 0), color);
                }
                for (line, text) in (0..).zip(label) {
                    style::write(&mut row, text, left, panel.h + 11 + line * style::LINE_HEIGHT, color);
                }
            }
            rows.push(row);
        }
    }
    assemble(card, &zoom.reduction_note(), LEAST_WIDTHS[1], &rows)
}

/// Panels with their captions. Bars beside each give the rows and columns of `changed`, without covering the art.
fn panel_row(panels: &[(&str, Image)], changed: Option<Rect>) -> Image {
    let panel = panels.first().map_or(Size::square(1), |(_, first)| first.size());
    let pitch = panel.w.max(LEAST_PANEL) + GAP;
    let captions = if panels.len() > 1 { style::LINE_HEIGHT } else { 0 };
    let mut row = blank(Size::new(pitch * panels.len() as u32 + PADDING, 4 + panel.h + captions));
    for (column, (caption, image)) in (0..).zip(panels) {
        let left = PADDING + column * pitch;
        row.paste(image, left.into(), 4);
        style::write(&mut row, caption, left, panel.h + 11, style::QUIET);
        if let Some(changed) = changed {
            row.fill(Size::new(changed.w, 3).at(left + changed.x, 0), style::RING);
            row.fill(Size::new(3, changed.h).at(left - 4, 4 + changed.y), style::RING);
        }
    }
    row
}

/// Puts the card's text above `rows`, which have their own padding at the sides. `more` goes after the last note.
fn assemble(card: &Card<'_>, more: &str, least_text_width: u32, rows: &[Image]) -> Image {
    let width = rows.iter().map(|row| row.size().w).fold(least_text_width + 2 * PADDING, u32::max);
    let mut texts = vec![(card.name.to_owned(), style::TEXT)];
    let notes = card.colored_notes().take(MOST_NOTES);
    texts.extend(notes.map(|(note, color)| (note.text.clone(), color.unwrap_or(style::QUIET))));
    if card.notes.len() > MOST_NOTES {
        texts.push((format!("and {} more", words::number(card.notes.len() - MOST_NOTES)), style::QUIET));
    }
    if let Some((last, _)) = texts.last_mut() {
        *last += more;
    }
    let wrapped = |(text, color): (String, Rgba)| {
        style::wrap(&text, width - 2 * PADDING, 3).into_iter().map(move |line| (line, color))
    };
    let lines: Vec<_> = texts.into_iter().flat_map(wrapped).collect();

    let mut top = PADDING + lines.len() as u32 * style::LINE_HEIGHT;
    let mut image = blank(Size::new(width, top + rows.iter().map(|row| row.size().h).sum::<u32>() + PADDING));
    for (line, (text, color)) in (0..).zip(&lines) {
        style::write(&mut image, text, PADDING, PADDING + line * style::LINE_HEIGHT, *color);
    }
    for row in rows {
        image.paste(row, 0, top.into());
        top += row.size().h;
    }
    image
}

fn blank(size: Size) -> Image {
    let mut image = Image::new(size);
    image.fill(size.at(0, 0), style::CARD);
    image
}
