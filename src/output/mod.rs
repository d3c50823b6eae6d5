//! Stages, writes, compares and cleans up files. Nothing here knows of frames.

mod batch;
mod folder;
mod turn;

use std::path::{Component, Path, PathBuf};

pub use batch::Batch;
pub use folder::Folder;
pub use turn::Turn;

use crate::syntax::name;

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
