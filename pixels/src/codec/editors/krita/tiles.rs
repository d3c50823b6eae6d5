//! The pixels of a layer or a mask: a header in text, and then tiles that LZF compresses.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::super::DAMAGED_PIXELS;
use super::super::zip::Part;
use crate::codec::cursor::Cursor;
use crate::codec::layered::stack::{Patch, Picture};
use crate::raster::{Image, Rgba, Size};

const SIDE: i64 = 64;
const AREA: usize = 64 * 64;
/// LZF makes at most 264 bytes of 3.
const MOST_EXPANSION: u64 = 88;

/// From the blue, green, red and alpha of a layer, or from the one value of a mask.
pub fn color(stored: &[u8]) -> Option<Rgba> {
    match *stored {
        [blue, green, red, alpha] => Some(Rgba([red, green, blue, 255]).with_alpha(alpha)),
        [alpha] => Some(Rgba([0, 0, 0, alpha])),
        _ => None,
    }
}

/// `around` is the colour where there is no tile, and `depth` the bytes in a pixel.
pub fn picture(part: &Part, around: Rgba, depth: usize, offset: [i64; 2], canvas: Size) -> Arc<Picture> {
    let stored = part.length.saturating_mul(MOST_EXPANSION) / depth as u64;
    // Tiles outside the canvas are inflated too, though not decoded.
    let pixels = if around.is_visible() { canvas.area() } else { stored.min(canvas.area()) }.max(part.length / 8);
    let part = part.clone();
    Picture::new(pixels, Box::new(move || decode(&part.pixels()?, around, depth, offset, canvas)))
}

fn decode(bytes: &[u8], around: Rgba, depth: usize, offset: [i64; 2], canvas: Size) -> Result<Patch> {
    let mut file = Cursor::new(bytes);
    for expected in ["VERSION 2", "TILEWIDTH 64", "TILEHEIGHT 64", &format!("PIXELSIZE {depth}")] {
        ensure!(line(&mut file)? == expected, "its layers are stored in an unknown way");
    }
    let count: u32 =
        line(&mut file)?.strip_prefix("DATA ").and_then(|count| count.parse().ok()).context(DAMAGED_PIXELS)?;

    let ends = [i64::from(canvas.w), i64::from(canvas.h)];
    let (mut tiles, mut start, mut end) = (Vec::new(), ends, [0; 2]);
    for _ in 0..count {
        let mut fields = line(&mut file)?.split(',').filter(|&field| field != "LZF");
        let mut number = || fields.next().and_then(|field| field.parse::<i32>().ok()).context(DAMAGED_PIXELS);
        let corner = [i64::from(number()?) + offset[0], i64::from(number()?) + offset[1]];
        let data = file.take(number()? as usize)?;
        if (0..2).all(|axis| corner[axis] > -SIDE && corner[axis] < ends[axis]) {
            start = [0, 1].map(|axis| start[axis].min(corner[axis].max(0)));
            end = [0, 1].map(|axis| end[axis].max((corner[axis] + SIDE).min(ends[axis])));
            tiles.push((corner, data));
            ensure!(tiles.len() as i64 <= (ends[0] / SIDE + 2) * (ends[1] / SIDE + 2), DAMAGED_PIXELS);
        }
    }
    if tiles.is_empty() {
        return Ok(Patch::plain(around));
    }

    let mut image = Image::try_new(Size::new((end[0] - start[0]) as u32, (end[1] - start[1]) as u32))?;
    if around.is_visible() {
        image.pixels_mut().fill(around);
    }
    let mut planes = Vec::with_capacity(AREA * depth);
    for ([left, top], data) in tiles {
        // A compressed tile has its channels one after another.
        let (values, pixel_step, channel_step) = match data {
            [0, raw @ ..] => (raw, depth, 1),
            [1, compressed @ ..] => (unpack(compressed, AREA * depth, &mut planes)?, 1, AREA),
            _ => (&[][..], 0, 0),
        };
        ensure!(values.len() == AREA * depth, DAMAGED_PIXELS);
        for y in top.max(0)..(top + SIDE).min(ends[1]) {
            let row = image.row_mut((y - start[1]) as u32);
            for x in left.max(0)..(left + SIDE).min(ends[0]) {
                let at = ((y - top) * SIDE + x - left) as usize * pixel_step;
                let value = |channel: usize| values[at + channel * channel_step];
                let rgb = if depth == 4 { Rgba([value(2), value(1), value(0), 0]) } else { Rgba::CLEAR };
                row[(x - start[0]) as usize] = rgb.with_alpha(value(depth - 1));
            }
        }
    }
    Ok(Patch { image, corner: start, around })
}

fn line<'a>(file: &mut Cursor<'a>) -> Result<&'a str> {
    let length = file.rest.iter().take(64).position(|&byte| byte == b'\n').context(DAMAGED_PIXELS)?;
    str::from_utf8(&file.take(length + 1)?[..length]).ok().context(DAMAGED_PIXELS)
}

/// LZF, up to `most` bytes.
fn unpack<'a>(compressed: &[u8], most: usize, bytes: &'a mut Vec<u8>) -> Result<&'a [u8]> {
    bytes.clear();
    let mut input = Cursor::new(compressed);
    while !input.rest.is_empty() && bytes.len() < most {
        let control = usize::from(input.u8()?);
        if control < 32 {
            bytes.extend_from_slice(input.take(control + 1)?);
            continue;
        }
        let length = 2 + (control >> 5) + if control >> 5 == 7 { input.u8()?.into() } else { 0 };
        let distance = 1 + ((control & 31) << 8 | usize::from(input.u8()?));
        let from = bytes.len().checked_sub(distance).context(DAMAGED_PIXELS)?;
        let end = bytes.len() + length;
        if distance == 1 {
            bytes.resize(end, bytes[from]);
        }
        // A repeat may overlap itself.
        while bytes.len() < end {
            bytes.extend_from_within(from..bytes.len().min(from + end - bytes.len()));
        }
    }
    Ok(bytes)
}
