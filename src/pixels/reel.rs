//! What an image file holds: one picture or several, with their timing.

use anyhow::{Result, ensure};

use super::{Image, Size};
use crate::diagnostic::words;
use crate::limits;

#[derive(Clone, Debug)]
pub struct Reel {
    /// At least one, all of one size, each as a viewer would show it.
    pub frames: Vec<Image>,
    pub notes: Notes,
}

/// All that a file says apart from its pixels.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    /// Milliseconds for each frame, at least 1. Empty for a file that has no timing.
    pub durations: Vec<u32>,
    /// Whether the file asks to stop at its last frame.
    pub plays_once: bool,
    pub tags: Vec<Tag>,
    pub slices: Vec<NamedSlice>,
}

/// An Aseprite tag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tag {
    pub name: String,
    /// Frame indexes in playing order, with the direction and any repeats unrolled. Never empty.
    pub steps: Vec<usize>,
    pub looping: bool,
}

/// An Aseprite slice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedSlice {
    pub name: String,
    /// From each of these frames on, in rising order, the slice has that shape, or is absent.
    pub keys: Vec<(usize, Option<SliceShape>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SliceShape {
    /// The top left corner, which may be outside the canvas.
    pub corner: [i32; 2],
    /// Within the limits, and not empty.
    pub size: Size,
    /// In pixels from the corner.
    pub pivot: Option<[i32; 2]>,
}

impl Reel {
    pub fn still(image: Image) -> Self {
        Self { frames: vec![image], notes: Notes::default() }
    }

    /// Refuses a file that is past the limits all by itself.
    pub(super) fn check_size(canvas: Size, frames: usize) -> Result<()> {
        Image::check_size(canvas)?;
        ensure!(frames > 0, "it has no frames");
        let count = words::number(frames);
        ensure!(frames <= limits::FRAMES, "it has {count} frames, and the limit is {}", words::number(limits::FRAMES));
        ensure!(
            canvas.area() * frames as u64 <= limits::PIXELS,
            "it has {count} frames of {canvas}, and the limit is {} pixels in all",
            words::number(limits::PIXELS)
        );
        Ok(())
    }
}

impl NamedSlice {
    pub fn in_frame(&self, frame: usize) -> Option<SliceShape> {
        self.keys.iter().rfind(|key| key.0 <= frame)?.1
    }
}
