//! Carries out a frame's recipe, for its art or for a companion. A companion is cut, stacked, turned and padded as the
//! art is, but never recoloured.

use std::sync::Arc;

use super::companion_images::CompanionImages;
use super::painting::{Clipped, Painting};
use super::recipe::{Art, FrameRecipe};
use crate::cache::{Cache, key_of};
use crate::diagnostic::{Code, Diagnostic, words};
use crate::effect::{self, Effect};
use crate::ids::FrameId;
use crate::parallel;
use crate::raster::{Image, Rgba, Size, SparseImage, Sprite, blend};
use crate::source::{Loader, Piece};
use crate::spec::{Layer, Spec};

/// One of the images that each frame has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Channel {
    Art,
    /// By its index among the sheet's companions.
    Companion(usize),
}

pub(super) struct Painter<'a> {
    spec: &'a Spec,
    loader: &'a Loader<'a>,
    companion_images: &'a CompanionImages,
    /// Holds only art.
    cache: &'a Cache<Option<Painting>>,
    /// For each channel, each frame that is painted so far.
    painted: Vec<Vec<Option<Painting>>>,
}

/// A frame's pixels.
pub(super) struct PaintedFrame {
    pub art: Painting,
    pub companions: Vec<Arc<Sprite>>,
}

impl Channel {
    fn index(self) -> usize {
        match self {
            Self::Art => 0,
            Self::Companion(index) => 1 + index,
        }
    }
}

impl<'a> Painter<'a> {
    pub fn new(
        spec: &'a Spec,
        loader: &'a Loader<'a>,
        companion_images: &'a CompanionImages,
        cache: &'a Cache<Option<Painting>>,
        frames: usize,
    ) -> Self {
        Self { spec, loader, companion_images, cache, painted: vec![vec![None; frames]; 1 + spec.companions.len()] }
    }

    /// The art comes first.
    pub fn channels(&self) -> impl Iterator<Item = Channel> + use<> {
        [Channel::Art].into_iter().chain((0..self.spec.companions.len()).map(Channel::Companion))
    }

    pub fn is_normal_map(&self, channel: Channel) -> bool {
        matches!(channel, Channel::Companion(index) if self.spec.companions[index].is_normal_map())
    }

    pub fn is_painted(&self, frame: FrameId) -> bool {
        self.painted(frame, Channel::Art).is_some()
    }

    fn painted(&self, frame: FrameId, channel: Channel) -> Option<&Painting> {
        self.painted[channel.index()][frame].as_ref()
    }

    /// A placeholder is drawn at its frame's size, so it is finished as it is.
    pub fn add_placeholder(&mut self, frame: FrameId, sprite: Arc<Sprite>) {
        self.painted[Channel::Art.index()][frame] = Some(Painting::new(sprite));
    }

