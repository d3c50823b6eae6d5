//! Compares two named sheets, a written sheet with the one in a commit, or a stale sheet with the built one.

mod commit;
mod explain;

use std::path::{Path, PathBuf};

pub use explain::{ExplainedSheet, advice, check_and_explain};

use super::save::named_file;
use super::{FEW_SHEETS, Run};
use crate::build::Output;
use crate::diagnostic::{Diagnostic, Report, Stopped, words};
use crate::diff::{Comparison, StoredSheet, html, is_null_device, open_both, picture};
use crate::fs::{DISK, Files};
use crate::project::{self, ProjectSheet};
use crate::raster::Size;

pub enum SheetsToCompare<'a> {
    Files { old: &'a Path, new: &'a Path, cell: Option<Size> },
    Git { projects: &'a [PathBuf], base: &'a str },
}

/// Where to save the picture and the page of a diff.
#[derive(Clone, Copy, Default)]
pub struct ViewPaths<'a> {
    pub image: Option<&'a Path>,
    pub html: Option<&'a Path>,
}

pub fn diff(
    sides: &SheetsToCompare<'_>,
    views: ViewPaths<'_>,
    run: &mut Run<'_>,
) -> Result<Vec<Comparison<'static>>, Stopped> {
    // Not `run.files`: the comparisons can read images after the run has ended.
    let files: &dyn Files = &DISK;
    let mut sheets = Vec::new();
    let mut compare =
        |path: &Path, name: Option<&str>, [mut old, mut new]: [StoredSheet<'static>; 2], run: &mut Run<'_>| {
            old.find_variants_of(&new.atlas);
            new.find_variants_of(&old.atlas);
            for path in old.paths().chain(new.paths()).filter(|path| !path.as_os_str().is_empty()) {
                run.known.add_input(&path);
            }
            let compared = Comparison::new(words::slashed(path), old.into_snapshot(), new.into_snapshot());
            let compared = run.report.take(compared.map_err(|error| error.for_sheet(name)));
            sheets.extend(compared.map(|compared| Comparison { sheet: name.map(str::to_owned), ..compared }));
        };
    match *sides {
        SheetsToCompare::Files { old, new, cell } => {
            // Two named sheets belong to no project. Still, a saved view must not replace a file of the nearest one.
            if views.image.or(views.html).is_some()
                && let Ok(nearest) = project::open(None, &run.options.overrides, &*run.files, &mut Report::default())
            {
                keep_views_off(&nearest, views, run);
            }
            let both = open_both([old, new], cell, files, run.report)?;
            run.report.extend(both[0].warning_if_shared_with(&both[1], files));
            compare(if is_null_device(new) { old } else { new }, None, both, run);
        }
        SheetsToCompare::Git { projects, base } => commit::each_pair(projects, base, views, run, compare)?,
    }
    run.report.stop_if_errors_since(0)?;
    if sheets.len() > FEW_SHEETS {
        sheets.sort_by_key(|sheet| sheet.diff.is_empty());
    }
    // A page or a picture needs a sheet, even if none differs.
    let shown = &sheets[..worth_showing(&sheets).len().max(1).min(sheets.len())];
    let [image, html] = [views.image, views.html].map(|path| path.map(named_file));
    let outputs = run.report.require(draw_views(shown, image, html))?;
    run.save(outputs, &[])?;
    Ok(sheets)
}

/// Of the result of [`diff`]: all of a few sheets, but of many only those that differ.
pub fn worth_showing<'s, 'a>(sheets: &'s [Comparison<'a>]) -> &'s [Comparison<'a>] {
    if sheets.len() > FEW_SHEETS { &sheets[..sheets.partition_point(|sheet| !sheet.diff.is_empty())] } else { sheets }
}

/// Tells the run which files of `sheets` a saved view must not replace.
fn keep_views_off(sheets: &[ProjectSheet], views: ViewPaths<'_>, run: &mut Run<'_>) {
    if views.image.or(views.html).is_none() {
        return;
    }
    for sheet in sheets {
        run.known.add_spec_inputs(sheet);
    }
    // Only a build can tell whether a frame reads the picture that is there.
    let is_among_art = |image: &Path| {
        sheets
            .iter()
            .any(|sheet| run.files.real_path(image).starts_with(run.files.real_path(&sheet.spec.settings.source)))
    };
    let mut unbuilt: Vec<&ProjectSheet> = sheets.iter().collect();
    if views.image.is_some_and(|image| run.files.has(image) && is_among_art(image)) {
        let of_diff = std::mem::take(run.report);
        let built = run.build_some(&unbuilt);
        *run.report = of_diff;
        unbuilt.retain(|sheet| !built.iter().any(|(other, _)| other.atlas_path() == sheet.atlas_path()));
    }
    run.leave_unbuilt(unbuilt);
}

fn draw_views(
    sheets: &[Comparison<'_>],
    image: Option<PathBuf>,
    page: Option<PathBuf>,
) -> Result<Vec<Output<'static>>, Diagnostic> {
    let mut outputs = Vec::new();
    if let Some(path) = image {
        outputs.push(Output::picture(path, &picture(sheets)?));
    }
    if let Some(path) = page {
        outputs.push(Output::document(path, html(sheets)?));
    }
    Ok(outputs)
}
