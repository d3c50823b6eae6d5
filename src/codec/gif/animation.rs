//! Writes an animation as a GIF, and compares one with a file.

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::{COMMENT, END, EXTENSION, contents, decode};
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
    /// `colors` are those of all the steps, each once.
    pub fn encode(&self, colors: &[Rgba]) -> Vec<u8> {
        let mut file = self.encode_steps(colors).expect("the steps fit a GIF, and memory takes every write");
        file.pop();
        file.extend(ending(&file));
        file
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

    /// Whether a file shows the same pixels for the same times, and loops alike, however it is encoded.
    pub fn is_played_by(&self, file: &[u8]) -> bool {
        let Ok(found) = contents(file) else { return false };
        // An optimiser may join steps that look the same. bakesheet never does.
        let least_pictures = if is_ours(file) { self.delays.len() } else { 1 };
        if found.canvas != self.size
            || found.repeats != self.looping.then_some(0)
            || !found.has_end
            || !(least_pictures..=self.delays.len()).contains(&found.pictures.len())
        {
            return false;
        }
        let Ok(decoded) = decode(file) else { return false };
        let mut steps = self.delays.iter().enumerate();
        for (picture, shown) in found.pictures.iter().zip(&decoded.frames) {
            let mut milliseconds = 0;
            while milliseconds == 0 || milliseconds < picture.control.milliseconds {
                match steps.next() {
                    Some((step, &delay)) if (self.draw)(step) == *shown => milliseconds += u32::from(delay) * 10,
                    _ => return false,
                }
            }
            if milliseconds != picture.control.milliseconds {
                return false;
            }
        }
        steps.next().is_none()
    }
}

/// Whether a file is just as [`Animation::encode`] wrote it.
pub fn is_ours(file: &[u8]) -> bool {
    let (body, end) = file.split_at(file.len().saturating_sub(ending(&[]).len()));
    body.starts_with(b"GIF89a") && end == ending(body)
}

/// A comment with a hash of all before it, and the end mark. Editors keep comments, so a name alone would prove nothing.
fn ending(body: &[u8]) -> Vec<u8> {
    let comment = format!("bakesheet {:016x}", xxh3_64(body));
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
