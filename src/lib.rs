//! A sprite-sheet packer for pixel art.

mod art;
mod diagnostic;
mod limits;
mod pixels;
mod spec;
