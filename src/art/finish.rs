//! Carries out a frame's plan: layers, then `transparent`, `swap`, `flip` and `rotate`, then `align`.

use std::borrow::Cow;
use std::sync::Arc;

use super::Sprite;
use super::easel::{Easel, Plan};
use super::pieces::Piece;
use super::roster::{Draft, Making};
use super::template;
use crate::diagnostic::{Diagnostic, words};
use crate::memo::key_of;
use crate::palette::Swap;
use crate::pixels::recolor::{changes, recolor};
use crate::pixels::{Image, Orientation, Rgba, Size, blend};
use crate::spec::{Layer, Origin};

#[derive(Clone)]
pub(super) struct Finished {
    pub sprite: Arc<Sprite>,
    pub file: Option<usize>,
    pub team: Option<bool>,
    pub pivot: Option<[f64; 2]>,
    pub is_placeholder: bool,
}

impl Easel<'_> {
    /// `Ok(None)` for a copy whose original is not given.
    pub fn finish(
        &self,
        draft: &Draft,
        plan: &Plan<'_>,
        stand_in: Option<Image>,
        original: Option<&Finished>,
    ) -> Result<Option<Finished>, Diagnostic> {
        let recipe = &draft.recipe;
        if matches!(draft.making, Making::Copy(_)) && original.is_none() {
            return Ok(None);
        }
        let is_placeholder =
            plan.replacement.is_none() && original.map_or(stand_in.is_some(), |original| original.is_placeholder);
        let sprite = match (plan.replacement, stand_in) {
            (Some((_, piece)), _) => Arc::clone(piece.sprite),
            (None, Some(image)) => Sprite::new(image),
            (None, None) => {
                let pieces = || plan.pieces.iter().map(|piece| piece.1.identity()).collect::<Vec<_>>();
                let key = || {
                    key_of(&(
                        self.spec_version,
                        &draft.name,
                        draft.group,
                        pieces(),
                        plan.canvas,
                        original.map(|original| original.sprite.fingerprint),
                    ))
                };
                self.library.memory.derived.get_or_try(key, || self.derive(draft, plan, original))?
            }
        };

        let (found, halves) = (sprite.image.size(), recipe.align.unwrap_or_default());
        let offset = [(plan.size.w - found.w) * halves[0] / 2, (plan.size.h - found.h) * halves[1] / 2];
        let inherited =
            original.and_then(|original| original.pivot).or_else(|| plan.pieces.iter().find_map(|piece| piece.1.pivot));
        let padded = |[x, y]: [f64; 2]| match found == plan.size {
            true => [x, y],
            false => [(x, offset[0], found.w, plan.size.w), (y, offset[1], found.h, plan.size.h)]
                .map(|(share, before, art, whole)| (f64::from(before) + share * f64::from(art)) / f64::from(whole)),
        };
        Ok(Some(Finished {
            sprite: if found == plan.size { sprite } else { Sprite::new(placed(&sprite.image, plan.size, offset)) },
            file: plan.replacement.as_ref().or(plan.pieces.first()).map(|piece| piece.0).or_else(|| original?.file),
            team: recipe.team.or_else(|| original?.team),
            pivot: recipe.pivot.or(inherited.map(|pivot| padded(recipe.orientation.point(pivot)))),
            is_placeholder,
        }))
    }

    fn derive(&self, draft: &Draft, plan: &Plan<'_>, original: Option<&Finished>) -> Result<Arc<Sprite>, Diagnostic> {
        let recipe = &draft.recipe;
        let mut transparent = recipe.transparent;
        let mut sprite = match (&draft.making, &recipe.origin, original, plan.pieces.first()) {
            (_, _, Some(original), _) => Arc::clone(&original.sprite),
            (&Making::Tile { layout, kind, mask, .. }, _, _, Some((_, whole))) => {
                Sprite::new(template::assemble(&whole.sprite.image, layout, plan.canvas, kind, mask))
            }
            // Each layer is cleared before it is blended, or its background would hide those below.
            (_, Origin::Layers(layers), ..) => Sprite::new(self.stack(draft, layers, plan, transparent.take())?),
            (.., Some((_, piece))) if piece.is_whole() => Arc::clone(piece.sprite),
            (.., piece) => Sprite::new(piece.map_or_else(|| Image::new(plan.canvas), |piece| piece.1.image())),
        };
        if transparent.is_some() || recipe.swap.is_some() {
            let image = recolored(
                Cow::Borrowed(&sprite.image),
                sprite.colors(),
                transparent,
                recipe.swap.as_ref(),
                &draft.name,
            );
            sprite = Sprite::new(image.into_owned());
        }
        if recipe.orientation != Orientation::default() {
            sprite = Sprite::new(recipe.orientation.apply(&sprite.image));
        }
        Ok(sprite)
    }

    fn stack(
        &self,
        draft: &Draft,
        layers: &[Layer],
        plan: &Plan<'_>,
        transparent: Option<Rgba>,
    ) -> Result<Image, Diagnostic> {
        let mut canvas = Image::new(plan.canvas);
        for (layer, &(file, piece)) in layers.iter().zip(&plan.pieces) {
            let mut image = Cow::Owned(piece.image());
            if transparent.is_some() || layer.swap.is_some() {
                image = recolored(image, piece.sprite.colors(), transparent, layer.swap.as_ref(), &draft.name);
            }
            let centred = |room: u32, length: u32| (i64::from(room) - i64::from(length)).div_euclid(2);
            let x = centred(plan.canvas.w, piece.size.w) + i64::from(layer.offset[0]);
            let y = centred(plan.canvas.h, piece.size.h) + i64::from(layer.offset[1]);
            if !piece.size.fits_in(plan.canvas) && loses_pixels(&image, plan.canvas, x, y) {
                return Err(self.overhangs(file, &piece, plan.canvas));
            }
            canvas.combine(&image, x, y, blend::row_over);
        }
        Ok(canvas)
    }

    fn overhangs(&self, file: usize, piece: &Piece<'_>, canvas: Size) -> Diagnostic {
        let message = format!(
            "a layer of {} from {} has pixels outside its frame of {canvas}",
            piece.size,
            words::path(self.path(file))
        );
        let help = "give the entry a larger `size`, or `\"auto\"`; if the file is a sheet, cut it with `\"slice\": {}`";
        Diagnostic::error("wrong-size", message).in_file(self.path(file)).with_help(help)
    }
}

