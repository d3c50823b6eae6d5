//! The grid: declaration order, each frame in the first free block of cells, row by row.

use rustc_hash::FxHashMap;

use super::page_groups::PageGroup;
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
#[derive(Clone, Copy, Default)]
pub(super) struct CellPlace {
    pub page: usize,
    pub block: Rect,
}

/// The pages of a grid while they are being filled.
pub(super) struct GridPages<'a> {
    pub grid: Grid,
    pub request: &'a LayoutRequest<'a>,
    pub cell_maps: Vec<CellMap>,
    /// One for each item.
    pub places: Vec<CellPlace>,
}

pub(super) fn arrange(request: &LayoutRequest<'_>) -> Result<Layout, Diagnostic> {
    let grid = Grid::new(request, request.packing().columns)?;
    let mut pages = GridPages::new(grid, request, 0);
    pages.place_in_order()?;
    Ok(pages.layout())
}

impl Grid {
    pub(super) fn new(request: &LayoutRequest<'_>, columns: Option<u32>) -> Result<Self, Diagnostic> {
        let mut grid = Self::of_page(request)?;
        grid.cells.w = match columns {
            Some(columns) if columns > grid.cells.w => {
                return Err(request.too_large(&format!("{columns} columns do not fit on a page; {} do", grid.cells.w)));
            }
            Some(columns) => columns,
            None => grid.squarish_columns(request),
        };
        grid.checked(request)
    }

    /// With as many columns as fit.
    pub(super) fn widest(request: &LayoutRequest<'_>) -> Result<Self, Diagnostic> {
        Self::of_page(request)?.checked(request)
    }

    fn of_page(request: &LayoutRequest<'_>) -> Result<Self, Diagnostic> {
        let (pitch, usable) = (request.padded(request.cell), request.usable());
        let grid = Self { cells: Size::new(usable.w / pitch.w, usable.h / pitch.h), pitch };
        if grid.cells.area() == 0 {
            return Err(request.too_large(&format!("a cell of {} does not fit on a page", request.cell)));
        }
        Ok(grid)
    }

    fn checked(self, request: &LayoutRequest<'_>) -> Result<Self, Diagnostic> {
        if let Some(item) = (0..request.items.len()).find(|&item| !self.block(request, item).fits_in(self.cells)) {
            let (name, block) = (request.items[item].name, self.block(request, item));
            let message =
                format!("the frame {} takes {block} cells, but a page has {}", words::quoted(name), self.cells);
            return Err(request.too_large(&message).for_frame(name).with_help("raise `columns` or `max_size`"));
        }
        Ok(self)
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
}

impl<'a> GridPages<'a> {
    pub fn new(grid: Grid, request: &'a LayoutRequest<'a>, pages: usize) -> Self {
        let cell_maps = (0..pages).map(|_| CellMap::new(grid.cells)).collect();
        Self { grid, request, cell_maps, places: vec![CellPlace::default(); request.items.len()] }
    }

    /// Places every item, on pages that are still empty.
    pub fn place_in_order(&mut self) -> Result<(), Diagnostic> {
        let all: Vec<usize> = (0..self.places.len()).collect();
        if let Some(blocks) = self.on_empty_page(&all) {
            self.record(0, &all, blocks);
            return Ok(());
        }
        for group in self.page_groups()? {
            self.place_group(&group, &group, self.cell_maps.len().saturating_sub(OPEN_PAGES));
        }
        // The groups only decided the pages. Within a page, items go in declaration order if they fit that way.
        let mut by_page = vec![Vec::new(); self.cell_maps.len()];
        for item in all {
            by_page[self.places[item].page].push(item);
        }
        for (page, items) in by_page.iter().enumerate() {
            self.record(page, items, self.on_empty_page(items).unwrap_or_default());
        }
        Ok(())
    }

    pub fn page_groups(&self) -> Result<Vec<PageGroup>, Diagnostic> {
        self.request.page_groups(|items| self.on_empty_page(items).is_some())
    }

    /// Puts `items`, which are some of `group`, on the first page from `first_open` that has space, or on a new one.
    /// The group is known to fit on an empty page, and both lists are in rising order.
    pub fn place_group(&mut self, group: &[usize], items: &[usize], first_open: usize) {
        let new_page = self.cell_maps.len();
        if (first_open..new_page).any(|page| self.place_on(page, items)) {
            return;
        }
        self.cell_maps.push(CellMap::new(self.grid.cells));
        if self.place_on(new_page, items) {
            return;
        }
        // A part of a group can fail to fit where the whole group fits. Each item then takes its block in the whole.
        let whole = group.iter().zip(self.on_empty_page(group).unwrap_or_default());
        for (&item, block) in whole.filter(|(item, _)| items.binary_search(item).is_ok()) {
            self.cell_maps[new_page].claim(block);
            self.places[item] = CellPlace { page: new_page, block };
        }
    }

