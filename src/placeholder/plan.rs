//! Decides what to draw for each frame. Nothing here depends on which frames have art.

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::name::{GlyphForm, Hint, NameHints, split_words};
use super::{PaletteColors, PlaceholderRequest, TileRole};
use crate::parallel;
use crate::raster::Rgba;
use crate::spec::{Glyph, TileKind};

/// How many styles each glyph has.
pub const STYLES: usize = 8;

pub struct GlyphPlan<'a> {
    pub request: &'a PlaceholderRequest<'a>,
    pub name: NameHints,
    pub glyph: Glyph,
    pub form: Option<GlyphForm>,
    /// The colour that the spec, the palette or the name suggests.
    pub color: Option<Rgba>,
    pub style: Style,
    /// The step and the length of its cycle.
    pub cycle: Option<(usize, usize)>,
    /// The neighbours that a wall or a bar joins, as an autotile's mask.
    pub joins: (TileKind, u8),
}

/// What sets one family of frames apart from the others with its glyph.
#[derive(Clone, Copy)]
pub struct Style {
    /// Below [`STYLES`].
    pub index: usize,
    /// How many earlier families have the same index.
    pub round: usize,
}

impl GlyphPlan<'_> {
    /// Which eighth of its cycle the frame shows.
    pub fn phase(&self) -> usize {
        match self.cycle {
            None => 0,
            // Two steps show the two full strides.
            Some((index, 2)) => 2 + index * 4,
            Some((index, count)) => index * 8 / count,
        }
    }

    /// A wave from -2 to 2 over the cycle, `ahead` eighths early.
    pub fn swing(&self, ahead: usize) -> i32 {
        [0, 1, 2, 1, 0, -1, -2, -1][(self.phase() + ahead) % 8]
    }

    pub fn facing(&self) -> (i32, i32) {
        // A game that has one run cycle mirrors it, so it must be seen from the side.
        self.name.facing.unwrap_or(if self.name.acts() { (1, 0) } else { (0, 1) })
    }
}

/// Facts about a family: the frames of one autotile, or those with one stem.
#[derive(Default)]
struct FrameFamily {
    members: usize,
    has_piece: bool,
    across: bool,
    down: bool,
    highest_number: usize,
    highest_key: u8,
}

pub fn plans<'a>(requests: &'a [PlaceholderRequest<'a>], palette: &PaletteColors<'_>) -> Vec<GlyphPlan<'a>> {
    let mut names: Vec<NameHints> = parallel::map(requests, NameHints::read);
    read_letters_as_letters(requests, &mut names);
    let keys: Vec<u64> = requests.iter().zip(&names).map(|(request, name)| family_key(request, name)).collect();
    let mut families: FxHashMap<u64, FrameFamily> = FxHashMap::default();
    for ((request, name), &key) in requests.iter().zip(&names).zip(&keys) {
        let family = families.entry(key).or_default();
        family.members += 1;
        family.has_piece |= name.hints.iter().any(|hint| matches!(hint, Hint::Piece(..)));
        let (east, south) = name.place();
        family.across |= east != 0;
        family.down |= south != 0;
        family.highest_number = family.highest_number.max(name.number.unwrap_or(0));
        family.highest_key = family.highest_key.max(numeric_key(request).unwrap_or(0));
    }
    let shared: Vec<_> = palette.shared.iter().map(|&(name, color)| (split_words(name), color)).collect();
    let mut pickers: FxHashMap<Glyph, StylePicker> = FxHashMap::default();
    let mut plans = Vec::new();
    for ((request, name), key) in requests.iter().zip(names).zip(keys) {
        let family = &families[&key];
        let shared = shared_color(&name, &shared);
        let glyph = request.glyph.unwrap_or_else(|| choose(request, &name, family, shared.is_some()));
        let fits = |of: Glyph| of == glyph || (of, glyph) == (Glyph::Ground, Glyph::Wall);
        let mut things = name.hints.iter().filter_map(|&hint| match hint {
            Hint::Thing(of, form, color) if fits(of) => Some((form, color)),
            _ => None,
        });
        let named = name.hints.iter().find_map(|&hint| if let Hint::Color(rgb) = hint { Some(rgb) } else { None });
        let default = things.clone().find_map(|(_, color)| color);
        let counts_steps = matches!(glyph, Glyph::Figure | Glyph::Bug);
        let numbered = name.number.filter(|_| counts_steps).map(|number| (number, family.highest_number + 1));
        let cycle = request.step.map(|step| (step.index, step.count)).or(numbered);
        plans.push(GlyphPlan {
            request,
            glyph,
            form: things.find_map(|(form, _)| form),
            color: request.color.map(Rgba::opaque).or(named.map(Rgba::hex)).or(shared).or(default.map(Rgba::hex)),
            style: pickers.entry(glyph).or_default().pick(key),
            cycle: cycle.filter(|&(index, count)| count > 1 && index < count),
            joins: joins(request, &name, family, glyph),
            name,
        });
    }
    plans
}

