//! Finds repeats in RGBA scanlines. It looks only where a pixel starts: a quarter of the places that zlib tries.
//!
//! Most matches in pixel art are shorter than a *quad*: four pixels. Those are chosen with no branches, because a
//! processor cannot guess which way such a branch will go.

use std::hint::select_unpredictable;

use super::matcher::{Candidate, EarlierPlaces, Match, PIXEL, distance_to, is_in_reach, is_same_pixel, push_grown};

const QUAD: usize = 4 * PIXEL;
const HASH_BITS: u32 = 15;
/// Multiplying by it mixes a key's bits into the highest ones.
const HASH_FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;
/// Only the end of a long match is remembered; otherwise flat areas would crowd out everything else.
const REMEMBERED_TAIL: usize = 16 * PIXEL;
/// How many earlier places of a quad are tried. More tries pay only in art of few colours.
const QUICK_TRIES: usize = 2;
const THOROUGH_TRIES: usize = 8;
/// Art has many colours if it has fewer matches than this for each pixel whose colour is not in the window.
const MATCHES_PER_MISS: usize = 8;

/// Where each pixel, each pair of pixels and each quad was last seen. It is too large for the stack.
pub(super) type LastPlaces = Vec<u16>;

pub(super) struct Search<'a> {
    places: &'a mut [u16; 3 << HASH_BITS],
    earlier_quads: EarlierPlaces,
    matches: usize,
    misses: usize,
}

struct Found {
    best: Candidate,
    /// The distance to the last pixel of the same colour.
    nearest: usize,
}

impl<'a> Search<'a> {
    /// Clears `places`, and uses its memory.
    pub fn new(places: &'a mut LastPlaces) -> Self {
        places.clear();
        places.resize(3 << HASH_BITS, 0);
        let places = places.first_chunk_mut().expect("it has just been given that length");
        Self { places, earlier_quads: EarlierPlaces::NONE, matches: 0, misses: 0 }
    }

    /// The matches in rows of `stride` bytes, each a filter byte and then pixels. They are in order and do not overlap.
    pub fn find_all(&mut self, bytes: &[u8], stride: usize, matches: &mut Vec<Match>) {
        matches.clear();
        let mut covered = 0;
        // One pixel is found nearer than a longer match, and a shorter distance takes fewer bits.
        let mut last_as_one_pixel = Match::default();
        for row in (0..bytes.len()).step_by(stride) {
            let (mut at, row_end) = (row + 1, row + stride);
            while at < row_end {
                let passed = covered.min(row_end);
                at += passed.saturating_sub(at + REMEMBERED_TAIL) / PIXEL * PIXEL;
                while at + PIXEL <= passed {
                    self.replace(quad(bytes, at), at);
                    at += PIXEL;
                }
                if at < row_end {
                    if let Some(Found { best, nearest }) = self.best_match(bytes, at, stride) {
                        covered = bytes.len().min(at + best.length);
                        push_grown(bytes, at, covered, best.distance, last_as_one_pixel, matches);
                        last_as_one_pixel =
                            Match { start: at as u32, end: (at + PIXEL) as u32, distance: nearest as u32 };
                    }
                    at += PIXEL;
                }
            }
        }
    }

    /// Returns where the pixel, the pair and the quad were seen before.
    #[inline(always)]
    fn replace(&mut self, quad: u128, at: usize) -> [u16; 3] {
        let (pair, next_pair) = (quad as u64, (quad >> 64) as u64);
        let keys = [pair & 0xffff_ffff, pair, pair.wrapping_mul(HASH_FACTOR).rotate_left(29) ^ next_pair];
        let before = std::array::from_fn(|table| {
            let hash = keys[table].wrapping_mul(HASH_FACTOR) >> (64 - HASH_BITS);
            std::mem::replace(&mut self.places[(table << HASH_BITS) + hash as usize], at as u16)
        });
        self.earlier_quads.set(at, before[2]);
        before
    }

    /// Tries the pixel above, the last places of this pixel and this pair, and the last few of this quad.
    /// `None` if the pixel's colour is not in the window.
    #[inline(always)]
    fn best_match(&mut self, bytes: &[u8], at: usize, stride: usize) -> Option<Found> {
        let here = quad(bytes, at);
        let [nearest, to_pair, to_quad] = self.replace(here, at).map(|place| distance_to(at, place));
        if !is_same_pixel(bytes, at, nearest) {
            self.misses += 1;
            return None;
        }
        self.matches += 1;
        let up_to_a_quad = |distance: usize, least: usize| {
            let distance = select_unpredictable(is_in_reach(at, distance), distance, nearest);
            Candidate::new((here ^ quad(bytes, at - distance)).trailing_zeros() as usize / 8, distance, least)
        };
        let above = up_to_a_quad(stride, 2 * PIXEL);
        let mut best = up_to_a_quad(nearest, 0).or_better(above).or_better(up_to_a_quad(to_pair, PIXEL));
        if best.length.max(above.length).max(up_to_a_quad(to_quad, 0).length) < QUAD {
            return Some(Found { best, nearest });
        }

        if best.length == QUAD {
            best = Candidate::measure(bytes, at, best.distance);
        }
        if above.length == QUAD && above.distance != best.distance {
            best = best.or_better(Candidate::measure(bytes, at, above.distance));
        }
        let tries = if self.misses * MATCHES_PER_MISS > self.matches { QUICK_TRIES } else { THOROUGH_TRIES };
        Some(Found { best: self.earlier_quads.improve(best, bytes, at, to_quad, tries), nearest })
    }
}

/// With zeros past the end.
#[inline(always)]
fn quad(bytes: &[u8], at: usize) -> u128 {
    #[cold]
    fn last_quad(rest: &[u8]) -> u128 {
        rest.iter().rfold(0, |quad, &byte| quad << 8 | u128::from(byte))
    }
    match bytes.get(at..at + QUAD).and_then(<[u8]>::first_chunk) {
        Some(&all) => u128::from_le_bytes(all),
        None => last_quad(&bytes[at..]),
    }
}
