//! Finds the English words in a frame's name that hint at what it shows.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{PlaceholderRequest, TileRole};
use crate::spec::Glyph;

/// What the names of a frame, its animation and its autotile say about it.
pub struct NameHints {
    /// The words that say which thing this is, without those for its pose, state and number.
    pub stem: Vec<String>,
    /// The hints of the frame's own name, last word first, then those of its animation and its autotile.
    pub hints: Vec<Hint>,
    /// A step east and a step south.
    pub facing: Option<(i32, i32)>,
    /// The number that ends the name.
    pub number: Option<usize>,
    /// The word for something that a figure does, other than to stand or walk.
    pub action: Option<String>,
}

impl NameHints {
    pub fn read(request: &PlaceholderRequest<'_>) -> Self {
        let mut own = split_words(request.name);
        let number = own.last().and_then(|word| word.parse::<u16>().ok()).map(usize::from);
        if number.is_some() {
            own.pop();
            // As in `run_f0`.
            own.pop_if(|word| word == "f");
        }
        let anim = request.step.map_or(Vec::new(), |step| split_words(step.anim));
        let (key, autotile) = match request.tile {
            Some(TileRole::Named { map, key }) => (split_words(key), split_words(map)),
            Some(TileRole::Masked { map, .. }) => (Vec::new(), split_words(map)),
            None => (Vec::new(), Vec::new()),
        };
        // An autotile's key says which piece this is, whatever the frame is called.
        let is_place = |word: &String| matches!(hint(word), Some(Hint::Facing(..) | Hint::Piece(..)));
        if key.iter().any(is_place) {
            own.retain(|word| !is_place(word));
        }
        let all = || [&own, &key, &anim, &autotile].into_iter().flat_map(|words| words.iter().rev());
        let names_a_thing = |word: &&String| matches!(hint(word), None | Some(Hint::Thing(..) | Hint::Color(_)));
        Self {
            stem: own.iter().filter(names_a_thing).cloned().collect(),
            hints: all().filter_map(|word| hint(word)).collect(),
            facing: [&key, &own, &anim].into_iter().find_map(|words| facing(words)),
            number,
            action: all().find(|word| hint(word) == Some(Hint::Action)).cloned(),
        }
    }

    pub fn has(&self, hint: Hint) -> bool {
        self.hints.contains(&hint)
    }

    /// Whether it stands, walks or does something else that a figure does.
    pub fn acts(&self) -> bool {
        self.action.is_some() || self.has(Hint::Walk) || self.has(Hint::Still)
    }

    /// Where a piece lies in its bar or panel: a step east and a step south from the middle.
    pub fn place(&self) -> (i32, i32) {
        let (mut x, mut y) = self.facing.unwrap_or_default();
        for hint in &self.hints {
            if let Hint::Piece(east, south) = hint {
                (x, y) = (x + east, y + south);
            }
        }
        (x.signum(), y.signum())
    }
}

