//! Reads every kind of PNG to its stored values: no gamma, no colour profile.

pub(super) mod animated;
mod band;
pub mod band_reader;
pub mod banded;
mod chunks;
pub mod edited;
mod small;
mod splice;

use std::io::Cursor;

use anyhow::{Context, Result, anyhow, bail, ensure};
use png::{
    BitDepth, ColorType, DecodeOptions, Decoder, DecodingError, FrameControl, Info, InterlaceInfo, OutputInfo, Reader,
    Transformations,
};

use super::signature::{self, FileKind};
use crate::raster::image::zeroed;
use crate::raster::{Image, Rgba, Size};

pub const SIGNATURE: [u8; 8] = *b"\x89PNG\r\n\x1a\n";

/// Deflate cannot expand a byte further than this (RFC 1951: 258 bytes from two bits).
pub const MOST_EXPANSION: u64 = 1032;

/// The size that the header states, without decoding anything.
pub fn size(bytes: &[u8]) -> Result<Size> {
    signature::expect(bytes, FileKind::Png)?;
    let number = |at: usize| bytes.get(at..)?.first_chunk().map(|&four| u32::from_be_bytes(four));
    ensure!(bytes.get(12..16) != Some(b"CgBI"), "it is in Apple's private CgBI form, not a standard PNG");
    let (Some(b"IHDR"), Some(w), Some(h)) = (bytes.get(12..16), number(16), number(20)) else {
        bail!("its header is missing or cut short");
    };
    Image::check_size(Size::new(w, h))?;
    Ok(Size::new(w, h))
}

pub fn is_indexed(bytes: &[u8]) -> bool {
    bytes.get(25) == Some(&(ColorType::Indexed as u8))
}

/// The image. For an animated PNG, it is the one that a viewer shows if it cannot animate.
///
/// Any fault is an error, as it must be in an output. Inputs go through [`file`](super::file), which is as
/// forgiving as a browser.
pub fn decode(bytes: &[u8]) -> Result<Image> {
    let mut reader = open(bytes)?;
    let image = next_image(&mut reader)?;
    reader.finish().map_err(explain)?;
    Ok(image)
}

/// As [`decode`], but as RGBA bytes in which an invisible pixel keeps its red, green and blue.
pub fn decode_keeping_clear_colors(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut reader = open(bytes)?;
    let (_, rgba) = next_rgba(&mut reader)?;
    reader.finish().map_err(explain)?;
    Ok(rgba)
}

/// The entries of an indexed PNG's table. An invisible one keeps its red, green and blue.
pub fn color_table(bytes: &[u8]) -> Result<Vec<Rgba>> {
    ensure!(is_indexed(bytes), "it is not indexed");
    let reader = open(bytes)?;
    let count = reader.info().palette.as_deref().unwrap_or_default().len() / 3;
    Ok(palette(reader.info())?.into_iter().take(count).map(Rgba).collect())
}

/// The index of each pixel of an indexed PNG.
pub fn decode_indexes(bytes: &[u8]) -> Result<Vec<u8>> {
    ensure!(is_indexed(bytes), "it is not indexed");
    let mut reader = open(bytes)?;
    let mut samples = zeroed(reader.output_buffer_size().context("it is too large")? as u64)?;
    let info = reader.next_frame(&mut samples).map_err(explain)?;
    reader.finish().map_err(explain)?;
    let own_index = std::array::from_fn(|index| [index as u8; 4]);
    Ok(indexes_to_rgba(&samples, &info, &own_index)?.into_iter().step_by(4).collect())
}

fn open(bytes: &[u8]) -> Result<Reader<Cursor<&[u8]>>> {
    let size = size(bytes)?;
    let mut options = DecodeOptions::default();
    options.set_ignore_adler32(false);
    options.set_ignore_text_chunk(true);
    options.set_ignore_iccp_chunk(true);
    // Skipping a damaged tRNS chunk would turn clear pixels opaque, with no error.
    options.set_skip_ancillary_crc_failures(false);
    let mut decoder = Decoder::new_with_options(Cursor::new(bytes), options);
    // The decoder's own palette lookup panics on some damaged palettes, and drops the alphas of others.
    decoder.set_transformations(if is_indexed(bytes) { Transformations::IDENTITY } else { Transformations::ALPHA });
    let reader = decoder.read_info().map_err(explain)?;
    let stored = size.area() * reader.info().bits_per_pixel() as u64 / 8;
    ensure!(stored <= bytes.len() as u64 * MOST_EXPANSION, "it claims to be {size}, but is far too short for that");
    Ok(reader)
}

fn next_image(reader: &mut Reader<Cursor<&[u8]>>) -> Result<Image> {
    let (size, rgba) = next_rgba(reader)?;
    Image::from_bytes(size, rgba)
}

