//! Packs a project again whenever one of its inputs changes.
//!
//! The system's events only wake the loop. A [`Survey`] of the inputs then decides whether to build, so an
//! editor's temporary files and the project's own outputs set nothing off.

mod alarm;
mod survey;

use std::path::Path;
use std::time::{Duration, Instant};

pub use alarm::Alarm;

use super::build::Built;
use super::pack::{PackOptions, Packed, pack_all};
use super::{Memory, Options, Project, Run};
use crate::bake::BandStore;
use crate::diagnostic::{Diagnostic, Report};
use crate::progress::Progress;
use survey::{Survey, Targets};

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
            let opened = Project::open(Some(&path), &options.overrides, &mut report).ok();
            let (wanted, is_open) = (targets.updated(opened.as_ref(), &report), opened.is_some());
            project = opened.or(project);
            if std::mem::replace(&mut targets, wanted) != targets {
                built_from = None;
                continue;
            }

            alarm.complain(&mut report);
            let run = &mut Run { options, progress: &progress, memory: &memory, report: &mut report };
            let done = project.as_ref().filter(|_| is_open).and_then(|project| Some((project, pack(project, run)?)));
            let success = done.as_ref().map(|(project, (built, packed))| Success {
                project,
                built,
                packed,
                store: &memory.bands,
            });
            success.iter().for_each(|success| survey.restamp(&success.packed.written));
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

fn pack(project: &Project, run: &mut Run<'_>) -> Option<(Built, Packed)> {
    let mut kept = None;
    let packed = pack_all(std::slice::from_ref(project), PackOptions::default(), run, |built| kept = Some(built));
    kept.zip(packed.ok()?.pop())
}
