//! Images in memory: colours, sizes, blending and the font.

pub mod alpha;
pub mod blend;
mod color;
pub mod font;
mod geometry;
pub mod image;
mod orientation;
pub mod recolor;
mod sparse;
mod sprite;
pub mod vision;

pub use self::image::Image;
pub use alpha::AlphaMode;
pub use color::Rgba;
pub use geometry::{Rect, Size};
pub use orientation::Orientation;
pub use sparse::SparseImage;
pub use sprite::Sprite;
