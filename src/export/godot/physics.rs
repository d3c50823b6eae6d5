//! Boxes as the collision polygons of tiles. Each name of a box is a physics layer.

use indexmap::IndexSet;

use super::values::string;
use crate::diagnostic::{Diagnostic, suggest, words};
use crate::export::ExportContext;
use crate::geometry::FrameGeometry;
use crate::raster::Size;
use crate::syntax::json_lines::row;

/// Godot has this many collision layers.
const MOST_LAYERS: usize = 32;

pub(super) struct PhysicsLayers<'a> {
    names: IndexSet<&'a str>,
}

impl<'a> PhysicsLayers<'a> {
    /// The `chosen` names, or else those of all boxes, as they first appear in the atlas.
    pub fn new(cx: &ExportContext<'a>, chosen: Option<&'a [String]>) -> Result<Self, Diagnostic> {
        let boxes = cx.sheet.frames().flat_map(|frame| frame.place.geometry.boxes.keys());
        let mut names: IndexSet<&str> = boxes.map(String::as_str).collect();
        if let Some(chosen) = chosen {
            if let Some(unknown) = chosen.iter().find(|name| !names.contains(name.as_str())) {
                let cause = format!("has {} in `physics`, but no frame has such a box", words::quoted(unknown));
                let guess = suggest::did_you_mean(unknown, names.iter().copied());
                let help = guess.unwrap_or_else(|| "add it to a frame's `boxes`, or take it out".to_owned());
                return Err(cx.refuse(&cause, &help));
            }
            names = chosen.iter().map(String::as_str).collect();
        }
        if names.len() > MOST_LAYERS {
            let cause = format!("needs {} collision layers for boxes, but Godot has {MOST_LAYERS}", names.len());
            return Err(cx.refuse(&cause, "list only the boxes that collide, as in `\"physics\": [\"solid\"]`"));
        }
        Ok(Self { names })
    }

    /// The lines of the `TileSet` that declare the layers.
    pub fn declaration(&self) -> String {
        let mut lines = String::new();
        for layer in 0..self.names.len() {
            lines += &format!("physics_layer_{layer}/collision_layer = {}\n", 1_u32 << layer);
        }
        if !self.names.is_empty() {
            lines += &format!("metadata/physics = {}\n", row(self.names.iter().map(|name| string(name))));
        }
        lines
    }

    /// A tile's properties. Godot measures from the centre of the tile, which is `size` pixels large.
    pub fn polygons(&self, geometry: &FrameGeometry, size: Size) -> Vec<String> {
        let mut properties = Vec::new();
        for (name, &[x, y, w, h]) in geometry.boxes.iter() {
            let Some(layer) = self.names.get_index_of(name.as_str()).filter(|_| w > 0 && h > 0) else { continue };
            let [left, right] = [x, x + w].map(|at| at as f64 - f64::from(size.w) / 2.0);
            let [top, bottom] = [y, y + h].map(|at| at as f64 - f64::from(size.h) / 2.0);
            let corners = format!("{left}, {top}, {right}, {top}, {right}, {bottom}, {left}, {bottom}");
            properties.push(format!("physics_layer_{layer}/polygon_0/points = PackedVector2Array({corners})"));
        }
        properties
    }
}
