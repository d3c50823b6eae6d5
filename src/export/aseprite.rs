//! Aseprite's JSON, for each page and variant.
//!
//! Some readers find a tag's steps by position, and others by the keys `"0"`, `"1"`… So the hash form starts with a
//! timeline in which the two agree, and the frames follow under their own names. The array form keeps the sheet's order,
//! and ends with each position that a tag plays, under its number.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::context::{step_times, whole_ms};
use super::keys::{self, Changed, ChosenKeys};
use super::packer_json::{self, NamedFrame, PackerFrame, PackerImage, PageDocument, Point, as_index};
use super::{ExportContext, ExportFile, ExportFormat, Exporter, OptionReader, phaser};
use crate::codec::aseprite::{TAG_DIRECTIONS, tag_steps};
use crate::diagnostic::{Diagnostic, words};
use crate::frames::Anim;
use crate::limits;
use crate::raster::Rect;
use crate::syntax::JsonNode;
use crate::syntax::json_lines::{Spacing, to_text};
use crate::syntax::json_schema::boolean;

pub(super) const FORMAT: ExportFormat = ExportFormat {
    options: || {
        vec![
            ("array", "Write `frames` as a list, in the sheet's order.", boolean()),
            ("steps", "false: list each frame only once, in the sheet's order, and no step again.", boolean()),
            keys::option(PARTS),
        ]
    },
    repeats_for_variants: true,
    ..ExportFormat::new("aseprite", read)
};

/// Every frame needs a duration. This is the one that Aseprite gives a new frame.
const STILL_MS: f64 = 100.0;

const SLICE_COLOR: &str = "#0000ffff";

const PARTS: &[&str] = &["file", "page", "frames", "tags"];

struct Aseprite {
    array: bool,
    lists_steps: bool,
    keys: ChosenKeys,
}

fn read(options: &mut OptionReader<'_>) -> Option<Box<dyn Exporter>> {
    Some(Box::new(Aseprite {
        array: options.read("array", JsonNode::boolean).unwrap_or(false),
        lists_steps: options.read("steps", JsonNode::boolean).unwrap_or(true),
        keys: ChosenKeys::read(options, PARTS),
    }))
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Meta<'a> {
    app: &'a str,
    version: &'a str,
    #[serde(flatten)]
    image: PackerImage<'a>,
    frame_tags: &'a [Changed<'a, Tag<'a>>],
    layers: [(); 0],
    slices: &'a [Slice<'a>],
}

#[derive(Serialize)]
struct Tag<'a> {
    name: &'a str,
    from: usize,
    to: usize,
    direction: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    repeat: Option<String>,
}

#[derive(Serialize)]
struct Slice<'a> {
    name: &'a str,
    color: &'static str,
    keys: Vec<SliceKey>,
}

#[derive(Serialize)]
struct SliceKey {
    frame: usize,
    bounds: Rect,
    #[serde(skip_serializing_if = "Option::is_none")]
    center: Option<Rect>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pivot: Option<Point<i64>>,
}

fn spacing(path: &[&str]) -> Spacing {
    match path {
        [] | [_] | ["meta", "frameTags" | "slices"] | ["meta", "slices", _, "keys"] => Spacing::Lines,
        ["frames", _, _] | ["meta", "size"] | [.., "keys", _, _] => Spacing::Compact,
        _ => Spacing::Spaced,
    }
}

impl Exporter for Aseprite {
    fn files(&self, cx: &ExportContext<'_>) -> Result<Vec<ExportFile>, Diagnostic> {
        packer_json::refuse_reserved_frames(cx, phaser::RESERVED_FRAMES)?;
        self.keys.check(cx, &["frames", "meta"])?;
        let anims = packer_json::anims_by_page(cx)?;
        let mut files = Vec::new();
        for (page, stills) in packer_json::frames_by_page(cx).into_iter().enumerate() {
            let (all, tags) = if self.array || !self.lists_steps {
                self.in_sheet_order(cx, stills, &anims[page])?
            } else {
                with_timeline(cx, stills, &anims[page])?
            };
            let tags: Vec<_> =
                tags.into_iter().map(|tag @ Tag { name, .. }| Changed(tag, self.keys.of_tag(name))).collect();
            let items = all.iter().map(|named| {
                let item = PackerFrame { pivot: named.pivot().filter(|_| self.array), ..named.as_item() };
                Changed(item, self.keys.of_frame(named.frame.name))
            });
            let frames = &packer_json::write_frames(items.collect(), self.array, spacing);
            let slices: Vec<_> = pivot_slice(&all).into_iter().chain(nine_slices(&all)).collect();
            for variant in cx.sheet.atlas.base_and_variants() {
                let image = PackerImage::new(cx, page, variant);
                let meta =
                    Meta { app: "bakesheet", version: "1", image, frame_tags: &tags, layers: [], slices: &slices };
                let document = PageDocument::new(frames, Changed(meta, self.keys.of_page(page, variant)), &self.keys);
                files.push(cx.file(page, variant, "aseprite.json", to_text(&document, spacing)));
            }
        }
        Ok(files)
    }
}

