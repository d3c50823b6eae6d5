//! Declares the frames of mirrored animations, which may themselves play an autotile map's frames.

use std::sync::Arc;

use indexmap::IndexMap;

use super::anims::{Plan, Plans};
use super::name_index::NameIndex;
use super::roster::Making;
use super::{Anim, Studio};
use crate::diagnostic::{Span, Stopped};
use crate::limits;
use crate::pixels::Orientation;
use crate::spec::{AnimSpec, AnimSteps, Recipe, Sizing, Tiles};
use crate::syntax::{Wildcard, name};

impl<'a> Studio<'a> {
    /// Tiles come last, or else just before the first mirror that needs one of them.
    pub(super) fn declare_mirrors_and_tiles(&mut self, plans: &mut Plans<'a>) -> Result<(), Stopped> {
        let tiles = self.spec.maps.iter().flat_map(|map| match &map.tiles {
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
        let recipe = Arc::new(Recipe {
            size: Some(Sizing::Auto),
            orientation: Orientation { flip, quarter_turns: 0 },
            ..Recipe::default()
        });
        let mut mirrors = IndexMap::new();
        for &original in &anim.frames {
            if mirrors.contains_key(&original) {
                continue;
            }
            let name = format!("{}_{}", anim.name, mirrors.len());
            // A glob may already have taken the file that replaces this frame.
            let mirror =
                match self.roster.named(&name).filter(|&frame| self.roster.drafts[frame].named_file().is_some()) {
                    Some(frame) => frame,
                    None => {
                        let replacement = self.file_named(&name, |_| false);
                        self.declare(&name, &recipe, Making::Copy(original), replacement)?
                    }
                };
            mirrors.insert(original, mirror);
        }
        let frames = anim.frames.iter().map(|original| mirrors[original]).collect();
        Ok(anim.with_frames(frames))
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
