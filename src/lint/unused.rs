//! Finds the images that none of a spec's `sheets` uses.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{LintFlags, Linter};
use crate::diagnostic::{Level, Lint, Report, words};
use crate::frames::SheetArt;
use crate::fs::Files;
use crate::ids::FileId;
use crate::spec::Spec;
use crate::syntax::{Globs, name};

/// Reports each file once. `unbuilt` has the `source` and `ignore` of the other sheets, which may use any file there.
pub fn unused_by_all(
    sheets: &[(&Spec, &SheetArt)],
    unbuilt: &[(&Path, &Globs)],
    flags: &LintFlags,
    files: &dyn Files,
    report: &mut Report,
) {
    let mut by_index: IndexMap<_, Vec<(&Spec, &SheetArt)>> = IndexMap::new();
    for &(spec, art) in sheets {
        by_index.entry(Arc::as_ptr(&art.sources)).or_default().push((spec, art));
    }
    let mut folders: Vec<ArtFolder<'_>> = by_index.into_values().map(|all| ArtFolder::new(all, flags, files)).collect();
    if folders.iter().all(|folder| folder.level.is_none() || folder.unused.is_empty()) {
        return;
    }
    let mut ignores: FxHashMap<PathBuf, Vec<&Globs>> = FxHashMap::default();
    for &(source, ignore) in unbuilt {
        ignores.entry(files.real_path(source)).or_default().push(ignore);
    }
    let may_be_used = |real: &Path| {
        real.ancestors().any(|folder| {
            let under = || name::nfc(words::slashed(real.strip_prefix(folder).unwrap_or(real)));
            ignores.get(folder).is_some_and(|all| all.iter().any(|ignore| !ignore.covers(&under())))
        })
    };

    // One `source` may lie inside another.
    let mut settled: FxHashSet<PathBuf> =
        folders.iter().flat_map(|folder| folder.used.iter().map(|&file| folder.real_path(file))).collect();
    folders.sort_by_key(|folder| folder.level != Some(Level::Error));
    for folder in folders.iter().filter(|folder| folder.level.is_some()) {
        let (spec, art) = folder.sheets[0];
        let mut unused = folder.unused.clone();
        unused.retain(|&file| !may_be_used(&folder.real_path(file)) && settled.insert(folder.real_path(file)));
        let mut found = Report::default();
        let frames: Vec<_> = folder.sheets.iter().flat_map(|(_, art)| &art.frames).collect();
        Linter { spec, art, flags, report: &mut found }.report_unused(&unused, &frames);
        report.extend_for_sheet(found, spec.sheet_name().filter(|_| folder.sheets.len() == 1));
    }
}

/// The sheets that see the same files.
struct ArtFolder<'a> {
    /// The one that is strictest about this lint comes first.
    sheets: Vec<(&'a Spec, &'a SheetArt)>,
    level: Option<Level>,
    real: PathBuf,
    used: FxHashSet<FileId>,
    unused: Vec<FileId>,
}

impl<'a> ArtFolder<'a> {
    fn new(mut sheets: Vec<(&'a Spec, &'a SheetArt)>, flags: &LintFlags, files: &dyn Files) -> Self {
        let level_of = |&(spec, art): &(&Spec, &SheetArt)| {
            Linter { spec, art, flags, report: &mut Report::default() }.level(Lint::UnusedSource, None)
        };
        sheets.sort_by_key(|sheet| (level_of(sheet).is_none(), level_of(sheet) != Some(Level::Error)));
        let (spec, art) = sheets[0];
        let used: FxHashSet<FileId> = sheets.iter().flat_map(|(_, art)| used_by(art)).collect();
        let level = level_of(&sheets[0]);
        let real = files.real_path(&spec.settings.source);
        Self { level, real, unused: all_but(&used, art), used, sheets }
    }

    fn real_path(&self, file: FileId) -> PathBuf {
        let (_, art) = self.sheets[0];
        self.real.join(&art.sources.files[file].relative)
    }
}

/// A PNG that was exported beside its Aseprite file is common, so a hidden file counts as used.
pub fn used_by(art: &SheetArt) -> impl Iterator<Item = FileId> {
    art.usage.used_or_hidden()
}

pub(super) fn all_but(used: &FxHashSet<FileId>, art: &SheetArt) -> Vec<FileId> {
    let files = &art.sources.files;
    FileId::all(files).filter(|file| !used.contains(file) && !files[*file].is_output).collect()
}
