//! Finds the animations that a game draws in another place, because a frame has a new pivot or canvas.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::Change;
use super::pixels::{FramePair, Repaint};
use super::scene::corner_from_pivot;
use crate::atlas::Atlas;
use crate::diagnostic::words;

/// Those that jump come first. In the others, every step moves alike.
pub(super) fn shifted_anims([old, new]: [&Atlas; 2], pairs: &[FramePair<'_>], changed: &[Repaint]) -> Vec<Change> {
    let canvases: FxHashMap<&str, _> = changed.iter().map(|frame| (frame.name.as_str(), frame.canvas_shift)).collect();
    let shift_of = |pair: &FramePair<'_>| {
        if pair.old.whole().size() != pair.new.whole().size() {
            return *canvases.get(pair.name)?;
        }
        let [old, new] = [pair.old, pair.new].map(corner_from_pivot);
        Some([new[0] - old[0], new[1] - old[1]])
    };
    let shifts: FxHashMap<&str, _> = pairs.iter().filter_map(|pair| Some((pair.name, shift_of(pair)?))).collect();

    let mut jumping = Vec::new();
    let mut moved = Vec::new();
    for (name, anim) in new.anims.iter().filter(|(name, _)| old.anims.contains_key(*name)) {
        let frames: IndexMap<&String, [i64; 2]> =
            anim.frames.iter().filter_map(|frame| Some((frame, *shifts.get(frame.as_str())?))).collect();
        let Some(&[x, y]) = frames.values().find(|&&shift| shift != [0, 0]) else { continue };
        if frames.values().all(|&shift| shift == [x, y]) {
            moved.push(Change { name: name.clone(), detail: format!("moves by {x},{y}") });
        } else {
            let moving = frames.iter().filter(|(_, shift)| **shift != [0, 0]);
            let moves: Vec<String> = moving.map(|(frame, [x, y])| format!("{frame} moves by {x},{y}")).collect();
            jumping.push(Change { name: name.clone(), detail: format!("may jump, as {}", words::list(&moves, 2)) });
        }
    }
    jumping.extend(moved);
    jumping
}
