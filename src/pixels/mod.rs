//! Colours, images and the image codecs. Nothing here knows of frames.

mod apng;
mod aseprite;
mod band;
pub mod banded;
pub mod blend;
mod color;
mod cursor;
mod deflate;
pub mod file;
pub mod font;
mod geometry;
mod gif;
mod image;
mod orientation;
pub mod png;
mod png_chunks;
pub mod recolor;
pub mod reel;
mod signature;
mod stage;
pub mod vision;
mod webp;

pub use self::image::Image;
pub use color::Rgba;
pub use geometry::{Rect, Size};
pub use orientation::Orientation;
