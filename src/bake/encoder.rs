//! Encodes each page in each look, and tells whether an existing file already holds it.

use std::cell::LazyCell;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::Sheet;
use super::compose::{BandItems, RecoloredBand};
use super::index::{Table, colors_of};
use crate::cache::Cache;
use crate::codec::png::banded::{Band, Checksum, EncodedPng, PngFormat};
use crate::diagnostic::Diagnostic;
use crate::frames::Variant;
use crate::ids::ItemId;
use crate::progress::Progress;
use crate::raster::Rgba;

/// Enough bands to keep every core busy; only this many bands' images are in memory at a time.
const BANDS_AT_A_TIME: usize = 64;
/// One image is read or written while the other's bands keep the cores busy.
const FEWEST_IMAGES_AT_A_TIME: usize = 2;

pub struct PageEncoder<'a> {
    pub sheet: &'a Sheet,
    pub cache: &'a BandCache,
    pub progress: &'a Progress,
}

/// One PNG to make.
pub struct PageImage<'a> {
    pub file: &'a str,
    encoder: &'a PageEncoder<'a>,
    page: usize,
    look: Option<&'a Variant>,
    strips: &'a [BandItems],
    table: Option<Table>,
    format: PngFormat,
}

impl PageEncoder<'_> {
    /// Runs `work` on every PNG, a few at a time in parallel. The results are in the atlas's order.
    pub fn each_image<T: Send>(
        &self,
        stage: &'static str,
        work: impl Fn(&PageImage<'_>) -> Result<T, Diagnostic> + Sync,
    ) -> Result<Vec<T>, Diagnostic> {
        let Sheet { layout, art, atlas, packing, .. } = self.sheet;
        let mut items = vec![Vec::new(); layout.pages.len()];
        for item in ItemId::all(&layout.places) {
            items[layout.places[item].page].push(item);
        }
        self.progress
            .start(stage, layout.pages.iter().map(|page| page.h as usize).sum::<usize>() * (1 + art.variants.len()));

        let mut results = Vec::new();
        for (page, (described, items)) in atlas.pages.iter().zip(&items).enumerate() {
            let table = |look, file| atlas.indexed.then(|| Table::new(self.sheet, page, items, look, file)).transpose();
            let format = |table: &Option<Table>| PngFormat {
                size: described.size,
                palette: table.as_ref().map(|table| table.colors.clone()),
            };
            let as_drawn = table(None, &described.image)?;
            let rows = format(&as_drawn).bands(layout.grid.map_or(1, |grid| grid.pitch.h), packing.margin.h);
            let strips = &BandItems::cut(self.sheet, items, rows);
            let target = |file, look, table| PageImage {
                file,
                encoder: self,
                page,
                look,
                strips,
                format: format(&table),
                table,
            };

            // Looks share the bands that they leave as drawn. Keeping only those bounds the memory.
            let base = target(&described.image, None, as_drawn.clone());
            let shared: FxHashSet<u128> = strips.par_iter().map(|strip| base.key(&base.recolored(strip))).collect();
            let variants = described.variants.values().zip(art.variants.iter().map(Some));
            let files: Vec<(&String, Option<&Variant>)> =
                [(&described.image, None)].into_iter().chain(variants).collect();
            for some in files.chunks(BANDS_AT_A_TIME.div_ceil(strips.len()).max(FEWEST_IMAGES_AT_A_TIME)) {
                let done = some.par_iter().map(|&(file, look)| match look {
                    Some(_) => work(&target(file, look, table(look.zip(as_drawn.as_ref()), file)?)),
                    None => work(&base),
                });
                done.collect::<Vec<_>>().into_iter().try_for_each(|result| result.map(|value| results.push(value)))?;
                self.cache.retain(|key| shared.contains(&key));
            }
        }
        Ok(results)
    }
}

