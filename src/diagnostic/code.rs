//! The kinds of problem, lints among them. Their names are in `--json`, so none may change.

use super::{Diagnostic, suggest, words};

/// Declares [`Code`], so that each kind and its name are one line.
macro_rules! codes {
    ($($kind:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code {
            $($kind,)*
            Lint(Lint),
        }

        impl Code {
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => $name,)*
                    Self::Lint(lint) => lint.name(),
                }
            }
        }
    };
}

codes! {
    Adopt = "adopt",
    BadImage = "bad-image",
    BadPalette = "bad-palette",
    Conflict = "conflict",
    Cycle = "cycle",
    Differs = "differs",
    Duplicate = "duplicate",
    Encoding = "encoding",
    Export = "export",
    Git = "git",
    InvalidName = "invalid-name",
    InvalidValue = "invalid-value",
    Io = "io",
    Limit = "limit",
    Lock = "lock",
    Mismatch = "mismatch",
    MissingFile = "missing-file",
    MissingKey = "missing-key",
    Moved = "moved",
    NoFrames = "no-frames",
    NoSpec = "no-spec",
    NotASwap = "not-a-swap",
    Overwrite = "overwrite",
    Pattern = "pattern",
    Stale = "stale",
    Syntax = "syntax",
    Template = "template",
    TooFewPieces = "too-few-pieces",
    TooManyColors = "too-many-colors",
    UnknownFrame = "unknown-frame",
    UnknownKey = "unknown-key",
    UnknownName = "unknown-name",
    Usage = "usage",
    Version = "version",
    WrongSize = "wrong-size",
}

impl Code {
    /// Whether only the first few at one place are reported. Other kinds are about files: each faulty file is named,
    /// even if one pattern asks for them all.
    pub fn is_limited_per_place(self) -> bool {
        matches!(self, Self::UnknownFrame | Self::Duplicate | Self::InvalidName | Self::Limit | Self::Cycle)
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
    UnusedEvent,
    UnusedOption,
    UnswappedFile,
    UnmatchedFilter,
    ClippedEffect,
    NinePatch,
    EmptyCompanion,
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
    /// Each lint's name and default level, in the order of the enum.
    pub const ALL: &'static [(&'static str, Self, LintLevel)] = &[
        ("placeholder", Self::Placeholder, LintLevel::Allow),
        ("unused-source", Self::UnusedSource, LintLevel::Warn),
        ("unread-source", Self::UnreadSource, LintLevel::Warn),
        ("packed-sheet", Self::PackedSheet, LintLevel::Warn),
        ("name-case", Self::NameCase, LintLevel::Warn),
        ("shadowed-source", Self::ShadowedSource, LintLevel::Warn),
        ("skipped-frames", Self::SkippedFrames, LintLevel::Warn),
        ("unused-event", Self::UnusedEvent, LintLevel::Warn),
        ("unused-option", Self::UnusedOption, LintLevel::Warn),
        ("unswapped-file", Self::UnswappedFile, LintLevel::Warn),
        ("unmatched-filter", Self::UnmatchedFilter, LintLevel::Warn),
        ("clipped-effect", Self::ClippedEffect, LintLevel::Warn),
        ("nine-patch", Self::NinePatch, LintLevel::Warn),
        ("empty-companion", Self::EmptyCompanion, LintLevel::Warn),
        ("near-ramp", Self::NearRamp, LintLevel::Warn),
        ("ramp-in-shared", Self::RampInShared, LintLevel::Warn),
        ("no-ramp", Self::NoRamp, LintLevel::Warn),
        ("similar-teams", Self::SimilarTeams, LintLevel::Warn),
        ("similar-states", Self::SimilarStates, LintLevel::Warn),
        ("off-palette", Self::OffPalette, LintLevel::Allow),
        ("seam", Self::Seam, LintLevel::Allow),
    ];

    pub fn parse(name: &str) -> Result<Self, Diagnostic> {
        if let Some(&(_, lint, _)) = Self::ALL.iter().find(|&&(known, ..)| known == name) {
            return Ok(lint);
        }
        let help = suggest::one_of(name, Self::ALL.iter().map(|&(known, ..)| known));
        let message = format!("there is no lint called {}", words::quoted(name));
        Err(Diagnostic::error(Code::UnknownName, message).with_help(help))
    }

    pub fn name(self) -> &'static str {
        let (name, ..) = Self::ALL[self as usize];
        name
    }

    pub fn default_level(self) -> LintLevel {
        let (.., level) = Self::ALL[self as usize];
        level
    }
}

#[cfg(test)]
mod tests {
    use super::Lint;

    #[test]
    fn the_table_is_in_the_order_of_the_enum() {
        assert!(Lint::ALL.iter().enumerate().all(|(index, &(_, lint, _))| lint as usize == index));
    }
}
