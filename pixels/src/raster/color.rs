//! One colour, and how people write it.

use std::fmt;
use std::hash::{Hash, Hasher};

use bytemuck::{Pod, Zeroable};

/// Red, green, blue and straight alpha, in the byte order of a PNG row.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct Rgba(pub [u8; 4]);

impl Rgba {
    /// The only invisible colour that an [`Image`](super::Image) holds.
    pub const CLEAR: Self = Self([0; 4]);

    /// An opaque colour from `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue, 255])
    }

    /// Reads 3, 6 or 8 hex digits in either case, after an optional `#`. Also says whether alpha was given.
    pub fn parse(text: &str) -> Option<(Self, bool)> {
        let digits = text.strip_prefix('#').unwrap_or(text);
        if !digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return None;
        }
        let value = u32::from_str_radix(digits, 16).ok()?;
        match digits.len() {
            3 => Some((Self::hex(((value & 0xf00) << 8 | (value & 0xf0) << 4 | value & 0xf) * 0x11), false)),
            6 => Some((Self::hex(value), false)),
            8 => Some((Self(value.to_be_bytes()), true)),
            _ => None,
        }
    }

    /// What stands for a table's entry in an image of indexes.
    pub const fn of_index(index: u8) -> Self {
        Self([index, 0, 0, 255])
    }

    /// Undoes [`Rgba::of_index`].
    pub fn as_index(self) -> Option<u8> {
        self.is_visible().then_some(self.0[0])
    }

    pub const fn rgb(self) -> [u8; 3] {
        [self.0[0], self.0[1], self.0[2]]
    }

    pub const fn alpha(self) -> u8 {
        self.0[3]
    }

    pub const fn is_visible(self) -> bool {
        self.alpha() != 0
    }

    /// The same red, green and blue at another alpha, or [`Rgba::CLEAR`] if that is 0.
    pub const fn with_alpha(self, alpha: u8) -> Self {
        if alpha == 0 { Self::CLEAR } else { Self([self.0[0], self.0[1], self.0[2], alpha]) }
    }

    pub const fn opaque(self) -> Self {
        self.with_alpha(255)
    }

    /// Red, green and blue multiplied by alpha, rounded to the nearest.
    #[inline]
    pub fn premultiplied(self) -> Self {
        let [red, green, blue] =
            self.rgb().map(|value| ((u32::from(value) * u32::from(self.alpha()) + 127) / 255) as u8);
        Self([red, green, blue, self.alpha()])
    }

    /// The straight colour of a pixel whose red, green and blue were multiplied by its alpha, rounded to the nearest.
    pub fn unpremultiplied(self) -> Self {
        let alpha = u32::from(self.alpha());
        if alpha == 0 {
            return Self::CLEAR;
        }
        let [red, green, blue] = self.rgb().map(|value| ((u32::from(value) * 255 + alpha / 2) / alpha).min(255) as u8);
        Self([red, green, blue, self.alpha()])
    }

    /// The squared distance between two colours' red, green and blue.
    #[inline]
    pub fn squared_distance(self, other: Self) -> u32 {
        self.rgb().into_iter().zip(other.rgb()).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
    }

    /// All four bytes as one number, for comparisons that the compiler can vectorise.
    pub const fn bits(self) -> u32 {
        u32::from_le_bytes(self.0)
    }

    pub const fn from_bits(bits: u32) -> Self {
        Self(bits.to_le_bytes())
    }
}

impl Hash for Rgba {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.bits());
    }
}

impl fmt::Display for Rgba {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue, alpha] = self.0;
        write!(out, "#{red:02x}{green:02x}{blue:02x}")?;
        if alpha == 255 { Ok(()) } else { write!(out, "{alpha:02x}") }
    }
}

impl fmt::Debug for Rgba {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

#[cfg(test)]
mod tests {
    use super::Rgba;

    #[test]
    fn hex_in_every_spelling() {
        assert_eq!(Rgba::parse("#F0a"), Some((Rgba([255, 0, 170, 255]), false)));
        assert_eq!(Rgba::parse("3A2a1c"), Some((Rgba([0x3a, 0x2a, 0x1c, 255]), false)));
        assert_eq!(Rgba::parse("#01020380"), Some((Rgba([1, 2, 3, 128]), true)));
        for wrong in ["", "#", "#12345", "+12", "#ggg", "##123", "red", "#é12"] {
            assert_eq!(Rgba::parse(wrong), None, "{wrong}");
        }
    }
}
