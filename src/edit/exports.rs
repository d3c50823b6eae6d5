//! Turns an export on or off, for all the sheets that share the list.

use super::json_file::remove_items;
use super::section::Section;
use super::{Proposal, Subject};
use crate::diagnostic::Diagnostic;
use crate::draft::spec_text::quoted;
use crate::project::ProjectSheet;
use crate::syntax::JsonNode;

pub(super) fn propose(format: String, is_wanted: bool, subject: &Subject<'_>) -> Result<Proposal, Diagnostic> {
    let section = Section::shared("exports", subject)?;
    let is_meant = |entry: &JsonNode| entry.get("format").unwrap_or(entry).as_text() == Some(&format);
    let changed = section.file.after(|editor| match (is_wanted, has_export(subject.sheet, &format)) {
        (true, false) => editor.add(&section.keys(), &quoted(&format)),
        (false, true) => remove_items(editor, &section.keys(), section.written()?, is_meant),
        _ => Some(()),
    });
    Ok(Proposal::new([changed], move |sheet, _| has_export(sheet, &format) == is_wanted))
}

pub(super) fn has_export(sheet: &ProjectSheet, format: &str) -> bool {
    sheet.exports.iter().any(|export| export.format_name() == format)
}
