//! The grid: declaration order, each frame in the first free block of cells, row by row.

use rustc_hash::FxHashMap;

use super::{Layout, LayoutRequest};
use crate::diagnostic::{Diagnostic, words};
use crate::raster::{Rect, Size};

/// How many of the latest pages are tried for a gap, so that very many pages stay near-linear.
const OPEN_PAGES: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// The columns, and the most rows that a page holds.
    pub cells: Size,
    /// From one cell's corner to the next.
    pub pitch: Size,
}

/// A page, and a block of cells on it.
pub(super) type CellPlace = (usize, Rect);

pub(super) fn arrange(request: &LayoutRequest<'_>) -> Result<Layout, Diagnostic> {
    let grid = Grid::new(request, request.packing().columns)?;
    Ok(grid.finish(request, &grid.flow(request)?))
}

impl Grid {
    pub(super) fn new(request: &LayoutRequest<'_>, columns: Option<u32>) -> Result<Self, Diagnostic> {
        let (pitch, room) = (request.padded(request.cell), request.room());
        let mut grid = Self { cells: Size::new(room.w / pitch.w, room.h / pitch.h), pitch };
        if grid.cells.area() == 0 {
            return Err(request.too_large(&format!("a cell of {} does not fit on a page", request.cell)));
        }
        grid.cells.w = match columns {
            Some(columns) if columns > grid.cells.w => {
                return Err(request.too_large(&format!("{columns} columns do not fit on a page; {} do", grid.cells.w)));
            }
            Some(columns) => columns,
            None => grid.squarish_columns(request),
        };
        if let Some(item) = (0..request.items.len()).find(|&item| !grid.block(request, item).fits_in(grid.cells)) {
            let (name, block) = (request.items[item].name, grid.block(request, item));
            let message =
                format!("the frame {} takes {block} cells, but a page has {}", words::quoted(name), grid.cells);
            return Err(request.too_large(&message).for_frame(name).with_help("raise `columns` or `max_size`"));
        }
        Ok(grid)
    }

    /// The least of 16, 32, 64… that gives no more rows than columns, or else as many as fit.
    fn squarish_columns(self, request: &LayoutRequest<'_>) -> u32 {
        let blocks = || (0..request.items.len()).map(|item| self.block(request, item));
        let cells: u64 = blocks().map(Size::area).sum();
        let holds_all = |&side: &u32| {
            Size::square(side).area() >= cells && CellMap::new(Size::square(side)).place_all(blocks()).is_some()
        };
        (4..).map(|power| 1 << power).take_while(|&side| side < self.cells.w).find(holds_all).unwrap_or(self.cells.w)
    }

    pub(super) fn block(self, request: &LayoutRequest<'_>, item: usize) -> Size {
        let padded = request.padded(request.items[item].size);
        Size::new(padded.w.div_ceil(self.pitch.w), padded.h.div_ceil(self.pitch.h))
    }

    pub(super) fn place_on(
        self,
        cell_map: &mut CellMap,
        request: &LayoutRequest<'_>,
        items: &[usize],
    ) -> Option<Vec<Rect>> {
        cell_map.place_all(items.iter().map(|&item| self.block(request, item)))
    }

    pub(super) fn on_new_page(self, request: &LayoutRequest<'_>, items: &[usize]) -> Option<Vec<Rect>> {
        self.place_on(&mut CellMap::new(self.cells), request, items)
    }

    pub(super) fn flow(self, request: &LayoutRequest<'_>) -> Result<Vec<CellPlace>, Diagnostic> {
        let all: Vec<usize> = (0..request.items.len()).collect();
        if let Some(blocks) = self.on_new_page(request, &all) {
            return Ok(blocks.into_iter().map(|block| (0, block)).collect());
        }
        let mut cell_places = vec![CellPlace::default(); all.len()];
        let mut cell_maps = Vec::new();
        for group in request.page_groups(|items| self.on_new_page(request, items).is_some())? {
            let first_open = cell_maps.len().saturating_sub(OPEN_PAGES);
            self.settle(&group, &group, &mut cell_maps, first_open, request, &mut cell_places);
        }
        // Bundles only decided the pages. Within one, declaration order holds wherever it fits.
        let mut by_page = vec![Vec::new(); cell_maps.len()];
        all.iter().for_each(|&item| by_page[cell_places[item].0].push(item));
        for items in by_page {
            let in_order = self.on_new_page(request, &items).unwrap_or_default();
            items.into_iter().zip(in_order).for_each(|(item, block)| cell_places[item].1 = block);
        }
        Ok(cell_places)
    }

    /// Puts `items`, which are some of `bundle`, onto the first page from `first_open` with room, or else a new one.
    /// The bundle is known to fit on an empty page, and both are in rising order.
    pub(super) fn settle(
        self,
        group: &[usize],
        items: &[usize],
        cell_maps: &mut Vec<CellMap>,
        first_open: usize,
        request: &LayoutRequest<'_>,
        cell_places: &mut [CellPlace],
    ) {
        for page in first_open..=cell_maps.len() {
            if page == cell_maps.len() {
                cell_maps.push(CellMap::new(self.cells));
            }
            if let Some(blocks) = self.place_on(&mut cell_maps[page], request, items) {
                return items.iter().zip(blocks).for_each(|(&item, block)| cell_places[item] = (page, block));
            }
        }
        // First fit can fail on a part where it succeeds on the whole, so each takes its block in the whole.
        let page = cell_maps.len() - 1;
        let whole = group.iter().zip(self.on_new_page(request, group).unwrap_or_default());
        for (&item, block) in whole.filter(|(item, _)| items.binary_search(item).is_ok()) {
            cell_maps[page].claim(block);
            cell_places[item] = (page, block);
        }
    }

    pub(super) fn finish(self, request: &LayoutRequest<'_>, cell_places: &[CellPlace]) -> Layout {
        let mut rows = vec![1; cell_places.iter().map(|place| place.0 + 1).max().unwrap_or(1)];
        cell_places.iter().for_each(|&(page, block)| rows[page] = block.bottom().max(rows[page]));
        let page = |rows: u32| request.page_around(Size::new(self.cells.w * self.pitch.w, rows * self.pitch.h));
        let places = cell_places
            .iter()
            .enumerate()
            .map(|(item, &(page, block))| request.place(item, page, block.x * self.pitch.w, block.y * self.pitch.h));
        Layout { pages: rows.into_iter().map(page).collect(), places: places.collect(), grid: Some(self), lock: None }
    }
}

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
