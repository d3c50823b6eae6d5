//! Compares two sheets exactly, by frame name, and shows the result.

mod html;
mod metadata;
pub mod picture;
mod pixels;
mod snapshot;
mod summary;

use rayon::prelude::*;

pub use html::{html, is_html};
pub use picture::{is_picture, picture};
pub use pixels::Repaint;
pub use snapshot::{ReadFile, Snapshot, atlas_of_cells};
pub use summary::{Section, SectionItem, Tone, is_report, markdown, report};

use crate::diagnostic::{Diagnostic, words};
use crate::raster::{Image, Rgba};

/// Two sheets, and what differs between them.
pub struct Comparison<'a> {
    /// Names the sheet. It is users' text.
    pub title: String,
    /// Its name, if it is one of the `sheets` of a spec.
    pub sheet: Option<String>,
    pub old: Snapshot<'a>,
    pub new: Snapshot<'a>,
    pub diff: Diff,
}

/// Each list is in the order of the new atlas. What was removed comes last, in the order of the old atlas.
#[derive(Debug, Default)]
pub struct Diff {
    pub added: Vec<String>,
    pub removed: Vec<String>,
    /// The same pixels in a new place.
    pub moved: Vec<String>,
    /// Frames whose pixels differ on the base sheet.
    pub repainted: Vec<Repaint>,
    /// Frames whose pivot differs.
    pub pivots: Vec<Change>,
    /// Frames whose nine-slice or content differs.
    pub geometry: Vec<Change>,
    /// Animations whose frames or timing differ.
    pub anims: Vec<Change>,
    /// Animations that play a repainted frame.
    pub affected_anims: Vec<String>,
    pub autotiles: Vec<Change>,
    pub variants: Vec<VariantChange>,
}

#[derive(Debug)]
pub struct Change {
    pub name: String,
    /// In words: `added`, `removed`, `8 → 12 fps`. It may hold users' text.
    pub detail: String,
}

#[derive(Debug)]
pub struct VariantChange {
    pub change: Change,
    /// Frames that are equal on the base sheets, but not on this variant's. Empty if only one side has it.
    pub frames: Vec<Repaint>,
}

/// The decoded pages of both sheets, for one team or variant. A sheet that lacks the variant has no pages.
struct BothPages {
    old: Vec<Image>,
    new: Vec<Image>,
}

impl<'a> Comparison<'a> {
    pub fn new(title: String, old: Snapshot<'a>, new: Snapshot<'a>) -> Result<Self, Diagnostic> {
        Ok(Self { title, sheet: None, diff: Diff::between(&old, &new)?, old, new })
    }

    fn pages(&self, variant: Option<&str>) -> Result<BothPages, Diagnostic> {
        let load = |side: &Snapshot<'_>| {
            if variant.is_none_or(|name| side.has_variant(name)) { side.pages(variant) } else { Ok(Vec::new()) }
        };
        Ok(BothPages { old: load(&self.old)?, new: load(&self.new)? })
    }

    /// A frame at its full size, before and after, on each side that has it.
    fn cut(&self, name: &str, pages: &BothPages) -> [Option<Image>; 2] {
        [(&self.old, &pages.old), (&self.new, &pages.new)]
            .map(|(side, pages)| side.atlas.frames.get(name).map(|frame| frame.cut_from(&pages[frame.page])))
    }
}

impl Diff {
    fn between(old: &Snapshot<'_>, new: &Snapshot<'_>) -> Result<Self, Diagnostic> {
        let missing_from = |from: &Snapshot<'_>, other: &Snapshot<'_>| {
            from.atlas.frames.keys().filter(|name| !other.atlas.frames.contains_key(*name)).cloned().collect()
        };
        let pairs = pixels::pairs(&old.atlas, &new.atlas);
        let (repainted, same) = pixels::compare(&pairs, old, new, None)?;
        Ok(Self {
            added: missing_from(new, old),
            removed: missing_from(old, new),
            moved: same.iter().filter(|pair| pair.has_moved()).map(|pair| pair.name.to_owned()).collect(),
            pivots: metadata::pivots(&pairs),
            geometry: metadata::geometry(&pairs),
            anims: metadata::anims(&old.atlas, &new.atlas),
            affected_anims: metadata::anims_that_play(&new.atlas, &repainted),
            autotiles: metadata::autotiles(&old.atlas, &new.atlas),
            variants: compare_variants(&same, old, new)?,
            repainted,
        })
    }

    pub fn is_empty(&self) -> bool {
        [&self.added, &self.removed, &self.moved].iter().all(|names| names.is_empty())
            && [&self.pivots, &self.geometry, &self.anims, &self.autotiles].iter().all(|changes| changes.is_empty())
            && self.repainted.is_empty()
            && self.variants.is_empty()
    }
}

fn compare_variants(
    same: &[pixels::FramePair<'_>],
    old: &Snapshot<'_>,
    new: &Snapshot<'_>,
) -> Result<Vec<VariantChange>, Diagnostic> {
    let change =
        |name: &str, detail: String, frames| VariantChange { change: Change { name: name.to_owned(), detail }, frames };
    let compare = |&name: &&str| {
        if !old.has_variant(name) {
            return Ok(Some(change(name, "added".to_owned(), Vec::new())));
        }
        let (frames, _) = pixels::compare(same, old, new, Some(name))?;
        Ok((!frames.is_empty()).then(|| change(name, describe_recoloring(&frames), frames)))
    };
    let names: Vec<&str> = new.atlas.variants().collect();
    let mut changes = Vec::new();
    // Two at a time: each holds two whole sheets in memory.
    for two in names.chunks(2) {
        for found in two.par_iter().map(compare).collect::<Vec<Result<_, Diagnostic>>>() {
            changes.extend(found?);
        }
    }
    let gone = old.atlas.variants().filter(|name| !names.contains(name));
    changes.extend(gone.map(|name| change(name, "removed".to_owned(), Vec::new())));
    Ok(changes)
}

fn describe_recoloring(frames: &[Repaint]) -> String {
    let pairs: indexmap::IndexSet<(Rgba, Rgba)> =
        frames.iter().flat_map(|frame| frame.colors.iter().copied()).collect();
    let mut colors: Vec<String> = pairs.iter().take(4).map(|(from, to)| format!("{from} → {to}")).collect();
    if pairs.len() > 4 {
        colors.push("others".to_owned());
    }
    format!("{} in {}", words::list(&colors, 5), words::count(frames.len(), "frame"))
}
