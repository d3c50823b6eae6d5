//! The schema of an entry in a spec's `frames`.

use serde_json::{Value, json};

use crate::limits::IMAGE_SIDE;
use crate::spec::{ALIGNS, ENTRY_KEYS, FLIPS, Glyph, LAYER_KEYS, PLACEHOLDER_KEYS, ROTATIONS, SLICE_KEYS};
use crate::syntax::shape::{
    boolean, choice, either, lints, list, list_of, patterns, per_axis, pivot, pixels, record, requiring, requiring_any,
    swap, text, with_vars,
};

pub fn entry() -> Value {
    #[rustfmt::skip]
    let rows = [
        ("name", "The frames' names: a pattern such as hero_{n,s}_{0..3}, or a list.", patterns()),
        ("files", "Globs under `source`. Each match is a frame, named by its path.", patterns()),
        ("exclude", "With `files`: globs to leave out.", patterns()),
        ("from", "The file under `source` that holds these frames.", text()),
        ("layers", "Files to stack, bottom first.", list(layer())),
        ("copy", "Frames whose finished pixels to take, paired with the names in order.", patterns()),
        ("slice", "Cuts the file into pieces, row by row. Text names an Aseprite slice.", slice()),
        ("only_layers", "Globs for the Aseprite layers and groups to use.", patterns()),
        ("except_layers", "Globs for the Aseprite layers and groups to leave out.", patterns()),
        ("size", "A number, [w, h], or auto for the art's own. Default: `cell`.", either([per_axis(1), json!({"const": "auto"})])),
        ("align", "Where smaller art sits in the frame.", choice(&ALIGNS)),
        ("transparent", "A colour to clear.", text()),
        ("swap", "Recolours these frames.", swap()),
        ("flip", "Mirrors the art.", choice(&FLIPS)),
        ("rotate", "Degrees clockwise.", json!({"enum": ROTATIONS})),
        ("team", "true: team art, in the neutral ramp. false: no team recolours it.", boolean()),
        ("pivot", "[x, y], each from 0 to 1. [0.5, 1] is the bottom centre.", pivot()),
        ("placeholder", "What to draw until there is art.", placeholder()),
        ("lints", "Lint levels for these frames only.", lints()),
    ];
    either([text(), with_vars(requiring_any(&["name", "files", "from"], record(ENTRY_KEYS, rows)))])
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
