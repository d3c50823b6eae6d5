//! The animations that a file holds: one for each tag or run of tiles, or one for the whole file.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Anim;
use super::whole_files::WholeFile;
use crate::codec::decoded::Metadata;
use crate::diagnostic::Span;
use crate::ids::FileId;
use crate::raster::Rect;
use crate::source::Pieces;
use crate::spec::capture_of;
use crate::syntax::{NamePattern, name};

pub(super) struct FileAnim {
    pub anim: Anim<String>,
    /// If its tag has a direction or repeats: the animation without those.
    pub forward: Option<Box<Anim<String>>>,
    pub file: FileId,
    /// The place of its entry.
    pub span: Span,
}

/// `names` has the frame of each piece.
pub(super) fn of(whole: &WholeFile, pieces: &Pieces<'_>, names: &[String], span: &Span) -> Vec<FileAnim> {
    let frames = pieces.image.frames.len();
    let Metadata { durations, plays_once, tags, tile_anims, .. } = &pieces.image.metadata;
    let rule = &whole.tags;
    let file_anim = |anim, forward| FileAnim { anim, forward, file: whole.file, span: span.clone() };
    let named_by = |pattern: &NamePattern, tag: &str| {
        let own = vec![(capture_of("file"), whole.name.clone()), (capture_of("tag"), tag.to_owned())];
        pattern.new_name(&[whole.captures.clone(), own].concat(), &capture_of("group"))
    };
    let untagged = rule.untagged.as_ref().map(|pattern| named_by(pattern, ""));

    // For each tag that is chosen: its animation's name, its index, and whether it must play once.
    let choose = |written: Vec<&String>| {
        let (mut chosen, mut anim_names) = (Vec::new(), Vec::new());
        for (index, tag) in written.into_iter().enumerate() {
            let written = name::nfc(tag.clone());
            let Some((bare, is_once)) = rule.choose(&written) else { continue };
            chosen.push((index, is_once));
            anim_names.push(match &rule.name {
                Some(pattern) => named_by(pattern, bare),
                None => format!("{}_{bare}", whole.name),
            });
        }
        number_repeats(&mut anim_names);
        anim_names.into_iter().zip(chosen)
    };

    if !tile_anims.is_empty() && names.len() > 1 {
        let name_at: FxHashMap<_, _> = pieces.iter().map(|piece| piece.part()).zip(names).collect();
        let mut all = Vec::new();
        for (name, (index, is_once)) in choose(tile_anims.iter().map(|anim| &anim.name).collect()) {
            let step = |&(tile, time): &(Rect, u32)| Some((name_at.get(&Some(tile))?.to_string(), time));
            let (frames, durations): (Vec<String>, Vec<u32>) = tile_anims[index].steps.iter().filter_map(step).unzip();
            if !frames.is_empty() {
                all.push(file_anim(Anim::timed(name, frames, durations, !is_once), None));
            }
        }
        return all;
    }
    // A still image is an animation only on request, and only if it is cut into steps or has a time of its own.
    if frames == 1 && tags.is_empty() {
        let Some(name) = untagged.clone() else { return Vec::new() };
        if names.len() > 1 {
            return vec![file_anim(Anim::new(name, names.to_vec()), None)];
        }
    }
    if pieces.cuts_frames_apart() {
        return Vec::new();
    }
    // A named slice may be absent from some frames.
    let mut name_of_frame = vec![None; frames];
    for (piece, name) in pieces.iter().zip(names) {
        name_of_frame[piece.frame] = Some(name);
    }
    let anim = |name: String, steps: &[usize], looping: bool| {
        let step = |&frame: &usize| Some((name_of_frame.get(frame).copied()??.clone(), *durations.get(frame)?));
        let (frames, durations): (Vec<String>, Vec<u32>) = steps.iter().filter_map(step).unzip();
        (!frames.is_empty()).then(|| Anim::timed(name, frames, durations, looping))
    };
    if tags.is_empty() {
        let all = anim(untagged.unwrap_or_else(|| whole.name.clone()), &Vec::from_iter(0..frames), !plays_once);
        return Vec::from_iter(all.map(|all| file_anim(all, None)));
    }

    let mut all = Vec::new();
    for (name, (index, is_once)) in choose(tags.iter().map(|tag| &tag.name).collect()) {
        let (steps, looping) = (&tags[index].steps, tags[index].looping && !is_once);
        let mut in_order = steps.clone();
        in_order.sort_unstable();
        in_order.dedup();
        let forward = (in_order != *steps).then(|| anim(name.clone(), &in_order, looping)).flatten();
        all.extend(anim(name, steps, looping).map(|anim| file_anim(anim, forward.map(Box::new))));
    }
    all
}

/// A repeat is numbered from 2, passing over any name that another tag has.
fn number_repeats(names: &mut [String]) {
    let written: FxHashSet<String> = names.iter().cloned().collect();
    let mut last_numbers: FxHashMap<String, usize> = FxHashMap::default();
    for name in names {
        let number = last_numbers.entry(name.clone()).or_default();
        *number += 1;
        if *number > 1 {
            while written.contains(&format!("{name}_{number}")) {
                *number += 1;
            }
            *name = format!("{name}_{number}");
        }
    }
}
