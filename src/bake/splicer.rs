//! Makes a variant's bands from those of the art as drawn, without painting or compressing them anew.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::compose::{BandItems, RecoloredBand};
use super::tags::BandTags;
use super::{ArrangedSheet, Channel};
use crate::codec::png::banded::{Band, BandWithHoles, PngFormat};
use crate::frames::Variant;

/// How many sets of changed colours each band remembers. Each takes as much memory as the compressed band.
const MOST_KEPT: usize = 4;
/// How many variants are asked what they change in a band, to tell what work will be needed.
const SAMPLED_VARIANTS: usize = 8;

/// For the bands of one page.
pub(super) struct Splicer<'a> {
    sheet: &'a ArrangedSheet,
    format: PngFormat,
    bands: Vec<SplicedBand>,
}

struct SplicedBand {
    items: BandItems,
    /// By the key of their tags, the newest last.
    kept: Mutex<Vec<(u128, KeptBand)>>,
    /// It comes with the first band with holes, from the same search.
    as_drawn: OnceLock<Arc<Band>>,
}

/// `None` if the band is not compact.
type KeptBand = Arc<OnceLock<Option<BandWithHoles>>>;

impl<'a> Splicer<'a> {
    pub fn new(sheet: &'a ArrangedSheet, format: PngFormat, bands: Vec<BandItems>) -> Self {
        let unspliced = |items| SplicedBand { items, kept: Mutex::default(), as_drawn: OnceLock::new() };
        Self { sheet, format, bands: bands.into_iter().map(unspliced).collect() }
    }

    pub fn items(&self, band: usize) -> &BandItems {
        &self.bands[band].items
    }

    /// `None` if the band must be compressed by itself.
    pub fn splice(&self, band: usize, recolored: &RecoloredBand<'_>) -> Option<Arc<Band>> {
        if !self.format.can_splice() {
            return None;
        }
        if !recolored.is_as_drawn() {
            return self.fill(band, &recolored.tags()?);
        }
        // The first variant that changes the band will need the same matches, so one search serves both.
        if self.bands[band].as_drawn.get().is_none() {
            let mut variants = self.sheet.art.variants.iter().take(SAMPLED_VARIANTS);
            self.with_holes(band, &variants.find_map(|variant| self.recolored(band, Some(variant)).tags())?);
        }
        self.bands[band].as_drawn.get().cloned()
    }

    fn fill(&self, band: usize, tags: &BandTags) -> Option<Arc<Band>> {
        Some(Arc::new(self.with_holes(band, tags).get()?.as_ref()?.fill(&tags.byte_of_tag)))
    }

    fn with_holes(&self, band: usize, tags: &BandTags) -> KeptBand {
        let kept = self.kept(band, tags.key);
        kept.get_or_init(|| Some(self.compress_with_holes(band, tags)).filter(BandWithHoles::is_compact));
        kept
    }

    pub fn compress_with_holes(&self, band: usize, tags: &BandTags) -> BandWithHoles {
        let art = self.recolored(band, None);
        let scanlines = self.format.scanlines(art.height(), |rows| art.paint(rows));
        let tags = self.format.scanlines(art.height(), |rows| art.paint_tags(tags, rows));
        let (as_drawn, with_holes) = self.format.compress_with_holes(&scanlines, &tags);
        self.bands[band].as_drawn.get_or_init(|| Arc::new(as_drawn));
        with_holes
    }

    fn recolored(&self, band: usize, variant: Option<&Variant>) -> RecoloredBand<'_> {
        self.bands[band].items.in_channel(self.sheet, Channel::Art(variant))
    }

    fn kept(&self, band: usize, key: u128) -> KeptBand {
        let mut kept = self.bands[band].kept.lock().unwrap_or_else(PoisonError::into_inner);
        let found = kept.iter().position(|&(other, _)| other == key);
        let newest = found.map_or_else(KeptBand::default, |index| kept.remove(index).1);
        if kept.len() == MOST_KEPT {
            kept.remove(0);
        }
        kept.push((key, Arc::clone(&newest)));
        newest
    }
}
