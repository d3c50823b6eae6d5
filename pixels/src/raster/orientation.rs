//! Flips and quarter turns.

use super::{Image, Size};

/// A flip, and then a clockwise rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Orientation {
    /// Left to right, and top to bottom.
    pub flip: [bool; 2],
    pub quarter_turns: u8,
}

impl Orientation {
    pub const fn turned(quarter_turns: u8) -> Self {
        Self { flip: [false; 2], quarter_turns }
    }

    /// The size after the rotation. Given the size after it, this gives the size before it.
    pub fn size(self, size: Size) -> Size {
        if self.quarter_turns % 2 == 1 { Size::new(size.h, size.w) } else { size }
    }

    pub fn apply(self, image: &Image) -> Image {
        Image::from_fn(self.size(image.size()), |x, y| {
            let [x, y] = self.origin(image.size(), x, y);
            image.get(x, y)
        })
    }

    /// Where the pixel at `x`, `y` comes from, in an image of this size before it was turned.
    #[inline]
    pub fn origin(self, Size { w, h }: Size, x: u32, y: u32) -> [u32; 2] {
        let (x, y) = match self.quarter_turns % 4 {
            0 => (x, y),
            1 => (y, h - 1 - x),
            2 => (w - 1 - x, h - 1 - y),
            _ => (w - 1 - y, x),
        };
        [if self.flip[0] { w - 1 - x } else { x }, if self.flip[1] { h - 1 - y } else { y }]
    }

    /// Moves a point such as a pivot, which is given as fractions of the width and height.
    pub fn point(self, point: [f64; 2]) -> [f64; 2] {
        // Rounded, so that 0.7 mirrors to 0.3 and not to 0.30000000000000004.
        let opposite = |fraction: f64| ((1.0 - fraction) * 1e9).round() / 1e9;
        let flipped = [0, 1].map(|axis| if self.flip[axis] { opposite(point[axis]) } else { point[axis] });
        (0..self.quarter_turns).fold(flipped, |[x, y], _| [opposite(y), x])
    }
}
