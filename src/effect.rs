//! The steps that change a frame's art. Each says what it does to the size, the geometry and the pixels.

use std::borrow::Cow;

use crate::geometry::FrameGeometry;
use crate::palette::Swap;
use crate::raster::recolor::changes;
use crate::raster::{Image, Orientation, Rect, Rgba, Size, blend};

#[derive(Clone, Debug)]
pub enum Effect {
    /// Clears the pixels of this colour, whatever their alpha.
    Transparent(Rgba),
    Swap(Swap),
    /// `flip` and `rotate`.
    Orient(Orientation),
    /// Keeps only this part. It is `None`, and changes nothing, until the art has been measured.
    Crop(Option<Rect>),
    /// Adds clear pixels on the left, top, right and bottom.
    Pad([u32; 4]),
    /// Colours each clear pixel that has a visible neighbour. With `corners`, diagonal neighbours count too.
    Outline {
        color: Rgba,
        corners: bool,
    },
    /// Puts this colour under each pixel that the art covers once it is moved by `offset`.
    Shadow {
        color: Rgba,
        offset: [i32; 2],
    },
    /// Makes each pixel a block of this many pixels a side.
    Scale(u32),
}

/// A frame apart from its pixels. Every frame's shape is worked out and checked before any is painted.
#[derive(Clone, Debug)]
pub struct SizeAndGeometry {
    pub size: Size,
    pub geometry: FrameGeometry,
}

/// What some effects made of an image.
#[derive(Default)]
pub struct PaintResult {
    /// `None` if no pixel changed.
    pub image: Option<Image>,
    /// The name of an effect that reached past the image's edge, and was cut off.
    pub clipped: Option<&'static str>,
}

const SIDES: [[i32; 2]; 4] = [[0, -1], [-1, 0], [1, 0], [0, 1]];
const CORNERS: [[i32; 2]; 4] = [[-1, -1], [1, -1], [-1, 1], [1, 1]];

impl Effect {
    /// The padding that `align` gives art in a larger frame. `halves` says how many halves of the spare room
    /// go to the left, and above.
    pub fn pad_for_align(art: Size, frame: Size, halves: [u32; 2]) -> Self {
        let spare = Size::new(frame.w - art.w, frame.h - art.h);
        let left = spare.w * halves[0] / 2;
        let top = spare.h * halves[1] / 2;
        Self::Pad([left, top, spare.w - left, spare.h - top])
    }

    /// Whether the art comes out larger or smaller. A turn alone does not count.
    pub fn resizes(&self) -> bool {
        match self {
            Self::Crop(_) | Self::Pad(_) | Self::Scale(_) => true,
            Self::Transparent(_) | Self::Swap(_) | Self::Orient(_) | Self::Outline { .. } | Self::Shadow { .. } => {
                false
            }
        }
    }

    /// Whether it only gives pixels other colours, or clears them. An `"art"` box is measured after such effects.
    pub fn only_recolors(&self) -> bool {
        match self {
            Self::Transparent(_) | Self::Swap(_) => true,
            Self::Orient(_)
            | Self::Crop(_)
            | Self::Pad(_)
            | Self::Outline { .. }
            | Self::Shadow { .. }
            | Self::Scale(_) => false,
        }
    }

    /// Whether it colours pixels that were clear.
    pub fn adds_pixels(&self) -> bool {
        match self {
            Self::Outline { .. } | Self::Shadow { .. } => true,
            Self::Transparent(_) | Self::Swap(_) | Self::Orient(_) | Self::Crop(_) | Self::Pad(_) | Self::Scale(_) => {
                false
            }
        }
    }

    /// `before` is within the limit for an image's sides, so nothing overflows.
    pub fn size(&self, before: Size) -> Size {
        match *self {
            Self::Orient(orientation) => orientation.size(before),
            Self::Crop(Some(part)) => part.size(),
            Self::Pad([left, top, right, bottom]) => Size::new(left + before.w + right, top + before.h + bottom),
            Self::Scale(factor) => Size::new(before.w * factor, before.h * factor),
            Self::Transparent(_) | Self::Swap(_) | Self::Crop(None) | Self::Outline { .. } | Self::Shadow { .. } => {
                before
            }
        }
    }

