//! Drafts a sheet that writes recoloured copies of some art to the paths that they have now.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::spec_text::{SpecText, escape_glob, quoted, wrapped};
use crate::colors::learn::LearnedVariant;
use crate::diagnostic::words;
use crate::fs::Files;
use crate::spec::DEFAULT_NAME;
use crate::syntax::json_edit::JsonEditor;
use crate::syntax::json_lines::row;
use crate::syntax::{JsonNode, name};

/// The defaults of a spec that would change or stop the copies, each with the value that turns it off.
const TURNED_OFF: [(&str, &str); 8] = [
    ("anims", "{}"),
    ("autotiles", "{}"),
    ("companions", "{}"),
    ("overrides", "{}"),
    ("indexed", "false"),
    ("premultiply", "false"),
    ("bleed", "false"),
    ("max_size", "16384"),
];

pub struct CopySheet<'a> {
    /// The folder of the spec, the base and the copies, each with its folder's links resolved.
    spec_folder: PathBuf,
    base: PathBuf,
    copies: Vec<(PathBuf, &'a str)>,
    are_folders: bool,
}

impl<'a> CopySheet<'a> {
    pub fn new(spec_folder: &Path, base: &Path, variants: &[&'a LearnedVariant], files: &dyn Files) -> Self {
        let are_folders = files.is_folder(base).unwrap_or(false);
        let real = |path: &Path| match (path.parent(), path.file_name()) {
            (Some(folder), Some(file)) => files.real_path(folder).join(file),
            _ => files.real_path(path),
        };
        let copies = variants.iter().map(|variant| (real(&variant.copy), &*variant.name)).collect();
        Self { spec_folder: files.real_path(spec_folder), base: real(base), copies, are_folders }
    }

    /// The deepest folder that holds all the copies.
    pub fn out(&self) -> &Path {
        let (first, _) = &self.copies[0];
        let holds_all = |folder: &&Path| self.copies.iter().all(|(copy, _)| copy.starts_with(folder) && copy != folder);
        first.ancestors().find(holds_all).unwrap_or(first)
    }

    /// `defaults` is the top level of the spec that it joins.
    pub fn text(&self, sheet: &str, defaults: Option<&JsonNode>) -> String {
        let inherits = |key: &str| defaults.is_some_and(|root| root.get(key).is_some());
        let mut text = SpecText::default();
        text.comment("Writes no page, but only the recoloured copies. Draw in `source`, and then pack.");
        if self.are_folders {
            text.set("source", self.folder_text(&self.base));
            let inside = self.copies.iter().filter_map(|(copy, _)| copy.strip_prefix(&self.base).ok());
            let ignored: Vec<String> = inside.map(|path| quoted(&escape_glob(&words::slashed(path)))).collect();
            if !ignored.is_empty() || inherits("ignore") {
                text.set("ignore", row(ignored));
            }
            text.set("frames", r#"[{ "files": "**" }]"#);
        } else {
            text.set("source", self.folder_text(self.base.parent().unwrap_or(&self.base)));
            if inherits("ignore") {
                text.set("ignore", "[]");
            }
            text.set("frames", format!("[{{ \"from\": {} }}]", quoted(&escape_glob(&name::of_file(&self.base)))));
            text.set("lints", r#"{ "unused-source": "allow" }"#);
        }
        text.set("out", self.folder_text(self.out()));
        if inherits("atlas") {
            text.set("atlas", quoted(&format!("{sheet}.json")));
        }
        text.set("image", false);
        text.set("layout", quoted("tight"));
        text.set("variants", "[]");
        for (key, value) in TURNED_OFF.into_iter().filter(|(key, _)| inherits(key)) {
            text.set(key, value);
        }
        if defaults.and_then(|root| root.get("columns")?.as_text()).is_some() {
            text.set("columns", 16);
        }
        text.block("exports", ['[', ']'], &self.exports());
        text.finish().trim_end().to_owned()
    }

    fn folder_text(&self, folder: &Path) -> String {
        let path = name::relative(&self.spec_folder, &folder.join("file"));
        quoted(path.rsplit_once('/').map_or(".", |(folder, _)| folder))
    }

    /// Copies whose paths differ only in the variant's name share an export.
    fn exports(&self) -> Vec<String> {
        let mut by_path: IndexMap<String, Vec<String>> = IndexMap::new();
        for (copy, variant) in &self.copies {
            let path = name::nfc(name::relative(self.out(), copy));
            let mut parts: Vec<String> = path.split('/').map(str::to_owned).collect();
            if let Some(part) = parts.iter_mut().rfind(|part| part.trim_end_matches(".png") == *variant) {
                part.replace_range(..variant.len(), "{variant}");
            }
            parts.extend(self.are_folders.then(|| "{name}.png".to_owned()));
            by_path.entry(parts.join("/")).or_default().push(quoted(variant));
        }
        let mut lines = Vec::new();
        for (path, variants) in by_path {
            let start =
                format!("{{ \"format\": \"frames\", \"path\": {}, \"base\": false, \"variants\": ", quoted(&path));
            match wrapped(variants).as_slice() {
                [only] if only.len() < 40 => lines.push(format!("{start}[{}] }},", only.trim_end_matches(','))),
                rows => {
                    lines.push(start + "[");
                    lines.extend(rows.iter().map(|row| format!("  {row}")));
                    lines.push("] },".to_owned());
                }
            }
        }
        lines
    }
}

/// The one sheet of a spec with no `sheets` becomes the first of them.
pub fn make_room(root: &JsonNode, spec: &mut JsonEditor) -> Option<()> {
    if root.get("sheets").is_some() {
        return Some(());
    }
    let name = root.get("name").and_then(JsonNode::as_text);
    spec.set(&["sheets", name.unwrap_or(DEFAULT_NAME)], "{}")?;
    name.map_or(Some(()), |_| spec.remove(&["name"]))
}

/// Makes each sheet that bakes every variant list the `old` ones, so that new ones add no page. Returns whether any did.
pub fn list_variants(root: &JsonNode, old: &[String], spec: &mut JsonEditor) -> Option<bool> {
    let is_all = |variants: &JsonNode| variants.one_or_many().iter().any(|name| name.as_text() == Some("*"));
    let sheets = root.get("sheets").and_then(|sheets| sheets.members().ok()).unwrap_or_default();
    let mut places: Vec<Vec<&str>> = Vec::new();
    let is_default_used = sheets.is_empty() || sheets.iter().any(|(_, sheet)| sheet.get("variants").is_none());
    if is_default_used && root.get("variants").is_none_or(is_all) {
        places.push(vec!["variants"]);
    }
    for (_, sheet) in sheets.iter().filter(|(_, sheet)| sheet.get("variants").is_some_and(is_all)) {
        places.push(vec!["sheets", &sheet.key, "variants"]);
    }
    for keys in &places {
        spec.set(keys, &row(old.iter().map(|name| quoted(name))))?;
    }
    Some(!places.is_empty())
}
