//! Writes PNGs in bands of rows, each compressed on its own into one `IDAT` chunk.
//!
//! Bands compress in parallel, a band that several images share is compressed once, and an edit changes
//! only its band's bytes, which keeps git's deltas small. Rows are not filtered: pixel art repeats exact
//! colours, and filters hide that from deflate.

use std::cell::RefCell;
use std::ops::Range;

use rayon::prelude::*;
use zlib_rs::adler32::{adler32, adler32_combine};
use zlib_rs::{Deflate, DeflateFlush, Inflate, InflateFlush};

use super::png::SIGNATURE;
use super::{Image, Rgba, Size};

/// Smaller bands compress worse, because each starts with no history.
const LEAST_BAND_BYTES: usize = 128 << 10;
/// From here up, level 5 costs about 1% in size and saves a fifth of the time. Below, it can cost 15%.
const LARGE_IMAGE_PIXELS: u64 = 1 << 20;
const WINDOW_BITS: u8 = 15;
const ZLIB_HEADER: [u8; 2] = [0x78, 0x9c];
/// The empty stored block with which a sync flush ends.
const SYNC_MARKER: [u8; 4] = [0, 0, 0xff, 0xff];
/// An empty deflate block that is marked as the last.
const FINAL_BLOCK: [u8; 2] = [0x03, 0x00];

/// With its level.
type Compressor = (i32, Deflate);

// The codecs' state is over-aligned, and making it anew for every band fragments glibc's heap.
thread_local! {
    /// The last compressor, and room for its output.
    static WORKSHOP: RefCell<(Option<Compressor>, Vec<u8>)> = const { RefCell::new((None, Vec::new())) };
    static INFLATE: RefCell<Inflate> = RefCell::new(Inflate::new(false, WINDOW_BITS));
}

/// How an image's pixels are stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Format {
    pub size: Size,
    /// The 1 to 256 colours of an indexed image; `None` for RGBA.
    pub palette: Option<Vec<Rgba>>,
}

/// The fewest bits that PNG allows for an index among this many colours.
pub fn depth_for(colors: usize) -> u32 {
    [1, 2, 4].into_iter().find(|depth| colors <= 1 << depth).unwrap_or(8)
}

/// Some rows, compressed so that they can stand anywhere in a deflate stream.
#[derive(Clone, Debug)]
pub struct Band {
    deflated: Vec<u8>,
    adler: u32,
    length: u64,
}

impl Band {
    fn new(deflated: Vec<u8>, scanlines: &[u8]) -> Self {
        Self { deflated, adler: adler32(1, scanlines), length: scanlines.len() as u64 }
    }

    /// Takes over a band of an earlier file, if it holds exactly these scanlines.
    pub fn adopt(deflated: &[u8], scanlines: &[u8]) -> Option<Self> {
        INFLATE.with_borrow_mut(|inflate| Self::adopt_with(inflate, deflated, scanlines))
    }

    fn adopt_with(inflate: &mut Inflate, deflated: &[u8], scanlines: &[u8]) -> Option<Self> {
        inflate.reset(false);
        // Small steps stay in the cache, and stop at the first difference.
        let mut buffer = [0; 32 << 10];
        loop {
            let (read, written) = (inflate.total_in() as usize, inflate.total_out() as usize);
            let status = inflate.decompress(&deflated[read..], &mut buffer, InflateFlush::NoFlush).ok()?;
            let fresh = inflate.total_out() as usize - written;
            if status == zlib_rs::Status::StreamEnd || scanlines.get(written..written + fresh)? != &buffer[..fresh] {
                return None;
            }
            if fresh < buffer.len() {
                let whole = inflate.total_in() as usize == deflated.len() && written + fresh == scanlines.len();
                return whole.then(|| Self::new(deflated.to_vec(), scanlines));
            }
        }
    }

    pub fn deflated(&self) -> &[u8] {
        &self.deflated
    }
}

impl Format {
    pub fn rgba(size: Size) -> Self {
        Self { size, palette: None }
    }

    pub fn bits_per_pixel(&self) -> u32 {
        self.palette.as_ref().map_or(32, |palette| depth_for(palette.len()))
    }

    /// The bytes in one row, with its leading filter byte.
    fn stride(&self) -> usize {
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

    pub fn level(&self) -> i32 {
        if self.size.area() < LARGE_IMAGE_PIXELS { 6 } else { 5 }
    }

    pub fn compress(&self, scanlines: &[u8]) -> Band {
        let level = self.level();
        WORKSHOP.with_borrow_mut(|(used, buffer)| {
            // Deflate may look past the end of its input at what its window held before. A band that
            // fills the window leaves nothing of that, so only such a band may use an old compressor.
            let reusable = used.take().filter(|used| used.0 == level && scanlines.len() >= 2 << WINDOW_BITS);
            let (_, deflate) =
                used.insert(reusable.unwrap_or_else(|| (level, Deflate::new(level, false, WINDOW_BITS))));
            buffer.resize(buffer.len().max(zlib_rs::compress_bound(scanlines.len()) + 64), 0);
            let status = deflate.compress(scanlines, buffer, DeflateFlush::SyncFlush);
            assert!(
                status.is_ok() && deflate.total_in() == scanlines.len() as u64,
                "the buffer holds deflate's worst case"
            );
            let band = Band::new(buffer[..deflate.total_out() as usize].to_vec(), scanlines);
            deflate.reset();
            band
        })
    }

    /// The signature and every chunk before the pixels.
    fn header(&self) -> Vec<u8> {
        let mut file = SIGNATURE.to_vec();
        let kind = if self.palette.is_some() { [self.bits_per_pixel() as u8, 3, 0, 0, 0] } else { [8, 6, 0, 0, 0] };
        push_chunk(&mut file, b"IHDR", &[&self.size.w.to_be_bytes(), &self.size.h.to_be_bytes(), &kind]);
        if let Some(palette) = &self.palette {
            push_chunk(&mut file, b"PLTE", &[&palette.iter().flat_map(|color| color.rgb()).collect::<Vec<u8>>()]);
            if let Some(last) = palette.iter().rposition(|color| color.alpha() < 255) {
                push_chunk(
                    &mut file,
                    b"tRNS",
                    &[&palette[..=last].iter().map(|color| color.alpha()).collect::<Vec<u8>>()],
                );
            }
        }
        file
    }

    /// Whether `file` is what [`Format::assemble`] gives, without holding a second copy of it.
    pub fn is_assembly_of<'a>(&self, file: &[u8], bands: impl Iterator<Item = &'a Band>) -> bool {
        let mut rest = Some(file);
        self.emit(bands, |bytes| rest = rest.and_then(|rest| rest.strip_prefix(bytes)));
        rest == Some(&[])
    }

