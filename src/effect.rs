//! The steps that change a frame's art. Each says what it does to the size, the geometry and the pixels.

use std::borrow::Cow;

use crate::geometry::FrameGeometry;
use crate::palette::Swap;
use crate::raster::recolor::{changes, recolor};
use crate::raster::{Image, Orientation, Rgba, Size};

#[derive(Clone, Debug)]
pub enum Effect {
    /// Clears the pixels of this colour, whatever their alpha.
    Transparent(Rgba),
    Swap(Swap),
    /// `flip` and `rotate`.
    Orient(Orientation),
    /// Adds clear pixels on the left, top, right and bottom.
    Pad([u32; 4]),
}

/// A frame apart from its pixels. Every frame's shape is worked out and checked before any is painted.
#[derive(Clone, Debug)]
pub struct Shape {
    pub size: Size,
    pub geometry: FrameGeometry,
}

impl Effect {
    /// The padding that `align` gives art in a larger frame. `halves` says how many halves of the spare room
    /// go to the left, and above.
    pub fn aligning(art: Size, frame: Size, halves: [u32; 2]) -> Self {
        let spare = Size::new(frame.w - art.w, frame.h - art.h);
        let (left, top) = (spare.w * halves[0] / 2, spare.h * halves[1] / 2);
        Self::Pad([left, top, spare.w - left, spare.h - top])
    }

    pub fn size(&self, before: Size) -> Size {
        match *self {
            Self::Transparent(_) | Self::Swap(_) => before,
            Self::Orient(orientation) => orientation.size(before),
            Self::Pad([left, top, right, bottom]) => Size::new(left + before.w + right, top + before.h + bottom),
        }
    }

    pub fn shape(&self, before: Shape) -> Shape {
        let size = self.size(before.size);
        let geometry = match *self {
            Self::Transparent(_) | Self::Swap(_) => before.geometry,
            Self::Orient(orientation) => before.geometry.oriented(orientation),
            Self::Pad([left, top, ..]) => before.geometry.placed(before.size, [left.into(), top.into()], size),
        };
        Shape { size, geometry }
    }

    /// `None` if no pixel changes. `colors` gives at least the image's colours, and `frame` is the frame's name.
    fn paint<'c>(&self, image: &Image, colors: impl FnOnce() -> Cow<'c, [Rgba]>, frame: &str) -> Option<Image> {
        match self {
            Self::Transparent(key) => {
                recolored(image, &colors(), |color| if color.opaque() == *key { Rgba::CLEAR } else { color })
            }
            Self::Swap(swap) => {
                let maps = swap.maps_for(frame);
                recolored(image, &colors(), |color| maps.iter().fold(color, |color, map| map.apply(color)))
            }
            Self::Orient(orientation) => Some(orientation.apply(image)),
            &Self::Pad([left, top, ..]) => {
                let mut canvas = Image::new(self.size(image.size()));
                canvas.paste(image, left.into(), top.into());
                Some(canvas)
            }
        }
    }
}

/// Applies effects in turn. `None` if no pixel changes.
///
/// `known_colors` gives at least the colours of `image`. A file's are found once, and serve all its pieces.
pub fn paint<'c>(
    effects: &[Effect],
    image: &Image,
    known_colors: impl Fn() -> &'c [Rgba],
    frame: &str,
) -> Option<Image> {
    /// Past this, a large file may have far more colours than one of its pieces has pixels.
    const MOST_KNOWN_COLORS: usize = 256;
    let mut painted: Option<Image> = None;
    for effect in effects {
        let current = painted.as_ref().unwrap_or(image);
        let colors = || match painted.is_none() && known_colors().len() <= MOST_KNOWN_COLORS {
            true => Cow::Borrowed(known_colors()),
            false => Cow::Owned(current.colors()),
        };
        painted = effect.paint(current, colors, frame).or(painted);
    }
    painted
}

fn recolored(image: &Image, colors: &[Rgba], change: impl Fn(Rgba) -> Rgba) -> Option<Image> {
    let changes = changes(colors, change);
    if changes.is_empty() {
        return None;
    }
    let mut result = Image::new(image.size());
    recolor(image.pixels(), &changes, result.pixels_mut());
    Some(result)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pivot_stays_on_its_pixel() {
        let (size, mark) = (Size::new(4, 2), Rgba::hex(0xff0000));
        let image = Image::from_fn(size, |x, y| if (x, y) == (1, 0) { mark } else { Rgba::CLEAR });
        let turn = Orientation { flip: [true, false], quarter_turns: 1 };
        let effects = [Effect::Pad([3, 1, 1, 1]), Effect::Orient(turn), Effect::Pad([0, 8, 0, 0])];

        let mut shape = Shape { size, geometry: FrameGeometry { pivot: Some([1.5 / 4.0, 0.5 / 2.0]) } };
        for effect in &effects {
            shape = effect.shape(shape);
        }
        let painted = paint(&effects, &image, || &[], "a").unwrap();
        let [x, y] = shape.geometry.pivot.unwrap();
        assert_eq!(painted.size(), shape.size);
        assert_eq!(painted.get((x * f64::from(shape.size.w)) as u32, (y * f64::from(shape.size.h)) as u32), mark);
    }
}
