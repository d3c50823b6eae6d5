//! Builds projects and tells what `pack` would do. Changes no output.

use std::path::PathBuf;
use std::sync::Arc;

use super::Run;
use super::pack::plan_all;
use crate::build::{BuiltSheet, Summary};
use crate::diagnostic::Stopped;
use crate::plan::{Plan, State};
use crate::project::ProjectSheet;
use crate::write::FolderLock;

#[derive(Debug)]
pub struct CheckedSheet {
    pub summary: Summary,
    pub stale: Vec<StaleFile>,
    /// The files that `pack` replaces only with `--force`, in any sheet of the run. One of them stops the whole `pack`.
    pub refused_in_run: Arc<[StaleFile]>,
}

#[derive(Clone, Debug)]
pub struct StaleFile {
    pub path: PathBuf,
    pub state: State,
}

/// Calls `on_sheet` with each sheet's result, while no other run can write to the sheet's folder.
pub fn check(
    sheets: &[ProjectSheet],
    run: &mut Run<'_>,
    mut on_sheet: impl FnMut(CheckedSheet, &BuiltSheet, &Plan<'_>, &mut Run<'_>) -> Result<(), Stopped>,
) -> Result<(), Stopped> {
    let _folders = FolderLock::to_read(sheets.iter().map(ProjectSheet::out));
    let built: Vec<BuiltSheet> = run.build_all(sheets).into_iter().map(|(_, built)| built).collect();
    let planned = plan_all(&built, run);
    let refused: Arc<[_]> = planned.iter().flat_map(|(_, plan)| files_that(State::needs_force, plan)).collect();
    for (built, plan) in &planned {
        let stale = files_that(State::is_stale, plan);
        on_sheet(
            CheckedSheet { summary: built.summary(), stale, refused_in_run: Arc::clone(&refused) },
            built,
            plan,
            run,
        )?;
    }
    run.report.stop_if_broken()
}

fn files_that(is_meant: fn(State) -> bool, plan: &Plan<'_>) -> Vec<StaleFile> {
    let steps = plan.steps.iter().filter(|step| is_meant(step.state));
    steps.map(|step| StaleFile { path: step.path.clone(), state: step.state }).collect()
}
