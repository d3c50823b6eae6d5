//! Writes animations. Neighbours that differ in one word, such as `walk_n` and `walk_s`, share one entry.

use indexmap::IndexMap;

use super::fold::{Folded, escape, fold, split_last};
use super::spec_text::{VarTable, quoted};
use crate::atlas::AtlasAnim;
use crate::syntax::json_lines::row;

/// Stands for the word that varies. No name holds a control character.
const HOLE: &str = "\u{1}";

pub fn lines(anims: &IndexMap<String, AtlasAnim>, vars: &mut VarTable) -> Vec<String> {
    let anims: Vec<(Vec<&str>, &AtlasAnim)> = anims.iter().map(|(name, anim)| (tokens(name), anim)).collect();
    let (mut lines, mut rest) = (Vec::new(), anims.as_slice());
    while let [(name, anim), others @ ..] = rest {
        let (mut text, mut count) = (None, 1);
        if let Some((next_name, _)) = others.first()
            && let Some(at) = name.iter().zip(next_name).position(|(own, next)| own != next)
            && let Some(shared @ (shared_name, shared_anim)) = &template(name, anim, at)
        {
            let alike = rest.iter().take_while(|(name, anim)| template(name, anim, at).as_ref() == Some(shared));
            let values: Vec<&str> = alike.map(|(name, _)| name[at]).collect();
            if values.len() > 1 {
                count = values.len();
                text = Some(line(shared_name, shared_anim, &vars.refer_to(&values)));
            }
        }
        lines.push(text.unwrap_or_else(|| line(&name.concat(), anim, "")));
        rest = &rest[count..];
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
fn template(name: &[&str], anim: &AtlasAnim, at: usize) -> Option<(String, AtlasAnim)> {
    let word = *name.get(at)?;
    let holed =
        |frame: &String| tokens(frame).into_iter().map(|token| if token == word { HOLE } else { token }).collect();
    let name = [&name[..at], &[HOLE], &name[at + 1..]].concat().concat();
    Some((name, AtlasAnim { frames: anim.frames.iter().map(holed).collect(), ..anim.clone() }))
}

/// One member of `anims`, with `var` in each hole.
pub fn line(name: &str, anim: &AtlasAnim, var: &str) -> String {
    let filled = |pattern: String| quoted(&pattern.replace(HOLE, var));
    let mut patterns =
        fold(anim.frames.iter().map(String::as_str)).iter().map(Folded::pattern).map(filled).collect::<Vec<_>>();
    let frames = if patterns.len() == 1 { patterns.remove(0) } else { row(patterns) };
    let durations = anim.durations.as_ref().map(|steps| row(steps.iter().map(u32::to_string)));
    let durations = durations.map(|steps| format!(", \"durations\": {steps}")).unwrap_or_default();
    let once = if anim.looping { "" } else { ", \"loop\": false" };
    format!("{}: {{ \"frames\": {frames}, \"fps\": {}{durations}{once} }},", filled(escape(name)), anim.fps)
}
