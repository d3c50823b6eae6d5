//! Packs a project again whenever one of its inputs changes.
//!
//! The system's events only wake the loop. A [`InputSnapshot`] of the inputs then decides whether to build, so an
//! editor's temporary files and the project's own outputs set nothing off.

mod checkout;
mod inputs;
mod watcher;

use std::path::Path;
use std::time::{Duration, Instant};

pub use watcher::InputWatcher;

use super::pack::{Packed, stage_all};
use super::{Options, Run};
use crate::bake::BandCache;
use crate::build::{BuiltSheet, Caches};
use crate::diagnostic::{Diagnostic, Report};
use crate::fs::DISK;
use crate::progress::Progress;
use crate::project::{Project, ProjectSheet};
use inputs::{InputSnapshot, NamedInputs};

/// What one build came to.
pub struct Outcome<'a> {
    /// `None` if it failed, and so left the last good sheet in place.
    pub success: Option<Success<'a>>,
    pub diagnostics: Vec<Diagnostic>,
    pub took: Duration,
}

pub struct Success<'a> {
    pub project: &'a ProjectSheet,
    pub built: &'a BuiltSheet,
    pub packed: &'a Packed,
    /// It holds every band of the sheet.
    pub cache: &'a BandCache,
}

/// Runs until `alarm` is told to stop. Fails only if there is no project at `path`.
pub fn watch(
    path: Option<&Path>,
    options: &Options,
    watcher: &mut InputWatcher,
    mut on_build: impl FnMut(Outcome<'_>),
    mut on_wait: impl FnMut(Diagnostic),
) -> Result<(), Diagnostic> {
    let mut path = Project::locate(path, &DISK)?;
    let (caches, progress) = (Caches::persistent(), Progress::default());
    let (mut inputs, mut project, mut built_from) = (NamedInputs::of_path(&path), None, None);
    loop {
        let started = Instant::now();
        // Before anything is read, so that a save during the build is seen after it.
        let mut snapshot = InputSnapshot::take(&inputs, project.as_ref());
        if watcher.cover(&snapshot.folders) {
            snapshot = InputSnapshot::take(&inputs, project.as_ref());
        }
        if built_from.as_ref() != Some(&snapshot.stamps) || watcher.saw_write_to(&snapshot.stamps) {
            let mut report = Report::default();
            // A spec that goes missing, as in a rebase, must not turn its folder into a plain one.
            path = Some(Project::spec_at(&path, &DISK)).filter(|spec| spec.symlink_metadata().is_ok()).unwrap_or(path);
            let run = &mut Run::new(options, &progress, &caches, &mut report);
            let opened = run.open(Some(&path)).ok().map(|mut project| project.sheets.swap_remove(0));
            let (wanted, is_open) = (inputs.updated(opened.as_ref(), run.report), opened.is_some());
            project = opened.or(project);
            if std::mem::replace(&mut inputs, wanted) != inputs {
                built_from = None;
                continue;
            }

            if let Some(index) = project.as_ref().and_then(checkout::busy_index) {
                if !wait_for_git(&index, watcher, &mut on_wait) {
                    return Ok(());
                }
                built_from = None;
                continue;
            }
            let mut done = None;
            if let Some(project) = project.as_ref().filter(|_| is_open) {
                match pack(project, &snapshot, run) {
                    Packing::Done(built, packed) => done = Some((project, (built, packed))),
                    Packing::Failed => {}
                    Packing::Overtaken => {
                        built_from = None;
                        continue;
                    }
                }
            }
            watcher.complain(&mut report);
            let success = done.as_ref().map(|(project, (built, packed))| Success {
                project,
                built,
                packed,
                cache: &caches.bands,
            });
            if let Some(success) = &success {
                snapshot.restamp_lock(success.built);
            }
            snapshot.note_obstacles(&mut inputs, &report);
            on_build(Outcome { success, diagnostics: report.into_diagnostics(), took: started.elapsed() });
            if done.is_some() {
                caches.sweep();
            }
            built_from = Some(snapshot.stamps);
        }
        if !watcher.wait(|| InputSnapshot::take(&inputs, project.as_ref()).stamps, built_from.as_ref()) {
            return Ok(());
        }
    }
}

enum Packing {
    Done(Box<BuiltSheet>, Box<Packed>),
    Failed,
    /// Something else wrote the lock, or git started, during the build. Nothing was written.
    Overtaken,
}

fn pack(project: &ProjectSheet, snapshot: &InputSnapshot, run: &mut Run<'_>) -> Packing {
    let mut built = None;
    let Ok(staged) = stage_all(std::slice::from_ref(project), run, |staged| built = Some(staged)) else {
        return Packing::Failed;
    };
    if snapshot.has_changed(&project.lock_path()) || checkout::busy_index(project).is_some() {
        return Packing::Overtaken;
    }
    match (built, staged.commit(run).ok().and_then(|mut packed| packed.pop())) {
        (Some(built), Some(packed)) => Packing::Done(Box::new(built), Box::new(packed)),
        _ => Packing::Failed,
    }
}

/// Returns false when it is time to stop.
fn wait_for_git(index: &Path, watcher: &mut InputWatcher, on_wait: &mut impl FnMut(Diagnostic)) -> bool {
    /// Most git commands are done sooner, and are not worth a word.
    const QUIET_WAIT: Duration = Duration::from_secs(2);
    let (started, mut has_told) = (Instant::now(), false);
    while index.exists() {
        if !has_told && started.elapsed() > QUIET_WAIT {
            on_wait(checkout::waiting_notice(index));
            has_told = true;
        }
        if !watcher.pause() {
            return false;
        }
    }
    true
}
