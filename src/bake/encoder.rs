//! Encodes each page in each variant. The images of one page share the work.

use std::io::{self, Write};
use std::sync::{Arc, OnceLock};

use xxhash_rust::xxh3::Xxh3;

use super::compose::{BandItems, RecoloredBand};
use super::index::{ColorTable, colors_of};
use super::splicer::Splicer;
use super::sums::PageSums;
use super::{ArrangedSheet, Channel};
use crate::atlas::PageStorage;
use crate::cache::Cache;
use crate::codec::png::banded::{Band, EncodedPng, PngFormat};
use crate::diagnostic::Diagnostic;
use crate::fingerprint::{Fingerprint, stamp};
use crate::ids::ItemId;
use crate::parallel;
use crate::raster::{AlphaMode, Rgba};
use crate::spec::SheetImage;

/// Compressed bands that `watch` keeps for its next build, each under a hash of all that decides its bytes.
pub type BandCache = Cache<Arc<Band>>;

/// One PNG of a page. Its pixels are never all in memory.
pub struct PageImage<'a> {
    pub file: &'a str,
    pub page: usize,
    pub channel: Channel<'a>,
    pub fingerprint: Fingerprint,
    sheet: &'a ArrangedSheet,
    table: Option<ColorTable>,
    /// Freed with the last image that needs it.
    shared: Arc<SharedBands<'a>>,
}

/// What the base image of a page has in common with its variants.
struct SharedBands<'a> {
    splicer: Splicer<'a>,
    /// The base image's bands. A variant uses those that it does not change.
    as_drawn: Vec<OnceLock<Arc<Band>>>,
}

impl ArrangedSheet {
    /// Every page's images, in the order of the atlas's `files`. Fails if a page has too many colours to be indexed.
    pub(super) fn page_images(&self) -> Result<Vec<PageImage<'_>>, Diagnostic> {
        if self.atlas.image == SheetImage::Absent {
            return Ok(Vec::new());
        }
        let mut items = vec![Vec::new(); self.layout.pages.len()];
        for item in ItemId::all(&self.layout.places) {
            items[self.layout.places[item].page].push(item);
        }
        let pages = parallel::map(items.iter().enumerate(), |(page, items)| self.images_of_page(page, items));
        let mut images = Vec::new();
        for page in pages {
            images.extend(page?);
        }
        Ok(images)
    }

    fn images_of_page(&self, page: usize, items: &[ItemId]) -> Result<Vec<PageImage<'_>>, Diagnostic> {
        let described = &self.atlas.pages[page];
        let table = |variant, file| self.atlas.indexed.then(|| ColorTable::new(self, page, items, variant, file));
        let base_table = table(None, &described.image).transpose()?;
        let shared = self.shared_bands(page, items, Channel::Art(None), base_table.as_ref());
        let sums = PageSums::new(self, page, items, None);

        let variants = [None].into_iter().chain(self.art.variants.iter().map(Some));
        let files = described.images().map(|(_, file)| file);
        let written = files.zip(variants).skip(usize::from(self.atlas.image == SheetImage::Source));
        let art = parallel::map(written, |(file, variant)| {
            let table = match variant {
                Some(_) => table(variant.zip(base_table.as_ref()), file).transpose()?,
                None => base_table.clone(),
            };
            let channel = Channel::Art(variant);
            let fingerprint = sums.fingerprint(variant);
            Ok(PageImage { file, page, channel, fingerprint, sheet: self, table, shared: Arc::clone(&shared) })
        });
        let mut images = art.into_iter().collect::<Result<Vec<_>, Diagnostic>>()?;

        for (index, file) in described.companions.values().enumerate() {
            let channel = Channel::Companion(index);
            let fingerprint = PageSums::new(self, page, items, Some(index)).fingerprint(None);
            // A companion is never indexed: a normal map has too many colours.
            let shared = self.shared_bands(page, items, channel, None);
            images.push(PageImage { file, page, channel, fingerprint, sheet: self, table: None, shared });
        }
        Ok(images)
    }

    fn shared_bands(
        &self,
        page: usize,
        items: &[ItemId],
        channel: Channel<'_>,
        table: Option<&ColorTable>,
    ) -> Arc<SharedBands<'_>> {
        let format = self.format_of(page, table);
        let rows = format.bands(self.layout.grid.map_or(1, |grid| grid.pitch.h), self.packing.margin.h);
        let as_drawn = vec![OnceLock::new(); rows.len()];
        let bands = BandItems::cut(self, format.size, items, rows, self.alpha_of(channel));
        Arc::new(SharedBands { splicer: Splicer::new(self, format, bands), as_drawn })
    }

    fn format_of(&self, page: usize, table: Option<&ColorTable>) -> PngFormat {
        PngFormat { size: self.layout.pages[page], palette: table.map(|table| table.colors.clone()) }
    }
}