/// The last facing among `words`. Two in a row, as in `up_left`, make a diagonal.
fn facing(words: &[String]) -> Option<(i32, i32)> {
    let read = |word: &String| if let Some(Hint::Facing(x, y)) = hint(word) { Some((x, y)) } else { None };
    let mut from_last = words.iter().rev().map(read).skip_while(Option::is_none);
    let (x, y) = from_last.next()??;
    let (other_x, other_y) = from_last.next().flatten().unwrap_or_default();
    Some((if x == 0 { other_x } else { x }, if y == 0 { other_y } else { y }))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    /// A kind of thing, and for some its form and default colour.
    Thing(Glyph, Option<GlyphForm>, Option<u32>),
    Color(u32),
    /// A step east and a step south.
    Facing(i32, i32),
    /// A piece of a bar or a panel: the step east and south from its middle.
    Piece(i32, i32),
    Still,
    Walk,
    Action,
    Carrying,
    Large,
    Small,
    Empty,
    /// Says nothing of the drawing.
    Filler,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlyphForm {
    Grass,
    Water,
    Coin,
    Gem,
    Drop,
    Egg,
    Heart,
    Key,
    Flask,
    Chest,
    Star,
    House,
    Tower,
    Dome,
}

const fn thing(glyph: Glyph, form: GlyphForm, color: u32) -> Hint {
    Hint::Thing(glyph, Some(form), Some(color))
}

const WORDS: &[(&str, Hint)] = &[
    ("player hero enemy npc monster", Hint::Thing(Glyph::Figure, None, None)),
    ("bug ant beetle insect spider", Hint::Thing(Glyph::Bug, None, None)),
    ("wall brick block", Hint::Thing(Glyph::Wall, None, None)),
    ("bar border pipe platform fence", Hint::Thing(Glyph::Bar, None, None)),
    ("floor ground terrain background", Hint::Thing(Glyph::Ground, None, None)),
    ("dirt soil mud path road", Hint::Thing(Glyph::Ground, None, Some(0x6b4a32))),
    ("sand", Hint::Thing(Glyph::Ground, None, Some(0xcdb074))),
    ("snow ice", Hint::Thing(Glyph::Ground, None, Some(0xcfe2ee))),
    ("grass", thing(Glyph::Ground, GlyphForm::Grass, 0x3d7040)),
    ("water sea", thing(Glyph::Ground, GlyphForm::Water, 0x2c5c9a)),
    ("lava", thing(Glyph::Ground, GlyphForm::Water, 0xb8401c)),
    ("item pickup loot food power", Hint::Thing(Glyph::Item, None, None)),
    ("coin", thing(Glyph::Item, GlyphForm::Coin, 0xe8b830)),
    ("gem crystal", thing(Glyph::Item, GlyphForm::Gem, 0x38b8d8)),
    ("egg", thing(Glyph::Item, GlyphForm::Egg, 0xe0d0a8)),
    ("heart", thing(Glyph::Item, GlyphForm::Heart, 0xe04058)),
    ("key", thing(Glyph::Item, GlyphForm::Key, 0xe8b830)),
    ("potion flask", thing(Glyph::Item, GlyphForm::Flask, 0xb058d8)),
    ("chest crate box", thing(Glyph::Item, GlyphForm::Chest, 0xb07438)),
    ("star spark explosion", thing(Glyph::Item, GlyphForm::Star, 0xf0c838)),
    ("fire flame torch", thing(Glyph::Item, GlyphForm::Drop, 0xf08028)),
    ("house home shop building", Hint::Thing(Glyph::Building, Some(GlyphForm::House), None)),
    ("tower castle fort", Hint::Thing(Glyph::Building, Some(GlyphForm::Tower), None)),
    ("base hut tent", Hint::Thing(Glyph::Building, Some(GlyphForm::Dome), None)),
    ("button icon cursor arrow", Hint::Thing(Glyph::Label, None, None)),
    ("red", Hint::Color(0xd84840)),
    ("orange", Hint::Color(0xe88030)),
    ("yellow gold", Hint::Color(0xe8c038)),
    ("green", Hint::Color(0x50b050)),
    ("blue", Hint::Color(0x4880e0)),
    ("purple", Hint::Color(0x9860d8)),
    ("n north up", Hint::Facing(0, -1)),
    ("s south down", Hint::Facing(0, 1)),
    ("e east right", Hint::Facing(1, 0)),
    ("w west left", Hint::Facing(-1, 0)),
    ("ne northeast upright", Hint::Facing(1, -1)),
    ("nw northwest upleft", Hint::Facing(-1, -1)),
    ("se southeast downright", Hint::Facing(1, 1)),
    ("sw southwest downleft", Hint::Facing(-1, 1)),
    ("top", Hint::Piece(0, -1)),
    ("bottom", Hint::Piece(0, 1)),
    ("start", Hint::Piece(-1, 0)),
    ("end", Hint::Piece(1, 0)),
    ("cap mid middle center centre", Hint::Piece(0, 0)),
    ("idle stand", Hint::Still),
    ("walk walking move", Hint::Walk),
    ("run jump fall climb swim fly attack shoot cast hit hurt die death", Hint::Action),
    ("laden loaded carry carrying", Hint::Carrying),
    ("large big", Hint::Large),
    ("small tiny", Hint::Small),
    ("spent empty used off inactive", Hint::Empty),
    ("active on full anim frame tile tiles", Hint::Filler),
];

fn hint(word: &str) -> Option<Hint> {
    static HINTS: LazyLock<FxHashMap<&str, Hint>> = LazyLock::new(|| {
        WORDS.iter().flat_map(|&(words, hint)| words.split(' ').map(move |word| (word, hint))).collect()
    });
    HINTS.get(word).copied()
}

/// The lower-case words of a name, split at punctuation, digits and the capitals of camelCase.
pub fn split_words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous: Option<char> = None;
    let mut letters = name.chars().peekable();
    while let Some(letter) = letters.next() {
        if letter.is_whitespace() || letter.is_ascii_punctuation() {
            previous = None;
            continue;
        }
        let lower_next = letters.peek().is_some_and(|next| next.is_lowercase());
        let continues = previous.is_some_and(|previous| {
            let is_capital_start = letter.is_uppercase() && (previous.is_lowercase() || lower_next);
            !is_capital_start && previous.is_ascii_digit() == letter.is_ascii_digit()
        });
        match words.last_mut() {
            Some(word) if continues => word.extend(letter.to_lowercase()),
            _ => words.push(letter.to_lowercase().collect()),
        }
        previous = Some(letter);
    }
    words
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_split_at_punctuation_capitals_and_digits() {
        assert_eq!(super::split_words("units/BigÉlf walkNE_07b").join(" "), "units big élf walk ne 07 b");
        assert_eq!(super::split_words("HUDIcon").join(" "), "hud icon");
    }
}
