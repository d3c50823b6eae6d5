//! Finds a frame's boxes and points on the art as it was drawn: from numbers, slices and layers.

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use crate::diagnostic::{Code, Diagnostic, Report, Stopped, suggest, words};
use crate::frames::resolve::Resolved;
use crate::frames::table::Declaration;
use crate::geometry::{FrameGeometry, data_over};
use crate::ids::{FileId, FrameId};
use crate::limits;
use crate::raster::{Rect, Size};
use crate::source::{ImageRequest, Loader, Piece};
use crate::spec::{FilePart, LayerChoice, LayerOrSlice, Mark};

/// Refuses more than an atlas can hold, before each frame gets a copy of it.
pub(super) fn check_amount(resolved: &Resolved) -> Result<(), Diagnostic> {
    let frames = &resolved.table.frames;
    let mut bytes: Vec<u64> = frames.iter().map(|frame| frame.options.marks.bytes).collect();
    for &copy in &resolved.copy_order {
        bytes[copy] += frames[copy].original().map_or(0, |original| bytes[original]);
    }
    if bytes.iter().fold(0u64, |sum, &more| sum.saturating_add(more)) <= limits::TEXT_BYTES {
        return Ok(());
    }
    let largest = FrameId::all(frames).max_by_key(|&frame| bytes[frame]).unwrap_or(FrameId::new(0));
    let most = limits::TEXT_BYTES >> 20;
    let message = format!("the frames' boxes, points and data are more than the limit of {most} MB in all");
    let help = "each frame of an entry gets its own copy: keep large data in a file of the game's own";
    Err(Diagnostic::error(Code::Limit, message).at(&resolved.table.group_of(largest).span).with_help(help))
}

/// Loads each layer that a box or a point is painted on, and reports the layers and slices that are not there.
pub(super) fn load_parts(resolved: &Resolved, loader: &mut Loader<'_>, report: &mut Report) -> Result<(), Stopped> {
    let mut layers = IndexSet::new();
    // For each part, the files of which one must have it.
    let mut searches: IndexMap<_, (&FilePart, IndexSet<FileId>)> = IndexMap::new();
    for frame in resolved.table.frames.iter().filter(|frame| !frame.files().is_empty()) {
        for part in frame.options.marks.parts() {
            if part.kind == LayerOrSlice::Layer {
                layers.extend(frame.files().iter().map(|&file| (file, part.name.as_str())));
            }
            // A glob may match files that do not all have it, and a mirrored step has its original's.
            let is_one_of_many = resolved.table.groups[frame.group].is_glob;
            if frame.mirror.is_none_or(|mirror| mirror.has_own_entry) {
                let key = (frame.group, part.kind, &part.name, (!is_one_of_many).then(|| frame.files()));
                searches.entry(key).or_insert_with(|| (part, IndexSet::new())).1.extend(frame.files());
            }
        }
    }
    for (part, files) in searches.into_values() {
        report.take(require_part(part, &Vec::from_iter(files), loader));
    }
    layers.retain(|&(file, name)| loader.has_layer(file, name));
    if layers.is_empty() {
        return Ok(());
    }
    let choices: Vec<_> = layers.into_iter().map(|(file, name)| (file, LayerChoice::named(name))).collect();
    let requests =
        choices.iter().map(|(file, layers)| ImageRequest { file: *file, layers, frame: None, by_glob: true });
    loader.load(requests.collect(), report)
}

