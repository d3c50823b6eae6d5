//! The keys at the top level of a spec. The keys of each object inside it are in a table beside that object's reader.

use serde_json::json;

use super::{LayoutKind, anim, autotile, companion, entry, lints, overrides};
use crate::syntax::json_schema::{
    Key, anything, boolean, choice, either, map, one_or_many, patterns, per_axis, pixels, record, text, with_vars,
};
use InSheets::{Absent, Entries, Exports, Merged, Patterns, Setting, TextSetting};

/// How a key works in each of a spec's `sheets`. Unless it says otherwise, a sheet's value replaces the top level's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InSheets {
    /// A sheet cannot have it.
    Absent,
    /// A var may stand for its value, as in `"cell": "{map.cell}"`.
    Setting,
    /// Likewise, and the sheet's vars and captures are written into its text, as in `"source": "art/{*x}"`.
    TextSetting,
    /// As for `TextSetting`, but some options are patterns.
    Exports,
    /// Its text is patterns, which read vars themselves.
    Patterns,
    /// Likewise, and each entry is read once for each value of its vars.
    Entries,
    /// A sheet adds to the top level's object.
    Merged,
}

#[rustfmt::skip]
pub const KEYS: &[(InSheets, Key)] = &[
    (Absent, Key::SCHEMA),
    (TextSetting, Key::new("source", "The art folder. Default: source.", text)),
    (TextSetting, Key::new("out", "The output folder. Default: the spec's own.", text)),
    (Absent, Key::new("name", "The outputs' base name. Default: sheet.", text)),
    (Patterns, Key::new("ignore", "Globs for files and folders under `source` that are not this sheet's art.", patterns)),
    (TextSetting, Key::new("palette", "The palette's path. Default: palette.json, if there is one.", text)),
    (Patterns, Key::new("variants", "Which teams and variants to bake. Default: all; [] for none.", patterns)),
    (Setting, Key::new("cell", "A frame's size: a number or [w, h]. Default: 16.", || per_axis(1))),
    (TextSetting, Key::new("columns", "The grid's width in cells. source: that of the one image that is sliced.", || either([pixels(1), json!({"const": "source"})]))),
    (TextSetting, Key::new("layout", "grid (the default): in order. stable: frames keep their cells. tight: closely. rows: a row for each animation.", || choice(LayoutKind::NAMES))),
    (Setting, Key::new("max_size", "The largest page; a larger sheet continues on further ones. Default: 4096.", || per_axis(1))),
    (Setting, Key::new("padding", "Clear pixels between frames.", || per_axis(0))),
    (Setting, Key::new("margin", "Clear pixels around the page.", || per_axis(0))),
    (Setting, Key::new("extrude", "Edge pixels repeated outside each frame, against bleeding.", || pixels(0))),
    (Setting, Key::new("trim", "Cuts off each frame's clear border. Needs the tight layout.", boolean)),
    (Setting, Key::new("dedupe", "Equal frames share a rectangle. Not with the stable layout.", boolean)),
    (Setting, Key::new("power_of_two", "Pads each page's sides to a power of two.", boolean)),
    (Setting, Key::new("square", "Pads each page to a square.", boolean)),
    (TextSetting, Key::new("image", "source: the one PNG that is sliced is the base image. false: no page is written.", || either([boolean(), json!({"const": "source"})]))),
    (TextSetting, Key::new("indexed", "Writes palette PNGs, of at most 256 colours. A palette file gives their table, in its order.", || either([boolean(), text()]))),
    (Setting, Key::new("bleed", "Gives clear pixels the colour beside them, so that smooth filtering shows no dark edge.", boolean)),
    (Setting, Key::new("premultiply", "Multiplies colours by their alpha, for an engine that blends that way.", boolean)),
    (Merged, Key::new("lints", "Whether each lint is allowed, warns or fails the run.", lints::schema)),
    (Exports, Key::new("exports", "Further files, in the formats of engines and editors.", anything)),
    (Merged, Key::VARS),
    (Entries, Key::new("frames", "The frames, as patterns or objects. Default: every image under `source`.", || one_or_many(entry::schema()))),
    (Entries, Key::new("overrides", "Changes to frames that exist, by name or pattern. Later keys win.", || with_vars(map(record(overrides::KEYS))))),
    (Entries, Key::new("anims", "Animations by name. A name may be a pattern.", || with_vars(map(anim::schema())))),
    (Entries, Key::new("autotiles", "Autotile maps by name. Each is a top-level key of the atlas.", || with_vars(map(autotile::schema())))),
    (TextSetting, Key::new("atlas", "The atlas's path from `out`. Default: <name>.json.", text)),
    (Absent, Key::new("sheets", "Several sheets by name. A name may be a pattern. The other keys are their defaults.", anything)),
    (Patterns, Key::new("each", "In `sheets`: a glob under `source`. Each file that matches gets a sheet.", patterns)),
    (Patterns, Key::new("companions", "Further sheets with the same layout, by name. The one called normal is a normal map.", || map(companion::schema()))),
];

pub fn file_keys() -> Vec<Key> {
    KEYS.iter().map(|&(_, key)| key).collect()
}

/// The keys that each of the `sheets` may have.
pub fn sheet_keys() -> Vec<Key> {
    KEYS.iter().filter(|(rule, _)| *rule != Absent).map(|&(_, key)| key).collect()
}
