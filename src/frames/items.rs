//! What is actually stored on the sheet: each frame, perhaps trimmed, and perhaps shared with its equals.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3;

use super::Art;
use crate::raster::{Rect, Rgba, Size, Sprite};

#[derive(Debug)]
pub struct PackedItems {
    pub items: Vec<PackedItem>,
    /// For each frame: its index in `items`, and if it is trimmed, the item's offset in it and its whole size.
    pub of_frame: Vec<(usize, Option<Rect>)>,
}

#[derive(Debug)]
pub struct PackedItem {
    /// The first frame that it stands for.
    pub frame: usize,
    pub sprite: Arc<Sprite>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dedupe {
    Never,
    /// Only within one animation, so that sharing forces no two onto one page.
    WithinAnims,
    Always,
}

impl PackedItems {
    pub fn new(art: &Art, trim: bool, dedupe: Dedupe) -> Self {
        let cut = |index: usize| {
            let (sprite, trim) = if trim { trimmed(art, index) } else { (Arc::clone(&art.frames[index].sprite), None) };
            let identity = (dedupe != Dedupe::Never).then(|| identity(art, index, &sprite));
            (sprite, trim, identity)
        };
        let cut: Vec<_> = (0..art.frames.len()).into_par_iter().map(cut).collect();
        let mut anim_of = vec![None; cut.len()];
        for (index, anim) in art.anims.iter().enumerate().filter(|_| dedupe == Dedupe::WithinAnims) {
            anim.frames.iter().for_each(|&frame| anim_of[frame] = Some(index));
        }

        let (mut items, mut seen) = (Vec::new(), FxHashMap::default());
        let of_frame = cut.into_iter().enumerate().map(|(frame, (sprite, trim, identity))| {
            let item =
                identity.map_or(items.len(), |identity| *seen.entry((identity, anim_of[frame])).or_insert(items.len()));
            if item == items.len() {
                items.push(PackedItem { frame, sprite });
            }
            (item, trim)
        });
        Self { of_frame: of_frame.collect(), items }
    }
}

fn trimmed(art: &Art, index: usize) -> (Arc<Sprite>, Option<Rect>) {
    let frame = &art.frames[index];
    let image = &frame.sprite.image;
    let paints_the_clear = art.variants.iter().any(|look| look.changes(index, frame, &[Rgba::CLEAR]).len() == 1);
    let bounds = image.visible_bounds().unwrap_or(Size::square(1).at(0, 0));
    if paints_the_clear || bounds.size() == image.size() {
        return (Arc::clone(&frame.sprite), None);
    }
    (Sprite::new(image.cropped(bounds)), Some(image.size().at(bounds.x, bounds.y)))
}

/// Equal for frames whose stored pixels are equal in every look.
fn identity(art: &Art, index: usize, sprite: &Sprite) -> u128 {
    let mut hasher = Xxh3::new();
    hasher.update(&sprite.fingerprint.to_le_bytes());
    for look in &art.variants {
        let changes = look.changes(index, &art.frames[index], sprite.colors());
        hasher.update(&changes.len().to_le_bytes());
        changes.iter().for_each(|&(from, to)| hasher.update(bytemuck::cast_slice(&[from, to])));
    }
    hasher.digest128()
}
