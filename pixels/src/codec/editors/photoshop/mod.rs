//! Photoshop, after Adobe's specification: a header, a palette, resources, the layers, and their merged picture.

mod animation;
mod descriptor;
mod planes;
mod record;

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use self::animation::Animation;
use self::planes::File;
use self::record::{Blocks, Record};
use crate::codec::cursor::Cursor;
use crate::codec::layered::stack::{Cel, Layer, Stack};
use crate::raster::{Rgba, Size};

// The colour modes.
const GREY: u16 = 1;
const INDEXED: u16 = 2;
const RGB: u16 = 3;

// The kinds of resource.
const CLEAR_INDEX: u16 = 1047;
const VERSION: u16 = 1057;

pub fn read(bytes: &[u8]) -> Result<Stack> {
    let mut rest = Cursor::new(bytes);
    ensure!(rest.take(12)?[4..6] == [0, 1], "it is in Photoshop's format for large documents; export a PNG");
    let (channels, height, width) = (usize::from(rest.be_u16()?), rest.be_u32()?, rest.be_u32()?);
    let (bits, mode) = (rest.be_u16()?, rest.be_u16()?);
    let canvas = Size::new(width, height);
    let (colors, resources, mut layers) = (rest.be_part()?, rest.be_part()?, rest.be_part()?);
    let mut palette = match (mode, bits, colors.rest) {
        (RGB, 8 | 16, _) => Vec::new(),
        (GREY, 8 | 16, _) => (0..=255).map(|grey| Rgba([grey, grey, grey, 255])).collect(),
        (INDEXED, 8, table) if table.len() >= 768 => {
            (0..256).map(|at| Rgba([table[at], table[256 + at], table[512 + at], 255])).collect()
        }
        _ => bail!("it is not RGB, grey or indexed, with 8 or 16 bits a channel; export a PNG"),
    };

    let (mut animation, mut has_merged) = (None, None);
    for (id, mut resource) in list_resources(resources)? {
        match id {
            CLEAR_INDEX if mode == INDEXED => {
                palette.get_mut(usize::from(resource.be_u16()?)).into_iter().for_each(|color| *color = Rgba::CLEAR);
            }
            VERSION => has_merged = resource.rest.get(4).map(|&flag| flag != 0),
            4000..5000 if animation.is_none() => animation = Animation::read(resource)?,
            _ => {}
        }
    }
    let mut stack = Stack::new(canvas, animation.as_ref().map_or(1, |animation| animation.durations.len()))?;
    let file = Arc::new(File { bytes: bytes.to_vec(), value_bytes: usize::from(bits / 8), palette });

    let mut list = if layers.rest.is_empty() { layers } else { layers.be_part()? };
    // A global mask comes next, and then blocks. With 16 bits, the layers are in one of those.
    let blocks = layers.be_part().and_then(|_| Blocks::read(layers)).ok();
    let block = |keys| blocks.as_ref().and_then(|blocks| blocks.get(keys));
    if list.rest.is_empty() {
        list = block("Lr16 Layr").unwrap_or(list);
    }
    let count = if list.rest.is_empty() { 0 } else { list.be_u16()? as i16 };
    add_layers(list, count.unsigned_abs(), bytes, &file, animation.as_ref(), &mut stack)?;

    let has_alpha = (count < 0 || block("Mtrn Mt16").is_some()) && channels > file.color_channels();
    let merged = file.merged(bytes.len() - rest.rest.len(), canvas, channels, has_alpha);
    if stack.layers.is_empty() {
        ensure!(has_merged != Some(false), "it has neither layers nor a merged picture");
        stack.push(Layer::new("Background", None, true, Cel::new(Some(merged), 1.0)))?;
    } else if has_merged != Some(false) && animation.is_none() && (has_alpha || channels == file.color_channels()) {
        stack.flattened.push(merged);
        stack.flattened_is_matted = true;
        // Other programs write this format too, and do not say what their merged picture is worth.
        for layer in &mut stack.layers {
            layer.prefers_flattened &= has_merged.is_some();
        }
    }
    if let Some(Animation { durations, plays_once, .. }) = animation {
        (stack.metadata.durations, stack.metadata.plays_once) = (durations, plays_once);
    }
    Ok(stack)
}

/// Each with its id.
fn list_resources(mut rest: Cursor<'_>) -> Result<Vec<(u16, Cursor<'_>)>> {
    let mut all = Vec::new();
    while rest.rest.len() >= 12 {
        let (_signature, id, name_length) = (rest.take(4)?, rest.be_u16()?, rest.u8()?);
        rest.take(usize::from(name_length | 1))?;
        let resource = rest.be_part()?;
        rest.take((resource.rest.len() % 2).min(rest.rest.len()))?;
        all.push((id, resource));
    }
    Ok(all)
}

/// `list` is a part of `bytes`. It has the records, bottom first, and then the channels of each.
fn add_layers(
    mut list: Cursor<'_>,
    count: u16,
    bytes: &[u8],
    file: &Arc<File>,
    animation: Option<&Animation>,
    stack: &mut Stack,
) -> Result<()> {
    let records = (0..count).map(|_| Record::read(&mut list)).collect::<Result<Vec<_>>>()?;
    // For the file and each group that is begun: its layers so far, and whether one can be clipped to the last.
    let mut open = vec![(Vec::<usize>::new(), true)];
    for record in &records {
        let mut planes = Vec::new();
        for &(id, length) in &record.channels {
            let start = list.take(length as usize)?.as_ptr().addr() - bytes.as_ptr().addr();
            planes.push((id, start..start + length as usize));
        }
        if record.section() == 3 {
            open.push((Vec::new(), true));
            continue;
        }
        let mut layer = record.layer(file, &planes)?;
        if let Some(animation) = animation {
            animation.apply(&record.states()?, &mut layer);
        }
        if layer.node.is_group {
            for held in open.pop().into_iter().flat_map(|(held, _)| held) {
                stack.layers[held].node.parent = Some(stack.layers.len());
            }
        }
        let (siblings, is_on_plain_base) = open.last_mut().context("it is damaged: a group has no start")?;
        if !layer.is_clipped {
            *is_on_plain_base = record.is_plain_base();
        } else if !*is_on_plain_base {
            layer.refuse("is clipped to a layer with advanced blending options");
        }
        siblings.push(stack.push(layer)?);
    }
    ensure!(open.len() == 1, "it is damaged: a group has no end");
    Ok(())
}
