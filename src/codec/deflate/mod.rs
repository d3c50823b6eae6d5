//! Deflate (RFC 1951) for RGBA scanlines.
//!
//! General compressors search at every byte, and none lets its caller say where pixels start. Searching by the pixel
//! takes two thirds of the time of zlib's level 5. Pixel art comes out a little smaller, and smooth gradients larger.

mod block;
mod huffman;
mod matcher;

use block::{DeflateBlock, LONGEST_MATCH, SHORTEST_MATCH};
use huffman::{BitWriter, Bits};
use matcher::{Match, PIXEL};

/// The lengths of the empty stored block with which a sync flush ends.
pub const SYNC_MARKER: [u8; 4] = [0, 0, 0xff, 0xff];

/// Holds only buffers: what it compressed before does not change its output.
#[derive(Default)]
pub struct Deflater {
    matches: Vec<Match>,
    block: DeflateBlock,
    out: BitWriter,
}

impl Deflater {
    /// Raw deflate that ends in a sync flush. Each row of `stride` bytes is a filter byte and then pixels.
    pub fn compress(&mut self, scanlines: &[u8], stride: usize) -> Vec<u8> {
        let Self { matches, block, out } = self;
        matcher::find_all(scanlines, stride, matches);
        let mut written = 0;
        for &Match { start, end, distance } in matches.iter() {
            if block.is_full() {
                block.flush(out);
            }
            block.push_literals(&scanlines[written..start as usize]);
            written = end as usize;
            match written - start as usize {
                length @ ..=LONGEST_MATCH => block.push_match(length, distance as usize),
                _ => push_in_pieces(&scanlines[..written], start as usize, distance as usize, block),
            }
        }
        block.push_literals(&scanlines[written..]);
        block.flush(out);

        let stored_and_not_last = Bits::new(0, 3);
        out.write(stored_and_not_last);
        out.pad_to_byte();
        out.write_all(SYNC_MARKER.into_iter().map(|byte| Bits::new(byte.into(), 8)));
        out.take()
    }
}

/// Splits a long match that runs to the end of `bytes`. A piece of one colour takes the cheapest distance, one pixel.
fn push_in_pieces(bytes: &[u8], mut start: usize, distance: usize, block: &mut DeflateBlock) {
    while start < bytes.len() {
        let left = bytes.len() - start;
        let length = if left > LONGEST_MATCH { LONGEST_MATCH.min(left - SHORTEST_MATCH) } else { left };
        let is_flat = start >= PIXEL && bytes[start..][..length] == bytes[start - PIXEL..][..length];
        block.push_match(length, if is_flat { PIXEL } else { distance });
        start += length;
    }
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
        let deflated = Deflater::default().compress(&scanlines, 1 + 4 * width);
        assert!(deflated.ends_with(&SYNC_MARKER) && Band::adopt(&deflated, &scanlines).is_some(), "{width} px wide");
        deflated.len()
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