/// Beside `letter_d` and `letter_f`, the `e` of `letter_e` is a letter, and does not mean east.
fn read_letters_as_letters(requests: &[PlaceholderRequest<'_>], names: &mut [NameHints]) {
    let lettered = names.iter().filter(|name| name.facing.is_none()).filter_map(|name| name.stem.split_last());
    let alphabets: FxHashSet<Vec<String>> =
        lettered.filter(|(last, _)| last.len() == 1).map(|(_, rest)| rest.to_vec()).collect();
    for (request, name) in requests.iter().zip(names) {
        if name.facing.is_some() && request.step.is_none() && alphabets.contains(&name.stem) {
            let letter = split_words(request.name).pop().filter(|word| word.len() == 1 && name.number.is_none());
            if let Some(letter) = letter {
                name.stem.push(letter);
                name.facing = None;
            }
        }
    }
}

fn family_key(request: &PlaceholderRequest<'_>, name: &NameHints) -> u64 {
    match request.tile {
        Some(TileRole::Masked { map, .. } | TileRole::Named { map, .. }) => !xxh3_64(map.as_bytes()),
        None => xxh3_64(name.stem.join(" ").as_bytes()),
    }
}

fn numeric_key(request: &PlaceholderRequest<'_>) -> Option<u8> {
    if let Some(TileRole::Named { key, .. }) = request.tile { key.parse().ok() } else { None }
}

/// The shared colour with the longest name that is wholly in the stem, or else the lightest that shares its first word.
fn shared_color(name: &NameHints, shared: &[(Vec<String>, Rgba)]) -> Option<Rgba> {
    let related = shared.iter().filter(|(words, _)| words.first().is_some_and(|word| name.stem.contains(word)));
    let rank = |(words, color): &&(Vec<String>, Rgba)| {
        let whole = words.iter().all(|word| name.stem.contains(word));
        (if whole { words.len() } else { 0 }, super::paint::lightness(*color))
    };
    related.max_by_key(rank).map(|&(_, color)| color)
}

fn choose(request: &PlaceholderRequest<'_>, name: &NameHints, family: &FrameFamily, has_shared_color: bool) -> Glyph {
    let hinted = name.hints.iter().find_map(|&hint| if let Hint::Thing(glyph, ..) = hint { Some(glyph) } else { None });
    let walker = if hinted == Some(Glyph::Bug) { Glyph::Bug } else { Glyph::Figure };
    let pieces = if family.across && family.down { Glyph::Wall } else { Glyph::Bar };
    let moves = request.step.is_some();
    match (request.tile, hinted) {
        (Some(TileRole::Masked { .. }), _) => Glyph::Wall,
        (Some(_), _) if numeric_key(request).is_some() => Glyph::Wall,
        (Some(_), _) if family.has_piece || family.across || family.down => pieces,
        _ if moves && name.facing.is_some() || name.has(Hint::Walk) => walker,
        _ if !moves && family.has_piece && family.members > 1 && (family.across || family.down) => pieces,
        (_, Some(glyph)) => glyph,
        _ if name.facing.is_some() || name.acts() || moves && request.team => walker,
        _ if request.team => Glyph::Building,
        _ if has_shared_color => Glyph::Item,
        _ if moves => walker,
        _ => Glyph::Label,
    }
}

fn joins(request: &PlaceholderRequest<'_>, name: &NameHints, family: &FrameFamily, glyph: Glyph) -> (TileKind, u8) {
    if let Some(TileRole::Masked { kind, mask, .. }) = request.tile {
        return (kind, mask);
    }
    if let Some(key) = numeric_key(request) {
        let kind = if family.highest_key > 15 { TileKind::Blob47 } else { TileKind::Edge16 };
        return (kind, kind.tile_for(key));
    }
    let (across, down) = match (glyph, family.across, family.down) {
        (Glyph::Bar, false, false) => (request.size.w >= request.size.h, request.size.w < request.size.h),
        (Glyph::Bar, across, down) => (across, down),
        _ => (true, true),
    };
    let (x, y) = name.place();
    let whole = glyph == Glyph::Bar && !family.has_piece && !family.across && !family.down;
    let sides = [down && y >= 0, across && x <= 0, down && y <= 0, across && x >= 0];
    let mask = (0..4).filter(|&side| sides[side] && !whole).fold(0b1010_1010, |mask, side| mask | 1 << (side * 2));
    (TileKind::Blob47, TileKind::Blob47.tile_for(mask))
}

/// Gives each family the style that its name picks, or the next one that is least used.
#[derive(Default)]
struct StylePicker {
    picked: FxHashMap<u64, Style>,
    uses: [usize; STYLES],
}

impl StylePicker {
    fn pick(&mut self, key: u64) -> Style {
        *self.picked.entry(key).or_insert_with(|| {
            let first = (key % STYLES as u64) as usize;
            let index = (first..first + STYLES).map(|at| at % STYLES).min_by_key(|&at| self.uses[at]).unwrap_or(first);
            self.uses[index] += 1;
            Style { index, round: self.uses[index] - 1 }
        })
    }
}
