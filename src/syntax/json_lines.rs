//! Lays JSON out with an item to a line, so that git's diffs and merges stay small.

use std::fmt::Display;

use super::json::string;

pub fn member(key: &str, value: impl Display) -> String {
    format!("{}: {value}", string(key))
}

/// An array on one line.
pub fn row(items: impl IntoIterator<Item = impl Display>) -> String {
    format!("[{}]", items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", "))
}

/// A size: one number if both sides are equal, or else a pair.
pub fn per_axis(across: u32, down: u32) -> String {
    if across == down { across.to_string() } else { row([across, down]) }
}

/// An array with an item to a line, whose brackets stand `depth` levels in.
pub fn array(depth: usize, items: impl IntoIterator<Item = String>) -> String {
    lines(['[', ']'], depth, items)
}

/// Likewise an object.
pub fn object(depth: usize, members: impl IntoIterator<Item = String>) -> String {
    lines(['{', '}'], depth, members)
}

pub fn document(members: impl IntoIterator<Item = String>) -> String {
    object(0, members) + "\n"
}

fn lines([open, close]: [char; 2], depth: usize, items: impl IntoIterator<Item = String>) -> String {
    let indent = "  ".repeat(depth);
    let mut text = String::from(open);
    for item in items {
        text.extend([if text.len() == 1 { "\n  " } else { ",\n  " }, &indent, &item]);
    }
    if text.len() > 1 {
        text.extend(["\n", &indent]);
    }
    text.push(close);
    text
}
