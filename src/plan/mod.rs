//! Decides what becomes of each file: keep, write, remove or refuse. `check` prints the plan, and `pack` applies it.
//!
//! Nothing here changes a file. [`rule`] has the one rule for whose file it is.

mod claims;
mod known;
mod rule;
mod saved;
mod sheet;

use std::path::{Path, PathBuf};

pub use known::KnownFiles;
pub use rule::State;

use crate::build::{Journal, Output};
use crate::diagnostic::{Code, Diagnostic, words};
use crate::fs::FileStamp;

/// For one sheet, or for the files that a command saves on request.
#[derive(Default)]
pub struct Plan<'a> {
    /// The outputs in the order of writing, and then the files that are no longer wanted.
    pub steps: Vec<Step<'a>>,
    /// The folders in which a killed run may have left staged files, apart from those that a run locks.
    pub folders: Vec<PathBuf>,
    /// The folders that are no longer needed, each before its parent. They are removed if they are empty.
    pub old_folders: Vec<PathBuf>,
    pub journal: Option<PlannedJournal>,
    /// What the new atlas records as `not_art`.
    pub not_art: Vec<String>,
}

pub struct PlannedJournal {
    pub path: PathBuf,
    pub content: Journal,
    /// Whether a killed run has left one at `path`.
    pub exists: bool,
}

pub struct Step<'a> {
    pub path: PathBuf,
    /// `None` for a file that is no longer wanted.
    pub output: Option<Output<'a>>,
    pub state: State,
    /// From before the file was read. If it is saved again after that, the plan no longer holds.
    pub stamp: Option<FileStamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Keep,
    Write,
    Remove,
}

impl Step<'_> {
    /// For a plan that has not been refused. With `rewrites_all`, an output is written even if it is right.
    pub fn action(&self, rewrites_all: bool) -> Action {
        match self.state {
            State::LeftOver => Action::Remove,
            State::Left => Action::Keep,
            State::Right if !rewrites_all => Action::Keep,
            _ => Action::Write,
        }
    }
}

impl Plan<'_> {
    pub fn paths(&self, is_meant: impl Fn(&Step<'_>) -> bool) -> Vec<PathBuf> {
        self.steps.iter().filter(|step| is_meant(step)).map(|step| step.path.clone()).collect()
    }

    /// Fails if it would replace someone's work. `doing` starts the message, and `other_way` avoids a file that was never
    /// ours.
    pub fn refuse_without_force(&self, doing: &str, other_way: &str) -> Result<(), Diagnostic> {
        const MOST_FILES: usize = 20;
        let (mut causes, mut helps) = (Vec::new(), Vec::new());
        for (state, cause, help) in [
            (State::Painted, "which someone painted on", "run `bakesheet adopt` to make the paint part of the art"),
            (State::Changed, "which someone changed", "move the change to the spec or to a file of your own"),
            (State::Unreadable, "which cannot be read", "check the permissions"),
            (State::Foreign, "which bakesheet did not write", other_way),
        ] {
            let paths: Vec<String> =
                self.paths(|step| step.state == state).iter().map(|path| words::path(path)).collect();
            if !paths.is_empty() {
                causes.push(format!("{}, {cause}", words::list(&paths, MOST_FILES)));
                helps.push(help);
            }
        }
        let refused = self.paths(|step| step.state.needs_force());
        let Some(first) = refused.first() else { return Ok(()) };
        let files = if refused.len() == 1 { "the file" } else { "the files" };
        let help = format!("{}; or add `--force` to replace {files}", helps.join("; "));
        Err(refusal(format!("{doing} would replace {}", causes.join("; and ")), first, &help))
    }
}

pub fn refusal(message: String, file: &Path, help: &str) -> Diagnostic {
    Diagnostic::error(Code::Overwrite, message).in_file(file).with_help(help)
}
