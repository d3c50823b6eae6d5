//! Builds the project from files that are not saved yet.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use crate::build::BuiltSheet;
use crate::commands::Run;
use crate::commands::init::new_project;
use crate::commands::pack::{plan_all, refuse_to_lose_work};
use crate::diagnostic::{Code, Diagnostic, Level, Report, Stopped};
use crate::draft::NewFile;
use crate::edit::{Edit, Subject};
use crate::fs::{Disk, Files, Overlay};
use crate::progress::Progress;
use crate::project::ProjectSheet;
use crate::syntax::name;
use crate::watch::server::Server;
use crate::watch::{BuildOutcome, BuildSuccess, WatchedProject};

/// Gives `look` all the sheets, those that could be built, and what a `pack` would report.
fn with_build<T>(
    files: &[NewFile],
    project: &WatchedProject<'_>,
    look: impl FnOnce(&[ProjectSheet], Vec<(&ProjectSheet, &BuiltSheet)>, Vec<Diagnostic>) -> T,
) -> T {
    let disk: Arc<dyn Files> = Arc::new(Disk::for_one_run());
    let overlay = Overlay::new(disk, files.iter().map(|(path, bytes)| (path.clone(), &bytes[..])));
    let progress = Progress::default();
    let mut report = Report::default();
    let run = &mut Run::on_files(Arc::new(overlay), project.options, &progress, &project.caches, &mut report);
    let sheets = run.open(Some(&project.path)).unwrap_or_default();
    let (sound, built): (Vec<_>, Vec<_>) = run.build_all(&sheets).into_iter().unzip();
    refuse_to_lose_work(&plan_all(&built, run), run);
    look(&sheets, sound.into_iter().zip(&built).collect(), report.into_diagnostics())
}

/// The files of the edit's first attempt that builds and has its effect.
pub(super) fn choose(
    edit: Edit,
    upload: &[u8],
    subject: &Subject<'_>,
    project: &WatchedProject<'_>,
    report: &mut Report,
) -> Result<Vec<NewFile>, Stopped> {
    let proposal = report.require(edit.propose(upload, subject))?;
    let name = subject.sheet.name();
    let image = proposal.image.as_deref();
    let may_stay = |error: &Diagnostic| {
        let is_old =
            project.errors.iter().any(|old| old.message() == error.message() && old.sheets() == error.sheets());
        let is_of_others = !error.sheets().is_empty() && error.sheets().iter().all(|sheet| sheet != name);
        let is_of_other_image =
            image.is_some() && error.subject().or(error.file()) != image && error.kind() != Code::Overwrite;
        is_old && (is_of_others || is_of_other_image)
    };
    let mut reasons = vec![proposal.no_effect];
    for attempt in proposal.attempts {
        let (mut errors, has_effect) = with_build(&attempt, project, |sheets, built, found| {
            let is_held_back = !sheets.is_empty() && built.iter().all(|(sheet, _)| sheet.name() != name);
            let mut meant = built.into_iter().filter(|(sheet, _)| proposal.is_for_any_sheet || sheet.name() == name);
            (found, meant.any(|(sheet, built)| (proposal.has_effect)(sheet, built)) || is_held_back && image.is_some())
        });
        errors.retain(|found| found.level() == Level::Error && !may_stay(found));
        if !errors.is_empty() {
            reasons = errors;
        } else if has_effect {
            return Ok(attempt);
        }
    }
    report.extend(reasons);
    Err(Stopped)
}

/// Shows the sheets that `init`'s draft would give, and gives its files for the page.
pub(super) fn show_draft(project: &WatchedProject<'_>, server: &Server) -> Value {
    let progress = Progress::default();
    let mut report = Report::default();
    let drafted =
        new_project(project.folder(), None, &mut Run::new(project.options, &progress, &project.caches, &mut report));
    let Ok(drafted) = drafted else {
        server.show(&BuildOutcome {
            success: None,
            diagnostics: report.into_diagnostics(),
            took: Duration::ZERO,
            folder: project.folder(),
        });
        return json!([]);
    };
    with_build(&drafted.files, project, |sheets, built, diagnostics| {
        let lints = diagnostics.iter().filter(|found| found.is_lint()).cloned().collect();
        let success = (!built.is_empty()).then(|| BuildSuccess {
            sheets,
            built,
            packed: &[],
            held_back: 0,
            lints,
            cache: &project.caches.bands,
        });
        server.show(&BuildOutcome { success, diagnostics, took: Duration::ZERO, folder: project.folder() });
    });
    drafted.files.iter().map(|(path, bytes)| json!([name::of_file(path), String::from_utf8_lossy(bytes)])).collect()
}
