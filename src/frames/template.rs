//! Assembles an autotile from the quarters of a few drawings.

use std::path::Path;

use crate::diagnostic::{Code, Diagnostic, words};
use crate::raster::{Image, Size, SparseImage};
use crate::spec::{TemplateLayout, TemplatePlace, TileKind};

/// One tile of an autotile map that has a template.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tile {
    pub template: TemplatePlace,
    pub kind: TileKind,
    pub mask: u8,
}

impl Tile {
    /// Its size, if the template is in an `image` of this size. `wanted` is the size that the frames must have, if any.
    pub fn size(self, image: Size, wanted: Option<Size>, path: &Path) -> Result<Size, Diagnostic> {
        let template = self.template;
        let tiles = template.layout.tiles();
        let tile = wanted.unwrap_or(Size::new((image.w / tiles.w).max(1), (image.h / tiles.h).max(1)));
        let whole = Size::new(tile.w * tiles.w, tile.h * tiles.h);
        let shape = match template.layout {
            TemplateLayout::MiniTiles => "five tiles in a row",
            TemplateLayout::RpgMaker => "two tiles across and three down",
        };
        let shown = words::path(path);
        let room = Size::new(image.w / whole.w, image.h / whole.h);
        let (message, help) = match template.at {
            None if whole == image => return Ok(tile),
            Some([column, row]) if column < room.w && row < room.h => return Ok(tile),
            None => (
                format!("{shown} is {image}, but this template for tiles of {tile} must be {whole}"),
                format!("this `layout` is {shape}; check it and `cell`, or pick one of several templates with `at`"),
            ),
            Some(at) => (
                format!("{shown} holds {room} templates of {whole}, so there is none at {at:?}"),
                format!("`at` is `[column, row]`, counted in templates from 0; this `layout` is {shape}"),
            ),
        };
        Err(Diagnostic::error(Code::WrongSize, message).in_file(path).with_help(help))
    }

    pub fn assemble(self, image: &SparseImage, tile: Size) -> Image {
        let Self { template: TemplatePlace { layout, at }, kind, mask } = self;
        let compass = kind.compass(mask);
        let [left, top] = at.map_or([0; 2], |[column, row]| [column * layout.tiles().w, row * layout.tiles().h]);
        Image::from_fn(tile, |x, y| {
            let right = x >= tile.w / 2;
            let low = y >= tile.h / 2;
            let vertical = compass[if low { 4 } else { 0 }];
            let horizontal = compass[if right { 2 } else { 6 }];
            let corner = kind == TileKind::Edge16 || compass[[[7, 1], [5, 3]][usize::from(low)][usize::from(right)]];
            let is_inner_corner = vertical && horizontal && !corner;
            let (column, row) = match layout {
                TemplateLayout::MiniTiles if vertical && horizontal => (3 + u32::from(corner), 0),
                TemplateLayout::MiniTiles => (u32::from(vertical) + 2 * u32::from(horizontal), 0),
                TemplateLayout::RpgMaker if is_inner_corner => (1, 0),
                // The lower four tiles are one filled square: an open quarter is on its rim, a joined one inside it.
                TemplateLayout::RpgMaker => (u32::from(right != horizontal), 1 + u32::from(low != vertical)),
            };
            image.get((left + column) * tile.w + x, (top + row) * tile.h + y)
        })
    }
}
