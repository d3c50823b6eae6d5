//! Frame animation, in which each frame shows, hides and moves the same layers.
//!
//! Adobe does not document it. A layer is saved as it is in the frame that was open, which checks this reading.

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::super::{json, milliseconds};
use super::descriptor;
use super::record::Blocks;
use crate::codec::cursor::Cursor;
use crate::codec::layered::stack::{Cel, Layer};

pub struct Animation {
    pub durations: Vec<u32>,
    pub plays_once: bool,
    /// The index of the frame with each id.
    frames: FxHashMap<i64, usize>,
    open_frame: usize,
}

impl Animation {
    /// From the resource of a plug-in. `None` if that is another one, or has only one frame.
    pub fn read(mut resource: Cursor<'_>) -> Result<Option<Self>> {
        if !resource.rest.starts_with(b"maniIRFR") {
            return Ok(None);
        }
        resource.take(8)?;
        let Some(block) = Blocks::read(resource.be_part()?)?.get("AnDs") else { return Ok(None) };
        let all = descriptor::read(block)?;
        let described = json::list(&all["FrIn"]);
        let delays: FxHashMap<_, _> = described.iter().map(|frame| (frame["FrID"].as_i64(), &frame["FrDl"])).collect();
        let set = &all["FSts"][0];
        let order: Vec<&Value> = match json::list(&set["FsFr"]) {
            [] => described.iter().map(|frame| &frame["FrID"]).collect(),
            ids => ids.iter().collect(),
        };
        let open_frame = json::index(&set["AFrm"]).unwrap_or(0);
        let mut animation =
            Self { durations: Vec::new(), plays_once: set["LCnt"] == 1, frames: FxHashMap::default(), open_frame };
        for (index, id) in order.into_iter().enumerate() {
            let delay = delays.get(&id.as_i64()).context("it is damaged: its animation lacks a frame")?;
            animation.durations.push(milliseconds(json::number(delay).unwrap_or(0.0), 100.0));
            animation.frames.extend(id.as_i64().map(|id| (id, index)));
        }
        Ok(Some(animation).filter(|animation| animation.durations.len() > 1))
    }

    /// Gives a layer a cel for each frame that its `states` name.
    pub fn apply(&self, states: &Value, layer: &mut Layer) {
        let (saved, was_visible) = (layer.cels[0].clone(), layer.node.is_visible);
        let (mut cels, mut is_shown) = (Vec::new(), was_visible);
        for state in json::list(&states["LaSt"]) {
            // A state leaves out whether it is shown if that is as in the state before.
            is_shown = state["enab"].as_bool().unwrap_or(is_shown);
            let offset =
                ["Hrzn", "Vrtc"].map(|axis| i64::from(json::number(&state["Ofst"][axis]).unwrap_or(0.0) as i32));
            let mut keys = state.as_object().into_iter().flat_map(|state| state.keys());
            if keys.any(|key| !["enab", "Ofst", "FXRf", "FrLs"].contains(&key.as_str())) {
                layer.refuse("changes its opacity, its mask or its effects between frames");
            }
            let frames = json::list(&state["FrLs"]).iter().filter_map(|id| self.frames.get(&id.as_i64()?));
            cels.extend(frames.map(|&frame| Cel { frame, is_shown, offset, ..saved.clone() }));
        }
        if cels.is_empty() {
            return;
        }
        cels.sort_by_key(|cel| cel.frame);
        // It counts as hidden only if no frame shows it. It can then be asked for by name.
        layer.node.is_visible = cels.iter().any(|cel| cel.is_shown);
        let is_whole = cels.iter().map(|cel| cel.frame).eq(0..self.durations.len());
        let open = cels.get(self.open_frame).filter(|cel| is_whole && cel.is_shown == was_visible);
        let Some(start) = open.map(|cel| cel.offset) else {
            layer.node.is_visible |= was_visible;
            return layer.refuse("has frames that are saved in an unknown way");
        };
        for cel in &mut cels {
            cel.is_shown |= !layer.node.is_visible;
            cel.offset = [cel.offset[0] - start[0], cel.offset[1] - start[1]];
            if cel.offset != [0; 2] && (cel.mask.is_some() || layer.node.is_group) {
                layer.refuse("is a group or has a mask, and moves between frames");
            }
        }
        layer.cels = cels;
    }
}
