//! The second stage: finds the frames that the spec refers to by name.
//!
//! It also adds the frames that no entry names: the steps of mirrored animations, and the tiles of autotile maps.

mod anims;
mod autotiles;
mod copies;
mod mirrors;
mod overrides;
mod variants;

pub use anims::{Anim, Event};
pub use autotiles::Autotile;
pub use overrides::UnmatchedChange;
pub use variants::{UnmatchedFilter, Variant};

use super::context::FramesContext;
use super::declare::Declared;
use super::table::FrameTable;
use crate::diagnostic::{Code, Diagnostic, Stopped, words};
use crate::ids::FrameId;
use crate::source::{FileUses, SourceFile, SourceIndex};
use crate::spec::{DefaultSize, Spec, Tiles};
use crate::syntax::{NameIndex, NamePattern};
use anims::AnimTable;

pub(super) struct Resolved {
    pub table: FrameTable,
    pub usage: FileUses,
    pub default_size: DefaultSize,
    /// The frames that have an original, each after it. Those that copy each other in a circle are left out.
    pub copy_order: Vec<FrameId>,
    pub anims: Vec<Anim>,
    pub autotiles: Vec<Autotile>,
    pub variants: Vec<Variant>,
    pub unmatched_filters: Vec<UnmatchedFilter>,
    pub unmatched_changes: Vec<UnmatchedChange>,
}

pub(super) fn resolve(declared: Declared, mut cx: FramesContext<'_>) -> Result<Resolved, Stopped> {
    let Declared { default_size, file_anims } = declared;
    let mut anims = AnimTable::new(file_anims, &mut cx)?;
    declare_mirrors_and_tiles(&mut anims, &mut cx)?;
    if cx.table.frames.is_empty() {
        cx.report.stop_if_broken()?;
        return Err(cx.report.stop(no_frames(cx.spec, cx.finder.index)));
    }

    copies::resolve(&mut cx);
    let anims = anims.resolve_all(&mut cx)?;
    overrides::resolve(&mut cx)?;
    let autotiles = autotiles::resolve(&mut cx);
    let (variants, unmatched_filters) = variants::resolve(&mut cx);
    let FramesContext { mut table, mut finder, unmatched_changes, report, .. } = cx;
    let copy_order = copies::order(&mut table, report);
    for &copy in &copy_order {
        if let Some(original) = table.frames[copy].copied() {
            table.frames[copy].replacement_layers = table.frames[original].replacement_layers.clone();
        }
    }
    finder.find_companions(report);
    Ok(Resolved {
        table,
        usage: finder.usage,
        default_size,
        copy_order,
        anims,
        autotiles,
        variants,
        unmatched_filters,
        unmatched_changes,
    })
}

/// Tiles come last, or else just before the first mirrored animation that needs one of them.
fn declare_mirrors_and_tiles(anims: &mut AnimTable<'_>, cx: &mut FramesContext<'_>) -> Result<(), Stopped> {
    let mut tiles: Vec<&str> = Vec::new();
    for autotile in &cx.spec.autotiles {
        if let Tiles::Masked { frames, .. } = &autotile.tiles {
            tiles.extend(frames.iter().map(|frame| frame.name.as_str()));
        }
    }
    let mut index = NameIndex::default();
    let mut has_tiles = false;
    for anim in anims.mirrored() {
        let needs_a_tile = |reference: &NamePattern| {
            let played = index.matching(&tiles, |name| name, reference);
            played.into_iter().any(|tile| cx.table.named_like(tiles[tile]).is_none())
        };
        if !has_tiles && anims.unresolved_steps(anim).iter().any(needs_a_tile) {
            autotiles::declare_tiles(cx)?;
            has_tiles = true;
        }
        anims.resolve(anim, 0, cx)?;
    }
    if has_tiles { Ok(()) } else { autotiles::declare_tiles(cx) }
}

fn no_frames(spec: &Spec, sources: &SourceIndex) -> Diagnostic {
    let settings = &spec.settings;
    let message = match settings.given("frames") {
        Some(_) => "the spec declares no frames".to_owned(),
        None => format!("there are no images in {}", words::path(&settings.source)),
    };
    let help = "add PNG files, or name frames in the spec's `frames` to get placeholders for them";
    let dotted = || sources.files.iter().filter(|file| !file.is_output).find_map(SourceFile::dotted_help);
    let spare = || {
        let extension = sources.files.iter().find(|file| file.is_spare)?.extension();
        Some(format!(
            ".{extension} files are read only on request: add `{{\"files\": \"**/*.{extension}\"}}` to `frames`"
        ))
    };
    let help = sources.apng_help(|_| true).or_else(dotted).or_else(spare).unwrap_or_else(|| help.to_owned());
    Diagnostic::error(Code::NoFrames, message).at(&settings.place_of(&["frames", "source"])).with_help(help)
}
