//! Fits a sheet to the colour table that its spec gives. All pages and variants then have the same indices.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::ArrangedSheet;
use super::index::ColorTable;
use crate::codec::png;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::frames::{Frame, SheetArt, Variant};
use crate::ids::ItemId;
use crate::palette::{GivenTable, MOST_ENTRIES};
use crate::raster::recolor::{Changes, changes};
use crate::raster::{AlphaMode, Image, Rgba, Sprite};

#[derive(Debug)]
pub(super) struct GivenTables {
    entries: Vec<Rgba>,
    /// The first entry that shows each colour.
    indexes: FxHashMap<Rgba, u8>,
    /// The index of every pixel, for the items in which some pixel keeps a later entry.
    own_indexes: FxHashMap<ItemId, Arc<Sprite>>,
    /// The entries in each variant, by its name.
    recolored: FxHashMap<String, Vec<Rgba>>,
}

impl GivenTables {
    pub fn new(sheet: &ArrangedSheet, given: &GivenTable) -> Result<Self, Diagnostic> {
        let mut entries = given.entries.clone();
        let has_gaps = has_gaps(sheet);
        let has_clear = has_gaps || sheet.items.items.iter().any(|item| item.sprite.colors().contains(&Rgba::CLEAR));
        if has_clear && entries.iter().all(|entry| entry.is_visible()) {
            if entries.len() == MOST_ENTRIES {
                return Err(no_room_for_clear(given));
            }
            entries.push(Rgba::CLEAR);
        }
        let mut indexes = FxHashMap::default();
        for (&entry, index) in entries.iter().zip(0..=u8::MAX) {
            indexes.entry(as_pixel(entry)).or_insert(index);
        }
        check_art(&sheet.art, given, &indexes)?;
        let mut recolored = FxHashMap::default();
        for variant in &sheet.art.variants {
            recolored.insert(variant.name.clone(), recolor_entries(&entries, &sheet.art, variant, has_gaps, given)?);
        }
        let mut own_indexes = FxHashMap::default();
        for item in ItemId::all(&sheet.items.items) {
            let Sprite { image, indexes: Some(own), .. } = sheet.sprite(item) else { continue };
            let index_at = |x, y| own.get(x, y).as_index().unwrap_or_else(|| indexes[&image.get(x, y)]);
            own_indexes.insert(item, Sprite::new(Image::from_fn(image.size(), |x, y| Rgba::of_index(index_at(x, y)))));
        }
        Ok(Self { entries, indexes, own_indexes, recolored })
    }

    /// A sprite, and the changes after which the first byte of each of its pixels is the item's index there.
    pub fn indexes_of<'a>(&'a self, sheet: &'a ArrangedSheet, item: ItemId) -> (&'a Sprite, Changes) {
        let sprite = sheet.sprite(item);
        match self.own_indexes.get(&item) {
            Some(own) => (own, Changes::new()),
            None => (sprite, changes(sprite.colors(), |color| Rgba::of_index(self.indexes[&color]))),
        }
    }

    fn gap_index(&self) -> u8 {
        self.indexes.get(&Rgba::CLEAR).copied().unwrap_or(0)
    }

    fn entries_in(&self, variant: Option<&Variant>) -> &[Rgba] {
        variant.and_then(|variant| self.recolored.get(&variant.name)).unwrap_or(&self.entries)
    }

    pub fn table(&self, variant: Option<&Variant>) -> ColorTable {
        ColorTable {
            colors: self.entries_in(variant).to_vec(),
            is_shared: true,
            indexes: self.indexes.clone(),
            gap_index: self.gap_index(),
        }
    }

    /// What a variant does to `colors`. `None` for one that is not baked.
    pub fn changes(&self, variant: &Variant, colors: &[Rgba]) -> Option<Changes> {
        let entries = self.recolored.get(&variant.name)?;
        Some(changes(colors, |color| as_pixel(entries[usize::from(self.indexes[&color])])))
    }

    /// Whether a PNG has a page's table and indices, however they are compressed.
    pub fn page_equals(&self, sheet: &ArrangedSheet, page: usize, variant: Option<&Variant>, file: &[u8]) -> bool {
        let has_indexes = |found: Vec<u8>| {
            let mut wanted = vec![Rgba::of_index(self.gap_index()); found.len()];
            sheet.paint_page(page, AlphaMode::Straight, &|item| self.indexes_of(sheet, item), &mut wanted);
            wanted.into_iter().eq(found.into_iter().map(Rgba::of_index))
        };
        png::size(file).is_ok_and(|size| size == sheet.layout.pages[page])
            && png::color_table(file).is_ok_and(|entries| entries == self.entries_in(variant))
            && png::decode_indexes(file).is_ok_and(has_indexes)
    }
}

