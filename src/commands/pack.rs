//! Builds sheets and writes what has changed.

use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::Run;
use crate::atlas::Atlas;
use crate::build::{BuiltSheet, Summary};
use crate::diagnostic::{Code, Diagnostic, Stopped, words};
use crate::parallel;
use crate::plan::{Action, Plan, State};
use crate::project::ProjectSheet;
use crate::write::{FolderLock, Transaction, Writer};

/// What happened to one sheet's files.
#[derive(Debug)]
pub struct PackedSheet {
    pub summary: Summary,
    pub written: Vec<PathBuf>,
    pub unchanged: Vec<PathBuf>,
    pub removed: Vec<PathBuf>,
    /// Files that the sheet no longer has, but that may hold someone's work.
    pub left: Vec<PathBuf>,
    pub unexpected: UnexpectedChanges,
}

/// The files of a run, ready to take their places.
pub struct StagedSheets {
    transaction: Transaction,
    packed: Vec<PackedSheet>,
    /// Warnings of moved frames. They are reported only after the commit, since until then nothing has moved.
    warnings: Vec<Diagnostic>,
}

pub fn pack(paths: &[PathBuf], run: &mut Run<'_>) -> Result<Vec<PackedSheet>, Stopped> {
    let sheets = run.open_sheets(paths);
    let lock = lock_folders(&sheets, run)?;
    let built: Vec<BuiltSheet> = run.build_all(&sheets).into_iter().map(|(_, built)| built).collect();
    let planned = plan_all(&built, run);
    let staged = StagedSheets::new(planned, Vec::new(), &lock, run.options.force, run)?;
    parallel::drop_later(Box::new(built));
    staged.commit(run)
}

/// Comes before the sheets are built, since a build reads their old files.
pub fn lock_folders<'s>(
    sheets: impl IntoIterator<Item = &'s ProjectSheet>,
    run: &mut Run<'_>,
) -> Result<FolderLock, Stopped> {
    run.report.require(FolderLock::to_write(sheets.into_iter().flat_map(ProjectSheet::written_folders)))
}

/// A sheet with a fault is reported, and left out.
pub fn plan_all<'s>(sheets: &'s [BuiltSheet], run: &mut Run<'_>) -> Vec<(&'s BuiltSheet, Plan<'s>)> {
    let plans = sheets.iter().zip(run.known.plan_sheets(sheets, run.progress));
    plans.filter_map(|(built, plan)| Some((built, run.report.take(plan)?))).collect()
}

/// Reports each plan that would replace someone's work.
pub fn refuse_to_lose_work(planned: &[(&BuiltSheet, Plan<'_>)], run: &mut Run<'_>) {
    for (built, plan) in planned.iter().filter(|_| !run.options.force) {
        run.report.take(run.known.refuse_without_force(built, plan));
    }
}

/// What the plans would do, with the warnings of moved frames. Fails if the run has had any error, or would lose work.
pub fn describe_all(
    planned: &[(&BuiltSheet, Plan<'_>)],
    rewrites_all: bool,
    run: &mut Run<'_>,
) -> Result<(Vec<PackedSheet>, Vec<Diagnostic>), Stopped> {
    refuse_to_lose_work(planned, run);
    run.report.stop_if_errors_since(0)?;

    let describe = |(built, plan): &(&BuiltSheet, Plan<'_>)| {
        let with_action = |action| plan.paths(|step| step.action(rewrites_all) == action && step.state != State::Left);
        let atlas = plan.steps.iter().rfind(|step| step.output.is_some());
        let has_new_atlas = atlas.is_some_and(|step| step.state.is_stale());
        let old_atlas =
            if has_new_atlas { Atlas::read_sides(&built.old_atlas_path(), &*run.files) } else { Vec::new() };
        PackedSheet {
            summary: built.summary(),
            written: with_action(Action::Write),
            unchanged: with_action(Action::Keep),
            removed: with_action(Action::Remove),
            left: plan.paths(|step| step.state == State::Left),
            unexpected: UnexpectedChanges::of(built, &old_atlas),
        }
    };
    let packed: Vec<PackedSheet> = parallel::map(planned, describe);
    let mut warnings = Vec::new();
    for ((built, _), packed) in planned.iter().zip(&packed) {
        warnings.extend(packed.unexpected.warning(built).map(|warning| built.about(warning)));
    }
    Ok((packed, warnings))
}

impl StagedSheets {
    /// Stages `first`, and then the files of every sheet. Fails if the run has had any error, or would lose work.
    pub fn new<'s>(
        planned: Vec<(&'s BuiltSheet, Plan<'s>)>,
        mut first: Vec<Plan<'s>>,
        lock: &FolderLock,
        rewrites_all: bool,
        run: &mut Run<'_>,
    ) -> Result<Self, Stopped> {
        let (packed, warnings) = describe_all(&planned, rewrites_all, run)?;
        first.extend(planned.into_iter().map(|(_, plan)| plan));
        let writer = Writer { lock, rewrites_all, cache: &run.caches.bands, progress: run.progress };
        Ok(Self { transaction: run.report.require(writer.stage(first))?, packed, warnings })
    }

    pub fn commit(self, run: &mut Run<'_>) -> Result<Vec<PackedSheet>, Stopped> {
        run.report.require(self.transaction.commit())?;
        run.report.extend(self.warnings);
        Ok(self.packed)
    }
}

/// Changes that the user may not have meant, as frame names in the new sheet's order.
#[derive(Debug, Default)]
pub struct UnexpectedChanges {
    pub moved: Vec<String>,
    /// They had art, and are placeholders now.
    pub lost_art: Vec<String>,
}

impl UnexpectedChanges {
    /// `old` is the stored atlas: none if it is lost or unchanged, or both sides of a merge conflict.
    fn of(built: &BuiltSheet, old: &[Atlas]) -> Self {
        let new = &built.sheet.atlas;
        let mut moved: FxHashSet<&str> = FxHashSet::default();
        if let (Some(lock), Some(old_lock)) = (built.sheet.lock(), &built.old_lock) {
            moved.extend(lock.moved_since(old_lock));
        }
        let mut had_art = FxHashSet::default();
        for old in old {
            let placeholders: FxHashSet<&String> = old.placeholders.iter().collect();
            for (name, was) in &old.frames {
                let Some(now) = new.frames.get(name) else { continue };
                if (was.page, was.rect.x, was.rect.y) != (now.page, now.rect.x, now.rect.y) {
                    moved.insert(name);
                }
                if !placeholders.contains(name) {
                    had_art.insert(name);
                }
            }
        }
        Self {
            moved: new.frames.keys().filter(|name| moved.contains(name.as_str())).cloned().collect(),
            lost_art: new.placeholders.iter().filter(|name| had_art.contains(name)).cloned().collect(),
        }
    }

    /// Only a stable layout promises that frames stay, so only there is a move worth a warning.
    fn warning(&self, built: &BuiltSheet) -> Option<Diagnostic> {
        let first = self.moved.first().filter(|_| built.sheet.lock().is_some())?;
        let names: Vec<String> = self.moved.iter().map(|name| words::quoted(name)).collect();
        let message = format!("{} moved: {}", words::count(names.len(), "frame"), words::list(&names, 5));
        let help = "maps that were saved with the old tile ids now show other tiles; update them, or undo the change";
        let warning = Diagnostic::warning(Code::Moved, message);
        Some(warning.in_file(&built.lock_path).for_frame(first).with_help(help))
    }
}
