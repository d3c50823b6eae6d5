//! Reads and writes image files.

pub mod aseprite;
mod bitmap;
mod compositor;
mod cursor;
pub mod decoded;
mod deflate;
mod editors;
pub mod file;
pub mod gif;
mod jpeg;
pub mod layered;
pub mod png;
pub mod signature;
pub mod swatches;
mod webp;
