//! Warnings for each way in which a draft's sheet will not be the original.

use std::path::Path;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::atlas::Atlas;
use crate::diagnostic::{Code, Diagnostic, Report, SourceText, words};
use crate::raster::Size;
use crate::syntax::{JsonNode, Value, json};

pub fn warning(message: String, help: &str) -> Diagnostic {
    Diagnostic::warning(Code::Differs, message).with_help(help)
}

fn listed<'a>(names: impl Iterator<Item = &'a String>) -> Option<String> {
    let names: Vec<String> = names.map(|name| words::quoted(name)).collect();
    (!names.is_empty()).then(|| words::list(&names, 5))
}

pub fn of_frames(old: &Atlas, new: &Atlas, is_grid: bool) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let cause = if is_grid { "off the grid, or sharing a place" } else { "the atlas is not on one grid" };
    let moved = old.frames.keys().filter(|name| old.frames[*name] != new.frames[*name]);
    if let Some(names) = listed(moved) {
        let help = "this matters only to code that does not look frames up by name";
        found.push(warning(format!("{names} will move ({cause})"), help));
    }
    if let Some(names) = listed(new.frames.keys().filter(|name| !old.frames.contains_key(*name))) {
        let help = "they get placeholders, and keep later frames in place; delete them from the spec to close the gaps";
        found.push(warning(format!("empty cells will hold new frames: {names}"), help));
    }
    if !new.frames.keys().filter(|name| old.frames.contains_key(*name)).eq(old.frames.keys()) {
        let message = "the atlas will list its frames in their order on the sheet".to_owned();
        found.push(warning(message, "this matters only to code that takes frames by their position in the list"));
    }
    found
}

pub fn of_files(atlas: &Path, old: Option<Size>, new: &[Size]) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    if let Some(old) = old.filter(|&old| new != [old]) {
        let pages: Vec<String> = new.iter().map(Size::to_string).collect();
        let message = format!("the image is {old}, and will be {}", words::list(&pages, 3));
        found.push(warning(message, "this matters only to code that assumes its size"));
    }
    let json = atlas.with_extension("json");
    if json != atlas {
        let message = format!("the atlas will be written as {}", words::path(&json));
        found.push(warning(message, "load that file in the game"));
    }
    found
}

/// Whatever else the original's JSON says that the new one will not.
pub fn of_data(old: &JsonNode, new: &Atlas) -> Option<Diagnostic> {
    let new = json::parse(&SourceText::new(Path::new(""), new.to_json()), &mut Report::default());
    let mut lost = IndexSet::new();
    compare(old, new.as_ref().ok(), &mut Vec::new(), &mut lost);
    let help = "the atlas holds frames, playable animations and maps of frames; keep other data in a file of its own";
    listed(lost.iter()).map(|keys| warning(format!("{keys} will be left out, or written in another form"), help))
}

fn compare<'a>(old: &'a JsonNode, new: Option<&JsonNode>, path: &mut Vec<&'a str>, lost: &mut IndexSet<String>) {
    match (&old.value, new.map(|new| &new.value), path.as_slice()) {
        // `of_frames` compares the places. `pack` writes its own `meta`, and leaves out default values.
        (_, _, ["frames", _, "x" | "y" | "page"]) | (Value::Bool(true), None, ["anims", _, "loop"]) => {}
        (_, _, ["meta"]) if old.get("pages").is_some() => {}
        (Value::Object(members), Some(Value::Object(others)), _) => {
            let others: FxHashMap<&str, &JsonNode> = others.iter().map(|(_, node)| (&*node.key, node)).collect();
            for (_, member) in members {
                path.push(&member.key);
                compare(member, others.get(&*member.key).copied(), path, lost);
                path.pop();
            }
        }
        (Value::List(items), Some(Value::List(others)), _) if items.len() == others.len() => {
            for (item, other) in items.iter().zip(others) {
                compare(item, Some(other), path, lost);
            }
        }
        (Value::Null, Some(Value::Null), _) => {}
        (Value::Number(one), Some(Value::Number(other)), _) if one == other => {}
        (Value::Text(one), Some(Value::Text(other)), _) if one == other => {}
        (Value::Bool(one), Some(Value::Bool(other)), _) if one == other => {}
        _ => drop(lost.insert(path.join("."))),
    }
}
