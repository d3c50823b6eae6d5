//! The `sheets` of a spec: one [`Spec`] for each, with the top level's keys as defaults.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{KEYS, PaletteCache, Spec, SpecFile};
use crate::codec::file::is_image;
use crate::diagnostic::{Code, Diagnostic, Report, Span, Stopped, words};
use crate::fs::Files;
use crate::limits;
use crate::syntax::dotted::belongs_to_a_tool;
use crate::syntax::{
    Captures, JsonNode, JsonObject, NameBudget, NameMap, NamePattern, NamePatternReader, UNBOUND, Value, Vars, name,
    repeated_list,
};

/// The keys that a sheet adds to, and does not replace.
const MERGED_KEYS: [&str; 2] = ["vars", "lints"];
/// The keys whose text is no pattern, so the sheet's vars and captures are written into it.
const PLAIN_KEYS: [&str; 7] = ["source", "out", "palette", "indexed", "atlas", "layout", "columns"];
/// The keys of an export that are patterns.
const EXPORT_PATTERN_KEYS: [&str; 2] = ["rows", "variants"];

/// What one of the `sheets` has from its key.
pub(super) struct SheetKey {
    pub name: String,
    pub span: Span,
    /// Those in the key have one value.
    pub vars: Vars,
    /// The folders in which the key's captures were looked for.
    pub listed_folders: Vec<PathBuf>,
}

/// The keys that a sheet may have.
pub fn sheet_keys() -> Vec<&'static str> {
    KEYS.iter().copied().filter(|key| !["$schema", "name", "sheets"].contains(key)).collect()
}

/// `top` is the whole spec, and `sheets` its key of that name.
pub(super) fn read_all(
    top: &JsonObject,
    sheets: &JsonNode,
    file: &SpecFile,
    report: &mut Report,
) -> Result<Vec<Spec>, Stopped> {
    let before = report.error_count();
    top.forbid(&["name"], "with `sheets`, whose keys are the names", report);
    if file.overrides.name.is_some() {
        let error = Diagnostic::error(Code::Conflict, "`--name` cannot be used with a spec that has `sheets`");
        report.push(error.in_file(file.path).with_help("each sheet is named by its key; `--sheet` picks some of them"));
    }
    let members = report.require(sheets.members())?;
    if members.is_empty() {
        return Err(report.stop(sheets.must_be("at least one sheet").with_help("add one, or remove `sheets`")));
    }
    // Each with its value in `sheets`.
    let mut named = NameMap::new("a sheet");
    for member in members {
        let (key, (_, own)) = (JsonNode::from_key(member), member);
        if JsonObject::new(own, &sheet_keys(), report).is_some() {
            report.extend(repeated_list(&key, own, "sheet"));
            name_sheets(&key, own, top, file, &mut named, report)?;
        }
    }
    report.stop_if_errors_since(before)?;

    let (mut specs, mut palettes, mut names_spent) = (Vec::new(), PaletteCache::default(), 0);
    let count = named.len();
    // The vars have been read, and copying a long list of them for each sheet would be slow.
    let keys: Vec<&str> = sheet_keys().into_iter().filter(|key| *key != "vars").collect();
    for (name, _, (own, key)) in named.into_entries() {
        let (root, mut faults) = (filled(&merged(top, own, &keys), &key.vars), Report::default());
        let spec = Spec::read_sheet(&root, Some(key), file, &mut palettes, &mut faults);
        report.extend_for_sheet(faults, Some(&name));
        names_spent += spec.as_ref().map_or(limits::REFERENCES, |spec| spec.budget.spent());
        specs.extend(spec);
        if names_spent > limits::PROJECT_REFERENCES {
            report.stop_if_errors_since(before)?;
            let most = words::number(limits::PROJECT_REFERENCES);
            let message = format!("over all sheets, patterns expand to more than the limit of {most} names");
            let help = "check the ranges, or split the spec in two";
            return Err(report.stop(Diagnostic::error(Code::Limit, message).at(&sheets.span).with_help(help)));
        }
    }
    if specs.len() == count { Ok(specs) } else { Err(Stopped) }
}

