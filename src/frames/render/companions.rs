//! Paints each frame's companions: cut, stacked, turned and padded as the frame is, but never recoloured.

use std::sync::Arc;

use super::companion_images::CompanionImages;
use super::paint::{PaintedFrame, Painter};
use super::plan::{FrameInput, FramePlan};
use super::template;
use crate::diagnostic::Diagnostic;
use crate::effect::{self, Effect};
use crate::frames::table::FrameSource;
use crate::ids::FrameId;
use crate::parallel;
use crate::raster::{Image, Orientation, Rect, Rgba, SparseImage, Sprite, blend};
use crate::source::{Loader, Piece};
use crate::spec::{ArtOrigin, Layer};

/// In a normal map, a surface that faces the viewer.
pub const FLAT_NORMAL: Rgba = Rgba::hex(0x8080ff);

/// Paints one companion of all the frames.
pub(super) struct CompanionPainter<'a> {
    /// Among the sheet's companions.
    pub index: usize,
    pub is_normal_map: bool,
    pub images: &'a CompanionImages,
    pub loader: &'a Loader<'a>,
    pub painter: &'a Painter<'a>,
}

/// A companion of which at least a part was drawn.
#[derive(Clone)]
pub(super) struct DrawnCompanion {
    drawn: Arc<Sprite>,
    /// Where a normal map is flat because nothing was drawn for it. It lies under `drawn`, and is kept apart because
    /// it must stay exactly [`FLAT_NORMAL`] when it is flipped.
    flat: Option<Image>,
}

