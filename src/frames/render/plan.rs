//! Works out all that there is to know of a frame except its pixels, and checks its size.

use std::borrow::Cow;

use super::inherit::Inherited;
use super::{marks, template};
use crate::codec::file::FileKind;
use crate::diagnostic::{Code, Diagnostic, LintLevels, Span, words};
use crate::effect::{Effect, SizeAndGeometry};
use crate::frames::NamedArt;
use crate::frames::table::{Declaration, FrameGroup, FrameSource};
use crate::geometry::{Borders, FrameGeometry};
use crate::ids::FileId;
use crate::limits::IMAGE_SIDE;
use crate::raster::Size;
use crate::source::{Loader, Piece, Pieces, SourceIndex};
use crate::spec::{ArtOrigin, DefaultSize, NineSliceSource, PieceIndex, Sizing};

pub(super) struct Planner<'a> {
    pub loader: &'a Loader<'a>,
    pub groups: &'a [FrameGroup],
    pub default_size: DefaultSize,
}

/// The art that a frame starts from, and what is to be done to it.
pub(super) struct FrameInput<'a> {
    pub frame: &'a Declaration,
    pub group: &'a FrameGroup,
    /// One for each of the frame's files.
    pub pieces: Vec<Piece<'a>>,
    /// The size of the art before its effects.
    pub canvas: Size,
    /// Before the effects.
    pub geometry: FrameGeometry,
    /// The names of its boxes that are `"art"`, by its own entry or by its original's.
    pub art_boxes: Vec<String>,
    pub effects: Cow<'a, [Effect]>,
    /// As in [`crate::frames::Frame::file`].
    pub file: Option<FileId>,
}

pub(super) struct FramePlan<'a> {
    pub input: FrameInput<'a>,
    pub replacement: Option<Piece<'a>>,
    /// The area of the largest image that painting it needs.
    pub pixels: u64,
    /// Of the finished frame.
    pub shape: SizeAndGeometry,
    /// Whether the spec decides the size, and not the art.
    pub is_size_set: bool,
    pub align: Option<[u32; 2]>,
    // The rest are as in `Frame`.
    pub upper_layers: Vec<FileId>,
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
pub(super) type Faults = Vec<Diagnostic>;

impl FrameInput<'_> {
    /// The position of the first `crop` that is not measured yet.
    pub fn open_crop(&self) -> Option<usize> {
        self.effects.iter().position(|effect| matches!(effect, Effect::Crop(None)))
    }

    /// The shape after the first `count` effects, and the most pixels that the art has on the way.
    pub fn shape_after(&self, count: usize) -> Result<(SizeAndGeometry, u64), Diagnostic> {
        let mut shape = SizeAndGeometry { size: self.canvas, geometry: self.geometry.clone() };
        let mut pixels = shape.size.area();
        for effect in &self.effects[..count] {
            shape = effect.shape(shape);
            pixels = pixels.max(shape.size.area());
            if !shape.size.fits_in(Size::square(IMAGE_SIDE)) {
                let (name, most) = (words::quoted(&self.frame.name), words::number(IMAGE_SIDE));
                let message =
                    format!("its effects make the frame {name} {}, and the limit is {most} px a side", shape.size);
                let error = Diagnostic::error(Code::Limit, message).at(&self.group.span).for_frame(&self.frame.name);
                return Err(error.with_help("lower its `scale` or `pad`"));
            }
        }
        Ok((shape, pixels))
    }
}

impl FramePlan<'_> {
    pub fn named_art(&self, sources: &SourceIndex) -> NamedArt {
        let FrameInput { frame, canvas, effects, .. } = &self.input;
        let mut named = NamedArt { align: self.align.unwrap_or_default(), ..NamedArt::default() };
        let inside_guides = |size: Size| Effect::Crop(Some(size.at(1, 1)));
        let is_own = |file: FileId| {
            let is_whole = matches!(frame.options.origin, ArtOrigin::From(_)) && frame.options.slice.is_none();
            matches!(frame.source, FrameSource::OwnFile(_)) || is_whole && sources.files[file].stem() == frame.name
        };
        match (self.replacement, frame.files()) {
            (Some(piece), _) => {
                named.file = Some(piece.file);
                let has_guides = sources.files[piece.file].has_guides_for(&frame.name);
                named.effects.extend(has_guides.then(|| inside_guides(piece.size)));
            }
            (None, &[file]) if is_own(file) => {
                named.file = Some(file);
                // A PNG beside the file that a `from` names replaces the frame, and so gets no effects.
                if matches!(frame.options.origin, ArtOrigin::Own) || sources.files[file].kind() == FileKind::Png {
                    named.effects.extend(frame.has_guides.then(|| inside_guides(*canvas)));
                    named.effects.extend_from_slice(effects);
                }
            }
            _ if matches!(frame.source, FrameSource::Placeholder) => named.effects.clone_from(&frame.options.effects),
            _ => named.plain_copy_of = frame.copied().filter(|_| effects.is_empty()),
        }
        named
    }
}

