//! Windows and OS/2 bitmaps.

use anyhow::{Context, Result, bail, ensure};

use super::{Masks, StoredPixels};
use crate::codec::cursor::Cursor;
use crate::codec::decoded::FullPalette;
use crate::raster::{Image, Rgba, Size};

const FILE_HEADER_BYTES: usize = 14;
/// OS/2's header has 16-bit sizes, and three bytes for each colour of the palette.
const OLD_HEADER_BYTES: u32 = 12;
/// From this length on, a header has a mask for alpha.
const HEADER_BYTES_WITH_ALPHA: u32 = 56;

// The kinds of compression.
const PLAIN: u32 = 0;
const RUNS_OF_8_BITS: u32 = 1;
const RUNS_OF_4_BITS: u32 = 2;
const MASKED: u32 = 3;

const BLACK: Rgba = Rgba::hex(0);

struct Header {
    /// Where the pixels start in the file.
    offset: usize,
    /// Of the second header, which this mostly is.
    length: u32,
    size: Size,
    is_from_top: bool,
    bits: u16,
    compression: u32,
    /// 0 for as many as the bits allow.
    colors: u32,
}

impl Header {
    /// Leaves `file` at the masks, if there are any.
    fn read(file: &mut Cursor<'_>) -> Result<Self> {
        file.take(FILE_HEADER_BYTES - 4)?;
        let offset = file.u32()? as usize;
        let length = file.u32()?;
        let is_known = matches!(length, OLD_HEADER_BYTES | 40 | 52 | 56 | 108 | 124);
        ensure!(is_known, "it is damaged, or of a rare kind: its header has {length} bytes");
        let is_old = length == OLD_HEADER_BYTES;
        let [w, h] = if is_old { [file.u16()?, file.u16()?].map(i32::from) } else { [file.i32()?, file.i32()?] };
        ensure!(w >= 0 && file.u16()? == 1, "its header is damaged");
        let size = Size::new(w.unsigned_abs(), h.unsigned_abs());
        Image::check_size(size)?;
        let bits = file.u16()?;
        let mut header = Self { offset, length, size, is_from_top: h < 0, bits, compression: PLAIN, colors: 0 };
        if !is_old {
            header.compression = file.u32()?;
            let _length_and_resolution = file.take(12)?;
            header.colors = file.u32()?;
            let _important_colors = file.u32()?;
        }
        Ok(header)
    }

    /// A pixel whose index is past the end is black.
    fn palette(&self, bytes: &[u8]) -> Result<FullPalette> {
        let most = 1 << self.bits;
        ensure!(self.colors <= most, "its palette is damaged");
        let mut file = Cursor::new(bytes);
        file.take(FILE_HEADER_BYTES + self.length as usize)?;
        let mut palette = [BLACK; 256];
        for entry in &mut palette[..if self.colors == 0 { most } else { self.colors } as usize] {
            *entry = Masks::BYTES.color(file.take(if self.length == OLD_HEADER_BYTES { 3 } else { 4 })?);
        }
        Ok(palette)
    }

    fn masks(&self, file: &mut Cursor<'_>) -> Result<Masks> {
        let mut masks = [file.u32()?, file.u32()?, file.u32()?, 0];
        if self.length >= HEADER_BYTES_WITH_ALPHA {
            masks[3] = file.u32()?;
        }
        let is_one_run = |mask: &u32| mask.leading_zeros() + mask.count_ones() + mask.trailing_zeros() == 32;
        let (colors, alpha) = masks.split_at(3);
        ensure!(colors.iter().all(is_one_run) && (alpha == [0] || is_one_run(&alpha[0])), "its header is damaged");
        Ok(Masks(masks))
    }

    /// The row of the image that is stored at this position.
    fn y_of(&self, row: u32) -> u32 {
        if self.is_from_top { row } else { self.size.h - 1 - row }
    }
}

