//! Pixelorama: from 1.0 a zip with `data.json` and the raw pixels of each cel, and before that one stream of the same.

mod stream;

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use self::stream::Stream;
use super::zip::{Archive, Part};
use super::{ZIP, json, milliseconds};
use crate::codec::decoded::Tag;
use crate::codec::layered::blend::{Blend, Overlap};
use crate::codec::layered::modes;
use crate::codec::layered::stack::{Cel, Layer, Patch, Picture, Stack};
use crate::raster::{Image, Size};
use crate::{limits, words};

// The kinds of layer.
const PIXELS: usize = 0;
const GROUP: usize = 1;
const THREE_D: usize = 2;
const TILEMAP: usize = 3;
const AUDIO: usize = 4;

const PASS_THROUGH: i64 = -2;
/// Each mode's name, by its number.
const MODES: &str = "Normal,Erase,Darken,Multiply,Color burn,Linear burn,Lighten,Screen,Color dodge,Add,Overlay,\
    Soft light,Hard light,Difference,Exclusion,Subtract,Divide,Hue,Saturation,Color,Luminosity,Intersection,Match colors";

enum Container {
    Zip(Archive),
    /// With the place of the next cel.
    Stream(Arc<Stream>, u64),
}

pub fn read(bytes: &[u8]) -> Result<Stack> {
    let (text, mut container) = if bytes.starts_with(ZIP) {
        let archive = Archive::open(bytes)?;
        (archive.text("data.json")?, Container::Zip(archive))
    } else {
        let stream = Stream::open(bytes)?;
        let line = stream.first_line()?;
        let cels = Container::Stream(Arc::new(stream), line.len() as u64);
        (line, cels)
    };
    let file = json::parse(&text)?;
    let (layers, frames) = (json::list(&file["layers"]), json::list(&file["frames"]));
    let mut stack = Stack::new(json::size(&file["size_x"], &file["size_y"])?, frames.len())?;
    let has_erase_mode = json::index(&file["pxo_version"]) >= Some(4);
    for fields in layers {
        stack.push(layer(fields, has_erase_mode))?;
    }
    let is_in_isolated_group: Vec<bool> = (0..layers.len()).map(|index| is_isolated(&stack.layers, index)).collect();

    let rate = json::number(&file["fps"]).unwrap_or(0.0);
    for (frame, of_frame) in frames.iter().enumerate() {
        let ticks = json::number(&of_frame["duration"]).or(json::number(&file["frame_duration"][frame]));
        stack.metadata.durations.push(milliseconds(ticks.unwrap_or(1.0), rate));
        let cels = json::list(&of_frame["cels"]);
        ensure!(cels.len() == layers.len(), "it is damaged: a frame lacks a cel for each layer");
        for (index, (of_layer, of_cel)) in layers.iter().zip(cels).enumerate() {
            let opacity = |fields: &Value| json::number(&fields["opacity"]).unwrap_or(1.0);
            let mut cel = Cel { frame, ..Cel::new(None, opacity(of_layer) * opacity(of_cel)) };
            // A group that is blended as one picture keeps its layers in their order.
            if !is_in_isolated_group[index] {
                cel.z_index = json::number(&of_cel["z_index"]).unwrap_or(0.0) as i32;
            }
            cel.picture = container.picture(kind(of_layer), [frame, index], of_cel, stack.canvas)?;
            if let Some(text) = of_cel["user_data"].as_str() {
                stack.cel_texts.push((frame, index, text.into()));
            }
            // Such a group has no opacity.
            if !stack.layers[index].passes_through {
                stack.layers[index].cels.truncate(frame);
                stack.layers[index].cels.push(cel);
            }
        }
    }
    for index in (1..layers.len()).filter(|&index| layers[index]["clipping_mask"] == true) {
        clip(&mut stack.layers, index, &layers[index - 1]);
    }
    stack.metadata.tags = tags(json::list(&file["tags"]), frames.len())?;
    match &container {
        Container::Stream(stream, end) => ensure!(*end <= stream.length, "it ends too early"),
        Container::Zip(archive) => {
            let blended = |frame| archive.parts.get(&format!("image_data/final_images/{frame}"));
            let all = (1..=frames.len()).map(|frame| Some(raw(blended(frame)?, stack.canvas, [0; 2])));
            stack.flattened = all.collect::<Option<_>>().unwrap_or_default();
        }
    }
    Ok(stack)
}

fn kind(layer: &Value) -> usize {
    json::index(&layer["type"]).unwrap_or(PIXELS)
}

fn layer(fields: &Value, has_erase_mode: bool) -> Layer {
    let parent = json::index(&fields["parent"]);
    let mut layer = Layer::new(json::text(&fields["name"]), parent, fields["visible"] != false, Cel::new(None, 1.0));
    match kind(fields) {
        PIXELS | TILEMAP => {}
        GROUP => layer.node.is_group = true,
        AUDIO => layer.node.is_reference = true,
        THREE_D => layer.refuse("is a 3D layer"),
        _ => layer.refuse("is of an unknown kind"),
    }
    let mode = json::number(&fields["blend_mode"]).unwrap_or(0.0) as i32;
    let mode = i64::from(mode) + i64::from(mode >= 1 && !has_erase_mode);
    layer.passes_through = layer.node.is_group && mode == PASS_THROUGH;
    if !layer.passes_through {
        let name = MODES.split(',').nth(mode as usize).map_or_else(|| mode.to_string(), str::to_owned);
        layer.set_blend(blend(&name), &name);
    }
    if json::list(&fields["effects"]).iter().any(|effect| effect["enabled"] != false) {
        layer.refuse("has a layer effect");
    }
    // Godot's own notation, in which each key has the number of its frame.
    if json::text(&fields["animated_params"]).contains(|c: char| c.is_ascii_digit()) {
        layer.refuse("has keyframes for its opacity");
    }
    layer
}

