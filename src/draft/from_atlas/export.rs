//! The export that takes the place of an old atlas.

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::Facts;
use crate::draft::spec_text::{self, SpecText};
use crate::import::plain::{self, Keys};
use crate::import::{AtlasFormat, ImportedAtlas, stem_of};
use crate::proof::OldSheet;
use crate::syntax::json_lines::{Spacing, to_text};

/// The formats that need no options, each with the ending of its main file.
#[rustfmt::skip]
const ENDINGS: [(&str, &str); 11] = [
    ("pixi", "pixi.json"), ("phaser", "phaser.json"), ("babylon", "babylon.json"), ("aseprite", "aseprite.json"),
    ("texturepacker", "texturepacker.json"), ("sparrow", "xml"), ("libgdx", "atlas"), ("css", "css"), ("tiled", "tsx"),
    ("tpsheet", "tpsheet"), ("love", "lua"),
];

/// Keys whose old value would be wrong on the new image.
#[rustfmt::skip]
const OF_THE_OLD_IMAGE: [&str; 9] = [
    "size", "frame", "sourceSize", "spriteSourceSize", "vertices", "verticesUV", "triangles", "related_multi_packs", "frames",
];

/// Keys that may differ from frame to frame, and are known to say nothing of the frame's place.
#[rustfmt::skip]
const OF_ONE_FRAME: [&str; 13] = [
    "duration", "loop", "pivot", "anchor", "pivotX", "pivotY", "borders", "scale9Borders", "split", "pad", "boxes", "points",
    "data",
];

/// Whether the export for this atlas takes `premultiply`.
pub fn can_premultiply(old: &OldSheet) -> bool {
    !matches!(old.imported.format, AtlasFormat::Phaser | AtlasFormat::Starling | AtlasFormat::GenericXml)
}

/// Sets `exports`. `file` is the name of the file to replace.
pub fn write(old: &OldSheet, sheet: &str, file: Option<&str>, keys: &Keys, spec: &mut SpecText) {
    let imported = &old.imported;
    let page_has = |key: &str| imported.plain.pages.first().and_then(|page| page.get(key));
    let mut options = Keys::new();
    let mut set = |key: &str, is_set: bool, value: Value| options.extend(is_set.then(|| (key.to_owned(), value)));
    let format = match imported.format {
        AtlasFormat::Flat => return write_listed(imported, spec),
        AtlasFormat::TexturePacker { is_array } => {
            set("array", is_array, true.into());
            "texturepacker"
        }
        AtlasFormat::Plist | AtlasFormat::Spritemap => "texturepacker",
        AtlasFormat::Aseprite { is_array } => {
            set("array", is_array, true.into());
            set("steps", !imported.lists_steps, false.into());
            "aseprite"
        }
        AtlasFormat::Pixi => "pixi",
        AtlasFormat::Phaser => "phaser",
        AtlasFormat::Starling | AtlasFormat::GenericXml => {
            set("size", page_has("width").is_some(), true.into());
            "sparrow"
        }
        AtlasFormat::Libgdx { is_compact } => {
            set("filter", page_has("filter").is_some_and(|filter| filter == "Linear, Linear"), "linear".into());
            set("compact", is_compact, true.into());
            set("steps", !imported.lists_steps, false.into());
            "libgdx"
        }
        AtlasFormat::Tpsheet => "tpsheet",
    };
    let is_usual =
        |file: &str| ENDINGS.iter().any(|(known, ending)| *known == format && file == format!("{sheet}.{ending}"));
    set("file", file.is_some_and(|file| !is_usual(file)), file.into());
    set("keys", !keys.is_empty(), keys.clone().into());
    if options.is_empty() {
        return spec.set("exports", spec_text::json([format]));
    }
    options.shift_insert(0, "format".to_owned(), format.into());
    if keys.is_empty() {
        return spec.set("exports", spec_text::json([options]));
    }
    let text = to_text(&options, |path| match path {
        [] | ["keys"] | ["keys", _] => Spacing::Lines,
        _ => Spacing::Spaced,
    });
    let mut lines = vec!["// `keys` has what only the old file said. `null` leaves a key out.".to_owned()];
    lines.extend(text.lines().map(spec_text::on_one_line));
    spec.block("exports", ['[', ']'], &lines);
}

/// The exports whose files our own atlas lists.
fn write_listed(imported: &ImportedAtlas, spec: &mut SpecText) {
    let sheet = stem_of(&imported.atlas.pages[0].image);
    let listed = ENDINGS.iter().filter(|(_, ending)| imported.atlas.files.contains(&format!("{sheet}.{ending}")));
    let formats: Vec<&str> = listed.map(|&(format, _)| format).collect();
    if !formats.is_empty() {
        spec.set("exports", spec_text::json(formats));
    }
}

