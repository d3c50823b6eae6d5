//! Encodes each page in each variant, and tells whether an existing file already holds it.

use std::cell::LazyCell;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::Xxh3;

use super::compose::{BandItems, RecoloredBand};
use super::index::{ColorTable, colors_of};
use super::splicer::Splicer;
use super::{ArrangedSheet, BandCache, ImageOfPage};
use crate::codec::png::banded::{Band, EncodedPng, PngFormat, Purpose};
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
    splicer: Option<&'a Splicer<'a>>,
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
            for (file, image) in self.sheet.companion_images(page) {
                let (bands, format) = (&self.bands(&format, items, image), format.clone());
                results.push(work(&PageImage {
                    file,
                    encoder: self,
                    page,
                    image,
                    bands,
                    splicer: None,
                    table: None,
                    format,
                })?);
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
            let base_format = format(&base_table);
            let bands = &self.bands(&base_format, items, ImageOfPage::Art(None));
            let splicer = base_format.can_splice().then(|| Splicer::new(self.sheet, base_format, bands));
            let page_image = |file, image, table| {
                let format = format(&table);
                PageImage { file, encoder: self, page, image, bands, splicer: splicer.as_ref(), table, format }
            };

            // Variants share the bands that they do not change. Only those stay in the cache, which bounds the memory.
            let base = page_image(&described.image, ImageOfPage::Art(None), base_table.clone());
            let shared: FxHashSet<u128> = bands.par_iter().map(|band| base.key(&base.recolored(band))).collect();
            let work_on = |&(file, image): &_| match image {
                ImageOfPage::Art(variant @ Some(_)) => {
                    work(&page_image(file, image, table(variant.zip(base_table.as_ref()), file).transpose()?))
                }
                _ => work(&base),
            };
            let mut files: Vec<_> = self.sheet.art_images(page).collect();
            // The first variant makes what the others are spliced from, and the base image too. So it goes first, and
            // alone: beside it, another image would only wait.
            let mut first_variant = (splicer.is_some() && files.len() > 1).then(|| work_on(&files.remove(1)));
            for some in files.chunks(BANDS_AT_A_TIME.div_ceil(bands.len()).max(FEWEST_IMAGES_AT_A_TIME)) {
                self.cache.retain(|key| shared.contains(&key));
                // All are collected first, so that the error is the first in order and not the first in time.
                for result in some.par_iter().map(work_on).collect::<Vec<_>>() {
                    results.push(result?);
                    results.extend(first_variant.take().transpose()?);
                }
            }
            self.cache.retain(|key| shared.contains(&key));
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

    fn bands(&self, format: &PngFormat, items: &[ItemId], image: ImageOfPage<'_>) -> Vec<BandItems> {
        let sheet = self.sheet;
        let rows = format.bands(sheet.layout.grid.map_or(1, |grid| grid.pitch.h), sheet.packing.margin.h);
        BandItems::cut(sheet, format.size, items, rows, sheet.alpha_of(image))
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
        let band = |index| self.band(index, old_band(index), true);
        // One band at a time, because some take many times as long as others.
        let bands = (0..self.bands.len()).into_par_iter().with_max_len(1).filter_map(band).collect();
        let png = EncodedPng { format: &self.format, bands };
        (!old.is_some_and(|old| png.equals(old))).then_some(png)
    }

    /// Whether `old` holds the PNG's pixels. Compresses nothing.
    pub fn is_held_by(&self, old: &[u8]) -> bool {
        let Some(old_bands) = self.split(old) else { return self.decodes_to(old) };
        let bands = old_bands
            .into_par_iter()
            .with_max_len(1)
            .enumerate()
            .map(|(index, old)| self.band(index, Some(old), false));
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
            _ => sheet.pixels_of(item, self.image),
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
        hasher.update(&[self.gap_index(), format.is_searched_by_pixel(Purpose::Page).into()]);
        recolored.hash_into(&mut hasher);
        hasher.digest128()
    }

    /// The old band if it is right, or else a new one if `may_compress`.
    fn band<'o>(&self, index: usize, old: Option<&'o [u8]>, may_compress: bool) -> Option<Arc<Band<'o>>> {
        let recolored = self.recolored(&self.bands[index]);
        let key = self.key(&recolored);
        let cached = self.encoder.cache.entry(key);
        let scanlines =
            LazyCell::new(|| self.format.scanlines(recolored.height(), |rows| self.paint(&recolored, rows)));
        let kept = old.and_then(|old| {
            if cached.compressed.get().is_none()
                && let Some(band) = self.splicer.and_then(|splicer| splicer.splice_to_compare(index, &recolored, old))
            {
                cached.compressed.get_or_init(|| band);
            }
            let checksum = cached.checksum_if_right(old, || Band::adopt(old, &scanlines))?;
            Some(Arc::new(Band { deflated: old.into(), checksum }))
        });
        let compress = || {
            let spliced = self.splicer.and_then(|splicer| splicer.splice(index, &recolored));
            spliced.unwrap_or_else(|| Arc::new(self.format.compress(&scanlines, Purpose::Page)))
        };
        let compressed = || Arc::clone(cached.compressed.get_or_init(compress));
        let band = if kept.is_none() && may_compress { Some(compressed()) } else { kept };
        self.encoder.progress.advance(recolored.height());
        band
    }
}
