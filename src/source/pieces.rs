//! Cuts a file into pieces: its animation frames, a grid, or an Aseprite slice.

use std::path::Path;
use std::sync::Arc;

use super::loader::{Loader, SourceImage};
use crate::codec::decoded::{NamedSlice, SliceShape};
use crate::diagnostic::{Code, Diagnostic, suggest, words};
use crate::geometry::FrameGeometry;
use crate::ids::FileId;
use crate::raster::{Image, Size, Sprite};
use crate::spec::{LayerChoice, Slice, SliceGrid};

pub struct Pieces<'a> {
    pub file: FileId,
    pub image: &'a SourceImage,
    cut: Cut<'a>,
}

enum Cut<'a> {
    Whole,
    /// The size of a piece, and how many there are across and down.
    Grid(&'a SliceGrid, Size, Size),
    Named(&'a NamedSlice),
}

#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub file: FileId,
    /// Its index among the file's frames.
    pub frame: usize,
    pub sprite: &'a Arc<Sprite>,
    corner: [i64; 2],
    pub size: Size,
    /// In pixels from the piece's corner.
    pivot: Option<[i32; 2]>,
}

impl<'a> Pieces<'a> {
    /// `None` if the file could not be read. `default` is the size of a piece if `slice` gives none.
    pub fn new(
        file: FileId,
        layers: &LayerChoice,
        slice: Option<&'a Slice>,
        default: Size,
        loader: &'a Loader<'_>,
    ) -> Option<Result<Self, Diagnostic>> {
        let image = loader.get(file, layers)?;
        Some(Self::cut(image, slice, default, loader.sources.path(file)).map(|cut| Self { file, image, cut }))
    }

    /// The frames of a file, as Aseprite shows them.
    pub fn uncut(file: FileId, loader: &'a Loader<'_>) -> Option<Self> {
        Some(Self { file, image: loader.get(file, LayerChoice::visible())?, cut: Cut::Whole })
    }

    fn cut(
        image: &'a SourceImage,
        slice: Option<&'a Slice>,
        default: Size,
        path: &Path,
    ) -> Result<Cut<'a>, Diagnostic> {
        Ok(match slice {
            None => Cut::Whole,
            Some(Slice::Grid(grid)) => {
                let size = grid.size.unwrap_or(default);
                Cut::Grid(grid, size, block(grid, size, image.size(), path)?)
            }
            Some(Slice::Named(name, span)) => {
                let slices = &image.metadata.slices;
                let slice = slices.iter().find(|slice| slice.name == *name).ok_or_else(|| {
                    Diagnostic::error(
                        Code::UnknownName,
                        format!("{} has no slice called {}", words::path(path), words::quoted(name)),
                    )
                    .at(span)
                    .with_help(suggest::one_of(name, slices.iter().map(|slice| slice.name.as_str())))
                })?;
                Cut::Named(slice)
            }
        })
    }

    pub fn count(&self) -> usize {
        match &self.cut {
            Cut::Whole => self.image.frames.len(),
            Cut::Grid(.., block) => self.image.frames.len() * block.area() as usize,
            Cut::Named(slice) => slice.count,
        }
    }

    /// Whether it is one picture that nothing asked to cut.
    pub fn is_uncut_still(&self) -> bool {
        matches!(self.cut, Cut::Whole) && self.count() == 1
    }

    pub fn iter(&self) -> impl Iterator<Item = Piece<'a>> {
        (0..self.count()).filter_map(|index| self.get(index))
    }

    pub fn get(&self, index: usize) -> Option<Piece<'a>> {
        let (frame, corner, size, pivot) = match self.cut {
            Cut::Whole => (index, [0; 2], self.image.size(), None),
            Cut::Grid(grid, size, block) => {
                let cell = (index % block.area() as usize) as u32;
                let (column, row) = (grid.at[0] + cell % block.w, grid.at[1] + cell / block.w);
                let corner = [
                    grid.margin.w + column * (size.w + grid.spacing.w),
                    grid.margin.h + row * (size.h + grid.spacing.h),
                ];
                (index / block.area() as usize, corner.map(i64::from), size, None)
            }
            Cut::Named(slice) => {
                let (frame, SliceShape { corner, size, pivot }) = slice.get(index)?;
                (frame, corner.map(i64::from), size, pivot)
            }
        };
        Some(Piece { file: self.file, frame, sprite: self.image.frames.get(frame)?, corner, size, pivot })
    }
}

