//! Changes several files so that a failure changes none, and a kill leaves each one whole.
//!
//! Nothing is synced to the disk: after a power cut a damaged output is stale, and the next run replaces it.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use crate::build::{Journal, STAGED_PREFIX};
use crate::diagnostic::{Code, Diagnostic, words};
use crate::fs::FileStamp;
use crate::parallel;
use crate::plan::PlannedJournal;

/// Changes in the order that they will be made. Dropping a transaction removes its staged files.
#[derive(Debug, Default)]
pub struct Transaction {
    changes: Vec<Change>,
    /// Each file that a plan has judged, as it was then.
    expected: Vec<(PathBuf, Option<FileStamp>)>,
    /// Removed once the changes are made, if they are empty then.
    old_folders: Vec<PathBuf>,
    /// Those of killed runs, which are needed until the changes are made.
    old_journals: Vec<PathBuf>,
    /// Dropped last, so that a journal outlives every staged file.
    new_journals: Vec<TempFile>,
}

#[derive(Debug)]
pub struct Change {
    target: PathBuf,
    /// `None` removes the target.
    staged: Option<TempFile>,
}

/// A file or a folder that is removed when this is dropped.
#[derive(Debug)]
struct TempFile {
    path: PathBuf,
    is_folder: bool,
}

impl TempFile {
    fn beside(target: &Path) -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        let number = NEXT.fetch_add(1, Ordering::Relaxed);
        Self {
            path: target.with_file_name(format!("{STAGED_PREFIX}{}-{number}", std::process::id())),
            is_folder: false,
        }
    }

    /// For one that has been renamed, so that nothing is left to remove.
    fn forget(mut self) {
        self.path.clear();
    }
}

impl Drop for TempFile {
    fn drop(&mut self) {
        if !self.path.as_os_str().is_empty() {
            let _ = if self.is_folder { fs::remove_dir_all(&self.path) } else { fs::remove_file(&self.path) };
        }
    }
}

impl Transaction {
    /// Fills a file beside `target`, to be renamed over it later.
    pub(super) fn stage(
        target: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Change, Diagnostic> {
        let write = || {
            let old = fs::metadata(target).ok();
            if old.as_ref().is_some_and(|old| !old.is_file()) {
                return Err(io::Error::other("a folder or a device is in its place"));
            }
            let staged = TempFile::beside(target);
            let mut file = BufWriter::with_capacity(64 << 10, File::create_new(&staged.path)?);
            fill(&mut file)?;
            let file = file.into_inner()?;
            if let Some(old) = old.filter(|old| !old.permissions().readonly()) {
                // Some file systems have no permissions to set.
                let _ = file.set_permissions(old.permissions());
            }
            Ok(Change { target: target.to_owned(), staged: Some(staged) })
        };
        write().map_err(|error| Diagnostic::io("write", target, &error))
    }

    /// Makes a folder beside `target`, to be filled and then renamed. Returns its path too.
    pub(super) fn stage_folder(target: &Path) -> io::Result<(Change, PathBuf)> {
        let mut staged = TempFile::beside(target);
        fs::create_dir(&staged.path)?;
        staged.is_folder = true;
        let path = staged.path.clone();
        Ok((Change { target: target.to_owned(), staged: Some(staged) }, path))
    }

    /// Saves a sheet's journal, before any of its files is staged. An error names `first`, its first file to change.
    pub(super) fn open_journal(&mut self, journal: &PlannedJournal, first: &Path) -> Result<(), Diagnostic> {
        let bytes = serde_json::to_vec(&journal.content).expect("every key is text");
        let saved = if journal.exists {
            self.remove_last(journal.path.clone());
            // A kill must not tear what the last killed run knew.
            let staged = TempFile::beside(&journal.path);
            fs::write(&staged.path, bytes).and_then(|()| fs::rename(&staged.path, &journal.path))
        } else {
            File::create_new(&journal.path).and_then(|mut file| {
                self.new_journals.push(TempFile { path: journal.path.clone(), is_folder: false });
                file.write_all(&bytes)
            })
        };
        saved.map_err(|error| Diagnostic::io("write", first, &error))
    }

    pub(super) fn remove_last(&mut self, journal: PathBuf) {
        self.old_journals.push(journal);
    }

    pub(super) fn expect(&mut self, target: &Path, stamp: Option<FileStamp>) {
        self.expected.push((target.to_owned(), stamp));
    }

    pub(super) fn extend(&mut self, changes: impl IntoIterator<Item = Change>) {
        self.changes.extend(changes);
    }

    pub fn write(&mut self, target: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
        Self::stage(target, |file| file.write_all(bytes)).map(|change| self.changes.push(change))
    }

    pub(super) fn remove(&mut self, target: &Path) {
        self.changes.push(Change { target: target.to_owned(), staged: None });
    }

    pub(super) fn remove_if_emptied(&mut self, folders: Vec<PathBuf>) {
        self.old_folders.extend(folders);
    }

    /// Makes every change, or puts back those that were made.
    pub fn commit(self) -> Result<(), Diagnostic> {
        let is_saved_again = |(path, was): &&(PathBuf, Option<FileStamp>)| {
            FileStamp::of(path).is_some_and(|now| !was.is_some_and(|was| was.is_same_save(now)))
        };
        if let Some((path, _)) = self.expected.iter().find(is_saved_again) {
            let message = format!("another program saved {} during this run", words::path(path));
            return Err(Diagnostic::error(Code::Overwrite, message).in_file(path).with_help("run this again"));
        }
        let mut done: Vec<(&Change, Option<TempFile>)> = Vec::new();
        for change in &self.changes {
            match change.make() {
                Ok(backup) => done.push((change, backup)),
                Err(error) => {
                    let action = if change.staged.is_some() { "replace" } else { "remove" };
                    let not_restored: Vec<String> = done.into_iter().rev().filter_map(undo).collect();
                    let help =
                        (!not_restored.is_empty()).then(|| format!("first, rename {}", words::list(&not_restored, 20)));
                    return Err(Diagnostic::io(action, &change.target, &error).maybe_help(help));
                }
            }
        }
        // To free a large file's blocks takes a while.
        parallel::map(done, drop);
        self.changes.into_iter().filter_map(|change| change.staged).for_each(TempFile::forget);
        for folder in self.old_folders {
            let _ = fs::remove_dir(folder);
        }
        for journal in self.old_journals {
            let _ = fs::remove_file(journal);
        }
        Ok(())
    }
}

/// If the old file cannot be put back, its backup is kept, and the result tells the user how to rename it.
fn undo((Change { target, staged }, backup): (&Change, Option<TempFile>)) -> Option<String> {
    let Some(backup) = backup else {
        let _ = match staged {
            Some(staged) if staged.is_folder => fs::rename(target, &staged.path),
            _ => fs::remove_file(target),
        };
        return None;
    };
    retry(|| fs::rename(&backup.path, target)).err()?;
    Some(format!("{} back to {}", words::path(&ManuallyDrop::new(backup).path), words::path(target)))
}

/// On Windows, a virus scanner or a viewer that has a file open for a moment keeps it from being replaced.
fn retry(change: impl Fn() -> io::Result<()>) -> io::Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    let is_busy = |error: &io::Error| {
        cfg!(windows)
            && (error.kind() == io::ErrorKind::PermissionDenied || error.raw_os_error() == Some(SHARING_VIOLATION))
    };
    for pause in [10, 40, 150, 300, 500] {
        match change() {
            Err(error) if is_busy(&error) => std::thread::sleep(Duration::from_millis(pause)),
            result => return result,
        }
    }
    change()
}

