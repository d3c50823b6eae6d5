//! Works out all that there is to know of a frame except its pixels, and checks its size.

use super::inherit::Inherited;
use super::template;
use crate::diagnostic::{Code, Diagnostic, LintLevels, words};
use crate::effect::{Effect, Shape};
use crate::frames::table::{Declaration, FrameGroup, FrameSource};
use crate::geometry::FrameGeometry;
use crate::ids::FileId;
use crate::raster::Size;
use crate::source::{Loader, Piece, Pieces};
use crate::spec::{DefaultSize, Origin, PieceIndex, Sizing};

pub(super) struct Planner<'a> {
    pub loader: &'a Loader<'a>,
    pub groups: &'a [FrameGroup],
    pub default_size: DefaultSize,
}

pub(super) struct FramePlan<'a> {
    /// One for each of the frame's files.
    pub pieces: Vec<Piece<'a>>,
    pub replacement: Option<Piece<'a>>,
    /// The size of the art before its effects.
    pub canvas: Size,
    /// Of the finished frame.
    pub shape: Shape,
    /// Whether the spec decides the size, and not the art.
    pub is_size_set: bool,
    pub align: Option<[u32; 2]>,
    // The rest are as in `Frame`.
    pub file: Option<FileId>,
    pub team: Option<bool>,
    pub lints: LintLevels,
    pub is_placeholder: bool,
}

#[derive(Clone, Copy)]
pub(super) struct SizeRule {
    /// The size that the frame must have; `None` for its art's own.
    pub size: Option<Size>,
    /// How smaller art is padded to that size, as in [`crate::spec::ALIGNS`].
    pub align: Option<[u32; 2]>,
}

/// Empty for a fault that was reported before.
type Faults = Vec<Diagnostic>;

impl<'a> Planner<'a> {
    pub fn plan(&self, frame: &'a Declaration, original: Option<&FramePlan<'_>>) -> Result<FramePlan<'a>, Faults> {
        let (options, inherited) = (&frame.options, Inherited { frame, original });
        let own_rule = self.size_rule(frame);
        let pieces = self.pieces(frame)?;
        let canvas = self.canvas(frame, &pieces, own_rule, original).map_err(|error| vec![error])?;
        let geometry = inherited.geometry_before_effects().unwrap_or_else(|| geometry_of(frame, &pieces, canvas));
        let mut shape = Shape { size: canvas, geometry };
        for effect in &options.effects {
            shape = effect.shape(shape);
        }

