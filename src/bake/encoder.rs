//! Encodes each page in each variant, and tells whether an existing file already holds it.

use std::cell::LazyCell;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::compose::{BandItems, RecoloredBand};
use super::index::{ColorTable, colors_of};
use super::{ArrangedSheet, ImageOfPage};
use crate::cache::{Builds, Cache};
use crate::codec::png::banded::{Band, Checksum, EncodedPng, PngFormat};
use crate::diagnostic::Diagnostic;
use crate::ids::ItemId;
use crate::progress::Progress;
use crate::raster::Rgba;

/// Enough bands to keep every core busy. Only the images of this many bands are in memory at a time.
const BANDS_AT_A_TIME: usize = 64;
/// One image is read or written while the other's bands keep the cores busy.
const FEWEST_IMAGES_AT_A_TIME: usize = 2;

pub struct PageEncoder<'a> {
    pub sheet: &'a ArrangedSheet,
    pub cache: &'a BandCache,
    pub progress: &'a Progress,
}

/// One PNG to make.
pub struct PageImage<'a> {
    pub file: &'a str,
    encoder: &'a PageEncoder<'a>,
    page: usize,
    image: ImageOfPage<'a>,
    bands: &'a [BandItems],
    table: Option<ColorTable>,
    format: PngFormat,
}

