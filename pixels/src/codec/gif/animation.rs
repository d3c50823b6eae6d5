//! Writes an animation as a GIF.

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use rustc_hash::FxHashMap;

use super::{COMMENT, END, EXTENSION, contents};
use crate::raster::{Image, Rgba, Size};

/// In one palette, with the clear one.
pub const MOST_COLORS: usize = 256;

/// Steps are drawn one at a time, when they are needed.
pub struct Animation<'a, Draw> {
    /// Within the limit for an image.
    pub size: Size,
    /// For each step, in hundredths of a second.
    pub delays: &'a [u16],
    pub looping: bool,
    /// Gives a step's image. It has at most [`MOST_COLORS`] colours, and each is opaque or clear.
    pub draw: Draw,
}

impl<Draw: Fn(usize) -> Image> Animation<'_, Draw> {
    /// All of the file but its [`ending`]. `colors` are those of all the steps, each once.
    pub fn encode_body(&self, colors: &[Rgba]) -> Vec<u8> {
        let mut file = self.encode_steps(colors).expect("the steps fit a GIF, and memory takes every write");
        file.pop();
        file
    }

    /// Whether a file has just these steps and this timing, whatever they show.
    pub fn is_timed_like(&self, file: &[u8]) -> bool {
        contents(file).is_ok_and(|found| {
            let delays = found.pictures.iter().map(|picture| picture.control.milliseconds);
            found.repeats.is_some() == self.looping && delays.eq(self.milliseconds())
        })
    }

    pub fn milliseconds(&self) -> impl Iterator<Item = u32> {
        self.delays.iter().map(|&delay| u32::from(delay) * 10)
    }

    fn encode_steps(&self, colors: &[Rgba]) -> Result<Vec<u8>, EncodingError> {
        let (width, height) = (self.size.w as u16, self.size.h as u16);
        let has_clear = colors.contains(&Rgba::CLEAR);
        let shared = (colors.len() <= MOST_COLORS).then(|| palette(colors, has_clear));
        let mut encoder = Encoder::new(Vec::new(), width, height, &shared.as_deref().map(rgb).unwrap_or_default())?;
        if self.looping {
            encoder.set_repeat(Repeat::Infinite)?;
        }
        for (step, &delay) in self.delays.iter().enumerate() {
            let image = (self.draw)(step);
            let used = shared.clone().unwrap_or_else(|| palette(&image.colors(), has_clear));
            let indexes: FxHashMap<Rgba, u8> = used.iter().copied().zip(0..=u8::MAX).collect();
            encoder.write_frame(&Frame {
                width,
                height,
                delay,
                // Or the step before would show through the clear pixels.
                dispose: if has_clear { DisposalMethod::Background } else { DisposalMethod::Keep },
                transparent: indexes.get(&Rgba::CLEAR).copied(),
                palette: shared.is_none().then(|| rgb(&used)),
                buffer: image.pixels().iter().map(|pixel| indexes[pixel]).collect(),
                ..Frame::default()
            })?;
        }
        encoder.into_inner()
    }
}

/// What follows the pictures: a comment of at most 255 bytes, and the end mark.
pub fn ending(comment: &str) -> Vec<u8> {
    [&[EXTENSION, COMMENT, comment.len() as u8], comment.as_bytes(), &[0, END]].concat()
}

/// Clear comes first, where the background's index points. Some readers learn from the first step whether there is any
/// transparency, so it is listed wherever there is room.
fn palette(colors: &[Rgba], has_clear: bool) -> Vec<Rgba> {
    let mut palette: Vec<Rgba> = colors.iter().copied().filter(|color| color.is_visible()).collect();
    if has_clear && palette.len() < MOST_COLORS {
        palette.insert(0, Rgba::CLEAR);
    }
    palette
}

fn rgb(palette: &[Rgba]) -> Vec<u8> {
    palette.iter().flat_map(|color| color.rgb()).collect()
}
