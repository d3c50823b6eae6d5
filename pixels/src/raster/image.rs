//! An image in memory.

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashSet;

use super::recolor::recolor;
use super::{Rect, Rgba, Size};
use crate::limits;
use crate::words;

pub(super) const USUAL_MOST_COLORS: usize = 56;

/// 8-bit RGBA pixels, in which every invisible pixel is [`Rgba::CLEAR`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    size: Size,
    /// Row by row.
    bytes: Vec<u8>,
}

impl Image {
    /// A clear image, of a size that is already known to be within the limits.
    pub fn new(size: Size) -> Self {
        Self { size, bytes: vec![0; size.area() as usize * 4] }
    }

    /// A clear image of a size that a file asks for.
    pub fn try_new(size: Size) -> Result<Self> {
        Self::check_size(size)?;
        Ok(Self { size, bytes: zeroed(size.area() * 4)? })
    }

    pub fn check_size(size: Size) -> Result<()> {
        ensure!(size.area() > 0, "it is {size}, so it has no pixels");
        let limit = limits::IMAGE_SIDE;
        ensure!(size.fits_in(Size::square(limit)), "it is {size}, and the limit is {} px a side", words::number(limit));
        Ok(())
    }

    /// Takes RGBA bytes, row by row, and clears the colour of invisible pixels.
    pub fn from_bytes(size: Size, mut bytes: Vec<u8>) -> Result<Self> {
        ensure!(bytes.len() as u64 >= size.area() * 4, "it has too few pixels");
        bytes.truncate(size.area() as usize * 4);
        let mut image = Self { size, bytes };
        for pixel in image.pixels_mut() {
            *pixel = Rgba::from_bits(if pixel.bits() >> 24 == 0 { 0 } else { pixel.bits() });
        }
        Ok(image)
    }

    pub fn from_fn(size: Size, mut color: impl FnMut(u32, u32) -> Rgba) -> Self {
        let mut image = Self::new(size);
        for y in 0..size.h {
            for (pixel, x) in image.row_mut(y).iter_mut().zip(0..) {
                *pixel = color(x, y);
            }
        }
        image
    }

    pub fn size(&self) -> Size {
        self.size
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Equal images, and in practice no others, have equal fingerprints.
    pub fn fingerprint(&self) -> u128 {
        xxhash_rust::xxh3::xxh3_128_with_seed(self.bytes(), self.size().w.into())
    }

    #[inline]
    pub fn pixels(&self) -> &[Rgba] {
        bytemuck::cast_slice(&self.bytes)
    }

    #[inline]
    pub fn pixels_mut(&mut self) -> &mut [Rgba] {
        bytemuck::cast_slice_mut(&mut self.bytes)
    }

    #[inline]
    pub fn row(&self, y: u32) -> &[Rgba] {
        let width = self.size.w as usize;
        &self.pixels()[y as usize * width..][..width]
    }

    #[inline]
    pub fn row_mut(&mut self, y: u32) -> &mut [Rgba] {
        let width = self.size.w as usize;
        &mut self.pixels_mut()[y as usize * width..][..width]
    }

    /// The pixel at `x`, `y`; clear outside the image.
    #[inline]
    pub fn get(&self, x: u32, y: u32) -> Rgba {
        if x < self.size.w && y < self.size.h { self.row(y)[x as usize] } else { Rgba::CLEAR }
    }

    /// Sets a pixel; does nothing outside the image.
    #[inline]
    pub fn set(&mut self, x: u32, y: u32, color: Rgba) {
        if x < self.size.w && y < self.size.h {
            self.row_mut(y)[x as usize] = color;
        }
    }

    /// Sets every pixel of `area` that is inside the image.
    pub fn fill(&mut self, area: Rect, color: Rgba) {
        let Size { w, h } = self.size();
        for y in area.y..area.bottom().min(h) {
            self.row_mut(y)[area.x.min(w) as usize..area.right().min(w) as usize].fill(color);
        }
    }

    /// A copy of `area`; clear where that lies outside the image.
    pub fn cropped(&self, area: Rect) -> Self {
        let mut part = Self::new(area.size());
        part.paste(self, -i64::from(area.x), -i64::from(area.y));
        part
    }

    pub fn recolored(&self, changes: &[(Rgba, Rgba)]) -> Self {
        let mut copy = Self::new(self.size());
        recolor(self.pixels(), changes, copy.pixels_mut());
        copy
    }

    /// Replaces the pixels under `top`, whose corner is put at `x`, `y`.
    pub fn paste(&mut self, top: &Self, x: i64, y: i64) {
        self.combine(top, x, y, <[Rgba]>::copy_from_slice);
    }

    /// Calls `merge` on each pair of rows where `top`, put at `x`, `y`, overlaps this image.
    pub fn combine(&mut self, top: &Self, x: i64, y: i64, mut merge: impl FnMut(&mut [Rgba], &[Rgba])) {
        let overlap = |at: i64, length: u32, end: u32| at.max(0)..(at + i64::from(length)).min(i64::from(end));
        let columns = overlap(x, top.size().w, self.size().w);
        if columns.is_empty() {
            return;
        }
        let width = (columns.end - columns.start) as usize;
        for row in overlap(y, top.size().h, self.size().h) {
            let above = &top.row((row - y) as u32)[(columns.start - x) as usize..][..width];
            merge(&mut self.row_mut(row as u32)[columns.start as usize..][..width], above);
        }
    }

    /// The least rectangle around the visible pixels, if there are any.
    pub fn visible_bounds(&self) -> Option<Rect> {
        let spans = (0..self.size().h).filter_map(|y| {
            let row = self.row(y);
            let first = row.iter().position(|pixel| pixel.is_visible())?;
            let last = row.iter().rposition(|pixel| pixel.is_visible())?;
            Some([first as u32, y, last as u32, y])
        });
        let [left, top, right, bottom] = spans.reduce(|a, b| [a[0].min(b[0]), a[1], a[2].max(b[2]), b[3]])?;
        Some(Size::new(right - left + 1, bottom - top + 1).at(left, top))
    }

    /// Each colour once, in reading order, the clear one too.
    pub fn colors(&self) -> Vec<Rgba> {
        colors_where(self.pixels(), USUAL_MOST_COLORS, |_| true)
    }
}

/// Each wanted colour once, in the order of `pixels`. `expected` is a guess at their number.
pub fn colors_where(pixels: &[Rgba], expected: usize, is_wanted: impl Fn(Rgba) -> bool) -> Vec<Rgba> {
    let mut seen = FxHashSet::with_capacity_and_hasher(4 * expected, rustc_hash::FxBuildHasher);
    let mut colors = Vec::with_capacity(expected);
    // Pixel art reuses a few colours, so a tiny table in front of the set answers nearly every pixel.
    // It starts full of a colour that no image holds: its alpha is 0, but its red is not.
    let mut recent = [1u32; 256];
    for &pixel in pixels.iter().filter(|&&pixel| is_wanted(pixel)) {
        let slot = &mut recent[(pixel.bits().wrapping_mul(0x9e37_79b1) >> 24) as usize];
        if std::mem::replace(slot, pixel.bits()) != pixel.bits() && seen.insert(pixel) {
            colors.push(pixel);
        }
    }
    colors
}

/// A buffer of a length that a file asks for. Too little memory is an error here, and does not abort the program.
pub fn zeroed(length: u64) -> Result<Vec<u8>> {
    let failed = || format!("it needs {} MB of memory, which is not free", words::number(length >> 20));
    let length = usize::try_from(length).with_context(failed)?;
    bytemuck::allocation::try_zeroed_vec(length).ok().with_context(failed)
}
