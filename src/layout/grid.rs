//! The grid: declaration order, each frame in the first free block of cells, row by row.

use super::cell_map::Board;
use super::{Layout, Request};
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
pub(super) type Spot = (usize, Rect);

pub(super) fn arrange(request: &Request<'_>) -> Result<Layout, Diagnostic> {
    let grid = Grid::new(request, request.packing().columns)?;
    Ok(grid.finish(request, &grid.flow(request)?))
}

impl Grid {
    pub(super) fn new(request: &Request<'_>, columns: Option<u32>) -> Result<Self, Diagnostic> {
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
    fn squarish_columns(self, request: &Request<'_>) -> u32 {
        let blocks = || (0..request.items.len()).map(|item| self.block(request, item));
        let cells: u64 = blocks().map(Size::area).sum();
        let holds_all = |&side: &u32| {
            Size::square(side).area() >= cells && Board::new(Size::square(side)).place_all(blocks()).is_some()
        };
        (4..).map(|power| 1 << power).take_while(|&side| side < self.cells.w).find(holds_all).unwrap_or(self.cells.w)
    }

    pub(super) fn block(self, request: &Request<'_>, item: usize) -> Size {
        let padded = request.padded(request.items[item].size);
        Size::new(padded.w.div_ceil(self.pitch.w), padded.h.div_ceil(self.pitch.h))
    }

    pub(super) fn place_on(self, board: &mut Board, request: &Request<'_>, items: &[usize]) -> Option<Vec<Rect>> {
        board.place_all(items.iter().map(|&item| self.block(request, item)))
    }

    pub(super) fn on_new_page(self, request: &Request<'_>, items: &[usize]) -> Option<Vec<Rect>> {
        self.place_on(&mut Board::new(self.cells), request, items)
    }

    pub(super) fn flow(self, request: &Request<'_>) -> Result<Vec<Spot>, Diagnostic> {
        let all: Vec<usize> = (0..request.items.len()).collect();
        if let Some(blocks) = self.on_new_page(request, &all) {
            return Ok(blocks.into_iter().map(|block| (0, block)).collect());
        }
        let mut spots = vec![Spot::default(); all.len()];
        let mut boards = Vec::new();
        for bundle in request.bundles(|items| self.on_new_page(request, items).is_some())? {
            let first_open = boards.len().saturating_sub(OPEN_PAGES);
            self.settle(&bundle, &bundle, &mut boards, first_open, request, &mut spots);
        }
        // Bundles only decided the pages. Within one, declaration order holds wherever it fits.
        let mut by_page = vec![Vec::new(); boards.len()];
        all.iter().for_each(|&item| by_page[spots[item].0].push(item));
        for items in by_page {
            let in_order = self.on_new_page(request, &items).unwrap_or_default();
            items.into_iter().zip(in_order).for_each(|(item, block)| spots[item].1 = block);
        }
        Ok(spots)
    }

    /// Puts `items`, which are some of `bundle`, onto the first page from `first_open` with room, or else a new one.
    /// The bundle is known to fit on an empty page, and both are in rising order.
    pub(super) fn settle(
        self,
        bundle: &[usize],
        items: &[usize],
        boards: &mut Vec<Board>,
        first_open: usize,
        request: &Request<'_>,
        spots: &mut [Spot],
    ) {
        for page in first_open..=boards.len() {
            if page == boards.len() {
                boards.push(Board::new(self.cells));
            }
            if let Some(blocks) = self.place_on(&mut boards[page], request, items) {
                return items.iter().zip(blocks).for_each(|(&item, block)| spots[item] = (page, block));
            }
        }
        // First fit can fail on a part where it succeeds on the whole, so each takes its block in the whole.
        let page = boards.len() - 1;
        let whole = bundle.iter().zip(self.on_new_page(request, bundle).unwrap_or_default());
        for (&item, block) in whole.filter(|(item, _)| items.binary_search(item).is_ok()) {
            boards[page].claim(block);
            spots[item] = (page, block);
        }
    }

    pub(super) fn finish(self, request: &Request<'_>, spots: &[Spot]) -> Layout {
        let mut rows = vec![1; spots.iter().map(|spot| spot.0 + 1).max().unwrap_or(1)];
        spots.iter().for_each(|&(page, block)| rows[page] = block.bottom().max(rows[page]));
        let page = |rows: u32| request.page_around(Size::new(self.cells.w * self.pitch.w, rows * self.pitch.h));
        let places = spots
            .iter()
            .enumerate()
            .map(|(item, &(page, block))| request.place(item, page, block.x * self.pitch.w, block.y * self.pitch.h));
        Layout { pages: rows.into_iter().map(page).collect(), places: places.collect(), grid: Some(self), lock: None }
    }
}
