//! Writes PNGs in bands of rows, each compressed on its own into one `IDAT` chunk.
//!
//! Bands compress in parallel, a band that several images share is compressed once, and an edit changes
//! only its band's bytes, which keeps git's deltas small. Rows are not filtered: pixel art repeats exact
//! colours, and filters hide that from deflate.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::SIGNATURE;
use super::band::is_painted;
pub use super::band::{Band, Checksum};
pub use super::splice::BandWithHoles;
pub use crate::codec::deflate::Purpose;
use crate::codec::deflate::SYNC_MARKER;
use crate::raster::{Image, Rgba, Size};

/// Smaller bands compress worse, because each starts with no history.
const LEAST_BAND_BYTES: usize = 128 << 10;
/// From this size on, a single image is searched by pixel, as a page is, and zlib runs at a quicker level.
const LARGE_IMAGE_PIXELS: u64 = 1 << 20;
/// A smaller page takes zlib no time worth saving, and zlib's codes take less room in it.
const LEAST_PIXELS_SEARCHED_BY_PIXEL: u64 = 128 * 128;
const ZLIB_HEADER: [u8; 2] = [0x78, 0x9c];
/// An empty deflate block that is marked as the last.
const FINAL_BLOCK: [u8; 2] = [0x03, 0x00];

/// How an image's pixels are stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PngFormat {
    pub size: Size,
    /// The 1 to 256 colours of an indexed image; `None` for RGBA.
    pub palette: Option<Vec<Rgba>>,
}

/// The fewest bits that PNG allows for an index among this many colours.
pub fn depth_for(colors: usize) -> u32 {
    [1, 2, 4].into_iter().find(|depth| colors <= 1 << depth).unwrap_or(8)
}

impl PngFormat {
    pub fn rgba(size: Size) -> Self {
        Self { size, palette: None }
    }

    pub fn bits_per_pixel(&self) -> u32 {
        self.palette.as_ref().map_or(32, |palette| depth_for(palette.len()))
    }

    /// The bytes in one row, with its leading filter byte.
    pub(super) fn stride(&self) -> usize {
        1 + (self.size.w * self.bits_per_pixel()).div_ceil(8) as usize
    }

    /// Rows as the file stores them. `paint` gets them clear; if the image is indexed, it writes each index as
    /// the first byte of a pixel.
    pub fn scanlines(&self, rows: usize, paint: impl FnOnce(Vec<&mut [Rgba]>)) -> Vec<u8> {
        let mut scanlines = vec![0; rows * self.stride()];
        let stored = scanlines.chunks_exact_mut(self.stride()).map(|scanline| &mut scanline[1..]);
        if self.palette.is_none() {
            paint(stored.map(bytemuck::cast_slice_mut).collect());
            return scanlines;
        }
        let (width, depth) = (self.size.w as usize, self.bits_per_pixel() as usize);
        let mut indexes = vec![Rgba::CLEAR; rows * width];
        paint(indexes.chunks_exact_mut(width).collect());
        for (stored, row) in stored.zip(indexes.chunks_exact(width)) {
            for (byte, pixels) in stored.iter_mut().zip(row.chunks(8 / depth)) {
                *byte = pixels.iter().zip(1..).fold(0, |byte, (pixel, place)| byte | pixel.0[0] << (8 - depth * place));
            }
        }
        scanlines
    }

    /// The rows of each band. Bands break only at `offset` plus a multiple of `step`.
    pub fn bands(&self, step: u32, offset: u32) -> Vec<Range<u32>> {
        let height = (LEAST_BAND_BYTES.div_ceil(self.stride()) as u32).next_multiple_of(step.max(1));
        let breaks = (offset + height..self.size.h).step_by(height as usize);
        let edges: Vec<u32> = [0].into_iter().chain(breaks).chain([self.size.h]).collect();
        edges.windows(2).map(|pair| pair[0]..pair[1]).collect()
    }

    pub fn is_large(&self) -> bool {
        self.size.area() >= LARGE_IMAGE_PIXELS
    }

    pub fn is_searched_by_pixel(&self, purpose: Purpose) -> bool {
        let least = if purpose == Purpose::Page { LEAST_PIXELS_SEARCHED_BY_PIXEL } else { LARGE_IMAGE_PIXELS };
        self.palette.is_none() && self.size.area() >= least
    }

