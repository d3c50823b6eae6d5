//! What is stored on the sheet: each frame, perhaps trimmed, and perhaps shared with equal frames.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3;

use super::SheetArt;
use crate::ids::{FrameId, ItemId};
use crate::parallel;
use crate::raster::{Rect, Rgba, Size, Sprite};
use crate::spec::NORMAL_MAP;

#[derive(Debug)]
pub struct ItemsToPack {
    pub items: Vec<ItemToPack>,
    /// One for each frame.
    pub of_frame: Vec<StoredFrame>,
}

#[derive(Debug)]
pub struct ItemToPack {
    /// The first frame that it stands for.
    pub frame: FrameId,
    pub sprite: Arc<Sprite>,
    /// The frame's companions, cut to the same rectangle.
    pub companions: Vec<Arc<Sprite>>,
}

#[derive(Clone, Copy, Debug)]
pub struct StoredFrame {
    pub item: ItemId,
    /// If the frame is trimmed: the item's offset in it, and its whole size.
    pub trim: Option<Rect>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dedupe {
    Never,
    /// Only within one animation, so that sharing forces no two animations onto one page.
    WithinAnims,
    Always,
}

impl ItemsToPack {
    pub fn new(art: &SheetArt, trim: bool, dedupe: Dedupe) -> Self {
        let prepare = |frame: FrameId| {
            let (sprite, trim) = if trim { trimmed(art, frame) } else { (Arc::clone(&art.frames[frame].sprite), None) };
            let cut = |whole: &Arc<Sprite>| match trim {
                Some(trim) => Sprite::new(whole.image.cropped(sprite.image.size().at(trim.x, trim.y))),
                None => Arc::clone(whole),
            };
            let companions = art.frames[frame].companions.iter().map(cut).collect();
            let stored = ItemToPack { frame, sprite, companions };
            let fingerprint = (dedupe != Dedupe::Never).then(|| fingerprint(art, &stored));
            (stored, trim, fingerprint)
        };
        let prepared = parallel::map(art.frame_ids(), prepare);
        let mut anim_of = vec![None; prepared.len()];
        if dedupe == Dedupe::WithinAnims {
            for (index, anim) in art.anims.iter().enumerate() {
                for &frame in &anim.frames {
                    anim_of[frame] = Some(index);
                }
            }
        }

        let mut items = Vec::new();
        let mut of_frame = Vec::new();
        let mut seen = FxHashMap::default();
        for (frame, (stored, trim, fingerprint)) in art.frame_ids().zip(prepared) {
            let next = ItemId::new(items.len());
            // Frames that have their places already share only a place that is the same.
            let place = art.drawn_image.as_ref().map(|image| [image.rects[frame].x, image.rects[frame].y]);
            let item = fingerprint.map_or(next, |pixels| *seen.entry((pixels, anim_of[frame], place)).or_insert(next));
            if item == next {
                items.push(stored);
            }
            of_frame.push(StoredFrame { item, trim });
        }
        Self { items, of_frame }
    }
}

fn trimmed(art: &SheetArt, id: FrameId) -> (Arc<Sprite>, Option<Rect>) {
    let frame = &art.frames[id];
    let image = &frame.sprite.image;
    let paints_clear_pixels = art.variants.iter().any(|variant| !variant.changes(id, frame, &[Rgba::CLEAR]).is_empty());
    // A glow may reach past its art. A normal map means nothing there, and is often filled to its edges.
    let companions = art.companions.iter().zip(&frame.companions).filter(|(name, _)| *name != NORMAL_MAP);
    let shown = companions.map(|(_, companion)| &companion.image).chain([image]);
    let bounds = shown.filter_map(|image| image.visible_bounds()).reduce(Rect::around);
    let bounds = bounds.unwrap_or(Size::square(1).at(0, 0));
    // Engines misplace the borders of a nine-slice that is trimmed.
    if frame.geometry.nine_slice.is_some() || paints_clear_pixels || bounds.size() == image.size() {
        return (Arc::clone(&frame.sprite), None);
    }
    (frame.sprite.moved(|image| image.cropped(bounds)), Some(image.size().at(bounds.x, bounds.y)))
}

/// Equal for frames whose stored pixels are equal in every variant and every companion.
fn fingerprint(art: &SheetArt, &ItemToPack { frame, ref sprite, ref companions }: &ItemToPack) -> u128 {
    let mut hasher = Xxh3::new();
    for image in [sprite].into_iter().chain(companions) {
        hasher.update(&image.fingerprint.to_le_bytes());
    }
    // An export's index sheet has this layout too, so its variants count.
    for variant in &art.export_variants {
        let changes = variant.changes(frame, &art.frames[frame], sprite.colors());
        hasher.update(&changes.len().to_le_bytes());
        for (from, to) in changes {
            hasher.update(bytemuck::cast_slice(&[from, to]));
        }
    }
    hasher.digest128()
}