impl CompanionPainter<'_> {
    /// One for each frame. Each of the `generations` has only originals from those before it.
    pub fn paint_all(
        &self,
        generations: &[Vec<FrameId>],
        plans: &[FramePlan<'_>],
        art: &[PaintedFrame],
    ) -> Result<Vec<Arc<Sprite>>, Diagnostic> {
        let mut paintings: Vec<Option<DrawnCompanion>> = vec![None; plans.len()];
        for generation in generations {
            let paint = |&frame: &FrameId| {
                let copied = plans[frame].input.frame.copied();
                self.paint(&plans[frame], copied.and_then(|id| Some((paintings[id].as_ref()?, &art[id].sprite))))
            };
            let painted = parallel::map(generation, paint);
            for (&frame, painting) in generation.iter().zip(painted) {
                paintings[frame] = painting?;
            }
        }
        Ok(parallel::map(paintings.into_iter().zip(art), |(painting, art)| self.finish(painting, &art.sprite.image)))
    }

    /// `None` if nothing was drawn for the frame. `original` is a copy's companion and art.
    pub fn paint(
        &self,
        plan: &FramePlan<'_>,
        original: Option<(&DrawnCompanion, &Arc<Sprite>)>,
    ) -> Result<Option<DrawnCompanion>, Diagnostic> {
        let input = &plan.input;
        let painting = if let Some(piece) = &plan.replacement {
            let piece = self.images.piece(self.index, piece, input.frame.layers_of_replacement(), self.loader);
            piece.map(|piece| DrawnCompanion::new(piece.to_sprite()))
        } else {
            let start = original.map(|(painting, _)| painting.clone()).or_else(|| self.before_effects(input));
            start.map(|start| self.with_effects(start, input, original.map(|(_, art)| art))).transpose()?
        };
        Ok(painting.map(|painting| match (painting.drawn.image.size(), plan.shape.size) {
            (found, wanted) if found == wanted => painting,
            (found, wanted) => {
                self.moved(painting, &Effect::pad_for_align(found, wanted, plan.align.unwrap_or_default()))
            }
        }))
    }

    /// Of what is drawn for a frame, after the first `count` of its effects.
    pub fn visible_bounds(
        &self,
        input: &FrameInput<'_>,
        original: Option<&DrawnCompanion>,
        count: usize,
    ) -> Option<Rect> {
        let start = original.cloned().or_else(|| self.before_effects(input))?;
        let moved = input.effects[..count].iter().fold(start, |painting, effect| self.moved(painting, effect));
        moved.drawn.image.visible_bounds()
    }

    fn before_effects(&self, input: &FrameInput<'_>) -> Option<DrawnCompanion> {
        let options = &input.frame.options;
        let companion_of = |piece| self.images.piece(self.index, piece, &options.layer_choice, self.loader);
        let pieces: Vec<Option<Piece<'_>>> = input.pieces.iter().map(companion_of).collect();
        let first = pieces.iter().flatten().next()?;
        Some(match (&input.frame.source, &options.origin) {
            (&FrameSource::Tile { template, kind, mask, .. }, _) => DrawnCompanion::new(Sprite::new(
                template::assemble(&first.sprite.image, template, input.canvas, kind, mask),
            )),
            (_, ArtOrigin::Layers(layers)) => self.stack(layers, &pieces, input),
            _ => DrawnCompanion::new(first.to_sprite()),
        })
    }

    fn stack(&self, layers: &[Layer], pieces: &[Option<Piece<'_>>], input: &FrameInput<'_>) -> DrawnCompanion {
        let (mut drawn, mut flat) = (Image::new(input.canvas), None);
        for ((layer, art), piece) in layers.iter().zip(&input.pieces).zip(pieces) {
            let [x, y] = layer.corner(art.size, input.canvas);
            if let Some(piece) = piece {
                drawn.combine(&piece.image(), x, y, blend::row_over);
            } else if self.is_normal_map {
                let image = art.image();
                let recolored = effect::paint(&layer.effects, &image, || art.sprite.colors(), &input.frame.name).image;
                let mut covered = Image::new(input.canvas);
                covered.paste(recolored.as_ref().unwrap_or(&image), x, y);
                flatten(&mut drawn, &mut flat, covered.pixels().iter().map(|pixel| pixel.is_visible()));
            }
        }
        DrawnCompanion { drawn: Sprite::new(drawn), flat }
    }

    fn with_effects(
        &self,
        mut painting: DrawnCompanion,
        input: &FrameInput<'_>,
        original: Option<&Arc<Sprite>>,
    ) -> Result<DrawnCompanion, Diagnostic> {
        // Only the art can tell which pixels an outline or a shadow adds, so it goes through the effects alongside.
        let needs_art = self.is_normal_map && input.effects.iter().any(Effect::adds_pixels);
        let mut art = if needs_art { Some(self.painter.canvas(input, original)?) } else { None };
        for effect in input.effects.iter() {
            painting = self.moved(painting, effect);
            let Some(before) = &art else { continue };
            let after = effect::paint(
                std::slice::from_ref(effect),
                &before.image.whole(),
                || before.colors(),
                &input.frame.name,
            );
            let Some(after) = after.image else { continue };
            if effect.adds_pixels() {
                let mut drawn = painting.drawn.image.whole().into_owned();
                let before = before.image.whole();
                let pairs = before.pixels().iter().zip(after.pixels());
                let is_added = pairs.map(|(before, after)| !before.is_visible() && after.is_visible());
                flatten(&mut drawn, &mut painting.flat, is_added);
                painting.drawn = Sprite::new(drawn);
            }
            art = Some(Sprite::new(after));
        }
        Ok(painting)
    }

    /// After an effect, as far as that moves pixels.
    fn moved(&self, painting: DrawnCompanion, effect: &Effect) -> DrawnCompanion {
        let Some(mut drawn) = effect.moved(&painting.drawn.image.whole()) else { return painting };
        if let (&Effect::Orient(orientation), true) = (effect, self.is_normal_map) {
            for pixel in drawn.pixels_mut().iter_mut().filter(|pixel| pixel.is_visible()) {
                *pixel = oriented_normal(*pixel, orientation);
            }
        }
        DrawnCompanion { drawn: Sprite::new(drawn), flat: painting.flat.and_then(|flat| effect.moved(&flat)) }
    }

    fn finish(&self, painting: Option<DrawnCompanion>, art: &SparseImage) -> Arc<Sprite> {
        let flat_if = |is_flat: bool| if is_flat { FLAT_NORMAL } else { Rgba::CLEAR };
        match painting {
            None => Sprite::new(Image::from_fn(art.size(), |x, y| {
                flat_if(self.is_normal_map && art.get(x, y).is_visible())
            })),
            Some(DrawnCompanion { drawn, flat: None }) => drawn,
            Some(DrawnCompanion { drawn, flat: Some(flat) }) => Sprite::new(Image::from_fn(art.size(), |x, y| {
                blend::over(drawn.image.get(x, y), flat_if(flat.get(x, y).is_visible() && art.get(x, y).is_visible()))
            })),
        }
    }
}

impl DrawnCompanion {
    fn new(drawn: Arc<Sprite>) -> Self {
        Self { drawn, flat: None }
    }
}

/// Makes each pixel flat for which `is_covered` is true.
fn flatten(drawn: &mut Image, flat: &mut Option<Image>, is_covered: impl Iterator<Item = bool>) {
    let flat = flat.get_or_insert_with(|| Image::new(drawn.size()));
    for ((drawn, flat), is_covered) in drawn.pixels_mut().iter_mut().zip(flat.pixels_mut()).zip(is_covered) {
        if is_covered {
            (*drawn, *flat) = (Rgba::CLEAR, FLAT_NORMAL);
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
