//! A small proportional pixel font: capitals are five pixels high, and most are three wide.

use unicode_normalization::char::{decompose_canonical, is_combining_mark};

use super::{Image, Rgba, Size};

/// The height of a capital or a digit.
pub const CAP_HEIGHT: u32 = 5;
/// The height of a line, with the row that descenders use.
pub const HEIGHT: u32 = 6;

/// The size of one line of text, with no gap after its last letter.
pub fn measure(text: &str, scale: u32) -> Size {
    let width = shapes(text).fold(0u32, |sum, shape| sum.saturating_add(advance(shape)));
    Size::new(width.saturating_sub(1).saturating_mul(scale), HEIGHT.saturating_mul(scale))
}

/// Writes one line of text with its top left corner at `x`, `y`. What falls outside the image is cut off.
pub fn draw(image: &mut Image, text: &str, x: i64, y: i64, color: Rgba, scale: u32) {
    let (size, scale) = (image.size(), i64::from(scale));
    // The pixels of one dot along one axis, cut to the image.
    let span = |from: i64, end: u32| [from, from.saturating_add(scale)].map(|at| at.clamp(0, end.into()) as u32);
    let mut left = x;
    for shape in shapes(text) {
        for (row, dots) in (0..).zip(shape.split(' ')) {
            for (column, _) in (0..).zip(dots.bytes()).filter(|&(_, dot)| dot == b'#') {
                let [x0, x1] = span(left.saturating_add(column * scale), size.w);
                let [y0, y1] = span(y.saturating_add(row * scale), size.h);
                image.fill(Size::new(x1 - x0, y1 - y0).at(x0, y0), color);
            }
        }
        left = left.saturating_add(i64::from(advance(shape)) * scale);
    }
}

/// Whether the font has the character. Any other is drawn as a box.
pub fn has(letter: char) -> bool {
    shapes(letter.encode_utf8(&mut [0; 4])).all(|shape| shape != BOX)
}

fn shapes(text: &str) -> impl Iterator<Item = &'static str> {
    text.chars().filter(|&letter| !is_combining_mark(letter)).map(|letter| {
        let index = (base_letter(letter) as usize).checked_sub(usize::from(b' '));
        index.and_then(|index| SHAPES.get(index).copied()).unwrap_or(BOX)
    })
}

fn base_letter(letter: char) -> char {
    // Unicode does not decompose letters with a stroke.
    if let Some((_, base)) = "ØøŁłĐđı".chars().zip("OoLlDdi".chars()).find(|&(stroked, _)| stroked == letter) {
        return base;
    }
    let mut base = None;
    decompose_canonical(letter, |part| base = base.or(Some(part)));
    base.unwrap_or(letter)
}

fn advance(shape: &str) -> u32 {
    shape.find(' ').unwrap_or(shape.len()) as u32 + 1
}

const BOX: &str = "#### #..# #..# #..# ####";

