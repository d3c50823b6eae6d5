//! Binary palette files: raw tables, Adobe's tables and swatches, Microsoft's RIFF palettes, and Aseprite's own.

use anyhow::{Result, bail, ensure};

use super::aseprite;
use super::cursor::Cursor;
use super::signature::{self, FileKind};
use crate::raster::Rgba;
use crate::words;

/// 256 colours of three bytes each.
const ACT_BYTES: usize = 768;
/// The NES has 64 colours.
const NES_BYTES: usize = 192;
/// Those, and then the same colours under each of the seven tints that the NES can put on the whole screen.
const NES_BYTES_WITH_TINTS: usize = 8 * NES_BYTES;
/// The kind of block that holds a swatch. The others start and end groups.
const SWATCH_BLOCK: [u8; 2] = [0, 1];

/// A palette's entries, as they are stored. An invisible one keeps its red, green and blue.
#[derive(Default)]
pub struct Swatches {
    pub colors: Vec<Rgba>,
    /// The entry that an indexed Aseprite file draws as clear, whatever its colour.
    pub clear_index: Option<usize>,
    /// Whether the format has a fixed length, so that a short list is filled up.
    pub may_be_padded: bool,
}

/// `None` if the file is in none of these formats. A colour table has no signature, so only its extension tells.
pub fn decode(bytes: &[u8], extension: &str) -> Option<Result<Swatches>> {
    let listed = |colors| Swatches { colors, ..Swatches::default() };
    Some(match bytes {
        _ if extension == "act" && [ACT_BYTES, ACT_BYTES + 4].contains(&bytes.len()) => from_act(bytes),
        [b'A', b'S', b'E', b'F', rest @ ..] => from_adobe_swatches(Cursor::new(rest)).map(listed),
        [b'R', b'I', b'F', b'F', rest @ ..] => from_riff(Cursor::new(rest)).map(listed),
        _ if signature::kind_of(bytes) == Some(FileKind::Aseprite) => aseprite::read_palette(bytes),
        _ if extension == "act" => from_act(bytes),
        _ if extension == "pal" => match bytes.len() {
            NES_BYTES | ACT_BYTES => Ok(from_table(bytes)),
            NES_BYTES_WITH_TINTS => Ok(from_table(&bytes[..NES_BYTES])),
            _ => return None,
        },
        _ => return None,
    })
}

/// Red, green and blue for each colour, and nothing else.
fn from_table(bytes: &[u8]) -> Swatches {
    let colors = bytes.as_chunks().0.iter().map(|&[red, green, blue]| Rgba([red, green, blue, 255])).collect();
    Swatches { colors, clear_index: None, may_be_padded: true }
}

/// Two numbers may follow the colours: how many of them are used, and which one is clear.
fn from_act(bytes: &[u8]) -> Result<Swatches> {
    let (count, clear) = match bytes.get(ACT_BYTES..) {
        Some([]) => return Ok(from_table(bytes)),
        Some(&[a, b, c, d]) => (u16::from_be_bytes([a, b]), u16::from_be_bytes([c, d])),
        _ => bail!("it has {}, but an Adobe colour table has 768 or 772", words::count(bytes.len(), "byte")),
    };
    ensure!(count <= 256, "it is damaged: it claims {} colours, but holds 256", words::number(count));
    let mut table = from_table(&bytes[..3 * usize::from(count)]);
    table.may_be_padded = count == 256;
    // Aseprite writes 0 here for every palette, so a 0 says nothing.
    if clear != 0
        && let Some(Rgba([.., alpha])) = table.colors.get_mut(usize::from(clear))
    {
        *alpha = 0;
    }
    Ok(table)
}

/// Its numbers are big-endian.
fn from_adobe_swatches(mut file: Cursor) -> Result<Vec<Rgba>> {
    let _version = file.take(4)?;
    let mut colors = Vec::new();
    for _ in 0..u32::from_be_bytes(file.array()?) {
        let (kind, length) = (file.array()?, u32::from_be_bytes(file.array()?));
        let block = file.part(length as usize)?;
        if kind == SWATCH_BLOCK {
            colors.push(read_swatch(block, colors.len() + 1)?);
        }
    }
    Ok(colors)
}

fn read_swatch(mut block: Cursor, number: usize) -> Result<Rgba> {
    let name_length = u16::from_be_bytes(block.array()?);
    block.take(2 * usize::from(name_length))?;
    let model: [u8; 4] = block.array()?;
    let mut channel = || {
        let value = (f32::from_be_bytes(block.array()?) * 255.0).round();
        ensure!((0.0..=255.0).contains(&value), "it is damaged: swatch {number} is outside the range of colours");
        Ok(value as u8)
    };
    match model.to_ascii_uppercase().trim_ascii_end() {
        b"RGB" => Ok(Rgba([channel()?, channel()?, channel()?, 255])),
        b"GRAY" => channel().map(|grey| Rgba([grey, grey, grey, 255])),
        // Their RGB depends on a colour profile, and a swap needs the art's exact colours.
        b"CMYK" | b"LAB" => bail!("swatch {number} is in CMYK or Lab, and must be converted to RGB"),
        _ => bail!("it is damaged: swatch {number} has no known colour model"),
    }
}

fn from_riff(mut file: Cursor) -> Result<Vec<Rgba>> {
    let _length = file.u32()?;
    ensure!(file.take(4)? == b"PAL ", "it is a RIFF file, but not a palette");
    while file.take(4)? != b"data" {
        let length = file.u32()? as usize;
        file.take(length)?;
        file.take(length % 2)?;
    }
    // Programs disagree about the length, so the count decides.
    let (_length, _version, count) = (file.u32()?, file.u16()?, file.u16()?);
    // The fourth byte holds flags, and is no alpha.
    (0..count).map(|_| Ok(Rgba(file.array()?).opaque())).collect()
}
