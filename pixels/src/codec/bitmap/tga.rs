//! Truevision TGA.

use anyhow::{Context, Result, bail, ensure};

use super::{Masks, StoredPixels};
use crate::codec::cursor::Cursor;
use crate::codec::decoded::FullPalette;
use crate::raster::{Image, Rgba, Size};

// The kinds of image.
const INDEXED: u8 = 1;
const COLOR: u8 = 2;
const GREY: u8 = 3;
/// Added to any of those.
const HAS_RUNS: u8 = 8;

// The parts of the descriptor.
const ALPHA_BITS: u8 = 0x0f;
const FROM_RIGHT: u8 = 0x10;
const FROM_TOP: u8 = 0x20;

/// A packet holds up to this many pixels.
const LONGEST_RUN: u64 = 128;

struct Header {
    id_length: u8,
    /// The index of the palette's first entry, their number, and the bits in each.
    palette: Option<(u16, u16, u8)>,
    kind: u8,
    size: Size,
    bits: u8,
    descriptor: u8,
}

impl Header {
    fn read(file: &mut Cursor<'_>) -> Result<Self> {
        let [id_length, has_palette, kind] = file.array()?;
        let palette = (file.u16()?, file.u16()?, file.u8()?);
        let _place_on_screen = file.take(4)?;
        let size = Size::new(file.u16()?.into(), file.u16()?.into());
        let [bits, descriptor] = file.array()?;
        ensure!(has_palette <= 1 && (INDEXED..=GREY).contains(&(kind & !HAS_RUNS)), "it does not start as a TGA does");
        Image::check_size(size)?;
        Ok(Self { id_length, palette: (has_palette == 1).then_some(palette), kind, size, bits, descriptor })
    }

    fn masks(&self, bits: u8) -> Result<Masks> {
        Ok(match bits {
            16 if self.descriptor & ALPHA_BITS > 0 => Masks::FIVE_BITS_AND_ALPHA,
            15 | 16 => Masks::FIVE_BITS,
            24 => Masks::BYTES,
            // Many files with alpha do not say that they have it.
            32 => Masks::BYTES_AND_ALPHA,
            _ => bail!("it is damaged, or of a rare kind: it has {bits} bits for a colour"),
        })
    }
}

pub fn measure(bytes: &[u8]) -> Result<Size> {
    Ok(Header::read(&mut Cursor::new(bytes))?.size)
}

pub fn is_indexed(bytes: &[u8]) -> Result<bool> {
    Ok(Header::read(&mut Cursor::new(bytes))?.kind & !HAS_RUNS == INDEXED)
}

/// `palette` takes the place of the file's own.
pub fn decode(bytes: &[u8], palette: Option<&FullPalette>) -> Result<Image> {
    let mut file = Cursor::new(bytes);
    let header = Header::read(&mut file)?;
    file.take(header.id_length.into())?;
    let (first_index, count, entry_bits) = header.palette.unwrap_or_default();
    let entry_bytes = usize::from(entry_bits.div_ceil(8));
    let entries = file.take(usize::from(count) * entry_bytes)?;

    let kind = header.kind & !HAS_RUNS;
    let color_bits = if kind == INDEXED { entry_bits } else { header.bits };
    ensure!(kind == COLOR || matches!(header.bits, 8 | 16), "it is damaged: it has {} bits a pixel", header.bits);
    let masks = if kind == GREY {
        Masks([0xff, 0xff, 0xff, if header.bits == 16 { 0xff00 } else { 0 }])
    } else {
        header.masks(color_bits)?
    };
    let color = |stored: &[u8]| {
        if kind != INDEXED {
            return Ok(masks.color(stored));
        }
        let index = u16::from_le_bytes([stored[0], stored.get(1).copied().unwrap_or(0)]);
        if let Some(palette) = palette {
            return Ok(palette.get(usize::from(index)).copied().unwrap_or_default());
        }
        let entry = index.checked_sub(first_index).and_then(|at| entries.chunks(entry_bytes).nth(at.into()));
        entry.map(|entry| masks.color(entry)).context("it is damaged: a pixel's index is not in its palette")
    };

    ensure!(header.size.area() <= file.rest.len() as u64 * LONGEST_RUN, "it ends too early");
    let mut image = StoredPixels::new(header.size)?;
    read_pixels(&mut file, &header, color, image.pixels())?;
    // Reversing all the pixels turns the image both ways.
    let is_from_bottom = header.descriptor & FROM_TOP == 0;
    if is_from_bottom {
        image.pixels().reverse();
    }
    if is_from_bottom != (header.descriptor & FROM_RIGHT != 0) {
        for y in 0..header.size.h {
            image.row(y).reverse();
        }
    }
    // The one spare bit of a 16-bit colour is often called alpha, and left at 0.
    image.finish(|color| header.descriptor & ALPHA_BITS > 0 && (color_bits > 16 || color == Rgba::CLEAR))
}

fn read_pixels(
    file: &mut Cursor<'_>,
    header: &Header,
    color: impl Fn(&[u8]) -> Result<Rgba>,
    mut pixels: &mut [Rgba],
) -> Result<()> {
    let pixel_bytes = usize::from(header.bits.div_ceil(8));
    while !pixels.is_empty() {
        let mut length = pixels.len();
        let mut repeats = false;
        if header.kind & HAS_RUNS != 0 {
            let packet = file.u8()?;
            length = length.min(usize::from(packet & 0x7f) + 1);
            repeats = packet & 0x80 != 0;
        }
        let (run, rest) = pixels.split_at_mut(length);
        if repeats {
            run.fill(color(file.take(pixel_bytes)?)?);
        } else {
            for pixel in run {
                *pixel = color(file.take(pixel_bytes)?)?;
            }
        }
        pixels = rest;
    }
    Ok(())
}
