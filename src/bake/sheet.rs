//! All that exports, the preview, `diff` and the library's users see of a sheet.

use std::sync::Arc;

use super::{ArrangedSheet, BandPainter, Channel, PageImage};
use crate::atlas::{Atlas, AtlasFrame};
use crate::diagnostic::Diagnostic;
use crate::frames::{Anim, Autotile, GroupStatus, Variant};
use crate::ids::FrameId;
use crate::raster::recolor::Changes;
use crate::raster::{Image, Rgba, Size};
use crate::source::SourceFile;
use crate::spec::OutputPaths;

/// A read-only view of a built sheet. Its images have straight alpha, and are not bled.
#[derive(Clone, Copy)]
pub struct Sheet<'a> {
    pub name: &'a str,
    pub paths: &'a OutputPaths,
    pub atlas: &'a Atlas,
    /// Each of these is from the spec.
    pub margin: Size,
    pub padding: Size,
    pub extrude: u32,
    arranged: &'a ArrangedSheet,
}

/// A frame, with its place on the sheet and its geometry.
#[derive(Clone, Copy)]
pub struct SheetFrame<'a> {
    pub id: FrameId,
    pub name: &'a str,
    pub place: &'a AtlasFrame,
}

impl ArrangedSheet {
    pub fn view(&self) -> Sheet<'_> {
        let Self { name, paths, atlas, packing, .. } = self;
        Sheet {
            name,
            paths,
            atlas,
            margin: packing.margin,
            padding: packing.padding,
            extrude: packing.extrude,
            arranged: self,
        }
    }
}

impl<'a> Sheet<'a> {
    /// The same sheet with an atlas from [`Atlas::seen_from`].
    pub fn with_atlas(self, atlas: &'a Atlas) -> Self {
        Self { atlas, ..self }
    }

    pub fn frame(self, id: FrameId) -> SheetFrame<'a> {
        SheetFrame { id, name: &self.arranged.art.frames[id].name, place: &self.atlas.frames[id.index()] }
    }

    pub fn frame_named(self, name: &str) -> Option<FrameId> {
        self.atlas.frames.get_index_of(name).map(FrameId::new)
    }

    /// In the spec's order.
    pub fn frames(self) -> impl Iterator<Item = SheetFrame<'a>> + Clone {
        self.arranged.art.frame_ids().map(move |id| self.frame(id))
    }

    /// Of the frames that share a place, only the first.
    pub fn stored_frames(self) -> impl Iterator<Item = FrameId> {
        self.arranged.items.items.iter().map(|item| item.frame)
    }

    pub fn anims(self) -> &'a [Anim] {
        &self.arranged.art.anims
    }

    /// The frame of each step. There is at least one.
    pub fn steps(self, anim: &Anim) -> Vec<SheetFrame<'a>> {
        anim.frames.iter().map(|&id| self.frame(id)).collect()
    }

    pub fn autotiles(self) -> &'a [Autotile] {
        &self.arranged.art.autotiles
    }

    /// From one cell's corner to the next one's. A tight sheet has no cells.
    pub fn pitch(self) -> Option<Size> {
        self.arranged.layout.grid.map(|grid| grid.pitch)
    }

    /// The teams and variants that have pages.
    pub fn variants(self) -> &'a [Variant] {
        &self.arranged.art.variants
    }

    /// Those, and any others that exports ask for, in the palette's order.
    pub fn all_variants(self) -> &'a [Arc<Variant>] {
        &self.arranged.art.export_variants
    }

    pub fn companions(self) -> &'a [String] {
        &self.arranged.art.companions
    }

    /// The variant or the companion of this name. `None` asks for the art as drawn.
    pub fn channel(self, name: Option<&str>) -> Option<Channel<'a>> {
        let Some(name) = name else { return Some(Channel::Art(None)) };
        if let Some(index) = self.companions().iter().position(|companion| companion == name) {
            return Some(Channel::Companion(index));
        }
        let variant = self.all_variants().iter().find(|variant| variant.name == name)?;
        Some(Channel::Art(Some(variant)))
    }

    /// Each colour of a frame as drawn, once.
    pub fn colors(self, frame: FrameId) -> &'a [Rgba] {
        self.arranged.art.frames[frame].sprite.colors()
    }

    /// What a variant does to those colours, in their order.
    pub fn changes(self, id: FrameId, variant: Option<&Variant>) -> Changes {
        let frame = &self.arranged.art.frames[id];
        variant.map(|variant| variant.changes(id, frame, self.colors(id))).unwrap_or_default()
    }

    /// A frame at its full size.
    pub fn frame_pixels(self, id: FrameId, channel: Channel<'_>) -> Image {
        let frame = &self.arranged.art.frames[id];
        match channel {
            Channel::Art(variant) => frame.sprite.image.recolored(&self.changes(id, variant)),
            Channel::Companion(index) => frame.companions[index].image.recolored(&Changes::new()),
        }
    }

    pub fn page_pixels(self, page: usize, channel: Channel<'_>) -> Image {
        self.arranged.painted_page(page, &|item| self.arranged.pixels_of(item, channel))
    }

    /// The same, a band at a time.
    pub fn page_bands(self, page: usize, channel: Channel<'a>) -> BandPainter<'a> {
        BandPainter::new(self.arranged, page, channel)
    }

    /// A page with some changes to the colours of each of [`Sheet::stored_frames`].
    pub fn recolored_page(self, page: usize, changes: &dyn Fn(FrameId) -> Changes) -> Image {
        let items = &self.arranged.items.items;
        self.arranged.painted_page(page, &|item| (&items[item].sprite, changes(items[item].frame)))
    }

    /// The PNGs of the pages, as `pack` writes them.
    pub fn page_images(self) -> Result<Vec<PageImage<'a>>, Diagnostic> {
        self.arranged.page_images()
    }

    /// The files that a frame's pixels come from, the lowest layer first.
    pub fn files_of(self, frame: FrameId) -> impl Iterator<Item = &'a SourceFile> {
        let art = &self.arranged.art;
        let frame = &art.frames[frame];
        frame.file.iter().chain(&frame.upper_layers).map(|&file| &art.sources.files[file])
    }

    pub fn is_placeholder(self, frame: FrameId) -> bool {
        self.arranged.art.frames[frame].is_placeholder
    }

    /// Whether it waits for a file of its own.
    pub fn is_wanted(self, frame: FrameId) -> bool {
        self.arranged.art.frames[frame].is_wanted
    }

    /// Whether it has `"team": false`.
    pub fn ignores_teams(self, frame: FrameId) -> bool {
        self.arranged.art.frames[frame].team == Some(false)
    }

    /// The artist's to-do list.
    pub fn status(self) -> Vec<GroupStatus> {
        self.arranged.art.status()
    }
}

impl SheetFrame<'_> {
    /// The pivot in whole pixels from the top left of the whole frame.
    pub fn rounded_pivot(self) -> Option<[i64; 2]> {
        Some(self.place.pivot_pixels()?.map(|at| at.round() as i64))
    }
}
