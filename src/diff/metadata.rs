//! Compares what two atlases say, apart from pixels: geometry, data, animations, autotiles and settings.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::pixels::FramePair;
use super::{Change, Snapshot};
use crate::atlas::{Atlas, AtlasAnim, AtlasFrame};
use crate::diagnostic::words;
use crate::import::AtlasFormat;
use crate::import::plain::{self, Keys, PlainAtlas};
use crate::raster::AlphaMode;

/// Of a longer value in `data`, this many letters are shown.
const MOST_VALUE_LETTERS: usize = 40;
const MOST_DATA_CHANGES: usize = 4;
/// Of a longer animation, only the durations that differ are shown.
const MOST_DURATIONS: usize = 8;

/// One thing that differs in a frame.
pub(super) struct FrameDifference {
    /// It may hold users' text.
    pub text: String,
    /// Where it is, before and after.
    pub shapes: [Option<BoxOrPoint>; 2],
}

#[derive(Clone, Copy)]
pub(super) enum BoxOrPoint {
    /// `[x, y, w, h]`.
    Box([i64; 4]),
    /// An exact place, which may be between pixels.
    Cross([f64; 2]),
}

impl FrameDifference {
    pub fn plain(text: String) -> Self {
        Self { text, shapes: [None; 2] }
    }
}

impl BoxOrPoint {
    /// Two opposite corners of the area that it needs, with room for its lines.
    pub fn corners(self) -> [[i64; 2]; 2] {
        match self {
            Self::Box([x, y, w, h]) => [[x - 1, y - 1], [x + w + 1, y + h + 1]],
            Self::Cross(place) => [place.map(|at| at.floor() as i64 - 2), place.map(|at| at.ceil() as i64 + 2)],
        }
    }

    pub fn moved_by(self, [across, down]: [u32; 2]) -> Self {
        match self {
            Self::Box([x, y, w, h]) => Self::Box([x + i64::from(across), y + i64::from(down), w, h]),
            Self::Cross([x, y]) => Self::Cross([x + f64::from(across), y + f64::from(down)]),
        }
    }
}

pub(super) fn pivots(pairs: &[FramePair<'_>]) -> Vec<Change> {
    let shown = |pivot: Option<[f64; 2]>| pivot.map_or_else(|| "none".to_owned(), |[x, y]| format!("[{x}, {y}]"));
    let changed = pairs.iter().filter(|pair| pair.old.geometry.pivot != pair.new.geometry.pivot);
    changed
        .map(|pair| Change {
            name: pair.name.to_owned(),
            detail: format!("{} → {}", shown(pair.old.geometry.pivot), shown(pair.new.geometry.pivot)),
        })
        .collect()
}

pub(super) fn geometry(pairs: &[FramePair<'_>]) -> Vec<Change> {
    let describe = |pair: &FramePair<'_>| {
        let details: Vec<String> = geometry_notes(pair).into_iter().map(|note| note.text).collect();
        (!details.is_empty()).then(|| Change { name: pair.name.to_owned(), detail: details.join("; ") })
    };
    pairs.iter().filter_map(describe).collect()
}

pub(super) fn geometry_notes(pair: &FramePair<'_>) -> Vec<FrameDifference> {
    let parts = [pair.old, pair.new].map(geometry_parts);
    let mut notes = Vec::new();
    for label in keys_of_both(parts[0].keys(), parts[1].keys()) {
        let sides = parts.each_ref().map(|parts| parts.get(label));
        let [old, new] = sides.map(|part| part.map_or("none", |(numbers, _)| numbers.as_str()));
        if old != new {
            let shapes = sides.map(|part| part.map(|&(_, shape)| shape));
            notes.push(FrameDifference { text: format!("{label} {old} → {new}"), shapes });
        }
    }
    notes.extend(
        data_changes(pair.old.geometry.data.as_deref(), pair.new.geometry.data.as_deref())
            .into_iter()
            .map(FrameDifference::plain),
    );
    notes
}

/// By a label such as `box hit`: the numbers as the atlas has them, and the shape that they describe.
fn geometry_parts(frame: &AtlasFrame) -> IndexMap<String, (String, BoxOrPoint)> {
    let inside = |[left, top, right, bottom]: [i64; 4]| {
        BoxOrPoint::Box([
            left,
            top,
            i64::from(frame.whole().w) - left - right,
            i64::from(frame.whole().h) - top - bottom,
        ])
    };
    let mut parts = IndexMap::new();
    if let Some(sides) = frame.nine_slice() {
        parts.insert("nine-slice".to_owned(), (format!("{sides:?}"), inside(sides.map(i64::from))));
    }
    if let Some(sides) = frame.geometry.content.map(|borders| borders.content_sides()) {
        parts.insert("content".to_owned(), (format!("{sides:?}"), inside(sides.map(|side| i64::from(side.max(0))))));
    }
    for (name, &numbers) in frame.geometry.boxes.iter() {
        parts.insert(format!("box {name}"), (format!("{numbers:?}"), BoxOrPoint::Box(numbers)));
    }
    for (name, pixel) in frame.geometry.points.iter() {
        parts.insert(
            format!("point {name}"),
            (format!("{pixel:?}"), BoxOrPoint::Cross(pixel.map(|at| at as f64 + 0.5))),
        );
    }
    parts
}

/// Those of the new side, and then those that only the old side has.
fn keys_of_both<'a>(
    old: impl Iterator<Item = &'a String>,
    new: impl Iterator<Item = &'a String>,
) -> IndexSet<&'a String> {
    new.chain(old).collect()
}

