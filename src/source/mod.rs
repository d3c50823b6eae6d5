//! The images under `source`: scanning for them, finding the one that is meant, loading them and cutting them up.

mod finder;
mod grid;
mod hidden;
mod index;
mod layers;
mod loader;
mod pieces;
mod selector;
mod unread;

pub use finder::{FileUses, Finder, stem_of};
pub use hidden::{Difference, HiddenFile, find_hidden};
#[cfg(any(test, fuzzing))]
pub use index::NoOutputs;
pub use index::{Outputs, SourceFile, SourceIndex};
pub use loader::{ImageRequest, Loader, SourceCaches};
pub use pieces::{Piece, Pieces};
pub use selector::Selector;
