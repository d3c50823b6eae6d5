//! Reads a WebP, still or animated.
//!
//! `image-webp` is given one picture at a time. Its own player mistakes a cut file for a shorter
//! animation, and clears too much when a whole frame follows the disposal of a smaller one.

use std::io;

use anyhow::{Context, Result, anyhow, bail, ensure};
use image_webp::WebPDecoder;

use super::compositor::{Compositor, Disposal, FrameSettings};
use super::cursor::Cursor;
use super::decoded::{DecodedImage, SparseFrames};
use super::signature::{self, FileKind};
use crate::raster::image::zeroed;
use crate::raster::{Image, Rgba, Size};

const HAS_ALPHA: u8 = 0x10;
const IS_ANIMATED: u8 = 0x02;
const FRAME_REPLACES: u8 = 0x02;
const FRAME_IS_CLEARED: u8 = 0x01;

enum WebPContents<'a> {
    Still(WebPPicture<'a>),
    Animation { canvas: Size, frames: Vec<(WebPPicture<'a>, FrameSettings)>, plays_once: bool },
}

/// One compressed image.
struct WebPPicture<'a> {
    size: Size,
    /// Its chunk's name and bytes.
    color: ([u8; 4], &'a [u8]),
    /// A lossy image has its alpha in a chunk of its own.
    alpha: Option<&'a [u8]>,
}

pub fn measure(bytes: &[u8]) -> Result<(Size, usize)> {
    Ok(match contents(bytes)? {
        WebPContents::Still(picture) => (picture.size, 1),
        WebPContents::Animation { canvas, frames, .. } => (canvas, frames.len()),
    })
}

pub fn decode(bytes: &[u8]) -> Result<SparseFrames> {
    match contents(bytes)? {
        WebPContents::Still(picture) => picture.decode().map(SparseFrames::still),
        WebPContents::Animation { canvas, frames, plays_once } => {
            let mut compositor = Compositor::new(canvas);
            for (picture, settings) in frames {
                compositor.show(&picture.decode()?, settings)?;
            }
            Ok(compositor.finish(plays_once))
        }
    }
}

fn contents(bytes: &[u8]) -> Result<WebPContents<'_>> {
    signature::expect(bytes, FileKind::WebP)?;
    let (_, mut chunks) = next_chunk(&mut Cursor::new(bytes))?;
    chunks.take(b"WEBP".len())?;
    if !chunks.rest.starts_with(b"VP8X") {
        return WebPPicture::find(chunks, None).map(WebPContents::Still);
    }
    let (_, mut header) = next_chunk(&mut chunks)?;
    let [flags, ..] = header.array::<4>()?;
    let canvas = Size::new(header.u24()? + 1, header.u24()? + 1);
    Image::check_size(canvas)?;
    if flags & IS_ANIMATED == 0 {
        return WebPPicture::find(chunks, Some(canvas)).map(WebPContents::Still);
    }
    let (mut frames, mut plays_once) = (Vec::new(), false);
    while !chunks.rest.is_empty() {
        let (name, mut body) = next_chunk(&mut chunks)?;
        if &name == b"ANIM" {
            let _background = body.u32()?;
            plays_once = body.u16()? != 0;
        } else if &name == b"ANMF" {
            let mut settings = settings(&mut body)?;
            let picture = WebPPicture::find(body, None)?;
            // Browsers go by the picture's own size, whatever the frame states.
            settings.area = picture.size.at(settings.area.x, settings.area.y);
            ensure!(settings.area.is_inside(canvas), "it is damaged: a frame reaches outside its {canvas} canvas");
            frames.push((picture, settings));
        }
    }
    DecodedImage::check_size(canvas, frames.len())?;
    Ok(WebPContents::Animation { canvas, frames, plays_once })
}

fn settings(frame: &mut Cursor) -> Result<FrameSettings> {
    let (x, y) = (frame.u24()? * 2, frame.u24()? * 2);
    let area = Size::new(frame.u24()? + 1, frame.u24()? + 1).at(x, y);
    let (milliseconds, flags) = (frame.u24()?, frame.u8()?);
    let disposal = if flags & FRAME_IS_CLEARED == 0 { Disposal::Keep } else { Disposal::Clear };
    Ok(FrameSettings { area, blends: flags & FRAME_REPLACES == 0, disposal, milliseconds })
}

fn next_chunk<'a>(chunks: &mut Cursor<'a>) -> Result<([u8; 4], Cursor<'a>)> {
    let (name, length) = (chunks.array()?, chunks.u32()? as usize);
    let body = chunks.part(length)?;
    // Chunks are padded to an even length, but some writers leave the last one as it is.
    chunks.take((length % 2).min(chunks.rest.len()))?;
    Ok((name, body))
}

