//! Finds the sheets that the keys in `sheets` stand for. A capture in a key gives a sheet for each folder or file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::document::SheetGroup;
use super::each::{EachFile, EachSearch};
use super::settings::default_source;
use super::{Overrides, companion};
use crate::codec::file::{any_rank_of, is_image};
use crate::diagnostic::{Code, Diagnostic, Report, Span, Stopped, words};
use crate::fs::{Files, FoundFile};
use crate::limits;
use crate::syntax::dotted::belongs_to_a_tool;
use crate::syntax::{
    Captures, Globs, JsonNode, NameBudget, NameMap, NamePattern, NamePatternReader, UNBOUND, Vars, name,
};

/// One of the `sheets` of a spec.
pub(super) struct FoundSheet<'a> {
    pub name: String,
    pub group: &'a SheetGroup,
    /// Those in the key have one value.
    pub vars: Vars,
    pub each: Option<EachFile>,
    pub captured_folders: Arc<CapturedFolders>,
}

/// Where a change may give a key more sheets.
#[derive(Debug, Default)]
pub struct CapturedFolders {
    /// Those in which the key's captures were looked for.
    pub listed: Vec<PathBuf>,
    /// Those that have no art for a sheet yet.
    pub empty: Vec<PathBuf>,
}

/// The paths that the atlases of one key have.
pub struct AtlasPattern {
    pub folder: PathBuf,
    /// From that folder.
    pub path: NamePattern,
}

pub(super) struct SheetFinder<'a> {
    /// The spec's.
    pub folder: &'a Path,
    pub flags: &'a Overrides,
    pub files: &'a dyn Files,
    /// As in [`EachSearch`].
    pub outputs: &'a FxHashSet<PathBuf>,
}

/// What a key's captures have taken for one sheet.
type Captured = (Captures, Option<EachFile>);

