//! Where a frame entry's pixels come from, and how files are cut into pieces.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::values::{SpecReadContext, offset_schema, read_column_and_row, read_gap, read_offset, read_size, read_swap};
use crate::cache::key_of;
use crate::codec::file::file_kind;
use crate::diagnostic::{Code, Diagnostic, Span, words};
use crate::effect::Effect;
use crate::limits::IMAGE_SIDE;
use crate::palette::swap_schema;
use crate::raster::{Rect, Rgba, Size};
use crate::syntax::json_schema::{Key, boolean, either, list, list_of, per_axis, pixels, record, requiring, text};
use crate::syntax::{BoundVars, Captures, Globs, JsonNode, JsonObject, NamePattern, NamePatternReader};

/// The keys that decide which pieces there are. Names count pieces anew for each value of the vars in them.
pub const ORIGIN_KEYS: [&str; 6] = ["from", "layers", "copy", "slice", "only_layers", "except_layers"];

#[rustfmt::skip]
pub(super) const LAYER_KEYS: &[Key] = &[
    Key::new("from", "The layer's file under `source`.", text),
    Key::new("slice", "How to cut this layer. Default: the entry's `slice`.", Slice::schema),
    Key::new("offset", "[x, y] in pixels from the centred position.", offset_schema),
    Key::new("swap", "Recolours this layer.", swap_schema),
];

#[rustfmt::skip]
pub(super) const SLICE_KEYS: &[Key] = &[
    Key::new("size", "A piece's size. Default: the frame's.", || per_axis(1)),
    Key::new("margin", "Pixels before the first piece.", || per_axis(0)),
    Key::new("spacing", "Pixels between pieces.", || per_axis(0)),
    Key::new("at", "[column, row] of the first piece, from 0.", || list_of(2, pixels(0))),
    Key::new("columns", "The width of the block to cut, in pieces.", || pixels(1)),
    Key::new("skip_blank", "Leaves out the pieces that are wholly clear.", boolean),
    Key::new("count", "In place of `size`: how many pieces there are in a row, or [columns, rows]. It may be a capture.", count_schema),
    Key::new("rects", "In place of a grid: each piece's [x, y, w, h].", || list(list_of(4, pixels(0)))),
    Key::new("pad_edges", "Fills up a short last row or column with clear pixels.", boolean),
];

fn count_schema() -> serde_json::Value {
    let one = either([pixels(1), serde_json::json!({"type": "string", "pattern": r"\{.+\}"})]);
    either([one.clone(), list_of(2, one)])
}

#[derive(Clone, Debug, Default)]
pub enum ArtOrigin {
    /// The file that is named for the frame, or that a glob matched.
    #[default]
    Own,
    From(FileRef),
    /// Bottom first, and at least one.
    Layers(Vec<Layer>),
    Copy(Vec<NamePattern>),
}

