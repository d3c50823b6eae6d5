//! The real files.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use walkdir::WalkDir;

use super::{FileStamp, Files, FoundFile, KeptFiles, WalkFault};
use crate::cache::{Cache, key_of};
use crate::diagnostic::Diagnostic;
use crate::syntax::name;

/// The disk as it is at each call.
pub static DISK: Disk = Disk { listings: Cache::none(), kept: None };

#[derive(Debug)]
pub struct Disk {
    /// Each folder's file names, by what they are to a system that ignores case.
    listings: Cache<Arc<FxHashMap<String, Vec<String>>>>,
    kept: Option<Arc<KeptFiles>>,
}

impl Disk {
    /// Lists each folder only once, since thousands of projects in one run may share it.
    pub fn for_one_run() -> Self {
        Self { listings: Cache::persistent(), kept: None }
    }

    pub fn with_kept(self, kept: Arc<KeptFiles>) -> Self {
        Self { kept: Some(kept), ..self }
    }
}

/// The absolute path with links resolved, as far as it exists.
pub fn real_path(path: &Path) -> PathBuf {
    DISK.real_path(path)
}

impl Files for Disk {
    fn read(&self, path: &Path, most: u64) -> io::Result<Vec<u8>> {
        match &self.kept {
            Some(kept) => kept.get_or(path, || read(path, most)),
            None => read(path, most),
        }
    }

    fn is_folder(&self, path: &Path) -> io::Result<bool> {
        Ok(fs::metadata(name::openable(path))?.is_dir())
    }

    fn has(&self, path: &Path) -> bool {
        path.symlink_metadata().is_ok()
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(name::openable(folder)).into_iter().flatten().flatten();
        let mut names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort();
        names
    }

    fn names_like(&self, folder: &Path, wanted: &str) -> Vec<String> {
        let list = || {
            let mut listing: FxHashMap<String, Vec<String>> = FxHashMap::default();
            for found in self.names_in(folder) {
                listing.entry(name::folded(&found)).or_default().push(found);
            }
            Arc::new(listing)
        };
        self.listings.get_or(|| key_of(&folder), list).get(&name::folded(wanted)).cloned().unwrap_or_default()
    }

    fn stamp(&self, path: &Path) -> Option<FileStamp> {
        FileStamp::of(path)
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        let existing = path.ancestors().find_map(|part| Some((part, name::openable(part).canonicalize().ok()?)));
        let Some((known, mut real)) = existing else { return path.to_owned() };
        for part in path.components().skip(known.components().count()) {
            if part == Component::ParentDir {
                real.pop();
            } else {
                real.push(part);
            }
        }
        real
    }

    fn walk(&self, root: &Path, is_skipped: &mut dyn FnMut(&Path) -> bool) -> Vec<Result<FoundFile, WalkFault>> {
        let mut found = Vec::new();
        // The real path of each folder on the way down.
        let mut folders: Vec<Arc<Path>> = Vec::new();
        let mut walk = WalkDir::new(root).follow_links(true).into_iter();
        while let Some(entry) = walk.next() {
            match entry {
                Ok(entry) if entry.depth() > 0 && is_skipped(entry.path()) => {
                    if entry.file_type().is_dir() {
                        walk.skip_current_dir();
                    }
                }
                Ok(entry) if entry.file_type().is_dir() => {
                    folders.truncate(entry.depth());
                    folders.push(self.real_path(entry.path()).into());
                }
                Ok(entry) if entry.depth() == 0 => {}
                Ok(entry) => found.push(Ok(FoundFile {
                    real_folder: Arc::clone(&folders[entry.depth() - 1]),
                    link_target: entry.path_is_symlink().then(|| self.real_path(entry.path())),
                    path: entry.into_path(),
                })),
                Err(error) if error.depth() > 0 && error.path().is_some_and(&mut *is_skipped) => {}
                Err(error) => found.push(Err(fault(&error, root))),
            }
        }
        found
    }
}

fn read(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let found = fs::metadata(path)?;
    // A pipe or a device might never end.
    if !found.is_file() {
        return Err(io::Error::other(if found.is_dir() { "it is a folder" } else { "it is not a regular file" }));
    }
    super::check_length(found.len(), most)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(found.len() as usize + 1)?;
    // Stopping at the known length spares the call that would find the end. Some files say 0, but have bytes.
    File::open(path)?.take(if found.len() > 0 { found.len() } else { most }).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn fault(error: &walkdir::Error, root: &Path) -> WalkFault {
    let path = name::tidy(error.path().unwrap_or(root));
    match error.io_error() {
        None => WalkFault::Loop(path),
        Some(_) if path.is_symlink() && !path.exists() => WalkFault::BrokenLink(path),
        Some(cause) => WalkFault::Unreadable(Diagnostic::io("read", &path, cause)),
    }
}
