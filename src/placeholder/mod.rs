//! Draws placeholders for frames that have no art yet.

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

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use self::canvas::Canvas;
use self::paint::{HIGHLIGHT, SHADOW, away_from_ramp, lightness};
use self::plan::GlyphPlan;
use crate::parallel;
use crate::raster::{Image, Rgba, Size};
use crate::spec::{Glyph, TileKind};

/// What the spec says of one frame.
#[derive(Clone, Debug, Default, Hash)]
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
    /// Its place in the first autotile that holds it.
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

/// One image for each wanted request, in order.
pub fn draw(requests: &[PlaceholderRequest<'_>], palette: &PaletteColors<'_>) -> Vec<Image> {
    let wanted = requests.iter().enumerate().filter(|(_, request)| request.wanted);
    let last_wanted: FxHashMap<Size, usize> = wanted.map(|(index, request)| (request.size, index)).collect();
    if last_wanted.is_empty() {
        return Vec::new();
    }
    // A frame with art still claims its drawing. Otherwise a later, equal drawing would change when that art arrived.
    let matters = |index: usize| last_wanted.get(&requests[index].size).is_some_and(|&last| index <= last);
    let plans = plan::plans(requests, palette).into_iter().enumerate();
    let plans: Vec<_> = plans.filter_map(|(index, plan)| matters(index).then_some(plan)).collect();

    let first_drawing = |plan: &GlyphPlan<'_>| {
        let image = render(plan, &palette.ramp);
        (image.fingerprint(), plan.request.wanted.then_some(image))
    };
    let drawings = parallel::map(&plans, first_drawing);
    let mut seen = SeenImages { ramp: &palette.ramp, serials: FxHashMap::default() };
    let mut images = Vec::new();
    for (plan, (fingerprint, mut image)) in plans.iter().zip(drawings) {
        if !seen.claim(fingerprint) {
            let duplicate = image.unwrap_or_else(|| render(plan, &palette.ramp));
            image = Some(seen.make_distinct(duplicate, fingerprint));
        }
        if plan.request.wanted
            && let Some(mut image) = image
        {
            // Last, so that a background changes no drawing.
            fill_background(&mut image, plan.request, &palette.ramp);
            images.push(image);
        }
    }
    images
}

fn fill_background(image: &mut Image, request: &PlaceholderRequest<'_>, ramp: &[Rgba]) {
    let Some(color) = request.background.filter(|color| color.is_visible()) else { return };
    let is_team_color = request.team && ramp.contains(&color.opaque());
    let color = if is_team_color { color } else { away_from_ramp(color, ramp).with_alpha(color.alpha()) };
    for pixel in image.pixels_mut().iter_mut().filter(|pixel| !pixel.is_visible()) {
        *pixel = color;
    }
}

fn render(plan: &GlyphPlan<'_>, ramp: &[Rgba]) -> Image {
    let size = plan.request.size;
    let paint = paint::mix(plan, ramp);
    let sprite = |draw: fn(&mut Canvas, &GlyphPlan<'_>, &paint::GlyphColors)| {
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
/// Only a tiny frame can need more tries than this. It then stays a duplicate.
const TRIES: usize = 1024;

/// Keeps placeholders different: one that equals an earlier one gets a serial number, drawn as dots.
struct SeenImages<'a> {
    ramp: &'a [Rgba],
    /// The fingerprint of each drawing so far, and the last serial number given to a duplicate of it.
    serials: FxHashMap<u128, u64>,
}

impl SeenImages<'_> {
    /// Records a drawing, and says whether it is new.
    fn claim(&mut self, fingerprint: u128) -> bool {
        let known = self.serials.len();
        self.serials.entry(fingerprint).or_insert(0);
        self.serials.len() > known
    }

    /// Changes a duplicate of a claimed drawing into a new one, and claims that.
    fn make_distinct(&mut self, duplicate: Image, fingerprint: u128) -> Image {
        let dot_places = self.dot_places(&duplicate);
        if dot_places.is_empty() {
            // A team frame of one pixel can only be another colour of the ramp.
            let ramp = self.ramp;
            let mut others = ramp.iter().map(|&color| Image::from_fn(duplicate.size(), |_, _| color));
            return others.find(|other| self.claim(other.fingerprint())).unwrap_or(duplicate);
        }
        for _ in 0..TRIES {
            let serial = self.serials.entry(fingerprint).or_insert(0);
            *serial += 1;
            let (dots, rest) = (*serial, *serial >> dot_places.len());
            let mut marked = duplicate.clone();
            for (_, &(x, y)) in dot_places.iter().enumerate().filter(|(bit, _)| dots >> bit & 1 == 1) {
                let color = match rest {
                    0 if lightness(duplicate.get(x, y)) > 150 => SHADOW,
                    0 => HIGHLIGHT,
                    _ => Rgba::hex(xxh3_64_with_seed(&fingerprint.to_le_bytes(), rest) as u32),
                };
                marked.set(x, y, away_from_ramp(color, self.ramp));
            }
            if self.claim(marked.fingerprint()) {
                return marked;
            }
        }
        duplicate
    }

    /// Where dots may go: low on the drawing, and not on the edges, where tiles join. One ramp pixel is always kept.
    fn dot_places(&self, image: &Image) -> Vec<(u32, u32)> {
        let size = image.size();
        let all = || (0..size.h).flat_map(|y| (0..size.w).map(move |x| (x, y)));
        let spared = all().find(|&(x, y)| self.ramp.contains(&image.get(x, y)));
        let free = || all().rev().filter(move |&place| Some(place) != spared);
        let inner = |&(x, y): &(u32, u32)| x > 0 && y > 0 && x + 1 < size.w && y + 1 < size.h;
        let on_drawing = |&(x, y): &(u32, u32)| y < size.h * 3 / 4 && image.get(x, y).is_visible();
        let mut dot_places: Vec<_> = free().filter(inner).filter(on_drawing).take(DOTS).collect();
        if dot_places.is_empty() {
            dot_places = free().filter(inner).take(DOTS).collect();
        }
        if dot_places.is_empty() {
            dot_places = free().take(DOTS).collect();
        }
        dot_places
    }
}
