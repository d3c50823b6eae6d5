//! JSON Schemas for editors, made from the parser's own lists of keys and names.
//!
//! They hold the shape of a file. Whether its names exist and its options agree is for the parser to say.

mod atlas;
mod palette;
mod spec;

use serde_json::{Map, Value, json};

pub use atlas::atlas;
pub use palette::palette;
pub use spec::spec;

use crate::syntax::json_schema::{KeyWithSchema, either, map, merged, pattern, patterns, text};

/// Draft 7 is the newest that editors widely understand.
fn document(title: &str, shape: Value) -> Value {
    merged(json!({"$schema": "http://json-schema.org/draft-07/schema#", "title": title}), shape)
}

/// For a file that people write. The two `allow` keys stop VS Code from marking what bakesheet accepts.
fn commented_document(title: &str, shape: Value) -> Value {
    let swap = palette::swap_definition();
    let extras = json!({"allowComments": true, "allowTrailingCommas": true, "definitions": {"swap": swap}});
    merged(document(title, shape), extras)
}

/// The definition that [`commented_document`] holds.
fn swap() -> Value {
    json!({"allOf": [{"$ref": "#/definitions/swap"}]})
}

fn schema_key() -> KeyWithSchema {
    ("$schema", "This schema's path, for editors. bakesheet ignores it.", text())
}

fn vars_key() -> KeyWithSchema {
    let about = "Values for patterns: a list, used as {var}, or named records, used as {var} and {var.field}.";
    ("vars", about, map(either([patterns(), map(json!({"type": "object"}))])))
}

/// Lets text such as `{role.fps}` stand for any value inside `shape`.
fn with_vars(mut shape: Value) -> Value {
    let Some(members) = shape.as_object_mut() else { return shape };
    for (keyword, inner) in members {
        match (keyword.as_str(), inner) {
            ("properties", Value::Object(values)) => {
                for value in values.values_mut() {
                    allow_var(value);
                }
            }
            ("items" | "additionalProperties", value) => allow_var(value),
            ("anyOf", Value::Array(shapes)) => *shapes = shapes.drain(..).map(with_vars).collect(),
            _ => {}
        }
    }
    shape
}

fn allow_var(shape: &mut Value) {
    let Some(members) = shape.as_object_mut() else { return };
    let about: Map<_, _> = members.shift_remove_entry("description").into_iter().collect();
    let mut inner = with_vars(shape.take());
    if ![text(), pattern()].contains(&inner) {
        // A fixed word may be only partly a var, as in `top-{side}`.
        let var = if inner["type"] == "string" { r"\{.+\}" } else { r"^\{[^{}]+\}$" };
        inner = either([inner, json!({"type": "string", "pattern": var})]);
    }
    *shape = merged(about.into(), inner);
}
