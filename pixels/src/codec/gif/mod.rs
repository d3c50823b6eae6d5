//! Reads a GIF, still or animated. `animation` writes one.
//!
//! The `gif` crate is given one picture at a time. Its own reader refuses files that browsers show, such as one with
//! no end mark, and does not report disposal method 4.

mod animation;

use anyhow::{Result, anyhow, bail, ensure};
use gif::{DecodeOptions, DecodingError};

pub use animation::{Animation, MOST_COLORS, ending};

use super::compositor::{Compositor, Disposal, FrameSettings};
use super::cursor::Cursor;
use super::decoded::{DecodedImage, Flaw, FullPalette, SparseFrames};
use super::signature::{self, FileKind};
use crate::limits;
use crate::raster::image::zeroed;
use crate::raster::{Image, Rect, Rgba, Size};
use crate::words;

/// LZW gives at most 4,096 pixels for a code of 12 bits.
const MOST_EXPANSION: u64 = 4096 * 8 / 12 + 1;

// The byte that starts each kind of block.
const PICTURE: u8 = b',';
const EXTENSION: u8 = b'!';
const END: u8 = b';';

// The kinds of extension.
const CONTROL: u8 = 0xf9;
const COMMENT: u8 = 0xfe;
const APPLICATION: u8 = 0xff;

const HAS_PALETTE: u8 = 0x80;
const IS_INTERLACED: u8 = 0x40;

struct GifContents<'a> {
    canvas: Size,
    pictures: Vec<GifPicture<'a>>,
    /// How often it plays again, if it says so. 0 is for ever.
    repeats: Option<u16>,
    has_end: bool,
}

/// One compressed image.
struct GifPicture<'a> {
    area: Rect,
    control: GraphicControl,
    palette: &'a [[u8; 3]],
    is_interlaced: bool,
    code_size: u8,
    /// The file from the picture's compressed pixels on.
    data: Cursor<'a>,
}

/// How the next picture is shown.
#[derive(Clone, Copy, Default)]
struct GraphicControl {
    disposal: Disposal,
    milliseconds: u32,
    transparent: Option<u8>,
}

pub fn measure(bytes: &[u8]) -> Result<(Size, usize)> {
    contents(bytes).map(|contents| (contents.canvas, contents.pictures.len()))
}

pub fn decode(bytes: &[u8]) -> Result<SparseFrames> {
    play(contents(bytes)?)
}

pub fn decode_with_palette(bytes: &[u8], palette: &FullPalette) -> Result<SparseFrames> {
    let colors = palette.map(Rgba::rgb);
    let mut contents = contents(bytes)?;
    let is_still = contents.pictures.len() == 1;
    for picture in &mut contents.pictures {
        picture.palette = &colors;
        // In an animation, the transparent index says where the last frame shows through.
        picture.control.transparent.take_if(|&mut index| is_still && palette[usize::from(index)].is_visible());
    }
    play(contents)
}

fn play(GifContents { canvas, pictures, repeats, has_end }: GifContents<'_>) -> Result<SparseFrames> {
    let mut compositor = Compositor::new(canvas);
    for (index, picture) in pictures.iter().enumerate() {
        let is_cut = !has_end && index + 1 == pictures.len();
        let patch = picture.decode().map_err(|cause| if is_cut { anyhow!("it ends too early") } else { cause })?;
        let GraphicControl { disposal, milliseconds, .. } = picture.control;
        compositor.show(&patch, FrameSettings { area: picture.area, blends: true, disposal, milliseconds })?;
    }
    Ok(compositor.finish(repeats != Some(0)).with_flaw((!has_end).then_some(Flaw::NoEnd)))
}

