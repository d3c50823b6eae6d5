//! What the text of a spec says by itself. Nothing here reads a file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::keys::{InSheets, KEYS, file_keys, sheet_keys};
use crate::diagnostic::{Report, SourceText, Span, Stopped};
use crate::syntax::{
    BoundVars, JsonNode, JsonObject, NameBudget, NamePattern, NamePatternReader, UNBOUND, Value, Vars, json,
    repeated_list,
};

/// The keys of an export that are patterns.
const EXPORT_PATTERN_KEYS: [&str; 2] = ["rows", "variants"];

/// A spec as it is written, in which each key and value has its span.
#[derive(Debug)]
pub struct SpecDocument {
    pub(super) path: PathBuf,
    /// An object.
    pub(super) root: JsonNode,
    pub(super) sheets: Option<WrittenSheets>,
}

/// The `sheets` of a spec.
#[derive(Debug)]
pub(super) struct WrittenSheets {
    pub span: Span,
    pub groups: Vec<SheetGroup>,
    /// False if an error has been reported about them.
    pub are_known: bool,
}

/// One key in `sheets`, which may stand for many sheets.
#[derive(Debug)]
pub(super) struct SheetGroup {
    pub key_span: Span,
    /// Whether the key is a plain name, which replaces a generated one.
    pub is_literal: bool,
    /// Each name that the key expands to, with the vars that it binds. A name may still hold captures.
    pub names: Vec<(NamePattern, BoundVars)>,
    pub vars: Vars,
    /// Its other keys, and those that it takes from the top level.
    root: JsonNode,
}

impl SpecDocument {
    /// Stops only if the text is no JSON object. Other errors are reported, so that one run names them all.
    pub fn parse(text: &Arc<SourceText>, report: &mut Report) -> Result<Self, Stopped> {
        let root = json::parse(text, report)?;
        let top = JsonObject::with_keys(&root, &file_keys(), report).ok_or(Stopped)?;
        let sheets = top.get("sheets").map(|sheets| WrittenSheets::read(sheets, &top, report));
        if sheets.is_none() {
            top.forbid(&["each"], "without `sheets`, whose keys name the sheet of each file", report);
        }
        Ok(Self { path: text.path.clone(), root, sheets })
    }

    pub(super) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }
}

impl WrittenSheets {
    fn read(sheets: &JsonNode, top: &JsonObject, report: &mut Report) -> Self {
        let before = report.error_count();
        top.forbid(&["name"], "with `sheets`, whose keys are the names", report);
        let members = report.take(sheets.members());
        if members.is_some_and(<[_]>::is_empty) {
            report.push(sheets.must_be("at least one sheet").with_help("add one, or remove `sheets`"));
        }
        let groups = members.into_iter().flatten().filter_map(|member| SheetGroup::read(member, top, report)).collect();
        Self { span: sheets.span.clone(), groups, are_known: report.error_count() == before }
    }
}

impl SheetGroup {
    fn read(member: &(Span, JsonNode), top: &JsonObject, report: &mut Report) -> Option<Self> {
        let (_, own) = member;
        let key = JsonNode::from_key(member);
        JsonObject::with_keys(own, &sheet_keys(), report)?;
        report.extend(repeated_list(&key, own, "sheet"));

        let mut members = merged(top, own);
        // An empty list turns the top level's `each` off.
        members.retain(|(_, node)| &*node.key != "each" || !node.one_or_many().is_empty());
        // Copying a long list of vars for each sheet would be slow.
        let vars = members.extract_if(.., |(_, node)| &*node.key == "vars").next();
        let mut budget = NameBudget::default();
        let vars = Vars::read(vars.as_ref().map(|(_, node)| node), &mut budget, report);
        let names = NamePatternReader { vars: &vars, budget: &mut budget }.key(&key, UNBOUND);
        let (names, is_literal) = report.take(names)?;
        let root = JsonNode { value: Value::Object(members), span: own.span.clone(), key: own.key.clone() };
        Some(Self { key_span: key.span, is_literal, names, vars, root })
    }

    pub fn has_each(&self) -> bool {
        self.root.get("each").is_some()
    }

    /// The keys of one sheet, with the values of its vars and captures written in. Patterns read them themselves.
    pub fn filled(&self, vars: &Vars) -> JsonNode {
        let mut root = self.root.clone();
        for (_, node) in root.members_mut() {
            match rule_of(&node.key) {
                InSheets::Absent | InSheets::Entries => {}
                InSheets::Setting | InSheets::Patterns | InSheets::Merged => *node = vars.fill(node, UNBOUND),
                InSheets::TextSetting | InSheets::Exports => {
                    *node = vars.fill(node, UNBOUND);
                    fill_text(node, vars);
                }
            }
        }
        root
    }
}

fn rule_of(name: &str) -> InSheets {
    KEYS.iter().find(|(_, key)| key.name == name).map_or(InSheets::Absent, |&(rule, _)| rule)
}

/// The keys that a sheet has, or else takes from the top level.
fn merged(top: &JsonObject<'_>, own: &JsonNode) -> Vec<(Span, JsonNode)> {
    let mut members = own.members().unwrap_or_default().to_vec();
    members.retain(|(_, node)| rule_of(&node.key) != InSheets::Absent);
    for (key, default) in top.iter().filter(|(key, _)| rule_of(key) != InSheets::Absent) {
        match members.iter_mut().find(|(_, node)| &*node.key == key) {
            None => members.push((Span::default(), JsonNode { key: key.into(), ..default.clone() })),
            Some((_, JsonNode { value: Value::Object(given), .. })) if rule_of(key) == InSheets::Merged => {
                let mut all = default.members().unwrap_or_default().to_vec();
                all.retain(|(_, node)| given.iter().all(|(_, other)| other.key != node.key));
                all.append(given);
                *given = all;
            }
            Some(_) => {}
        }
    }
    members
}

fn fill_text(node: &mut JsonNode, vars: &Vars) {
    match &mut node.value {
        _ if EXPORT_PATTERN_KEYS.contains(&&*node.key) => {}
        Value::Text(text) => *text = vars.fill_text(text),
        Value::List(items) => {
            for item in items {
                fill_text(item, vars);
            }
        }
        Value::Object(members) => {
            for (_, member) in members {
                fill_text(member, vars);
            }
        }
        _ => {}
    }
}
