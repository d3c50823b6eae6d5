//! Carries out a frame's plan: cuts and stacks its pieces, applies its effects, and pads it.

use std::sync::Arc;

use super::plan::{FrameInput, FramePlan};
use super::template;
use crate::cache::{Cache, key_of};
use crate::diagnostic::{Code, Diagnostic, words};
use crate::effect::{self, Effect};
use crate::frames::table::{Declaration, FrameSource};
use crate::raster::{Image, Rgba, Size, SparseImage, Sprite, blend};
use crate::source::{Piece, SourceIndex};
use crate::spec::{ArtOrigin, Layer};

pub(super) struct Painter<'a> {
    pub sources: &'a SourceIndex,
    pub cache: &'a Cache<PaintedFrame>,
    /// As in [`crate::spec::Spec::fingerprint`].
    pub spec_fingerprint: u128,
}

#[derive(Clone)]
pub(super) struct PaintedFrame {
    pub sprite: Arc<Sprite>,
    pub clipped: Option<Clipped>,
}

/// What a frame's edge cuts off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clipped {
    /// `outline` or `shadow`.
    Effect(&'static str),
    /// Pixels of the layer with this index, which its `offset` moves there.
    Layer(usize),
}

impl Painter<'_> {
    /// `given` is the pixels of a frame that has no pieces: its placeholder, or its original.
    pub fn paint(&self, plan: &FramePlan<'_>, given: Option<&Arc<Sprite>>) -> Result<PaintedFrame, Diagnostic> {
        let (input, frame) = (&plan.input, plan.input.frame);
        // Replacements and placeholders get no effects.
        let mut painted = match (plan.replacement, &frame.source, given) {
            (Some(piece), ..) => with_effects(piece.to_sprite(), &[], frame),
            (None, FrameSource::Placeholder, Some(placeholder)) => with_effects(Arc::clone(placeholder), &[], frame),
            (None, _, original) => {
                let key = || {
                    let pieces: Vec<_> = input.pieces.iter().map(Piece::identity).collect();
                    let part = |effect: &Effect| if let Effect::Crop(part) = effect { *part } else { None };
                    let parts: Vec<_> = input.effects.iter().filter_map(part).collect();
                    let original = original.map(|original| original.fingerprint);
                    key_of(&(self.spec_fingerprint, &frame.name, frame.group, pieces, input.canvas, parts, original))
                };
                self.cache.get_or_try(key, || {
                    let art = self.before_effects(input, original)?;
                    let painted = with_effects(art.sprite, &input.effects, frame);
                    Ok(PaintedFrame { clipped: art.clipped.or(painted.clipped), ..painted })
                })?
            }
        };
        let (found, wanted) = (painted.sprite.image.size(), plan.shape.size);
        if found != wanted {
            let padding = Effect::pad_for_align(found, wanted, plan.align.unwrap_or_default());
            painted.sprite = with_effects(painted.sprite, &[padding], frame).sprite;
        }
        Ok(painted)
    }

    /// The art before its effects.
    pub fn canvas(&self, input: &FrameInput<'_>, original: Option<&Arc<Sprite>>) -> Result<Arc<Sprite>, Diagnostic> {
        Ok(self.before_effects(input, original)?.sprite)
    }

    fn before_effects(
        &self,
        input: &FrameInput<'_>,
        original: Option<&Arc<Sprite>>,
    ) -> Result<PaintedFrame, Diagnostic> {
        let sprite = match (input.pieces.first(), &input.frame.source, &input.frame.options.origin) {
            (None, ..) => original.map_or_else(|| Sprite::new(Image::new(input.canvas)), Arc::clone),
            (Some(piece), &FrameSource::Tile { template, kind, mask, .. }, _) => {
                piece.sprite.moved(|image| template::assemble(image, template, input.canvas, kind, mask))
            }
            (Some(_), _, ArtOrigin::Layers(layers)) => return self.stack(layers, input),
            (Some(piece), ..) => piece.to_sprite(),
        };
        Ok(PaintedFrame { sprite, clipped: None })
    }

    fn stack(&self, layers: &[Layer], input: &FrameInput<'_>) -> Result<PaintedFrame, Diagnostic> {
        let mut canvas = Image::new(input.canvas);
        let is_indexed = input.pieces.iter().any(|piece| piece.sprite.indexes.is_some());
        let mut indexes = is_indexed.then(|| Image::new(input.canvas));
        let mut clipped = None;
        for (index, (layer, piece)) in layers.iter().zip(&input.pieces).enumerate() {
            let image = piece.image();
            let image = effect::paint(&layer.effects, &image, || piece.sprite.colors(), &input.frame.name)
                .image
                .unwrap_or(image);
            let [x, y] = layer.corner(piece.size, input.canvas);
            let fits = piece.size.fits_in(input.canvas);
            if (!fits || layer.offset != [0; 2]) && loses_pixels(&image, input.canvas, x, y) {
                if !fits {
                    return Err(self.overhangs(piece, input.canvas));
                }
                clipped.get_or_insert(Clipped::Layer(index));
            }
            canvas.combine(&image, x, y, blend::row_over);
            if let Some(indexes) = &mut indexes {
                indexes.combine(&indexes_of_layer(piece, &image), x, y, blend::row_over);
            }
        }
        Ok(PaintedFrame {
            sprite: Sprite::with_indexes(SparseImage::new(canvas), indexes.map(SparseImage::new)),
            clipped,
        })
    }

    fn overhangs(&self, piece: &Piece<'_>, canvas: Size) -> Diagnostic {
        let path = self.sources.path(piece.file);
        let message =
            format!("a layer of {} from {} has pixels outside its frame of {canvas}", piece.size, words::path(path));
        let help = "give the entry a larger `size`, or `\"auto\"`; if the file is a sheet, cut it with `\"slice\": {}`";
        Diagnostic::error(Code::WrongSize, message).in_file(path).with_help(help)
    }
}

