//! Composes, recolours and encodes pages. Nothing here touches the disk.

mod compose;
mod encoder;
mod given;
mod index;
#[cfg(test)]
mod tests;

pub use encoder::{BandCache, PageEncoder};

use crate::atlas::Atlas;
use crate::codec::png;
use crate::diagnostic::Diagnostic;
use crate::frames::{FramesAndAnims, ItemsToPack, Variant};
use crate::ids::ItemId;
use crate::layout::Layout;
use crate::palette::GivenTable;
use crate::raster::recolor::Changes;
use crate::raster::{Image, Rect, Size, Sprite};
use crate::spec::{Packing, Settings};
use given::GivenTables;

/// The art with its layout. Every output is made from this.
#[derive(Debug)]
pub struct ArrangedSheet {
    pub name: String,
    pub art: FramesAndAnims,
    pub items: ItemsToPack,
    /// It has a place for each of `items`.
    pub layout: Layout,
    pub packing: Packing,
    pub atlas: Atlas,
    /// With `"indexed": FILE`.
    given_tables: Option<GivenTables>,
}

impl ArrangedSheet {
    pub fn new(settings: &Settings, art: FramesAndAnims, items: ItemsToPack, layout: Layout) -> Self {
        let atlas = Atlas::describe(settings, &art, &items, &layout);
        Self {
            name: settings.name.clone(),
            packing: settings.packing.clone(),
            art,
            items,
            layout,
            atlas,
            given_tables: None,
        }
    }

    /// Gives every page this colour table. Fails if the art or a variant does not fit it.
    pub fn use_table(&mut self, table: &GivenTable) -> Result<(), Diagnostic> {
        self.given_tables = Some(GivenTables::new(self, table)?);
        Ok(())
    }

    pub fn variant(&self, name: &str) -> Option<&Variant> {
        self.art.variants.iter().find(|variant| variant.name == name)
    }

    /// One whole page, in a variant or as drawn.
    pub fn page_image(&self, page: usize, variant: Option<&Variant>) -> Image {
        self.recolored_page(page, |item| self.changes(item, variant))
    }

    /// One whole page of the companion with this index.
    pub fn companion_image(&self, page: usize, companion: usize) -> Image {
        self.painted_page(page, |item| (&self.items.items[item].companions[companion], Changes::new()))
    }

    /// One whole page, with some changes to each item's colours.
    pub fn recolored_page(&self, page: usize, changes: impl Fn(ItemId) -> Changes) -> Image {
        self.painted_page(page, |item| (self.sprite(item), changes(item)))
    }

    fn painted_page<'a>(&'a self, page: usize, pixels_of: impl Fn(ItemId) -> (&'a Sprite, Changes)) -> Image {
        let size = self.layout.pages[page];
        let items = ItemId::all(&self.layout.places).filter(|&item| self.layout.places[item].page == page);
        let band = compose::BandItems { rows: 0..size.h, items: items.collect() };
        let mut image = Image::new(size);
        let rows = image.pixels_mut().chunks_exact_mut(size.w as usize).collect();
        band.recolored(self, pixels_of).paint(rows);
        image
    }

    /// Whether a PNG has the pixels of the image that is called `file`.
    pub fn has_pixels(&self, file: &str, png: &[u8]) -> bool {
        self.atlas.pages.iter().enumerate().any(|(page, described)| {
            let image = described.images().find(|&(_, name)| name == file);
            image.is_some_and(|(variant, _)| self.page_equals(page, variant.and_then(|name| self.variant(name)), png))
        })
    }

    fn page_equals(&self, page: usize, variant: Option<&Variant>, png: &[u8]) -> bool {
        png::size(png).is_ok_and(|size| size == self.layout.pages[page])
            && png::decode(png).is_ok_and(|image| image == self.page_image(page, variant))
    }

    fn changes(&self, item: ItemId, variant: Option<&Variant>) -> Changes {
        let Some(variant) = variant else { return Changes::new() };
        let stored = &self.items.items[item];
        let by_table = self.given_tables.as_ref().and_then(|tables| tables.changes(variant, stored.sprite.colors()));
        by_table
            .unwrap_or_else(|| variant.changes(stored.frame, &self.art.frames[stored.frame], stored.sprite.colors()))
    }

    fn sprite(&self, item: ItemId) -> &Sprite {
        &self.items.items[item].sprite
    }

    fn extruded_rect(&self, item: ItemId) -> Rect {
        let (rect, extrude) = (self.layout.places[item].rect, self.packing.extrude);
        Size::new(rect.w + 2 * extrude, rect.h + 2 * extrude).at(rect.x - extrude, rect.y - extrude)
    }
}
