//! `overrides`, which change frames that exist.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Spec;
use super::marks::{self, Marks};
use super::values::{SpecReadContext, read_sides, sides_schema};
use crate::cache::key_of;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::geometry::Borders;
use crate::syntax::json_schema::{Key, anything, boolean, or_null};
use crate::syntax::{BoundVars, JsonNode, JsonObject, NamePattern, UNBOUND};

#[rustfmt::skip]
pub(super) const KEYS: &[Key] = &[
    Key::new("pivot", "[x, y], each from 0 to 1, or {\"px\": [x, y]} on the finished frame. null removes it.", || marks::pivot_schema(false)),
    Key::new("boxes", "Boxes by name: [x, y, w, h] on the finished frame. null removes one, or all.", || marks::numbers_schema(4)),
    Key::new("points", "Points by name: [x, y] on the finished frame. null removes one, or all.", || marks::numbers_schema(2)),
    Key::new("nine_slice", "The borders of the finished frame that keep their size when it is stretched. null removes them.", || or_null(sides_schema())),
    Key::new("data", "Any JSON. An object changes the frame's own key by key. null removes it.", anything),
    Key::new("team", "true: team art. false: no team recolours it. null: as if its entry did not say.", || or_null(boolean())),
];

/// A key that changes frames or animations that exist. A key with braces gives one for each of its names.
#[derive(Debug)]
pub struct Change<T> {
    pub names: NamePattern,
    /// Equal in all the sheets that have it.
    pub id: u128,
    /// How many sheets have it. It must match in one of them.
    pub sheets: usize,
    pub value: Arc<T>,
}

#[derive(Debug)]
pub struct FrameOverride {
    /// They are all numbers, or absent.
    pub marks: Marks,
    pub clears_boxes: bool,
    pub clears_points: bool,
    /// The inner `None` is `null`.
    pub nine_slice: Option<Option<Borders>>,
    pub team: Option<Option<bool>>,
    pub span: Span,
}

impl<T> Change<T> {
    /// `index` is its place among those of its key.
    pub(super) fn new(names: NamePattern, index: usize, value: Arc<T>) -> Self {
        Self { id: key_of(&(&names.span, index)), names, sheets: 1, value }
    }

    fn counter(&mut self) -> (u128, &mut usize) {
        (self.id, &mut self.sheets)
    }
}

/// Tells each change how many of a spec's sheets have it.
pub(super) fn count_sheets<'a>(specs: impl Iterator<Item = &'a mut Spec>) {
    let mut counters: FxHashMap<u128, Vec<&mut usize>> = FxHashMap::default();
    for spec in specs {
        let of_frames = spec.frame_overrides.iter_mut().map(Change::counter);
        for (key, sheets) in of_frames.chain(spec.anim_changes.iter_mut().map(Change::counter)) {
            counters.entry(key).or_default().push(sheets);
        }
    }
    for alike in counters.into_values() {
        let count = alike.len();
        for sheets in alike {
            *sheets = count;
        }
    }
}

pub(super) fn read_all(node: &JsonNode, cx: &mut SpecReadContext<'_>) -> Vec<Change<FrameOverride>> {
    let help = r#"overrides look like `{"hero_*": {"pivot": [0.5, 1]}}`"#;
    let mut all = Vec::new();
    for member in cx.report.take(node.members().map_err(|error| error.with_help(help))).unwrap_or_default() {
        let Some((names, _)) = cx.report.take(cx.reader.key(&JsonNode::from_key(member), UNBOUND)) else { continue };
        let mut used = Vec::new();
        cx.reader.vars.add_mentioned(&member.1, &mut used);
        let mut by_binding: FxHashMap<BoundVars, Option<Arc<FrameOverride>>> = FxHashMap::default();
        for (index, (names, mut bound)) in names.into_iter().enumerate() {
            bound.retain(|(var, _)| used.contains(var));
            let value = by_binding.entry(bound).or_insert_with_key(|bound| read(&member.1, bound, cx).map(Arc::new));
            let Some(value) = value else { break };
            all.push(Change::new(names, index, Arc::clone(value)));
        }
        if cx.reader.budget.is_spent() {
            break;
        }
    }
    all
}

fn read(written: &JsonNode, bound: &BoundVars, cx: &mut SpecReadContext<'_>) -> Option<FrameOverride> {
    let node = cx.reader.vars.fill(written, bound);
    let before = cx.report.error_count();
    let fields = JsonObject::with_keys(&node, KEYS, cx.report)?;
    let marks = Marks::read(&fields, written, bound, cx);
    let arts = marks.art_boxes().filter_map(|name| fields.get("boxes")?.get(name));
    for span in marks.parts().map(|part| &part.span).chain(arts.map(|node| &node.span)) {
        let help = "give it in pixels of the finished frame, or put it on the frame's entry";
        let error = Diagnostic::error(Code::Conflict, "an override takes only numbers, and does not look at the art");
        cx.report.push(error.at(span).with_help(help));
    }
    let value = FrameOverride {
        marks,
        clears_boxes: fields.get("boxes").is_some_and(JsonNode::is_null),
        clears_points: fields.get("points").is_some_and(JsonNode::is_null),
        nine_slice: fields.read("nine_slice", cx.report, |node| {
            (!node.is_null()).then(|| read_sides(node).map(Borders::new)).transpose()
        }),
        team: fields.read("team", cx.report, |node| (!node.is_null()).then(|| node.boolean()).transpose()),
        span: written.span.clone(),
    };
    (cx.report.error_count() == before).then_some(value)
}
