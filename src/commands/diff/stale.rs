//! `check` for a reviewer: also tells how each stale sheet differs, and can save that as a report.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::stored::StoredSheet;
use super::{ViewPaths, add_views};
use crate::build::BuiltSheet;
use crate::codec::png;
use crate::commands::Run;
use crate::commands::check::{CheckedSheet, StaleFile, check};
use crate::commands::report_files::ReportFiles;
use crate::diagnostic::{Report, Stopped, words};
use crate::diff::{Comparison, Diff, Snapshot, is_report, report};
use crate::fs::Files;
use crate::syntax::name;

pub struct ExplainedSheet {
    pub checked: CheckedSheet,
    /// From the written sheet to the built one, if a file is stale and the written sheet can be read.
    pub diff: Option<Diff>,
    /// The report's files.
    pub saved: Vec<PathBuf>,
}

/// With `report_folder`, also saves the picture, page and Markdown of each stale sheet there.
pub fn check_and_explain(
    paths: &[PathBuf],
    report_folder: Option<&Path>,
    run: &mut Run<'_>,
) -> Result<Vec<ExplainedSheet>, Stopped> {
    let (mut sheets, mut report_files, mut report_names) = (Vec::new(), ReportFiles::default(), FxHashSet::default());
    check(paths, run, |checked, sheet, built, run| {
        if report_folder.is_some() {
            sheet.protect_outputs(&mut run.guard);
        }
        if checked.stale.is_empty() {
            sheets.push(ExplainedSheet { checked, diff: None, saved: Vec::new() });
            return Ok(());
        }
        let title = words::slashed(&built.atlas_path());
        let compare =
            |old| Comparison::new(title.clone(), StoredSheet::into_snapshot(old), Snapshot::built(&built.sheet));
        let with_written = written_sheet(built, &checked.stale, &run.disk).and_then(|old| compare(old).ok());
        let is_readable = with_written.is_some();
        // If the written sheet cannot be read, the report shows every frame as new.
        let comparison = run.report.require(with_written.map_or_else(|| compare(StoredSheet::empty()), Ok))?;

        let mut saved = Vec::new();
        if let Some(folder) = report_folder {
            let [image, html, markdown] = report_paths(folder, &built.sheet.name, &mut report_names);
            let stale: Vec<String> = checked.stale.iter().map(|file| words::slashed(&file.path)).collect();
            report_files.add(&markdown, report(&comparison, &stale).into_bytes(), is_report);
            let views = ViewPaths { image: Some(&image), html: Some(&html) };
            run.report.require(add_views(std::slice::from_ref(&comparison), views, &mut report_files))?;
            saved = vec![image, html, markdown];
        }
        sheets.push(ExplainedSheet { checked, diff: is_readable.then_some(comparison.diff), saved });
        Ok(())
    })?;
    // Only now, because the report may go to a folder that `check` had locked.
    report_files.save(run)?;
    Ok(sheets)
}

/// The sheet as it was last written, without the variants whose images cannot be read.
fn written_sheet<'a>(built: &BuiltSheet, stale: &[StaleFile], files: &'a dyn Files) -> Option<StoredSheet<'a>> {
    let mut old = StoredSheet::open(&built.atlas_path(), files, &mut Report::default()).ok()?;
    old.find_variants_of(&built.sheet.atlas);
    let mut lost = Vec::new();
    for (variant, file) in old.atlas.pages.iter().flat_map(|page| &page.variants) {
        let path = built.folder.path_of(file);
        let is_stale = stale.iter().any(|file| file.path == path);
        if is_stale && !files.read_bytes(&path).is_ok_and(|bytes| png::decode(&bytes).is_ok()) {
            lost.push(variant.clone());
        }
    }
    for page in &mut old.atlas.pages {
        page.variants.retain(|variant, _| !lost.contains(variant));
    }
    Some(old)
}

/// `sheet-diff.png` and so on, numbered if several sheets have one name.
fn report_paths(folder: &Path, sheet: &str, taken: &mut FxHashSet<String>) -> [PathBuf; 3] {
    let (mut stem, mut count) = (format!("{sheet}-diff"), 1);
    while !taken.insert(name::folded(&stem)) {
        count += 1;
        stem = format!("{sheet}-{count}-diff");
    }
    ["png", "html", "md"].map(|extension| folder.join(format!("{stem}.{extension}")))
}
