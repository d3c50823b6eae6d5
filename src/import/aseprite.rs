//! The tags and slices in Aseprite's JSON, which refer to frames by their position in the file.

use rustc_hash::{FxHashMap, FxHashSet};

use super::json::given;
use super::json_extras::{borders_around, entries, number, rect};
use super::{ImportedAtlas, ImportedFrame, timed_anim};
use crate::diagnostic::words;
use crate::limits;
use crate::spec::Direction;
use crate::syntax::JsonNode;

/// The duration that the `aseprite` export gives a frame outside its tags.
const STILL_MS: f64 = 100.0;

/// The frames of `root` are the last page of `atlas`.
pub(super) fn read_tags_and_slices(root: &JsonNode, frames: &JsonNode, atlas: &mut ImportedAtlas) {
    let Some(mut page) = atlas.pages.pop() else { return };
    let meta = given(root, "meta").unwrap_or(root);
    let is_ours = meta.get("app").and_then(JsonNode::as_text) == Some("bakesheet");
    let times: Vec<Option<f64>> = entries(frames).map(|frame| number(frame, "duration")).collect();
    if times.len() == page.frames.len() {
        read_tags(meta, &page.frames, &times, is_ours, atlas);
        read_slices(meta, &mut page.frames, is_ours, atlas);
    } else {
        atlas.unkept.insert("the positions of frames that are repeated or left out".to_owned());
    }
    atlas.pages.push(page);
}

fn read_tags(
    meta: &JsonNode,
    frames: &[ImportedFrame],
    times: &[Option<f64>],
    is_ours: bool,
    atlas: &mut ImportedAtlas,
) {
    let (mut tagged, mut steps_in_all) = (FxHashSet::default(), 0);
    for tag in meta.get("frameTags").into_iter().flat_map(entries) {
        let name = tag.get("name").and_then(JsonNode::as_text).unwrap_or_default();
        let [from, to] = ["from", "to"].map(|key| number(tag, key).map_or(usize::MAX, |position| position as usize));
        if from > to || to >= frames.len() || atlas.anims.contains_key(name) || steps_in_all > limits::FRAMES {
            atlas.unkept.insert(format!("the tag {}, which is repeated or lacks frames", words::quoted(name)));
            continue;
        }
        let mut positions: Vec<usize> = (from..=to).collect();
        steps_in_all += positions.len();
        tagged.extend(from..=to);
        let direction = tag.get("direction").and_then(JsonNode::as_text).unwrap_or_default();
        if direction.ends_with("reverse") {
            positions.reverse();
        }
        if direction.starts_with("pingpong") {
            positions = Direction::PingPong.unroll(&positions);
        }
        let plays = number(tag, "repeat").unwrap_or(0.0);
        if plays > 1.0 || given(tag, "data").is_some() {
            atlas.unkept.insert(format!("the `repeat` or `data` of the tag {}", words::quoted(name)));
        }
        let steps = positions.into_iter().map(|at| (frames[at].name.clone(), times[at]));
        atlas.anims.insert(name.to_owned(), timed_anim(steps.collect(), plays < 1.0));
    }
    if is_ours {
        name_steps_by_their_frames(frames, &tagged, atlas);
    } else if times.iter().enumerate().any(|(at, ms)| !tagged.contains(&at) && ms.is_some_and(|ms| ms != STILL_MS)) {
        if tagged.is_empty() {
            atlas.unkept.insert("the `duration` of frames that are in no tag".to_owned());
        } else {
            atlas.reworded.insert(format!("frames that are in no tag will have a `duration` of {STILL_MS}"));
        }
    }
}

/// Our export lists each step of a tag again, under a number.
fn name_steps_by_their_frames(frames: &[ImportedFrame], tagged: &FxHashSet<usize>, atlas: &mut ImportedAtlas) {
    let place = |frame: &ImportedFrame| (frame.stored, frame.offset, frame.size);
    let untagged = frames.iter().enumerate().rev().filter(|(at, _)| !tagged.contains(at));
    let originals: FxHashMap<_, &String> = untagged.map(|(_, frame)| (place(frame), &frame.name)).collect();
    let original_of: FxHashMap<&String, &String> =
        tagged.iter().filter_map(|&at| Some((&frames[at].name, *originals.get(&place(&frames[at]))?))).collect();
    for step in atlas.anims.values_mut().flat_map(|anim| &mut anim.frames) {
        if let Some(original) = original_of.get(step) {
            step.clone_from(original);
        }
    }
    atlas.repeats.extend(original_of.into_keys().cloned());
}

/// A slice gives its frames their pivot. If it covers a whole frame, its centre makes that frame a nine-slice.
fn read_slices(meta: &JsonNode, frames: &mut [ImportedFrame], is_ours: bool, atlas: &mut ImportedAtlas) {
    for slice in meta.get("slices").into_iter().flat_map(entries) {
        let name = words::quoted(slice.get("name").and_then(JsonNode::as_text).unwrap_or_default());
        let mut is_kept = given(slice, "data").is_none();
        // A key lasts until the next one.
        let mut end = frames.len();
        for key in slice.get("keys").and_then(|keys| keys.list().ok()).unwrap_or_default().iter().rev() {
            let start = (number(key, "frame").unwrap_or(0.0) as usize).min(end);
            for frame in &mut frames[start..end] {
                is_kept &= apply_key(key, frame);
            }
            end = start;
        }
        if !is_kept {
            atlas.unkept.insert(format!("the slice {name}"));
        } else if !is_ours && name != "`pivot`" {
            atlas.reworded.insert(format!("the slice {name} will have another name"));
        }
    }
}

/// Returns whether the frame's geometry now holds all that the key says.
fn apply_key(key: &JsonNode, frame: &mut ImportedFrame) -> bool {
    let Some(bounds) = rect(key, "bounds") else { return false };
    if bounds.size().area() == 0 {
        return true;
    }
    let pivot = key.get("pivot").and_then(|pivot| number(pivot, "x").zip(number(pivot, "y")));
    let centre = rect(key, "center");
    let is_whole = bounds == frame.size.at(0, 0);
    let is_second =
        pivot.is_some() && frame.geometry.pivot.is_some() || centre.is_some() && frame.geometry.nine_slice.is_some();
    if is_second {
        return false;
    }
    if let Some((x, y)) = pivot {
        frame.set_pivot_pixels([f64::from(bounds.x) + x, f64::from(bounds.y) + y]);
    }
    if let Some(centre) = centre.filter(|_| is_whole) {
        frame.geometry.nine_slice = Some(borders_around(centre, frame.size));
    }
    is_whole && (pivot.is_some() || centre.is_some())
}
