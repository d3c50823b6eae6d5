//! Files that exist only in memory, for tests.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use super::{Files, FoundFile, WalkFault};
use crate::syntax::name;

/// Paths are relative. There are no links, and a folder exists while it holds a file.
#[derive(Debug, Default)]
pub struct MemoryFiles {
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl MemoryFiles {
    pub fn with(mut self, path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.files.insert(path.into(), bytes.into());
        self
    }

    fn under(&self, folder: &Path) -> impl Iterator<Item = &Path> {
        let folder = name::tidy(folder);
        self.files.keys().filter_map(move |path| path.strip_prefix(&folder).ok())
    }
}

impl Files for MemoryFiles {
    fn read(&self, path: &Path, _most: u64) -> io::Result<Vec<u8>> {
        self.files.get(&name::tidy(path)).cloned().ok_or(io::ErrorKind::NotFound.into())
    }

    fn is_folder(&self, path: &Path) -> io::Result<bool> {
        if self.has(path) { Ok(!self.files.contains_key(path)) } else { Err(io::ErrorKind::NotFound.into()) }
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
