//! Godot 4: `SpriteFrames`, and for a grid a `TileSet`, as text resources for each variant.

mod frames;
mod tileset;

use super::cells::Cells;
use super::{File, Job};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::quoted;

pub(super) fn files(job: &Job<'_>) -> Result<Vec<File>, Diagnostic> {
    let mut resources = vec![("SpriteFrames", "frames.tres", frames::body(job)?)];
    if let Some(cells) = Cells::of(job.sheet) {
        resources.push(("TileSet", "tileset.tres", tileset::body(job, &cells)?));
    } else if let Some(map) = job.sheet.art.autotiles.iter().find(|map| map.kind.is_some()) {
        let cause = format!("needs a grid for the terrain of {}, but the layout is tight", quoted(&map.name));
        return Err(job.refuse(&cause, "set `layout` to `stable` or `grid`, or move the map to a sheet of its own"));
    }
    let mut files = Vec::new();
    for look in job.sheet.atlas.base_and_variants() {
        let images = job.sheet.atlas.pages.iter().filter_map(|page| page.image_of(look)).enumerate();
        let textures: String = images
            .map(|(page, image)| {
                format!("[ext_resource type=\"Texture2D\" path={} id=\"page{page}\"]\n", string(image))
            })
            .collect();
        for (kind, ending, body) in &resources {
            let text = format!("[gd_resource type=\"{kind}\" format=3]\n\n{textures}\n{body}");
            files.push(job.file(0, look, ending, text));
        }
    }
    Ok(files)
}

/// Godot garbles `\u` escapes in a resource, and names hold no control characters, so all else is written as it is.
fn string(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
