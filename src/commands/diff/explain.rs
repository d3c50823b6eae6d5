//! `check`, with how each stale sheet differs from the built one, and the reports that say so.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::draw_views;
use crate::atlas::{Atlas, AtlasFrame, AtlasPage};
use crate::bake::BandCache;
use crate::build::{BuiltSheet, Content, Output};
use crate::codec::png;
use crate::commands::Run;
use crate::commands::check::{CheckedSheet, StaleFile, check};
use crate::diagnostic::{Report, Stopped, words};
use crate::diff::{
    Change, Comparison, Diff, RepackAdvice, Snapshot, StaleSheet, StoredSheet, is_report_of_run, markdown,
    title_of_report,
};
use crate::fs::{Files, real_path};
use crate::plan::{Plan, State};
use crate::project::ProjectSheet;
use crate::syntax::name;

const REPORT_ENDINGS: [&str; 3] = ["png", "html", "md"];

#[derive(Default)]
pub struct CheckReport {
    pub sheets: Vec<ExplainedSheet>,
    /// The old reports of sheets that are now up to date.
    pub removed: Vec<PathBuf>,
}

pub struct ExplainedSheet {
    pub checked: CheckedSheet,
    /// From the written sheet to the built one, if a file is stale and the written sheet can be read.
    pub diff: Option<Diff>,
    /// The report's files.
    pub saved: Vec<PathBuf>,
}

/// `arguments` are this run's paths and flags, as `pack` would take them.
/// With `report_folder`, saves the picture, page and Markdown of each stale sheet there, and removes those of the rest.
pub fn check_and_explain(
    paths: &[PathBuf],
    arguments: &str,
    report_folder: Option<&Path>,
    run: &mut Run<'_>,
) -> Result<CheckReport, Stopped> {
    let opened = run.open_sheets(paths);
    let mut sheets = Vec::new();
    let mut up_to_date = Vec::new();
    let mut report_files = Vec::new();
    let mut report_names = FxHashSet::default();
    let checked = check(&opened, run, |checked, built, plan, run| {
        if checked.stale.is_empty() {
            up_to_date.push(built.sheet.name.clone());
            sheets.push(ExplainedSheet { checked, diff: None, saved: Vec::new() });
            return Ok(());
        }
        let title = words::slashed(&built.atlas_path());
        let (compared, lost_sets) = compare_with_written(&title, built, &checked.stale, &*run.files).unzip();
        let lost_sets = lost_sets.unwrap_or_default();
        let is_compared = compared.is_some();
        let nothing = Snapshot::empty;
        let mut comparison =
            run.report.require(compared.map_or_else(|| Comparison::new(title, nothing(), nothing()), Ok))?;
        let advice = advice(arguments, &[&checked]);
        comparison.stale = Some(StaleSheet { files: describe(&checked.stale), advice, is_compared, lost_sets });
        let mut comparisons = vec![comparison];

        let mut saved = Vec::new();
        if let Some(folder) = report_folder {
            comparisons.extend(compare_painted_files(built, plan, &*run.files));
            saved = report_paths(folder, &built.sheet.name, &mut report_names).to_vec();
            let [image, page, text] = [0, 1, 2].map(|index| saved[index].clone());
            report_files.push(Output::document(text, markdown(&comparisons) + "\n"));
            report_files.extend(run.report.require(draw_views(&comparisons, Some(image), Some(page)))?);
        }
        let diff = is_compared.then(|| comparisons.swap_remove(0).diff);
        sheets.push(ExplainedSheet { checked, diff, saved });
        Ok(())
    });
    if let (Err(Stopped), Some(folder)) = (&checked, report_folder) {
        // A reviewer would take them for the reports of this run.
        run.save(Vec::new(), &earlier_reports(folder, &opened, arguments, &*run.files))?;
    }
    checked?;

    let Some(folder) = report_folder else { return Ok(CheckReport { sheets, removed: Vec::new() }) };
    let atlases: FxHashSet<PathBuf> = sheets.iter().map(|sheet| real_path(&sheet.checked.summary.atlas)).collect();
    let mut unwanted = Vec::new();
    for name in up_to_date {
        let paths = report_paths(folder, &name, &mut report_names);
        // Another project's run may have saved a report to the same folder, for a sheet of the same name.
        let subject = run.files.read_bytes(&paths[2]).ok().and_then(|old| title_of_report(&old)).map(PathBuf::from);
        if !subject.is_some_and(|atlas| run.files.exists(&atlas) && !atlases.contains(&real_path(&atlas))) {
            unwanted.extend(paths);
        }
    }
    // Only now, because the report may go to a folder that `check` had locked.
    Ok(CheckReport { sheets, removed: run.save(report_files, &unwanted)? })
}

/// The reports of these sheets. A broken spec gives no sheets, so those of the same paths and flags count too.
fn earlier_reports(folder: &Path, sheets: &[ProjectSheet], arguments: &str, files: &dyn Files) -> Vec<PathBuf> {
    let atlases: FxHashSet<PathBuf> = sheets.iter().map(|sheet| real_path(&sheet.atlas_path())).collect();
    let is_of_this_run = |name: &String| {
        let Ok(report) = files.read_bytes(&folder.join(name)) else { return false };
        let Some(atlas) = title_of_report(&report).map(PathBuf::from) else { return false };
        atlases.contains(&real_path(&atlas)) || files.exists(&atlas) && is_report_of_run(&report, arguments)
    };
    let names = files.names_in(folder).into_iter().filter(|name| name.ends_with("-diff.md")).filter(is_of_this_run);
    names.flat_map(|name| REPORT_ENDINGS.map(|ending| folder.join(&name).with_extension(ending))).collect()
}

