//! Makes whole frames of a GIF, APNG or WebP, as a browser does. Such a file stores patches: the areas that change.

use anyhow::Result;

use super::decoded::{Metadata, SparseFrames};
use crate::raster::{Image, Rect, Size, SparseImage, blend};

/// Browsers show a frame that asks for this long, or less, for [`DEFAULT_DELAY_MS`].
const TOO_SHORT_MS: u32 = 10;
const DEFAULT_DELAY_MS: u32 = 100;

/// What becomes of a patch's area before the next is drawn.
#[derive(Clone, Copy, Default)]
pub enum Disposal {
    #[default]
    Keep,
    /// To transparent: browsers ignore the background colour that a file names.
    Clear,
    Restore,
}

/// Where and how one frame changes the canvas.
#[derive(Clone, Copy)]
pub struct FrameSettings {
    pub area: Rect,
    /// Whether the patch is blended over the canvas, rather than put in its place.
    pub blends: bool,
    pub disposal: Disposal,
    pub milliseconds: u32,
}

pub struct Compositor {
    canvas: Size,
    frames: Vec<SparseImage>,
    durations: Vec<u32>,
    /// What the last frame's disposal pastes, and where.
    undo: Option<(Image, Rect)>,
}

impl Compositor {
    pub fn new(canvas: Size) -> Self {
        Self { canvas, frames: Vec::new(), durations: Vec::new(), undo: None }
    }

    pub fn show(&mut self, patch: &Image, settings: FrameSettings) -> Result<()> {
        let mut frame = Image::try_new(self.canvas)?;
        if let Some(last) = self.frames.last() {
            last.paste_onto(&mut frame, 0, 0);
        }
        if let Some((pixels, area)) = self.undo.take() {
            frame.paste(&pixels, area.x.into(), area.y.into());
        }
        let (x, y) = (i64::from(settings.area.x), i64::from(settings.area.y));
        if !matches!(settings.disposal, Disposal::Keep) && settings.area.size().area() > 0 {
            let mut pixels = Image::try_new(settings.area.size())?;
            if matches!(settings.disposal, Disposal::Restore) {
                pixels.paste(&frame, -x, -y);
            }
            self.undo = Some((pixels, settings.area));
        }
        frame.combine(patch, x, y, |below, above| {
            for (below, &above) in below.iter_mut().zip(above) {
                *below = if settings.blends { blend::over(above, *below) } else { above };
            }
        });
        self.frames.push(SparseImage::new(frame));
        let is_too_short = settings.milliseconds <= TOO_SHORT_MS;
        self.durations.push(if is_too_short { DEFAULT_DELAY_MS } else { settings.milliseconds });
        Ok(())
    }

    pub fn finish(self, plays_once: bool) -> SparseFrames {
        let timing = Metadata { durations: self.durations, plays_once, ..Metadata::default() };
        SparseFrames { metadata: if self.frames.len() > 1 { timing } else { Metadata::default() }, frames: self.frames }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::Rgba;

    const RED: Rgba = Rgba::hex(0xff0000);
    const BLUE: Rgba = Rgba::hex(0x0000ff);

    /// A red pair of pixels, then `color` on the right one, then a frame that changes nothing.
    fn play(color: Rgba, blends: bool, disposal: Disposal) -> SparseFrames {
        let mut compositor = Compositor::new(Size::new(2, 1));
        let mut show = |color, area: Rect, blends, disposal, milliseconds| {
            let patch = Image::from_fn(area.size(), |_, _| color);
            compositor.show(&patch, FrameSettings { area, blends, disposal, milliseconds }).unwrap();
        };
        show(RED, Size::new(2, 1).at(0, 0), false, Disposal::Keep, 0);
        show(color, Size::square(1).at(1, 0), blends, disposal, 10);
        show(Rgba::CLEAR, Size::new(2, 1).at(0, 0), true, Disposal::Keep, 11);
        compositor.finish(false)
    }

    #[test]
    fn disposal_touches_only_the_patch() {
        for (disposal, left) in [(Disposal::Keep, BLUE), (Disposal::Clear, Rgba::CLEAR), (Disposal::Restore, RED)] {
            let frames = play(BLUE, true, disposal).frames;
            assert_eq!([&*frames[1].rows(0..1), &*frames[2].rows(0..1)], [[RED, BLUE], [RED, left]]);
        }
    }

    #[test]
    fn a_patch_blends_or_replaces() {
        let glass = BLUE.with_alpha(51);
        assert_eq!(play(glass, true, Disposal::Keep).frames[1].get(1, 0), Rgba::hex(0xcc0033));
        assert_eq!(play(glass, false, Disposal::Keep).frames[1].get(1, 0), glass);
    }

    #[test]
    fn a_delay_of_10_ms_or_less_is_a_tenth_of_a_second() {
        assert_eq!(play(BLUE, true, Disposal::Keep).metadata.durations, [100, 100, 11]);
    }
}
