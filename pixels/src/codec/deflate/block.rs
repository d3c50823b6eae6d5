//! Gathers literals and matches, and writes them as a block with its own Huffman codes (RFC 1951, 3.2.5 and 3.2.7).

use super::huffman::{BitWriter, Bits, codes};

pub(super) const END_OF_BLOCK: usize = 256;
pub(super) const SHORTEST_MATCH: usize = 3;
pub(super) const LONGEST_MATCH: usize = 258;
/// A token's head is a byte, or this plus a match's length.
const MATCH: usize = 256;
// The tables' sizes are powers of two, so that a cheap `%` replaces a bounds check.
const HEADS: usize = 1024;
const DISTANCES: usize = 32;
const DISTANCE_SYMBOLS: usize = 30;
/// In tokens. Much smaller blocks spend too much on their codes; larger ones gain nothing.
const FULL_BLOCK: usize = 32 << 10;
/// A symbol that deflate does not use. It has no bits, so literals and matches are written alike.
const NO_DISTANCE: u8 = 31;
pub(super) const CODE_LENGTH_ORDER: [usize; 19] = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

/// A literal or a match. `distance` is a symbol, and `extra` holds its extra bits.
#[derive(Clone, Copy)]
pub(super) struct Token {
    head: u16,
    distance: u8,
    extra_count: u8,
    extra: u16,
}

impl Token {
    #[inline]
    pub fn of_literal(byte: u8) -> Self {
        Self { head: byte.into(), distance: NO_DISTANCE, extra_count: 0, extra: 0 }
    }

    #[inline]
    pub fn of_match(length: usize, distance: usize) -> Self {
        debug_assert!((SHORTEST_MATCH..=LONGEST_MATCH).contains(&length));
        let (symbol, extra) = symbol_and_extra_bits(distance - 1, 1);
        let (head, distance) = ((MATCH + length) as u16, symbol as u8);
        Self { head, distance, extra_count: extra.count as u8, extra: extra.value as u16 }
    }
}

/// Something that gathers tokens.
pub(super) trait Tokens {
    fn push_match(&mut self, length: usize, distance: usize);
}

pub(super) struct DeflateBlock {
    pub tokens: Vec<Token>,
    head_uses: [u32; HEADS],
    distance_uses: [u32; DISTANCES],
}

impl Default for DeflateBlock {
    fn default() -> Self {
        Self { tokens: Vec::new(), head_uses: [0; _], distance_uses: [0; _] }
    }
}

impl DeflateBlock {
    pub fn is_full(&self) -> bool {
        self.tokens.len() >= FULL_BLOCK
    }

    #[inline]
    pub fn push_literals(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.head_uses[usize::from(byte)] += 1;
            self.tokens.push(Token::of_literal(byte));
        }
    }

    /// Writes the block, and starts the next. With `codes_all`, every byte, length and distance gets a code, used or
    /// not. `write_tokens` writes the tokens with the codes that it is given.
    pub fn flush(
        &mut self,
        codes_all: bool,
        out: &mut BitWriter,
        write_tokens: impl FnOnce(&[Token], &BlockCodes, &mut BitWriter),
    ) {
        let mut uses = [0; 286];
        uses[..MATCH].copy_from_slice(&self.head_uses[..MATCH]);
        uses[END_OF_BLOCK] = 1;
        for length in SHORTEST_MATCH..=LONGEST_MATCH {
            let (symbol, _) = length_symbol(length);
            uses[symbol] += self.head_uses[MATCH + length];
        }
        if codes_all {
            // An unused symbol must be able to get a code of 15 bits, so that it takes next to no room from the others.
            let weight = (FULL_BLOCK / (self.tokens.len() + 1)).max(1) as u32;
            for count in uses.iter_mut().chain(&mut self.distance_uses[..DISTANCE_SYMBOLS]) {
                *count = (*count * weight).max(1);
            }
        }
        let (symbols, distances) = (codes(&uses, 15), codes(&self.distance_uses, 15));
        write_header(&symbols, &distances, out);

        let mut heads = [Bits::default(); HEADS];
        heads[..MATCH].copy_from_slice(&symbols[..MATCH]);
        for length in SHORTEST_MATCH..=LONGEST_MATCH {
            let (symbol, extra) = length_symbol(length);
            heads[MATCH + length] = symbols[symbol].then(extra);
        }
        write_tokens(&self.tokens, &BlockCodes { heads, distances }, out);
        out.write(symbols[END_OF_BLOCK]);
        self.tokens.clear();
        (self.head_uses, self.distance_uses) = ([0; _], [0; _]);
    }
}

