//! What went wrong, where, and the likely fix. Nothing here prints.

mod code;
mod images;
mod location;
mod report;
pub mod suggest;

use std::fmt;
use std::path::{Path, PathBuf};

pub use bakesheet_pixels::words;
pub use code::{Code, Lint, LintLevel, LintLevels};
pub use images::{LFS_HELP, damaged, flawed};
pub use location::{SourceText, Span};
pub use report::{Report, Stopped};

use crate::limits;

/// How serious a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Level {
    /// The run goes on.
    Warning,
    /// The run writes nothing: bad input, or a lint that is denied.
    Error,
}

impl Level {
    /// `"warning"` or `"error"`.
    #[must_use]
    pub fn name(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// One problem, with its place and the likely fix.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic(Box<Details>);

// Boxed, so that a `Result` that may hold a diagnostic stays small.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Details {
    level: Level,
    code: Code,
    message: String,
    help: Option<String>,
    file: Option<PathBuf>,
    span: Option<Span>,
    /// Another file, which the text at `span` names.
    subject: Option<PathBuf>,
    frame: Option<String>,
    /// Several, if they share the fault.
    sheets: Vec<String>,
}

impl Diagnostic {
    pub(crate) fn error(code: Code, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            level: Level::Error,
            code,
            message: message.into(),
            help: None,
            file: None,
            span: None,
            subject: None,
            frame: None,
            sheets: Vec::new(),
        }))
    }

    pub(crate) fn warning(code: Code, message: impl Into<String>) -> Self {
        Self::error(code, message).with_level(Level::Warning)
    }

    /// Refuses more pixels than the limit. `subject` starts the message, as in "the frames are".
    pub(crate) fn check_pixels(pixels: u64, subject: impl FnOnce() -> String) -> Result<(), Self> {
        if pixels <= limits::PIXELS {
            return Ok(());
        }
        let message = format!("{} past the limit of {} pixels", subject(), words::number(limits::PIXELS));
        Err(Self::error(Code::Limit, message))
    }

    /// A file that the system would not read, write or remove.
    pub(crate) fn io(action: &str, path: &Path, error: &std::io::Error) -> Self {
        use std::io::ErrorKind as Kind;
        let help = match error.kind() {
            Kind::NotFound => Some("check the spelling of the path"),
            Kind::PermissionDenied | Kind::ReadOnlyFilesystem => {
                Some("check its permissions and its folder's, and close any program that holds it open")
            }
            Kind::StorageFull | Kind::QuotaExceeded => Some("free some disk space and run this again"),
            _ => None,
        };
        let text = if error.kind() == Kind::NotFound { "it does not exist".to_owned() } else { error.to_string() };
        let mut cause = text.split(" (os error").next().unwrap_or_default().to_owned();
        if let Some(first) = cause.get_mut(..1) {
            first.make_ascii_lowercase();
        }
        Self::error(Code::Io, format!("cannot {action} {}: {cause}", words::path(path))).in_file(path).maybe_help(help)
    }

    pub(crate) fn with_level(mut self, level: Level) -> Self {
        self.0.level = level;
        self
    }

    pub(crate) fn at(mut self, span: &Span) -> Self {
        if let Some(path) = span.path() {
            let earlier = self.0.file.replace(path.to_owned());
            self.0.subject = earlier.filter(|earlier| earlier != path);
        }
        self.0.span = span.path().map(|_| span.clone());
        self
    }

    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        self.0.file = Some(path.to_owned());
        self.0.span = None;
        self
    }

    pub(crate) fn for_frame(mut self, name: &str) -> Self {
        self.0.frame = Some(name.to_owned());
        self
    }

    pub(crate) fn for_sheet(mut self, name: Option<&str>) -> Self {
        self.0.sheets = Vec::from_iter(name.map(str::to_owned));
        self
    }

    fn add_sheet(&mut self, name: &str) {
        if !self.0.sheets.iter().any(|known| known == name) {
            self.0.sheets.push(name.to_owned());
        }
    }

    pub(crate) fn sheets(&self) -> &[String] {
        &self.0.sheets
    }

    /// ``the sheet `a` `` or ``the sheets `a` and `b` ``.
    pub(crate) fn describe_sheets(&self) -> Option<String> {
        const MOST_NAMED: usize = 12;
        let names: Vec<String> = self.0.sheets.iter().map(|name| words::quoted(name)).collect();
        let noun = if names.len() == 1 { "sheet" } else { "sheets" };
        (!names.is_empty()).then(|| format!("the {noun} {}", words::list(&names, MOST_NAMED)))
    }

    /// For a fault in files that come from git. Its place is in those, and not in the files on the disk.
    pub(crate) fn in_revision(mut self, revision: &str) -> Self {
        self.0.message = format!("in the revision {}, {}", words::quoted(revision), self.0.message);
        self
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    pub(crate) fn maybe_help(self, help: Option<impl Into<String>>) -> Self {
        match help {
            Some(help) => self.with_help(help),
            None => self,
        }
    }

    pub(crate) fn span(&self) -> Option<&Span> {
        self.0.span.as_ref()
    }

    pub(crate) fn subject(&self) -> Option<&Path> {
        self.0.subject.as_deref()
    }

    pub(crate) fn kind(&self) -> Code {
        self.0.code
    }

    /// Whether this is a lint, as opposed to input that cannot be built.
    pub(crate) fn is_lint(&self) -> bool {
        matches!(self.0.code, Code::Lint(_))
    }

    /// How serious it is.
    #[must_use]
    pub fn level(&self) -> Level {
        self.0.level
    }

    /// A stable name for the kind of problem, such as `wrong-size` or `unused-source`.
    #[must_use]
    pub fn code(&self) -> &str {
        self.0.code.name()
    }

    /// What went wrong. The wording may change between releases.
    #[must_use]
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The likely fix.
    #[must_use]
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The file at fault.
    #[must_use]
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The line and the column in characters, both from 1, if the file is text.
    #[must_use]
    pub fn position(&self) -> Option<(usize, usize)> {
        self.0.span.as_ref().map(Span::position)
    }

    /// The frame that it is about.
    #[must_use]
    pub fn frame(&self) -> Option<&str> {
        self.0.frame.as_deref()
    }

    /// The sheet that it is about, if the spec has `sheets`. Of several with the same fault, it is the first.
    #[must_use]
    pub fn sheet(&self) -> Option<&str> {
        self.0.sheets.first().map(String::as_str)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let (Some(file), Some((line, column))) = (self.file(), self.position()) {
            write!(out, "{}:{line}:{column}: ", words::path(file))?;
        }
        write!(out, "{}: {}", self.level().name(), self.message())?;
        if let Some(sheets) = self.describe_sheets() {
            write!(out, ", in {sheets}")?;
        }
        self.help().map_or(Ok(()), |help| write!(out, " ({help})"))
    }
}

impl std::error::Error for Diagnostic {}
