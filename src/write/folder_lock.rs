//! Makes runs that share an output folder take turns, without leaving a file in the project.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::transaction;
use crate::diagnostic::Diagnostic;
use crate::fs::real_path;
use crate::syntax::name;

/// Each lock takes an open file, and a process may have as few as 64.
const MOST_LOCKS: usize = 32;

/// Holds some folders, with all that is in them, until it is dropped. The system lets go if the process is killed.
#[derive(Debug, Default)]
pub struct FolderLock {
    handles: Vec<File>,
    /// Whether no other run can be writing to the folders. Some network drives cannot lock.
    is_alone: bool,
    /// Folders that this run made, outermost first. Those that stay empty are removed again.
    created: Vec<PathBuf>,
}

impl FolderLock {
    /// Creates the folders, waits until no other run uses them, and clears what a killed run left there.
    pub fn to_write<'a>(folders: impl IntoIterator<Item = &'a Path>) -> Result<Self, Diagnostic> {
        let folders: BTreeSet<&Path> = folders.into_iter().map(name::openable).collect();
        let mut held = Self::default();
        loop {
            // One may be a link to another, which leads nowhere until that is made.
            let failed: Vec<_> = folders.iter().filter(|folder| held.create(folder).is_err()).collect();
            for folder in failed {
                held.create(folder).map_err(|error| Diagnostic::io("write to the folder", folder, &error))?;
            }
            // The run before us may have failed, and removed a folder that we waited for.
            if held.lock(&folders, true) && folders.iter().all(|folder| folder.is_dir()) {
                break;
            }
            held.handles.clear();
        }
        for folder in folders {
            held.sweep(folder);
        }
        Ok(held)
    }

    /// Waits until no run is writing to the folders. Changes nothing.
    pub fn to_read<'a>(folders: impl IntoIterator<Item = &'a Path>) -> Self {
        let mut held = Self::default();
        held.lock(&folders.into_iter().collect(), false);
        held
    }

    /// Clears what a killed run left in a folder.
    pub(super) fn sweep(&self, folder: &Path) {
        if self.is_alone {
            transaction::sweep(folder);
        }
    }

    /// False if a folder was replaced during the wait.
    fn lock(&mut self, folders: &BTreeSet<&Path>, writes: bool) -> bool {
        self.is_alone = writes;
        for (folder, is_own) in locks_for(&folders.iter().map(|folder| real_path(folder)).collect()) {
            let wait = |handle: &File| if is_own && writes { handle.lock() } else { handle.lock_shared() };
            match open_handle(&folder).ok().filter(|handle| wait(handle).is_ok()) {
                Some(handle) if is_handle_of(&handle, &folder) == Some(false) => return false,
                Some(handle) => self.handles.push(handle),
                None => self.is_alone &= !is_own,
            }
        }
        true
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

/// The folders to lock, each with whether the run needs it for itself. It shares those above them, but for the root. So a
/// run with too many folders can take the few that hold them, and it holds up no project elsewhere.
///
/// Every run takes its locks in this order, so two runs never wait for each other.
fn locks_for(real_folders: &BTreeSet<PathBuf>) -> BTreeMap<PathBuf, bool> {
    let mut depth = real_folders.iter().map(|folder| folder.iter().count()).max().unwrap_or(0);
    loop {
        let mut locks = BTreeMap::new();
        for folder in real_folders {
            let own: PathBuf = folder.iter().take(depth).collect();
            for above in own.ancestors().skip(1).filter(|above| above.parent().is_some()) {
                locks.entry(above.to_owned()).or_insert(false);
            }
            locks.insert(own, true);
        }
        if locks.len() <= MOST_LOCKS || depth <= 2 {
            return locks;
        }
        depth -= 1;
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_folders_are_locked_through_the_one_that_holds_them_and_never_the_root() {
        let locks =
            |count| locks_for(&(0..count).map(|index| PathBuf::from(format!("/home/game/p{index}/out"))).collect());
        let expected =
            |list: &[(&str, bool)]| BTreeMap::from_iter(list.iter().map(|&(path, is_own)| (path.into(), is_own)));
        let of_one = [("/home", false), ("/home/game", false), ("/home/game/p0", false), ("/home/game/p0/out", true)];
        assert_eq!(locks(1), expected(&of_one));
        assert_eq!(locks(300), expected(&[("/home", false), ("/home/game", true)]));
    }
}
