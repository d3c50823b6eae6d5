//! Stages, writes, compares and cleans up files. Nothing here knows of frames.

mod batch;
mod folder;
mod turn;

use std::path::{Component, Path, PathBuf};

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
