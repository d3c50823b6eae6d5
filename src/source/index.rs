//! The list of the images under `source`.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::unread::{self, OptInFiles, UnreadFile};
use crate::cache::key_of;
use crate::codec::file::{EXTENSIONS, FileKind, any_rank_of, is_image};
use crate::diagnostic::{Code, Diagnostic, Report, Stopped, words};
use crate::fs::{Files, FoundFile, WalkFault};
use crate::geometry::guides;
use crate::ids::FileId;
use crate::parallel;
use crate::spec::{Entry, SOURCE_FOLDER, Selection, Spec};
use crate::syntax::dotted::{belongs_to_a_tool, dotted_start};
use crate::syntax::{PathIndex, name};

#[derive(Debug)]
pub struct SourceFile {
    /// As seen from the current folder.
    pub path: PathBuf,
    /// The path under `source`, in NFC and with forward slashes.
    pub relative: String,
    /// An index into [`EXTENSIONS`].
    pub rank: usize,
    /// A sheet of the project wrote it, so it is art only if the spec asks for it by name.
    pub is_output: bool,
    /// It is of a kind that is read on request, and the spec does not spell it out. It serves only a named frame that
    /// has no other file.
    pub is_spare: bool,
    /// As in [`FoundFile`].
    pub real_folder: Arc<Path>,
    pub link_target: Option<PathBuf>,
}

impl SourceFile {
    pub fn kind(&self) -> FileKind {
        let (_, kind) = EXTENSIONS[self.rank];
        kind
    }

    /// In lower case, without the dot.
    pub fn extension(&self) -> &'static str {
        let (extension, _) = EXTENSIONS[self.rank];
        extension
    }

    /// Whether it is of a kind that is read only on request.
    pub fn is_opt_in(&self) -> bool {
        self.kind().is_opt_in()
    }

    /// Its path as far as the first name that starts with a dot. A glob takes it only by spelling that dot.
    pub fn dotted_start(&self) -> Option<&str> {
        dotted_start(&self.relative)
    }

    /// How to take it, if a name in its path starts with a dot.
    pub fn dotted_help(&self) -> Option<String> {
        let start = self.dotted_start()?;
        let glob = if start == self.relative { start.to_owned() } else { format!("{start}/**") };
        let entry = words::quoted(&format!("{{\"files\": {}}}", serde_json::Value::from(glob)));
        Some(format!("no `*` takes a name that starts with a dot: add {entry} to `frames`"))
    }

    /// Whether it is a `.9` image that is used for a frame whose name has lost that ending.
    pub fn has_guides_for(&self, frame: &str) -> bool {
        guides::without_suffix(self.stem()).is_some_and(|bare| bare == frame || guides::without_suffix(frame).is_none())
    }

    /// The name of the frame that it stands for.
    pub fn stem(&self) -> &str {
        &self.relative[..self.relative.len() - ".".len() - self.extension().len()]
    }
}

/// How to tell a project's own outputs, should they lie among its art. Folders have their links resolved.
pub trait Outputs {
    fn includes(&self, real_folder: &Path, file: &str) -> bool;
}

#[cfg(any(test, fuzzing))]
pub struct NoOutputs;

#[cfg(any(test, fuzzing))]
impl Outputs for NoOutputs {
    fn includes(&self, _: &Path, _: &str) -> bool {
        false
    }
}

#[derive(Debug, Default)]
pub struct SourceIndex {
    /// In natural order.
    pub files: Vec<SourceFile>,
    /// Sorted by path.
    pub unread: Vec<UnreadFile>,
    /// How many of those, and of the spare files, have each extension.
    skipped_kinds: BTreeMap<&'static str, usize>,
    /// The JSON files in each folder, and ignored ones too: one may be the atlas of a sheet among the art.
    pub json_files: FxHashMap<PathBuf, BTreeSet<String>>,
    by_folded_stem: FxHashMap<String, Vec<FileId>>,
    spares_by_folded_stem: FxHashMap<String, Vec<FileId>>,
    /// Whether several sheets use this index.
    pub(super) is_shared: bool,
    paths: OnceLock<PathIndex>,
}

impl SourceIndex {
    /// Two sheets of a project with the same key find the same files.
    pub fn scan_key(spec: &Spec) -> u128 {
        let ignored: Vec<&String> = spec.ignore.written.iter().map(|(glob, _)| glob).collect();
        key_of(&(&spec.settings.source, ignored, OptInFiles::of(spec).key()))
    }

    pub fn shared_by(self, sheets: usize) -> Self {
        Self { is_shared: sheets > 1, ..self }
    }

    /// Finds the files that a glob may match.
    pub(super) fn paths(&self) -> &PathIndex {
        self.paths.get_or_init(|| PathIndex::new(self.files.iter().map(|file| &*file.relative)))
    }