/// Printable ASCII. Spaces separate the rows, from the top; blank rows at the bottom are left out.
const SHAPES: [&str; 95] = [
    "..",                                  // space
    "# # # . #",                           // !
    "#.# #.#",                             // "
    ".#.#. ##### .#.#. ##### .#.#.",       // #
    ".## ##. .#. .## ##. .#.",             // $
    "#.# ..# .#. #.. #.#",                 // %
    ".#.. #.#. .#.. #.## .##.",            // &
    "# #",                                 // '
    ".# #. #. #. .#",                      // (
    "#. .# .# .# #.",                      // )
    "#.# .#. #.#",                         // *
    "... .#. ### .#.",                     // +
    ".. .. .. .. .# #.",                   // ,
    "... ... ###",                         // -
    ". . . . #",                           // .
    "..# ..# .#. #.. #..",                 // /
    "### #.# #.# #.# ###",                 // 0
    ".#. ##. .#. .#. ###",                 // 1
    "##. ..# .#. #.. ###",                 // 2
    "### ..# .## ..# ###",                 // 3
    "#.# #.# ### ..# ..#",                 // 4
    "### #.. ##. ..# ##.",                 // 5
    ".## #.. ### #.# ###",                 // 6
    "### ..# .#. .#. .#.",                 // 7
    "### #.# ### #.# ###",                 // 8
    "### #.# ### ..# ##.",                 // 9
    ". # . #",                             // :
    ".. .# .. .# #.",                      // ;
    "..# .#. #.. .#. ..#",                 // <
    "... ### ... ###",                     // =
    "#.. .#. ..# .#. #..",                 // >
    "##. ..# .#. ... .#.",                 // ?
    ".###. #...# #.### #.##. .#... ..##.", // @
    ".#. #.# ### #.# #.#",                 // A
    "##. #.# ##. #.# ##.",                 // B
    ".## #.. #.. #.. .##",                 // C
    "##. #.# #.# #.# ##.",                 // D
    "### #.. ##. #.. ###",                 // E
    "### #.. ##. #.. #..",                 // F
    ".## #.. #.# #.# .##",                 // G
    "#.# #.# ### #.# #.#",                 // H
    "### .#. .#. .#. ###",                 // I
    "..# ..# ..# #.# .#.",                 // J
    "#.# #.# ##. #.# #.#",                 // K
    "#.. #.. #.. #.. ###",                 // L
    "#...# ##.## #.#.# #...# #...#",       // M
    "#..# ##.# #.## #..# #..#",            // N
    ".#. #.# #.# #.# .#.",                 // O
    "##. #.# ##. #.. #..",                 // P
    ".##. #..# #..# #.#. .#.#",            // Q
    "##. #.# ### ##. #.#",                 // R
    ".## #.. .#. ..# ##.",                 // S
    "### .#. .#. .#. .#.",                 // T
    "#.# #.# #.# #.# ###",                 // U
    "#.# #.# #.# .#. .#.",                 // V
    "#...# #...# #.#.# ##.## #...#",       // W
    "#.# #.# .#. #.# #.#",                 // X
    "#.# #.# .#. .#. .#.",                 // Y
    "### ..# .#. #.. ###",                 // Z
    "## #. #. #. ##",                      // [
    "#.. #.. .#. ..# ..#",                 // \
    "## .# .# .# ##",                      // ]
    ".#. #.#",                             // ^
    "... ... ... ... ... ###",             // _
    "#. .#",                               // `
    "... .## #.# #.# .##",                 // a
    "#.. ##. #.# #.# ##.",                 // b
    "... .## #.. #.. .##",                 // c
    "..# .## #.# #.# .##",                 // d
    "... .#. ### #.. .##",                 // e
    ".## .#. ### .#. .#.",                 // f
    "... .## #.# .## ..# ##.",             // g
    "#.. ##. #.# #.# #.#",                 // h
    "# . # # #",                           // i
    ".# .. .# .# .# #.",                   // j
    "#.. #.# ##. #.# #.#",                 // k
    "#. #. #. #. .#",                      // l
    "..... ####. #.#.# #.#.# #.#.#",       // m
    "... ##. #.# #.# #.#",                 // n
    "... .#. #.# #.# .#.",                 // o
    "... ##. #.# #.# ##. #..",             // p
    "... .## #.# #.# .## ..#",             // q
    "... #.# ##. #.. #..",                 // r
    "... .## ##. ..# ##.",                 // s
    ".#. ### .#. .#. ..#",                 // t
    "... #.# #.# #.# .##",                 // u
    "... #.# #.# .#. .#.",                 // v
    "..... #...# #.#.# #.#.# .#.#.",       // w
    "... #.# .#. .#. #.#",                 // x
    "... #.# #.# .## ..# ##.",             // y
    "... ### .## #.. ###",                 // z
    ".## .#. #.. .#. .##",                 // {
    "# # # # # #",                         // |
    "##. .#. ..# .#. ##.",                 // }
    ".... .#.# #.#.",                      // ~
];

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    const WHITE: Rgba = Rgba::hex(0xffffff);

    fn written(text: &str, scale: u32) -> Image {
        let mut image = Image::new(measure(text, scale));
        draw(&mut image, text, 0, 0, WHITE, scale);
        image
    }

    #[test]
    fn every_character_differs_and_fits_its_measure() {
        let images: HashSet<_> = (' '..='~').chain(['猫']).map(|letter| written(&letter.to_string(), 1)).collect();
        assert_eq!(images.len(), 96);
        for shape in SHAPES {
            assert!(shape.split(' ').count() as u32 <= HEIGHT, "{shape}");
            assert!(shape.split(' ').all(|row| row.len() as u32 + 1 == advance(shape)), "{shape}");
        }
    }

    #[test]
    fn accents_fall_back_to_the_base_letter_and_the_rest_to_a_box() {
        assert_eq!(written("Éße\u{301}ø", 1), written("E\neo", 1));
    }

    #[test]
    fn text_scales_and_is_clipped() {
        let (small, large) = (written("Hi, j", 1), written("Hi, j", 3));
        assert_eq!(large, Image::from_fn(large.size(), |x, y| small.get(x / 3, y / 3)));
        let mut part = Image::new(Size::square(4));
        draw(&mut part, "Hi, j", -2, -1, WHITE, 1);
        draw(&mut part, "far", i64::MAX, i64::MIN, WHITE, u32::MAX);
        assert_eq!(part, small.cropped(Size::square(4).at(2, 1)));
    }
}
