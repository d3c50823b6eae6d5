//! `check`, with how each stale sheet differs from the built one, and the reports that say so.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::stored::StoredSheet;
use super::{ViewPaths, add_views};
use crate::atlas::Atlas;
use crate::build::BuiltSheet;
use crate::codec::png;
use crate::commands::check::{CheckedSheet, StaleFile, Staleness, check};
use crate::commands::report_files::ReportFiles;
use crate::commands::{Run, exists};
use crate::diagnostic::{Code, Diagnostic, Report, Stopped, words};
use crate::diff::{
    Change, Comparison, Diff, RepackAdvice, Snapshot, StaleSheet, is_html, is_picture, is_report, report,
    title_of_report,
};
use crate::fs::Files;
use crate::output::real_path;
use crate::syntax::name;

#[derive(Default)]
pub struct CheckReport {
    pub sheets: Vec<ExplainedSheet>,
    /// The old reports of sheets that are now up to date.
    pub removed: Vec<PathBuf>,
}

pub struct ExplainedSheet {
    pub checked: CheckedSheet,
    /// From the written sheet to the built one, if a file is stale and the written sheet can be read.
    pub diff: Option<Diff>,
    /// The report's files.
    pub saved: Vec<PathBuf>,
}

/// `pack_command` is the `pack` that has this run's paths and flags.
/// With `report_folder`, saves the picture, page and Markdown of each stale sheet there, and removes those of the rest.
pub fn check_and_explain(
    paths: &[PathBuf],
    pack_command: &str,
    report_folder: Option<&Path>,
    run: &mut Run<'_>,
) -> Result<CheckReport, Stopped> {
    let (mut sheets, mut report_files, mut report_names) = (Vec::new(), ReportFiles::default(), FxHashSet::default());
    let mut up_to_date = Vec::new();
    check(paths, run, |mut checked, sheet, built, run| {
        if report_folder.is_some() {
            sheet.protect_outputs(&mut run.guard);
        }
        if checked.stale.is_empty() {
            up_to_date.push(built.sheet.name.clone());
            sheets.push(ExplainedSheet { checked, diff: None, saved: Vec::new() });
            return Ok(());
        }
        let title = words::slashed(&built.atlas_path());
        let compared = compare_with_written(&title, built, &mut checked.stale, &run.disk);
        let is_compared = compared.is_some();
        let nothing = || StoredSheet::empty().into_snapshot();
        let mut comparison =
            run.report.require(compared.map_or_else(|| Comparison::new(title, nothing(), nothing()), Ok))?;

        let mut saved = Vec::new();
        if let Some(folder) = report_folder {
            let advice = advice(pack_command, &[&checked]);
            comparison.stale = Some(StaleSheet { files: describe(&checked.stale), advice, is_compared });
            let [image, html, markdown] = report_paths(folder, &built.sheet.name, &mut report_names);
            report_files.add(&markdown, report(&comparison).into_bytes(), is_report);
            let views = ViewPaths { image: Some(&image), html: Some(&html) };
            run.report.require(add_views(std::slice::from_ref(&comparison), views, &mut report_files))?;
            saved = vec![image, html, markdown];
        }
        sheets.push(ExplainedSheet { checked, diff: is_compared.then_some(comparison.diff), saved });
        Ok(())
    })?;

    let mut removed = Vec::new();
    if let Some(folder) = report_folder {
        let atlases = sheets.iter().map(|sheet| real_path(&sheet.checked.summary.atlas)).collect();
        for name in up_to_date {
            let paths = report_paths(folder, &name, &mut report_names);
            removed.extend(remove_old_report(paths, &atlases, &mut report_files, run));
        }
    }
    // Only now, because the report may go to a folder that `check` had locked.
    report_files.save(run)?;
    Ok(CheckReport { sheets, removed })
}

/// What to do about some sheets of one run.
pub fn advice(pack_command: &str, sheets: &[&CheckedSheet]) -> RepackAdvice {
    let foreign = sheets.first().map_or(&[][..], |sheet| &sheet.foreign_in_run);
    let mut stale = sheets.iter().flat_map(|sheet| &sheet.stale);
    RepackAdvice {
        command: format!("{pack_command}{}", if foreign.is_empty() { "" } else { " --force" }),
        foreign: foreign.iter().map(|path| words::slashed(path)).collect(),
        has_lfs_pointers: stale.any(|file| file.staleness == Staleness::LfsPointer),
    }
}

