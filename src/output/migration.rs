//! Tells when a game's old atlas may give way: the new sheet has all of its art, in the same format.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::atlas::Atlas;
use crate::diagnostic::{Report, SourceText};
use crate::fs::{DISK, Files};
use crate::import::{ImportedAtlas, ImportedFrame};
use crate::syntax::{json, name};

/// Formats that a game's loader would not take one for another.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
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
    let Ok(old) = ImportedAtlas::read(path, &mut faults) else { return Vec::new() };
    let placeholders: FxHashSet<&str> = new.placeholders.iter().map(String::as_str).collect();
    let is_drawn = |frame: &str| new.frames.contains_key(frame) && !placeholders.contains(frame);
    let is_kept = |piece: &ImportedFrame| {
        let frame = name::nfc(piece.name.replace('\\', "/"));
        is_drawn(&frame) || is_drawn(ImportedFrame::stem_of(&frame))
    };
    if faults.error_count() > 0 || !old.pieces().all(is_kept) {
        return Vec::new();
    }
    old.pages.into_iter().map(|sheet| sheet.image).chain([path.to_owned()]).collect()
}

pub(super) fn is_flat_atlas(path: &Path) -> bool {
    DISK.read_text(path).is_ok_and(|old| format_of(&old.text) == Some(Format::Flat))
}

fn format_of(atlas: &str) -> Option<Format> {
    match atlas.trim_start().chars().next()? {
        '{' => {}
        '<' => return Some(Format::Xml),
        _ => return Some(Format::Libgdx),
    }
    let root = json::parse(&SourceText::new(Path::new(""), atlas.to_owned()), &mut Report::default()).ok()?;
    let Some(frames) = root.get("frames") else { return root.get("textures").map(|_| Format::JsonPages) };
    Some(match frames.members() {
        Ok(frames) if frames.iter().any(|(_, frame)| frame.get("x").is_some()) => Format::Flat,
        Ok(_) => Format::JsonHash,
        Err(_) => Format::JsonArray,
    })
}
