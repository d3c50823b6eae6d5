//! A frame whose clear surroundings take no memory.

use std::borrow::Cow;
use std::ops::Range;

use super::{Image, Rect, Rgba, Size};

/// A smaller image is kept whole, since that is quicker to read.
const LEAST_CUT_PIXELS: u64 = 128 * 128;

/// An image that may store only the part around its art. Effects are often a few sparks on a canvas as large as the screen.
#[derive(Clone, Debug, PartialEq)]
pub struct SparseImage {
    size: Size,
    /// Where `part` lies. All else is clear.
    area: Rect,
    part: Image,
}

impl SparseImage {
    pub fn new(image: Image) -> Self {
        let size = image.size();
        if size.area() >= LEAST_CUT_PIXELS {
            let area = image.visible_bounds().unwrap_or(Size::square(1).at(0, 0));
            if area.size().area() <= size.area() / 2 {
                return Self { size, area, part: image.cropped(area) };
            }
        }
        Self { size, area: size.at(0, 0), part: image }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn stored_pixels(&self) -> u64 {
        self.part.size().area()
    }

    fn is_cut(&self) -> bool {
        self.part.size() != self.size
    }

    /// This may make a copy. To read a part of the image, use another method.
    #[inline]
    pub fn whole(&self) -> Cow<'_, Image> {
        if self.is_cut() { Cow::Owned(self.cropped(self.size.at(0, 0))) } else { Cow::Borrowed(&self.part) }
    }

    pub fn into_whole(self) -> Image {
        if self.is_cut() { self.cropped(self.size.at(0, 0)) } else { self.part }
    }

    /// The pixels of these rows.
    #[inline]
    pub fn rows(&self, rows: Range<u32>) -> Cow<'_, [Rgba]> {
        let width = self.size.w as usize;
        if !self.is_cut() {
            return Cow::Borrowed(&self.part.pixels()[rows.start as usize * width..rows.end as usize * width]);
        }
        let mut pixels = vec![Rgba::CLEAR; rows.len() * width];
        for y in rows.start.max(self.area.y)..rows.end.min(self.area.bottom()) {
            let start = (y - rows.start) as usize * width + self.area.x as usize;
            pixels[start..][..self.area.w as usize].copy_from_slice(self.part.row(y - self.area.y));
        }
        Cow::Owned(pixels)
    }

    /// The pixel at `x`, `y`; clear outside the image.
    #[inline]
    pub fn get(&self, x: u32, y: u32) -> Rgba {
        self.part.get(x.wrapping_sub(self.area.x), y.wrapping_sub(self.area.y))
    }

    /// A copy of `area`; clear where that lies outside the image.
    pub fn cropped(&self, area: Rect) -> Image {
        self.cut([area.x.into(), area.y.into()], area.size())
    }

    /// As [`SparseImage::cropped`], from a corner that may lie left of the image, or above it.
    pub fn cut(&self, [x, y]: [i64; 2], size: Size) -> Image {
        let mut image = Image::new(size);
        self.paste_onto(&mut image, -x, -y);
        image
    }

    /// Puts its corner at `x`, `y` of a clear canvas.
    pub fn paste_onto(&self, canvas: &mut Image, x: i64, y: i64) {
        canvas.paste(&self.part, x + i64::from(self.area.x), y + i64::from(self.area.y));
    }

    pub fn recolored(&self, changes: &[(Rgba, Rgba)]) -> Image {
        self.whole().recolored(changes)
    }

    /// The least rectangle around the visible pixels, if there are any.
    pub fn visible_bounds(&self) -> Option<Rect> {
        self.part.visible_bounds().map(|art| art.size().at(self.area.x + art.x, self.area.y + art.y))
    }

    /// Equal images, and in practice no others, have equal fingerprints.
    pub fn fingerprint(&self) -> u128 {
        let numbers = [self.size.w, self.size.h, self.area.x, self.area.y, self.area.w];
        let seed = xxhash_rust::xxh3::xxh3_64(bytemuck::cast_slice(&numbers));
        xxhash_rust::xxh3::xxh3_128_with_seed(self.part.bytes(), seed)
    }

    /// As [`colors_where`](super::image::colors_where), but the clear colour may come last.
    pub fn colors_where(&self, expected: usize, is_wanted: impl Fn(Rgba) -> bool) -> Vec<Rgba> {
        let mut colors = super::image::colors_where(self.part.pixels(), expected, &is_wanted);
        if self.is_cut() && is_wanted(Rgba::CLEAR) && !colors.contains(&Rgba::CLEAR) {
            colors.push(Rgba::CLEAR);
        }
        colors
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_stores_only_the_art_and_reads_as_the_whole_image() {
        let (red, art) = (Rgba::hex(0xff0000), Size::new(3, 2).at(190, 7));
        let mut image = Image::new(Size::new(200, 100));
        image.fill(art, red);
        let sparse = SparseImage::new(image.clone());
        assert_eq!(sparse.part.size(), art.size());
        assert_eq!(*sparse.whole(), image);
        assert_eq!(*sparse.rows(8..20), image.pixels()[8 * 200..20 * 200]);
        assert_eq!(*sparse.rows(0..3), image.pixels()[..3 * 200]);
        assert_eq!([sparse.get(190, 7), sparse.get(189, 7), sparse.get(190, 9)], [red, Rgba::CLEAR, Rgba::CLEAR]);
        assert_eq!(sparse.visible_bounds(), Some(art));
        assert_eq!(sparse.colors_where(0, |_| true), [red, Rgba::CLEAR]);

        let moved = SparseImage::new(image.cropped(image.size().at(1, 0)));
        assert_ne!(moved.fingerprint(), sparse.fingerprint());
    }
}