impl Change {
    /// Returns a backup of what was there before.
    fn make(&self) -> io::Result<Option<TempFile>> {
        let backup = self.target.symlink_metadata().is_ok().then(|| TempFile::beside(&self.target));
        if let Some(TempFile { path: backup, .. }) = &backup {
            fs::hard_link(&self.target, backup).or_else(|_| fs::copy(&self.target, backup).map(drop))?;
        }
        match &self.staged {
            Some(staged) => retry(|| fs::rename(&staged.path, &self.target))?,
            // Where case is ignored, it may have been removed under another name.
            None if backup.is_none() => {}
            None => retry(|| fs::remove_file(&self.target))?,
        }
        Ok(backup)
    }
}

/// Removes what a killed run staged, but not its journal. The caller must have locked the folder.
pub(super) fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let file = entry.file_name();
        if file.to_str().is_some_and(|file| file.starts_with(STAGED_PREFIX) && !file.ends_with(Journal::ENDING)) {
            drop(TempFile { path: entry.path(), is_folder: entry.file_type().is_ok_and(|kind| kind.is_dir()) });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_commit_puts_everything_back() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        fs::write(path("replaced"), "old").unwrap();
        fs::write(path("removed"), "old").unwrap();
        let mut transaction = Transaction::default();
        transaction.write(&path("replaced"), b"new").unwrap();
        transaction.write(&path("added"), b"new").unwrap();
        transaction.remove(&path("removed"));
        transaction.write(&path("blocked"), b"new").unwrap();
        fs::create_dir(path("blocked")).unwrap();

        assert!(transaction.commit().unwrap_err().message().contains("blocked"));
        let mut left: Vec<_> = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name()).collect();
        left.sort();
        assert_eq!(left, ["blocked", "removed", "replaced"]);
        assert_eq!(fs::read(path("replaced")).unwrap(), b"old");
    }

    #[test]
    fn a_file_that_was_saved_after_it_was_judged_is_not_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("sheet.png");
        fs::write(&path, "ours").unwrap();
        let mut transaction = Transaction::default();
        transaction.expect(&path, FileStamp::of(&path));
        transaction.write(&path, b"new").unwrap();
        fs::write(&path, "painted").unwrap();

        assert_eq!(transaction.commit().unwrap_err().code(), "overwrite");
        assert_eq!(fs::read(&path).unwrap(), b"painted");
    }
}
