//! Finds what builds, but is probably a mistake. Each cause is reported once.

mod colors;
mod files;
mod geometry;
mod seams;
mod unused;

pub use unused::{unused_by_all, used_by};

use crate::bake::ArrangedSheet;
use crate::diagnostic::{Code, Diagnostic, Level, Lint, LintLevel, LintLevels, Report, words};
use crate::export::ExportEntry;
use crate::frames::{Findings, Frame, SheetArt};
use crate::fs::Files;
use crate::spec::Spec;

/// What `--deny` and `--allow` say.
#[derive(Clone, Debug, Default)]
pub struct LintFlags {
    pub levels: LintLevels,
    /// The level for every lint that would warn.
    pub warnings: Option<LintLevel>,
}

impl LintFlags {
    /// `name` is a lint's, or `warnings`.
    pub fn set(&mut self, name: &str, level: LintLevel) -> Result<(), Diagnostic> {
        match name {
            "warnings" => self.warnings = Some(level),
            _ => self.levels.push((Lint::parse(name)?, level)),
        }
        Ok(())
    }
}

struct Linter<'a> {
    spec: &'a Spec,
    art: &'a SheetArt,
    flags: &'a LintFlags,
    report: &'a mut Report,
}

pub fn run(
    spec: &Spec,
    exports: &[ExportEntry],
    sheet: &ArrangedSheet,
    findings: Findings,
    flags: &LintFlags,
    files: &dyn Files,
    report: &mut Report,
) {
    let art = &sheet.art;
    let mut linter = Linter { spec, art, flags, report };
    // One of several sheets cannot tell alone: see `unused_by_all`.
    if spec.sheet_name().is_none() {
        linter.unused_sources();
    }
    linter.unread_sources();
    linter.packed_sheets(files);
    linter.name_cases();
    linter.hidden_files(&findings.hidden_files);
    linter.skipped_frames(&findings.skipped_frames);
    linter.unused_events(&findings.unused_events);
    linter.unmatched_filters(&findings.unmatched_filters);
    linter.clipped_effects();
    linter.nine_patches();
    linter.empty_companions(&findings.empty_companions);
    linter.placeholders();
    linter.ramp_mistakes();
    linter.similar_teams();
    for (frame, found) in
        findings.mistakes.into_iter().chain(exports.iter().flat_map(|export| export.lint(sheet.view())))
    {
        linter.add(Some(&art.frames[frame]), found.for_frame(&art.frames[frame].name));
    }
    for found in exports.iter().filter_map(|export| export.unused(sheet.view())) {
        linter.add(None, found);
    }
    linter.off_palette();
    linter.seams();
}

impl Linter<'_> {
    /// Reports a [`finding`] at its lint's level for `frame`, unless the lint is allowed there.
    fn add(&mut self, frame: Option<&Frame>, found: Diagnostic) {
        if let Code::Lint(lint) = found.kind()
            && let Some(level) = self.level(lint, frame)
        {
            self.report.push(found.with_level(level));
        }
    }

    /// Likewise for a finding about `frame`. It points to the frame's file, or else to its entry.
    fn add_about(&mut self, frame: &Frame, found: Diagnostic) {
        let found = match self.art.file_of(frame) {
            Some(path) => found.in_file(path),
            None => found.at(&self.art.groups[frame.group].span),
        };
        self.add(Some(frame), found.for_frame(&frame.name));
    }

    /// `None` if the lint is allowed. The frame's entry wins over the flags, and the flags win over the spec.
    fn level(&self, lint: Lint, frame: Option<&Frame>) -> Option<Level> {
        let entry = frame.map_or(&[][..], |frame| &frame.lints);
        let set = self.spec.lints.iter().chain(&self.flags.levels).chain(entry).rfind(|&&(other, _)| other == lint);
        let level = set.map_or(lint.default_level(), |&(_, level)| level);
        match self.flags.warnings.filter(|_| level == LintLevel::Warn).unwrap_or(level) {
            LintLevel::Allow => None,
            LintLevel::Warn => Some(Level::Warning),
            LintLevel::Deny => Some(Level::Error),
        }
    }

    /// How a message names a frame: by its file, by its name, or by both if the two differ.
    fn subject(&self, frame: &Frame) -> String {
        match frame.file.map(|file| &self.art.sources.files[file]) {
            Some(file) if file.stem().eq_ignore_ascii_case(&frame.name) => words::path(&file.path),
            Some(file) => format!("{} (from {})", words::quoted(&frame.name), words::path(&file.path)),
            None => words::quoted(&frame.name),
        }
    }
}

fn finding(lint: Lint, message: String, help: impl Into<String>) -> Diagnostic {
    Diagnostic::warning(Code::Lint(lint), message).with_help(help)
}

/// Names the frames after the first that have the same fault.
fn others(frames: &[&Frame]) -> String {
    let names: Vec<String> = frames[1..].iter().map(|frame| words::quoted(&frame.name)).collect();
    if names.is_empty() { String::new() } else { format!(", here and in {}", words::list(&names, 4)) }
}
