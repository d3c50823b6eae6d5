//! Compares what two atlases say, apart from pixels: pivots, nine-slices, animations and autotiles.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::pixels::FramePair;
use super::{Change, Repaint};
use crate::atlas::{Atlas, AtlasAnim, AtlasFrame};
use crate::diagnostic::words;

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
    let parts = |frame: &AtlasFrame| {
        let content = frame.geometry.content.map(|borders| format!("{:?}", borders.content_sides()));
        [("nine-slice", frame.nine_slice().map(|sides| format!("{sides:?}"))), ("content", content)]
    };
    let mut changes = Vec::new();
    for pair in pairs {
        let mut details = Vec::new();
        for ((label, old), (_, new)) in parts(pair.old).into_iter().zip(parts(pair.new)) {
            if old != new {
                let [old, new] = [&old, &new].map(|sides| sides.as_deref().unwrap_or("none"));
                details.push(format!("{label} {old} → {new}"));
            }
        }
        if !details.is_empty() {
            changes.push(Change { name: pair.name.to_owned(), detail: details.join("; ") });
        }
    }
    changes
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

pub(super) fn anims_that_play(atlas: &Atlas, frames: &[Repaint]) -> Vec<String> {
    let names: FxHashSet<&str> = frames.iter().map(|frame| frame.name.as_str()).collect();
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
        parts.push(format!("other frames from step {}: {from} → {to}", step + 1));
    }
    let timing = |anim: &AtlasAnim| match &anim.durations {
        Some(durations) if durations.len() <= 8 => format!("{durations:?} ms"),
        Some(durations) => {
            format!("uneven steps of {} ms in all", durations.iter().map(|&step| u64::from(step)).sum::<u64>())
        }
        None => format!("{} fps", anim.fps),
    };
    if old.durations != new.durations {
        parts.push(format!("{} → {}", timing(old), timing(new)));
    } else if old.fps != new.fps {
        parts.push(format!("{} → {} fps", old.fps, new.fps));
    }
    if old.looping != new.looping {
        parts.push(if new.looping { "now loops" } else { "now plays once" }.to_owned());
    }
    parts.join("; ")
}
