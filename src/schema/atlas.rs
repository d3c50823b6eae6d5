//! The schema of the atlas that `pack` writes. Its objects are open, because readers are to ignore unknown keys.

use serde_json::{Value, json};

use crate::atlas::VERSION;
use crate::syntax::json_schema::{boolean, list, list_of, map, merged, open_object, per_axis, pixels, requiring, text};

const SIDES: &[&str] = &["x", "y", "w", "h"];

pub fn shape() -> Value {
    let keys = open_object([
        ("cell", "The grid's cell: a number or [w, h].", per_axis(1)),
        ("frames", "Where each frame is.", map(frame())),
        ("anims", "The animations.", map(anim())),
        ("meta", "The images, and what else was written.", meta()),
    ]);
    let autotile = merged(json!({"description": "An autotile map: a frame for each mask or key."}), map(text()));
    requiring(&["frames", "anims", "meta"], merged(keys, map(autotile)))
}

fn frame() -> Value {
    let trim = open_object([
        ("x", "The stored pixels' left edge in the whole frame.", pixels(0)),
        ("y", "The stored pixels' top edge in the whole frame.", pixels(0)),
        ("w", "The whole frame's width.", pixels(1)),
        ("h", "The whole frame's height.", pixels(1)),
    ]);
    // Unlike the spec's, the pivot of an Aseprite slice can be anywhere.
    let pivot = list_of(2, json!({"type": "number"}));
    let whole = || json!({"type": "integer"});
    let keys = open_object([
        ("x", "Pixels from the page's left edge.", pixels(0)),
        ("y", "Pixels from the page's top edge.", pixels(0)),
        ("w", "The stored width.", pixels(1)),
        ("h", "The stored height.", pixels(1)),
        ("page", "The index into meta.pages. Absent on the first page.", json!({"type": "integer", "minimum": 1})),
        ("pivot", "[x, y], as shares of the whole frame's width and height. It may lie outside the frame.", pivot),
        (
            "nine_slice",
            "[left, top, right, bottom]: the borders that keep their size when it is stretched.",
            list_of(4, pixels(0)),
        ),
        (
            "content",
            "[left, top, right, bottom] around what a nine-slice holds. -1 and -1 for an unmarked axis.",
            list_of(4, pixels(-1)),
        ),
        ("boxes", "[x, y, w, h] by name, in pixels of the whole frame. It may lie outside.", map(list_of(4, whole()))),
        ("points", "The [x, y] of a pixel by name, in the whole frame. It may lie outside.", map(list_of(2, whole()))),
        ("data", "Any JSON that the spec gives the frame.", json!({})),
        ("trim", "Where the stored pixels belong in the whole frame.", requiring(SIDES, trim)),
    ]);
    requiring(SIDES, keys)
}

fn anim() -> Value {
    let event = open_object([
        ("step", "A position in `frames`, from 0.", json!({"type": "integer", "minimum": 0})),
        ("name", "The event's name.", text()),
    ]);
    let keys = open_object([
        ("frames", "The steps, in playing order.", list(text())),
        ("fps", "Steps a second.", json!({"type": "number", "exclusiveMinimum": 0})),
        ("durations", "Milliseconds for each step. They win over fps.", list(json!({"type": "integer", "minimum": 0}))),
        ("loop", "false if it plays once.", boolean()),
        ("events", "What happens as a step starts, sorted by step.", list(requiring(&["step", "name"], event))),
        ("data", "Any JSON that the spec gives the animation.", json!({})),
    ]);
    requiring(&["frames", "fps"], keys)
}

fn meta() -> Value {
    let page = open_object([
        ("image", "The page's file, as a path from the atlas's folder. Absent if no page is written.", text()),
        ("w", "Its width.", pixels(1)),
        ("h", "Its height.", pixels(1)),
        ("variants", "Its file for each team and variant.", map(text())),
        ("companions", "Its file for each companion sheet, such as a normal map.", map(text())),
    ]);
    let keys = open_object([
        ("version", "The version of this format.", json!({"const": VERSION})),
        ("pages", "The sheet's images.", list(requiring(&["w", "h", "variants"], page))),
        ("placeholders", "The frames that have no art yet.", list(text())),
        ("files", "All else that was written, as paths from the atlas's folder.", list(text())),
        ("fingerprints", "A hash of each of those files, so that a change to one is never undone.", map(text())),
        ("not_art", "Images under source that bakesheet wrote, and that are no frames.", list(text())),
        ("each", "The file that the sheet is for, so that its outputs go when that file does.", map(text())),
        ("sheet", "The sheet's name, if no base image is written.", text()),
        ("lut", "The names of the rows of the lut export's table.", list(text())),
        ("indexed", "true if the images are palette PNGs.", boolean()),
        ("bleed", "true if clear pixels have the colour beside them.", boolean()),
        ("premultiplied", "true if colours are multiplied by their alpha.", boolean()),
        ("atlas_file", "This file's name, if the spec's `atlas` chose it.", text()),
        ("export_files", "The names that exports chose with `file`.", list(text())),
    ]);
    requiring(&["version", "pages", "placeholders", "files"], keys)
}
