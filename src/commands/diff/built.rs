//! Builds the sheets of a project, only to compare them.

use std::path::PathBuf;

use indexmap::IndexMap;

use super::{Pair, Side};
use crate::build::{self, BuildContext, Caches};
use crate::diagnostic::{Code, Diagnostic, Report, Stopped};
use crate::diff::Snapshot;
use crate::fs::Files;
use crate::lint::LintFlags;
use crate::progress::Progress;
use crate::project::{ProjectSheet, SheetChoice};

pub struct BuiltSide {
    pub atlas_path: PathBuf,
    name: String,
    pub name_in_sheets: Option<String>,
    pub snapshot: Snapshot<'static>,
}

/// A sheet that has no frames is an error, unless it `may_be_empty`. Lints are left to `check`.
pub fn build(
    sheets: &[ProjectSheet],
    may_be_empty: bool,
    files: &dyn Files,
    report: &mut Report,
) -> Result<Vec<BuiltSide>, Stopped> {
    let (caches, progress, lints) = (&Caches::default(), &Progress::default(), &LintFlags::default());
    let cx = BuildContext { files, caches, progress, lints, compact: false };
    let before = report.error_count();
    let mut sides = Vec::new();
    for (sheet, (built, found)) in sheets.iter().zip(build::build_all(&Vec::from_iter(sheets), &cx)) {
        let mut faults = Report::default();
        let is_harmless = |found: &Diagnostic| match built {
            Some(_) => found.is_lint(),
            None => may_be_empty && found.kind() == Code::NoFrames,
        };
        faults.extend(found.into_diagnostics().into_iter().filter(|found| !is_harmless(found)));
        report.extend_for_sheet(faults, sheet.spec.sheet_name());
        sides.push(BuiltSide {
            atlas_path: sheet.atlas_path(),
            name: sheet.name().to_owned(),
            name_in_sheets: sheet.spec.sheet_name().map(str::to_owned),
            snapshot: built.map_or_else(Snapshot::empty, |built| Snapshot::owned(built.sheet)),
        });
    }
    report.stop_if_errors_since(before).map(|()| sides)
}

/// Keeps the sheets that `--sheet` asks for, without their exports, which no diff shows. A project with no `sheets`
/// stays if the other side has them, since it may be any one of those.
pub fn pick(mut sides: [&mut Vec<ProjectSheet>; 2], choice: &SheetChoice) {
    let has_sheets = sides.each_ref().map(|side| side.iter().any(|sheet| sheet.spec.sheet_name().is_some()));
    let is_any_picked = sides.iter().any(|side| side.iter().any(|sheet| choice.includes(sheet.name())));
    for (side, sheets) in sides.iter_mut().enumerate() {
        let may_be_any = !has_sheets[side] && has_sheets[1 - side] && is_any_picked;
        sheets.retain(|sheet| may_be_any || choice.includes(sheet.name()));
        for sheet in sheets.iter_mut() {
            sheet.exports.clear();
        }
    }
}

/// Sheets go together by name. The name of a project's only sheet does not matter, unless it is one of `sheets`.
pub fn pair_up(mut old: Vec<BuiltSide>, new: Vec<BuiltSide>) -> Vec<Pair> {
    if let ([old], [new]) = (&mut *old, &*new)
        && (old.name_in_sheets.is_none() || new.name_in_sheets.is_none())
    {
        old.name.clone_from(&new.name);
    }
    let mut old: IndexMap<String, Option<BuiltSide>> =
        old.into_iter().map(|old| (old.name.clone(), Some(old))).collect();
    let mut pairs = Vec::new();
    for new in new {
        let was = old.get_mut(&new.name).and_then(Option::take).map_or_else(Snapshot::empty, |was| was.snapshot);
        pairs.push(Pair {
            path: new.atlas_path,
            sheet: new.name_in_sheets,
            sides: [was, new.snapshot].map(Side::Built),
        });
    }
    for gone in old.into_values().flatten() {
        let sides = [gone.snapshot, Snapshot::empty()].map(Side::Built);
        pairs.push(Pair { path: gone.atlas_path, sheet: gone.name_in_sheets, sides });
    }
    pairs
}
