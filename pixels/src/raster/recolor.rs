//! Replaces colours in a run of pixels.

use rustc_hash::FxHashMap;

use super::Rgba;

/// Up to here, comparing every pixel with each changed colour is faster than a hash table.
const FEW_CHANGES: usize = 12;

/// Each colour that changes, with what it becomes.
pub type Changes = Vec<(Rgba, Rgba)>;

/// Holds every colour that may change, and a few others. Most colours then need no look-up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ChangeableColors {
    hash_bits: [u64; 8],
}

impl ChangeableColors {
    pub const ALL: Self = Self { hash_bits: [u64::MAX; 8] };

    /// Holds them at any alpha.
    pub fn of(colors: impl Iterator<Item = Rgba>) -> Self {
        let mut all = Self::default();
        for (word, bit) in colors.map(hash_bit) {
            all.hash_bits[word] |= bit;
        }
        all
    }

    #[inline]
    pub fn contains(&self, color: Rgba) -> bool {
        let (word, bit) = hash_bit(color);
        self.hash_bits[word] & bit != 0
    }

    pub fn union(self, other: Self) -> Self {
        Self { hash_bits: std::array::from_fn(|word| self.hash_bits[word] | other.hash_bits[word]) }
    }
}

/// One of 512 bits, chosen by a colour's RGB: the index of its word, and the bit in that word.
#[inline]
fn hash_bit(color: Rgba) -> (usize, u64) {
    let hash = color.opaque().bits().wrapping_mul(0x9e37_79b1) >> 23;
    (hash as usize / 64, 1 << (hash % 64))
}

pub fn changes(colors: &[Rgba], change: impl Fn(Rgba) -> Rgba) -> Changes {
    colors.iter().map(|&from| (from, change(from))).filter(|(from, to)| from != to).collect()
}

/// Fills `result`, which is as long as `pixels`.
pub fn recolor(pixels: &[Rgba], changes: &[(Rgba, Rgba)], result: &mut [Rgba]) {
    replace(pixels, changes, |unchanged| unchanged, result);
}

/// As [`recolor`], but every pixel that does not change becomes clear.
pub fn recolor_and_clear_others(pixels: &[Rgba], changes: &[(Rgba, Rgba)], result: &mut [Rgba]) {
    replace(pixels, changes, |_| Rgba::CLEAR, result);
}

fn replace(pixels: &[Rgba], changes: &[(Rgba, Rgba)], otherwise: impl Fn(Rgba) -> Rgba, result: &mut [Rgba]) {
    if changes.len() > FEW_CHANGES {
        let table: FxHashMap<Rgba, Rgba> = changes.iter().copied().collect();
        for (out, &pixel) in result.iter_mut().zip(pixels) {
            *out = table.get(&pixel).copied().unwrap_or(otherwise(pixel));
        }
        return;
    }
    for (out, &pixel) in result.iter_mut().zip(pixels) {
        *out = otherwise(pixel);
    }
    for &(from, to) in changes {
        // No branch, so that the loop vectorises.
        let flip = otherwise(from).bits() ^ to.bits();
        for (out, pixel) in result.iter_mut().zip(pixels) {
            *out = Rgba::from_bits(out.bits() ^ if pixel.bits() == from.bits() { flip } else { 0 });
        }
    }
}
