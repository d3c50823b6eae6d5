//! `pivot`, `boxes`, `points` and `data`: what an entry or an override marks on its frames for the game.

use std::fmt;

use serde_json::{Value, json};

use super::values::{SpecReadContext, read_offset};
use crate::diagnostic::{Code, Diagnostic, Span, suggest, words};
use crate::limits::IMAGE_SIDE;
use crate::syntax::json_schema::{
    KeyWithSchema, boolean, either, list_of, map, number, object, or_null, pattern, pixels, requiring,
};
use crate::syntax::{BoundVars, JsonNode, JsonObject, name};

#[derive(Clone, Debug, Default)]
pub struct Marks {
    pub pivot: Option<Pivot>,
    pub boxes: Vec<(String, Mark<[i64; 4]>)>,
    pub points: Vec<(String, Mark<[i64; 2]>)>,
    /// `null` leaves out the data that a copy would inherit.
    pub data: Option<Value>,
    /// The length of `data` as JSON.
    pub data_bytes: usize,
}

#[derive(Clone, Debug)]
pub enum Pivot {
    /// Of the finished frame's width and height.
    Shares([f64; 2]),
    /// The top left corner of this pixel.
    Pixel(Mark<[i64; 2]>),
}

/// Where a box or a point is.
#[derive(Clone, Debug)]
pub enum Mark<T> {
    /// `null`. A copy does not inherit it either.
    Absent,
    Pixels(T),
    /// The bounds of the visible pixels. Only for a box.
    Art,
    Drawn(FilePart),
}

/// A slice or a layer of a file.
#[derive(Clone, Debug)]
pub struct FilePart {
    pub kind: LayerOrSlice,
    pub name: String,
    /// Each patch that is painted on the layer counts by itself.
    pub is_separate: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LayerOrSlice {
    Slice,
    Layer,
}

impl fmt::Display for LayerOrSlice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(if *self == Self::Slice { "slice" } else { "layer" })
    }
}

impl Marks {
    /// `written` is the entry before its vars were filled in, since `data` has its own rule for them.
    pub(super) fn read(
        fields: &JsonObject<'_>,
        written: &JsonNode,
        bound: &BoundVars,
        cx: &mut SpecReadContext<'_>,
    ) -> Self {
        let boxes = read_named(fields.get("boxes"), "a box", cx, |node, cx| read_box(node, bound, cx));
        let points = read_named(fields.get("points"), "a point", cx, |node, cx| read_point(node, bound, cx));
        let data = written.get("data").and_then(|node| cx.report.take(cx.reader.vars.fill_data(node, bound)));
        let pivot = fields.get("pivot").map(|node| read_pivot(node, bound, cx)).and_then(|pivot| cx.report.take(pivot));
        let data_bytes = data.as_ref().map_or(0, |data| data.to_string().len());
        let marks = Self { pivot, boxes, points, data, data_bytes };
        for part in marks.parts().filter(|_| fields.get("copy").is_some()) {
            let message = format!("a copy takes finished frames, which have no {}s", part.kind);
            let help = "put this on the original's entry: the copy inherits it";
            cx.report.push(Diagnostic::error(Code::Conflict, message).at(&part.span).with_help(help));
        }
        marks
    }

    /// The slices and layers that it reads.
    pub fn parts(&self) -> impl Iterator<Item = &FilePart> {
        let of_boxes = self.boxes.iter().filter_map(|(_, mark)| mark.part());
        let of_points = self.points.iter().map(|(_, mark)| mark).chain(self.pivot_pixel()).filter_map(Mark::part);
        of_boxes.chain(of_points)
    }

    pub fn pivot_pixel(&self) -> Option<&Mark<[i64; 2]>> {
        if let Some(Pivot::Pixel(mark)) = &self.pivot { Some(mark) } else { None }
    }

    pub fn layers(&self) -> impl Iterator<Item = &str> {
        self.parts().filter(|part| part.kind == LayerOrSlice::Layer).map(|part| part.name.as_str())
    }