    /// At least the files that the globs of these entries match.
    pub fn candidates_of(&self, entries: &[Entry]) -> Vec<&SourceFile> {
        let mut found = BTreeSet::new();
        for entry in entries {
            let Selection::Files { globs, .. } = &entry.selection else { continue };
            let globs = globs.as_ref().filter(|_| self.is_shared);
            match globs.and_then(|globs| self.paths().candidates(globs.written.iter().map(|(glob, _)| glob.as_str()))) {
                Some(some) => found.extend(some),
                None => return self.files.iter().collect(),
            }
        }
        found.into_iter().map(|index| &self.files[index]).collect()
    }

    pub fn scan(spec: &Spec, own: &dyn Outputs, files: &dyn Files, report: &mut Report) -> Result<Self, Stopped> {
        let mut sources = Self::default();
        if !report.require(has_source_folder(spec, files))? {
            return Ok(sources);
        }
        let root = name::openable(&spec.settings.source);
        let relative = |path: &Path| name::nfc(words::slashed(path.strip_prefix(root).unwrap_or(path)));
        let asked_for = LazyCell::new(|| OptInFiles::of(spec));
        // A folder with a dot that the spec does not name is looked into only to tell of its images.
        let is_aside = |path: &Path| {
            let path = name::tidy(path);
            let mut names = path.strip_prefix(&spec.settings.source).into_iter().flatten().map(OsStr::to_string_lossy);
            names.any(|part| name::is_hidden(&*part) && !asked_for.dotted_names.contains(&*part))
        };
        let mut is_skipped = |path: &Path| {
            if path.extension().is_some_and(|extension| extension == "json") {
                let folder = name::tidy(path.parent().unwrap_or(path));
                let file = path.file_name().unwrap_or_default();
                sources.json_files.entry(folder).or_default().insert(file.to_string_lossy().into_owned());
            }
            let own_name = path.file_name().unwrap_or_default().to_string_lossy();
            belongs_to_a_tool(&own_name) && !asked_for.dotted_names.contains(&*own_name)
                || !spec.ignore.written.is_empty() && spec.ignore.covers(&relative(path))
        };

        let mut problems = Vec::new();
        for found in files.walk(root, &mut is_skipped) {
            match found {
                Ok(found) if let Some(rank) = any_rank_of(&found.path) => {
                    let is_spare = !is_image(&found.path) && !asked_for.includes(&relative(&found.path));
                    match describe(&found, rank, root, own) {
                        Ok(_) if is_spare && is_aside(&found.path) => {}
                        Ok(file) => sources.files.push(SourceFile { is_spare, ..file }),
                        Err(_) if is_spare || is_aside(&found.path) => {}
                        Err(problem) => problems.push(problem),
                    }
                }
                Ok(found) if is_aside(&found.path) => {}
                Ok(FoundFile { path, .. }) if let Some(extension) = unread::extension_of(&path) => {
                    sources.unread.push(UnreadFile { path: name::tidy(&path), relative: relative(&path), extension });
                }
                Ok(_) => {}
                Err(fault) => problems.extend(explain(fault).filter(|error| !error.file().is_some_and(is_aside))),
            }
        }
        problems.sort_by(|a, b| a.file().cmp(&b.file()));
        report.extend(problems);
        sources.unread.sort_by(|a, b| a.path.cmp(&b.path));
        let spares = sources.files.iter().filter(|file| file.is_spare).map(SourceFile::extension);
        for extension in sources.unread.iter().map(|file| file.extension).chain(spares) {
            *sources.skipped_kinds.entry(extension).or_default() += 1;
        }

        let order = |a: &SourceFile, b: &SourceFile| {
            name::natural_order(a.stem(), b.stem()).then_with(|| (a.rank, &a.path).cmp(&(b.rank, &b.path)))
        };
        // The second sort only has to merge the parts.
        parallel::map(sources.files.chunks_mut(1024), |part| part.sort_by(order));
        sources.files.sort_by(order);
        sources.by_folded_stem.reserve(sources.files.len());
        for id in FileId::all(&sources.files) {
            let file = &sources.files[id];
            let by_stem = if file.is_spare { &mut sources.spares_by_folded_stem } else { &mut sources.by_folded_stem };
            by_stem.entry(name::folded(file.stem())).or_default().push(id);
        }
        Ok(sources)
    }

    pub fn path(&self, file: FileId) -> &Path {
        &self.files[file].path
    }

    /// How many images a sheet skips because of their kind, for each extension. Sorted.
    pub fn skipped_kinds(&self, used: impl Iterator<Item = FileId>) -> Vec<(String, usize)> {
        let mut counts = self.skipped_kinds.clone();
        for file in used.map(|file| &self.files[file]).filter(|file| file.is_spare) {
            counts.entry(file.extension()).and_modify(|count| *count -= 1);
        }
        counts.into_iter().filter(|&(_, count)| count > 0).map(|(kind, count)| (kind.to_owned(), count)).collect()
    }

