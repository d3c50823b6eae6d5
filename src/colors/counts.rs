//! Counts the colours of images, and how often two of them touch. Alpha is ignored, as it is in a swap.

use std::borrow::Cow;
use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ramps::{self, NeighbourCounts};
use crate::parallel;
use crate::raster::{Image, Rgba};

/// Art with more colours than this has soft edges or gradients. Only its main colours are grouped.
const FEW_COLORS: usize = 256;
/// A colour is a main one if it covers one in this many of the visible pixels of some image.
const MAIN_SHARE: u64 = 40;
/// It also is if some image has it among so few colours that each must have been chosen by hand.
const HAND_PICKED: usize = 8;

#[derive(Clone, Copy)]
pub struct ColorUse {
    /// Opaque.
    pub color: Rgba,
    pub pixels: u64,
    pub frames: usize,
    is_main: bool,
}

#[derive(Default)]
pub struct ColorCounts {
    colors: FxHashMap<Rgba, ColorUse>,
    touches: NeighbourCounts,
}

impl ColorCounts {
    pub fn of_all<T: Sync>(images: &[T], whole: fn(&T) -> Cow<'_, Image>) -> Self {
        let mut all = Self::default();
        // A few at a time, since each may have many colours.
        for some in images.chunks(64) {
            for one in parallel::map(some, |image| Self::of(&whole(image))) {
                all.add(one);
            }
        }
        all
    }

    fn of(image: &Image) -> Self {
        let mut counts = Self::default();
        let mut visible = 0;
        for run in image.pixels().chunk_by(|a, b| a == b).filter(|run| run[0].is_visible()) {
            let color = run[0].opaque();
            let unused = ColorUse { color, pixels: 0, frames: 1, is_main: false };
            counts.colors.entry(color).or_insert(unused).pixels += run.len() as u64;
            visible += run.len() as u64;
        }
        let is_hand_picked = counts.colors.len() <= HAND_PICKED;
        for used in counts.colors.values_mut() {
            used.is_main = is_hand_picked || used.pixels * MAIN_SHARE >= visible;
        }
        counts.count_touches(image);
        counts
    }

    fn count_touches(&mut self, image: &Image) {
        // In a photo, nearly every pixel would add two pairs.
        let common: FxHashSet<Rgba> = self.colors().iter().take(FEW_COLORS).map(|used| used.color).collect();
        let mut count = |pixels: &[Rgba], neighbours: &[Rgba]| {
            for (a, b) in pixels.iter().zip(neighbours).filter(|(a, b)| a != b && a.is_visible() && b.is_visible()) {
                let (a, b) = (a.opaque(), b.opaque());
                if a != b && common.contains(&a) && common.contains(&b) {
                    *self.touches.entry(ramps::pair(a, b)).or_default() += 1;
                }
            }
        };
        for y in 0..image.size().h {
            let row = image.row(y);
            count(row, row.get(1..).unwrap_or_default());
            if y > 0 {
                count(row, image.row(y - 1));
            }
        }
    }

    pub fn add(&mut self, other: Self) {
        for (color, used) in other.colors {
            let sum = self.colors.entry(color).or_insert(ColorUse { pixels: 0, frames: 0, ..used });
            sum.pixels += used.pixels;
            sum.frames += used.frames;
            sum.is_main |= used.is_main;
        }
        for (pair, count) in other.touches {
            *self.touches.entry(pair).or_default() += count;
        }
    }

    /// Most pixels first.
    pub fn colors(&self) -> Vec<ColorUse> {
        let mut colors: Vec<ColorUse> = self.colors.values().copied().collect();
        colors.sort_by_key(|used| (Reverse(used.pixels), used.color));
        colors
    }

    pub(super) fn pixels_of(&self, colors: &[Rgba]) -> u64 {
        colors.iter().map(|color| self.colors[color].pixels).sum()
    }

    /// The likely ramps, most pixels first. Each has two or more colours, from dark to light.
    pub fn ramps(&self) -> Vec<Vec<Rgba>> {
        let is_grouped = |color| self.colors.len() <= FEW_COLORS || self.colors[&color].is_main;
        let touches = self.touches.iter().map(|(&pair, &count)| (pair, count));
        let mut all = ramps::group(&touches.filter(|&((a, b), _)| is_grouped(a) && is_grouped(b)).collect());
        all.sort_by_cached_key(|ramp| (Reverse(self.pixels_of(ramp)), ramp[0]));
        all
    }
}
