//! Some rows of an image, compressed so that they can stand anywhere in a deflate stream.

use std::cell::RefCell;

use zlib_rs::adler32::{adler32, adler32_combine};
use zlib_rs::{Deflate, DeflateFlush, Inflate, InflateFlush};

use crate::codec::deflate::Deflater;

const WINDOW_BITS: u8 = 15;
/// zlib takes its quick loop only while there is room for a whole match.
const SPARE_BYTES: usize = 512;

// The codecs' state is over-aligned, and making it anew for every band fragments glibc's heap.
thread_local! {
    /// The last compressor, with its level.
    static ZLIB: RefCell<Option<(i32, Deflate)>> = const { RefCell::new(None) };
    static DEFLATER: RefCell<Deflater> = RefCell::default();
    static INFLATE: RefCell<Inflate> = RefCell::new(Inflate::new(false, WINDOW_BITS));
    /// For zlib's output, when it compresses and when it inflates.
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[derive(Debug)]
pub struct Band {
    pub deflated: Vec<u8>,
    pub checksum: Checksum,
}

/// What a band adds to the checksum of a whole stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Checksum {
    pub(super) adler: u32,
    pub(super) length: u64,
}

impl Checksum {
    fn of(scanlines: &[u8]) -> Self {
        Self { adler: adler32(1, scanlines), length: scanlines.len() as u64 }
    }

    pub fn after(self, before: u32) -> u32 {
        adler32_combine(before, self.adler, self.length)
    }
}

impl Band {
    pub(super) fn new(deflated: Vec<u8>, scanlines: &[u8]) -> Self {
        Self { deflated, checksum: Checksum::of(scanlines) }
    }

    /// For RGBA rows of `stride` bytes.
    pub fn by_pixel(scanlines: &[u8], stride: usize, codes_all: bool) -> Self {
        Self::new(with_deflater(|deflater| deflater.find_matches(scanlines, stride).compress(codes_all)), scanlines)
    }

    pub fn by_zlib(scanlines: &[u8], level: i32) -> Self {
        // zlib may read past the end of its input, into what its window held before, and that could change the bytes.
        // A band that fills the window overwrites all of that, so only such a band may reuse a compressor.
        let mut deflate = match ZLIB.take() {
            Some((old_level, old)) if old_level == level && scanlines.len() >= 2 << WINDOW_BITS => old,
            _ => Deflate::new(level, false, WINDOW_BITS),
        };
        let deflated = with_buffer(zlib_rs::compress_bound(scanlines.len()) + 64, |buffer| {
            let status = deflate.compress(scanlines, buffer, DeflateFlush::SyncFlush);
            assert!(status.is_ok() && deflate.total_in() == scanlines.len() as u64, "there is room for the worst case");
            buffer[..deflate.total_out() as usize].to_vec()
        });
        deflate.reset();
        ZLIB.set(Some((level, deflate)));
        Self::new(deflated, scanlines)
    }

    /// Whether zlib inflates it to just these scanlines, and its checksum is theirs.
    pub fn holds(&self, scanlines: &[u8]) -> bool {
        let mut inflate = Inflate::new(false, WINDOW_BITS);
        let mut inflated = vec![0; scanlines.len() + 1];
        inflate.decompress(&self.deflated, &mut inflated, InflateFlush::NoFlush) == Ok(zlib_rs::Status::Ok)
            && inflate.total_in() == self.deflated.len() as u64
            && inflated[..inflate.total_out() as usize] == *scanlines
            && self.checksum == Checksum::of(scanlines)
    }
}

pub(super) fn with_deflater<T>(work: impl FnOnce(&mut Deflater) -> T) -> T {
    DEFLATER.with_borrow_mut(work)
}

/// A band that the search by pixels shrinks so little is painted art, in which only parts of pixels repeat.
/// zlib finds those.
pub(super) fn is_painted(deflated_bytes: usize, scanline_bytes: usize) -> bool {
    deflated_bytes >= scanline_bytes / 3
}

/// Calls `work` with the inflated bytes, if `stream` is exactly one sound zlib stream of `length` bytes.
pub(super) fn with_inflated<T>(stream: &[u8], length: usize, work: impl FnOnce(&mut [u8]) -> Option<T>) -> Option<T> {
    INFLATE.with_borrow_mut(|inflate| {
        inflate.reset(true);
        with_buffer(length + SPARE_BYTES, |buffer| {
            let status = inflate.decompress(stream, buffer, InflateFlush::Finish).ok()?;
            let is_exact = (inflate.total_in(), inflate.total_out()) == (stream.len() as u64, length as u64);
            if status == zlib_rs::Status::StreamEnd && is_exact { work(&mut buffer[..length]) } else { None }
        })
    })
}

/// Calls `work` with the scanlines of a band, if they are no more than about `most` bytes.
pub(super) fn with_inflated_band<T>(deflated: &[u8], most: usize, work: impl FnOnce(&[u8]) -> Option<T>) -> Option<T> {
    INFLATE.with_borrow_mut(|inflate| {
        inflate.reset(false);
        with_buffer(most + SPARE_BYTES, |buffer| {
            inflate.decompress(deflated, buffer, InflateFlush::NoFlush).ok()?;
            let is_whole = inflate.total_in() == deflated.len() as u64;
            if is_whole { work(&buffer[..inflate.total_out() as usize]) } else { None }
        })
    })
}

fn with_buffer<T>(bytes: usize, work: impl FnOnce(&mut [u8]) -> T) -> T {
    BUFFER.with_borrow_mut(|buffer| {
        if buffer.len() < bytes {
            // Not `resize`: fresh zeros cost nothing until they are touched, and most never are.
            *buffer = vec![0; bytes];
        }
        work(&mut buffer[..bytes])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stripes(period: usize, length: usize) -> Vec<u8> {
        (0..length).map(|index| (index % period / 12 * 7 + index / 5000) as u8).collect()
    }

    #[test]
    fn a_band_holds_only_its_own_scanlines() {
        let mut scanlines = stripes(251, 70_000);
        let band = Band::by_zlib(&scanlines, 6);
        assert!(band.holds(&scanlines) && !band.holds(&scanlines[1..]) && !band.holds(&stripes(251, 70_001)));
        scanlines[69_991] ^= 1;
        assert!(!band.holds(&scanlines));
    }

    #[test]
    fn a_bands_bytes_do_not_depend_on_the_band_before_it() {
        let methods: [fn(&[u8]) -> Band; 3] = [
            |rows| Band::by_zlib(rows, 5),
            |rows| Band::by_zlib(rows, 6),
            |rows| Band::by_pixel(&rows[..rows.len() / 5 * 5], 5, true),
        ];
        let lengths = [900, 40_000, 65_535, 65_536, 65_537, 65_540, 98_000, 140_000, 300_000];
        for compress in methods {
            for (period, length) in (844..).zip(lengths) {
                let on_a_new_thread = std::thread::spawn(move || compress(&stripes(period, length))).join().unwrap();
                compress(&stripes(period, 330_000));
                assert_eq!(compress(&stripes(period, length)).deflated, on_a_new_thread.deflated, "{length} bytes");
            }
        }
    }
}
