//! Tells the `placeholder` module what the spec says of each frame.

use indexmap::IndexSet;

use super::plan::FramePlan;
use crate::cache::{Cache, key_of};
use crate::frames::resolve::Resolved;
use crate::frames::table::{Declaration, FrameSource};
use crate::ids::FrameId;
use crate::palette::Colors;
use crate::placeholder::{self, AnimStep, PaletteColors, PlaceholderRequest, TileRole};
use crate::raster::Image;
use crate::spec::Spec;

/// An image for each frame that has no art, and `None` for the others.
pub(super) fn draw(
    spec: &Spec,
    resolved: &Resolved,
    plans: &[FramePlan<'_>],
    cache: &Cache<Vec<Image>>,
) -> Vec<Option<Image>> {
    let frames = &resolved.table.frames;
    let is_wanted = |frame: &Declaration| matches!(frame.source, FrameSource::Placeholder);
    if !frames.iter().any(is_wanted) {
        return vec![None; frames.len()];
    }
    let requests = frames.iter().zip(plans).map(|(frame, plan)| PlaceholderRequest {
        name: &frame.name,
        wanted: is_wanted(frame),
        size: plan.shape.size,
        team: frame.options.team == Some(true),
        glyph: frame.options.glyph,
        color: frame.options.glyph_color,
        background: frame.options.glyph_background,
        step: None,
        tile: None,
    });
    let mut requests: Vec<PlaceholderRequest<'_>> = requests.collect();
    add_roles(&mut requests, resolved);
    let colors = palette_colors(&spec.palette.colors);
    let mut drawn =
        cache.get_or(|| key_of(&(&requests, &colors)), || placeholder::draw(&requests, &colors)).into_iter();
    requests.iter().map(|request| if request.wanted { drawn.next() } else { None }).collect()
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
