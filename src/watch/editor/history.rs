//! Saves an edit's files, and keeps their old bytes, so that each step can be undone.

use std::path::{Path, PathBuf};

use crate::codec::file::file_kind;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::draft::NewFile;
use crate::fs::{DISK, FileStamp, Files};
use crate::plan::refusal;
use crate::write::{Replacement, replace_files};

/// `None` stands for no file.
pub(super) struct FileChange {
    pub path: PathBuf,
    /// Any build may write it again.
    pub is_output: bool,
    before: Option<Vec<u8>>,
    after: Option<Vec<u8>>,
}

struct Step {
    label: String,
    gesture: Option<String>,
    changes: Vec<FileChange>,
}

#[derive(Default)]
pub(super) struct History {
    done: Vec<Step>,
    /// Each is turned around, and so takes back the undo.
    undone: Vec<Step>,
}

impl FileChange {
    /// For a file that has been written already.
    pub fn since(path: PathBuf, before: Option<Vec<u8>>, is_output: bool) -> Self {
        Self { after: DISK.read_bytes(&path).ok(), path, is_output, before }
    }

    pub fn replaces_a_drawing(&self) -> bool {
        !self.is_output && self.before.is_some() && file_kind(&self.path).is_some()
    }
}

impl History {
    /// Of the steps that undo and redo would take.
    pub fn labels(&self) -> [Option<&str>; 2] {
        [&self.done, &self.undone].map(|steps| steps.last().map(|step| step.label.as_str()))
    }

    pub fn add(&mut self, label: String, gesture: Option<String>, mut changes: Vec<FileChange>) {
        if changes.is_empty() {
            return;
        }
        let goes_on = |last: &mut Step| {
            let follows = |(old, new): (&FileChange, &FileChange)| old.path == new.path && old.after == new.before;
            let is_same_gesture = gesture.is_some() && last.gesture == gesture;
            is_same_gesture && last.changes.len() == changes.len() && last.changes.iter().zip(&changes).all(follows)
        };
        if let Some(last) = self.done.pop_if(goes_on) {
            for (old, new) in last.changes.into_iter().zip(&mut changes) {
                new.before = old.before;
            }
        }
        self.undone.clear();
        self.done.push(Step { label, gesture, changes });
    }

    /// Undoes or redoes a step, and gives its files. With `has_paint`, the outputs may hold someone's work.
    pub fn go(&mut self, is_undo: bool, has_paint: bool, folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
        let (from, to) = if is_undo { (&mut self.done, &mut self.undone) } else { (&mut self.undone, &mut self.done) };
        let Some(mut step) = from.pop() else { return Ok(Vec::new()) };
        if let Err(error) = step.take_back(has_paint, folder) {
            // It must not bar the way to earlier steps, which may hold a replaced drawing.
            from.insert(0, step);
            return Err(error);
        }
        for FileChange { before, after, .. } in &mut step.changes {
            std::mem::swap(before, after);
        }
        let paths = step.changes.iter().filter(|change| !change.is_output).map(|change| change.path.clone()).collect();
        to.push(Step { gesture: None, ..step });
        Ok(paths)
    }
}

impl Step {
    fn take_back(&self, has_paint: bool, folder: &Path) -> Result<(), Diagnostic> {
        let mut replacements = Vec::new();
        for FileChange { path, is_output, before, after } in &self.changes {
            let stamp = FileStamp::of(path);
            if !is_output {
                check_writable(path, folder)?;
            }
            if (has_paint || !is_output) && read(path)? != *after {
                let message = format!("{} has changed since that step, so it is left as it is", words::path(path));
                return Err(refusal(message, path, "the other steps can still be taken back"));
            }
            replacements.push(Replacement { path, stamp, bytes: before.as_deref() });
        }
        replace_files(&replacements)
    }
}

/// Writes those of `files` that differ. `seen` gives the stamp that a file had when the page read it.
pub(super) fn save(
    files: Vec<NewFile>,
    seen: impl Fn(&Path) -> Option<FileStamp>,
    folder: &Path,
) -> Result<Vec<FileChange>, Diagnostic> {
    let mut changes = Vec::new();
    for (path, bytes) in files {
        check_writable(&path, folder)?;
        let before = read(&path)?;
        if FileStamp::of(&path) != seen(&path) {
            return Err(changed_on_disk(&words::path(&path)));
        }
        if before.as_ref() != Some(&bytes) {
            changes.push(FileChange { path, is_output: false, before, after: Some(bytes) });
        }
    }
    let replacements = changes.iter().map(|FileChange { path, after, .. }| Replacement {
        path,
        stamp: seen(path),
        bytes: after.as_deref(),
    });
    replace_files(&Vec::from_iter(replacements))?;
    Ok(changes)
}

fn read(path: &Path) -> Result<Option<Vec<u8>>, Diagnostic> {
    DISK.has(path).then(|| DISK.read_bytes(path)).transpose()
}

/// `folder` is the spec's. It is what the user named, so it may itself be reached through a link.
pub(super) fn check_writable(path: &Path, folder: &Path) -> Result<(), Diagnostic> {
    if let Some(link) = path.ancestors().take_while(|part| !folder.starts_with(part)).find(|part| part.is_symlink()) {
        let message = format!("{} is a link, and the page never writes through one", words::path(link));
        return Err(refusal(message, path, "change the file that it leads to yourself"));
    }
    if path.metadata().is_ok_and(|found| found.permissions().readonly()) {
        return Err(refusal(format!("{} is read-only", words::path(path)), path, "allow writing to it"));
    }
    Ok(())
}

pub(super) fn changed_on_disk(what: &str) -> Diagnostic {
    Diagnostic::error(
        Code::Overwrite,
        format!("{what} has changed on disk since the page read it, so nothing was saved"),
    )
    .with_help("the page shows it now: make the change again")
}
