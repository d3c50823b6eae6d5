//! Reads Aseprite files, and merges their layers as Aseprite does when it exports a PNG.
//!
//! The parser is our own because the crates that read this format believe the sizes in a file: one damaged
//! bit makes them panic, or ask for gigabytes. Here cels stay compressed, and are drawn a row at a time.

mod blend;
mod brush;
mod cel;
mod container;
mod layer;
mod metadata;
mod palette;
mod render;
mod sprite;
mod stream;
#[cfg(test)]
mod tests;
mod tileset;

use anyhow::Result;

pub use self::layer::LayerInfo;
use self::sprite::Sprite;
use super::decoded::DecodedImage;
use crate::raster::Size;

/// An Aseprite file whose layers are not yet merged.
pub struct Document {
    /// Bottom first. Groups are not listed.
    pub layers: Vec<LayerInfo>,
    sprite: Box<Sprite>,
}

pub fn measure(bytes: &[u8]) -> Result<(Size, usize)> {
    let (header, frames) = container::split(bytes)?;
    Ok((header.canvas, frames.len()))
}

impl Document {
    pub(super) fn decode(bytes: &[u8]) -> Result<Self> {
        let sprite = Box::new(Sprite::read(bytes)?);
        Ok(Self { layers: layer::list(&sprite.layers), sprite })
    }

    /// Merges the layers for which `shown` is true, whatever their own visibility.
    pub fn render(&self, shown: &[bool]) -> Result<DecodedImage> {
        let mut choices = shown.iter();
        let layers = self.sprite.layers.iter();
        let shown: Vec<_> = layers.map(|layer| !layer.is_group() && choices.next() == Some(&true)).collect();
        Ok(DecodedImage { frames: render::frames(&self.sprite, &shown)?, metadata: self.sprite.metadata.clone() })
    }
}
