//! Finds what builds, but is probably a mistake. Each cause is reported once.

mod colors;
mod files;
mod seams;
mod sheets;
mod states;
mod teams;

use crate::diagnostic::{Code, Diagnostic, Level, Lint, LintLevel, LintLevels, Report, words};
use crate::export::Export;
use crate::frames::{Art, Frame};
use crate::fs::Files;
use crate::spec::Spec;

/// What `--deny` and `--allow` say.
#[derive(Clone, Debug, Default)]
pub struct LintFlags {
    pub levels: LintLevels,
    /// What becomes of every lint that would warn.
    pub warnings: Option<LintLevel>,
}

struct Linter<'a> {
    spec: &'a Spec,
    exports: &'a [Export],
    art: &'a Art,
    files: &'a dyn Files,
    flags: &'a LintFlags,
}

pub fn run(spec: &Spec, exports: &[Export], art: &Art, flags: &LintFlags, files: &dyn Files, report: &mut Report) {
    let linter = Linter { spec, exports, art, files, flags };
    report.extend(linter.unused_sources());
    report.extend(linter.unread_sources());
    report.extend(linter.packed_sheets());
    report.extend(linter.default_name_cases());
    report.extend(linter.name_cases());
    report.extend(linter.hidden_files());
    report.extend(linter.skipped_frames());
    report.extend(linter.unmatched_filters());
    report.extend(linter.placeholders());
    report.extend(linter.ramp_mistakes());
    report.extend(linter.similar_teams());
    report.extend(linter.similar_states());
    report.extend(linter.off_palette());
    report.extend(linter.seams());
}

impl Linter<'_> {
    /// `None` if the lint is allowed. The narrowest setting wins: the frame's entry, the flags, the spec.
    fn level(&self, lint: Lint, frame: Option<&Frame>) -> Option<Level> {
        let entry = frame.map_or(&[][..], |frame| &frame.lints);
        let set = self.spec.lints.iter().chain(&self.flags.levels).chain(entry).rfind(|setting| setting.0 == lint);
        let level = set.map_or(lint.default_level(), |setting| setting.1);
        match self.flags.warnings.filter(|_| level == LintLevel::Warn).unwrap_or(level) {
            LintLevel::Allow => None,
            LintLevel::Warn => Some(Level::Warning),
            LintLevel::Deny => Some(Level::Error),
        }
    }

    /// The frame's file; with the frame too, if the file is not just that frame.
    fn subject(&self, frame: &Frame) -> String {
        match frame.file.map(|file| &self.art.sources.files[file]) {
            Some(file) if file.stem().eq_ignore_ascii_case(&frame.name) => words::path(&file.path),
            Some(file) => format!("{} (from {})", words::quoted(&frame.name), words::path(&file.path)),
            None => words::quoted(&frame.name),
        }
    }

    /// Names the frames after the first that have the same fault.
    fn others<'f>(&self, frames: impl Iterator<Item = &'f Frame>) -> String {
        let names: Vec<String> = frames.skip(1).map(|frame| words::quoted(&frame.name)).collect();
        if names.is_empty() { String::new() } else { format!(", here and in {}", words::list(&names, 4)) }
    }

    fn about(&self, frame: &Frame, found: Diagnostic) -> Diagnostic {
        match self.art.file_of(frame) {
            Some(path) => found.in_file(path).for_frame(&frame.name),
            None => found.at(&self.art.groups[frame.group].span).for_frame(&frame.name),
        }
    }
}

fn finding(lint: Lint, level: Level, message: String) -> Diagnostic {
    Diagnostic::error(Code::Lint(lint), message).with_level(level)
}
