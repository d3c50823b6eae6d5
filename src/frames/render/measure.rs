//! Measures the art for `crop` and for `"art"` boxes. Nothing else in a frame's plan needs its pixels.

use rustc_hash::FxHashMap;

use super::marks::as_box;
use super::paint::{Channel, Painter};
use super::plan::{Faults, check_pixels};
use super::recipe::{Draft, FramePlan};
use crate::cache::key_of;
use crate::diagnostic::Diagnostic;
use crate::effect::Effect;
use crate::parallel;
use crate::raster::{Rect, Size};
use crate::spec::Slice;

pub(super) struct Measurer<'a, 'p> {
    /// It has the originals of any copies that are measured.
    pub plans: &'a [Option<FramePlan<'a>>],
    pub painter: &'a mut Painter<'p>,
}

impl Measurer<'_, '_> {
    /// Gives the `"art"` boxes their bounds.
    pub fn art_boxes(&mut self, drafts: &mut [Result<Box<Draft<'_>>, Faults>]) -> Result<(), Diagnostic> {
        let drafts: Vec<_> =
            drafts.iter_mut().flatten().map(Box::as_mut).filter(|draft| !boxes_to_measure(draft).is_empty()).collect();
        let Some(first) = drafts.first() else { return Ok(()) };
        self.paint_originals(&drafts)?;
        let pixels = drafts.iter().map(|draft| draft.shape.size.area()).sum();
        check_pixels(pixels, "the frames to measure are", first.span)?;

        // `transparent` and `swap` decide what is visible, so a box is measured after them, and before all else.
        let measured = parallel::map(&drafts, |draft| {
            let count = draft.effects.iter().take_while(|effect| effect.only_recolors()).count();
            self.visible_bounds(draft, count, Channel::Art)
        });
        for (draft, bounds) in drafts.into_iter().zip(measured) {
            let found = bounds?.map(as_box);
            for name in boxes_to_measure(draft) {
                draft.shape.geometry.boxes.set(&name, found);
            }
        }
        Ok(())
    }

    /// Gives each `crop` the part that it keeps. The pieces of one file share a part, so an animation does not jitter.
    pub fn crops(&mut self, drafts: &mut [Result<Box<Draft<'_>>, Faults>]) -> Result<(), Diagnostic> {
        let mut drafts: Vec<_> =
            drafts.iter_mut().flatten().map(Box::as_mut).filter(|draft| draft.open_crop().is_some()).collect();
        self.paint_originals(&drafts)?;
        // An entry may crop more than once. Each round settles every frame's first crop that is still open.
        while drafts.iter().any(|draft| draft.open_crop().is_some()) {
            let mut pixels = 0;
            for draft in &drafts {
                let (_, most_pixels) = draft.shape_after(draft.open_crop().unwrap_or(0))?;
                pixels += most_pixels;
            }
            check_pixels(pixels, "the frames to crop are", drafts[0].span)?;

            let mut parts: FxHashMap<u128, Rect> = FxHashMap::default();
            for (draft, bounds) in drafts.iter().zip(parallel::map(&drafts, |draft| self.kept_by_crop(draft))) {
                if let Some(bounds) = bounds? {
                    parts.entry(sharing_key(draft)).and_modify(|part| *part = part.around(bounds)).or_insert(bounds);
                }
            }
            for draft in &mut drafts {
                let Some(index) = draft.open_crop() else { continue };
                let part = parts.get(&sharing_key(draft)).copied().unwrap_or(Size::square(1).at(0, 0));
                draft.effects.to_mut()[index] = Effect::Crop(Some(part));
            }
        }
        Ok(())
    }

    /// Paints each copy's original, and on the way that frame's own originals. A placeholder has nothing to measure.
    fn paint_originals(&mut self, drafts: &[&mut Draft<'_>]) -> Result<(), Diagnostic> {
        for draft in drafts {
            let mut chain = Vec::new();
            let mut next = draft.art.copied();
            while let Some(id) = next.filter(|&id| !self.painter.is_painted(id))
                && let Some(plan) = self.plans[id].as_ref().filter(|plan| !plan.traits.is_placeholder)
            {
                chain.push((id, &plan.recipe));
                next = plan.recipe.art.copied();
            }
            for original in chain.into_iter().rev() {
                self.painter.paint_all(&[original]).map_err(|mut faults| faults.remove(0))?;
            }
        }
        Ok(())
    }

    /// What a frame's first `crop` that is still open must not cut into.
    fn kept_by_crop(&self, draft: &Draft<'_>) -> Result<Option<Rect>, Diagnostic> {
        let Some(count) = draft.open_crop() else { return Ok(None) };
        let mut all = Vec::new();
        // A normal map means nothing beside its art, and is often filled to its edges.
        for channel in self.painter.channels().filter(|&channel| !self.painter.is_normal_map(channel)) {
            all.extend(self.visible_bounds(draft, count, channel)?);
        }
        Ok(all.into_iter().reduce(Rect::around))
    }

    /// After the first `count` effects.
    fn visible_bounds(&self, draft: &Draft<'_>, count: usize, channel: Channel) -> Result<Option<Rect>, Diagnostic> {
        let painting = self.painter.unpadded(&draft.frame.name, &draft.art, &draft.effects[..count], channel)?;
        Ok(painting.and_then(|painting| painting.sprite.image.visible_bounds()))
    }
}

/// A copy keeps the boxes that were measured on its original. Any other frame has art of its own.
fn boxes_to_measure(draft: &Draft<'_>) -> Vec<String> {
    match draft.art.copied() {
        Some(_) => draft.frame.options.marks.art_boxes().cloned().collect(),
        None => draft.traits.art_boxes.clone(),
    }
}

/// Equal for the frames that one entry takes from the same files, layers and named slice, and turns in the same way.
fn sharing_key(draft: &Draft<'_>) -> u128 {
    let frame = draft.frame;
    let slice_name = if let Some(Slice::Named(name, _)) = frame.slice(0) { Some(name) } else { None };
    // Copies of one file's pieces share a part as those pieces would. Any other copy stands alone.
    let copied = draft.art.copied().map(|_| draft.traits.file.ok_or(&frame.name));
    let turn = draft.effects.iter().find_map(|effect| match effect {
        Effect::Orient(turn) => Some((turn.flip, turn.quarter_turns)),
        _ => None,
    });
    // A named slice may change its size from frame to frame.
    let size = slice_name.is_none().then_some(draft.shape.size);
    key_of(&(frame.group, frame.files(), frame.options.layer_choice.fingerprint, slice_name, copied, turn, size))
}
