//! Measures the art for `crop`. It is the one effect whose result cannot be planned without pixels.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::paint::Painter;
use super::plan::{Faults, FrameInput, FramePlan};
use crate::cache::key_of;
use crate::diagnostic::Diagnostic;
use crate::effect::{self, Effect};
use crate::frames::table::FrameSource;
use crate::ids::FrameId;
use crate::raster::{Rect, Size, Sprite};
use crate::spec::Slice;

/// A frame that has a `crop`.
struct CropJob<'d, 'a> {
    input: &'d mut FrameInput<'a>,
    /// The finished pixels of its original, if it is a copy.
    original: Option<Arc<Sprite>>,
}

/// Gives each `crop` the part that it keeps. The pieces of one file share a part, so an animation does not jitter.
///
/// `plans` has the originals of any copies among `inputs`, and `painted` keeps those that had to be painted early.
pub(super) fn measure<'d, 'a: 'd>(
    inputs: impl Iterator<Item = &'d mut FrameInput<'a>>,
    plans: &[Option<FramePlan<'_>>],
    painted: &mut FxHashMap<FrameId, Arc<Sprite>>,
    painter: &Painter<'_>,
) -> Result<(), Faults> {
    let mut jobs = Vec::new();
    for input in inputs.filter(|input| input.open_crop().is_some()) {
        let original = match input.frame.source {
            FrameSource::Copy(original) => {
                paint_early(original, plans, painted, painter).map_err(|error| vec![error])?
            }
            _ => None,
        };
        jobs.push(CropJob { input, original });
    }
    // An entry may crop more than once. Each round settles every frame's first crop that is still open.
    while jobs.iter().any(|job| job.input.open_crop().is_some()) {
        let mut pixels = 0;
        for CropJob { input, .. } in &jobs {
            let (_, most_pixels) = input.shape_after(input.open_crop().unwrap_or(0)).map_err(|error| vec![error])?;
            pixels += most_pixels;
        }
        let first = jobs[0].input.group;
        let checked = Diagnostic::check_pixels(pixels, || "the frames to crop are".to_owned());
        checked.map_err(|error| vec![error.at(&first.span).with_help("check the sizes, or split the sheet in two")])?;

        let bounds: Vec<_> = jobs.par_iter().map(|job| visible_bounds(job, painter)).collect();
        let mut parts: FxHashMap<u128, Rect> = FxHashMap::default();
        for (job, bounds) in jobs.iter().zip(bounds) {
            if let Some(bounds) = bounds.map_err(|error| vec![error])? {
                parts.entry(sharing_key(job.input)).and_modify(|part| *part = around(*part, bounds)).or_insert(bounds);
            }
        }
        for CropJob { input, .. } in &mut jobs {
            let Some(index) = input.open_crop() else { continue };
            let part = parts.get(&sharing_key(input)).copied().unwrap_or(Size::square(1).at(0, 0));
            input.effects.to_mut()[index] = Effect::Crop(Some(part));
        }
    }
    Ok(())
}

/// A frame's finished pixels, and on the way those of its own originals.
pub(super) fn paint_early(
    frame: FrameId,
    plans: &[Option<FramePlan<'_>>],
    painted: &mut FxHashMap<FrameId, Arc<Sprite>>,
    painter: &Painter<'_>,
) -> Result<Option<Arc<Sprite>>, Diagnostic> {
    let (mut chain, mut next) = (Vec::new(), Some(frame));
    while let Some(id) = next.filter(|id| !painted.contains_key(id))
        && let Some(plan) = &plans[id]
    {
        chain.push((id, plan));
        next = if let FrameSource::Copy(original) = plan.input.frame.source { Some(original) } else { None };
    }
    let mut sprite = next.and_then(|id| painted.get(&id)).cloned();
    for (id, plan) in chain.into_iter().rev() {
        let finished = painter.paint(plan, sprite.as_ref())?.sprite;
        painted.insert(id, Arc::clone(&finished));
        sprite = Some(finished);
    }
    Ok(sprite)
}

/// Of the art as it is just before its open crop.
fn visible_bounds(
    CropJob { input, original }: &CropJob<'_, '_>,
    painter: &Painter<'_>,
) -> Result<Option<Rect>, Diagnostic> {
    let Some(index) = input.open_crop() else { return Ok(None) };
    let canvas = painter.canvas(input, original.as_ref())?;
    let painted = effect::paint(&input.effects[..index], &canvas.image, || canvas.colors(), &input.frame.name);
    Ok(painted.image.as_ref().unwrap_or(&canvas.image).visible_bounds())
}

/// Equal for the frames that one entry takes from the same files, layers and named slice, and turns in the same way.
fn sharing_key(input: &FrameInput<'_>) -> u128 {
    let frame = input.frame;
    let slice_name = if let Some(Slice::Named(name, _)) = frame.slice(0) { Some(name) } else { None };
    // Copies of one file's pieces share a part as those pieces would. Any other copy stands alone.
    let copied = matches!(frame.source, FrameSource::Copy(_)).then(|| input.file.ok_or(&frame.name));
    let turn =
        |effect: &Effect| if let Effect::Orient(turn) = effect { Some((turn.flip, turn.quarter_turns)) } else { None };
    // A named slice may change its size from frame to frame.
    let (turn, size) = (input.effects.iter().find_map(turn), slice_name.is_none().then_some(input.canvas));
    key_of(&(frame.group, frame.files(), frame.options.layer_choice.fingerprint, slice_name, copied, turn, size))
}

fn around(one: Rect, other: Rect) -> Rect {
    let (x, y) = (one.x.min(other.x), one.y.min(other.y));
    Size::new(one.right().max(other.right()) - x, one.bottom().max(other.bottom()) - y).at(x, y)
}
