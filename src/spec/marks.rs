//! An entry's `boxes`, `points` and `data`: what it marks on its frames for the game.

use std::fmt;

use serde_json::{Value, json};

use super::values::{SpecReadContext, read_offset};
use crate::diagnostic::{Code, Diagnostic, Span, suggest, words};
use crate::limits::IMAGE_SIDE;
use crate::syntax::json_schema::{either, list_of, map, object, or_null, pattern, pixels, requiring};
use crate::syntax::{BoundVars, JsonNode, JsonObject, name};

#[derive(Clone, Debug, Default)]
pub struct Marks {
    pub boxes: Vec<(String, Mark<[i64; 4]>)>,
    pub points: Vec<(String, Mark<[i64; 2]>)>,
    /// `null` leaves out the data that a copy would inherit.
    pub data: Option<Value>,
    /// About how many bytes all this adds to the atlas for each frame.
    pub bytes: u64,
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

/// A slice or a layer of an Aseprite file.
#[derive(Clone, Debug)]
pub struct FilePart {
    pub kind: LayerOrSlice,
    pub name: String,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LayerOrSlice {
    Slice,
    Layer,
}

impl LayerOrSlice {
    const NAMES: [(&'static str, Self); 2] = [("slice", Self::Slice), ("layer", Self::Layer)];
    /// The values of `split`.
    pub const PLURALS: [(&'static str, Self); 2] = [("layers", Self::Layer), ("slices", Self::Slice)];

    /// The capture that `{layer}` or `{slice}` in a `name` is read as. The space keeps it apart from a glob's.
    pub fn capture(self) -> String {
        format!("{self} name")
    }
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

        let names = boxes.iter().map(|(name, _)| name).chain(points.iter().map(|(name, _)| name));
        let bytes = names.map(|name| name.len() + r#""": [0, 0, 0, 0], "#.len()).sum::<usize>()
            + data.as_ref().map_or(0, |data| data.to_string().len());
        let marks = Self { boxes, points, data, bytes: bytes as u64 };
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
        of_boxes.chain(self.points.iter().filter_map(|(_, mark)| mark.part()))
    }

    pub fn layers(&self) -> impl Iterator<Item = &str> {
        self.parts().filter(|part| part.kind == LayerOrSlice::Layer).map(|part| part.name.as_str())
    }

    /// The names of the boxes that are `"art"`.
    pub fn art_boxes(&self) -> impl Iterator<Item = &String> {
        self.boxes.iter().filter(|(_, mark)| matches!(mark, Mark::Art)).map(|(name, _)| name)
    }
}

impl<T> Mark<T> {
    fn part(&self) -> Option<&FilePart> {
        if let Self::Drawn(part) = self { Some(part) } else { None }
    }
}

/// Boxes or points by name. Each is a list of `count` numbers, a part of an Aseprite file, or the `word`.
pub(super) fn schema(count: usize, word: Option<&str>) -> Value {
    let slice = requiring(&["slice"], object([("slice", "The name of an Aseprite slice.", pattern())]));
    let about = "The name of an Aseprite layer, which is then left out of the picture.";
    let layer = requiring(&["layer"], object([("layer", about, pattern())]));
    let shapes = [list_of(count, pixels(-i64::from(IMAGE_SIDE))), slice, layer];
    or_null(map(or_null(either(shapes.into_iter().chain(word.map(|word| json!({"const": word})))))))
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

const PART_HELP: &str = r#"to take it from an Aseprite file, write `{"slice": "name"}` or `{"layer": "name"}`"#;

fn read_part(node: &JsonNode, bound: &BoundVars, cx: &mut SpecReadContext<'_>) -> Result<FilePart, Diagnostic> {
    let [(key_span, value)] = node.members()? else {
        let message = format!("{} must have one key, `slice` or `layer`", words::quoted(&node.key));
        let help = "to give it in pixels, write a list: `[x, y, w, h]` for a box, and `[x, y]` for a point";
        return Err(Diagnostic::error(Code::InvalidValue, message).at(&node.span).with_help(help));
    };
    let Some(&(_, kind)) = LayerOrSlice::NAMES.iter().find(|(key, _)| *key == &*value.key) else {
        let help = suggest::one_of(&value.key, LayerOrSlice::NAMES.iter().map(|&(key, _)| key));
        let message = format!("unknown key {}", words::quoted(&value.key));
        return Err(Diagnostic::error(Code::UnknownKey, message).at(key_span).with_help(help));
    };
    Ok(FilePart { kind, name: cx.reader.text(value, bound)?, span: value.span.clone() })
}
