//! Compares two sheets exactly, by frame name, and shows the result.

mod bands;
mod card_groups;
mod cards;
mod excerpt;
mod html;
mod image_sets;
mod markdown;
mod metadata;
mod pages;
pub mod picture;
mod pixels;
mod scene;
mod shifts;
mod snapshot;
mod stale;
mod stored;
mod summary;
mod tiles;

use rustc_hash::FxHashSet;

pub use html::{html, is_page_of_diff};
pub use markdown::{is_report_of_run, markdown, title_of_report};
pub use picture::picture;
pub use snapshot::Snapshot;
pub use stale::{RepackAdvice, StaleSheet};
pub use stored::{StoredSheet, is_null_device, pair_stored};
pub use summary::{Section, SectionItem, Tone};

use crate::diagnostic::Diagnostic;
use crate::parallel;
use crate::raster::{AlphaMode, Image};
use bands::PagesToCompare;
use image_sets::{BaseSheets, ImageSetChange};
use pages::{PageChange, PageComparer};
use pixels::Repaint;
use snapshot::ImageSet;
use tiles::TileChange;

/// Two sheets, and what differs between them.
pub struct Comparison<'a> {
    /// Names the sheet. It is users' text.
    pub title: String,
    /// Its name, if it is one of the `sheets` of a spec.
    pub sheet: Option<String>,
    pub old: Snapshot<'a>,
    pub new: Snapshot<'a>,
    pub diff: Diff,
    /// In a report of `check`.
    pub stale: Option<StaleSheet>,
}

/// Each list is in the order of the new atlas. What was removed comes last, in the order of the old atlas.
#[derive(Debug, Default)]
pub struct Diff {
    pub added: Vec<String>,
    pub removed: Vec<String>,
    /// The same pixels in a new place.
    pub moved: Vec<String>,
    /// Frames whose pixels or size differ on the base sheet.
    pub changed: Vec<Repaint>,
    /// Frames whose pivot differs.
    pub pivots: Vec<Change>,
    /// Frames whose nine-slice, content, boxes, points or data differ.
    pub geometry: Vec<Change>,
    /// Animations whose frames, timing, events or data differ.
    pub anims: Vec<Change>,
    /// Animations that play a repainted frame.
    pub affected_anims: Vec<String>,
    /// Animations in which a new pivot or canvas moves the art.
    pub shifted_anims: Vec<Change>,
    pub autotiles: Vec<Change>,
    /// The tiles of autotile maps that are repainted, or are now another frame.
    pub tiles: Vec<TileChange>,
    pub variants: Vec<ImageSetChange>,
    pub companions: Vec<ImageSetChange>,
    pub pages: Vec<PageChange>,
    /// Settings that change how a game must draw the sheet.
    pub settings: Vec<Change>,
}

#[derive(Debug)]
pub struct Change {
    pub name: String,
    /// In words: `added`, `removed`, `8 → 12 fps`. It may hold users' text.
    pub detail: String,
}

/// The decoded pages of one [`ImageSet`], before and after. A sheet that lacks the set has no pages.
type BothPages = [Vec<Image>; 2];

impl<'a> Comparison<'a> {
    pub fn new(title: String, mut old: Snapshot<'a>, mut new: Snapshot<'a>) -> Result<Self, Diagnostic> {
        let is_premultiplied = [&old, &new].iter().any(|side| side.atlas.alpha == AlphaMode::Premultiplied);
        (old.rounds_colors, new.rounds_colors) = (is_premultiplied, is_premultiplied);
        Ok(Self { title, sheet: None, stale: None, diff: Diff::between([&old, &new])?, old, new })
    }

    fn sides(&self) -> [&Snapshot<'a>; 2] {
        [&self.old, &self.new]
    }
}

fn load_both([old, new]: [&Snapshot<'_>; 2], set: ImageSet<'_>) -> Result<BothPages, Diagnostic> {
    let (old, new) = parallel::join(|| old.pages(set), || new.pages(set));
    Ok([old?, new?])
}

impl Diff {
    fn between(sides: [&Snapshot<'_>; 2]) -> Result<Self, Diagnostic> {
        let [old, new] = sides.map(|side| &*side.atlas);
        let [removed, added] = [[old, new], [new, old]]
            .map(|[own, other]| own.frames.keys().filter(|name| !other.frames.contains_key(*name)).cloned().collect());
        let pairs = pixels::pairs(old, new);
        // A set that only one side has is compared with the base sheet, and a map's kind is told from all its tiles.
        let [old_sets, new_sets] =
            sides.map(|side| FxHashSet::from_iter([side.variants(), side.companions()].concat()));
        let needs_all = old_sets != new_sets;
        let tiles: FxHashSet<&str> = new.autotiles.values().flat_map(|map| map.values()).map(String::as_str).collect();
        let loaded = PagesToCompare::load(sides, ImageSet::Base, &pairs, |name| needs_all || tiles.contains(name))?;
        let pages = &loaded.pages;
        let changed = pixels::compare(&loaded.pairs, pages);
        let changed_names: FxHashSet<&str> = changed.iter().map(|frame| frame.name.as_str()).collect();
        let repainted: FxHashSet<&str> =
            changed.iter().filter(|frame| !frame.is_canvas_only()).map(|frame| frame.name.as_str()).collect();
        let has_places = sides.iter().all(|side| side.has_places);
        let moved = pairs.iter().filter(|pair| has_places && pair.has_moved() && !changed_names.contains(pair.name));

        let page_comparer = &PageComparer::new(sides);
        let base = BaseSheets { sides, pairs: &pairs, pages, page_comparer, changed: &changed_names };
        let mut page_changes = page_comparer.compare(ImageSet::Base, &loaded);
        let variants = base.compare_sets(Snapshot::variants, &mut page_changes)?;
        let companions = base.compare_sets(Snapshot::companions, &mut page_changes)?;
        Ok(Self {
            added,
            removed,
            moved: moved.map(|pair| pair.name.to_owned()).collect(),
            pivots: metadata::pivots(&pairs),
            geometry: metadata::geometry(&pairs),
            anims: metadata::anims(old, new),
            affected_anims: metadata::anims_that_play(new, &repainted),
            shifted_anims: shifts::shifted_anims([old, new], &pairs, &changed),
            autotiles: metadata::autotiles(old, new),
            tiles: tiles::compare([old, new], &changed_names, &pages[1]),
            variants,
            companions,
            pages: page_changes,
            settings: metadata::settings(sides),
            changed,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.sections().is_empty()
    }

    fn repainted(&self) -> impl Iterator<Item = &Repaint> {
        self.changed.iter().filter(|frame| !frame.is_canvas_only())
    }

    /// The same art on a canvas of another size.
    fn new_canvases(&self) -> impl Iterator<Item = &Repaint> {
        self.changed.iter().filter(|frame| frame.is_canvas_only())
    }
}