/// A path under `source`.
#[derive(Clone, Debug)]
pub struct FileRef {
    pub path: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Layer {
    pub file: FileRef,
    pub slice: Option<Slice>,
    pub offset: [i32; 2],
    /// Applied to the layer before it is blended.
    pub effects: Vec<Effect>,
}

#[derive(Clone, Debug)]
pub enum Slice {
    Grid(SliceGrid),
    Rects(SliceRects),
    /// One of an Aseprite file's slices.
    Named(String, Span),
}

#[derive(Clone, Debug, Hash)]
pub struct SliceGrid {
    /// The frame's, if not given.
    pub size: Option<Size>,
    /// In place of `size`: the number of columns and, if given, of rows. Each may still hold a capture.
    count: Vec<NamePattern>,
    pub margin: Size,
    pub spacing: Size,
    /// The column and row of the block's first piece.
    pub at: [u32; 2],
    pub columns: Option<u32>,
    /// Leaves out the pieces that are wholly clear.
    pub skip_blank: bool,
    pub pads_edges: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct SliceRects {
    /// At least one.
    pub all: Arc<[Rect]>,
    /// The least size of an image that they can be cut from.
    pub reach: Size,
    pub span: Span,
}

/// All that decides which pieces a file gives.
#[derive(Clone, Copy)]
pub struct PieceRequest<'a> {
    pub layers: &'a LayerChoice,
    pub slice: Option<&'a Slice>,
    /// For a grid that gives no `size`.
    pub piece_size: Size,
    /// A colour that counts as clear.
    pub transparent: Option<Rgba>,
}

/// Which layers of a file to merge.
#[derive(Clone, Debug, Default)]
pub struct LayerChoice {
    pub only: Option<Globs>,
    pub except: Globs,
    /// With `split`: which part of those layers it is.
    pub part: Option<LayerPart>,
    /// In place of `only` and `except`: the layer or group of this name, on which a box or a companion is painted.
    pub named: Option<String>,
    /// Equal for equal choices, and 0 for the default one. It does not cover `left_out`.
    pub fingerprint: u128,
    /// The names of the layers and groups on which boxes and points are painted.
    pub left_out: Vec<String>,
}

/// One of the layers or groups that `split` makes a file of.
#[derive(Clone, Debug)]
pub struct LayerPart {
    pub index: usize,
    /// For each of the file's layers, the part that it belongs to.
    pub owners: Arc<[Option<usize>]>,
    /// That of the layer or the group.
    pub path: String,
    pub is_group: bool,
}

impl ArtOrigin {
    pub(super) fn read(fields: &JsonObject<'_>, bound: &BoundVars, cx: &mut SpecReadContext<'_>) -> Option<Self> {
        let given: Vec<&str> =
            ["files", "from", "layers", "copy"].into_iter().filter(|key| fields.get(key).is_some()).collect();
        if let [first, rest @ ..] = given.as_slice() {
            fields.forbid(rest, &format!("with `{first}`: an entry has one origin"), cx.report);
        }
        match given.first().and_then(|&key| Some((key, fields.get(key)?))) {
            Some(("from", node)) => FileRef::read(node, bound, cx).map(Self::From),
            Some(("layers", node)) => {
                let items = cx.report.take(node.list())?;
                if items.is_empty() {
                    return cx.report.take(Err(node.must_be("at least one layer")));
                }
                let layers: Vec<Option<Layer>> = items.iter().map(|item| Layer::read(item, bound, cx)).collect();
                layers.into_iter().collect::<Option<_>>().map(Self::Layers)
            }
            Some(("copy", node)) => {
                let keys = ["slice", "only_layers", "except_layers"];
                fields.forbid(&keys, "with `copy`, which takes finished frames", cx.report);
                cx.report.take(cx.reader.references(node, bound)).map(Self::Copy)
            }
            _ => Some(Self::Own),
        }
    }

    /// Whether it names files, and all are of kinds that have no layers.
    pub(super) fn is_flat(&self) -> bool {
        let is_flat = |file: &&FileRef| file_kind(file.path.as_ref()).is_some_and(|kind| !kind.has_layers());
        !self.files().is_empty() && self.files().iter().all(is_flat)
    }

    /// The files that it names.
    pub fn files(&self) -> Vec<&FileRef> {
        match self {
            Self::From(file) => vec![file],
            Self::Layers(layers) => layers.iter().map(|layer| &layer.file).collect(),
            Self::Own | Self::Copy(_) => Vec::new(),
        }
    }
}

impl FileRef {
    pub(super) fn read(node: &JsonNode, bound: &BoundVars, cx: &mut SpecReadContext<'_>) -> Option<Self> {
        let path = cx.report.take(cx.reader.path(node, bound))?;
        Some(Self { path: path.trim_start_matches("./").to_owned(), span: node.span.clone() })
    }
}

impl Layer {
    pub(super) fn schema() -> serde_json::Value {
        either([text(), requiring(&["from"], record(LAYER_KEYS))])
    }

    /// Where the top left pixel of its piece goes: the piece is centred, and then moved by `offset`.
    pub fn corner(&self, piece: Size, canvas: Size) -> [i64; 2] {
        let centred = |room: u32, length: u32| (i64::from(room) - i64::from(length)).div_euclid(2);
        [centred(canvas.w, piece.w) + i64::from(self.offset[0]), centred(canvas.h, piece.h) + i64::from(self.offset[1])]
    }

