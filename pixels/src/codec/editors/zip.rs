//! The zip archives that four of the editors save. Nothing is inflated past the length that is stated and expected.

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use rawzip::{CompressionMethod, ZipArchive};
use rustc_hash::FxHashMap;

use super::inflate;
use crate::codec::layered::stack::{Patch, Picture};
use crate::codec::png;
use crate::raster::Size;
use crate::{limits, words};

/// Of a PNG, or of a layer's tiles: the largest layer, stored without compression, and a little more.
const MOST_BYTES: u64 = limits::LAYER_PIXELS * 4 + (1 << 20);
/// Of all the parts together. They may overlap, so the archive's own size is no limit.
const MOST_BYTES_IN_ALL: u64 = limits::PIXELS * 8;

pub struct Archive {
    pub parts: FxHashMap<String, Part>,
}

/// A file in an archive.
#[derive(Clone)]
pub struct Part {
    archive: Arc<[u8]>,
    stored: Range<usize>,
    method: CompressionMethod,
    pub length: u64,
    pub checksum: u32,
}

impl Archive {
    pub fn open(bytes: &[u8]) -> Result<Self> {
        let damaged = |_| anyhow!("its zip archive is damaged, or ends too early");
        let zip = ZipArchive::from_slice(bytes).map_err(damaged)?;
        let (archive, mut parts, mut total) = (Arc::<[u8]>::from(bytes), FxHashMap::default(), 0_u64);
        let mut entries = zip.entries();
        while let Some(entry) = entries.next_entry().map_err(damaged)? {
            let (start, end) = zip.get_entry(entry.wayfinder()).map_err(damaged)?.compressed_data_range();
            let part = Part {
                archive: Arc::clone(&archive),
                stored: start as usize..end as usize,
                method: entry.compression_method(),
                length: entry.uncompressed_size_hint(),
                checksum: entry.crc32(),
            };
            total = total.saturating_add(part.length);
            parts.insert(String::from_utf8_lossy(entry.file_path().as_bytes()).into_owned(), part);
        }
        ensure!(total <= MOST_BYTES_IN_ALL, "it unpacks to more than {} MB", words::number(MOST_BYTES_IN_ALL >> 20));
        Ok(Self { parts })
    }

    pub fn part(&self, name: &str) -> Result<&Part> {
        self.parts.get(name).with_context(|| format!("it has no {} in it", words::quoted(name)))
    }

    pub fn text(&self, name: &str) -> Result<Vec<u8>> {
        self.part(name)?.read(limits::TEXT_BYTES)
    }
}

impl Part {
    /// All of it, unless that is more than `most` bytes.
    pub fn read(&self, most: u64) -> Result<Vec<u8>> {
        ensure!(self.length <= most, "a part of it unpacks to {} bytes, which is too many", words::number(self.length));
        let bytes = self.start(self.length)?;
        // A fuzzer could never get past the checksum.
        ensure!(cfg!(fuzzing) || zlib_rs::crc32::crc32(0, &bytes) == self.checksum, "a checksum in it is wrong");
        Ok(bytes)
    }

    pub fn pixels(&self) -> Result<Vec<u8>> {
        self.read(MOST_BYTES)
    }

    /// Its first `length` bytes.
    pub fn start(&self, length: u64) -> Result<Vec<u8>> {
        let stored = self.archive.get(self.stored.clone()).unwrap_or_default();
        if self.method == CompressionMethod::DEFLATE && length > 0 {
            return inflate(stored, false, length);
        }
        ensure!(self.method == CompressionMethod::STORE || length == 0, "its zip archive has an unknown compression");
        Ok(stored.get(..length as usize).context("it is damaged: a part of it is shorter than it claims")?.to_vec())
    }

    pub fn png_size(&self) -> Result<Size> {
        png::size(&self.start(self.length.min(24))?)
    }

    /// Its pixels, as a PNG that must have this size.
    pub fn png(&self, size: Size) -> Arc<Picture> {
        let part = self.clone();
        let decode = move || {
            // Room for 16 bits a channel, and for a colour profile.
            let bytes = part.read(MOST_BYTES.min(size.area() * 9 + (4 << 20)))?;
            let found = png::size(&bytes)?;
            ensure!(found == size, "it is damaged: it is {size}, but a picture in it is {found}");
            Ok(Patch::new(png::decode(&bytes)?, [0; 2]))
        };
        Picture::new(size.area(), Box::new(decode))
    }
}
