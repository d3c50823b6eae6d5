//! Stages, writes, compares and cleans up files. Nothing here knows of frames.

mod batch;
mod folder;
mod turn;

use std::path::{Path, PathBuf};

pub use batch::Batch;
pub use folder::Folder;
pub use turn::Turn;

use crate::syntax::{name, text};

/// Whether `old` is `text`, whatever git or an editor has made of its line ends and encoding.
pub fn is_same_text(old: &[u8], text: &str) -> bool {
    old == text.as_bytes() || text::decode(old).is_ok_and(|old| old == text.replace("\r\n", "\n"))
}

/// The absolute path with links resolved, as far as it exists.
pub fn real_path(path: &Path) -> PathBuf {
    if let Ok(real) = name::openable(path).canonicalize() {
        return real;
    }
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(last)) => real_path(parent).join(last),
        (Some(parent), None) => real_path(parent).parent().map_or_else(|| path.to_owned(), Path::to_owned),
        _ => path.to_owned(),
    }
}
