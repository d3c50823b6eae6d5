//! Stored pixels: each channel is a plane of its own, which is raw, in runs or deflated.

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::super::{DAMAGED_PIXELS, inflate};
use crate::codec::cursor::Cursor;
use crate::codec::layered::stack::{Patch, Picture};
use crate::raster::image::zeroed;
use crate::raster::{Image, Rgba, Size};

pub const ALPHA: i16 = -1;
pub const MASK: i16 = -2;

pub struct File {
    pub bytes: Vec<u8>,
    /// In one value: 1 or 2.
    pub value_bytes: usize,
    /// The colour of each value, for grey and indexed pixels. Empty for RGB.
    pub palette: Vec<Rgba>,
}

/// A channel, and where it lies in the file.
pub type Plane = (i16, Range<usize>);

impl File {
    pub fn color_channels(&self) -> usize {
        if self.palette.is_empty() { 3 } else { 1 }
    }

    /// A layer's paint. `None` if it has none.
    pub fn picture(self: &Arc<Self>, planes: &[Plane], size: Size, corner: [i64; 2]) -> Option<Arc<Picture>> {
        let (file, planes) = (Arc::clone(self), planes.to_vec());
        let decode = move || {
            let mut values = Vec::new();
            for id in (0..file.color_channels() as i16).chain([ALPHA]) {
                match planes.iter().find(|(own, _)| *own == id) {
                    Some((_, place)) => values.push(file.values(place, size, 1, 1)?),
                    None => ensure!(id == ALPHA, "it is damaged: a layer lacks a channel"),
                }
            }
            Ok(Patch::new(file.image(&values.iter().map(Vec::as_slice).collect::<Vec<_>>(), size)?, corner))
        };
        (size.area() > 0).then(|| Picture::new(size.area(), Box::new(decode)))
    }

    /// `around` is its value outside its rectangle.
    pub fn mask(self: &Arc<Self>, place: Range<usize>, size: Size, corner: [i64; 2], around: u8) -> Arc<Picture> {
        let (file, around) = (Arc::clone(self), Rgba::CLEAR.with_alpha(around));
        let decode = move || {
            if size.area() == 0 {
                return Ok(Patch::plain(around));
            }
            let values = file.values(&place, size, 1, 1)?;
            let mut image = Image::try_new(size)?;
            for (pixel, &value) in image.pixels_mut().iter_mut().zip(&values) {
                *pixel = Rgba::CLEAR.with_alpha(value);
            }
            Ok(Patch { image, corner, around })
        };
        Picture::new(size.area(), Box::new(decode))
    }

    /// The merged picture, whose `stored` channels lie at `start`. With `has_alpha`, the one after the colours is that.
    pub fn merged(self: &Arc<Self>, start: usize, size: Size, stored: usize, has_alpha: bool) -> Arc<Picture> {
        let file = Arc::clone(self);
        let decode = move || {
            let values =
                file.values(&(start..file.bytes.len()), size, stored, file.color_channels() + usize::from(has_alpha))?;
            Ok(Patch::new(file.image(&values.chunks(size.area() as usize).collect::<Vec<_>>(), size)?, [0; 2]))
        };
        Picture::new(size.area(), Box::new(decode))
    }

    /// From the colour channels, and perhaps alpha after them.
    fn image(&self, planes: &[&[u8]], size: Size) -> Result<Image> {
        let mut image = Image::try_new(size)?;
        let alphas = planes.get(self.color_channels());
        for (at, pixel) in image.pixels_mut().iter_mut().enumerate() {
            let color = match self.palette.get(usize::from(planes[0][at])) {
                Some(&color) => color,
                None => Rgba([planes[0][at], planes[1][at], planes[2][at], 255]),
            };
            *pixel = color.with_alpha(alphas.map_or(color.alpha(), |alphas| alphas[at]));
        }
        Ok(image)
    }

    /// The first `wanted` of the `stored` planes at one place, with 8 bits a value.
    fn values(&self, place: &Range<usize>, size: Size, stored: usize, wanted: usize) -> Result<Vec<u8>> {
        Image::check_size(size)?;
        ensure!(wanted <= stored, "it is damaged: it lacks a channel");
        let mut data = Cursor::new(self.bytes.get(place.clone()).context("it ends too early")?);
        let (row_bytes, rows) = (size.w as usize * self.value_bytes, size.h as usize);
        let length = row_bytes * rows * wanted;
        let compression = data.be_u16()?;
        let mut values = match compression {
            0 => data.take(length)?.to_vec(),
            1 => {
                let lengths = data.take(rows * stored * 2)?.as_chunks().0;
                let mut values = zeroed(length as u64)?;
                for (row, &packed) in values.chunks_mut(row_bytes).zip(lengths) {
                    unpack(data.part(u16::from_be_bytes(packed).into())?, row)?;
                }
                values
            }
            2 | 3 => inflate(data.rest, true, length as u64)?,
            _ => bail!("it has an unknown compression"),
        };
        // With compression 3, each value is the difference from the one on its left.
        let mut left = 0_u16;
        if compression == 3 || self.value_bytes == 2 {
            for at in 0..length / self.value_bytes {
                let bytes = &values[at * self.value_bytes..][..self.value_bytes];
                let value = bytes.iter().fold(0, |value, &byte| value << 8 | u16::from(byte));
                left = if compression == 3 && at % size.w as usize != 0 { left.wrapping_add(value) } else { value };
                values[at] = if self.value_bytes == 2 { ((u32::from(left) + 128) / 257) as u8 } else { left as u8 };
            }
            values.truncate(length / self.value_bytes);
        }
        Ok(values)
    }
}

/// PackBits.
fn unpack(mut runs: Cursor<'_>, mut row: &mut [u8]) -> Result<()> {
    while !row.is_empty() {
        let code = usize::from(runs.u8()?);
        if code < 128 {
            row.split_off_mut(..=code).context(DAMAGED_PIXELS)?.copy_from_slice(runs.take(code + 1)?);
        } else if code > 128 {
            row.split_off_mut(..257 - code).context(DAMAGED_PIXELS)?.fill(runs.u8()?);
        }
    }
    Ok(())
}