fn contents(bytes: &[u8]) -> Result<GifContents<'_>> {
    signature::expect(bytes, FileKind::Gif)?;
    let mut file = Cursor::new(bytes);
    ensure!(matches!(file.take(6)?, b"GIF87a" | b"GIF89a"), "it does not start as a GIF does");
    let mut canvas = read_size(&mut file)?;
    let [flags, _background, _aspect] = file.array()?;
    let palette = read_palette(&mut file, flags)?.unwrap_or_default();

    let (mut pictures, mut control, mut repeats) = (Vec::new(), None, None);
    let has_end = loop {
        match file.u8() {
            Ok(PICTURE) => {
                let limit = limits::FRAMES;
                ensure!(pictures.len() < limit, "it has more frames than the limit of {}", words::number(limit));
                pictures.push(GifPicture::read(&mut file, control.take().unwrap_or_default(), palette)?);
            }
            Ok(EXTENSION) => match (file.u8().ok(), &read_blocks(&mut file)[..]) {
                (Some(CONTROL), [block, ..]) if block.len() >= 4 => {
                    control = Some(GraphicControl::read(Cursor::new(block))?)
                }
                (Some(CONTROL), _) if file.rest.is_empty() => bail!("it ends too early"),
                (Some(CONTROL), _) => bail!("it is damaged: the timing of a frame is incomplete"),
                (Some(APPLICATION), [b"NETSCAPE2.0", [1, low, high], ..]) if pictures.is_empty() => {
                    repeats = Some(u16::from_le_bytes([*low, *high]));
                }
                _ => {}
            },
            // Some writers close a list of blocks twice.
            Ok(0) => {}
            Ok(END) => break true,
            // Browsers stop at any other byte, as they do where the file ends.
            Ok(_) | Err(_) => break false,
        }
    };
    // A control block with no picture after it shows that a frame was lost.
    ensure!(has_end || control.is_none() && !pictures.is_empty(), "it ends too early");

    // As in browsers, the canvas grows to hold the first frame, and later frames are cut to the canvas.
    if let Some(first) = pictures.first() {
        canvas = Size::new(canvas.w.max(first.area.right()), canvas.h.max(first.area.bottom()));
    }
    DecodedImage::check_size(canvas, pictures.len())?;
    let stored: u64 = pictures.iter().map(|picture| picture.area.size().area()).sum();
    ensure!(stored <= limits::PIXELS, "it is damaged: its frames are far larger than its {canvas} canvas");
    ensure!(stored <= bytes.len() as u64 * MOST_EXPANSION, "it claims to be {canvas}, but is far too short for that");
    Ok(GifContents { canvas, pictures, repeats, has_end })
}

fn read_size(file: &mut Cursor) -> Result<Size> {
    Ok(Size::new(file.u16()?.into(), file.u16()?.into()))
}

fn read_palette<'a>(file: &mut Cursor<'a>, flags: u8) -> Result<Option<&'a [[u8; 3]]>> {
    if flags & HAS_PALETTE == 0 {
        return Ok(None);
    }
    let colors = 2 << (flags & 7);
    Ok(Some(file.take(colors * 3)?.as_chunks().0))
}

/// Blocks that each start with their length, up to an empty one or the end of the file.
fn read_blocks<'a>(file: &mut Cursor<'a>) -> Vec<&'a [u8]> {
    let mut blocks = Vec::new();
    while let Ok(length @ 1..) = file.u8() {
        let (block, rest) = file.rest.split_at(file.rest.len().min(length.into()));
        file.rest = rest;
        blocks.push(block);
    }
    blocks
}

impl GraphicControl {
    fn read(mut block: Cursor) -> Result<Self> {
        let (flags, hundredths, transparent) = (block.u8()?, block.u16()?, block.u8()?);
        let disposal = match flags >> 2 & 7 {
            2 => Disposal::Clear,
            // The standard has only 3, but some writers use 4, and browsers take both.
            3 | 4 => Disposal::Restore,
            _ => Disposal::Keep,
        };
        let milliseconds = u32::from(hundredths) * 10;
        Ok(Self { disposal, milliseconds, transparent: (flags & 1 != 0).then_some(transparent) })
    }
}

impl<'a> GifPicture<'a> {
    fn read(file: &mut Cursor<'a>, control: GraphicControl, shared_palette: &'a [[u8; 3]]) -> Result<Self> {
        let (x, y) = (file.u16()?, file.u16()?);
        let area = read_size(file)?.at(x.into(), y.into());
        let flags = file.u8()?;
        let palette = read_palette(file, flags)?.unwrap_or(shared_palette);
        let code_size = file.u8()?;
        let data = *file;
        read_blocks(file);
        Ok(Self { area, control, palette, is_interlaced: flags & IS_INTERLACED != 0, code_size, data })
    }

