//! Pairs the written sheets of a project with those that it had in a commit.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Pair, Side, ViewPaths, keep_views_off, source};
use crate::atlas::Atlas;
use crate::commands::Run;
use crate::diagnostic::{Code, Diagnostic, Report, Stopped, words};
use crate::diff::StoredSheet;
use crate::fs::{DISK, Files, real_path};
use crate::git::{CommitFiles, Revisions};
use crate::parallel;
use crate::project::{ProjectSheet, SheetChoice};
use crate::spec::{Settings, SheetImage, Spec};
use crate::write::FolderLock;

/// Calls `compare` while no other run can write to the sheets' folders.
pub fn each_pair(
    projects: &[PathBuf],
    base: &str,
    views: ViewPaths<'_>,
    run: &mut Run<'_>,
    mut compare: impl FnMut(Pair, &mut Run<'_>),
) -> Result<(), Stopped> {
    let (sheets, is_complete) = run.open_unpicked(projects);
    let mut revisions = Revisions::new(base);
    let projects: Vec<_> = sheets.chunk_by(ProjectSheet::shares_project_with).collect();
    let projects: Vec<_> =
        projects.into_iter().map(|sheets| (sheets, FormerSpec::read(&sheets[0], &mut revisions))).collect();
    let choice = SheetChoice::new(&run.options.sheets);
    if is_complete {
        let former = projects.iter().flat_map(|(_, former)| former).flat_map(|former| &former.sheets);
        let names = sheets.iter().map(ProjectSheet::name).chain(former.map(|settings| &*settings.name));
        choice.check(names.collect::<indexmap::IndexSet<_>>().iter().copied(), run.report)?;
    }

    let _folders = FolderLock::to_read(sheets.iter().map(ProjectSheet::out));
    keep_views_off(&sheets, views, run);
    for (sheets, former) in &projects {
        run.report.require(former.as_ref().map_or(Ok(()), |former| former.files.check()))?;
        // A sheet with no images can be compared only by its sources.
        let mut imageless = Vec::new();
        let mut add = |name: &str, path, sheet: Option<&str>, both: [StoredSheet<'static>; 2], run: &mut Run<'_>| {
            if both.iter().any(|side| side.atlas.image == SheetImage::Absent) {
                imageless.push(name.to_owned());
            } else {
                compare(Pair { path, sheet: sheet.map(str::to_owned), sides: both.map(Side::stored) }, run);
            }
        };
        for sheet in sheets.iter().filter(|sheet| choice.includes(sheet.name())) {
            let mut faults = Report::default();
            let both = against_commit(sheet, base, former.as_ref(), &mut revisions, &mut faults);
            run.report.extend_for_sheet(faults, sheet.spec.sheet_name());
            if let Ok(both) = both {
                add(sheet.name(), sheet.atlas_path(), sheet.spec.sheet_name(), both, run);
            }
        }
        if let Some(former) = former {
            for gone in former.gone_from(sheets).filter(|gone| choice.includes(&gone.name)) {
                let mut faults = Report::default();
                let old = former.open(gone, base, &mut faults);
                run.report.extend_for_sheet(faults, Some(&gone.name));
                if let Some(old) = old.ok().filter(|old| !old.atlas.frames.is_empty()) {
                    add(&gone.name, gone.paths.atlas_path(), Some(&gone.name), [old, StoredSheet::empty()], run);
                }
            }
        }
        if !imageless.is_empty() {
            let project = [sheets[0].origin().to_owned()];
            for pair in source::pairs(&project, &SheetChoice::new(&imageless), &mut revisions, views, run)? {
                compare(pair, run);
            }
        }
    }
    Ok(())
}

fn against_commit(
    sheet: &ProjectSheet,
    base: &str,
    former: Option<&FormerSpec>,
    revisions: &mut Revisions<'_>,
    report: &mut Report,
) -> Result<[StoredSheet<'static>; 2], Stopped> {
    let path = sheet.atlas_path();
    let settings = &sheet.spec.settings;
    if !DISK.exists(&path) {
        let error = Diagnostic::error(Code::Io, format!("{} has not been written yet", words::path(&path)));
        return Err(report.stop(error.in_file(&path).with_help("run `bakesheet pack` first, or add `--from-source`")));
    }
    let files = report.require(revisions.around(sheet.out(), sheet.origin()))?;
    let moved = former.and_then(|former| {
        let was = former.sheets.iter().find(|was| was.name == settings.name)?;
        let may_move = sheet.spec.sheet_name().is_some() || was.atlas_name() != settings.atlas_name();
        (may_move && was.paths.atlas_path() != path).then_some((former, was))
    });
    let open_old = || {
        let mut faults = Report::default();
        let old = match moved {
            Some((former, was)) => former.open(was, base, &mut faults),
            None => {
                let real = real_path(path.parent().unwrap_or(&path)).join(&settings.paths.atlas);
                open_in_commit(Arc::clone(&files), real, &shown(base, &path), &mut faults)
            }
        };
        (old, faults)
    };
    let open_new = || {
        let mut faults = Report::default();
        (StoredSheet::open(&path, &DISK, &mut faults), faults)
    };
    let ((old, old_faults), (new, new_faults)) = parallel::join(open_old, open_new);
    report.extend([old_faults, new_faults].into_iter().flat_map(Report::into_diagnostics));
    Ok([old?, new?])
}

/// `shown` is how messages name the atlas.
fn open_in_commit(
    files: Arc<CommitFiles>,
    path: PathBuf,
    shown: &Path,
    report: &mut Report,
) -> Result<StoredSheet<'static>, Stopped> {
    let read_if_there = move |path: &Path| {
        let bytes = files.exists(path).then(|| files.read_bytes(path));
        files.check().and(bytes.transpose())
    };
    let Some(bytes) = report.require(read_if_there(&path))? else { return Ok(StoredSheet::empty()) };
    let atlas_name = words::path(shown);
    let read = move |file: &str| {
        read_if_there(&path.with_file_name(file))?.ok_or_else(|| {
            Diagnostic::error(Code::Git, format!("{atlas_name} was committed without {}", words::quoted(file)))
                .with_help("choose another `--base`, and commit the images with the atlas from now on")
        })
    };
    Ok(StoredSheet::new(Atlas::read(shown, &bytes, report)?, shown, Box::new(read)))
}

/// A file of a commit, as git names it.
fn shown(base: &str, path: &Path) -> PathBuf {
    PathBuf::from(format!("{base}:./{}", words::slashed(path)))
}

/// A project's spec as it was in a commit.
struct FormerSpec {
    files: Arc<CommitFiles>,
    sheets: Vec<Settings>,
}

impl FormerSpec {
    fn read(sheet: &ProjectSheet, revisions: &mut Revisions<'_>) -> Option<Self> {
        let path = sheet.spec.path.as_deref()?;
        let folder = path.parent()?;
        let files = revisions.around(folder, path).ok()?;
        Some(Self { sheets: Spec::settings_of(path, &*files), files })
    }

    fn open(&self, sheet: &Settings, base: &str, report: &mut Report) -> Result<StoredSheet<'static>, Stopped> {
        let path = sheet.paths.atlas_path();
        open_in_commit(Arc::clone(&self.files), path.clone(), &shown(base, &path), report)
    }

    /// The sheets that the spec has lost. A spec with no `sheets` loses none by changing its `name`.
    fn gone_from<'a>(&'a self, now: &'a [ProjectSheet]) -> impl Iterator<Item = &'a Settings> {
        let has_sheets = self.sheets.len() > 1 || now[0].spec.sheet_name().is_some();
        let names: FxHashSet<&str> = now.iter().map(ProjectSheet::name).collect();
        let atlases: FxHashSet<PathBuf> = now.iter().map(ProjectSheet::atlas_path).collect();
        let is_kept = move |was: &Settings| names.contains(&*was.name) || atlases.contains(&was.paths.atlas_path());
        self.sheets.iter().filter(move |was| has_sheets && !is_kept(was))
    }
}
