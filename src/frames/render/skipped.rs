//! Finds animated files with art that no frame of the sheet takes.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::recipe::FramePlan;
use crate::ids::{FileId, FrameId};
use crate::raster::Size;
use crate::source::{FileUses, Loader, Pieces};
use crate::spec::{LayerChoice, PieceRequest, Slice};

/// An animated file with frames left over.
#[derive(Debug)]
pub struct SkippedFrames {
    pub file: FileId,
    /// How many frames the file has.
    pub total: usize,
    /// How many of those the sheet uses.
    pub used: usize,
    /// The sheet's frames that take some of the file and leave art behind.
    pub readers: Vec<FrameId>,
}

/// What the sheet takes from one animated file.
#[derive(Default)]
struct TakenFrames {
    total: usize,
    used: FxHashSet<usize>,
    /// Each of the sheet's frames that reads the file, with the layer that does.
    readers: Vec<(FrameId, usize)>,
}

pub(super) fn find(plans: &[FramePlan<'_>], usage: &FileUses, loader: &Loader<'_>) -> Vec<SkippedFrames> {
    let mut by_file: IndexMap<FileId, TakenFrames> = IndexMap::new();
    for id in FrameId::all(plans) {
        for (layer, piece) in plans[id].entry_art().pieces().iter().enumerate() {
            let total = loader.get(piece.file, piece.layers).map_or(0, |image| image.frames.len());
            if total > 1 && !usage[piece.file].is_taken_whole {
                let taken = by_file.entry(piece.file).or_default();
                taken.total = total;
                taken.used.insert(piece.frame);
                taken.readers.push((id, layer));
            }
        }
    }

    let mut all = Vec::new();
    for (file, taken) in by_file.into_iter().filter(|(_, taken)| taken.used.len() < taken.total) {
        let mut readers = Vec::new();
        let mut verdicts = FxHashMap::default();
        for &(id, layer) in &taken.readers {
            let layers = &plans[id].frame.options.layer_choice;
            let (slice, slice_name) = match plans[id].frame.slice(layer) {
                Some(slice @ Slice::Named(name, _)) => (Some(slice), Some(name)),
                _ => (None, None),
            };
            let verdict = verdicts.entry((layers.key(), slice_name));
            if *verdict.or_insert_with(|| leaves_art(file, layers, slice, &taken.used, loader)) {
                readers.push(id);
            }
        }
        if !readers.is_empty() {
            all.push(SkippedFrames { file, total: taken.total, used: taken.used.len(), readers });
        }
    }
    all
}

/// Whether a frame of the file that is not `used` shows anything in these layers and this named slice.
fn leaves_art(
    file: FileId,
    layers: &LayerChoice,
    slice: Option<&Slice>,
    used: &FxHashSet<usize>,
    loader: &Loader<'_>,
) -> bool {
    let Some(Ok(pieces)) =
        Pieces::new(file, PieceRequest { layers, slice, piece_size: Size::default(), transparent: None }, loader)
    else {
        return false;
    };
    let (taken, left): (Vec<_>, Vec<_>) = pieces.iter().partition(|piece| used.contains(&piece.frame));
    // A layer or a slice may stand still while the rest of the file moves.
    let is_part = slice.is_some() || layers.fingerprint != LayerChoice::visible().fingerprint;
    let known: FxHashSet<u128> = taken.iter().filter(|_| is_part).map(|piece| piece.image().fingerprint()).collect();
    let mut images = left.iter().map(|piece| piece.image());
    images.any(|image| image.visible_bounds().is_some() && !known.contains(&image.fingerprint()))
}
