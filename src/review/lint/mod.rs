//! Finds what builds, but is probably a mistake. Each cause is reported once.

mod files;

use crate::art::{Art, Frame};
use crate::diagnostic::{Diagnostic, Level, Lint, LintLevel, LintLevels, Report};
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
    art: &'a Art,
    flags: &'a LintFlags,
}

pub fn run(spec: &Spec, art: &Art, flags: &LintFlags, report: &mut Report) {
    let linter = Linter { spec, art, flags };
    report.extend(linter.unused_sources());
    report.extend(linter.name_cases());
    report.extend(linter.placeholders());
}

impl Linter<'_> {
    /// `None` if the lint is allowed. The narrowest setting wins: the frame's entry, the flags, the spec.
    fn level(&self, lint: Lint, frame: Option<&Frame>) -> Option<Level> {
        let entry = frame.map_or(&[][..], |frame| &frame.recipe.lints);
        let set = self.spec.lints.iter().chain(&self.flags.levels).chain(entry).rfind(|setting| setting.0 == lint);
        let level = set.map_or(lint.default_level(), |setting| setting.1);
        match self.flags.warnings.filter(|_| level == LintLevel::Warn).unwrap_or(level) {
            LintLevel::Allow => None,
            LintLevel::Warn => Some(Level::Warning),
            LintLevel::Deny => Some(Level::Error),
        }
    }
}

fn finding(lint: Lint, level: Level, message: String) -> Diagnostic {
    Diagnostic::error(lint.name(), message).with_level(level)
}
