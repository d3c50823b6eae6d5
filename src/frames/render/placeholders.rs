//! Tells the `placeholder` module what the spec says of each frame.

use std::sync::Arc;

use indexmap::IndexSet;

use super::recipe::{Art, FramePlan, FrameRecipe};
use crate::cache::{Cache, key_of};
use crate::frames::resolve::Resolved;
use crate::ids::FrameId;
use crate::palette::Colors;
use crate::parallel;
use crate::placeholder::{self, AnimStep, PaletteColors, PlaceholderRequest, TileRole};
use crate::raster::Sprite;
use crate::spec::Spec;

/// A drawing for each frame that has no art.
pub(super) fn draw(
    spec: &Spec,
    resolved: &Resolved,
    plans: &[FramePlan<'_>],
    cache: &Cache<Vec<Arc<Sprite>>>,
) -> Vec<(FrameId, Arc<Sprite>)> {
    let is_wanted = |recipe: &FrameRecipe<'_>| matches!(recipe.art, Art::Placeholder);
    if !plans.iter().any(|plan| is_wanted(&plan.recipe)) {
        return Vec::new();
    }
    let requests = plans.iter().map(|FramePlan { frame, recipe, .. }| PlaceholderRequest {
        name: &frame.name,
        wanted: is_wanted(recipe),
        size: recipe.fit.size,
        team: frame.team(None) == Some(true),
        glyph: frame.options.glyph,
        color: frame.options.glyph_color,
        background: frame.options.glyph_background,
        step: None,
        tile: None,
    });
    let mut requests: Vec<PlaceholderRequest<'_>> = requests.collect();
    add_roles(&mut requests, resolved);
    let colors = palette_colors(&spec.palette.colors);
    let draw = || parallel::map(placeholder::draw(&requests, &colors), Sprite::new);
    let drawn = cache.get_or(|| key_of(&(&requests, &colors)), draw);
    FrameId::all(&requests).filter(|&frame| requests[frame].wanted).zip(drawn).collect()
}

/// Gives each frame its place in the first animation that plays it, and in the first autotile map that holds it.
fn add_roles<'a>(requests: &mut [PlaceholderRequest<'a>], resolved: &'a Resolved) {
    for anim in &resolved.anims {
        let different: IndexSet<FrameId> = anim.frames.iter().copied().collect();
        for (index, &frame) in different.iter().enumerate() {
            requests[frame].step.get_or_insert(AnimStep { anim: &anim.name, index, count: different.len() });
        }
    }
    for autotile in &resolved.autotiles {
        for (mask, (key, frame)) in autotile.tiles.iter().enumerate() {
            requests[*frame].tile.get_or_insert(match autotile.kind {
                Some(kind) => TileRole::Masked { map: &autotile.name, kind, mask: kind.tile_for(mask as u8) },
                None => TileRole::Named { map: &autotile.name, key },
            });
        }
    }
}

fn palette_colors(colors: &Colors) -> PaletteColors<'_> {
    let ramp = Some(colors.ramp()).filter(|ramp| !ramp.is_empty()).unwrap_or_else(|| Colors::default().ramp());
    let visible = colors.shared.iter().filter(|(_, color)| color.is_visible());
    PaletteColors { ramp, shared: visible.map(|(name, color)| (name.as_str(), color.opaque())).collect() }
}
