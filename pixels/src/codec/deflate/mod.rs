//! Deflate (RFC 1951) for RGBA scanlines.
//!
//! General compressors search at every byte, and none lets its caller say where pixels start. Searching by the pixel
//! takes two thirds of the time of zlib's level 5. Pixel art comes out a little smaller, and smooth gradients larger.

mod block;
mod holes;
mod huffman;
mod matcher;
mod patches;
mod reader;
mod search;

use std::ops::Range;

use block::{DeflateBlock, LONGEST_MATCH, SHORTEST_MATCH, Tokens};
use huffman::{BitWriter, Bits};
use matcher::{Match, PIXEL};
use patches::{LiteralsAndMatch, Patcher};
use search::{LastPlaces, Search};

pub use holes::StreamWithHoles;

/// The lengths of the empty stored block with which a sync flush ends.
const SYNC_MARKER: [u8; 4] = [0, 0, 0xff, 0xff];

/// Holds only buffers: what it compressed before does not change its output.
#[derive(Default)]
pub struct Deflater {
    places: LastPlaces,
    matches: Vec<Match>,
    block: DeflateBlock,
    out: BitWriter,
}

/// Scanlines whose repeats are known.
pub struct MatchedRows<'a> {
    scanlines: &'a [u8],
    deflater: &'a mut Deflater,
}

impl Deflater {
    /// Each row of `stride` bytes is a filter byte and then pixels.
    pub fn find_matches<'a>(&'a mut self, scanlines: &'a [u8], stride: usize) -> MatchedRows<'a> {
        Search::new(&mut self.places).find_all(scanlines, stride, &mut self.matches);
        MatchedRows { scanlines, deflater: self }
    }

    /// Takes the matches from `deflated`, which zlib has just made of these scanlines.
    pub fn reuse_matches<'a>(&'a mut self, scanlines: &'a [u8], deflated: &[u8]) -> MatchedRows<'a> {
        reader::read_matches(deflated, &mut self.matches);
        MatchedRows { scanlines, deflater: self }
    }
}

impl MatchedRows<'_> {
    /// Raw deflate that ends in a sync flush. With `codes_all`, every byte, length and distance gets a code, and the
    /// bytes are those that [`MatchedRows::compress_with_holes`] gives.
    pub fn compress(mut self, codes_all: bool) -> Vec<u8> {
        self.write_blocks(codes_all, None);
        self.finish()
    }

    /// `tags` has a byte for each byte of the scanlines. The stream with holes stays right if all the bytes with one
    /// tag, other than 0, change alike.
    pub fn compress_with_holes(mut self, tags: &[u8]) -> (Vec<u8>, StreamWithHoles) {
        let mut patcher = Patcher::new(self.scanlines, tags);
        self.write_blocks(true, Some(&mut patcher));
        let with_holes = patcher.finish(&mut self.deflater.out);
        (self.finish(), with_holes)
    }

    fn write_blocks(&mut self, codes_all: bool, mut patcher: Option<&mut Patcher<'_>>) {
        let (scanlines, Deflater { matches, block, out, .. }) = (self.scanlines, &mut *self.deflater);
        let mut flush = |block: &mut DeflateBlock, patcher: &mut Option<&mut Patcher<'_>>| {
            block.flush(codes_all, out, |tokens, codes, out| match patcher {
                Some(patcher) => patcher.write_tokens(tokens, codes, out),
                None => codes.write(tokens, out),
            });
        };
        let mut written = 0;
        for &Match { start, end, distance } in matches.iter() {
            if block.is_full() {
                flush(block, &mut patcher);
            }
            let (match_start, end, distance) = (start as usize, end as usize, distance as usize);
            let first_token = block.tokens.len();
            block.push_literals(&scanlines[written..match_start]);
            push_match(&[scanlines], match_start..end, distance, block);
            if let Some(patcher) = &mut patcher {
                let step = LiteralsAndMatch { literals_start: written, match_start, end, distance };
                patcher.patch_if_needed(step, first_token..block.tokens.len());
            }
            written = end;
        }
        let (first_token, end) = (block.tokens.len(), scanlines.len());
        block.push_literals(&scanlines[written..]);
        if let Some(patcher) = &mut patcher {
            let step = LiteralsAndMatch { literals_start: written, match_start: end, end, distance: 0 };
            patcher.patch_if_needed(step, first_token..block.tokens.len());
        }
        flush(block, &mut patcher);
    }

    fn finish(self) -> Vec<u8> {
        end_with_sync_flush(&mut self.deflater.out);
        self.deflater.out.take()
    }
}

