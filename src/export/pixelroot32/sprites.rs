//! Chooses each frame's depth and palette, and packs its pixels as the engine's draw code reads them.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Row;
use super::colors::Inks;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::quoted;
use crate::export::Job;
use crate::layout::UnionFind;
use crate::raster::{Image, Rgba, Size};

/// Entries of the colour table.
type Colors = BTreeSet<u8>;

#[derive(PartialEq, Eq)]
pub(super) struct Sprite {
    pub size: Size,
    pub bpp: u32,
    /// The table's entry for each pixel value from 1.
    pub palette: Vec<u8>,
    /// For each row: one word at 1 bpp, or else bytes.
    pub rows: Vec<Vec<u16>>,
}

pub(super) fn pack(job: &Job<'_>, inks: &Inks, rows: &[Row<'_>]) -> Result<Vec<Sprite>, Diagnostic> {
    let frames = &job.sheet.art.frames;
    let colors: Vec<Colors> = inks.of_frame.iter().map(|entries| entries.values().copied().collect()).collect();
    let on_sheet: Colors = colors.iter().flatten().copied().collect();
    let families = families(job, &colors, rows);
    let mut in_family = vec![Colors::new(); frames.len()];
    colors.iter().zip(&families).for_each(|(own, &family)| in_family[family].extend(own));

    let forced = job.export.options.bpp;
    let mut depths = vec![forced.unwrap_or(1); frames.len()];
    // A family's depth is tried on all its frames, as a greater depth is not always a safe one.
    for bpp in [1, 2].into_iter().filter(|&bpp| forced.is_none_or(|forced| forced == bpp)) {
        for (index, frame) in frames.iter().enumerate() {
            let family = families[index];
            let loss = loss(bpp, frame.sprite.image.size().w, &colors[index], &in_family[family], inks);
            match loss.filter(|_| depths[family] == bpp) {
                Some(loss) if forced.is_some() => {
                    let cause = format!("cannot hold {} at {bpp} bpp: {loss}", quoted(&frame.name));
                    let help = "raise `bpp`, or leave it out to get the least that loses nothing";
                    return Err(job.refuse(&cause, help).for_frame(&frame.name));
                }
                Some(_) => depths[family] = bpp * 2,
                None => {}
            }
        }
    }
    let sprites = frames.iter().enumerate().map(|(index, frame)| {
        let bpp = depths[families[index]];
        // The widest palette that fits, so that sprites share it.
        let shared = [&on_sheet, &in_family[families[index]]].into_iter().find(|colors| colors.len() < 1 << bpp);
        Sprite::new(&frame.sprite.image, bpp, shared.unwrap_or(&colors[index]), &inks.of_frame[index])
    });
    Ok(sprites.collect())
}

/// Why a frame cannot have a depth of 1 or 2.
fn loss(bpp: u32, width: u32, own: &Colors, in_family: &Colors, inks: &Inks) -> Option<String> {
    Some(match bpp {
        _ if own.len() >= 1 << bpp => format!("it has {} colours", own.len()),
        1 if width > 16 => format!("it is {width} pixels wide, and a row holds 16"),
        1 if !own.iter().all(|&entry| inks.is_constant(entry)) => {
            "a team or variant recolours it, and such sprites ignore palette slots".to_owned()
        }
        1 if in_family.len() > 1 => {
            "a frame of the same shape, animation, row or map has another colour, and such sprites hold none".to_owned()
        }
        2 if width.div_ceil(4) % 2 == 1 => {
            format!("at {width} pixels a row is an odd number of bytes, which the engine reads out of bounds")
        }
        _ => return None,
    })
}

/// For each frame, the first of those that must have its depth. An animation, a row or a map is an array of one type,
/// and frames that differ only in their one colour would be identical at 1 bpp.
fn families(job: &Job<'_>, colors: &[Colors], rows: &[Row<'_>]) -> Vec<usize> {
    let art = &job.sheet.art;
    let mut sets = UnionFind::new(art.frames.len());
    for frames in art.anims.iter().map(|anim| &anim.frames).chain(rows.iter().map(|row| &row.frames)) {
        frames.windows(2).for_each(|pair| sets.join(pair[0].index(), pair[1].index()));
    }
    for map in art.autotiles.iter().filter(|map| map.kind.is_some()) {
        map.tiles.windows(2).for_each(|pair| sets.join(pair[0].1.index(), pair[1].1.index()));
    }
    let mut shapes = FxHashMap::default();
    for (index, frame) in art.frames.iter().enumerate().filter(|&(index, _)| colors[index].len() == 1) {
        let image = &frame.sprite.image;
        let shape: Vec<bool> = image.pixels().iter().map(|color| color.is_visible()).collect();
        sets.join(index, *shapes.entry((image.size().w, shape)).or_insert(index));
    }
    (0..art.frames.len()).map(|frame| sets.first(frame)).collect()
}

impl Sprite {
    fn new(image: &Image, bpp: u32, palette: &Colors, entries: &FxHashMap<Rgba, u8>) -> Self {
        let value = |color: &Rgba| entries.get(color).map_or(0, |entry| palette.range(..=entry).count() as u16);
        let pack = |row: &[Rgba]| match bpp {
            // The rightmost pixel is bit 0 here, but the leftmost has the low bits at the other depths.
            1 => vec![row.iter().fold(0, |word, color| word << 1 | value(color))],
            _ => (row.chunks(8 / bpp as usize))
                .map(|pixels| pixels.iter().rev().fold(0, |byte, color| byte << bpp | value(color)))
                .collect(),
        };
        let rows = (0..image.size().h).map(|y| pack(image.row(y))).collect();
        Self { size: image.size(), bpp, palette: palette.iter().copied().collect(), rows }
    }

    pub fn type_name(&self) -> &'static str {
        match self.bpp {
            1 => "gfx::Sprite",
            2 => "gfx::Sprite2bpp",
            _ => "gfx::Sprite4bpp",
        }
    }
}
