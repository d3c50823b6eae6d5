//! Lays out titles, text and cards from top to bottom, in a picture of limited size.

use super::style;
use crate::diagnostic::words;
use crate::diff::Tone;
use crate::limits;
use crate::raster::{Image, Rect, Rgba, Size, font};

const MARGIN: u32 = 20;
const GAP: u32 = 10;
const TITLE_SCALE: u32 = 2 * style::TEXT_SCALE;
const LEAST_WIDTH: u32 = 640;
pub const MOST_WIDTH: u32 = 4096;
const MOST_PIXELS: u32 = 32_000_000;
const MOST_COMMAND_LINES: usize = 100;
/// Kept free to say what was cut off.
const FOOTER_HEIGHT: u32 = 2 * (MARGIN + style::LINE_HEIGHT);

pub enum Block {
    Title(String),
    Heading(String, Tone),
    Text(String, Rgba),
    /// Text that is of no use if a part is left out.
    Command(String),
    Cards(Vec<Image>),
}

/// One line of text or of cards, across the picture.
enum Row<'a> {
    Space(u32),
    Divider,
    Title(String),
    Text(String, Rgba),
    Cards(&'a [Image]),
}

/// It is wider than `most_width` only if one card is.
pub fn compose(blocks: &[Block], most_width: u32) -> Image {
    let inner_width = measure_width(blocks, most_width);
    let width = inner_width + 2 * MARGIN;
    let mut rows: Vec<Row<'_>> =
        blocks.iter().enumerate().flat_map(|(index, block)| block.rows(inner_width, index == 0)).collect();
    cut_off(&mut rows, (MOST_PIXELS / width).min(limits::IMAGE_SIDE) - 2 * MARGIN - FOOTER_HEIGHT);

    let size = Size::new(width, rows.iter().map(Row::height).sum::<u32>() + 2 * MARGIN);
    let mut picture = Image::new(size);
    picture.fill(size.at(0, 0), style::BACKGROUND);
    let mut y = MARGIN;
    for row in &rows {
        row.draw(&mut picture, Size::new(inner_width, row.height()).at(MARGIN, y));
        y += row.height();
    }
    picture
}

/// The width inside the margins. It fits a whole number of the widest card, and makes the picture about 3:2.
fn measure_width(blocks: &[Block], most_width: u32) -> u32 {
    let cards = blocks.iter().flat_map(|block| if let Block::Cards(cards) = block { cards.as_slice() } else { &[] });
    let Some(pitch) = cards.clone().map(|card| card.size().w + GAP).max() else { return LEAST_WIDTH };
    let ideal = (cards.map(|card| card.size().area()).sum::<u64>() * 3 / 2).isqrt() as u32;
    let columns = ((ideal + pitch / 2) / pitch).max(LEAST_WIDTH.div_ceil(pitch)).min(most_width / pitch).max(1);
    columns * pitch - GAP
}

fn cut_off(rows: &mut Vec<Row<'_>>, most_height: u32) {
    let mut height = 0;
    let Some(end) = rows.iter().position(|row| {
        height += row.height();
        height > most_height
    }) else {
        return;
    };
    let mut frames = 0;
    let mut lines = 0;
    for row in rows.drain(end..) {
        match row {
            Row::Cards(cards) => frames += cards.len(),
            Row::Title(_) | Row::Text(..) => lines += 1,
            Row::Space(_) | Row::Divider => {}
        }
    }
    let note = format!(
        "The picture is full: {} and {} are left out.",
        words::count(frames, "more frame"),
        words::count(lines, "line")
    );
    rows.extend([Row::Space(MARGIN), Row::Text(note, style::RING)]);
}

impl Block {
    fn rows(&self, inner_width: u32, is_first: bool) -> Vec<Row<'_>> {
        let lines = |text, color| style::wrap(text, inner_width, 6).into_iter().map(move |line| Row::Text(line, color));
        match self {
            Self::Title(title) => {
                let lines =
                    style::wrap(title, inner_width * style::TEXT_SCALE / TITLE_SCALE, 2).into_iter().map(Row::Title);
                (!is_first).then_some(Row::Divider).into_iter().chain(lines).collect()
            }
            Self::Heading(text, tone) => {
                [Row::Space(14)].into_iter().chain(lines(text, style::color_of(*tone))).chain([Row::Space(2)]).collect()
            }
            Self::Text(text, color) => lines(text, *color).collect(),
            Self::Command(text) => {
                let lines = style::wrap(text, inner_width, MOST_COMMAND_LINES);
                lines.into_iter().map(|line| Row::Text(line, style::TEXT)).collect()
            }
            Self::Cards(cards) => {
                let mut rows = Vec::new();
                let mut rest = cards.as_slice();
                while !rest.is_empty() {
                    let mut used = 0;
                    let fitting = rest.iter().take_while(|card| {
                        used += card.size().w + GAP;
                        used <= inner_width + GAP
                    });
                    let (row, after) = rest.split_at(fitting.count().max(1));
                    rows.push(Row::Cards(row));
                    rest = after;
                }
                rows
            }
        }
    }
}

impl Row<'_> {
    fn height(&self) -> u32 {
        match self {
            Self::Space(height) => *height,
            Self::Divider => 2 * MARGIN,
            Self::Title(_) => (font::HEIGHT + 3) * TITLE_SCALE,
            Self::Text(..) => style::LINE_HEIGHT,
            Self::Cards(cards) => cards.iter().map(|card| card.size().h).max().unwrap_or(0) + GAP,
        }
    }

    fn draw(&self, picture: &mut Image, area: Rect) {
        match self {
            Self::Space(_) => {}
            Self::Divider => picture.fill(Size::new(area.w, 2).at(area.x, area.y + MARGIN - 4), style::DIVIDER),
            Self::Title(line) => font::draw(picture, line, area.x.into(), area.y.into(), style::TEXT, TITLE_SCALE),
            Self::Text(line, color) => style::write(picture, line, area.x, area.y, *color),
            Self::Cards(cards) => {
                let mut x = area.x;
                for card in *cards {
                    picture.fill(Size::new(card.size().w, area.h - GAP).at(x, area.y), style::CARD);
                    picture.paste(card, x.into(), area.y.into());
                    x += card.size().w + GAP;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_picture_stops_and_says_so() {
        let lines: Vec<_> = (0..2000).map(|_| Block::Text("a".to_owned(), style::TEXT)).collect();
        let picture = compose(&lines, MOST_WIDTH);
        let height = picture.size().h;
        assert!(height <= limits::IMAGE_SIDE);
        assert!(picture.row(height - MARGIN - style::LINE_HEIGHT).contains(&style::RING));
    }
}
