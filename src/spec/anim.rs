//! The entries of `anims`.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde_json::json;

use super::effects::FLIPS;
use super::overrides::Change;
use super::values::SpecReadContext;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::limits;
use crate::syntax::json_schema::{
    Key, anything, boolean, choice, list, map, number, one_or_many, or_null, patterns, record,
};
use crate::syntax::{BoundVars, JsonNode, JsonObject, NamePattern, UNBOUND, name, repeated_list};

#[rustfmt::skip]
pub(super) const KEYS: &[Key] = &[
    Key::new("frames", "The steps: a pattern or a list, in which * matches any characters. With no `frames` or `copy`, the other keys change an animation that exists.", patterns),
    Key::new("copy", "In place of `frames`: the animation whose steps and timing to take.", patterns),
    Key::new("flip", "With `copy`: declares mirrored frames.", || choice(&FLIPS)),
    Key::new("fps", "Steps a second. Default: 8.", || number(*FPS.start(), *FPS.end())),
    Key::new("durations", "Milliseconds, one for each frame.", || list(json!({"type": "integer", "minimum": 1}))),
    Key::new("direction", "The order of play. Default: forward.", || choice(&Direction::NAMES)),
    Key::new("loop", "false plays it once.", boolean),
    Key::new("events", "For each event's name: its position in `frames`, from 0, or a list.", || or_null(map(or_null(one_or_many(json!({"type": "integer", "minimum": 0})))))),
    Key::new("data", "Any JSON, for the game. The atlas has it unchanged.", anything),
];

const FPS: RangeInclusive<f64> = 0.001..=1000.0;
pub const DEFAULT_FPS: f64 = 8.0;
/// An hour, in milliseconds.
const LONGEST_STEP: u32 = 3_600_000;

#[derive(Debug)]
pub struct AnimSpec {
    pub name: NamePattern,
    /// Whether the key was a plain name, which replaces a generated one.
    pub literal: bool,
    pub steps: AnimSteps,
    pub options: AnimOptions,
}

#[derive(Clone, Debug, Default)]
pub struct AnimOptions {
    pub fps: Option<f64>,
    /// Milliseconds for each frame, before `direction` is applied.
    pub durations: Option<(Vec<u32>, Span)>,
    pub direction: Option<Direction>,
    pub looping: Option<bool>,
    /// In the order written. Even an empty list replaces the events of a copy's original.
    pub events: Option<Vec<EventSpec>>,
    /// `null` leaves out the data of a copy's original.
    pub data: Option<serde_json::Value>,
}

#[derive(Clone, Debug)]
pub struct EventSpec {
    pub name: String,
    /// Among the animation's steps, before `direction` is applied.
    pub position: usize,
    pub span: Span,
}

