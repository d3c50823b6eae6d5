//! The pixels of a layer or a mask: tiles of 64x64, which are cut short at the right and the bottom.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::super::{DAMAGED_PIXELS, inflate};
use super::File;
use crate::codec::cursor::Cursor;
use crate::codec::layered::stack::{Patch, Picture};
use crate::raster::{Image, Rgba, Size};

const SIDE: u32 = 64;

/// What a pixel's bytes stand for. All but a mask's may end with an alpha.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Channels {
    Rgb,
    Grey,
    Indexed,
    Mask,
}

/// `hierarchy` is the place in the file that lists the tiles.
pub fn picture(file: &Arc<File>, hierarchy: u64, channels: Channels, size: Size, corner: [i64; 2]) -> Arc<Picture> {
    let file = Arc::clone(file);
    Picture::new(size.area(), Box::new(move || Ok(Patch::new(decode(&file, hierarchy, channels, size)?, corner))))
}

fn decode(file: &File, hierarchy: u64, channels: Channels, size: Size) -> Result<Image> {
    let mut header = file.at(hierarchy)?;
    ensure!(super::size(&mut header)? == size, DAMAGED_PIXELS);
    let depth = header.be_u32()? as usize;
    let colors = if channels == Channels::Rgb { 3 } else { 1 };
    ensure!(depth == colors || depth == colors + 1 && channels != Channels::Mask, DAMAGED_PIXELS);
    let mut level = file.at(file.pointer(&mut header)?)?;
    ensure!(super::size(&mut level)? == size, DAMAGED_PIXELS);

    let mut image = Image::try_new(size)?;
    let mut values = Vec::new();
    for top in (0..size.h).step_by(SIDE as usize) {
        for left in (0..size.w).step_by(SIDE as usize) {
            let tile = Size::new(SIDE.min(size.w - left), SIDE.min(size.h - top));
            let area = tile.area() as usize;
            let mut data = file.at(file.pointer(&mut level)?)?;
            values.clear();
            match file.compression {
                0 => values.extend_from_slice(data.take(area * depth)?),
                1 => unpack(data, area * depth, &mut values)?,
                // GIMP allows a tile one and a half times its size.
                2 => values = inflate(&data.rest[..data.rest.len().min(1 << 15)], true, (area * depth) as u64)?,
                _ => bail!("it has an unknown compression"),
            }
            // Only runs have the channels one after another.
            let (pixel_step, channel_step) = if file.compression == 1 { (1, area) } else { (depth, 1) };
            for y in 0..tile.h {
                let row = &mut image.row_mut(top + y)[left as usize..][..tile.w as usize];
                for (pixel, index) in row.iter_mut().zip((y * tile.w) as usize..) {
                    let value = |channel: usize| values[index * pixel_step + channel * channel_step];
                    let alpha = if depth > colors { value(colors) } else { 255 };
                    *pixel = match channels {
                        Channels::Rgb => Rgba([value(0), value(1), value(2), 0]).with_alpha(alpha),
                        Channels::Grey => Rgba([value(0); 4]).with_alpha(alpha),
                        Channels::Mask => Rgba::CLEAR.with_alpha(value(0)),
                        Channels::Indexed if alpha == 0 => Rgba::CLEAR,
                        Channels::Indexed => {
                            let color = file.palette.get(usize::from(value(0)));
                            color.context("it is damaged: its palette lacks a colour")?.with_alpha(alpha)
                        }
                    };
                }
            }
        }
    }
    Ok(image)
}

fn unpack(mut runs: Cursor<'_>, length: usize, values: &mut Vec<u8>) -> Result<()> {
    while values.len() < length {
        let code = runs.u8()?;
        let count = match code {
            0..127 => usize::from(code) + 1,
            127 | 128 => runs.be_u16()?.into(),
            _ => 256 - usize::from(code),
        };
        ensure!(count > 0 && values.len() + count <= length, DAMAGED_PIXELS);
        if code < 128 {
            values.resize(values.len() + count, runs.u8()?);
        } else {
            values.extend_from_slice(runs.take(count)?);
        }
    }
    Ok(())
}
