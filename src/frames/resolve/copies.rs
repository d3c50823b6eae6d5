//! Pairs copies with their originals, and puts them in an order in which each can be made.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Diagnostic, Report, words};
use crate::frames::context::FramesContext;
use crate::frames::table::{Declaration, FrameSource, FrameTable};
use crate::ids::{FrameId, GroupId};
use crate::spec::ArtOrigin;
use crate::syntax::NamePattern;

pub(super) fn resolve(cx: &mut FramesContext<'_>) {
    let mut by_series = FxHashMap::default();
    for id in FrameId::all(&cx.table.frames) {
        let frame = &cx.table.frames[id];
        let FrameSource::UnresolvedCopy(piece) = frame.source else { continue };
        let options = Arc::clone(&frame.options);
        let group = frame.group;
        let ArtOrigin::Copy(wanted) = &options.origin else { continue };
        let found = by_series.entry((group, piece.series));
        cx.table.frames[id].source = match found.or_insert_with(|| originals(wanted, group, piece.count, cx)) {
            Some(originals) => FrameSource::Copy(originals[piece.index]),
            None => FrameSource::Broken,
        };
    }
}

/// At least `count` frames. A `*` never matches the frames of the entry that it stands in.
fn originals(wanted: &[NamePattern], group: GroupId, count: usize, cx: &mut FramesContext<'_>) -> Option<Vec<FrameId>> {
    let mut all = Vec::new();
    for reference in wanted {
        let mut found = cx.look_up(reference, Some(group))?;
        found.retain(|&frame| reference.exact().is_some() || cx.table.frames[frame].group != group);
        all.extend(found);
    }
    if all.len() >= count {
        return Some(all);
    }
    let entry = &cx.table.groups[group];
    let label = words::quoted(&entry.label);
    let frames = words::count(count, "frame");
    let error =
        Diagnostic::error(Code::TooFewPieces, format!("{label} names {frames}, but `copy` gives {}", all.len()));
    let help = "names and originals are paired in order, so give one original for each name";
    cx.report.push(error.at(wanted.first().map_or(&entry.span, |first| &first.span)).with_help(help));
    None
}

/// The copies and mirrored frames, each after its original. Those in a circle are reported and left out.
pub(super) fn order(table: &mut FrameTable, report: &mut Report) -> Vec<FrameId> {
    break_mirror_circles(&mut table.frames);
    let mut order = Vec::new();
    let mut is_seen = vec![false; table.frames.len()];
    for start in FrameId::all(&table.frames) {
        let (chain, end) = follow_originals(&table.frames, start, &mut is_seen);
        let Some(first) = chain.iter().position(|&frame| frame == end) else {
            order.extend(chain.into_iter().rev());
            continue;
        };
        let circle = chain[first..].iter().take(8).chain([&end]);
        let names: Vec<String> = circle.map(|&frame| words::quoted(&table.frames[frame].name)).collect();
        let message = format!("these frames copy each other in a circle: {}", names.join(" → "));
        let error = Diagnostic::error(Code::Cycle, message).at(&table.group_of(end).span);
        report.push(error.for_frame(&table.frames[end].name).with_help("give one of them art of its own"));
    }
    order
}

/// A mirrored frame that has a file of its own needs no original, so a circle through it is no fault.
fn break_mirror_circles(frames: &mut [Declaration]) {
    let mut is_seen = vec![false; frames.len()];
    for start in FrameId::all(frames) {
        let (chain, end) = follow_originals(frames, start, &mut is_seen);
        for frame in chain.into_iter().skip_while(|&frame| frame != end) {
            if !matches!(frames[frame].source, FrameSource::Copy(_)) {
                frames[frame].mirror = None;
            }
        }
    }
}

/// Goes from `start` to its original, and so on, up to a frame that was seen before or has no original.
/// Returns the frames that were passed, and the one where it stopped.
fn follow_originals(frames: &[Declaration], start: FrameId, is_seen: &mut [bool]) -> (Vec<FrameId>, FrameId) {
    let mut chain = Vec::new();
    let mut at = start;
    while !is_seen[at]
        && let Some(original) = frames[at].original()
    {
        is_seen[at] = true;
        chain.push(at);
        at = original;
    }
    (chain, at)
}
