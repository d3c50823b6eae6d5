//! Measures, compares and joins the matches that the search tries.

use std::hint::select_unpredictable;

use super::block::LONGEST_MATCH;

/// How far back deflate can refer.
const WINDOW: usize = 32 << 10;
pub(super) const PIXEL: usize = 4;

/// The bytes from `start` to `end` equal those that are `distance` before them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Match {
    pub start: u32,
    pub end: u32,
    pub distance: u32,
}

/// A possible match at one pixel.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub length: usize,
    pub distance: usize,
    score: usize,
}

impl Candidate {
    /// It is never chosen if it is shorter than `least`.
    #[inline(always)]
    pub fn new(length: usize, distance: usize, least: usize) -> Self {
        // One more pixel is worth a distance that takes 8 more bits to write.
        let score = length / PIXEL * 8 + (distance as u16).leading_zeros() as usize;
        Self { length, distance, score: select_unpredictable(length >= least, score, 0) }
    }

    #[inline(always)]
    pub fn measure(bytes: &[u8], at: usize, distance: usize) -> Self {
        Self::new(common_length(bytes, at, bytes.len(), distance), distance, PIXEL)
    }

    #[inline(always)]
    pub fn or_better(self, other: Self) -> Self {
        let is_better = other.score > self.score;
        Self {
            length: select_unpredictable(is_better, other.length, self.length),
            distance: select_unpredictable(is_better, other.distance, self.distance),
            score: self.score.max(other.score),
        }
    }
}

/// For each place in the window, the last place before it that starts with the same quad of pixels.
///
/// Here and in the search, a place is only its low 16 bits. It is a hint: the bytes are always compared.
pub(super) struct EarlierPlaces([u16; WINDOW / PIXEL]);

impl EarlierPlaces {
    pub const NONE: Self = Self([0; _]);

    #[inline(always)]
    pub fn set(&mut self, at: usize, before: u16) {
        self.0[at % WINDOW / PIXEL] = before;
    }

    /// Tries the place that is `distance` back, and then ever earlier ones.
    #[inline(always)]
    pub fn improve(
        &self,
        mut best: Candidate,
        bytes: &[u8],
        at: usize,
        mut distance: usize,
        tries: usize,
    ) -> Candidate {
        for _ in 0..tries {
            if !is_in_reach(at, distance) || best.length >= LONGEST_MATCH {
                break;
            }
            // A longer match must agree in the best one's last pixel and the next.
            let probe = at + best.length / PIXEL * PIXEL - PIXEL;
            if word(bytes, probe - distance) == word(bytes, probe) {
                best = best.or_better(Candidate::measure(bytes, at, distance));
            }
            let further = distance_to(at, self.0[(at - distance) % WINDOW / PIXEL]);
            distance = if further > distance { further } else { break };
        }
        best
    }
}

#[inline(always)]
pub(super) fn distance_to(at: usize, place: u16) -> usize {
    usize::from((at as u16).wrapping_sub(place))
}

#[inline(always)]
pub(super) fn is_in_reach(at: usize, distance: usize) -> bool {
    distance.wrapping_sub(1) < at.min(WINDOW)
}

/// Whether the pixel at `at` is also `distance` back, within the window.
#[inline(always)]
pub(super) fn is_same_pixel(bytes: &[u8], at: usize, distance: usize) -> bool {
    is_in_reach(at, distance) && word(bytes, at - distance) as u32 == word(bytes, at) as u32
}

/// Adds a match, grown backwards over unmatched bytes. If it can cover the whole previous match, it replaces that.
/// If it can cover all of that but the first pixel, the previous match is replaced by `one_pixel`.
#[inline(always)]
pub(super) fn push_grown(
    bytes: &[u8],
    at: usize,
    end: usize,
    distance: usize,
    one_pixel: Match,
    matches: &mut Vec<Match>,
) {
    let last_start = matches.last().map_or(0, |last| last.start as usize);
    let mut start = grown_back(bytes, at, distance, last_start);
    if start == last_start {
        matches.pop();
        start = grown_back(bytes, start, distance, matches.last().map_or(0, |last| last.end as usize));
    } else if let Some(last) = matches.last_mut() {
        let is_cut = (last.start == one_pixel.start) & (start as u32 <= one_pixel.end);
        last.distance = select_unpredictable(is_cut, one_pixel.distance, last.distance);
        // The last match may have run on into this pixel.
        last.end = select_unpredictable(is_cut, one_pixel.end, last.end.min(at as u32));
        start = start.max(last.end as usize);
    }
    matches.push(Match { start: start as u32, end: end as u32, distance: distance as u32 });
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
        None => last_word(bytes.get(at..).unwrap_or_default()),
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
