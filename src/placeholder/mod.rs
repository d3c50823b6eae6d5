//! Draws stand-ins for frames that have no art yet.

mod bug;
mod canvas;
mod figure;
mod label;
mod name;
mod object;
mod paint;
mod plan;
#[cfg(test)]
mod tests;
mod tile;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use self::canvas::Canvas;
use self::paint::{GLEAM, SHADOW, lightness, off_ramp};
use self::plan::GlyphPlan;
use crate::raster::{Image, Rgba, Size};
use crate::spec::{Glyph, TileKind};

/// What the spec says of one frame.
#[derive(Clone, Debug, Hash)]
pub struct PlaceholderRequest<'a> {
    pub name: &'a str,
    /// Whether the frame lacks art. The others are listed so that art arriving changes no other placeholder.
    pub wanted: bool,
    pub size: Size,
    /// The spec says `"team": true`.
    pub team: bool,
    /// The spec's own choice of drawing.
    pub glyph: Option<Glyph>,
    /// The spec's own choice of colour.
    pub color: Option<Rgba>,
    /// Fills the pixels that the drawing leaves clear.
    pub background: Option<Rgba>,
    /// Its place in the first animation that plays it.
    pub step: Option<AnimStep<'a>>,
    /// Its place in the first autotile map that holds it.
    pub tile: Option<TileRole<'a>>,
}

#[derive(Clone, Copy, Debug, Hash)]
pub struct AnimStep<'a> {
    pub anim: &'a str,
    /// Counted among the animation's different frames.
    pub index: usize,
    pub count: usize,
}

#[derive(Clone, Copy, Debug, Hash)]
pub enum TileRole<'a> {
    Masked { map: &'a str, kind: TileKind, mask: u8 },
    Named { map: &'a str, key: &'a str },
}

/// The palette's colours, all opaque.
#[derive(Clone, Debug, Default, Hash)]
pub struct PaletteColors<'a> {
    /// The neutral ramp in slot order: any length from one, in any order of lightness.
    pub ramp: Vec<Rgba>,
    pub shared: Vec<(&'a str, Rgba)>,
}

/// One image for each wanted subject, in order.
pub fn draw(requests: &[PlaceholderRequest<'_>], palette: &PaletteColors<'_>) -> Vec<Image> {
    let wanted = requests.iter().enumerate().filter(|(_, request)| request.wanted);
    let last_wanted: FxHashMap<Size, usize> = wanted.map(|(index, request)| (request.size, index)).collect();
    if last_wanted.is_empty() {
        return Vec::new();
    }
    // A frame with art still claims its drawing, or a later twin would change when that art arrived.
    let mut plans = plan::plans(requests, palette);
    let mut matters = (0..).zip(requests).map(|(at, it)| last_wanted.get(&it.size).is_some_and(|&last| at <= last));
    plans.retain(|_| matters.next() == Some(true));

    let first_draft = |plan: &GlyphPlan<'_>| {
        let image = render(plan, &palette.ramp);
        (image.fingerprint(), plan.request.wanted.then_some(image))
    };
    let drafts: Vec<_> = plans.par_iter().map(first_draft).collect();
    let mut register = SeenImages::new(&palette.ramp);
    let settle = |(plan, (print, image)): (&GlyphPlan<'_>, (u128, Option<Image>))| {
        if register.claim(print) {
            return image;
        }
        let twin = image.unwrap_or_else(|| render(plan, &palette.ramp));
        Some(register.set_apart(twin, print)).filter(|_| plan.request.wanted)
    };
    let mut images: Vec<Image> = plans.iter().zip(drafts).filter_map(settle).collect();
    // Last, so that a background changes no drawing.
    for (image, request) in images.iter_mut().zip(requests.iter().filter(|request| request.wanted)) {
        fill_background(image, request, &palette.ramp);
    }
    images
}

fn fill_background(image: &mut Image, request: &PlaceholderRequest<'_>, ramp: &[Rgba]) {
    let Some(color) = request.background.filter(|color| color.is_visible()) else { return };
    let is_team_color = request.team && ramp.contains(&color.opaque());
    let color = if is_team_color { color } else { off_ramp(color, ramp).with_alpha(color.alpha()) };
    for pixel in image.pixels_mut().iter_mut().filter(|pixel| !pixel.is_visible()) {
        *pixel = color;
    }
}

