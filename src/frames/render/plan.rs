//! Resolves each declared frame to its recipe, and checks its size.

use std::borrow::Cow;

use super::inherit::{Inherited, SizeRule};
use super::marks::{self, MarkBudget};
use super::overrides;
use super::recipe::{Art, Draft, Fit, FramePlan, FrameRecipe};
use crate::diagnostic::{Code, Diagnostic, Span, words};
use crate::effect::{Effect, SizeAndGeometry};
use crate::frames::table::{Declaration, FrameGroup, FrameSource};
use crate::geometry::{Borders, FrameGeometry};
use crate::ids::FileId;
use crate::raster::Size;
use crate::source::{Loader, Piece, Pieces};
use crate::spec::{DefaultSize, NineSliceSource, PieceIndex, Sizing};

pub(super) struct Planner<'a, 'm> {
    pub loader: &'a Loader<'a>,
    pub marks: &'m MarkBudget,
    pub groups: &'a [FrameGroup],
    pub default_size: DefaultSize,
}

/// Empty for a fault that was reported before.
pub(super) type Faults = Vec<Diagnostic>;

impl<'a> Planner<'a, '_> {
    pub fn draft(&self, frame: &'a Declaration, original: Option<&FramePlan<'_>>) -> Result<Box<Draft<'a>>, Faults> {
        let inherited = Inherited { frame, original };
        let traits = inherited.traits();
        let (art, size) = self.art(frame, original)?;
        if !self.marks.covers_frame(frame, traits.data_bytes, original.map(|original| &original.recipe.geometry)) {
            return Err(Faults::new());
        }
        let mut geometry = inherited.geometry_before_effects().unwrap_or_else(|| geometry_of(frame, &art, size));
        if let Some(NineSliceSource::Borders(borders)) = frame.options.nine_slice {
            geometry.nine_slice = Some(borders);
            if !traits.is_placeholder {
                self.check_borders(frame, borders, size)?;
            }
        }
        marks::add_own(&mut geometry, &frame.options.marks, &art, self.loader, self.marks);
        let span = &self.groups[frame.group].span;
        let shape = SizeAndGeometry { size, geometry };
        // Boxed, since thousands of them are moved between the threads' lists.
        Ok(Box::new(Draft { frame, span, art, shape, effects: inherited.effects(), traits }))
    }

    pub fn plan(&self, draft: Draft<'a>, original: Option<&FramePlan<'_>>) -> Result<FramePlan<'a>, Faults> {
        let (mut shape, pixels) = draft.shape_after(draft.effects.len()).map_err(|error| vec![error])?;
        let Draft { frame, art, effects, mut traits, .. } = draft;
        let inherited = Inherited { frame, original };
        let replacement = frame.replacement.map(|file| self.replacement(frame, file)).transpose()?;
        let found = replacement.map_or(shape.size, |piece| piece.size);
        let SizeRule { size, align } = inherited.size_rule(self.size_rule(frame));
        let fit = Fit { size: size.unwrap_or(found), align, is_set: size.is_some() || inherited.has_set_size() };
        let can_pad = |art: Size| align.is_some() && art.fits_in(fit.size);
        if found != fit.size && !can_pad(found) {
            return Err(vec![self.wrong_size(frame, replacement.or(art.pieces().first().copied()), found, fit.size)]);
        }

        // A file that replaces a frame keeps the geometry that the frame would have had.
        if !can_pad(shape.size) {
            shape.size = found;
        }
        if shape.size != fit.size {
            shape = fit.padding(shape.size).shape(shape);
        }
        marks::finish_pivot(&mut shape.geometry, &frame.options.marks, fit.size);
        let geometry = inherited.finished_geometry(shape.geometry, &traits.art_boxes);
        let mut recipe = FrameRecipe { name: &frame.name, group: frame.group, art, effects, fit, geometry };
        let replaced = replacement.map(|piece| Box::new(replace(&mut recipe, piece, &traits.art_boxes)));
        let only_pivot = FrameGeometry { pivot: recipe.geometry.pivot, ..FrameGeometry::default() };
        let is_marked = recipe.geometry != only_pivot || frame.options.marks.pivot_pixel().is_some();
        overrides::apply(frame, &mut recipe.geometry, fit.size);
        traits.art_boxes.retain(|name| !overrides::has_box(frame, name));
        if let Some(borders) = recipe.geometry.nine_slice.filter(|_| !traits.is_placeholder) {
            self.check_borders(frame, borders, fit.size)?;
        }
        Ok(FramePlan { frame, recipe, replaced, traits, is_marked, pixels: pixels.max(fit.size.area()) })
    }

    fn size_rule(&self, frame: &Declaration) -> SizeRule {
        let is_free = self.default_size.is_free || frame.copied().is_some();
        let size = match frame.options.size {
            Some(Sizing::Fixed(size)) => Some(size),
            None if !is_free || frame.options.align.is_some() => Some(self.default_size.cell),
            _ => None,
        };
        SizeRule { size, align: frame.options.align }
    }

    /// The art that the frame's entry gives, and its size before the effects.
    fn art(&self, frame: &'a Declaration, original: Option<&FramePlan<'_>>) -> Result<(Art<'a>, Size), Faults> {
        let rule = self.size_rule(frame);
        let piece_size = frame.options.piece_size(self.default_size.cell, false);
        let is_final = rule.size.is_some() && !frame.options.effects.iter().any(Effect::resizes);
        let pieces = match frame.source {
            FrameSource::UnresolvedCopy(_) | FrameSource::Broken => return Err(Faults::new()),
            FrameSource::Placeholder => return Ok((Art::Placeholder, piece_size)),
            FrameSource::Copy(id) => return Ok((Art::Copy(id), original.ok_or(Faults::new())?.recipe.fit.size)),
            FrameSource::Tile { file, tile } => {
                let template = self.pieces(frame, PieceIndex::ONLY)?[0];
                let wanted = (is_final || tile.template.at.is_some()).then_some(piece_size);
                let size =
                    tile.size(template.size, wanted, self.loader.sources.path(file)).map_err(|error| vec![error])?;
                return Ok((Art::Tile { template, tile, size }, size));
            }
            FrameSource::OwnFile(_) => self.pieces(frame, PieceIndex::ONLY)?,
            FrameSource::Pieces { piece, .. } => self.pieces(frame, piece)?,
        };
        let layers = frame.layers();
        if layers.is_empty() {
            return Ok((Art::Piece(pieces[0]), pieces[0].size));
        }
        let largest = pieces.iter().map(|piece| piece.size).fold(Size::default(), Size::covering);
        let canvas = if is_final && rule.align.is_none() { piece_size } else { largest };
        Ok((Art::Layers { pieces, layers, canvas }, canvas))
    }

    fn replacement(&self, frame: &'a Declaration, file: FileId) -> Result<Piece<'a>, Faults> {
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
            let name = words::quoted(&frame.name);
            let path = self.loader.sources.path(piece.file);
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
        let name = words::quoted(&frame.name);
        let sides = borders.sides(size);
        let message = format!("the frame {name} is {size}, which is too small for nine-slice borders of {sides:?}");
        let given = frame.overrides.iter().rev().find(|applied| applied.value.nine_slice == Some(Some(borders)));
        let span = given.map_or(&self.groups[frame.group].span, |applied| &applied.value.span);
        let error = Diagnostic::error(Code::WrongSize, message).at(span).for_frame(&frame.name);
        Err(vec![error.with_help("the borders are `[left, top, right, bottom]`, and opposite ones must not overlap")])
    }

    /// The frame's piece of each of its files.
    fn pieces(&self, frame: &'a Declaration, wanted: PieceIndex) -> Result<Vec<Piece<'a>>, Faults> {
        let files = frame.files();
        let options = &frame.options;
        let mut layers = Vec::new();
        let mut faults = Faults::new();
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
        faults.extend(self.uneven_rows(frame, &layers, wanted.count));
        if faults.is_empty() && found.len() == files.len() { Ok(found) } else { Err(faults) }
    }

    fn uneven_rows(&self, frame: &Declaration, layers: &[Pieces<'_>], wanted: usize) -> Option<Diagnostic> {
        let mut pairs = layers.iter().flat_map(|narrow| layers.iter().map(move |wide| [narrow, wide]));
        let (pair, [few, many]) = pairs.find_map(|pair| Some((pair, pair[0].wraps_before(pair[1], wanted)?)))?;
        let [narrow, wide] = pair.map(|pieces| words::path(self.loader.sources.path(pieces.file)));
        let few_pieces = words::count(few as usize, "piece");
        let message =
            format!("a row of {narrow} has {few_pieces}, but one of {wide} has {many}, so the layers would not match");
        let help = format!(
            "give the `slice` `\"columns\": {few}`; if the rows are meant to differ, give each layer's `slice` its own `columns`"
        );
        Some(Diagnostic::error(Code::WrongSize, message).at(&self.groups[frame.group].span).with_help(help))
    }

    fn too_few(&self, frame: &Declaration, pieces: &Pieces<'_>, wanted: usize) -> Diagnostic {
        let entry = &self.groups[frame.group];
        let size = pieces.get(0).map(|piece| format!(" of {}", piece.size)).unwrap_or_default();
        let path = words::path(self.loader.sources.path(pieces.file));
        let has = words::count(pieces.count(), "piece");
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
        let across = found.w / wanted.w;
        let down = found.h / wanted.h;
        let is_multiple = found == Size::new(wanted.w * across, wanted.h * down);
        let is_resized = frame.replacement.is_none() && frame.options.effects.iter().any(Effect::resizes);
        let is_sliced = frame.options.slice.is_some() || !frame.has_guides;
        let fix = if is_sliced && piece.is_some_and(|piece| !piece.is_whole()) {
            "check the slice's `size` or `count`".to_owned()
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
        let shown = words::path(path);
        let name = words::quoted(&frame.name);
        let image = self.loader.get(piece.file, piece.layers);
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

/// Makes a recipe show `piece` as it is, and returns the art that it had. The piece's own guides come first, and it is
/// measured anew for the `art_boxes`.
fn replace<'a>(recipe: &mut FrameRecipe<'a>, piece: Piece<'a>, art_boxes: &[String]) -> Art<'a> {
    let mut geometry = piece.geometry([0; 2], piece.size);
    for name in art_boxes {
        geometry.boxes.set(name, piece.to_sprite().image.visible_bounds().map(marks::as_box));
    }
    let own = recipe.fit.padding(piece.size).shape(SizeAndGeometry { size: piece.size, geometry }).geometry;
    for name in art_boxes {
        recipe.geometry.boxes.set(name, own.boxes.get(name).copied());
    }
    recipe.geometry = own.or(std::mem::take(&mut recipe.geometry));
    recipe.effects = Cow::Borrowed(&[]);
    std::mem::replace(&mut recipe.art, Art::Piece(piece))
}

/// What the pieces say of the frame's geometry. Where several layers say the same thing, the lowest counts.
fn geometry_of(frame: &Declaration, art: &Art<'_>, canvas: Size) -> FrameGeometry {
    let mut geometry = FrameGeometry::default();
    for (piece, corner) in art.placed_pieces() {
        geometry = geometry.or(piece.geometry(corner, canvas));
    }
    // An Aseprite slice's centre counts only on request.
    if !frame.has_guides && !matches!(frame.options.nine_slice, Some(NineSliceSource::FromSlice)) {
        geometry.nine_slice = None;
    }
    geometry
}
