//! The picture's colours, and text fitted to a width in the pixel font.

use crate::diff::Tone;
use crate::raster::{Image, Rgba, font};

pub const BACKGROUND: Rgba = Rgba::hex(0x14161c);
pub const CARD: Rgba = Rgba::hex(0x232732);
pub const DIVIDER: Rgba = Rgba::hex(0x3a4050);
pub const TEXT: Rgba = Rgba::hex(0xeef0f5);
pub const QUIET: Rgba = Rgba::hex(0x9aa3b5);
pub const CHANGED: Rgba = Rgba::hex(0xff2d95);
pub const RING: Rgba = Rgba::hex(0xffe14d);
/// Of middle lightness and tinted, so that black, white and grey art all stand out.
pub const CHECKER: [Rgba; 2] = [Rgba::hex(0xa9bcd0), Rgba::hex(0x98adc4)];

pub const TEXT_SCALE: u32 = 2;
pub const LINE_HEIGHT: u32 = (font::HEIGHT + 3) * TEXT_SCALE;

pub fn color_of(tone: Tone) -> Rgba {
    match tone {
        Tone::Added => Rgba::hex(0x6fdc8c),
        Tone::Removed => Rgba::hex(0xff8577),
        Tone::Changed => Rgba::hex(0xffc857),
        Tone::Aside => QUIET,
    }
}

pub fn write(image: &mut Image, line: &str, x: u32, y: u32, color: Rgba) {
    font::draw(image, line, x.into(), y.into(), color, TEXT_SCALE);
}

fn width(line: &str) -> u32 {
    font::measure(line, TEXT_SCALE).w
}

/// Text that is too long for `most_lines` loses its middle, because names usually differ at their ends.
pub fn wrap(text: &str, most_width: u32, most_lines: usize) -> Vec<String> {
    let escaped = escape_missing_letters(text);
    let mut rest = escaped.as_str();
    let mut lines = Vec::new();
    while !rest.is_empty() {
        let fits = fitting_bytes(rest.chars(), most_width).max(rest.ceil_char_boundary(1));
        if fits < rest.len() && lines.len() + 1 >= most_lines {
            let half = most_width.saturating_sub(width("....")) / 2;
            let head = fitting_bytes(rest.chars(), half);
            let tail = fitting_bytes(rest.chars().rev(), half);
            lines.push(format!("{}...{}", &rest[..head], &rest[rest.len() - tail..]));
            break;
        }
        let gap = rest[..fits].rfind([' ', '/', '\\']).filter(|&at| at > fits / 2 && fits < rest.len());
        let (line, after) = rest.split_at(gap.unwrap_or(fits));
        lines.push(line.to_owned());
        rest = after.trim_start();
    }
    lines
}

/// How many bytes of `letters` fit in `most_width`.
fn fitting_bytes(letters: impl Iterator<Item = char>, most_width: u32) -> usize {
    let mut used = 0;
    let fits = |letter: &char| {
        used += width(letter.encode_utf8(&mut [0; 4])) + TEXT_SCALE;
        used <= most_width + TEXT_SCALE
    };
    letters.take_while(fits).map(char::len_utf8).sum()
}

/// A letter that the font lacks is written as its code, so that different names still look different.
fn escape_missing_letters(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        match letter {
            '→' => escaped += "->",
            _ if font::has(letter) => escaped.push(letter),
            _ => escaped += &format!("\\u{:04X}", u32::from(letter)),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_keeps_both_ends_and_fits() {
        let lines = wrap(&format!("start{}end_7", "é".repeat(300)), 150, 2);
        assert_eq!(lines.len(), 2);
        assert!(lines[0].starts_with("start") && lines[1].ends_with("end_7"), "{lines:?}");
        assert!(lines.iter().all(|line| width(line) <= 150));
    }

    #[test]
    fn letters_outside_the_font_stay_distinct() {
        assert_eq!(wrap("猫 → é", 500, 1), ["\\u732B -> é"]);
    }
}
