//! Writes JSON with an item to a line, so that git's diffs and merges stay small.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{CharEscape, CompactFormatter, Formatter, Serializer};

/// How one list or object is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spacing {
    /// Each item on a line of its own.
    Lines,
    /// `{ "x": 1, "y": 2 }` or `[1, 2]`.
    Spaced,
    /// `{"x":1,"y":2}` or `[1,2]`.
    Compact,
}

/// A whole file. `spacing_at` gets the keys that lead to each list and object. An item of a list has the key `""`,
/// so the first page of an atlas is at `["meta", "pages", ""]`.
pub fn to_text(value: &impl Serialize, spacing_at: fn(&[&str]) -> Spacing) -> String {
    let PrewrittenJson(mut bytes) = PrewrittenJson::at(&[], value, spacing_at);
    bytes.push(b'\n');
    String::from_utf8(bytes).expect("JSON is UTF-8")
}

/// A part that many files hold, such as the frames of every variant. It is written once, and then only copied.
pub struct PrewrittenJson(Vec<u8>);

impl PrewrittenJson {
    /// Every list and object around `path` must be [`Spacing::Lines`].
    pub fn at(path: &[&str], value: &impl Serialize, spacing_at: fn(&[&str]) -> Spacing) -> Self {
        let open = path.iter().map(|&key| Container { spacing: Spacing::Lines, has_items: true, key: key.into() });
        let mut bytes = Vec::new();
        let spacer = SpacingFormatter { spacing_at, open: open.collect(), indent: path.len() };
        value.serialize(&mut Serializer::with_formatter(&mut bytes, spacer)).expect("every key is text");
        Self(bytes)
    }
}

impl Serialize for PrewrittenJson {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

/// A list on one line.
pub fn row(items: impl IntoIterator<Item = impl Display>) -> String {
    format!("[{}]", items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", "))
}

/// A size: one number if both sides are equal, or else a pair.
pub fn per_axis(across: u32, down: u32) -> String {
    if across == down { across.to_string() } else { row([across, down]) }
}

struct SpacingFormatter {
    spacing_at: fn(&[&str]) -> Spacing,
    /// The lists and objects that are not closed yet, outermost first.
    open: Vec<Container>,
    indent: usize,
}

struct Container {
    spacing: Spacing,
    has_items: bool,
    /// The text in the current item so far. If its value is a list or an object, that is just its key.
    key: String,
}

impl SpacingFormatter {
    fn begin<W: Write + ?Sized>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        let path: Vec<&str> = self.open.iter().map(|container| container.key.as_str()).collect();
        let spacing = (self.spacing_at)(&path);
        self.indent += usize::from(spacing == Spacing::Lines);
        self.open.push(Container { spacing, has_items: false, key: String::new() });
        out.write_all(bracket)
    }

    /// `padding` goes just inside the brackets of a [`Spacing::Spaced`] container.
    fn begin_item<W: Write + ?Sized>(&mut self, out: &mut W, first: bool, padding: &[u8]) -> io::Result<()> {
        self.innermost().has_items = true;
        self.innermost().key.clear();
        out.write_all(if first { b"" } else { b"," })?;
        self.gap(out, if first { padding } else { b" " })
    }

    fn end<W: Write + ?Sized>(&mut self, out: &mut W, padding: &[u8], bracket: &[u8]) -> io::Result<()> {
        self.indent -= usize::from(self.innermost().spacing == Spacing::Lines);
        if self.innermost().has_items {
            self.gap(out, padding)?;
        }
        self.open.pop();
        out.write_all(bracket)
    }

    fn gap<W: Write + ?Sized>(&mut self, out: &mut W, if_spaced: &[u8]) -> io::Result<()> {
        match self.innermost().spacing {
            Spacing::Lines => write!(out, "\n{:1$}", "", 2 * self.indent),
            Spacing::Spaced => out.write_all(if_spaced),
            Spacing::Compact => Ok(()),
        }
    }

    fn innermost(&mut self) -> &mut Container {
        self.open.last_mut().expect("a document is a list or an object")
    }
}

impl Formatter for SpacingFormatter {
    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.begin(out, b"[")
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.begin_item(out, first, b"")
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.end(out, b"", b"]")
    }

    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.begin(out, b"{")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.begin_item(out, first, b" ")
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(if self.innermost().spacing == Spacing::Compact { b":" } else { b": " })
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.end(out, b" ", b"}")
    }

    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        self.innermost().key += fragment;
        out.write_all(fragment.as_bytes())
    }

    /// The backslash keeps a name such as `ce"ll` from being taken for the key `cell`.
    fn write_char_escape<W: Write + ?Sized>(&mut self, out: &mut W, escape: CharEscape) -> io::Result<()> {
        self.innermost().key.push('\\');
        CompactFormatter.write_char_escape(out, escape)
    }

    /// Only [`PrewrittenJson`] gives bytes.
    fn write_byte_array<W: Write + ?Sized>(&mut self, out: &mut W, json: &[u8]) -> io::Result<()> {
        out.write_all(json)
    }

    /// Writes `8` and `0.0000001`, where the default is `8.0` and `1e-7`.
    fn write_f64<W: Write + ?Sized>(&mut self, out: &mut W, number: f64) -> io::Result<()> {
        write!(out, "{number}")
    }
}

#[cfg(test)]
mod tests {
    use super::{Spacing, to_text};

    #[test]
    fn each_place_has_its_own_spacing() {
        let value = serde_json::json!({"a": [{"x": 8.0, "y": 1e-7}, []], "\"a": [{"x": 1}, {}]});
        let text = to_text(&value, |path| match path {
            [] => Spacing::Lines,
            ["a", _] => Spacing::Compact,
            _ => Spacing::Spaced,
        });
        assert_eq!(text, "{\n  \"a\": [{\"x\":8,\"y\":0.0000001}, []],\n  \"\\\"a\": [{ \"x\": 1 }, {}]\n}\n");
    }
}