impl SheetFinder<'_> {
    pub fn find<'g>(&self, groups: &'g [SheetGroup], report: &mut Report) -> Result<Vec<FoundSheet<'g>>, Stopped> {
        let mut named = NameMap::new("a sheet");
        for group in groups {
            for (pattern, bound) in &group.names {
                let vars = group.vars.fixed(bound);
                let mut folders = CapturedFolders::default();
                let found = self.capture(pattern, group, &vars, &mut folders, report);
                let folders = Arc::new(folders);
                let mut files_by_name = FxHashMap::default();
                for (captures, each) in report.take(found).unwrap_or_default() {
                    if named.len() == limits::SHEETS {
                        return Err(report.stop(too_many_sheets(&group.key_span)));
                    }
                    let name = name::nfc(pattern.bind(&captures).to_string());
                    if let Some(each) = &each
                        && let Err(error) = check_name_from_file(&name, &each.path, &mut files_by_name)
                    {
                        report.push(error.at(&group.key_span));
                        continue;
                    }
                    let vars = vars.with_captures(&captures);
                    let captured_folders = Arc::clone(&folders);
                    let sheet = FoundSheet { name: name.clone(), group, vars, each, captured_folders };
                    report.take(named.insert(name, group.is_literal, &group.key_span, sheet));
                }
            }
        }
        Ok(named.into_entries().map(|(_, _, sheet)| sheet).collect())
    }

    /// At least one.
    fn capture(
        &self,
        key: &NamePattern,
        group: &SheetGroup,
        vars: &Vars,
        folders: &mut CapturedFolders,
        report: &mut Report,
    ) -> Result<Vec<Captured>, Diagnostic> {
        if key.exact().is_some() && !group.has_each() {
            return Ok(vec![(Captures::new(), None)]);
        }
        let root = group.filled(vars);
        let in_source = capture_folders(key, &root, self.folder, self.files, folders, report)?;
        let Some(each) = root.get("each") else {
            return Ok(in_source.into_iter().map(|(_, captures)| (captures, None)).collect());
        };
        let (out, _) = split_at_capture(&self.out_of(&root));
        let mut all = Vec::new();
        let mut searched = PathBuf::new();
        for (source, captures) in in_source {
            let vars = vars.with_captures(&captures);
            let mut reader = NamePatternReader { vars: &vars, budget: &mut NameBudget::default() };
            let (globs, _) = reader.globs_with_bindings(each, UNBOUND, true)?;
            check_captures(key, &captures, &globs)?;
            let ignore = &root.get("ignore").map_or(Ok(Globs::default()), |node| reader.globs(node, UNBOUND))?;
            let suffixes = &companion::suffixes_in(root.get("companions"), &mut reader);
            let (globs, outputs) = (&Arc::new(globs), self.outputs);
            let found = EachSearch { source: &source, globs, ignore, suffixes, outputs, out: &out }.files(self.files);
            folders.empty.extend(found.is_empty().then(|| source.clone()));
            all.extend(found.into_iter().map(|(file, more)| ([captures.clone(), more].concat(), Some(file))));
            searched = source;
        }
        if all.is_empty() {
            let written: Vec<String> =
                each.one_or_many().iter().filter_map(JsonNode::as_text).map(words::quoted).collect();
            let message = format!("no image in {} matches {}", words::path(&searched), words::list(&written, 4));
            let help = match key.exact() {
                Some(sheet) => format!("if it was renamed or removed, do so with {} in `sheets`", words::quoted(sheet)),
                None => "`each` is a glob under `source`; `{*x}` stays within one folder, and `{**x}` crosses folders"
                    .into(),
            };
            return Err(Diagnostic::error(Code::MissingFile, message)
                .in_file(&searched)
                .at(&each.span)
                .with_help(help));
        }
        Ok(all)
    }

    /// It may hold captures.
    fn out_of(&self, root: &JsonNode) -> PathBuf {
        let written = || name::path_from(self.folder, root.get("out").and_then(JsonNode::as_text).unwrap_or("."));
        self.flags.out.as_deref().map_or_else(written, name::tidy)
    }

    /// One for each name that a key expands to.
    pub fn atlas_patterns(&self, group: &SheetGroup) -> Vec<AtlasPattern> {
        let mut all = Vec::new();
        for (key, bound) in &group.names {
            let root = group.filled(&group.vars.fixed(bound));
            let atlas = root.get("atlas").and_then(JsonNode::as_text).map_or(format!("{key}.json"), str::to_owned);
            let (folder, path) = split_at_capture(&name::followed(&self.out_of(&root), atlas.replace('\\', "/")));
            all.push(AtlasPattern { folder, path: NamePattern::from_plain_text(&path, &group.key_span) });
        }
        all
    }
}

/// The parts of a path before the first one with a capture, and the rest.
fn split_at_capture(path: &Path) -> (PathBuf, String) {
    let fixed = path.iter().take_while(|part| !part.to_string_lossy().contains("{*")).count();
    (path.iter().take(fixed).collect(), words::slashed(&PathBuf::from_iter(path.iter().skip(fixed))))
}

/// Fails if the key has a capture that neither `source` nor some glob of `each` gives a value.
fn check_captures(key: &NamePattern, of_source: &Captures, each: &Globs) -> Result<(), Diagnostic> {
    for used in key.capture_names().flatten().filter(|used| of_source.iter().all(|(name, _)| name != used)) {
        if let Some(glob) = (0..each.written.len()).find(|&glob| !each.capture_names(glob).contains(&used)) {
            let [sheet, capture] = [key.to_string(), format!("{{*{used}}}")].map(|text| words::quoted(&text));
            let message = format!("the sheet {sheet} has {capture}, which its `each` does not capture");
            let help = r#"for a sheet for each file, write `"{**x}": {"each": "{**x}.aseprite"}`"#;
            return Err(Diagnostic::error(Code::Pattern, message).at(&each.written[glob].1).with_help(help));
        }
    }
    Ok(())
}