    /// The least size that comes out as `after`.
    pub fn size_before(&self, after: Size) -> Size {
        let size = match *self {
            Self::Orient(orientation) => orientation.size(after),
            Self::Crop(Some(part)) => Size::new(part.right(), part.bottom()),
            Self::Pad([left, top, right, bottom]) => {
                Size::new(after.w.saturating_sub(left + right), after.h.saturating_sub(top + bottom))
            }
            Self::Scale(factor) => Size::new(after.w / factor, after.h / factor),
            _ => after,
        };
        size.covering(Size::square(1))
    }

    /// A colour that it makes `color` of in this frame, if there is one.
    pub fn source_of(&self, color: Rgba, frame: &str) -> Rgba {
        let Self::Swap(swap) = self else { return color };
        swap.maps_for(frame).iter().rfold(color, |color, map| map.source_of(color))
    }

    pub fn shape(&self, SizeAndGeometry { size: before, geometry }: SizeAndGeometry) -> SizeAndGeometry {
        let size = self.size(before);
        let geometry = match *self {
            Self::Orient(orientation) => geometry.oriented(orientation, before),
            Self::Crop(Some(part)) => geometry.placed(before, [-i64::from(part.x), -i64::from(part.y)], size),
            Self::Pad([left, top, ..]) => geometry.placed(before, [left.into(), top.into()], size),
            Self::Scale(factor) => geometry.scaled(factor),
            Self::Transparent(_) | Self::Swap(_) | Self::Crop(None) | Self::Outline { .. } | Self::Shadow { .. } => {
                geometry
            }
        };
        SizeAndGeometry { size, geometry }
    }

    /// `colors` gives all the image's colours, and perhaps others. `frame` is the frame's name.
    /// A pixel with alpha 0 must stay [`Rgba::CLEAR`].
    fn paint<'c>(&self, image: &Image, colors: impl FnOnce() -> Cow<'c, [Rgba]>, frame: &str) -> PaintResult {
        let image = match *self {
            Self::Transparent(key) => {
                recolored(image, &colors(), |color| if color.opaque() == key { Rgba::CLEAR } else { color })
            }
            Self::Swap(ref swap) => {
                let maps = swap.maps_for(frame);
                recolored(image, &colors(), |color| maps.iter().fold(color, |color, map| map.apply(color)))
            }
            Self::Outline { color, corners: false } => return paint_around(image, &SIDES, "outline", outlined(color)),
            Self::Outline { color, corners: true } => {
                return paint_around(image, &[SIDES, CORNERS].concat(), "outline", outlined(color));
            }
            Self::Shadow { color, offset } => {
                return paint_around(image, &[offset], "shadow", |art| blend::over(art, color));
            }
            Self::Orient(_) | Self::Crop(_) | Self::Pad(_) | Self::Scale(_) => self.moved(image),
        };
        PaintResult { image, clipped: None }
    }

    /// `None` for an effect that moves no pixels. This is all that happens to a frame's companions.
    pub fn moved(&self, image: &Image) -> Option<Image> {
        let size = self.size(image.size());
        match *self {
            Self::Orient(orientation) => Some(orientation.apply(image)),
            Self::Crop(part) => part.map(|part| image.cropped(part)),
            Self::Pad([left, top, ..]) => {
                let mut canvas = Image::new(size);
                canvas.paste(image, left.into(), top.into());
                Some(canvas)
            }
            Self::Scale(factor) => Some(Image::from_fn(size, |x, y| image.get(x / factor, y / factor))),
            Self::Transparent(_) | Self::Swap(_) | Self::Outline { .. } | Self::Shadow { .. } => None,
        }
    }
}

/// Applies effects in turn.
///
/// `known_colors` gives the colours of the whole file that `image` was cut from, which saves finding them for each piece.
pub fn paint<'c>(effects: &[Effect], image: &Image, known_colors: impl Fn() -> &'c [Rgba], frame: &str) -> PaintResult {
    /// If the file has more colours than this, it is faster to find those of the piece.
    const MOST_KNOWN_COLORS: usize = 256;
    let mut so_far = PaintResult::default();
    for effect in effects {
        let current = so_far.image.as_ref().unwrap_or(image);
        let colors = || {
            let are_known = so_far.image.is_none() && known_colors().len() <= MOST_KNOWN_COLORS;
            if are_known { Cow::Borrowed(known_colors()) } else { Cow::Owned(current.colors()) }
        };
        let next = effect.paint(current, colors, frame);
        so_far = PaintResult { image: next.image.or(so_far.image), clipped: so_far.clipped.or(next.clipped) };
    }
    so_far
}

