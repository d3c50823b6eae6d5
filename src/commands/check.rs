//! Builds projects and compares the result with what is written. Changes no output.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::pack::each_sheet;
use super::{Run, exists};
use crate::bake::{BandCache, PageEncoder};
use crate::build::{BuiltSheet, Summary};
use crate::diagnostic::{Diagnostic, Stopped};
use crate::fs::Files;
use crate::output::FolderLock;
use crate::progress::Progress;
use crate::project::ProjectSheet;
use crate::syntax::text;

#[derive(Debug)]
pub struct CheckedSheet {
    pub summary: Summary,
    pub stale: Vec<StaleFile>,
    /// The files that `pack` replaces only with `--force`, in any sheet of the run. One of them stops the whole `pack`.
    pub foreign_in_run: Arc<[PathBuf]>,
}

#[derive(Debug)]
pub struct StaleFile {
    pub path: PathBuf,
    pub staleness: Staleness,
    /// Whether `pack` replaces it only with `--force`.
    pub is_foreign: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Staleness {
    Missing,
    Differs,
    LeftOver,
    Conflicted,
    LfsPointer,
    Miscased,
    Unreadable,
    /// Found only when the written sheet is decoded for a diff.
    Damaged,
}

impl StaleFile {
    /// Follows the file's name in a sentence.
    pub fn reason(&self) -> String {
        let reason = match self.staleness {
            Staleness::Missing => "is missing",
            Staleness::Differs => "differs from what pack would write",
            Staleness::LeftOver => "is left over from an earlier pack",
            Staleness::Conflicted => "has git conflict markers",
            Staleness::LfsPointer => "is a Git LFS pointer",
            Staleness::Miscased => "has its name in another case",
            Staleness::Unreadable => "cannot be read",
            Staleness::Damaged => "is damaged",
        };
        format!("{reason}{}", if self.is_foreign { ", and bakesheet did not write it" } else { "" })
    }
}

/// Calls `on_sheet` with each sheet's result, while no other run can write to the sheet's folder.
pub fn check(
    paths: &[PathBuf],
    run: &mut Run<'_>,
    mut on_sheet: impl FnMut(CheckedSheet, &ProjectSheet, &BuiltSheet, &mut Run<'_>) -> Result<(), Stopped>,
) -> Result<(), Stopped> {
    let sheets = run.open_sheets(paths);
    let _folders = FolderLock::to_read(sheets.iter().map(ProjectSheet::out));
    let (sheets, built): (Vec<_>, Vec<_>) = run.build_all(&sheets).into_iter().unzip();
    let found = each_sheet(&built, "comparing", run.progress, |built, progress| stale_files(built, progress, run));
    let foreign = found.iter().flatten().flatten().filter(|file| file.is_foreign);
    let foreign: Arc<[PathBuf]> = foreign.map(|file| file.path.clone()).collect();
    for ((sheet, built), stale) in sheets.into_iter().zip(&built).zip(found) {
        if let Some(stale) = run.report.take(stale.map_err(|error| built.about(error))) {
            let checked = CheckedSheet { summary: built.summary(), stale, foreign_in_run: Arc::clone(&foreign) };
            on_sheet(checked, sheet, built, run)?;
        }
    }
    run.report.stop_if_broken()
}

fn stale_files(built: &BuiltSheet, progress: &Progress, run: &Run<'_>) -> Result<Vec<StaleFile>, Diagnostic> {
    let BuiltSheet { sheet, folder, .. } = built;
    let foreign = FxHashSet::from_iter(built.foreign_files(&run.guard)?);
    let encoder = PageEncoder { sheet, cache: &BandCache::default(), progress };
    let mut files = encoder.each_file("comparing", |image| {
        let path = folder.path_of(image.file);
        Ok((path, folder.read_image(image.file, sheet.atlas.indexed).is_some_and(|old| image.is_held_by(&old))))
    })?;
    files.extend(
        built.each_image("comparing", progress, |image| (folder.path_of(&image.name), built.holds_image(image))),
    );
    files.extend(built.texts().into_iter().map(|(path, text)| (path.clone(), folder.holds_text(&path, &text))));

    let miscased: FxHashSet<&PathBuf> = folder.miscased().collect();
    let mut stale = Vec::new();
    for (path, _) in files.into_iter().filter(|(_, is_current)| !is_current) {
        let staleness = if miscased.contains(&path) { Staleness::Miscased } else { staleness_of(&path, &run.disk) };
        stale.push(StaleFile { is_foreign: foreign.contains(&path), path, staleness });
    }
    for path in built.left_over(&run.guard).to_remove {
        stale.push(StaleFile { path, staleness: Staleness::LeftOver, is_foreign: false });
    }
    Ok(stale)
}

/// For an output that is not what `pack` would write.
fn staleness_of(path: &Path, files: &dyn Files) -> Staleness {
    if !exists(path, files) {
        return Staleness::Missing;
    }
    let Ok(bytes) = files.read_bytes(path) else { return Staleness::Unreadable };
    if text::is_lfs_pointer(&bytes) {
        Staleness::LfsPointer
    } else if text::decode(&bytes).is_ok_and(|text| text.lines().any(|line| line.starts_with("<<<<<<<"))) {
        Staleness::Conflicted
    } else {
        Staleness::Differs
    }
}
