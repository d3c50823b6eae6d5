//! Packs a project again whenever one of its inputs changes.
//!
//! The system's events only wake the loop. An [`InputSnapshot`] then decides whether to build, so an editor's
//! temporary files and the project's own outputs start no build.

mod checkout;
mod inputs;
mod watcher;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use watcher::InputWatcher;

use super::pack::{PackedSheet, stage_all};
use super::{Options, Run};
use crate::bake::BandCache;
use crate::build::{BuiltSheet, Caches};
use crate::diagnostic::{Diagnostic, Report};
use crate::fs::{DISK, Files};
use crate::progress::Progress;
use crate::project::{Project, ProjectSheet};
use inputs::{InputSnapshot, NamedInputs, Stamps};

pub struct BuildOutcome<'a> {
    /// `None` if the build failed, and so left the last good sheet in place.
    pub success: Option<BuildSuccess<'a>>,
    pub diagnostics: Vec<Diagnostic>,
    pub took: Duration,
}

pub struct BuildSuccess<'a> {
    pub sheet: &'a ProjectSheet,
    pub built: &'a BuiltSheet,
    pub packed: &'a PackedSheet,
    /// It holds every band of the sheet.
    pub cache: &'a BandCache,
}

/// Runs until `watcher` is told to stop. Fails only if there is no project at `path`.
pub fn watch(
    path: Option<&Path>,
    options: &Options,
    watcher: &mut InputWatcher,
    mut on_build: impl FnMut(BuildOutcome<'_>),
    mut on_wait: impl FnMut(Diagnostic),
) -> Result<(), Diagnostic> {
    let path = Project::locate(path, &DISK)?;
    let inputs = NamedInputs::of_path(&path);
    let mut project =
        WatchedProject { path, options, caches: Caches::persistent(), inputs, sheet: None, built_from: None };
    loop {
        let goes_on = match project.pack_if_changed(watcher, &mut on_build) {
            Ok(()) => watcher.wait(|| project.snapshot().stamps, project.built_from.as_ref()),
            Err(Retry::Now) => true,
            Err(Retry::AfterGit(index)) => checkout::wait_for_git(&index, watcher, &mut on_wait),
        };
        if !goes_on {
            return Ok(());
        }
    }
}

/// What is kept from one build to the next.
struct WatchedProject<'a> {
    path: PathBuf,
    options: &'a Options,
    caches: Caches,
    inputs: NamedInputs,
    /// From the last spec that could be read.
    sheet: Option<ProjectSheet>,
    /// The inputs at the start of the last build. `None` if a build is due.
    built_from: Option<Stamps>,
}

type Written = (BuiltSheet, PackedSheet);

/// A build was given up before it wrote anything.
enum Retry {
    Now,
    /// Git is changing files, and holds this one until it is done.
    AfterGit(PathBuf),
}

impl WatchedProject<'_> {
    fn snapshot(&self) -> InputSnapshot {
        InputSnapshot::take(&self.inputs, self.sheet.as_ref())
    }

    fn pack_if_changed(
        &mut self,
        watcher: &mut InputWatcher,
        on_build: impl FnOnce(BuildOutcome<'_>),
    ) -> Result<(), Retry> {
        let started = Instant::now();
        // Before anything is read, so that a save during the build is seen after it.
        let mut snapshot = self.snapshot();
        if watcher.listen_to(&snapshot.folders) {
            snapshot = self.snapshot();
        }
        if self.built_from.as_ref() == Some(&snapshot.stamps) && !watcher.saw_write_to(&snapshot.stamps) {
            return Ok(());
        }
        self.built_from = None;

        let mut report = Report::default();
        let written = self.pack(&snapshot, &mut report)?;
        report.extend(watcher.take_warning());
        let mut success = None;
        if let (Some(sheet), Some((built, packed))) = (&self.sheet, &written) {
            snapshot.restamp_lock(built);
            success = Some(BuildSuccess { sheet, built, packed, cache: &self.caches.bands });
        }
        snapshot.note_obstacles(&mut self.inputs, &report);
        on_build(BuildOutcome { success, diagnostics: report.into_diagnostics(), took: started.elapsed() });
        if written.is_some() {
            self.caches.sweep();
        }
        self.built_from = Some(snapshot.stamps);
        Ok(())
    }

    /// Reads the spec again, and packs. `None` if that fails; `report` says why.
    fn pack(&mut self, snapshot: &InputSnapshot, report: &mut Report) -> Result<Option<Written>, Retry> {
        // Keep the spec's own path. If the spec goes missing, as in a rebase, its folder must not become a plain one.
        let spec = Project::spec_at(&self.path, &DISK);
        if DISK.has(&spec) {
            self.path = spec;
        }
        let progress = Progress::default();
        let run = &mut Run::new(self.options, &progress, &self.caches, report);
        let opened = run.open(Some(&self.path)).ok().map(|mut project| project.sheets.swap_remove(0));
        let (inputs, is_open) = (self.inputs.updated(opened.as_ref(), run.report), opened.is_some());
        self.sheet = opened.or(self.sheet.take());
        if inputs != self.inputs {
            // The snapshot does not cover the new inputs.
            self.inputs = inputs;
            return Err(Retry::Now);
        }
        if let Some(index) = self.sheet.as_ref().and_then(checkout::busy_index) {
            return Err(Retry::AfterGit(index));
        }
        let Some(sheet) = self.sheet.as_ref().filter(|_| is_open) else { return Ok(None) };

        let mut built = None;
        let Ok(staged) = stage_all(std::slice::from_ref(sheet), run, |new| built = Some(new)) else { return Ok(None) };
        // Another program may have written the lock, or git may have started, during the build.
        if snapshot.has_changed(&sheet.lock_path()) || checkout::busy_index(sheet).is_some() {
            return Err(Retry::Now);
        }
        Ok(built.zip(staged.commit(run).ok().and_then(|mut packed| packed.pop())))
    }
}
