//! The atlas as a Lua table, for LÖVE.

use serde_json::Value;

use super::code::{Language, literal};
use super::{ExportContext, ExportFile, ExportFormat, Exporter, FileContent};
use crate::diagnostic::Diagnostic;

pub(super) const FORMAT: ExportFormat = ExportFormat::new("love", |_| Some(Box::new(Love)));

const ENDING: &str = "lua";

const KEYWORDS: &[&str] = &[
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if", "in", "local", "nil",
    "not", "or", "repeat", "return", "then", "true", "until", "while",
];

/// LuaJIT refuses a function with more than 65,536 constants, and a value with its key can take two. So a table with
/// more values than this is written in parts, each in a function of its own.
const MOST_VALUES: usize = 30_000;

const JOIN: &str = "\
-- Lua limits the size of a function, so a large table comes in parts.
local function join(parts)
  local whole = {}
  for _, part in ipairs(parts) do
    for key, value in pairs(part()) do
      whole[key] = value
    end
  end
  return whole
end

";

/// Tables less deep than this have a line for each item, so each frame and animation gets one line.
const DEPTH_OF_ONE_LINE: usize = 2;

struct Love;

impl Exporter for Love {
    fn files(&self, cx: &ExportContext<'_>) -> Result<Vec<ExportFile>, Diagnostic> {
        let content = FileContent::OfAtlas(Box::new(|atlas| Ok(write(&atlas.to_value()))));
        Ok(vec![ExportFile { name: cx.file_name(0, None, ENDING), content }])
    }
}

fn write(atlas: &Value) -> String {
    let mut text = "-- Written by bakesheet. As in the JSON atlas, `page` and `step` count from 0.\n".to_owned();
    if count_values(atlas) > MOST_VALUES {
        text += JOIN;
    }
    text += "return ";
    write_value(&mut text, atlas, 0);
    text + "\n"
}

/// A value in a table, and what is written before it, such as `x = `.
type Item<'a> = (String, &'a Value);

fn count_values(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(count_values).sum::<usize>(),
        Value::Object(members) => 1 + members.values().map(count_values).sum::<usize>(),
        _ => 1,
    }
}

fn write_value(text: &mut String, value: &Value, depth: usize) {
    let is_large = count_values(value) > MOST_VALUES;
    let items: Vec<Item<'_>> = match value {
        Value::Null => return *text += "nil",
        Value::Bool(_) | Value::Number(_) => return *text += &value.to_string(),
        Value::String(string) => return *text += &literal(string, Language::Lua),
        Value::Array(items) if is_large => (1..).zip(items).map(|(at, item)| (format!("[{at}] = "), item)).collect(),
        Value::Array(items) => items.iter().map(|item| (String::new(), item)).collect(),
        Value::Object(members) => members.iter().map(|(name, member)| (key(name), member)).collect(),
    };
    if is_large { write_in_parts(text, &items, depth) } else { write_table(text, &items, depth) }
}

fn write_in_parts(text: &mut String, items: &[Item<'_>], depth: usize) {
    *text += "join({ function() return ";
    let mut start = 0;
    let mut values = 0;
    for (at, (_, value)) in items.iter().enumerate() {
        let more = count_values(value);
        if values + more > MOST_VALUES && at > start {
            write_table(text, &items[start..at], depth);
            *text += " end, function() return ";
            (start, values) = (at, 0);
        }
        values += more;
    }
    write_table(text, &items[start..], depth);
    *text += " end })";
}

fn write_table(text: &mut String, items: &[Item<'_>], depth: usize) {
    if items.is_empty() {
        return *text += "{}";
    }
    let is_one_line = depth >= DEPTH_OF_ONE_LINE;
    let gap = |depth| if is_one_line { " ".to_owned() } else { format!("\n{}", "  ".repeat(depth)) };
    *text += "{";
    for (at, (key, value)) in items.iter().enumerate() {
        text.extend([&gap(depth + 1), key].map(String::as_str));
        write_value(text, value, depth + 1);
        if !is_one_line || at + 1 < items.len() {
            *text += ",";
        }
    }
    text.extend([&gap(depth), "}"]);
}

fn key(name: &str) -> String {
    let is_word = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !KEYWORDS.contains(&name);
    if is_word { format!("{name} = ") } else { format!("[{}] = ", literal(name, Language::Lua)) }
}
