//! For `"image": "source"`: finds each frame in the one PNG that serves as the base image.

use super::recipe::{Art, FramePlan};
use crate::codec::file::FileKind;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::frames::Frame;
use crate::ids::FileId;
use crate::raster::{Rect, Size};
use crate::source::{Loader, Piece};
use crate::spec::{Slice, Spec};

/// A file in which every frame lies just as the sheet has it.
#[derive(Debug)]
pub struct DrawnImage {
    pub file: FileId,
    pub size: Size,
    /// One for each frame.
    pub rects: Vec<Rect>,
    /// Those of the first grid that slices it.
    pub margin: Size,
    pub spacing: Size,
}

/// The piece that each frame's entry gives it, if that is just one. A copy has its original's.
pub(super) fn pieces<'a>(plans: &[FramePlan<'a>]) -> Vec<Option<(Piece<'a>, Option<&'a Slice>)>> {
    let piece_of = |plan: &FramePlan<'a>| {
        let mut plan = plan;
        while let Some(original) = plan.entry_art().copied() {
            plan = &plans[original];
        }
        let Art::Piece(piece) = *plan.entry_art() else { return None };
        Some((piece, plan.frame.slice(0)))
    };
    plans.iter().map(piece_of).collect()
}

impl DrawnImage {
    pub(super) fn find(
        spec: &Spec,
        frames: &[Frame],
        pieces: &[Option<(Piece<'_>, Option<&Slice>)>],
        loader: &Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        let mut first: Option<Piece<'_>> = None;
        let mut rects = Vec::new();
        for (frame, piece) in frames.iter().zip(pieces) {
            let refuse = |cause: &str| {
                let name = words::quoted(&frame.name);
                let message =
                    format!("`\"image\": \"source\"` needs one PNG that shows every frame, but {name} {cause}");
                let error = Diagnostic::error(Code::Conflict, message).at(&spec.settings.place_of(&["image"]));
                error
                    .for_frame(&frame.name)
                    .with_help("draw the frame in that image, or remove `image` to write a sheet")
            };
            let Some((piece, _)) = *piece else { return Err(refuse("is no piece of an image")) };
            let source = &loader.sources.files[piece.file];
            let path = || words::path(&source.path);
            let is_still = loader.get(piece.file, piece.layers).is_some_and(|image| image.frames.len() == 1);
            if source.kind() != FileKind::Png || !is_still {
                return Err(refuse(&format!("is from {}, which is not a still PNG", path())));
            }
            let file = first.get_or_insert(piece).file;
            if let Some(other) = frame.file.into_iter().chain([piece.file]).find(|&other| other != file) {
                let [other, first] = [other, file].map(|file| words::path(loader.sources.path(file)));
                return Err(refuse(&format!("is from {other}, and not {first}")));
            }
            let rect = piece.part().or(piece.is_whole().then_some(piece.size.at(0, 0)));
            let rect = rect.filter(|rect| {
                rect.is_inside(piece.sprite.image.size()) && *frame.sprite.image.whole() == piece.image()
            });
            rects.push(rect.ok_or_else(|| refuse(&format!("has other pixels than it has in {}", path())))?);
        }
        let first = first.expect("a sheet has a frame");
        let mut grids = pieces.iter().flatten().filter_map(|(_, slice)| match slice {
            Some(Slice::Grid(grid)) => Some((grid.margin, grid.spacing)),
            _ => None,
        });
        let (margin, spacing) = grids.next().unwrap_or_default();
        Ok(Self { file: first.file, size: first.sprite.image.size(), rects, margin, spacing })
    }
}
