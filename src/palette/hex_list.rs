//! The lines of a list of hex colours, in which a `#` may start a colour or a comment.

use crate::raster::Rgba;

const SEPARATORS: [char; 4] = [' ', '\t', ';', ','];
/// English words that are also three hex digits.
const WORDS: [&str; 12] = ["ace", "add", "bad", "bed", "bee", "cab", "dab", "dad", "fab", "fad", "fed", "fee"];

pub(super) fn color(line: &str, alpha_first: bool) -> Option<Rgba> {
    match Rgba::parse(first_word(line).0)? {
        (Rgba([alpha, red, green, blue]), true) if alpha_first => Some(Rgba([red, green, blue, alpha])),
        (color, _) => Some(color),
    }
}

pub(super) fn is_long_color(line: &str) -> bool {
    color(line, false).is_some() && first_word(line).0.len() >= 6
}

/// `is_among_colors` settles the doubtful ones: `#c64` is a title at the top of a file, and a colour further down.
pub(super) fn is_comment(line: &str, is_among_colors: bool) -> bool {
    let Some((word, rest)) = line.strip_prefix('#').map(first_word) else { return false };
    match color(line, false) {
        None => !(is_among_colors && rest.is_empty() && is_mistyped(word)),
        Some(_) if word.len() > 3 => false,
        Some(Rgba([red, green, blue, _])) if rest.len() < 3 => !(is_among_colors || red == green && green == blue),
        Some(_) => is_sentence(word, rest),
    }
}

fn first_word(line: &str) -> (&str, &str) {
    line.split_at(line.find(SEPARATORS).unwrap_or(line.len()))
}

fn is_sentence(word: &str, rest: &str) -> bool {
    let is_label = rest.trim_start().starts_with([';', ',']) || rest.split_whitespace().count() < 2;
    !is_label && WORDS.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// One slip away from 6 or 8 digits, and no word such as `faded` or `coffee`.
fn is_mistyped(word: &str) -> bool {
    let strays = word.chars().filter(|c| !c.is_ascii_hexdigit()).count();
    let is_no_word = word.contains(|c: char| c.is_ascii_digit()) || word.to_ascii_lowercase().contains("fff");
    is_no_word && matches!((word.chars().count(), strays), (6 | 8, 1) | (5 | 7 | 9, 0))
}