fn placed(image: &Image, size: Size, [x, y]: [u32; 2]) -> Image {
    let mut canvas = Image::new(size);
    canvas.paste(image, x.into(), y.into());
    canvas
}

fn loses_pixels(image: &Image, canvas: Size, x: i64, y: i64) -> bool {
    let visible = |image: &Image| image.pixels().iter().filter(|pixel| pixel.is_visible()).count();
    let mut kept = Image::new(canvas);
    kept.paste(image, x, y);
    visible(&kept) < visible(image)
}

/// `colors` holds at least those of `image`.
fn recolored<'i>(
    image: Cow<'i, Image>,
    colors: &[Rgba],
    transparent: Option<Rgba>,
    swap: Option<&Swap>,
    frame: &str,
) -> Cow<'i, Image> {
    let maps = swap.map(|swap| swap.maps_for(frame)).unwrap_or_default();
    // A large sheet of many colours may have far more of them than this one piece has pixels.
    let own = (colors.len() > 256).then(|| image.colors());
    let changes = changes(own.as_deref().unwrap_or(colors), |color| {
        let cleared = if Some(color.opaque()) == transparent { Rgba::CLEAR } else { color };
        maps.iter().fold(cleared, |color, map| map.apply(color))
    });
    if changes.is_empty() {
        return image;
    }
    let mut result = Image::new(image.size());
    recolor(image.pixels(), &changes, result.pixels_mut());
    Cow::Owned(result)
}
