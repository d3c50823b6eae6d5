//! The tiles that a tilemap layer draws with.

use anyhow::{Result, ensure};

use super::cel::TileBits;
use super::container::Depth;
use super::stream::{Stream, WRONG_SIZE};
use crate::codec::cursor::Cursor;
use crate::codec::png::MOST_EXPANSION;
use crate::diagnostic::words;
use crate::raster::Size;
use crate::raster::image::zeroed;

const IS_LINKED: u32 = 1;
const IS_EMBEDDED: u32 = 2;
const ZERO_IS_EMPTY: u32 = 4;

pub struct Tileset {
    pub tile_size: Size,
    /// Whether the tiles are in this file, and not only in another.
    pub is_embedded: bool,
    zero_is_empty: bool,
    pixel_bytes: usize,
    /// One tile after another.
    pixels: Vec<u8>,
}

/// A tile as one cell of a map turns it.
pub struct Tile<'a> {
    set: &'a Tileset,
    pixels: &'a [u8],
    flips: [bool; 3],
}

impl Tileset {
    /// Takes the tiles' pixels out of `allowance`.
    pub fn read(mut chunk: Cursor, depth: Depth, allowance: &mut u64) -> Result<Self> {
        let (flags, count) = (chunk.u32()?, chunk.u32()?);
        let tile_size = Size::new(chunk.u16()?.into(), chunk.u16()?.into());
        ensure!(tile_size.area() > 0, "it is damaged: its tiles are {tile_size}");
        chunk.take(16)?;
        let _name = chunk.text()?;
        if flags & IS_LINKED != 0 {
            chunk.take(8)?;
        }
        let is_embedded = flags & IS_EMBEDDED != 0;
        let mut pixels = Vec::new();
        if is_embedded && count > 0 {
            let length = chunk.u32()?;
            let packed = chunk.take(length as usize)?;
            let area = tile_size.area() * u64::from(count);
            ensure!(area <= u64::from(length) * MOST_EXPANSION / depth as u64, WRONG_SIZE);
            ensure!(area <= *allowance, "it has {} tiles of {tile_size}, which is too many", words::number(count));
            *allowance -= area;
            pixels = zeroed(area * depth as u64)?;
            let mut stream = Stream::new(packed);
            stream.fill(&mut pixels)?;
            stream.finish()?;
        }
        let zero_is_empty = flags & ZERO_IS_EMPTY != 0;
        Ok(Self { tile_size, is_embedded, zero_is_empty, pixel_bytes: depth as usize, pixels })
    }

    /// As in Aseprite, a cell that names no tile of the set is empty.
    pub fn tile(&self, cell: u32, bits: TileBits) -> Option<Tile<'_>> {
        if cell == 0 && self.zero_is_empty {
            return None;
        }
        let index = (cell & bits.index).checked_shr(bits.index.trailing_zeros())?;
        let length = usize::try_from(self.tile_size.area() * self.pixel_bytes as u64).ok()?;
        let pixels = self.pixels.chunks_exact(length).nth(index as usize)?;
        Some(Tile {
            set: self,
            pixels,
            flips: [bits.flip_x, bits.flip_y, bits.flip_diagonal].map(|bit| cell & bit != 0),
        })
    }
}

impl Tile<'_> {
    /// None where the diagonal flip of an oblong tile leaves a gap.
    pub fn pixel(&self, x: u32, y: u32) -> Option<&[u8]> {
        let Size { w, h } = self.set.tile_size;
        let [flip_x, flip_y, flip_diagonal] = self.flips;
        let (x, y) = (if flip_x { w - 1 - x } else { x }, if flip_y { h - 1 - y } else { y });
        let (x, y) = if flip_diagonal { (y, x) } else { (x, y) };
        let length = self.set.pixel_bytes;
        (x < w && y < h).then(|| &self.pixels[(y * w + x) as usize * length..][..length])
    }
}
