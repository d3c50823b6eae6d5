//! Finds the sheets that the keys in `sheets` stand for. A capture in a key gives a sheet for each folder.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::document::SheetGroup;
use crate::codec::file::is_image;
use crate::diagnostic::{Code, Diagnostic, Report, Span, Stopped, words};
use crate::fs::Files;
use crate::limits;
use crate::syntax::dotted::belongs_to_a_tool;
use crate::syntax::{Captures, JsonNode, NameMap, NamePattern, Vars, name};

/// One of the `sheets` of a spec.
pub(super) struct FoundSheet<'a> {
    pub name: String,
    pub group: &'a SheetGroup,
    /// Those in the key have one value.
    pub vars: Vars,
    /// The folders in which the key's captures were looked for.
    pub listed_folders: Vec<PathBuf>,
}

/// `folder` is the spec's.
pub(super) fn find<'a>(
    groups: &'a [SheetGroup],
    folder: &Path,
    files: &dyn Files,
    report: &mut Report,
) -> Result<Vec<FoundSheet<'a>>, Stopped> {
    let mut named = NameMap::new("a sheet");
    for group in groups {
        for (pattern, bound) in &group.names {
            let vars = group.vars.fixed(bound);
            let mut listed_folders = Vec::new();
            let found = match pattern.exact() {
                Some(_) => Ok(vec![Captures::new()]),
                None => capture_folders(pattern, &group.filled(&vars), folder, files, &mut listed_folders, report),
            };
            for captures in report.take(found).unwrap_or_default() {
                if named.len() == limits::SHEETS {
                    return Err(report.stop(too_many_sheets(&group.key_span)));
                }
                let name = name::nfc(pattern.bind(&captures).to_string());
                let vars = vars.with_captures(&captures);
                let sheet = FoundSheet { name: name.clone(), group, vars, listed_folders: listed_folders.clone() };
                report.take(named.insert(name, group.is_literal, &group.key_span, sheet));
            }
        }
    }
    Ok(named.into_entries().map(|(_, _, sheet)| sheet).collect())
}

fn too_many_sheets(span: &Span) -> Diagnostic {
    let message = format!("there are more than the limit of {} sheets", words::number(limits::SHEETS));
    let help = "check the key's vars and the folders that it captures, or split the spec in two";
    Diagnostic::error(Code::Limit, message).at(span).with_help(help)
}

/// What the key's `{*x}` captures from each folder that `source` matches, in natural order.
fn capture_folders(
    key: &NamePattern,
    root: &JsonNode,
    folder: &Path,
    files: &dyn Files,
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