type FramesAndTags<'a> = (Vec<NamedFrame<'a>>, Vec<Tag<'a>>);

fn with_timeline<'a>(
    cx: &ExportContext<'a>,
    mut stills: Vec<NamedFrame<'a>>,
    anims: &[&'a Anim],
) -> Result<FramesAndTags<'a>, Diagnostic> {
    packer_json::sort_like_javascript(&mut stills);
    let (mut all, tags) = timeline(cx, &stills, anims)?;
    stills.retain(|still| as_index(&still.name).is_none_or(|number| number >= all.len()));
    all.extend(stills.into_iter().map(|still| NamedFrame { duration: Some(STILL_MS), ..still }));
    Ok((all, tags))
}

impl Aseprite {
    /// Each frame keeps its position. An animation that no tag can play from there has its steps listed again at the end.
    fn in_sheet_order<'a>(
        &self,
        cx: &ExportContext<'a>,
        mut all: Vec<NamedFrame<'a>>,
        anims: &[&'a Anim],
    ) -> Result<FramesAndTags<'a>, Diagnostic> {
        let positions: FxHashMap<_, _> = all.iter().enumerate().map(|(at, named)| (named.frame.id, at)).collect();
        // Phaser finds the step at position 3 under the name `3`. These frames have such a name already.
        let numbered: FxHashMap<usize, _> = all
            .iter()
            .filter_map(|named| Some((as_index(&named.name)?, named.frame.id)).filter(|_| self.lists_steps))
            .collect();
        let mut tags = Vec::new();
        for anim in anims {
            let played: Vec<usize> = anim.frames.iter().map(|frame| positions[frame]).collect();
            let times: Vec<f64> = step_times(anim).into_iter().map(whole_ms).collect();
            let mut from = played.iter().copied().min().unwrap_or_default();
            let mut to = played.iter().copied().max().unwrap_or_default();
            // A position has one duration, for all the steps that play it.
            let mut durations = FxHashMap::default();
            let has_times = played
                .iter()
                .zip(&times)
                .all(|(&at, &ms)| *durations.entry(at).or_insert(all[at].duration.unwrap_or(ms)) == ms);
            let has_numbers = played.iter().all(|at| numbered.get(at).is_none_or(|&frame| frame == all[*at].frame.id));
            // Many readers ignore `repeat` and `pingpong_reverse`. So such steps are listed again, if they may be.
            let is_allowed = |&(direction, repeat): &(&str, usize)| {
                has_times && has_numbers && (repeat <= 1 && direction != "pingpong_reverse" || !self.lists_steps)
            };
            let way = ways_to_play(&played, from, to, anim.looping).find(is_allowed);
            if way.is_some() {
                for (at, ms) in durations {
                    all[at].duration = Some(ms);
                }
            } else if !self.lists_steps {
                let cause = format!("has `\"steps\": false`, but no tag can play {}", words::quoted(&anim.name));
                let help = "a tag plays frames that follow each other on the sheet, and a frame has one duration";
                return Err(cx.refuse(&cause, help));
            } else {
                while (all.len()..all.len() + played.len()).any(|at| numbered.contains_key(&at)) {
                    let name = format!("{}@gap{}", anim.name, all.len()).into();
                    all.push(NamedFrame { name, frame: all[played[0]].frame, duration: None });
                }
                from = all.len();
                to = from + played.len() - 1;
                for (step, (frame, ms)) in cx.sheet.steps(anim).into_iter().zip(times).enumerate() {
                    all.push(NamedFrame { name: format!("{}@{step}", anim.name).into(), frame, duration: Some(ms) });
                }
            }
            let (direction, repeat) = way.unwrap_or(("forward", usize::from(!anim.looping)));
            tags.push(Tag { name: &anim.name, from, to, direction, repeat: (repeat > 0).then(|| repeat.to_string()) });
        }
        if self.lists_steps {
            let in_tags: BTreeSet<usize> = tags.iter().flat_map(|tag| tag.from..=tag.to).collect();
            for at in in_tags.into_iter().filter(|at| !numbered.contains_key(at)) {
                all.push(NamedFrame { name: at.to_string().into(), frame: all[at].frame, duration: all[at].duration });
            }
        }
        for named in &mut all {
            named.duration.get_or_insert(STILL_MS);
        }
        Ok((all, tags))
    }
}

