//! Sizes and rectangles, in pixels from the top left.

use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize)]
pub struct Size {
    pub w: u32,
    pub h: u32,
}

impl Size {
    pub const fn new(w: u32, h: u32) -> Self {
        Self { w, h }
    }

    pub const fn square(side: u32) -> Self {
        Self::new(side, side)
    }

    pub const fn area(self) -> u64 {
        self.w as u64 * self.h as u64
    }

    pub const fn fits_in(self, other: Self) -> bool {
        self.w <= other.w && self.h <= other.h
    }

    /// The least size that both fit in.
    pub fn covering(self, other: Self) -> Self {
        Self::new(self.w.max(other.w), self.h.max(other.h))
    }

    /// The rectangle of this size whose top left corner is at `x`, `y`.
    pub const fn at(self, x: u32, y: u32) -> Rect {
        Rect { x, y, w: self.w, h: self.h }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}x{}", self.w, self.h)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Rect {
    pub x: u32,
    pub y: u32,
    pub w: u32,
    pub h: u32,
}

impl Rect {
    pub const fn size(self) -> Size {
        Size::new(self.w, self.h)
    }

    /// The first column past the rectangle.
    pub const fn right(self) -> u32 {
        self.x.saturating_add(self.w)
    }

    /// The first row past the rectangle.
    pub const fn bottom(self) -> u32 {
        self.y.saturating_add(self.h)
    }

    /// The least rectangle around both.
    pub fn around(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Size::new(self.right().max(other.right()) - x, self.bottom().max(other.bottom()) - y).at(x, y)
    }

    pub const fn is_inside(self, size: Size) -> bool {
        self.right() <= size.w && self.bottom() <= size.h
    }
}