#[derive(Debug)]
pub enum AnimSteps {
    Frames(Vec<NamePattern>),
    /// Another animation's steps and timing, perhaps mirrored.
    Copy {
        anim: NamePattern,
        flip: Option<[bool; 2]>,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Direction {
    #[default]
    Forward,
    Reverse,
    PingPong,
}

impl AnimOptions {
    /// Puts what `later` says in the place of these.
    pub fn change(&mut self, later: Self) {
        let Self { fps, durations, direction, looping, events, data } = std::mem::take(self);
        *self = Self {
            fps: later.fps.or(fps),
            durations: later.durations.or(durations.filter(|_| later.fps.is_none())),
            direction: later.direction.or(direction),
            looping: later.looping.or(looping),
            events: later.events.or(events),
            data: later.data.or(data),
        };
    }
}

impl Direction {
    pub const NAMES: [(&'static str, Self); 3] =
        [("forward", Self::Forward), ("reverse", Self::Reverse), ("pingpong", Self::PingPong)];

    /// The steps in playing order. Ping-pong does not repeat its ends: 0 1 2 1.
    pub fn unroll<T: Copy>(self, steps: &[T]) -> Vec<T> {
        match self {
            Self::Forward => steps.to_vec(),
            Self::Reverse => steps.iter().rev().copied().collect(),
            Self::PingPong => steps.iter().chain(steps.iter().skip(1).rev().skip(1)).copied().collect(),
        }
    }
}

/// Counts the bytes of all animations' data, since a pattern gives each of its animations a copy.
#[derive(Default)]
pub struct AnimDataBudget {
    spent: u64,
}

impl AnimDataBudget {
    pub fn spend(&mut self, data: Option<&serde_json::Value>, span: &Span) -> Result<(), Diagnostic> {
        self.spent += data.map_or(0, |data| data.to_string().len() as u64);
        if self.spent <= limits::TEXT_BYTES {
            return Ok(());
        }
        let message = format!("the animations' data is more than the limit of {} MB in all", limits::TEXT_BYTES >> 20);
        let help = "each animation gets its own copy: keep large data in a file of the game's own";
        Err(Diagnostic::error(Code::Limit, message).at(span).with_help(help))
    }
}

pub(super) fn schema() -> serde_json::Value {
    record(KEYS)
}

/// The animations that it defines, and its changes to animations that exist.
pub(super) fn read_all(node: &JsonNode, cx: &mut SpecReadContext<'_>) -> (Vec<AnimSpec>, Vec<Change<AnimOptions>>) {
    let mut anims = Vec::new();
    let mut changes = Vec::new();
    let mut data_budget = AnimDataBudget::default();
    for member in cx.report.take(node.members()).unwrap_or_default() {
        let key = cx.reader.key(&JsonNode::from_key(member), UNBOUND);
        let Some((names, literal)) = cx.report.take(key) else { continue };
        let steps = member.1.get("frames");
        cx.report.extend(steps.and_then(|steps| repeated_list(&JsonNode::from_key(member), steps, "animation")));
        for (index, (name, bound)) in names.into_iter().enumerate() {
            let Some((steps, options)) = read(&member.1, &bound, cx) else { break };
            if cx.report.take(data_budget.spend(options.data.as_ref(), &member.0)).is_none() {
                return Default::default();
            }
            match steps {
                Some(steps) => anims.push(AnimSpec { name, literal, steps, options }),
                None => changes.push(Change::new(name, index, Arc::new(options))),
            }
        }
        if cx.reader.budget.is_spent() {
            break;
        }
    }
    (anims, changes)
}

fn read(
    written: &JsonNode,
    bound: &BoundVars,
    cx: &mut SpecReadContext<'_>,
) -> Option<(Option<AnimSteps>, AnimOptions)> {
    let node = &cx.reader.vars.fill(written, bound);
    let help = "an animation looks like `{\"frames\": \"walk_{0..3}\", \"fps\": 8}`";
    cx.report.take(node.members().map_err(|error| error.with_help(help)))?;
    let fields = JsonObject::with_keys(node, KEYS, cx.report)?;
    let fps = fields.read("fps", cx.report, |node| node.number(FPS));
    let durations = fields.read("durations", cx.report, |node| {
        let each = node.list()?.iter().map(|step| step.whole_number(1..=LONGEST_STEP));
        Ok((each.collect::<Result<_, _>>()?, node.span.clone()))
    });
    let direction = fields.read("direction", cx.report, |node| cx.reader.choice(node, bound, &Direction::NAMES));
    let looping = fields.read("loop", cx.report, JsonNode::boolean);
    let events = fields.get("events").filter(|node| !node.is_null()).and_then(|node| read_events(node, cx));
    let data = match written.get("data") {
        Some(data) => cx.report.take(cx.reader.vars.fill_data(data, bound)),
        // The whole animation may be a field of a record.
        None => fields.read("data", cx.report, |data| cx.reader.vars.fill_data(data, bound)),
    };
    let options = AnimOptions { fps, durations, direction, looping, events, data };
    let steps = match fields.get("copy") {
        Some(original) => {
            fields.forbid(&["frames"], "with `copy`", cx.report);
            let flip = fields.read("flip", cx.report, |node| cx.reader.choice(node, bound, &FLIPS));
            AnimSteps::Copy { anim: cx.report.take(cx.reader.reference(original, bound, "one animation"))?, flip }
        }
        None => {
            fields.forbid(&["flip"], "without `copy`", cx.report);
            let Some(node) = fields.get("frames") else { return Some((None, options)) };
            let frames = cx.report.take(cx.reader.references(node, bound))?;
            if frames.is_empty() {
                return cx.report.take(Err(node.must_be("at least one frame")));
            }
            AnimSteps::Frames(frames)
        }
    };
    Some((Some(steps), options))
}

fn read_events(node: &JsonNode, cx: &mut SpecReadContext<'_>) -> Option<Vec<EventSpec>> {
    let mut help = "events look like `{\"hit\": 2, \"step\": [0, 3]}`, where 0 is the first of the frames";
    if node.boolean().is_ok() {
        help = "to read events from an Aseprite file, put `\"events\": true` on its entry in the spec's `frames`";
    }
    let members = cx.report.take(node.members().map_err(|error| error.with_help(help)))?;
    let mut events = Vec::new();
    for (key_span, positions) in members {
        let name = name::nfc(positions.key.to_string());
        cx.report.take(name::check_label(&name, "an event").map_err(|error| error.at(key_span)))?;
        for node in positions.one_or_many().iter().filter(|node| !node.is_null()) {
            let position = node
                .whole_number(0..=u32::MAX)
                .map_err(|_| node.must_be("a position in the animation's frames, or a list of them").with_help(help));
            let position = cx.report.take(position)? as usize;
            events.push(EventSpec { name: name.clone(), position, span: node.span.clone() });
        }
    }
    cx.report.take(cx.reader.budget.spend(events.len(), &node.span))?;
    Some(events)
}
