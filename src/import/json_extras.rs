//! What TexturePacker's JSON may say besides rectangles: pivots, nine-slices, animations, and which engine it is for.
//!
//! An engine ignores these when they have another form, so nothing here is an error.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::json_values::{as_number, borders_around, entries, given, number, read_pair, rect};
use super::{AtlasFormat, Rounding, timed_anim};
use crate::atlas::{AtlasAnim, Polygon};
use crate::geometry::{Borders, FrameGeometry};
use crate::raster::Size;
use crate::syntax::JsonNode;

pub(super) fn format_of(root: &JsonNode, frames: &JsonNode) -> AtlasFormat {
    let meta = |key: &str| given(root.get("meta")?, key);
    let has = |key: &str| entries(frames).any(|frame| given(frame, key).is_some());
    let app = meta("app").and_then(JsonNode::as_text).unwrap_or_default().to_ascii_lowercase();
    let is_array = !frames.is_object();
    let is_only_for_pixi = given(root, "animations").or(meta("related_multi_packs")).is_some();
    let is_for_pixi = is_only_for_pixi || (has("anchor") || has("borders")) && !has("scale9Borders");
    if app.contains("aseprite") || meta("frameTags").or(meta("slices")).is_some() || has("duration") && !is_for_pixi {
        AtlasFormat::Aseprite { is_array }
    } else if is_for_pixi && !is_array {
        AtlasFormat::Pixi
    } else {
        AtlasFormat::TexturePacker { is_array }
    }
}

pub(super) fn read_geometry(frame: &JsonNode, size: Size) -> FrameGeometry {
    let point = |key: &str| Some([number(frame.get(key)?, "x")?, number(frame.get(key)?, "y")?]);
    let pixi_borders = || {
        let pair = |keys| read_pair(frame.get("borders")?, keys, &mut Rounding::default()).ok();
        let [left, top] = pair(["left", "top"])?;
        let [right, bottom] = pair(["right", "bottom"])?;
        Some(Borders::from_sides([left, top, right, bottom], size))
    };
    let nine_slice = pixi_borders().or_else(|| Some(borders_around(rect(frame, "scale9Borders")?, size)));
    FrameGeometry { pivot: point("anchor").or_else(|| point("pivot")), nine_slice, ..FrameGeometry::default() }
}

pub(super) fn read_polygon(frame: &JsonNode) -> Option<Polygon> {
    let numbers = |key: &str| -> Option<Vec<f64>> {
        entries(frame.get(key)?).flat_map(JsonNode::one_or_many).map(as_number).collect()
    };
    Polygon::new(&numbers("verticesUV")?, &numbers("triangles")?)
}

/// PixiJS lists the frames of each animation. Their timing is usually left to the game.
pub(super) fn read_animations(root: &JsonNode, frames: &JsonNode, anims: &mut IndexMap<String, AtlasAnim>) {
    let Some(animations) = root.get("animations").filter(|animations| animations.is_object()) else { return };
    let times: FxHashMap<&str, f64> =
        entries(frames).filter_map(|frame| Some((&*frame.key, number(frame, "duration")?))).collect();
    let play_once = root.get("meta").and_then(|meta| meta.get("play_once"));
    for anim in entries(animations) {
        let step = |step: &JsonNode| step.as_text().map(|name| (name.to_owned(), times.get(name).copied()));
        if let Some(steps) = anim.list().ok().and_then(|steps| steps.iter().map(step).collect::<Option<Vec<_>>>()) {
            let is_once = play_once.is_some_and(|names| entries(names).any(|name| name.as_text() == Some(&anim.key)));
            anims.insert(anim.key.to_string(), timed_anim(steps, !is_once));
        }
    }
}