    /// Puts all of `items` on the page, or none of them.
    pub fn place_on(&mut self, page: usize, items: &[usize]) -> bool {
        let sizes = items.iter().map(|&item| self.grid.block(self.request, item));
        let Some(blocks) = self.cell_maps[page].place_all(sizes) else { return false };
        self.record(page, items, blocks);
        true
    }

    fn on_empty_page(&self, items: &[usize]) -> Option<Vec<Rect>> {
        CellMap::new(self.grid.cells).place_all(items.iter().map(|&item| self.grid.block(self.request, item)))
    }

    fn record(&mut self, page: usize, items: &[usize], blocks: Vec<Rect>) {
        for (&item, block) in items.iter().zip(blocks) {
            self.places[item] = CellPlace { page, block };
        }
    }

    pub fn layout(&self) -> Layout {
        let Grid { cells, pitch } = self.grid;
        let mut rows = vec![1; self.places.iter().map(|place| place.page + 1).max().unwrap_or(1)];
        let mut places = Vec::new();
        for (item, &CellPlace { page, block }) in self.places.iter().enumerate() {
            rows[page] = block.bottom().max(rows[page]);
            places.push(self.request.place(item, page, block.x * pitch.w, block.y * pitch.h));
        }
        let pages = rows.iter().map(|rows| self.request.page_around(Size::new(cells.w * pitch.w, rows * pitch.h)));
        Layout { pages: pages.collect(), places, grid: Some(self.grid), lock: None }
    }
}

/// Which cells of one page are taken. Sizes and rectangles here count cells.
pub(super) struct CellMap {
    size: Size,
    /// Row by row, as far down as is used.
    taken: Vec<bool>,
    /// No block is placed before this cell.
    closed_before: usize,
    /// For each size of block, the cell before which none is free. It keeps the search near-linear.
    search_starts: FxHashMap<Size, usize>,
}

impl CellMap {
    pub fn new(size: Size) -> Self {
        Self { size, taken: Vec::new(), closed_before: 0, search_starts: FxHashMap::default() }
    }

    fn cells(&self, block: Rect) -> impl Iterator<Item = usize> + use<> {
        let columns = self.size.w as usize;
        (block.y..block.bottom())
            .flat_map(move |y| (block.x..block.right()).map(move |x| y as usize * columns + x as usize))
    }

    fn is_taken(&self, cell: usize) -> bool {
        self.taken.get(cell) == Some(&true)
    }

    /// Takes the block, if it is on the page and free.
    pub fn claim(&mut self, block: Rect) -> bool {
        if !block.is_inside(self.size) || self.cells(block).any(|cell| self.is_taken(cell)) {
            return false;
        }
        self.taken.resize(self.taken.len().max(block.bottom() as usize * self.size.w as usize), false);
        self.mark(block, true);
        true
    }

    fn mark(&mut self, block: Rect, is_taken: bool) {
        for cell in self.cells(block) {
            self.taken[cell] = is_taken;
        }
    }

    /// Leaves every cell up to the end of `block` unused from now on.
    pub fn close_through(&mut self, block: Rect) {
        let (last_row, columns) = (block.bottom() as usize - 1, self.size.w as usize);
        self.closed_before = self.closed_before.max(last_row * columns + (block.right() as usize).min(columns));
    }

    /// Takes the first free block of this size, row by row.
    fn place(&mut self, size: Size) -> Option<Rect> {
        let columns = self.size.w as usize;
        let end = (self.size.h + 1).saturating_sub(size.h) as usize * columns;
        let start = self.search_starts.get(&size).map_or(self.closed_before, |&cursor| cursor.max(self.closed_before));
        let block = |cell: usize| size.at((cell % columns) as u32, (cell / columns) as u32);
        let found = (start..end).find(|&cell| !self.is_taken(cell) && self.claim(block(cell)));
        self.search_starts.insert(size, found.unwrap_or(end));
        found.map(block)
    }

    /// Places all the blocks in turn, or none of them.
    pub fn place_all(&mut self, sizes: impl Iterator<Item = Size>) -> Option<Vec<Rect>> {
        let (length, mut placed, mut search_starts) = (self.taken.len(), Vec::new(), Vec::new());
        for size in sizes {
            search_starts.push((size, self.search_starts.get(&size).copied().unwrap_or(0)));
            match self.place(size) {
                Some(block) => placed.push(block),
                None if placed.is_empty() => return None,
                None => {
                    for block in placed {
                        self.mark(block, false);
                    }
                    self.taken.truncate(length);
                    self.search_starts.extend(search_starts.into_iter().rev());
                    return None;
                }
            }
        }
        Some(placed)
    }
}
