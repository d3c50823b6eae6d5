//! Stages, writes, compares and cleans up files. Nothing here knows of frames.

mod folder;
mod folder_lock;
mod guard;
mod migration;
mod transaction;

use std::path::{Component, Path, PathBuf};

pub use folder::SheetFolder;
pub use folder_lock::FolderLock;
pub use guard::{Guard, SavedFile, SheetFiles};
pub use transaction::Transaction;

use crate::limits;
use crate::syntax::{name, text};

/// The absolute path with links resolved, as far as it exists.
pub fn real_path(path: &Path) -> PathBuf {
    let Some((known, mut real)) =
        path.ancestors().find_map(|part| Some((part, name::openable(part).canonicalize().ok()?)))
    else {
        return path.to_owned();
    };
    for part in path.components().skip(known.components().count()) {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
        }
    }
    real
}

/// An atlas of very long names may be past the limit for a text that is parsed.
fn read(path: &Path) -> Option<Vec<u8>> {
    text::read_bytes(path, limits::IMAGE_BYTES).ok()
}

/// Whether a file is `text`, whatever git or an editor has made of its line ends and encoding.
fn is_same_text(file: &[u8], text: &str) -> bool {
    file == text.as_bytes() || text::decode(file).is_ok_and(|old| old == text.replace("\r\n", "\n"))
}
