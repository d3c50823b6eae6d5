//! Stored pixels: cels, and the tilesets that tilemap cels draw with. A cel is what one layer holds in one frame.

use std::sync::Arc;

use std::cell::Cell;

use anyhow::{Context, Result, anyhow, bail, ensure};
use zlib_rs::{Inflate, InflateFlush, Status};

use super::container::ColorMode;
use crate::codec::cursor::Cursor;
use crate::codec::layered::UserText;
use crate::codec::png::MOST_EXPANSION;
use crate::raster::Size;
use crate::raster::image::zeroed;
use crate::words;

const RAW: u16 = 0;
const LINKED: u16 = 1;
const COMPRESSED: u16 = 2;
const TILEMAP: u16 = 3;

#[derive(Clone)]
pub struct Cel {
    pub corner: [i64; 2],
    pub opacity: u8,
    /// How many layers further up it is drawn.
    pub z_index: i16,
    /// In pixels or in tiles.
    pub size: Size,
    /// The size on the canvas of a reference layer's picture.
    pub stretched: Option<Size>,
    pub tile_bits: Option<TileBits>,
    /// From its user data, which linked cels share.
    pub text: Option<UserText>,
    row_bytes: usize,
    is_compressed: bool,
    data: Arc<[u8]>,
}

/// The bit masks for a cell of a tilemap.
#[derive(Clone, Copy)]
pub struct TileBits {
    pub index: u32,
    pub flip_x: u32,
    pub flip_y: u32,
    pub flip_diagonal: u32,
}

impl Cel {
    /// For a linked cel, `earlier` gives this layer's cel in a frame that is already read.
    pub fn read<'a>(mut chunk: Cursor, mode: ColorMode, earlier: impl Fn(usize) -> Option<&'a Self>) -> Result<Self> {
        let corner = [chunk.i16()?, chunk.i16()?].map(i64::from);
        let (opacity, kind, z_index) = (chunk.u8()?, chunk.u16()?, chunk.i16()?);
        chunk.take(5)?;
        match kind {
            RAW | COMPRESSED | TILEMAP => {}
            LINKED => {
                let linked = earlier(chunk.u16()?.into()).context("it is damaged: a cel is linked to none")?;
                return Ok(Self { corner, opacity, z_index, ..linked.clone() });
            }
            _ => bail!("it has a cel of an unknown kind"),
        }
        let size = Size::new(chunk.u16()?.into(), chunk.u16()?.into());
        let tile_bits = (kind == TILEMAP).then(|| TileBits::read(&mut chunk)).transpose()?;
        let row_bytes = size.w as usize * if kind == TILEMAP { 4 } else { mode as usize };
        let (is_compressed, data) = (kind != RAW, chunk.rest.into());
        let cel = Self {
            corner,
            opacity,
            z_index,
            size,
            stretched: None,
            tile_bits,
            text: None,
            row_bytes,
            is_compressed,
            data,
        };
        // Reading it once finds damage on hidden layers too, and before a canvas takes memory.
        cel.for_each_row(|_, _| {})?;
        Ok(cel)
    }

    /// Takes the place and size that a reference layer was dragged to, in whole pixels.
    pub fn read_bounds(&mut self, mut chunk: Cursor) -> Result<()> {
        let is_set = chunk.u32()? & 1 != 0;
        let [x, y, w, h] = [chunk.i32()?, chunk.i32()?, chunk.i32()?, chunk.i32()?].map(|fixed| fixed >> 16);
        if is_set && w > 0 && h > 0 {
            self.corner = [x.into(), y.into()];
            self.stretched = Some(Size::new(w as u32, h as u32));
        }
        Ok(())
    }

    pub fn for_each_row(&self, mut visit: impl FnMut(u32, &[u8])) -> Result<()> {
        if self.size.area() == 0 {
            return Ok(());
        }
        if self.is_compressed {
            let mut reader = ZlibReader::new(&self.data);
            let mut row = vec![0; self.row_bytes];
            for y in 0..self.size.h {
                reader.fill(&mut row)?;
                visit(y, &row);
            }
            return reader.finish();
        }
        let mut rows = self.data.chunks_exact(self.row_bytes);
        for y in 0..self.size.h {
            visit(y, rows.next().context(WRONG_SIZE)?);
        }
        Ok(())
    }
}

impl TileBits {
    fn read(chunk: &mut Cursor) -> Result<Self> {
        let width = chunk.u16()?;
        ensure!(width == 32, "it has a tilemap of {width} bits a tile, and Aseprite writes 32");
        let bits =
            Self { index: chunk.u32()?, flip_x: chunk.u32()?, flip_y: chunk.u32()?, flip_diagonal: chunk.u32()? };
        chunk.take(10)?;
        Ok(bits)
    }
}

const IS_LINKED: u32 = 1;
const IS_EMBEDDED: u32 = 2;
const ZERO_IS_EMPTY: u32 = 4;

