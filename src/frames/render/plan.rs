//! Plans one frame: which pieces it is made of, and what size it comes to. [`super::finish`] carries the plan out.

use std::path::Path;

use super::table::{Draft, Making};
use super::{Group, template};
use crate::diagnostic::{Code, Diagnostic, words};
use crate::raster::{Orientation, Size};
use crate::source::SourceIndex;
use crate::source::loader::Loader;
use crate::source::pieces::{Piece, Pieces};
use crate::spec::{LayerChoice, Origin, PieceIndex, Sizing};

pub(super) struct Easel<'a> {
    pub library: &'a Loader<'a>,
    pub sources: &'a SourceIndex,
    pub groups: &'a [Group],
    /// As in [`crate::spec::Spec::version`].
    pub spec_version: u128,
    pub cell: Size,
    /// Whether a frame has its art's size unless its entry says otherwise.
    pub sizes_are_free: bool,
}

pub(super) struct Plan<'a> {
    /// Each file that the origin reads, with its piece.
    pub pieces: Vec<(usize, Piece<'a>)>,
    pub replacement: Option<(usize, Piece<'a>)>,
    /// The origin's size, before it is rotated or padded.
    pub canvas: Size,
    pub size: Size,
    /// Whether the spec decides `size`, and not the art.
    pub is_size_set: bool,
    /// As in [`crate::spec::FrameOptions::align`].
    pub align: Option<[u32; 2]>,
}

impl<'a> Easel<'a> {
    pub fn path(&self, file: usize) -> &'a Path {
        &self.sources.files[file].path
    }

    /// The size that the frame must have; `None` for its art's own.
    fn wanted_size(&self, draft: &Draft) -> Option<Size> {
        let is_free = self.sizes_are_free || matches!(draft.making, Making::Copy(_));
        match draft.recipe.size {
            Some(Sizing::Fixed(size)) => Some(size),
            None if !is_free || draft.recipe.align.is_some() => Some(self.cell),
            _ => None,
        }
    }

    /// `Ok(None)` if a fault was reported before, or if the frame has an original whose plan is not given.
    pub fn plan(&self, draft: &'a Draft, original: Option<&Plan<'_>>) -> Result<Option<Plan<'a>>, Vec<Diagnostic>> {
        if draft.original().is_some() && original.is_none() {
            return Ok(None);
        }
        let (wanted, turned) = (self.wanted_size(draft), |size| draft.recipe.orientation.size(size));
        let default = turned(wanted.unwrap_or(self.cell));
        let first = PieceIndex { index: 0, of: 1 };
        let pieces = match &draft.making {
            Making::Own(file) | Making::Tile { file, .. } => self.pieces(draft, &[*file], first, default)?,
            Making::Pieces { files, piece } => self.pieces(draft, files, *piece, default)?,
            Making::Placeholder | Making::Copy(_) => Some(Vec::new()),
            Making::CopyToResolve(_) | Making::Broken => None,
        };
        let Some(pieces) = pieces else { return Ok(None) };
        let largest = pieces.iter().map(|piece| piece.1.size).reduce(Size::covering);
        let canvas = match (&draft.making, &draft.recipe.origin) {
            (Making::Tile { file, layout, .. }, _) => {
                template::tile_size(pieces[0].1.size, *layout, wanted.map(turned), self.path(*file))
                    .map_err(|error| vec![error])?
            }
            (_, Origin::Layers(_)) if wanted.is_some() && draft.recipe.align.is_none() => default,
            _ => largest.or(original.map(|original| original.size)).unwrap_or(default),
        };

        let whole = |file: usize| {
            Pieces::new(self.library.get(file, LayerChoice::visible())?, None, default, self.path(file)).ok()?.get(0)
        };
        let replacement = match draft.replacement.map(|file| (file, whole(file))) {
            Some((_, None)) => return Ok(None),
            found => found.and_then(|(file, piece)| Some((file, piece?))),
        };
        let found = replacement.map_or(turned(canvas), |piece| piece.1.size);
        let (mut wanted, mut align) = (wanted, draft.recipe.align);
        if let (Some(mirror), Some(original)) = (draft.mirror, original) {
            let has_own_size = mirror.has_own_entry && draft.recipe.size.is_some();
            // With no size to take, a frame that its entry pads is still padded.
            if !has_own_size && (original.is_size_set || align.is_none()) {
                wanted = original.is_size_set.then_some(original.size);
                align = align.or(original.align.map(|halves| mirrored(halves, mirror.flip)));
            }
        }
        let keeps_set_size = draft.recipe.size.is_none() && original.is_some_and(|original| original.is_size_set);
        let is_size_set = wanted.is_some() || keeps_set_size;
        match wanted {
            Some(wanted) if found != wanted && !(align.is_some() && found.fits_in(wanted)) => {
                Err(vec![self.wrong_size(draft, replacement.as_ref().or(pieces.first()), found, wanted)])
            }
            _ => Ok(Some(Plan { pieces, replacement, canvas, size: wanted.unwrap_or(found), is_size_set, align })),
        }
    }

    fn pieces(
        &self,
        draft: &'a Draft,
        files: &[usize],
        turn: PieceIndex,
        default: Size,
    ) -> Result<Option<Vec<(usize, Piece<'a>)>>, Vec<Diagnostic>> {
        let recipe = &draft.recipe;
        let (mut cuts, mut problems) = (Vec::new(), Vec::new());
        for (layer, &file) in files.iter().enumerate() {
            let Some(footage) = self.library.get(file, &recipe.layer_choice) else { continue };
            cuts.extend(
                Pieces::new(footage, draft.slice(layer), default, self.path(file))
                    .map_err(|problem| problems.push(problem))
                    .map(|cut| (file, cut)),
            );
        }
        // Among layers that move, one plain picture stays the same on every frame.
        let some_move = cuts.len() < files.len() || cuts.iter().any(|cut| !cut.1.is_uncut_still());
        let pieces = cuts.iter().filter_map(|(file, cut)| {
            let is_static = some_move && cut.is_uncut_still();
            if !is_static && cut.count() < turn.of {
                problems.push(self.too_few(draft, *file, cut, turn.of));
            }
            Some((*file, cut.get(if is_static { 0 } else { turn.index })?))
        });
        let pieces: Vec<_> = pieces.collect();
        if problems.is_empty() { Ok((pieces.len() == files.len()).then_some(pieces)) } else { Err(problems) }
    }

    fn too_few(&self, draft: &Draft, file: usize, cut: &Pieces<'_>, wanted: usize) -> Diagnostic {
        let entry = &self.groups[draft.group];
        let size = cut.get(0).map(|piece| format!(" of {}", piece.size)).unwrap_or_default();
        let (path, has) = (words::path(self.path(file)), words::count(cut.count(), "piece"));
        let help = if cut.is_uncut_still() {
            "add `\"slice\": {}` to cut it into pieces of the frame's size"
        } else {
            "names take pieces in order, and count anew only for each value of a var in `from`, `layers` or `slice`"
        };
        Diagnostic::error(
            Code::TooFewPieces,
            format!("{path} has {has}{size}, but {} needs {wanted}", words::quoted(&entry.label)),
        )
        .at(&entry.span)
        .with_help(help)
    }

    fn wrong_size(&self, draft: &Draft, piece: Option<&(usize, Piece<'_>)>, found: Size, wanted: Size) -> Diagnostic {
        let (across, down) = (found.w / wanted.w, found.h / wanted.h);
        let is_multiple = found == Size::new(wanted.w * across, wanted.h * down);
        let mend = match () {
            () if piece.is_some_and(|piece| !piece.1.is_whole()) => "check the slice's `size`".to_owned(),
            () if is_multiple && across == down => format!("if it was exported at {across}00%, export it at 100%"),
            () if is_multiple => "if it is a strip, cut it with `from` and `\"slice\": {}`".to_owned(),
            () if found.fits_in(wanted) => format!("resize its canvas to {wanted}, or pad it with `align`"),
            () => format!("resize its canvas to {wanted}"),
        };
        let owner = match draft.mirror {
            Some(mirror) if !mirror.has_own_entry => "the entry of the frame that it mirrors",
            _ => "its entry",
        };
        let help = format!("{mend}; to keep its size, set `cell`, or `\"size\": \"auto\"` on {owner}");
        let entry = &self.groups[draft.group];
        match piece {
            Some(&(file, piece))
                if piece.is_whole()
                    && self
                        .library
                        .get(file, &draft.recipe.layer_choice)
                        .is_none_or(|footage| footage.frames.len() == 1) =>
            {
                let message = format!(
                    "{} is {found}, but the frame {} must be {wanted}",
                    words::path(self.path(file)),
                    words::quoted(&draft.name)
                );
                Diagnostic::error(Code::WrongSize, message).in_file(self.path(file)).for_frame(&draft.name)
            }
            // One message for the whole file, however many frames it gives.
            Some(&(file, _)) => {
                let message =
                    format!("the frames in {} are {found}, but must be {wanted}", words::path(self.path(file)));
                Diagnostic::error(Code::WrongSize, message).in_file(self.path(file))
            }
            None => Diagnostic::error(
                Code::WrongSize,
                format!("the copies in {} are {found}, but must be {wanted}", words::quoted(&entry.label)),
            )
            .at(&entry.span),
        }
        .with_help(help)
    }
}

/// An `align` as it is after a flip: left becomes right.
fn mirrored(halves: [u32; 2], orientation: Orientation) -> [u32; 2] {
    [0, 1].map(|axis| if orientation.flip[axis] { 2 - halves[axis] } else { halves[axis] })
}
