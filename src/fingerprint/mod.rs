//! A hash of what a file shows, however it is compressed. It tells bakesheet's own outputs from someone's work.
//!
//! Atlases and images store these hashes, so no formula here may ever change. docs/architecture.md has them.

mod examine;
pub mod stamp;

use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

pub use examine::{Examined, Format, ReadableFile, examine};

use crate::codec::png;
use crate::raster::{Image, Rgba, Size};
use crate::syntax::text;

/// What stands before an image in a stylesheet.
pub const DATA_URL_START: &str = "url(\"data:image/png;base64,";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Fingerprint(u64);

impl Fingerprint {
    /// Line ends do not count, and an image in a stylesheet counts by its pixels.
    pub fn of_text(text: &str) -> Self {
        let text = text::with_plain_line_ends(text.trim_start_matches('\u{feff}'));
        let mut hasher = Xxh3::new();
        for part in text.split(DATA_URL_START) {
            let (data, rest) = part.split_once('"').unwrap_or_default();
            match BASE64_STANDARD.decode(data).ok().and_then(|file| png::decode(&file).ok()) {
                Some(image) => hasher.update(format!("{}{rest}", Self::of_image(&image)).as_bytes()),
                None => hasher.update(part.as_bytes()),
            }
            hasher.update(&[0]);
        }
        Self(hasher.digest())
    }

    pub fn of_image(image: &Image) -> Self {
        let columns = column_weights(image.size().w);
        let mut sum = 0_u64;
        for y in 0..image.size().h {
            sum = sum.wrapping_add(row_sum(image.row(y), &columns).wrapping_mul(row_weight(y)));
        }
        Self::of_sum(image.size(), sum)
    }

    /// `sum` adds up, for each pixel, the product of its colour's value and the weights of its column and its row.
    /// So a recoloured image's sum follows from where each colour is, and that image need not be painted.
    pub fn of_sum(size: Size, sum: u64) -> Self {
        Self::of_numbers(&[size.w.into(), size.h.into(), sum])
    }

    /// Each step is an image's fingerprint, and its milliseconds. An optimiser may join steps that look the same,
    /// and drop the timing of an image that never changes.
    pub fn of_animation(steps: impl Iterator<Item = (Self, u32)>, looping: bool) -> Self {
        let mut joined: Vec<[u64; 2]> = Vec::new();
        for (Self(image), milliseconds) in steps {
            match joined.last_mut() {
                Some([last, time]) if *last == image => *time += u64::from(milliseconds),
                _ => joined.push([image, milliseconds.into()]),
            }
        }
        if let [[only, _]] = joined[..] {
            return Self(only);
        }
        Self::of_numbers(&[joined.as_flattened(), &[looping.into()]].concat())
    }

    fn of_numbers(numbers: &[u64]) -> Self {
        Self(xxh3_64(&Vec::from_iter(numbers.iter().flat_map(|number| number.to_le_bytes()))))
    }

    pub fn parse(digits: &str) -> Option<Self> {
        u64::from_str_radix(digits, 16).ok().map(Self)
    }
}

/// 0 for a clear pixel, and another number for each other colour.
#[inline]
pub fn color_value(color: Rgba) -> u64 {
    let spread = u64::from(color.bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    spread ^ spread >> 32
}

pub fn column_weights(width: u32) -> Vec<u64> {
    (0..width).map(|x| weight(2 * x)).collect()
}

pub fn row_weight(y: u32) -> u64 {
    weight(2 * y + 1)
}

/// It is odd, so that a change to one pixel always changes the sum.
fn weight(index: u32) -> u64 {
    xxh3_64(&index.to_le_bytes()) | 1
}

/// A row's part of the sum, before it is multiplied by the row's weight.
pub fn row_sum(row: &[Rgba], column_weights: &[u64]) -> u64 {
    let mut sum = 0_u64;
    for (&pixel, &weight) in row.iter().zip(column_weights) {
        sum = sum.wrapping_add(color_value(pixel).wrapping_mul(weight));
    }
    sum
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:016x}", self.0)
    }
}

impl From<Fingerprint> for String {
    fn from(fingerprint: Fingerprint) -> Self {
        fingerprint.to_string()
    }
}

impl TryFrom<String> for Fingerprint {
    type Error = &'static str;

    fn try_from(digits: String) -> Result<Self, Self::Error> {
        Self::parse(&digits).ok_or("not a fingerprint")
    }
}

#[cfg(test)]
mod tests {
    use rustc_hash::FxHashSet;

    use super::*;
    use crate::codec::png::banded::EncodedPng;

    fn face(eyes: [(u32, u32); 2]) -> Image {
        Image::from_fn(Size::square(8), |x, y| Rgba::hex(if eyes.contains(&(x, y)) { 0x101010 } else { 0x6a6a6a }))
    }

    #[test]
    fn two_eyes_give_another_fingerprint_in_every_place() {
        let mut seen = FxHashSet::default();
        for left in 0..64 {
            for right in 0..left {
                let eyes = [left, right].map(|place| (place % 8, place / 8));
                assert!(seen.insert(Fingerprint::of_image(&face(eyes)).0), "{eyes:?}");
            }
        }
    }

    #[test]
    fn a_larger_canvas_is_a_change() {
        let [small, wide, tall] =
            [(4, 4), (5, 4), (4, 5)].map(|(w, h)| Fingerprint::of_image(&Image::new(Size::new(w, h))));
        assert!(small != wide && wide != tall && tall != small);
    }

    #[test]
    fn joined_steps_are_the_same_animation_and_other_timing_is_not() {
        let of = |steps: &[(u64, u32)], looping| {
            Fingerprint::of_animation(steps.iter().map(|&(image, time)| (Fingerprint(image), time)), looping)
        };
        let original = of(&[(1, 100), (1, 100), (2, 50)], true);
        assert_eq!(of(&[(1, 200), (2, 50)], true), original);
        assert_ne!(of(&[(1, 200), (2, 60)], true), original);
        assert_ne!(of(&[(1, 200), (2, 50)], false), original);
    }

    #[test]
    fn a_stylesheet_counts_by_the_pixels_of_its_images() {
        let css = |png: EncodedPng, end: &str| {
            format!("a {{ b: {DATA_URL_START}{}\"); }}{end}", BASE64_STANDARD.encode(png.to_vec()))
        };
        let (one, other) = (face([(2, 2), (5, 2)]), face([(1, 2), (6, 2)]));
        let (original, recompressed) = (css(EncodedPng::of(&one), "\n"), css(EncodedPng::of_loose(&one), "\r\n"));
        assert_ne!(original.trim_end(), recompressed.trim_end());
        assert_eq!(Fingerprint::of_text(&original), Fingerprint::of_text(&recompressed));
        assert_ne!(Fingerprint::of_text(&original), Fingerprint::of_text(&css(EncodedPng::of(&other), "\n")));
        assert_ne!(Fingerprint::of_text(&original), Fingerprint::of_text(&css(EncodedPng::of(&one), "\nb {}")));
    }
}
