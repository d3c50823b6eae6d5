//! Finds animated files with art that no frame of the sheet takes.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Studio;
use super::plan::Plan;
use super::table::Draft;
use crate::source::pieces::Pieces;
use crate::spec::Slice;

/// An animated file with frames left over.
#[derive(Debug)]
pub struct Skipped {
    /// An index into [`super::SourceIndex::files`].
    pub file: usize,
    /// How many frames the file has.
    pub total: usize,
    /// How many of those the sheet uses.
    pub used: usize,
    /// The sheet's frames that take some of the file and leave art behind.
    pub readers: Vec<usize>,
}

/// What the sheet takes from one animated file.
#[derive(Default)]
struct Usage {
    total: usize,
    used: FxHashSet<usize>,
    /// Each of the sheet's frames that reads the file, with the layer that does.
    readers: Vec<(usize, usize)>,
}

impl Studio<'_> {
    pub(super) fn find_skipped(&self, drafts: &[Draft], plans: &[Plan<'_>]) -> Vec<Skipped> {
        let mut usages: IndexMap<usize, Usage> = IndexMap::new();
        for (frame, (draft, plan)) in drafts.iter().zip(plans).enumerate() {
            for (layer, (file, piece)) in plan.pieces.iter().enumerate() {
                let total =
                    self.library.get(*file, &draft.recipe.layer_choice).map_or(0, |footage| footage.frames.len());
                if total > 1 && !self.whole_files.contains(file) {
                    let usage = usages.entry(*file).or_default();
                    usage.total = total;
                    usage.used.insert(piece.frame);
                    usage.readers.push((frame, layer));
                }
            }
        }

        let mut all = Vec::new();
        for (file, usage) in usages.into_iter().filter(|(_, usage)| usage.used.len() < usage.total) {
            let (mut readers, mut verdicts) = (Vec::new(), FxHashMap::default());
            for &(frame, layer) in &usage.readers {
                let draft = &drafts[frame];
                let slice = draft.slice(layer);
                let slice_name = if let Some(Slice::Named(name, _)) = slice { Some(name) } else { None };
                let view = (&draft.recipe.layer_choice.key, slice_name);
                if *verdicts.entry(view).or_insert_with(|| self.leaves_art(file, draft, slice, &usage.used)) {
                    readers.push(frame);
                }
            }
            if !readers.is_empty() {
                all.push(Skipped { file, total: usage.total, used: usage.used.len(), readers });
            }
        }
        all
    }

    /// Whether a frame of the file that is not `used` shows anything in the layers and the named slice that `draft` reads.
    fn leaves_art(&self, file: usize, draft: &Draft, slice: Option<&Slice>, used: &FxHashSet<usize>) -> bool {
        let (layers, slice) = (&draft.recipe.layer_choice, slice.filter(|slice| matches!(slice, Slice::Named(..))));
        let Some(footage) = self.library.get(file, layers) else { return false };
        let Ok(pieces) = Pieces::new(footage, slice, self.cell, &self.sources.files[file].path) else { return false };
        let (taken, left): (Vec<_>, Vec<_>) =
            (0..pieces.count()).filter_map(|index| pieces.get(index)).partition(|piece| used.contains(&piece.frame));
        // A layer or a slice may stand still while the rest of the file moves.
        let is_part = slice.is_some() || !layers.key.is_empty();
        let known: FxHashSet<u128> =
            taken.iter().filter(|_| is_part).map(|piece| piece.image().fingerprint()).collect();
        left.iter()
            .map(|piece| piece.image())
            .any(|image| image.visible_bounds().is_some() && !known.contains(&image.fingerprint()))
    }
}
