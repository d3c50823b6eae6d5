//! Keeps placeholders apart: one that equals an earlier one gets a serial number in dots.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::paint::{GLEAM, SHADOW, lightness, off_ramp};
use crate::raster::{Image, Rgba};

/// Serial numbers that need more dots than this continue in the dots' colour.
const DOTS: usize = 8;
/// Only a frame too small to vary can use these up.
const TRIES: usize = 1024;

pub struct SeenImages<'a> {
    ramp: &'a [Rgba],
    /// The fingerprint of each drawing so far, and the last serial number given to a twin of it.
    serials: FxHashMap<u128, u64>,
}

impl<'a> SeenImages<'a> {
    pub fn new(ramp: &'a [Rgba]) -> Self {
        Self { ramp, serials: FxHashMap::default() }
    }

    /// Records a drawing, and says whether it is new.
    pub fn claim(&mut self, print: u128) -> bool {
        let known = self.serials.len();
        self.serials.entry(print).or_insert(0);
        self.serials.len() > known
    }

    /// Changes a twin of a claimed drawing into a new one, and claims that.
    pub fn set_apart(&mut self, twin: Image, print: u128) -> Image {
        let spots = self.spots(&twin);
        if spots.is_empty() {
            // A team frame of one pixel can only be another colour of the ramp.
            let ramp = self.ramp;
            let mut others = ramp.iter().map(|&color| Image::from_fn(twin.size(), |_, _| color));
            return others.find(|other| self.claim(other.fingerprint())).unwrap_or(twin);
        }
        for _ in 0..TRIES {
            let serial = self.serials.entry(print).or_insert(0);
            *serial += 1;
            let (dots, rest) = (*serial, *serial >> spots.len());
            let mut marked = twin.clone();
            for (_, &(x, y)) in spots.iter().enumerate().filter(|(bit, _)| dots >> bit & 1 == 1) {
                let color = match rest {
                    0 if lightness(twin.get(x, y)) > 150 => SHADOW,
                    0 => GLEAM,
                    _ => Rgba::hex(xxh3_64_with_seed(&print.to_le_bytes(), rest) as u32),
                };
                marked.set(x, y, off_ramp(color, self.ramp));
            }
            if self.claim(marked.fingerprint()) {
                return marked;
            }
        }
        twin
    }

    /// Where dots may go: on the drawing, low down, off the edges where tiles join, and sparing one ramp pixel.
    fn spots(&self, image: &Image) -> Vec<(u32, u32)> {
        let size = image.size();
        let all = || (0..size.h).flat_map(|y| (0..size.w).map(move |x| (x, y)));
        let spared = all().find(|&(x, y)| self.ramp.contains(&image.get(x, y)));
        let free = || all().rev().filter(move |&spot| Some(spot) != spared);
        let inner = |&(x, y): &(u32, u32)| x > 0 && y > 0 && x + 1 < size.w && y + 1 < size.h;
        let on_drawing = |&(x, y): &(u32, u32)| y < size.h * 3 / 4 && image.get(x, y).is_visible();
        let mut spots: Vec<_> = free().filter(inner).filter(on_drawing).take(DOTS).collect();
        if spots.is_empty() {
            spots = free().filter(inner).take(DOTS).collect();
        }
        if spots.is_empty() {
            spots = free().take(DOTS).collect();
        }
        spots
    }
}