/// `taken` has the file of each name so far.
fn check_name_from_file(sheet: &str, file: &str, taken: &mut FxHashMap<String, String>) -> Result<(), Diagnostic> {
    let shown = words::quoted(file);
    let help = || format!("it is made from {shown}: rename that file, or add it to `ignore`");
    name::check_sheet(sheet).map_err(|error| error.with_help(help()))?;
    let Some(first) = taken.insert(name::folded(sheet), file.to_owned()) else { return Ok(()) };
    let message = format!("{} and {shown} would both give the sheet {}", words::quoted(&first), words::quoted(sheet));
    let help = "put what tells them apart into the sheet's key, or add one to `ignore`";
    Err(Diagnostic::error(Code::Duplicate, message).with_help(help))
}

fn too_many_sheets(span: &Span) -> Diagnostic {
    let message = format!("there are more than the limit of {} sheets", words::number(limits::SHEETS));
    let help = "check the key's vars and what it captures, or split the spec in two";
    Diagnostic::error(Code::Limit, message).at(span).with_help(help)
}

/// Each folder that `source` matches, with what the key's `{*x}` captures from it, in natural order.
fn capture_folders(
    key: &NamePattern,
    root: &JsonNode,
    folder: &Path,
    files: &dyn Files,
    folders: &mut CapturedFolders,
    report: &mut Report,
) -> Result<Vec<(PathBuf, Captures)>, Diagnostic> {
    let source = root.get("source").and_then(JsonNode::as_text).unwrap_or_default().replace('\\', "/");
    let span = root.get("source").map_or(&key.span, |source| &source.span);
    let parts: Vec<NamePattern> = source.split('/').map(|part| NamePattern::from_plain_text(part, span)).collect();
    let in_source: Vec<&str> = parts.iter().flat_map(NamePattern::capture_names).flatten().collect();
    if in_source.iter().any(|name| name.starts_with('*')) {
        let error = Diagnostic::error(Code::Pattern, "a capture in `source` cannot cross folders");
        return Err(error
            .at(span)
            .with_help("use one `{*x}` for each folder, as in `art/{*kind}/{*x}`; `each` takes `{**x}`"));
    }
    let in_key: Option<Vec<&str>> = key.capture_names().collect();
    if in_key.is_none_or(|in_key| {
        root.get("each").is_none() && in_key.iter().any(|name| !in_source.contains(name))
            || in_source.iter().any(|name| !in_key.contains(name))
    }) {
        let message =
            format!("the sheet {} and its `source` must have the same captures", words::quoted(&key.to_string()));
        let help = r#"write `"{*x}": {"source": "art/{*x}"}` for each folder, or `"{*x}": {"each": "{*x}.png"}`"#;
        return Err(Diagnostic::error(Code::Pattern, message).at(&key.span).with_help(help));
    }
    if in_source.is_empty() {
        let path =
            if root.get("source").is_some() { name::path_from(folder, &source) } else { default_source(folder, files) };
        return Ok(vec![(path, Captures::new())]);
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
            folders.listed.push(above);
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
    folders.empty.extend(found.extract_if(.., |(path, _)| !has_images(path, files)).map(|(path, _)| path));
    if found.is_empty() {
        let error =
            Diagnostic::error(Code::MissingFile, format!("no folder with images matches {}", words::quoted(&source)));
        let error = error.in_file(folders.listed.last().map_or(folder, PathBuf::as_path));
        return Err(error.at(span).with_help("correct `source`, or create a folder of art there"));
    }
    Ok(found)
}

fn has_images(folder: &Path, files: &dyn Files) -> bool {
    // A damaged link may stand for an image, and the sheet reports it.
    let is_art = |found: Result<FoundFile, _>| found.ok().is_none_or(|found| any_rank_of(&found.path).is_some());
    files.walk(folder, &mut |path| belongs_to_a_tool(&name::of_file(path))).into_iter().any(is_art)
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
