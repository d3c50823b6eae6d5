//! Writes PNGs in bands of rows, each compressed on its own into one `IDAT` chunk.
//!
//! Bands compress in parallel, a band that several images share is compressed once, and an edit changes
//! only its band's bytes, which keeps git's deltas small. Rows are not filtered: pixel art repeats exact
//! colours, and filters hide that from deflate.

use std::ops::Range;
use std::sync::Arc;

use super::SIGNATURE;
pub use super::band::Band;
use super::band::is_painted;
pub use super::splice::BandWithHoles;
use crate::parallel;
use crate::raster::{Image, Rgba, Size};

/// Smaller bands compress worse, because each starts with no history.
const LEAST_BAND_BYTES: usize = 128 << 10;
/// From this size on, zlib runs at a quicker level.
const LARGE_IMAGE_PIXELS: u64 = 1 << 20;
/// A smaller image takes zlib no time worth saving, even in a thousand sheets, and zlib's codes take less room in it.
const LEAST_PIXELS_SEARCHED_BY_PIXEL: u64 = 64 * 64;
pub(super) const ZLIB_HEADER: [u8; 2] = [0x78, 0x9c];
/// An empty deflate block that is marked as the last.
pub(super) const FINAL_BLOCK: [u8; 2] = [0x03, 0x00];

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

    pub fn is_searched_by_pixel(&self) -> bool {
        self.palette.is_none() && self.size.area() >= LEAST_PIXELS_SEARCHED_BY_PIXEL
    }

    pub fn compress(&self, scanlines: &[u8]) -> Band {
        let by_pixel = self.is_searched_by_pixel().then(|| Band::by_pixel(scanlines, self.stride(), self.can_splice()));
        by_pixel
            .filter(|band| !is_painted(band.deflated.len(), scanlines.len()))
            .unwrap_or_else(|| self.by_zlib(scanlines))
    }

    pub(super) fn by_zlib(&self, scanlines: &[u8]) -> Band {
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
}

/// A PNG file, in pieces that other files may share.
pub struct EncodedPng {
    pub format: PngFormat,
    pub bands: Vec<Arc<Band>>,
}

impl EncodedPng {
    pub fn of(image: &Image) -> Self {
        let format = PngFormat::rgba(image.size());
        let compress = |rows| Arc::new(format.compress(&scanlines_of(image, &format, rows)));
        Self { bands: parallel::map(format.bands(1, 0), compress), format }
    }

    /// For one of many small images. zlib takes longer to start than the search by pixels takes to finish.
    pub fn of_loose(image: &Image) -> Self {
        let format = PngFormat::rgba(image.size());
        if format.is_searched_by_pixel() {
            return Self::of(image);
        }
        let band = Band::by_pixel(&scanlines_of(image, &format, 0..image.size().h), format.stride(), false);
        Self { format, bands: vec![Arc::new(band)] }
    }

    pub fn to_vec(&self) -> Vec<u8> {
        let mut file = Vec::with_capacity(self.bands.iter().map(|band| band.deflated.len() + 12).sum::<usize>() + 2048);
        self.emit_body(|bytes| file.extend_from_slice(bytes));
        file.extend(ending(None));
        file
    }

    /// Gives all of the file but its [`ending`], piece by piece.
    pub fn emit_body(&self, mut out: impl FnMut(&[u8])) {
        out(&self.format.header());
        let mut adler = 1;
        for (index, band) in self.bands.iter().enumerate() {
            let lead: &[u8] = if index == 0 { &ZLIB_HEADER } else { &[] };
            emit_chunk(b"IDAT", &[lead, &band.deflated], &mut out);
            adler = band.checksum.after(adler);
        }
        emit_chunk(b"IDAT", &[&FINAL_BLOCK, &adler.to_be_bytes()], &mut out);
    }
}

/// What follows the pixels: a comment, if there is one, and the end mark.
pub fn ending(comment: Option<&str>) -> Vec<u8> {
    let mut bytes = Vec::new();
    if let Some(comment) = comment {
        push_chunk(&mut bytes, b"tEXt", &[b"Comment\0", comment.as_bytes()]);
    }
    push_chunk(&mut bytes, b"IEND", &[]);
    bytes
}

/// A whole image as a PNG file.
pub fn encode(image: &Image) -> Vec<u8> {
    EncodedPng::of(image).to_vec()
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
        let png = EncodedPng::of(&image);
        assert_eq!(png.bands.len(), 4);
        assert_eq!(super::super::decode(&png.to_vec()).unwrap(), image);
    }

    #[test]
    fn painted_art_is_left_to_zlib() {
        let painted = Image::from_fn(Size::new(1024, 16), |x, y| Rgba([x as u8, y as u8, (x / 256) as u8, 255]));
        let format = PngFormat::rgba(Size::square(1024));
        let scanlines = scanlines_of(&painted, &format, 0..16);
        let by_pixel = Band::by_pixel(&scanlines, format.stride(), true);
        assert!(format.compress(&scanlines).deflated.len() < by_pixel.deflated.len());
    }

    /// Runs on every release platform: if the bytes ever differ between them, the compressor must be replaced.
    #[test]
    fn the_bytes_are_the_same_on_every_machine() {
        let hash = |size| xxhash_rust::xxh3::xxh3_64(&encode(&stripes(size)));
        assert_eq!(
            [Size::new(300, 400), Size::square(1024)].map(hash),
            [13_741_071_063_381_232_944, 10_090_603_487_618_629_336]
        );
    }
}
