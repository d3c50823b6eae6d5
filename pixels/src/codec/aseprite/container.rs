//! The outer structure of a file: a header, then frames that are lists of chunks.

use anyhow::{Result, bail, ensure};

use crate::codec::cursor::Cursor;
use crate::codec::decoded::DecodedImage;
use crate::codec::signature::{self, FileKind};
use crate::raster::Size;

const FRAME_MARK: [u8; 2] = [0xfa, 0xf1];
/// What Aseprite gives a new frame.
const DEFAULT_MS: u16 = 100;

/// Each is numbered by the bytes in its pixels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ColorMode {
    Indexed = 1,
    Grey = 2,
    Rgba = 4,
}

pub struct AsepriteHeader {
    pub canvas: Size,
    pub color_mode: ColorMode,
    pub has_layer_opacity: bool,
    /// Whether each group is merged on a canvas of its own, and then blended with its own mode and opacity.
    pub composes_groups: bool,
    pub transparent_index: u8,
    pub palette_size: usize,
    /// The limit for the pixels of all tilesets, and for those of the groups' canvases.
    pub most_extra_pixels: u64,
}

pub struct FrameChunks<'a> {
    pub milliseconds: u32,
    chunks_left: u32,
    body: Cursor<'a>,
}

pub fn split(bytes: &[u8]) -> Result<(AsepriteHeader, Vec<FrameChunks<'_>>)> {
    signature::expect(bytes, FileKind::Aseprite)?;
    let mut file = Cursor::new(bytes);
    let mut fields = file.part(128)?;
    fields.take(6)?;
    let count = fields.u16()?;
    let canvas = Size::new(fields.u16()?.into(), fields.u16()?.into());
    let color_mode = match fields.u16()? {
        8 => ColorMode::Indexed,
        16 => ColorMode::Grey,
        32 => ColorMode::Rgba,
        bits => bail!("it is damaged: no colour mode has {bits} bits a pixel"),
    };
    let (flags, speed) = (fields.u32()?, fields.u16()?);
    fields.take(8)?;
    let [transparent_index, ..] = fields.array::<4>()?;
    let palette_size = match fields.u16()? {
        size @ 1..256 => size.into(),
        _ => 256,
    };

    let frames = (0..count).map(|_| FrameChunks::read(&mut file, speed)).collect::<Result<Vec<_>>>()?;
    ensure!(file.rest.get(4..6) != Some(&FRAME_MARK), "it is damaged: it holds more frames than it claims");
    DecodedImage::check_size(canvas, frames.len())?;
    let header = AsepriteHeader {
        canvas,
        color_mode,
        has_layer_opacity: flags & 1 != 0,
        composes_groups: flags & 2 != 0,
        transparent_index,
        palette_size,
        most_extra_pixels: (canvas.area() * 4).max(1 << 25),
    };
    Ok((header, frames))
}

impl<'a> FrameChunks<'a> {
    /// In old files a frame has no duration, and the `speed` of the header applies.
    fn read(file: &mut Cursor<'a>, speed: u16) -> Result<Self> {
        let length = file.u32()? as usize;
        ensure!(file.array()? == FRAME_MARK, "it is damaged: a frame does not start where it should");
        let mut body = file.part(length.saturating_sub(6))?;
        let (short_count, duration, _, long_count) = (body.u16()?, body.u16()?, body.u16()?, body.u32()?);
        Ok(Self {
            milliseconds: [duration, speed].into_iter().find(|&time| time > 0).unwrap_or(DEFAULT_MS).into(),
            chunks_left: if long_count == 0 { short_count.into() } else { long_count },
            body,
        })
    }

    /// A chunk's kind and its bytes.
    pub fn next_chunk(&mut self) -> Result<Option<(u16, Cursor<'a>)>> {
        if self.chunks_left == 0 {
            return Ok(None);
        }
        self.chunks_left -= 1;
        let length = self.body.u32()? as usize;
        let mut chunk = self.body.part(length.saturating_sub(4))?;
        Ok(Some((chunk.u16()?, chunk)))
    }
}
