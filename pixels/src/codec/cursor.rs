//! Reads the fields of a binary file in turn, and never past its end.

use anyhow::{Context, Result};

/// The bytes not yet read. Numbers are little-endian, unless the method starts with `be`.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub rest: &'a [u8],
    /// The message for a read past the end.
    error_at_end: &'static str,
}

impl<'a> Cursor<'a> {
    pub fn new(file: &'a [u8]) -> Self {
        Self { rest: file, error_at_end: "it ends too early" }
    }

    pub fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..length).context(self.error_at_end)
    }

    /// The next `length` bytes, as a cursor of their own.
    pub fn part(&mut self, length: usize) -> Result<Self> {
        Ok(Self { rest: self.take(length)?, error_at_end: "it is damaged: a part of it is shorter than it claims" })
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        Ok(self.take(N)?.try_into()?)
    }

    pub fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn i16(&mut self) -> Result<i16> {
        self.array().map(i16::from_le_bytes)
    }

    pub fn u24(&mut self) -> Result<u32> {
        self.array().map(|[low, middle, high]| u32::from_le_bytes([low, middle, high, 0]))
    }

    pub fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn i32(&mut self) -> Result<i32> {
        self.array().map(i32::from_le_bytes)
    }

    pub fn be_u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_be_bytes)
    }

    pub fn be_u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_be_bytes)
    }

    pub fn be_i32(&mut self) -> Result<i32> {
        self.array().map(i32::from_be_bytes)
    }

    /// A part, after its length in four bytes.
    pub fn be_part(&mut self) -> Result<Self> {
        let length = self.be_u32()?;
        self.part(length as usize)
    }

    /// UTF-8, after its length in two bytes.
    pub fn text(&mut self) -> Result<String> {
        let length = self.u16()?;
        Ok(String::from_utf8_lossy(self.take(length.into())?).into_owned())
    }
}