/// Adds the sheets that one key stands for.
fn name_sheets<'a>(
    key: &JsonNode,
    own: &'a JsonNode,
    top: &JsonObject<'_>,
    file: &SpecFile,
    named: &mut NameMap<(&'a JsonNode, SheetKey)>,
    report: &mut Report,
) -> Result<(), Stopped> {
    let (root, mut budget) = (merged(top, own, &sheet_keys()), NameBudget::default());
    let all_vars = Vars::read(root.get("vars"), &mut budget, report);
    let keys = NamePatternReader { vars: &all_vars, budget: &mut budget }.key(key, UNBOUND);
    let Some((keys, is_literal)) = report.take(keys) else { return Ok(()) };
    for (pattern, bound) in keys {
        let vars = all_vars.fixed(&bound);
        let mut listed_folders = Vec::new();
        let found = match pattern.exact() {
            Some(_) => Ok(vec![Captures::new()]),
            None => capture_folders(&pattern, &filled(&root, &vars), file, &mut listed_folders, report),
        };
        for captures in report.take(found).unwrap_or_default() {
            if named.len() == limits::SHEETS {
                let message = format!("there are more than the limit of {} sheets", words::number(limits::SHEETS));
                let help = "check the key's vars and the folders that it captures, or split the spec in two";
                return Err(report.stop(Diagnostic::error(Code::Limit, message).at(&key.span).with_help(help)));
            }
            let name = name::nfc(pattern.bind(&captures).to_string());
            let (vars, listed_folders) = (vars.with_captures(&captures), listed_folders.clone());
            let sheet = SheetKey { name: name.clone(), span: key.span.clone(), vars, listed_folders };
            report.take(named.insert(name, is_literal, &key.span, (own, sheet)));
        }
    }
    Ok(())
}

/// What the key's `{*x}` captures from each folder that `source` matches, in natural order.
fn capture_folders(
    key: &NamePattern,
    root: &JsonNode,
    file: &SpecFile,
    listed: &mut Vec<PathBuf>,
    report: &mut Report,
) -> Result<Vec<Captures>, Diagnostic> {
    let source = root.get("source").and_then(JsonNode::as_text).unwrap_or_default().replace('\\', "/");
    let span = root.get("source").map_or(&key.span, |source| &source.span);
    let parts: Vec<NamePattern> = source.split('/').map(|part| NamePattern::from_plain_text(part, span)).collect();
    let in_source: Vec<&str> = parts.iter().flat_map(NamePattern::capture_names).flatten().collect();
    if in_source.iter().any(|name| name.starts_with('*')) {
        let error =
            Diagnostic::error(Code::Pattern, "a sheet's capture cannot cross folders, because it is part of a name");
        return Err(error.at(span).with_help("use one `{*x}` for each folder, as in `art/{*kind}/{*x}`"));
    }
    let in_key: Option<Vec<&str>> = key.capture_names().collect();
    if in_key.is_none_or(|in_key| {
        in_key.iter().any(|name| !in_source.contains(name)) || in_source.iter().any(|name| !in_key.contains(name))
    }) {
        let message =
            format!("the sheet {} and its `source` must have the same captures", words::quoted(&key.to_string()));
        let help = r#"for a sheet for each folder, write `"{*x}": {"source": "art/{*x}"}`"#;
        return Err(Diagnostic::error(Code::Pattern, message).at(&key.span).with_help(help));
    }

    let (folder, files) = (file.folder(), file.files);
    let start = if source.starts_with('/') { PathBuf::from("/") } else { folder.to_owned() };
    let mut found = vec![(start, Captures::new())];
    for part in &parts {
        let mut deeper = Vec::new();
        for (above, captures) in found {
            let part = part.bind(&captures);
            if let Some(plain) = part.exact() {
                deeper.push((name::path_from(&above, plain), captures));
                continue;
            }
            let mut names = files.names_in(&above);
            names.sort_by(|a, b| name::natural_order(a, b));
            for found in names.into_iter().filter(|found| !belongs_to_a_tool(found)) {
                let path = above.join(&found);
                let is_skipped = name::is_hidden(&found) && !name::is_hidden(part.prefix());
                match part.captures(&name::nfc(found)) {
                    Some(_) if is_skipped => report.extend(skipped_folder(&path, span, files)),
                    Some(more) => deeper.push((path, [captures.clone(), more].concat())),
                    None => {}
                }
            }
            listed.push(above);
        }
        found = deeper;
        found.retain(|(path, _)| files.is_folder(path).unwrap_or(false));
    }
    // A folder that holds only outputs is no sheet, although it may match.
    let out = NamePattern::from_plain_text(root.get("out").and_then(JsonNode::as_text).unwrap_or("."), span);
    let mut outputs = FxHashSet::default();
    for (path, captures) in &found {
        let own = name::path_from(folder, &out.bind(captures).to_string());
        // With a capture in `out`, a sheet may be written beside its own art.
        let holders = own.ancestors().filter(|above| !out.has_capture() || !path.starts_with(above));
        outputs.extend(holders.map(Path::to_owned));
    }
    found.retain(|(path, _)| !outputs.contains(path));
    if found.is_empty() {
        let error = Diagnostic::error(Code::MissingFile, format!("no folder matches {}", words::quoted(&source)));
        let error = error.in_file(listed.last().map_or(folder, PathBuf::as_path));
        return Err(error.at(span).with_help("correct `source`, or create a folder of art there"));
    }
    Ok(found.into_iter().map(|(_, captures)| captures).collect())
}

