//! What a frame entry says about how its frames are made.

use std::sync::Arc;

use serde_json::{Value, json};

use super::effects::{FLIPS, ROTATIONS};
use super::values::{SpecReadContext, read_color, read_sides, read_size, sides_schema};
use super::{ArtOrigin, Layer, LayerChoice, Marks, PieceRequest, Slice, effects, lints, marks, tags};
use crate::diagnostic::{Diagnostic, LintLevels};
use crate::effect::Effect;
use crate::geometry::Borders;
use crate::palette::{Swap, swap_schema};
use crate::raster::{Rgba, Size};
use crate::syntax::json_schema::{
    Key, anything, boolean, choice, either, list, one_or_many, or_null, patterns, per_axis, record, text,
};
use crate::syntax::{BoundVars, JsonNode, JsonObject};

#[rustfmt::skip]
pub(super) const KEYS: &[Key] = &[
    Key::new("name", "The frames' names: a pattern such as hero_{n,s}_{0..3}, or a list. With `files` or `split`: each file's new name.", patterns),
    Key::new("files", "Globs under `source`. Each match is a frame, named by its path. {*x} and {**x} capture for `name`.", patterns),
    Key::new("exclude", "With `files`: globs to leave out.", patterns),
    Key::new("from", "The file under `source` that holds these frames.", text),
    Key::new("layers", "Files to stack, bottom first.", || list(Layer::schema())),
    Key::new("copy", "Frames whose finished pixels to take, paired with the names in order.", patterns),
    Key::new("slice", "Cuts the file into pieces, row by row. Text names an Aseprite slice.", Slice::schema),
    Key::new("only_layers", "Globs for the layers and groups to use.", patterns),
    Key::new("except_layers", "Globs for the layers and groups to leave out.", patterns),
    Key::new("size", "A number, [w, h], or auto for the art's own. Default: `cell`.", || either([per_axis(1), json!({"const": "auto"})])),
    Key::new("align", "Where smaller art sits in the frame.", || choice(&ALIGNS)),
    Key::new("transparent", "A colour to clear.", text),
    Key::new("swap", "Recolours these frames.", swap_schema),
    Key::new("flip", "Mirrors the art.", || choice(&FLIPS)),
    Key::new("rotate", "Degrees clockwise.", || json!({"enum": ROTATIONS})),
    Key::new("effects", "Changes to the art, applied in order.", || or_null(one_or_many(effects::schema()))),
    Key::new("team", "true: team art, in the neutral ramp. false: no team recolours it.", boolean),
    Key::new("pivot", "[x, y], each from 0 to 1: [0.5, 1] is the bottom centre. Or a pixel of the art as drawn, or a layer or an Aseprite slice.", || marks::pivot_schema(true)),
    Key::new("nine_slice", "The borders that keep their size when the frame is stretched.", || or_null(either([sides_schema(), choice(&NineSliceSource::NAMES)]))),
    Key::new("placeholder", "What to draw until there is art.", placeholder_schema),
    Key::new("lints", "Lint levels for these frames only.", lints::schema),
    Key::new("split", "Treats each layer, top-level group or slice of a layered file as a file of its own.", || choice(&Split::NAMES)),
    Key::new("tags", "Chooses and names the animations of the files that the entry takes whole.", || record(tags::KEYS)),
    Key::new("boxes", "Boxes by name: [x, y, w, h] on the art as drawn, art for its visible pixels, or a layer or an Aseprite slice.", || marks::schema(4, Some("art"))),
    Key::new("points", "Points by name: [x, y] on the art as drawn, or a layer or an Aseprite slice.", || marks::schema(2, None)),
    Key::new("data", "Any JSON, which the atlas passes on to the game.", anything),
    Key::new("events", "true: an Aseprite or Pixelorama cel whose user data is event:Name fires that event.", boolean),
];

#[rustfmt::skip]
pub(super) const PLACEHOLDER_KEYS: &[Key] = &[
    Key::new("glyph", "The drawing. Default: one that the frame's name suggests.", || choice(Glyph::NAMES)),
    Key::new("color", "Its colour: hex digits or a shared name.", text),
    Key::new("background", "A colour that fills the drawing's clear pixels. Default: none.", text),
];

fn placeholder_schema() -> Value {
    either([choice(Glyph::NAMES), json!({"type": "string", "pattern": r"\{.+\}"}), record(PLACEHOLDER_KEYS)])
}

