//! Measures the art for `crop` and for `"art"` boxes. Nothing else in a frame's plan needs its pixels.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::companions::{CompanionPainter, DrawnCompanion};
use super::marks::as_box;
use super::paint::Painter;
use super::plan::{Faults, FrameInput, FramePlan, check_pixels};
use crate::cache::key_of;
use crate::diagnostic::Diagnostic;
use crate::effect::{self, Effect};
use crate::frames::table::FrameSource;
use crate::ids::FrameId;
use crate::parallel;
use crate::raster::{Rect, Size, Sprite};
use crate::spec::Slice;

pub(super) struct Measurer<'a> {
    /// It has the originals of any copies that are measured.
    pub plans: &'a [Option<FramePlan<'a>>],
    /// The originals that had to be painted early.
    pub painted: &'a mut FxHashMap<FrameId, PaintedOriginal>,
    pub painter: &'a Painter<'a>,
    /// The companions that `crop` must not cut into.
    pub companions: &'a [&'a CompanionPainter<'a>],
}

pub(super) struct PaintedOriginal {
    art: Arc<Sprite>,
    /// One for each of [`Measurer::companions`].
    companions: Vec<Option<DrawnCompanion>>,
}

impl Measurer<'_> {
    /// Gives the `"art"` boxes their bounds.
    pub fn art_boxes(&mut self, inputs: &mut [Result<FrameInput<'_>, Faults>]) -> Result<(), Diagnostic> {
        let inputs: Vec<_> = inputs.iter_mut().flatten().filter(|input| !boxes_to_measure(input).is_empty()).collect();
        let Some(first) = inputs.first() else { return Ok(()) };
        for input in &inputs {
            self.paint_original(input)?;
        }
        let pixels = inputs.iter().map(|input| input.canvas.area()).sum();
        check_pixels(pixels, "the frames to measure are", &first.group.span)?;

        // `transparent` and `swap` decide what is visible, so a box is measured after them, and before all else.
        let recolors = |effect: &&Effect| effect.only_recolors();
        let bounds = self.visible_bounds(&inputs, |input| Some(input.effects.iter().take_while(recolors).count()))?;
        for (input, bounds) in inputs.into_iter().zip(bounds) {
            for name in boxes_to_measure(input) {
                input.geometry.boxes.set(&name, bounds.map(as_box));
            }
        }
        Ok(())
    }

    /// Gives each `crop` the part that it keeps. The pieces of one file share a part, so an animation does not jitter.
    pub fn crops(&mut self, inputs: &mut [Result<FrameInput<'_>, Faults>]) -> Result<(), Diagnostic> {
        let mut inputs: Vec<_> = inputs.iter_mut().flatten().filter(|input| input.open_crop().is_some()).collect();
        for input in &inputs {
            self.paint_original(input)?;
        }
        // An entry may crop more than once. Each round settles every frame's first crop that is still open.
        while inputs.iter().any(|input| input.open_crop().is_some()) {
            let mut pixels = 0;
            for input in &inputs {
                let (_, most_pixels) = input.shape_after(input.open_crop().unwrap_or(0))?;
                pixels += most_pixels;
            }
            check_pixels(pixels, "the frames to crop are", &inputs[0].group.span)?;

            let mut parts: FxHashMap<u128, Rect> = FxHashMap::default();
            let of_art = self.visible_bounds(&inputs, |input| input.open_crop())?;
            let of_companions = parallel::map(&inputs, |input| self.companion_bounds(input));
            for ((input, art), companions) in inputs.iter().zip(of_art).zip(of_companions) {
                for bounds in art.into_iter().chain(companions) {
                    parts.entry(sharing_key(input)).and_modify(|part| *part = part.around(bounds)).or_insert(bounds);
                }
            }
            for input in &mut inputs {
                let Some(index) = input.open_crop() else { continue };
                let part = parts.get(&sharing_key(input)).copied().unwrap_or(Size::square(1).at(0, 0));
                input.effects.to_mut()[index] = Effect::Crop(Some(part));
            }
        }
        Ok(())
    }

    /// The frame that `input` copies, unless that is a placeholder, which has nothing to measure.
    fn original(&self, input: &FrameInput<'_>) -> Option<FrameId> {
        input.frame.copied().filter(|&original| self.plans[original].as_ref().is_some_and(|plan| !plan.is_placeholder))
    }

    /// Paints a copy's original, and on the way that frame's own originals.
    fn paint_original(&mut self, input: &FrameInput<'_>) -> Result<(), Diagnostic> {
        let (mut chain, mut next) = (Vec::new(), self.original(input));
        while let Some(id) = next.filter(|id| !self.painted.contains_key(id))
            && let Some(plan) = &self.plans[id]
        {
            chain.push((id, plan));
            next = plan.input.frame.copied();
        }
        for (id, plan) in chain.into_iter().rev() {
            let original = plan.input.frame.copied().and_then(|original| self.painted.get(&original));
            let art = self.painter.paint(plan, original.map(|original| &original.art))?.sprite;
            let mut companions = Vec::new();
            for (index, painter) in self.companions.iter().enumerate() {
                let original =
                    original.and_then(|original| Some((original.companions[index].as_ref()?, &original.art)));
                companions.push(painter.paint(plan, original)?);
            }
            self.painted.insert(id, PaintedOriginal { art, companions });
        }
        Ok(())
    }

    /// Of a frame's companions, as they reach its first `crop` that is still open.
    fn companion_bounds(&self, input: &FrameInput<'_>) -> Option<Rect> {
        let count = input.open_crop()?;
        let original = self.original(input).and_then(|original| self.painted.get(&original));
        let bounds = self.companions.iter().enumerate().filter_map(|(index, painter)| {
            painter.visible_bounds(input, original.and_then(|original| original.companions[index].as_ref()), count)
        });
        bounds.reduce(Rect::around)
    }

    /// Of each frame's art, after as many of its effects as `effect_count` gives. A frame that gets `None` is skipped.
    fn visible_bounds(
        &self,
        inputs: &[&mut FrameInput<'_>],
        effect_count: impl Fn(&FrameInput<'_>) -> Option<usize> + Sync,
    ) -> Result<Vec<Option<Rect>>, Diagnostic> {
        let measured = parallel::map(inputs, |input| {
            let original = self.original(input).and_then(|original| self.painted.get(&original));
            let has_art = !input.pieces.is_empty() || original.is_some();
            let Some(count) = effect_count(input).filter(|_| has_art) else { return Ok(None) };
            let canvas = self.painter.canvas(input, original.map(|original| &original.art))?;
            let painted =
                effect::paint(&input.effects[..count], &canvas.image.whole(), || canvas.colors(), &input.frame.name);
            Ok(painted.image.map_or_else(|| canvas.image.visible_bounds(), |image| image.visible_bounds()))
        });
        // The first error in the frames' order, whichever thread was first.
        measured.into_iter().collect()
    }
}

/// A copy keeps the boxes that were measured on its original. Any other frame has art of its own.
fn boxes_to_measure(input: &FrameInput<'_>) -> Vec<String> {
    match input.frame.source {
        FrameSource::Copy(_) => input.frame.options.marks.art_boxes().cloned().collect(),
        _ => input.art_boxes.clone(),
    }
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
