//! Picks the chunks that decide a PNG's pixels, so that a fault in any other chunk does no harm.

use anyhow::{Result, ensure};
use png::ColorType;
use zlib_rs::crc32::crc32;

use super::SIGNATURE;
use crate::codec::cursor::Cursor;
use crate::codec::decoded::Flaw;

/// The chunks that are used, in the file's order. Their checksums are left for the decoder to check.
pub(super) struct UsedChunks<'a> {
    pub chunks: Vec<Chunk<'a>>,
    /// How many frames are played, if the file is animated.
    pub frames: Option<usize>,
    pub flaw: Option<Flaw>,
}

pub(super) struct Chunk<'a> {
    pub name: [u8; 4],
    pub body: &'a [u8],
    /// `None` if the file ends before it.
    pub checksum: Option<u32>,
}

impl<'a> UsedChunks<'a> {
    /// `bytes` has passed [`size`](super::size).
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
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
    pub fn to_file(&self) -> Vec<u8> {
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
    pub fn read(file: &mut Cursor<'a>) -> Result<Self> {
        let (length, name) = (u32::from_be_bytes(file.array()?), file.array()?);
        let body = file.take(length as usize)?;
        let checksum = file.array().ok().map(u32::from_be_bytes);
        Ok(Self { name, body, checksum })
    }

    fn checksum_as(&self, name: &[u8; 4]) -> u32 {
        crc32(crc32(0, name), self.body)
    }

    /// Whether the stored checksum is right for a chunk of this name.
    pub fn has_checksum_of(&self, name: &[u8; 4]) -> bool {
        self.checksum == Some(self.checksum_as(name))
    }
}