fn blend(name: &str) -> Option<Blend> {
    Some(Blend::channels(match name {
        "Normal" => return Some(Blend::default()),
        "Erase" => return Some(Blend::default().with(Overlap::Erase)),
        "Darken" => f64::min,
        "Multiply" => modes::multiply,
        "Color burn" => modes::burn,
        "Linear burn" => modes::linear_burn,
        "Lighten" => f64::max,
        "Screen" => modes::screen,
        "Color dodge" => modes::dodge,
        "Add" => modes::add,
        "Overlay" => modes::overlay,
        "Hard light" => modes::hard_light,
        "Difference" => modes::difference,
        "Exclusion" => modes::exclusion,
        "Subtract" => modes::subtract,
        "Divide" => modes::divide,
        _ => return None,
    }))
}

/// Whether a group around the layer is blended as one picture.
fn is_isolated(layers: &[Layer], index: usize) -> bool {
    let parent = |layer: &Layer| layers.get(layer.node.parent?);
    let mut groups = std::iter::successors(parent(&layers[index]), |&group| parent(group)).take(limits::NESTING);
    groups.any(|group| !group.passes_through)
}

/// A clipping mask takes the alpha of the layer below it. Versions differ on all but the plainest case.
fn clip(layers: &mut [Layer], index: usize, base_fields: &Value) {
    let ([.., base], [layer, ..]) = layers.split_at_mut(index) else { return };
    let is_plain = |layer: &Layer| !layer.node.is_group && layer.cels.iter().all(|cel| cel.z_index == 0);
    let is_paint = base.node.is_visible && !base.node.is_reference && base_fields["clipping_mask"] != true;
    if !(is_paint
        && base.obstacle.is_none()
        && base.node.parent == layer.node.parent
        && is_plain(base)
        && is_plain(layer))
    {
        return layer.refuse("is a clipping mask on something other than a plain, visible layer");
    }
    for (cel, below) in layer.cels.iter_mut().zip(&base.cels) {
        cel.mask = below.picture.clone();
    }
}

/// A tag may reach past the last frame, after frames were deleted.
fn tags(all: &[Value], frames: usize) -> Result<Vec<Tag>> {
    let (mut tags, mut total) = (Vec::new(), 0);
    for tag in all {
        let [first, last] = ["from", "to"].map(|key| json::index(&tag[key]).unwrap_or(0));
        let steps = first.saturating_sub(1)..last.min(frames);
        total += steps.len();
        ensure!(total <= limits::REFERENCES, "its tags play more than {} frames", words::number(limits::REFERENCES));
        if !steps.is_empty() {
            tags.push(Tag { name: json::text(&tag["name"]).to_owned(), steps: steps.collect(), looping: true });
        }
    }
    Ok(tags)
}

impl Container {
    /// Cels must be asked for in the file's order.
    fn picture(&mut self, kind: usize, place: [usize; 2], cel: &Value, canvas: Size) -> Result<Option<Arc<Picture>>> {
        match self {
            Self::Stream(stream, next) if kind != GROUP => {
                let (stream, start, length) = (Arc::clone(stream), *next, canvas.area() * 4);
                *next += length;
                let decode = move || Ok(Patch::new(Image::from_bytes(canvas, stream.read(start, length)?)?, [0; 2]));
                Ok(Some(Picture::new(canvas.area(), Box::new(decode))))
            }
            Self::Zip(archive) if kind == PIXELS || kind == TILEMAP => {
                let part = archive.part(&format!("image_data/frames/{}/layer_{}", place[0] + 1, place[1] + 1))?;
                // From 1.2, a cel is only as large as its paint.
                let Some([w, h]) = pair(&cel["image_size"]) else { return Ok(Some(raw(part, canvas, [0; 2]))) };
                let size = Size::new(w as u32, h as u32);
                let corner = pair(&cel["offset"]).or((size == canvas).then_some([0; 2]));
                Ok(Some(raw(part, size, corner.context("it is damaged: a cel has no place")?.map(i64::from))))
            }
            _ => Ok(None),
        }
    }
}

/// Reads `Vector2i(3, 4)` or `(3, 4)`.
fn pair(value: &Value) -> Option<[i32; 2]> {
    let (x, y) = value.as_str()?.split_once('(')?.1.strip_suffix(')')?.split_once(',')?;
    Some([x.trim().parse().ok()?, y.trim().parse().ok()?])
}

fn raw(part: &Part, size: Size, corner: [i64; 2]) -> Arc<Picture> {
    let part = part.clone();
    let decode = move || Ok(Patch::new(Image::from_bytes(size, part.read(size.area() * 4)?)?, corner));
    Picture::new(size.area(), Box::new(decode))
}
