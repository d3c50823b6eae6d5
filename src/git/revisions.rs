//! One revision of each repository that a run reads, so that hundreds of sheets share one git process.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::CommitFiles;
use crate::diagnostic::Diagnostic;
use crate::fs::real_path;

pub struct Revisions<'a> {
    pub wanted: &'a str,
    /// By the nearest folders with a `.git`, above the folder and the project that they were found for.
    found: FxHashMap<[Option<PathBuf>; 2], Arc<CommitFiles>>,
}

impl<'a> Revisions<'a> {
    pub fn new(wanted: &'a str) -> Self {
        Self { wanted, found: FxHashMap::default() }
    }

    /// As [`CommitFiles::find`].
    pub fn around(&mut self, folder: &Path, project: &Path) -> Result<Arc<CommitFiles>, Diagnostic> {
        let real = [folder, project].map(real_path);
        let key =
            real.each_ref().map(|real| real.ancestors().find(|top| top.join(".git").exists()).map(Path::to_owned));
        if let Some(known) = self.found.get(&key).filter(|known| known.covers(&real[0])) {
            return Ok(Arc::clone(known));
        }
        let files = Arc::new(CommitFiles::find(folder, project, self.wanted)?);
        self.found.insert(key, Arc::clone(&files));
        Ok(files)
    }
}
