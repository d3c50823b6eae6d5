//! Draws stand-ins for frames that have no art yet.

mod bug;
mod building;
mod canvas;
mod distinct;
mod figure;
mod ground;
mod item;
mod label;
mod name;
mod paint;
mod plan;
#[cfg(test)]
mod tests;
mod wall;
mod words;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::canvas::Canvas;
use self::distinct::SeenImages;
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
    let color = if is_team_color { color } else { paint::off_ramp(color, ramp).with_alpha(color.alpha()) };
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
        Glyph::Item => sprite(item::draw),
        Glyph::Building => sprite(building::draw),
        Glyph::Wall => wall::wall(plan, &paint),
        Glyph::Bar => wall::bar(plan, &paint),
        Glyph::Ground => ground::draw(plan, &paint),
        Glyph::Label => label::draw(plan, &paint),
    };
    // A tiny frame can miss every stroke.
    if !image.pixels().contains(&paint.mid) {
        image.set(size.w / 2, size.h / 2, paint.mid);
    }
    image
}