fn with_effects(sprite: Arc<Sprite>, effects: &[Effect], frame: &Declaration) -> PaintedFrame {
    if effects.is_empty() {
        return PaintedFrame { sprite, clipped: None };
    }
    let painted = effect::paint(effects, &sprite.image.whole(), || sprite.colors(), &frame.name);
    let clipped = painted.clipped.map(Clipped::Effect);
    let Some(image) = painted.image else { return PaintedFrame { sprite, clipped } };
    let moved = |indexes: &SparseImage| {
        let start = indexes.whole().into_owned();
        SparseImage::new(effects.iter().fold(start, |indexes, effect| effect.moved(&indexes).unwrap_or(indexes)))
    };
    PaintedFrame { sprite: Sprite::with_indexes(SparseImage::new(image), sprite.indexes.as_ref().map(moved)), clipped }
}

/// It is visible just where the layer's `image` is, so it hides the indexes below it.
fn indexes_of_layer(piece: &Piece<'_>, image: &Image) -> Image {
    let own = piece.indexes();
    Image::from_fn(image.size(), |x, y| {
        // Entry 0 repeats no earlier one, so it is as good as none.
        let index = own.as_ref().and_then(|own| own.get(x, y).as_index()).unwrap_or(0);
        if image.get(x, y).is_visible() { Rgba::of_index(index) } else { Rgba::CLEAR }
    })
}

fn loses_pixels(image: &Image, canvas: Size, x: i64, y: i64) -> bool {
    image.visible_bounds().is_some_and(|art| {
        let fits = |corner: i64, start: u32, end: u32, room: u32| {
            corner + i64::from(start) >= 0 && corner + i64::from(end) <= i64::from(room)
        };
        !(fits(x, art.x, art.right(), canvas.w) && fits(y, art.y, art.bottom(), canvas.h))
    })
}
