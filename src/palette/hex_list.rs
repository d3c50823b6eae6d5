//! The lines of a list of hex colours, in which a `#` may start a colour or a comment.

use crate::pixels::Rgba;

const SEPARATORS: [char; 4] = [' ', '\t', ';', ','];
/// Words that are also three hex digits: English ones, and the machine that many palettes come from.
const WORDS: [&str; 13] = ["ace", "add", "bad", "bed", "bee", "c64", "cab", "dab", "dad", "fab", "fad", "fed", "fee"];

pub(super) fn color(line: &str, alpha_first: bool) -> Option<Rgba> {
    match Rgba::parse(first_word(line).0)? {
        (Rgba([alpha, red, green, blue]), true) if alpha_first => Some(Rgba([red, green, blue, alpha])),
        (color, _) => Some(color),
    }
}

/// Whether the line is beyond doubt a colour of three digits.
pub(super) fn is_short_color(line: &str) -> bool {
    let (word, _) = first_word(line.strip_prefix('#').unwrap_or(line));
    word.len() == 3 && Rgba::parse(word).is_some() && !is_word(word)
}

/// `has_short` tells whether the file writes other colours with three digits.
pub(super) fn is_comment(line: &str, has_short: bool) -> bool {
    let Some((word, rest)) = line.strip_prefix('#').map(first_word) else { return false };
    if is_word(word) {
        let is_labelled = rest.trim_start().starts_with([';', ',']);
        return !(is_labelled || has_short && rest.split_whitespace().count() <= 1);
    }
    color(line, false).is_none() && !is_mistyped(word)
}

fn first_word(line: &str) -> (&str, &str) {
    line.split_at(line.find(SEPARATORS).unwrap_or(line.len()))
}

fn is_word(word: &str) -> bool {
    WORDS.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// One slip away from 6 or 8 digits, and no word such as `faded` or `coffee`.
fn is_mistyped(word: &str) -> bool {
    let strays = word.chars().filter(|c| !c.is_ascii_hexdigit()).count();
    let is_no_word = word.contains(|c: char| c.is_ascii_digit()) || word.to_ascii_lowercase().contains("fff");
    is_no_word && matches!((word.chars().count(), strays), (6 | 8, 1) | (5 | 7 | 9, 0))
}
