//! Files that are not written yet, seen on top of those that are.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use super::{Files, FoundFile, WalkFault};
use crate::syntax::name;

/// A file is found by the path that it was added with, and not through a link.
pub struct Overlay<'a> {
    under: &'a dyn Files,
    added: BTreeMap<PathBuf, &'a [u8]>,
}

impl<'a> Overlay<'a> {
    pub fn new(under: &'a dyn Files, added: impl IntoIterator<Item = (PathBuf, &'a [u8])>) -> Self {
        Self { under, added: added.into_iter().map(|(path, bytes)| (name::tidy(&path), bytes)).collect() }
    }

    /// The rest of each added path that starts with `start`.
    fn added_under(&self, start: &Path) -> impl Iterator<Item = &Path> {
        let start = name::tidy(start);
        self.added.range(start.clone()..).map_while(move |(path, _)| path.strip_prefix(&start).ok())
    }
}

impl Files for Overlay<'_> {
    fn read(&self, path: &Path, most: u64) -> io::Result<Vec<u8>> {
        self.added.get(&name::tidy(path)).map_or_else(|| self.under.read(path, most), |bytes| Ok(bytes.to_vec()))
    }

    fn is_folder(&self, path: &Path) -> io::Result<bool> {
        let first = self.added_under(path).next();
        first.map_or_else(|| self.under.is_folder(path), |rest| Ok(!rest.as_os_str().is_empty()))
    }

    fn has(&self, path: &Path) -> bool {
        self.added_under(path).next().is_some() || self.under.has(path)
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let mut names = self.under.names_in(folder);
        names.extend(self.added_under(folder).filter_map(|rest| rest.iter().next()?.to_str().map(str::to_owned)));
        names.sort();
        names.dedup();
        names
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        self.under.real_path(path)
    }

    fn walk(&self, root: &Path, is_skipped: &mut dyn FnMut(&Path) -> bool) -> Vec<Result<FoundFile, WalkFault>> {
        let mut found = if self.under.has(root) { self.under.walk(root, is_skipped) } else { Vec::new() };
        for path in self.added_under(root).map(|rest| root.join(rest)) {
            if !self.under.has(&path) && !path.ancestors().take_while(|&above| above != root).any(&mut *is_skipped) {
                let real_folder = self.real_path(path.parent().unwrap_or(root)).into();
                found.push(Ok(FoundFile { path, real_folder, link_target: None }));
            }
        }
        found
    }
}
