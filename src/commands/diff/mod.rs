//! Compares two named sheets, a written sheet with the one in a commit, or a stale sheet with the built one.

mod commit;
mod imported;
mod stored;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::check::{CheckedSheet, StaleFile, check};
use super::report_files::ReportFiles;
use super::{FEW_SHEETS, Run};
use crate::build::BuiltSheet;
use crate::codec::png::{self, banded};
use crate::diagnostic::{Diagnostic, Report, Stopped, words};
use crate::diff::{Comparison, Diff, Snapshot, html, is_html, is_picture, is_report, picture, report};
use crate::fs::{DISK, Files};
use crate::project::Project;
use crate::raster::Size;
use crate::spec::DEFAULT_CELL;
use crate::syntax::name;
use stored::StoredSheet;

pub enum Sides<'a> {
    Files { old: &'a Path, new: &'a Path, cell: Option<Size> },
    Git { projects: &'a [PathBuf], base: &'a str },
}

/// Where to save the picture and the page of a diff.
#[derive(Clone, Copy, Default)]
pub struct ViewPaths<'a> {
    pub image: Option<&'a Path>,
    pub html: Option<&'a Path>,
}

pub fn diff(sides: &Sides<'_>, views: ViewPaths<'_>, run: &mut Run<'_>) -> Result<Vec<Comparison<'static>>, Stopped> {
    // Not `run.disk`: the comparisons can read images after the run has ended.
    let files: &dyn Files = &DISK;
    let mut sheets = Vec::new();
    let mut compare =
        |path: &Path, name: Option<&str>, [mut old, mut new]: [StoredSheet<'static>; 2], run: &mut Run<'_>| {
            old.find_variants_of(&new.atlas);
            new.find_variants_of(&old.atlas);
            for path in old.paths().chain(new.paths()).filter(|path| !path.as_os_str().is_empty()) {
                run.guard.protect(&path);
            }
            let compared = Comparison::new(words::slashed(path), old.into_snapshot(), new.into_snapshot());
            let compared = run.report.take(compared.map_err(|error| error.for_sheet(name)));
            sheets.extend(compared.map(|compared| Comparison { sheet: name.map(str::to_owned), ..compared }));
        };
    match *sides {
        Sides::Files { old, new, cell } => {
            if views.image.or(views.html).is_some() {
                protect_nearest_project(run);
            }
            let both = open_both([old, new], cell, files, run.report)?;
            run.report.extend(both[0].warning_if_shared_with(&both[1], files));
            compare(if is_null_device(new) { old } else { new }, None, both, run);
        }
        Sides::Git { projects, base } => commit::each_pair(projects, base, run, compare)?,
    }
    run.report.stop_if_errors_since(0)?;
    if sheets.len() > FEW_SHEETS {
        sheets.sort_by_key(|sheet| sheet.diff.is_empty());
    }
    let mut report_files = ReportFiles::named();
    // A page or a picture needs a sheet, even if none differs.
    let shown = &sheets[..worth_showing(&sheets).len().max(1).min(sheets.len())];
    run.report.require(add_views(shown, views, &mut report_files))?;
    report_files.save(run)?;
    Ok(sheets)
}

/// Of the result of [`diff`]: all of a few sheets, but of many only those that differ.
pub fn worth_showing<'s, 'a>(sheets: &'s [Comparison<'a>]) -> &'s [Comparison<'a>] {
    if sheets.len() > FEW_SHEETS { &sheets[..sheets.partition_point(|sheet| !sheet.diff.is_empty())] } else { sheets }
}

/// Two named sheets belong to no project. Still, a saved view must not replace a file of the nearest one.
fn protect_nearest_project(run: &mut Run<'_>) {
    let Ok(project) = Project::open(None, &run.options.overrides, &run.disk, &mut Report::default()) else { return };
    for sheet in &project.sheets {
        sheet.protect_inputs(&mut run.guard);
        sheet.protect_outputs(&mut run.guard);
    }
}

