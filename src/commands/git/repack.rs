//! Packs the sources of a merged commit, and puts the outputs into that commit. The work tree is never read.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{path_in, specs_in};
use crate::build::BuiltSheet;
use crate::commands::Run;
use crate::commands::pack::{PackedSheet, describe_all, plan_all};
use crate::diagnostic::{Diagnostic, Report, Stopped};
use crate::git::{CommitFiles, FileChange, Setup};
use crate::plan::{Action, Plan};
use crate::project::ProjectSheet;

pub enum Repacked {
    Done {
        sheets: Vec<PackedSheet>,
        /// The outputs that the work tree did not get, since they hold something uncommitted.
        held: Vec<String>,
    },
    /// The commit is as git made it, and the report says why.
    Failed { specs: Vec<PathBuf> },
}

/// `None` if the commit needs no change.
pub(super) fn repack(setup: &Setup, head: &str, run: &mut Run<'_>) -> Option<Repacked> {
    let mut report = Report::default();
    let result = report.require(CommitFiles::of(setup.repository.clone(), head)).and_then(|files| {
        let files = Arc::new(files);
        let mut in_commit = Run::on_files(Arc::clone(&files) as _, run.options, run.progress, run.caches, &mut report);
        let result = pack_commit(setup, head, &files, &mut in_commit);
        run.report.require(files.check()).and(result)
    });
    // Lints are for `pack` and `check` to tell of.
    run.report.extend(report.into_diagnostics().into_iter().filter(|found| result.is_err() || !found.is_lint()));
    result.unwrap_or_else(|Stopped| Some(Repacked::Failed { specs: specs_in(setup, &*run.files) }))
}

fn pack_commit(setup: &Setup, head: &str, files: &CommitFiles, run: &mut Run<'_>) -> Result<Option<Repacked>, Stopped> {
    let specs = specs_in(setup, files);
    if specs.is_empty() {
        return Ok(None);
    }
    let sheets = run.open_sheets(&specs);
    let projects = sheets.chunk_by(|a, b| a.shares_project_with(b));
    let committed = projects.filter(|sheets| sheets.iter().any(|sheet| is_committed(sheet, setup, run)));
    let sheets: Vec<_> = committed.flatten().collect();
    let built: Vec<BuiltSheet> = run.build_all(sheets).into_iter().map(|(_, built)| built).collect();
    let mut planned = plan_all(&built, run);
    run.report.require(leave_out_ignored(setup, &mut planned))?;
    let (sheets, warnings) = describe_all(&planned, false, run)?;

    let mut changes = Vec::new();
    for step in planned.iter().flat_map(|(_, plan)| &plan.steps).filter(|step| step.action(false) != Action::Keep) {
        let Some(path) = path_in(setup, &step.path) else { continue };
        let mut blob = None;
        if let Some(output) = &step.output {
            let mut bytes = Vec::new();
            let encoded = output.encode(&run.caches.bands, &mut bytes);
            run.report.require(encoded.map_err(|error| Diagnostic::io("write", &step.path, &error)))?;
            blob = Some(run.report.require(setup.repository.store(&path, &bytes))?);
        }
        changes.push(FileChange { path, blob });
    }
    files.check().map_err(|_| Stopped)?;
    if changes.is_empty() {
        return Ok(None);
    }
    let held = run.report.require(setup.repository.amend(head, &changes))?;
    run.report.extend(warnings);
    Ok(Some(Repacked::Done { sheets, held }))
}

/// A project may commit none of its sheets, or keep them in another repository.
fn is_committed(sheet: &ProjectSheet, setup: &Setup, run: &Run<'_>) -> bool {
    let atlas = sheet.atlas_path();
    let is_tracked =
        |path: String| setup.repository.ask(&["ls-files", "--", &path], b"").is_ok_and(|own| !own.is_empty());
    run.files.has(&atlas) && path_in(setup, &atlas).is_some_and(is_tracked)
}

/// Drops the steps for files that git ignores, or that are outside the work tree.
fn leave_out_ignored(setup: &Setup, planned: &mut [(&BuiltSheet, Plan<'_>)]) -> Result<(), Diagnostic> {
    let written = planned.iter().flat_map(|(_, plan)| plan.paths(|step| step.action(false) == Action::Write));
    let paths: String = written.filter_map(|path| path_in(setup, &path)).map(|path| format!("./{path}\0")).collect();
    let question = ["--no-literal-pathspecs", "check-ignore", "-z", "--stdin"];
    let ignored = FxHashSet::from_iter(setup.repository.ask_paths(&question, paths.as_bytes())?);
    for (_, plan) in planned {
        plan.steps
            .retain(|step| path_in(setup, &step.path).is_some_and(|path| !ignored.contains(&format!("./{path}"))));
    }
    Ok(())
}
