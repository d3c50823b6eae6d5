//! The colour tables of indexed pages.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Sheet;
use crate::codec::png::banded::depth_for;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::frames::Variant;
use crate::ids::ItemId;
use crate::raster::Rgba;

const MOST_COLORS: usize = 256;

/// One page's colours in one look.
#[derive(Clone)]
pub(super) struct Table {
    pub colors: Vec<Rgba>,
    /// Whether `indexes` takes colours as drawn. The look then lies wholly in `colors`, and the base
    /// sheet's compressed pixels serve it as they are.
    pub is_shared: bool,
    pub indexes: FxHashMap<Rgba, u8>,
}

impl Table {
    /// `items` are those of the page. `base` is the page's table as drawn, for any look but that.
    pub fn new(
        sheet: &Sheet,
        page: usize,
        items: &[ItemId],
        look: Option<(&Variant, &Self)>,
        file: &str,
    ) -> Result<Self, Diagnostic> {
        let mut pairs: FxHashSet<(Rgba, Rgba)> =
            items.iter().flat_map(|&item| colors_of(sheet, item, look.map(|look| look.0))).collect();
        let covered: u64 = items.iter().map(|&item| sheet.footprint(item).size().area()).sum();
        if covered < sheet.layout.pages[page].area() {
            pairs.insert((Rgba::CLEAR, Rgba::CLEAR));
        }
        let mut colors: Vec<Rgba> = pairs.iter().map(|pair| pair.1).collect();
        // Clear first, so that untouched bytes are clear; then by alpha, which keeps the tRNS chunk short.
        colors.sort_unstable_by_key(|&color| (color.alpha(), color));
        colors.dedup();
        if colors.len() > MOST_COLORS {
            return Err(too_many(sheet, items, look.map(|look| look.0), colors.len(), file));
        }
        let only_recolors =
            |base: &&Self| pairs.len() == base.colors.len() && depth_for(colors.len()) == depth_for(base.colors.len());
        Ok(match look.map(|look| look.1).filter(only_recolors) {
            Some(base) => {
                let becomes: FxHashMap<Rgba, Rgba> = pairs.into_iter().collect();
                Self { colors: base.colors.iter().map(|color| becomes[color]).collect(), ..base.clone() }
            }
            None => {
                Self { indexes: colors.iter().copied().zip(0..=u8::MAX).collect(), colors, is_shared: look.is_none() }
            }
        })
    }
}

/// Each colour of an item, as drawn and in the look.
pub(super) fn colors_of(sheet: &Sheet, item: ItemId, look: Option<&Variant>) -> Vec<(Rgba, Rgba)> {
    let changes: FxHashMap<Rgba, Rgba> = sheet.changes(item, look).into_iter().collect();
    sheet.items.items[item].sprite.colors().iter().map(|color| (*color, *changes.get(color).unwrap_or(color))).collect()
}

fn too_many(sheet: &Sheet, items: &[ItemId], look: Option<&Variant>, count: usize, file: &str) -> Diagnostic {
    let per_item: Vec<FxHashSet<Rgba>> =
        items.iter().map(|&item| colors_of(sheet, item, look).into_iter().map(|pair| pair.1).collect()).collect();
    let mut holders: FxHashMap<Rgba, usize> = FxHashMap::default();
    per_item.iter().flatten().for_each(|&color| *holders.entry(color).or_default() += 1);
    let counts = items.iter().zip(&per_item).map(|(&item, colors)| {
        (
            Reverse(colors.iter().filter(|color| holders[color] == 1).count()),
            Reverse(colors.len()),
            sheet.items.items[item].frame,
        )
    });
    let mut counts: Vec<_> = counts.collect();
    counts.sort_unstable();
    let worst = counts.iter().take(5).map(|&(Reverse(own), Reverse(all), frame)| {
        format!(
            "{} ({}, {} in no other frame)",
            words::quoted(&sheet.art.frames[frame].name),
            words::count(all, "colour"),
            words::number(own)
        )
    });
    let help = format!("reduce the colours of {}; or remove `indexed`", words::list(&worst.collect::<Vec<_>>(), 5));
    let error = Diagnostic::error(
        Code::TooManyColors,
        format!("{file} has {count} colours, but an indexed PNG holds {MOST_COLORS}"),
    )
    .with_help(help);
    match counts.first().map(|worst| &sheet.art.frames[worst.2]) {
        Some(frame) => sheet.art.file_of(frame).into_iter().fold(error.for_frame(&frame.name), Diagnostic::in_file),
        None => error,
    }
}