impl PageImage<'_> {
    /// The PNG, or `None` if `old` already holds its pixels. Bands of `old` that are still right are kept.
    pub fn bake<'o>(&'o self, old: Option<&'o [u8]>) -> Option<EncodedPng<'o>> {
        let old_bands = old.and_then(|old| self.split(old));
        if old_bands.is_none() && old.is_some_and(|old| self.decodes_to(old)) {
            return None;
        }
        let old_band = |index: usize| old_bands.as_ref().map(|bands| bands[index]);
        let bands =
            self.strips.par_iter().enumerate().filter_map(|(index, strip)| self.band(strip, old_band(index), true));
        let png = EncodedPng { format: &self.format, bands: bands.collect() };
        (!old.is_some_and(|old| png.equals(old))).then_some(png)
    }

    /// Whether `old` holds the PNG's pixels. Compresses nothing.
    pub fn is_held_by(&self, old: &[u8]) -> bool {
        let Some(old_bands) = self.split(old) else { return self.decodes_to(old) };
        let bands = self.strips.par_iter().zip(old_bands).map(|(strip, band)| self.band(strip, Some(band), false));
        bands.collect::<Option<_>>().is_some_and(|bands| EncodedPng { format: &self.format, bands }.equals(old))
    }

    fn split<'o>(&self, old: &'o [u8]) -> Option<Vec<&'o [u8]>> {
        self.format.split(old).filter(|bands| bands.len() == self.strips.len())
    }

    /// The slow comparison, for a file that another program has encoded anew.
    fn decodes_to(&self, old: &[u8]) -> bool {
        let is_equal = self.encoder.sheet.page_is(self.page, self.look, old);
        self.encoder.progress.advance(if is_equal { self.format.size.h as usize } else { 0 });
        is_equal
    }

    /// On an indexed page, each colour is "recoloured" to its index in the first byte.
    fn recolored<'s>(&'s self, strip: &'s BandItems) -> RecoloredBand<'s> {
        let sheet = self.encoder.sheet;
        strip.recolored(sheet, |item| match &self.table {
            None => sheet.changes(item, self.look),
            Some(table) => {
                let colors = colors_of(sheet, item, self.look.filter(|_| !table.is_shared)).into_iter();
                colors.map(|(from, to)| (from, Rgba::from_bits(table.indexes[&to].into()))).collect()
            }
        })
    }

    fn key(&self, recolored: &RecoloredBand<'_>) -> u128 {
        let mut hasher = Xxh3::new();
        hasher.update(bytemuck::cast_slice(&[
            self.format.size.w,
            self.format.is_large().into(),
            self.format.bits_per_pixel(),
        ]));
        recolored.describe(&mut hasher);
        hasher.digest128()
    }

    /// The old band if it is right, or else a new one if `may_compress`.
    fn band<'o>(&self, strip: &BandItems, old: Option<&'o [u8]>, may_compress: bool) -> Option<Arc<Band<'o>>> {
        let recolored = self.recolored(strip);
        let slot = self.encoder.cache.slot(self.key(&recolored));
        let scanlines = LazyCell::new(|| self.format.scanlines(recolored.height(), |rows| recolored.paint(rows)));
        let kept = old.and_then(|old| {
            let hash = xxh3_128(old);
            let compressed = slot.compressed.get().filter(|band| *band.deflated == *old).map(|band| band.checksum);
            let known = compressed.or(slot.adopted.get().filter(|adopted| adopted.0 == hash).map(|adopted| adopted.1));
            let checksum = known.or_else(|| Some(Band::adopt(old, &scanlines)?.checksum))?;
            slot.adopted.get_or_init(|| (hash, checksum));
            Some(Arc::new(Band { deflated: old.into(), checksum }))
        });
        let compressed = || Arc::clone(slot.compressed.get_or_init(|| Arc::new(self.format.compress(&scanlines))));
        let band = if kept.is_none() && may_compress { Some(compressed()) } else { kept };
        self.encoder.progress.advance(recolored.height());
        band
    }
}

#[derive(Debug)]
pub struct BandCache {
    slots: Cache<Arc<Slot>>,
    /// Whether every band is kept for a next build. If not, memory does not grow with the number of variants.
    is_persistent: bool,
}

/// The two are kept apart so that bytes from one old file never find their way into another.
#[derive(Debug, Default)]
pub(super) struct Slot {
    pub compressed: OnceLock<Arc<Band<'static>>>,
    /// The hash of a band of an existing file that was found to hold these pixels.
    pub adopted: OnceLock<(u128, Checksum)>,
}

impl Default for BandCache {
    fn default() -> Self {
        Self { slots: Cache::persistent(), is_persistent: false }
    }
}

impl BandCache {
    pub fn persistent() -> Self {
        Self { is_persistent: true, ..Self::default() }
    }

    pub fn sweep(&self) {
        self.slots.sweep();
    }

    pub(super) fn slot(&self, key: u128) -> Arc<Slot> {
        self.slots.get_or(|| key, Arc::default)
    }

    /// Says which bands this build may still ask for.
    pub(super) fn retain(&self, is_kept: impl Fn(u128) -> bool) {
        if !self.is_persistent {
            self.slots.retain(is_kept);
        }
    }
}
