//! Reads a BMP or a TGA. Both store plain rows of pixels or indexes, or runs of them.
//!
//! The readers are our own because the crate that reads these formats takes a large part of the time to build, and
//! drops the alpha of some TGA files. The tests compare the two.

mod bmp;
#[cfg(test)]
mod tests;
mod tga;

use anyhow::Result;

use super::decoded::{FullPalette, SparseFrames};
use super::signature::{self, FileKind};
use crate::raster::image::zeroed;
use crate::raster::{Image, Rgba, Size};

pub fn measure(bytes: &[u8], kind: FileKind) -> Result<Size> {
    signature::expect(bytes, kind)?;
    if kind == FileKind::Bmp { bmp::measure(bytes) } else { tga::measure(bytes) }
}

pub fn decode(bytes: &[u8], kind: FileKind) -> Result<SparseFrames> {
    signature::expect(bytes, kind)?;
    let image = if kind == FileKind::Bmp { bmp::decode(bytes, None) } else { tga::decode(bytes, None) };
    image.map(SparseFrames::still)
}

pub fn decode_with_palette(bytes: &[u8], kind: FileKind, palette: &FullPalette) -> Result<Option<SparseFrames>> {
    let image = match kind {
        FileKind::Bmp if bmp::is_indexed(bytes)? => bmp::decode(bytes, Some(palette))?,
        FileKind::Tga if tga::is_indexed(bytes)? => tga::decode(bytes, Some(palette))?,
        _ => return Ok(None),
    };
    Ok(Some(SparseFrames::still(image)))
}

/// Pixels whose alpha is as the file stores it. An invisible one still has its colour.
struct StoredPixels {
    size: Size,
    bytes: Vec<u8>,
}

impl StoredPixels {
    fn new(size: Size) -> Result<Self> {
        Ok(Self { size, bytes: zeroed(size.area() * 4)? })
    }

    fn pixels(&mut self) -> &mut [Rgba] {
        bytemuck::cast_slice_mut(&mut self.bytes)
    }

    fn row(&mut self, y: u32) -> &mut [Rgba] {
        let width = self.size.w as usize;
        &mut self.pixels()[y as usize * width..][..width]
    }

    /// Many programs leave the alpha of an opaque picture at 0. So an image that would be invisible is opaque, unless
    /// it has only one colour, and that colour `may_be_blank`.
    fn finish(mut self, may_be_blank: impl Fn(Rgba) -> bool) -> Result<Image> {
        let pixels = self.pixels();
        let is_blank = may_be_blank(pixels[0]) && pixels.iter().all(|&pixel| pixel == pixels[0]);
        if !is_blank && !pixels.iter().any(|pixel| pixel.is_visible()) {
            for pixel in pixels {
                *pixel = pixel.opaque();
            }
        }
        Image::from_bytes(self.size, self.bytes)
    }
}

/// The bits of a pixel that hold red, green, blue and alpha. With no bits for alpha, it is opaque.
#[derive(Clone, Copy)]
struct Masks([u32; 4]);

impl Masks {
    const FIVE_BITS: Self = Self([0x7c00, 0x03e0, 0x001f, 0]);
    const FIVE_BITS_AND_ALPHA: Self = Self([0x7c00, 0x03e0, 0x001f, 0x8000]);
    const BYTES: Self = Self([0xff_0000, 0xff00, 0xff, 0]);
    const BYTES_AND_ALPHA: Self = Self([0xff_0000, 0xff00, 0xff, 0xff00_0000]);

    /// `stored` is a pixel of up to four bytes, the lowest first.
    fn color(self, stored: &[u8]) -> Rgba {
        let bits = stored.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
        Rgba(self.0.map(|mask| {
            let Some(most) = mask.checked_shr(mask.trailing_zeros()) else { return 255 };
            let value = (bits & mask) >> mask.trailing_zeros();
            if most >= 255 { (value >> (most.ilog2() - 7)) as u8 } else { ((value * 255 + most / 2) / most) as u8 }
        }))
    }
}