/// The option `keys` that makes `new` say what the old atlas says, as far as that is safe.
pub fn missing_keys(facts: &Facts<'_>, new: &ImportedAtlas) -> Keys {
    let imported = &facts.old.imported;
    let old = &imported.plain;
    let mut parts = Keys::new();
    if matches!(imported.format, AtlasFormat::Flat | AtlasFormat::Tpsheet) || !imported.format.has_keys_of(new.format) {
        return parts;
    }
    let mut add = |part: &str, keys: Keys| parts.extend((!keys.is_empty()).then(|| (part.to_owned(), keys.into())));
    if !matches!(imported.format, AtlasFormat::Starling | AtlasFormat::Libgdx { .. }) {
        add("file", missing(&old.file, &new.plain.file));
    }
    if let (Some(old_page), Some(new_page)) = (old.pages.first(), new.plain.pages.first()) {
        let mut keys = missing(old_page, new_page);
        if old.pages.len() == 1 && imported.pages[0].image.extension() == new.pages[0].image.extension() {
            // The old file may have its own way to spell the image's name.
            let spelled = ["image", "imagePath"].into_iter().filter(|&key| old_page.get(key) != new_page.get(key));
            keys.extend(spelled.filter_map(|key| Some((key.to_owned(), old_page.get(key)?.clone()))));
        }
        add("page", keys);
    }
    if old.tags.len() == new.plain.tags.len() {
        let names = new.plain.tags.iter().map(|tag| tag.get("name").and_then(Value::as_str));
        let pairs: Vec<_> = old.tags.iter().zip(&new.plain.tags).collect();
        add("tags", missing_by_name(&pairs, &names.collect::<Vec<_>>(), |_| true));
    }
    if old.frames.len() == new.plain.frames.len() {
        let pairs: Vec<_> = old.frames.iter().zip(&new.plain.frames).map(|((_, old), (_, new))| (old, new)).collect();
        let frames = &facts.art.frames;
        let names: Vec<_> =
            frames.iter().filter(|_| frames.len() == pairs.len()).map(|frame| Some(&*frame.name)).collect();
        add("frames", missing_by_name(&pairs, &names, is_of_one_frame));
    }
    parts
}

/// Each key with its old value, or `null` if only `new` has it.
fn missing(old: &Keys, new: &Keys) -> Keys {
    let mut keys = Keys::new();
    for key in old.keys().chain(new.keys()).filter(|&key| !plain::is_same(old.get(key), new.get(key))) {
        let is_safe = old.get(key).is_none_or(|value| {
            let is_flipped = matches!(key.as_str(), "flipX" | "flipY") && value != "false" && *value != json!(0);
            !value.is_null() && !is_flipped && !OF_THE_OLD_IMAGE.contains(&key.as_str()) && !names_an_image(key, value)
        });
        if is_safe {
            keys.insert(key.clone(), old.get(key).cloned().unwrap_or_default());
        }
    }
    keys
}

fn is_of_one_frame(key: &str) -> bool {
    OF_ONE_FRAME.contains(&key) || ["box_", "point_", "event_"].iter().any(|start| key.starts_with(start))
}

/// Such as a normal map, which has the old layout.
fn names_an_image(key: &str, value: &Value) -> bool {
    match value {
        Value::String(text) => key != "name" && stem_of(text) != text,
        Value::Object(keys) => key != "animations" && keys.iter().any(|(key, value)| names_an_image(key, value)),
        _ => false,
    }
}

/// `pairs` has the old and the new keys of each entry. What all entries miss is under `*`. What only some miss is under
/// their `names`, if `may_vary` says so of its key.
fn missing_by_name(pairs: &[(&Keys, &Keys)], names: &[Option<&str>], may_vary: impl Fn(&str) -> bool) -> Keys {
    let each: Vec<Keys> = pairs.iter().map(|(old, new)| missing(old, new)).collect();
    let mut all = Keys::new();
    let mut tried = FxHashSet::default();
    for (key, value) in each.iter().flatten().filter(|&(key, _)| tried.insert(key)) {
        let is_shared = match value {
            Value::Null => pairs.iter().all(|(old, _)| !old.contains_key(key)),
            _ => each.iter().all(|keys| keys.get(key) == Some(value)),
        };
        if is_shared {
            all.insert(key.clone(), value.clone());
        }
    }
    let mut by_name = Keys::new();
    by_name.extend((!all.is_empty()).then(|| ("*".to_owned(), all.clone().into())));
    for (mut keys, name) in each.into_iter().zip(names) {
        keys.retain(|key, _| !all.contains_key(key) && may_vary(key));
        by_name.extend(name.filter(|_| !keys.is_empty()).map(|name| (name.to_owned(), keys.into())));
    }
    by_name
}
