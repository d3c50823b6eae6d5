//! Reads Aseprite files, and merges their layers as Aseprite does when it exports a PNG.
//!
//! The parser is our own because the crates that read this format trust the sizes in a file: one damaged
//! bit makes them panic, or ask for gigabytes. Here cels stay compressed, and are drawn a row at a time.

mod blend;
mod cel;
mod container;
mod layer;
mod metadata;
mod palette;
mod render;
#[cfg(test)]
mod test_bytes;
#[cfg(test)]
mod tests;
mod user_data;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use self::cel::{AsepriteTileset, Cel};
use self::container::{AsepriteHeader, ColorMode, FrameChunks};
use self::layer::AsepriteLayer;
use self::metadata::IndexedColors;
pub use self::metadata::{TAG_DIRECTIONS, tag_steps};
pub use self::palette::read_palette;
use self::user_data::UserDataOwner;
use super::decoded::{FullPalette, Metadata};
use super::layered::{Document, Merger, Tree, UserText, UserTexts};
use crate::limits;
use crate::raster::{Size, SparseImage};

// The kinds of chunk.
const OLD_PALETTE: u16 = 0x0004;
const OLD_SIX_BIT_PALETTE: u16 = 0x0011;
const LAYER: u16 = 0x2004;
const CEL: u16 = 0x2005;
const CEL_BOUNDS: u16 = 0x2006;
const TAGS: u16 = 0x2018;
const PALETTE: u16 = 0x2019;
const USER_DATA: u16 = 0x2020;
const SLICE: u16 = 0x2022;
const TILESET: u16 = 0x2023;

pub fn measure(bytes: &[u8]) -> Result<(Size, usize)> {
    let (header, frames) = container::split(bytes)?;
    Ok((header.canvas, frames.len()))
}

pub(super) fn read(bytes: &[u8]) -> Result<Document> {
    let mut timeline = Box::new(Timeline::read(bytes)?);
    let of_others = std::mem::take(&mut timeline.other_texts);
    let texts = UserTexts { of_cels: user_data::of_cels(&timeline), of_others };
    let metadata = std::mem::take(&mut timeline.metadata);
    let mut document = Document::new(layer::nodes(&timeline.layers), metadata, timeline)?;
    document.texts = texts;
    Ok(document)
}

impl Merger for Timeline {
    fn frames(&self, _: &Tree, shown: &[bool], palette: Option<&FullPalette>) -> Result<Vec<SparseImage>> {
        render::frames(self, shown, palette.map(|palette| IndexedColors::of(palette)).as_ref())
    }

    fn is_indexed(&self) -> bool {
        self.header.color_mode == ColorMode::Indexed
    }
}

/// A file's chunks, read and checked: its layers, its frames, and the cel of each layer in each frame.
struct Timeline {
    header: AsepriteHeader,
    /// Bottom first, each group before what it holds.
    layers: Vec<AsepriteLayer>,
    tilesets: BTreeMap<u32, AsepriteTileset>,
    frames: Vec<TimelineFrame>,
    metadata: Metadata,
    /// As in [`UserTexts::of_others`].
    other_texts: Vec<(&'static str, Arc<str>)>,
}

struct TimelineFrame {
    /// By the index of their layer.
    cels: BTreeMap<usize, Cel>,
    palette: IndexedColors,
}

/// What is left of the limits that hold for a whole file.
struct RemainingLimits {
    tag_steps: usize,
    tile_pixels: u64,
}

impl Timeline {
    fn read(bytes: &[u8]) -> Result<Self> {
        let (header, frames) = container::split(bytes)?;
        let mut remaining = RemainingLimits { tag_steps: limits::REFERENCES, tile_pixels: header.most_extra_pixels };
        let mut palette = IndexedColors::black(header.palette_size);
        let metadata =
            Metadata { durations: frames.iter().map(|frame| frame.milliseconds).collect(), ..Metadata::default() };
        let mut timeline = Self {
            header,
            layers: Vec::new(),
            tilesets: BTreeMap::new(),
            frames: Vec::new(),
            metadata,
            other_texts: Vec::new(),
        };
        for frame in frames {
            let cels = timeline.read_frame(frame, &mut palette, &mut remaining)?;
            timeline.frames.push(TimelineFrame { cels, palette: palette.clone() });
        }
        Ok(timeline)
    }

    fn read_frame(
        &mut self,
        mut frame: FrameChunks,
        palette: &mut IndexedColors,
        remaining: &mut RemainingLimits,
    ) -> Result<BTreeMap<usize, Cel>> {
        let color_mode = self.header.color_mode;
        let mut cels: BTreeMap<usize, Cel> = BTreeMap::new();
        let mut last_reference = None;
        let mut owner = UserDataOwner::SPRITE;
        while let Some((kind, mut chunk)) = frame.next_chunk()? {
            owner = owner.after(kind);
            match kind {
                OLD_PALETTE if color_mode == ColorMode::Indexed => palette.read_old(chunk, false)?,
                OLD_SIX_BIT_PALETTE if color_mode == ColorMode::Indexed => palette.read_old(chunk, true)?,
                PALETTE if color_mode == ColorMode::Indexed => palette.read(chunk)?,
                LAYER => self.layers.push(AsepriteLayer::read(chunk, &self.header, &self.layers)?),
                CEL => {
                    let index = usize::from(chunk.u16()?);
                    let layer = self.layers.get(index).context("it is damaged: a cel is on a layer that it lacks")?;
                    let cel = Cel::read(chunk, color_mode, |frame| self.frames.get(frame)?.cels.get(&index))?;
                    ensure!(layer.can_hold(&cel), "it is damaged: a cel is on the wrong kind of layer");
                    ensure!(cels.insert(index, cel).is_none(), "it is damaged: a layer has two cels in one frame");
                    last_reference = layer.is_reference.then_some(index);
                    owner = UserDataOwner::Cel(index);
                }
                CEL_BOUNDS => {
                    if let Some(cel) = last_reference.and_then(|index| cels.get_mut(&index)) {
                        cel.read_bounds(chunk)?;
                    }
                }
                USER_DATA => match (owner, user_data::read_text(chunk)) {
                    (UserDataOwner::Cel(index), Some(text)) => {
                        cels.entry(index).and_modify(|cel| cel.text = Some(text));
                    }
                    (UserDataOwner::Other(owner), Some(UserText::Text(text))) => self.other_texts.push((owner, text)),
                    _ => {}
                },
                TAGS => {
                    let tags = metadata::read_tags(chunk, self.metadata.durations.len(), &mut remaining.tag_steps)?;
                    self.metadata.tags.extend(tags);
                }
                SLICE => self.metadata.slices.push(metadata::read_slice(chunk, self.metadata.durations.len())?),
                TILESET => {
                    let id = chunk.u32()?;
                    self.tilesets.insert(id, AsepriteTileset::read(chunk, color_mode, &mut remaining.tile_pixels)?);
                }
                // This skips colour profiles too: stored values are never converted.
                _ => {}
            }
        }
        Ok(cels)
    }
}
