//! Unpacks zlib data piece by piece, and checks that there is just as much as was promised.

use anyhow::{Result, anyhow, ensure};
use zlib_rs::{Inflate, InflateFlush, Status};

pub const WRONG_SIZE: &str = "it is damaged: a picture in it is not the size that it claims";
const DAMAGED: &str = "its compressed pixels are damaged";
const WINDOW_BITS: u8 = 15;

pub struct Stream<'a> {
    packed: &'a [u8],
    inflate: Inflate,
    has_ended: bool,
}

impl<'a> Stream<'a> {
    pub fn new(packed: &'a [u8]) -> Self {
        Self { packed, inflate: Inflate::new(true, WINDOW_BITS), has_ended: false }
    }

    pub fn fill(&mut self, mut buffer: &mut [u8]) -> Result<()> {
        while !buffer.is_empty() {
            let length = self.read(buffer)?;
            ensure!(length > 0, WRONG_SIZE);
            buffer = &mut buffer[length..];
        }
        Ok(())
    }

    /// Reads on to the checksum.
    pub fn finish(mut self) -> Result<()> {
        ensure!(self.read(&mut [0])? == 0, WRONG_SIZE);
        ensure!(self.has_ended, DAMAGED);
        Ok(())
    }

    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        if self.has_ended {
            return Ok(0);
        }
        let (rest, before) = (&self.packed[self.inflate.total_in() as usize..], self.inflate.total_out());
        let status = self.inflate.decompress(rest, buffer, InflateFlush::NoFlush);
        self.has_ended = status.map_err(|_| anyhow!(DAMAGED))? == Status::StreamEnd;
        Ok((self.inflate.total_out() - before) as usize)
    }
}