pub struct AsepriteTileset {
    pub tile_size: Size,
    /// Whether the tiles are in this file, and not only in another.
    pub is_embedded: bool,
    zero_is_empty: bool,
    pixel_bytes: usize,
    /// One tile after another.
    pixels: Vec<u8>,
}

/// A tile, with the flips that one cell of a tilemap gives it.
pub struct FlippedTile<'a> {
    set: &'a AsepriteTileset,
    pixels: &'a [u8],
    flips: [bool; 3],
}

impl AsepriteTileset {
    /// Subtracts the tiles' pixels from `pixels_left`.
    pub fn read(mut chunk: Cursor, mode: ColorMode, pixels_left: &mut u64) -> Result<Self> {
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
            let compressed = chunk.take(length as usize)?;
            let area = tile_size.area() * u64::from(count);
            ensure!(area <= u64::from(length) * MOST_EXPANSION / mode as u64, WRONG_SIZE);
            ensure!(area <= *pixels_left, "it has {} tiles of {tile_size}, which is too many", words::number(count));
            *pixels_left -= area;
            pixels = zeroed(area * mode as u64)?;
            let mut reader = ZlibReader::new(compressed);
            reader.fill(&mut pixels)?;
            reader.finish()?;
        }
        let zero_is_empty = flags & ZERO_IS_EMPTY != 0;
        Ok(Self { tile_size, is_embedded, zero_is_empty, pixel_bytes: mode as usize, pixels })
    }

    /// As in Aseprite, a cell that names no tile of the set is empty.
    pub fn tile(&self, cell: u32, bits: TileBits) -> Option<FlippedTile<'_>> {
        if cell == 0 && self.zero_is_empty {
            return None;
        }
        let index = (cell & bits.index).checked_shr(bits.index.trailing_zeros())?;
        let length = usize::try_from(self.tile_size.area() * self.pixel_bytes as u64).ok()?;
        let pixels = self.pixels.chunks_exact(length).nth(index as usize)?;
        Some(FlippedTile {
            set: self,
            pixels,
            flips: [bits.flip_x, bits.flip_y, bits.flip_diagonal].map(|bit| cell & bit != 0),
        })
    }
}

impl FlippedTile<'_> {
    /// `None` in the gap that a diagonal flip leaves in a tile that is not square.
    pub fn pixel(&self, x: u32, y: u32) -> Option<&[u8]> {
        let Size { w, h } = self.set.tile_size;
        let [flip_x, flip_y, flip_diagonal] = self.flips;
        let (x, y) = (if flip_x { w - 1 - x } else { x }, if flip_y { h - 1 - y } else { y });
        let (x, y) = if flip_diagonal { (y, x) } else { (x, y) };
        let length = self.set.pixel_bytes;
        (x < w && y < h).then(|| &self.pixels[(y * w + x) as usize * length..][..length])
    }
}

const WRONG_SIZE: &str = "it is damaged: a picture in it is not the size that it claims";
const DAMAGED: &str = "its compressed pixels are damaged";
const WINDOW_BITS: u8 = 15;

thread_local! {
    /// Its state is over-aligned, and making it anew for every cel fragments glibc's heap.
    static SPARE_INFLATE: Cell<Option<Inflate>> = const { Cell::new(None) };
}

/// Decompresses zlib data piece by piece, and checks that it has exactly the stated length.
struct ZlibReader<'a> {
    compressed: &'a [u8],
    inflate: Inflate,
    has_ended: bool,
}

impl<'a> ZlibReader<'a> {
    fn new(compressed: &'a [u8]) -> Self {
        let inflate = SPARE_INFLATE.take().unwrap_or_else(|| Inflate::new(true, WINDOW_BITS));
        Self { compressed, inflate, has_ended: false }
    }

    fn fill(&mut self, mut buffer: &mut [u8]) -> Result<()> {
        while !buffer.is_empty() {
            let length = self.read(buffer)?;
            ensure!(length > 0, WRONG_SIZE);
            buffer = &mut buffer[length..];
        }
        Ok(())
    }

    /// Checks that no data is left, and that the checksum is right.
    fn finish(mut self) -> Result<()> {
        ensure!(self.read(&mut [0])? == 0, WRONG_SIZE);
        ensure!(self.has_ended, DAMAGED);
        self.inflate.reset(true);
        SPARE_INFLATE.set(Some(self.inflate));
        Ok(())
    }

    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        if self.has_ended {
            return Ok(0);
        }
        let (rest, before) = (&self.compressed[self.inflate.total_in() as usize..], self.inflate.total_out());
        let status = self.inflate.decompress(rest, buffer, InflateFlush::NoFlush);
        self.has_ended = status.map_err(|_| anyhow!(DAMAGED))? == Status::StreamEnd;
        Ok((self.inflate.total_out() - before) as usize)
    }
}
