//! The parts that JSON Schemas are made of. Each is the shape of one value.

use serde_json::{Map, Value, json};

use crate::limits::IMAGE_SIDE;

/// A key, what an editor shows on hovering over it, and the shape of its value.
pub type KeyWithSchema = (&'static str, &'static str, Value);

/// A row in the table of an object's keys. The check for unknown keys, its help and the schema all follow from the table.
#[derive(Clone, Copy)]
pub struct Key {
    pub name: &'static str,
    /// What an editor shows on hovering over it.
    about: &'static str,
    shape: fn() -> Value,
}

impl Key {
    pub const SCHEMA: Self = Self::new("$schema", "This schema's path, for editors. bakesheet ignores it.", text);
    pub const VARS: Self = Self::new(
        "vars",
        "Values for patterns: a list, used as {var}, or named records, used as {var} and {var.field}.",
        || map(either([patterns(), map(json!({"type": "object"}))])),
    );

    pub const fn new(name: &'static str, about: &'static str, shape: fn() -> Value) -> Self {
        Self { name, about, shape }
    }
}

pub fn merged(mut shape: Value, more: Value) -> Value {
    if let (Some(members), Value::Object(more)) = (shape.as_object_mut(), more) {
        members.extend(more);
    }
    shape
}

/// An object that may have further keys.
pub fn open_object(rows: impl IntoIterator<Item = KeyWithSchema>) -> Value {
    let described = |(key, about, shape): KeyWithSchema| (key.to_owned(), merged(json!({"description": about}), shape));
    json!({"type": "object", "properties": rows.into_iter().map(described).collect::<Map<_, _>>()})
}

pub fn object(rows: impl IntoIterator<Item = KeyWithSchema>) -> Value {
    merged(open_object(rows), json!({"additionalProperties": false}))
}

/// An object that allows just these keys.
pub fn record(keys: &[Key]) -> Value {
    object(keys.iter().map(|key| (key.name, key.about, (key.shape)())))
}

pub fn requiring(keys: &[&str], shape: Value) -> Value {
    merged(shape, json!({"required": keys}))
}

pub fn requiring_any(keys: &[&str], shape: Value) -> Value {
    merged(shape, either(keys.iter().map(|key| json!({"required": [key]}))))
}

pub fn either(shapes: impl IntoIterator<Item = Value>) -> Value {
    json!({"anyOf": Value::from_iter(shapes)})
}

pub fn or_null(shape: Value) -> Value {
    either([shape, json!({"type": "null"})])
}

pub fn choice<T>(names: &[(&str, T)]) -> Value {
    json!({"type": "string", "enum": Value::from_iter(names.iter().map(|&(name, _)| name))})
}

pub fn text() -> Value {
    json!({"type": "string"})
}

pub fn anything() -> Value {
    json!({})
}

pub fn boolean() -> Value {
    json!({"type": "boolean"})
}

pub fn number(least: f64, most: f64) -> Value {
    json!({"type": "number", "minimum": least, "maximum": most})
}

pub fn pixels(least: i64) -> Value {
    json!({"type": "integer", "minimum": least, "maximum": IMAGE_SIDE})
}

pub fn list(item: Value) -> Value {
    json!({"type": "array", "items": item})
}

pub fn list_of(count: usize, item: Value) -> Value {
    merged(list(item), json!({"minItems": count, "maxItems": count}))
}

pub fn map(value: Value) -> Value {
    json!({"type": "object", "additionalProperties": value})
}

pub fn one_or_many(item: Value) -> Value {
    either([item.clone(), list(item)])
}

pub fn per_axis(least: i64) -> Value {
    either([pixels(least), list_of(2, pixels(least))])
}

/// It may be a number: `7` is read as `"7"`.
pub fn pattern() -> Value {
    json!({"type": ["string", "number"]})
}

pub fn patterns() -> Value {
    one_or_many(pattern())
}

/// Lets text such as `{role.fps}` stand for any value inside `shape`.
pub fn with_vars(mut shape: Value) -> Value {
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
