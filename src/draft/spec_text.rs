//! Lays a spec's text out as a person would.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::fold::{FoldedNames, choice, is_number, options};
use crate::diagnostic::words;
use crate::limits::IMAGE_SIDE;
use crate::raster::Size;
use crate::spec::{DEFAULT_NAME, Packing};
use crate::syntax::json_lines::{self, Spacing, per_axis, row};
use crate::syntax::{json, name};

const LINE_WIDTH: usize = 100;

#[derive(Default)]
pub struct SpecText {
    lines: Vec<String>,
}

impl SpecText {
    pub fn comment(&mut self, text: &str) {
        self.lines.push(format!("// {}", words::printable(text)));
    }

    /// `value` is JSON.
    pub fn set(&mut self, key: &str, value: impl std::fmt::Display) {
        self.lines.push(format!("\"{key}\": {value},"));
    }

    /// Sets `out` and `name`, unless they have their defaults.
    pub fn set_output(&mut self, out: &str, name: &str) {
        for (key, value, default) in [("out", out, "."), ("name", name, DEFAULT_NAME)] {
            if value != default {
                self.set(key, quoted(value));
            }
        }
    }

    /// Raises `max_size` if a page must be at least `needed`.
    pub fn set_max_size(&mut self, needed: Size) {
        if !needed.fits_in(Packing::default().max_size) {
            self.set("max_size", needed.w.max(needed.h).next_power_of_two().min(IMAGE_SIDE));
        }
    }

    /// A list or an object over several lines; nothing if it is empty.
    pub fn block(&mut self, key: &str, [open, close]: [char; 2], lines: &[String]) {
        if !lines.is_empty() {
            self.lines.push(format!("\"{key}\": {open}"));
            self.lines.extend(lines.iter().map(|line| format!("  {line}")));
            self.lines.push(format!("{close},"));
        }
    }

    /// Without its comments.
    pub fn finish_on_one_line(self) -> String {
        let mut text = "{".to_owned();
        for line in self.lines.iter().map(|line| line.trim()).filter(|line| !line.starts_with("//")).chain(["}"]) {
            if line.starts_with([']', '}']) && text.ends_with(',') {
                text.pop();
            }
            text.extend([if line.starts_with(']') || text.ends_with('[') { "" } else { " " }, line]);
        }
        text
    }

    pub fn finish(self) -> String {
        format!("{{\n{}}}\n", self.lines.iter().map(|line| format!("  {line}\n")).collect::<String>())
    }
}

/// A JSON string that stays on one line in any editor, so that it is safe in a comment too.
pub fn quoted(text: &str) -> String {
    on_one_line(&json::string(text))
}

/// Escapes the characters in a piece of JSON that an editor may take for the end of a line.
pub fn on_one_line(json: &str) -> String {
    let shown =
        |c: char| if words::is_terminal_control(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
    json.chars().map(shown).collect()
}

/// Any value, on one line.
pub fn json(value: impl Serialize) -> String {
    // Only a list or an object can be a whole text.
    let list = json_lines::to_text(&[value], |_| Spacing::Spaced);
    on_one_line(&list["[".len()..list.len() - "]\n".len()])
}

/// A further key of an object that is on one line, with the comma before it.
pub fn option(key: &str, value: impl Serialize) -> String {
    format!(", \"{key}\": {}", json(value))
}

/// Whether a spec can give an animation, a tile, a box or an event exactly this name.
pub fn can_be_label(text: &str) -> bool {
    name::check_label(text, "").is_ok() && name::nfc(text.to_owned()) == text
}

/// Whether a draft can give exactly this `data`. In a spec, `null` is no data, and `"{kind}"` may be a var's value.
pub fn can_be_data(data: &Value) -> bool {
    let text = data.to_string();
    !data.is_null() && !["facing", "kind", "file"].iter().any(|var| text.contains(&format!("\"{{{var}")))
}

pub fn size(size: Size) -> String {
    per_axis(size.w, size.h)
}

pub fn most_common(sizes: impl Iterator<Item = Size>) -> Size {
    let mut sizes: Vec<Size> = sizes.collect();
    sizes.sort_unstable();
    // The smaller size wins a tie.
    sizes.chunk_by(Size::eq).rev().max_by_key(|run| run.len()).map_or(Size::square(1), |run| run[0])
}

/// In a glob a backslash before `*` would separate folders, so a class stands for it.
pub fn escape_glob(path: &str) -> String {
    let escaped = |c: char| match c {
        '{' | '}' | ',' | '[' | ']' | '?' => format!("\\{c}"),
        '*' => "[*]".to_owned(),
        _ => c.to_string(),
    };
    path.chars().map(escaped).collect()
}

/// Items with their commas, as many to a line as fit.
pub fn wrapped(items: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut().filter(|line| line.len() + item.len() < LINE_WIDTH) {
            Some(line) => line.extend([" ", &item, ","]),
            None => lines.push(item + ","),
        }
    }
    lines
}

