//! Compares two atlases as plain data.

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::listed;
use crate::diagnostic::words;
use crate::import::plain::{self, Keys};
use crate::import::{AtlasFormat, ImportedAtlas};

/// Each is a sentence.
pub(super) fn differences(old: &ImportedAtlas, new: &ImportedAtlas) -> Vec<String> {
    let mut found = Differences {
        // Old readers of this form take each line by its position.
        keys_have_order: old.format == AtlasFormat::Libgdx { is_compact: false },
        owners: IndexMap::new(),
    };
    let mut sentences = Vec::new();
    if new.pages.len() > old.pages.len() {
        sentences.push(format!("there would be {}", words::count(new.pages.len(), "page")));
    }
    let left_behind = old.atlas_files.iter().filter(|file| !new.atlas_files.contains(file));
    sentences.extend(listed(left_behind.map(|file| words::path(file))).map(|files| format!("{files} would be unused")));

    let mut new_file = new.plain.file.clone();
    if old.format == AtlasFormat::Flat {
        // Our atlas always has these two, and a game that reads a flat one passes over them.
        let is_empty = |value: &Value| value.as_object().is_some_and(Keys::is_empty);
        new_file.retain(|key, value| old.plain.file.contains_key(key) || !(key == "cell" || is_empty(value)));
    }
    found.compare("the atlas", &old.plain.file, &new_file);

    // A frame may move to any page, so each old page must be like each new one.
    let without_name = |page: &Keys| {
        let mut page = page.clone();
        page.retain(|key, _| old.plain.pages.len() == 1 || key != "image");
        page
    };
    if let (Some(old_first), Some(new_first)) = (old.plain.pages.first(), new.plain.pages.first()) {
        let of_old = old.plain.pages.iter().map(|page| (page, new_first));
        for (old, new) in of_old.chain(new.plain.pages.iter().map(|page| (old_first, page))) {
            found.compare("the atlas", &without_name(old), &without_name(new));
        }
    }

    let tag_names = |atlas: &ImportedAtlas| -> Vec<String> {
        atlas.plain.tags.iter().map(|tag| tag.get("name").and_then(Value::as_str).unwrap_or_default().into()).collect()
    };
    let old_tags = tag_names(old);
    match other_entries("tags", &old_tags, &tag_names(new)) {
        Some(sentence) => sentences.push(sentence),
        None => {
            for (name, (old, new)) in old_tags.iter().zip(old.plain.tags.iter().zip(&new.plain.tags)) {
                found.compare(&format!("the tag {}", words::quoted(name)), old, new);
            }
        }
    }
    let frame_names = |atlas: &ImportedAtlas| Vec::from_iter(atlas.plain.frames.iter().map(|(name, _)| name.clone()));
    match other_entries("frames", &frame_names(old), &frame_names(new)) {
        Some(sentence) => sentences.push(sentence),
        None => {
            for ((name, old), (_, new)) in old.plain.frames.iter().zip(&new.plain.frames) {
                found.compare(&words::quoted(name), old, new);
            }
            // An entry may be there and yet give no frame.
            let lost = old.atlas.frames.keys().filter(|&name| !new.atlas.frames.contains_key(name));
            sentences
                .extend(listed(lost.map(|name| words::quoted(name))).map(|names| format!("{names} would be lost")));
        }
    }
    for (change, owners) in found.owners {
        sentences.extend(listed(owners).map(|owners| format!("{owners} {change}")));
    }
    sentences
}

struct Differences {
    keys_have_order: bool,
    /// For each change in words, who has it.
    owners: IndexMap<String, IndexSet<String>>,
}

impl Differences {
    fn compare(&mut self, owner: &str, old: &Keys, new: &Keys) {
        let mut changes: Vec<String> = plain::changes(old, new).iter().map(plain::KeyChange::in_words).collect();
        if changes.is_empty() && self.keys_have_order && !old.keys().eq(new.keys()) {
            changes.push("would have lines in another order".to_owned());
        }
        for change in changes {
            self.owners.entry(change).or_default().insert(owner.to_owned());
        }
    }
}

/// `None` if both lists have the same names in the same order.
fn other_entries(kind: &str, old: &[String], new: &[String]) -> Option<String> {
    if old == new {
        return None;
    }
    let only_in = |names: &[String], others: &[String]| {
        let others: IndexSet<&String> = others.iter().collect();
        listed(names.iter().filter(|name| !others.contains(name)).map(|name| words::quoted(name)))
    };
    Some(match (only_in(old, new), only_in(new, old)) {
        (Some(lost), Some(gained)) => format!("the {kind} would lose {lost}, and gain {gained}"),
        (Some(lost), None) => format!("the {kind} would lose {lost}"),
        (None, Some(gained)) => format!("the {kind} would gain {gained}"),
        (None, None) if old.len() == new.len() => format!("the {kind} would be in another order"),
        (None, None) => format!("the {kind} would have {} entries, and not {}", new.len(), old.len()),
    })
}
