//! What a frame takes from its original. A frame has one if it is a `copy`, or a step of a mirrored animation.
//!
//! | | A `copy` | A mirrored step |
//! |---|---|---|
//! | size | the original's, as it comes out | must be the original's, if the spec sets that |
//! | `align` | its own | the original's, mirrored |
//! | geometry | the original's, moved by the copy's effects | the original's, mirrored |
//! | `data` | the original's | the original's |
//! | `team` | the original's | the original's |
//! | `lints` | its own | the original's too |
//!
//! What the frame's own entry says comes first. A `files` glob that happens to match a mirrored step does not.

use super::plan::{FramePlan, SizeRule};
use crate::diagnostic::LintLevels;
use crate::frames::table::{Declaration, FrameSource, Mirror};
use crate::geometry::FrameGeometry;
use crate::ids::FileId;

/// For a frame with no original, each method gives the frame's own value.
#[derive(Clone, Copy)]
pub(super) struct Inherited<'a> {
    pub frame: &'a Declaration,
    pub original: Option<&'a FramePlan<'a>>,
}

impl<'a> Inherited<'a> {
    pub fn size_rule(self, own: SizeRule) -> SizeRule {
        let Some((mirror, original)) = self.mirrored() else { return own };
        let has_own_size = mirror.has_own_entry && self.frame.options.size.is_some();
        // With no size to take, a frame that its entry pads is still padded.
        if has_own_size || !original.is_size_set && own.align.is_some() {
            return own;
        }
        let flipped =
            |halves: [u32; 2]| [0, 1].map(|axis| if mirror.flip.flip[axis] { 2 - halves[axis] } else { halves[axis] });
        SizeRule {
            size: original.is_size_set.then_some(original.shape.size),
            align: own.align.or(original.align.map(flipped)),
        }
    }

    /// Whether a size that the spec sets for the original holds for this frame too.
    pub fn has_set_size(self) -> bool {
        self.frame.options.size.is_none() && self.original.is_some_and(|original| original.is_size_set)
    }

    /// The geometry that a `copy` starts from, before its effects.
    pub fn geometry_before_effects(self) -> Option<FrameGeometry> {
        self.original.filter(|_| self.frame.mirror.is_none()).map(|original| original.shape.geometry.clone())
    }

    pub fn finished_geometry(self, own: FrameGeometry, art_boxes: &[String]) -> FrameGeometry {
        let Some((mirror, original)) = self.mirrored() else { return own };
        let mut mirrored = original.shape.geometry.clone().oriented(mirror.flip, original.shape.size);
        if !matches!(self.frame.source, FrameSource::Copy(_)) {
            for name in art_boxes {
                mirrored.boxes.set(name, own.boxes.get(name).copied());
            }
        }
        if !mirror.has_own_entry {
            return mirrored.or(own);
        }
        // What its entry leaves out is not inherited either.
        let marks = &self.frame.options.marks;
        mirrored.boxes.retain(|name, _| marks.boxes.iter().all(|(own, _)| own != name));
        mirrored.points.retain(|name, _| marks.points.iter().all(|(own, _)| own != name));
        mirrored.data.take_if(|_| marks.data.as_ref().is_some_and(serde_json::Value::is_null));
        own.or(mirrored)
    }

    /// The names of the boxes that are `"art"`. A file that replaces the frame is measured for them anew.
    pub fn art_boxes(self) -> Vec<String> {
        let marks = &self.frame.options.marks;
        let mut own: Vec<String> = marks.art_boxes().cloned().collect();
        let Some(original) = self.original else { return own };
        let mut inherited = original.input.art_boxes.clone();
        if self.frame.mirror.is_none_or(|mirror| mirror.has_own_entry) {
            inherited.retain(|name| marks.boxes.iter().all(|(own, _)| own != name));
        } else {
            own.retain(|name| !inherited.contains(name) && !original.shape.geometry.boxes.contains_key(name));
        }
        [inherited, own].concat()
    }

    pub fn team(self) -> Option<bool> {
        self.frame.options.team.or_else(|| self.original?.team)
    }

    pub fn lints(self) -> LintLevels {
        let own = &self.frame.options.lints[..];
        // A later setting wins.
        match self.mirrored() {
            Some((_, original)) if original.lints == own => own.to_vec(),
            Some((mirror, original)) if mirror.has_own_entry => [&original.lints, own].concat(),
            Some((_, original)) => [own, &original.lints].concat(),
            None => own.to_vec(),
        }
    }

    pub fn file(self) -> Option<FileId> {
        self.frame.replacement.or(self.frame.files().first().copied()).or_else(|| self.original?.input.file)
    }

    pub fn upper_layers(self) -> Vec<FileId> {
        match (self.frame.replacement, self.frame.files(), self.original) {
            (None, [_, upper @ ..], _) => upper.to_vec(),
            (None, [], Some(original)) => original.upper_layers.clone(),
            _ => Vec::new(),
        }
    }

    pub fn is_placeholder(self) -> bool {
        self.frame.replacement.is_none()
            && match self.frame.source {
                FrameSource::Placeholder => true,
                FrameSource::Copy(_) => self.original.is_some_and(|original| original.is_placeholder),
                _ => false,
            }
    }

    fn mirrored(self) -> Option<(Mirror, &'a FramePlan<'a>)> {
        self.frame.mirror.zip(self.original)
    }
}
