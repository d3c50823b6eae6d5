//! The kinds of problem, lints among them. Their names are in `--json`, so none may change.

use super::{Diagnostic, suggest, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Code {
    BadImage,
    BadPalette,
    Conflict,
    Cycle,
    Differs,
    Duplicate,
    Encoding,
    Export,
    Git,
    InvalidName,
    InvalidValue,
    Io,
    Limit,
    Lock,
    Mismatch,
    MissingFile,
    MissingKey,
    Moved,
    NoFrames,
    NoSpec,
    Overwrite,
    Pattern,
    Stale,
    Syntax,
    Template,
    TooFewPieces,
    TooManyColors,
    UnknownFrame,
    UnknownKey,
    UnknownName,
    Usage,
    Version,
    WrongSize,
    /// It builds, but is probably a mistake.
    Lint(Lint),
}

impl Code {
    pub fn name(self) -> &'static str {
        match self {
            Self::BadImage => "bad-image",
            Self::BadPalette => "bad-palette",
            Self::Conflict => "conflict",
            Self::Cycle => "cycle",
            Self::Differs => "differs",
            Self::Duplicate => "duplicate",
            Self::Encoding => "encoding",
            Self::Export => "export",
            Self::Git => "git",
            Self::InvalidName => "invalid-name",
            Self::InvalidValue => "invalid-value",
            Self::Io => "io",
            Self::Limit => "limit",
            Self::Lock => "lock",
            Self::Mismatch => "mismatch",
            Self::MissingFile => "missing-file",
            Self::MissingKey => "missing-key",
            Self::Moved => "moved",
            Self::NoFrames => "no-frames",
            Self::NoSpec => "no-spec",
            Self::Overwrite => "overwrite",
            Self::Pattern => "pattern",
            Self::Stale => "stale",
            Self::Syntax => "syntax",
            Self::Template => "template",
            Self::TooFewPieces => "too-few-pieces",
            Self::TooManyColors => "too-many-colors",
            Self::UnknownFrame => "unknown-frame",
            Self::UnknownKey => "unknown-key",
            Self::UnknownName => "unknown-name",
            Self::Usage => "usage",
            Self::Version => "version",
            Self::WrongSize => "wrong-size",
            Self::Lint(lint) => lint.name(),
        }
    }
}

/// Something that builds, but is probably a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Lint {
    Placeholder,
    UnusedSource,
    UnreadSource,
    PackedSheet,
    NameCase,
    ShadowedSource,
    SkippedFrames,
    UnmatchedFilter,
    NearRamp,
    RampInShared,
    NoRamp,
    SimilarTeams,
    SimilarStates,
    OffPalette,
    Seam,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LintLevel {
    Allow,
    Warn,
    Deny,
}

impl LintLevel {
    pub const NAMES: [(&'static str, Self); 3] = [("allow", Self::Allow), ("warn", Self::Warn), ("deny", Self::Deny)];
}

/// Levels set in one place: the spec, a frame entry or the flags. A later setting wins.
pub type LintLevels = Vec<(Lint, LintLevel)>;

impl Lint {
    pub const ALL: &'static [(&'static str, Self, LintLevel)] = &[
        ("placeholder", Self::Placeholder, LintLevel::Allow),
        ("unused-source", Self::UnusedSource, LintLevel::Warn),
        ("unread-source", Self::UnreadSource, LintLevel::Warn),
        ("packed-sheet", Self::PackedSheet, LintLevel::Warn),
        ("name-case", Self::NameCase, LintLevel::Warn),
        ("shadowed-source", Self::ShadowedSource, LintLevel::Warn),
        ("skipped-frames", Self::SkippedFrames, LintLevel::Warn),
        ("unmatched-filter", Self::UnmatchedFilter, LintLevel::Warn),
        ("near-ramp", Self::NearRamp, LintLevel::Warn),
        ("ramp-in-shared", Self::RampInShared, LintLevel::Warn),
        ("no-ramp", Self::NoRamp, LintLevel::Warn),
        ("similar-teams", Self::SimilarTeams, LintLevel::Warn),
        ("similar-states", Self::SimilarStates, LintLevel::Warn),
        ("off-palette", Self::OffPalette, LintLevel::Allow),
        ("seam", Self::Seam, LintLevel::Allow),
    ];

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|row| row.0 == name).map(|row| row.1)
    }

    pub fn parse(name: &str) -> Result<Self, Diagnostic> {
        Self::from_name(name).ok_or_else(|| {
            Diagnostic::error(Code::UnknownName, format!("there is no lint called {}", words::quoted(name)))
                .with_help(suggest::one_of(name, Self::ALL.iter().map(|row| row.0)))
        })
    }

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }

    pub fn default_level(self) -> LintLevel {
        Self::ALL[self as usize].2
    }
}

#[cfg(test)]
mod tests {
    use super::Lint;

    #[test]
    fn the_table_is_in_the_order_of_the_enum() {
        assert!(Lint::ALL.iter().enumerate().all(|(index, row)| row.1 as usize == index));
    }
}
