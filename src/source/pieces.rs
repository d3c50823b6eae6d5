//! Cuts a file into pieces: its animation frames, a grid, rectangles, or an Aseprite slice.

use std::sync::Arc;

use super::grid::{SliceCells, piece_size};
use super::loader::{Loader, SourceImage};
use crate::cache::key_of;
use crate::codec::decoded::NamedSlice;
use crate::diagnostic::{Code, Diagnostic, suggest, words};
use crate::geometry::guides::Guides;
use crate::geometry::{Borders, FrameGeometry};
use crate::ids::FileId;
use crate::raster::{Image, Rect, Size, Sprite};
use crate::spec::{LayerChoice, PieceRequest, Slice, SliceGrid};

pub struct Pieces<'a> {
    pub file: FileId,
    layers: &'a LayerChoice,
    pub image: &'a SourceImage,
    kind: PieceKind<'a>,
}

enum PieceKind<'a> {
    Frames,
    Grid(&'a SliceGrid, Arc<SliceCells>),
    Rects(&'a [Rect]),
    Named(&'a NamedSlice),
}

#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub file: FileId,
    /// Those of its file that it shows.
    pub layers: &'a LayerChoice,
    /// Its index among the file's frames.
    pub frame: usize,
    /// All of that frame.
    pub sprite: &'a Arc<Sprite>,
    corner: [i64; 2],
    pub size: Size,
    /// If a grid cut it: how many pieces there are in a row.
    pub grid_columns: Option<u32>,
    /// It lies inside a ring of guides.
    pub has_guides: bool,
    /// In pixels from the piece's corner.
    pivot: Option<[i32; 2]>,
    nine_slice: Option<Borders>,
    content: Option<Borders>,
}

impl<'a> Pieces<'a> {
    /// `None` if the file could not be read.
    pub fn new(file: FileId, cut: PieceRequest<'a>, loader: &'a Loader<'_>) -> Option<Result<Self, Diagnostic>> {
        let image = loader.get(file, cut.layers)?;
        let path = loader.sources.path(file);
        let kind = match cut.slice {
            None => Ok(PieceKind::Frames),
            Some(Slice::Grid(grid)) => piece_size(grid, cut.piece_size, image.size(), path).and_then(|size| {
                // Every frame asks for its file's grid, so the pixels are looked at only once.
                let key = || key_of(&(file, cut.layers.key(), grid, size, cut.transparent));
                let by_pixels = || SliceCells::new(grid, size, &image.frames, cut.transparent, path).map(Arc::new);
                let cells = match SliceCells::of_exact_fit(grid, size, image.size(), path) {
                    Some(cells) => cells.map(Arc::new),
                    None => loader.grids.get_or(key, by_pixels),
                };
                cells.map(|cells| PieceKind::Grid(grid, cells))
            }),
            Some(Slice::Rects(rects)) if rects.reach.fits_in(image.size()) => Ok(PieceKind::Rects(&rects.all)),
            Some(Slice::Rects(rects)) => {
                let needed = rects.reach.covering(image.size());
                let message = format!("{} is {}, but these `rects` need {needed}", words::path(path), image.size());
                let help = "each is `[x, y, w, h]`, in pixels from the top left; `pad_edges` lets one end outside";
                Err(Diagnostic::error(Code::WrongSize, message).at(&rects.span).with_help(help))
            }
            Some(Slice::Named(name, span)) => {
                let slices = &image.metadata.slices;
                slices.iter().find(|slice| slice.name == *name).map(PieceKind::Named).ok_or_else(|| {
                    let message = format!("{} has no slice called {}", words::path(path), words::quoted(name));
                    let help = suggest::one_of(name, slices.iter().map(|slice| slice.name.as_str()));
                    Diagnostic::error(Code::UnknownName, message).at(span).with_help(help)
                })
            }
        };
        Some(kind.map(|kind| Self { file, layers: cut.layers, image, kind }))
    }

    /// The whole frames of a file.
    pub fn uncut(file: FileId, layers: &'a LayerChoice, loader: &'a Loader<'_>) -> Option<Self> {
        Some(Self { file, layers, image: loader.get(file, layers)?, kind: PieceKind::Frames })
    }

    pub fn count(&self) -> usize {
        let frames = self.image.frames.len();
        match &self.kind {
            PieceKind::Frames => frames,
            PieceKind::Grid(_, cells) => cells.kept.as_ref().map_or(frames * cells.block.area() as usize, Vec::len),
            PieceKind::Rects(rects) => frames * rects.len(),
            PieceKind::Named(slice) => slice.count,
        }
    }

    /// Whether it is one picture that nothing asked to cut.
    pub fn is_uncut_still(&self) -> bool {
        matches!(self.kind, PieceKind::Frames) && self.count() == 1
    }

    /// Whether one frame of the file may give several pieces.
    pub fn cuts_frames_apart(&self) -> bool {
        match &self.kind {
            PieceKind::Grid(_, cells) => cells.block.area() > 1,
            PieceKind::Rects(rects) => rects.len() > 1,
            PieceKind::Frames | PieceKind::Named(_) => false,
        }
    }

    /// The columns of this grid and of a wider one, if their first `wanted` pieces would come from different rows. That is
    /// taken as meant if both give their `columns`, or hold equally many pieces.
    pub fn wraps_before(&self, wider: &Self, wanted: usize) -> Option<[u32; 2]> {
        let (PieceKind::Grid(grid, cells), PieceKind::Grid(wider_grid, wider_cells)) = (&self.kind, &wider.kind) else {
            return None;
        };
        let is_meant = grid.columns.is_some() && wider_grid.columns.is_some() || self.count() == wider.count();
        let has_rows = |cells: &SliceCells| cells.block.h > 1 && cells.kept.is_none();
        let [own, other] = [cells.block.w, wider_cells.block.w];
        let wraps = own < other && wanted > own as usize && has_rows(cells) && has_rows(wider_cells);
        (wraps && !is_meant).then_some([own, other])
    }

    pub fn iter(&self) -> impl Iterator<Item = Piece<'a>> {
        (0..self.count()).filter_map(|index| self.get(index))
    }

    pub fn get(&self, index: usize) -> Option<Piece<'a>> {
        let piece = |frame: usize, corner: [i64; 2], size: Size| {
            Some(Piece {
                file: self.file,
                layers: self.layers,
                frame,
                sprite: self.image.frames.get(frame)?,
                corner,
                size,
                grid_columns: None,
                has_guides: false,
                pivot: None,
                nine_slice: None,
                content: None,
            })
        };
        match &self.kind {
            PieceKind::Frames => piece(index, [0; 2], self.image.size()),
            PieceKind::Grid(grid, cells) => {
                let position = cells.kept.as_ref().map_or(Some(&index), |kept| kept.get(index))?;
                let each = cells.block.area() as usize;
                let corner = cells.corner(grid, position % each).map(i64::from);
                Some(Piece { grid_columns: Some(cells.block.w), ..piece(position / each, corner, cells.piece)? })
            }
            PieceKind::Rects(rects) => {
                let rect = rects[index % rects.len()];
                piece(index / rects.len(), [rect.x.into(), rect.y.into()], rect.size())
            }
            PieceKind::Named(slice) => {
                let (frame, shape) = slice.get(index)?;
                let nine_slice = shape.borders.map(Borders::new);
                Some(Piece { pivot: shape.pivot, nine_slice, ..piece(frame, shape.corner.map(i64::from), shape.size)? })
            }
        }
    }
}