/// The draft's vars.
#[derive(Default)]
pub struct VarTable {
    name_of_values: IndexMap<Vec<String>, String>,
}

impl VarTable {
    /// `{name}` for the var of these values, which is added if it is new.
    pub fn refer_to(&mut self, values: &[&str]) -> String {
        const FACINGS: [&str; 16] = [
            "n", "e", "s", "w", "ne", "se", "sw", "nw", "north", "east", "south", "west", "up", "down", "left", "right",
        ];
        let base = if values.iter().all(|value| FACINGS.contains(value)) { "facing" } else { "kind" };
        self.add(options(values), base)
    }

    /// The same, with the values as patterns. A new var is called `base`, with a number if that name is taken.
    /// [`can_be_data`] lists every `base`.
    pub fn add(&mut self, patterns: Vec<String>, base: &str) -> String {
        let is_taken = self.name_of_values.values().any(|name| name == base);
        let name = if is_taken { format!("{base}{}", self.name_of_values.len() + 1) } else { base.to_owned() };
        format!("{{{}}}", self.name_of_values.entry(patterns).or_insert(name))
    }

    /// The patterns, with a var for each list of words that already has one or that several of them share.
    pub fn patterns(&mut self, all: &[FoldedNames<'_>]) -> Vec<String> {
        let mut uses: IndexMap<&[&str], usize> = IndexMap::new();
        for values in all.iter().flat_map(|folded| &folded.parts) {
            if values.len() > 1 && !is_number(values[0]) {
                *uses.entry(values).or_default() += 1;
            }
        }
        let mut pattern = |parts: &[Vec<&str>]| {
            let texts = parts.iter().enumerate().map(|(index, values)| {
                let is_shared = |&count: &usize| count > 1 || self.name_of_values.contains_key(&options(values));
                // A var keeps one value throughout a name, so it can stand for only one part of it.
                let is_var = uses.get(values.as_slice()).is_some_and(is_shared) && !parts[..index].contains(values);
                if is_var { self.refer_to(values) } else { choice(values) }
            });
            texts.collect()
        };
        all.iter().map(|folded| pattern(&folded.parts)).collect()
    }

    pub fn write(&self, spec: &mut SpecText) {
        let mut lines = Vec::new();
        for (values, name) in &self.name_of_values {
            let values: Vec<String> = values.iter().map(|value| quoted(value)).collect();
            let line = format!("\"{name}\": {}", row(&values));
            if line.len() > LINE_WIDTH {
                lines.push(format!("\"{name}\": ["));
                lines.extend(wrapped(values).iter().map(|row| format!("  {row}")));
                lines.push("],".to_owned());
            } else if self.name_of_values.len() == 1 {
                return spec.set("vars", format!("{{ {line} }}"));
            } else {
                lines.push(line + ",");
            }
        }
        spec.block("vars", ['{', '}'], &lines);
    }
}
