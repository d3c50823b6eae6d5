//! Finds repeats in RGBA scanlines. It looks only where a pixel starts: a quarter of the places that zlib tries.

use super::Purpose;
use super::block::LONGEST_MATCH;

/// How far back deflate can refer.
const WINDOW: usize = 32 << 10;
pub(super) const PIXEL: usize = 4;
const HASH_BITS: u32 = 14;
/// How many earlier places are tried at a pixel. In art of many colours, the thorough search takes half as long again
/// and saves under 2% in size. In art of few colours it saves several times that.
const QUICK_TRIES: usize = 4;
const THOROUGH_TRIES: usize = 24;
/// Art has many colours if it has fewer matches than this for each pixel whose colour is not in the window.
const MATCHES_PER_MISS: usize = 8;
/// Only the end of a long match is remembered; otherwise flat areas would crowd out everything else.
const REMEMBERED_TAIL: usize = 16 * PIXEL;

/// The bytes from `start` to `end` equal those that are `distance` before them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Match {
    pub start: u32,
    pub end: u32,
    pub distance: u32,
}

/// Where pixels were last seen, as the low 16 bits of their place. These are hints: the bytes are always compared.
struct LastPlaces {
    pixel: [u16; 1 << HASH_BITS],
    pair: [u16; 1 << HASH_BITS],
    /// For each pixel in the window, where the pair that it starts was seen before.
    earlier: [u16; WINDOW / PIXEL],
}

/// A possible match at one pixel.
struct Candidate {
    length: usize,
    distance: usize,
    score: usize,
}

impl Candidate {
    #[inline(always)]
    fn new(bytes: &[u8], at: usize, distance: usize) -> Self {
        let length = common_length(bytes, at, bytes.len(), distance);
        // One more pixel is worth a distance that takes 8 more bits to write.
        Self { length, distance, score: length / PIXEL * 8 + (distance as u16).leading_zeros() as usize }
    }
}

/// The matches in rows of `stride` bytes, each a filter byte and then pixels. They are in order and do not overlap.
pub(super) fn find_all(bytes: &[u8], stride: usize, purpose: Purpose, matches: &mut Vec<Match>) {
    let mut seen = LastPlaces { pixel: [0; _], pair: [0; _], earlier: [0; _] };
    matches.clear();
    let (mut covered, mut misses) = (0, 0);
    for row in (0..bytes.len()).step_by(stride) {
        let (mut at, row_end) = (row + 1, row + stride);
        let has_many_colors = misses * MATCHES_PER_MISS > matches.len();
        let tries = if purpose == Purpose::Page && has_many_colors { QUICK_TRIES } else { THOROUGH_TRIES };
        while at < row_end {
            let passed = covered.min(row_end);
            at += passed.saturating_sub(at + REMEMBERED_TAIL) / PIXEL * PIXEL;
            while at + PIXEL <= passed {
                seen.remember(word(bytes, at), at);
                at += PIXEL;
            }
            if at < row_end {
                if let Some(Candidate { length, distance, .. }) = seen.best_match(bytes, at, stride, tries) {
                    covered = at + length;
                    push_grown(bytes, at, covered, distance, matches);
                } else {
                    misses += 1;
                }
                at += PIXEL;
            }
        }
    }
}

/// Adds a match, grown backwards over unmatched bytes. If it can cover the whole previous match, it replaces that.
#[inline(always)]
fn push_grown(bytes: &[u8], at: usize, end: usize, distance: usize, matches: &mut Vec<Match>) {
    let last_start = matches.last().map_or(0, |last| last.start as usize);
    let mut start = grown_back(bytes, at, distance, last_start);
    if start == last_start {
        matches.pop();
        start = grown_back(bytes, start, distance, matches.last().map_or(0, |last| last.end as usize));
    } else if let Some(last) = matches.last_mut() {
        // The last match may have run on into this pixel.
        last.end = last.end.min(at as u32);
        start = start.max(last.end as usize);
    }
    matches.push(Match { start: start as u32, end: end as u32, distance: distance as u32 });
}

impl LastPlaces {
    /// Returns where the pixel and the pair were seen before.
    #[inline(always)]
    fn remember(&mut self, pair: u64, at: usize) -> (u16, u16) {
        let hash = |key: u64| (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - HASH_BITS)) as usize;
        let pixel = std::mem::replace(&mut self.pixel[hash(pair & 0xffff_ffff)], at as u16);
        let pair = std::mem::replace(&mut self.pair[hash(pair)], at as u16);
        self.earlier[at % WINDOW / PIXEL] = pair;
        (pixel, pair)
    }

    /// Tries this pixel's last place, the pixel above it, and the last places of this pair of pixels.
    #[inline(always)]
    fn best_match(&mut self, bytes: &[u8], at: usize, stride: usize, tries: usize) -> Option<Candidate> {
        let pair = word(bytes, at);
        let back_to = |place: u16| usize::from((at as u16).wrapping_sub(place));
        let reach = at.min(WINDOW);
        let is_in_reach = |distance: usize| distance.wrapping_sub(1) < reach;

        let (pixel_place, pair_place) = self.remember(pair, at);
        let mut distance = back_to(pixel_place);
        if !is_in_reach(distance) || word(bytes, at - distance) as u32 != pair as u32 {
            return None;
        }
        let mut best = Candidate::new(bytes, at, distance);
        let consider = |distance: usize, best: &mut Candidate| {
            let other = Candidate::new(bytes, at, distance);
            if other.length >= PIXEL && other.score > best.score {
                *best = other;
            }
        };
        if is_in_reach(stride) && word(bytes, at - stride) == pair {
            consider(stride, &mut best);
        }
        distance = back_to(pair_place);
        for _ in 0..tries {
            if !is_in_reach(distance) || best.length >= LONGEST_MATCH {
                break;
            }
            // A longer match must agree in the best one's last pixel and the next.
            let probe = at + best.length / PIXEL * PIXEL - PIXEL;
            if word(bytes, probe - distance) == word(bytes, probe) {
                consider(distance, &mut best);
            }
            let further = back_to(self.earlier[(at - distance) % WINDOW / PIXEL]);
            distance = if further > distance { further } else { break };
        }
        Some(best)
    }
}

/// Eight bytes, with zeros past the end.
#[inline(always)]
fn word(bytes: &[u8], at: usize) -> u64 {
    #[cold]
    fn last_word(rest: &[u8]) -> u64 {
        rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))
    }
    match bytes.get(at..at + 8).and_then(<[u8]>::first_chunk) {
        Some(&eight) => u64::from_le_bytes(eight),
        None => last_word(&bytes[at..]),
    }
}

/// How many of the bytes from `start` to `end` repeat those `distance` back, before the first that does not.
#[inline(always)]
pub(super) fn common_length(bytes: &[u8], start: usize, end: usize, distance: usize) -> usize {
    let mut at = start;
    while at < end {
        let difference = word(bytes, at) ^ word(bytes, at - distance);
        if difference != 0 {
            at += difference.trailing_zeros() as usize / 8;
            break;
        }
        at += 8;
    }
    at.min(end) - start
}

/// The earliest place, from `floor` up, from which the bytes before `start` repeat those `distance` back.
#[inline(always)]
fn grown_back(bytes: &[u8], mut start: usize, distance: usize, floor: usize) -> usize {
    while start > floor && start >= distance + 8 {
        let difference = word(bytes, start - 8) ^ word(bytes, start - 8 - distance);
        start -= difference.leading_zeros() as usize / 8;
        if difference != 0 {
            break;
        }
    }
    start.max(floor)
}
