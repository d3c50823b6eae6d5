//! The search for [`Purpose::SingleImage`](super::Purpose::SingleImage). What it finds must never change.

use super::matcher::{
    Candidate, EarlierPlaces, Found, HASH_FACTOR, Search, distance_to, is_in_reach, is_same_pixel, word,
};

const HASH_BITS: u32 = 14;
const TRIES: usize = 24;

/// Where each pixel, and each pair of pixels, was last seen.
pub(super) struct ImageSearch {
    pixel: [u16; 1 << HASH_BITS],
    pair: [u16; 1 << HASH_BITS],
    earlier_pairs: EarlierPlaces,
}

impl ImageSearch {
    pub fn new() -> Self {
        Self { pixel: [0; _], pair: [0; _], earlier_pairs: EarlierPlaces::NONE }
    }

    /// Returns where the pixel and the pair were seen before.
    #[inline(always)]
    fn replace(&mut self, pair: u64, at: usize) -> [u16; 2] {
        let hash = |key: u64| (key.wrapping_mul(HASH_FACTOR) >> (64 - HASH_BITS)) as usize;
        let pixel = std::mem::replace(&mut self.pixel[hash(pair & 0xffff_ffff)], at as u16);
        let pair = std::mem::replace(&mut self.pair[hash(pair)], at as u16);
        self.earlier_pairs.set(at, pair);
        [pixel, pair]
    }
}

impl Search for ImageSearch {
    const CUTS_TO_ONE_PIXEL: bool = false;

    #[inline(always)]
    fn remember(&mut self, bytes: &[u8], at: usize) {
        self.replace(word(bytes, at), at);
    }

    /// Tries this pixel's last place, the pixel above it, and the last places of this pair of pixels.
    #[inline(always)]
    fn best_match(&mut self, bytes: &[u8], at: usize, stride: usize) -> Option<Found> {
        let here = word(bytes, at);
        let [nearest, to_pair] = self.replace(here, at).map(|place| distance_to(at, place));
        if !is_same_pixel(bytes, at, nearest) {
            return None;
        }
        let mut best = Candidate::measure(bytes, at, nearest);
        if is_in_reach(at, stride) && word(bytes, at - stride) == here {
            best = best.or_better(Candidate::measure(bytes, at, stride));
        }
        Some(Found { best: self.earlier_pairs.improve(best, bytes, at, to_pair, TRIES), nearest })
    }
}