fn next_rgba(reader: &mut Reader<Cursor<&[u8]>>) -> Result<(Size, Vec<u8>)> {
    let mut samples = zeroed(reader.output_buffer_size().context("it is too large")? as u64)?;
    let info = reader.next_frame(&mut samples).map_err(explain)?;
    samples.truncate(info.buffer_size());
    Ok((Size::new(info.width, info.height), to_rgba(samples, &info, reader.info())?))
}

/// A later frame of an interlaced animation. The decoder would give its rows the width of the canvas.
fn next_interlaced_patch(reader: &mut Reader<Cursor<&[u8]>>) -> Result<Image> {
    let &FrameControl { width, height, .. } = reader.next_frame_info().map_err(explain)?;
    let (color_type, bit_depth) = reader.output_color_type();
    let line_size = reader.output_line_size(width).context("it is too large")?;
    let mut samples = zeroed(line_size as u64 * u64::from(height))?;
    let bits = color_type.samples() as u8 * bit_depth as u8;
    while let Some(row) = reader.next_interlaced_row().map_err(explain)? {
        if let InterlaceInfo::Adam7(pass) = row.interlace() {
            png::expand_interlaced_row(&mut samples, line_size, row.data(), pass, bits);
        }
    }
    let info = OutputInfo { width, height, color_type, bit_depth, line_size };
    Image::from_bytes(Size::new(width, height), to_rgba(samples, &info, reader.info())?)
}

/// Brings indexed, grey and 16-bit samples to 8-bit RGBA.
fn to_rgba(mut samples: Vec<u8>, info: &OutputInfo, file: &Info<'_>) -> Result<Vec<u8>> {
    if info.color_type == ColorType::Indexed {
        return indexes_to_rgba(&samples, info, &palette(file)?);
    }
    if info.bit_depth == BitDepth::Sixteen {
        // Rounded; the decoder's own conversion would drop the low byte.
        let rounded = |&pair: &[u8; 2]| ((u32::from(u16::from_be_bytes(pair)) + 128) / 257) as u8;
        samples = samples.as_chunks().0.iter().map(rounded).collect();
    }
    if info.color_type != ColorType::GrayscaleAlpha {
        return Ok(samples);
    }
    let mut rgba = zeroed(samples.len() as u64 * 2)?;
    for (pixel, &[grey, alpha]) in rgba.as_chunks_mut().0.iter_mut().zip(samples.as_chunks().0) {
        *pixel = [grey, grey, grey, alpha];
    }
    Ok(rgba)
}

fn palette(file: &Info<'_>) -> Result<[[u8; 4]; 256]> {
    let colors = file.palette.as_deref().context("it is damaged: it has no palette")?;
    palette_of(colors, file.trns.as_deref().unwrap_or_default())
}

fn palette_of(colors: &[u8], alphas: &[u8]) -> Result<[[u8; 4]; 256]> {
    let (colors, rest) = colors.as_chunks();
    ensure!(rest.is_empty(), "it is damaged: its palette ends in the middle of a colour");
    // An index past the palette is black, as browsers and editors show it.
    let mut table = [[0, 0, 0, 255]; 256];
    for (entry, &[red, green, blue]) in table.iter_mut().zip(colors) {
        *entry = [red, green, blue, 255];
    }
    // Some encoders write more alphas than colours.
    for (entry, &alpha) in table.iter_mut().zip(alphas) {
        entry[3] = alpha;
    }
    Ok(table)
}

fn indexes_to_rgba(indexes: &[u8], info: &OutputInfo, table: &[[u8; 4]; 256]) -> Result<Vec<u8>> {
    let (width, bits) = (info.width as usize, info.bit_depth as usize);
    let mut rgba = zeroed(u64::from(info.width) * u64::from(info.height) * 4)?;
    for (row, packed) in rgba.as_chunks_mut().0.chunks_exact_mut(width).zip(indexes.chunks(info.line_size)) {
        if bits == 8 {
            for (pixel, &index) in row.iter_mut().zip(packed) {
                *pixel = table[usize::from(index)];
            }
        } else {
            for (x, pixel) in row.iter_mut().enumerate() {
                *pixel = table[usize::from(packed[x * bits / 8] << (x * bits % 8) >> (8 - bits))];
            }
        }
    }
    Ok(rgba)
}

fn explain(error: DecodingError) -> anyhow::Error {
    // The decoder keeps the kind of a format error private, so its text is all there is to go by.
    let text = error.to_string();
    // It prints chunk names as a Rust struct, which means nothing to an artist.
    let cause = text.split("ChunkType").next().unwrap_or_default().trim_end_matches(['.', ' ', ':']);
    match error {
        DecodingError::IoError(_) => anyhow!("it ends too early"),
        _ if text.contains("CRC") || text.contains("WrongChecksum") => anyhow!("a checksum in it is wrong"),
        _ if text.contains("deflate") => anyhow!("its compressed pixels are damaged"),
        _ => anyhow!("it is damaged: {cause}"),
    }
}
