//! Values in other tools' JSON. Engines read it in JavaScript, where `null` counts as no key, `"8"` as 8, and 1 as `true`.

use super::{Rounding, is_true};
use crate::diagnostic::Diagnostic;
use crate::geometry::Borders;
use crate::raster::{Rect, Size};
use crate::syntax::{JsonNode, Value};

pub(super) fn given<'a>(node: &'a JsonNode, key: &str) -> Option<&'a JsonNode> {
    node.get(key).filter(|value| !value.is_null())
}

/// The values of an object, or the items of a list.
pub(super) fn entries(node: &JsonNode) -> impl Iterator<Item = &JsonNode> {
    node.members().unwrap_or_default().iter().map(|(_, value)| value).chain(node.list().unwrap_or_default())
}

pub(super) fn read_flag(node: &JsonNode, key: &str) -> Result<Option<bool>, Diagnostic> {
    let Some(flag) = given(node, key) else { return Ok(None) };
    match &flag.value {
        Value::Number(number) => Ok(Some(*number != 0.0)),
        Value::Text(text) if is_true(text) => Ok(Some(true)),
        Value::Text(text) if text == "0" || text.eq_ignore_ascii_case("false") => Ok(Some(false)),
        _ => flag.boolean().map(Some),
    }
}

pub(super) fn read_pair<T: TryFrom<i32>>(
    node: &JsonNode,
    keys: [&str; 2],
    rounding: &mut Rounding,
) -> Result<[T; 2], Diagnostic> {
    let mut read = |key: &str| {
        let node = node.require(key)?;
        let pixels = as_number(node).and_then(|number| rounding.pixels(number));
        pixels.ok_or_else(|| node.must_be("a number of pixels within an image"))
    };
    Ok([read(keys[0])?, read(keys[1])?])
}

pub(super) fn as_number(node: &JsonNode) -> Option<f64> {
    match &node.value {
        Value::Number(number) => Some(*number),
        Value::Text(text) => text.trim().parse().ok().filter(|number: &f64| number.is_finite()),
        _ => None,
    }
}

pub(super) fn number(node: &JsonNode, key: &str) -> Option<f64> {
    as_number(node.get(key)?)
}

pub(super) fn rect(node: &JsonNode, key: &str) -> Option<Rect> {
    let pair = |keys| read_pair(node.get(key)?, keys, &mut Rounding::default()).ok();
    let [x, y] = pair(["x", "y"])?;
    let [w, h] = pair(["w", "h"])?;
    Some(Size::new(w, h).at(x, y))
}

/// The borders that leave this centre in a frame.
pub(super) fn borders_around(centre: Rect, frame: Size) -> Borders {
    Borders::new([centre.x, centre.y, frame.w.saturating_sub(centre.right()), frame.h.saturating_sub(centre.bottom())])
}
