//! The schema of `bakesheet.json`.

use serde_json::{Value, json};

use super::entry::entry;
use super::export::export;
use super::palette::swap_definition;
use crate::spec::{
    ANIM_KEYS, AUTOTILE_KEYS, Direction, FLIPS, FPS, KEYS, LayoutKind, TEMPLATE_KEYS, TemplateLayout, TileKind,
};
use crate::syntax::shape::{
    boolean, choice, commented_document, lints, list, map, number, one_or_many, pattern, patterns, per_axis, pixels,
    record, requiring, requiring_any, schema_row, text, vars_row, with_vars,
};

pub fn spec() -> Value {
    #[rustfmt::skip]
    let rows = [
        schema_row(),
        ("source", "The art folder. Default: source.", text()),
        ("out", "The output folder. Default: the spec's own.", text()),
        ("name", "The outputs' base name. Default: sheet.", text()),
        ("ignore", "Globs for files and folders under `source` that are not this sheet's art.", patterns()),
        ("palette", "The palette's path. Default: palette.json, if there is one.", text()),
        ("variants", "Which teams and variants to bake. Default: all; [] for none.", patterns()),
        ("cell", "A frame's size: a number or [w, h]. Default: 16.", per_axis(1)),
        ("columns", "The grid's width in cells.", pixels(1)),
        ("layout", "grid (the default): in order. stable: frames keep their cells. tight: closely.", choice(LayoutKind::NAMES)),
        ("max_size", "The largest page; a larger sheet continues on further ones. Default: 4096.", per_axis(1)),
        ("padding", "Clear pixels between frames.", per_axis(0)),
        ("margin", "Clear pixels around the page.", per_axis(0)),
        ("extrude", "Edge pixels repeated outside each frame, against bleeding.", pixels(0)),
        ("trim", "Cuts off each frame's clear border. Needs the tight layout.", boolean()),
        ("dedupe", "Equal frames share a rectangle. Not with the stable layout.", boolean()),
        ("power_of_two", "Pads each page's sides to a power of two.", boolean()),
        ("indexed", "Writes palette PNGs, of at most 256 colours.", boolean()),
        ("lints", "Whether each lint is allowed, warns or fails the run.", lints()),
        ("exports", "Further files, in the formats of engines and editors.", one_or_many(export())),
        vars_row(),
        ("frames", "The frames, as patterns or objects. Default: every image under `source`.", one_or_many(entry())),
        ("anims", "Animations by name. A name may be a pattern.", with_vars(map(anim()))),
        ("autotiles", "Autotile maps by name. Each is a top-level key of the atlas.", with_vars(map(autotile()))),
    ];
    commented_document("bakesheet spec", record(KEYS, rows), swap_definition())
}

fn anim() -> Value {
    let rows = [
        ("frames", "The steps: a pattern or a list, in which * matches any characters.", patterns()),
        ("copy", "In place of `frames`: the animation whose steps and timing to take.", patterns()),
        ("flip", "With `copy`: declares mirrored frames.", choice(&FLIPS)),
        ("fps", "Steps a second. Default: 8.", number(*FPS.start(), *FPS.end())),
        ("durations", "Milliseconds, one for each frame.", list(json!({"type": "integer", "minimum": 1}))),
        ("direction", "The order of play. Default: forward.", choice(&Direction::NAMES)),
        ("loop", "false plays it once.", boolean()),
    ];
    requiring_any(&["frames", "copy"], record(ANIM_KEYS, rows))
}

fn autotile() -> Value {
    let template = [
        ("from", "The template's file under `source`.", text()),
        ("layout", "minitiles: a row of five. rpgmaker: a 2x3 A2 block.", choice(&TemplateLayout::NAMES)),
    ];
    let rows = [
        ("kind", "Which neighbours make up the mask.", choice(&TileKind::NAMES)),
        ("frames", "The tiles' names, with {mask} in them.", pattern()),
        (
            "template",
            "A drawing to assemble the tiles from.",
            requiring(TEMPLATE_KEYS, record(TEMPLATE_KEYS, template)),
        ),
        ("tiles", "In place of `kind`: a frame for each key.", map(patterns())),
    ];
    requiring_any(&["kind", "tiles"], record(AUTOTILE_KEYS, rows))
}