    /// The picture as a file of its own, for the decoder. Only its indexes are read, so its palette is blank.
    fn to_file(&self) -> Vec<u8> {
        let size = [self.area.w, self.area.h].map(|side| (side as u16).to_le_bytes()).concat();
        let flags = if self.is_interlaced { IS_INTERLACED } else { 0 };
        let mut file = [&b"GIF89a"[..], &size, &[HAS_PALETTE, 0, 0], &[0; 6]].concat();
        file.extend([&[PICTURE, 0, 0, 0, 0][..], &size, &[flags, self.code_size]].concat());
        let mut data = self.data;
        for block in read_blocks(&mut data) {
            file.push(block.len() as u8);
            file.extend_from_slice(block);
        }
        file.extend([0, END]);
        file
    }

    fn indexes(&self) -> Result<Vec<u8>> {
        let (file, mut indexes) = (self.to_file(), zeroed(self.area.size().area())?);
        let decompress = |indexes: &mut [u8]| -> Result<(), DecodingError> {
            let mut decoder = DecodeOptions::new().read_info(&file[..])?;
            decoder.next_frame_info()?;
            decoder.read_into_buffer(indexes)
        };
        if decompress(&mut indexes).is_ok() {
            return Ok(indexes);
        }
        // The decoder also fails on a bad code after the last pixel, which browsers never read. It wrote every pixel
        // if the result does not depend on what the buffer held before.
        let mut again = zeroed(self.area.size().area())?;
        again.fill(255);
        let _ = decompress(&mut again);
        ensure!(indexes == again, "its compressed pixels are damaged");
        Ok(indexes)
    }

    fn decode(&self) -> Result<Image> {
        // A frame of no size repeats the frame before it.
        if self.area.size().area() == 0 {
            return Ok(Image::new(self.area.size()));
        }
        let mut patch = Image::try_new(self.area.size())?;
        for (pixel, index) in patch.pixels_mut().iter_mut().zip(self.indexes()?) {
            if Some(index) != self.control.transparent {
                ensure!(!self.palette.is_empty(), "it is damaged: it has no palette");
                // An index past the palette is black, as browsers show it.
                let [red, green, blue] = self.palette.get(usize::from(index)).copied().unwrap_or_default();
                *pixel = Rgba([red, green, blue, 255]);
            }
        }
        Ok(patch)
    }
}

#[cfg(test)]
mod tests {
    use gif::{DisposalMethod, Frame};

    use super::*;

    /// Frames of one white pixel, each a step further right.
    fn walk(canvas: u16, frames: u16, dispose: DisposalMethod) -> Vec<u8> {
        let mut encoder = gif::Encoder::new(Vec::new(), canvas, canvas, &[255; 6]).unwrap();
        for left in 0..frames {
            let frame = Frame { left, width: 1, height: 1, dispose, buffer: vec![0].into(), ..Frame::default() };
            encoder.write_frame(&frame).unwrap();
        }
        encoder.into_inner().unwrap()
    }

    #[test]
    fn disposal_and_the_lack_of_a_loop_are_read() {
        for (dispose, kept) in [(DisposalMethod::Keep, true), (DisposalMethod::Background, false)] {
            let decoded = decode(&walk(2, 2, dispose)).unwrap();
            assert_eq!([0, 1].map(|x| decoded.frames[1].get(x, 0).is_visible()), [kept, true]);
            assert!(decoded.metadata.plays_once);
        }
    }

    #[test]
    fn impossible_sizes_are_refused_from_the_headers() {
        let cause = |canvas, frames| measure(&walk(canvas, frames, DisposalMethod::Keep)).unwrap_err().to_string();
        assert!(cause(16_385, 1).contains("px a side"));
        assert!(cause(16_384, 5).contains("5 frames of 16384x16384"));
    }
}
