//! A grid sheet as a map editor sees it: cells, and the frames that start in them.

use std::collections::BTreeMap;

use super::ExportContext;
use crate::atlas::AtlasFrame;
use crate::frames::Autotile;
use crate::ids::FrameId;
use crate::raster::{Rgba, Size};

/// Cells sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Cell {
    pub page: usize,
    pub row: u32,
    pub column: u32,
}

pub(super) struct Cells<'a> {
    cx: &'a ExportContext<'a>,
    /// From one cell's corner to the next one's.
    pitch: Size,
    pub size: Size,
    /// From the page's corner to the first cell's. It includes the extrusion.
    pub margin: Size,
    /// Between two cells. It includes the extrusion of both.
    pub gap: Size,
}

/// A frame's part in an autotile map that has a kind.
pub(super) struct TerrainTile {
    pub frame: FrameId,
    /// What it joins, among N, NE, E, SE, S, SW, W and NW.
    pub joins: [bool; 8],
}

impl Cell {
    pub fn moved(self, columns: u32, rows: u32) -> Self {
        Self { column: self.column + columns, row: self.row + rows, ..self }
    }
}

impl<'a> Cells<'a> {
    /// A tight sheet has none.
    pub fn of(cx: &'a ExportContext<'a>) -> Option<Self> {
        let sheet = cx.sheet;
        let pitch = sheet.pitch()?;
        let size = sheet.atlas.cell?;
        let margin = Size::new(sheet.margin.w + sheet.extrude, sheet.margin.h + sheet.extrude);
        Some(Self { cx, pitch, size, margin, gap: Size::new(pitch.w - size.w, pitch.h - size.h) })
    }

    /// The cell of a frame's top left corner.
    pub fn corner(&self, frame: FrameId) -> Cell {
        let AtlasFrame { page, rect, .. } = *self.cx.sheet.frame(frame).place;
        Cell { page, row: (rect.y - self.margin.h) / self.pitch.h, column: (rect.x - self.margin.w) / self.pitch.w }
    }

    /// How many cells a frame takes across and down.
    pub fn block(&self, frame: FrameId) -> Size {
        let rect = self.cx.sheet.frame(frame).place.rect;
        let pitch = self.pitch;
        Size::new((rect.w + self.gap.w).div_ceil(pitch.w), (rect.h + self.gap.h).div_ceil(pitch.h))
    }

    /// The size of those cells together, with the gaps between them.
    pub fn block_pixels(&self, frame: FrameId) -> Size {
        let block = self.block(frame);
        let pitch = self.pitch;
        Size::new(block.w * pitch.w - self.gap.w, block.h * pitch.h - self.gap.h)
    }

    /// Whether a frame leaves part of its block free, and its extrusion shows there.
    pub fn shows_extrusion(&self, frame: FrameId) -> bool {
        self.cx.sheet.extrude > 0 && self.cx.sheet.frame(frame).place.rect.size() != self.block_pixels(frame)
    }

    /// How many whole cells a page can hold. Margins and `power_of_two` can make that more than were laid out.
    pub fn page_size(&self, page: usize) -> Size {
        let image = self.cx.sheet.atlas.pages[page].size;
        let pitch = self.pitch;
        Size::new((image.w - self.margin.w + self.gap.w) / pitch.w, (image.h - self.margin.h + self.gap.h) / pitch.h)
    }

    /// The frames that start in each cell. Only `dedupe` puts several in one.
    pub fn frames(&self) -> BTreeMap<Cell, Vec<FrameId>> {
        let mut frames: BTreeMap<Cell, Vec<FrameId>> = BTreeMap::new();
        for frame in self.cx.sheet.frames() {
            frames.entry(self.corner(frame.id)).or_default().push(frame.id);
        }
        frames
    }
}

/// One tile for each distinct mask, the fullest last. An autotile map of named tiles has none.
pub(super) fn terrain_tiles(autotile: &Autotile) -> Vec<TerrainTile> {
    let Some(kind) = autotile.kind else { return Vec::new() };
    let frames: Vec<FrameId> = autotile.tiles.iter().map(|&(_, frame)| frame).collect();
    kind.tiles().map(|mask| TerrainTile { frame: frames[usize::from(mask)], joins: kind.compass(mask) }).collect()
}

/// The colour with which an editor marks the terrain of the autotile map at `index`.
pub(super) fn terrain_color(index: usize) -> [u8; 3] {
    const COLORS: [u32; 6] = [0xff_3366, 0x33_ccff, 0xff_cc00, 0x66_ff66, 0xcc_66ff, 0xff_9933];
    Rgba::hex(COLORS[index % COLORS.len()]).rgb()
}
