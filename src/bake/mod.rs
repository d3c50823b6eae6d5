//! Composes, recolours and encodes pages. Nothing here touches the disk.

mod compose;
mod encoder;
mod index;

pub use encoder::{BandCache, PageEncoder};

use crate::atlas::Atlas;
use crate::codec::png;
use crate::frames::{Art, PackedItems, Variant};
use crate::ids::ItemId;
use crate::layout::Layout;
use crate::raster::recolor::Changes;
use crate::raster::{Image, Rect, Size};
use crate::spec::{Packing, Settings};

/// Art that has its places: all that outputs are made from.
#[derive(Debug)]
pub struct Sheet {
    pub name: String,
    pub art: Art,
    pub items: PackedItems,
    /// It has a place for each of the cutouts' items.
    pub layout: Layout,
    pub packing: Packing,
    pub atlas: Atlas,
}

impl Sheet {
    pub fn new(settings: &Settings, art: Art, items: PackedItems, layout: Layout) -> Self {
        let atlas = Atlas::describe(settings, &art, &items, &layout);
        Self { name: settings.name.clone(), packing: settings.packing.clone(), art, items, layout, atlas }
    }

    pub fn look(&self, name: &str) -> Option<&Variant> {
        self.art.variants.iter().find(|look| look.name == name)
    }

    /// One whole page, in a look or as drawn.
    pub fn page_image(&self, page: usize, look: Option<&Variant>) -> Image {
        let size = self.layout.pages[page];
        let items = ItemId::all(&self.layout.places).filter(|&item| self.layout.places[item].page == page);
        let strip = compose::BandItems { rows: 0..size.h, items: items.collect() };
        let mut image = Image::new(size);
        strip
            .recolored(self, |item| self.changes(item, look))
            .paint(image.pixels_mut().chunks_exact_mut(size.w as usize).collect());
        image
    }

    /// Whether a PNG has the pixels of the image that is called `file`.
    pub fn has_pixels(&self, file: &str, png: &[u8]) -> bool {
        self.atlas.pages.iter().enumerate().any(|(page, described)| {
            let image = described.images().find(|&(_, name)| name == file);
            image.is_some_and(|(variant, _)| self.page_is(page, variant.and_then(|name| self.look(name)), png))
        })
    }

    fn page_is(&self, page: usize, look: Option<&Variant>, png: &[u8]) -> bool {
        png::size(png).is_ok_and(|size| size == self.layout.pages[page])
            && png::decode(png).is_ok_and(|image| image == self.page_image(page, look))
    }

    fn changes(&self, item: ItemId, look: Option<&Variant>) -> Changes {
        let stored = &self.items.items[item];
        look.map(|look| look.changes(stored.frame, &self.art.frames[stored.frame], stored.sprite.colors()))
            .unwrap_or_default()
    }

    /// An item's rectangle with its extrusion.
    fn footprint(&self, item: ItemId) -> Rect {
        let (rect, extrude) = (self.layout.places[item].rect, self.packing.extrude);
        Size::new(rect.w + 2 * extrude, rect.h + 2 * extrude).at(rect.x - extrude, rect.y - extrude)
    }
}
