//! Assembles an autotile from the quarters of a few drawings.

use std::path::Path;

use crate::diagnostic::{Code, Diagnostic, words};
use crate::raster::{Image, Size};
use crate::spec::{TemplateLayout, TileKind};

/// The size of one tile of the template. `wanted` is the size that the frames must have, if any.
pub(super) fn tile_size(
    image: Size,
    layout: TemplateLayout,
    wanted: Option<Size>,
    path: &Path,
) -> Result<Size, Diagnostic> {
    let (tiles, shape) = match layout {
        TemplateLayout::MiniTiles => (Size::new(5, 1), "five tiles in a row"),
        TemplateLayout::RpgMaker => (Size::new(2, 3), "two tiles across and three down"),
    };
    let tile = wanted.unwrap_or(Size::new((image.w / tiles.w).max(1), (image.h / tiles.h).max(1)));
    let whole = Size::new(tile.w * tiles.w, tile.h * tiles.h);
    if whole == image {
        return Ok(tile);
    }
    let message = format!("{} is {image}, but this template for tiles of {tile} must be {whole}", words::path(path));
    Err(Diagnostic::error(Code::WrongSize, message)
        .in_file(path)
        .with_help(format!("this `layout` is {shape}; check it and `cell`")))
}

pub(super) fn assemble(template: &Image, layout: TemplateLayout, tile: Size, kind: TileKind, mask: u8) -> Image {
    let compass = kind.compass(mask);
    Image::from_fn(tile, |x, y| {
        let (right, low) = (x >= tile.w / 2, y >= tile.h / 2);
        let (vertical, horizontal) = (compass[if low { 4 } else { 0 }], compass[if right { 2 } else { 6 }]);
        let corner = kind == TileKind::Edge16 || compass[[[7, 1], [5, 3]][usize::from(low)][usize::from(right)]];
        let is_inner_corner = vertical && horizontal && !corner;
        let (column, row) = match layout {
            TemplateLayout::MiniTiles if vertical && horizontal => (3 + u32::from(corner), 0),
            TemplateLayout::MiniTiles => (u32::from(vertical) + 2 * u32::from(horizontal), 0),
            TemplateLayout::RpgMaker if is_inner_corner => (1, 0),
            // The lower four tiles are one filled square: an open quarter is on its rim, a joined one inside it.
            TemplateLayout::RpgMaker => (u32::from(right != horizontal), 1 + u32::from(low != vertical)),
        };
        template.get(column * tile.w + x, row * tile.h + y)
    })
}
