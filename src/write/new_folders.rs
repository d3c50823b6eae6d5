//! Stages a folder that does not exist yet as a whole. Its files then need no rename each, which halves their cost.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::transaction::{Change, Transaction};
use crate::diagnostic::Diagnostic;
use crate::fs::real_path;
use crate::syntax::name;

#[derive(Default)]
pub(super) struct NewFolders {
    /// Each outermost new folder, by its real path.
    roots: BTreeMap<PathBuf, Change>,
    /// Where each folder is staged, by its real path and by each path that it was asked for with. `None` if it exists.
    staged: FxHashMap<PathBuf, Option<PathBuf>>,
}

impl NewFolders {
    /// Stages the folders that a file needs.
    pub fn add_folder_of(&mut self, file: &Path) -> Result<(), Diagnostic> {
        let folder = file.parent().unwrap_or(file);
        if !self.staged.contains_key(folder) {
            let staged =
                self.add(&real_path(folder)).map_err(|error| Diagnostic::io("create the folder", folder, &error))?;
            self.staged.insert(folder.to_owned(), staged);
        }
        Ok(())
    }

    fn add(&mut self, real: &Path) -> io::Result<Option<PathBuf>> {
        if let Some(known) = self.staged.get(real) {
            return Ok(known.clone());
        }
        let (Some(parent), Some(own), false) = (real.parent(), real.file_name(), name::openable(real).is_dir()) else {
            return Ok(None);
        };
        let staged = match self.add(parent)? {
            Some(parent) => fs::create_dir(parent.join(own)).map(|()| parent.join(own))?,
            None => {
                let (change, staged) = Transaction::stage_folder(real)?;
                self.roots.insert(real.to_owned(), change);
                staged
            }
        };
        self.staged.insert(real.to_owned(), Some(staged.clone()));
        Ok(Some(staged))
    }

    /// Stages one file. In a new folder it needs no change of its own.
    pub fn stage(
        &self,
        target: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Option<Change>, Diagnostic> {
        let Some(Some(folder)) = self.staged.get(target.parent().unwrap_or(target)) else {
            return Transaction::stage(target, fill).map(Some);
        };
        let write = || {
            let mut file = BufWriter::new(File::create_new(folder.join(target.file_name().unwrap_or_default()))?);
            fill(&mut file)?;
            file.flush()
        };
        write().map(|()| None).map_err(|error| Diagnostic::io("write", target, &error))
    }

    pub fn into_changes(self) -> impl Iterator<Item = Change> {
        self.roots.into_values()
    }
}
