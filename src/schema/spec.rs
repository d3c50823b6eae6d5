//! The schema of `bakesheet.json`.

use serde_json::{Value, json};

use super::{commented_document, schema_key, swap, vars_key, with_vars};
use crate::diagnostic::{Lint, LintLevel};
use crate::export;
use crate::limits::IMAGE_SIDE;
use crate::spec::{
    ALIGNS, ANIM_KEYS, AUTOTILE_KEYS, COMPANION_KEYS, Direction, ENTRY_KEYS, FLIPS, FPS, Glyph, KEYS, LAYER_KEYS,
    LayerOrSlice, LayoutKind, NineSliceSource, PLACEHOLDER_KEYS, ROTATIONS, SLICE_KEYS, TEMPLATE_KEYS, TemplateLayout,
    TileKind, effect_schema, sheet_keys, sides_schema,
};
use crate::syntax::json_schema::{
    KeyWithSchema, boolean, choice, either, list, list_of, map, number, object, one_or_many, pattern, patterns,
    per_axis, pixels, record, requiring, requiring_any, text,
};

pub fn spec() -> Value {
    let sheet = with_vars(record(&sheet_keys(), described_sheet_keys()));
    let own = [
        schema_key(),
        ("name", "The outputs' base name. Default: sheet.", text()),
        ("sheets", "Several sheets by name. A name may be a pattern. The other keys are their defaults.", map(sheet)),
    ];
    let mut shape = record(KEYS, own.into_iter().chain(described_sheet_keys()));
    // Only with `sheets` may a setting be a var, as in `"cell": "{map.cell}"`.
    let (mut plain, loose) = (json!({}), with_vars(shape.clone()));
    for key in VAR_KEYS {
        plain[key] = std::mem::replace(&mut shape["properties"][key], loose["properties"][key].clone());
    }
    shape["if"] = json!({"required": ["sheets"]});
    shape["else"] = json!({"properties": plain});
    commented_document("bakesheet spec", shape)
}

const VAR_KEYS: [&str; 13] = [
    "cell",
    "columns",
    "layout",
    "max_size",
    "padding",
    "margin",
    "extrude",
    "trim",
    "dedupe",
    "power_of_two",
    "indexed",
    "bleed",
    "premultiply",
];

#[rustfmt::skip]
fn described_sheet_keys() -> Vec<KeyWithSchema> {
    vec![
        ("source", "The art folder. Default: source.", text()),
        ("out", "The output folder. Default: the spec's own.", text()),
        ("atlas", "The atlas's file name. Default: <name>.json.", text()),
        ("ignore", "Globs for files and folders under `source` that are not this sheet's art.", patterns()),
        ("palette", "The palette's path. Default: palette.json, if there is one.", text()),
        ("variants", "Which teams and variants to bake. Default: all; [] for none.", patterns()),
        ("cell", "A frame's size: a number or [w, h]. Default: 16.", per_axis(1)),
        ("columns", "The grid's width in cells. source: that of the one image that is sliced.", either([pixels(1), json!({"const": "source"})])),
        ("layout", "grid (the default): in order. stable: frames keep their cells. tight: closely.", choice(LayoutKind::NAMES)),
        ("max_size", "The largest page; a larger sheet continues on further ones. Default: 4096.", per_axis(1)),
        ("padding", "Clear pixels between frames.", per_axis(0)),
        ("margin", "Clear pixels around the page.", per_axis(0)),
        ("extrude", "Edge pixels repeated outside each frame, against bleeding.", pixels(0)),
        ("trim", "Cuts off each frame's clear border. Needs the tight layout.", boolean()),
        ("dedupe", "Equal frames share a rectangle. Not with the stable layout.", boolean()),
        ("power_of_two", "Pads each page's sides to a power of two.", boolean()),
        ("indexed", "Writes palette PNGs, of at most 256 colours. A palette file gives their table, in its order.", either([boolean(), text()])),
        ("bleed", "Gives clear pixels the colour beside them, so that smooth filtering shows no dark edge.", boolean()),
        ("premultiply", "Multiplies colours by their alpha, for an engine that blends that way.", boolean()),
        ("lints", "Whether each lint is allowed, warns or fails the run.", lints()),
        ("exports", "Further files, in the formats of engines and editors.", one_or_many(export::schema())),
        vars_key(),
        ("frames", "The frames, as patterns or objects. Default: every image under `source`.", one_or_many(entry())),
        ("anims", "Animations by name. A name may be a pattern.", with_vars(map(anim()))),
        ("autotiles", "Autotile maps by name. Each is a top-level key of the atlas.", with_vars(map(autotile()))),
        ("companions", "Further sheets with the same layout, by name. The one called normal is a normal map.", map(companion())),
    ]
}

