//! Pairs copies with their originals, and puts them in an order in which each can be made.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Studio;
use super::table::{Draft, Making};
use crate::diagnostic::{Code, Diagnostic, words};
use crate::spec::{FrameOptions, Origin};
use crate::syntax::Wildcard;

impl Studio<'_> {
    pub(super) fn resolve_copies(&mut self) {
        let mut originals: FxHashMap<*const FrameOptions, Option<Vec<usize>>> = FxHashMap::default();
        for index in 0..self.roster.drafts.len() {
            let draft = &self.roster.drafts[index];
            let (Making::CopyToResolve(turn), recipe, group) =
                (draft.making.clone(), Arc::clone(&draft.recipe), draft.group)
            else {
                continue;
            };
            let Origin::Copy(references) = &recipe.origin else { continue };
            let found =
                originals.entry(Arc::as_ptr(&recipe)).or_insert_with(|| self.originals(references, group, turn.of));
            self.roster.drafts[index].making =
                found.as_ref().map_or(Making::Broken, |found| Making::Copy(found[turn.index]));
        }
    }

    /// At least `wanted` frames. A `*` never matches the frames of the entry that it stands in.
    fn originals(&mut self, references: &[Wildcard], group: usize, wanted: usize) -> Option<Vec<usize>> {
        let mut all = Vec::new();
        for reference in references {
            let found = self.resolve_for(std::slice::from_ref(reference), Some(group))?;
            all.extend(
                found
                    .into_iter()
                    .filter(|&frame| reference.exact().is_some() || self.roster.drafts[frame].group != group),
            );
        }
        if all.len() < wanted {
            let entry = &self.groups[group];
            let message = format!(
                "{} names {}, but `copy` gives {}",
                words::quoted(&entry.label),
                words::count(wanted, "frame"),
                all.len()
            );
            let help = "names and originals are paired in order, so give one original for each name";
            self.report.push(
                Diagnostic::error(Code::TooFewPieces, message)
                    .at(references.first().map_or(&entry.span, |first| &first.span))
                    .with_help(help),
            );
            return None;
        }
        Some(all)
    }

    /// A mirrored frame whose file an entry has taken needs no original, so a circle through it is no fault.
    fn open_mirror_circles(&mut self) {
        let drafts = &mut self.roster.drafts;
        let mut is_seen = vec![false; drafts.len()];
        for start in 0..drafts.len() {
            let (chain, end) = follow_originals(drafts, start, &mut is_seen);
            for frame in chain.into_iter().skip_while(|&frame| frame != end) {
                drafts[frame].mirror = drafts[frame].mirror.filter(|_| matches!(drafts[frame].making, Making::Copy(_)));
            }
        }
    }

    /// The copies and mirrored frames, each after its original. Those in a circle are reported and left out.
    pub(super) fn copy_order(&mut self) -> Vec<usize> {
        self.open_mirror_circles();
        let drafts = &self.roster.drafts;
        let (mut order, mut is_seen) = (Vec::new(), vec![false; drafts.len()]);
        for start in 0..drafts.len() {
            let (chain, at) = follow_originals(drafts, start, &mut is_seen);
            match chain.iter().position(|&frame| frame == at) {
                None => order.extend(chain.into_iter().rev()),
                Some(first) => {
                    let names: Vec<String> = chain[first..]
                        .iter()
                        .take(8)
                        .chain([&at])
                        .map(|&frame| words::quoted(&drafts[frame].name))
                        .collect();
                    let error = Diagnostic::error(
                        Code::Cycle,
                        format!("these frames copy each other in a circle: {}", names.join(" → ")),
                    );
                    let error = error.at(&self.groups[drafts[at].group].span).for_frame(&drafts[at].name);
                    self.report.push(error.with_help("give one of them art of its own"));
                }
            }
        }
        order
    }
}

/// The frames passed on the way from `start` to one that was seen before or has no original, and that one.
fn follow_originals(drafts: &[Draft], start: usize, is_seen: &mut [bool]) -> (Vec<usize>, usize) {
    let (mut chain, mut at) = (Vec::new(), start);
    while let (Some(original), false) = (drafts[at].original(), is_seen[at]) {
        is_seen[at] = true;
        chain.push(at);
        at = original;
    }
    (chain, at)
}
