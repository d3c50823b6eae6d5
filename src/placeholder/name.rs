//! Reads what one frame's names say of it.

use super::words::{self, Hint};
use super::{PlaceholderRequest, TileRole};

#[derive(Debug, Default)]
pub struct Name {
    /// The words that say which thing this is, less those for its pose, state and number.
    pub stem: Vec<String>,
    /// The hints of the frame's own name, last word first, then those of its animation and its map.
    pub hints: Vec<Hint>,
    /// A step east and a step south.
    pub facing: Option<(i32, i32)>,
    /// The number that ends the name.
    pub number: Option<usize>,
    /// The word for something that a figure does, other than to stand or walk.
    pub action: Option<String>,
}

impl Name {
    pub fn read(request: &PlaceholderRequest<'_>) -> Self {
        let mut own = words::split(request.name);
        let number = own.last().and_then(|word| word.parse::<u16>().ok()).map(usize::from);
        if number.is_some() {
            own.pop();
            // As in `run_f0`.
            own.pop_if(|word| word == "f");
        }
        let anim = request.step.map_or(Vec::new(), |step| words::split(step.anim));
        let (key, map) = match request.tile {
            Some(TileRole::Named { map, key }) => (words::split(key), words::split(map)),
            Some(TileRole::Masked { map, .. }) => (Vec::new(), words::split(map)),
            None => (Vec::new(), Vec::new()),
        };
        // A map's key says which piece this is, whatever the frame is called.
        let is_place = |word: &String| matches!(words::hint(word), Some(Hint::Facing(..) | Hint::Piece(..)));
        if key.iter().any(is_place) {
            own.retain(|word| !is_place(word));
        }
        let all = || [&own, &key, &anim, &map].into_iter().flat_map(|words| words.iter().rev());
        let names_a_thing = |word: &&String| matches!(words::hint(word), None | Some(Hint::Thing(..) | Hint::Color(_)));
        Self {
            stem: own.iter().filter(names_a_thing).cloned().collect(),
            hints: all().filter_map(|word| words::hint(word)).collect(),
            facing: [&key, &own, &anim].into_iter().find_map(|words| facing(words)),
            number,
            action: all().find(|word| words::hint(word) == Some(Hint::Action)).cloned(),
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
        let pieces =
            self.hints.iter().filter_map(|hint| if let &Hint::Piece(x, y) = hint { Some((x, y)) } else { None });
        let (x, y) = pieces.chain(self.facing).fold((0, 0), |sum, (x, y)| (sum.0 + x, sum.1 + y));
        (x.signum(), y.signum())
    }
}

/// The last facing among `words`. Two in a row, as in `up_left`, make a diagonal.
fn facing(words: &[String]) -> Option<(i32, i32)> {
    let read = |word: &String| if let Some(Hint::Facing(x, y)) = words::hint(word) { Some((x, y)) } else { None };
    let mut from_last = words.iter().rev().map(read).skip_while(Option::is_none);
    let (x, y) = from_last.next()??;
    let (other_x, other_y) = from_last.next().flatten().unwrap_or_default();
    Some((if x == 0 { other_x } else { x }, if y == 0 { other_y } else { y }))
}
