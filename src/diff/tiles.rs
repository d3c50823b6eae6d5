//! Finds the changed tiles of autotile maps, and the neighbours that a game would give them.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use crate::atlas::Atlas;
use crate::raster::{Image, Rgba};
use crate::spec::TileKind;

/// The way to each neighbour, in the order of [`TileKind::compass`].
const COMPASS: [[i32; 2]; 8] = [[0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1]];

type FramesByTile = IndexMap<String, String>;

#[derive(Debug)]
pub struct TileChange {
    pub(super) map: String,
    pub(super) key: String,
    /// The keys of the tile and its neighbours, each with its column and row from -1 to 1.
    pub(super) patch: Vec<(String, [i32; 2])>,
}

/// `changed` names the frames that differ, and `pages` are those of the new base sheet.
pub(super) fn compare([old, new]: [&Atlas; 2], changed: &FxHashSet<&str>, pages: &[Image]) -> Vec<TileChange> {
    let mut changes = Vec::new();
    for (map, tiles) in &new.autotiles {
        let Some(old_tiles) = old.autotiles.get(map) else { continue };
        let mut seen = FxHashSet::default();
        let mut kind = None;
        for (key, frame) in tiles {
            let Some(old_frame) = old_tiles.get(key) else { continue };
            if (old_frame != frame || changed.contains(frame.as_str())) && seen.insert((old_frame, frame)) {
                let patch = match (*kind.get_or_insert_with(|| guess_kind(tiles, new, pages)), key.parse()) {
                    (Some(kind), Ok(mask)) => patch_by_rule(kind, mask),
                    _ => patch_by_order(tiles, key),
                };
                changes.push(TileChange { map: map.clone(), key: key.clone(), patch });
            }
        }
    }
    changes
}

/// An atlas does not name the kind, and two kinds have the same keys. `edge16` is the usual one, so `corner16` is
/// taken only if it gives clearly smoother seams.
fn guess_kind(tiles: &FramesByTile, atlas: &Atlas, pages: &[Image]) -> Option<TileKind> {
    let has_keys_of = |kind: TileKind| kind.keys().all(|mask| tiles.contains_key(&mask.to_string()));
    if has_keys_of(TileKind::Blob47) {
        return Some(TileKind::Blob47);
    }
    if tiles.len() != 16 || !has_keys_of(TileKind::Edge16) {
        return None;
    }
    let cut = |mask: u8| atlas.frames.get(&tiles[&mask.to_string()]).map(|frame| frame.cut_from(&pages[frame.page]));
    let images: Vec<Image> = (0..16).map(cut).collect::<Option<_>>()?;
    let is_by_corners = 4 * roughness(TileKind::Corner16, &images) < 3 * roughness(TileKind::Edge16, &images);
    Some(if is_by_corners { TileKind::Corner16 } else { TileKind::Edge16 })
}

/// The mean difference of colour across the seams of all tiles that may touch. `images` has one for each mask.
fn roughness(kind: TileKind, images: &[Image]) -> u64 {
    let distance = |a: Rgba, b: Rgba| a.0.into_iter().zip(b.0).map(|(a, b)| u64::from(a.abs_diff(b))).sum::<u64>();
    let mut sum = 0;
    let mut seams = 0;
    for (first, a) in (0..).zip(images) {
        for (second, b) in (0..).zip(images) {
            let [_, ne, e, se, s, sw, ..] = kind.compass(first);
            let other = kind.compass(second);
            let [other_n, other_ne, .., other_sw, other_w, other_nw] = other;
            let (is_beside, is_above) = match kind {
                TileKind::Corner16 => ((ne, se) == (other_nw, other_sw), (sw, se) == (other_nw, other_ne)),
                _ => (e && other_w, s && other_n),
            };
            let (w, h) = (a.size().w, a.size().h);
            if is_beside {
                sum += (0..h).map(|y| distance(a.get(w.saturating_sub(1), y), b.get(0, y))).sum::<u64>();
            }
            if is_above {
                sum += (0..w).map(|x| distance(a.get(x, h.saturating_sub(1)), b.get(x, 0))).sum::<u64>();
            }
            seams += u64::from(is_beside) + u64::from(is_above);
        }
    }
    sum / seams.max(1)
}

/// The ground goes on outwards as it is at the tile's own sides and corners.
fn patch_by_rule(kind: TileKind, mask: u8) -> Vec<(String, [i32; 2])> {
    let compass = kind.compass(kind.tile_for(mask));
    let is_filled = |[x, y]: [i32; 2]| {
        COMPASS.iter().position(|&way| way == [x.signum(), y.signum()]).is_none_or(|point| compass[point])
    };
    // In half tiles, since a `corner16` tile looks at its corners, and the others at the middles of their neighbours.
    let (points, reach): (&[usize], i32) = match kind {
        TileKind::Edge16 => (&[0, 2, 4, 6], 2),
        TileKind::Blob47 => (&[0, 1, 2, 3, 4, 5, 6, 7], 2),
        TileKind::Corner16 => (&[1, 3, 5, 7], 1),
    };
    let mask_at = |[x, y]: [i32; 2]| {
        let is_set = |point: usize| is_filled([2 * x + reach * COMPASS[point][0], 2 * y + reach * COMPASS[point][1]]);
        points.iter().rev().fold(0, |mask, &point| mask << 1 | u8::from(is_set(point)))
    };
    let neighbours = COMPASS.into_iter().filter(|&way| kind == TileKind::Corner16 || is_filled(way));
    neighbours.map(|way| (mask_at(way).to_string(), way)).chain([(mask.to_string(), [0, 0])]).collect()
}

/// Only the game knows the rule for named tiles. So, as in the preview, they are in their order, across and down.
fn patch_by_order(tiles: &FramesByTile, key: &str) -> Vec<(String, [i32; 2])> {
    let own = tiles.get_index_of(key).unwrap_or_default();
    let tile_at = |[x, y]: [i32; 2]| {
        let (key, _) = tiles.get_index(own.checked_add_signed((x + y) as isize)?)?;
        Some((key.clone(), [x, y]))
    };
    [[0, 0], [-1, 0], [1, 0], [0, -1], [0, 1]].into_iter().filter_map(tile_at).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(kind: TileKind, mask: u8) -> [String; 3] {
        let patch = patch_by_rule(kind, mask);
        let key = |place| patch.iter().find(|&&(_, at)| at == place).map_or(".", |(key, _)| key.as_str());
        [-1, 0, 1].map(|y| [-1, 0, 1].map(|x| key([x, y])).join(" "))
    }

    #[test]
    fn neighbours_follow_the_rule_of_each_kind() {
        assert_eq!(rows(TileKind::Edge16, 3), [". 5 .", ". 3 10", ". . ."]);
        assert_eq!(rows(TileKind::Blob47, 7), [". 31 255", ". 7 199", ". . ."]);
        assert_eq!(rows(TileKind::Corner16, 1), ["0 3 15", "0 1 9", "0 0 0"]);
    }
}
