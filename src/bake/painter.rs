//! Paints single bands of a page, so that the others need not be painted.

use std::ops::Range;

use xxhash_rust::xxh3::Xxh3;

use super::compose::BandItems;
use super::{ArrangedSheet, Channel};
use crate::codec::png::banded::PngFormat;
use crate::ids::ItemId;
use crate::raster::{AlphaMode, Rgba, Size};

/// Its pixels have straight alpha, and are not bled.
pub struct BandPainter<'a> {
    pub size: Size,
    /// Those of each band.
    pub rows: Vec<Range<u32>>,
    sheet: &'a ArrangedSheet,
    channel: Channel<'a>,
    bands: Vec<BandItems>,
}

impl<'a> BandPainter<'a> {
    pub(super) fn new(sheet: &'a ArrangedSheet, page: usize, channel: Channel<'a>) -> Self {
        let size = sheet.layout.pages[page];
        let places = &sheet.layout.places;
        let items: Vec<ItemId> = ItemId::all(places).filter(|&item| places[item].page == page).collect();
        let rows =
            PngFormat::rgba(size).bands(sheet.layout.grid.map_or(1, |grid| grid.pitch.h), sheet.packing.margin.h);
        let bands = BandItems::cut(sheet, size, &items, rows.clone(), AlphaMode::Straight);
        Self { size, rows, sheet, channel, bands }
    }

    /// Bands with the same key have the same pixels, in any sheet.
    pub fn key(&self, band: usize) -> u128 {
        let mut hasher = Xxh3::new();
        hasher.update(&self.size.w.to_le_bytes());
        self.bands[band].in_channel(self.sheet, self.channel).hash_into(&mut hasher);
        hasher.digest128()
    }

    /// Paints onto the band's clear `pixels`.
    pub fn paint(&self, band: usize, pixels: &mut [Rgba]) {
        let rows = pixels.chunks_exact_mut(self.size.w as usize).collect();
        self.bands[band].in_channel(self.sheet, self.channel).paint(rows);
    }
}
