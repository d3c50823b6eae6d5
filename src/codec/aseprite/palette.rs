//! The colours of an indexed sprite, which any frame may change.

use std::sync::Arc;

use anyhow::{Result, ensure};

use crate::codec::cursor::Cursor;
use crate::raster::Rgba;

/// A palette may be longer, but a pixel is one byte.
const REACHABLE: usize = 256;
const BLACK: Rgba = Rgba::hex(0);

#[derive(Clone)]
pub struct Palette {
    /// Shared by frames, until one changes it.
    colors: Arc<Vec<Rgba>>,
    /// Old chunks that follow a new one only repeat it, without alpha.
    has_new_chunk: bool,
}

impl Palette {
    pub fn black(size: usize) -> Self {
        Self { colors: Arc::new(vec![BLACK; size]), has_new_chunk: false }
    }

    pub fn get(&self, index: u8) -> Option<Rgba> {
        self.colors.get(usize::from(index)).copied()
    }

    pub fn read(&mut self, mut chunk: Cursor) -> Result<()> {
        let (size, first, last) = (chunk.u32()?, chunk.u32()?, chunk.u32()?);
        ensure!(first <= last && last < size, "its palette is damaged");
        chunk.take(8)?;
        self.has_new_chunk = true;
        Arc::make_mut(&mut self.colors).resize(REACHABLE.min(size as usize), BLACK);
        for index in first..=last {
            let (flags, color) = (chunk.u16()?, Rgba(chunk.array()?));
            if flags & 1 != 0 {
                let _name = chunk.text()?;
            }
            self.set(index as usize, color.with_alpha(color.alpha()));
        }
        Ok(())
    }

    pub fn read_old(&mut self, mut chunk: Cursor, six_bit: bool) -> Result<()> {
        if self.has_new_chunk {
            return Ok(());
        }
        let widen = |value: u8| if six_bit { value << 2 | value >> 4 } else { value };
        let mut index = 0;
        for _ in 0..chunk.u16()? {
            let [skipped, count] = chunk.array()?.map(usize::from);
            index += skipped;
            for _ in 0..if count == 0 { REACHABLE } else { count } {
                let [red, green, blue] = chunk.array()?.map(widen);
                self.set(index, Rgba([red, green, blue, 255]));
                index += 1;
            }
        }
        Ok(())
    }

    fn set(&mut self, index: usize, color: Rgba) {
        if index < REACHABLE {
            let colors = Arc::make_mut(&mut self.colors);
            colors.resize(colors.len().max(index + 1), BLACK);
            colors[index] = color;
        }
    }
}
