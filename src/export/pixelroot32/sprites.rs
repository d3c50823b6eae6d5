//! Chooses each frame's depth and palette, and packs its pixels as the engine's draw code reads them.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::colors::ColorTable;
use crate::bake::Channel;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::quoted;
use crate::export::ExportContext;
use crate::ids::FrameId;
use crate::layout::UnionFind;
use crate::raster::{Image, Rgba, Size};

/// Entries of the colour table.
type EntrySet = BTreeSet<u8>;

#[derive(PartialEq, Eq)]
pub(super) struct PackedSprite {
    pub size: Size,
    pub bpp: u32,
    /// The table's entry for each pixel value from 1.
    pub palette: Vec<u8>,
    /// For each row: one word at 1 bpp, or else bytes.
    pub rows: Vec<Vec<u16>>,
}

/// `forced` is the `bpp` option, and `rows` has the frames of each row.
pub(super) fn pack(
    cx: &ExportContext<'_>,
    forced: Option<u32>,
    table: &ColorTable,
    rows: &[&[FrameId]],
) -> Result<Vec<PackedSprite>, Diagnostic> {
    let colors: Vec<EntrySet> = table.of_frame.iter().map(|entries| entries.values().copied().collect()).collect();
    let on_sheet: EntrySet = colors.iter().flatten().copied().collect();
    let depth_groups = depth_groups(cx, &colors, rows);
    let mut in_group = vec![EntrySet::new(); colors.len()];
    for (own, &group) in colors.iter().zip(&depth_groups) {
        in_group[group].extend(own);
    }

    let mut depths = vec![forced.unwrap_or(1); colors.len()];
    // Each depth is tried on every frame of a group, because a frame that fits 1 bpp may not fit 2.
    for bpp in [1, 2].into_iter().filter(|&bpp| forced.is_none_or(|forced| forced == bpp)) {
        for (index, frame) in cx.sheet.frames().enumerate() {
            let group = depth_groups[index];
            let obstacle = obstacle(bpp, frame.place.whole().w, &colors[index], &in_group[group], table);
            match obstacle.filter(|_| depths[group] == bpp) {
                Some(obstacle) if forced.is_some() => {
                    let cause = format!("cannot hold {} at {bpp} bpp: {obstacle}", quoted(frame.name));
                    let help = "raise `bpp`, or leave it out to get the least that loses nothing";
                    return Err(cx.refuse(&cause, help).for_frame(frame.name));
                }
                Some(_) => depths[group] = bpp * 2,
                None => {}
            }
        }
    }
    let sprites = cx.sheet.frames().enumerate().map(|(index, frame)| {
        let bpp = depths[depth_groups[index]];
        // The widest palette that fits, so that sprites share it.
        let shared = [&on_sheet, &in_group[depth_groups[index]]].into_iter().find(|colors| colors.len() < 1 << bpp);
        let image = cx.sheet.frame_pixels(frame.id, Channel::Art(None));
        PackedSprite::new(&image, bpp, shared.unwrap_or(&colors[index]), &table.of_frame[index])
    });
    Ok(sprites.collect())
}

/// Why a frame cannot have a depth of 1 or 2.
fn obstacle(bpp: u32, width: u32, own: &EntrySet, in_group: &EntrySet, table: &ColorTable) -> Option<String> {
    Some(match bpp {
        _ if own.len() >= 1 << bpp => format!("it has {} colours", own.len()),
        1 if width > 16 => format!("it is {width} pixels wide, and a row holds 16"),
        1 if !own.iter().all(|&entry| table.is_constant(entry)) => {
            "a team or variant recolours it, and such sprites ignore palette slots".to_owned()
        }
        1 if in_group.len() > 1 => {
            "a frame of the same shape, animation, row or map has another colour, and such sprites hold none".to_owned()
        }
        2 if width.div_ceil(4) % 2 == 1 => {
            format!("at {width} pixels a row is an odd number of bytes, which the engine reads out of bounds")
        }
        _ => return None,
    })
}

/// For each frame, the first frame of its group. A group shares one depth, because an animation, a row or an autotile
/// map is an array of one type. Frames of one colour and the same shape are a group too: at 1 bpp they would be equal.
fn depth_groups(cx: &ExportContext<'_>, colors: &[EntrySet], rows: &[&[FrameId]]) -> Vec<usize> {
    let mut sets = UnionFind::new(colors.len());
    for frames in cx.sheet.anims().iter().map(|anim| &anim.frames[..]).chain(rows.iter().copied()) {
        for [a, b] in frames.array_windows() {
            sets.join(a.index(), b.index());
        }
    }
    for autotile in cx.sheet.autotiles().iter().filter(|autotile| autotile.kind.is_some()) {
        for [(_, a), (_, b)] in autotile.tiles.array_windows() {
            sets.join(a.index(), b.index());
        }
    }
    let mut shapes = FxHashMap::default();
    for (index, frame) in cx.sheet.frames().enumerate().filter(|&(index, _)| colors[index].len() == 1) {
        let image = cx.sheet.frame_pixels(frame.id, Channel::Art(None));
        let shape: Vec<bool> = image.pixels().iter().map(|color| color.is_visible()).collect();
        sets.join(index, *shapes.entry((image.size().w, shape)).or_insert(index));
    }
    (0..colors.len()).map(|frame| sets.first(frame)).collect()
}

impl PackedSprite {
    fn new(image: &Image, bpp: u32, palette: &EntrySet, entries: &FxHashMap<Rgba, u8>) -> Self {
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
