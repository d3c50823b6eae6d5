//! Reads a PNG as art: all frames of an animated one, or else a single frame.
//!
//! Only the chunks that decide the pixels are decoded, so a fault in any other chunk does no harm.

use ::png::{BlendOp, ColorType, DisposeOp, FrameControl};
use anyhow::{Context, Result, ensure};
use zlib_rs::crc32::crc32;

use crate::codec::compositor::{Compositor, Disposal, FrameSettings};
use crate::codec::cursor::Cursor;
use crate::codec::decoded::{DecodedImage, Flaw};
use crate::codec::png::{self, SIGNATURE};
use crate::raster::Size;

pub fn measure(bytes: &[u8]) -> Result<(Size, usize)> {
    let canvas = png::size(bytes)?;
    let frames = UsedChunks::read(bytes)?.frames.unwrap_or(1);
    DecodedImage::check_size(canvas, frames)?;
    Ok((canvas, frames))
}

pub fn decode(bytes: &[u8]) -> Result<DecodedImage> {
    let canvas = png::size(bytes)?;
    let chunks = UsedChunks::read(bytes)?;
    let decoded = match chunks.frames {
        Some(length) => decode_frames(&chunks.to_file(), canvas, length)?,
        None => DecodedImage::still(png::decode(&chunks.to_file())?),
    };
    Ok(decoded.with_flaw(chunks.flaw))
}

/// Only the image that a viewer shows if it cannot animate.
pub fn decode_still(bytes: &[u8]) -> Result<DecodedImage> {
    png::size(bytes)?;
    let chunks = UsedChunks::read(bytes)?;
    Ok(DecodedImage::still(png::decode(&chunks.to_file())?).with_flaw(chunks.flaw))
}

fn decode_frames(bytes: &[u8], canvas: Size, length: usize) -> Result<DecodedImage> {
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

/// The chunks that are used, in the file's order. Their checksums are left for the decoder to check.
struct UsedChunks<'a> {
    chunks: Vec<Chunk<'a>>,
    /// How many frames are played, if the file is animated.
    frames: Option<usize>,
    flaw: Option<Flaw>,
}

struct Chunk<'a> {
    name: [u8; 4],
    body: &'a [u8],
    /// `None` if the file ends before it.
    checksum: Option<u32>,
}

impl<'a> UsedChunks<'a> {
    /// `bytes` has passed [`png::size`].
    fn read(bytes: &'a [u8]) -> Result<Self> {
        let color_type = bytes.get(25).copied().and_then(ColorType::from_u8);
        let mut file = Cursor::new(&bytes[SIGNATURE.len()..]);
        let mut chunks = Vec::new();
        let (mut has_pixels, mut has_end) = (false, false);
        let (mut stated, mut found) = (None, 0);
        while let Ok(chunk) = Chunk::read(&mut file) {
            let is_used = match &chunk.name {
                b"IEND" => {
                    has_end = true;
                    break;
                }
                b"IDAT" => {
                    has_pixels = true;
                    true
                }
                b"fcTL" | b"fdAT" => {
                    found += usize::from(&chunk.name == b"fcTL");
                    // An animation is announced before the first pixels, or not at all.
                    stated.map_or(!has_pixels, |stated| found <= stated)
                }
                _ if has_pixels => false,
                b"acTL" if stated.is_none() => {
                    ensure!(chunk.has_checksum_of(b"acTL"), "a checksum in it is wrong");
                    stated = Some(u32::from_be_bytes(Cursor::new(chunk.body).array()?) as usize);
                    true
                }
                b"acTL" => false,
                b"PLTE" => color_type == Some(ColorType::Indexed),
                b"tRNS" => !matches!(color_type, Some(ColorType::Rgba | ColorType::GrayscaleAlpha)),
                // A capital marks a chunk that no reader may skip.
                [b'A'..=b'Z', ..] => true,
                // It may be a tRNS or acTL chunk with a damaged name. Skipping that would lose transparency or frames.
                _ => {
                    let is_renamed = chunk.has_checksum_of(b"tRNS") || chunk.has_checksum_of(b"acTL");
                    ensure!(!is_renamed, "a checksum in it is wrong");
                    false
                }
            };
            if is_used {
                chunks.push(chunk);
            }
        }
        ensure!(has_end || has_pixels && stated.is_none_or(|stated| found >= stated), "it ends too early");
        ensure!(has_pixels, "it is damaged: it has no pixels");

        let frames = stated.map(|stated| stated.min(found)).filter(|&frames| frames > 0);
        if frames.is_none() {
            chunks.retain(|chunk| !matches!(&chunk.name, b"acTL" | b"fcTL" | b"fdAT"));
        }
        let flaw = match stated {
            Some(stated) if stated != found => Some(Flaw::FrameCount { stated, found }),
            _ => (!has_end).then_some(Flaw::NoEnd),
        };
        Ok(Self { chunks, frames, flaw })
    }

    /// A PNG of just these chunks.
    fn to_file(&self) -> Vec<u8> {
        let end = Chunk { name: *b"IEND", body: &[], checksum: None };
        let mut file = SIGNATURE.to_vec();
        for chunk in self.chunks.iter().chain([&end]) {
            file.extend((chunk.body.len() as u32).to_be_bytes());
            file.extend(chunk.name);
            file.extend_from_slice(chunk.body);
            // A missing checksum is made up. The compressed pixels end in one of their own, which is still checked.
            file.extend(chunk.checksum.unwrap_or_else(|| chunk.checksum_as(&chunk.name)).to_be_bytes());
        }
        file
    }
}

impl<'a> Chunk<'a> {
    fn read(file: &mut Cursor<'a>) -> Result<Self> {
        let (length, name) = (u32::from_be_bytes(file.array()?), file.array()?);
        let body = file.take(length as usize)?;
        let checksum = file.array().ok().map(u32::from_be_bytes);
        Ok(Self { name, body, checksum })
    }

    fn checksum_as(&self, name: &[u8; 4]) -> u32 {
        crc32(crc32(0, name), self.body)
    }

    /// Whether the stored checksum is right for a chunk of this name.
    fn has_checksum_of(&self, name: &[u8; 4]) -> bool {
        self.checksum == Some(self.checksum_as(name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::Rgba;

    #[test]
    fn an_interlaced_patch_lands_as_a_plain_one_does() {
        let plain = decode(include_bytes!("../../../fixtures/images/patch.png")).unwrap();
        let interlaced = decode(include_bytes!("../../../fixtures/images/patch-interlaced.png")).unwrap();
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