/// The unusual files come first, since a report cuts a long list short.
fn describe(stale: &[StaleFile]) -> Vec<Change> {
    let is_usual = |file: &&StaleFile| {
        !file.is_foreign && matches!(file.staleness, Staleness::Missing | Staleness::Differs | Staleness::LeftOver)
    };
    let (usual, unusual): (Vec<_>, Vec<_>) = stale.iter().partition(is_usual);
    let change = |file: &StaleFile| Change { name: words::slashed(&file.path), detail: file.reason() };
    unusual.into_iter().chain(usual).map(change).collect()
}

/// `None` if the written atlas or base image cannot be used. Marks the stale files that prove to be damaged.
fn compare_with_written<'a>(
    title: &str,
    built: &'a BuiltSheet,
    stale: &mut [StaleFile],
    files: &'a dyn Files,
) -> Option<Comparison<'a>> {
    let atlas_path = built.folder.old_atlas_path();
    let Ok(mut old) = StoredSheet::open(&atlas_path, files, &mut Report::default()) else {
        mark_damaged(&atlas_path, stale);
        return None;
    };
    old.find_variants_of(&built.sheet.atlas);
    let mut new = Snapshot::built(&built.sheet);
    // Both sides do without a set whose image is lost, or it would count as new.
    for lost in lost_sets(&old.atlas, built, stale, files) {
        for page in old.atlas.pages.iter_mut().chain(&mut new.atlas.to_mut().pages) {
            page.variants.retain(|name, _| *name != lost);
            page.companions.retain(|name, _| *name != lost);
        }
    }
    let note_fault = |error: &Diagnostic| {
        if let Some(path) = error.file().filter(|_| error.kind() == Code::BadImage) {
            mark_damaged(path, stale);
        }
    };
    Comparison::new(title.to_owned(), old.into_snapshot(), new).inspect_err(note_fault).ok()
}

/// The variants and companions of the written atlas that have an image which cannot be read.
fn lost_sets(old: &Atlas, built: &BuiltSheet, stale: &mut [StaleFile], files: &dyn Files) -> Vec<String> {
    let mut lost = Vec::new();
    for (name, file) in old.pages.iter().flat_map(|page| page.variants.iter().chain(&page.companions)) {
        let path = built.folder.path_of(file);
        let may_be_lost = stale.iter().any(|file| file.path == path) || !exists(&path, files);
        if may_be_lost && !files.read_bytes(&path).is_ok_and(|bytes| png::decode(&bytes).is_ok()) {
            mark_damaged(&path, stale);
            lost.push(name.clone());
        }
    }
    lost
}

/// A more exact reason stays. A file that is not ours may be sound in a format of its own.
fn mark_damaged(path: &Path, stale: &mut [StaleFile]) {
    for file in stale.iter_mut().filter(|file| file.path == path) {
        if file.staleness == Staleness::Differs && !file.is_foreign {
            file.staleness = Staleness::Damaged;
        }
    }
}

/// `sheet-diff.png` and so on, numbered if several sheets have one name.
fn report_paths(folder: &Path, sheet: &str, taken: &mut FxHashSet<String>) -> [PathBuf; 3] {
    let stem = name::first_free(sheet, "-", |stem| taken.insert(name::folded(stem)));
    ["png", "html", "md"].map(|extension| folder.join(format!("{stem}-diff.{extension}")))
}

/// Gives the files that will go. `atlases` are the real paths of this run's sheets.
fn remove_old_report(
    paths: [PathBuf; 3],
    atlases: &FxHashSet<PathBuf>,
    report_files: &mut ReportFiles,
    run: &mut Run<'_>,
) -> Vec<PathBuf> {
    // Another project's run may have saved a report to the same folder, for a sheet of the same name.
    let subject = run.disk.read_bytes(&paths[2]).ok().and_then(|old| title_of_report(&old)).map(PathBuf::from);
    if subject.is_some_and(|atlas| exists(&atlas, &run.disk) && !atlases.contains(&real_path(&atlas))) {
        return Vec::new();
    }
    let kinds: [fn(&[u8]) -> bool; 3] = [is_picture, is_html, is_report];
    let files = paths.into_iter().zip(kinds);
    files.filter(|(path, is_same_kind)| report_files.remove(path, *is_same_kind, run)).map(|(path, _)| path).collect()
}
