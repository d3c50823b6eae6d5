//! Packs bits into bytes, lowest first.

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
    room: Vec<u8>,
    length: usize,
    /// Less than a byte.
    pending: Bits,
}

impl BitWriter {
    pub fn put(&mut self, bits: Bits) {
        self.put_all([bits].into_iter());
    }

    /// Each may be up to 56 bits long.
    pub fn put_all(&mut self, all: impl ExactSizeIterator<Item = Bits>) {
        self.room.resize(self.room.len().max(self.length + 8 * all.len()), 0);
        let (room, mut length, mut pending) = (&mut self.room[..], self.length, self.pending);
        for bits in all {
            let Bits { value, count } = pending.then(bits);
            room[length..length + 8].copy_from_slice(&value.to_le_bytes());
            length += count as usize / 8;
            pending = Bits { value: value >> (count / 8 * 8), count: count % 8 };
        }
        (self.length, self.pending) = (length, pending);
    }

    pub fn fill_byte(&mut self) {
        self.put(Bits::new(0, (8 - self.pending.count) % 8));
    }

    /// The whole bytes so far. The writer starts anew.
    pub fn take(&mut self) -> Vec<u8> {
        self.room[..std::mem::take(&mut self.length)].to_vec()
    }
}
