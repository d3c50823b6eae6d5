//! The layout that an image has already.

use super::{Grid, Layout, LayoutRequest, Place};
use crate::diagnostic::{Code, Diagnostic};
use crate::raster::{Rect, Size};
use crate::spec::LayoutKind;

/// One page of this size, with each item at its rectangle. It is a grid if they all start in cells.
pub fn as_drawn(request: &LayoutRequest<'_>, page: Size, rects: &[Rect]) -> Result<Layout, Diagnostic> {
    let packing = request.packing();
    let (pitch, margin) = (request.padded(request.cell), packing.margin);
    let count = |page: u32, margin: u32, gap: u32, pitch: u32| (page + gap).saturating_sub(margin) / pitch;
    let cells = Size::new(
        count(page.w, margin.w, packing.padding.w, pitch.w),
        count(page.h, margin.h, packing.padding.h, pitch.h),
    );
    let is_cell = |at: u32, margin: u32, pitch: u32, cells: u32| {
        at.checked_sub(margin).is_some_and(|at| at % pitch == 0 && at / pitch < cells)
    };
    let starts_in_cell =
        |rect: &Rect| is_cell(rect.x, margin.w, pitch.w, cells.w) && is_cell(rect.y, margin.h, pitch.h, cells.h);
    let is_grid = packing.kind != LayoutKind::Tight && rects.iter().all(starts_in_cell);

    let is_padded = request.rounded(page) != page;
    let unmet = [
        ("power_of_two", is_padded && packing.power_of_two),
        ("square", is_padded && packing.square),
        ("max_size", !page.fits_in(packing.max_size)),
        ("columns", packing.columns.is_some_and(|n| n != cells.w)),
    ];
    if let Some((key, _)) = unmet.into_iter().find(|&(_, is_unmet)| is_unmet) {
        let message = format!("`\"image\": \"source\"` keeps the image as it is, {page}, so `{key}` cannot hold");
        let error = Diagnostic::error(Code::Conflict, message).with_help("resize the image, or remove one of the two");
        return Err(request.settings.blame(error, &[key, "image"]));
    }
    let places = rects.iter().map(|&rect| Place { page: 0, rect }).collect();
    Ok(Layout { pages: vec![page], places, grid: is_grid.then_some(Grid { cells, pitch }), lock: None })
}
