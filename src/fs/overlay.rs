//! Files that are not written yet, seen on top of those that are.

use std::io;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use super::{Files, FoundFile, MemoryFiles, WalkFault};

/// A file is found by the path that it was added with, and not through a link. `F` borrows or owns the other files.
pub struct Overlay<F> {
    under: F,
    added: MemoryFiles,
}

impl<F> Overlay<F> {
    pub fn new<'a>(under: F, added: impl IntoIterator<Item = (PathBuf, &'a [u8])>) -> Self {
        Self {
            under,
            added: added.into_iter().fold(MemoryFiles::default(), |all, (path, bytes)| all.with(path, bytes)),
        }
    }
}

impl<F: Deref<Target: Files> + Send + Sync> Files for Overlay<F> {
    fn read(&self, path: &Path, most: u64) -> io::Result<Vec<u8>> {
        if self.added.is_file(path) { self.added.read(path, most) } else { self.under.read(path, most) }
    }

    fn is_folder(&self, path: &Path) -> io::Result<bool> {
        self.added.is_folder(path).or_else(|_| self.under.is_folder(path))
    }

    fn has(&self, path: &Path) -> bool {
        self.added.has(path) || self.under.has(path)
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let mut names = [self.under.names_in(folder), self.added.names_in(folder)].concat();
        names.sort();
        names.dedup();
        names
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        self.under.real_path(path)
    }

    fn walk(&self, root: &Path, is_skipped: &mut dyn FnMut(&Path) -> bool) -> Vec<Result<FoundFile, WalkFault>> {
        let mut found = if self.under.has(root) { self.under.walk(root, is_skipped) } else { Vec::new() };
        for FoundFile { path, .. } in self.added.walk(root, is_skipped).into_iter().flatten() {
            if !self.under.has(&path) {
                let real_folder = self.real_path(path.parent().unwrap_or(root)).into();
                found.push(Ok(FoundFile { path, real_folder, link_target: None }));
            }
        }
        found
    }
}