    fn read(node: &JsonNode, bound: &BoundVars, cx: &mut SpecReadContext<'_>) -> Option<Self> {
        if !node.is_object() {
            let file = FileRef::read(node, bound, cx)?;
            return Some(Self { file, slice: None, offset: [0; 2], effects: Vec::new() });
        }
        let fields = JsonObject::with_keys(node, LAYER_KEYS, cx.report)?;
        let offset = fields.read("offset", cx.report, |node| node.pair("`[x, y]`", read_offset));
        let effects = Vec::from_iter(read_swap(&fields, bound, cx));
        let slice = Slice::read(&fields, bound, cx)?;
        let from = cx.report.take(fields.get("from").ok_or_else(|| node.missing_key("from")))?;
        Some(Self { file: FileRef::read(from, bound, cx)?, slice, offset: offset.unwrap_or_default(), effects })
    }
}

impl Slice {
    pub(super) fn schema() -> serde_json::Value {
        either([text(), record(SLICE_KEYS)])
    }

    /// Whether it gives as many pieces whatever the image's size is.
    pub fn has_fixed_count(&self) -> bool {
        match self {
            Self::Grid(grid) => !grid.count.is_empty(),
            Self::Rects(_) => true,
            Self::Named(..) => false,
        }
    }

    /// The `slice` among `fields`, if there is one. The outer `None` is a fault.
    pub(super) fn read(
        fields: &JsonObject<'_>,
        bound: &BoundVars,
        cx: &mut SpecReadContext<'_>,
    ) -> Option<Option<Self>> {
        let Some(node) = fields.get("slice") else { return Some(None) };
        if node.as_text().is_some() {
            return cx.report.take(cx.reader.text(node, bound)).map(|name| Some(Self::Named(name, node.span.clone())));
        }
        let help = "write `{}` to cut pieces of the frame's size, or the name of an Aseprite slice";
        cx.report.take(node.members().map_err(|error| error.with_help(help)))?;
        let fields = JsonObject::with_keys(node, SLICE_KEYS, cx.report)?;
        let before = cx.report.error_count();
        let pads_edges = fields.read("pad_edges", cx.report, JsonNode::boolean).unwrap_or(false);
        if let Some(node) = fields.get("rects") {
            let of_grid = ["size", "count", "margin", "spacing", "at", "columns", "skip_blank"];
            fields.forbid(&of_grid, "with `rects`, which gives each piece itself", cx.report);
            let rects = cx.report.take(SliceRects::read(node, pads_edges))?;
            return (cx.report.error_count() == before).then_some(Some(Self::Rects(rects)));
        }
        if fields.get("count").is_some() {
            fields.forbid(&["size"], "with `count`, from which the size follows", cx.report);
        }
        let grid = SliceGrid {
            size: fields.read("size", cx.report, read_size),
            count: fields.read("count", cx.report, |node| read_count(node, bound, &mut cx.reader)).unwrap_or_default(),
            pads_edges,
            margin: fields.read("margin", cx.report, read_gap).unwrap_or_default(),
            spacing: fields.read("spacing", cx.report, read_gap).unwrap_or_default(),
            at: fields.read("at", cx.report, read_column_and_row).unwrap_or_default(),
            columns: fields.read("columns", cx.report, |node| node.whole_number(1..=IMAGE_SIDE)),
            skip_blank: fields.read("skip_blank", cx.report, JsonNode::boolean).unwrap_or(false),
            span: node.span.clone(),
        };
        (cx.report.error_count() == before).then_some(Some(Self::Grid(grid)))
    }
}

fn read_count(
    node: &JsonNode,
    bound: &BoundVars,
    reader: &mut NamePatternReader<'_>,
) -> Result<Vec<NamePattern>, Diagnostic> {
    if node.list().is_ok_and(|sides| sides.len() != 2) {
        return Err(node.must_be("a number, or `[columns, rows]`"));
    }
    let read = |side: &JsonNode| {
        if !side.as_text().is_some_and(|text| text.contains('{')) {
            side.whole_number(1..=IMAGE_SIDE)?;
        }
        reader.reference(side, bound, "one number")
    };
    node.one_or_many().iter().map(read).collect()
}

impl SliceGrid {
    /// This grid for a file whose glob has captured these. `None` if they change nothing.
    pub fn with_captures(&self, captures: &Captures) -> Option<Self> {
        let count = || self.count.iter().map(|side| side.bind(captures)).collect();
        self.count.iter().any(NamePattern::has_capture).then(|| Self { count: count(), ..self.clone() })
    }

