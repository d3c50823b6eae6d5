//! Tells when a game's old atlas may be replaced: the new sheet has all of its art, in the same format.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::atlas::Atlas;
use crate::diagnostic::{Report, SourceText};
use crate::fs::Files;
use crate::import::{AtlasFormat, ImportedAtlas, ImportedFrame};
use crate::syntax::{json, name};

/// A game that loads an atlas of one of these shapes cannot load another.
#[derive(Clone, Copy, PartialEq, Eq)]
enum AtlasShape {
    /// bakesheet's, or the same with no `meta`.
    Flat,
    JsonHash,
    JsonArray,
    JsonPages,
    Starling,
    Libgdx,
}

/// The atlas at `path` and its images, if `new_text` and the sheet that `new` describes can take their place.
pub(super) fn old_sheet_files(path: &Path, new_text: &str, new: &Atlas, files: &dyn Files) -> Vec<PathBuf> {
    let mut faults = Report::default();
    let Ok(old) = ImportedAtlas::read(path, files, &mut faults) else { return Vec::new() };
    let old_shape = match old.format {
        AtlasFormat::Flat => AtlasShape::Flat,
        AtlasFormat::TexturePacker { is_array: true } | AtlasFormat::Aseprite { is_array: true } => {
            AtlasShape::JsonArray
        }
        AtlasFormat::TexturePacker { .. } | AtlasFormat::Aseprite { .. } | AtlasFormat::Pixi => AtlasShape::JsonHash,
        AtlasFormat::Phaser => AtlasShape::JsonPages,
        AtlasFormat::Starling => AtlasShape::Starling,
        AtlasFormat::Libgdx { .. } => AtlasShape::Libgdx,
        AtlasFormat::GenericXml | AtlasFormat::Plist | AtlasFormat::Spritemap => return Vec::new(),
    };
    if shape_of(new_text) != Some(old_shape) {
        return Vec::new();
    }
    let placeholders: FxHashSet<&str> = new.placeholders.iter().map(String::as_str).collect();
    let is_drawn = |frame: &str| new.frames.contains_key(frame) && !placeholders.contains(frame);
    let is_kept = |frame: &ImportedFrame| {
        let name = name::nfc(frame.name.replace('\\', "/"));
        old.repeats.contains(&frame.name) || is_drawn(&name) || is_drawn(ImportedFrame::stem_of(&name))
    };
    if faults.error_count() > 0 || !old.frames().all(is_kept) {
        return Vec::new();
    }
    old.pages.into_iter().map(|page| page.image).chain([path.to_owned()]).collect()
}

pub(super) fn is_flat_atlas(path: &Path, files: &dyn Files) -> bool {
    files.read_text(path).is_ok_and(|old| shape_of(&old.text) == Some(AtlasShape::Flat))
}

fn shape_of(atlas: &str) -> Option<AtlasShape> {
    match atlas.trim_start().chars().next()? {
        '{' => {}
        '<' => return Some(AtlasShape::Starling),
        _ => return Some(AtlasShape::Libgdx),
    }
    let root = json::parse(&SourceText::new(Path::new(""), atlas.to_owned()), &mut Report::default()).ok()?;
    let Some(frames) = root.get("frames") else { return root.get("textures").map(|_| AtlasShape::JsonPages) };
    Some(match frames.members() {
        Ok(frames) if frames.iter().any(|(_, frame)| frame.get("x").is_some()) => AtlasShape::Flat,
        Ok(_) => AtlasShape::JsonHash,
        Err(_) => AtlasShape::JsonArray,
    })
}