fn entry() -> Value {
    #[rustfmt::skip]
    let rows = [
        ("name", "The frames' names: a pattern such as hero_{n,s}_{0..3}, or a list. With `files` or `split`: each file's new name.", patterns()),
        ("files", "Globs under `source`. Each match is a frame, named by its path. {*x} and {**x} capture for `name`.", patterns()),
        ("exclude", "With `files`: globs to leave out.", patterns()),
        ("from", "The file under `source` that holds these frames.", text()),
        ("layers", "Files to stack, bottom first.", list(layer())),
        ("copy", "Frames whose finished pixels to take, paired with the names in order.", patterns()),
        ("slice", "Cuts the file into pieces, row by row. Text names an Aseprite slice.", slice()),
        ("split", "Treats each layer or slice of an Aseprite file as a file of its own.", choice(&LayerOrSlice::PLURALS)),
        ("only_layers", "Globs for the Aseprite layers and groups to use.", patterns()),
        ("except_layers", "Globs for the Aseprite layers and groups to leave out.", patterns()),
        ("size", "A number, [w, h], or auto for the art's own. Default: `cell`.", either([per_axis(1), json!({"const": "auto"})])),
        ("align", "Where smaller art sits in the frame.", choice(&ALIGNS)),
        ("transparent", "A colour to clear.", text()),
        ("swap", "Recolours these frames.", swap()),
        ("flip", "Mirrors the art.", choice(&FLIPS)),
        ("rotate", "Degrees clockwise.", json!({"enum": ROTATIONS})),
        ("effects", "Changes to the art, applied in order.", or_null(one_or_many(effect_schema()))),
        ("nine_slice", "The borders that keep their size when the frame is stretched.", or_null(either([sides_schema(), choice(&NineSliceSource::NAMES)]))),
        ("team", "true: team art, in the neutral ramp. false: no team recolours it.", boolean()),
        ("pivot", "[x, y], each from 0 to 1. [0.5, 1] is the bottom centre.", list_of(2, number(0.0, 1.0))),
        ("boxes", "Boxes by name: [x, y, w, h] on the art as drawn, art for its visible pixels, or an Aseprite slice or layer.", marks(4, Some("art"))),
        ("points", "Points by name: [x, y] on the art as drawn, or an Aseprite slice or layer.", marks(2, None)),
        ("data", "Any JSON, which the atlas passes on to the game.", json!({})),
        ("events", "true: an Aseprite cel whose user data is event:Name fires that event.", boolean()),
        ("placeholder", "What to draw until there is art.", placeholder()),
        ("lints", "Lint levels for these frames only.", lints()),
    ];
    either([text(), with_vars(requiring_any(&["name", "files", "from"], record(ENTRY_KEYS, rows)))])
}

fn or_null(shape: Value) -> Value {
    either([shape, json!({"type": "null"})])
}

/// Boxes or points by name. Each is a list of `count` numbers, a part of an Aseprite file, or the `word`.
fn marks(count: usize, word: Option<&str>) -> Value {
    let slice = requiring(&["slice"], object([("slice", "The name of an Aseprite slice.", pattern())]));
    let about = "The name of an Aseprite layer, which is then left out of the picture.";
    let layer = requiring(&["layer"], object([("layer", about, pattern())]));
    let shapes = [list_of(count, pixels(-i64::from(IMAGE_SIDE))), slice, layer];
    or_null(map(or_null(either(shapes.into_iter().chain(word.map(|word| json!({"const": word})))))))
}

fn layer() -> Value {
    let rows = [
        ("from", "The layer's file under `source`.", text()),
        ("slice", "How to cut this layer. Default: the entry's `slice`.", slice()),
        ("offset", "[x, y] in pixels from the centred position.", list_of(2, pixels(-i64::from(IMAGE_SIDE)))),
        ("swap", "Recolours this layer.", swap()),
    ];
    either([text(), requiring(&["from"], record(LAYER_KEYS, rows))])
}

fn slice() -> Value {
    let rows = [
        ("size", "A piece's size. Default: the frame's.", per_axis(1)),
        ("margin", "Pixels before the first piece.", per_axis(0)),
        ("spacing", "Pixels between pieces.", per_axis(0)),
        ("at", "[column, row] of the first piece, from 0.", list_of(2, pixels(0))),
        ("columns", "The width of the block to cut, in pieces.", pixels(1)),
        ("skip_blank", "Leaves out the pieces that are wholly clear.", boolean()),
    ];
    either([text(), record(SLICE_KEYS, rows)])
}

