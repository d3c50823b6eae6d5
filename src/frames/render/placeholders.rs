//! Tells the placeholder painter what the spec says of each frame.

use indexmap::IndexSet;

use super::plan::Plan;
use super::table::{Draft, Making};
use super::{Anim, Autotile, Studio};
use crate::cache::key_of;
use crate::palette::Colors;
use crate::placeholder::{self, AnimStep, PaletteColors, PlaceholderRequest, TileRole};
use crate::raster::Image;

impl Studio<'_> {
    /// An image for each frame that has no art, and `None` for the others.
    pub(super) fn draw_stand_ins(
        &self,
        drafts: &[Draft],
        plans: &[Plan<'_>],
        anims: &[Anim],
        maps: &[Autotile],
    ) -> Vec<Option<Image>> {
        let is_wanted = |draft: &Draft| matches!(draft.making, Making::Placeholder);
        if !drafts.iter().any(is_wanted) {
            return vec![None; drafts.len()];
        }
        let mut subjects: Vec<PlaceholderRequest<'_>> = (drafts.iter().zip(plans))
            .map(|(draft, plan)| PlaceholderRequest {
                name: &draft.name,
                wanted: is_wanted(draft),
                size: plan.size,
                team: draft.recipe.team == Some(true),
                glyph: draft.recipe.glyph,
                color: draft.recipe.glyph_color,
                background: draft.recipe.glyph_background,
                step: None,
                tile: None,
            })
            .collect();
        add_roles(&mut subjects, anims, maps);
        let inks = inks(&self.spec.palette.colors);
        let key = || key_of(&format!("{subjects:?}{inks:?}"));
        let mut drawn = self.library.memory.stand_ins.get_or(key, || placeholder::draw(&subjects, &inks)).into_iter();
        subjects.iter().map(|subject| if subject.wanted { drawn.next() } else { None }).collect()
    }
}

fn add_roles<'a>(subjects: &mut [PlaceholderRequest<'a>], anims: &'a [Anim], maps: &'a [Autotile]) {
    for anim in anims {
        let different: IndexSet<usize> = anim.frames.iter().copied().collect();
        for (index, &frame) in different.iter().enumerate() {
            subjects[frame].step.get_or_insert(AnimStep { anim: &anim.name, index, count: different.len() });
        }
    }
    for map in maps {
        for (mask, (key, frame)) in map.tiles.iter().enumerate() {
            subjects[*frame].tile.get_or_insert(match map.kind {
                Some(kind) => TileRole::Masked { map: &map.name, kind, mask: kind.tile_for(mask as u8) },
                None => TileRole::Named { map: &map.name, key },
            });
        }
    }
}

fn inks(colors: &Colors) -> PaletteColors<'_> {
    let ramp = Some(colors.ramp()).filter(|ramp| !ramp.is_empty()).unwrap_or_else(|| Colors::default().ramp());
    let visible = colors.shared.iter().filter(|(_, color)| color.is_visible());
    PaletteColors { ramp, shared: visible.map(|(name, color)| (name.as_str(), color.opaque())).collect() }
}