/// How many halves of the spare room lie to the left of the art, and above it.
const ALIGNS: [(&str, [u32; 2]); 9] = [
    ("top-left", [0, 0]),
    ("top", [1, 0]),
    ("top-right", [2, 0]),
    ("left", [0, 1]),
    ("center", [1, 1]),
    ("right", [2, 1]),
    ("bottom-left", [0, 2]),
    ("bottom", [1, 2]),
    ("bottom-right", [2, 2]),
];

#[derive(Clone, Debug, Default)]
pub struct FrameOptions {
    pub origin: ArtOrigin,
    pub slice: Option<Slice>,
    pub layer_choice: LayerChoice,
    /// For a file that replaces one of its frames, if some layers are to be left out of that.
    pub replacement_layers: Option<Arc<LayerChoice>>,
    pub split: Option<Split>,
    pub size: Option<Sizing>,
    /// As in `ALIGNS`.
    pub align: Option<[u32; 2]>,
    /// `transparent`, `swap`, `flip`, `rotate` and `effects`, in the order that they apply.
    pub effects: Vec<Effect>,
    /// `true`: team art. `false`: no team recolours it. Unset: recoloured by value.
    pub team: Option<bool>,
    pub nine_slice: Option<NineSliceSource>,
    pub marks: Marks,
    /// Whether the cels of its files give events. Unset: as for its original.
    pub events: Option<bool>,
    pub glyph: Option<Glyph>,
    pub glyph_color: Option<Rgba>,
    pub glyph_background: Option<Rgba>,
    pub lints: LintLevels,
    /// For an entry with no `name`: each option's key, and a hash of what it says.
    pub fingerprints: Vec<(String, u128)>,
}

/// The parts of a file that are each treated as a file of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    Layers,
    Groups,
    Slices,
}

impl Split {
    const NAMES: [(&'static str, Self); 3] =
        [("layers", Self::Layers), ("groups", Self::Groups), ("slices", Self::Slices)];

    /// What a part is called in messages, and in braces in the entry's `name`.
    pub fn word(self) -> &'static str {
        match self {
            Self::Layers => "layer",
            Self::Groups => "group",
            Self::Slices => "slice",
        }
    }
}

/// Where a frame's nine-slice borders come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NineSliceSource {
    Borders(Borders),
    /// The ring around each frame whose name ends in `.9`.
    Guides,
    /// The centre of the Aseprite slice that cuts the frame.
    FromSlice,
}

impl NineSliceSource {
    pub const NAMES: [(&'static str, Self); 2] = [("guides", Self::Guides), ("slice", Self::FromSlice)];
}

#[derive(Clone, Copy, Debug)]
pub enum Sizing {
    Fixed(Size),
    /// The art's own.
    Auto,
}

/// The placeholder drawings that a spec can ask for by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Glyph {
    Figure,
    Bug,
    Wall,
    Bar,
    Ground,
    Item,
    Building,
    Label,
}

impl Glyph {
    pub const NAMES: &'static [(&'static str, Self)] = &[
        ("figure", Self::Figure),
        ("bug", Self::Bug),
        ("wall", Self::Wall),
        ("bar", Self::Bar),
        ("ground", Self::Ground),
        ("item", Self::Item),
        ("building", Self::Building),
        ("label", Self::Label),
    ];
}

impl FrameOptions {
    /// Its layers' swaps, and its own.
    pub fn swaps(&self) -> impl Iterator<Item = &Swap> {
        let layers = if let ArtOrigin::Layers(layers) = &self.origin { &layers[..] } else { &[] };
        let effects = layers.iter().flat_map(|layer| &layer.effects).chain(&self.effects);
        effects.filter_map(|effect| if let Effect::Swap(swap) = effect { Some(swap) } else { None })
    }

    pub fn cut<'a>(&'a self, slice: Option<&'a Slice>, cell: Size, has_guides: bool) -> PieceRequest<'a> {
        // Each layer has the entry's `transparent` as its own first effect.
        let effects = if let ArtOrigin::Layers(layers) = &self.origin { &layers[0].effects } else { &self.effects };
        let transparent = if let Some(Effect::Transparent(color)) = effects.first() { Some(*color) } else { None };
        PieceRequest { layers: &self.layer_choice, slice, piece_size: self.piece_size(cell, has_guides), transparent }
    }

    /// The size of a piece if its slice gives none: the frame's size, before any `rotate`, plus any ring of guides.
    pub fn piece_size(&self, cell: Size, has_guides: bool) -> Size {
        let mut size = if let Some(Sizing::Fixed(size)) = self.size { size } else { cell };
        for effect in &self.effects {
            if let Effect::Orient(orientation) = effect {
                size = orientation.size(size);
            }
        }
        if has_guides { Size::new(size.w + 2, size.h + 2) } else { size }
    }