fn placeholder() -> Value {
    let rows = [
        ("glyph", "The drawing. Default: one that the frame's name suggests.", choice(Glyph::NAMES)),
        ("color", "Its colour: hex digits or a shared name.", text()),
        ("background", "A colour that fills the drawing's clear pixels. Default: none.", text()),
    ];
    either([choice(Glyph::NAMES), json!({"type": "string", "pattern": r"\{.+\}"}), record(PLACEHOLDER_KEYS, rows)])
}

fn anim() -> Value {
    let positions = or_null(one_or_many(json!({"type": "integer", "minimum": 0})));
    let rows = [
        ("frames", "The steps: a pattern or a list, in which * matches any characters.", patterns()),
        ("copy", "In place of `frames`: the animation whose steps and timing to take.", patterns()),
        ("flip", "With `copy`: declares mirrored frames.", choice(&FLIPS)),
        ("fps", "Steps a second. Default: 8.", number(*FPS.start(), *FPS.end())),
        ("durations", "Milliseconds, one for each frame.", list(json!({"type": "integer", "minimum": 1}))),
        ("direction", "The order of play. Default: forward.", choice(&Direction::NAMES)),
        ("loop", "false plays it once.", boolean()),
        ("events", "For each event's name: its position in `frames`, from 0, or a list.", or_null(map(positions))),
        ("data", "Any JSON, for the game. The atlas has it unchanged.", json!({})),
    ];
    requiring_any(&["frames", "copy"], record(ANIM_KEYS, rows))
}

fn autotile() -> Value {
    let template = [
        ("from", "The template's file under `source`.", text()),
        ("layout", "minitiles: a row of five. rpgmaker: a 2x3 A2 block.", choice(&TemplateLayout::NAMES)),
        ("at", "[column, row] of the template in a larger image, counted in templates from 0.", list_of(2, pixels(0))),
    ];
    let template = requiring(&["from", "layout"], record(TEMPLATE_KEYS, template));
    let rows = [
        ("kind", "Which neighbours make up the mask.", choice(&TileKind::NAMES)),
        ("frames", "The tiles' names, with {mask} in them.", pattern()),
        ("template", "A drawing to assemble the tiles from.", template),
        ("tiles", "In place of `kind`: a frame for each key.", map(patterns())),
    ];
    requiring_any(&["kind", "tiles"], record(AUTOTILE_KEYS, rows))
}

fn companion() -> Value {
    let rows = [
        ("suffix", "With _normal, hero_normal.png goes with hero.png, and is no frame itself.", text()),
        ("layer", "The Aseprite layer that it is painted on, which is then left out of the picture.", pattern()),
    ];
    requiring_any(COMPANION_KEYS, record(COMPANION_KEYS, rows))
}

fn lints() -> Value {
    object(Lint::ALL.iter().map(|&(name, lint, _)| (name, describe_lint(lint), choice(&LintLevel::NAMES))))
}

fn describe_lint(lint: Lint) -> &'static str {
    match lint {
        Lint::Placeholder => "A frame with no art yet.",
        Lint::UnusedSource => "An image that no frame uses.",
        Lint::UnreadSource => "A placeholder whose file is of a kind that is not read, such as hero.psd.",
        Lint::PackedSheet => "A sheet that bakesheet wrote, packed again as art.",
        Lint::NameCase => "A file that matches its frame only if case is ignored.",
        Lint::ShadowedSource => "A file or a slice that hides another of the same name.",
        Lint::SkippedFrames => "An animated file with frames that no entry takes.",
        Lint::UnusedEvent => "An event in an Aseprite file that reaches no animation.",
        Lint::UnusedOption => "An option or an export that has nothing to work on.",
        Lint::UnswappedFile => "A file that replaces a frame, and still has colours that its entry would change.",
        Lint::UnmatchedFilter => "A pattern in a swap's `only` or `except` that matches no frame.",
        Lint::ClippedEffect => "An outline, a shadow or a moved layer that the frame's edge cuts off.",
        Lint::NinePatch => "A .9 file whose guides were packed as art, or that has none.",
        Lint::EmptyCompanion => "A companion that no frame has a file or a layer for.",
        Lint::NearRamp => "A colour in team art that just misses a neutral.",
        Lint::RampInShared => "A neutral colour in a `team: false` frame.",
        Lint::NoRamp => "Team art with no neutral colour.",
        Lint::SimilarTeams => "Two teams that are hard to tell apart.",
        Lint::SimilarStates => "Two states of a PixelRoot32 row that are equal in RGB332.",
        Lint::OffPalette => "A colour that the palette does not have.",
        Lint::Seam => "An edge of an autotile that does not meet its neighbours.",
    }
}
