//! Resolves autotile maps to frames.

use super::Studio;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::spec::{TileKind, Tiles};
use crate::syntax::Wildcard;

#[derive(Debug)]
pub struct Autotile {
    pub name: String,
    /// With a kind, `tiles` is indexed by mask.
    pub kind: Option<TileKind>,
    pub tiles: Vec<(String, usize)>,
}

impl Studio<'_> {
    pub(super) fn resolve_maps(&mut self) -> Vec<Autotile> {
        let mut maps = Vec::new();
        for map in &self.spec.autotiles {
            let (kind, tiles) = match &map.tiles {
                Tiles::Named(tiles) => (
                    None,
                    tiles.iter().filter_map(|(key, frame)| Some((key.clone(), self.resolve_one(frame)?))).collect(),
                ),
                Tiles::Masked { kind, frames, .. } => {
                    let masks: Vec<u8> = kind.tiles().collect();
                    let tiles = kind.keys().filter_map(|key| {
                        let frame = &frames[masks.binary_search(&kind.tile_for(key)).ok()?];
                        Some((key.to_string(), self.roster.named_like(&frame.name)?))
                    });
                    (Some(*kind), tiles.collect())
                }
            };
            maps.push(Autotile { name: map.name.clone(), kind, tiles });
        }
        maps
    }

    fn resolve_one(&mut self, reference: &Wildcard) -> Option<usize> {
        let frames = self.resolve(std::slice::from_ref(reference))?;
        if frames.len() > 1 {
            let message =
                format!("a tile is one frame, but {} matches {}", words::quoted(&reference.to_string()), frames.len());
            self.report.push(
                Diagnostic::error(Code::InvalidValue, message)
                    .at(&reference.span)
                    .with_help("name the one that is meant"),
            );
        }
        frames.first().copied()
    }
}
