//! Counts how often each colour of a base lies where its copy has some other colour.

use rustc_hash::FxHashMap;

use crate::raster::Rgba;

/// So many pixels are tested at once for being clear, as most of a sheet is.
const CHUNK: usize = 8;

/// By the colour in the base, and the colour in the copy.
#[derive(Default)]
pub struct PairCounts(pub(super) FxHashMap<(Rgba, Rgba), u64>);

impl PairCounts {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Adds the pixels of two images of one size, or equal parts of them.
    pub fn count(&mut self, base: &[Rgba], copy: &[Rgba]) {
        let ((base_chunks, base_rest), (copy_chunks, copy_rest)) =
            (base.as_chunks::<CHUNK>(), copy.as_chunks::<CHUNK>());
        // Pixel art reuses a few colours, so a small table in front of the map takes nearly every pixel.
        let mut recent = [(0u64, 0u64); 1024];
        let mut clear = 0;
        for (base, copy) in base_chunks.iter().zip(copy_chunks) {
            if base.iter().zip(copy).fold(0, |bits, (from, to)| bits | from.bits() | to.bits()) == 0 {
                clear += CHUNK as u64;
                continue;
            }
            for (&from, &to) in base.iter().zip(copy) {
                let key = key_of(from, to);
                let (known, count) = &mut recent[(key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 54) as usize];
                if *known != key {
                    self.add_key(std::mem::replace(known, key), std::mem::take(count));
                }
                *count += 1;
            }
        }
        let rest = base_rest.iter().zip(copy_rest).map(|(&from, &to)| (key_of(from, to), 1));
        for (key, count) in recent.into_iter().chain(rest).chain([(key_of(Rgba::CLEAR, Rgba::CLEAR), clear)]) {
            self.add_key(key, count);
        }
    }

    #[cold]
    fn add_key(&mut self, key: u64, count: u64) {
        if count > 0 {
            *self.0.entry((Rgba::from_bits((key >> 32) as u32), Rgba::from_bits(key as u32))).or_default() += count;
        }
    }
}

fn key_of(from: Rgba, to: Rgba) -> u64 {
    u64::from(from.bits()) << 32 | u64::from(to.bits())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_counts_are_those_of_a_plain_loop() {
        // More pairs than the table holds, clear stretches, and a length that leaves a rest.
        let pixel = |index: u32, colors| if index % 100 < 30 { Rgba::CLEAR } else { Rgba::hex(index % colors) };
        let [base, copy] = [53, 71].map(|colors| (0..20_043).map(|index| pixel(index, colors)).collect::<Vec<_>>());
        let mut expected = FxHashMap::default();
        for (&from, &to) in base.iter().zip(&copy) {
            *expected.entry((from, to)).or_default() += 1;
        }
        let mut counts = PairCounts::default();
        counts.count(&base, &copy);
        assert_eq!(counts.0, expected);
    }
}