impl PageImage<'_> {
    /// A base image compresses what its variants are spliced from. Beside that work, they would only wait.
    pub fn prepare_shared(&self, cache: &BandCache) {
        if let Channel::Art(None) = self.channel {
            self.encode(cache);
        }
    }

    /// Writes the PNG, with its fingerprint in it.
    pub fn write(&self, cache: &BandCache, out: &mut dyn Write) -> io::Result<()> {
        stamp::write_png(&self.encode(cache), self.fingerprint, out)
    }

    pub fn to_vec(&self, cache: &BandCache) -> Vec<u8> {
        let mut file = Vec::new();
        self.write(cache, &mut file).expect("memory takes every write");
        file
    }

    fn encode(&self, cache: &BandCache) -> EncodedPng {
        let format = self.sheet.format_of(self.page, self.table.as_ref());
        let bands = parallel::map(0..self.shared.as_drawn.len(), |index| self.band(index, &format, cache));
        EncodedPng { bands, format }
    }

    /// For a PNG that has this image's fingerprint: whether it also has what no fingerprint covers. That is the colour of
    /// clear pixels with `bleed`, and the indices of a given table.
    pub fn is_stored_in(&self, png: &[u8]) -> bool {
        match (&self.sheet.given_tables, self.channel) {
            (Some(tables), Channel::Art(variant)) => tables.page_equals(self.sheet, self.page, variant, png),
            _ => self.sheet.atlas.alpha != AlphaMode::Bleed || self.sheet.is_bled_in(self.page, self.channel, png),
        }
    }

    /// That of its whole sheet.
    pub fn storage(&self) -> PageStorage {
        PageStorage { indexed: self.sheet.atlas.indexed, bleed: self.sheet.atlas.alpha == AlphaMode::Bleed }
    }

    pub fn is_indexed(&self) -> bool {
        self.table.is_some()
    }

    fn band(&self, index: usize, format: &PngFormat, cache: &BandCache) -> Arc<Band> {
        let SharedBands { splicer, as_drawn } = &*self.shared;
        let recolored = self.recolored(splicer.items(index));
        let compress = || {
            let spliced = if let Channel::Art(_) = self.channel { splicer.splice(index, &recolored) } else { None };
            spliced.unwrap_or_else(|| {
                Arc::new(format.compress(&format.scanlines(recolored.height(), |rows| self.paint(&recolored, rows))))
            })
        };
        let cached = || cache.get_or(|| self.key(format, &recolored), compress);
        let is_as_drawn = self.table.as_ref().map_or_else(|| recolored.is_as_drawn(), |table| table.is_shared);
        if is_as_drawn { Arc::clone(as_drawn[index].get_or_init(cached)) } else { cached() }
    }

    /// On an indexed page, each colour is "recoloured" to its index in the first byte.
    fn recolored<'s>(&'s self, band: &'s BandItems) -> RecoloredBand<'s> {
        let sheet = self.sheet;
        let (Some(table), Channel::Art(variant)) = (&self.table, self.channel) else {
            return band.in_channel(sheet, self.channel);
        };
        if let Some(given) = &sheet.given_tables {
            return band.recolored(sheet, |item| given.indexes_of(sheet, item));
        }
        band.recolored(sheet, |item| {
            let colors = colors_of(sheet, item, variant.filter(|_| !table.is_shared)).into_iter();
            let to_indexes = colors.map(|(from, to)| (from, Rgba::from_bits(table.indexes[&to].into())));
            (sheet.sprite(item), to_indexes.collect())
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

    fn key(&self, format: &PngFormat, recolored: &RecoloredBand<'_>) -> u128 {
        let mut hasher = Xxh3::new();
        hasher.update(bytemuck::cast_slice(&[format.size.w, format.bits_per_pixel(), self.gap_index().into()]));
        hasher.update(&[format.is_large(), format.is_searched_by_pixel(), format.can_splice()].map(u8::from));
        recolored.hash_into(&mut hasher);
        hasher.digest128()
    }
}
