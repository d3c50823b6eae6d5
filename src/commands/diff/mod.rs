//! Compares two sheets that are named, or each project's sheet with the one in a commit.

mod git;
pub mod stale;
mod stored;

use std::path::{Path, PathBuf};

use super::Run;
use super::report_files::ReportFiles;
use crate::atlas::names;
use crate::codec::png::banded;
use crate::diagnostic::{Code, Diagnostic, Report, Stopped, words};
use crate::diff::{Comparison, html, is_page, is_picture, picture};
use crate::output::FolderLock;
use crate::project::{Project, ProjectSheet};
use crate::raster::Size;
use crate::spec::DEFAULT_CELL;
use git::Revision;
use stored::StoredSheet;

pub enum Sides<'a> {
    Files { old: &'a Path, new: &'a Path, cell: Option<Size> },
    Git { projects: &'a [PathBuf], base: &'a str },
}

/// Where to save the diff, beside printing it.
#[derive(Clone, Copy, Default)]
pub struct Saved<'a> {
    pub image: Option<&'a Path>,
    pub html: Option<&'a Path>,
}

pub fn diff(sides: &Sides<'_>, saved: Saved<'_>, run: &mut Run<'_>) -> Result<Vec<Comparison<'static>>, Stopped> {
    let mut report_files = ReportFiles::named();
    let mut sheets = Vec::new();
    let mut compare = |title: String, [mut old, mut new]: [StoredSheet; 2], run: &mut Run<'_>| {
        old.find_variants_of(&new.atlas);
        new.find_variants_of(&old.atlas);
        for path in old.paths().chain(new.paths()).filter(|path| !path.as_os_str().is_empty()) {
            run.guard.protect(&path);
        }
        sheets.extend(run.report.take(Comparison::new(title, old.into_snapshot(), new.into_snapshot())));
    };
    match *sides {
        Sides::Files { old, new, cell } => {
            if saved.image.or(saved.html).is_some() {
                protect_nearest_project(run);
            }
            let title = words::slashed(if is_nothing(new) { old } else { new });
            let both = open_both([old, new], cell, run.report)?;
            run.report.extend(both[0].warning_if_shared_with(&both[1]));
            compare(title, both, run);
        }
        Sides::Git { projects, base } => {
            for project in run.open_sheets(projects) {
                project.protect_outputs(&mut run.guard);
                let _lock = FolderLock::to_read([project.out()]);
                if let Ok(both) = against_commit(&project, base, run.report) {
                    compare(words::slashed(&project.atlas_path()), both, run);
                }
            }
        }
    }
    run.report.stop_if_errors_since(0)?;
    run.report.require(add_views(&sheets, saved, &mut report_files))?;
    report_files.save(run)?;
    Ok(sheets)
}

/// Two named sheets belong to no project, but the one that the current folder is in must come to no harm.
fn protect_nearest_project(run: &mut Run<'_>) {
    let Ok(project) = Project::open(None, &run.options.overrides, &run.disk, &mut Report::default()) else { return };
    for sheet in &project.sheets {
        sheet.protect_inputs(&mut run.guard);
        sheet.protect_outputs(&mut run.guard);
    }
}

fn add_views(sheets: &[Comparison<'_>], saved: Saved<'_>, report_files: &mut ReportFiles) -> Result<(), Diagnostic> {
    if let Some(path) = saved.image {
        report_files.add(path, banded::encode(&picture(sheets)?), is_picture);
    }
    if let Some(path) = saved.html {
        report_files.add(path, html(sheets)?.into_bytes(), is_page);
    }
    Ok(())
}

fn against_commit(project: &ProjectSheet, base: &str, report: &mut Report) -> Result<[StoredSheet; 2], Stopped> {
    let path = project.atlas_path();
    if !path.exists() {
        let message = format!("{} has not been written yet", words::path(&path));
        return Err(
            report.stop(Diagnostic::error(Code::Io, message).in_file(&path).with_help("run `bakesheet pack` first"))
        );
    }
    let revision = report.require(Revision::find(project.out(), base))?;
    let shown = PathBuf::from(format!("{base}:./{}", words::slashed(&path)));
    let file = names::atlas(&project.spec.settings.name);
    let [old, new] = [StoredSheet::in_commit(revision, &shown, &file, report), StoredSheet::open(&path, report)];
    Ok([old?, new?])
}

/// What `git difftool` passes for the side on which a file does not exist.
fn is_nothing(path: &Path) -> bool {
    path == Path::new("/dev/null") || cfg!(windows) && path.as_os_str().eq_ignore_ascii_case("nul")
}

fn is_png(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
}

fn open_both(paths: [&Path; 2], cell: Option<Size>, report: &mut Report) -> Result<[StoredSheet; 2], Stopped> {
    let [old, new] = paths.map(|path| match path {
        _ if is_nothing(path) => Ok(Some((StoredSheet::none(), None))),
        _ if is_png(path) => StoredSheet::for_image(path, report),
        _ => StoredSheet::open(path, report).map(|stored| Some((stored, None))),
    });
    let (old, new) = (old?, new?);
    if let (Some(_), Some(_)) = (&old, &new) {
        let mut sides = [old, new].map(|side| side.unwrap_or((StoredSheet::none(), None)));
        // `sheet.png` against `sheet.red.png` asks about those two images.
        if sides[0].1 != sides[1].1 {
            sides.iter_mut().for_each(|(stored, variant)| stored.show_only(variant.as_deref()));
        }
        return Ok(sides.map(|side| side.0));
    }
    let known = new.as_ref().or(old.as_ref()).map(|side| &side.0.atlas);
    let cell = cell.or(known.and_then(|atlas| atlas.cell)).unwrap_or(DEFAULT_CELL);
    let [old, new] = paths.map(|path| match known.and_then(|atlas| atlas.pages.first()) {
        _ if is_nothing(path) => Ok(StoredSheet::none()),
        Some(page) if !is_png(path) => {
            report.require(StoredSheet::by_cell(&path.with_file_name(&page.image), cell, known))
        }
        _ => report.require(StoredSheet::by_cell(path, cell, known)),
    });
    Ok([old?, new?])
}