impl<'a> Piece<'a> {
    /// Equal for pieces with equal pixels from equal files.
    pub fn identity(&self) -> (u128, [i64; 2], Size) {
        (self.sprite.fingerprint, self.corner, self.size)
    }

    /// The art inside its ring of guides, with what they say. The error says what is wrong with the ring.
    pub fn without_guides(self) -> Result<Self, String> {
        let guides = Guides::read_if_marked(&self.image())?;
        Ok(Self {
            corner: self.corner.map(|place| place + 1),
            size: Size::new(self.size.w - 2, self.size.h - 2),
            has_guides: true,
            pivot: self.pivot.map(|pivot| pivot.map(|place| place.saturating_sub(1))),
            nine_slice: guides.map(|guides| guides.nine_slice),
            content: guides.and_then(|guides| guides.content),
            ..self
        })
    }

    /// Its geometry, if its top left pixel is at `corner` on a `canvas`.
    pub fn geometry(&self, corner: [i64; 2], canvas: Size) -> FrameGeometry {
        let borders = FrameGeometry { nine_slice: self.nine_slice, content: self.content, ..FrameGeometry::default() };
        // From whole pixels, so that a pivot is rounded only once.
        let share = |pixel: i32, corner: i64, length: u32| (corner + i64::from(pixel)) as f64 / f64::from(length);
        let pivot = self.pivot.map(|[x, y]| [share(x, corner[0], canvas.w), share(y, corner[1], canvas.h)]);
        FrameGeometry { pivot, ..borders.placed(self.size, corner, canvas) }
    }

    /// A place on the file's canvas, in pixels from the piece's corner.
    pub fn relative(&self, place: [i32; 2]) -> [i64; 2] {
        [0, 1].map(|axis| i64::from(place[axis]) - self.corner[axis])
    }

    /// The same part of the same frame of another image.
    pub fn of_image(self, image: &'a SourceImage) -> Option<Self> {
        Some(Self { sprite: image.frames.get(self.frame)?, ..self })
    }

    /// The same part of one layer of its file, if that layer is loaded.
    pub fn of_layer(self, name: &str, loader: &'a Loader<'_>) -> Option<Self> {
        let is_there = loader.has_layer(self.file, name);
        self.of_image(loader.get(self.file, &self.layers.beside(name)).filter(|_| is_there)?)
    }

    pub fn is_whole(&self) -> bool {
        self.corner == [0; 2] && self.size == self.sprite.image.size()
    }

    /// Where it is in its file, unless it is all of that, or starts outside.
    pub fn part(&self) -> Option<Rect> {
        let [x, y] = self.corner.map(|place| u32::try_from(place).ok());
        Some(self.size.at(x?, y?)).filter(|_| !self.is_whole())
    }

    pub fn image(&self) -> Image {
        self.sprite.image.cut(self.corner, self.size)
    }

    /// As in [`Sprite::indexes`].
    pub fn indexes(&self) -> Option<Image> {
        self.sprite.indexes.as_ref().map(|indexes| indexes.cut(self.corner, self.size))
    }

    pub fn to_sprite(self) -> Arc<Sprite> {
        if self.is_whole() {
            Arc::clone(self.sprite)
        } else {
            self.sprite.moved(|image| image.cut(self.corner, self.size))
        }
    }
}