/// Applies effects in turn, as far as they move pixels.
pub fn moved(effects: &[Effect], image: Image) -> Image {
    effects.iter().fold(image, |image, effect| effect.moved(&image).unwrap_or(image))
}

fn recolored(image: &Image, colors: &[Rgba], change: impl Fn(Rgba) -> Rgba) -> Option<Image> {
    let changes = changes(colors, change);
    (!changes.is_empty()).then(|| image.recolored(&changes))
}

fn outlined(color: Rgba) -> impl Fn(Rgba) -> Rgba {
    move |art| if art.is_visible() { art } else { color }
}

/// Changes each pixel that is one of `offsets` away from a visible one.
fn paint_around(
    image: &Image,
    offsets: &[[i32; 2]],
    effect: &'static str,
    change: impl Fn(Rgba) -> Rgba,
) -> PaintResult {
    let size = image.size();
    let mut result = image.clone();
    let mut clipped = None;
    for y in 0..size.h {
        for x in (0..size.w).filter(|&x| image.get(x, y).is_visible()) {
            for &[across, down] in offsets {
                match (x.checked_add_signed(across), y.checked_add_signed(down)) {
                    (Some(x), Some(y)) if x < size.w && y < size.h => result.set(x, y, change(image.get(x, y))),
                    _ => clipped = Some(effect),
                }
            }
        }
    }
    PaintResult { image: Some(result), clipped }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Borders;

    const MARK: Rgba = Rgba::hex(0xff0000);

    #[test]
    fn geometry_stays_on_its_pixels() {
        let size = Size::new(4, 2);
        let image = Image::from_fn(size, |x, y| if (x, y) == (1, 0) { MARK } else { Rgba::CLEAR });
        let turn = Orientation { flip: [true, false], quarter_turns: 1 };
        let part = Some(Size::new(3, 12).at(1, 2));
        let effects = [
            Effect::Pad([3, 1, 1, 1]),
            Effect::Orient(turn),
            Effect::Pad([0, 8, 0, 0]),
            Effect::Crop(part),
            Effect::Scale(3),
        ];

        // The pivot is in the middle of the marked pixel, and that pixel is all that stretches.
        let pivot = Some([1.5 / 4.0, 0.5 / 2.0]);
        let nine_slice = Some(Borders::new([1, 0, 2, 1]));
        let mut shape =
            SizeAndGeometry { size, geometry: FrameGeometry { pivot, nine_slice, ..FrameGeometry::default() } };
        for effect in &effects {
            shape = effect.shape(shape);
        }
        let painted = paint(&effects, &image, || &[], "a").image.unwrap();
        let Size { w, h } = painted.size();
        let mark = painted.visible_bounds().unwrap();
        let [x, y] = shape.geometry.pivot.unwrap();
        assert_eq!(shape.size, painted.size());
        assert_eq!([(x * f64::from(w)) as u32, (y * f64::from(h)) as u32], [mark.x + 1, mark.y + 1]);
        assert_eq!(
            shape.geometry.nine_slice,
            Some(Borders::new([mark.x, mark.y, w - mark.right(), h - mark.bottom()]))
        );
    }

    #[test]
    fn an_outline_has_corners_only_on_request_and_says_when_it_is_cut_off() {
        let dot = |at| Image::from_fn(Size::square(3), move |x, y| if (x, y) == (at, 1) { MARK } else { Rgba::CLEAR });
        let outline = |image: Image, corners| {
            let painted = paint(&[Effect::Outline { color: Rgba::hex(0), corners }], &image, || &[], "a");
            (painted.image.unwrap().pixels().iter().filter(|pixel| pixel.is_visible()).count(), painted.clipped)
        };
        assert_eq!([outline(dot(1), false), outline(dot(1), true)], [(5, None), (9, None)]);
        assert_eq!(outline(dot(0), false), (4, Some("outline")));
    }
}
