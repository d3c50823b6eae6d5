//! Numbers the bytes that a variant changes in a band. Variants that change the same colours get the same numbers.

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_128;

use crate::raster::recolor::Changes;
use crate::raster::{AlphaMode, Rgba};

pub(super) struct BandTags {
    /// For each of the band's items: each colour that changes, with the tags of its four bytes.
    pub of_items: Vec<Changes>,
    /// What the variant stores for each tag.
    pub byte_of_tag: [u8; 256],
    /// A hash of `of_items`.
    pub key: u128,
}

impl BandTags {
    /// `None` if the variant changes nothing, or is better compressed by itself. Only its own changes decide that, so
    /// its file never depends on which other variants there are.
    pub fn new<'a>(changes_of_items: impl Iterator<Item = &'a Changes>, alpha: AlphaMode) -> Option<Self> {
        // A colour has several entries if `team`, `only` or `except` gives it several results.
        let mut tags_of: FxHashMap<(Rgba, Rgba), Rgba> = FxHashMap::default();
        let mut of_items = Vec::new();
        let mut byte_of_tag = [0; 256];
        let mut last_tag = 0_u8;
        let mut hashed = Vec::new();
        for changes in changes_of_items {
            let mut tagged = Changes::with_capacity(changes.len());
            for &(from, to) in changes {
                let tags = tags_of.entry((from, to)).or_default();
                if *tags == Rgba::CLEAR {
                    let stored = if alpha == AlphaMode::Premultiplied { to.premultiplied() } else { to };
                    let channels = if from.alpha() == to.alpha() { 3 } else { 4 };
                    for (tag, byte) in tags.0.iter_mut().zip(stored.0).take(channels) {
                        last_tag = last_tag.checked_add(1)?;
                        (*tag, byte_of_tag[usize::from(last_tag)]) = (last_tag, byte);
                    }
                }
                tagged.push((from, *tags));
                hashed.extend([of_items.len() as u32, from.bits(), tags.bits()]);
            }
            of_items.push(tagged);
        }
        // Which pixels bleed depends on which are visible.
        let moves_bleed =
            alpha == AlphaMode::Bleed && tags_of.keys().any(|(from, to)| from.is_visible() != to.is_visible());
        // Merged colours make new repeats, which only a new search finds.
        let results: FxHashSet<Rgba> = tags_of.keys().map(|&(_, to)| to).collect();
        if moves_bleed || 2 * results.len() <= tags_of.len() {
            return None;
        }
        Some(Self { of_items, byte_of_tag, key: xxh3_128(bytemuck::cast_slice(&hashed)) })
    }
}
