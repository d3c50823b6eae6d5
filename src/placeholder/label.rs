//! A coloured plate that shows as much of the frame's name as fits.

use super::name::split_words;
use super::paint::GlyphColors;
use super::plan::GlyphPlan;
use crate::raster::{Image, Rgba, Size, font};

pub fn draw(plan: &GlyphPlan<'_>, paint: &GlyphColors) -> Image {
    let size = plan.request.size;
    let unit = (size.w.min(size.h) / 24).max(1);
    let mut plate = Image::from_fn(size, |x, y| {
        let (side, top, bottom) = (x < unit || x + unit >= size.w, y < unit, y + unit >= size.h);
        match (side, top, bottom) {
            (true, true, _) | (true, _, true) => Rgba::CLEAR,
            (_, true, _) => paint.light,
            (_, _, true) => paint.dark,
            _ => paint.mid,
        }
    });
    let leaf = plan.request.name.rsplit('/').next().unwrap_or_default();
    let mut words: Vec<String> = split_words(leaf).iter().map(|word| word.to_uppercase()).collect();
    if words.is_empty() {
        words.push(leaf.to_owned());
    }
    let space = |scale: u32| {
        Size::new((size.w - size.w.min(unit)) / scale, (size.h.saturating_sub(2 * unit) / scale + 1) / font::HEIGHT)
    };
    let whole = (unit.div_ceil(3)..=unit * 2).rev().find_map(|scale| Some((wrapped(&words, space(scale))?, scale)));
    let (lines, scale) = whole.unwrap_or_else(|| (shortened(&words, space(unit)), unit));
    let height = (lines.len() as u32 * font::HEIGHT).saturating_sub(font::HEIGHT - font::CAP_HEIGHT) * scale;
    for (row, line) in (0..).zip(&lines) {
        let x = (i64::from(size.w) - i64::from(font::measure(line, scale).w) + 1) / 2;
        let y = (i64::from(size.h) - i64::from(height)) / 2 + i64::from(row * font::HEIGHT * scale);
        font::draw(&mut plate, line, x, y, paint.text_color_on(paint.mid), scale);
    }
    plate
}

fn fits(line: &str, space: Size) -> bool {
    font::measure(line, 1).w <= space.w
}

/// All the words, if they fit. The width of `space` is in pixels, and its height in lines.
fn wrapped(words: &[String], space: Size) -> Option<Vec<String>> {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if fits(&format!("{line} {word}"), space) => line.extend([" ", word]),
            _ => lines.push(word.clone()),
        }
    }
    (lines.len() <= space.h as usize && lines.iter().all(|line| fits(line, space))).then_some(lines)
}

/// The start of each word where there is a line for each, and otherwise initials. A last number is kept.
fn shortened(words: &[String], space: Size) -> Vec<String> {
    let start = |text: &str, tail: &str| {
        let ends = text.char_indices().map(|(at, letter)| at + letter.len_utf8()).take(64);
        let mut cuts = ends.map(|end| format!("{}{tail}", &text[..end]));
        // The first letter is kept even if it does not fit.
        let shortest = cuts.next().unwrap_or_else(|| tail.to_owned());
        cuts.take_while(|cut| fits(cut, space)).last().unwrap_or(shortest)
    };
    let initials = |words: &[String]| words.iter().filter_map(|word| word.chars().next()).collect::<String>();
    match words {
        [word] if space.h > 1 => {
            let first = start(word, "");
            let second = start(&word[first.len()..], "");
            [first, second].into_iter().filter(|line| !line.is_empty()).collect()
        }
        _ if words.len() <= space.h.max(1) as usize => words.iter().map(|word| start(word, "")).collect(),
        [rest @ .., last] if space.h > 1 => vec![start(&initials(rest), ""), start(last, "")],
        [rest @ .., last] if last.parse::<u32>().is_ok() => {
            let tagged = start(&initials(rest), last);
            vec![if fits(&tagged, space) { tagged } else { last.clone() }]
        }
        _ => vec![start(&initials(words), "")],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_names_keep_their_starts_initials_and_number() {
        let short = |name: &str, w, lines| {
            shortened(&name.split(' ').map(String::from).collect::<Vec<_>>(), Size::new(w, lines)).join("/")
        };
        assert_eq!(short("PORTAL", 15, 2), "PORT/AL");
        assert_eq!(short("TRAP DOORS", 15, 2), "TRAP/DOOR");
        assert_eq!(short("OLD TRAP DOOR 12", 15, 2), "OTD/12");
        assert_eq!(short("TRAP DOOR", 7, 1), "TD");
        assert_eq!(short("TRAP DOOR 3", 7, 1), "T3");
    }
}
