//! Where a frame entry's pixels come from, and how files are cut into pieces.

use std::sync::LazyLock;

use super::values::{SpecReadContext, offset_schema, read_column_and_row, read_gap, read_offset, read_size, read_swap};
use crate::cache::key_of;
use crate::codec::file::{FileKind, file_kind};
use crate::diagnostic::Span;
use crate::effect::Effect;
use crate::limits::IMAGE_SIDE;
use crate::palette::swap_schema;
use crate::raster::{Rgba, Size};
use crate::syntax::json_schema::{Key, boolean, either, list_of, per_axis, pixels, record, requiring, text};
use crate::syntax::{BoundVars, Globs, JsonNode, JsonObject, NamePattern};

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
];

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
    /// One of an Aseprite file's slices.
    Named(String, Span),
}

#[derive(Clone, Debug, Hash)]
pub struct SliceGrid {
    /// The frame's, if not given.
    pub size: Option<Size>,
    pub margin: Size,
    pub spacing: Size,
    /// The column and row of the block's first piece.
    pub at: [u32; 2],
    pub columns: Option<u32>,
    /// Leaves out the pieces that are wholly clear.
    pub skip_blank: bool,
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

/// Which layers of an Aseprite file to merge.
#[derive(Clone, Debug, Default)]
pub struct LayerChoice {
    pub only: Option<Globs>,
    pub except: Globs,
    /// In place of those two: one layer, by its index in the file.
    pub just: Option<usize>,
    /// In place of all those: the layer or group of this name, on which a box or a companion is painted.
    pub named: Option<String>,
    /// Equal for equal choices, and 0 for the default one. It does not cover `left_out`.
    pub fingerprint: u128,
    /// The names of the layers and groups on which boxes and points are painted.
    pub left_out: Vec<String>,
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
        let is_flat = |file: &&FileRef| file_kind(file.path.as_ref()).is_some_and(|kind| kind != FileKind::Aseprite);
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
        let grid = SliceGrid {
            size: fields.read("size", cx.report, read_size),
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

impl LayerChoice {
    /// The layers that Aseprite itself shows.
    pub fn visible() -> &'static Self {
        static VISIBLE: LazyLock<LayerChoice> = LazyLock::new(LayerChoice::default);
        &VISIBLE
    }

    /// One of the layers that this choice shows.
    pub fn just(&self, layer: usize) -> Self {
        Self { just: Some(layer), fingerprint: key_of(&layer), ..self.clone() }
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
