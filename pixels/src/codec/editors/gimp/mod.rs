//! GIMP's XCF: big-endian structures that point to each other, each with a list of properties.

mod modes;
mod tiles;

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use self::modes::{Mode, PASS_THROUGH};
use self::tiles::Channels;
use crate::codec::cursor::Cursor;
use crate::codec::layered::stack::{Cel, Layer, Stack};
use crate::limits;
use crate::raster::{Rgba, Size};

const NEWEST_VERSION: u32 = 26;

// The kinds of property.
const END: u32 = 0;
const PALETTE: u32 = 1;
const FLOATING_SELECTION: u32 = 5;
const OPACITY: u32 = 6;
const MODE: u32 = 7;
const VISIBLE: u32 = 8;
const APPLY_MASK: u32 = 11;
const SHOW_MASK: u32 = 13;
const OFFSETS: u32 = 15;
const COMPRESSION: u32 = 17;
const GROUP: u32 = 29;
const TREE_PATH: u32 = 30;
const FLOAT_OPACITY: u32 = 33;
const COMPOSITE_MODE: u32 = 35;
const COMPOSITE_SPACE: u32 = 36;
const BLEND_SPACE: u32 = 37;

struct File {
    bytes: Vec<u8>,
    version: u32,
    compression: u8,
    palette: Vec<Rgba>,
}

struct Reader {
    file: Arc<File>,
    is_8_bit: bool,
    /// The groups around the last layer, and that layer.
    open: Vec<usize>,
    /// Pointers may lead to one list many times, but a sound file has room for each of its properties.
    properties_left: usize,
}

pub fn read(bytes: &[u8]) -> Result<Stack> {
    let mut header = Cursor::new(bytes);
    let version = match &header.array::<14>()?[9..13] {
        b"file" => Some(0),
        text => String::from_utf8_lossy(&text[1..]).parse().ok(),
    };
    let version = version.filter(|&version| version <= NEWEST_VERSION).context("its version of XCF is not known")?;
    let mut stack = Stack { lowest_is_normal: true, ..Stack::new(size(&mut header)?, 1)? };
    let _base_type = header.be_u32()?;
    let is_8_bit = version < 4 || matches!((version, header.be_u32()?), (4, 0) | (5.., 150 | 175));

    let mut file = File { bytes: bytes.to_vec(), version, compression: 0, palette: Vec::new() };
    let mut properties_left = bytes.len() / 8;
    for (kind, mut value) in properties(&mut header, &mut properties_left)? {
        if kind == COMPRESSION {
            file.compression = value.u8()?;
        } else if kind == PALETTE {
            let colors = value.rest[4..].as_chunks().0.iter();
            file.palette = colors.map(|&[red, green, blue]| Rgba([red, green, blue, 255])).collect();
        }
    }
    let mut reader = Reader { file: Arc::new(file), is_8_bit, open: Vec::new(), properties_left };
    loop {
        let pointer = reader.file.pointer(&mut header)?;
        if pointer == 0 {
            stack.turn_over();
            return Ok(stack);
        }
        let index = stack.push(reader.layer(pointer)?)?;
        reader.open.push(index);
    }
}

