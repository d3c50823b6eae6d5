//! What a frame takes from its original. A frame has one if it is a `copy`, or a step of a mirrored animation.
//!
//! | | A `copy` | A mirrored step |
//! |---|---|---|
//! | size | the original's, as it comes out | must be the original's, if the spec sets that |
//! | `align` | its own | the original's, mirrored |
//! | geometry | the original's, moved by the copy's effects | the original's, mirrored |
//! | `data` | the original's | the original's |
//! | `team`, `events` | the original's | the original's |
//! | `lints` | its own | the original's too |
//!
//! What the frame's own entry says comes first. A `files` glob that happens to match a mirrored step does not. Its
//! overrides come before all that.

use std::borrow::Cow;

use super::overrides;
use super::recipe::{FramePlan, Traits};
use crate::diagnostic::LintLevels;
use crate::effect::Effect;
use crate::frames::table::{Declaration, FrameSource, Mirror};
use crate::geometry::FrameGeometry;
use crate::raster::Size;

#[derive(Clone, Copy)]
pub(super) struct SizeRule {
    /// The size that the frame must have; `None` for its art's own.
    pub size: Option<Size>,
    /// How smaller art is padded to that size, as in [`crate::spec::ALIGNS`].
    pub align: Option<[u32; 2]>,
}

/// For a frame with no original, each method gives the frame's own value.
#[derive(Clone, Copy)]
pub(super) struct Inherited<'a, 'o> {
    pub frame: &'a Declaration,
    pub original: Option<&'o FramePlan<'o>>,
}

impl<'a, 'o> Inherited<'a, 'o> {
    pub fn traits(self) -> Traits {
        let Declaration { options, source, replacement, .. } = self.frame;
        let original = self.original.map(|original| &original.traits);
        // The files that it shows.
        let files = if replacement.is_some() { replacement.as_slice() } else { self.frame.files() };
        let copied = original.filter(|_| files.is_empty());
        Traits {
            art_boxes: self.art_boxes(),
            data_bytes: original.map_or(0, |original| original.data_bytes)
                + options.marks.data_bytes
                + self.frame.overrides.iter().map(|applied| applied.value.marks.data_bytes).sum::<usize>(),
            has_events: options.events.unwrap_or(original.is_some_and(|original| original.has_events)),
            file: files.first().copied().or_else(|| copied?.file),
            upper_layers: copied.map_or(files.get(1..).unwrap_or_default(), |copied| &copied.upper_layers).to_vec(),
            team: self.frame.team(original.and_then(|original| original.team)),
            lints: self.lints(),
            is_placeholder: copied.map_or(matches!(source, FrameSource::Placeholder), |copied| copied.is_placeholder),
        }
    }

    /// The effects that decide its size and geometry.
    pub fn effects(self) -> Cow<'a, [Effect]> {
        let mut effects = Cow::Borrowed(&self.frame.options.effects[..]);
        // A placeholder is drawn at the frame's own size. Its copies are not cropped, since the art will differ.
        if matches!(self.frame.source, FrameSource::Placeholder) {
            effects.to_mut().retain(|effect| matches!(effect, Effect::Orient(_)));
        } else if self.frame.copied().and(self.original).is_some_and(|original| original.traits.is_placeholder) {
            effects.to_mut().retain(|effect| !matches!(effect, Effect::Crop(_)));
        }
        effects
    }

    pub fn size_rule(self, own: SizeRule) -> SizeRule {
        let Some((mirror, original)) = self.mirrored() else { return own };
        let has_own_size = mirror.has_own_entry && self.frame.options.size.is_some();
        // With no size to take, a frame that its entry pads is still padded.
        if has_own_size || !original.recipe.fit.is_set && own.align.is_some() {
            return own;
        }
        let flipped =
            |halves: [u32; 2]| [0, 1].map(|axis| if mirror.flip.flip[axis] { 2 - halves[axis] } else { halves[axis] });
        SizeRule {
            size: original.recipe.fit.is_set.then_some(original.recipe.fit.size),
            align: own.align.or(original.recipe.fit.align.map(flipped)),
        }
    }

    /// Whether a size that the spec sets for the original holds for this frame too.
    pub fn has_set_size(self) -> bool {
        self.frame.options.size.is_none() && self.original.is_some_and(|original| original.recipe.fit.is_set)
    }

    /// The geometry that a `copy` starts from, before its effects.
    pub fn geometry_before_effects(self) -> Option<FrameGeometry> {
        self.original.filter(|_| self.frame.mirror.is_none()).map(|original| original.recipe.geometry.clone())
    }

    pub fn finished_geometry(self, mut own: FrameGeometry, art_boxes: &[String]) -> FrameGeometry {
        let Some((mirror, original)) = self.mirrored() else { return own };
        let mut mirrored = original.recipe.geometry.clone().oriented(mirror.flip, original.recipe.fit.size);
        if self.frame.copied().is_none() {
            for name in art_boxes {
                mirrored.boxes.set(name, own.boxes.get(name).copied());
            }
        }
        if !mirror.has_own_entry {
            // What an override took from the original must not come back through a glob.
            for applied in &original.frame.overrides {
                overrides::remove(&mut own, &applied.value);
            }
            return mirrored.or(own);
        }
        // What its entry leaves out is not inherited either.
        let marks = &self.frame.options.marks;
        mirrored.boxes.retain(|name, _| marks.boxes.iter().all(|(own, _)| own != name));
        mirrored.points.retain(|name, _| marks.points.iter().all(|(own, _)| own != name));
        mirrored.pivot.take_if(|_| marks.pivot.is_some());
        mirrored.data.take_if(|_| marks.data.as_ref().is_some_and(serde_json::Value::is_null));
        own.or(mirrored)
    }

    /// The names of the boxes that are `"art"`. A file that replaces the frame is measured for them anew.
    fn art_boxes(self) -> Vec<String> {
        let marks = &self.frame.options.marks;
        let mut own: Vec<String> = marks.art_boxes().cloned().collect();
        let Some(original) = self.original else { return own };
        let mut inherited = original.traits.art_boxes.clone();
        if self.frame.mirror.is_none_or(|mirror| mirror.has_own_entry) {
            inherited.retain(|name| marks.boxes.iter().all(|(own, _)| own != name));
        } else {
            own.retain(|name| {
                let is_settled =
                    original.recipe.geometry.boxes.contains_key(name) || overrides::has_box(original.frame, name);
                !inherited.contains(name) && !is_settled
            });
        }
        [inherited, own].concat()
    }

    fn lints(self) -> LintLevels {
        let own = &self.frame.options.lints[..];
        // A later setting wins.
        match self.mirrored() {
            Some((_, original)) if original.traits.lints == own => own.to_vec(),
            Some((mirror, original)) if mirror.has_own_entry => [&original.traits.lints, own].concat(),
            Some((_, original)) => [own, &original.traits.lints].concat(),
            None => own.to_vec(),
        }
    }

    fn mirrored(self) -> Option<(Mirror, &'o FramePlan<'o>)> {
        self.frame.mirror.zip(self.original)
    }
}
