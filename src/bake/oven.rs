//! Encodes each page in each look, and tells whether an existing file already holds it.

use std::cell::LazyCell;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::Xxh3;

use super::compose::{Strip, Tinted};
use super::{BandStore, Sheet};
use crate::art::Look;
use crate::pixels::banded::{self, Band, Format};
use crate::pixels::png;
use crate::progress::Progress;

/// Enough bands to keep every core busy; only this many images' bytes are in memory at a time.
const BANDS_AT_A_TIME: usize = 64;

/// One PNG to make.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub file: &'a str,
    page: usize,
    look: Option<&'a Look>,
}

pub struct Oven<'a> {
    sheet: &'a Sheet,
    pages: Vec<(Format, Vec<Strip>)>,
    store: &'a BandStore,
    progress: &'a Progress,
}

impl<'a> Oven<'a> {
    pub fn new(sheet: &'a Sheet, store: &'a BandStore, progress: &'a Progress) -> Self {
        let layout = &sheet.layout;
        let mut frames = vec![Vec::new(); layout.pages.len()];
        layout.places.iter().enumerate().for_each(|(frame, place)| frames[place.page].push(frame));
        let pages = layout.pages.iter().zip(&frames).map(|(&size, frames)| {
            let format = Format::rgba(size);
            let strips = Strip::cut(sheet, frames, format.bands(layout.grid.map_or(1, |grid| grid.pitch.h), 0));
            (format, strips)
        });
        Self { sheet, pages: pages.collect(), store, progress }
    }

    /// Runs `work` on every PNG, a few at a time in parallel. The results are in the atlas's order.
    pub fn each_target<T: Send, E: Send>(
        &self,
        stage: &'static str,
        work: impl Fn(Target<'a>) -> Result<T, E> + Sync,
    ) -> Result<Vec<T>, E> {
        let looks = &self.sheet.art.looks;
        self.progress.start(stage, self.pages.iter().map(|page| page.1.len()).sum::<usize>() * (1 + looks.len()));
        let mut results = Vec::new();
        for (page, (described, (format, strips))) in self.sheet.atlas.pages.iter().zip(&self.pages).enumerate() {
            let variants =
                described.variants.values().zip(looks).map(|(file, look)| Target { file, page, look: Some(look) });
            let targets: Vec<Target<'a>> =
                [Target { file: &described.image, page, look: None }].into_iter().chain(variants).collect();
            // Looks share the bands that they leave as drawn. Keeping only those bounds the memory.
            let as_drawn: FxHashSet<u128> =
                strips.iter().map(|strip| key(format, &strip.tinted(self.sheet, None))).collect();
            for batch in targets.chunks(BANDS_AT_A_TIME.div_ceil(strips.len())) {
                let done: Vec<Result<T, E>> = batch.par_iter().map(|&target| work(target)).collect();
                done.into_iter().try_for_each(|result| result.map(|value| results.push(value)))?;
                self.store.retain(|key| as_drawn.contains(&key));
            }
        }
        Ok(results)
    }

    /// The PNG, or `None` if `old` already holds its pixels. Bands of `old` that are still right are kept.
    pub fn bake(&self, target: Target<'_>, old: Option<&[u8]>) -> Option<Vec<u8>> {
        let (format, strips) = &self.pages[target.page];
        let old_bands = old.and_then(|old| self.split(target, old));
        if old_bands.is_none() && old.is_some_and(|old| self.decodes_to(target, old)) {
            strips.iter().for_each(|_| self.progress.step());
            return None;
        }
        let old_band = |index: usize| old_bands.as_ref().map(|bands| bands[index]);
        let bands =
            (0..strips.len()).into_par_iter().filter_map(|index| self.band(target, index, old_band(index), true));
        let file = format.assemble(bands.collect::<Vec<_>>().iter().map(Arc::as_ref));
        (old != Some(&file)).then_some(file)
    }

    /// Whether `old` holds the PNG's pixels. Compresses nothing.
    pub fn is_current(&self, target: Target<'_>, old: &[u8]) -> bool {
        let Some(old_bands) = self.split(target, old) else { return self.decodes_to(target, old) };
        let bands = old_bands.par_iter().enumerate().map(|(index, band)| self.band(target, index, Some(band), false));
        let bands: Option<Vec<Arc<Band>>> = bands.collect();
        bands.is_some_and(|bands| self.pages[target.page].0.assemble(bands.iter().map(Arc::as_ref)) == old)
    }

    fn split<'o>(&self, target: Target<'_>, old: &'o [u8]) -> Option<Vec<&'o [u8]>> {
        let (format, strips) = &self.pages[target.page];
        format.split(old).filter(|bands| bands.len() == strips.len())
    }

    /// The slow comparison, for a file that another program has encoded anew.
    fn decodes_to(&self, target: Target<'_>, old: &[u8]) -> bool {
        png::size(old).is_ok_and(|size| size == self.sheet.layout.pages[target.page])
            && png::decode(old).is_ok_and(|image| image == self.sheet.page_image(target.page, target.look))
    }

    /// The old band if it is right, or else a new one if `may_compress`.
    fn band(&self, target: Target<'_>, index: usize, old: Option<&[u8]>, may_compress: bool) -> Option<Arc<Band>> {
        let (format, strips) = &self.pages[target.page];
        let tinted = strips[index].tinted(self.sheet, target.look);
        let slot = self.store.slot(key(format, &tinted));
        let scanlines = LazyCell::new(|| {
            let mut scanlines = vec![0; strips[index].rows.len() * format.stride()];
            tinted.paint(scanlines.chunks_exact_mut(format.stride()).map(banded::pixels_of).collect());
            scanlines
        });
        let kept = old.and_then(|old| {
            let known = [&slot.compressed, &slot.adopted]
                .into_iter()
                .filter_map(|band| band.get())
                .find(|band| band.deflated() == old);
            known.cloned().or_else(|| {
                let band = Arc::new(Band::adopt(old, &scanlines)?);
                slot.adopted.get_or_init(|| Arc::clone(&band));
                Some(band)
            })
        });
        let band = kept.or_else(|| {
            may_compress.then(|| Arc::clone(slot.compressed.get_or_init(|| Arc::new(format.compress(&scanlines)))))
        });
        self.progress.step();
        band
    }
}

fn key(format: &Format, tinted: &Tinted<'_>) -> u128 {
    let mut hasher = Xxh3::new();
    hasher.update(bytemuck::cast_slice(&[format.size.w, format.level() as u32]));
    tinted.describe(&mut hasher);
    hasher.digest128()
}
