//! An atlas for a bare PNG, so that it can be compared cell by cell.

use rustc_hash::FxHashMap;

use crate::atlas::{Atlas, AtlasFrame, Page};
use crate::raster::{Rect, Size};

/// A cell is called after the frame that `known` has there, or else by its column and row.
pub fn by_cell(image: &str, size: Size, cell: Size, known: Option<&Atlas>) -> Atlas {
    let known = known.filter(|atlas| atlas.pages.len() == 1).into_iter().flat_map(|atlas| atlas.frames.iter().rev());
    let names: FxHashMap<Rect, &String> = known.map(|(name, region)| (region.rect, name)).collect();
    let mut atlas =
        Atlas { pages: vec![Page { image: image.to_owned(), size, ..Page::default() }], ..Atlas::default() };
    for (row, y) in (0..size.h).step_by(cell.h as usize).enumerate() {
        for (column, x) in (0..size.w).step_by(cell.w as usize).enumerate() {
            let name =
                names.get(&cell.at(x, y)).map_or_else(|| format!("column {column} row {row}"), |&name| name.clone());
            let rect = Size::new(cell.w.min(size.w - x), cell.h.min(size.h - y)).at(x, y);
            atlas.frames.insert(name, AtlasFrame { rect, ..AtlasFrame::default() });
        }
    }
    atlas
}