    pub fn assemble<'a>(&self, bands: impl Iterator<Item = &'a Band> + Clone) -> Vec<u8> {
        let mut file = Vec::with_capacity(bands.clone().map(|band| band.deflated.len() + 12).sum::<usize>() + 2048);
        self.emit(bands, |bytes| file.extend_from_slice(bytes));
        file
    }

    fn emit<'a>(&self, bands: impl Iterator<Item = &'a Band>, mut out: impl FnMut(&[u8])) {
        out(&self.header());
        let mut adler = 1;
        for (index, band) in bands.enumerate() {
            let lead: &[u8] = if index == 0 { &ZLIB_HEADER } else { &[] };
            emit_chunk(b"IDAT", &[lead, &band.deflated], &mut out);
            adler = adler32_combine(adler, band.adler, band.length);
        }
        emit_chunk(b"IDAT", &[&FINAL_BLOCK, &adler.to_be_bytes()], &mut out);
        emit_chunk(b"IEND", &[], &mut out);
    }

    /// The compressed bands of a file that [`Format::assemble`] wrote in this format, or `None` for any other.
    pub fn split<'a>(&self, file: &'a [u8]) -> Option<Vec<&'a [u8]>> {
        let mut rest = file.strip_prefix(self.header().as_slice())?;
        let mut bands = Vec::new();
        while rest.get(4..8)? == b"IDAT" {
            let length = u32::from_be_bytes(*rest.first_chunk()?) as usize;
            let (data, after) = rest[8..].split_at_checked(length)?;
            bands.push(if bands.is_empty() { data.strip_prefix(&ZLIB_HEADER)? } else { data });
            rest = after.get(4..)?;
        }
        let closed = bands.pop()?.starts_with(&FINAL_BLOCK) && rest.len() == 12;
        (closed && bands.iter().all(|band| band.ends_with(&SYNC_MARKER))).then_some(bands)
    }
}

/// A whole image as a PNG file.
pub fn encode(image: &Image) -> Vec<u8> {
    let format = Format::rgba(image.size());
    let compress = |rows: Range<u32>| {
        let paint = |blank: Vec<&mut [Rgba]>| {
            blank.into_iter().zip(rows.clone()).for_each(|(row, y)| row.copy_from_slice(image.row(y)))
        };
        format.compress(&format.scanlines(rows.len(), paint))
    };
    let bands: Vec<Band> = format.bands(1, 0).into_par_iter().map(compress).collect();
    format.assemble(bands.iter())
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
        assert_eq!(Format::rgba(image.size()).split(&file).map(|bands| bands.len()), Some(4));
        assert_eq!(super::super::png::decode(&file).unwrap(), image);
    }

    #[test]
    fn a_band_is_adopted_only_for_its_own_scanlines() {
        let mut scanlines: Vec<u8> = (0..64 << 10).map(|i| (i % 251) as u8).collect();
        let band = Format::rgba(Size::square(1)).compress(&scanlines);
        assert!(Band::adopt(band.deflated(), &scanlines).is_some());
        assert!(Band::adopt(band.deflated(), &scanlines[..50_000]).is_none());
        assert!(Band::adopt(&band.deflated()[..100], &scanlines).is_none());
        scanlines[60_000] ^= 1;
        assert!(Band::adopt(band.deflated(), &scanlines).is_none());
    }

    #[test]
    fn a_bands_bytes_do_not_depend_on_the_band_before_it() {
        let rows = |seed: u32, length: usize| stripes(Size::new(211 + seed, 400)).bytes()[..length].to_vec();
        for format in [Size::square(16), Size::square(2048)].map(Format::rgba) {
            for (seed, length) in (0..).zip([900, 40_000, 65_535, 65_536, 65_537, 98_000, 140_000, 300_000]) {
                let on_a_new_thread =
                    std::thread::scope(|scope| scope.spawn(|| format.compress(&rows(seed, length))).join().unwrap());
                format.compress(&rows(seed, 330_000));
                assert_eq!(format.compress(&rows(seed, length)).deflated, on_a_new_thread.deflated, "{length} bytes");
            }
        }
    }

    /// Runs on every release platform: if it ever splits by platform, the compressor must be replaced.
    #[test]
    fn the_bytes_are_the_same_on_every_machine() {
        let hash = |size| xxhash_rust::xxh3::xxh3_64(&encode(&stripes(size)));
        assert_eq!(
            [hash(Size::new(300, 400)), hash(Size::square(1024))],
            [15_121_075_943_866_464_677, 13_813_723_914_764_933_904]
        );
    }
}
