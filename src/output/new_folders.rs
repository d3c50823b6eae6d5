//! Stages a folder that does not exist yet as a whole. Its files then need no rename each, which halves their cost.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::transaction::{Change, Transaction};
use super::{FolderLock, SheetFolder};
use crate::diagnostic::Diagnostic;

/// The folders that a run's images need under `out`.
#[derive(Default)]
pub struct NewFolders {
    /// Each outermost new folder, by its real path.
    roots: BTreeMap<PathBuf, Change>,
    /// Where the files of each new folder are staged, by its real path.
    staged: BTreeMap<PathBuf, PathBuf>,
}

impl NewFolders {
    /// Clears what a killed run left in a sheet's folders. It must be done for every sheet before any file is staged.
    pub fn sweep(sheet: &SheetFolder, files: &[String], lock: &FolderLock) {
        let new_and_old = &SheetFolder::subfolders_of(files) | &SheetFolder::subfolders_of(&sheet.listed);
        for folder in new_and_old.into_iter().filter(|folder| sheet.is_inside(folder)) {
            lock.sweep(&sheet.subfolder(folder).real);
        }
    }

    /// Stages the missing folders of a sheet's `files`.
    pub fn add(&mut self, sheet: &SheetFolder, files: &[String]) -> Result<(), Diagnostic> {
        for folder in SheetFolder::subfolders_of(files) {
            let found = sheet.subfolder(folder);
            if found.exists || self.staged.contains_key(&found.real) {
                continue;
            }
            let (target, name) = (sheet.path_of(folder), found.real.file_name().unwrap_or_default());
            let staged = match found.real.parent().and_then(|parent| self.staged.get(parent)) {
                Some(parent) => fs::create_dir(parent.join(name)).map(|()| parent.join(name)),
                None => Transaction::stage_folder(&target).map(|(change, staged)| {
                    self.roots.insert(found.real.clone(), change);
                    staged
                }),
            };
            let staged = staged.map_err(|error| Diagnostic::io("create the folder", &target, &error))?;
            self.staged.insert(found.real.clone(), staged);
        }
        Ok(())
    }

    /// Stages one file. In a new folder it needs no change of its own.
    pub fn stage(&self, sheet: &SheetFolder, file: &str, bytes: &[u8]) -> Result<Option<Change>, Diagnostic> {
        let (found, name) = sheet.place_of(file);
        let Some(folder) = self.staged.get::<Path>(&found.real) else {
            return Transaction::stage(&sheet.path_of(file), |out| out.write_all(bytes)).map(Some);
        };
        let written = File::create_new(folder.join(name)).and_then(|mut out| out.write_all(bytes));
        written.map(|()| None).map_err(|error| Diagnostic::io("write", &sheet.path_of(file), &error))
    }

    pub fn into_changes(self) -> impl Iterator<Item = Change> {
        self.roots.into_values()
    }
}
