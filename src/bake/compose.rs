//! Paints some rows of a page from the items that cross them.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use xxhash_rust::xxh3::Xxh3;

use super::bleed::UnbledRows;
use super::tags::BandTags;
use super::{ArrangedSheet, Channel};
use crate::ids::ItemId;
use crate::raster::image::colors_where;
use crate::raster::recolor::{Changes, recolor, recolor_and_clear_others};
use crate::raster::{AlphaMode, Rect, Rgba, Size, Sprite};

const MOST_COLORS_FOR_EACH_BAND: usize = 256;

/// Some rows of a page, and the items that decide their pixels.
pub(super) struct BandItems {
    pub rows: Range<u32>,
    /// Its rows, and with bleed also those beside them, whose colours can bleed in.
    painted: Rect,
    alpha: AlphaMode,
    pub items: Vec<ItemId>,
    /// Of all but the colour changes. So one of these serves a page's art, or one companion, but not both.
    unchanged_hash: OnceLock<u128>,
}

/// A band in one variant, or of one companion.
pub(super) struct RecoloredBand<'a> {
    sheet: &'a ArrangedSheet,
    band: &'a BandItems,
    /// For each of the band's items.
    sprites: Vec<(&'a Sprite, Changes)>,
}

impl BandItems {
    /// Cuts a page into bands of the given rows.
    pub fn cut(
        sheet: &ArrangedSheet,
        page: Size,
        items: &[ItemId],
        rows: Vec<Range<u32>>,
        alpha: AlphaMode,
    ) -> Vec<Self> {
        let empty = |rows: Range<u32>| {
            let reach = u32::from(alpha == AlphaMode::Bleed);
            let (top, bottom) = (rows.start.saturating_sub(reach), page.h.min(rows.end + reach));
            Self {
                rows,
                painted: Size::new(page.w, bottom - top).at(0, top),
                alpha,
                items: Vec::new(),
                unchanged_hash: OnceLock::new(),
            }
        };
        let mut bands: Vec<Self> = rows.into_iter().map(empty).collect();
        for &item in items {
            let rect = sheet.extruded_rect(item);
            let first = bands.partition_point(|band| band.painted.bottom() <= rect.y);
            for band in bands[first..].iter_mut().take_while(|band| band.painted.y < rect.bottom()) {
                band.items.push(item);
            }
        }
        bands
    }

    pub fn recolored<'a, 's: 'a>(
        &'a self,
        sheet: &'a ArrangedSheet,
        pixels_of: impl Fn(ItemId) -> (&'s Sprite, Changes),
    ) -> RecoloredBand<'a> {
        RecoloredBand { sheet, band: self, sprites: self.items.iter().map(|&item| pixels_of(item)).collect() }
    }

    pub fn in_channel<'a>(&'a self, sheet: &'a ArrangedSheet, channel: Channel<'_>) -> RecoloredBand<'a> {
        self.recolored(sheet, |item| {
            let sprite = sheet.sprite_in(item, channel);
            let Channel::Art(Some(variant)) = channel else { return (sprite, Changes::new()) };
            let mut colors = Cow::Borrowed(sheet.changeable_colors(item, variant));
            // A painting crosses many bands, and to recolour all its colours for each would grow by the square.
            if colors.len() > MOST_COLORS_FOR_EACH_BAND {
                colors = Cow::Owned(colors_where(&self.part_of(sheet, item, sprite), 0, |_| true));
            }
            (sprite, sheet.changes_to(sheet.items.items[item].frame, Some(variant), &colors))
        })
    }

    /// Each painted row of the page that an item covers, with the item's row there. Extruded rows repeat the nearest.
    fn rows_of(&self, sheet: &ArrangedSheet, item: ItemId) -> (Range<u32>, impl Fn(u32) -> usize + use<>) {
        let (rect, outer) = (sheet.layout.places[item].rect, sheet.extruded_rect(item));
        let covered = outer.y.max(self.painted.y)..outer.bottom().min(self.painted.bottom());
        (covered, move |y| (y.clamp(rect.y, rect.bottom() - 1) - rect.y) as usize)
    }

    /// Those rows of an item's sprite that are painted here.
    fn part_of<'s>(&self, sheet: &ArrangedSheet, item: ItemId, sprite: &'s Sprite) -> Cow<'s, [Rgba]> {
        let (covered, row_at) = self.rows_of(sheet, item);
        sprite.image.rows(row_at(covered.start) as u32..row_at(covered.end - 1) as u32 + 1)
    }
}

