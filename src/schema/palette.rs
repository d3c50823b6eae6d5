//! The schema of `palette.json`.

use serde_json::{Value, json};

use super::{commented_document, schema_key, swap, vars_key, with_vars};
use crate::palette::{KEYS, MATCHES, SWAP_KEYS};
use crate::syntax::json_schema::{
    either, list, list_of, map, merged, object, pattern, patterns, record, requiring, requiring_any, text,
};

pub fn palette() -> Value {
    let neutral = either([map(hex()), list(hex()), text()]);
    let rows = [
        schema_key(),
        ("slots", "The names of the ramp's shades. Default: the keys of `neutral`.", list(text())),
        ("neutral", "The colour that the art uses for each slot: an object, a list, a ramp or a file.", neutral),
        ("shared", "Named colours that are the same for every team.", map(hex())),
        ("ramps", "Named lists of colours, or palette files. An object is a family: family/name.", ramps()),
        ("anchor", "The slot or colour that takes a gradient's middle.", pattern()),
        vars_key(),
        (
            "teams",
            "Each team's colours: by slot, a list, a ramp, a file, a gradient or a colour.",
            with_vars(map(team())),
        ),
        ("swaps", "Named recolourings for variants, frames and layers to use. They are not baked.", map(swap())),
        ("variants", "Recolourings of the whole sheet, each baked to sheet.<variant>.png.", map(swap())),
    ];
    commented_document("bakesheet palette", record(KEYS, rows))
}

fn hex() -> Value {
    json!({"type": "string", "pattern": r"^\s*#?([0-9a-fA-F]{3}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})\s*$"})
}

/// A family holds what `ramps` itself holds.
fn ramps() -> Value {
    map(either([ramp(), json!({"$ref": "#/properties/ramps"})]))
}

fn ramp() -> Value {
    either([text(), list(text())])
}

fn team() -> Value {
    let gradient = object([("gradient", "Three colours: dark, mid and light.", list_of(3, text()))]);
    either([text(), list(text()), map(text()), requiring(&["gradient"], gradient)])
}

pub fn swap_definition() -> Value {
    let matching = json!({"enum": MATCHES.map(|(name, _)| name)});
    let rows = [
        ("map", "Colours to replace, in one pass: hex digits, shared names or slots.", map(text())),
        ("match", "nearest gives every pixel the value of its closest key. Default: exact.", matching),
        ("from", "In place of `map`: the colours to replace, as a ramp's name, a list or a palette file.", ramp()),
        ("to", "What each colour of `from` becomes, by position: a ramp of the same length.", ramp()),
        ("use", "In place of `map`: another swap, to narrow with `only` or `except`.", swap()),
        ("only", "The frames to recolour; * matches any characters.", patterns()),
        ("except", "The frames to spare; * matches any characters.", patterns()),
    ];
    let both_ramps = json!({"dependencies": {"from": ["to"], "to": ["from"]}});
    let step = merged(requiring_any(&["map", "from", "use"], record(SWAP_KEYS, rows)), both_ramps);
    with_vars(either([text(), list(swap()), step]))
}
