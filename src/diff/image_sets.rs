//! Compares teams, variants and companions: the images that have the layout of the base sheet.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bands::PagesToCompare;
use super::pages::{PageChange, PageComparer};
use super::pixels::{ColorChanges, FramePair, Repaint};
use super::{BothPages, Change, ImageSet, Snapshot};
use crate::diagnostic::{Diagnostic, words};
use crate::frames::FLAT_NORMAL;
use crate::parallel;
use crate::raster::Rgba;

#[derive(Debug)]
pub struct ImageSetChange {
    pub change: Change,
    /// The frames that differ in it. If only one side has it, those to which it gives pixels of its own.
    pub frames: Vec<Change>,
}

/// The base sheets, which are compared first.
pub(super) struct BaseSheets<'a, 'sheet> {
    pub sides: [&'a Snapshot<'sheet>; 2],
    pub pairs: &'a [FramePair<'a>],
    /// They have at least the frames that changed, and all if only one side has some set.
    pub pages: &'a BothPages,
    pub page_comparer: &'a PageComparer<'a, 'sheet>,
    /// The frames that differ on them.
    pub changed: &'a FxHashSet<&'a str>,
}

impl<'a, 'sheet> BaseSheets<'a, 'sheet> {
    /// Compares each set that `list` gives for either side. What differs outside the frames goes to `page_changes`.
    pub fn compare_sets(
        &self,
        list: impl Fn(&'a Snapshot<'sheet>) -> Vec<ImageSet<'a>>,
        page_changes: &mut Vec<PageChange>,
    ) -> Result<Vec<ImageSetChange>, Diagnostic> {
        let sets: IndexSet<ImageSet<'a>> = self.sides.into_iter().rev().flat_map(list).collect();
        let mut changes = Vec::new();
        // One at a time: each may hold two whole sheets in memory.
        for set in sets {
            let (change, of_pages) = self.compare(set)?;
            changes.extend(change);
            page_changes.extend(of_pages);
        }
        Ok(changes)
    }

    fn compare(&self, set: ImageSet<'_>) -> Result<(Option<ImageSetChange>, Vec<PageChange>), Diagnostic> {
        let change = |detail: String, frames| {
            Some(ImageSetChange { change: Change { name: set.name().to_owned(), detail }, frames })
        };
        if let Some(lacking) = self.sides.iter().position(|side| !side.has(set)) {
            let detail = ["added", "removed"][lacking].to_owned();
            return Ok((change(detail, self.frames_with_own_pixels(set, 1 - lacking)), Vec::new()));
        }
        let loaded = PagesToCompare::load(self.sides, set, self.pairs, |name| self.changed.contains(name))?;
        let found =
            parallel::map(&loaded.pairs, |&pair| Some((pair.name, self.compare_frame(pair, set, &loaded.pages)?)));
        let found: Vec<(&str, ColorChanges)> = found.into_iter().flatten().collect();
        let page_changes = self.page_comparer.compare(set, &loaded);
        if found.is_empty() {
            return Ok((None, page_changes));
        }
        let amount = words::count(found.len(), "frame");
        let detail = if let ImageSet::Companion(_) = set {
            let names: Vec<&str> = found.iter().map(|&(name, _)| name).collect();
            format!("{amount} repainted: {}", words::list(&names, 3))
        } else {
            format!("{} in {amount}", describe_colors(found.iter().flat_map(|(_, colors)| &colors.first)))
        };
        let frames = found.into_iter().map(|(name, colors)| Change {
            name: name.to_owned(),
            detail: format!("{} px", words::number(colors.pixels)),
        });
        Ok((change(detail, frames.collect()), page_changes))
    }

    fn compare_frame(&self, pair: FramePair<'_>, set: ImageSet<'_>, pages: &BothPages) -> Option<ColorChanges> {
        if matches!(set, ImageSet::Variant(_)) && self.changed.contains(pair.name) {
            return Some(self.recolored_differently(pair, pages)).filter(|colors| colors.pixels > 0);
        }
        Repaint::between(pair, pages).filter(|found| !found.is_canvas_only()).map(|found| found.colors)
    }

    /// A repainted frame differs in every variant. So this asks what became of the colours that it has on both sides.
    fn recolored_differently(&self, pair: FramePair<'_>, pages: &BothPages) -> ColorChanges {
        let [old_base, new_base] = pair.cut(self.pages);
        let [old, new] = pair.cut(pages);
        // A copy that was painted by hand can turn one colour into several.
        let old_swaps: FxHashSet<(&Rgba, &Rgba)> = old_base.pixels().iter().zip(old.pixels()).collect();
        let old_color_of: FxHashMap<&Rgba, &Rgba> = old_base.pixels().iter().zip(old.pixels()).rev().collect();
        let new_swaps = new_base.pixels().iter().zip(new.pixels()).filter(|swap| !old_swaps.contains(swap));
        new_swaps.filter_map(|(base, &now)| Some((**old_color_of.get(base)?, now))).collect()
    }

    /// They are only examples to look at, so an image that cannot be read gives none.
    fn frames_with_own_pixels(&self, set: ImageSet<'_>, side: usize) -> Vec<Change> {
        if self.pairs.is_empty() {
            return Vec::new();
        }
        let Ok(pages) = self.sides[side].pages(set) else { return Vec::new() };
        let describe = |pair: &FramePair<'_>| {
            let frame = [pair.old, pair.new][side];
            let own = pages[frame.page].cropped(frame.rect);
            let has_own = match set {
                ImageSet::Companion(_) => own.pixels().iter().any(|&pixel| pixel.is_visible() && pixel != FLAT_NORMAL),
                _ => own != self.pages[side][frame.page].cropped(frame.rect),
            };
            has_own.then(|| Change { name: pair.name.to_owned(), detail: frame.whole().size().to_string() })
        };
        parallel::map(self.pairs, describe).into_iter().flatten().collect()
    }
}

fn describe_colors<'a>(changes: impl Iterator<Item = &'a (Rgba, Rgba)>) -> String {
    let changes: IndexSet<_> = changes.collect();
    let mut colors: Vec<String> = changes.iter().take(4).map(|(from, to)| format!("{from} → {to}")).collect();
    if changes.len() > 4 {
        colors.push("others".to_owned());
    }
    words::list(&colors, 5)
}
