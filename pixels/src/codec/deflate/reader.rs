//! Lists the matches in deflate that zlib has just written, so that its search can serve more than one stream.

use super::block::{CODE_LENGTH_ORDER, END_OF_BLOCK, LONGEST_MATCH, SHORTEST_MATCH};
use super::huffman::codes_of_lengths;
use super::matcher::Match;

/// `deflated` is valid, and ends in a sync flush. It never comes from a file.
pub(super) fn read_matches(deflated: &[u8], matches: &mut Vec<Match>) {
    matches.clear();
    let (mut bits, mut inflated) = (BitReader { bytes: deflated, at: 0 }, 0);
    while bits.at < 8 * deflated.len() {
        let (symbols, distances) = match bits.take(3) >> 1 {
            0 => {
                bits.at = bits.at.next_multiple_of(8);
                let length = bits.take(16);
                bits.at += 16 + 8 * length;
                inflated += length;
                continue;
            }
            1 => fixed_codes(),
            _ => read_codes(&mut bits),
        };
        loop {
            let length = match bits.symbol(&symbols) {
                ..END_OF_BLOCK => {
                    inflated += 1;
                    continue;
                }
                END_OF_BLOCK => break,
                285 => LONGEST_MATCH,
                symbol => SHORTEST_MATCH + bits.number(symbol - END_OF_BLOCK - 1, 2),
            };
            let symbol = bits.symbol(&distances);
            let distance = 1 + bits.number(symbol, 1) as u32;
            matches.push(Match { start: inflated as u32, end: (inflated + length) as u32, distance });
            inflated += length;
        }
    }
}

/// For each value of the next bits: the symbol that they start with, and its length.
struct SymbolTable(Vec<(u16, u8)>);

impl SymbolTable {
    fn new<const N: usize>(lengths: [u32; N]) -> Self {
        let mut table = vec![(0, 0); 1 << lengths.into_iter().max().unwrap_or(0)];
        for (code, symbol) in codes_of_lengths(lengths).into_iter().zip(0..).filter(|(code, _)| code.count > 0) {
            for entry in table[code.value as usize..].iter_mut().step_by(1 << code.count) {
                *entry = (symbol, code.count as u8);
            }
        }
        Self(table)
    }
}

/// RFC 1951, 3.2.6.
fn fixed_codes() -> (SymbolTable, SymbolTable) {
    let lengths: [u32; 288] = std::array::from_fn(|symbol| match symbol {
        144..256 => 9,
        256..280 => 7,
        _ => 8,
    });
    (SymbolTable::new(lengths), SymbolTable::new([5; 32]))
}

/// RFC 1951, 3.2.7.
fn read_codes(bits: &mut BitReader<'_>) -> (SymbolTable, SymbolTable) {
    let (symbol_count, distance_count, order_count) = (257 + bits.take(5), 1 + bits.take(5), 4 + bits.take(4));
    let mut run_lengths = [0; 19];
    for &symbol in &CODE_LENGTH_ORDER[..order_count] {
        run_lengths[symbol] = bits.take(3) as u32;
    }
    let (runs, mut lengths) = (SymbolTable::new(run_lengths), Vec::new());
    while lengths.len() < symbol_count + distance_count {
        let (length, count) = match bits.symbol(&runs) {
            16 => (lengths[lengths.len() - 1], 3 + bits.take(2)),
            17 => (0, 3 + bits.take(3)),
            18 => (0, 11 + bits.take(7)),
            length => (length as u32, 1),
        };
        lengths.resize(lengths.len() + count, length);
    }
    let (mut symbols, mut distances) = ([0; 288], [0; 32]);
    symbols[..symbol_count].copy_from_slice(&lengths[..symbol_count]);
    distances[..distance_count].copy_from_slice(&lengths[symbol_count..]);
    (SymbolTable::new(symbols), SymbolTable::new(distances))
}

struct BitReader<'a> {
    bytes: &'a [u8],
    /// In bits.
    at: usize,
}

impl BitReader<'_> {
    /// At least the next 16 bits. The four bytes of the sync marker come after any place where one is read.
    fn peek(&self) -> usize {
        let four = self.bytes[self.at / 8..].first_chunk().map_or(0, |&four| u32::from_le_bytes(four));
        four as usize >> (self.at % 8)
    }

    fn take(&mut self, count: usize) -> usize {
        let value = self.peek() & ((1 << count) - 1);
        self.at += count;
        value
    }

    fn symbol(&mut self, SymbolTable(table): &SymbolTable) -> usize {
        let (symbol, length) = table[self.peek() & (table.len() - 1)];
        self.at += usize::from(length);
        symbol.into()
    }

    /// The number that a symbol and its extra bits stand for. The symbol holds `kept` bits below the highest.
    fn number(&mut self, symbol: usize, kept: usize) -> usize {
        let extra_count = (symbol >> kept).saturating_sub(1);
        ((symbol - (extra_count << kept)) << extra_count) + self.take(extra_count)
    }
}