    pub fn compress(&self, scanlines: &[u8], purpose: Purpose) -> Band<'static> {
        let by_pixel = self.is_searched_by_pixel(purpose).then(|| Band::by_pixel(scanlines, self.stride(), purpose));
        by_pixel
            .filter(|band| !is_painted(band.deflated.len(), scanlines.len()))
            .unwrap_or_else(|| self.by_zlib(scanlines))
    }

    pub(super) fn by_zlib(&self, scanlines: &[u8]) -> Band<'static> {
        Band::by_zlib(scanlines, if self.is_large() { 5 } else { 6 })
    }

    /// The signature and every chunk before the pixels.
    fn header(&self) -> Vec<u8> {
        let mut file = SIGNATURE.to_vec();
        let kind = if self.palette.is_some() { [self.bits_per_pixel() as u8, 3, 0, 0, 0] } else { [8, 6, 0, 0, 0] };
        push_chunk(&mut file, b"IHDR", &[&self.size.w.to_be_bytes(), &self.size.h.to_be_bytes(), &kind]);
        if let Some(palette) = &self.palette {
            push_chunk(&mut file, b"PLTE", &[&palette.iter().flat_map(|color| color.rgb()).collect::<Vec<u8>>()]);
            if let Some(last) = palette.iter().rposition(|color| color.alpha() < 255) {
                let alphas: Vec<u8> = palette[..=last].iter().map(|color| color.alpha()).collect();
                push_chunk(&mut file, b"tRNS", &[&alphas]);
            }
        }
        file
    }

    /// The compressed bands of a file that was written in this format, or `None` for any other.
    pub fn split<'a>(&self, file: &'a [u8]) -> Option<Vec<&'a [u8]>> {
        split_bands(file.strip_prefix(self.header().as_slice())?)
    }
}

/// Whether a PNG is in bands, as bakesheet writes sheets. An editor or an optimiser that saves it undoes that.
pub fn is_sheet(file: &[u8]) -> bool {
    let mut rest = file.strip_prefix(&SIGNATURE).unwrap_or_default();
    while let Some((b"IHDR" | b"PLTE" | b"tRNS", _, after)) = first_chunk(rest) {
        rest = after;
    }
    split_bands(rest).is_some_and(|bands| !bands.is_empty())
}

/// `rest` starts at the first `IDAT` chunk.
fn split_bands(mut rest: &[u8]) -> Option<Vec<&[u8]>> {
    let mut bands = Vec::new();
    while let (b"IDAT", data, after) = first_chunk(rest)? {
        bands.push(if bands.is_empty() { data.strip_prefix(&ZLIB_HEADER)? } else { data });
        rest = after;
    }
    let closed = bands.pop()?.starts_with(&FINAL_BLOCK) && rest.len() == 12;
    (closed && bands.iter().all(|band| band.ends_with(&SYNC_MARKER))).then_some(bands)
}

/// A chunk's kind, its data, and what follows it.
fn first_chunk(bytes: &[u8]) -> Option<(&[u8; 4], &[u8], &[u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    let (kind, rest) = rest.split_first_chunk()?;
    let (data, rest) = rest.split_at_checked(u32::from_be_bytes(*length) as usize)?;
    Some((kind, data, rest.get(4..)?))
}

/// A PNG file, in pieces that other files may share.
pub struct EncodedPng<'a> {
    pub format: &'a PngFormat,
    pub bands: Vec<Arc<Band<'a>>>,
}

impl EncodedPng<'_> {
    pub fn equals(&self, file: &[u8]) -> bool {
        let mut rest = Some(file);
        self.emit(|bytes| rest = rest.and_then(|rest| rest.strip_prefix(bytes)));
        rest == Some(&[])
    }

    pub fn to_vec(&self) -> Vec<u8> {
        let mut file = Vec::with_capacity(self.bands.iter().map(|band| band.deflated.len() + 12).sum::<usize>() + 2048);
        self.emit(|bytes| file.extend_from_slice(bytes));
        file
    }

    pub fn write_to(&self, file: &mut dyn Write) -> io::Result<()> {
        let mut result = Ok(());
        self.emit(|bytes| {
            if result.is_ok() {
                result = file.write_all(bytes);
            }
        });
        result
    }

    fn emit(&self, mut out: impl FnMut(&[u8])) {
        out(&self.format.header());
        let mut adler = 1;
        for (index, band) in self.bands.iter().enumerate() {
            let lead: &[u8] = if index == 0 { &ZLIB_HEADER } else { &[] };
            emit_chunk(b"IDAT", &[lead, &band.deflated], &mut out);
            adler = band.checksum.after(adler);
        }
        emit_chunk(b"IDAT", &[&FINAL_BLOCK, &adler.to_be_bytes()], &mut out);
        emit_chunk(b"IEND", &[], &mut out);
    }
}