fn add_views(
    sheets: &[Comparison<'_>],
    views: ViewPaths<'_>,
    report_files: &mut ReportFiles,
) -> Result<(), Diagnostic> {
    if let Some(path) = views.image {
        report_files.add(path, banded::encode(&picture(sheets)?), is_picture);
    }
    if let Some(path) = views.html {
        report_files.add(path, html(sheets)?.into_bytes(), is_html);
    }
    Ok(())
}

/// What `git difftool` passes for the side on which a file does not exist.
fn is_null_device(path: &Path) -> bool {
    path == Path::new("/dev/null") || cfg!(windows) && path.as_os_str().eq_ignore_ascii_case("nul")
}

fn is_png(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
}

fn open_both<'a>(
    paths: [&Path; 2],
    cell: Option<Size>,
    files: &'a dyn Files,
    report: &mut Report,
) -> Result<[StoredSheet<'a>; 2], Stopped> {
    let [old, new] = paths.map(|path| {
        if is_null_device(path) {
            Ok(Some(StoredSheet::empty()))
        } else if is_png(path) {
            StoredSheet::for_image(path, files, report)
        } else {
            StoredSheet::open(path, files, report).map(Some)
        }
    });
    let atlas = match (old?, new?) {
        (Some(mut old), Some(mut new)) => {
            // `sheet.png` against `sheet.red.png` asks about those two images.
            if old.named_variant != new.named_variant {
                old.keep_only_named_image();
                new.keep_only_named_image();
            }
            return Ok([old, new]);
        }
        (old, new) => new.or(old).map(|side| side.atlas),
    };

    // A PNG has no atlas, so both sides are compared cell by cell.
    let atlas = atlas.as_ref();
    let cell = cell.or(atlas.and_then(|atlas| atlas.cell)).unwrap_or(DEFAULT_CELL);
    let [old, new] = paths.map(|path| {
        let image = match atlas.and_then(|atlas| atlas.pages.first()) {
            _ if is_null_device(path) => return Ok(StoredSheet::empty()),
            Some(page) if !is_png(path) => path.with_file_name(&page.image),
            _ => path.to_owned(),
        };
        report.require(StoredSheet::atlas_of_cells(&image, cell, atlas, files))
    });
    Ok([old?, new?])
}

pub struct ExplainedSheet {
    /// If it is one of the `sheets` of its spec.
    pub name: Option<String>,
    pub checked: CheckedSheet,
    /// From the written sheet to the built one, if a file is stale and the written sheet can be read.
    pub diff: Option<Diff>,
    /// The report's files.
    pub saved: Vec<PathBuf>,
}

/// `check`, with how each stale sheet differs.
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
        let name = sheet.spec.sheet_name().map(str::to_owned);
        if checked.stale.is_empty() {
            sheets.push(ExplainedSheet { name, checked, diff: None, saved: Vec::new() });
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
        sheets.push(ExplainedSheet { name, checked, diff: is_readable.then_some(comparison.diff), saved });
        Ok(())
    })?;
    // Only now, because the report may go to a folder that `check` had locked.
    report_files.save(run)?;
    Ok(sheets)
}

/// The sheet as it was last written, without the variants and companions whose images cannot be read.
fn written_sheet<'a>(built: &BuiltSheet, stale: &[StaleFile], files: &'a dyn Files) -> Option<StoredSheet<'a>> {
    let mut old = StoredSheet::open(&built.atlas_path(), files, &mut Report::default()).ok()?;
    old.find_variants_of(&built.sheet.atlas);
    let mut lost = Vec::new();
    for (name, file) in old.atlas.pages.iter().flat_map(|page| page.variants.iter().chain(&page.companions)) {
        let path = built.folder.path_of(file);
        let is_stale = stale.iter().any(|file| file.path == path);
        if is_stale && !files.read_bytes(&path).is_ok_and(|bytes| png::decode(&bytes).is_ok()) {
            lost.push(name.clone());
        }
    }
    for page in &mut old.atlas.pages {
        page.variants.retain(|name, _| !lost.contains(name));
        page.companions.retain(|name, _| !lost.contains(name));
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
