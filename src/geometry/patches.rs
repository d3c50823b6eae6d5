//! Finds what is painted on a layer of boxes.

use std::collections::VecDeque;

use crate::raster::{Image, Rect, Rgba, Size};

/// Some visible pixels of an image.
#[derive(Debug, PartialEq, Eq)]
pub struct Patch {
    pub bounds: Rect,
    /// Its first pixel, row by row.
    pub first: [u32; 2],
}

impl Patch {
    /// All that is visible, as one patch.
    pub fn all_of(image: &Image) -> Option<Self> {
        let bounds = image.visible_bounds()?;
        let x = image.row(bounds.y).iter().position(|pixel| pixel.is_visible())?;
        Some(Self { bounds, first: [x as u32, bounds.y] })
    }

    /// In the order of their first pixels. Pixels that touch are in one patch, also at a corner, as those of a slanted line do.
    pub fn each_in(mut image: Image) -> impl Iterator<Item = Self> {
        let Size { w, h } = image.size();
        let mut places = (0..h).flat_map(move |y| (0..w).map(move |x| [x, y]));
        std::iter::from_fn(move || {
            let first = places.find(|&[x, y]| image.get(x, y).is_visible())?;
            Some(Self::erase(&mut image, first))
        })
    }

    fn erase(image: &mut Image, first: [u32; 2]) -> Self {
        let mut bounds = Size::square(1).at(first[0], first[1]);
        let mut open = VecDeque::from([first]);
        image.set(first[0], first[1], Rgba::CLEAR);
        while let Some([x, y]) = open.pop_front() {
            bounds = bounds.around(Size::square(1).at(x, y));
            for y in y.saturating_sub(1)..=y + 1 {
                for x in x.saturating_sub(1)..=x + 1 {
                    if image.get(x, y).is_visible() {
                        image.set(x, y, Rgba::CLEAR);
                        open.push_back([x, y]);
                    }
                }
            }
        }
        Self { bounds, first }
    }
}
