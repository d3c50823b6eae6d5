//! Finds a frame's pivot, boxes and points on the art as it was drawn: from numbers, slices and layers.

use std::sync::atomic::{AtomicU64, Ordering};

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::recipe::Art;
use crate::codec::decoded::SliceShape;
use crate::diagnostic::{Code, Diagnostic, Report, Span, Stopped, suggest, words};
use crate::frames::resolve::Resolved;
use crate::frames::table::Declaration;
use crate::geometry::{ByName, FrameGeometry, Patch, data_over};
use crate::ids::FileId;
use crate::limits;
use crate::raster::{Rect, Size};
use crate::source::{ImageRequest, Loader, Piece};
use crate::spec::{FilePart, LayerOrSlice, Mark, Marks, Pivot};

/// While effects move the art, a pivot in pixels is a box of no size with this name, which no real box can have. It so
/// stays on its corner, and is divided by the frame's size only once.
const PIVOT: &str = "";

/// Counts about how many bytes the frames' marks add to the atlas, so that too many are refused before they fill the memory.
#[derive(Default)]
pub(super) struct MarkBudget(AtomicU64);

impl MarkBudget {
    fn covers(&self, bytes: usize) -> bool {
        self.0.fetch_add(bytes as u64, Ordering::Relaxed) + bytes as u64 <= limits::TEXT_BYTES
    }

    fn covers_mark(&self, name: &str) -> bool {
        self.covers(bytes_of(name))
    }

    /// Counts a frame's data, and the boxes and points of its overrides and of its `original`.
    pub fn covers_frame(&self, frame: &Declaration, data_bytes: usize, original: Option<&FrameGeometry>) -> bool {
        let inherited = original.into_iter().flat_map(|original| original.boxes.keys().chain(original.points.keys()));
        let overridden = frame.overrides.iter().flat_map(|applied| {
            let Marks { boxes, points, .. } = &applied.value.marks;
            boxes.iter().map(|(name, _)| name).chain(points.iter().map(|(name, _)| name))
        });
        let bytes = data_bytes + inherited.chain(overridden).map(|name| bytes_of(name)).sum::<usize>();
        bytes == 0 || self.covers(bytes)
    }

    pub fn check(&self, span: &Span) -> Result<(), Diagnostic> {
        if self.covers(0) {
            return Ok(());
        }
        let most = limits::TEXT_BYTES >> 20;
        let message = format!("the frames' boxes, points and data are more than the limit of {most} MB in all");
        let help = "each frame of an entry gets its own copy: keep large data in a file of the game's own";
        Err(Diagnostic::error(Code::Limit, message).at(span).with_help(help))
    }
}

fn bytes_of(name: &str) -> usize {
    name.len() + r#""": [0, 0, 0, 0], "#.len()
}