impl PageEncoder<'_> {
    /// Runs `work` on every PNG: those of [`PageEncoder::each_image`], and then each page's companions.
    pub fn each_file<T: Send>(
        &self,
        stage: &'static str,
        work: impl Fn(&PageImage<'_>) -> Result<T, Diagnostic> + Sync,
    ) -> Result<Vec<T>, Diagnostic> {
        let mut results = self.each_image(stage, &work)?;
        if self.sheet.art.companions.is_empty() {
            return Ok(results);
        }
        self.start(stage, self.sheet.art.companions.len());
        for (page, items) in self.items_by_page().iter().enumerate() {
            // A companion is never indexed: a normal map has too many colours.
            let format = PngFormat::rgba(self.sheet.layout.pages[page]);
            let bands = &self.bands(&format, items);
            for (file, image) in self.sheet.companion_images(page) {
                let format = format.clone();
                results.push(work(&PageImage { file, encoder: self, page, image, bands, table: None, format })?);
                self.cache.retain(|_| false);
            }
        }
        Ok(results)
    }

    /// Runs `work` on each page in each variant, a few at a time in parallel. The results are in the atlas's order.
    pub fn each_image<T: Send>(
        &self,
        stage: &'static str,
        work: impl Fn(&PageImage<'_>) -> Result<T, Diagnostic> + Sync,
    ) -> Result<Vec<T>, Diagnostic> {
        let ArrangedSheet { art, atlas, .. } = self.sheet;
        self.start(stage, 1 + art.variants.len());
        let mut results = Vec::new();
        for (page, (described, items)) in atlas.pages.iter().zip(&self.items_by_page()).enumerate() {
            let table = |variant, file| atlas.indexed.then(|| ColorTable::new(self.sheet, page, items, variant, file));
            let format = |table: &Option<ColorTable>| PngFormat {
                size: described.size,
                palette: table.as_ref().map(|table| table.colors.clone()),
            };
            let base_table = table(None, &described.image).transpose()?;
            let bands = &self.bands(&format(&base_table), items);
            let page_image = |file, image, table| {
                let format = format(&table);
                PageImage { file, encoder: self, page, image, bands, table, format }
            };

            // Variants share the bands that they do not change. Only those stay in the cache, which bounds the memory.
            let base = page_image(&described.image, ImageOfPage::Art(None), base_table.clone());
            let shared: FxHashSet<u128> = bands.par_iter().map(|band| base.key(&base.recolored(band))).collect();
            let files: Vec<_> = self.sheet.art_images(page).collect();
            for some in files.chunks(BANDS_AT_A_TIME.div_ceil(bands.len()).max(FEWEST_IMAGES_AT_A_TIME)) {
                let done = some.par_iter().map(|&(file, image)| match image {
                    ImageOfPage::Art(variant @ Some(_)) => {
                        work(&page_image(file, image, table(variant.zip(base_table.as_ref()), file).transpose()?))
                    }
                    _ => work(&base),
                });
                // All are collected first, so that the error is the first in order and not the first in time.
                for result in done.collect::<Vec<_>>() {
                    results.push(result?);
                }
                self.cache.retain(|key| shared.contains(&key));
            }
        }
        Ok(results)
    }

    fn start(&self, stage: &'static str, images_of_a_page: usize) {
        let rows: usize = self.sheet.layout.pages.iter().map(|page| page.h as usize).sum();
        self.progress.start(stage, rows * images_of_a_page);
    }

    fn items_by_page(&self) -> Vec<Vec<ItemId>> {
        let layout = &self.sheet.layout;
        let mut items = vec![Vec::new(); layout.pages.len()];
        for item in ItemId::all(&layout.places) {
            items[layout.places[item].page].push(item);
        }
        items
    }

    fn bands(&self, format: &PngFormat, items: &[ItemId]) -> Vec<BandItems> {
        let sheet = self.sheet;
        let rows = format.bands(sheet.layout.grid.map_or(1, |grid| grid.pitch.h), sheet.packing.margin.h);
        BandItems::cut(sheet, format.size, items, rows, sheet.bleeds())
    }
}

impl PageImage<'_> {
    /// The PNG, or `None` if `old` already holds its pixels. Bands of `old` that are still right are kept.
    pub fn encode<'o>(&'o self, old: Option<&'o [u8]>) -> Option<EncodedPng<'o>> {
        let old_bands = old.and_then(|old| self.split(old));
        if old_bands.is_none() && old.is_some_and(|old| self.decodes_to(old)) {
            return None;
        }
        let old_band = |index: usize| old_bands.as_ref().map(|bands| bands[index]);
        let band = |(index, items)| self.band(items, old_band(index), true);
        let bands = self.bands.par_iter().enumerate().filter_map(band).collect();
        let png = EncodedPng { format: &self.format, bands };
        (!old.is_some_and(|old| png.equals(old))).then_some(png)
    }

    /// Whether `old` holds the PNG's pixels. Compresses nothing.
    pub fn is_held_by(&self, old: &[u8]) -> bool {
        let Some(old_bands) = self.split(old) else { return self.decodes_to(old) };
        let bands = self.bands.par_iter().zip(old_bands).map(|(items, old)| self.band(items, Some(old), false));
        bands.collect::<Option<_>>().is_some_and(|bands| EncodedPng { format: &self.format, bands }.equals(old))
    }

    fn split<'o>(&self, old: &'o [u8]) -> Option<Vec<&'o [u8]>> {
        self.format.split(old).filter(|bands| bands.len() == self.bands.len())
    }

    /// The slow comparison, for a file that another program has encoded anew.
    fn decodes_to(&self, old: &[u8]) -> bool {
        let sheet = self.encoder.sheet;
        let is_equal = match (&sheet.given_tables, self.image) {
            (Some(tables), ImageOfPage::Art(variant)) => tables.page_equals(sheet, self.page, variant, old),
            _ => sheet.page_equals(self.page, self.image, old),
        };
        self.encoder.progress.advance(if is_equal { self.format.size.h as usize } else { 0 });
        is_equal
    }

    /// On an indexed page, each colour is "recoloured" to its index in the first byte.
    fn recolored<'s>(&'s self, band: &'s BandItems) -> RecoloredBand<'s> {
        let sheet = self.encoder.sheet;
        band.recolored(sheet, |item| match (&self.table, self.image) {
            (Some(table), ImageOfPage::Art(variant)) => {
                let colors = colors_of(sheet, item, variant.filter(|_| !table.is_shared)).into_iter();
                let to_indexes = colors.map(|(from, to)| (from, Rgba::from_bits(table.indexes[&to].into())));
                (sheet.sprite(item), to_indexes.collect())
            }
            _ => sheet.stored_pixels(item, self.image),
        })
    }

    fn gap_index(&self) -> u8 {
        self.table.as_ref().map_or(0, |table| table.gap_index)
    }

    fn paint(&self, recolored: &RecoloredBand<'_>, mut rows: Vec<&mut [Rgba]>) {
        if self.gap_index() != 0 {
            for row in &mut rows {
                row.fill(Rgba::from_bits(self.gap_index().into()));
            }
        }
        recolored.paint(rows);
    }

    fn key(&self, recolored: &RecoloredBand<'_>) -> u128 {
        let mut hasher = Xxh3::new();
        let format = &self.format;
        hasher.update(bytemuck::cast_slice(&[format.size.w, format.is_large().into(), format.bits_per_pixel()]));
        hasher.update(&[self.gap_index()]);
        recolored.hash_into(&mut hasher);
        hasher.digest128()
    }

    /// The old band if it is right, or else a new one if `may_compress`.
    fn band<'o>(&self, items: &BandItems, old: Option<&'o [u8]>, may_compress: bool) -> Option<Arc<Band<'o>>> {
        let recolored = self.recolored(items);
        let key = self.key(&recolored);
        let cached = self.encoder.cache.bands.get_or(|| key, Arc::default);
        let scanlines =
            LazyCell::new(|| self.format.scanlines(recolored.height(), |rows| self.paint(&recolored, rows)));
        let kept = old.and_then(|old| {
            let hash = xxh3_128(old);
            let compressed = cached.compressed.get().filter(|band| *band.deflated == *old).map(|band| band.checksum);
            let checksum = match (compressed, cached.adopted.get()) {
                (Some(checksum), _) => checksum,
                (None, Some(&(known, checksum))) if known == hash => checksum,
                _ => Band::adopt(old, &scanlines)?.checksum,
            };
            cached.adopted.get_or_init(|| (hash, checksum));
            Some(Arc::new(Band { deflated: old.into(), checksum }))
        });
        let compressed = || Arc::clone(cached.compressed.get_or_init(|| Arc::new(self.format.compress(&scanlines))));
        let band = if kept.is_none() && may_compress { Some(compressed()) } else { kept };
        self.encoder.progress.advance(recolored.height());
        band
    }
}

/// Remembers bands by what is in them, so that equal ones are compressed, or checked, once.
#[derive(Debug)]
pub struct BandCache {
    bands: Cache<Arc<CachedBand>>,
    /// Whether every band is kept for a next build. If not, memory does not grow with the number of variants.
    is_persistent: bool,
}

/// A band of an old file is never stored as `compressed`, or its bytes could be copied into another file.
#[derive(Debug, Default)]
struct CachedBand {
    compressed: OnceLock<Arc<Band<'static>>>,
    /// The hash of a band of an existing file that was found to hold these pixels.
    adopted: OnceLock<(u128, Checksum)>,
}

impl Default for BandCache {
    fn default() -> Self {
        Self { bands: Cache::persistent(), is_persistent: false }
    }
}

impl BandCache {
    pub fn persistent() -> Self {
        Self { is_persistent: true, ..Self::default() }
    }

    pub fn sweep(&self, builds: &Builds) {
        self.bands.sweep(builds);
    }

    pub fn is_persistent(&self) -> bool {
        self.is_persistent
    }

    /// Says which bands this build may still ask for.
    fn retain(&self, is_kept: impl Fn(u128) -> bool) {
        if !self.is_persistent {
            self.bands.retain(is_kept);
        }
    }
}
