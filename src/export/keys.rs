//! The option `keys`, which sets or leaves out keys that the spec has no other way to choose.

use indexmap::IndexMap;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{ExportContext, OptionReader};
use crate::diagnostic::{Diagnostic, suggest, words};
use crate::import::plain::Keys;
use crate::syntax::json_schema::{self, KeyWithSchema};
use crate::syntax::{JsonNode, JsonObject};

/// In `frames` and `tags`, the name that stands for all.
const ALL: &str = "*";

/// A value of `null` leaves its key out.
#[derive(Default)]
pub(super) struct ChosenKeys {
    file: Keys,
    page: Keys,
    frames: IndexMap<String, Keys>,
    tags: IndexMap<String, Keys>,
}

/// `parts` are those of `file`, `page`, `frames` and `tags` that the format has.
pub(super) fn option(parts: &[&str]) -> KeyWithSchema {
    let keys = || json!({"type": "object"});
    let mut all = vec![
        ("file", "Keys at the top of the file.", keys()),
        ("page", "Keys beside the image's name.", keys()),
        ("frames", "The keys of each frame, by its name. * stands for all.", json_schema::map(keys())),
        ("tags", "The keys of each tag, by its animation's name. * stands for all.", json_schema::map(keys())),
    ];
    all.retain(|(part, ..)| parts.contains(part));
    ("keys", "Keys to write as they are given here. null leaves a key out.", json_schema::object(all))
}

impl ChosenKeys {
    pub fn read(options: &mut OptionReader<'_>, parts: &[&'static str]) -> Self {
        let Some(fields) = options.get("keys").and_then(|node| JsonObject::new(node, parts, options.report)) else {
            return Self::default();
        };
        let by_name = |node: &JsonNode| {
            node.members()?.iter().map(|(_, keys)| Ok((keys.key.to_string(), read_keys(keys)?))).collect()
        };
        Self {
            file: fields.read("file", options.report, read_keys).unwrap_or_default(),
            page: fields.read("page", options.report, read_keys).unwrap_or_default(),
            frames: fields.read("frames", options.report, by_name).unwrap_or_default(),
            tags: fields.read("tags", options.report, by_name).unwrap_or_default(),
        }
    }

    /// Refuses a name that the sheet does not have, and a key of the file that is one of the format's `own`.
    pub fn check(&self, cx: &ExportContext<'_>, own: &[&str]) -> Result<(), Diagnostic> {
        let atlas = cx.sheet.atlas;
        let unknown = |kind: &str, name: &str, known: &mut dyn Iterator<Item = &String>| {
            let cause = format!("has `keys` for the {kind} {}, which the sheet does not have", words::quoted(name));
            let help = suggest::did_you_mean(name, known.map(String::as_str));
            Err(cx.refuse(&cause, &help.unwrap_or_else(|| "take it out of `keys`".to_owned())))
        };
        if let Some(name) = self.frames.keys().find(|&name| name != ALL && !atlas.frames.contains_key(name)) {
            return unknown("frame", name, &mut atlas.frames.keys());
        }
        if let Some(name) = self.tags.keys().find(|&name| name != ALL && !atlas.anims.contains_key(name)) {
            return unknown("animation", name, &mut atlas.anims.keys());
        }
        match own.iter().find(|&&key| self.file.contains_key(key) || key == "frames" && self.page.contains_key(key)) {
            Some(key) => Err(cx.refuse(&format!("writes `{key}` itself"), "take it out of `keys`")),
            None => Ok(()),
        }
    }

    /// For a format that has no escapes. `can_hold` gets each key, and its value as text.
    pub fn check_text(&self, cx: &ExportContext<'_>, can_hold: fn(&str, &str) -> bool) -> Result<(), Diagnostic> {
        self.check(cx, &[])?;
        let mut all = [&self.page].into_iter().chain(self.frames.values()).flatten();
        match all.find(|(key, value)| key.is_empty() || !can_hold(key, &as_text(value))) {
            Some((key, _)) => {
                let cause = format!("has no way to write the key {} with its value", words::quoted(key));
                Err(cx.refuse(&cause, "take it out of `keys`"))
            }
            None => Ok(()),
        }
    }

    pub fn of_file(&self) -> Changes<'_> {
        self.file.iter().collect()
    }

    /// The image's name is for only the first page as drawn, since every other image has another.
    pub fn of_page(&self, page: usize, variant: Option<&str>) -> Changes<'_> {
        let is_first = page == 0 && variant.is_none();
        self.page.iter().filter(|(key, _)| is_first || !matches!(key.as_str(), "image" | "imagePath")).collect()
    }

    pub fn of_frame(&self, name: &str) -> Changes<'_> {
        [ALL, name].into_iter().filter_map(|name| self.frames.get(name)).flatten().collect()
    }

    pub fn of_tag(&self, name: &str) -> Changes<'_> {
        [ALL, name].into_iter().filter_map(|name| self.tags.get(name)).flatten().collect()
    }
}

fn read_keys(node: &JsonNode) -> Result<Keys, Diagnostic> {
    Ok(node.members()?.iter().map(|(_, value)| (value.key.to_string(), value.to_plain())).collect())
}

/// Keys with their new values. The later of two wins.
pub(super) type Changes<'a> = Vec<(&'a String, &'a Value)>;

/// A JSON object with changes. A key keeps its position, and a new one comes last.
pub(super) struct Changed<'a, T>(pub T, pub Changes<'a>);

impl<T: Serialize> Serialize for Changed<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(object, changes) = self;
        if changes.is_empty() {
            return object.serialize(serializer);
        }
        let mut keys = if let Value::Object(keys) = json!(object) { keys } else { Keys::new() };
        for &(key, value) in changes {
            match value {
                Value::Null => keys.shift_remove(key),
                _ => keys.insert(key.clone(), value.clone()),
            };
        }
        keys.serialize(serializer)
    }
}

/// The keys of a format that has only text, in their order.
#[derive(Default)]
pub(super) struct TextKeys(IndexMap<String, Option<String>>);

impl TextKeys {
    pub fn set(&mut self, key: &str, value: impl ToString) {
        self.0.insert(key.to_owned(), Some(value.to_string()));
    }

    /// If a change sets this key, it comes here and not last.
    pub fn keep_room_for(&mut self, key: &str) {
        self.0.entry(key.to_owned()).or_default();
    }

    /// Makes the changes, as [`Changed`] does, and joins what `write` gives for each key and value.
    pub fn write(mut self, changes: Changes<'_>, write: impl Fn(&str, &str) -> String) -> String {
        for (key, value) in changes {
            match value {
                Value::Null => drop(self.0.shift_remove(key)),
                _ => self.set(key, as_text(value)),
            }
        }
        self.0.iter().filter_map(|(key, value)| Some(write(key, value.as_ref()?))).collect()
    }
}

fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
