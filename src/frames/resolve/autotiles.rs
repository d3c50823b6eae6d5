//! Declares the tiles of autotile maps, and resolves the maps to frames.

use crate::diagnostic::{Code, Diagnostic, Stopped, words};
use crate::frames::context::FramesContext;
use crate::frames::table::FrameSource;
use crate::frames::template::Tile;
use crate::ids::FrameId;
use crate::spec::{TileKind, Tiles};
use crate::syntax::NamePattern;

#[derive(Debug)]
pub struct Autotile {
    pub name: String,
    /// With a kind, `tiles` is indexed by mask.
    pub kind: Option<TileKind>,
    /// Each key with its frame.
    pub tiles: Vec<(String, FrameId)>,
}

/// Declares those frames of each map that no entry has. Any of them that has no art gets the map's template.
pub(super) fn declare_tiles(cx: &mut FramesContext<'_>) -> Result<(), Stopped> {
    let FramesContext { spec, table, finder, report, .. } = cx;
    for autotile in &spec.autotiles {
        let Tiles::Masked { kind, label, frames, template } = &autotile.tiles else { continue };
        table.start_group(label, &autotile.span, false);
        let template = template.as_ref().map(|template| (finder.at_path(&template.file, report), template.place));
        for (frame, mask) in frames.iter().zip(kind.tiles()) {
            let id = match table.named_like(&frame.name) {
                Some(id) => id,
                None => {
                    let file = match template {
                        Some(_) => finder.replacement_for(&frame.name, |_| false, report),
                        None => finder
                            .named_for(&frame.name, |_| false, report)
                            .or_else(|| finder.spare_for(&frame.name, report)),
                    };
                    let source = file.map_or(FrameSource::Placeholder, FrameSource::OwnFile);
                    table.declare(&frame.name, &frame.options, source, None, report)?
                }
            };
            let source = &mut table.frames[id].source;
            if let (Some((file, template)), FrameSource::Placeholder) = (template, &source) {
                let tile = Tile { template, kind: *kind, mask };
                *source = file.map_or(FrameSource::Broken, |file| FrameSource::Tile { file, tile });
            }
        }
    }
    Ok(())
}

pub(super) fn resolve(cx: &mut FramesContext<'_>) -> Vec<Autotile> {
    let mut all = Vec::new();
    for autotile in &cx.spec.autotiles {
        let (kind, tiles) = match &autotile.tiles {
            Tiles::Named(tiles) => {
                let tiles = tiles.iter().filter_map(|(key, frame)| Some((key.clone(), one_frame(frame, cx)?)));
                (None, tiles.collect())
            }
            Tiles::Masked { kind, frames, .. } => {
                let masks: Vec<u8> = kind.tiles().collect();
                let tiles = kind.keys().filter_map(|key| {
                    let frame = &frames[masks.binary_search(&kind.tile_for(key)).ok()?];
                    Some((key.to_string(), cx.table.named_like(&frame.name)?))
                });
                (Some(*kind), tiles.collect())
            }
        };
        all.push(Autotile { name: autotile.name.clone(), kind, tiles });
    }
    all
}

fn one_frame(reference: &NamePattern, cx: &mut FramesContext<'_>) -> Option<FrameId> {
    let frames = cx.look_up(reference, None)?;
    if frames.len() > 1 {
        let message =
            format!("a tile is one frame, but {} matches {}", words::quoted(&reference.to_string()), frames.len());
        let error = Diagnostic::error(Code::InvalidValue, message).at(&reference.span);
        cx.report.push(error.with_help("name the one that is meant"));
    }
    frames.first().copied()
}