    /// The names of the boxes that are `"art"`.
    pub fn art_boxes(&self) -> impl Iterator<Item = &String> {
        self.boxes.iter().filter(|(_, mark)| matches!(mark, Mark::Art)).map(|(name, _)| name)
    }
}

impl<T: Copy> Mark<T> {
    pub fn pixels(&self) -> Option<T> {
        if let Self::Pixels(numbers) = self { Some(*numbers) } else { None }
    }

    fn part(&self) -> Option<&FilePart> {
        if let Self::Drawn(part) = self { Some(part) } else { None }
    }
}

/// Boxes or points by name. Each is a list of `count` numbers, a part of a layered file, or the `word`.
pub(super) fn schema(count: usize, word: Option<&str>) -> Value {
    let separate = ("separate", "true: one for each patch that is painted on the layer.", boolean());
    let shapes = [numbers(count)].into_iter().chain(part_schemas(Some(separate)));
    or_null(map(or_null(either(shapes.chain(word.map(|word| json!({"const": word})))))))
}

/// Likewise, but each is a list.
pub(super) fn numbers_schema(count: usize) -> Value {
    or_null(map(or_null(numbers(count))))
}

pub(super) fn pivot_schema(takes_parts: bool) -> Value {
    let px = requiring(&["px"], object([("px", "[x, y] in pixels. It may lie outside the frame.", numbers(2))]));
    let parts = part_schemas(None).into_iter().filter(|_| takes_parts);
    or_null(either([list_of(2, number(0.0, 1.0)), px].into_iter().chain(parts)))
}

fn numbers(count: usize) -> Value {
    list_of(count, pixels(-i64::from(IMAGE_SIDE)))
}

fn part_schemas(option: Option<KeyWithSchema>) -> [Value; 2] {
    let layer = "The name of a layer, which is then left out of the picture.";
    [("slice", "The name of an Aseprite slice."), ("layer", layer)]
        .map(|(key, about)| requiring(&[key], object([(key, about, pattern())].into_iter().chain(option.clone()))))
}

