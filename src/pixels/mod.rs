//! Colours, images and the image codecs. Nothing here knows of frames.

pub mod banded;
pub mod blend;
mod color;
pub mod file;
pub mod font;
mod geometry;
mod image;
mod orientation;
pub mod png;
pub mod recolor;
pub mod reel;
pub mod vision;

pub use self::image::Image;
pub use color::Rgba;
pub use geometry::{Rect, Size};
pub use orientation::Orientation;