/// A warning if the folder holds images, and the spec does not name it anywhere.
fn skipped_folder(path: &Path, span: &Span, files: &dyn Files) -> Option<Diagnostic> {
    let own_name = name::of_file(path);
    if span.whole_text().contains(&own_name) {
        return None;
    }
    files.walk(path, &mut |_| false).into_iter().flatten().find(|found| is_image(&found.path))?;
    let message = format!("{} gets no sheet, since no capture takes a name that starts with a dot", words::path(path));
    let help = format!("give it a sheet of its own, or add {} to `ignore`", words::quoted(&own_name));
    Some(Diagnostic::warning(Code::Pattern, message).at(span).with_help(help))
}

/// Those of `keys` that a sheet has, or else takes from the top level.
fn merged(top: &JsonObject<'_>, own: &JsonNode, keys: &[&str]) -> JsonNode {
    let wanted = own.members().unwrap_or_default().iter().filter(|(_, node)| keys.contains(&&*node.key));
    let mut members: Vec<(Span, JsonNode)> = wanted.cloned().collect();
    for &key in keys {
        let Some(default) = top.get(key) else { continue };
        match members.iter_mut().find(|(_, node)| &*node.key == key) {
            None => members.push((Span::default(), JsonNode { key: key.into(), ..default.clone() })),
            Some((_, JsonNode { value: Value::Object(given), .. })) if MERGED_KEYS.contains(&key) => {
                let mut all = default.members().unwrap_or_default().to_vec();
                all.retain(|(_, node)| given.iter().all(|(_, other)| other.key != node.key));
                all.append(given);
                *given = all;
            }
            Some(_) => {}
        }
    }
    JsonNode { value: Value::Object(members), span: own.span.clone(), key: own.key.clone() }
}

/// Writes the values of the sheet's vars and captures into the settings and exports. Patterns read them themselves.
fn filled(root: &JsonNode, vars: &Vars) -> JsonNode {
    let mut root = root.clone();
    for (_, node) in root.members_mut() {
        if ["vars", "frames", "anims", "autotiles"].contains(&&*node.key) {
            continue;
        }
        *node = vars.fill(node, UNBOUND);
        if PLAIN_KEYS.contains(&&*node.key) || &*node.key == "exports" {
            fill_text(node, vars);
        }
    }
    root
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
