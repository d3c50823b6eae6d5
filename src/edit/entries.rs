//! Writes the entries of `frames`.

use serde::Deserialize;
use serde_json::{Value, json};

use super::Subject;
use super::json_file::{borrowed, item_keys, put};
use super::section::Section;
use crate::draft::fold::escape;
use crate::draft::spec_text::{self, escape_glob, quoted};
use crate::source::stem_of;
use crate::spec::{Selection, Tiles};
use crate::syntax::json_edit::JsonEditor;
use crate::syntax::{JsonNode, NamePattern};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Cut {
    /// One frame of the image's own size.
    Whole,
    Grid {
        size: [u32; 2],
        margin: u32,
        spacing: u32,
        skip_blank: bool,
    },
}

/// With `keeps_default`, a spec that has no `frames` first gets an entry for what it packs now.
pub(super) fn add_entry(
    editor: &mut JsonEditor,
    section: &Section,
    entry: &Value,
    keeps_default: bool,
    subject: &Subject<'_>,
) -> Option<()> {
    if keeps_default && section.written().is_none() {
        let spec = &subject.sheet.spec;
        let templates = spec.autotiles.iter().filter_map(|autotile| match &autotile.tiles {
            Tiles::Masked { template: Some(template), .. } => Some(escape_glob(&template.file.path)),
            _ => None,
        });
        let default = match (&spec.each, Vec::from_iter(templates)) {
            (Some(each), _) => json!({"from": escape_path(&each.path)}),
            (None, templates) if templates.is_empty() => json!({"files": "**"}),
            (None, templates) => json!({"files": "**", "exclude": templates}),
        };
        editor.add(&section.keys(), &spec_text::json(default))?;
    }
    editor.add(&section.keys(), &spec_text::json(entry))
}

fn escape_path(path: &str) -> String {
    path.replace('{', "\\{").replace('}', "\\}")
}

/// `size` is the entry's own.
pub(super) fn new_entry(file: &str, cut: Option<&Cut>, size: Option<&str>) -> Value {
    let mut entry = json!({"from": escape_path(file)});
    if let Some(&Cut::Grid { size: [w, h], margin, spacing, skip_blank }) = cut {
        let mut slice = json!({"size": if w == h { json!(w) } else { json!([w, h]) }});
        for (key, gap) in [("margin", margin), ("spacing", spacing)].into_iter().filter(|(_, gap)| *gap > 0) {
            slice[key] = json!(gap);
        }
        if skip_blank {
            slice["skip_blank"] = json!(true);
        }
        entry["slice"] = slice;
    }
    if let Some(size) = size {
        entry["size"] = json!(size);
    }
    entry
}

/// Gives one file an entry.
pub(super) struct EntryWriter<'a> {
    pub section: &'a Section,
    pub file: &'a str,
    pub subject: &'a Subject<'a>,
}

impl EntryWriter<'_> {
    /// Changes the entry that reads the file, or adds one. With `takes_name`, the frame that the file is named for goes.
    pub fn write(
        &self,
        editor: &mut JsonEditor,
        mut entry: Value,
        takes_name: bool,
        has_other_art: bool,
    ) -> Option<()> {
        let Self { section, file, subject } = *self;
        let entries = section.written().map_or(&[][..], JsonNode::one_or_many);
        let keys_of = |index: usize| Some(item_keys(&section.keys(), section.written()?, index));
        let reads_file = |old: &JsonNode| old.get("from").and_then(JsonNode::as_text) == entry["from"].as_str();
        if let Some(index) = entries.iter().position(reads_file) {
            return recut(editor, &borrowed(&keys_of(index)?), &entries[index], entry);
        }
        let stem = escape(stem_of(file));
        let named = entries.iter().enumerate().find_map(|(index, old)| Some((index, names_but(old, &stem)?)));
        if let Some((index, others)) = named.filter(|_| takes_name) {
            take_options(&mut entry, &entries[index]);
            let keys = keys_of(index)?;
            let name_keys = [borrowed(&keys), Vec::from_iter(entries[index].is_object().then_some("name"))].concat();
            match others[..] {
                [] => return editor.set(&borrowed(&keys), &spec_text::json(entry)),
                [only] => editor.set(&name_keys, &quoted(only))?,
                _ => editor.set(&name_keys, &quoted(&format!("{{{}}}", others.join(","))))?,
            }
        } else if let Some(index) = subject.sheet.spec.entries.iter().position(|old| old.has_glob_for(file))
            && let Some(old) = entries.get(index).filter(|old| old.get("files").is_some())
        {
            take_options(&mut entry, old);
            // Under another name, the glob would go on taking the whole file.
            if let Some(name) = self.name_from_glob(index, old) {
                editor.add(&[borrowed(&keys_of(index)?), vec!["exclude"]].concat(), &quoted(&escape_glob(file)))?;
                let options = entry.as_object_mut()?;
                options.shift_remove("from");
                options.shift_insert(0, "files".to_owned(), escape_glob(file).into());
                options.shift_insert(1, "name".to_owned(), name.into());
            }
        }
        let keeps_default = subject.sheet.spec.each.as_ref().map_or(has_other_art, |each| each.path != file);
        add_entry(editor, section, &entry, keeps_default, subject)
    }

    /// What the `name` of the entry at `index`, which is written as `old`, makes of the file.
    fn name_from_glob(&self, index: usize, old: &JsonNode) -> Option<String> {
        let Selection::Files { globs: Some(globs), .. } = &self.subject.sheet.spec.entries[index].selection else {
            return None;
        };
        let (_, captures) = globs.first_match(self.file)?;
        let captures = captures.into_iter().map(|(capture, text)| (capture, escape(&text))).collect();
        Some(NamePattern::from_plain_text(old.get("name")?.as_text()?, &old.span).bind(&captures).to_string())
    }
}

/// Gives a new entry the options of the `old` one that had its file, but for those that the page has chosen.
fn take_options(entry: &mut Value, old: &JsonNode) {
    for (_, option) in old.members().unwrap_or_default() {
        if !["name", "files", "exclude", "placeholder", "size", "slice"].contains(&&*option.key) {
            entry[&*option.key] = option.to_plain();
        }
    }
}

/// If an entry is `name`, or a plain list such as `{coin,floor}` that has it: its other names.
fn names_but<'a>(entry: &'a JsonNode, name: &str) -> Option<Vec<&'a str>> {
    let has_origin = ["from", "files", "layers", "copy"].iter().any(|key| entry.get(key).is_some());
    let text = entry.get("name").unwrap_or(entry).as_text().filter(|_| !has_origin)?;
    let list = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    let mut names =
        list.filter(|list| !list.contains(['{', '\\'])).map_or(vec![text], |list| list.split(',').collect());
    names.remove(names.iter().position(|other| *other == name)?);
    Some(names)
}

fn recut(editor: &mut JsonEditor, keys: &[&str], old: &JsonNode, mut entry: Value) -> Option<()> {
    if let Some(size) = entry.get("size") {
        put(editor, keys, &["size"], size)?;
    }
    let Some(slice) = entry.get_mut("slice") else {
        editor.remove(&[keys, &["slice"]].concat());
        return Some(());
    };
    // What the page has no control for stays.
    for kept in ["at", "columns", "pad_edges"].iter().filter_map(|key| old.get("slice")?.get(key)) {
        slice[&*kept.key] = kept.to_plain();
    }
    put(editor, keys, &["slice"], slice)
}