/// A whole image as a PNG file.
pub fn encode(image: &Image) -> Vec<u8> {
    let format = PngFormat::rgba(image.size());
    EncodedPng { format: &format, bands: bands_of(image, &format) }.to_vec()
}

/// For one of many small images. zlib takes longer to start than the search by pixels takes to finish.
pub fn encode_loose(image: &Image) -> Vec<u8> {
    const SMALL_IMAGE_PIXELS: u64 = 128 * 128;
    if image.size().area() > SMALL_IMAGE_PIXELS {
        return encode(image);
    }
    let format = PngFormat::rgba(image.size());
    let band = Band::by_pixel(&scanlines_of(image, &format, 0..image.size().h), format.stride(), Purpose::SingleImage);
    EncodedPng { format: &format, bands: vec![Arc::new(band)] }.to_vec()
}

/// A PNG with one `IDAT` chunk, for art. [`is_sheet`] is false for it, so it is never replaced as an old output.
pub fn encode_art(image: &Image) -> Vec<u8> {
    let format = PngFormat::rgba(image.size());
    let (mut stream, mut adler) = (ZLIB_HEADER.to_vec(), 1);
    for band in bands_of(image, &format) {
        stream.extend_from_slice(&band.deflated);
        adler = band.checksum.after(adler);
    }
    let mut file = format.header();
    push_chunk(&mut file, b"IDAT", &[&stream, &FINAL_BLOCK, &adler.to_be_bytes()]);
    push_chunk(&mut file, b"IEND", &[]);
    file
}

fn bands_of(image: &Image, format: &PngFormat) -> Vec<Arc<Band<'static>>> {
    let compress = |rows| Arc::new(format.compress(&scanlines_of(image, format, rows), Purpose::SingleImage));
    format.bands(1, 0).into_par_iter().map(compress).collect()
}

fn scanlines_of(image: &Image, format: &PngFormat, rows: Range<u32>) -> Vec<u8> {
    format.scanlines(rows.len(), |blank| {
        for (row, y) in blank.into_iter().zip(rows) {
            row.copy_from_slice(image.row(y));
        }
    })
}

fn push_chunk(file: &mut Vec<u8>, kind: &[u8; 4], parts: &[&[u8]]) {
    emit_chunk(kind, parts, &mut |bytes| file.extend_from_slice(bytes));
}

fn emit_chunk(kind: &[u8; 4], parts: &[&[u8]], out: &mut impl FnMut(&[u8])) {
    out(&(parts.iter().map(|part| part.len()).sum::<usize>() as u32).to_be_bytes());
    let mut crc = 0;
    for part in [&kind[..]].iter().chain(parts) {
        crc = zlib_rs::crc32::crc32(crc, part);
        out(part);
    }
    out(&crc.to_be_bytes());
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stripes(size: Size) -> Image {
        Image::from_fn(size, |x, y| Rgba::hex((x / 3 * 7919 + y / 5 * 104_729) % 23 * 0x0a_1b2c))
    }

    #[test]
    fn an_image_of_several_bands_reads_back() {
        let image = stripes(Size::new(300, 400));
        let file = encode(&image);
        assert_eq!(PngFormat::rgba(image.size()).split(&file).map(|bands| bands.len()), Some(4));
        assert_eq!(super::super::decode(&file).unwrap(), image);
    }

    #[test]
    fn only_a_whole_file_in_bands_is_a_sheet() {
        let image = stripes(Size::new(300, 400));
        let (sheet, art) = (encode(&image), encode_art(&image));
        assert_eq!([&sheet[..], &sheet[..500], &art, b""].map(is_sheet), [true, false, false, false]);
        assert_eq!(super::super::decode(&art).unwrap(), image);
    }

    #[test]
    fn painted_art_is_left_to_zlib() {
        let painted = Image::from_fn(Size::new(1024, 16), |x, y| Rgba([x as u8, y as u8, (x / 256) as u8, 255]));
        let format = PngFormat::rgba(Size::square(1024));
        let scanlines = scanlines_of(&painted, &format, 0..16);
        let by_pixel = Band::by_pixel(&scanlines, format.stride(), Purpose::Page);
        assert!(format.compress(&scanlines, Purpose::Page).deflated.len() < by_pixel.deflated.len());
    }

    /// Runs on every release platform: if the bytes ever differ between them, the compressor must be replaced.
    #[test]
    fn the_bytes_are_the_same_on_every_machine() {
        let hash = |size| xxhash_rust::xxh3::xxh3_64(&encode(&stripes(size)));
        assert_eq!(hash(Size::new(300, 400)), 15_121_075_943_866_464_677);
        assert_eq!(hash(Size::square(1024)), 941_429_897_270_333_039);
    }
}
