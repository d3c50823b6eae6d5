//! Paints some rows of a page from the items that cross them.

use std::ops::Range;

use xxhash_rust::xxh3::Xxh3;

use super::ArrangedSheet;
use super::bleed::UnbledRows;
use crate::ids::ItemId;
use crate::raster::recolor::{Changes, recolor};
use crate::raster::{Rect, Rgba, Size, Sprite};

/// Some rows of a page, and the items that decide their pixels.
pub(super) struct BandItems {
    pub rows: Range<u32>,
    /// If the band is bled: its rows, and those beside them whose colours can bleed in.
    bleed_area: Option<Rect>,
    pub items: Vec<ItemId>,
}

/// A band in one variant, or of one companion.
pub(super) struct RecoloredBand<'a> {
    sheet: &'a ArrangedSheet,
    band: &'a BandItems,
    /// For each of the band's items.
    sprites: Vec<(&'a Sprite, Changes)>,
}

impl BandItems {
    /// Cuts a page into bands of the given rows.
    pub fn cut(sheet: &ArrangedSheet, page: Size, items: &[ItemId], rows: Vec<Range<u32>>, bleeds: bool) -> Vec<Self> {
        let empty = |rows: Range<u32>| {
            let (top, bottom) = (rows.start.saturating_sub(1), page.h.min(rows.end + 1));
            Self { rows, bleed_area: bleeds.then(|| Size::new(page.w, bottom - top).at(0, top)), items: Vec::new() }
        };
        let mut bands: Vec<Self> = rows.into_iter().map(empty).collect();
        for &item in items {
            let rect = sheet.extruded_rect(item);
            let first = bands.partition_point(|band| band.painted_rows().end <= rect.y);
            for band in bands[first..].iter_mut().take_while(|band| band.painted_rows().start < rect.bottom()) {
                band.items.push(item);
            }
        }
        bands
    }

    pub fn recolored<'a, 's: 'a>(
        &'a self,
        sheet: &'a ArrangedSheet,
        pixels_of: impl Fn(ItemId) -> (&'s Sprite, Changes),
    ) -> RecoloredBand<'a> {
        RecoloredBand { sheet, band: self, sprites: self.items.iter().map(|&item| pixels_of(item)).collect() }
    }

    fn painted_rows(&self) -> Range<u32> {
        self.bleed_area.map_or(self.rows.clone(), |area| area.y..area.bottom())
    }
}

impl RecoloredBand<'_> {
    pub fn height(&self) -> usize {
        self.band.rows.len()
    }

    /// Hashes all that decides the pixels, so that equal bands are found without painting them.
    pub fn hash_into(&self, hasher: &mut Xxh3) {
        let bleeds = self.band.bleed_area.is_some().into();
        hasher.update(bytemuck::cast_slice(&[self.height() as u32, self.sheet.packing.extrude, bleeds]));
        for (&item, (sprite, changes)) in self.band.items.iter().zip(&self.sprites) {
            let rect = self.sheet.layout.places[item].rect;
            hasher.update(&sprite.fingerprint.to_le_bytes());
            let y_in_band = rect.y.wrapping_sub(self.band.rows.start);
            hasher.update(bytemuck::cast_slice(&[rect.x, y_in_band, changes.len() as u32]));
            for &(from, to) in changes {
                hasher.update(bytemuck::cast_slice(&[from, to]));
            }
        }
    }

    /// Paints onto clear rows.
    pub fn paint(&self, mut rows: Vec<&mut [Rgba]>) {
        let Some(area) = self.band.bleed_area else { return self.paint_items(rows) };
        let mut art = vec![Rgba::CLEAR; area.size().area() as usize];
        self.paint_items(art.chunks_exact_mut(area.w as usize).collect());
        let frames = self.band.items.iter().map(|&item| self.sheet.extruded_rect(item));
        UnbledRows { area, art: &art, colors: &art }.bleed(frames, self.band.rows.start, &mut rows);
    }

    fn paint_items(&self, mut rows: Vec<&mut [Rgba]>) {
        let (band, extrude) = (self.band.painted_rows(), self.sheet.packing.extrude as usize);
        let mut recolored = Vec::new();
        for (&item, (sprite, changes)) in self.band.items.iter().zip(&self.sprites) {
            let (rect, outer) = (self.sheet.layout.places[item].rect, self.sheet.extruded_rect(item));
            let (top, bottom, width) = (outer.y.max(band.start), outer.bottom().min(band.end), rect.w as usize);
            // Extruded rows repeat the nearest real one.
            let start_of = |y: u32| (y.clamp(rect.y, rect.bottom() - 1) - rect.y) as usize * width;
            let mut pixels = &sprite.image.pixels()[start_of(top)..start_of(bottom - 1) + width];
            if !changes.is_empty() {
                recolored.resize(pixels.len(), Rgba::CLEAR);
                recolor(pixels, changes, &mut recolored);
                pixels = &recolored;
            }
            for y in top..bottom {
                let source = &pixels[start_of(y) - start_of(top)..][..width];
                let row = &mut rows[(y - band.start) as usize][outer.x as usize..outer.right() as usize];
                row[extrude..][..width].copy_from_slice(source);
                row[..extrude].fill(source[0]);
                row[extrude + width..].fill(source[width - 1]);
            }
        }
    }
}
