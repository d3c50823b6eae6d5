//! Declares the frames of mirrored animations, which may themselves play an autotile map's frames.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{Anim, AnimTable, autotiles};
use crate::diagnostic::{Span, Stopped};
use crate::effect::Effect;
use crate::frames::context::FramesContext;
use crate::frames::table::{FrameSource, FrameTable, Mirror};
use crate::ids::FrameId;
use crate::raster::Orientation;
use crate::source::SourceIndex;
use crate::spec::{ArtOrigin, FrameOptions, Sizing, Tiles};
use crate::syntax::{NameIndex, NamePattern, name};

/// Tiles come last, or else just before the first mirrored animation that needs one of them.
pub(super) fn declare_mirrors_and_tiles(anims: &mut AnimTable<'_>, cx: &mut FramesContext<'_>) -> Result<(), Stopped> {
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

/// Declares `<name>_0` and so on, one for each different frame of `anim`, and makes it play those.
pub(super) fn mirror(anim: Anim, flip: [bool; 2], span: &Span, cx: &mut FramesContext<'_>) -> Result<Anim, Stopped> {
    let FramesContext { table, finder, report, .. } = cx;
    report.require(name::check_frame(&format!("{}_0", anim.name)).map_err(|error| error.at(span)))?;
    table.start_group(&anim.name, span, false);
    let flip = Orientation { flip, quarter_turns: 0 };
    let options = Arc::new(FrameOptions {
        size: Some(Sizing::Auto),
        effects: vec![Effect::Orient(flip)],
        ..FrameOptions::default()
    });
    let mut mirrors = IndexMap::new();
    for &original in &anim.frames {
        if mirrors.contains_key(&original) {
            continue;
        }
        let name = format!("{}_{}", anim.name, mirrors.len());
        // An entry may already have taken the file that replaces this frame. The frame then keeps its place.
        let declared = table.named(&name).filter(|&frame| shows_own_file(table, frame, finder.index));
        let id = match declared {
            Some(id) => id,
            None => {
                let replacement = finder.replacement_for(&name, |_| false, report);
                table.declare(&name, &options, FrameSource::Copy(original), replacement, report)?
            }
        };
        let frame = &table.frames[id];
        let has_own_entry = declared.is_some()
            && !table.group_of(id).is_glob
            && !Arc::ptr_eq(&frame.options, &table.frames[original].options);
        let is_duplicate = declared.is_none() && !Arc::ptr_eq(&frame.options, &options);
        // A frame that an entry copies from another follows that one.
        if !is_duplicate && !matches!(frame.options.origin, ArtOrigin::Copy(_)) {
            table.frames[id].mirror.get_or_insert(Mirror { original, flip, has_own_entry });
        }
        mirrors.insert(original, id);
    }
    let frames = anim.frames.iter().map(|original| mirrors[original]).collect();
    Ok(anim.with_frames(frames))
}

/// Whether a frame shows the file of its name, perhaps as the one piece that a glob's `slice` cuts from it.
fn shows_own_file(table: &FrameTable, id: FrameId, sources: &SourceIndex) -> bool {
    let frame = &table.frames[id];
    let is_cut_from_own = frame.files().first().is_some_and(|&file| sources.files[file].stem() == frame.name);
    frame.has_named_file() || is_cut_from_own && table.group_of(id).is_glob
}
