//! Pairs the two things that the user names. Each is a written sheet, a project or an art file.

use std::path::Path;

use indexmap::IndexSet;

use super::built::{build, pair_up, pick};
use super::{Pair, Side, ViewPaths, art, keep_views_off};
use crate::codec::file::{FileKind, file_kind};
use crate::codec::signature;
use crate::commands::Run;
use crate::diagnostic::{Code, Diagnostic, Report, Stopped, words};
use crate::diff::{StoredSheet, is_null_device, pair_stored};
use crate::fs::{DISK, Files};
use crate::parallel;
use crate::project::{self, ProjectSheet, SheetChoice};
use crate::raster::Size;
use crate::spec::{FILE_NAME, Overrides, file_keys};
use crate::syntax::{JsonNode, json, name};

enum Named {
    /// `None` for a still PNG that has no atlas.
    Stored(Option<Box<StoredSheet<'static>>>),
    Project(Vec<ProjectSheet>),
    Art(FileKind),
}

pub fn pairs(
    paths: [&Path; 2],
    cell: Option<Size>,
    views: ViewPaths<'_>,
    run: &mut Run<'_>,
) -> Result<Vec<Pair>, Stopped> {
    // A saved view must not replace a file of the nearest project either.
    if views.image.or(views.html).or(views.pictures).is_some()
        && let Ok(nearest) = project::open(None, &run.options.overrides, &*run.files, &mut Report::default())
    {
        keep_views_off(&nearest, views, run);
    }
    let mut sides = Vec::new();
    let open = |path| {
        let mut faults = Report::default();
        (open(path, &mut faults), faults)
    };
    for (side, faults) in parallel::map(paths, open) {
        run.report.extend(faults.into_diagnostics());
        if let Ok(Named::Project(sheets)) = &side {
            keep_views_off(sheets, views, run);
        }
        sides.push(side);
    }
    let (old, new) = (sides.remove(0)?, sides.remove(0)?);
    run.report.stop_if_errors_since(0)?;
    let choice = SheetChoice::new(&run.options.sheets);
    check_choice([&old, &new], &choice, run)?;

    let path = paths[usize::from(!is_null_device(paths[1]))];
    let alone = |sides| vec![Pair { path: path.to_owned(), sheet: None, sides }];
    let files = &*run.files;
    match (old, new) {
        (Named::Stored(old), Named::Stored(new)) => {
            let both = pair_stored(paths, [old, new].map(|side| side.map(|side| *side)), cell, &DISK, run.report)?;
            run.report.extend(both[0].warning_if_shared_with(&both[1], files));
            Ok(alone(both.map(Side::stored)))
        }
        (Named::Project(mut old), Named::Project(mut new)) => {
            pick([&mut old, &mut new], &choice);
            let [old, new] = [old, new].map(|sheets| build(&sheets, false, files, run.report));
            Ok(pair_up(old?, new?))
        }
        (Named::Project(sheets), new) => against_project(sheets, 0, new, paths[1], &choice, run),
        (old, Named::Project(sheets)) => against_project(sheets, 1, old, paths[0], &choice, run),
        (old, new) => {
            let are_both_art = [&old, &new].iter().all(|side| !matches!(side, Named::Stored(Some(_))));
            let new_art = are_both_art.then_some(paths[1]);
            let [old, new] = [(old, paths[0]), (new, paths[1])].map(|(side, path)| side.into_side(path, new_art, run));
            Ok(alone([old?, new?]))
        }
    }
}

/// It reads the disk, and not the run's files: a comparison can read images after the run has ended.
fn open(path: &Path, report: &mut Report) -> Result<Named, Stopped> {
    let project =
        |report: &mut Report| project::read(Some(path), &Overrides::default(), &DISK, report).map(Named::Project);
    if is_null_device(path) {
        return Ok(Named::Stored(Some(Box::new(StoredSheet::empty()))));
    }
    if DISK.is_folder(path).unwrap_or(false) || name::of_file(path) == FILE_NAME {
        return project(report);
    }
    match file_kind(path) {
        Some(FileKind::Png) => {
            let stored = StoredSheet::for_image(path, &DISK, report)?;
            let count_frames = || FileKind::Png.measure(&DISK.read_bytes(path).ok()?).ok().map(|(_, frames)| frames);
            let is_animated = stored.is_none() && count_frames() > Some(1);
            return Ok(if is_animated { Named::Art(FileKind::Png) } else { Named::Stored(stored.map(Box::new)) });
        }
        Some(kind) => return Ok(Named::Art(kind)),
        None => {}
    }
    let mut faults = Report::default();
    let stored = StoredSheet::open(path, &DISK, &mut faults);
    if stored.is_err() {
        if is_spec(path) {
            return project(report);
        }
        // Such as `hero.aseprite.bak`.
        if let Some(kind) = DISK.read_bytes(path).ok().and_then(|bytes| signature::kind_of(&bytes)) {
            return Ok(Named::Art(kind));
        }
    }
    report.extend(faults.into_diagnostics());
    Ok(Named::Stored(Some(Box::new(stored?))))
}

/// For a file that did not open as an atlas. It may still be one, with a fault.
fn is_spec(path: &Path) -> bool {
    let root = DISK.read_json_text(path).ok().and_then(|text| json::parse(&text, &mut Report::default()).ok());
    let Some(root) = root.filter(|root| root.get("meta").is_none()) else { return false };
    let Ok(members) = root.members() else { return false };
    let is_placed = |frame: &JsonNode| ["x", "frame"].iter().any(|key| frame.get(key).is_some());
    let has_placed_frames = root.get("frames").is_some_and(|frames| {
        let by_name = frames.members().unwrap_or_default().iter().map(|(_, frame)| frame);
        by_name.chain(frames.list().unwrap_or_default()).any(is_placed)
    });
    !has_placed_frames && (members.is_empty() || file_keys().iter().any(|key| root.get(key.name).is_some()))
}

fn check_choice(sides: [&Named; 2], choice: &SheetChoice, run: &mut Run<'_>) -> Result<(), Stopped> {
    let mut names = IndexSet::new();
    for side in sides {
        if let Named::Project(sheets) = side {
            names.extend(sheets.iter().map(ProjectSheet::name));
        }
    }
    if names.is_empty() && !run.options.sheets.is_empty() {
        let error = Diagnostic::error(Code::Conflict, "`--sheet` picks a sheet of a spec, but neither side is one");
        return Err(run.report.stop(error.with_help("leave it out")));
    }
    choice.check(names.iter().copied(), run.report)
}

/// The project is on the side `side`. The one sheet on the other side, at `path`, is compared with one of `sheets`.
fn against_project(
    mut sheets: Vec<ProjectSheet>,
    side: usize,
    other: Named,
    path: &Path,
    choice: &SheetChoice,
    run: &mut Run<'_>,
) -> Result<Vec<Pair>, Stopped> {
    pick([&mut sheets, &mut Vec::new()], choice);
    if is_null_device(path) {
        let built = build(&sheets, false, &*run.files, run.report)?;
        return Ok(if side == 0 { pair_up(built, Vec::new()) } else { pair_up(Vec::new(), built) });
    }
    if sheets.len() > 1 {
        let is_named_like = |sheet: &ProjectSheet| name::stem_of_file(&sheet.atlas_path()) == name::stem_of_file(path);
        if sheets.iter().filter(|sheet| is_named_like(sheet)).count() != 1 {
            let names = words::list(&Vec::from_iter(sheets.iter().map(ProjectSheet::name)), 8);
            let spec = words::path(sheets[0].origin());
            let message = format!("{} is one sheet, but {spec} has several: {names}", words::path(path));
            let help = "say which one to compare it with, as in `--sheet NAME`";
            return Err(run.report.stop(Diagnostic::error(Code::Conflict, message).with_help(help)));
        }
        sheets.retain(is_named_like);
    }
    let mut built = build(&sheets, false, &*run.files, run.report)?.swap_remove(0);
    let mut other = other.into_side(path, None, run)?;
    if let Side::Stored(stored) = &mut other
        && stored.is_a_games_own()
    {
        stored.name_frames_like(&built.snapshot.atlas);
        built.snapshot.has_places = false;
    }
    let (path, sides) = match side {
        0 => (path.to_owned(), [Side::Built(built.snapshot), other]),
        _ => (sheets[0].origin().to_owned(), [other, Side::Built(built.snapshot)]),
    };
    Ok(vec![Pair { path, sheet: built.name_in_sheets, sides }])
}

impl Named {
    /// For all but a project.
    fn into_side(self, path: &Path, new_art: Option<&Path>, run: &mut Run<'_>) -> Result<Side, Stopped> {
        let kind = match self {
            Self::Stored(Some(stored)) => return Ok(Side::Stored(stored)),
            Self::Art(kind) => kind,
            Self::Stored(None) | Self::Project(_) => FileKind::Png,
        };
        run.known.add_input(path);
        art::read(path, kind, new_art, &*run.files, run.report).map(Side::Built)
    }
}
