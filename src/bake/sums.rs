//! The fingerprints of a page's images. One pass over the art serves all the variants, so none is ever painted.

use rustc_hash::FxHashMap;

use super::{ArrangedSheet, Channel};
use crate::cache::{Cache, key_of};
use crate::fingerprint::{Fingerprint, color_value, column_weights, row_sum, row_weight};
use crate::frames::Variant;
use crate::ids::{FrameId, ItemId};
use crate::parallel;
use crate::raster::recolor::ChangeableColors;
use crate::raster::{AlphaMode, Rgba, Size};

pub(super) struct PageSums<'a> {
    sheet: &'a ArrangedSheet,
    size: Size,
    is_premultiplied: bool,
    sums: Sums,
}

/// The sums that `watch` keeps for its next build, each for a few items in their places.
pub type SumCache = Cache<Sums>;

#[derive(Clone, Debug, Default)]
pub struct Sums {
    /// As in [`Fingerprint::of_sum`].
    as_drawn: u64,
    /// For frames that every variant treats alike, by the first of them: the colours that a variant may change, each
    /// with the summed weight of its pixels.
    weights: FxHashMap<FrameId, FxHashMap<Rgba, u64>>,
}

impl<'a> PageSums<'a> {
    /// Of the art, or of the companion with this index.
    pub fn new(sheet: &'a ArrangedSheet, page: usize, items: &[ItemId], companion: Option<usize>) -> Self {
        let size = sheet.layout.pages[page];
        let channel = companion.map_or(Channel::Art(None), Channel::Companion);
        let is_premultiplied = sheet.alpha_of(channel) == AlphaMode::Premultiplied;
        let changeable = if companion.is_some() { ChangeableColors::default() } else { sheet.changeable };
        let columns = column_weights(size.w);
        let rows: Vec<u64> = (0..size.h).map(row_weight).collect();

        let add_item = |mut sums: Sums, &item: &ItemId| {
            let sprite = sheet.sprite_in(item, channel);
            let rect = sheet.layout.places[item].rect;
            let columns = with_extrusion(&columns, rect.x, rect.w, sheet.packing.extrude);
            let rows = with_extrusion(&rows, rect.y, rect.h, sheet.packing.extrude);
            for (y, row_weight) in (0..).zip(&rows) {
                let row = &*sprite.image.rows(y..y + 1);
                let sum = if is_premultiplied {
                    row_sum(&Vec::from_iter(row.iter().map(|pixel| pixel.premultiplied())), &columns)
                } else {
                    row_sum(row, &columns)
                };
                sums.as_drawn = sums.as_drawn.wrapping_add(sum.wrapping_mul(*row_weight));
            }
            if changeable == ChangeableColors::default() || sprite.colors_among(changeable).is_empty() {
                return sums;
            }
            let weights = sums.weights.entry(sheet.recolored_like[sheet.items.items[item].frame]).or_default();
            for (y, row_weight) in (0..).zip(&rows) {
                let row = &*sprite.image.rows(y..y + 1);
                for (&pixel, column_weight) in row.iter().zip(&columns) {
                    if changeable.contains(pixel) {
                        add(weights.entry(pixel).or_default(), column_weight.wrapping_mul(*row_weight));
                    }
                }
            }
            sums
        };
        let inputs_of = |&item: &ItemId| {
            let like = sheet.recolored_like[sheet.items.items[item].frame];
            (sheet.sprite_in(item, channel).fingerprint, sheet.layout.places[item].rect, like)
        };
        let parts = parallel::map(items.chunks(256), |some| {
            let key = || {
                key_of(&(
                    Vec::from_iter(some.iter().map(inputs_of)),
                    sheet.packing.extrude,
                    is_premultiplied,
                    changeable,
                ))
            };
            sheet.kept_sums.get_or(key, || some.iter().fold(Sums::default(), add_item))
        });
        let sums = parts.into_iter().fold(Sums::default(), Sums::joined);
        Self { sheet, size, is_premultiplied, sums }
    }

    pub fn fingerprint(&self, variant: Option<&Variant>) -> Fingerprint {
        let value = |color: Rgba| color_value(if self.is_premultiplied { color.premultiplied() } else { color });
        let mut sum = self.sums.as_drawn;
        for (&frame, weights) in &self.sums.weights {
            for (from, to) in self.sheet.changes_to(frame, variant, &Vec::from_iter(weights.keys().copied())) {
                add(&mut sum, value(to).wrapping_sub(value(from)).wrapping_mul(weights[&from]));
            }
        }
        Fingerprint::of_sum(self.size, sum)
    }
}

impl Sums {
    fn joined(mut self, other: Self) -> Self {
        add(&mut self.as_drawn, other.as_drawn);
        for (frame, weights) in other.weights {
            let own = self.weights.entry(frame).or_default();
            for (color, weight) in weights {
                add(own.entry(color).or_default(), weight);
            }
        }
        self
    }
}

/// The weights of an item's columns or rows. An edge pixel also stands for the extruded pixels that repeat it.
fn with_extrusion(of_page: &[u64], start: u32, length: u32, extrude: u32) -> Vec<u64> {
    let (start, end) = (start as usize, (start + length) as usize);
    let mut weights = of_page[start..end].to_vec();
    for step in 0..extrude as usize {
        add(&mut weights[0], of_page[start - 1 - step]);
        add(&mut weights[end - start - 1], of_page[end + step]);
    }
    weights
}

fn add(sum: &mut u64, part: u64) {
    *sum = sum.wrapping_add(part);
}