    /// Paints every channel of these frames. Any frame that they copy is painted already.
    pub fn paint_all(&mut self, frames: &[(FrameId, &FrameRecipe<'_>)]) -> Result<(), Vec<Diagnostic>> {
        for channel in self.channels() {
            let paintings = parallel::map(frames, |(_, recipe)| self.paint(recipe, channel));
            let mut faults = Vec::new();
            for (&(frame, _), painting) in frames.iter().zip(paintings) {
                match painting {
                    Ok(painting) => self.painted[channel.index()][frame] = painting,
                    Err(fault) => faults.push(fault),
                }
            }
            if !faults.is_empty() {
                return Err(faults);
            }
        }
        Ok(())
    }

    /// Once every frame is painted.
    pub fn finish(mut self) -> impl Iterator<Item = PaintedFrame> + use<> {
        let all_art: Vec<Painting> = self.painted.remove(0).into_iter().flatten().collect();
        let mut companions = Vec::new();
        for (paintings, companion) in self.painted.into_iter().zip(&self.spec.companions) {
            let finish = |(painting, art): (Option<Painting>, &Painting)| {
                Painting::finish_companion(painting, &art.sprite.image, companion.is_normal_map())
            };
            companions.push(parallel::map(paintings.into_iter().zip(&all_art), finish).into_iter());
        }
        let with_companions =
            move |art| PaintedFrame { art, companions: companions.iter_mut().filter_map(Iterator::next).collect() };
        all_art.into_iter().map(with_companions)
    }

    /// `None` if nothing is drawn for the frame in this channel.
    fn paint(&self, recipe: &FrameRecipe<'_>, channel: Channel) -> Result<Option<Painting>, Diagnostic> {
        let paint = || {
            let painting = self.unpadded(recipe.name, &recipe.art, &recipe.effects, channel)?;
            Ok(painting.map(|painting| match painting.sprite.image.size() {
                size if size == recipe.fit.size => painting,
                size => self.with_effects(painting, recipe.name, &[recipe.fit.padding(size)], channel, None),
            }))
        };
        if channel == Channel::Art { self.cache.get_or_try(|| self.key(recipe), paint) } else { paint() }
    }

    /// Equal for recipes that give equal art. The spec decides all that is not named here.
    fn key(&self, recipe: &FrameRecipe<'_>) -> u128 {
        let FrameRecipe { name, group, art, effects, fit, .. } = recipe;
        let pieces: Vec<_> = art.pieces().iter().map(Piece::identity).collect();
        let canvas = match *art {
            Art::Layers { canvas, .. } | Art::Tile { size: canvas, .. } => Some(canvas),
            _ => None,
        };
        let original = art.copied().and_then(|original| self.painted(original, Channel::Art));
        let start = (std::mem::discriminant(art), pieces, canvas, original.map(|found| found.sprite.fingerprint));
        let part = |effect: &Effect| if let Effect::Crop(part) = effect { *part } else { None };
        let parts: Vec<_> = effects.iter().map(part).collect();
        key_of(&(self.spec.fingerprint, name, group, start, parts, fit))
    }

    /// The art of the frame called `name`, or a companion of that, after some effects.
    pub fn unpadded(
        &self,
        name: &str,
        art: &Art<'_>,
        effects: &[Effect],
        channel: Channel,
    ) -> Result<Option<Painting>, Diagnostic> {
        let Some(start) = self.before_effects(name, art, channel)? else { return Ok(None) };
        // A normal map is flat where an outline or a shadow adds pixels, and only the art can tell where that is.
        let needs_art = self.is_normal_map(channel) && effects.iter().any(Effect::adds_pixels);
        let alongside = if needs_art { self.before_effects(name, art, Channel::Art)? } else { None };
        Ok(Some(self.with_effects(start, name, effects, channel, alongside)))
    }

    /// `alongside` is the art that goes through the effects together with a companion.
    fn with_effects(
        &self,
        mut painting: Painting,
        name: &str,
        effects: &[Effect],
        channel: Channel,
        mut alongside: Option<Painting>,
    ) -> Painting {
        if channel == Channel::Art {
            return painting.with_effects(effects, name);
        }
        for effect in effects {
            painting = painting.moved(effect, self.is_normal_map(channel));
            let Some(art) = alongside else { continue };
            let before = Arc::clone(&art.sprite);
            let after = art.with_effects(std::slice::from_ref(effect), name);
            if effect.adds_pixels() {
                painting = painting.flat_where_added(&before.image.whole(), &after.sprite.image.whole());
            }
            alongside = Some(after);
        }
        painting
    }

    fn before_effects(&self, name: &str, art: &Art<'_>, channel: Channel) -> Result<Option<Painting>, Diagnostic> {
        Ok(match *art {
            Art::Placeholder => None,
            Art::Copy(original) => self.painted(original, channel).map(Painting::copy),
            Art::Piece(piece) => self.piece(piece, channel).map(|piece| Painting::new(piece.to_sprite())),
            Art::Tile { template, tile, size } => self.piece(template, channel).map(|Piece { sprite, .. }| {
                Painting::new(match channel {
                    Channel::Art => sprite.moved(|image| tile.assemble(image, size)),
                    Channel::Companion(_) => Sprite::new(tile.assemble(&sprite.image, size)),
                })
            }),
            Art::Layers { ref pieces, layers, canvas } => self.stack(name, pieces, layers, canvas, channel)?,
        })
    }

    /// What a channel has for a piece of the art.
    fn piece<'p>(&'p self, art: Piece<'p>, channel: Channel) -> Option<Piece<'p>> {
        match channel {
            Channel::Art => Some(art),
            Channel::Companion(index) => self.companion_images.piece(index, &art, self.loader),
        }
    }

    fn stack(
        &self,
        name: &str,
        pieces: &[Piece<'_>],
        layers: &[Layer],
        size: Size,
        channel: Channel,
    ) -> Result<Option<Painting>, Diagnostic> {
        let in_channel: Vec<Option<Piece<'_>>> = pieces.iter().map(|&piece| self.piece(piece, channel)).collect();
        if in_channel.iter().all(Option::is_none) {
            return Ok(None);
        }
        let is_indexed = channel == Channel::Art && pieces.iter().any(|piece| piece.sprite.indexes.is_some());
        let mut canvas = Image::new(size);
        let mut indexes = is_indexed.then(|| Image::new(size));
        let mut clipped = None;
        let mut flat = None;
        let mut art_below = Image::new(if channel == Channel::Art { Size::default() } else { size });
        for (index, (layer, piece)) in layers.iter().zip(pieces).enumerate() {
            let [x, y] = layer.corner(piece.size, size);
            let recolored = || {
                let image = piece.image();
                effect::paint(&layer.effects, &image, || piece.sprite.colors(), name).image.unwrap_or(image)
            };
            if channel == Channel::Art {
                let image = recolored();
                let fits = piece.size.fits_in(size);
                if (!fits || layer.offset != [0; 2]) && loses_pixels(&image, size, x, y) {
                    if !fits {
                        return Err(self.overhangs(piece, size));
                    }
                    clipped.get_or_insert(Clipped::Layer(index));
                }
                canvas.combine(&image, x, y, blend::row_over);
                if let Some(indexes) = &mut indexes {
                    indexes.combine(&indexes_of_layer(piece, &image), x, y, blend::row_over);
                }
                continue;
            }
            let mut art = Image::new(size);
            art.paste(&recolored(), x, y);
            if let Some(companion) = in_channel[index] {
                canvas.combine(
                    &without_background(&companion.image(), [x, y], &art, &art_below),
                    0,
                    0,
                    blend::row_over,
                );
            } else if self.is_normal_map(channel) {
                Painting::flatten(&mut canvas, &mut flat, art.pixels().iter().map(|pixel| pixel.is_visible()));
            }
            art_below.combine(&art, 0, 0, blend::row_over);
        }
        let sprite = Sprite::with_indexes(SparseImage::new(canvas), indexes.map(SparseImage::new));
        Ok(Some(Painting { sprite, clipped, flat }))
    }

    fn overhangs(&self, piece: &Piece<'_>, canvas: Size) -> Diagnostic {
        let path = self.loader.sources.path(piece.file);
        let message =
            format!("a layer of {} from {} has pixels outside its frame of {canvas}", piece.size, words::path(path));
        let help = "give the entry a larger `size`, or `\"auto\"`; if the file is a sheet, cut it with `\"slice\": {}`";
        Diagnostic::error(Code::WrongSize, message).in_file(path).with_help(help)
    }
}

/// A layer's `companion`, placed on the canvas. One with no clear pixel has a background, as most tools give a normal
/// map. That must not hide the companions of the layers below.
fn without_background(companion: &Image, [x, y]: [i64; 2], art: &Image, art_below: &Image) -> Image {
    let mut placed = Image::new(art.size());
    placed.paste(companion, x, y);
    if companion.pixels().iter().all(|pixel| pixel.is_visible()) {
        for ((pixel, own), below) in placed.pixels_mut().iter_mut().zip(art.pixels()).zip(art_below.pixels()) {
            if below.is_visible() && !own.is_visible() {
                *pixel = Rgba::CLEAR;
            }
        }
    }
    placed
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
