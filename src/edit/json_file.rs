//! The spec or the palette, from which each attempt starts anew.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Value, json};

use crate::diagnostic::{Diagnostic, Report};
use crate::draft::{NewFile, spec_text};
use crate::syntax::json_edit::JsonEditor;
use crate::syntax::{JsonNode, json};

pub(super) struct JsonFile {
    path: PathBuf,
    bytes: Vec<u8>,
    pub root: JsonNode,
}

impl JsonFile {
    pub fn new(path: &Path, bytes: Vec<u8>) -> Result<Self, Diagnostic> {
        let mut report = Report::default();
        let root = json::parse(&json::decode(path, &bytes)?, &mut report);
        let root = root.map_err(|_| report.into_diagnostics().remove(0))?;
        Ok(Self { path: path.to_owned(), bytes, root })
    }

    pub fn get(&self, keys: &[&str]) -> Option<&JsonNode> {
        keys.iter().try_fold(&self.root, |node, key| node.get(key))
    }

    /// The members of an object, and none for any other value.
    pub fn members(&self, keys: &[&str]) -> impl DoubleEndedIterator<Item = &JsonNode> + use<'_> {
        self.get(keys).and_then(|node| node.members().ok()).into_iter().flatten().map(|(_, node)| node)
    }

    /// The file after `change`, as an attempt. `None` if the change does not fit the file.
    pub fn after(&self, change: impl FnOnce(&mut JsonEditor) -> Option<()>) -> Option<Vec<NewFile>> {
        let mut editor = JsonEditor::open(&self.path, &self.bytes, &mut Report::default()).ok()?;
        change(&mut editor)?;
        Some(vec![(self.path.clone(), editor.to_bytes())])
    }
}

/// Sets the value at `keys` in `section`. What is missing on the way is written on one line. But a new section gets
/// lines of its own, unless the object around it is on one line.
pub(super) fn put(editor: &mut JsonEditor, section: &[&str], keys: &[&str], value: impl Serialize) -> Option<()> {
    let path = [section, keys].concat();
    let is_in_line = section.split_last().is_some_and(|(_, around)| editor.is_on_one_line(around));
    let shortest = section.len() + usize::from(!is_in_line);
    let length = (shortest..path.len()).find(|&length| !editor.has(&path[..length])).unwrap_or(path.len());
    editor.set(&path[..length], &spec_text::json(nested(&path[length..], value)))
}

/// `{"a": {"b": value}}` for the keys `a` and `b`.
pub(super) fn nested(keys: &[&str], value: impl Serialize) -> Value {
    keys.iter().rfold(json!(value), |inner, &key| Value::from_iter([(key, inner)]))
}

/// Removes the value at `keys` in `section`, and each object that this leaves empty, up to the section's own keys.
pub(super) fn take_out(editor: &mut JsonEditor, section: &[&str], keys: &[&str]) -> Option<()> {
    let path = |length: usize| [section, &keys[..length]].concat();
    editor.remove(&path(keys.len()))?;
    for length in (1..keys.len()).rev() {
        if editor.is_empty(&path(length)) {
            editor.remove(&path(length))?;
        }
    }
    Some(())
}

/// The keys that lead to an item of a list, which may be written as its one item.
pub(super) fn item_keys(list: &[&str], written: &JsonNode, index: usize) -> Vec<String> {
    list.iter().map(|&key| key.to_owned()).chain(written.list().is_ok().then(|| index.to_string())).collect()
}

pub(super) fn borrowed(keys: &[String]) -> Vec<&str> {
    keys.iter().map(String::as_str).collect()
}

/// Removes each item that `is_meant` from a list, which may be written as its one item.
pub(super) fn remove_items(
    editor: &mut JsonEditor,
    list: &[&str],
    written: &JsonNode,
    is_meant: impl Fn(&JsonNode) -> bool,
) -> Option<()> {
    for (index, _) in written.one_or_many().iter().enumerate().rev().filter(|(_, item)| is_meant(item)) {
        match written.list() {
            Ok(_) => editor.remove(&borrowed(&item_keys(list, written, index)))?,
            Err(_) => editor.set(list, "[]")?,
        }
    }
    Some(())
}