    /// `None` if it is unknown where the pixels come from or what size they are.
    pub(super) fn read(written: &JsonNode, bound: &BoundVars, cx: &mut SpecReadContext<'_>) -> Option<Self> {
        let node = cx.reader.vars.fill(written, bound);
        let fields = JsonObject::with_keys(&node, KEYS, cx.report)?;
        let origin = ArtOrigin::read(&fields, bound, cx);
        let slice = Slice::read(&fields, bound, cx);
        if origin.as_ref().is_some_and(ArtOrigin::is_flat) {
            fields.forbid(&["only_layers", "except_layers"], "here: only an editor's own file has layers", cx.report);
        }
        let size = cx.report.take(fields.get("size").map(read_sizing).transpose());
        let split = cx.report.take(fields.get("split").map(|node| node.choice(&Split::NAMES)).transpose())?;
        if split == Some(Split::Slices) {
            fields.forbid(&["slice"], "with `\"split\": \"slices\"`, which takes every slice", cx.report);
        }
        let marks = Marks::read(&fields, written, bound, cx);
        let left_out: Vec<String> = marks.layers().map(str::to_owned).collect();
        let mut options = Self {
            replacement_layers: (!left_out.is_empty()).then(|| Arc::new(LayerChoice::default().without(&left_out))),
            layer_choice: LayerChoice::read(&fields, bound, cx).without(&left_out),
            marks,
            align: fields.read("align", cx.report, |node| cx.reader.choice(node, bound, &ALIGNS)),
            effects: effects::read_all(&fields, bound, cx),
            split,
            nine_slice: match fields.get("nine_slice") {
                Some(_) => fields.read("nine_slice", cx.report, read_nine_slice).flatten(),
                None => (split == Some(Split::Slices)).then_some(NineSliceSource::FromSlice),
            },
            events: fields.read("events", cx.report, |node| {
                let help = "`true` reads events from Aseprite's cels; to list them yourself, use `events` in `anims`";
                node.boolean().map_err(|error| error.with_help(help))
            }),
            team: fields.read("team", cx.report, JsonNode::boolean),
            lints: lints::read(fields.get("lints"), cx.report),
            ..Self::default()
        };
        if let Some(node) = fields.get("placeholder") {
            let fields = node.is_object().then(|| JsonObject::with_keys(node, PLACEHOLDER_KEYS, cx.report)).flatten();
            let [glyph, color, background] = fields
                .map_or([Some(node), None, None], |fields| ["glyph", "color", "background"].map(|key| fields.get(key)));
            options.glyph = glyph.and_then(|node| cx.report.take(cx.reader.choice(node, bound, Glyph::NAMES)));
            options.glyph_color = color.and_then(|node| read_color(node, bound, cx)).map(Rgba::opaque);
            options.glyph_background = background.and_then(|node| read_color(node, bound, cx));
        }
        let mut origin = origin?;
        // Each layer is cleared before it is blended, or its background would hide those below.
        if let (ArtOrigin::Layers(layers), Some(Effect::Transparent(_))) = (&mut origin, options.effects.first()) {
            let transparent = options.effects.remove(0);
            for layer in layers {
                layer.effects.insert(0, transparent.clone());
            }
        }
        // Each rectangle has its own size, unless the entry pads them all to one.
        let is_auto = matches!(slice, Some(Some(Slice::Rects(_)))) && options.align.is_none();
        Some(Self { origin, slice: slice?, size: size?.or(is_auto.then_some(Sizing::Auto)), ..options })
    }
}

fn read_nine_slice(node: &JsonNode) -> Result<Option<NineSliceSource>, Diagnostic> {
    match node.as_text() {
        _ if node.is_null() => Ok(None),
        Some(_) => node.choice(&NineSliceSource::NAMES).map(Some),
        None => read_sides(node).map(|sides| Some(NineSliceSource::Borders(Borders::new(sides)))),
    }
}

fn read_sizing(node: &JsonNode) -> Result<Sizing, Diagnostic> {
    match node.as_text() {
        Some("auto") => Ok(Sizing::Auto),
        Some(_) => Err(node.must_be("a number, a pair such as `[16, 24]`, or `\"auto\"`")),
        None => read_size(node).map(Sizing::Fixed),
    }
}