impl<'a> WebPPicture<'a> {
    /// The first picture among `chunks`, which must be of the size stated for it.
    fn find(mut chunks: Cursor<'a>, stated: Option<Size>) -> Result<Self> {
        let mut alpha = None;
        while !chunks.rest.is_empty() {
            let (name, mut body) = next_chunk(&mut chunks)?;
            let color = (name, body.rest);
            let picture = match &name {
                b"VP8 " => {
                    body.take(6)?;
                    let mut side = || body.u16().map(|bits| u32::from(bits & 0x3fff));
                    Self { size: Size::new(side()?, side()?), color, alpha }
                }
                b"VP8L" => {
                    body.take(1)?;
                    let bits = body.u32()?;
                    Self { size: Size::new((bits & 0x3fff) + 1, (bits >> 14 & 0x3fff) + 1), color, alpha: None }
                }
                b"ALPH" => {
                    alpha = Some(body.rest);
                    continue;
                }
                _ => continue,
            };
            Image::check_size(picture.size)?;
            let sizes_agree = stated.is_none_or(|size| size == picture.size);
            ensure!(sizes_agree, "it is damaged: it gives two sizes for one picture");
            return Ok(picture);
        }
        bail!("it is damaged: a picture in it has no pixels")
    }

    /// The picture as a file of its own.
    fn to_file(&self) -> Vec<u8> {
        let mut body = b"WEBP".to_vec();
        if let Some(alpha) = self.alpha {
            let [w, h] = [self.size.w, self.size.h].map(|side| (side - 1).to_le_bytes());
            push_chunk(&mut body, *b"VP8X", &[&[HAS_ALPHA, 0, 0, 0], &w[..3], &h[..3]].concat());
            push_chunk(&mut body, *b"ALPH", alpha);
        }
        let (name, color) = self.color;
        push_chunk(&mut body, name, color);
        let mut file = Vec::new();
        push_chunk(&mut file, *b"RIFF", &body);
        file
    }

    fn decode(&self) -> Result<Image> {
        let damaged = |_| anyhow!("its compressed pixels are damaged");
        let mut decoder = WebPDecoder::new(io::Cursor::new(self.to_file())).map_err(damaged)?;
        let mut samples = zeroed(decoder.output_buffer_size().context("it is too large")? as u64)?;
        decoder.read_image(&mut samples).map_err(damaged)?;
        if decoder.has_alpha() {
            return Image::from_bytes(self.size, samples);
        }
        let mut image = Image::try_new(self.size)?;
        for (pixel, &[red, green, blue]) in image.pixels_mut().iter_mut().zip(samples.as_chunks().0) {
            *pixel = Rgba([red, green, blue, 255]);
        }
        Ok(image)
    }
}

fn push_chunk(file: &mut Vec<u8>, name: [u8; 4], body: &[u8]) {
    file.extend(name);
    file.extend((body.len() as u32).to_le_bytes());
    file.extend(body);
    file.resize(file.len().next_multiple_of(2), 0);
}

#[cfg(test)]
mod tests {
    use image_webp::{ColorType, WebPEncoder};

    use super::*;

    fn still(width: u32, samples: &[u8], color: ColorType) -> Vec<u8> {
        let mut file = Vec::new();
        WebPEncoder::new(&mut file).encode(samples, width, 1, color).unwrap();
        file
    }

    #[test]
    fn a_still_without_alpha_is_opaque_and_has_no_timing() {
        let decoded = decode(&still(2, &[1, 2, 3, 4, 5, 6], ColorType::Rgb8)).unwrap();
        assert_eq!(decoded.frames[0].whole().pixels(), [0x010203, 0x040506].map(Rgba::hex));
        assert!(decoded.metadata.durations.is_empty());
    }

    #[test]
    fn a_small_frame_clears_only_its_own_area() {
        let mut body = b"WEBP".to_vec();
        push_chunk(&mut body, *b"VP8X", &[HAS_ALPHA | IS_ANIMATED, 0, 0, 0, 1, 0, 0, 0, 0, 0]);
        push_chunk(&mut body, *b"ANIM", &[9, 9, 9, 255, 1, 0]);
        for (width, value, flags) in [(2, 255, 0), (1, 255, FRAME_IS_CLEARED), (2, 0, 0)] {
            let header = [0, 0, 0, 0, 0, 0, width - 1, 0, 0, 0, 0, 0, 50, 0, 0, flags];
            let picture = still(width.into(), &vec![value; usize::from(width) * 4], ColorType::Rgba8);
            push_chunk(&mut body, *b"ANMF", &[&header, &picture[12..]].concat());
        }
        let mut file = Vec::new();
        push_chunk(&mut file, *b"RIFF", &body);
        let decoded = decode(&file).unwrap();
        assert_eq!(decoded.frames[2].whole().pixels(), [Rgba::CLEAR, Rgba::hex(0xffffff)]);
        assert!(decoded.metadata.plays_once);
    }
}
