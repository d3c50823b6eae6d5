//! The shapes that the schemas are put together from.

use serde_json::{Map, Value, json};

use crate::diagnostic::{Lint, LintLevel};
use crate::limits::IMAGE_SIDE;

/// A key, what an editor shows on hovering over it, and the shape of its value.
pub type Row = (&'static str, &'static str, Value);

/// Draft 7 is the newest that editors widely understand.
pub fn document(title: &str, shape: Value) -> Value {
    merged(json!({"$schema": "http://json-schema.org/draft-07/schema#", "title": title}), shape)
}

/// For a file that people write. The two `allow` keys stop VS Code from marking what bakesheet accepts.
pub fn commented_document(title: &str, shape: Value, swap: Value) -> Value {
    let extras = json!({"allowComments": true, "allowTrailingCommas": true, "definitions": {"swap": swap}});
    merged(document(title, shape), extras)
}

pub fn merged(mut shape: Value, more: Value) -> Value {
    if let (Some(members), Value::Object(more)) = (shape.as_object_mut(), more) {
        members.extend(more);
    }
    shape
}

/// An object that may have further keys.
pub fn open_object(rows: impl IntoIterator<Item = Row>) -> Value {
    let described = |(key, about, shape): Row| (key.to_owned(), merged(json!({"description": about}), shape));
    json!({"type": "object", "properties": rows.into_iter().map(described).collect::<Map<_, _>>()})
}

pub fn object(rows: impl IntoIterator<Item = Row>) -> Value {
    merged(open_object(rows), json!({"additionalProperties": false}))
}

/// An object with just the parser's `keys`. A key with no row is allowed and a row with no key is refused, as by the
/// parser. Neither then has a description, which fails the tests.
pub fn record(keys: &[&str], rows: impl IntoIterator<Item = Row>) -> Value {
    let mut shape = object(rows);
    if let Some(properties) = shape["properties"].as_object_mut() {
        properties.iter_mut().filter(|row| !keys.contains(&row.0.as_str())).for_each(|row| *row.1 = json!(false));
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
    json!({"type": "string", "enum": Value::from_iter(names.iter().map(|row| row.0))})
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

pub fn pivot() -> Value {
    list_of(2, number(0.0, 1.0))
}

/// A number stands for its digits.
pub fn pattern() -> Value {
    json!({"type": ["string", "number"]})
}

pub fn patterns() -> Value {
    one_or_many(pattern())
}

/// The definition that [`commented_document`] holds.
pub fn swap() -> Value {
    json!({"allOf": [{"$ref": "#/definitions/swap"}]})
}

pub fn schema_row() -> Row {
    ("$schema", "This schema's path, for editors. bakesheet ignores it.", text())
}

pub fn vars_row() -> Row {
    let about = "Values for patterns: a list, used as {var}, or named records, used as {var} and {var.field}.";
    ("vars", about, map(either([patterns(), map(json!({"type": "object"}))])))
}

pub fn lints() -> Value {
    object(Lint::ALL.iter().map(|&(name, lint, _)| (name, finds(lint), choice(&LintLevel::NAMES))))
}

fn finds(lint: Lint) -> &'static str {
    match lint {
        Lint::Placeholder => "A frame with no art yet.",
        Lint::UnusedSource => "An image that no frame uses.",
        Lint::UnreadSource => "A placeholder whose file is of a kind that is not read, such as hero.psd.",
        Lint::PackedSheet => "A sheet that bakesheet wrote, packed again as art.",
        Lint::NameCase => "A file that matches its frame only if case is ignored.",
        Lint::ShadowedSource => "A file that hides another of the same name with other pixels.",
        Lint::SkippedFrames => "An animated file with frames that no entry takes.",
        Lint::UnmatchedFilter => "A pattern in a swap's `only` or `except` that matches no frame.",
        Lint::NearRamp => "A colour in team art that just misses a neutral.",
        Lint::RampInShared => "A neutral colour in a `team: false` frame.",
        Lint::NoRamp => "Team art with no neutral colour.",
        Lint::SimilarTeams => "Two teams that are hard to tell apart.",
        Lint::SimilarStates => "Two states of a PixelRoot32 row that are equal in RGB332.",
        Lint::OffPalette => "A colour that the palette does not have.",
        Lint::Seam => "An edge of an autotile that does not meet its neighbours.",
    }
}

/// Lets text such as `{role.fps}` stand for any value inside `shape`.
pub fn with_vars(mut shape: Value) -> Value {
    for (keyword, inner) in shape.as_object_mut().into_iter().flatten() {
        match (keyword.as_str(), inner) {
            ("properties", Value::Object(values)) => values.values_mut().for_each(allow_var),
            ("items" | "additionalProperties", value) => allow_var(value),
            ("anyOf", Value::Array(shapes)) => shapes.iter_mut().for_each(|shape| *shape = with_vars(shape.take())),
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
