//! The files of Pixelorama 0.x: a line of JSON and then the cels, in Godot's blocks of zstd or as they are.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use ruzstd::decoding::FrameDecoder;

use super::super::DAMAGED_PIXELS;
use crate::codec::cursor::Cursor;
use crate::limits;
use crate::raster::image::zeroed;

const ZSTD: u32 = 2;
/// Godot's blocks have 4,096.
const MOST_BLOCK_BYTES: u64 = 1 << 20;

pub struct Stream {
    file: Vec<u8>,
    /// In bytes, once it is unpacked.
    pub length: u64,
    block_length: u64,
    /// Where each lies in the file. Empty if it is not compressed.
    blocks: Vec<Range<usize>>,
    /// The block that was unpacked last, and its index. Small cels share one.
    last: Mutex<(usize, Vec<u8>)>,
}

impl Stream {
    pub fn open(file: &[u8]) -> Result<Self> {
        let (mut length, mut block_length, mut blocks) = (file.len() as u64, 4096, Vec::new());
        if let Some(rest) = file.strip_prefix(b"GCPF") {
            let mut header = Cursor::new(rest);
            ensure!(header.u32()? == ZSTD, "it has an unknown compression");
            (block_length, length) = (header.u32()?.into(), header.u32()?.into());
            ensure!((1..=MOST_BLOCK_BYTES).contains(&block_length), DAMAGED_PIXELS);
            let lengths = header.take(usize::try_from((length / block_length + 1) * 4)?)?;
            for &stored in lengths.as_chunks().0 {
                let start = file.len() - header.rest.len();
                blocks.push(start..start + header.take(u32::from_le_bytes(stored) as usize)?.len());
            }
        }
        Ok(Self { file: file.to_vec(), length, block_length, blocks, last: Mutex::new((usize::MAX, Vec::new())) })
    }

    /// With its line end.
    pub fn first_line(&self) -> Result<Vec<u8>> {
        let mut line = Vec::new();
        while (line.len() as u64) < self.length.min(limits::TEXT_BYTES) {
            let start = line.len() as u64;
            let block = self.read(start, self.block_length.min(self.length - start))?;
            let end = block.iter().position(|&byte| byte == b'\n');
            line.extend_from_slice(&block[..end.map_or(block.len(), |end| end + 1)]);
            if end.is_some() {
                break;
            }
        }
        Ok(line)
    }

    pub fn read(&self, start: u64, length: u64) -> Result<Vec<u8>> {
        ensure!(start + length <= self.length, "it ends too early");
        if self.blocks.is_empty() {
            return Ok(self.file[start as usize..][..length as usize].to_vec());
        }
        let mut bytes = zeroed(length)?;
        let mut decoder = FrameDecoder::new();
        decoder.set_max_window_size(8 * MOST_BLOCK_BYTES);
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        let mut filled = 0;
        while filled < bytes.len() {
            let at = start + filled as u64;
            let (index, skipped) = ((at / self.block_length) as usize, (at % self.block_length) as usize);
            if last.0 != index {
                let mut block = vec![0; self.block_length as usize];
                let written = decoder.decode_all(&self.file[self.blocks[index].clone()], &mut block);
                block.truncate(written.ok().context(DAMAGED_PIXELS)?);
                *last = (index, block);
            }
            let wanted = (bytes.len() - filled).min(self.block_length as usize - skipped);
            bytes[filled..][..wanted].copy_from_slice(last.1.get(skipped..skipped + wanted).context(DAMAGED_PIXELS)?);
            filled += wanted;
        }
        Ok(bytes)
    }
}
