//! A sprite-sheet packer for pixel art.

mod art;
mod diagnostic;
mod limits;
mod palette;
mod pixels;
mod spec;
mod syntax;
