//! Reads Aseprite files, and merges their layers as Aseprite does when it exports a PNG.
//!
//! The parser is our own because the crates that read this format believe the sizes in a file: one damaged
//! bit makes them panic, or ask for gigabytes. Here cels stay compressed, and are drawn a row at a time.

mod blend;
mod cel;
mod container;
mod layer;
mod metadata;
mod render;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

use self::cel::{Cel, Tileset};
use self::container::{Depth, Header, RawFrame};
use self::layer::Layer;
pub use self::layer::LayerInfo;
use self::metadata::Palette;
use super::decoded::{DecodedImage, Metadata};
use crate::limits;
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

const OLD_PALETTE: u16 = 0x0004;
const OLD_SIX_BIT_PALETTE: u16 = 0x0011;
const LAYER: u16 = 0x2004;
const CEL: u16 = 0x2005;
const CEL_BOUNDS: u16 = 0x2006;
const TAGS: u16 = 0x2018;
const PALETTE: u16 = 0x2019;
const SLICE: u16 = 0x2022;
const TILESET: u16 = 0x2023;

pub struct Sprite {
    pub header: Header,
    /// Bottom first, each group before what it holds.
    pub layers: Vec<Layer>,
    pub tilesets: BTreeMap<u32, Tileset>,
    pub frames: Vec<Frame>,
    pub metadata: Metadata,
}

pub struct Frame {
    /// By the index of their layer.
    pub cels: BTreeMap<usize, Cel>,
    pub palette: Palette,
}

/// What is left of the limits that hold for a whole file.
struct Allowance {
    tag_steps: usize,
    tile_pixels: u64,
}

impl Sprite {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let (header, frames) = container::split(bytes)?;
        let mut allowance = Allowance { tag_steps: limits::REFERENCES, tile_pixels: header.spare_pixels };
        let mut palette = Palette::black(header.palette_size);
        let metadata =
            Metadata { durations: frames.iter().map(|frame| frame.milliseconds).collect(), ..Metadata::default() };
        let mut sprite = Self { header, layers: Vec::new(), tilesets: BTreeMap::new(), frames: Vec::new(), metadata };
        for frame in frames {
            let cels = sprite.read_frame(frame, &mut palette, &mut allowance)?;
            sprite.frames.push(Frame { cels, palette: palette.clone() });
        }
        Ok(sprite)
    }

    fn read_frame(
        &mut self,
        mut frame: RawFrame,
        palette: &mut Palette,
        allowance: &mut Allowance,
    ) -> Result<BTreeMap<usize, Cel>> {
        let depth = self.header.depth;
        let mut cels = BTreeMap::new();
        let mut last_reference = None;
        while let Some((kind, mut chunk)) = frame.next_chunk()? {
            match kind {
                OLD_PALETTE if depth == Depth::Indexed => palette.read_old(chunk, false)?,
                OLD_SIX_BIT_PALETTE if depth == Depth::Indexed => palette.read_old(chunk, true)?,
                PALETTE if depth == Depth::Indexed => palette.read(chunk)?,
                LAYER => self.layers.push(Layer::read(chunk, &self.header, &self.layers)?),
                CEL => {
                    let index = usize::from(chunk.u16()?);
                    let layer = self.layers.get(index).context("it is damaged: a cel is on a layer that it lacks")?;
                    let cel = Cel::read(chunk, depth, |frame| self.frames.get(frame)?.cels.get(&index))?;
                    ensure!(layer.can_hold(&cel), "it is damaged: a cel is on the wrong kind of layer");
                    ensure!(cels.insert(index, cel).is_none(), "it is damaged: a layer has two cels in one frame");
                    last_reference = layer.is_reference.then_some(index);
                }
                CEL_BOUNDS => {
                    if let Some(cel) = last_reference.and_then(|index| cels.get_mut(&index)) {
                        cel.read_bounds(chunk)?;
                    }
                }
                TAGS => {
                    let tags = metadata::read_tags(chunk, self.metadata.durations.len(), &mut allowance.tag_steps)?;
                    self.metadata.tags.extend(tags);
                }
                SLICE => self.metadata.slices.push(metadata::read_slice(chunk, self.metadata.durations.len())?),
                TILESET => {
                    let id = chunk.u32()?;
                    self.tilesets.insert(id, Tileset::read(chunk, depth, &mut allowance.tile_pixels)?);
                }
                // Colour profiles among them: stored values are the truth.
                _ => {}
            }
        }
        Ok(cels)
    }
}
