//! The plan for files that no atlas lists: previews, pictures, reports and art.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::rule::{Listing, State, state_of_unwanted};
use super::{KnownFiles, Plan, Step, refusal};
use crate::build::{Content, Output, Previous};
use crate::diagnostic::{Diagnostic, Level, Report, Stopped, words};
use crate::parallel;

impl KnownFiles {
    /// `unwanted` are removed if they vouch for themselves. An output in the place of an input, or of a sheet's file, is
    /// an error.
    pub fn plan_saved<'s>(
        &self,
        outputs: Vec<Output<'s>>,
        unwanted: &[PathBuf],
        report: &mut Report,
    ) -> Result<Plan<'s>, Stopped> {
        let mut taken = FxHashSet::default();
        for Output { path, content, .. } in &outputs {
            if self.is_taken(path) || !taken.insert(self.key(path)) {
                let what =
                    if self.is_among_art(path) { "an image among the art" } else { "a file that this command uses" };
                return Err(report.stop(saving(path, &format!("would replace {what}"), "choose another name")));
            }
            if matches!(content, Content::Picture(_)) && !self.files.has(path) && self.is_among_art(path) {
                let help = "move it out of `source`, or add it or its folder to `ignore`";
                if self.would_be_packed(path) {
                    return Err(report.stop(saving(path, "would make the picture a frame of the sheet", help)));
                }
                report.push(saving(path, "puts an image among the art", help).with_level(Level::Warning));
            }
        }
        let no_sheet = Previous::default();
        let mut steps: Vec<Step<'s>> = parallel::map(outputs, |output| self.step_of(output, &no_sheet));
        for path in unwanted.iter().filter(|path| !self.is_taken(path)) {
            let stamp = self.files.stamp(path);
            if state_of_unwanted(path, &Listing::default(), &*self.files) == State::LeftOver {
                steps.push(Step { path: path.clone(), output: None, state: State::LeftOver, stamp });
            }
        }
        Ok(Plan { steps, ..Plan::default() })
    }

    fn is_taken(&self, path: &Path) -> bool {
        let key = self.key(path);
        self.is_input(path) || self.outputs.contains_key(&key) || self.listings.contains_key(&key)
    }
}

fn saving(path: &Path, what: &str, help: &str) -> Diagnostic {
    refusal(format!("saving to {} {what}", words::path(path)), path, help)
}
