//! The images under `source`: scanning for them, loading them, and cutting them into pieces.

mod caches;
pub mod index;
mod layers;
pub mod loader;

pub mod pieces;

pub use caches::FrameCaches;
pub use index::{OwnOutputs, SourceFile, SourceIndex, file_kind, is_image};
pub use loader::damaged;
