//! Reads a GIF, still or animated.

use anyhow::{Context, Result, anyhow, ensure};
use gif::{DecodeOptions, DecodingError, DisposalMethod, Frame, Repeat};

use super::image::zeroed;
use super::reel::Reel;
use super::stage::{self, Cue, Disposal, Stage};
use super::{Image, Rgba, Size, signature};

/// LZW gives at most 4,096 pixels for a code of 12 bits.
const MOST_EXPANSION: u64 = 4096 * 8 / 12 + 1;

pub fn measure(bytes: &[u8]) -> Result<(Size, usize)> {
    signature::expect(bytes, signature::GIF)?;
    let mut options = DecodeOptions::new();
    options.skip_frame_decoding(true);
    let mut decoder = options.read_info(bytes).map_err(explain)?;
    let canvas = Size::new(decoder.width().into(), decoder.height().into());
    Image::check_size(canvas)?;
    let (mut frames, mut stored) = (0, 0);
    while let Some(frame) = decoder.next_frame_info().map_err(explain)? {
        let area = cue(frame).area;
        stage::check_area(area, canvas)?;
        frames += 1;
        stored += area.size().area();
    }
    Reel::check_size(canvas, frames)?;
    ensure!(stored <= bytes.len() as u64 * MOST_EXPANSION, "it claims to be {canvas}, but is far too short for that");
    Ok((canvas, frames))
}

pub fn decode(bytes: &[u8]) -> Result<Reel> {
    let (canvas, _) = measure(bytes)?;
    let mut stage = Stage::new(canvas);
    let mut decoder = DecodeOptions::new().read_info(bytes).map_err(explain)?;
    while let Some(frame) = decoder.next_frame_info().map_err(explain)? {
        let (cue, transparent) = (cue(frame), frame.transparent);
        let mut indexes = zeroed(cue.area.size().area())?;
        decoder.read_into_buffer(&mut indexes).map_err(explain)?;
        let palette = decoder.palette().map_err(explain)?.as_chunks().0;
        let mut patch = Image::try_new(cue.area.size())?;
        for (pixel, index) in patch.pixels_mut().iter_mut().zip(indexes) {
            if Some(index) != transparent {
                let &[red, green, blue] =
                    palette.get(usize::from(index)).context("it is damaged: a pixel's colour is not in its palette")?;
                *pixel = Rgba([red, green, blue, 255]);
            }
        }
        stage.show(&patch, cue)?;
    }
    Ok(stage.finish(decoder.repeat() != Repeat::Infinite))
}

fn cue(frame: &Frame) -> Cue {
    Cue {
        area: Size::new(frame.width.into(), frame.height.into()).at(frame.left.into(), frame.top.into()),
        blends: true,
        disposal: match frame.dispose {
            DisposalMethod::Any | DisposalMethod::Keep => Disposal::Keep,
            DisposalMethod::Background => Disposal::Clear,
            DisposalMethod::Previous => Disposal::Restore,
        },
        milliseconds: u32::from(frame.delay) * 10,
    }
}

fn explain(error: DecodingError) -> anyhow::Error {
    match error {
        DecodingError::UnexpectedEof | DecodingError::Io(_) => anyhow!("it ends too early"),
        DecodingError::LzwError(_) => anyhow!("its compressed pixels are damaged"),
        DecodingError::Format(cause) => anyhow!("it is damaged: {cause}"),
        other => anyhow!("it is damaged: {other}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Frames of one white pixel, each a step further right.
    fn walk(canvas: u16, frames: u16, dispose: DisposalMethod) -> Vec<u8> {
        let mut encoder = gif::Encoder::new(Vec::new(), canvas, canvas, &[255; 6]).unwrap();
        for left in 0..frames {
            let frame = Frame { left, width: 1, height: 1, dispose, buffer: vec![0].into(), ..Frame::default() };
            encoder.write_frame(&frame).unwrap();
        }
        encoder.into_inner().unwrap()
    }

    #[test]
    fn disposal_and_the_lack_of_a_loop_are_read() {
        for (dispose, kept) in [(DisposalMethod::Keep, true), (DisposalMethod::Background, false)] {
            let reel = decode(&walk(2, 2, dispose)).unwrap();
            assert_eq!([0, 1].map(|x| reel.frames[1].get(x, 0).is_visible()), [kept, true]);
            assert!(reel.notes.plays_once);
        }
    }

    #[test]
    fn impossible_sizes_are_refused_from_the_headers() {
        let cause = |canvas, frames| measure(&walk(canvas, frames, DisposalMethod::Keep)).unwrap_err().to_string();
        assert!(cause(2, 3).contains("outside its 2x2 canvas"));
        assert!(cause(16_384, 5).contains("5 frames of 16384x16384"));
    }
}
