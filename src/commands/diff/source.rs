//! Pairs the sheets that a project's sources give with those that its sources in a commit give.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::built::{BuiltSide, build, pair_up, pick};
use super::{Pair, ViewPaths, keep_views_off};
use crate::commands::Run;
use crate::diagnostic::{Level, Report, Stopped};
use crate::fs::Files;
use crate::git::{CommitFiles, Revisions};
use crate::parallel;
use crate::project::{self, ProjectSheet, SheetChoice};
use crate::spec::Overrides;

pub fn pairs(
    paths: &[PathBuf],
    choice: &SheetChoice,
    revisions: &mut Revisions<'_>,
    views: ViewPaths<'_>,
    run: &mut Run<'_>,
) -> Result<Vec<Pair>, Stopped> {
    let base = revisions.wanted;
    let paths = if paths.is_empty() { vec![None] } else { paths.iter().map(|path| Some(&**path)).collect() };
    let mut origins = IndexSet::new();
    let mut projects = Vec::new();
    for path in paths {
        let new = project::read(path, &run.options.overrides, &*run.files, run.report)?;
        run.report.stop_if_errors_since(0)?;
        let origin = new[0].origin();
        if origins.insert(run.files.real_path(origin)) {
            keep_views_off(&new, views, run);
            let folder = if new[0].spec.path.is_some() { origin.parent().unwrap_or(origin) } else { origin };
            let files = run.report.require(revisions.around(folder, origin))?;
            let mut faults = Report::default();
            let old = read_if_there(origin, &files, &mut faults);
            projects.push((report_for(&files, base, old, faults, run.report)?, new, files));
        }
    }
    let names = projects.iter().flat_map(|(old, new, _)| new.iter().chain(old)).map(ProjectSheet::name);
    choice.check(IndexSet::<&str>::from_iter(names).iter().copied(), run.report)?;

    let mut pairs = Vec::new();
    for (mut old, mut new, old_files) in projects {
        pick([&mut old, &mut new], choice);
        let build = |sheets: &[ProjectSheet], files: &dyn Files| -> (Result<Vec<BuiltSide>, Stopped>, Report) {
            let mut faults = Report::default();
            (build(sheets, true, files, &mut faults), faults)
        };
        let new_files = &*run.files;
        let ((old, old_faults), (new, new_faults)) =
            parallel::join(|| build(&old, &*old_files), || build(&new, new_files));
        run.report.extend(new_faults.into_diagnostics());
        let new = new?;
        pairs.extend(pair_up(report_for(&old_files, base, old, old_faults, run.report)?, new));
    }
    Ok(pairs)
}

/// A project that the commit lacks has no sheets.
fn read_if_there(origin: &Path, files: &CommitFiles, report: &mut Report) -> Result<Vec<ProjectSheet>, Stopped> {
    if files.has(origin) { project::read(Some(origin), &Overrides::default(), files, report) } else { Ok(Vec::new()) }
}

/// Reports what went wrong with the commit's side. If git failed, the other faults only follow from that. Warnings are
/// left out, since nobody can mend a commit.
fn report_for<T>(
    files: &CommitFiles,
    base: &str,
    result: Result<T, Stopped>,
    faults: Report,
    report: &mut Report,
) -> Result<T, Stopped> {
    report.require(files.check())?;
    let result = faults.stop_if_errors_since(0).and(result);
    let errors = faults.into_diagnostics().into_iter().filter(|fault| fault.level() == Level::Error);
    report.extend(errors.map(|error| error.in_revision(base)));
    result
}
