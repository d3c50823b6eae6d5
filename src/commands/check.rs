//! Builds projects and compares the result with what is written. Changes no output.

use std::path::PathBuf;

use super::{Run, exists};
use crate::bake::{BandCache, PageEncoder};
use crate::build::{BuiltSheet, Summary};
use crate::diagnostic::{Diagnostic, Stopped};
use crate::output::FolderLock;
use crate::project::ProjectSheet;

#[derive(Debug)]
pub struct CheckedSheet {
    pub summary: Summary,
    pub stale: Vec<StaleFile>,
    /// The stale files that `pack` replaces only with `--force`.
    pub foreign: Vec<PathBuf>,
}

#[derive(Debug)]
pub struct StaleFile {
    pub path: PathBuf,
    pub staleness: Staleness,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Staleness {
    Missing,
    Differs,
    LeftOver,
}

/// Calls `on_sheet` with each sheet's result, while no other run can write to the sheet's folder.
pub fn check(
    paths: &[PathBuf],
    run: &mut Run<'_>,
    mut on_sheet: impl FnMut(CheckedSheet, &ProjectSheet, &BuiltSheet, &mut Run<'_>) -> Result<(), Stopped>,
) -> Result<(), Stopped> {
    let sheets = run.open_sheets(paths);
    let _folders = FolderLock::to_read(sheets.iter().map(ProjectSheet::out));
    for (sheet, built) in sheets.iter().zip(run.build_all(&sheets.iter().collect::<Vec<_>>())) {
        let Some(built) = built else { continue };
        let Some(foreign) = run.report.take(built.foreign_files(&run.guard)) else { continue };
        let Some(stale) = run.report.take(stale_files(&built, run)) else { continue };
        on_sheet(CheckedSheet { summary: built.summary(), stale, foreign }, sheet, &built, run)?;
    }
    run.report.stop_if_broken()
}

fn stale_files(built: &BuiltSheet, run: &Run<'_>) -> Result<Vec<StaleFile>, Diagnostic> {
    let BuiltSheet { sheet, folder, .. } = built;
    let encoder = PageEncoder { sheet, cache: &BandCache::default(), progress: run.progress };
    let mut files = encoder.each_image("comparing", |image| {
        let path = folder.path_of(image.file);
        Ok((path, folder.read_image(image.file, sheet.atlas.indexed).is_some_and(|old| image.is_held_by(&old))))
    })?;
    files.extend(built.texts().into_iter().map(|(path, text)| (path.clone(), folder.holds_text(&path, &text))));

    let mut stale = Vec::new();
    for (path, is_current) in files {
        if !is_current {
            let staleness = if exists(&path, &run.disk) { Staleness::Differs } else { Staleness::Missing };
            stale.push(StaleFile { path, staleness });
        }
    }
    for path in built.left_over(&run.guard) {
        stale.push(StaleFile { path, staleness: Staleness::LeftOver });
    }
    Ok(stale)
}
