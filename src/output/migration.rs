//! Tells when a game's old atlas may be replaced: the new sheet has all of its art, in the same format.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::atlas::Atlas;
use crate::diagnostic::{Report, SourceText};
use crate::fs::{DISK, Files};
use crate::import::{ImportedAtlas, ImportedFrame};
use crate::syntax::{json, name};

/// A game that loads one of these formats cannot load another.
#[derive(Clone, Copy, PartialEq, Eq)]
enum AtlasFormat {
    /// bakesheet's, or the same with no `meta`.
    Flat,
    JsonHash,
    JsonArray,
    JsonPages,
    Xml,
    Libgdx,
}

/// The atlas at `path` and its images, if `new_text` and the sheet that `new` describes can take their place.
pub(super) fn old_sheet_files(path: &Path, new_text: &str, new: &Atlas) -> Vec<PathBuf> {
    let old_format = DISK.read_text(path).ok().and_then(|old| format_of(&old.text));
    if old_format.is_none() || old_format != format_of(new_text) {
        return Vec::new();
    }
    let mut faults = Report::default();
    let Ok(old) = ImportedAtlas::read(path, &DISK, &mut faults) else { return Vec::new() };
    let placeholders: FxHashSet<&str> = new.placeholders.iter().map(String::as_str).collect();
    let is_drawn = |frame: &str| new.frames.contains_key(frame) && !placeholders.contains(frame);
    let is_kept = |frame: &ImportedFrame| {
        let name = name::nfc(frame.name.replace('\\', "/"));
        is_drawn(&name) || is_drawn(ImportedFrame::stem_of(&name))
    };
    if faults.error_count() > 0 || !old.frames().all(is_kept) {
        return Vec::new();
    }
    old.pages.into_iter().map(|page| page.image).chain([path.to_owned()]).collect()
}

pub(super) fn is_flat_atlas(path: &Path) -> bool {
    DISK.read_text(path).is_ok_and(|old| format_of(&old.text) == Some(AtlasFormat::Flat))
}

fn format_of(atlas: &str) -> Option<AtlasFormat> {
    match atlas.trim_start().chars().next()? {
        '{' => {}
        '<' => return Some(AtlasFormat::Xml),
        _ => return Some(AtlasFormat::Libgdx),
    }
    let root = json::parse(&SourceText::new(Path::new(""), atlas.to_owned()), &mut Report::default()).ok()?;
    let Some(frames) = root.get("frames") else { return root.get("textures").map(|_| AtlasFormat::JsonPages) };
    Some(match frames.members() {
        Ok(frames) if frames.iter().any(|(_, frame)| frame.get("x").is_some()) => AtlasFormat::Flat,
        Ok(_) => AtlasFormat::JsonHash,
        Err(_) => AtlasFormat::JsonArray,
    })
}
