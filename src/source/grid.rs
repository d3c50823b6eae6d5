//! Lays a `slice` grid over an image.

use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, words};
use crate::raster::{Rect, Rgba, Size, SparseImage, Sprite};
use crate::spec::SliceGrid;

/// The pieces that a grid cuts from each frame of an image.
#[derive(Clone, Debug)]
pub(super) struct SliceCells {
    pub piece: Size,
    /// How many pieces there are across and down.
    pub block: Size,
    /// With `skip_blank`: the positions of the pieces that are kept, counted over all the frames.
    pub kept: Option<Vec<usize>>,
}

/// The size of the grid's pieces in an `image`. `default` is for a grid with no `size` and no `count`.
pub(super) fn piece_size(grid: &SliceGrid, default: Size, image: Size, path: &Path) -> Result<Size, Diagnostic> {
    let Some(count) = grid.count(path)? else { return Ok(grid.size.unwrap_or(default)) };
    let [across, down] = axes(grid, default, image);
    across.piece_for(count.w).zip(down.piece_for(count.h)).map(|(w, h)| Size::new(w, h)).ok_or_else(|| {
        let columns = words::count(count.w as usize, "equal column");
        let rows = words::count(count.h as usize, "row");
        let message = format!("{} is {image}, which does not divide into {columns} and {rows}", words::path(path));
        let help = "resize its canvas, or correct the slice's `count`, `margin` or `spacing`; `[1, n]` cuts a column";
        Diagnostic::error(Code::WrongSize, message).in_file(path).with_help(help)
    })
}

impl SliceCells {
    /// The grid, if the image divides into it and so no pixel need be looked at.
    pub fn of_exact_fit(grid: &SliceGrid, piece: Size, image: Size, path: &Path) -> Option<Result<Self, Diagnostic>> {
        let [across, down] = axes(grid, piece, image);
        let room = Size::new(across.count()?, down.count()?);
        (!grid.skip_blank).then(|| Ok(Self { piece, block: block(grid, piece, room, path)?, kept: None }))
    }

    /// A pixel of the colour `transparent` counts as clear.
    pub fn new(
        grid: &SliceGrid,
        piece: Size,
        frames: &[Arc<Sprite>],
        transparent: Option<Rgba>,
        path: &Path,
    ) -> Result<Self, Diagnostic> {
        let size = frames[0].image.size();
        let [across, down] = axes(grid, piece, size);
        let room =
            Size::new(across.count().unwrap_or(across.whole_pieces()), down.count().unwrap_or(down.whole_pieces()));
        if room.area() == 0 {
            return Err(does_not_divide(grid, piece, size, path));
        }
        let mut cells = Self { piece, block: block(grid, piece, room, path)?, kept: None };

        // What is left over beside the block and below it must hold no art.
        let [left, top] = cells.corner(grid, 0);
        let right = if grid.columns.is_some() { across.end(grid.at[0] + cells.block.w) } else { size.w };
        let beside = Size::new(right.saturating_sub(across.end(room.w)), size.h - top).at(across.end(room.w), top);
        let below = Size::new(right - left, size.h.saturating_sub(down.end(room.h))).at(left, down.end(room.h));
        for (axis, strip) in [(across, beside), (down, below)] {
            if axis.count().is_none() && !frames.iter().all(|frame| is_blank(&frame.image, strip, transparent)) {
                return Err(does_not_divide(grid, piece, size, path));
            }
        }

        if grid.skip_blank {
            let each = cells.block.area() as usize;
            let has_art = |&position: &usize| {
                let [x, y] = cells.corner(grid, position % each);
                !is_blank(&frames[position / each].image, piece.at(x, y), transparent)
            };
            cells.kept = Some((0..each * frames.len()).filter(has_art).collect());
        }
        Ok(cells)
    }

    /// The top left pixel of a piece, counted row by row in the block.
    pub fn corner(&self, grid: &SliceGrid, index: usize) -> [u32; 2] {
        let column = grid.at[0] + index as u32 % self.block.w;
        let row = grid.at[1] + index as u32 / self.block.w;
        [
            grid.margin.w + column * (self.piece.w + grid.spacing.w),
            grid.margin.h + row * (self.piece.h + grid.spacing.h),
        ]
    }
}