fn read_named<T>(
    node: Option<&JsonNode>,
    what: &str,
    cx: &mut SpecReadContext<'_>,
    read: impl Fn(&JsonNode, &mut SpecReadContext<'_>) -> Result<Mark<T>, Diagnostic>,
) -> Vec<(String, Mark<T>)> {
    let Some(node) = node.filter(|node| !node.is_null()) else { return Vec::new() };
    let members = node.members().map_err(|error| error.with_help(r#"give each a name, as in `{"hit": …}`"#));
    let mut all = Vec::new();
    for (key_span, value) in cx.report.take(members).unwrap_or_default() {
        let mark = name::check_label(&value.key, what)
            .map_err(|error| error.at(key_span))
            .and_then(|()| if value.is_null() { Ok(Mark::Absent) } else { read(value, cx) });
        all.extend(cx.report.take(mark).map(|mark| (value.key.to_string(), mark)));
    }
    all
}

fn read_box(node: &JsonNode, bound: &BoundVars, cx: &mut SpecReadContext<'_>) -> Result<Mark<[i64; 4]>, Diagnostic> {
    let length = |node: &JsonNode| {
        let help = "the last two numbers are the width and the height; `null` leaves a box out";
        node.whole_number(1..=IMAGE_SIDE).map(i64::from).map_err(|error| error.with_help(help))
    };
    match node.one_or_many() {
        [x, y, w, h] => Ok(Mark::Pixels([read_offset(x)?.into(), read_offset(y)?.into(), length(w)?, length(h)?])),
        _ if node.is_object() => read_part(node, bound, cx).map(Mark::Drawn),
        _ if node.as_text().is_some() && cx.reader.text(node, bound)? == "art" => Ok(Mark::Art),
        _ => Err(node.must_be(r#"`[x, y, w, h]` or `"art"`"#).with_help(PART_HELP)),
    }
}

fn read_point(node: &JsonNode, bound: &BoundVars, cx: &mut SpecReadContext<'_>) -> Result<Mark<[i64; 2]>, Diagnostic> {
    if node.as_text().is_some() {
        // A misspelt var has the better message.
        cx.reader.text(node, bound)?;
    }
    match node.one_or_many() {
        [x, y] => Ok(Mark::Pixels([read_offset(x)?.into(), read_offset(y)?.into()])),
        _ if node.is_object() => read_part(node, bound, cx).map(Mark::Drawn),
        _ => Err(node.must_be("`[x, y]`").with_help(PART_HELP)),
    }
}

const PART_KEYS: [&str; 3] = ["slice", "layer", "separate"];
const PART_HELP: &str = r#"to take it from a layered file, write `{"slice": "name"}` or `{"layer": "name"}`"#;

fn read_pivot(node: &JsonNode, bound: &BoundVars, cx: &mut SpecReadContext<'_>) -> Result<Pivot, Diagnostic> {
    if node.is_null() {
        return Ok(Pivot::Pixel(Mark::Absent));
    }
    let Ok(members) = node.members() else {
        let help =
            r#"a pivot is a share of the frame: `[0.5, 1]` is the bottom centre; for pixels, write `{"px": [8, 16]}`"#;
        let shares = node.pair("`[x, y]`", |part| part.number(0.0..=1.0));
        return shares.map(Pivot::Shares).map_err(|error| error.with_help(help));
    };
    check_keys(members, &["px", "slice", "layer"])?;
    match members {
        [(_, pixel)] if &*pixel.key == "px" => {
            Ok(Pivot::Pixel(Mark::Pixels(pixel.pair("`[x, y]`", read_offset)?.map(i64::from))))
        }
        [_] => Ok(Pivot::Pixel(Mark::Drawn(read_part(node, bound, cx)?))),
        _ => Err(node.must_be("one of `px`, `slice` and `layer`").with_help(r#"write `{"px": [8, 16]}`"#)),
    }
}

fn read_part(node: &JsonNode, bound: &BoundVars, cx: &mut SpecReadContext<'_>) -> Result<FilePart, Diagnostic> {
    let members = node.members()?;
    let [(_, value)] = members.iter().filter(|(_, value)| &*value.key != "separate").collect::<Vec<_>>()[..] else {
        if node.get("slice").xor(node.get("layer")).is_some() {
            check_keys(members, &PART_KEYS)?;
        }
        let message = format!("{} must have one key, `slice` or `layer`", words::quoted(&node.key));
        let help = "to give it in pixels, write a list: `[x, y, w, h]` for a box, and `[x, y]` for a point";
        return Err(Diagnostic::error(Code::InvalidValue, message).at(&node.span).with_help(help));
    };
    check_keys(members, &PART_KEYS)?;
    let kind = if &*value.key == "slice" { LayerOrSlice::Slice } else { LayerOrSlice::Layer };
    let is_separate = node.get("separate").map(JsonNode::boolean).transpose()?;
    if kind == LayerOrSlice::Slice && is_separate == Some(false) {
        let error = Diagnostic::error(Code::Conflict, "slices of one name are always separate").at(&node.span);
        return Err(error.with_help("remove `separate`"));
    }
    let is_separate = is_separate.unwrap_or(false);
    Ok(FilePart { kind, name: cx.reader.text(value, bound)?, is_separate, span: value.span.clone() })
}

fn check_keys(members: &[(Span, JsonNode)], known: &[&str]) -> Result<(), Diagnostic> {
    let Some((span, value)) = members.iter().find(|(_, value)| !known.contains(&&*value.key)) else { return Ok(()) };
    let error = Diagnostic::error(Code::UnknownKey, format!("unknown key {}", words::quoted(&value.key)));
    Err(error.at(span).with_help(suggest::one_of(&value.key, known.iter().copied())))
}