/// What to do about some sheets of one run.
pub fn advice(arguments: &str, sheets: &[&CheckedSheet]) -> RepackAdvice {
    let refused = sheets.first().map_or(&[][..], |sheet| &sheet.refused_in_run);
    let (painted, others): (Vec<_>, Vec<_>) = refused.iter().partition(|file| file.state == State::Painted);
    let paths = |files: Vec<&StaleFile>| files.iter().map(|file| words::slashed(&file.path)).collect();
    let command = if painted.is_empty() { "pack" } else { "adopt" };
    RepackAdvice {
        command: format!("bakesheet {command}{arguments}{}", if others.is_empty() { "" } else { " --force" }),
        painted: paths(painted),
        forced: paths(others),
        has_lfs_pointers: sheets.iter().flat_map(|sheet| &sheet.stale).any(|file| file.state == State::LfsPointer),
    }
}

/// The unusual files come first, since a report cuts a long list short.
fn describe(stale: &[StaleFile]) -> Vec<Change> {
    let is_usual = |file: &&StaleFile| matches!(file.state, State::Missing | State::Differs | State::LeftOver);
    let (usual, unusual): (Vec<_>, Vec<_>) = stale.iter().partition(is_usual);
    let change = |file: &StaleFile| Change { name: words::slashed(&file.path), detail: file.state.reason().to_owned() };
    unusual.into_iter().chain(usual).map(change).collect()
}

/// The paint on loose files, which no page shows. Each file is compared as a frame that is named by its path.
fn compare_painted_files(built: &BuiltSheet, plan: &Plan<'_>, files: &dyn Files) -> Option<Comparison<'static>> {
    let mut sides: [(Atlas, FxHashMap<String, Vec<u8>>); 2] = Default::default();
    for step in plan.steps.iter().filter(|step| step.state == State::Painted) {
        let Some(output @ Output { content: Content::Image(..), .. }) = &step.output else { continue };
        let mut unpainted = Vec::new();
        output.encode(&BandCache::default(), &mut unpainted).ok()?;
        let painted = files.read_bytes(&step.path).ok()?;
        let (Ok(painted_size), Ok(unpainted_size)) = (png::size(&painted), png::size(&unpainted)) else { continue };
        let name = words::slashed(&step.path);
        for ((atlas, images), (file, size)) in
            sides.iter_mut().zip([(painted, painted_size), (unpainted, unpainted_size)])
        {
            let frame = AtlasFrame { page: atlas.pages.len(), rect: size.at(0, 0), ..AtlasFrame::default() };
            atlas.frames.insert(name.clone(), frame);
            atlas.pages.push(AtlasPage { image: name.clone(), size, ..AtlasPage::default() });
            images.insert(name.clone(), file);
        }
    }
    let [old, new] = sides.map(|(atlas, images)| {
        Snapshot::stored(
            atlas,
            &built.atlas_path(),
            Box::new(move |file| Ok(images.get(file).cloned().unwrap_or_default())),
        )
    });
    let title = format!("the loose files of {}", words::slashed(&built.atlas_path()));
    Comparison::new(title, old, new).ok().filter(|compared| !compared.diff.is_empty())
}

/// Also gives the [`lost_sets`]. `None` if the written atlas or base image cannot be used.
fn compare_with_written<'a>(
    title: &str,
    built: &'a BuiltSheet,
    stale: &[StaleFile],
    files: &'a dyn Files,
) -> Option<(Comparison<'a>, Vec<String>)> {
    let mut old = StoredSheet::open(&built.old_atlas_path(), files, &mut Report::default()).ok()?;
    old.find_variants_of(&built.sheet.atlas);
    let mut new = Snapshot::built(built.sheet.view());
    // Both sides do without a set whose image is lost, or it would count as new.
    let lost_sets = lost_sets(&old.atlas, built, stale, files);
    for lost in &lost_sets {
        for page in old.atlas.pages.iter_mut().chain(&mut new.atlas.to_mut().pages) {
            page.variants.retain(|name, _| name != lost);
            page.companions.retain(|name, _| name != lost);
        }
    }
    Some((Comparison::new(title.to_owned(), old.into_snapshot(), new).ok()?, lost_sets))
}

/// The variants and companions of the written atlas that have an image which cannot be read.
fn lost_sets(old: &Atlas, built: &BuiltSheet, stale: &[StaleFile], files: &dyn Files) -> Vec<String> {
    let mut lost = Vec::new();
    for (name, file) in old.pages.iter().flat_map(|page| page.variants.iter().chain(&page.companions)) {
        let path = built.path(file);
        let may_be_lost = stale.iter().any(|file| file.path == path) || !files.exists(&path);
        if may_be_lost
            && !lost.contains(name)
            && !files.read_bytes(&path).is_ok_and(|bytes| png::decode(&bytes).is_ok())
        {
            lost.push(name.clone());
        }
    }
    lost
}

/// `sheet-diff.png` and so on, numbered if several sheets have one name.
fn report_paths(folder: &Path, sheet: &str, taken: &mut FxHashSet<String>) -> [PathBuf; 3] {
    let stem = name::first_free(&sheet.replace('/', "-"), "-", |stem| taken.insert(name::folded(stem)));
    REPORT_ENDINGS.map(|extension| folder.join(format!("{stem}-diff.{extension}")))
}
