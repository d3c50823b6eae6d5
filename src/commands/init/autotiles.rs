//! Writes autotiles: by kind where one fits, and otherwise tile by tile.

use indexmap::IndexMap;

use super::fold::escape;
use super::spec_text::{quoted, wrapped};
use crate::spec::TileKind;

type Tiles = IndexMap<String, String>;

pub fn lines(autotiles: &IndexMap<String, Tiles>) -> Vec<String> {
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
fn mask_pattern(kind: TileKind, tiles: &Tiles) -> Option<String> {
    let last = kind.keys().end().to_string();
    let full = tiles.get(&last).filter(|_| tiles.len() == kind.keys().count())?;
    let mut splits = full.match_indices(&last).map(|(at, _)| (&full[..at], &full[at + last.len()..]));
    let (before, after) = splits.find(|(before, after)| {
        kind.keys().all(|key| tiles.get(&key.to_string()) == Some(&format!("{before}{}{after}", kind.tile_for(key))))
    })?;
    Some(format!("{}{{mask}}{}", escape(before), escape(after)))
}
