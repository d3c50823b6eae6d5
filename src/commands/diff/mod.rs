//! Compares two things that the user names, a project with what it was in a commit, or a stale sheet with the built one.

mod art;
mod built;
mod commit;
mod explain;
mod named;
mod pictures;
mod source;

use std::path::{Path, PathBuf};

pub use explain::{ExplainedSheet, advice, check_and_explain};

use super::save::named_file;
use super::{FEW_SHEETS, Run};
use crate::atlas::Atlas;
use crate::build::Output;
use crate::diagnostic::{Diagnostic, Stopped, words};
use crate::diff::picture::is_picture_of_diff;
use crate::diff::{Comparison, Snapshot, StoredSheet, html, is_page_of_diff, picture};
use crate::fs::Files;
use crate::git::Revisions;
use crate::project::{ProjectSheet, SheetChoice};
use crate::raster::Size;

pub enum SheetsToCompare<'a> {
    Files {
        old: &'a Path,
        new: &'a Path,
        cell: Option<Size>,
    },
    /// The written sheets, against those that were committed.
    Git {
        projects: &'a [PathBuf],
        base: &'a str,
    },
    /// What the sources give, against what the committed sources give.
    Sources {
        projects: &'a [PathBuf],
        base: &'a str,
    },
}

/// The old and the new side of one sheet.
struct Pair {
    /// Names it.
    path: PathBuf,
    /// Its name, if it is one of the `sheets` of a spec.
    sheet: Option<String>,
    sides: [Side; 2],
}

#[expect(clippy::large_enum_variant, reason = "there are two for each sheet")]
enum Side {
    Stored(Box<StoredSheet<'static>>),
    Built(Snapshot<'static>),
}

impl Side {
    fn stored(sheet: StoredSheet<'static>) -> Self {
        Self::Stored(Box::new(sheet))
    }

    fn atlas(&self) -> &Atlas {
        match self {
            Self::Stored(stored) => &stored.atlas,
            Self::Built(snapshot) => &snapshot.atlas,
        }
    }

    /// Also tells the run which files it must not replace.
    fn into_snapshot(self, other: &Atlas, run: &mut Run<'_>) -> Snapshot<'static> {
        match self {
            Self::Built(snapshot) => snapshot,
            Self::Stored(mut stored) => {
                stored.find_variants_of(other);
                for path in stored.paths().filter(|path| !path.as_os_str().is_empty()) {
                    run.known.add_input(&path);
                }
                stored.into_snapshot()
            }
        }
    }
}

/// Where to save the picture and the page of a diff.
#[derive(Clone, Copy, Default)]
pub struct ViewPaths<'a> {
    pub image: Option<&'a Path>,
    pub html: Option<&'a Path>,
    /// A folder.
    pub pictures: Option<&'a Path>,
}

pub fn diff(
    sides: &SheetsToCompare<'_>,
    views: ViewPaths<'_>,
    run: &mut Run<'_>,
) -> Result<Vec<Comparison<'static>>, Stopped> {
    let mut sheets = Vec::new();
    let mut compare = |Pair { path, sheet, sides: [old, new] }, run: &mut Run<'_>| {
        let old = old.into_snapshot(new.atlas(), run);
        let new = new.into_snapshot(&old.atlas, run);
        let compared = Comparison::new(words::slashed(&path), old, new);
        let compared = run.report.take(compared.map_err(|error| error.for_sheet(sheet.as_deref())));
        sheets.extend(compared.map(|compared| Comparison { sheet, ..compared }));
    };
    let paired = match *sides {
        SheetsToCompare::Files { old, new, cell } => named::pairs([old, new], cell, views, run)
            .map(|pairs| pairs.into_iter().for_each(|pair| compare(pair, run))),
        SheetsToCompare::Git { projects, base } => commit::each_pair(projects, base, views, run, compare),
        SheetsToCompare::Sources { projects, base } => {
            let choice = SheetChoice::new(&run.options.sheets);
            source::pairs(projects, &choice, &mut Revisions::new(base), views, run)
                .map(|pairs| pairs.into_iter().for_each(|pair| compare(pair, run)))
        }
    };
    if paired.and(run.report.stop_if_errors_since(0)).is_err() {
        // A reviewer would take them for the views of this run.
        run.save(Vec::new(), &earlier_views(views, &*run.files))?;
        return Err(Stopped);
    }
    if sheets.len() > FEW_SHEETS {
        sheets.sort_by_key(|sheet| sheet.diff.is_empty());
    }
    // A page or a picture needs a sheet, even if none differs.
    let shown = &sheets[..worth_showing(&sheets).len().max(1).min(sheets.len())];
    let [image, html] = [views.image, views.html].map(|path| path.map(named_file));
    let outputs = run.report.require(draw_views(shown, image, html))?;
    match views.pictures {
        Some(folder) => pictures::save(shown, folder, outputs, run)?,
        None => _ = run.save(outputs, &[])?,
    }
    Ok(sheets)
}

/// A run may fail before it knows the project's own files, so each file must show that it is a view.
fn earlier_views(views: ViewPaths<'_>, files: &dyn Files) -> Vec<PathBuf> {
    let holds = |path: &Path, is_view: fn(&[u8]) -> bool| files.read_bytes(path).is_ok_and(|file| is_view(&file));
    let in_folder = views.pictures.map(pictures::paths).filter(|paths| holds(&paths[0], is_picture_of_diff));
    let image = views.image.map(named_file).filter(|path| holds(path, is_picture_of_diff));
    let page = views.html.map(named_file).filter(|path| holds(path, is_page_of_diff));
    in_folder.into_iter().flatten().chain(image).chain(page).collect()
}

/// Of the result of [`diff`]: all of a few sheets, but of many only those that differ.
pub fn worth_showing<'s, 'a>(sheets: &'s [Comparison<'a>]) -> &'s [Comparison<'a>] {
    if sheets.len() > FEW_SHEETS { &sheets[..sheets.partition_point(|sheet| !sheet.diff.is_empty())] } else { sheets }
}

/// Tells the run which files of `sheets` a saved view must not replace.
fn keep_views_off(sheets: &[ProjectSheet], views: ViewPaths<'_>, run: &mut Run<'_>) {
    if views.image.or(views.html).or(views.pictures).is_none() {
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
    if views.image.into_iter().chain(views.pictures).any(|image| run.files.has(image) && is_among_art(image)) {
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
