//! Finds where a key such as `overrides` is written for one sheet. In a spec with `sheets`, others may share it.

use serde_json::{Map, Value};

use super::json_file::{JsonFile, borrowed};
use super::{Subject, refusal};
use crate::atlas::Atlas;
use crate::build::BuiltSheet;
use crate::diagnostic::{Diagnostic, Span};
use crate::draft::fold::escape;
use crate::spec::{InSheets, KEYS, Spec};
use crate::syntax::json_lines::{self, Spacing};
use crate::syntax::{JsonNode, UNBOUND, Vars};

pub(super) struct Section {
    pub file: JsonFile,
    keys: Vec<String>,
}

impl Section {
    /// Where the sheet reads `name` from now. A change there is for every sheet that shares it.
    pub fn shared(name: &str, subject: &Subject<'_>) -> Result<Self, Diagnostic> {
        let file = JsonFile::new(&subject.spec_path, subject.files.read_text_bytes(&subject.spec_path)?)?;
        let own = subject.sheet.spec.key_in_sheets.as_deref().map(|key| ["sheets", key, name]);
        let keys = own.filter(|own| file.get(own).is_some()).map_or(vec![name], Vec::from);
        Ok(Self { keys: keys.into_iter().map(str::to_owned).collect(), file })
    }

    /// For a change to the frames or animations `names`. It is shared only if their names say which sheet is meant.
    pub fn for_names(
        name: &str,
        names: &[String],
        has: fn(&Atlas, &str) -> bool,
        subject: &Subject<'_>,
    ) -> Result<Self, Diagnostic> {
        let sheet = subject.sheet.name().rsplit('/').next().unwrap_or_default();
        let is_elsewhere = |name: &str| {
            subject.others.iter().any(|(_, built)| built.is_none_or(|built| has(&built.sheet.atlas, name)))
        };
        if has_plain_key(&subject.sheet.spec) || names.iter().any(|name| !name.contains(sheet) || is_elsewhere(name)) {
            return Self::own(name, subject);
        }
        Self::shared(name, subject)
    }

    /// A place that no other sheet reads. For that, the sheet may get a copy of a default, or a key of its own.
    pub fn own(name: &str, subject: &Subject<'_>) -> Result<Self, Diagnostic> {
        let shared = Self::shared(name, subject)?;
        let spec = &subject.sheet.spec;
        let Some(key) = spec.key_in_sheets.as_deref() else { return Ok(shared) };
        let Self { file, .. } = shared;
        let is_plain = has_plain_key(spec);
        let own_key = if is_plain { key.to_owned() } else { escape(subject.sheet.name()) };

        let mut copies = Map::new();
        let mut moved = Vec::new();
        let defaults =
            file.members(&[]).filter(|node| is_default(&node.key) && file.get(&["sheets", key, &node.key]).is_none());
        let written = file.members(&["sheets", key]).filter(|_| !is_plain);
        for (node, above) in written.map(|node| (node, vec!["sheets", key])).chain(defaults.map(|node| (node, vec![])))
        {
            let mut copy = filled(&spec.vars.fill(node, UNBOUND), &spec.vars);
            if above.is_empty() && *node.key != *name && (is_plain || copy == node.to_plain()) {
                continue;
            }
            // A change must match in one of the sheets that have it.
            for (span, change) in node.members().unwrap_or_default() {
                let in_others = subject.others.iter().filter_map(|(other, built)| matches(span, &other.spec, *built));
                match (matches(span, spec, subject.built), &mut copy) {
                    (Some(false), Value::Object(copy)) => _ = copy.shift_remove(&spec.vars.fill_text(&change.key)),
                    (Some(true), _) if in_others.max() == Some(false) => {
                        moved.push([&above[..], &[&*node.key, &*change.key]].concat());
                    }
                    _ => {}
                }
            }
            copies.insert(node.key.to_string(), copy);
        }
        let changed = file.after(|editor| {
            match copies.get(name) {
                _ if !is_plain => {
                    editor.set(&["sheets", &own_key], json_lines::to_text(&copies, of_sheet).trim_end())?
                }
                Some(copy) => editor.set(&["sheets", key, name], text_of_section(copy).trim_end())?,
                None => {}
            }
            moved.iter().try_for_each(|keys| editor.remove(keys))
        });
        let (path, bytes) = changed.and_then(|mut files| files.pop()).ok_or_else(|| {
            refusal("this sheet cannot be told from the others", "give it a key of its own in `sheets`")
        })?;
        Ok(Self { file: JsonFile::new(&path, bytes)?, keys: vec!["sheets".to_owned(), own_key, name.to_owned()] })
    }

    pub fn keys(&self) -> Vec<&str> {
        borrowed(&self.keys)
    }

    pub fn written(&self) -> Option<&JsonNode> {
        self.file.get(&self.keys())
    }

    pub fn members(&self) -> impl DoubleEndedIterator<Item = &JsonNode> {
        self.file.members(&self.keys())
    }

    /// The keys to try for a change to `pattern`: the one that is there, and then a new one, which comes last and so
    /// wins over all others. A key cannot be written twice, so the new one may be `{hero,hero}`.
    pub fn keys_for(&self, pattern: &str) -> Vec<String> {
        let mut keys = vec![pattern.to_owned()];
        while keys.last().is_some_and(|last| self.members().any(|member| *member.key == **last)) {
            keys.push(format!("{{{}}}", vec![pattern; keys.len() + 1].join(",")));
        }
        keys.split_off(keys.len().saturating_sub(2))
    }
}

fn has_plain_key(spec: &Spec) -> bool {
    spec.key_in_sheets.as_deref().is_none_or(|key| !key.contains('{'))
}

/// Whether a key at the top level is replaced by a sheet's own.
fn is_default(name: &str) -> bool {
    KEYS.iter().any(|(rule, key)| key.name == name && !matches!(rule, InSheets::Absent | InSheets::Merged))
}

/// Whether the change whose key is at `span` matches in a sheet. `None` if the sheet has no such change.
fn matches(span: &Span, spec: &Spec, built: Option<&BuiltSheet>) -> Option<bool> {
    let atlas = built.map(|built| &built.sheet.atlas);
    let of_frames = spec.frame_overrides.iter().filter(|change| change.names.span == *span);
    let of_anims = spec.anim_changes.iter().filter(|change| change.names.span == *span);
    let in_frames = of_frames.map(|one| atlas.is_none_or(|it| it.frames.keys().any(|name| one.names.matches(name))));
    let in_anims = of_anims.map(|one| atlas.is_none_or(|it| it.anims.keys().any(|name| one.names.matches(name))));
    in_frames.chain(in_anims).max()
}

/// With the values that the sheet's key gave to its vars and captures.
fn filled(node: &JsonNode, vars: &Vars) -> Value {
    if let Ok(members) = node.members() {
        return members.iter().map(|(_, member)| (vars.fill_text(&member.key), filled(member, vars))).collect();
    }
    match (node.list(), node.as_text()) {
        (Ok(items), _) => items.iter().map(|item| filled(item, vars)).collect(),
        (_, Some(text)) => vars.fill_text(text).into(),
        _ => node.to_plain(),
    }
}

fn of_sheet(keys: &[&str]) -> Spacing {
    if matches!(keys, [] | ["anims" | "overrides" | "autotiles"]) { Spacing::Lines } else { Spacing::Spaced }
}

fn text_of_section(section: &Value) -> String {
    let list = if section.is_object() || section.is_array() { section } else { &Value::from_iter([section.clone()]) };
    json_lines::to_text(list, |keys| if keys.is_empty() { Spacing::Lines } else { Spacing::Spaced })
}
