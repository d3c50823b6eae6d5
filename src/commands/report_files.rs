//! Files that a command saves on request, such as reports and previews.

use std::path::Path;

use super::Run;
use crate::diagnostic::Stopped;
use crate::output::{FolderLock, SavedFile, Transaction};

#[derive(Default)]
pub struct ReportFiles {
    files: Vec<SavedFile>,
    follows_links: bool,
}

impl ReportFiles {
    /// For files that the user names one by one. If one is a link, the file that it leads to is replaced.
    pub fn named() -> Self {
        Self { follows_links: true, ..Self::default() }
    }

    pub fn add(&mut self, path: &Path, bytes: Vec<u8>, is_same_kind: fn(&[u8]) -> bool) {
        self.files.push(SavedFile { path: path.to_owned(), bytes, is_same_kind });
    }

    pub fn save(mut self, run: &mut Run<'_>) -> Result<(), Stopped> {
        let warnings = run.report.require(run.guard.check_saved(&self.files))?;
        run.report.extend(warnings);
        for file in &mut self.files {
            if self.follows_links {
                file.follow_link();
            }
        }
        let folders = self.files.iter().filter_map(|file| file.path.parent());
        let _folders = run.report.require(FolderLock::to_write(folders))?;
        let mut transaction = Transaction::default();
        for file in &self.files {
            run.report.require(transaction.write(&file.path, &file.bytes))?;
        }
        run.report.require(transaction.commit())
    }
}