/// An invisible entry may have any colour, but an invisible pixel is always [`Rgba::CLEAR`].
fn as_pixel(entry: Rgba) -> Rgba {
    entry.with_alpha(entry.alpha())
}

/// Whether some page has pixels that belong to no frame.
fn has_gaps(sheet: &ArrangedSheet) -> bool {
    let covered: u64 = ItemId::all(&sheet.layout.places).map(|item| sheet.extruded_rect(item).size().area()).sum();
    covered < sheet.layout.pages.iter().map(|page| page.area()).sum()
}

fn no_room_for_clear(given: &GivenTable) -> Diagnostic {
    let file = words::path(&given.path);
    let message = format!("{file} has {MOST_ENTRIES} visible colours, which leaves no entry for clear pixels");
    let help = "remove a colour from it, or make one invisible";
    Diagnostic::error(Code::TooManyColors, message).in_file(&given.path).with_help(help)
}

fn check_art(art: &SheetArt, given: &GivenTable, indexes: &FxHashMap<Rgba, u8>) -> Result<(), Diagnostic> {
    let is_missing = |color: &Rgba| color.is_visible() && !indexes.contains_key(color);
    let wrong: Vec<&Frame> = art.frames.iter().filter(|frame| frame.sprite.colors().iter().any(is_missing)).collect();
    let Some((frame, others)) = wrong.split_first() else { return Ok(()) };
    let image = frame.sprite.image.whole();
    let at = image.pixels().iter().position(is_missing).unwrap_or(0);
    let color = image.pixels()[at];
    let x = at as u32 % image.size().w;
    let y = at as u32 / image.size().w;
    let name = words::quoted(&frame.name);
    let file = words::path(&given.path);
    let mut message = format!("{name} has {color} at ({x}, {y}), which is not in {file}");
    if !others.is_empty() {
        let names: Vec<String> = others.iter().map(|other| words::quoted(&other.name)).collect();
        message += &format!("; it also lacks colours of {}", words::list(&names, 5));
    }
    let help = format!("the nearest is {}; use that, or add the colour to {file}", given.nearest(color));
    let error = Diagnostic::error(Code::InvalidValue, message).with_help(help).for_frame(&frame.name);
    Err(error.in_file(art.file_of(frame).unwrap_or(&given.path)))
}

/// The drawn art decides what each entry becomes. Placeholders follow it, so that they never cause an error.
fn recolor_entries(
    entries: &[Rgba],
    art: &SheetArt,
    variant: &Variant,
    has_gaps: bool,
    given: &GivenTable,
) -> Result<Vec<Rgba>, Diagnostic> {
    // Each colour's result, and the first frame that has it. The gaps are in no frame.
    let mut results: FxHashMap<Rgba, (Rgba, Option<&Frame>)> = FxHashMap::default();
    if has_gaps {
        results.insert(Rgba::CLEAR, (Rgba::CLEAR, None));
    }
    for id in art.frame_ids().filter(|&id| !art.frames[id].is_placeholder) {
        let frame = &art.frames[id];
        let changed: FxHashMap<Rgba, Rgba> = variant.changes(id, frame, frame.sprite.colors()).into_iter().collect();
        for &color in frame.sprite.colors() {
            let result = *changed.get(&color).unwrap_or(&color);
            let first = *results.entry(color).or_insert((result, Some(frame)));
            if first.0 != result {
                return Err(two_results(variant, color, [first, (result, Some(frame))], given));
            }
        }
    }
    let recolored = entries.iter().map(|&entry| {
        let color = as_pixel(entry);
        let result = results.get(&color).map_or_else(|| variant.in_other_frames(color), |&(result, _)| result);
        if result == color { entry } else { result }
    });
    Ok(recolored.collect())
}

fn two_results(variant: &Variant, color: Rgba, results: [(Rgba, Option<&Frame>); 2], given: &GivenTable) -> Diagnostic {
    let [first, second] = results.map(|(result, frame)| match frame {
        Some(frame) => format!("{result} in {}", words::quoted(&frame.name)),
        None => format!("{result} between the frames"),
    });
    let name = words::quoted(&variant.name);
    let file = words::path(&given.path);
    let message = format!("{name} cannot keep the indices of {file}: it makes {color} {first}, but {second}");
    let help = "give one of them a colour of its own, recolour both alike, or use `\"indexed\": true`";
    Diagnostic::error(Code::Conflict, message).in_file(&given.path).with_help(help)
}
