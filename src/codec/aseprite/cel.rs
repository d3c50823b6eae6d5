//! What one layer holds in one frame: pixels, or a map of tiles.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::container::Depth;
use super::stream::{Stream, WRONG_SIZE};
use crate::codec::cursor::Cursor;
use crate::raster::Size;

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
    row_bytes: usize,
    is_compressed: bool,
    data: Arc<[u8]>,
}

/// Which bits of a map's cell say what.
#[derive(Clone, Copy)]
pub struct TileBits {
    pub index: u32,
    pub flip_x: u32,
    pub flip_y: u32,
    pub flip_diagonal: u32,
}

impl Cel {
    /// `earlier` finds this layer's cel in a frame that is already read.
    pub fn read<'a>(mut chunk: Cursor, depth: Depth, earlier: impl Fn(usize) -> Option<&'a Self>) -> Result<Self> {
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
        let row_bytes = size.w as usize * if kind == TILEMAP { 4 } else { depth as usize };
        let (is_compressed, data) = (kind != RAW, chunk.rest.into());
        let cel = Self { corner, opacity, z_index, size, stretched: None, tile_bits, row_bytes, is_compressed, data };
        // Damage is found now, on hidden layers too, and before there is a canvas.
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
            let mut stream = Stream::new(&self.data);
            let mut row = vec![0; self.row_bytes];
            for y in 0..self.size.h {
                stream.fill(&mut row)?;
                visit(y, &row);
            }
            return stream.finish();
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
