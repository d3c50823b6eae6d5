//! The tags and slices in Aseprite's JSON, which refer to frames by their position in the file.

use rustc_hash::{FxHashMap, FxHashSet};

use super::json_values::{borders_around, entries, given, number, rect};
use super::{Entry, ImportedAtlas, timed_anim};
use crate::atlas::AtlasFrame;
use crate::codec::aseprite::{TAG_DIRECTIONS, tag_steps};
use crate::limits;
use crate::syntax::{JsonNode, name};

pub(super) fn read_tags_and_slices(root: &JsonNode, frames: &JsonNode, imported: &mut ImportedAtlas) {
    let meta = given(root, "meta").unwrap_or(root);
    let times: Vec<Option<f64>> = entries(frames).map(|frame| number(frame, "duration")).collect();
    // Positions mean nothing once an entry is left out.
    if times.len() != imported.entries.len() {
        return;
    }
    let tagged = read_tags(meta, &times, imported);
    if meta.get("app").and_then(JsonNode::as_text) == Some("bakesheet") {
        name_steps_by_their_frames(&tagged, imported);
    }
    for slice in meta.get("slices").into_iter().flat_map(entries) {
        // A key lasts until the next one.
        let mut end = times.len();
        for key in slice.get("keys").and_then(|keys| keys.list().ok()).unwrap_or_default().iter().rev() {
            let start = (number(key, "frame").unwrap_or(0.0) as usize).min(end);
            for at in start..end {
                apply_key(key, &imported.entries[at], &mut imported.atlas.frames[at]);
            }
            end = start;
        }
    }
}

/// Returns the positions that some tag covers.
fn read_tags(meta: &JsonNode, times: &[Option<f64>], imported: &mut ImportedAtlas) -> FxHashSet<usize> {
    let names: Vec<&String> = imported.atlas.frames.keys().collect();
    let anims = &mut imported.atlas.anims;
    let mut tagged = FxHashSet::default();
    let mut steps_left = limits::FRAMES;
    for tag in meta.get("frameTags").into_iter().flat_map(entries) {
        let text = |key: &str| tag.get(key).and_then(JsonNode::as_text).unwrap_or_default();
        let [from, to] = ["from", "to"].map(|key| number(tag, key).map_or(usize::MAX, |position| position as usize));
        if from > to || to >= names.len() {
            continue;
        }
        let direction = TAG_DIRECTIONS.iter().position(|&known| known == text("direction")).unwrap_or(0);
        let repeat = number(tag, "repeat").unwrap_or(0.0) as u16;
        let steps = tag_steps(from, to, direction as u8, repeat.into()).take(steps_left + 1);
        let steps: Vec<_> = steps.map(|at| (names[at].clone(), times[at])).collect();
        let Some(left) = steps_left.checked_sub(steps.len()) else { break };
        steps_left = left;
        tagged.extend(from..=to);
        let name = name::first_free(text("name"), "_", |name| !anims.contains_key(name));
        anims.insert(name, timed_anim(steps, repeat == 0));
    }
    tagged
}

/// Our export may list each step of a tag again, under its position or as `walk@0`.
fn name_steps_by_their_frames(tagged: &FxHashSet<usize>, imported: &mut ImportedAtlas) {
    let frames = || imported.atlas.frames.iter().enumerate();
    let is_step = |at: usize, name: &str| match name.parse::<usize>() {
        Ok(position) => tagged.contains(&position) && (position == at || position < at && !tagged.contains(&at)),
        Err(_) => name.contains("@gap") || tagged.contains(&at) && name.contains('@'),
    };
    let others = frames().rev().filter(|(at, (name, _))| !is_step(*at, name));
    let originals: FxHashMap<_, &String> = others.map(|(_, (name, frame))| ((frame.rect, frame.trim), name)).collect();
    let mut original_of = FxHashMap::default();
    for (_, (name, frame)) in frames().filter(|(at, (name, _))| is_step(*at, name)) {
        original_of.extend(originals.get(&(frame.rect, frame.trim)).map(|&original| (name, original)));
    }
    for step in imported.atlas.anims.values_mut().flat_map(|anim| &mut anim.frames) {
        if let Some(original) = original_of.get(step) {
            step.clone_from(original);
        }
    }
    imported.lists_steps |= !original_of.is_empty();
    imported.repeats.extend(original_of.into_keys().cloned());
}

/// The first slice with a pivot gives that. If one covers the whole frame, its centre makes the frame a nine-slice.
fn apply_key(key: &JsonNode, entry: &Entry, frame: &mut AtlasFrame) {
    let Some(bounds) = rect(key, "bounds").filter(|bounds| bounds.size().area() > 0) else { return };
    let geometry = &mut frame.geometry;
    if let Some((x, y)) = key.get("pivot").and_then(|pivot| number(pivot, "x").zip(number(pivot, "y"))) {
        geometry.pivot = geometry.pivot.or(entry.pivot_at([f64::from(bounds.x) + x, f64::from(bounds.y) + y]));
    }
    if let Some(centre) = rect(key, "center").filter(|_| bounds == entry.size.at(0, 0)) {
        geometry.nine_slice.get_or_insert(borders_around(centre, entry.size));
    }
}
