//! Drafts animations for runs of numbered files, with as few lines as give exactly those runs.

use indexmap::{IndexMap, IndexSet};

use super::fold::{escape, is_number, split_last};
use super::frame_sets;
use super::spec_text::{VarTable, quoted};
use crate::atlas::AtlasAnim;
use crate::diagnostic::words;
use crate::raster::Size;
use crate::spec::DEFAULT_FPS;
use crate::syntax::name;

/// A longer run is more likely a tile set than an animation.
const LONGEST_RUN: usize = 64;
/// Each capture that is tried reads every name, so only the most promising are.
const MOST_TRIES: usize = 256;
const SEPARATORS: [char; 5] = ['_', '-', ' ', '.', '/'];
/// Words before a number that are no part of the animation's name, as in `orc_run_anim_f0`. Last first.
const FILLERS: [&str; 3] = ["f", "frame", "anim"];

/// A run with one of these words in its name moves. `walks` and `walking` count too.
const MOTIONS: &str = "anim animation attack blink burn burst cast climb crouch dash death die dying explode explosion \
    fall flap flicker fly frame hit hurt idle jump move moving punch roll run running shoot slash sleep smoke spark \
    sparkle spin spinning splash swim swimming swing walk wave";
/// Otherwise, a run with one of these words in its name or its folder's is a set of different things.
const SETS: &str =
    "background bg card decal deco face floor icon item level portrait prop rock ship statue tile tree wall";
/// In a draft, and in a brief one.
const MOST_LINES: [usize; 2] = [12, 6];

pub struct NumberedFrame {
    pub name: String,
    /// `None` if it is no still image, but stands for whatever frames a file has.
    pub size: Option<Size>,
}

/// The frames of each animation, by its name.
type FramesByAnim<'a> = IndexMap<&'a str, Vec<&'a str>>;

/// The animations `<before>{*x}<after>`, each with the frames that start with its name and `joint`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct CapturePattern<'a> {
    before: &'a str,
    after: &'a str,
    joint: &'a str,
}

pub fn anim_lines(files: &[NumberedFrame], is_brief: bool, vars: &mut VarTable) -> Vec<String> {
    let mut runs: IndexMap<&str, Vec<&NumberedFrame>> = IndexMap::new();
    let mut frames = Vec::new();
    for frame in files {
        frames.push(frame.name.clone());
        if frame.size.is_none() {
            // A capture must not take the frames of an animated file.
            frames.push(format!("{}_0", frame.name));
        } else if let Some((name, _)) = split(&frame.name) {
            runs.entry(name).or_default().push(frame);
        }
    }
    let animated: IndexSet<&str> =
        files.iter().filter(|frame| frame.size.is_none()).map(|frame| &*frame.name).collect();
    let mut all = FramesByAnim::new();
    for (name, mut run) in runs {
        run.dedup_by_key(|frame| &frame.name);
        if !animated.contains(name) && is_animation(&run) {
            all.insert(name, run.iter().map(|frame| &*frame.name).collect());
        }
    }
    frames.sort();
    frames.dedup();

    let mut left = all.clone();
    left.retain(|_, run| run.len() > 1);
    let most = MOST_LINES[usize::from(is_brief)];
    let mut lines = Vec::new();
    for pattern in patterns(&left) {
        let Some(names) = pattern.anims(&frames, &all) else { continue };
        if lines.len() < most && names.iter().filter(|name| left.contains_key(*name)).count() > 1 {
            // Those that are gone from `all` stop a later pattern from giving them again.
            all.retain(|name, _| !names.contains(name));
            left.retain(|name, _| !names.contains(name));
            lines.push(pattern.line());
        }
    }
    let anim = |run: Vec<&str>| AtlasAnim::new(run.into_iter().map(str::to_owned).collect(), DEFAULT_FPS);
    let mut listed: IndexMap<_, _> = left.into_iter().map(|(name, run)| (name.to_owned(), anim(run))).collect();
    let mut unlisted = Vec::new();
    if lines.len() + frame_sets::anim_lines(&listed, &mut VarTable::default()).len() > most {
        unlisted.extend(listed.drain(listed.len().min(most - lines.len())..).map(|(name, _)| quoted(&name)));
    }
    lines.extend(frame_sets::anim_lines(&listed, vars));
    if !lines.is_empty() {
        lines.insert(0, "// Runs of numbered files. Remove those that are not animations.".to_owned());
    }
    if !unlisted.is_empty() {
        lines.push(format!("// More runs to add: {}.", words::list(&unlisted, 3)));
    }
    lines
}

/// `walk1 walk2` and `coin_0 coin_1` are, but `ship1 ship2` and `tile_0 tile_1` are different things.
fn is_animation(run: &[&NumberedFrame]) -> bool {
    let numbers: Vec<Option<u64>> = run.iter().map(|frame| split_last(&frame.name).1.parse().ok()).collect();
    let Some(first) = numbers[0].filter(|&first| first <= 1) else { return false };
    let head = split_last(&run[0].name).0;
    let words = words_in(head);
    let is_alike = head.ends_with(SEPARATORS) && run.iter().all(|frame| frame.size == run[0].size);
    run.len() <= LONGEST_RUN
        && numbers.iter().copied().eq((first..).map(Some).take(run.len()))
        && (has_word_of(MOTIONS, &words) || is_alike && !has_word_of(SETS, &words) && run.len() > 1 + first as usize)
}

fn has_word_of(list: &str, words: &[String]) -> bool {
    let is_form_of = |word: &str, known| matches!(word.strip_prefix(known), Some("" | "s" | "ing"));
    words.iter().any(|word| list.split_whitespace().any(|known| is_form_of(word, known)))
}

/// In lower case. A capital starts a word.
fn words_in(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut last = ' ';
    for letter in name.chars() {
        spaced.extend((letter.is_uppercase() && last.is_lowercase()).then_some(' '));
        spaced.push(if letter.is_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
        last = letter;
    }
    spaced.split_whitespace().map(str::to_owned).collect()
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