/// Each direction and `repeat` with which a tag from `from` to `to` plays exactly these positions. 0 is for ever.
fn ways_to_play(
    played: &[usize],
    from: usize,
    to: usize,
    is_looping: bool,
) -> impl Iterator<Item = (&'static str, usize)> {
    (0..).zip(TAG_DIRECTIONS).filter_map(move |(number, direction)| {
        // Each way of a ping-pong counts as a repeat, and starts on the frame where the last one ended.
        let repeat = match direction.starts_with("pingpong") && from < to {
            _ if is_looping => 0,
            true => ((played.len() - 1) / (to - from)).max(1),
            false => (played.len() / (to - from + 1)).max(1),
        };
        tag_steps(from, to, number, repeat).eq(played.iter().copied()).then_some((direction, repeat))
    })
}

/// The numbered frames, and the tags. A frame whose own name is a number keeps it, and the tags go around it.
fn timeline<'a>(
    cx: &ExportContext<'a>,
    stills: &[NamedFrame<'a>],
    anims: &[&'a Anim],
) -> Result<FramesAndTags<'a>, Diagnostic> {
    let numbered: FxHashMap<_, _> =
        stills.iter().filter_map(|still| Some((as_index(&still.name)?, still.frame))).collect();
    let mut timeline = Vec::new();
    let mut tags = Vec::new();
    let mut skipped = 0;
    for anim in anims {
        let name = &anim.name;
        let steps = cx.sheet.steps(anim);
        let mut from = timeline.len();
        while let Some(taken) = (from..from + steps.len()).find(|at| numbered.contains_key(at)) {
            skipped += taken - from;
            from = taken + 1;
            if skipped > limits::FRAMES {
                let cause = format!("has no room for {} between the frames named by numbers", words::quoted(name));
                return Err(cx.refuse(&cause, "start those frames' names with a letter"));
            }
        }
        // The timeline can have no gaps, so a skipped number that no frame has shows the first step.
        let before = (timeline.len()..from).map(|at| (*numbered.get(&at).unwrap_or(&steps[0]), STILL_MS));
        for (frame, ms) in before.chain(steps.iter().copied().zip(step_times(anim))) {
            timeline.push(NamedFrame { name: timeline.len().to_string().into(), frame, duration: Some(whole_ms(ms)) });
        }
        let repeat = (!anim.looping).then(|| "1".to_owned());
        tags.push(Tag { name, from, to: timeline.len() - 1, direction: "forward", repeat });
    }
    Ok((timeline, tags))
}

/// One slice holds all pivots. A key lasts until the next, and an empty one ends the slice.
fn pivot_slice(all: &[NamedFrame<'_>]) -> Option<Slice<'static>> {
    let mut keys = Vec::new();
    let mut current = None;
    for (index, NamedFrame { frame, .. }) in all.iter().enumerate() {
        let key = frame.rounded_pivot().map(|pivot| (frame.place.whole().size().at(0, 0), pivot));
        if key != current {
            let (bounds, [x, y]) = key.unwrap_or_default();
            keys.push(SliceKey { frame: index, bounds, center: None, pivot: Some(Point { x, y }) });
            current = key;
        }
    }
    (!keys.is_empty()).then_some(Slice { name: "pivot", color: SLICE_COLOR, keys })
}

/// A slice for each nine-slice frame, with that frame's name. It is empty wherever another frame shows.
fn nine_slices<'a>(all: &[NamedFrame<'a>]) -> impl Iterator<Item = Slice<'a>> {
    let mut slices: IndexMap<&str, Vec<SliceKey>> = IndexMap::new();
    for (index, named) in all.iter().enumerate() {
        let Some(centre) = named.centre() else { continue };
        let keys = slices.entry(named.frame.name).or_default();
        let bounds = named.frame.place.whole().size().at(0, 0);
        keys.push(SliceKey { frame: index, bounds, center: Some(centre), pivot: None });
        if all.get(index + 1).is_some_and(|next| next.frame.id != named.frame.id) {
            keys.push(SliceKey { frame: index + 1, bounds: Rect::default(), center: None, pivot: None });
        }
    }
    slices.into_iter().map(|(name, keys)| Slice { name, color: SLICE_COLOR, keys })
}
