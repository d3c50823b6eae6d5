//! What an image file holds: one frame or several, with their timing.

use anyhow::{Result, ensure};

use crate::limits;
use crate::raster::{Image, Rect, Rgba, Size, SparseImage};
use crate::words;

/// A colour for each index that a pixel can have.
pub type FullPalette = [Rgba; 256];

#[derive(Clone, Debug)]
pub struct DecodedImage<Frame = Image> {
    /// At least one, all of one size, each as a viewer would show it.
    pub frames: Vec<Frame>,
    pub metadata: Metadata,
}

/// What a reader gives. It cuts each frame to its art before it draws the next.
pub type SparseFrames = DecodedImage<SparseImage>;

/// All that a file says apart from its pixels.
#[derive(Clone, Debug, Default)]
pub struct Metadata {
    /// Milliseconds for each frame, at least 1. Empty for a file that has no timing.
    pub durations: Vec<u32>,
    /// Whether the file asks to stop at its last frame.
    pub plays_once: bool,
    pub tags: Vec<Tag>,
    pub slices: Vec<NamedSlice>,
    pub tile_anims: Vec<TileAnim>,
    pub flaw: Option<Flaw>,
}

/// A sign that a file was meant to hold more than was read, although every frame that was read is whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// The mark that ends the file is missing.
    NoEnd,
    /// The file states one number of frames and holds another. The smaller number is read, as in a browser.
    FrameCount { stated: usize, found: usize },
}

/// A run of frames with a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tag {
    pub name: String,
    /// Frame indexes in playing order, with the direction and any repeats unrolled. Never empty.
    pub steps: Vec<usize>,
    pub looping: bool,
}

/// An animation in a picture that is itself a sheet, as in Pyxel Edit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TileAnim {
    pub name: String,
    /// Each tile, and its milliseconds.
    pub steps: Vec<(Rect, u32)>,
}

/// An Aseprite slice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedSlice {
    /// In NFC.
    pub name: String,
    /// In rising order: a frame from which the slice has a shape, how many earlier frames have one, and the shape.
    pub keys: Vec<(usize, usize, SliceShape)>,
    /// How many frames have the slice.
    pub count: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SliceShape {
    /// The top left corner, which may be outside the canvas.
    pub corner: [i32; 2],
    /// Within the limits, and not empty.
    pub size: Size,
    /// In pixels from the corner.
    pub pivot: Option<[i32; 2]>,
    /// Of a nine-slice: left, top, right and bottom.
    pub borders: Option<[u32; 4]>,
}

impl SparseFrames {
    pub fn still(image: Image) -> Self {
        Self { frames: vec![SparseImage::new(image)], metadata: Metadata::default() }
    }

    pub(super) fn with_flaw(mut self, flaw: Option<Flaw>) -> Self {
        self.metadata.flaw = flaw;
        self
    }

    pub(super) fn into_whole(self) -> DecodedImage {
        DecodedImage { frames: self.frames.into_iter().map(SparseImage::into_whole).collect(), metadata: self.metadata }
    }
}

impl DecodedImage {
    /// Refuses a file that is past the limits all by itself.
    pub fn check_size(canvas: Size, frames: usize) -> Result<()> {
        Image::check_size(canvas)?;
        ensure!(frames > 0, "it has no frames");
        let has = || format!("it has {} frames", words::number(frames));
        ensure!(frames <= limits::FRAMES, "{}, and the limit is {}", has(), words::number(limits::FRAMES));
        let (pixels, limit) = (canvas.area() * frames as u64, limits::PIXELS);
        ensure!(pixels <= limit, "{} of {canvas}, and the limit is {} pixels in all", has(), words::number(limit));
        Ok(())
    }
}

impl NamedSlice {
    /// Each change is a frame, and the shape that the slice has from that frame on. `None` ends the slice.
    pub(super) fn new(name: String, mut changes: Vec<(usize, Option<SliceShape>)>, frames: usize) -> Self {
        changes.sort_by_key(|&(start, _)| start);
        let ends = changes.iter().skip(1).map(|&(next, _)| next.min(frames)).chain([frames]);
        let (mut keys, mut count) = (Vec::new(), 0);
        for (&(start, shape), end) in changes.iter().zip(ends) {
            if let Some(shape) = shape
                && start < end
            {
                keys.push((start, count, shape));
                count += end - start;
            }
        }
        Self { name, keys, count }
    }

    /// Its shape in a frame of the file, if it has one there.
    pub fn in_frame(&self, frame: usize) -> Option<SliceShape> {
        let &(start, before, _) = self.keys[..self.keys.partition_point(|&(start, ..)| start <= frame)].last()?;
        self.get(before + frame - start).filter(|&(found, _)| found == frame).map(|(_, shape)| shape)
    }

    /// A frame's number in the file, and the slice's shape there. `index` counts only frames that have the slice.
    pub fn get(&self, index: usize) -> Option<(usize, SliceShape)> {
        let &(start, before, shape) =
            self.keys[..self.keys.partition_point(|&(_, before, _)| before <= index)].last()?;
        (index < self.count).then_some((start + index - before, shape))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slice_counts_only_the_frames_that_have_it() {
        let shape = |side| Some(SliceShape { corner: [0; 2], size: Size::square(side), pivot: None, borders: None });
        let changes = vec![(5, shape(3)), (1, shape(9)), (1, shape(1)), (3, None), (8, shape(9))];
        let slice = NamedSlice::new(String::new(), changes, 7);
        let found: Vec<_> =
            (0..9).filter_map(|index| slice.get(index)).map(|(frame, shape)| (frame, shape.size.w)).collect();
        assert_eq!((slice.count, found), (4, vec![(1, 1), (2, 1), (5, 3), (6, 3)]));
    }
}
