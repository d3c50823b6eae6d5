//! Finds the frames that each override changes.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Diagnostic, Stopped};
use crate::frames::context::{FramesContext, no_match};
use crate::frames::table::AppliedOverride;

/// An override, or a change to an animation, that several sheets have and that matches nothing in one of them.
#[derive(Debug)]
pub struct UnmatchedChange {
    /// As in [`crate::spec::Change`], and so is `sheets`.
    pub(in crate::frames) id: u128,
    pub(in crate::frames) sheets: usize,
    pub(in crate::frames) error: Diagnostic,
}

impl UnmatchedChange {
    /// The errors of those that match in none of their sheets. `by_sheet` has those of each sheet that was built.
    /// Each error comes with the position of a sheet that has it, once for each such sheet.
    pub fn everywhere<'a>(by_sheet: impl Iterator<Item = &'a [Self]>) -> Vec<(usize, Diagnostic)> {
        let mut sheets_of: FxHashMap<u128, Vec<usize>> = FxHashMap::default();
        let mut errors = Vec::new();
        for (sheet, changes) in by_sheet.enumerate() {
            for change in changes {
                let sheets = sheets_of.entry(change.id).or_default();
                sheets.push(sheet);
                if sheets.len() == change.sheets {
                    errors.extend(sheets.iter().map(|&sheet| (sheet, change.error.clone())));
                }
            }
        }
        errors
    }
}

pub(super) fn resolve(cx: &mut FramesContext<'_>) -> Result<(), Stopped> {
    for change in &cx.spec.frame_overrides {
        let names = &change.names;
        let found = cx.table.matching(names);
        cx.spend(found.len(), &names.span)?;
        if found.is_empty() && !cx.table.may_be_unreadable(names) {
            let advice = "an override changes frames that exist: correct its key, or remove it";
            let help = cx.guess(names, None).unwrap_or_else(|| advice.to_owned());
            cx.note_unmatched(change, Diagnostic::error(Code::UnknownFrame, no_match(names)).with_help(help));
        }
        for &id in &found {
            let frame = &mut cx.table.frames[id];
            let names_original = frame.original().is_some_and(|original| found.binary_search(&original).is_ok());
            frame.overrides.push(AppliedOverride { value: Arc::clone(&change.value), names_original });
        }
    }
    Ok(())
}
