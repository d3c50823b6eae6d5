//! Makes a stream with holes from a plain one as that is written. Nearly all its bits are just copied.

use std::ops::Range;

use super::block::{BlockCodes, LONGEST_MATCH, SHORTEST_MATCH, Token, Tokens};
use super::holes::{BlockHoles, StreamWithHoles};
use super::huffman::{BitWriter, Bits};
use super::matcher::common_length;
use super::push_match;

/// Some literals, and the match that follows them. After the last match, that is empty.
#[derive(Clone, Copy)]
pub(super) struct LiteralsAndMatch {
    pub literals_start: usize,
    pub match_start: usize,
    pub end: usize,
    pub distance: usize,
}

pub(super) struct Patcher<'a> {
    scanlines: &'a [u8],
    tags: &'a [u8],
    /// For the block that is being gathered.
    patches: Vec<Patch>,
    out: BitWriter,
    blocks: Vec<BlockHoles>,
    /// How many bits of the plain stream are dealt with.
    copied: usize,
}

struct Patch {
    /// The block's tokens that a recoloured copy cannot use.
    replaces: Range<usize>,
    pieces: Vec<PatchPiece>,
}

enum PatchPiece {
    Token(Token),
    /// With its tag.
    Hole(u8),
}

impl Tokens for Vec<PatchPiece> {
    fn push_match(&mut self, length: usize, distance: usize) {
        self.push(PatchPiece::Token(Token::of_match(length, distance)));
    }
}

impl<'a> Patcher<'a> {
    pub fn new(scanlines: &'a [u8], tags: &'a [u8]) -> Self {
        Self { scanlines, tags, patches: Vec::new(), out: BitWriter::default(), blocks: Vec::new(), copied: 0 }
    }

    /// `tokens` are those that the plain block has for `step`.
    #[inline(always)]
    pub fn patch_if_needed(&mut self, step: LiteralsAndMatch, tokens: Range<usize>) {
        if !self.suits_every_copy(step) {
            self.patches.push(Patch { replaces: tokens, pieces: self.pieces(step) });
        }
    }

    /// Whether no literal has a tag, and the match copies each tag onto the same tag. May be false in doubt.
    #[inline(always)]
    fn suits_every_copy(
        &self,
        LiteralsAndMatch { literals_start, match_start, end, distance }: LiteralsAndMatch,
    ) -> bool {
        let (tags, literal_count, length) = (self.tags, match_start - literals_start, end - match_start);
        let first_of = |start: usize| tags[start..].first_chunk::<SHORT>();
        if let (Some(literals), Some(target), Some(source)) =
            (first_of(literals_start), first_of(match_start), first_of(match_start - distance))
            && literal_count.max(length) <= SHORT
        {
            // Nearly all are this short. A loop of a fixed length has no end for the processor to guess.
            let (in_literals, in_match) = (&MASKS[SHORT - literal_count..][..SHORT], &MASKS[SHORT - length..][..SHORT]);
            let mut faults = 0;
            for at in 0..SHORT {
                faults |= literals[at] & in_literals[at] | (target[at] ^ source[at]) & in_match[at];
            }
            return faults == 0;
        }
        // A longer match is cut into pieces, which may have another distance.
        length <= LONGEST_MATCH
            && tags[literals_start..match_start].iter().all(|&tag| tag == 0)
            && common_length(tags, match_start, end, distance) == length
    }

    /// Keeps the match wherever the tags agree. All other bytes become literals, or holes if they have a tag.
    #[cold]
    fn pieces(
        &self,
        LiteralsAndMatch { literals_start, match_start, end, distance }: LiteralsAndMatch,
    ) -> Vec<PatchPiece> {
        let literal = |at: usize| match self.tags[at] {
            0 => PatchPiece::Token(Token::of_literal(self.scanlines[at])),
            tag => PatchPiece::Hole(tag),
        };
        let (mut pieces, mut written, mut start) = (Vec::new(), literals_start, match_start);
        while start < end {
            let length = common_length(self.tags, start, end, distance);
            if length >= SHORTEST_MATCH {
                pieces.extend((written..start).map(literal));
                written = start + length;
                push_match(&[self.scanlines, self.tags], start..written, distance, &mut pieces);
            }
            start += length + 1;
        }
        pieces.extend((written..end).map(literal));
        pieces
    }

    /// Writes a block's tokens to `plain`, and the same with its patches here.
    pub fn write_tokens(&mut self, tokens: &[Token], codes: &BlockCodes, plain: &mut BitWriter) {
        let (mut holes, mut written) = (Vec::new(), 0);
        for Patch { replaces, pieces } in std::mem::take(&mut self.patches) {
            codes.write(&tokens[written..replaces.start], plain);
            self.copy_from(plain);
            codes.write(&tokens[replaces.clone()], plain);
            (written, self.copied) = (replaces.end, plain.bit_count());
            for piece in pieces {
                match piece {
                    PatchPiece::Token(token) => codes.write(&[token], &mut self.out),
                    PatchPiece::Hole(tag) => holes.push((self.out.bit_count(), tag)),
                }
            }
        }
        codes.write(&tokens[written..], plain);
        if !holes.is_empty() {
            self.blocks.push(BlockHoles { codes: codes.of_literals(), holes });
        }
    }

    fn copy_from(&mut self, plain: &mut BitWriter) {
        let end = plain.bit_count();
        self.out.copy(plain.padded_bytes(), self.copied..end);
    }

    /// `plain` has all its blocks, but not yet its sync flush.
    pub fn finish(mut self, plain: &mut BitWriter) -> StreamWithHoles {
        self.copy_from(plain);
        let bit_count = self.out.bit_count();
        self.out.pad_to_byte();
        self.out.write_all([Bits::new(0, 32); 2].into_iter());
        StreamWithHoles { bytes: self.out.take(), bit_count, blocks: self.blocks }
    }
}

const SHORT: usize = 32;
/// From `SHORT - n` on, it starts with `n` bytes of ones.
const MASKS: [u8; 2 * SHORT] = {
    let mut masks = [0; _];
    masks.split_at_mut(SHORT).0.copy_from_slice(&[0xff; SHORT]);
    masks
};