impl RecoloredBand<'_> {
    pub fn height(&self) -> usize {
        self.band.rows.len()
    }

    pub fn is_as_drawn(&self) -> bool {
        self.sprites.iter().all(|(_, changes)| changes.is_empty())
    }

    /// Hashes all that decides the pixels, so that equal bands are found without painting them.
    pub fn hash_into(&self, hasher: &mut Xxh3) {
        hasher.update(&self.band.unchanged_hash.get_or_init(|| self.unchanged_hash()).to_le_bytes());
        let mut numbers = Vec::new();
        for ((_, changes), index) in self.sprites.iter().zip(0..) {
            numbers.extend(changes.iter().map(|(from, to)| [index, from.bits(), to.bits()]));
        }
        hasher.update(bytemuck::cast_slice(&numbers));
    }

    fn unchanged_hash(&self) -> u128 {
        let mut hasher = Xxh3::new();
        hasher.update(bytemuck::cast_slice(&[
            self.height() as u32,
            self.sheet.packing.extrude,
            self.band.alpha as u32,
        ]));
        for (&item, (sprite, _)) in self.band.items.iter().zip(&self.sprites) {
            let rect = self.sheet.layout.places[item].rect;
            hasher.update(&sprite.fingerprint.to_le_bytes());
            hasher.update(bytemuck::cast_slice(&[rect.x, rect.y.wrapping_sub(self.band.rows.start)]));
        }
        hasher.digest128()
    }

    /// `None` if the band cannot be spliced from the one as drawn.
    pub fn tags(&self) -> Option<BandTags> {
        BandTags::new(self.sprites.iter().map(|(_, changes)| changes), self.band.alpha)
    }

    /// Paints onto clear rows.
    pub fn paint(&self, mut rows: Vec<&mut [Rgba]>) {
        match self.band.alpha {
            AlphaMode::Straight => self.paint_colors(&mut rows),
            AlphaMode::Bleed => {
                let art = self.unbled(|rows| self.paint_colors(rows));
                self.bleed(&art, &art, &mut rows);
            }
            AlphaMode::Premultiplied => {
                self.paint_colors(&mut rows);
                for pixel in rows.into_iter().flatten() {
                    *pixel = pixel.premultiplied();
                }
            }
        }
    }

    /// Paints each byte's tag onto clear rows, where [`RecoloredBand::paint`] puts the byte.
    pub fn paint_tags(&self, tags: &BandTags, mut rows: Vec<&mut [Rgba]>) {
        let paint = |rows: &mut [&mut [Rgba]]| {
            let mut tagged = Vec::new();
            for ((&item, (sprite, _)), tags) in self.band.items.iter().zip(&self.sprites).zip(&tags.of_items) {
                if !tags.is_empty() {
                    let pixels = self.band.part_of(self.sheet, item, sprite);
                    tagged.resize(pixels.len(), Rgba::CLEAR);
                    recolor_and_clear_others(&pixels, tags, &mut tagged);
                    self.place(item, &tagged, rows);
                }
            }
        };
        if self.band.alpha == AlphaMode::Bleed {
            self.bleed(&self.unbled(|rows| self.paint_colors(rows)), &self.unbled(paint), &mut rows);
        } else {
            paint(&mut rows);
        }
    }

    fn paint_colors(&self, rows: &mut [&mut [Rgba]]) {
        let mut recolored = Vec::new();
        for (&item, (sprite, changes)) in self.band.items.iter().zip(&self.sprites) {
            let part = self.band.part_of(self.sheet, item, sprite);
            let mut pixels = &*part;
            if !changes.is_empty() {
                recolored.resize(pixels.len(), Rgba::CLEAR);
                recolor(pixels, changes, &mut recolored);
                pixels = &recolored;
            }
            self.place(item, pixels, rows);
        }
    }

    fn unbled(&self, paint: impl FnOnce(&mut [&mut [Rgba]])) -> Vec<Rgba> {
        let size = self.band.painted.size();
        let mut pixels = vec![Rgba::CLEAR; size.area() as usize];
        paint(&mut pixels.chunks_exact_mut(size.w as usize).collect::<Vec<_>>());
        pixels
    }

    fn bleed(&self, art: &[Rgba], colors: &[Rgba], rows: &mut [&mut [Rgba]]) {
        let frames = self.band.items.iter().map(|&item| self.sheet.extruded_rect(item));
        UnbledRows { area: self.band.painted, art, colors }.bleed(frames, self.band.rows.start, rows);
    }

    /// `pixels` is as long as [`BandItems::part_of`].
    fn place(&self, item: ItemId, pixels: &[Rgba], rows: &mut [&mut [Rgba]]) {
        let (outer, extrude) = (self.sheet.extruded_rect(item), self.sheet.packing.extrude as usize);
        let ((covered, row_at), width) = (self.band.rows_of(self.sheet, item), outer.w as usize - 2 * extrude);
        let first_row = row_at(covered.start);
        for y in covered {
            let source = &pixels[(row_at(y) - first_row) * width..][..width];
            let row = &mut rows[(y - self.band.painted.y) as usize][outer.x as usize..outer.right() as usize];
            row[extrude..][..width].copy_from_slice(source);
            row[..extrude].fill(source[0]);
            row[extrude + width..].fill(source[width - 1]);
        }
    }
}
