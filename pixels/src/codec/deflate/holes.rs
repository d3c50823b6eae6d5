//! Deflate with gaps where some literal bytes belong. Filling the gaps is far quicker than compressing anew.

use super::end_with_sync_flush;
use super::huffman::{BitWriter, Bits};

#[derive(Debug, Default)]
pub struct StreamWithHoles {
    /// Padded with eight zeros, so that a whole word can be read at any bit.
    pub(super) bytes: Vec<u8>,
    pub(super) bit_count: usize,
    /// The blocks that have holes.
    pub(super) blocks: Vec<BlockHoles>,
}

#[derive(Debug)]
pub(super) struct BlockHoles {
    /// The block's code for each byte, and the code's length.
    pub codes: [(u16, u8); 256],
    /// Each hole's place in bits, and its tag.
    pub holes: Vec<(usize, u8)>,
}

impl StreamWithHoles {
    /// Its size in bytes, without the holes.
    pub fn size(&self) -> usize {
        self.bit_count / 8
    }

    pub fn hole_count(&self) -> usize {
        self.blocks.iter().map(|block| block.holes.len()).sum()
    }

    /// Raw deflate that ends in a sync flush. `byte_of_tag` says what goes in each hole.
    pub fn fill(&self, byte_of_tag: &[u8; 256]) -> Vec<u8> {
        let mut out = BitWriter::with_capacity(self.bytes.len() + 2 * self.hole_count() + 32);
        let mut copied = 0;
        for BlockHoles { codes, holes } in &self.blocks {
            for &(place, tag) in holes {
                let (code, length) = codes[usize::from(byte_of_tag[usize::from(tag)])];
                out.copy(&self.bytes, copied..place);
                out.write(Bits::new(code.into(), length.into()));
                copied = place;
            }
        }
        out.copy(&self.bytes, copied..self.bit_count);
        end_with_sync_flush(&mut out);
        out.into_bytes()
    }
}
