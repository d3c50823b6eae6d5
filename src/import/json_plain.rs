//! JSON atlases as [plain data](super::plain).

use serde_json::Value;

use super::plain::{Keys, PlainAtlas};
use crate::syntax::JsonNode;

/// What a tool says of itself.
const TOOL_KEYS: [&str; 3] = ["app", "version", "smartupdate"];
/// What bakesheet notes in its own `meta`, for its next run.
const RECORD_KEYS: [&str; 8] =
    ["each", "sheet", "placeholders", "files", "fingerprints", "not_art", "atlas_file", "export_files"];
const RECT_KEYS: [&str; 4] = ["x", "y", "w", "h"];

/// Our atlas, or a flat one. Its `meta` stands for its pages.
pub(super) fn add_flat(root: &JsonNode, plain: &mut PlainAtlas) {
    let mut file = into_keys(root.to_plain());
    for (name, frame) in into_keys(file.shift_remove("frames").unwrap_or_default()) {
        let mut keys = into_keys(frame);
        remove(&mut keys, &["x", "y", "w", "h", "page"]);
        remove_places(&mut keys, &["trim"]);
        plain.frames.push((name, keys));
    }
    if let Some(mut meta) = take_object(&mut file, "meta") {
        remove(&mut meta, &TOOL_KEYS);
        if let Some(Value::Array(pages)) = meta.get_mut("pages") {
            for page in pages.iter_mut().filter_map(Value::as_object_mut) {
                remove(page, &RECT_KEYS);
            }
            remove(&mut meta, &RECORD_KEYS);
        }
        plain.pages.push(meta);
    }
    plain.file = file;
}

/// One file in any of TexturePacker's and Aseprite's forms.
pub(super) fn add_packed(root: &JsonNode, plain: &mut PlainAtlas) {
    let mut file = into_keys(root.to_plain());
    if let Some(meta) = file.get_mut("meta").and_then(Value::as_object_mut) {
        remove(meta, &TOOL_KEYS);
    }
    if let Some(frames) = file.shift_remove("frames") {
        let mut meta = take_object(&mut file, "meta").unwrap_or_default();
        // The empty list stays, since a reader may need the key.
        if let Some(Value::Array(tags)) = meta.get_mut("frameTags") {
            plain.tags.extend(tags.drain(..).map(into_keys));
        }
        add_page(meta, frames, plain);
    } else if let Some(Value::Array(pages)) = file.shift_remove("textures") {
        for mut page in pages.into_iter().map(into_keys) {
            let frames = page.shift_remove("frames").unwrap_or_default();
            add_page(page, frames, plain);
        }
    }
    plain.file.extend(file);
}

fn add_page(mut page: Keys, frames: Value, plain: &mut PlainAtlas) {
    remove_places(&mut page, &["size"]);
    plain.pages.push(page);
    let named: Vec<(String, Value)> = match frames {
        Value::Array(frames) => {
            frames.into_iter().enumerate().map(|(at, frame)| (name_of(&frame, at), frame)).collect()
        }
        frames => into_keys(frames).into_iter().collect(),
    };
    for (name, frame) in named {
        let mut keys = into_keys(frame);
        remove(&mut keys, &["rotated", "trimmed"]);
        remove_places(&mut keys, &["frame", "spriteSourceSize", "sourceSize"]);
        plain.frames.push((name, keys));
    }
}

fn name_of(frame: &Value, position: usize) -> String {
    match frame.get("filename").filter(|name| !name.is_null()).or(frame.get("name")) {
        Some(Value::String(name)) => name.clone(),
        Some(Value::Number(number)) => number.to_string(),
        _ => position.to_string(),
    }
}

/// Any other value is kept under a key of its own.
fn into_keys(value: Value) -> Keys {
    match value {
        Value::Object(keys) => keys,
        other => Keys::from_iter([(String::new(), other)]),
    }
}

fn take_object(keys: &mut Keys, key: &str) -> Option<Keys> {
    keys.get(key).filter(|value| value.is_object())?;
    keys.shift_remove(key).map(into_keys)
}

fn remove(keys: &mut Keys, unwanted: &[&str]) {
    keys.retain(|key, _| !unwanted.contains(&key.as_str()));
}

/// Removes these rectangles and sizes, but not what else they may hold.
fn remove_places(keys: &mut Keys, places: &[&str]) {
    keys.retain(|key, value| match value {
        Value::Object(inner) if places.contains(&key.as_str()) => {
            remove(inner, &RECT_KEYS);
            !inner.is_empty()
        }
        Value::Null => !places.contains(&key.as_str()),
        _ => true,
    });
}
