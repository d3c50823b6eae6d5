//! Packs a project again whenever one of its inputs changes.
//!
//! The system's events only wake the loop. A [`Survey`] of the inputs then decides whether to build, so an
//! editor's temporary files and the project's own outputs set nothing off.

mod checkout;
mod inputs;
mod watcher;

use std::path::Path;
use std::time::{Duration, Instant};

pub use watcher::Alarm;

use super::build::Built;
use super::pack::{Packed, stage_all};
use super::{Memory, Options, Project, Run};
use crate::bake::BandStore;
use crate::diagnostic::{Diagnostic, Report};
use crate::progress::Progress;
use inputs::{Survey, Targets};

/// What one build came to.
pub struct Outcome<'a> {
    /// `None` if it failed, and so left the last good sheet in place.
    pub success: Option<Success<'a>>,
    pub diagnostics: Vec<Diagnostic>,
    pub took: Duration,
}

pub struct Success<'a> {
    pub project: &'a Project,
    pub built: &'a Built,
    pub packed: &'a Packed,
    /// It holds every band of the sheet.
    pub store: &'a BandStore,
}

/// Runs until `alarm` is told to stop. Fails only if there is no project at `path`.
pub fn watch(
    path: Option<&Path>,
    options: &Options,
    alarm: &mut Alarm,
    mut on_build: impl FnMut(Outcome<'_>),
    mut on_wait: impl FnMut(Diagnostic),
) -> Result<(), Diagnostic> {
    let mut path = Project::locate(path)?;
    let (memory, progress) = (Memory::lasting(), Progress::default());
    let (mut targets, mut project, mut built_from) = (Targets::of_path(&path), None, None);
    loop {
        let started = Instant::now();
        // Before anything is read, so that a save during the build is seen after it.
        let mut survey = Survey::take(&targets, project.as_ref());
        if alarm.cover(&survey.folders) {
            survey = Survey::take(&targets, project.as_ref());
        }
        if built_from.as_ref() != Some(&survey.stamps) || alarm.saw_write_to(&survey.stamps) {
            let mut report = Report::default();
            // A spec that goes missing, as in a rebase, must not turn its folder into a plain one.
            path = Some(Project::spec_at(&path)).filter(|spec| spec.symlink_metadata().is_ok()).unwrap_or(path);
            let run = &mut Run::new(options, &progress, &memory, &mut report);
            let opened = Project::open(Some(&path), run).ok();
            let (wanted, is_open) = (targets.updated(opened.as_ref(), run.report), opened.is_some());
            project = opened.or(project);
            if std::mem::replace(&mut targets, wanted) != targets {
                built_from = None;
                continue;
            }

            if let Some(index) = project.as_ref().and_then(checkout::busy_index) {
                if !wait_for_git(&index, alarm, &mut on_wait) {
                    return Ok(());
                }
                built_from = None;
                continue;
            }
            let mut done = None;
            if let Some(project) = project.as_ref().filter(|_| is_open) {
                match pack(project, &survey, run) {
                    Packing::Done(built, packed) => done = Some((project, (built, packed))),
                    Packing::Failed => {}
                    Packing::Overtaken => {
                        built_from = None;
                        continue;
                    }
                }
            }
            alarm.complain(&mut report);
            let success = done.as_ref().map(|(project, (built, packed))| Success {
                project,
                built,
                packed,
                store: &memory.bands,
            });
            if let Some(success) = &success {
                survey.restamp_lock(success.built);
            }
            survey.note_obstacles(&mut targets, &report);
            on_build(Outcome { success, diagnostics: report.into_diagnostics(), took: started.elapsed() });
            if done.is_some() {
                memory.sweep();
            }
            built_from = Some(survey.stamps);
        }
        if !alarm.wait(|| Survey::take(&targets, project.as_ref()).stamps, built_from.as_ref()) {
            return Ok(());
        }
    }
}

enum Packing {
    Done(Box<Built>, Box<Packed>),
    Failed,
    /// Something else wrote the lock, or git started, during the build. Nothing was written.
    Overtaken,
}

fn pack(project: &Project, survey: &Survey, run: &mut Run<'_>) -> Packing {
    let mut built = None;
    let Ok(staged) = stage_all(std::slice::from_ref(project), run, |staged| built = Some(staged)) else {
        return Packing::Failed;
    };
    if survey.has_changed(&project.lock_path()) || checkout::busy_index(project).is_some() {
        return Packing::Overtaken;
    }
    match (built, staged.commit(run).ok().and_then(|mut packed| packed.pop())) {
        (Some(built), Some(packed)) => Packing::Done(Box::new(built), Box::new(packed)),
        _ => Packing::Failed,
    }
}

/// Returns false when it is time to stop.
fn wait_for_git(index: &Path, alarm: &mut Alarm, on_wait: &mut impl FnMut(Diagnostic)) -> bool {
    /// Most git commands are done sooner, and are not worth a word.
    const QUIET_WAIT: Duration = Duration::from_secs(2);
    let (started, mut has_told) = (Instant::now(), false);
    while index.exists() {
        if !has_told && started.elapsed() > QUIET_WAIT {
            on_wait(checkout::waiting_notice(index));
            has_told = true;
        }
        if !alarm.pause() {
            return false;
        }
    }
    true
}
