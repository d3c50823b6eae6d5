//! Reads a JPEG.
//!
//! This is the `image` crate's own decoder. It is called directly to turn off its code for particular processors, so
//! that every machine rounds in the same way.

use anyhow::{Result, anyhow, ensure};
use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::decoded::SparseFrames;
use super::signature::{self, FileKind};
use crate::raster::{Image, Size};

const START_OF_SCAN: [u8; 2] = [0xff, 0xda];
const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];

pub fn measure(bytes: &[u8]) -> Result<Size> {
    Ok(open(bytes)?.1)
}

pub fn decode(bytes: &[u8]) -> Result<SparseFrames> {
    let (mut decoder, size) = open(bytes)?;
    let rgb = decoder.decode().map_err(explain)?;
    ensure!(rgb.len() as u64 == size.area() * 3, "its colours are of a rare kind");
    let rgba: Vec<u8> = rgb.as_chunks().0.iter().flat_map(|&[r, g, b]| [r, g, b, u8::MAX]).collect();
    Image::from_bytes(size, rgba).map(SparseFrames::still)
}

fn open(bytes: &[u8]) -> Result<(JpegDecoder<ZCursor<&[u8]>>, Size)> {
    signature::expect(bytes, FileKind::Jpeg)?;
    // Unless it is strict, the decoder fills the rest of a cut file with grey. If it is, it refuses harmless padding.
    let last = |mark: [u8; 2]| bytes.array_windows().rposition(|pair| *pair == mark);
    let options = DecoderOptions::default()
        .set_use_unsafe(false)
        .set_strict_mode(last(END_OF_IMAGE) < last(START_OF_SCAN))
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX)
        .jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(explain)?;
    let (w, h) = decoder.dimensions().unwrap_or_default();
    let size = Size::new(w as u32, h as u32);
    Image::check_size(size)?;
    Ok((decoder, size))
}

fn explain(error: DecodeErrors) -> anyhow::Error {
    anyhow!("it is damaged or cut short: {}", error.to_string().trim().trim_matches('"'))
}