/// Loads each layer that a pivot, a box or a point is painted on, and reports the layers and slices that are not there.
pub(super) fn load_parts(resolved: &Resolved, loader: &mut Loader<'_>, report: &mut Report) -> Result<(), Stopped> {
    let mut layers = IndexMap::new();
    // For each part, the files of which one must have it.
    let mut searches: IndexMap<_, (&FilePart, IndexSet<FileId>)> = IndexMap::new();
    for frame in resolved.table.frames.iter().filter(|frame| !frame.files().is_empty()) {
        for part in frame.options.marks.parts() {
            if part.kind == LayerOrSlice::Layer {
                let choice = frame.options.layer_choice.beside(&part.name);
                for &file in frame.files() {
                    layers.entry((file, choice.key())).or_insert_with(|| (part, choice.clone()));
                }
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
    layers.retain(|&(file, _), (part, _)| loader.has_layer(file, &part.name));
    if layers.is_empty() {
        return Ok(());
    }
    let requests =
        layers.iter().map(|(&(file, _), (_, layers))| ImageRequest { file, layers, frame: None, by_glob: true });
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
        let editor = if kind == LayerOrSlice::Slice { "Aseprite" } else { "the editor" };
        format!("it has no {kind}s at all: they are made in {editor}, and saved only in its own files")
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
    marks: &Marks,
    art: &Art<'_>,
    loader: &Loader<'_>,
    budget: &MarkBudget,
) {
    for (name, mark) in &marks.boxes {
        let found = find(mark, art, loader, |drawn| drawn.area, || budget.covers_mark(name));
        set_numbered(&mut geometry.boxes, name, found, &marks.boxes);
    }
    for (name, mark) in &marks.points {
        let found = find(mark, art, loader, |drawn| drawn.point, || budget.covers_mark(name));
        set_numbered(&mut geometry.points, name, found, &marks.points);
    }
    if let Some(mark) = marks.pivot_pixel()
        && let Some(&[x, y]) = find(mark, art, loader, |drawn| drawn.point, || true).first()
    {
        geometry.boxes.set(PIVOT, Some([x, y, 0, 0]));
    }
    set_data(geometry, marks);
}

/// Gives a frame of this `size`, whose effects have moved its `geometry`, the pivot that its entry asks for.
pub(super) fn finish_pivot(geometry: &mut FrameGeometry, marks: &Marks, size: Size) {
    let corner = geometry.boxes.set(PIVOT, None).map(|[x, y, ..]| shares_of([x, y], size));
    geometry.pivot = match marks.pivot {
        Some(Pivot::Shares(shares)) => Some(shares),
        Some(Pivot::Pixel(Mark::Absent)) => None,
        _ => corner.or(geometry.pivot),
    };
}

pub(super) fn shares_of([x, y]: [i64; 2], size: Size) -> [f64; 2] {
    [x as f64 / f64::from(size.w), y as f64 / f64::from(size.h)]
}

pub(super) fn set_data(geometry: &mut FrameGeometry, marks: &Marks) {
    if marks.data.is_some() {
        let data = data_over(marks.data.clone(), geometry.data.take().map(|inherited| *inherited));
        geometry.data = data.filter(|data| *data != Value::Null).map(Box::new);
    }
}

/// One slice, or what is painted on a layer, as a box and as a point.
struct Drawn {
    area: [i64; 4],
    point: [i64; 2],
}

/// The boxes or points that a mark stands for, as long as there `is_room`. Each starts with its x and y. Of a part,
/// they are those on the first piece that has any.
fn find<const N: usize>(
    mark: &Mark<[i64; N]>,
    art: &Art<'_>,
    loader: &Loader<'_>,
    pick: impl Fn(Drawn) -> [i64; N],
    is_room: impl Fn() -> bool,
) -> Vec<[i64; N]> {
    let part = match mark {
        Mark::Absent => return Vec::new(),
        Mark::Pixels(_) | Mark::Art => return Vec::from_iter(is_room().then(|| mark.pixels().unwrap_or([0; N]))),
        Mark::Drawn(part) => part,
    };
    for (piece, [left, top]) in art.placed_pieces() {
        let mut all: Vec<_> = drawn(part, piece, loader).take_while(|_| is_room()).map(&pick).collect();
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

/// Each slice or patch that a part has on the piece, in pixels from the piece's corner.
fn drawn(part: &FilePart, piece: &Piece<'_>, loader: &Loader<'_>) -> Box<dyn Iterator<Item = Drawn>> {
    if part.kind == LayerOrSlice::Slice {
        let of_slice = |shape: SliceShape| {
            let [x, y] = piece.relative(shape.corner);
            let [across, down] = shape.pivot.unwrap_or_default().map(i64::from);
            Drawn { area: [x, y, shape.size.w.into(), shape.size.h.into()], point: [x + across, y + down] }
        };
        let shapes = loader.slices_named(piece.file, &part.name).filter_map(|slice| slice.in_frame(piece.frame));
        return Box::new(shapes.map(of_slice).collect::<Vec<_>>().into_iter());
    }
    let of_patch = |patch: Patch| Drawn { area: as_box(patch.bounds), point: patch.first.map(i64::from) };
    match piece.of_layer(&part.name, loader).map(|layer| layer.image()) {
        Some(image) if part.is_separate => Box::new(Patch::each_in(image).map(of_patch)),
        image => Box::new(image.and_then(|image| Patch::all_of(&image)).map(of_patch).into_iter()),
    }
}

pub(super) fn as_box(Rect { x, y, w, h }: Rect) -> [i64; 4] {
    [x, y, w, h].map(i64::from)
}