/// An error unless one of `files` has the part. A file that could not be read may have it.
pub(super) fn require_part(part: &FilePart, files: &[FileId], loader: &Loader<'_>) -> Result<(), Diagnostic> {
    // Each name that there is, with the first file that has it.
    let mut known: IndexMap<&str, FileId> = IndexMap::new();
    for &file in files {
        let Some(names) = loader.names_of_parts(file, part.kind) else { return Ok(()) };
        for name in names {
            known.entry(name).or_insert(file);
        }
    }
    if known.contains_key(part.name.as_str()) {
        return Ok(());
    }
    let likely = suggest::closest(&part.name, known.keys().copied()).and_then(|name| known.get(name));
    let Some(&file) = likely.or(known.values().next()).or(files.first()) else { return Ok(()) };
    let (path, kind, name) = (loader.sources.path(file), part.kind, words::quoted(&part.name));
    let others = if files.len() > 1 { ", and neither has any other of these files" } else { "" };
    let help = if known.is_empty() {
        format!("it has no {kind}s at all: they are made in Aseprite, and saved only in its own files")
    } else {
        suggest::one_of(&part.name, known.keys().copied())
    };
    let message = format!("{} has no {kind} called {name}{others}", words::path(path));
    Err(Diagnostic::error(Code::UnknownName, message).in_file(path).at(&part.span).with_help(help))
}

/// Puts what the frame's entry says over `geometry`. An `"art"` box only gets its place in the order, until it is
/// measured.
pub(super) fn add_own(
    geometry: &mut FrameGeometry,
    frame: &Declaration,
    pieces: &[Piece<'_>],
    canvas: Size,
    loader: &Loader<'_>,
) {
    let marks = &frame.options.marks;
    // Where several layers have it, the lowest counts.
    let placed = || pieces.iter().enumerate().map(|(layer, piece)| (piece, frame.corner(layer, piece.size, canvas)));
    for (name, mark) in &marks.boxes {
        let found = match mark {
            Mark::Absent => None,
            Mark::Pixels(numbers) => Some(*numbers),
            Mark::Art => Some([0; 4]),
            Mark::Drawn(part) => placed().find_map(|(piece, [left, top])| {
                drawn_box(part, piece, loader).map(|[x, y, w, h]| [left + x, top + y, w, h])
            }),
        };
        geometry.boxes.set(name, found);
    }
    for (name, mark) in &marks.points {
        let found = match mark {
            Mark::Absent | Mark::Art => None,
            Mark::Pixels(numbers) => Some(*numbers),
            Mark::Drawn(part) => placed()
                .find_map(|(piece, [left, top])| drawn_point(part, piece, loader).map(|[x, y]| [left + x, top + y])),
        };
        geometry.points.set(name, found);
    }
    if marks.data.is_some() {
        let data = data_over(marks.data.clone(), geometry.data.take().map(|inherited| *inherited));
        geometry.data = data.filter(|data| *data != Value::Null).map(Box::new);
    }
}

/// In pixels from the piece's corner.
fn drawn_box(part: &FilePart, piece: &Piece<'_>, loader: &Loader<'_>) -> Option<[i64; 4]> {
    match part.kind {
        LayerOrSlice::Slice => {
            let shape = loader.slice(piece.file, &part.name)?.in_frame(piece.frame)?;
            let [x, y] = piece.relative(shape.corner);
            Some([x, y, shape.size.w.into(), shape.size.h.into()])
        }
        LayerOrSlice::Layer => piece.of_layer(&part.name, loader)?.image().visible_bounds().map(as_box),
    }
}

/// In pixels from the piece's corner.
fn drawn_point(part: &FilePart, piece: &Piece<'_>, loader: &Loader<'_>) -> Option<[i64; 2]> {
    match part.kind {
        LayerOrSlice::Slice => {
            let shape = loader.slice(piece.file, &part.name)?.in_frame(piece.frame)?;
            let ([x, y], [across, down]) = (piece.relative(shape.corner), shape.pivot.unwrap_or_default());
            Some([x + i64::from(across), y + i64::from(down)])
        }
        LayerOrSlice::Layer => {
            let image = piece.of_layer(&part.name, loader)?.image();
            let first = image.pixels().iter().position(|pixel| pixel.is_visible())? as i64;
            Some([first % i64::from(piece.size.w), first / i64::from(piece.size.w)])
        }
    }
}

pub(super) fn as_box(Rect { x, y, w, h }: Rect) -> [i64; 4] {
    [x, y, w, h].map(i64::from)
}
