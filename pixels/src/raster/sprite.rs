//! A frame's pixels, with the facts about them that later stages often need.

use std::sync::{Arc, OnceLock};

use super::image::USUAL_MOST_COLORS;
use super::recolor::ChangeableColors;
use super::{Image, Rgba, SparseImage};

#[derive(Debug)]
pub struct Sprite {
    pub image: SparseImage,
    /// For indexed art on a sheet whose table repeats a colour: each pixel's index, as [`Rgba::of_index`] gives it.
    /// It is clear where a pixel has none of its own.
    pub indexes: Option<SparseImage>,
    /// Of the image and the indexes.
    pub fingerprint: u128,
    colors: OnceLock<Vec<Rgba>>,
    /// For the first set that was asked about.
    changeable: OnceLock<(ChangeableColors, Vec<Rgba>)>,
}

impl Sprite {
    pub fn new(image: Image) -> Arc<Self> {
        Self::with_indexes(SparseImage::new(image), None)
    }

    pub fn with_indexes(image: SparseImage, indexes: Option<SparseImage>) -> Arc<Self> {
        let fingerprint = image.fingerprint() ^ indexes.as_ref().map_or(0, |found| found.fingerprint().rotate_left(1));
        Arc::new(Self { image, indexes, fingerprint, colors: OnceLock::new(), changeable: OnceLock::new() })
    }

    /// Moves the pixels, and their indexes with them.
    pub fn moved(&self, change: impl Fn(&SparseImage) -> Image) -> Arc<Self> {
        let change = |image| SparseImage::new(change(image));
        Self::with_indexes(change(&self.image), self.indexes.as_ref().map(change))
    }

    /// Each colour once, the clear one too. The visible ones are in reading order.
    pub fn colors(&self) -> &[Rgba] {
        self.colors.get_or_init(|| self.image.colors_where(USUAL_MOST_COLORS, |_| true))
    }

    /// Those of [`Sprite::colors`] that are in `wanted`, and perhaps others. A few are found far sooner than all.
    pub fn colors_among(&self, wanted: ChangeableColors) -> &[Rgba] {
        let find = || (wanted, self.image.colors_where(0, |color| wanted.contains(color)));
        match self.changeable.get_or_init(find) {
            (asked, colors) if *asked == wanted => colors,
            _ => self.colors(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::Size;

    #[test]
    fn a_sprite_that_two_palettes_share_gives_each_its_colors() {
        let [red, green, blue] = [0xff_0000, 0x00_ff00, 0x00_00ff].map(Rgba::hex);
        let row = [red, green, green.with_alpha(9), blue, green];
        let sprite = Sprite::new(Image::from_fn(Size::new(5, 1), |x, _| row[x as usize]));
        let among = |color| sprite.colors_among(ChangeableColors::of([color].into_iter()));
        assert_eq!(among(green), [green, green.with_alpha(9)]);
        assert!(among(blue).contains(&blue));
    }
}
