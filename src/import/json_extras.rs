//! What TexturePacker's JSON may say besides rectangles: pivots, nine-slices, animations, and which engine it is for.
//!
//! An engine ignores these when they have another form, so nothing here is an error.

use rustc_hash::FxHashMap;

use super::json::{given, read_pair};
use super::{AtlasFormat, ImportedAtlas, Rounding, timed_anim};
use crate::diagnostic::words;
use crate::geometry::{Borders, FrameGeometry};
use crate::raster::{Rect, Size};
use crate::syntax::{JsonNode, Value};

const ROOT_KEYS: [&str; 6] = ["frames", "textures", "animations", "meta", "image", "size"];
#[rustfmt::skip]
const FRAME_KEYS: [&str; 12] = [
    "filename", "name", "frame", "rotated", "trimmed", "spriteSourceSize", "sourceSize", "duration", "pivot", "anchor",
    "borders", "scale9Borders",
];

/// The values of an object, or the items of a list.
pub(super) fn entries(node: &JsonNode) -> impl Iterator<Item = &JsonNode> {
    node.members().unwrap_or_default().iter().map(|(_, value)| value).chain(node.list().unwrap_or_default())
}

pub(super) fn number(node: &JsonNode, key: &str) -> Option<f64> {
    match &node.get(key)?.value {
        Value::Number(number) => Some(*number),
        Value::Text(text) => text.trim().parse().ok().filter(|number: &f64| number.is_finite()),
        _ => None,
    }
}

pub(super) fn rect(node: &JsonNode, key: &str) -> Option<Rect> {
    let pair = |keys| read_pair(node.get(key)?, keys, &mut Rounding::default()).ok();
    let ([x, y], [w, h]) = (pair(["x", "y"])?, pair(["w", "h"])?);
    Some(Size::new(w, h).at(x, y))
}

/// The borders that leave this centre in a frame.
pub(super) fn borders_around(centre: Rect, frame: Size) -> Borders {
    Borders::new([centre.x, centre.y, frame.w.saturating_sub(centre.right()), frame.h.saturating_sub(centre.bottom())])
}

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
        let ([left, top], [right, bottom]) = (pair(["left", "top"])?, pair(["right", "bottom"])?);
        Some(Borders::from_sides([left, top, right, bottom], size))
    };
    let nine_slice = pixi_borders().or_else(|| Some(borders_around(rect(frame, "scale9Borders")?, size)));
    FrameGeometry { pivot: point("anchor").or_else(|| point("pivot")), nine_slice, ..FrameGeometry::default() }
}

/// PixiJS lists the frames of each animation. Their timing is usually left to the game.
pub(super) fn read_animations(root: &JsonNode, frames: &JsonNode, atlas: &mut ImportedAtlas) {
    let Some(animations) = given(root, "animations") else { return };
    let times: FxHashMap<&str, f64> =
        entries(frames).filter_map(|frame| Some((&*frame.key, number(frame, "duration")?))).collect();
    let play_once = root.get("meta").and_then(|meta| meta.get("play_once"));
    for anim in entries(animations) {
        let step = |step: &JsonNode| step.as_text().map(|name| (name.to_owned(), times.get(name).copied()));
        let steps = anim.list().ok().and_then(|steps| steps.iter().map(step).collect::<Option<Vec<_>>>());
        match steps.filter(|_| animations.is_object()) {
            Some(steps) => {
                let is_once =
                    play_once.is_some_and(|names| entries(names).any(|name| name.as_text() == Some(&anim.key)));
                atlas.anims.insert(anim.key.to_string(), timed_anim(steps, !is_once));
            }
            None => drop(atlas.unkept.insert("`animations` that are not lists of frames".to_owned())),
        }
    }
}

pub(super) fn note_unkept(root: &JsonNode, atlas: &mut ImportedAtlas) {
    let mut note_keys = |node: &JsonNode, known: &[&str]| {
        for (_, member) in
            node.members().unwrap_or_default().iter().filter(|(_, member)| !known.contains(&&*member.key))
        {
            atlas.unkept.insert(format!("the key {}", words::quoted(&member.key)));
        }
    };
    note_keys(root, &ROOT_KEYS);
    let pages: Vec<&JsonNode> = root.get("textures").into_iter().flat_map(entries).chain([root]).collect();
    for frame in pages.iter().filter_map(|page| page.get("frames")).flat_map(entries) {
        note_keys(frame, &FRAME_KEYS);
    }
    let has_pivot = |frame: &JsonNode| given(frame, "pivot").is_some() && given(frame, "anchor").is_none();
    if atlas.format == AtlasFormat::Pixi && root.get("frames").into_iter().flat_map(entries).any(has_pivot) {
        atlas.reworded.insert("each `pivot`, which PixiJS ignores, will be an `anchor`, which it uses".to_owned());
    }
    for about in pages.into_iter().chain(root.get("meta")) {
        if number(about, "scale").is_some_and(|scale| scale != 1.0) {
            atlas.unkept.insert("a `scale` other than 1".to_owned());
        }
        if given(about, "normalMap").is_some() {
            atlas.unkept.insert("a `normalMap`".to_owned());
        }
    }
}
