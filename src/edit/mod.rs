//! Turns what an artist asks for on the page into new bytes for the spec, the palette or an image. It writes nothing.
//!
//! A spec can say one thing in many ways, and a later key may win over an earlier one. So an edit gives a few
//! *attempts*, the smallest first, and a test of the built sheet. The first attempt that passes is saved.

mod anims;
mod describe;
mod entries;
mod exports;
mod frames;
mod json_file;
mod marks;
mod neutral;
mod section;
mod teams;

use std::path::PathBuf;

use serde::Deserialize;

pub use describe::{describe_colors, describe_sheet, first_picture};

use crate::build::BuiltSheet;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::draft::NewFile;
use crate::fs::Files;
use crate::project::ProjectSheet;

/// As the scripts in `web/editor` send it.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    Mark(marks::Mark),
    Anim { name: String, change: anims::AnimChange },
    NewFrames { name: String, count: usize },
    Image(frames::ImageEdit),
    Team { name: String, change: teams::TeamChange },
    Neutral(Vec<String>),
    Export { format: String, is_wanted: bool },
}

/// The sheet that the page shows, in its project.
pub struct Subject<'a> {
    pub spec_path: PathBuf,
    pub sheet: &'a ProjectSheet,
    /// `None` while it has an error.
    pub built: Option<&'a BuiltSheet>,
    pub others: Vec<(&'a ProjectSheet, Option<&'a BuiltSheet>)>,
    pub files: &'a dyn Files,
}

pub struct Proposal {
    /// Each has all the files that it changes.
    pub attempts: Vec<Vec<NewFile>>,
    pub has_effect: Box<EffectTest>,
    /// Whether the effect may show in another sheet than the subject.
    pub is_for_any_sheet: bool,
    /// The image that it is about. Its sheet may keep errors in other images, which are mended one at a time.
    pub image: Option<PathBuf>,
    /// The refusal, if every attempt builds and none has the effect.
    pub no_effect: Diagnostic,
}

type EffectTest = dyn Fn(&ProjectSheet, &BuiltSheet) -> bool;

impl Edit {
    /// `upload` is the file that came with the edit, or is empty.
    pub fn propose(self, upload: &[u8], subject: &Subject<'_>) -> Result<Proposal, Diagnostic> {
        match self {
            Self::Mark(mark) => mark.propose(subject),
            Self::Anim { name, change } => anims::propose(name, change, subject),
            Self::NewFrames { name, count } => frames::declare(name, count, subject),
            Self::Image(image) => image.propose(upload, subject),
            Self::Team { name, change } => teams::propose(name, change, subject),
            Self::Neutral(colors) => neutral::propose(&colors, subject),
            Self::Export { format, is_wanted } => exports::propose(format, is_wanted, subject),
        }
    }
}

impl Proposal {
    fn new(
        ways: impl IntoIterator<Item = Option<Vec<NewFile>>>,
        has_effect: impl Fn(&ProjectSheet, &BuiltSheet) -> bool + 'static,
    ) -> Self {
        let mut attempts = Vec::new();
        for attempt in ways.into_iter().flatten() {
            if !attempts.contains(&attempt) {
                attempts.push(attempt);
            }
        }
        let no_effect = refusal("something else in the project decides this", "change it there, in a text editor");
        Self { attempts, has_effect: Box::new(has_effect), is_for_any_sheet: false, image: None, no_effect }
    }
}

impl<'a> Subject<'a> {
    fn built(&self) -> Result<&'a BuiltSheet, Diagnostic> {
        self.built.ok_or_else(|| refusal("this sheet has an error", "mend that first"))
    }
}

fn refusal(message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::InvalidValue, message).with_help(help)
}

fn unknown(what: &str, name: &str) -> Diagnostic {
    Diagnostic::error(Code::UnknownName, format!("there is no {what} called {}", words::quoted(name)))
}

/// `what` has its article: `a team`.
fn taken(what: &str, name: &str) -> Diagnostic {
    Diagnostic::error(Code::Duplicate, format!("there is already {what} called {}", words::quoted(name)))
        .with_help("choose another name")
}
