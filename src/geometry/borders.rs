//! The four borders of a nine-slice, or of its content.

use crate::raster::{Orientation, Size};

/// In pixels. An axis is `None` where a ring of guides has no mark for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Borders {
    /// Left and right.
    pub across: Option<[u32; 2]>,
    /// Top and bottom.
    pub down: Option<[u32; 2]>,
}

impl Borders {
    pub fn new([left, top, right, bottom]: [u32; 4]) -> Self {
        Self { across: Some([left, right]), down: Some([top, bottom]) }
    }

    /// A nine-slice's left, top, right and bottom. As in libGDX, an unmarked axis is 0 and the frame's whole length.
    pub fn sides(self, frame: Size) -> [u32; 4] {
        let ([left, right], [top, bottom]) = (self.across.unwrap_or([0, frame.w]), self.down.unwrap_or([0, frame.h]));
        [left, top, right, bottom]
    }

    /// The reverse of [`Borders::sides`].
    pub fn from_sides([left, top, right, bottom]: [u32; 4], frame: Size) -> Self {
        let axis = |pair: [u32; 2], length: u32| (pair != [0, length]).then_some(pair);
        Self { across: axis([left, right], frame.w), down: axis([top, bottom], frame.h) }
    }

    /// The content's left, top, right and bottom. As in libGDX, an unmarked axis is -1 and -1.
    pub fn content_sides(self) -> [i32; 4] {
        let signed = |axis: Option<[u32; 2]>| axis.map_or([-1; 2], |pair| pair.map(u32::cast_signed));
        let ([left, right], [top, bottom]) = (signed(self.across), signed(self.down));
        [left, top, right, bottom]
    }

    /// The reverse of [`Borders::content_sides`].
    pub fn from_content_sides([left, top, right, bottom]: [i32; 4]) -> Self {
        let axis = |near: i32, far: i32| Some([near.try_into().ok()?, far.try_into().ok()?]);
        Self { across: axis(left, right), down: axis(top, bottom) }
    }

    /// Whether no two opposite borders overlap.
    pub fn fits_in(self, frame: Size) -> bool {
        let [left, top, right, bottom] = self.sides(frame);
        Size::new(left + right, top + bottom).fits_in(frame)
    }

    pub(super) fn oriented(self, Orientation { flip, quarter_turns }: Orientation) -> Self {
        let reversed = |axis: Option<[u32; 2]>| axis.map(|[near, far]| [far, near]);
        let mut borders = Self {
            across: if flip[0] { reversed(self.across) } else { self.across },
            down: if flip[1] { reversed(self.down) } else { self.down },
        };
        for _ in 0..quarter_turns {
            borders = Self { across: reversed(borders.down), down: borders.across };
        }
        borders
    }

    /// Padding widens a border, and cropping narrows it.
    pub(super) fn placed(self, art: Size, [x, y]: [i64; 2], canvas: Size) -> Self {
        let moved = |[near, far]: [u32; 2], art: u32, corner: i64, canvas: u32| {
            let inside = |place: i64| (corner + place).clamp(0, canvas.into()) as u32;
            [inside(near.into()), canvas - inside(i64::from(art) - i64::from(far))]
        };
        Self {
            across: self.across.map(|pair| moved(pair, art.w, x, canvas.w)),
            down: self.down.map(|pair| moved(pair, art.h, y, canvas.h)),
        }
    }

    pub(super) fn scaled(self, factor: u32) -> Self {
        let scaled = |pair: [u32; 2]| pair.map(|border| border.saturating_mul(factor));
        Self { across: self.across.map(scaled), down: self.down.map(scaled) }
    }
}
