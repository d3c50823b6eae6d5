//! Rows: a grid with one row for each animation, and then the frames that none plays.

use std::collections::BTreeSet;

use super::grid::{CellPlace, GridPages};
use super::{Grid, Layout, LayoutRequest};
use crate::diagnostic::{Diagnostic, words};
use crate::raster::Size;

/// Items side by side.
#[derive(Default)]
struct Row {
    items: Vec<usize>,
    /// In cells.
    size: Size,
}

impl Row {
    fn push(&mut self, item: usize, block: Size) {
        self.items.push(item);
        self.size = Size::new(self.size.w + block.w, self.size.h.max(block.h));
    }
}

pub(super) fn arrange(request: &LayoutRequest<'_>) -> Result<Layout, Diagnostic> {
    let mut grid = Grid::widest(request)?;
    let rows = rows(request, grid)?;
    grid.cells.w = rows.iter().map(|row| row.size.w).max().unwrap_or(1);

    let mut pages = GridPages::new(grid, request, 0);
    let mut heights = Vec::new();
    for (row, page) in rows.iter().zip(page_of_each(&rows, request, grid)?) {
        heights.resize(heights.len().max(page + 1), 0);
        let mut column = 0;
        for &item in &row.items {
            let block = grid.block(request, item).at(column, heights[page]);
            pages.places[item] = CellPlace { page, block };
            column = block.right();
        }
        heights[page] += row.size.h;
    }
    Ok(pages.layout())
}

/// An animation has no row if all its frames have played before.
fn rows(request: &LayoutRequest<'_>, grid: Grid) -> Result<Vec<Row>, Diagnostic> {
    let mut is_placed = vec![false; request.items.len()];
    let mut rows = Vec::new();
    for anim in &request.anims {
        let mut row = Row::default();
        for item in anim.items.iter().map(|item| item.index()) {
            if !std::mem::replace(&mut is_placed[item], true) {
                row.push(item, grid.block(request, item));
            }
        }
        if row.size.w > grid.cells.w {
            let (name, most) = (words::quoted(anim.name), grid.cells.w);
            return Err(
                request.too_large(&format!("{name} needs a row of {} cells, but a page has {most}", row.size.w))
            );
        }
        rows.extend((!row.items.is_empty()).then_some(row));
    }

    let width = rows.iter().map(|row| row.size.w).max().unwrap_or(grid.cells.w);
    let mut row = Row::default();
    for item in (0..is_placed.len()).filter(|&item| !is_placed[item]) {
        let block = grid.block(request, item);
        if row.size.w + block.w > width && !row.items.is_empty() {
            rows.push(std::mem::take(&mut row));
        }
        row.push(item, block);
    }
    rows.extend((!row.items.is_empty()).then_some(row));
    Ok(rows)
}

/// The rows of animations that share frames stay on one page.
fn page_of_each(rows: &[Row], request: &LayoutRequest<'_>, grid: Grid) -> Result<Vec<usize>, Diagnostic> {
    let mut row_of = vec![0; request.items.len()];
    for (index, row) in rows.iter().enumerate() {
        for &item in &row.items {
            row_of[item] = index;
        }
    }
    let rows_with = |items: &[usize]| BTreeSet::from_iter(items.iter().map(|&item| row_of[item]));
    let height = |some: &BTreeSet<usize>| some.iter().map(|&row| rows[row].size.h).sum::<u32>();
    let groups = request.page_groups(|items| height(&rows_with(items)) <= grid.cells.h)?;
    let mut groups: Vec<_> = groups.iter().map(|items| rows_with(items)).collect();
    groups.sort();

    let mut pages = vec![None; rows.len()];
    let (mut page, mut used) = (0, 0);
    for mut group in groups {
        // Frames that no animation plays are each a group, and share their rows.
        group.retain(|&row| pages[row].is_none());
        if used + height(&group) > grid.cells.h {
            (page, used) = (page + 1, 0);
        }
        used += height(&group);
        for row in group {
            pages[row] = Some(page);
        }
    }
    Ok(pages.into_iter().flatten().collect())
}