impl Piece<'_> {
    /// Equal for pieces with equal pixels from equal files.
    pub fn identity(&self) -> (u128, [i64; 2], Size) {
        (self.sprite.fingerprint, self.corner, self.size)
    }

    /// Its geometry, if its top left pixel is at `corner` on a `canvas`.
    pub fn geometry(&self, corner: [i64; 2], canvas: Size) -> FrameGeometry {
        let share = |pixel: i32, corner: i64, length: u32| (corner + i64::from(pixel)) as f64 / f64::from(length);
        FrameGeometry { pivot: self.pivot.map(|[x, y]| [share(x, corner[0], canvas.w), share(y, corner[1], canvas.h)]) }
    }

    pub fn is_whole(&self) -> bool {
        self.corner == [0; 2] && self.size == self.sprite.image.size()
    }

    pub fn image(&self) -> Image {
        let mut image = Image::new(self.size);
        image.paste(&self.sprite.image, -self.corner[0], -self.corner[1]);
        image
    }
}

/// How many pieces the block has, across and down.
fn block(grid: &SliceGrid, piece: Size, image: Size, path: &Path) -> Result<Size, Diagnostic> {
    let across = Axis { length: image.w, piece: piece.w, margin: grid.margin.w, spacing: grid.spacing.w };
    let down = Axis { length: image.h, piece: piece.h, margin: grid.margin.h, spacing: grid.spacing.h };
    let (Some(columns), Some(rows)) = (across.count(), down.count()) else {
        let ([narrow, wide], [short, tall]) = (across.nearest(), down.nearest());
        let mut sizes = vec![Size::new(narrow, short).to_string(), Size::new(wide, tall).to_string()];
        sizes.dedup();
        let message = format!("{} is {image}, which does not divide into pieces of {piece}", words::path(path));
        let help = format!(
            "the nearest that would fit: {}. Resize its canvas, or correct the slice's `size`, `margin` or `spacing`",
            sizes.join(" or ")
        );
        return Err(Diagnostic::error(Code::WrongSize, message).in_file(path).with_help(help));
    };
    let left = Size::new(columns.saturating_sub(grid.at[0]), rows.saturating_sub(grid.at[1]));
    if left.area() == 0 || grid.columns.is_some_and(|wanted| wanted > left.w) {
        let message =
            format!("this block reaches outside {}, which is {columns}x{rows} pieces of {piece}", words::path(path));
        return Err(Diagnostic::error(Code::TooFewPieces, message)
            .at(&grid.span)
            .with_help("`at` is `[column, row]`, counted in pieces from 0"));
    }
    Ok(Size::new(grid.columns.unwrap_or(left.w), left.h))
}

struct Axis {
    length: u32,
    piece: u32,
    margin: u32,
    spacing: u32,
}

impl Axis {
    fn whole_pieces(&self) -> u32 {
        (self.length + self.spacing).saturating_sub(self.margin) / (self.piece + self.spacing)
    }

    /// Where the last of `count` pieces ends.
    fn end(&self, count: u32) -> u32 {
        self.margin + count * (self.piece + self.spacing) - self.spacing
    }

    /// Tools differ on whether the margin, and one more spacing, follow the last piece.
    fn count(&self) -> Option<u32> {
        let stride = self.piece + self.spacing;
        [self.margin, self.margin + self.spacing, self.spacing, 0].into_iter().find_map(|trailing| {
            let room = (self.length + self.spacing).checked_sub(self.margin + trailing)?;
            (room > 0 && room.is_multiple_of(stride)).then_some(room / stride)
        })
    }

    /// The lengths that would fit, just below and just above this one.
    fn nearest(&self) -> [u32; 2] {
        if self.count().is_some() {
            return [self.length; 2];
        }
        [self.whole_pieces().max(1), self.whole_pieces() + 1].map(|count| self.end(count) + self.margin)
    }
}