/// Splits a long match. A piece that is of one colour in all of `layers` takes the cheapest distance, one pixel.
#[inline(always)]
fn push_match(layers: &[&[u8]], Range { mut start, end }: Range<usize>, distance: usize, block: &mut impl Tokens) {
    if end - start <= LONGEST_MATCH {
        return block.push_match(end - start, distance);
    }
    while start < end {
        let left = end - start;
        let length = if left > LONGEST_MATCH { LONGEST_MATCH.min(left - SHORTEST_MATCH) } else { left };
        let is_flat = |bytes: &&[u8]| start >= PIXEL && bytes[start..][..length] == bytes[start - PIXEL..][..length];
        block.push_match(length, if layers.iter().all(is_flat) { PIXEL } else { distance });
        start += length;
    }
}

fn end_with_sync_flush(out: &mut BitWriter) {
    let stored_and_not_last = Bits::new(0, 3);
    out.write(stored_and_not_last);
    out.pad_to_byte();
    out.write_all(SYNC_MARKER.into_iter().map(|byte| Bits::new(byte.into(), 8)));
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::codec::png::banded::Band;

    fn scanlines(pixels: &[u32], width: usize) -> Vec<u8> {
        let rows = pixels.chunks_exact(width);
        rows.flat_map(|row| [0].into_iter().chain(row.iter().flat_map(|pixel| pixel.to_le_bytes()))).collect()
    }

    /// The compressed size, once zlib has inflated it to the same bytes.
    fn round_trip(pixels: &[u32], width: usize) -> usize {
        let scanlines = scanlines(pixels, width);
        let band = Band::by_pixel(&scanlines, 1 + 4 * width, pixels.len() % 2 == 1);
        assert!(band.deflated.ends_with(&SYNC_MARKER) && band.holds(&scanlines), "{width} px wide");
        band.deflated.len()
    }

    fn noise(count: u32) -> Vec<u32> {
        (0..count).map(|index| xxhash_rust::xxh3::xxh3_64(&index.to_le_bytes()) as u32).collect()
    }

    #[test]
    fn flat_pixels_shrink_to_nothing_and_noise_hardly_grows() {
        for width in [1, 2, 64, 65, 8191, 8192, 16_384] {
            assert!(round_trip(&[0; 32_768], width) < 400);
            assert!(round_trip(&noise(32_768), width) < 32_768 * (4 * width + 1) / width * 101 / 100);
        }
    }

    #[test]
    fn clear_space_between_sprites_costs_next_to_nothing() {
        let row = [noise(4), vec![0; 4092]].concat();
        // Each row is one match with the row above, in 64 pieces. Were they all that far, each would take 2 bytes.
        assert!(round_trip(&row.repeat(32), 4096) < 32 * 32);
    }

    #[test]
    fn a_repeat_is_found_up_to_the_edge_of_the_window() {
        let twice = |period| round_trip(&noise(period).repeat(2), 2 * period as usize);
        assert!(twice(8192) < 35_000);
        assert!(twice(8193) > 65_000);
    }

    /// Runs on every release platform.
    #[test]
    fn the_search_gives_the_same_bytes_on_every_machine() {
        let random = noise(40_000);
        let colors = random.iter().flat_map(|&it| [random[it as usize % 9]].repeat(1 + (it >> 30) as usize % 3));
        let scanlines = scanlines(&colors.collect::<Vec<_>>(), 300);
        let deflated = Deflater::default().find_matches(&scanlines, 1201).compress(true);
        assert_eq!(xxhash_rust::xxh3::xxh3_64(&deflated), 13_336_979_123_756_450_322);
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..Config::default() })]

        #[test]
        fn any_pixels_come_back(
            // Few different bytes, so that matches start and end inside pixels and cross rows.
            runs in prop::collection::vec((any::<u32>(), prop_oneof![9 => 1..4_usize, 1 => 60..140_usize]), 1..3000),
            mask in prop::sample::select(vec![0x0100_0001_u32, 0x0101_0101, 0xff00_0003, 0x0f0f_0f0f]),
            width in prop_oneof![1..9_usize, 9..400_usize],
        ) {
            let pixels: Vec<u32> = runs.iter().flat_map(|&(color, count)| [color & mask].repeat(count)).collect();
            round_trip(&pixels, width);
        }
    }
}
