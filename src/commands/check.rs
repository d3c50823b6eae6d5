//! Builds projects and compares the result with what is written. Changes no output.

use std::path::PathBuf;

use super::pack::each_sheet;
use super::{Run, exists};
use crate::bake::{BandCache, PageEncoder};
use crate::build::{BuiltSheet, Summary};
use crate::diagnostic::{Diagnostic, Stopped};
use crate::output::FolderLock;
use crate::progress::Progress;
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
    let built = run.build_all(&sheets.iter().collect::<Vec<_>>());
    let (sheets, built): (Vec<_>, Vec<_>) =
        sheets.iter().zip(built).filter_map(|(sheet, built)| Some((sheet, built?))).unzip();
    let checked = each_sheet(&built, "comparing", run.progress, |built, progress| {
        let foreign = built.foreign_files(&run.guard)?;
        Ok(CheckedSheet { summary: built.summary(), stale: stale_files(built, progress, run)?, foreign })
    });
    for ((sheet, built), checked) in sheets.into_iter().zip(&built).zip(checked) {
        if let Some(checked) = run.report.take(checked.map_err(|error| built.about(error))) {
            on_sheet(checked, sheet, built, run)?;
        }
    }
    run.report.stop_if_broken()
}

fn stale_files(built: &BuiltSheet, progress: &Progress, run: &Run<'_>) -> Result<Vec<StaleFile>, Diagnostic> {
    let BuiltSheet { sheet, folder, .. } = built;
    let encoder = PageEncoder { sheet, cache: &BandCache::default(), progress };
    let mut files = encoder.each_file("comparing", |image| {
        let path = folder.path_of(image.file);
        Ok((path, folder.read_image(image.file, sheet.atlas.indexed).is_some_and(|old| image.is_held_by(&old))))
    })?;
    files.extend(
        built.each_image("comparing", progress, |image| (folder.path_of(&image.name), built.holds_image(image))),
    );
    files.extend(built.texts().into_iter().map(|(path, text)| (path.clone(), folder.holds_text(&path, &text))));

    let mut stale = Vec::new();
    for (path, is_current) in files {
        if !is_current {
            let staleness = if exists(&path, &run.disk) { Staleness::Differs } else { Staleness::Missing };
            stale.push(StaleFile { path, staleness });
        }
    }
    for path in built.left_over(&run.guard).to_remove {
        stale.push(StaleFile { path, staleness: Staleness::LeftOver });
    }
    Ok(stale)
}
