//! Colours, images and the image codecs. Nothing here knows of frames.

pub mod banded;
mod color;
pub mod font;
mod geometry;
mod image;
pub mod png;
pub mod vision;

pub use self::image::Image;
pub use color::Rgba;
pub use geometry::{Rect, Size};
