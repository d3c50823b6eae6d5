//! In Tiled an animation hangs on a tile, and a tile holds one. This finds each animation its tile.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Builder, Property, parts};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::quoted;
use crate::export::cells::{Cell, terrain_tiles};
use crate::export::step_times;

/// Each step's cell and milliseconds, and whether they are meant to loop.
type Motion = (Vec<(Cell, u32)>, bool);

impl Builder<'_> {
    pub(super) fn add_anims(&mut self) -> Result<(), Diagnostic> {
        let art = &self.job.sheet.art;
        let motions = (0..art.anims.len()).map(|anim| self.motion(anim)).collect::<Result<Vec<_>, _>>()?;
        // Equal animations share a tile, and one that stays on a tile needs none.
        let mut seen = FxHashSet::default();
        let moves = |(steps, _): &Motion| steps.iter().any(|step| step.0 != steps[0].0);
        let mut waiting: Vec<usize> =
            (0..motions.len()).filter(|&anim| moves(&motions[anim]) && seen.insert(&motions[anim])).collect();

        let (mut hosts, mut taken) = (FxHashMap::default(), FxHashSet::default());
        waiting.retain(|&anim| {
            let first = motions[anim].0[0].0;
            let is_free = taken.insert(first);
            hosts.extend(is_free.then_some((&motions[anim], first)));
            !is_free
        });
        // A terrain tile must not turn into another when it is painted.
        taken.extend(art.autotiles.iter().flat_map(terrain_tiles).map(|tile| self.cells.corner(tile.frame)));
        waiting.sort_by_key(|&anim| motions[anim].0.len());
        for anim in waiting {
            let host = motions[anim].0.iter().map(|step| step.0).find(|&cell| taken.insert(cell)).ok_or_else(|| {
                let name = quoted(&art.anims[anim].name);
                let cause = format!("hangs one animation on a tile, but every tile of {name} is taken");
                self.job.refuse(&cause, "give it a frame of its own, such as a `copy`, with `dedupe` off")
            })?;
            hosts.insert(&motions[anim], host);
        }

        for (anim, motion @ (steps, looping)) in art.anims.iter().zip(&motions) {
            let host = hosts.get(motion).copied().unwrap_or(steps[0].0);
            let id = Property::Whole(self.id(host));
            self.pages[host.page].properties.push((format!("animation:{}", anim.name), id));
            if hosts.contains_key(motion) && self.tile(host).animation.is_empty() {
                for (across, down) in parts(self.cells.block(anim.frames[0])) {
                    let steps = steps.iter().map(|&(cell, ms)| (self.id(cell.moved(across, down)), ms)).collect();
                    let tile = self.tile(host.moved(across, down));
                    tile.animation = steps;
                    tile.properties.push(("animation".to_owned(), Property::Text(anim.name.clone())));
                    tile.properties.extend((!looping).then(|| ("loop".to_owned(), Property::Flag(false))));
                }
            }
        }
        Ok(())
    }

    fn motion(&self, index: usize) -> Result<Motion, Diagnostic> {
        let anim = &self.job.sheet.art.anims[index];
        let what = format!("the animation {}", quoted(&anim.name));
        self.page_of(&anim.frames, &what)?;
        let block = self.cells.block(anim.frames[0]);
        if let Some(&odd) = anim.frames.iter().find(|&&frame| self.cells.block(frame) != block) {
            let cause = format!("animates cell by cell, but the frames of {what} take different numbers of cells");
            return Err(self.job.refuse(&cause, "give them one `size`, with `align`").for_frame(self.name(odd)));
        }
        let times = step_times(&self.job.sheet.atlas.anims[index]).into_iter().map(|ms| ms.round() as u32);
        Ok((anim.frames.iter().map(|&frame| self.cells.corner(frame)).zip(times).collect(), anim.looping))
    }
}
