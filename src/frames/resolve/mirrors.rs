//! Declares the frames of mirrored animations, which may themselves play an autotile map's frames.

use std::sync::Arc;

use indexmap::IndexMap;

use super::anims::{Plan, Plans};
use super::table::{Draft, Making, Mirror};
use super::{Anim, Studio};
use crate::diagnostic::{Span, Stopped};
use crate::limits;
use crate::raster::Orientation;
use crate::spec::{AnimSpec, AnimSteps, FrameOptions, Origin, Selection, Sizing, Tiles};
use crate::syntax::name_index::NameIndex;
use crate::syntax::{Wildcard, name};

impl<'a> Studio<'a> {
    /// Tiles come last, or else just before the first mirror that needs one of them.
    pub(super) fn declare_mirrors_and_tiles(&mut self, plans: &mut Plans<'a>) -> Result<(), Stopped> {
        let tiles = self.spec.autotiles.iter().flat_map(|map| match &map.tiles {
            Tiles::Masked { frames, .. } => &frames[..],
            Tiles::Named(_) => &[],
        });
        let tiles: Vec<&str> = tiles.map(|frame| frame.name.as_str()).collect();
        let (mut index, mut has_tiles) = (NameIndex::default(), false);
        for anim in 0..plans.len() {
            if !matches!(plans[anim], Plan::OfSpec(AnimSpec { steps: AnimSteps::Copy { flip: Some(_), .. }, .. }, _)) {
                continue;
            }
            let needs_a_tile = |reference: &Wildcard| {
                let played = index.matching(&tiles, |name| name, reference);
                played.into_iter().any(|tile| self.roster.named_like(tiles[tile]).is_none())
            };
            if !has_tiles && unresolved_steps(plans, anim).iter().any(needs_a_tile) {
                self.declare_tiles()?;
                has_tiles = true;
            }
            self.resolve_anim(plans, anim, 0)?;
        }
        if has_tiles { Ok(()) } else { self.declare_tiles() }
    }

    /// Declares `<name>_0` and so on, one for each different frame. With no flip, the frames are shared.
    pub(super) fn mirrored(&mut self, anim: Anim, flip: Option<[bool; 2]>, span: &Span) -> Result<Anim, Stopped> {
        let Some(flip) = flip else { return Ok(anim) };
        self.report.require(name::check_frame(&format!("{}_0", anim.name)).map_err(|error| error.at(span)))?;
        self.open_group(&anim.name, span);
        let flip = Orientation { flip, quarter_turns: 0 };
        let recipe = Arc::new(FrameOptions { size: Some(Sizing::Auto), orientation: flip, ..FrameOptions::default() });
        let mut mirrors = IndexMap::new();
        for &original in &anim.frames {
            if mirrors.contains_key(&original) {
                continue;
            }
            let name = format!("{}_{}", anim.name, mirrors.len());
            // An entry may already have taken the file that replaces this frame. The frame then keeps its place.
            let declared = self.roster.named(&name).filter(|&frame| self.has_own_file(&self.roster.drafts[frame]));
            let frame = match declared {
                Some(frame) => frame,
                None => {
                    let replacement = self.replacement_for(&name, |_| false);
                    self.declare(&name, &recipe, Making::Copy(original), replacement)?
                }
            };
            let draft = &self.roster.drafts[frame];
            let has_own_entry = declared.is_some()
                && !self.is_globbed(draft)
                && !Arc::ptr_eq(&draft.recipe, &self.roster.drafts[original].recipe);
            let is_duplicate = declared.is_none() && !Arc::ptr_eq(&draft.recipe, &recipe);
            // A frame that an entry copies from another follows that one.
            if !is_duplicate && !matches!(draft.recipe.origin, Origin::Copy(_)) {
                self.roster.drafts[frame].mirror.get_or_insert(Mirror { original, flip, has_own_entry });
            }
            mirrors.insert(original, frame);
        }
        let frames = anim.frames.iter().map(|original| mirrors[original]).collect();
        Ok(anim.with_frames(frames))
    }

    /// Whether a frame shows the file of its name, perhaps as the one piece that a glob's `slice` cuts from it.
    fn has_own_file(&self, draft: &Draft) -> bool {
        let is_cut_from_own =
            matches!(&draft.making, Making::Pieces { files, .. } if self.sources.files[files[0]].stem() == draft.name);
        draft.named_file().is_some() || is_cut_from_own && self.is_globbed(draft)
    }

    fn is_globbed(&self, draft: &Draft) -> bool {
        // The first groups are the spec's entries.
        self.spec.entries.get(draft.group).is_some_and(|entry| matches!(entry.selection, Selection::Files { .. }))
    }
}

/// Gives each mirrored frame its original's `lints`. In `order`, each frame comes after its original.
pub(super) fn inherit_lints(drafts: &mut [Draft], order: &[usize]) {
    for &frame in order {
        let Some(mirror) = drafts[frame].mirror else { continue };
        let (own, inherited) = (&drafts[frame].recipe.lints, &drafts[mirror.original].recipe.lints);
        if inherited.is_empty() || inherited == own {
            continue;
        }
        // A later setting wins.
        let lints = if mirror.has_own_entry { [&inherited[..], own].concat() } else { [&own[..], inherited].concat() };
        Arc::make_mut(&mut drafts[frame].recipe).lints = lints;
    }
}

/// The references at the end of an animation's chain of copies.
fn unresolved_steps(plans: &Plans<'_>, anim: usize) -> Vec<Wildcard> {
    let mut plan = Some(&plans[anim]);
    for _ in 0..=limits::NESTING {
        let Some(Plan::OfSpec(spec, captures)) = plan else { break };
        match &spec.steps {
            AnimSteps::Frames(frames) => return frames.iter().map(|frame| frame.bind(captures)).collect(),
            AnimSteps::Copy { anim, .. } => plan = plans.get(&anim.bind(captures).to_string()),
        }
    }
    Vec::new()
}
