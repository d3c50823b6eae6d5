//! Tells the placeholder painter what the spec says of each frame.

use std::sync::Arc;

use indexmap::IndexSet;

use super::placeholder::{self, Inks, Step, Subject, Tile};
use super::roster::Draft;
use super::{Anim, Sprite, Studio, TileMap};
use crate::palette::Colors;
use crate::pixels::Size;

impl Studio<'_> {
    /// Fills each gap in `sprites`.
    pub(super) fn draw_stand_ins(
        &self,
        drafts: &[Draft],
        sprites: &mut [Option<Arc<Sprite>>],
        cell: Size,
        anims: &[Anim],
        maps: &[TileMap],
    ) {
        if sprites.iter().all(Option::is_some) {
            return;
        }
        let mut subjects: Vec<Subject<'_>> = (drafts.iter().zip(&*sprites))
            .map(|(draft, sprite)| Subject {
                name: &draft.name,
                wanted: sprite.is_none(),
                size: cell,
                team: draft.recipe.team == Some(true),
                glyph: draft.recipe.glyph,
                color: draft.recipe.glyph_color,
                step: None,
                tile: None,
            })
            .collect();
        add_roles(&mut subjects, anims, maps);
        let drawn = placeholder::draw(&subjects, &inks(&self.spec.palette.colors));
        for (gap, image) in sprites.iter_mut().filter(|sprite| sprite.is_none()).zip(drawn) {
            *gap = Some(Sprite::new(image));
        }
    }
}

fn add_roles<'a>(subjects: &mut [Subject<'a>], anims: &'a [Anim], maps: &'a [TileMap]) {
    for anim in anims {
        let different: IndexSet<usize> = anim.frames.iter().copied().collect();
        for (index, &frame) in different.iter().enumerate() {
            subjects[frame].step.get_or_insert(Step { anim: &anim.name, index, count: different.len() });
        }
    }
    for map in maps {
        for (mask, (key, frame)) in map.tiles.iter().enumerate() {
            subjects[*frame].tile.get_or_insert(match map.kind {
                Some(kind) => Tile::Masked { map: &map.name, kind, mask: kind.tile_for(mask as u8) },
                None => Tile::Named { map: &map.name, key },
            });
        }
    }
}

fn inks(colors: &Colors) -> Inks<'_> {
    let ramp = Some(colors.ramp()).filter(|ramp| !ramp.is_empty()).unwrap_or_else(|| Colors::default().ramp());
    let visible = colors.shared.iter().filter(|(_, color)| color.is_visible());
    Inks { ramp, shared: visible.map(|(name, color)| (name.as_str(), color.opaque())).collect() }
}
