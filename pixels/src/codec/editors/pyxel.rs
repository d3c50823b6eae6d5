//! Pyxel Edit: a zip with `docData.json`, and a PNG for each layer. The canvas is itself a sheet of tiles.
//!
//! The format has no specification, so only what real files show is drawn.

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::zip::Archive;
use super::{json, milliseconds};
use crate::codec::decoded::TileAnim;
use crate::codec::layered::blend::Blend;
use crate::codec::layered::stack::{Cel, Layer, Stack};
use crate::raster::Size;
use crate::{limits, words};

pub fn read(bytes: &[u8]) -> Result<Stack> {
    let archive = Archive::open(bytes)?;
    let file = json::parse(&archive.text("docData.json")?)?;
    let canvas = &file["canvas"];
    let mut stack = Stack::new(json::size(&canvas["width"], &canvas["height"])?, 1)?;
    let layers = numbered(&canvas["layers"])?;
    ensure!(!layers.is_empty(), "it is damaged: it has no layers");
    for (index, fields) in layers.into_iter().enumerate() {
        let cel = Cel::new(None, json::number(&fields["alpha"]).unwrap_or(255.0) / 255.0);
        let parent = json::index(&fields["parentIndex"]);
        let name = fields["name"].as_str().map_or_else(|| format!("Layer {index}"), str::to_owned);
        let mut layer = Layer::new(&name, parent, fields["hidden"] != true, cel);
        let mode = fields["blendMode"].as_str().unwrap_or("normal");
        layer.set_blend((mode == "normal").then(Blend::default), mode);
        match fields["type"].as_str().unwrap_or("tile_layer") {
            "tile_layer" => layer.cels[0].picture = Some(archive.part(&format!("layer{index}.png"))?.png(stack.canvas)),
            "group_layer" => layer.node.is_group = true,
            other => layer.refuse(&format!("is of the kind {}", words::quoted(other))),
        }
        if layer.node.is_group && layer.cels[0].opacity < 1.0 {
            layer.refuse("is a group with an opacity");
        }
        if fields["muted"] == true || fields["soloed"] == true {
            layer.refuse("is muted or soloed");
        }
        stack.push(layer)?;
    }
    stack.turn_over();

    let tiles = if canvas["tileWidth"].is_null() { &file["tileset"] } else { canvas };
    let mut steps_left = limits::REFERENCES;
    for fields in numbered(&file["animations"])? {
        let tile = json::size(&tiles["tileWidth"], &tiles["tileHeight"])?;
        stack.metadata.tile_anims.push(animation(fields, tile, stack.canvas, &mut steps_left)?);
    }
    Ok(stack)
}

/// The values of an object whose keys are the numbers from 0.
fn numbered(object: &Value) -> Result<Vec<&Value>> {
    let count = object.as_object().map_or(0, serde_json::Map::len);
    (0..count).map(|index| object.get(index.to_string()).context("it is damaged: a list in it has a gap")).collect()
}

/// Tiles are counted row by row. An animation may run past the canvas, and then ends there.
fn animation(fields: &Value, tile: Size, canvas: Size, steps_left: &mut usize) -> Result<TileAnim> {
    let [columns, rows] = [(canvas.w, tile.w), (canvas.h, tile.h)].map(|(all, one)| all.checked_div(one).unwrap_or(0));
    let first = json::index(&fields["baseTile"]).unwrap_or(0);
    let length = json::index(&fields["length"]).unwrap_or(0).min(((columns * rows) as usize).saturating_sub(first));
    let too_many = || format!("its animations play more than {} frames", words::number(limits::REFERENCES));
    *steps_left = steps_left.checked_sub(length).with_context(too_many)?;
    let time = json::number(&fields["frameDuration"]).unwrap_or(0.0);
    let step = |step: usize| {
        let index = (first + step) as u32;
        let percent = json::number(&fields["frameDurationMultipliers"][step]).unwrap_or(100.0);
        (tile.at(index % columns * tile.w, index / columns * tile.h), milliseconds(time * percent, 100_000.0))
    };
    Ok(TileAnim { name: json::text(&fields["name"]).to_owned(), steps: (0..length).map(step).collect() })
}
