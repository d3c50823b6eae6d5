//! A frame's pixels, with the facts about them that later stages often need.

use std::sync::{Arc, OnceLock};

use super::image::USUAL_MOST_COLORS;
use super::recolor::ChangeableColors;
use super::{Image, Rgba, SparseImage};

#[derive(Debug)]
pub struct Sprite {
    pub image: SparseImage,
    pub fingerprint: u128,
    colors: OnceLock<Vec<Rgba>>,
    /// For the first set that was asked about.
    changeable: OnceLock<(ChangeableColors, Vec<Rgba>)>,
}

impl Sprite {
    pub fn new(image: Image) -> Arc<Self> {
        Self::of_sparse(SparseImage::new(image))
    }

    pub fn of_sparse(image: SparseImage) -> Arc<Self> {
        let fingerprint = image.fingerprint();
        Arc::new(Self { image, fingerprint, colors: OnceLock::new(), changeable: OnceLock::new() })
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
