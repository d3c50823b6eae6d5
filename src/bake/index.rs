//! The colour tables of indexed pages.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ArrangedSheet;
use crate::codec::png::banded::depth_for;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::frames::Variant;
use crate::ids::ItemId;
use crate::palette::MOST_ENTRIES;
use crate::raster::Rgba;

/// One page's colours in one variant.
#[derive(Clone)]
pub(super) struct ColorTable {
    pub colors: Vec<Rgba>,
    /// Whether `indexes` takes colours as drawn. A variant then differs from the base image only in `colors`,
    /// and can reuse its compressed pixels.
    pub is_shared: bool,
    pub indexes: FxHashMap<Rgba, u8>,
    /// The index of the pixels between the frames.
    pub gap_index: u8,
}

impl ColorTable {
    /// `items` are those of the page. A variant comes with the table of the page's base image.
    pub fn new(
        sheet: &ArrangedSheet,
        page: usize,
        items: &[ItemId],
        variant_and_base: Option<(&Variant, &Self)>,
        file: &str,
    ) -> Result<Self, Diagnostic> {
        let (variant, base) = variant_and_base.unzip();
        if let Some(given) = &sheet.given_tables {
            return Ok(given.table(variant));
        }
        let mut pairs: FxHashSet<_> = items.iter().flat_map(|&item| colors_of(sheet, item, variant)).collect();
        let covered: u64 = items.iter().map(|&item| sheet.extruded_rect(item).size().area()).sum();
        if covered < sheet.layout.pages[page].area() {
            pairs.insert((Rgba::CLEAR, Rgba::CLEAR));
        }
        let mut colors: Vec<Rgba> = pairs.iter().map(|&(_, to)| to).collect();
        // Clear first, so that untouched bytes are clear; then by alpha, which keeps the tRNS chunk short.
        colors.sort_unstable_by_key(|&color| (color.alpha(), color));
        colors.dedup();
        if colors.len() > MOST_ENTRIES {
            return Err(too_many(sheet, items, variant, colors.len(), file));
        }
        let only_recolors =
            |base: &&Self| pairs.len() == base.colors.len() && depth_for(colors.len()) == depth_for(base.colors.len());
        if let Some(base) = base.filter(only_recolors) {
            let becomes: FxHashMap<Rgba, Rgba> = pairs.into_iter().collect();
            return Ok(Self { colors: base.colors.iter().map(|color| becomes[color]).collect(), ..base.clone() });
        }
        Ok(Self {
            indexes: colors.iter().copied().zip(0..=u8::MAX).collect(),
            colors,
            is_shared: variant.is_none(),
            gap_index: 0,
        })
    }
}

/// Each colour of an item, as drawn and in the variant.
pub(super) fn colors_of(sheet: &ArrangedSheet, item: ItemId, variant: Option<&Variant>) -> Vec<(Rgba, Rgba)> {
    let changes: FxHashMap<Rgba, Rgba> = sheet.changes(item, variant).into_iter().collect();
    sheet.sprite(item).colors().iter().map(|color| (*color, *changes.get(color).unwrap_or(color))).collect()
}

fn too_many(
    sheet: &ArrangedSheet,
    items: &[ItemId],
    variant: Option<&Variant>,
    count: usize,
    file: &str,
) -> Diagnostic {
    let colors_in = |&item| colors_of(sheet, item, variant).into_iter().map(|(_, to)| to).collect();
    let per_item: Vec<FxHashSet<Rgba>> = items.iter().map(colors_in).collect();
    let mut uses: FxHashMap<Rgba, usize> = FxHashMap::default();
    for &color in per_item.iter().flatten() {
        *uses.entry(color).or_default() += 1;
    }
    let mut counts = Vec::new();
    for (&item, colors) in items.iter().zip(&per_item) {
        let own = colors.iter().filter(|color| uses[color] == 1).count();
        counts.push((Reverse(own), Reverse(colors.len()), sheet.items.items[item].frame));
    }
    counts.sort_unstable();
    let worst = counts.iter().take(5).map(|&(Reverse(own), Reverse(all), frame)| {
        let name = words::quoted(&sheet.art.frames[frame].name);
        format!("{name} ({}, {} in no other frame)", words::count(all, "colour"), words::number(own))
    });
    let help = format!("reduce the colours of {}; or remove `indexed`", words::list(&worst.collect::<Vec<_>>(), 5));
    let message = format!("{file} has {count} colours, but an indexed PNG holds {MOST_ENTRIES}");
    let error = Diagnostic::error(Code::TooManyColors, message).with_help(help);
    let Some(frame) = counts.first().map(|&(.., frame)| &sheet.art.frames[frame]) else { return error };
    match sheet.art.file_of(frame) {
        Some(file) => error.for_frame(&frame.name).in_file(file),
        None => error.for_frame(&frame.name),
    }
}
