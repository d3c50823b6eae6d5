//! Builds projects and compares the result with what is written. Changes no output.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::Run;
use super::diff::stored::StoredSheet;
use super::diff::{Saved, add_views};
use super::report_files::ReportFiles;
use crate::bake::{BandCache, PageEncoder};
use crate::build::{BuiltSheet, Summary};
use crate::codec::png;
use crate::diagnostic::{Diagnostic, Report, Stopped, words};
use crate::diff::{Comparison, Diff, Snapshot, is_report, report};
use crate::fs::{DISK, Files};
use crate::output::{FolderLock, Guard};
use crate::progress::Progress;
use crate::project::ProjectSheet;
use crate::syntax::name;

#[derive(Debug)]
pub struct Checked {
    pub summary: Summary,
    pub stale: Vec<(PathBuf, Staleness)>,
    /// Those of them that `pack` replaces only with `--force`.
    pub foreign: Vec<PathBuf>,
    /// From the written sheet to the built one, if a file is stale and the written sheet can be read.
    pub diff: Option<Diff>,
    /// The files that were saved for a reviewer.
    pub reports: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Staleness {
    Missing,
    Differs,
    LeftOver,
}

/// With `report_folder`, also saves the picture, page and Markdown of each stale sheet there.
pub fn check(paths: &[PathBuf], report_folder: Option<&Path>, run: &mut Run<'_>) -> Result<Vec<Checked>, Stopped> {
    let projects = run.open_sheets(paths);
    let lock = FolderLock::to_read(projects.iter().map(ProjectSheet::out));
    let (mut checked, mut report_files) = (Vec::new(), ReportFiles::default());
    let mut report_names = FxHashSet::default();
    for project in &projects {
        let Ok(built) = run.build(project) else { continue };
        let Some(foreign) = run.report.take(built.foreign_files(&run.guard)) else { continue };
        let Some(stale) = run.report.take(stale_files(&built, &run.guard, run.progress)) else { continue };
        if report_folder.is_some() {
            project.protect_outputs(&mut run.guard);
        }
        let (mut diff, mut reports) = (None, Vec::new());
        if !stale.is_empty() {
            let (comparison, is_readable) = run.report.require(compare(&built, &stale))?;
            if let Some(folder) = report_folder {
                reports = report_paths(folder, &built.sheet.name, &mut report_names).to_vec();
                run.report.require(add_report(&comparison, &stale, &reports, &mut report_files))?;
            }
            diff = is_readable.then_some(comparison.diff);
        }
        checked.push(Checked { summary: built.summary(), stale, foreign, diff, reports });
    }
    run.report.stop_if_broken()?;
    // The report may go to a folder that this turn holds.
    drop(lock);
    report_files.save(run)?;
    Ok(checked)
}

fn stale_files(
    built: &BuiltSheet,
    guard: &Guard,
    progress: &Progress,
) -> Result<Vec<(PathBuf, Staleness)>, Diagnostic> {
    let BuiltSheet { sheet, folder, .. } = built;
    let cache = BandCache::default();
    let encoder = PageEncoder { sheet, cache: &cache, progress };
    let mut files = encoder.each_image("comparing", |image| {
        let path = folder.path_of(image.file);
        Ok((path, folder.read_image(image.file, sheet.atlas.indexed).is_some_and(|old| image.is_held_by(&old))))
    })?;
    files.extend(built.texts().into_iter().map(|(path, text)| (path.clone(), folder.holds_text(&path, &text))));

    let stale = files.into_iter().filter(|(_, is_current)| !is_current).map(|(path, _)| {
        let staleness = if path.exists() { Staleness::Differs } else { Staleness::Missing };
        (path, staleness)
    });
    Ok(stale.chain(built.left_over(guard).into_iter().map(|path| (path, Staleness::LeftOver))).collect())
}

/// The written sheet against the built one, and whether the written one could be read. If not, all is new.
fn compare<'a>(built: &'a BuiltSheet, stale: &[(PathBuf, Staleness)]) -> Result<(Comparison<'a>, bool), Diagnostic> {
    let path = built.atlas_path();
    let against =
        |old: StoredSheet| Comparison::new(words::slashed(&path), old.into_snapshot(), Snapshot::built(&built.sheet));
    let is_unreadable = |file: &Path| {
        stale.iter().any(|stale| stale.0 == file)
            && !DISK.read_bytes(file).is_ok_and(|bytes| png::decode(&bytes).is_ok())
    };
    let written = StoredSheet::open(&path, &mut Report::default()).ok().and_then(|mut old| {
        old.find_variants_of(&built.sheet.atlas);
        let images = old.atlas.pages.iter().flat_map(|page| &page.variants);
        let lost: Vec<String> = images
            .filter(|(_, file)| is_unreadable(&built.folder.path_of(file)))
            .map(|(name, _)| name.clone())
            .collect();
        old.atlas.pages.iter_mut().for_each(|page| page.variants.retain(|name, _| !lost.contains(name)));
        against(old).ok()
    });
    match written {
        Some(comparison) => Ok((comparison, true)),
        None => Ok((against(StoredSheet::none())?, false)),
    }
}

/// `sheet-diff.png` and so on, numbered if several sheets have one name.
fn report_paths(folder: &Path, sheet: &str, taken: &mut FxHashSet<String>) -> [PathBuf; 3] {
    let mut stems =
        (1..).map(|count| if count == 1 { format!("{sheet}-diff") } else { format!("{sheet}-{count}-diff") });
    let stem = stems.find(|stem| taken.insert(name::folded(stem))).unwrap_or_default();
    ["png", "html", "md"].map(|extension| folder.join(format!("{stem}.{extension}")))
}

fn add_report(
    comparison: &Comparison<'_>,
    stale: &[(PathBuf, Staleness)],
    paths: &[PathBuf],
    report_files: &mut ReportFiles,
) -> Result<(), Diagnostic> {
    let sheets = std::slice::from_ref(comparison);
    let files: Vec<String> = stale.iter().map(|stale| words::slashed(&stale.0)).collect();
    report_files.add(&paths[2], report(comparison, &files).into_bytes(), is_report);
    add_views(sheets, Saved { image: Some(&paths[0]), html: Some(&paths[1]) }, report_files)
}