fn render(plan: &GlyphPlan<'_>, ramp: &[Rgba]) -> Image {
    let size = plan.request.size;
    let paint = paint::mix(plan, ramp);
    let sprite = |draw: fn(&mut Canvas, &GlyphPlan<'_>, &paint::Paint)| {
        let mut canvas = Canvas::for_sprite(size);
        draw(&mut canvas, plan, &paint);
        canvas.annotate(plan, &paint);
        canvas.enlarged(size)
    };
    let mut image = match plan.glyph {
        Glyph::Figure => sprite(figure::draw),
        Glyph::Bug => sprite(bug::draw),
        Glyph::Item => sprite(object::item),
        Glyph::Building => sprite(object::building),
        Glyph::Wall => tile::wall(plan, &paint),
        Glyph::Bar => tile::bar(plan, &paint),
        Glyph::Ground => tile::ground(plan, &paint),
        Glyph::Label => label::draw(plan, &paint),
    };
    // A tiny frame can miss every stroke.
    if !image.pixels().contains(&paint.mid) {
        image.set(size.w / 2, size.h / 2, paint.mid);
    }
    image
}

/// Serial numbers that need more dots than this continue in the dots' colour.
const DOTS: usize = 8;
/// Only a frame too small to vary can use these up.
const TRIES: usize = 1024;

pub struct SeenImages<'a> {
    ramp: &'a [Rgba],
    /// The fingerprint of each drawing so far, and the last serial number given to a twin of it.
    serials: FxHashMap<u128, u64>,
}

impl<'a> SeenImages<'a> {
    pub fn new(ramp: &'a [Rgba]) -> Self {
        Self { ramp, serials: FxHashMap::default() }
    }

    /// Records a drawing, and says whether it is new.
    pub fn claim(&mut self, print: u128) -> bool {
        let known = self.serials.len();
        self.serials.entry(print).or_insert(0);
        self.serials.len() > known
    }

    /// Changes a twin of a claimed drawing into a new one, and claims that.
    pub fn set_apart(&mut self, twin: Image, print: u128) -> Image {
        let spots = self.spots(&twin);
        if spots.is_empty() {
            // A team frame of one pixel can only be another colour of the ramp.
            let ramp = self.ramp;
            let mut others = ramp.iter().map(|&color| Image::from_fn(twin.size(), |_, _| color));
            return others.find(|other| self.claim(other.fingerprint())).unwrap_or(twin);
        }
        for _ in 0..TRIES {
            let serial = self.serials.entry(print).or_insert(0);
            *serial += 1;
            let (dots, rest) = (*serial, *serial >> spots.len());
            let mut marked = twin.clone();
            for (_, &(x, y)) in spots.iter().enumerate().filter(|(bit, _)| dots >> bit & 1 == 1) {
                let color = match rest {
                    0 if lightness(twin.get(x, y)) > 150 => SHADOW,
                    0 => GLEAM,
                    _ => Rgba::hex(xxh3_64_with_seed(&print.to_le_bytes(), rest) as u32),
                };
                marked.set(x, y, off_ramp(color, self.ramp));
            }
            if self.claim(marked.fingerprint()) {
                return marked;
            }
        }
        twin
    }

    /// Where dots may go: on the drawing, low down, off the edges where tiles join, and sparing one ramp pixel.
    fn spots(&self, image: &Image) -> Vec<(u32, u32)> {
        let size = image.size();
        let all = || (0..size.h).flat_map(|y| (0..size.w).map(move |x| (x, y)));
        let spared = all().find(|&(x, y)| self.ramp.contains(&image.get(x, y)));
        let free = || all().rev().filter(move |&spot| Some(spot) != spared);
        let inner = |&(x, y): &(u32, u32)| x > 0 && y > 0 && x + 1 < size.w && y + 1 < size.h;
        let on_drawing = |&(x, y): &(u32, u32)| y < size.h * 3 / 4 && image.get(x, y).is_visible();
        let mut spots: Vec<_> = free().filter(inner).filter(on_drawing).take(DOTS).collect();
        if spots.is_empty() {
            spots = free().filter(inner).take(DOTS).collect();
        }
        if spots.is_empty() {
            spots = free().take(DOTS).collect();
        }
        spots
    }
}
