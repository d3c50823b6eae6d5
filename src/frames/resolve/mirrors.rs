//! Declares the frames of mirrored animations.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::diagnostic::{Span, Stopped};
use crate::effect::Effect;
use crate::frames::context::FramesContext;
use crate::frames::table::{FrameSource, FrameTable, Mirror};
use crate::ids::FrameId;
use crate::raster::Orientation;
use crate::source::SourceIndex;
use crate::spec::{ArtOrigin, FrameOptions, Sizing};
use crate::syntax::name;

/// Declares `<anim>_0` and so on, one for each different frame of `steps`, and returns the mirrored steps.
pub(super) fn mirror(
    anim: &str,
    steps: &[FrameId],
    flip: [bool; 2],
    span: &Span,
    cx: &mut FramesContext<'_>,
) -> Result<Vec<FrameId>, Stopped> {
    let FramesContext { table, finder, report, .. } = cx;
    report.require(name::check_frame(&format!("{anim}_0")).map_err(|error| error.at(span)))?;
    let group = table.start_group(anim, span, false);
    let flip = Orientation { flip, quarter_turns: 0 };
    let options = Arc::new(FrameOptions {
        size: Some(Sizing::Auto),
        effects: vec![Effect::Orient(flip)],
        ..FrameOptions::default()
    });
    let mut mirrors = IndexMap::new();
    for &original in steps {
        if mirrors.contains_key(&original) {
            continue;
        }
        let name = format!("{anim}_{}", mirrors.len());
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
        let is_duplicate = declared.is_none() && frame.group != group;
        // A frame that an entry copies from another follows that one.
        if !is_duplicate && !matches!(frame.options.origin, ArtOrigin::Copy(_)) {
            table.frames[id].mirror.get_or_insert(Mirror { original, flip, has_own_entry });
        }
        mirrors.insert(original, id);
    }
    Ok(steps.iter().map(|original| mirrors[original]).collect())
}

/// Whether a frame shows the file of its name, perhaps as the one piece that a glob's `slice` cuts from it.
fn shows_own_file(table: &FrameTable, id: FrameId, sources: &SourceIndex) -> bool {
    let frame = &table.frames[id];
    let is_cut_from_own = frame.files().first().is_some_and(|&file| sources.files[file].stem() == frame.name);
    frame.has_named_file() || is_cut_from_own && table.group_of(id).is_glob
}
