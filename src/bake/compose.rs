//! Paints some rows of a page from the frames that cross them.

use std::ops::Range;

use xxhash_rust::xxh3::Xxh3;

use super::Sheet;
use crate::art::Look;
use crate::pixels::Rgba;
use crate::pixels::recolor::{Changes, recolor};

/// Some rows of a page.
pub(super) struct Strip {
    pub rows: Range<u32>,
    pub frames: Vec<usize>,
}

/// A strip in one look.
pub(super) struct Tinted<'a> {
    sheet: &'a Sheet,
    strip: &'a Strip,
    /// For each of the strip's frames, the colours that change.
    changes: Vec<Changes>,
}

impl Strip {
    /// Cuts a page into strips of the given rows.
    pub fn cut(sheet: &Sheet, frames: &[usize], bands: Vec<Range<u32>>) -> Vec<Self> {
        let mut strips: Vec<Self> = bands.into_iter().map(|rows| Self { rows, frames: Vec::new() }).collect();
        for &frame in frames {
            let rect = sheet.layout.places[frame].rect;
            let first = strips.partition_point(|strip| strip.rows.end <= rect.y);
            let crossed = strips[first..].iter_mut().take_while(|strip| strip.rows.start < rect.bottom());
            crossed.for_each(|strip| strip.frames.push(frame));
        }
        strips
    }

    pub fn tinted<'a>(&'a self, sheet: &'a Sheet, look: Option<&Look>) -> Tinted<'a> {
        let changes =
            |&frame: &usize| look.map(|look| look.changes(frame, &sheet.art.frames[frame])).unwrap_or_default();
        Tinted { sheet, strip: self, changes: self.frames.iter().map(changes).collect() }
    }
}

impl Tinted<'_> {
    /// Feeds `hasher` all that decides the pixels, so that equal strips are known without painting them.
    pub fn describe(&self, hasher: &mut Xxh3) {
        hasher.update(&(self.strip.rows.len() as u32).to_le_bytes());
        for (&frame, changes) in self.strip.frames.iter().zip(&self.changes) {
            let rect = self.sheet.layout.places[frame].rect;
            hasher.update(&self.sheet.art.frames[frame].sprite.fingerprint.to_le_bytes());
            hasher.update(bytemuck::cast_slice(&[
                rect.x,
                rect.y.wrapping_sub(self.strip.rows.start),
                changes.len() as u32,
            ]));
            changes.iter().for_each(|&(from, to)| hasher.update(bytemuck::cast_slice(&[from, to])));
        }
    }

    /// Paints onto clear rows.
    pub fn paint(&self, mut rows: Vec<&mut [Rgba]>) {
        let band = &self.strip.rows;
        let mut recolored = Vec::new();
        for (&frame, changes) in self.strip.frames.iter().zip(&self.changes) {
            let (image, rect) = (&self.sheet.art.frames[frame].sprite.image, self.sheet.layout.places[frame].rect);
            let (top, bottom, width) = (rect.y.max(band.start), rect.bottom().min(band.end), rect.w as usize);
            let mut pixels = &image.pixels()[(top - rect.y) as usize * width..(bottom - rect.y) as usize * width];
            if !changes.is_empty() {
                recolored.resize(pixels.len(), Rgba::CLEAR);
                recolor(pixels, changes, &mut recolored);
                pixels = &recolored;
            }
            for (row, pixels) in rows[(top - band.start) as usize..].iter_mut().zip(pixels.chunks_exact(width)) {
                row[rect.x as usize..][..width].copy_from_slice(pixels);
            }
        }
    }
}
