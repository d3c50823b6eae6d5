//! The grid: declaration order, row by row.

use super::{Layout, Place};
use crate::diagnostic::{Diagnostic, words};
use crate::pixels::Size;
use crate::spec::Settings;

pub fn arrange(count: usize, cell: Size, settings: &Settings) -> Result<Layout, Diagnostic> {
    let (count, most) = (count as u32, settings.packing.max_size);
    let square = (4..).map(|power| 1 << power).find(|&columns| count.div_ceil(columns) <= columns).unwrap_or(16);
    let columns = settings.packing.columns.unwrap_or(square.min(most.w / cell.w).max(1));
    let page = Size::new(columns * cell.w, count.div_ceil(columns).saturating_mul(cell.h));
    if !page.fits_in(most) {
        let message =
            format!("{} need a sheet of {page}, but `max_size` is {most}", words::count(count as usize, "frame"));
        let place = settings.place_of(&["max_size", "columns", "cell"]);
        return Err(Diagnostic::error("limit", message).at(&place).with_help("raise `max_size`, or change `columns`"));
    }
    let place = |index: u32| Place { page: 0, rect: cell.at(index % columns * cell.w, index / columns * cell.h) };
    Ok(Layout { pages: vec![page], places: (0..count).map(place).collect(), row_step: cell.h })
}
