//! Carries out a frame's plan: layers, then `transparent`, `swap`, `flip` and `rotate`, then `align`.

use std::borrow::Cow;
use std::sync::Arc;

use super::plan::{Easel, Plan};
use super::table::{Draft, Making};
use super::template;
use crate::cache::key_of;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::palette::Swap;
use crate::raster::recolor::{changes, recolor};
use crate::raster::{Image, Orientation, Rgba, Size, Sprite, blend};
use crate::source::pieces::Piece;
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
    /// `Ok(None)` if the frame has an original that is not given.
    pub fn finish(
        &self,
        draft: &Draft,
        plan: &Plan<'_>,
        stand_in: Option<Image>,
        original: Option<&Finished>,
    ) -> Result<Option<Finished>, Diagnostic> {
        let recipe = &draft.recipe;
        if draft.original().is_some() && original.is_none() {
            return Ok(None);
        }
        let copied = original.filter(|_| matches!(draft.making, Making::Copy(_)));
        let is_placeholder =
            plan.replacement.is_none() && copied.map_or(stand_in.is_some(), |copied| copied.is_placeholder);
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
                        copied.map(|copied| copied.sprite.fingerprint),
                    ))
                };
                self.library.memory.derived.get_or_try(key, || self.derive(draft, plan, copied))?
            }
        };

        let found = sprite.image.size();
        Ok(Some(Finished {
            sprite: if found == plan.size {
                sprite
            } else {
                Sprite::new(placed(&sprite.image, plan.size, padding(plan, found)))
            },
            file: plan.replacement.as_ref().or(plan.pieces.first()).map(|piece| piece.0).or_else(|| original?.file),
            team: recipe.team.or_else(|| original?.team),
            pivot: pivot(draft, plan, original, found),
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
            let [x, y] = layer_corner(layer, piece.size, plan.canvas);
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
        Diagnostic::error(Code::WrongSize, message).in_file(self.path(file)).with_help(help)
    }
}

/// Where a layer's top left pixel goes: it is centred, and then moved by its `offset`.
fn layer_corner(layer: &Layer, piece: Size, canvas: Size) -> [i64; 2] {
    let centred = |room: u32, length: u32| (i64::from(room) - i64::from(length)).div_euclid(2);
    [centred(canvas.w, piece.w) + i64::from(layer.offset[0]), centred(canvas.h, piece.h) + i64::from(layer.offset[1])]
}

/// The clear pixels that `align` puts to the left of art of this size, and above it.
fn padding(plan: &Plan<'_>, art: Size) -> [u32; 2] {
    let halves = plan.align.unwrap_or_default();
    [(plan.size.w - art.w) * halves[0] / 2, (plan.size.h - art.h) * halves[1] / 2]
}

/// As shares of the finished frame. `found` is the size of its pixels before they are padded.
fn pivot(draft: &Draft, plan: &Plan<'_>, original: Option<&Finished>, found: Size) -> Option<[f64; 2]> {
    let (recipe, inherited) = (&draft.recipe, original.and_then(|original| original.pivot));
    // A file that replaces a frame keeps the pivot that the frame would have had.
    let art = Some(recipe.orientation.size(plan.canvas)).filter(|art| plan.align.is_some() && art.fits_in(plan.size));
    let art = art.unwrap_or(found);
    let moved = |pivot: [f64; 2]| {
        let ([x, y], [left, top]) = (recipe.orientation.point(pivot), padding(plan, art));
        if art == plan.size {
            return [x, y];
        }
        [(x, left, art.w, plan.size.w), (y, top, art.h, plan.size.h)]
            .map(|(share, before, art, whole)| (f64::from(before) + share * f64::from(art)) / f64::from(whole))
    };
    let Some(mirror) = draft.mirror else {
        return recipe.pivot.or(inherited.or_else(|| slice_pivot(draft, plan)).map(moved));
    };
    let own = recipe.pivot.or(slice_pivot(draft, plan).map(moved));
    let mirrored = inherited.map(|pivot| mirror.flip.point(pivot));
    if mirror.has_own_entry { own.or(mirrored) } else { mirrored.or(own) }
}

/// The pivot of the lowest layer whose slice has one, as shares of the canvas.
fn slice_pivot(draft: &Draft, plan: &Plan<'_>) -> Option<[f64; 2]> {
    let (index, (_, piece)) = plan.pieces.iter().enumerate().find(|(_, (_, piece))| piece.pivot.is_some())?;
    let corner = match &draft.recipe.origin {
        Origin::Layers(layers) => layer_corner(&layers[index], piece.size, plan.canvas),
        _ => [0; 2],
    };
    let share =
        |axis: usize, length: u32| Some((corner[axis] + i64::from(piece.pivot?[axis])) as f64 / f64::from(length));
    Some([share(0, plan.canvas.w)?, share(1, plan.canvas.h)?])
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