        let replacement = frame.replacement.map(|file| self.first_frame(file).ok_or(Faults::new())).transpose()?;
        let found = replacement.map_or(shape.size, |piece| piece.size);
        let rule = inherited.size_rule(own_rule);
        let size = rule.size.unwrap_or(found);
        if found != size && !(rule.align.is_some() && found.fits_in(size)) {
            return Err(vec![self.wrong_size(frame, replacement.or(pieces.first().copied()), found, size)]);
        }
        // A file that replaces a frame keeps the geometry that the frame would have had.
        if rule.align.is_none() || !shape.size.fits_in(size) {
            shape.size = found;
        }
        if shape.size != size {
            shape = Effect::aligning(shape.size, size, rule.align.unwrap_or_default()).shape(shape);
        }
        // The spec's pivot refers to the finished frame.
        shape.geometry.pivot = options.pivot.or(shape.geometry.pivot);
        shape.geometry = inherited.finished_geometry(shape.geometry);
        Ok(FramePlan {
            pieces,
            replacement,
            canvas,
            shape,
            is_size_set: rule.size.is_some() || inherited.has_set_size(),
            align: rule.align,
            file: inherited.file(),
            team: inherited.team(),
            lints: inherited.lints(),
            is_placeholder: inherited.is_placeholder(),
        })
    }

    fn size_rule(&self, frame: &Declaration) -> SizeRule {
        let is_free = self.default_size.is_free || matches!(frame.source, FrameSource::Copy(_));
        let size = match frame.options.size {
            Some(Sizing::Fixed(size)) => Some(size),
            None if !is_free || frame.options.align.is_some() => Some(self.default_size.cell),
            _ => None,
        };
        SizeRule { size, align: frame.options.align }
    }

    /// The size of the art before its effects.
    fn canvas(
        &self,
        frame: &Declaration,
        pieces: &[Piece<'_>],
        rule: SizeRule,
        original: Option<&FramePlan<'_>>,
    ) -> Result<Size, Diagnostic> {
        let piece_size = frame.options.piece_size(self.default_size.cell);
        let largest = pieces.iter().map(|piece| piece.size).reduce(Size::covering);
        match (&frame.source, &frame.options.origin) {
            (FrameSource::Tile { file, layout, .. }, _) => template::tile_size(
                pieces[0].size,
                *layout,
                rule.size.map(|_| piece_size),
                self.loader.sources.path(*file),
            ),
            (_, Origin::Layers(_)) if rule.size.is_some() && rule.align.is_none() => Ok(piece_size),
            _ => Ok(largest.or(original.map(|original| original.shape.size)).unwrap_or(piece_size)),
        }
    }

    fn first_frame(&self, file: FileId) -> Option<Piece<'a>> {
        Pieces::uncut(file, self.loader)?.get(0)
    }

    /// The frame's piece of each of its files.
    fn pieces(&self, frame: &'a Declaration) -> Result<Vec<Piece<'a>>, Faults> {
        let wanted = match frame.source {
            FrameSource::UnresolvedCopy(_) | FrameSource::Broken => return Err(Faults::new()),
            FrameSource::Pieces { piece, .. } => piece,
            _ => PieceIndex::ONLY,
        };
        let (files, size) = (frame.files(), frame.options.piece_size(self.default_size.cell));
        let (mut layers, mut faults) = (Vec::new(), Faults::new());
        for (layer, &file) in files.iter().enumerate() {
            match Pieces::new(file, &frame.options.layer_choice, frame.slice(layer), size, self.loader) {
                Some(Ok(pieces)) => layers.push(pieces),
                Some(Err(fault)) => faults.push(fault),
                None => {}
            }
        }
        // If some layers are animated, a layer that is a single image is repeated on each frame.
        let is_any_animated = layers.len() < files.len() || layers.iter().any(|pieces| !pieces.is_uncut_still());
        let mut found = Vec::new();
        for pieces in &layers {
            let is_repeated = is_any_animated && pieces.is_uncut_still();
            if !is_repeated && pieces.count() < wanted.count {
                faults.push(self.too_few(frame, pieces, wanted.count));
            }
            found.extend(pieces.get(if is_repeated { 0 } else { wanted.index }));
        }
        if faults.is_empty() && found.len() == files.len() { Ok(found) } else { Err(faults) }
    }

    fn too_few(&self, frame: &Declaration, pieces: &Pieces<'_>, wanted: usize) -> Diagnostic {
        let entry = &self.groups[frame.group];
        let size = pieces.get(0).map(|piece| format!(" of {}", piece.size)).unwrap_or_default();
        let (path, has) = (words::path(self.loader.sources.path(pieces.file)), words::count(pieces.count(), "piece"));
        let help = if pieces.is_uncut_still() {
            "add `\"slice\": {}` to cut it into pieces of the frame's size"
        } else {
            "names take pieces in order, and count anew only for each value of a var in `from`, `layers` or `slice`"
        };
        let message = format!("{path} has {has}{size}, but {} needs {wanted}", words::quoted(&entry.label));
        Diagnostic::error(Code::TooFewPieces, message).at(&entry.span).with_help(help)
    }

    /// `piece` is the one that the frame shows, unless it is a copy.
    fn wrong_size(&self, frame: &Declaration, piece: Option<Piece<'_>>, found: Size, wanted: Size) -> Diagnostic {
        let (across, down) = (found.w / wanted.w, found.h / wanted.h);
        let is_multiple = found == Size::new(wanted.w * across, wanted.h * down);
        let fix = if piece.is_some_and(|piece| !piece.is_whole()) {
            "check the slice's `size`".to_owned()
        } else if is_multiple && across == down {
            format!("if it was exported at {across}00%, export it at 100%")
        } else if is_multiple {
            "if it is a strip, cut it with `from` and `\"slice\": {}`".to_owned()
        } else if found.fits_in(wanted) {
            format!("resize its canvas to {wanted}, or pad it with `align`")
        } else {
            format!("resize its canvas to {wanted}")
        };
        let entry = match frame.mirror {
            Some(mirror) if !mirror.has_own_entry => "the entry of the frame that it mirrors",
            _ => "its entry",
        };
        let help = format!("{fix}; to keep its size, set `cell`, or `\"size\": \"auto\"` on {entry}");
        let error = |message| Diagnostic::error(Code::WrongSize, message).with_help(help);

        let Some(piece) = piece else {
            let group = &self.groups[frame.group];
            let label = words::quoted(&group.label);
            return error(format!("the copies in {label} are {found}, but must be {wanted}")).at(&group.span);
        };
        let path = self.loader.sources.path(piece.file);
        let (shown, name) = (words::path(path), words::quoted(&frame.name));
        let image = self.loader.get(piece.file, &frame.options.layer_choice);
        if piece.is_whole() && image.is_none_or(|image| image.frames.len() == 1) {
            error(format!("{shown} is {found}, but the frame {name} must be {wanted}"))
                .in_file(path)
                .for_frame(&frame.name)
        } else {
            // One message for the whole file, however many frames it gives.
            error(format!("the frames in {shown} are {found}, but must be {wanted}")).in_file(path)
        }
    }
}

/// What the pieces say of the frame's geometry. Where several layers say the same thing, the lowest counts.
fn geometry_of(frame: &Declaration, pieces: &[Piece<'_>], canvas: Size) -> FrameGeometry {
    let mut geometry = FrameGeometry::default();
    for (layer, piece) in pieces.iter().enumerate() {
        let corner = match &frame.options.origin {
            Origin::Layers(layers) => layers[layer].corner(piece.size, canvas),
            _ => [0; 2],
        };
        geometry = geometry.or(piece.geometry(corner, canvas));
    }
    geometry
}
