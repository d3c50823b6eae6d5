//! Huffman codes of limited length (RFC 1951, 3.2.2), and a writer that packs their bits into bytes.

use std::ops::Range;

/// Some bits, the first in the lowest place.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bits {
    pub value: u64,
    pub count: u32,
}

impl Bits {
    pub fn new(value: usize, count: u32) -> Self {
        Self { value: value as u64, count }
    }

    pub fn then(self, next: Self) -> Self {
        Self { value: self.value | next.value << self.count, count: self.count + next.count }
    }
}

#[derive(Default)]
pub(super) struct BitWriter {
    /// Longer than what is written, so that eight bytes can be stored at once.
    buffer: Vec<u8>,
    length: usize,
    /// Less than a byte.
    pending: Bits,
}

impl BitWriter {
    pub fn with_capacity(bytes: usize) -> Self {
        Self { buffer: vec![0; bytes], ..Self::default() }
    }

    pub fn bit_count(&self) -> usize {
        8 * self.length + self.pending.count as usize
    }

    pub fn write(&mut self, bits: Bits) {
        self.write_all([bits].into_iter());
    }

    /// Each may be up to 56 bits long.
    pub fn write_all(&mut self, all: impl ExactSizeIterator<Item = Bits>) {
        self.make_room(8 * all.len());
        let (buffer, mut length, mut pending) = (&mut self.buffer[..], self.length, self.pending);
        for bits in all {
            let Bits { value, count } = pending.then(bits);
            buffer[length..length + 8].copy_from_slice(&value.to_le_bytes());
            length += count as usize / 8;
            pending = Bits { value: value >> (count / 8 * 8), count: count % 8 };
        }
        (self.length, self.pending) = (length, pending);
    }

    /// Writes some bits of `source`, which has at least eight more bytes after them.
    pub fn copy(&mut self, source: &[u8], bits: Range<usize>) {
        let word = |bytes: &[u8]| bytes.first_chunk().map_or(0, |&eight| u64::from_le_bytes(eight));
        let few = |from: usize, count: usize| Bits {
            value: (word(&source[from / 8..]) >> (from % 8)) & ((1 << count) - 1),
            count: count as u32,
        };
        // Once the output is at the start of a byte, it can take whole words.
        let lead = bits.len().min((8 - self.pending.count as usize) % 8);
        self.write(few(bits.start, lead));
        let (from, words) = (bits.start + lead, (bits.len() - lead) / 64);
        self.make_room(8 * words);
        let (whole, shift) = (&source[from / 8..][..8 * words + 1], from % 8);
        let (lows, highs) = (whole.as_chunks::<8>().0, whole[1..].as_chunks::<8>().0);
        let targets = self.buffer[self.length..].as_chunks_mut::<8>().0;
        for ((target, &low), &high) in targets.iter_mut().zip(lows).zip(highs) {
            *target = (u64::from_le_bytes(low) >> shift | u64::from_le_bytes(high) << (8 - shift)).to_le_bytes();
        }
        self.length += 8 * words;
        let rest = (from + 64 * words..bits.end).step_by(32);
        self.write_all(rest.map(|from| few(from, 32.min(bits.end - from))));
    }

    /// What is written so far, with at least eight bytes after it.
    pub fn padded_bytes(&mut self) -> &[u8] {
        self.make_room(9);
        &self.buffer
    }

    fn make_room(&mut self, bytes: usize) {
        if self.buffer.len() < self.length + bytes {
            self.buffer.resize(self.length + bytes, 0);
        }
    }

    pub fn pad_to_byte(&mut self) {
        self.write(Bits::new(0, (8 - self.pending.count) % 8));
    }

    /// The whole bytes so far. The writer starts anew.
    pub fn take(&mut self) -> Vec<u8> {
        self.buffer[..std::mem::take(&mut self.length)].to_vec()
    }

    pub fn into_bytes(mut self) -> Vec<u8> {
        self.buffer.truncate(self.length);
        self.buffer
    }
}

/// A code for each symbol that is used, of at most `longest` bits.
pub(super) fn codes<const N: usize>(uses: &[u32; N], longest: u32) -> [Bits; N] {
    codes_of_lengths(lengths(uses, longest))
}

pub(super) fn codes_of_lengths<const N: usize>(lengths: [u32; N]) -> [Bits; N] {
    let mut next = [0_u32; 17];
    for &length in lengths.iter().filter(|&&length| length > 0) {
        next[length as usize + 1] += 1;
    }
    for length in 1..next.len() {
        next[length] = (next[length - 1] + next[length]) << 1;
    }
    lengths.map(|count| {
        next[count as usize] += 1;
        Bits { value: u64::from((next[count as usize] - 1).reverse_bits()) >> (32 - count), count }
    })
}

fn lengths<const N: usize>(uses: &[u32; N], longest: u32) -> [u32; N] {
    let mut leaves: Vec<(u32, usize)> = uses.iter().copied().zip(0..).filter(|&(weight, _)| weight > 0).collect();
    // Some decoders refuse a code of fewer than two symbols.
    let spare = (0..N).filter(|&symbol| uses[symbol] == 0).take(2_usize.saturating_sub(leaves.len()));
    leaves.extend(spare.map(|symbol| (1, symbol)));
    leaves.sort_unstable();
    loop {
        let depths = depths(leaves.iter().map(|&(weight, _)| weight).collect());
        if depths.iter().all(|&depth| depth <= longest) {
            let mut lengths = [0; N];
            for (&(_, symbol), depth) in leaves.iter().zip(depths) {
                lengths[symbol] = depth;
            }
            return lengths;
        }
        // Making the rarest symbols less rare flattens the tree, and costs next to nothing.
        let (lightest, _) = leaves[0];
        for (weight, _) in &mut leaves {
            *weight = (*weight).max(lightest * 2);
        }
    }
}

/// Each leaf's depth in a Huffman tree. `weights` is sorted, and joined nodes come out sorted, so no heap is needed.
fn depths(mut weights: Vec<u32>) -> Vec<u32> {
    let leaves = weights.len();
    let mut parents = vec![0; 2 * leaves - 1];
    let (mut leaf, mut joined) = (0, leaves);
    for node in leaves..parents.len() {
        let mut weight = 0;
        for _ in 0..2 {
            let is_leaf = leaf < leaves && (joined == node || weights[leaf] <= weights[joined]);
            let lightest = if is_leaf { &mut leaf } else { &mut joined };
            parents[*lightest] = node;
            weight += weights[*lightest];
            *lightest += 1;
        }
        weights.push(weight);
    }
    let mut depths = vec![0; parents.len()];
    for node in (0..parents.len() - 1).rev() {
        depths[node] = depths[parents[node]] + 1;
    }
    depths.truncate(leaves);
    depths
}

#[cfg(test)]
mod tests {
    use super::codes;

    #[test]
    fn a_code_is_complete_and_within_its_limit_however_uneven_the_uses() {
        let doubling: [u32; 19] = std::array::from_fn(|symbol| 1 << symbol);
        let single: [u32; 19] = std::array::from_fn(|symbol| u32::from(symbol == 5));
        for (uses, longest) in [(doubling, 7), (doubling, 15), (single, 7), ([0; 19], 7)] {
            let codes = codes(&uses, longest);
            assert!(codes.iter().zip(uses).all(|(code, uses)| code.count <= longest && (uses == 0 || code.count > 0)));
            let space: u32 = codes.iter().filter(|code| code.count > 0).map(|code| 1 << (longest - code.count)).sum();
            assert_eq!(space, 1 << longest);
        }
    }
}
