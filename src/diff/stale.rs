//! What a report of `check` adds to a diff: the stale files, and how to bring them up to date.

use super::{Change, Comparison};
use crate::diagnostic::words;

const MOST_FILES: usize = 5;

pub struct StaleSheet {
    /// Each file's path, and why it is stale.
    pub files: Vec<Change>,
    pub advice: RepackAdvice,
    /// False if the written sheet cannot be read. Both sides of the comparison are then empty.
    pub is_compared: bool,
    /// The teams, variants and companions whose written image cannot be read.
    pub lost_sets: Vec<String>,
}

pub struct RepackAdvice {
    /// As it is typed in a shell. It may hold users' text.
    pub command: String,
    /// The images for which the command is `adopt`. They may belong to other sheets of the run.
    pub painted: Vec<String>,
    /// Likewise, the files for which the command has `--force`.
    pub forced: Vec<String>,
    pub has_lfs_pointers: bool,
}

/// Marks a path or a command inside a sentence.
pub(super) type AsCode = fn(&str) -> String;

impl RepackAdvice {
    /// What to know before running the command.
    pub fn cautions(&self, code: AsCode, most_files: usize) -> Vec<String> {
        let mut cautions = Vec::new();
        if self.has_lfs_pointers {
            let pull = code("git lfs pull");
            let setting = code("lfs: true");
            cautions.push(format!(
                "A Git LFS pointer may stand for a file that is up to date, so first run {pull} and check again. \
                 In GitHub Actions, check out with {setting}."
            ));
        }
        let list = |files: &[String]| words::list(&Vec::from_iter(files.iter().map(|file| code(file))), most_files);
        if !self.painted.is_empty() {
            cautions.push(format!(
                "Someone painted on {}. The command makes that paint part of the art. To drop it instead, use {}.",
                list(&self.painted),
                code("pack --force")
            ));
        }
        if !self.forced.is_empty() {
            cautions.push(format!(
                "The command needs {} to replace {}, which someone changed or bakesheet did not write. \
                 First move away what you want to keep.",
                code("--force"),
                list(&self.forced)
            ));
        }
        cautions
    }
}

impl StaleSheet {
    /// Goes before the command.
    pub(super) const INSTRUCTION: &str = "To bring the files up to date, run this in the folder where the check ran:";
}

impl Comparison<'_> {
    /// That of the diff. For a stale sheet it starts with the files, and is never `no difference`.
    pub(super) fn headline(&self, code: AsCode) -> String {
        let changes = self.diff.headline_with(code);
        let Some(stale) = &self.stale else { return changes };
        let files = words::count(stale.files.len(), "stale file");
        if self.diff.is_empty() { files } else { format!("{files}; {changes}") }
    }

    /// The sentences that follow the command.
    pub(super) fn stale_notes(&self, code: AsCode) -> Vec<String> {
        let Some(stale) = &self.stale else { return Vec::new() };
        let mut notes = stale.advice.cautions(code, MOST_FILES);
        if !stale.advice.painted.is_empty() {
            notes.push("The paint is on the side called \"before\".".to_owned());
        }
        if !stale.is_compared {
            notes.push("The frames cannot be compared without the written atlas and its own image.".to_owned());
        } else if !stale.lost_sets.is_empty() {
            let names = words::list(&Vec::from_iter(stale.lost_sets.iter().map(|name| code(name))), MOST_FILES);
            let rest = if self.diff.is_empty() { " The rest of the sheet shows no change." } else { "" };
            notes.push(format!("Not compared, because a written image is missing or cannot be read: {names}.{rest}"));
        } else if self.diff.is_empty() {
            notes.push("No frame or animation has changed.".to_owned());
        }
        notes
    }
}
