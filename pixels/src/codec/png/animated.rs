//! Reads a PNG as art: all frames of an animated one, or else a single frame.

use ::png::{BlendOp, DisposeOp, FrameControl};
use anyhow::{Context, Result};

use super::chunks::{Chunk, UsedChunks};
use super::small;
use crate::codec::compositor::{Compositor, Disposal, FrameSettings};
use crate::codec::decoded::{DecodedImage, FullPalette, SparseFrames};
use crate::codec::png;
use crate::raster::{Image, Size};

pub fn measure(bytes: &[u8]) -> Result<(Size, usize)> {
    let canvas = png::size(bytes)?;
    let frames = UsedChunks::read(bytes)?.frames.unwrap_or(1);
    DecodedImage::check_size(canvas, frames)?;
    Ok((canvas, frames))
}

pub fn decode(bytes: &[u8]) -> Result<SparseFrames> {
    let canvas = png::size(bytes)?;
    decode_chunks(&UsedChunks::read(bytes)?, canvas)
}

pub fn decode_with_palette(bytes: &[u8], palette: &FullPalette) -> Result<Option<SparseFrames>> {
    if !png::is_indexed(bytes) {
        return Ok(None);
    }
    let canvas = png::size(bytes)?;
    let colors = palette.map(|color| color.rgb());
    let alphas = palette.map(|color| color.alpha());
    let mut used = UsedChunks::read(bytes)?;
    for chunk in &mut used.chunks {
        let body = match &chunk.name {
            b"PLTE" => colors.as_flattened(),
            // In an animation, the file's own alphas say where the last frame shows through.
            b"tRNS" if used.frames.is_none() => &alphas,
            _ => continue,
        };
        *chunk = Chunk { name: chunk.name, body, checksum: None };
    }
    decode_chunks(&used, canvas).map(Some)
}

fn decode_chunks(chunks: &UsedChunks<'_>, canvas: Size) -> Result<SparseFrames> {
    let decoded = match chunks.frames {
        Some(length) => decode_frames(&chunks.to_file(), canvas, length)?,
        None => SparseFrames::still(still(chunks)?),
    };
    Ok(decoded.with_flaw(chunks.flaw))
}

/// Only the image that a viewer shows if it cannot animate.
pub fn decode_still(bytes: &[u8]) -> Result<SparseFrames> {
    png::size(bytes)?;
    let chunks = UsedChunks::read(bytes)?;
    Ok(SparseFrames::still(still(&chunks)?).with_flaw(chunks.flaw))
}

fn still(chunks: &UsedChunks<'_>) -> Result<Image> {
    small::decode(&chunks.chunks).map_or_else(|| png::decode(&chunks.to_file()), Ok)
}

fn decode_frames(bytes: &[u8], canvas: Size, length: usize) -> Result<SparseFrames> {
    DecodedImage::check_size(canvas, length)?;
    let mut reader = png::open(bytes)?;
    let has_still = reader.info().frame_control.is_none();
    if has_still {
        // The image for viewers that cannot animate. It is not one of the frames.
        png::next_image(&mut reader)?;
    }
    let mut compositor = Compositor::new(canvas);
    for index in 0..length {
        let patch = if reader.info().interlaced && (has_still || index > 0) {
            png::next_interlaced_patch(&mut reader)?
        } else {
            png::next_image(&mut reader)?
        };
        let control = reader.info().frame_control.context("it is damaged: a frame has no timing")?;
        compositor.show(&patch, settings(&control))?;
    }
    reader.finish().map_err(png::explain)?;
    Ok(compositor.finish(reader.info().animation_control.is_some_and(|control| control.num_plays != 0)))
}

fn settings(control: &FrameControl) -> FrameSettings {
    let denominator = if control.delay_den == 0 { 100 } else { u32::from(control.delay_den) };
    FrameSettings {
        area: Size::new(control.width, control.height).at(control.x_offset, control.y_offset),
        blends: control.blend_op == BlendOp::Over,
        disposal: match control.dispose_op {
            DisposeOp::None => Disposal::Keep,
            DisposeOp::Background => Disposal::Clear,
            DisposeOp::Previous => Disposal::Restore,
        },
        milliseconds: (u32::from(control.delay_num) * 1000 + denominator / 2) / denominator,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::Rgba;

    #[test]
    fn an_interlaced_patch_lands_as_a_plain_one_does() {
        let plain = decode(include_bytes!("../../../fixtures/patch.png")).unwrap();
        let interlaced = decode(include_bytes!("../../../fixtures/patch-interlaced.png")).unwrap();
        assert_ne!(plain.frames[0], plain.frames[1]);
        assert_eq!(interlaced.frames, plain.frames);
    }

    #[test]
    fn a_default_image_outside_the_animation_is_left_out() {
        let mut file = Vec::new();
        let mut encoder = ::png::Encoder::new(&mut file, 1, 1);
        encoder.set_animated(2, 1).unwrap();
        encoder.set_sep_def_img(true).unwrap();
        encoder.set_frame_delay(1, 60).unwrap();
        let mut writer = encoder.write_header().unwrap();
        for grey in [0x11, 0x22, 0x33] {
            writer.write_image_data(&[grey]).unwrap();
        }
        writer.finish().unwrap();

        let decoded = decode(&file).unwrap();
        let colors: Vec<_> = decoded.frames.iter().map(|frame| frame.get(0, 0)).collect();
        assert_eq!(colors, [0x222222, 0x333333].map(Rgba::hex));
        assert_eq!((decoded.metadata.durations, decoded.metadata.plays_once), (vec![17, 17], true));
        assert_eq!(measure(&file).unwrap().1, 2);
        assert_eq!(png::decode(&file).unwrap().get(0, 0), Rgba::hex(0x111111));
    }
}
