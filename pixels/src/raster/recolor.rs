//! Replaces colours in a run of pixels.

use rustc_hash::FxHashMap;

use super::Rgba;

/// Up to here, comparing every pixel with each changed colour is faster than a hash table.
const FEW_CHANGES: usize = 12;

/// Each colour that changes, with what it becomes.
pub type Changes = Vec<(Rgba, Rgba)>;

/// Holds every colour that may change, and a few others. Most colours then need no look-up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ChangeableColors {
    hash_bits: u64,
}

impl ChangeableColors {
    pub const ALL: Self = Self { hash_bits: u64::MAX };

    /// Holds them at any alpha.
    pub fn of(colors: impl Iterator<Item = Rgba>) -> Self {
        Self { hash_bits: colors.fold(0, |bits, color| bits | hash_bit(color)) }
    }

    #[inline]
    pub fn contains(self, color: Rgba) -> bool {
        self.hash_bits & hash_bit(color) != 0
    }

    pub fn union(self, other: Self) -> Self {
        Self { hash_bits: self.hash_bits | other.hash_bits }
    }
}

/// One of 64 bits, chosen by a colour's RGB.
fn hash_bit(color: Rgba) -> u64 {
    1 << (color.opaque().bits().wrapping_mul(0x9e37_79b1) >> 26)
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
