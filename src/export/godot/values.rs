//! Text, boxes, points and data, as a Godot resource writes them.

use serde_json::Value;

use crate::export::code::{Language, literal};
use crate::frames::Event;
use crate::geometry::FrameGeometry;
use crate::syntax::json_lines::row;

/// The names of a frame's metadata, and of a tile's custom data.
pub(super) const FRAME_KEYS: [&str; 3] = ["boxes", "points", "data"];

/// A value for each of [`FRAME_KEYS`] that the frame has.
pub(super) fn of_frame(FrameGeometry { boxes, points, data, .. }: &FrameGeometry) -> [Option<String>; 3] {
    [
        dictionary(boxes.iter().map(|(name, [x, y, w, h])| (name, format!("Rect2({x}, {y}, {w}, {h})")))),
        dictionary(points.iter().map(|(name, [x, y])| (name, format!("Vector2({x}, {y})")))),
        data.as_deref().map(json),
    ]
}

/// The same, but all are dictionaries. Other data goes under the key `value`.
pub(super) fn of_tile(geometry: &FrameGeometry) -> [Option<String>; 3] {
    let [boxes, points, data] = of_frame(geometry);
    let is_object = geometry.data.as_deref().is_some_and(Value::is_object);
    [boxes, points, data.map(|data| if is_object { data } else { format!("{{\"value\": {data}}}") })]
}

pub(super) fn events(events: &[Event]) -> String {
    row(events.iter().map(|Event { step, name }| format!("{{\"step\": {step}, \"name\": {}}}", string(name))))
}

pub(super) fn json(value: &Value) -> String {
    match value {
        Value::String(text) => string(text),
        Value::Array(items) => row(items.iter().map(json)),
        Value::Object(members) => {
            dictionary(members.iter().map(|(key, value)| (key, json(value)))).unwrap_or_else(|| "{}".to_owned())
        }
        // Godot's whole numbers have a sign, so a larger one must be a float.
        Value::Number(number) if number.is_u64() && !number.is_i64() => format!("{number}.0"),
        Value::Null | Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}

/// `None` if it would be empty.
pub(super) fn dictionary<'a>(members: impl Iterator<Item = (&'a String, String)>) -> Option<String> {
    let members: Vec<String> = members.map(|(key, value)| format!("{}: {value}", string(key))).collect();
    (!members.is_empty()).then(|| format!("{{{}}}", members.join(", ")))
}

pub(super) fn string(text: &str) -> String {
    literal(text, Language::Godot)
}
