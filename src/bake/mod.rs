//! Composes, recolours and encodes pages. Nothing here touches the disk.

mod band_cache;
mod bleed;
mod compose;
mod encoder;
mod given;
mod index;
#[cfg(any(test, fuzzing))]
pub mod splice_check;
mod splicer;
mod tags;
#[cfg(test)]
mod tests;

pub use band_cache::BandCache;
pub use encoder::PageEncoder;

use crate::atlas::Atlas;
use crate::codec::png;
use crate::diagnostic::Diagnostic;
use crate::frames::{ItemsToPack, SheetArt, Variant};
use crate::ids::ItemId;
use crate::layout::Layout;
use crate::palette::GivenTable;
use crate::raster::recolor::{ChangeableColors, Changes};
use crate::raster::{AlphaMode, Image, Rect, Rgba, Size, Sprite};
use crate::spec::{Packing, Settings};
use compose::BandItems;
use given::GivenTables;

/// The art with its layout. Every output is made from this.
#[derive(Debug)]
pub struct ArrangedSheet {
    pub name: String,
    pub art: SheetArt,
    pub items: ItemsToPack,
    /// It has a place for each of `items`.
    pub layout: Layout,
    pub packing: Packing,
    pub atlas: Atlas,
    /// With `"indexed": FILE`.
    given_tables: Option<GivenTables>,
    /// The few colours that some baked variant may change. Each then looks at only those.
    changeable: ChangeableColors,
}

/// Which of a page's images is meant.
#[derive(Clone, Copy)]
enum ImageOfPage<'a> {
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
            packing: settings.packing.clone(),
            changeable: Variant::changeable_colors(&art.variants),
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

    /// One whole page, in a variant or as drawn. Its alpha is straight, and it is not bled.
    pub fn page_image(&self, page: usize, variant: Option<&Variant>) -> Image {
        self.recolored_page(page, |item| self.changes(item, variant))
    }

    /// One whole page of the companion with this index.
    pub fn companion_image(&self, page: usize, companion: usize) -> Image {
        self.painted_page(page, |item| self.pixels_of(item, ImageOfPage::Companion(companion)))
    }

    /// One whole page, with some changes to each item's colours.
    pub fn recolored_page(&self, page: usize, changes: impl Fn(ItemId) -> Changes) -> Image {
        self.painted_page(page, |item| (self.sprite(item), changes(item)))
    }

    fn painted_page<'a>(&'a self, page: usize, pixels_of: impl Fn(ItemId) -> (&'a Sprite, Changes)) -> Image {
        let mut image = Image::new(self.layout.pages[page]);
        self.paint_page(page, AlphaMode::Straight, pixels_of, image.pixels_mut());
        image
    }

    fn paint_page<'a>(
        &'a self,
        page: usize,
        alpha: AlphaMode,
        pixels_of: impl Fn(ItemId) -> (&'a Sprite, Changes),
        pixels: &mut [Rgba],
    ) {
        let (size, places) = (self.layout.pages[page], &self.layout.places);
        let items: Vec<ItemId> = ItemId::all(places).filter(|&item| places[item].page == page).collect();
        let all_rows = std::iter::once(0..size.h).collect();
        let band = BandItems::cut(self, size, &items, all_rows, alpha).remove(0);
        band.recolored(self, pixels_of).paint(pixels.chunks_exact_mut(size.w as usize).collect());
    }

    /// Whether a PNG has the pixels of the image that is called `file`.
    pub fn has_pixels(&self, file: &str, png: &[u8]) -> bool {
        let is_held = |page| {
            let mut images = self.art_images(page).chain(self.companion_images(page));
            images.any(|(name, image)| name == file && self.page_equals(page, image, png))
        };
        (0..self.atlas.pages.len()).any(is_held)
    }

    /// A page's base image and its variants, each with its file's name.
    fn art_images(&self, page: usize) -> impl Iterator<Item = (&str, ImageOfPage<'_>)> {
        let variants = [None].into_iter().chain(self.art.variants.iter().map(Some));
        self.atlas.pages[page].images().map(|(_, file)| file).zip(variants.map(ImageOfPage::Art))
    }

    fn companion_images(&self, page: usize) -> impl Iterator<Item = (&str, ImageOfPage<'_>)> {
        self.atlas.pages[page].companions.values().map(String::as_str).zip((0..).map(ImageOfPage::Companion))
    }

    fn page_equals(&self, page: usize, image: ImageOfPage<'_>, png: &[u8]) -> bool {
        let size = self.layout.pages[page];
        if !png::size(png).is_ok_and(|found| found == size) {
            return false;
        }
        let mut wanted = vec![Rgba::CLEAR; size.area() as usize];
        self.paint_page(page, self.alpha_of(image), |item| self.pixels_of(item, image), &mut wanted);
        if self.atlas.alpha == AlphaMode::Bleed {
            png::decode_keeping_clear_colors(png).is_ok_and(|found| found == bytemuck::cast_slice::<_, u8>(&wanted))
        } else {
            png::decode(png).is_ok_and(|found| found.pixels() == wanted)
        }
    }

    fn alpha_of(&self, image: ImageOfPage<'_>) -> AlphaMode {
        match (image, self.atlas.alpha) {
            (ImageOfPage::Companion(_), AlphaMode::Premultiplied) => AlphaMode::Straight,
            (_, alpha) => alpha,
        }
    }

    /// An item's pixels in one of its page's images, and the changes to their colours.
    fn pixels_of(&self, item: ItemId, image: ImageOfPage<'_>) -> (&Sprite, Changes) {
        match image {
            ImageOfPage::Art(variant) => (self.sprite(item), self.changes(item, variant)),
            ImageOfPage::Companion(index) => (&self.items.items[item].companions[index], Changes::new()),
        }
    }

    fn changes(&self, item: ItemId, variant: Option<&Variant>) -> Changes {
        let Some(variant) = variant else { return Changes::new() };
        let stored = &self.items.items[item];
        if let Some(tables) = &self.given_tables
            && let Some(changes) = tables.changes(variant, stored.sprite.colors())
        {
            return changes;
        }
        let colors =
            if variant.is_baked { stored.sprite.colors_among(self.changeable) } else { stored.sprite.colors() };
        if colors.is_empty() {
            Changes::new()
        } else {
            variant.changes(stored.frame, &self.art.frames[stored.frame], colors)
        }
    }

    fn sprite(&self, item: ItemId) -> &Sprite {
        &self.items.items[item].sprite
    }

    fn extruded_rect(&self, item: ItemId) -> Rect {
        let (rect, extrude) = (self.layout.places[item].rect, self.packing.extrude);
        Size::new(rect.w + 2 * extrude, rect.h + 2 * extrude).at(rect.x - extrude, rect.y - extrude)
    }
}