/// Such as `data.damage 3 → 5`.
fn data_changes(old: Option<&Value>, new: Option<&Value>) -> Vec<String> {
    let mut changes = Vec::new();
    if old != new {
        add_data_changes("data", [old, new], &mut changes);
    }
    if changes.len() > MOST_DATA_CHANGES {
        let rest = changes.split_off(MOST_DATA_CHANGES).len();
        changes.push(format!("{} of data", words::count(rest, "more change")));
    }
    changes
}

fn add_data_changes(path: &str, values: [Option<&Value>; 2], changes: &mut Vec<String>) {
    match values {
        [old, new] if old == new => {}
        [Some(Value::Object(old)), Some(Value::Object(new))] => {
            for key in keys_of_both(old.keys(), new.keys()) {
                add_data_changes(&format!("{path}.{key}"), [old.get(key), new.get(key)], changes);
            }
        }
        [Some(Value::Array(old)), Some(Value::Array(new))] => {
            for index in 0..old.len().max(new.len()) {
                add_data_changes(&format!("{path}[{index}]"), [old.get(index), new.get(index)], changes);
            }
        }
        _ => {
            let [old, new] = shortened(values.map(|value| value.map_or_else(|| "none".to_owned(), Value::to_string)));
            changes.push(format!("{path} {old} → {new}"));
        }
    }
}

/// Of long texts, the part from just before their first difference.
fn shortened(texts: [String; 2]) -> [String; 2] {
    let same = texts[0].chars().zip(texts[1].chars()).take_while(|(old, new)| old == new).count();
    let skipped = if same < MOST_VALUE_LETTERS / 2 { 0 } else { same - MOST_VALUE_LETTERS / 4 };
    texts.map(|text| {
        let mut letters = text.chars().skip(skipped);
        let shown: String = letters.by_ref().take(MOST_VALUE_LETTERS).collect();
        let dots = |is_cut: bool| if is_cut { "..." } else { "" };
        format!("{}{shown}{}", dots(skipped > 0), dots(letters.next().is_some()))
    })
}

