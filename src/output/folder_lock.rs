//! Makes runs that share an output folder take turns, without leaving a file in the project.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::{real_path, transaction};
use crate::diagnostic::Diagnostic;
use crate::syntax::name;

/// Each locked folder takes an open file, and a process may have as few as 64. A run with more folders than this
/// locks them all at once instead, through [`EVERY_FOLDER`].
const MOST_HANDLES: usize = 16;
/// Every run holds a shared lock on this folder, so a run that holds it alone has every folder to itself.
const EVERY_FOLDER: &str = "/";

/// Holds some folders until it is dropped. The system lets go of them if the process is killed.
#[derive(Debug, Default)]
pub struct FolderLock {
    handles: Vec<File>,
    /// Whether no other run can be writing to the folders.
    is_alone: bool,
    /// Folders that this run made, outermost first. Those that stay empty are removed again.
    created: Vec<PathBuf>,
}

impl FolderLock {
    /// Creates the folders, waits until no other run uses them, and clears what a killed run left there.
    pub fn to_write<'a>(folders: impl IntoIterator<Item = &'a Path>) -> Result<Self, Diagnostic> {
        let folders = in_locking_order(folders);
        let holds_all = folders.len() > MOST_HANDLES || folders.contains_key(&real_path(Path::new(EVERY_FOLDER)));
        let mut held = Self::with_root_locked(holds_all);
        for folder in folders.into_values() {
            if holds_all {
                held.extend_to(folder)?;
            } else {
                held.lock_one(folder).map_err(|error| Diagnostic::io("write to the folder", folder, &error))?;
            }
        }
        Ok(held)
    }

    /// Creates and clears a folder under one that is held. It is not locked, since that could need too many open files.
    pub fn extend_to(&mut self, folder: &Path) -> Result<(), Diagnostic> {
        self.create(folder).map_err(|error| Diagnostic::io("create the folder", folder, &error))?;
        self.sweep(folder);
        Ok(())
    }

    /// Clears what a killed run left in a folder under one that is held.
    pub(super) fn sweep(&self, folder: &Path) {
        if self.is_alone {
            transaction::sweep(folder);
        }
    }

    /// Waits until no run is writing to the folders. Changes nothing.
    pub fn to_read<'a>(folders: impl IntoIterator<Item = &'a Path>) -> Self {
        let folders = in_locking_order(folders);
        let holds_all = folders.len() > MOST_HANDLES;
        let mut held = Self::with_root_locked(holds_all);
        if !holds_all {
            let handles = folders.into_values().filter_map(|folder| open_handle(folder).ok());
            held.handles.extend(handles.filter(|handle| handle.lock_shared().is_ok()));
        }
        held
    }

    fn with_root_locked(holds_all: bool) -> Self {
        let wait = |handle: &File| if holds_all { handle.lock() } else { handle.lock_shared() };
        let handle = open_handle(Path::new(EVERY_FOLDER)).ok().filter(|handle| wait(handle).is_ok());
        Self { is_alone: holds_all && handle.is_some(), handles: Vec::from_iter(handle), created: Vec::new() }
    }

    fn lock_one(&mut self, folder: &Path) -> io::Result<()> {
        loop {
            self.create(folder)?;
            let handle = match open_handle(folder) {
                Err(error) if error.kind() == io::ErrorKind::NotFound && !folder.exists() => continue,
                opened => opened?,
            };
            // Two paths may prove to be one folder only once it exists, and a run must not wait for itself.
            if self.handles.iter().any(|held| is_handle_of(held, folder) == Some(true)) {
                return Ok(());
            }
            // Some network drives cannot lock. Nothing is swept there, since a staged file may be another run's.
            if handle.lock().is_err() {
                return Ok(());
            }
            // The run before us may have failed and removed the folder that we waited for.
            if is_handle_of(&handle, folder) != Some(false) {
                transaction::sweep(folder);
                self.handles.push(handle);
                self.is_alone = true;
                return Ok(());
            }
        }
    }

    fn create(&mut self, folder: &Path) -> io::Result<()> {
        let missing: Vec<&Path> = folder.ancestors().take_while(|path| !name::openable(path).is_dir()).collect();
        for path in missing.into_iter().rev() {
            match fs::create_dir(path) {
                Ok(()) => self.created.push(path.to_owned()),
                Err(_) if path.is_dir() => {}
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                    return Err(io::Error::other("a file or a broken link is in its place"));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        for folder in self.created.iter().rev() {
            // Fails, as it should, for a folder that now holds outputs.
            let _ = fs::remove_dir(folder);
        }
    }
}

/// Each folder once, sorted by real path. Every run uses this order, so two runs never wait for each other.
fn in_locking_order<'a>(folders: impl IntoIterator<Item = &'a Path>) -> BTreeMap<PathBuf, &'a Path> {
    folders.into_iter().map(|path| (real_path(path), name::openable(path))).collect()
}

#[cfg(unix)]
fn open_handle(folder: &Path) -> io::Result<File> {
    if folder.is_dir() { File::open(folder) } else { Err(io::ErrorKind::NotFound.into()) }
}

/// Windows cannot lock a folder, so a file in the temporary folder stands for it.
#[cfg(not(unix))]
fn open_handle(folder: &Path) -> io::Result<File> {
    let id = xxhash_rust::xxh3::xxh3_64(name::folded(&folder.canonicalize()?.to_string_lossy()).as_bytes());
    let path = std::env::temp_dir().join(format!("bakesheet-{id:016x}.lock"));
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

/// `None` if the file system cannot tell, or no more files can be opened.
fn is_handle_of(handle: &File, folder: &Path) -> Option<bool> {
    let identity = |file: io::Result<File>| file.and_then(same_file::Handle::from_file).ok();
    Some(folder.is_dir() && identity(handle.try_clone())? == identity(open_handle(folder))?)
}