pub fn measure(bytes: &[u8]) -> Result<Size> {
    Ok(Header::read(&mut Cursor::new(bytes))?.size)
}

pub fn is_indexed(bytes: &[u8]) -> Result<bool> {
    Ok(Header::read(&mut Cursor::new(bytes))?.bits <= 8)
}

/// `palette` takes the place of the file's own.
pub fn decode(bytes: &[u8], palette: Option<&FullPalette>) -> Result<Image> {
    let mut file = Cursor::new(bytes);
    let header = Header::read(&mut file)?;
    let stored = bytes.get(header.offset..).context("it ends too early")?;
    let palette = || palette.copied().map_or_else(|| header.palette(bytes), Ok);
    let with_masks = |masks: Masks| {
        let length = usize::from(header.bits / 8);
        read_rows(stored, &header, |row, x| masks.color(&row[x * length..][..length]))
    };
    let image = match (header.compression, header.bits) {
        (PLAIN, 1 | 2 | 4 | 8) => {
            let palette = palette()?;
            read_rows(stored, &header, |row, x| palette[index_at(row, x, header.bits)])?
        }
        (RUNS_OF_8_BITS, 8) | (RUNS_OF_4_BITS, 4) => read_runs(Cursor::new(stored), &header, &palette()?)?,
        (PLAIN, 16) => with_masks(Masks::FIVE_BITS)?,
        (PLAIN, 24 | 32) => with_masks(Masks::BYTES)?,
        (MASKED, 16 | 32) => with_masks(header.masks(&mut file)?)?,
        (compression, bits) => {
            bail!("it is damaged, or of a rare kind: it has compression {compression} at {bits} bits")
        }
    };
    image.finish(|_| true)
}

fn index_at(packed: &[u8], x: usize, bits: u16) -> usize {
    let bits = usize::from(bits);
    usize::from(packed[x * bits / 8] << (x * bits % 8) >> (8 - bits))
}

/// `color` gives the pixel at some x in a stored row.
fn read_rows(stored: &[u8], header: &Header, color: impl Fn(&[u8], usize) -> Rgba) -> Result<StoredPixels> {
    let row_bytes = (header.size.w as usize * usize::from(header.bits)).div_ceil(32) * 4;
    ensure!(stored.len() / row_bytes >= header.size.h as usize, "it ends too early");
    let mut image = StoredPixels::new(header.size)?;
    for (row, stored) in (0..header.size.h).zip(stored.chunks(row_bytes)) {
        for (x, pixel) in image.row(header.y_of(row)).iter_mut().enumerate() {
            *pixel = color(stored, x);
        }
    }
    Ok(image)
}

/// Pixels that the runs leave out are black, as Windows shows them.
fn read_runs(mut file: Cursor<'_>, header: &Header, palette: &FullPalette) -> Result<StoredPixels> {
    let mut image = StoredPixels::new(header.size)?;
    image.pixels().fill(BLACK);
    let per_byte = usize::from(8 / header.bits);
    let (mut x, mut row) = (0, 0);
    while row < header.size.h {
        // Some programs write a run past the end of its row.
        let pixels = image.row(header.y_of(row)).iter_mut().skip(x);
        match file.array()? {
            [0, 0] => (x, row) = (0, row + 1),
            [0, 1] => break,
            [0, 2] => {
                let [across, down] = file.array()?;
                (x, row) = (x + usize::from(across), row + u32::from(down));
            }
            [0, count] => {
                let packed = file.take(usize::from(count).div_ceil(per_byte).next_multiple_of(2))?;
                for (at, pixel) in pixels.take(count.into()).enumerate() {
                    *pixel = palette[index_at(packed, at, header.bits)];
                }
                x += usize::from(count);
            }
            [count, repeated] => {
                for (at, pixel) in pixels.take(count.into()).enumerate() {
                    *pixel = palette[index_at(&[repeated], at % per_byte, header.bits)];
                }
                x += usize::from(count);
            }
        }
    }
    Ok(image)
}
