//! Carries out a frame's plan: cuts and stacks its pieces, applies its effects, and pads it.

use std::sync::Arc;

use super::plan::FramePlan;
use super::template;
use crate::cache::{Cache, key_of};
use crate::diagnostic::{Code, Diagnostic, words};
use crate::effect::{self, Effect};
use crate::frames::table::{Declaration, FrameSource};
use crate::raster::{Image, Size, Sprite, blend};
use crate::source::{Piece, SourceIndex};
use crate::spec::{Layer, Origin};

pub(super) struct Painter<'a> {
    pub sources: &'a SourceIndex,
    pub cache: &'a Cache<Arc<Sprite>>,
    /// As in [`crate::spec::Spec::fingerprint`].
    pub spec_fingerprint: u128,
}

impl Painter<'_> {
    /// `given` is the pixels of a frame that has no pieces: its placeholder, or its original.
    pub fn paint(
        &self,
        frame: &Declaration,
        plan: &FramePlan<'_>,
        given: Option<&Arc<Sprite>>,
    ) -> Result<Arc<Sprite>, Diagnostic> {
        // Replacements and placeholders get no effects.
        let sprite = match (plan.replacement, &frame.source, given) {
            (Some(piece), ..) => Arc::clone(piece.sprite),
            (None, FrameSource::Placeholder, Some(placeholder)) => Arc::clone(placeholder),
            (None, _, original) => {
                let key = || {
                    let pieces: Vec<_> = plan.pieces.iter().map(Piece::identity).collect();
                    let original = original.map(|original| original.fingerprint);
                    key_of(&(self.spec_fingerprint, &frame.name, frame.group, pieces, plan.canvas, original))
                };
                let derive = || Ok(with_effects(self.canvas(frame, plan, original)?, &frame.options.effects, frame));
                self.cache.get_or_try(key, derive)?
            }
        };
        let (found, wanted) = (sprite.image.size(), plan.shape.size);
        if found == wanted {
            return Ok(sprite);
        }
        Ok(with_effects(sprite, &[Effect::aligning(found, wanted, plan.align.unwrap_or_default())], frame))
    }

    /// The art before its effects.
    fn canvas(
        &self,
        frame: &Declaration,
        plan: &FramePlan<'_>,
        original: Option<&Arc<Sprite>>,
    ) -> Result<Arc<Sprite>, Diagnostic> {
        let Some(piece) = plan.pieces.first() else {
            return Ok(original.map_or_else(|| Sprite::new(Image::new(plan.canvas)), Arc::clone));
        };
        Ok(match (&frame.source, &frame.options.origin) {
            (&FrameSource::Tile { layout, kind, mask, .. }, _) => {
                Sprite::new(template::assemble(&piece.sprite.image, layout, plan.canvas, kind, mask))
            }
            (_, Origin::Layers(layers)) => Sprite::new(self.stack(frame, layers, plan)?),
            _ if piece.is_whole() => Arc::clone(piece.sprite),
            _ => Sprite::new(piece.image()),
        })
    }

    fn stack(&self, frame: &Declaration, layers: &[Layer], plan: &FramePlan<'_>) -> Result<Image, Diagnostic> {
        let mut canvas = Image::new(plan.canvas);
        for (layer, piece) in layers.iter().zip(&plan.pieces) {
            let image = piece.image();
            let image = effect::paint(&layer.effects, &image, || piece.sprite.colors(), &frame.name).unwrap_or(image);
            let [x, y] = layer.corner(piece.size, plan.canvas);
            if !piece.size.fits_in(plan.canvas) && loses_pixels(&image, plan.canvas, x, y) {
                return Err(self.overhangs(piece, plan.canvas));
            }
            canvas.combine(&image, x, y, blend::row_over);
        }
        Ok(canvas)
    }

    fn overhangs(&self, piece: &Piece<'_>, canvas: Size) -> Diagnostic {
        let path = self.sources.path(piece.file);
        let message =
            format!("a layer of {} from {} has pixels outside its frame of {canvas}", piece.size, words::path(path));
        let help = "give the entry a larger `size`, or `\"auto\"`; if the file is a sheet, cut it with `\"slice\": {}`";
        Diagnostic::error(Code::WrongSize, message).in_file(path).with_help(help)
    }
}

fn with_effects(sprite: Arc<Sprite>, effects: &[Effect], frame: &Declaration) -> Arc<Sprite> {
    effect::paint(effects, &sprite.image, || sprite.colors(), &frame.name).map_or(sprite, Sprite::new)
}

fn loses_pixels(image: &Image, canvas: Size, x: i64, y: i64) -> bool {
    let visible = |image: &Image| image.pixels().iter().filter(|pixel| pixel.is_visible()).count();
    let mut kept = Image::new(canvas);
    kept.paste(image, x, y);
    visible(&kept) < visible(image)
}
