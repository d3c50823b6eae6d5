//! Files that exist only in memory.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Files, FoundFile, WalkFault};
use crate::syntax::name;

/// A project that exists only in memory. Paths are relative, and a folder exists while it holds a file.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles {
    files: BTreeMap<PathBuf, Arc<[u8]>>,
}

impl MemoryFiles {
    /// Adds a file, or replaces it.
    #[must_use]
    pub fn with(mut self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Self {
        self.files.insert(name::tidy(path.as_ref()), bytes.as_ref().into());
        self
    }

    /// The rest of each path that starts with `start`.
    fn under(&self, start: &Path) -> impl Iterator<Item = &Path> {
        let start = name::tidy(start);
        self.files.range(start.clone()..).map_while(move |(path, _)| path.strip_prefix(&start).ok())
    }
}

impl Files for MemoryFiles {
    fn read(&self, path: &Path, most: u64) -> io::Result<Vec<u8>> {
        let bytes = self.files.get(&name::tidy(path)).ok_or(io::ErrorKind::NotFound)?;
        super::check_length(bytes.len() as u64, most).map(|()| bytes.to_vec())
    }

    fn is_folder(&self, path: &Path) -> io::Result<bool> {
        Ok(!self.under(path).next().ok_or(io::ErrorKind::NotFound)?.as_os_str().is_empty())
    }

    fn has(&self, path: &Path) -> bool {
        self.under(path).next().is_some()
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let names = self.under(folder).filter_map(|path| path.iter().next()?.to_str());
        let mut names: Vec<String> = names.map(str::to_owned).collect();
        names.dedup();
        names
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        name::tidy(path)
    }

    fn walk(&self, root: &Path, is_skipped: &mut dyn FnMut(&Path) -> bool) -> Vec<Result<FoundFile, WalkFault>> {
        let mut found = Vec::new();
        for path in self.under(root).map(|under| root.join(under)) {
            if !path.ancestors().take_while(|&above| above != root).any(&mut *is_skipped) {
                let real_folder = name::tidy(path.parent().unwrap_or(root)).into();
                found.push(Ok(FoundFile { path, real_folder, link_target: None }));
            }
        }
        found
    }
}
