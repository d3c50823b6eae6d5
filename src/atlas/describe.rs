//! The atlas of some art in some layout.

use super::{Atlas, AtlasAnim, AtlasFrame, Page, names};
use crate::frames::{Art, PackedItems};
use crate::ids::FrameId;
use crate::layout::{Layout, Place};
use crate::spec::Settings;

impl Atlas {
    pub fn describe(settings: &Settings, art: &Art, items: &PackedItems, layout: &Layout) -> Self {
        let sheet = &settings.name;
        let name = |&frame: &FrameId| art.frames[frame].name.clone();
        let regions = items.of_frame.iter().zip(&art.frames).map(|(stored, frame)| {
            let Place { page, rect } = layout.places[stored.item];
            AtlasFrame { page, rect, trim: stored.trim, geometry: frame.geometry.clone() }
        });
        let anims = art.anims.iter().map(|anim| {
            let frames = anim.frames.iter().map(name).collect();
            (
                anim.name.clone(),
                AtlasAnim { frames, fps: anim.fps, durations: anim.durations.clone(), looping: anim.looping },
            )
        });
        let autotiles = art
            .autotiles
            .iter()
            .map(|map| (map.name.clone(), map.tiles.iter().map(|(key, frame)| (key.clone(), name(frame))).collect()));
        let pages: Vec<Page> = (layout.pages.iter().enumerate())
            .map(|(page, &size)| {
                let variants = art
                    .variants
                    .iter()
                    .map(|look| (look.name.clone(), names::file(sheet, page, Some(&look.name), "png")));
                Page { image: names::file(sheet, page, None, "png"), size, variants: variants.collect() }
            })
            .collect();
        Self {
            cell: Some(art.default_size.cell),
            indexed: settings.indexed,
            frames: art.frames.iter().map(|frame| frame.name.clone()).zip(regions).collect(),
            anims: anims.collect(),
            autotiles: autotiles.collect(),
            placeholders: art.placeholders().map(|frame| frame.name.clone()).collect(),
            files: pages.iter().flat_map(Page::images).map(|(_, file)| file.to_owned()).collect(),
            pages,
        }
    }
}
