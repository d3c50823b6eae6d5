//! The parts that JSON Schemas are made of. Each is the shape of one value.

use serde_json::{Map, Value, json};

use crate::limits::IMAGE_SIDE;

/// A key, what an editor shows on hovering over it, and the shape of its value.
pub type KeyWithSchema = (&'static str, &'static str, Value);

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

/// An object that allows just the parser's `keys`. If `keys` and `rows` disagree about a key, that key gets no
/// description, and a test fails.
pub fn record(keys: &[&str], rows: impl IntoIterator<Item = KeyWithSchema>) -> Value {
    let mut shape = object(rows);
    if let Some(properties) = shape["properties"].as_object_mut() {
        for (key, shape) in properties.iter_mut() {
            if !keys.contains(&key.as_str()) {
                *shape = json!(false);
            }
        }
        for &key in keys {
            properties.entry(key).or_insert(json!(true));
        }
    }
    shape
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

pub fn choice<T>(names: &[(&str, T)]) -> Value {
    json!({"type": "string", "enum": Value::from_iter(names.iter().map(|&(name, _)| name))})
}

pub fn text() -> Value {
    json!({"type": "string"})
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

#[cfg(test)]
mod tests {
    use super::{json, record, text};

    #[test]
    fn a_key_that_either_side_lacks_has_no_description() {
        let shape = record(&["both", "parser"], [("both", "Known.", text()), ("schema", "Gone.", text())]);
        let expected = json!({"both": {"description": "Known.", "type": "string"}, "schema": false, "parser": true});
        assert_eq!(shape["properties"], expected);
    }
}