impl Reader {
    fn layer(&mut self, pointer: u64) -> Result<Layer> {
        let file = Arc::clone(&self.file);
        let mut fields = file.at(pointer)?;
        let (size, kind) = (size(&mut fields)?, fields.be_u32()?);
        let name = text(&mut fields)?;
        let name = String::from_utf8_lossy(&name[..name.len().min(limits::NAME_BYTES + 1)]);
        let mut layer = Layer::new(&name, None, true, Cel::new(None, 1.0));
        let (mut mode, mut opacity, mut corner, mut depth) = (Mode::default(), 1.0, [0; 2], 0);
        let (mut applies_mask, mut shows_mask) = (true, false);
        for (kind, mut value) in properties(&mut fields, &mut self.properties_left)? {
            match kind {
                FLOATING_SELECTION => layer.refuse("is a floating selection"),
                OPACITY => opacity = f64::from(value.be_u32()?) / 255.0,
                FLOAT_OPACITY => opacity = f32::from_bits(value.be_u32()?).into(),
                VISIBLE => layer.node.is_visible = value.be_u32()? != 0,
                APPLY_MASK => applies_mask = value.be_u32()? != 0,
                SHOW_MASK => shows_mask = value.be_u32()? != 0,
                OFFSETS => corner = [value.be_i32()?.into(), value.be_i32()?.into()],
                GROUP => layer.node.is_group = true,
                TREE_PATH => depth = (value.rest.len() / 4).saturating_sub(1),
                MODE => mode.number = value.be_u32()?,
                COMPOSITE_MODE => mode.composite_mode = value.be_i32()?,
                COMPOSITE_SPACE => mode.composite_space = value.be_i32()?,
                BLEND_SPACE => mode.blend_space = value.be_i32()?,
                _ => {}
            }
        }
        ensure!(depth <= self.open.len(), "it is damaged: a layer is in a group that it lacks");
        self.open.truncate(depth);
        layer.node.parent = self.open.last().copied();
        layer.passes_through = layer.node.is_group && mode.number == PASS_THROUGH;
        layer.set_blend(mode.blend(), &mode.name());

        let channels = match kind {
            0 | 1 => Channels::Rgb,
            2 | 3 => Channels::Grey,
            4 | 5 => Channels::Indexed,
            _ => bail!("it is damaged: a layer has an unknown kind of pixel"),
        };
        let (hierarchy, mask) = (file.pointer(&mut fields)?, file.pointer(&mut fields)?);
        let picture = (!layer.node.is_group).then(|| tiles::picture(&file, hierarchy, channels, size, corner));
        if picture.is_some() && !self.is_8_bit {
            layer.refuse("has another precision than 8-bit perceptual");
        }
        layer.cels[0] = Cel::new(picture, opacity);
        if mask != 0 && shows_mask {
            layer.refuse("shows its mask in place of its paint");
        }
        if mask != 0 && applies_mask {
            let mut fields = file.at(mask)?;
            let size = self::size(&mut fields)?;
            text(&mut fields)?;
            properties(&mut fields, &mut self.properties_left)?;
            layer.cels[0].mask = Some(tiles::picture(&file, file.pointer(&mut fields)?, Channels::Mask, size, corner));
        }
        if file.version >= 20 && self.has_filter(fields)? {
            layer.refuse("has a filter");
        }
        Ok(layer)
    }

    /// Whether any of a list of GIMP 3's filters is switched on.
    fn has_filter(&mut self, mut list: Cursor<'_>) -> Result<bool> {
        loop {
            let pointer = self.file.pointer(&mut list)?;
            if pointer == 0 {
                return Ok(false);
            }
            let mut fields = self.file.at(pointer)?;
            // Its name, its icon, its operation and later the version of that.
            for _ in 0..if self.file.version >= 22 { 4 } else { 3 } {
                text(&mut fields)?;
            }
            let all = properties(&mut fields, &mut self.properties_left)?;
            if !all.iter().any(|(kind, value)| *kind == VISIBLE && value.rest == [0; 4]) {
                return Ok(true);
            }
        }
    }
}

impl File {
    fn at(&self, pointer: u64) -> Result<Cursor<'_>> {
        ensure!(pointer != 0, "it is damaged: a part of it is missing");
        let mut cursor = Cursor::new(&self.bytes);
        cursor.take(usize::try_from(pointer).unwrap_or(usize::MAX))?;
        Ok(cursor)
    }

    fn pointer(&self, fields: &mut Cursor<'_>) -> Result<u64> {
        if self.version >= 11 { fields.array().map(u64::from_be_bytes) } else { fields.be_u32().map(u64::from) }
    }
}

fn size(fields: &mut Cursor<'_>) -> Result<Size> {
    Ok(Size::new(fields.be_u32()?, fields.be_u32()?))
}

fn text<'a>(fields: &mut Cursor<'a>) -> Result<&'a [u8]> {
    let bytes = fields.be_part()?.rest;
    Ok(bytes.strip_suffix(&[0]).unwrap_or(bytes))
}

/// Each with its kind. Subtracts their number from `left`.
fn properties<'a>(fields: &mut Cursor<'a>, left: &mut usize) -> Result<Vec<(u32, Cursor<'a>)>> {
    let mut all = Vec::new();
    loop {
        *left = left.checked_sub(1).context("it is damaged: its layers overlap in the file")?;
        let (kind, mut length) = (fields.be_u32()?, fields.be_u32()? as usize);
        if kind == END {
            return Ok(all);
        }
        if kind == PALETTE {
            // Some versions state a wrong length.
            length = 4 + 3 * { *fields }.be_u32()?.min(1 << 16) as usize;
        }
        all.push((kind, fields.part(length)?));
    }
}
