//! Finds the grid that an atlas's frames sit on, and the order that fills it.

use super::spec_text::{self, SpecText};
use crate::atlas::Atlas;
use crate::limits::IMAGE_SIDE;
use crate::raster::{Rect, Size};
use crate::spec::Packing;

const WIDEST_GAP: u32 = 32;
/// Frames that need a grid of more cells than this are taken to be on no grid.
const MOST_CELLS: u64 = 1 << 22;

pub struct FoundGrid {
    cell: Size,
    padding: Size,
    margin: Size,
    columns: u32,
    /// Row by row, the index of the frame that starts in each cell, or `None` for an empty one. Frames that are
    /// off the grid or overlap another come last.
    pub order: Vec<Option<usize>>,
}

pub fn most_common(sizes: impl Iterator<Item = Size>) -> Size {
    let mut sizes: Vec<Size> = sizes.collect();
    sizes.sort_unstable();
    // The smaller size wins a tie.
    sizes.chunk_by(Size::eq).rev().max_by_key(|run| run.len()).map_or(Size::square(1), |run| run[0])
}

/// Raises `max_size` if a page must be at least `needed`.
pub fn write_max_size(needed: Size, spec: &mut SpecText) {
    if !needed.fits_in(Packing::default().max_size) {
        spec.set("max_size", needed.w.max(needed.h).next_power_of_two().min(IMAGE_SIDE));
    }
}

/// The margin and the gap that put the most of these coordinates on cell borders. The smallest gap wins a tie.
fn spacing(starts: &[u32], cell: u32) -> (u32, u32) {
    let least = starts.iter().copied().min().unwrap_or(0);
    let choices = (0..=WIDEST_GAP).flat_map(|gap| [(0, gap), (least, gap)]);
    let misses = |&(margin, gap): &(u32, u32)| {
        starts.iter().filter(|&&start| !(start - margin).is_multiple_of(cell + gap)).count()
    };
    choices.min_by_key(misses).unwrap_or_default()
}

impl FoundGrid {
    /// `None` unless most frames sit on one grid, with few cells empty. `image` is the sheet's size, if known.
    pub fn of(atlas: &Atlas, cell: Size, image: Option<Size>) -> Option<Self> {
        if atlas.frames.values().any(|frame| frame.page > 0 || frame.trim.is_some()) {
            return None;
        }
        let rects: Vec<Rect> = atlas.frames.values().map(|frame| frame.rect).collect();
        let (xs, ys): (Vec<u32>, Vec<u32>) = rects.iter().map(|rect| (rect.x, rect.y)).unzip();
        let ((left, mut across), (top, mut down)) = (spacing(&xs, cell.w), spacing(&ys, cell.h));
        // A single column or row shows no gap of its own.
        if xs.iter().all(|&x| x == left) {
            across = down;
        } else if ys.iter().all(|&y| y == top) {
            down = across;
        }
        let pitch = Size::new(cell.w + across, cell.h + down);
        let block = |rect: &Rect| {
            let (x, y) = (rect.x - left, rect.y - top);
            let cells = Size::new((rect.w + across).div_ceil(pitch.w), (rect.h + down).div_ceil(pitch.h));
            let is_on_grid = x.is_multiple_of(pitch.w) && y.is_multiple_of(pitch.h);
            FrameCells { cells: cells.at(x / pitch.w, y / pitch.h), is_on_grid }
        };
        let blocks: Vec<FrameCells> = rects.iter().map(block).collect();
        let in_image = image.map_or(0, |image| (image.w + across).saturating_sub(2 * left) / pitch.w);
        let columns = blocks.iter().map(|block| block.cells.right()).max()?.max(in_image);
        let order = reading_order(&blocks, columns)?;
        Some(Self { cell, padding: Size::new(across, down), margin: Size::new(left, top), columns, order })
    }

    pub fn write(&self, extent: Size, spec: &mut SpecText) {
        spec.set("cell", spec_text::size(self.cell));
        spec.set("columns", self.columns);
        for (key, size) in [("padding", self.padding), ("margin", self.margin)] {
            if size != Size::default() {
                spec.set(key, spec_text::size(size));
            }
        }
        let width = self.columns * (self.cell.w + self.padding.w) - self.padding.w + 2 * self.margin.w;
        write_max_size(Size::new(width, extent.h.next_multiple_of(self.cell.h) + self.margin.h), spec);
    }
}

/// The cells that a frame covers.
struct FrameCells {
    cells: Rect,
    /// Whether the frame starts exactly at a cell's corner.
    is_on_grid: bool,
}

fn reading_order(blocks: &[FrameCells], columns: u32) -> Option<Vec<Option<usize>>> {
    let cells = Size::new(columns, blocks.iter().map(|block| block.cells.bottom()).max()?).area();
    let mut owners: Vec<Option<usize>> = vec![None; (cells <= MOST_CELLS).then_some(cells as usize)?];
    let index = |x: u32, y: u32| (y * columns + x) as usize;
    let (mut off_grid, mut end) = (Vec::new(), 0);
    for (frame, &FrameCells { cells: block, is_on_grid }) in blocks.iter().enumerate() {
        let covered = || (block.y..block.bottom()).flat_map(|y| index(block.x, y)..index(block.right(), y));
        if is_on_grid && covered().all(|cell| owners[cell].is_none()) {
            for cell in covered() {
                owners[cell] = Some(frame);
            }
            end = end.max(index(block.x, block.y) + 1);
        } else {
            off_grid.push(Some(frame));
        }
    }
    let starts = |cell: usize, frame: usize| cell == index(blocks[frame].cells.x, blocks[frame].cells.y);
    let order = owners[..end].iter().enumerate().filter(|(cell, owner)| owner.is_none_or(|frame| starts(*cell, frame)));
    let order: Vec<_> = order.map(|(_, &owner)| owner).chain(off_grid.iter().copied()).collect();
    (off_grid.len() * 3 <= blocks.len() && order.len() <= blocks.len() * 4 + 256).then_some(order)
}
