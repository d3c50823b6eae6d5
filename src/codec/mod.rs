//! Reads and writes image files.

mod aseprite;
mod compositor;
mod cursor;
pub mod decoded;
mod deflate;
pub mod file;
mod gif;
pub mod png;
mod signature;
mod webp;
