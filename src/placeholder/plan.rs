//! Decides what to draw for each frame. Nothing here depends on which frames have art.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::name::{Form, Hint, Name, split_words};
use super::{PaletteColors, PlaceholderRequest, TileRole};
use crate::raster::Rgba;
use crate::spec::{Glyph, TileKind};

/// How many looks each glyph has.
pub const LOOKS: usize = 8;

pub struct GlyphPlan<'a> {
    pub request: &'a PlaceholderRequest<'a>,
    pub name: Name,
    pub glyph: Glyph,
    pub form: Option<Form>,
    /// The colour that the spec, the palette or the name suggests.
    pub color: Option<Rgba>,
    pub style: Style,
    /// The step and the length of its cycle.
    pub cycle: Option<(usize, usize)>,
    pub joins: (TileKind, u8),
}

/// What sets one family of frames apart from the others with its glyph.
#[derive(Clone, Copy)]
pub struct Style {
    /// Below [`LOOKS`].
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

/// What the frames of one map, or with one stem, have between them.
#[derive(Default)]
struct Family {
    members: usize,
    has_piece: bool,
    across: bool,
    down: bool,
    highest_number: usize,
    highest_key: u8,
}

pub fn plans<'a>(requests: &'a [PlaceholderRequest<'a>], palette: &PaletteColors<'_>) -> Vec<GlyphPlan<'a>> {
    let mut names: Vec<Name> = requests.par_iter().map(Name::read).collect();
    keep_alphabets(requests, &mut names);
    let keys: Vec<u64> = requests.iter().zip(&names).map(|(request, name)| family_key(request, name)).collect();
    let mut families: FxHashMap<u64, Family> = FxHashMap::default();
    for ((request, name), &key) in requests.iter().zip(&names).zip(&keys) {
        let family = families.entry(key).or_default();
        family.members += 1;
        family.has_piece |= name.hints.iter().any(|hint| matches!(hint, Hint::Piece(..)));
        family.across |= name.place().0 != 0;
        family.down |= name.place().1 != 0;
        family.highest_number = family.highest_number.max(name.number.unwrap_or(0));
        family.highest_key = family.highest_key.max(numeric_key(request).unwrap_or(0));
    }
    let shared: Vec<_> = palette.shared.iter().map(|&(name, color)| (split_words(name), color)).collect();
    let mut dealers: FxHashMap<Glyph, StylePicker> = FxHashMap::default();
    let plan = |((request, name), key): ((&'a PlaceholderRequest<'a>, Name), u64)| {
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
        GlyphPlan {
            request,
            glyph,
            form: things.find_map(|(form, _)| form),
            color: request.color.map(Rgba::opaque).or(named.map(Rgba::hex)).or(shared).or(default.map(Rgba::hex)),
            style: dealers.entry(glyph).or_default().deal(key),
            cycle: cycle.filter(|&(index, count)| count > 1 && index < count),
            joins: joins(request, &name, family, glyph),
            name,
        }
    };
    requests.iter().zip(names).zip(keys).map(plan).collect()
}

/// Beside `letter_d` and `letter_f`, `letter_e` faces nowhere.
fn keep_alphabets(requests: &[PlaceholderRequest<'_>], names: &mut [Name]) {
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

fn family_key(request: &PlaceholderRequest<'_>, name: &Name) -> u64 {
    match request.tile {
        Some(TileRole::Masked { map, .. } | TileRole::Named { map, .. }) => !xxh3_64(map.as_bytes()),
        None => xxh3_64(name.stem.join(" ").as_bytes()),
    }
}

fn numeric_key(request: &PlaceholderRequest<'_>) -> Option<u8> {
    if let Some(TileRole::Named { key, .. }) = request.tile { key.parse().ok() } else { None }
}

/// The shared colour with the longest name that is wholly in the stem, or else the lightest that shares its first word.
fn shared_color(name: &Name, shared: &[(Vec<String>, Rgba)]) -> Option<Rgba> {
    let related = shared.iter().filter(|(words, _)| words.first().is_some_and(|word| name.stem.contains(word)));
    let rank = |(words, color): &&(Vec<String>, Rgba)| {
        let whole = words.iter().all(|word| name.stem.contains(word));
        (if whole { words.len() } else { 0 }, super::paint::lightness(*color))
    };
    related.max_by_key(rank).map(|&(_, color)| color)
}

fn choose(request: &PlaceholderRequest<'_>, name: &Name, family: &Family, has_shared_color: bool) -> Glyph {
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

fn joins(request: &PlaceholderRequest<'_>, name: &Name, family: &Family, glyph: Glyph) -> (TileKind, u8) {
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

/// Gives each family the look that its name picks, or the next one that is least used.
#[derive(Default)]
struct StylePicker {
    dealt: FxHashMap<u64, Style>,
    uses: [usize; LOOKS],
}

impl StylePicker {
    fn deal(&mut self, key: u64) -> Style {
        *self.dealt.entry(key).or_insert_with(|| {
            let first = (key % LOOKS as u64) as usize;
            let index = (first..first + LOOKS).map(|at| at % LOOKS).min_by_key(|&at| self.uses[at]).unwrap_or(first);
            self.uses[index] += 1;
            Style { index, round: self.uses[index] - 1 }
        })
    }
}