pub(super) fn settings([old, new]: [&Snapshot<'_>; 2]) -> Vec<Change> {
    match (&old.plain, &new.plain) {
        (Some((format, old)), Some((new_format, new))) if format.has_keys_of(*new_format) => other_keys(old, new),
        (Some((AtlasFormat::Libgdx { .. }, old)), Some((AtlasFormat::Libgdx { .. }, new))) => {
            other_keys(&libgdx_pages(old), &libgdx_pages(new))
        }
        _ => premultiply(&old.atlas, &new.atlas),
    }
}

/// What libGDX's two forms have in common. The compact one leaves default values out.
fn libgdx_pages(atlas: &PlainAtlas) -> PlainAtlas {
    let mut pages = atlas.pages.clone();
    for page in &mut pages {
        for (key, default) in [("format", "RGBA8888"), ("filter", "Nearest, Nearest"), ("repeat", "none")] {
            page.entry(key).or_insert(default.into());
        }
    }
    PlainAtlas { pages, ..PlainAtlas::default() }
}

/// What two atlases of another tool say beside the frames and animations that an [`Atlas`] holds.
fn other_keys(old: &PlainAtlas, new: &PlainAtlas) -> Vec<Change> {
    #[rustfmt::skip]
    const COMPARED_ELSEWHERE: [&str; 28] = [
        "image", "imagePath", "texture", "width", "height", "animations", "play_once", "related_multi_packs", "frameTags",
        "filename", "name", "index", "from", "to", "pivot", "anchor", "pivotX", "pivotY", "borders", "scale9Borders",
        "split", "pad", "flipX", "flipY", "vertices", "verticesUV", "triangles", "size",
    ];
    let mut changes: IndexSet<(String, String)> = IndexSet::new();
    let mut compare = |owner: &str, old: &Keys, new: &Keys| {
        for change in plain::changes(old, new) {
            if !COMPARED_ELSEWHERE.contains(&change.key.split('.').next().unwrap_or_default()) {
                changes.insert((format!("{owner}{}", change.key), change.detail()));
            }
        }
    };
    compare("", &old.file, &new.file);
    for (old, new) in old.pages.iter().zip(&new.pages) {
        compare("", old, new);
    }
    for (old, new) in old.tags.iter().zip(&new.tags).filter(|(old, new)| old.get("name") == new.get("name")) {
        compare(&format!("{}: ", new.get("name").and_then(Value::as_str).unwrap_or_default()), old, new);
    }
    // libGDX's regions of one name differ in their index.
    let id = |(name, keys): &(String, Keys)| (name.clone(), keys.get("index").and_then(Value::as_i64).unwrap_or(-1));
    let old_frames: FxHashMap<_, _> = old.frames.iter().enumerate().map(|(at, frame)| (id(frame), at)).collect();
    let mut positions = Vec::new();
    for frame @ (name, keys) in &new.frames {
        if let Some(&at) = old_frames.get(&id(frame)) {
            compare(&format!("{name}: "), &old.frames[at].1, keys);
            positions.push(at);
        }
    }
    if !positions.is_sorted() && old_frames.len() == old.frames.len() {
        changes.insert(("frames".to_owned(), "listed in another order".to_owned()));
    }
    changes.into_iter().map(|(name, detail)| Change { name, detail }).collect()
}

/// Only an atlas that lists its files was written by bakesheet, and says how they are stored.
fn premultiply(old: &Atlas, new: &Atlas) -> Vec<Change> {
    let [was_on, is_on] = [old, new].map(|atlas| atlas.alpha == AlphaMode::Premultiplied);
    if was_on == is_on || old.files.is_empty() || new.files.is_empty() {
        return Vec::new();
    }
    vec![Change { name: "premultiply".to_owned(), detail: format!("{was_on} → {is_on}") }]
}

pub(super) fn anims(old: &Atlas, new: &Atlas) -> Vec<Change> {
    compare(&old.anims, &new.anims, describe_anim)
}

pub(super) fn autotiles(old: &Atlas, new: &Atlas) -> Vec<Change> {
    compare(&old.autotiles, &new.autotiles, |old, new| {
        let tiles = compare(old, new, |old, new| format!("{old} → {new}"));
        words::list(&tiles.iter().map(|tile| format!("{}: {}", tile.name, tile.detail)).collect::<Vec<_>>(), 3)
    })
}

pub(super) fn anims_that_play(atlas: &Atlas, names: &FxHashSet<&str>) -> Vec<String> {
    let affected =
        atlas.anims.iter().filter(|(_, anim)| anim.frames.iter().any(|frame| names.contains(frame.as_str())));
    affected.map(|(name, _)| name.clone()).collect()
}

fn compare<T: PartialEq>(
    old: &IndexMap<String, T>,
    new: &IndexMap<String, T>,
    describe: impl Fn(&T, &T) -> String,
) -> Vec<Change> {
    let present = new.iter().filter_map(|(name, after)| match old.get(name) {
        None => Some((name, "added".to_owned())),
        Some(before) => (before != after).then(|| (name, describe(before, after))),
    });
    let gone = old.keys().filter(|name| !new.contains_key(*name)).map(|name| (name, "removed".to_owned()));
    present.chain(gone).map(|(name, detail)| Change { name: name.clone(), detail }).collect()
}

fn describe_anim(old: &AtlasAnim, new: &AtlasAnim) -> String {
    let mut parts = Vec::new();
    if old.frames.len() != new.frames.len() {
        parts.push(format!("{} → {}", old.frames.len(), words::count(new.frames.len(), "step")));
    } else if let Some((step, (from, to))) =
        old.frames.iter().zip(&new.frames).enumerate().find(|(_, (from, to))| from != to)
    {
        parts.push(format!("other frames from step {step}: {from} → {to}"));
    }
    let timing = |anim: &AtlasAnim| match &anim.durations {
        Some(durations) if durations.len() <= MOST_DURATIONS => format!("{durations:?} ms"),
        Some(durations) => {
            format!("uneven steps of {} ms in all", durations.iter().map(|&step| u64::from(step)).sum::<u64>())
        }
        None => format!("{} fps", anim.fps),
    };
    if old.durations != new.durations {
        parts.push(match (&old.durations, &new.durations) {
            (Some(old), Some(new)) if old.len().max(new.len()) > MOST_DURATIONS => duration_changes([old, new]),
            _ => format!("{} → {}", timing(old), timing(new)),
        });
    } else if old.fps != new.fps {
        parts.push(format!("{} → {} fps", old.fps, new.fps));
    }
    if old.looping != new.looping {
        parts.push(if new.looping { "now loops" } else { "now plays once" }.to_owned());
    }
    parts.extend(event_changes(old, new));
    parts.extend(data_changes(old.data.as_ref(), new.data.as_ref()));
    parts.join("; ")
}

/// Such as `step 3 lasts 500 → 100 ms`.
fn duration_changes([old, new]: [&[u32]; 2]) -> String {
    let shown = |ms: Option<&u32>| ms.map_or_else(|| "none".to_owned(), u32::to_string);
    let steps = (0..old.len().max(new.len())).filter(|&step| old.get(step) != new.get(step));
    let describe = |step| format!("step {step} lasts {} → {} ms", shown(old.get(step)), shown(new.get(step)));
    words::list(&Vec::from_iter(steps.map(describe)), 4)
}

/// Such as `event hit step 2 → step 3`.
fn event_changes(old: &AtlasAnim, new: &AtlasAnim) -> Vec<String> {
    let steps_by_name = [old, new].map(|anim| {
        let mut steps: IndexMap<&String, Vec<String>> = IndexMap::new();
        for event in &anim.events {
            steps.entry(&event.name).or_default().push(event.step.to_string());
        }
        steps
    });
    let shown = |steps: Option<&Vec<String>>| match steps.map(Vec::as_slice) {
        None => "none".to_owned(),
        Some([step]) => format!("step {step}"),
        Some(steps) => format!("steps {}", words::list(steps, 8)),
    };
    let mut changes = Vec::new();
    for name in keys_of_both(steps_by_name[0].keys().copied(), steps_by_name[1].keys().copied()) {
        let [before, after] = steps_by_name.each_ref().map(|steps| steps.get(name));
        if before != after {
            changes.push(format!("event {name} {} → {}", shown(before), shown(after)));
        }
    }
    if changes.is_empty() && old.events != new.events {
        changes.push("events in another order".to_owned());
    }
    changes
}
