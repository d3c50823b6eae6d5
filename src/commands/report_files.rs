//! Files that a command saves on request, such as reports and previews.

use std::path::{Path, PathBuf};

use super::Run;
use crate::diagnostic::Stopped;
use crate::fs::Files;
use crate::output::{FolderLock, SavedFile, Transaction, real_path};

#[derive(Default)]
pub struct ReportFiles {
    files: Vec<SavedFile>,
    to_remove: Vec<PathBuf>,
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

    /// Removes an earlier file of this kind, but no other, even with `--force`. Tells whether there is one.
    pub fn remove(&mut self, path: &Path, is_same_kind: fn(&[u8]) -> bool, run: &mut Run<'_>) -> bool {
        let is_ours = !path.is_symlink() && run.disk.read_bytes(path).is_ok_and(|old| is_same_kind(&old));
        // What may not be replaced may not be removed.
        let file = SavedFile { path: path.to_owned(), bytes: Vec::new(), is_same_kind };
        let may_go = is_ours && run.guard.check_saved(&[file]).is_ok();
        self.to_remove.extend(may_go.then(|| path.to_owned()));
        may_go
    }

    pub fn save(mut self, run: &mut Run<'_>) -> Result<(), Stopped> {
        let warnings = run.report.require(run.guard.check_saved(&self.files))?;
        run.report.extend(warnings);
        for file in &mut self.files {
            if self.follows_links && file.path.is_symlink() {
                file.path = real_path(&file.path);
            }
        }
        let folders = self.files.iter().map(|file| &file.path).chain(&self.to_remove).filter_map(|path| path.parent());
        let _folders = run.report.require(FolderLock::to_write(folders))?;
        let mut transaction = Transaction::default();
        for file in &self.files {
            run.report.require(transaction.write(&file.path, &file.bytes))?;
        }
        for path in &self.to_remove {
            transaction.remove(path);
        }
        run.report.require(transaction.commit())
    }
}
