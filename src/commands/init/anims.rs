//! Writes animations, with one entry for neighbours that differ in one word.

use indexmap::IndexMap;

use super::fold::{Folded, escape, fold, split_last};
use super::spec_text::{VarTable, quoted};
use crate::atlas::AtlasAnim;
use crate::syntax::json_lines::row;

/// Stands for the word that varies. No name holds a control character.
const HOLE: &str = "\u{1}";

pub fn lines(anims: &IndexMap<String, AtlasAnim>, vars: &mut VarTable) -> Vec<String> {
    let anims: Vec<(Vec<&str>, &AtlasAnim)> = anims.iter().map(|(name, clip)| (tokens(name), clip)).collect();
    let (mut lines, mut rest) = (Vec::new(), anims.as_slice());
    while let [(name, clip), others @ ..] = rest {
        let varying = others.first().and_then(|next| name.iter().zip(&next.0).position(|(own, other)| own != other));
        let shared = varying.and_then(|at| {
            let first = template(name, clip, at)?;
            let alike = rest.iter().take_while(|other| template(&other.0, other.1, at).as_ref() == Some(&first));
            let values: Vec<&str> = alike.map(|other| other.0[at]).collect();
            (values.len() > 1).then_some((first, values))
        });
        lines.push(match &shared {
            Some(((name, clip), values)) => line(name, clip, &vars.refer_to(values)),
            None => line(&name.concat(), clip, ""),
        });
        rest = &rest[shared.map_or(1, |shared| shared.1.len())..];
    }
    lines
}

fn tokens(mut name: &str) -> Vec<&str> {
    let mut all = Vec::new();
    while !name.is_empty() {
        let (rest, token) = split_last(name);
        all.push(token);
        name = rest;
    }
    all.reverse();
    all
}

/// The animation with a hole for one token of its name, there and wherever its frames have it.
fn template(name: &[&str], clip: &AtlasAnim, at: usize) -> Option<(String, AtlasAnim)> {
    let word = *name.get(at)?;
    let holed =
        |frame: &String| tokens(frame).into_iter().map(|token| if token == word { HOLE } else { token }).collect();
    let name = [&name[..at], &[HOLE], &name[at + 1..]].concat().concat();
    Some((name, AtlasAnim { frames: clip.frames.iter().map(holed).collect(), ..clip.clone() }))
}

/// One member of `anims`, with `var` in each hole.
pub fn line(name: &str, clip: &AtlasAnim, var: &str) -> String {
    let filled = |pattern: String| quoted(&pattern.replace(HOLE, var));
    let mut patterns =
        fold(clip.frames.iter().map(String::as_str)).iter().map(Folded::pattern).map(filled).collect::<Vec<_>>();
    let frames = if patterns.len() == 1 { patterns.remove(0) } else { row(patterns) };
    let durations = clip.durations.as_ref().map(|steps| row(steps.iter().map(u32::to_string)));
    let durations = durations.map(|steps| format!(", \"durations\": {steps}")).unwrap_or_default();
    let once = if clip.looping { "" } else { ", \"loop\": false" };
    format!("{}: {{ \"frames\": {frames}, \"fps\": {}{durations}{once} }},", filled(escape(name)), clip.fps)
}
