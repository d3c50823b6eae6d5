//! Which cells of one grid page are taken. Sizes and rectangles here count cells.

use rustc_hash::FxHashMap;

use crate::raster::{Rect, Size};

pub(super) struct CellMap {
    size: Size,
    /// Row by row, as far down as is used.
    taken: Vec<bool>,
    /// No block is placed before this cell.
    floor: usize,
    /// For each size of block, the cell before which none is free. It keeps the search near-linear.
    cursors: FxHashMap<Size, usize>,
}

impl CellMap {
    pub fn new(size: Size) -> Self {
        Self { size, taken: Vec::new(), floor: 0, cursors: FxHashMap::default() }
    }

    fn cells(&self, block: Rect) -> impl Iterator<Item = usize> + use<> {
        let columns = self.size.w as usize;
        (block.y..block.bottom())
            .flat_map(move |y| (block.x..block.right()).map(move |x| y as usize * columns + x as usize))
    }

    fn is_taken(&self, cell: usize) -> bool {
        self.taken.get(cell) == Some(&true)
    }

    /// Takes the block, if it is on the board and free.
    pub fn claim(&mut self, block: Rect) -> bool {
        if !block.is_inside(self.size) || self.cells(block).any(|cell| self.is_taken(cell)) {
            return false;
        }
        self.taken.resize(self.taken.len().max(block.bottom() as usize * self.size.w as usize), false);
        self.cells(block).for_each(|cell| self.taken[cell] = true);
        true
    }

    /// Leaves every cell up to the end of `block` unused from now on.
    pub fn close_through(&mut self, block: Rect) {
        let (last_row, columns) = (block.bottom() as usize - 1, self.size.w as usize);
        self.floor = self.floor.max(last_row * columns + (block.right() as usize).min(columns));
    }

    /// Takes the first free block of this size, row by row.
    fn place(&mut self, size: Size) -> Option<Rect> {
        let columns = self.size.w as usize;
        let end = (self.size.h + 1).saturating_sub(size.h) as usize * columns;
        let start = self.cursors.get(&size).map_or(self.floor, |&cursor| cursor.max(self.floor));
        let block = |cell: usize| size.at((cell % columns) as u32, (cell / columns) as u32);
        let found = (start..end).find(|&cell| !self.is_taken(cell) && self.claim(block(cell)));
        self.cursors.insert(size, found.unwrap_or(end));
        found.map(block)
    }

    /// Places all the blocks in turn, or none of them.
    pub fn place_all(&mut self, sizes: impl Iterator<Item = Size>) -> Option<Vec<Rect>> {
        let (length, mut placed, mut cursors) = (self.taken.len(), Vec::new(), Vec::new());
        for size in sizes {
            cursors.push((size, self.cursors.get(&size).copied().unwrap_or(0)));
            match self.place(size) {
                Some(block) => placed.push(block),
                None if placed.is_empty() => return None,
                None => {
                    placed.iter().for_each(|&block| self.cells(block).for_each(|cell| self.taken[cell] = false));
                    self.taken.truncate(length);
                    self.cursors.extend(cursors.into_iter().rev());
                    return None;
                }
            }
        }
        Some(placed)
    }
}