impl Tokens for DeflateBlock {
    #[inline]
    fn push_match(&mut self, length: usize, distance: usize) {
        let token = Token::of_match(length, distance);
        self.head_uses[usize::from(token.head) % HEADS] += 1;
        self.distance_uses[usize::from(token.distance) % DISTANCES] += 1;
        self.tokens.push(token);
    }
}

pub(super) struct BlockCodes {
    heads: [Bits; HEADS],
    distances: [Bits; DISTANCES],
}

impl BlockCodes {
    pub fn write(&self, tokens: &[Token], out: &mut BitWriter) {
        out.write_all(tokens.iter().map(|token| {
            let extra = Bits::new(token.extra.into(), token.extra_count.into());
            let distance = self.distances[usize::from(token.distance) % DISTANCES].then(extra);
            self.heads[usize::from(token.head) % HEADS].then(distance)
        }));
    }

    /// For each byte, its code and the code's length.
    pub fn of_literals(&self) -> [(u16, u8); 256] {
        std::array::from_fn(|byte| (self.heads[byte].value as u16, self.heads[byte].count as u8))
    }
}

/// The symbol says how many bits the number has, and holds the `kept` bits below its highest. The rest are extra bits.
#[inline]
fn symbol_and_extra_bits(number: usize, kept: u32) -> (usize, Bits) {
    let count = (number | 1 << kept).ilog2() - kept;
    (((count as usize) << kept) + (number >> count), Bits::new(number % (1 << count), count))
}

fn length_symbol(length: usize) -> (usize, Bits) {
    let (symbol, extra) = symbol_and_extra_bits(length - SHORTEST_MATCH, 2);
    if length == LONGEST_MATCH { (285, Bits::default()) } else { (END_OF_BLOCK + 1 + symbol, extra) }
}

fn write_header(symbols: &[Bits], distances: &[Bits], out: &mut BitWriter) {
    let used = |codes: &[Bits]| codes.iter().rposition(|code| code.count > 0).map_or(0, |last| last + 1);
    let (symbols, distances) = (&symbols[..used(symbols)], &distances[..used(distances)]);
    let lengths: Vec<u32> = symbols.iter().chain(distances).map(|code| code.count).collect();
    let runs = run_length_coded(&lengths);
    let mut uses = [0; 19];
    for &(symbol, _) in &runs {
        uses[symbol] += 1;
    }
    let codes = codes(&uses, 7);
    let ordered = CODE_LENGTH_ORDER.map(|symbol| codes[symbol]);
    let ordered = &ordered[..used(&ordered).max(4)];

    let (is_last, has_own_codes) = (Bits::new(0, 1), Bits::new(2, 2));
    out.write(is_last.then(has_own_codes));
    out.write(Bits::new(symbols.len() - 257, 5));
    out.write(Bits::new(distances.len() - 1, 5));
    out.write(Bits::new(ordered.len() - 4, 4));
    out.write_all(ordered.iter().map(|code| Bits::new(code.count as usize, 3)));
    out.write_all(runs.iter().map(|&(symbol, extra)| codes[symbol].then(extra)));
}

/// Symbol 16 repeats the last length; 17 and 18 stand for a few zeros and for many.
fn run_length_coded(lengths: &[u32]) -> Vec<(usize, Bits)> {
    let mut runs = Vec::new();
    for run in lengths.chunk_by(|a, b| a == b) {
        let mut left = run.len();
        while left > 0 {
            let (symbol, least, count) = match (run[0], left) {
                (0, 11..) => (18, 11, 7),
                (0, 3..) => (17, 3, 3),
                (_, 3..) if left < run.len() => (16, 3, 2),
                (length, _) => (length as usize, 1, 0),
            };
            let more = (left - least).min((1 << count) - 1);
            runs.push((symbol, Bits::new(more, count)));
            left -= least + more;
        }
    }
    runs
}
