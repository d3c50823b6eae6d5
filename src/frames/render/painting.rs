//! One channel of one frame while it is painted, and what effects do to that.

use std::sync::Arc;

use crate::effect::{self, Effect};
use crate::raster::{Image, Orientation, Rgba, SparseImage, Sprite, blend};

/// In a normal map, a surface that faces the viewer.
pub const FLAT_NORMAL: Rgba = Rgba::hex(0x8080ff);

#[derive(Clone)]
pub(super) struct Painting {
    pub sprite: Arc<Sprite>,
    pub clipped: Option<Clipped>,
    /// Where a normal map is flat because nothing was drawn for it. It lies under `sprite`, and is kept apart because
    /// it must stay exactly [`FLAT_NORMAL`] when it is flipped.
    pub flat: Option<Image>,
}

/// What a frame's edge cuts off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clipped {
    /// `outline` or `shadow`.
    Effect(&'static str),
    /// Pixels of the layer with this index, which its `offset` moves there.
    Layer(usize),
}

impl Painting {
    pub fn new(sprite: Arc<Sprite>) -> Self {
        Self { sprite, clipped: None, flat: None }
    }

    /// What was cut off is a fault of the original alone.
    pub fn copy(&self) -> Self {
        Self { clipped: None, ..self.clone() }
    }

    /// The art of the frame called `name`, after these effects.
    pub fn with_effects(self, effects: &[Effect], name: &str) -> Self {
        if effects.is_empty() {
            return self;
        }
        let painted = effect::paint(effects, &self.sprite.image.whole(), || self.sprite.colors(), name);
        let clipped = self.clipped.or(painted.clipped.map(Clipped::Effect));
        let Some(image) = painted.image else { return Self { clipped, ..self } };
        let moved = |indexes: &SparseImage| SparseImage::new(effect::moved(effects, indexes.whole().into_owned()));
        let sprite = Sprite::with_indexes(SparseImage::new(image), self.sprite.indexes.as_ref().map(moved));
        Self { sprite, clipped, ..self }
    }

    /// A companion after an effect, as far as that moves pixels.
    pub fn moved(self, effect: &Effect, is_normal_map: bool) -> Self {
        let Some(mut drawn) = effect.moved(&self.sprite.image.whole()) else { return self };
        if is_normal_map && let Effect::Orient(orientation) = *effect {
            for pixel in drawn.pixels_mut().iter_mut().filter(|pixel| pixel.is_visible()) {
                *pixel = oriented_normal(*pixel, orientation);
            }
        }
        Self { sprite: Sprite::new(drawn), flat: self.flat.and_then(|flat| effect.moved(&flat)), ..self }
    }

    /// A normal map, after an effect that took its art from `before` to `after`.
    pub fn flat_where_added(mut self, before: &Image, after: &Image) -> Self {
        let mut drawn = self.sprite.image.whole().into_owned();
        let pairs = before.pixels().iter().zip(after.pixels());
        let is_added = pairs.map(|(before, after)| !before.is_visible() && after.is_visible());
        Self::flatten(&mut drawn, &mut self.flat, is_added);
        Self { sprite: Sprite::new(drawn), ..self }
    }

    /// Makes each pixel of a normal map flat for which `is_covered` is true.
    pub fn flatten(drawn: &mut Image, flat: &mut Option<Image>, is_covered: impl Iterator<Item = bool>) {
        let flat = flat.get_or_insert_with(|| Image::new(drawn.size()));
        for ((drawn, flat), is_covered) in drawn.pixels_mut().iter_mut().zip(flat.pixels_mut()).zip(is_covered) {
            if is_covered {
                *drawn = Rgba::CLEAR;
                *flat = FLAT_NORMAL;
            }
        }
    }

    /// The companion of `art` as the sheet stores it. `painting` is `None` if nothing was drawn for it.
    pub fn finish_companion(painting: Option<Self>, art: &SparseImage, is_normal_map: bool) -> Arc<Sprite> {
        let flat_if = |is_flat: bool| if is_flat { FLAT_NORMAL } else { Rgba::CLEAR };
        match painting {
            None => {
                Sprite::new(Image::from_fn(art.size(), |x, y| flat_if(is_normal_map && art.get(x, y).is_visible())))
            }
            Some(Self { sprite, flat: None, .. }) => sprite,
            Some(Self { sprite, flat: Some(flat), .. }) => Sprite::new(Image::from_fn(art.size(), |x, y| {
                blend::over(sprite.image.get(x, y), flat_if(flat.get(x, y).is_visible() && art.get(x, y).is_visible()))
            })),
        }
    }
}

/// Red points right and green points up, as in Phaser, Godot and Unity.
fn oriented_normal(Rgba([mut right, mut up, out, alpha]): Rgba, orientation: Orientation) -> Rgba {
    if orientation.flip[0] {
        right = 255 - right;
    }
    if orientation.flip[1] {
        up = 255 - up;
    }
    for _ in 0..orientation.quarter_turns {
        (right, up) = (up, 255 - right);
    }
    Rgba([right, up, out, alpha])
}