    /// The columns and rows that `count` gives for the image at `path`.
    pub fn count(&self, path: &Path) -> Result<Option<Size>, Diagnostic> {
        let mut sides = [1; 2];
        for (side, written) in sides.iter_mut().zip(&self.count) {
            let number = written.exact().and_then(|text| text.parse().ok());
            *side = number.filter(|number| (1..=IMAGE_SIDE).contains(number)).ok_or_else(|| {
                let found = words::quoted(&written.to_string());
                let message = format!("the `count` for {} is {found}, which is no number of pieces", words::path(path));
                let help = match written.exact() {
                    Some(_) => "it must be a whole number, 1 or more: rename the file, or leave it out of the glob",
                    None => r#"capture it in the entry's glob, as in `"files": "{*x}_strip{*n}.png"`"#,
                };
                Diagnostic::error(Code::InvalidValue, message).at(&written.span).with_help(help)
            })?;
        }
        Ok((!self.count.is_empty()).then_some(Size::new(sides[0], sides[1])))
    }
}

impl SliceRects {
    fn read(node: &JsonNode, pads_edges: bool) -> Result<Self, Diagnostic> {
        let mut all = Vec::new();
        let mut reach = Size::default();
        for item in node.list()? {
            let [x, y, w, h] = item.one_or_many() else { return Err(item.must_be("a list of `[x, y, w, h]`")) };
            let size = Size::new(w.whole_number(1..=IMAGE_SIDE)?, h.whole_number(1..=IMAGE_SIDE)?);
            let rect = size.at(x.whole_number(0..=IMAGE_SIDE)?, y.whole_number(0..=IMAGE_SIDE)?);
            let needed =
                if pads_edges { Size::new(rect.x + 1, rect.y + 1) } else { Size::new(rect.right(), rect.bottom()) };
            reach = reach.covering(needed);
            all.push(rect);
        }
        if all.is_empty() {
            return Err(node.must_be("at least one `[x, y, w, h]`"));
        }
        Ok(Self { all: all.into(), reach, span: node.span.clone() })
    }
}

impl LayerChoice {
    /// The layers that the editor itself shows.
    pub fn visible() -> &'static Self {
        static VISIBLE: LazyLock<LayerChoice> = LazyLock::new(LayerChoice::default);
        &VISIBLE
    }

    /// One part of the layers that this choice shows.
    pub fn just(&self, part: LayerPart) -> Self {
        Self { fingerprint: key_of(&(self.key(), part.is_group, part.index)), part: Some(part), ..self.clone() }
    }

    /// The layer of this name that goes with this choice's picture. Each group of a `split` may have its own.
    pub fn beside(&self, layer: &str) -> Self {
        match self.part.as_ref().filter(|part| part.is_group) {
            Some(part) => {
                Self { part: Some(part.clone()), fingerprint: key_of(&(self.key(), layer)), ..Self::named(layer) }
            }
            None => Self::named(layer),
        }
    }

    pub fn named(layer: &str) -> Self {
        Self { named: Some(layer.to_owned()), fingerprint: key_of(&("named", layer)), ..Self::default() }
    }

    pub fn without(self, layers: &[String]) -> Self {
        Self { left_out: layers.to_vec(), ..self }
    }

    /// Equal for choices that give the same picture of every file.
    pub fn key(&self) -> u128 {
        if self.left_out.is_empty() { self.fingerprint } else { key_of(&(self.fingerprint, &self.left_out)) }
    }

    pub(super) fn read(fields: &JsonObject<'_>, bound: &BoundVars, cx: &mut SpecReadContext<'_>) -> Self {
        let [only, except] = ["only_layers", "except_layers"]
            .map(|key| fields.read(key, cx.report, |node| cx.reader.globs(node, bound)));
        let texts = |globs: &Option<Globs>| {
            globs.as_ref().map(|globs| globs.written.iter().map(|(glob, _)| glob.clone()).collect::<Vec<_>>())
        };
        let fingerprint = if only.is_none() && except.is_none() { 0 } else { key_of(&[texts(&only), texts(&except)]) };
        Self { only, except: except.unwrap_or_default(), fingerprint, ..Self::default() }
    }
}
