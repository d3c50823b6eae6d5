//! Finds a frame's boxes and points on the art as it was drawn: from numbers, slices and layers.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::recipe::Art;
use crate::codec::decoded::SliceShape;
use crate::diagnostic::{Code, Diagnostic, Report, Stopped, suggest, words};
use crate::frames::resolve::Resolved;
use crate::geometry::{ByName, FrameGeometry, data_over};
use crate::ids::{FileId, FrameId};
use crate::limits;
use crate::raster::Rect;
use crate::source::{ImageRequest, Loader, Piece};
use crate::spec::{FilePart, LayerChoice, LayerOrSlice, Mark, Marks};

/// Refuses more than an atlas can hold, before each frame gets a copy of it.
pub(super) fn check_amount(resolved: &Resolved, loader: &Loader<'_>) -> Result<(), Diagnostic> {
    let frames = &resolved.table.frames;
    let mut counts = FxHashMap::default();
    let mut bytes = Vec::new();
    for frame in frames {
        let marks = &frame.options.marks;
        // Each slice of one name gives a box or a point.
        let mut most_slices = 1;
        for part in marks.parts().filter(|part| part.kind == LayerOrSlice::Slice) {
            for &file in frame.files() {
                let count = || loader.slices_named(file, &part.name).count() as u64;
                most_slices = most_slices.max(*counts.entry((file, &part.name)).or_insert_with(count));
            }
        }
        bytes.push(marks.bytes.saturating_mul(most_slices));
    }
    for &copy in &resolved.copy_order {
        bytes[copy] = bytes[copy].saturating_add(frames[copy].original().map_or(0, |original| bytes[original]));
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
    let path = loader.sources.path(file);
    let kind = part.kind;
    let name = words::quoted(&part.name);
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
pub(super) fn add_own(geometry: &mut FrameGeometry, marks: &Marks, art: &Art<'_>, loader: &Loader<'_>) {
    for (name, mark) in &marks.boxes {
        let found = match mark {
            Mark::Absent => Vec::new(),
            Mark::Pixels(numbers) => vec![*numbers],
            Mark::Art => vec![[0; 4]],
            Mark::Drawn(part) => first_drawn(art, |piece| drawn_boxes(part, piece, loader)),
        };
        set_numbered(&mut geometry.boxes, name, found, &marks.boxes);
    }
    for (name, mark) in &marks.points {
        let found = match mark {
            Mark::Absent | Mark::Art => Vec::new(),
            Mark::Pixels(numbers) => vec![*numbers],
            Mark::Drawn(part) => first_drawn(art, |piece| drawn_points(part, piece, loader)),
        };
        set_numbered(&mut geometry.points, name, found, &marks.points);
    }
    if marks.data.is_some() {
        let data = data_over(marks.data.clone(), geometry.data.take().map(|inherited| *inherited));
        geometry.data = data.filter(|data| *data != Value::Null).map(Box::new);
    }
}

/// What is `drawn` on the first piece that has anything, moved to that piece's corner. Each starts with its x and y.
fn first_drawn<const N: usize>(art: &Art<'_>, drawn: impl Fn(&Piece<'_>) -> Vec<[i64; N]>) -> Vec<[i64; N]> {
    for (piece, [left, top]) in art.placed_pieces() {
        let mut all = drawn(piece);
        for numbers in &mut all {
            numbers[0] += left;
            numbers[1] += top;
        }
        if !all.is_empty() {
            return all;
        }
    }
    Vec::new()
}

/// Calls them `hit`, `hit_2` and so on, passing over any name that the entry gives to something else.
fn set_numbered<T>(all: &mut ByName<T>, name: &str, found: Vec<T>, written: &[(String, Mark<T>)]) {
    let mut found = found.into_iter();
    all.set(name, found.next());
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    let free = numbered.filter(|numbered| written.iter().all(|(other, _)| other != numbered));
    for (value, name) in found.zip(free) {
        all.set(&name, Some(value));
    }
}

/// The shapes that the slices of this name have in the piece's frame.
fn slice_shapes(part: &FilePart, piece: &Piece<'_>, loader: &Loader<'_>) -> Vec<SliceShape> {
    loader.slices_named(piece.file, &part.name).filter_map(|slice| slice.in_frame(piece.frame)).collect()
}

/// In pixels from the piece's corner.
fn drawn_boxes(part: &FilePart, piece: &Piece<'_>, loader: &Loader<'_>) -> Vec<[i64; 4]> {
    let of_slice = |shape: SliceShape| {
        let [x, y] = piece.relative(shape.corner);
        [x, y, shape.size.w.into(), shape.size.h.into()]
    };
    let of_layer = |layer: Piece<'_>| layer.image().visible_bounds().map(as_box);
    match part.kind {
        LayerOrSlice::Slice => slice_shapes(part, piece, loader).into_iter().map(of_slice).collect(),
        LayerOrSlice::Layer => Vec::from_iter(piece.of_layer(&part.name, loader).and_then(of_layer)),
    }
}

/// In pixels from the piece's corner.
fn drawn_points(part: &FilePart, piece: &Piece<'_>, loader: &Loader<'_>) -> Vec<[i64; 2]> {
    let of_slice = |shape: SliceShape| {
        let [x, y] = piece.relative(shape.corner);
        let [across, down] = shape.pivot.unwrap_or_default();
        [x + i64::from(across), y + i64::from(down)]
    };
    let of_layer = |layer: Piece<'_>| {
        let first = layer.image().pixels().iter().position(|pixel| pixel.is_visible())? as i64;
        Some([first % i64::from(piece.size.w), first / i64::from(piece.size.w)])
    };
    match part.kind {
        LayerOrSlice::Slice => slice_shapes(part, piece, loader).into_iter().map(of_slice).collect(),
        LayerOrSlice::Layer => Vec::from_iter(piece.of_layer(&part.name, loader).and_then(of_layer)),
    }
}

pub(super) fn as_box(Rect { x, y, w, h }: Rect) -> [i64; 4] {
    [x, y, w, h].map(i64::from)
}
