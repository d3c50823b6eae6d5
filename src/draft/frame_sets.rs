//! Writes the sets of frames in a draft: its animations and its autotiles.

use indexmap::IndexMap;

use super::fold::{escape, patterns, split_last};
use super::spec_text::{VarTable, option, quoted, wrapped};
use crate::atlas::AtlasAnim;
use crate::spec::TileKind;
use crate::syntax::json_lines::row;

/// Stands for the word that varies. No name holds a control character.
const HOLE: &str = "\u{1}";

/// Neighbours that differ in one word, such as `walk_n` and `walk_s`, share one entry.
pub fn anim_lines(anims: &IndexMap<String, AtlasAnim>, vars: &mut VarTable) -> Vec<String> {
    let anims: Vec<(Vec<&str>, &AtlasAnim)> = anims.iter().map(|(name, anim)| (tokens(name), anim)).collect();
    let mut lines = Vec::new();
    let mut rest = anims.as_slice();
    while let [(name, anim), others @ ..] = rest {
        let mut text = None;
        let mut count = 1;
        if let Some((next_name, _)) = others.first()
            && let Some(at) = name.iter().zip(next_name).position(|(own, next)| own != next)
            && let Some(shared @ (shared_name, shared_anim)) = &template(name, anim, at)
        {
            let alike = rest.iter().take_while(|(name, anim)| template(name, anim, at).as_ref() == Some(shared));
            let values: Vec<&str> = alike.map(|(name, _)| name[at]).collect();
            if values.len() > 1 {
                count = values.len();
                text = Some(anim_line(shared_name, shared_anim, &vars.refer_to(&values)));
            }
        }
        lines.push(text.unwrap_or_else(|| anim_line(&name.concat(), anim, "")));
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
fn anim_line(name: &str, anim: &AtlasAnim, var: &str) -> String {
    let filled = |pattern: String| quoted(&pattern.replace(HOLE, var));
    let mut steps: Vec<String> = patterns(anim.frames.iter().map(String::as_str)).into_iter().map(filled).collect();
    let frames = if steps.len() == 1 { steps.remove(0) } else { row(steps) };
    let mut events: IndexMap<&str, Vec<usize>> = IndexMap::new();
    for event in &anim.events {
        events.entry(&event.name).or_default().push(event.step);
    }
    let options = [
        Some(option("fps", anim.fps)),
        anim.durations.as_ref().map(|steps| option("durations", steps)),
        (!anim.looping).then(|| option("loop", false)),
        (!events.is_empty()).then(|| option("events", events)),
        anim.data.as_ref().map(|data| option("data", data)),
    ];
    let options: String = options.into_iter().flatten().collect();
    format!("{}: {{ \"frames\": {frames}{options} }},", filled(escape(name)))
}

type FramesByTile = IndexMap<String, String>;

/// Each autotile by its kind where one fits, and otherwise tile by tile.
pub fn autotile_lines(autotiles: &IndexMap<String, FramesByTile>) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, tiles) in autotiles {
        let key = quoted(&escape(name));
        // The two kinds of sixteen have the same keys, and give the same atlas.
        let sixteen = if name.contains("corner") { TileKind::Corner16 } else { TileKind::Edge16 };
        let masked = [sixteen, TileKind::Blob47].into_iter().find_map(|kind| Some((kind, mask_pattern(kind, tiles)?)));
        if let Some((kind, pattern)) = masked {
            lines.push(format!("{key}: {{ \"kind\": \"{}\", \"frames\": {} }},", kind.name(), quoted(&pattern)));
            continue;
        }
        let tile = |(key, frame): (&String, &String)| format!("{}: {}", quoted(&escape(key)), quoted(&escape(frame)));
        match wrapped(tiles.iter().map(tile)).as_slice() {
            [only] => lines.push(format!("{key}: {{ \"tiles\": {{ {} }} }},", only.trim_end_matches(','))),
            rows => {
                lines.push(format!("{key}: {{ \"tiles\": {{"));
                lines.extend(rows.iter().map(|row| format!("  {row}")));
                lines.push("} },".to_owned());
            }
        }
    }
    lines
}

/// The pattern with `{mask}` that gives exactly these tiles.
fn mask_pattern(kind: TileKind, tiles: &FramesByTile) -> Option<String> {
    let last = kind.keys().end().to_string();
    let full = tiles.get(&last).filter(|_| tiles.len() == kind.keys().count())?;
    let mut splits = full.match_indices(&last).map(|(at, _)| (&full[..at], &full[at + last.len()..]));
    let (before, after) = splits.find(|(before, after)| {
        kind.keys().all(|key| tiles.get(&key.to_string()) == Some(&format!("{before}{}{after}", kind.tile_for(key))))
    })?;
    Some(format!("{}{{mask}}{}", escape(before), escape(after)))
}
