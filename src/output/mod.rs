//! Stages, writes, compares and cleans up files. Nothing here knows of frames.

mod folder;
mod folder_lock;
mod guard;
mod migration;
mod new_folders;
mod transaction;

use std::path::{Path, PathBuf};

pub use folder::SheetFolder;
pub use folder_lock::FolderLock;
pub use guard::{Guard, SavedFile};
pub use new_folders::NewFolders;
pub use transaction::{Change, Transaction};

use crate::diagnostic::Diagnostic;
use crate::fs::{DISK, Files};
use crate::syntax::text;

/// The absolute path with links resolved, as far as it exists.
pub fn real_path(path: &Path) -> PathBuf {
    DISK.real_path(path)
}

pub fn create_folder(path: &Path) -> Result<(), Diagnostic> {
    std::fs::create_dir_all(path).map_err(|error| Diagnostic::io("create", path, &error))
}

/// Uses the size limit for images, since an atlas with very long names can be past the limit for texts.
fn read(path: &Path) -> Option<Vec<u8>> {
    DISK.read_bytes(path).ok()
}

/// Whether a file is `text`, whatever git or an editor has made of its line ends and encoding.
fn is_same_text(file: &[u8], text: &str) -> bool {
    file == text.as_bytes() || text::decode(file).is_ok_and(|old| old == text.replace("\r\n", "\n"))
}