    /// Advice on the first `.apng` file whose path `is_meant`.
    pub fn apng_help(&self, is_meant: impl Fn(&str) -> bool) -> Option<String> {
        self.unread.iter().find(|file| file.extension == "apng" && is_meant(&file.relative)).map(UnreadFile::help)
    }

    /// The files whose stem is `stem`, ignoring case. None of them is spare.
    pub fn named_like(&self, stem: &str) -> &[FileId] {
        self.by_folded_stem.get(&name::folded(stem)).map_or(&[], Vec::as_slice)
    }

    pub(super) fn spares_named_like(&self, stem: &str) -> &[FileId] {
        self.spares_by_folded_stem.get(&name::folded(stem)).map_or(&[], Vec::as_slice)
    }

    /// The file called `stem` among those `candidates` that `fits`. If none has exactly that name, one may have it in
    /// another case.
    pub(super) fn find(
        &self,
        stem: &str,
        candidates: &[FileId],
        fits: impl Fn(FileId, &SourceFile) -> bool,
    ) -> Result<Option<FileId>, Diagnostic> {
        let mut found = candidates.to_vec();
        found.retain(|&id| fits(id, &self.files[id]));
        if found.iter().any(|&id| self.files[id].stem() == stem) {
            found.retain(|&id| self.files[id].stem() == stem);
        }
        let Some((&first, others)) = found.split_first() else { return Ok(None) };
        let file = &self.files[first];
        let mut others = others.iter().map(|&id| &self.files[id]);
        if let Some(rival) = others.find(|other| other.rank == file.rank || other.stem() != file.stem()) {
            let one = words::path(&file.path);
            let other = words::path(&rival.path);
            let message = format!("{one} and {other} could both be {}", words::quoted(stem));
            let help = "their names differ only in case or in how an accent is stored: remove or rename one";
            return Err(Diagnostic::error(Code::Duplicate, message).in_file(&rival.path).with_help(help));
        }
        Ok(Some(first))
    }
}

/// The default folder may be missing: git keeps no empty folder, and a project may have no art so far.
fn has_source_folder(spec: &Spec, files: &dyn Files) -> Result<bool, Diagnostic> {
    let root = name::openable(&spec.settings.source);
    let default = spec.path.as_ref().map(|path| name::tidy(&path.with_file_name(SOURCE_FOLDER)));
    let place = spec.settings.place_of(&["source"]);
    match files.is_folder(root) {
        Ok(true) => Ok(true),
        Ok(false) => Err(Diagnostic::error(Code::Io, format!("{} is a file, not a folder", words::path(root)))
            .at(&place)
            .with_help("`source` names the folder that holds the art")),
        Err(_) if default.as_deref() == Some(root) && !files.has(root) => Ok(false),
        Err(error) => {
            let help = match spec.sheet_name() {
                Some(_) => "correct `source`, create the folder, or remove the sheet from `sheets`",
                None => "correct `source`, or create the folder",
            };
            Err(Diagnostic::io("open the art folder", root, &error).at(&place).with_help(help))
        }
    }
}

fn describe(found: &FoundFile, rank: usize, root: &Path, own: &dyn Outputs) -> Result<SourceFile, Diagnostic> {
    let path = name::tidy(&found.path);
    let Some(relative) = found.path.strip_prefix(root).ok().and_then(Path::to_str) else {
        let message = format!("the name of {} is not valid Unicode", words::path(&path));
        let help = "rename it, or add it to `ignore`";
        return Err(Diagnostic::error(Code::InvalidName, message).in_file(&path).with_help(help));
    };
    let file = path.file_name().unwrap_or_default();
    Ok(SourceFile {
        relative: name::nfc(relative.replace(std::path::MAIN_SEPARATOR, "/")),
        rank,
        is_spare: false,
        is_output: own.includes(&found.real_folder, &file.to_string_lossy()),
        real_folder: Arc::clone(&found.real_folder),
        link_target: found.link_target.clone(),
        path,
    })
}

fn explain(fault: WalkFault) -> Option<Diagnostic> {
    let link = |path: &Path, fault: &str| {
        let help = "mend or remove the link, or add it to `ignore`";
        Diagnostic::error(Code::Io, format!("{} is a link {fault}", words::path(path))).in_file(path).with_help(help)
    };
    match fault {
        WalkFault::Loop(path) => Some(link(&path, "to a folder that it is itself in")),
        // With no extension it may have led to a folder of art.
        WalkFault::BrokenLink(path) => {
            (path.extension().is_none() || is_image(&path)).then(|| link(&path, "that leads nowhere"))
        }
        WalkFault::Unreadable(error) => Some(error),
    }
}