impl<'a> Planner<'a> {
    pub fn input(&self, frame: &'a Declaration, original: Option<&FramePlan<'_>>) -> Result<FrameInput<'a>, Faults> {
        let (options, inherited) = (&frame.options, Inherited { frame, original });
        let pieces = self.pieces(frame)?;
        let canvas = self.canvas(frame, &pieces, original).map_err(|error| vec![error])?;
        let mut geometry = inherited.geometry_before_effects().unwrap_or_else(|| geometry_of(frame, &pieces, canvas));
        if let Some(NineSliceSource::Borders(borders)) = options.nine_slice {
            geometry.nine_slice = Some(borders);
            if !inherited.is_placeholder() {
                self.check_borders(frame, borders, canvas)?;
            }
        }
        marks::add_own(&mut geometry, frame, &pieces, canvas, self.loader);
        let mut effects = Cow::Borrowed(&options.effects[..]);
        // A placeholder is drawn at the frame's own size. Its copies are not cropped, since the art will differ.
        if matches!(frame.source, FrameSource::Placeholder) {
            effects.to_mut().retain(|effect| matches!(effect, Effect::Orient(_)));
        } else if frame.copied().is_some() && original.is_some_and(|original| original.is_placeholder) {
            effects.to_mut().retain(|effect| !matches!(effect, Effect::Crop(_)));
        }
        Ok(FrameInput {
            frame,
            group: &self.groups[frame.group],
            pieces,
            canvas,
            geometry,
            art_boxes: inherited.art_boxes(),
            effects,
            file: inherited.file(),
        })
    }

    pub fn plan(&self, input: FrameInput<'a>, original: Option<&FramePlan<'_>>) -> Result<FramePlan<'a>, Faults> {
        let (frame, inherited) = (input.frame, Inherited { frame: input.frame, original });
        let (mut shape, pixels) = input.shape_after(input.effects.len()).map_err(|error| vec![error])?;
        let replacement = frame.replacement.map(|file| self.replacement(frame, file)).transpose()?;
        let found = replacement.map_or(shape.size, |piece| piece.size);
        let rule = inherited.size_rule(self.size_rule(frame));
        let size = rule.size.unwrap_or(found);
        if found != size && !(rule.align.is_some() && found.fits_in(size)) {
            return Err(vec![self.wrong_size(frame, replacement.or(input.pieces.first().copied()), found, size)]);
        }
        // A file that replaces a frame keeps the geometry that the frame would have had.
        if rule.align.is_none() || !shape.size.fits_in(size) {
            shape.size = found;
        }
        if shape.size != size {
            shape = Effect::pad_for_align(shape.size, size, rule.align.unwrap_or_default()).shape(shape);
        }
        // The spec's pivot refers to the finished frame.
        shape.geometry.pivot = frame.options.pivot.or(shape.geometry.pivot);
        shape.geometry = inherited.finished_geometry(shape.geometry, &input.art_boxes);
        if let Some(piece) = replacement {
            // Its own guides come first.
            let padding = Effect::pad_for_align(found, size, rule.align.unwrap_or_default());
            let mut geometry = piece.geometry([0; 2], found);
            for name in &input.art_boxes {
                geometry.boxes.set(name, piece.to_sprite().image.visible_bounds().map(marks::as_box));
            }
            let own = padding.shape(SizeAndGeometry { size: found, geometry }).geometry;
            for name in &input.art_boxes {
                shape.geometry.boxes.set(name, own.boxes.get(name).copied());
            }
            shape.geometry = own.or(shape.geometry);
        }
        if let Some(borders) = shape.geometry.nine_slice.filter(|_| !inherited.is_placeholder()) {
            self.check_borders(frame, borders, size)?;
        }
        Ok(FramePlan {
            input,
            replacement,
            pixels: pixels.max(size.area()),
            shape,
            is_size_set: rule.size.is_some() || inherited.has_set_size(),
            align: rule.align,
            upper_layers: inherited.upper_layers(),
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
        original: Option<&FramePlan<'_>>,
    ) -> Result<Size, Diagnostic> {
        let (options, rule) = (&frame.options, self.size_rule(frame));
        let piece_size = options.piece_size(self.default_size.cell, false);
        let largest = pieces.iter().map(|piece| piece.size).reduce(Size::covering);
        let is_final = rule.size.is_some() && !options.effects.iter().any(Effect::resizes);
        match (&frame.source, &options.origin) {
            (FrameSource::Tile { file, template, .. }, _) => {
                let wanted = (is_final || template.at.is_some()).then_some(piece_size);
                template::tile_size(pieces[0].size, *template, wanted, self.loader.sources.path(*file))
            }
            (_, ArtOrigin::Layers(_)) if is_final && rule.align.is_none() => Ok(piece_size),
            _ => Ok(largest.or(original.map(|original| original.shape.size)).unwrap_or(piece_size)),
        }
    }

    fn replacement(&self, frame: &Declaration, file: FileId) -> Result<Piece<'a>, Faults> {
        let piece = Pieces::uncut(file, frame.layers_of_replacement(), self.loader)
            .and_then(|pieces| pieces.get(0))
            .ok_or(Faults::new())?;
        if self.loader.sources.files[file].has_guides_for(&frame.name) {
            self.without_guides(frame, piece)
        } else {
            Ok(piece)
        }
    }

    fn without_guides(&self, frame: &Declaration, piece: Piece<'a>) -> Result<Piece<'a>, Faults> {
        piece.without_guides().map_err(|fault| {
            let (name, path) = (words::quoted(&frame.name), self.loader.sources.path(piece.file));
            let message = format!("the frame {name} in {} has no valid ring of guides: {fault}", words::path(path));
            let help = "make the outer pixels clear, except for one run of opaque black on each side; \
                        if it is no nine-patch, take the `.9` out of its name";
            vec![Diagnostic::error(Code::InvalidValue, message).in_file(path).for_frame(&frame.name).with_help(help)]
        })
    }

    fn check_borders(&self, frame: &Declaration, borders: Borders, size: Size) -> Result<(), Faults> {
        if borders.fits_in(size) {
            return Ok(());
        }
        let (name, sides) = (words::quoted(&frame.name), borders.sides(size));
        let message = format!("the frame {name} is {size}, which is too small for nine-slice borders of {sides:?}");
        let error =
            Diagnostic::error(Code::WrongSize, message).at(&self.groups[frame.group].span).for_frame(&frame.name);
        Err(vec![error.with_help("the borders are `[left, top, right, bottom]`, and opposite ones must not overlap")])
    }

    /// The frame's piece of each of its files.
    fn pieces(&self, frame: &'a Declaration) -> Result<Vec<Piece<'a>>, Faults> {
        let wanted = match frame.source {
            FrameSource::UnresolvedCopy(_) | FrameSource::Broken => return Err(Faults::new()),
            FrameSource::Pieces { piece, .. } => piece,
            _ => PieceIndex::ONLY,
        };
        let (files, options) = (frame.files(), &frame.options);
        let (mut layers, mut faults) = (Vec::new(), Faults::new());
        for (layer, &file) in files.iter().enumerate() {
            let cut = options.cut(frame.slice(layer), self.default_size.cell, frame.has_guides);
            match Pieces::new(file, cut, self.loader) {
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
            let Some(piece) = pieces.get(if is_repeated { 0 } else { wanted.index }) else { continue };
            found.push(if frame.has_guides { self.without_guides(frame, piece)? } else { piece });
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
        let is_resized = frame.replacement.is_none() && frame.options.effects.iter().any(Effect::resizes);
        let is_sliced = frame.options.slice.is_some() || !frame.has_guides;
        let fix = if is_sliced && piece.is_some_and(|piece| !piece.is_whole()) {
            "check the slice's `size`".to_owned()
        } else if is_resized {
            "change its `effects`, or pad it with `align`".to_owned()
        } else if frame.has_guides {
            format!("resize its canvas to {}, with the guides", Size::new(wanted.w + 2, wanted.h + 2))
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

        let found = match (is_resized, frame.has_guides) {
            (true, _) => format!("{found} after `effects`"),
            (_, true) => format!("{found} inside the guides"),
            _ => found.to_string(),
        };

        let Some(piece) = piece else {
            let group = &self.groups[frame.group];
            let label = words::quoted(&group.label);
            return error(format!("the copies in {label} are {found}, but must be {wanted}")).at(&group.span);
        };
        let path = self.loader.sources.path(piece.file);
        let (shown, name) = (words::path(path), words::quoted(&frame.name));
        let image = self.loader.get(piece.file, &frame.options.layer_choice);
        if (piece.is_whole() || !is_sliced) && image.is_none_or(|image| image.frames.len() == 1) {
            error(format!("{shown} is {found}, but the frame {name} must be {wanted}"))
                .in_file(path)
                .for_frame(&frame.name)
        } else {
            // One message for the whole file, however many frames it gives.
            error(format!("the frames in {shown} are {found}, but must be {wanted}")).in_file(path)
        }
    }
}

/// As [`Diagnostic::check_pixels`], with the place in the spec and the help.
pub(super) fn check_pixels(pixels: u64, subject: &str, span: &Span) -> Result<(), Diagnostic> {
    Diagnostic::check_pixels(pixels, || subject.to_owned())
        .map_err(|error| error.at(span).with_help("check the sizes, or split the sheet in two"))
}

/// What the pieces say of the frame's geometry. Where several layers say the same thing, the lowest counts.
fn geometry_of(frame: &Declaration, pieces: &[Piece<'_>], canvas: Size) -> FrameGeometry {
    let mut geometry = FrameGeometry::default();
    for (layer, piece) in pieces.iter().enumerate() {
        geometry = geometry.or(piece.geometry(frame.corner(layer, piece.size, canvas), canvas));
    }
    // An Aseprite slice's centre counts only on request.
    if !frame.has_guides && !matches!(frame.options.nine_slice, Some(NineSliceSource::FromSlice)) {
        geometry.nine_slice = None;
    }
    geometry
}
