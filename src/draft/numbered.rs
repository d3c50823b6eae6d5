//! Drafts animations for runs of numbered files, with as few lines as give exactly those runs.

use indexmap::{IndexMap, IndexSet};

use super::fold::{escape, is_number, split_last};
use super::frame_sets;
use super::spec_text::{VarTable, quoted};
use crate::atlas::AtlasAnim;
use crate::spec::DEFAULT_FPS;
use crate::syntax::name;

/// A longer run is more likely a tile set than an animation.
const LONGEST_RUN: usize = 64;
/// Each capture that is tried reads every name, so only the most promising are.
const MOST_TRIES: usize = 256;
const SEPARATORS: [char; 5] = ['_', '-', ' ', '.', '/'];
/// Words before a number that are no part of the animation's name, as in `orc_run_anim_f0`. Last first.
const FILLERS: [&str; 3] = ["f", "frame", "anim"];

/// The frames of each animation, by its name.
type FramesByAnim<'a> = IndexMap<&'a str, Vec<&'a str>>;

/// The animations `<before>{*x}<after>`, each with the frames that start with its name and `joint`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct CapturePattern<'a> {
    before: &'a str,
    after: &'a str,
    joint: &'a str,
}

/// `files` has each file's frame name, and whether the file is a still image.
pub fn anim_lines(files: &[(&str, bool)], vars: &mut VarTable) -> Vec<String> {
    let mut all = FramesByAnim::new();
    let mut frames = Vec::new();
    for &(frame, is_still) in files {
        frames.push(frame.to_owned());
        if !is_still {
            // A capture must not take the frames of an animated file.
            frames.push(format!("{frame}_0"));
        } else if let Some((name, _)) = split(frame) {
            all.entry(name).or_default().push(frame);
        }
    }
    let animated: IndexSet<&str> = files.iter().filter(|(_, is_still)| !is_still).map(|&(name, _)| name).collect();
    all.retain(|name, run| {
        run.dedup();
        run.len() <= LONGEST_RUN && !animated.contains(name)
    });
    frames.sort();
    frames.dedup();

    let mut left = all.clone();
    left.retain(|_, run| run.len() > 1);
    let mut lines = Vec::new();
    for pattern in patterns(&left) {
        let Some(names) = pattern.anims(&frames, &all) else { continue };
        if names.iter().filter(|name| left.contains_key(*name)).count() > 1 {
            // Those that are gone from `all` stop a later pattern from giving them again.
            all.retain(|name, _| !names.contains(name));
            left.retain(|name, _| !names.contains(name));
            lines.push(pattern.line());
        }
    }
    let anim = |run: Vec<&str>| AtlasAnim::new(run.into_iter().map(str::to_owned).collect(), DEFAULT_FPS);
    lines.extend(frame_sets::anim_lines(
        &left.into_iter().map(|(name, run)| (name.to_owned(), anim(run))).collect(),
        vars,
    ));
    if !lines.is_empty() {
        lines.insert(0, "// Runs of numbered files. Remove those that are not animations.".to_owned());
    }
    lines
}

/// `orc_run` and `_f` for `orc_run_f0`: the animation's name, and what joins it to the number.
fn split(frame: &str) -> Option<(&str, &str)> {
    let (head, number) = split_last(frame);
    let mut name = head.trim_end_matches(SEPARATORS);
    for filler in FILLERS {
        if let Some(rest) = name.strip_suffix(filler).filter(|rest| rest.ends_with(SEPARATORS)) {
            name = rest.trim_end_matches(SEPARATORS);
        }
    }
    (is_number(number) && !name.is_empty()).then(|| (name, &head[name.len()..]))
}

/// The patterns that several runs fit, those with the most runs first.
fn patterns<'a>(runs: &FramesByAnim<'a>) -> Vec<CapturePattern<'a>> {
    let mut counts: IndexMap<CapturePattern<'a>, usize> = IndexMap::new();
    for (name, run) in runs {
        let Some((_, joint)) = split(run[0]) else { continue };
        let folder = name.rfind('/').map_or(0, |slash| slash + 1);
        let first_word = name[folder..].find(SEPARATORS).map_or(folder, |end| folder + end + 1);
        let last_word = name[folder..].rfind(SEPARATORS).map_or(name.len(), |start| folder + start);
        let parts =
            [(0, name.len()), (folder, name.len()), (first_word, name.len()), (0, last_word), (folder, last_word)];
        for (start, end) in IndexSet::from(parts) {
            let pattern = CapturePattern { before: &name[..start], after: &name[end..], joint };
            // With no text before the number, nothing tells the capture where to end.
            if !(pattern.after.is_empty() && joint.is_empty()) {
                *counts.entry(pattern).or_default() += 1;
            }
        }
    }
    counts.retain(|_, count| *count > 1);
    counts.sort_by(|_, a, _, b| b.cmp(a));
    counts.into_keys().take(MOST_TRIES).collect()
}

impl CapturePattern<'_> {
    /// The animations that it gives. `None` unless each is one of `runs`, whole and in order. `frames` is sorted.
    fn anims<'r>(&self, frames: &[String], runs: &FramesByAnim<'r>) -> Option<IndexSet<&'r str>> {
        let starting = |start: &str| {
            let later = &frames[frames.partition_point(|frame| frame.as_str() < start)..];
            &later[..later.partition_point(|frame| frame.starts_with(start))]
        };
        let mut names = IndexSet::new();
        let end = format!("{}{}", self.after, self.joint);
        for frame in starting(self.before) {
            let Some(length) = frame[self.before.len()..].rfind(&end) else { continue };
            let (&name, run) = runs.get_key_value(&frame[..self.before.len() + length + self.after.len()])?;
            if names.insert(name) {
                let mut steps: Vec<&str> =
                    starting(&format!("{name}{}", self.joint)).iter().map(String::as_str).collect();
                steps.sort_by(|a, b| name::natural_order(a, b));
                if steps != *run {
                    return None;
                }
            }
        }
        Some(names)
    }

    fn line(&self) -> String {
        let key = format!("{}{{*x}}{}", escape(self.before), escape(self.after));
        let frames = format!("{key}{}*", escape(self.joint));
        format!("{}: {{ \"frames\": {}, \"fps\": {DEFAULT_FPS} }},", quoted(&key), quoted(&frames))
    }
}
