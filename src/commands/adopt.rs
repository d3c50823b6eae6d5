//! Saves the paint on sheets as art, and packs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::Run;
use super::pack::{PackedSheet, StagedSheets, lock_folders, plan_all};
use super::save::named_file;
use crate::adopt::{Adoption, ArtFile, Request};
use crate::build::{BuiltSheet, Output};
use crate::codec::png::banded::encode;
use crate::diagnostic::{Code, Diagnostic, Level, Report, Stopped, words};
use crate::fs::{Overlay, real_path};
use crate::plan::{Plan, State, Step};
use crate::project::{ProjectSheet, SheetChoice};

#[derive(Default)]
pub struct Adopted {
    pub frames: Vec<String>,
    /// Under `source`.
    pub saved: Vec<PathBuf>,
    pub sheets: Vec<PackedSheet>,
}

/// `frames` is as in [`Request::frames`]. The art and the sheets are written together, or not at all.
/// `before_saving` is told of each art file, and may refuse it.
pub fn adopt(
    paths: &[PathBuf],
    frames: &[String],
    before_saving: &mut dyn FnMut(&Path) -> Result<(), Diagnostic>,
    run: &mut Run<'_>,
) -> Result<Adopted, Stopped> {
    let sheets = run.open_sheets(paths);
    let lock = lock_folders(&sheets, run)?;
    let adoptions = find_paint(&sheets, &Request { frames, force: run.options.force }, run)?;
    let adopted: Vec<String> = adoptions.iter().flat_map(|one| &one.drawings).map(|one| one.name.clone()).collect();
    for pattern in frames {
        let choice = SheetChoice::new(std::slice::from_ref(pattern));
        if !adopted.iter().any(|name| choice.includes(name)) {
            let message = format!("no frame that matches {} was painted on", words::quoted(pattern));
            let help = "leave out `--frame` to see which frames differ";
            return Err(run.report.stop(Diagnostic::error(Code::UnknownFrame, message).with_help(help)));
        }
    }
    let art_files = run.report.require(each_once(&adoptions))?;
    run.report.require(art_files.iter().try_for_each(|file| before_saving(&file.path)))?;

    let encoded: Vec<Vec<u8>> = art_files.iter().map(|file| encode(&file.image)).collect();
    let files = Arc::clone(&run.files);
    let added = art_files.iter().zip(&encoded).map(|(file, bytes)| (file.path.clone(), &bytes[..]));
    run.files = Arc::new(Overlay::new(Arc::clone(&files), added));
    let built: Vec<BuiltSheet> = run.build_all(&sheets).into_iter().map(|(_, built)| built).collect();
    run.files = files;
    run.report.stop_if_errors_since(0)?;
    for (adoption, built) in adoptions.iter().zip(&built) {
        run.report.require(adoption.verify(&built.sheet.art, &art_files).map_err(|error| built.about(error)))?;
    }

    let mut art = Plan::default();
    for file in &art_files {
        let path = named_file(&file.path);
        let output = Some(Output::art(path.clone(), &file.image));
        art.steps.push(Step { path, output, state: State::Differs, stamp: file.stamp });
    }
    let art_folders = art.steps.iter().filter_map(|step| step.path.parent());
    let art_folders: Vec<String> = art_folders.map(|folder| words::slashed(&real_path(folder))).collect();
    let mut planned = plan_all(&built, run);
    for ((_, plan), adoption) in planned.iter_mut().zip(&adoptions) {
        let taken: FxHashMap<&Path, _> = adoption.images.iter().map(|(path, stamp)| (&**path, *stamp)).collect();
        for step in plan.steps.iter_mut().filter(|step| taken.get(&*step.path) == Some(&step.stamp)) {
            step.state = match step.state {
                State::Painted | State::Foreign => State::Differs,
                State::Left => State::LeftOver,
                other => other,
            };
        }
        if let Some(journal) = &mut plan.journal {
            journal.content.folders.extend(art_folders.iter().cloned());
        }
    }
    let sheets = StagedSheets::new(planned, vec![art], &lock, false, run)?.commit(run)?;
    Ok(Adopted { frames: adopted, saved: art_files.iter().map(|file| file.path.clone()).collect(), sheets })
}

/// One for each sheet. The lints of this build are not reported, since the paint may mend them.
fn find_paint(sheets: &[ProjectSheet], request: &Request<'_>, run: &mut Run<'_>) -> Result<Vec<Adoption>, Stopped> {
    let mut report = Report::default();
    let mut before = Run::new(run.options, run.progress, run.caches, &mut report);
    let built: Vec<BuiltSheet> = before.build_all(sheets).into_iter().map(|(_, built)| built).collect();
    let planned = plan_all(&built, &mut before);
    run.report
        .extend(report.into_diagnostics().into_iter().filter(|one| one.level() == Level::Error && !one.is_lint()));
    run.report.stop_if_errors_since(0)?;

    let mut adoptions = Vec::new();
    for (sheet, (built, plan)) in sheets.iter().zip(&planned) {
        let adoption = Adoption::new(sheet, built, plan, request, &*run.files);
        adoptions.extend(run.report.take(adoption.map_err(|error| built.about(error))));
    }
    run.report.stop_if_errors_since(0).map(|()| adoptions)
}

/// Several sheets may show one frame.
fn each_once(adoptions: &[Adoption]) -> Result<Vec<&ArtFile>, Diagnostic> {
    let mut by_path = IndexMap::new();
    for file in adoptions.iter().flat_map(|adoption| &adoption.files) {
        if by_path.entry(real_path(&file.path)).or_insert(file).image != file.image {
            let message = format!("{} would be saved twice, with different paint", words::path(&file.path));
            let help = "take one of them with `--sheet` or `--frame`";
            return Err(Diagnostic::error(Code::Adopt, message).in_file(&file.path).with_help(help));
        }
    }
    Ok(by_path.into_values().collect())
}
