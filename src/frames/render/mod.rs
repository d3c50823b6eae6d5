//! Gives every declared frame its pixels: first a plan that is checked, and only then the work.

use rayon::prelude::*;

use super::paint::Finished;
use super::plan::{Easel, Plan};
use super::skipped::Skipped;
use super::table::{Draft, Making};
use super::{Anim, Autotile, Frame, Studio, mirrors};
use crate::diagnostic::{Code, Diagnostic, Stopped, words};
use crate::limits;
use crate::raster::Size;
use crate::source::loader::Need;
use crate::spec::{FrameOptions, LayerChoice, Sizing};

impl Studio<'_> {
    /// The size of a piece before it is rotated, if its slice gives none.
    pub(super) fn piece_size(&self, recipe: &FrameOptions) -> Size {
        recipe.orientation.size(if let Some(Sizing::Fixed(size)) = recipe.size { size } else { self.cell })
    }

    pub(super) fn draw(
        &mut self,
        anims: &[Anim],
        maps: &[Autotile],
        errors_before: usize,
    ) -> Result<(Vec<Frame>, Vec<Skipped>), Stopped> {
        let copies = self.copy_order();
        let mut drafts = std::mem::take(&mut self.roster.drafts);
        mirrors::inherit_lints(&mut drafts, &copies);
        self.library.load(drafts.iter().flat_map(needs).collect(), &self.sources, self.report)?;

        let (plans, problems) = self.plan(&drafts, &copies);
        let Some(plans) = plans.into_iter().collect::<Option<Vec<Plan<'_>>>>().filter(|_| problems.is_empty()) else {
            self.report.extend(problems);
            return Err(Stopped);
        };
        self.report.stop_if_errors_since(errors_before)?;
        let skipped = self.find_skipped(&drafts, &plans);
        let made = self.make(&drafts, &plans, &copies, anims, maps).map_err(|problems| {
            self.report.extend(problems);
            Stopped
        })?;
        let frames = drafts.into_iter().zip(made).map(|(draft, made)| Frame {
            is_wanted: matches!(draft.making, Making::Placeholder),
            name: draft.name,
            recipe: draft.recipe,
            group: draft.group,
            sprite: made.sprite,
            file: made.file,
            team: made.team,
            pivot: made.pivot,
            is_placeholder: made.is_placeholder,
        });
        Ok((frames.collect(), skipped))
    }

    fn easel(&self) -> Easel<'_> {
        Easel {
            library: &self.library,
            sources: &self.sources,
            groups: &self.groups,
            spec_version: self.spec.version,
            cell: self.cell,
            sizes_are_free: self.sizes_are_free,
        }
    }

    /// `None` for a frame that cannot be made, with the faults that were not reported before.
    fn plan<'d>(&'d self, drafts: &'d [Draft], copies: &[usize]) -> (Vec<Option<Plan<'d>>>, Vec<Diagnostic>) {
        let (easel, mut problems) = (self.easel(), Vec::new());
        let mut keep = |planned: Result<Option<Plan<'d>>, Vec<Diagnostic>>| {
            planned.map_err(|found| problems.extend(found)).ok().flatten()
        };
        let planned: Vec<_> = drafts.par_iter().map(|draft| easel.plan(draft, None)).collect();
        let mut plans: Vec<Option<Plan<'d>>> = planned.into_iter().map(&mut keep).collect();
        for &copy in copies {
            if let Some(original) = drafts[copy].original() {
                plans[copy] = keep(easel.plan(&drafts[copy], plans[original].as_ref()));
            }
        }
        let pixels: u64 = plans.iter().flatten().map(|plan| plan.size.area()).sum();
        if pixels > limits::PIXELS {
            let message = format!(
                "the frames have {} pixels, and the limit is {}",
                words::number(pixels),
                words::number(limits::PIXELS)
            );
            let place = self.spec.settings.place_of(&["cell", "frames"]);
            problems.push(
                Diagnostic::error(Code::Limit, message)
                    .at(&place)
                    .with_help("check the sizes, or split the sheet in two"),
            );
        }
        (plans, problems)
    }

    fn make(
        &self,
        drafts: &[Draft],
        plans: &[Plan<'_>],
        copies: &[usize],
        anims: &[Anim],
        maps: &[Autotile],
    ) -> Result<Vec<Finished>, Vec<Diagnostic>> {
        let easel = self.easel();
        let stand_ins = self.draw_stand_ins(drafts, plans, anims, maps);
        let first: Vec<_> = (drafts, plans, stand_ins)
            .into_par_iter()
            .map(|(draft, plan, stand_in)| easel.finish(draft, plan, stand_in, None))
            .collect();
        let mut problems = Vec::new();
        let mut made: Vec<Option<Finished>> =
            first.into_iter().map(|made| made.map_err(|problem| problems.push(problem)).ok().flatten()).collect();
        for &copy in copies {
            if let Some(original) = drafts[copy].original() {
                made[copy] = easel.finish(&drafts[copy], &plans[copy], None, made[original].as_ref()).ok().flatten();
            }
        }
        made.into_iter().collect::<Option<_>>().ok_or(problems)
    }
}

fn needs(draft: &Draft) -> Vec<Need<'_>> {
    let need = |file: usize, layers| Need { file, layers, frame: Some(&draft.name), by_glob: false };
    let read = match &draft.making {
        Making::Own(file) | Making::Tile { file, .. } => std::slice::from_ref(file),
        Making::Pieces { files, .. } => files,
        _ => &[],
    };
    let replacement = draft.replacement.map(|file| need(file, LayerChoice::visible()));
    read.iter().map(|&file| need(file, &draft.recipe.layer_choice)).chain(replacement).collect()
}
