//! Any kind of image file that can be art.

use anyhow::Result;

use super::reel::Reel;
use super::{Size, png};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Png,
    Aseprite,
    Gif,
    WebP,
}

pub enum Decoded {
    Flat(Reel),
    Layered(Document),
}

/// An Aseprite file whose layers are not yet merged.
pub struct Document {
    /// Bottom first. Groups are not listed.
    pub layers: Vec<LayerInfo>,
}

pub struct LayerInfo {
    /// The names of its groups and its own, joined by `/`.
    pub path: String,
    /// The layer's own eye and then that of each group around it, innermost first.
    pub visible: Vec<bool>,
    pub is_reference: bool,
}

impl Document {
    /// Merges the layers for which `shown` is true, whatever their own visibility.
    pub fn render(&self, _shown: &[bool]) -> Result<Reel> {
        anyhow::bail!("not written yet")
    }
}

impl FileKind {
    /// The canvas and the number of frames, from the headers alone.
    pub fn measure(self, bytes: &[u8]) -> Result<(Size, usize)> {
        Ok((png::size(bytes)?, 1))
    }

    pub fn decode(self, bytes: &[u8]) -> Result<Decoded> {
        png::decode(bytes).map(|image| Decoded::Flat(Reel::still(image)))
    }
}
