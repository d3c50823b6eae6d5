//! Piskel: JSON, in which each layer's frames lie side by side in one PNG, or in a few.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::{json, milliseconds};
use crate::codec::layered::stack::{Cel, Layer, Patch, Picture, Stack};
use crate::codec::png;
use crate::raster::Size;
use crate::{limits, words};

pub fn read(bytes: &[u8]) -> Result<Stack> {
    let file = json::parse(bytes)?;
    ensure!(json::index(&file["modelVersion"]) == Some(2), "it is not in version 2 of Piskel's format");
    let sprite = &file["piskel"];
    let canvas = json::size(&sprite["width"], &sprite["height"])?;
    let mut stack = Stack::new(canvas, 1)?;
    let (mut frames, mut cels) = (0, 0);
    for text in json::list(&sprite["layers"]) {
        let fields = json::parse(json::text(text).as_bytes())?;
        let count = json::index(&fields["frameCount"]).context("it is damaged: a layer has no number of frames")?;
        cels = count.saturating_add(cels);
        ensure!(cels <= limits::REFERENCES, "its layers have more than {} frames", words::number(limits::REFERENCES));
        frames = frames.max(count);
        stack.push(layer(&fields, count, canvas)?)?;
    }
    let mut stack = Stack { layers: stack.layers, ..Stack::new(canvas, frames)? };
    // `hiddenFrames` is for the preview: Piskel exports those frames too.
    stack.metadata.durations = vec![milliseconds(1.0, json::number(&sprite["fps"]).unwrap_or(0.0)); frames];
    Ok(stack)
}

fn layer(fields: &Value, count: usize, canvas: Size) -> Result<Layer> {
    let blank = Cel::new(None, json::number(&fields["opacity"]).unwrap_or(1.0));
    let mut cels: Vec<Cel> = (0..=count).map(|frame| Cel { frame, ..blank.clone() }).collect();
    let mut place = |frame: Option<usize>, (sheet, size): &(Arc<Picture>, Size), column: usize, row: usize| {
        let (x, y) = (column as i64 * i64::from(canvas.w), row as i64 * i64::from(canvas.h));
        let is_inside = x + i64::from(canvas.w) <= size.w.into() && y + i64::from(canvas.h) <= size.h.into();
        let frame = frame.filter(|&frame| frame < count && is_inside).context("it is damaged: a frame is misplaced")?;
        (cels[frame].picture, cels[frame].offset) = (Some(Arc::clone(sheet)), [-x, -y]);
        anyhow::Ok(())
    };
    for chunk in json::list(&fields["chunks"]) {
        let sheet = sheet(&chunk["base64PNG"])?;
        for (column, frames) in json::list(&chunk["layout"]).iter().enumerate() {
            for (row, frame) in json::list(frames).iter().enumerate() {
                place(json::index(frame), &sheet, column, row)?;
            }
        }
    }
    if fields["chunks"].is_null() {
        let strip = sheet(&fields["base64PNG"])?;
        for frame in 0..count {
            place(Some(frame), &strip, frame, 0)?;
        }
    }
    ensure!(cels[..count].iter().all(|cel| cel.picture.is_some()), "it is damaged: a layer lacks a frame");
    Ok(Layer { cels, ..Layer::new(json::text(&fields["name"]), None, true, blank) })
}

fn sheet(url: &Value) -> Result<(Arc<Picture>, Size)> {
    let bytes = json::text(url).split_once("base64,").and_then(|(_, text)| BASE64_STANDARD.decode(text).ok());
    let bytes = bytes.context("it is damaged: a layer has no picture")?;
    let size = png::size(&bytes)?;
    Ok((Picture::new(size.area(), Box::new(move || Ok(Patch::new(png::decode(&bytes)?, [0; 2])))), size))
}