fn is_blank(image: &SparseImage, area: Rect, transparent: Option<Rgba>) -> bool {
    let is_clear = |pixel: Rgba| !pixel.is_visible() || Some(pixel.opaque()) == transparent;
    (area.y..area.bottom()).all(|y| (area.x..area.right()).all(|x| is_clear(image.get(x, y))))
}

fn axes(grid: &SliceGrid, piece: Size, image: Size) -> [Axis; 2] {
    [
        Axis {
            length: image.w,
            piece: piece.w,
            margin: grid.margin.w,
            spacing: grid.spacing.w,
            is_padded: grid.pads_edges,
        },
        Axis {
            length: image.h,
            piece: piece.h,
            margin: grid.margin.h,
            spacing: grid.spacing.h,
            is_padded: grid.pads_edges,
        },
    ]
}

/// How many pieces the block has across and down, in an image that has `room` for so many.
fn block(grid: &SliceGrid, piece: Size, room: Size, path: &Path) -> Result<Size, Diagnostic> {
    let left = Size::new(room.w.saturating_sub(grid.at[0]), room.h.saturating_sub(grid.at[1]));
    if left.area() == 0 || grid.columns.is_some_and(|wanted| wanted > left.w) {
        let message = format!("this block reaches outside {}, which is {room} pieces of {piece}", words::path(path));
        let help = "`at` is `[column, row]`, counted in pieces from 0";
        return Err(Diagnostic::error(Code::TooFewPieces, message).at(&grid.span).with_help(help));
    }
    Ok(Size::new(grid.columns.unwrap_or(left.w), left.h))
}

fn does_not_divide(grid: &SliceGrid, piece: Size, image: Size, path: &Path) -> Diagnostic {
    let [[narrow, wide], [short, tall]] = axes(grid, piece, image).map(|axis| axis.nearest());
    let mut sizes = vec![Size::new(narrow, short).to_string(), Size::new(wide, tall).to_string()];
    sizes.dedup();
    let message = format!("{} is {image}, which does not divide into pieces of {piece}", words::path(path));
    let help = format!(
        "the nearest that would fit: {}. Resize its canvas, correct the slice's `size`, `margin` or `spacing`, \
         or give it `pad_edges`",
        sizes.join(" or ")
    );
    Diagnostic::error(Code::WrongSize, message).in_file(path).with_help(help)
}

struct Axis {
    length: u32,
    piece: u32,
    margin: u32,
    spacing: u32,
    is_padded: bool,
}

impl Axis {
    fn whole_pieces(&self) -> u32 {
        (self.length + self.spacing).saturating_sub(self.margin) / (self.piece + self.spacing)
    }

    /// Where the last of `count` pieces ends.
    fn end(&self, count: u32) -> u32 {
        self.margin + count * (self.piece + self.spacing) - self.spacing
    }

    /// The lengths that the pieces may fill, each with its spacing. Tools differ on whether the margin, and one more
    /// spacing, follow the last piece.
    fn rooms(&self) -> impl Iterator<Item = u32> {
        let trailing = [self.margin, self.margin + self.spacing, self.spacing, 0].into_iter();
        trailing.filter_map(|trailing| (self.length + self.spacing).checked_sub(self.margin + trailing))
    }

    /// `None` if a strip is left over.
    fn count(&self) -> Option<u32> {
        let stride = self.piece + self.spacing;
        let exact = self.rooms().find(|&room| room > 0 && room.is_multiple_of(stride)).map(|room| room / stride);
        exact.or((self.is_padded && self.length > self.margin).then(|| (self.length - self.margin).div_ceil(stride)))
    }

    /// The length of a piece, if there are to be `count`.
    fn piece_for(&self, count: u32) -> Option<u32> {
        let exact = self.rooms().filter(|room| room.is_multiple_of(count));
        let rooms = exact.chain(self.rooms().filter(|_| self.is_padded));
        let mut pieces = rooms.filter_map(|room| room.div_ceil(count).checked_sub(self.spacing));
        pieces.find(|&piece| piece > 0 && Self { piece, ..*self }.count() == Some(count))
    }

    /// The lengths that would fit, just below and just above this one.
    fn nearest(&self) -> [u32; 2] {
        if self.count().is_some() {
            return [self.length; 2];
        }
        [self.whole_pieces().max(1), self.whole_pieces() + 1].map(|count| self.end(count) + self.margin)
    }
}
