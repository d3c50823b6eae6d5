//! Composes, recolours and encodes pages. Nothing here touches the disk.

mod bleed;
mod compose;
mod encoder;
mod given;
mod index;
mod painter;
mod sheet;
#[cfg(any(test, fuzzing))]
pub mod splice_check;
mod splicer;
mod sums;
mod tags;
#[cfg(test)]
mod tests;

pub use encoder::{BandCache, PageImage};
pub use painter::BandPainter;
pub use sheet::{Sheet, SheetFrame};
pub use sums::SumCache;

use std::sync::Arc;

use crate::atlas::Atlas;
use crate::codec::png;
use crate::diagnostic::Diagnostic;
use crate::frames::{ItemsToPack, SheetArt, Variant};
use crate::ids::{FrameId, ItemId};
use crate::layout::{Layout, Lock};
use crate::palette::GivenTable;
use crate::raster::recolor::{ChangeableColors, Changes};
use crate::raster::{AlphaMode, Image, Rect, Rgba, Size, Sprite};
use crate::spec::{OutputPaths, Packing, Settings};
use compose::BandItems;
use given::GivenTables;

/// The art with its layout. Outputs are made from its [`Sheet`], which does not show how it was built.
#[derive(Debug)]
pub struct ArrangedSheet {
    pub name: String,
    pub paths: OutputPaths,
    pub art: SheetArt,
    items: ItemsToPack,
    /// It has a place for each of `items`.
    layout: Layout,
    packing: Packing,
    pub atlas: Atlas,
    /// With `"indexed": FILE`.
    given_tables: Option<GivenTables>,
    /// The few colours that some baked variant may change. Each then looks at only those.
    changeable: ChangeableColors,
    /// For each frame, the first frame that every baked variant treats as it does this one.
    recolored_like: Vec<FrameId>,
    pub kept_sums: Arc<SumCache>,
}

/// Which of a page's or a frame's images is meant.
#[derive(Clone, Copy)]
pub enum Channel<'a> {
    /// In a variant, or as drawn.
    Art(Option<&'a Variant>),
    /// By its index.
    Companion(usize),
}

impl ArrangedSheet {
    pub fn new(settings: &Settings, art: SheetArt, items: ItemsToPack, layout: Layout) -> Self {
        let atlas = Atlas::describe(settings, &art, &items, &layout);
        Self {
            name: settings.name.clone(),
            paths: settings.paths.clone(),
            packing: settings.packing.clone(),
            changeable: Variant::changeable_colors(&art.variants),
            recolored_like: Variant::recolored_like(&art.variants, &art.frames),
            art,
            items,
            layout,
            atlas,
            given_tables: None,
            kept_sums: Arc::default(),
        }
    }

    /// Gives every page this colour table. Fails if the art or a variant does not fit it.
    pub fn use_table(&mut self, table: &GivenTable) -> Result<(), Diagnostic> {
        self.given_tables = Some(GivenTables::new(self, table)?);
        Ok(())
    }

    /// What a stable layout must remember.
    pub fn lock(&self) -> Option<&Lock> {
        self.layout.lock.as_ref()
    }

    fn painted_page<'a>(&'a self, page: usize, pixels_of: &dyn Fn(ItemId) -> (&'a Sprite, Changes)) -> Image {
        let mut image = Image::new(self.layout.pages[page]);
        self.paint_page(page, AlphaMode::Straight, pixels_of, image.pixels_mut());
        image
    }

    fn paint_page<'a>(
        &'a self,
        page: usize,
        alpha: AlphaMode,
        pixels_of: &dyn Fn(ItemId) -> (&'a Sprite, Changes),
        pixels: &mut [Rgba],
    ) {
        let size = self.layout.pages[page];
        let places = &self.layout.places;
        let items: Vec<ItemId> = ItemId::all(places).filter(|&item| places[item].page == page).collect();
        let all_rows = std::iter::once(0..size.h).collect();
        let band = BandItems::cut(self, size, &items, all_rows, alpha).remove(0);
        band.recolored(self, pixels_of).paint(pixels.chunks_exact_mut(size.w as usize).collect());
    }

    /// Whether a PNG has a page's bytes, also in its clear pixels.
    fn is_bled_in(&self, page: usize, channel: Channel<'_>, png: &[u8]) -> bool {
        let mut wanted = vec![Rgba::CLEAR; self.layout.pages[page].area() as usize];
        self.paint_page(page, AlphaMode::Bleed, &|item| self.pixels_of(item, channel), &mut wanted);
        png::decode_keeping_clear_colors(png).is_ok_and(|found| found == bytemuck::cast_slice::<_, u8>(&wanted))
    }

    fn alpha_of(&self, channel: Channel<'_>) -> AlphaMode {
        match (channel, self.atlas.alpha) {
            (Channel::Companion(_), AlphaMode::Premultiplied) => AlphaMode::Straight,
            (_, alpha) => alpha,
        }
    }

    /// An item's pixels in one of its page's images, and the changes to their colours.
    fn pixels_of(&self, item: ItemId, channel: Channel<'_>) -> (&Sprite, Changes) {
        let variant = if let Channel::Art(variant) = channel { variant } else { None };
        (self.sprite_in(item, channel), self.changes(item, variant))
    }

    fn sprite_in(&self, item: ItemId, channel: Channel<'_>) -> &Sprite {
        match channel {
            Channel::Art(_) => self.sprite(item),
            Channel::Companion(index) => &self.items.items[item].companions[index],
        }
    }

    fn changes(&self, item: ItemId, variant: Option<&Variant>) -> Changes {
        let Some(variant) = variant else { return Changes::new() };
        self.changes_to(self.items.items[item].frame, Some(variant), self.changeable_colors(item, variant))
    }

    /// Those of an item's colours that a variant may change, and perhaps others.
    fn changeable_colors(&self, item: ItemId, variant: &Variant) -> &[Rgba] {
        let sprite = self.sprite(item);
        if variant.is_baked { sprite.colors_among(self.changeable) } else { sprite.colors() }
    }

    /// What a page in this variant makes of some of a frame's colours.
    fn changes_to(&self, frame: FrameId, variant: Option<&Variant>, colors: &[Rgba]) -> Changes {
        let Some(variant) = variant.filter(|_| !colors.is_empty()) else { return Changes::new() };
        let by_table = self.given_tables.as_ref().and_then(|tables| tables.changes(variant, colors));
        by_table.unwrap_or_else(|| variant.changes(frame, &self.art.frames[frame], colors))
    }

    fn sprite(&self, item: ItemId) -> &Sprite {
        &self.items.items[item].sprite
    }

    fn extruded_rect(&self, item: ItemId) -> Rect {
        let rect = self.layout.places[item].rect;
        let extrude = self.packing.extrude;
        Size::new(rect.w + 2 * extrude, rect.h + 2 * extrude).at(rect.x - extrude, rect.y - extrude)
    }
}
