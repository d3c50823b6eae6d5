//! Reads swaps and variants, which may name each other in any order.

use std::borrow::Cow;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde_json::json;

use super::definitions::{self, PaletteSection, UnreadDefinition};
use super::ramps::Ramp;
use super::swap::ColorPairs;
use super::{ColorMap, Colors, NamedSwaps, PaletteReadContext, Swap, SwapFilter, VariantSpec};
use crate::cache::key_of;
use crate::diagnostic::{Code, Diagnostic, Span, Stopped, suggest, words};
use crate::limits;
use crate::syntax::json_schema::{Key, either, list, map, merged, patterns, record, requiring_any, text, with_vars};
use crate::syntax::{BoundVars, JsonNode, JsonObject, Value};

#[rustfmt::skip]
const KEYS: &[Key] = &[
    Key::new("map", "Colours to replace, in one pass: hex digits, shared names or slots.", || map(text())),
    Key::new("match", "nearest gives every pixel the value of its closest key. Default: exact.", || json!({"enum": MATCHES.map(|(name, _)| name)})),
    Key::new("from", "In place of `map`: the colours to replace, as a ramp's name, a list or a palette file.", ramp_schema),
    Key::new("to", "What each colour of `from` becomes, by position: a ramp of the same length.", ramp_schema),
    Key::new("use", "In place of `map`: another swap, to narrow with `only` or `except`.", swap_schema),
    Key::new("only", "The frames to recolour; * matches any characters.", patterns),
    Key::new("except", "The frames to spare; * matches any characters.", patterns),
];

/// The values of `match`, each with whether it takes the nearest colour.
const MATCHES: [(&str, bool); 2] = [("exact", false), ("nearest", true)];

/// A swap that lists another swap twice doubles its steps, so a short palette could fill the memory.
const MAX_STEPS: usize = 256;

/// Refers to [`swap_definition`], which the schema's document holds.
pub fn swap_schema() -> serde_json::Value {
    json!({"allOf": [{"$ref": "#/definitions/swap"}]})
}

pub fn swap_definition() -> serde_json::Value {
    let both_ramps = json!({"dependencies": {"from": ["to"], "to": ["from"]}});
    let step = merged(requiring_any(&["map", "from", "use"], record(KEYS)), both_ramps);
    with_vars(either([text(), list(swap_schema()), step]))
}

pub(super) fn ramp_schema() -> serde_json::Value {
    either([text(), list(text())])
}

pub(super) struct SwapReader<'a, 'l> {
    known: Cow<'a, NamedSwaps>,
    /// Each is read when its name is first used, and then joins `known`.
    definitions: IndexMap<&'a str, &'a UnreadDefinition<'a>>,
    /// The names that are being read, outermost first.
    stack: Vec<String>,
    colors: &'a Colors,
    cx: PaletteReadContext<'a, 'l>,
}

/// `baked` starts with the teams, and gains the palette's `variants`.
pub(super) fn read(
    fields: &JsonObject<'_>,
    colors: &Colors,
    baked: &mut Vec<VariantSpec>,
    mut cx: PaletteReadContext<'_, '_>,
) -> Result<NamedSwaps, Stopped> {
    let mut expand = |section, limit| definitions::read(fields, section, limit, &colors.ramps, &mut cx);
    let swaps = expand(PaletteSection::Swaps, limits::VARIANTS)?;
    let variants = expand(PaletteSection::Variants, limits::VARIANTS - baked.len())?;
    let teams: NamedSwaps = baked.iter().map(|team| (team.name.clone(), Some(team.swap.clone()))).collect();
    for swap in swaps.iter().filter(|swap| teams.contains_key(&swap.name)) {
        let message = format!("there is already a team called {}", words::quoted(&swap.name));
        cx.report.push(Diagnostic::error(Code::Duplicate, message).at(&swap.span).with_help("rename the swap"));
    }

    let mut reader = SwapReader::new(&teams, colors, cx);
    // If a variant and a swap share a name, the name means the swap. So `"variants": {"night": "night"}` is no circle.
    reader.definitions.extend(variants.iter().chain(&swaps).map(|definition| (definition.name.as_str(), definition)));
    for swap in &swaps {
        reader.by_name(&swap.name, &swap.span);
    }
    for UnreadDefinition { name, span, node, bound } in &variants {
        let is_also_a_swap = swaps.iter().any(|swap| swap.name == *name);
        let swap = if is_also_a_swap { reader.read(node, bound) } else { reader.by_name(name, span) };
        baked.push(VariantSpec { name: name.clone(), span: span.clone(), swap: swap.unwrap_or_default() });
    }
    Ok(reader.known.into_owned())
}

impl<'a, 'l> SwapReader<'a, 'l> {
    pub fn new(known: &'a NamedSwaps, colors: &'a Colors, cx: PaletteReadContext<'a, 'l>) -> Self {
        Self { known: Cow::Borrowed(known), definitions: IndexMap::new(), stack: Vec::new(), colors, cx }
    }

    /// `None` if an error has been reported.
    pub fn read(&mut self, node: &JsonNode, bound: &BoundVars) -> Option<Swap> {
        self.read_filled(&self.cx.reader.vars.fill(node, bound), bound)
    }

    fn read_filled(&mut self, node: &JsonNode, bound: &BoundVars) -> Option<Swap> {
        match &node.value {
            Value::Text(_) => {
                let name = self.cx.report.take(self.cx.reader.text(node, bound))?;
                self.by_name(&name, &node.span)
            }
            Value::List(items) => {
                // Goes on after a wrong item, to report the other wrong items too.
                let mut steps = Vec::new();
                let mut is_valid = true;
                for item in items {
                    match self.read_filled(item, bound) {
                        Some(swap) if is_valid => steps.extend(swap.steps),
                        _ => is_valid = false,
                    }
                    if steps.len() > MAX_STEPS {
                        let error =
                            Diagnostic::error(Code::Limit, format!("this swap has more than {MAX_STEPS} steps"));
                        return self.cx.report.take(Err(error.at(&node.span).with_help("merge some into one `map`")));
                    }
                }
                is_valid.then_some(Swap { steps })
            }
            Value::Object(members) => self.read_object(node, members, bound),
            _ => self.cx.report.take(Err(node.must_be("a name, a list, or an object with `map`, `from` or `use`"))),
        }
    }

    fn by_name(&mut self, name: &str, span: &Span) -> Option<Swap> {
        if let Some(known) = self.known.get(name) {
            return known.clone();
        }
        let definition = self.cx.report.take(self.definition(name).map_err(|error| error.at(span)))?;
        self.stack.push(name.to_owned());
        let swap = self.read(&definition.node, &definition.bound);
        self.stack.pop();
        self.known.to_mut().insert(name.to_owned(), swap.clone());
        swap
    }

    fn definition(&self, name: &str) -> Result<&'a UnreadDefinition<'a>, Diagnostic> {
        if let Some(start) = self.stack.iter().position(|outer| outer == name) {
            let circle: Vec<String> =
                self.stack[start..].iter().map(String::as_str).chain([name]).map(words::quoted).collect();
            let message = format!("these swaps use each other in a circle: {}", circle.join(" → "));
            return Err(Diagnostic::error(Code::Cycle, message).with_help("give one of them a `map` of its own"));
        }
        if self.stack.len() == limits::NESTING {
            let message = format!("swaps name each other more than {} deep", limits::NESTING);
            return Err(Diagnostic::error(Code::Limit, message).with_help("list the steps in one swap"));
        }
        if let Some(definition) = self.definitions.get(name) {
            return Ok(definition);
        }
        let names = self.known.keys().map(String::as_str).chain(self.definitions.keys().copied());
        let usable: IndexSet<&str> = names.filter(|name| self.stack.iter().all(|outer| outer != name)).collect();
        let message = format!("there is no swap, team or variant called {}", words::quoted(name));
        let help = suggest::or_add(name, usable.iter().copied(), "define it in the palette's `swaps`");
        Err(Diagnostic::error(Code::UnknownName, message).with_help(help))
    }

    fn read_object(&mut self, node: &JsonNode, members: &[(Span, JsonNode)], bound: &BoundVars) -> Option<Swap> {
        let help = "a swap looks like `{\"map\": {\"#6a6a6a\": \"#a83228\"}}`, `{\"from\": \"grey\", \"to\": \"navy\"}` \
             or `{\"use\": \"red\", \"only\": \"flag*\"}`";
        // Colours that were written with no `map` around them get one error, and not one for each colour.
        if members.iter().all(|(_, value)| suggest::closest(&value.key, KEYS.iter().map(|key| key.name)).is_none()) {
            return self.cx.report.take(Err(node.missing_key("map").with_help(help)));
        }
        let fields = JsonObject::with_keys(node, KEYS, self.cx.report)?;
        let mut filters = Vec::new();
        for (key, is_only) in [("only", true), ("except", false)] {
            if let Some(frames) = fields.read(key, self.cx.report, |node| self.cx.reader.references(node, bound)) {
                filters.push(Arc::new(SwapFilter { fingerprint: key_of(&(&frames, is_only)), frames, is_only }));
            }
        }
        let mut swap = if let Some(used) = fields.get("use") {
            fields.forbid(&["map", "match", "from", "to"], "with `use`", self.cx.report);
            self.read_filled(used, bound)?
        } else if fields.get("from").or(fields.get("to")).is_some() {
            fields.forbid(&["map", "match"], "with `from` and `to`", self.cx.report);
            Swap::from_map(ColorMap::new(self.pair_ramps(&fields, bound)?, false), false)
        } else {
            let by_nearest = fields.read("match", self.cx.report, |node| node.choice(&MATCHES)).unwrap_or(false);
            let map = fields.require("map", help, self.cx.report)?;
            Swap::from_map(ColorMap::new(self.read_pairs(map, bound)?, by_nearest), false)
        };
        for step in &mut swap.steps {
            step.filters.extend(filters.iter().cloned());
        }
        Some(swap)
    }

    /// Each colour of `from`, with the colour at the same position in `to`.
    fn pair_ramps(&mut self, fields: &JsonObject<'_>, bound: &BoundVars) -> Option<ColorPairs> {
        let [from, to] = ["from", "to"].map(|key| self.read_side(fields, key, bound));
        let ((from_name, from), (to_name, to)) = (from?, to?);
        let Some(length) = from.common_length(&to) else {
            let count = words::count(from.colors.len(), "colour");
            let message = format!("{from_name} has {count}, but {to_name} has {}", to.colors.len());
            let help = "give both ramps the same number of colours; in an image, give all swatches one size";
            let error = Diagnostic::error(Code::InvalidValue, message).at(&fields.node.span).with_help(help);
            return self.cx.report.take(Err(error));
        };
        let mut pairs = IndexMap::new();
        for ((color, has_alpha), target) in from.fitted(length).into_iter().zip(to.fitted(length)) {
            let earlier = *pairs.entry((color.with_alpha(color.alpha()), has_alpha)).or_insert(target);
            if earlier != target {
                let targets = format!("{} and {}", earlier.0, target.0);
                let message = format!("{from_name} repeats {color}, and {to_name} makes it both {targets}");
                let help = "give the repeated colour the same target each time, or remove the repeat from both ramps";
                let error = Diagnostic::error(Code::Duplicate, message).at(&fields.node.span).with_help(help);
                return self.cx.report.take(Err(error));
            }
        }
        Some(pairs.into_iter().collect())
    }

    /// What errors call `from` or `to`, and its ramp.
    fn read_side(&mut self, fields: &JsonObject<'_>, key: &str, bound: &BoundVars) -> Option<(String, Ramp)> {
        let help = "this kind of swap needs two ramps, as in `{\"from\": \"grey\", \"to\": \"navy\"}`";
        let node = fields.require(key, help, self.cx.report)?;
        let ramp = Ramp::read(node, bound, self.colors, &mut self.cx);
        let ramp = self.cx.report.take(ramp)?;
        let name = match node.as_text() {
            Some(_) => words::quoted(&self.cx.report.take(self.cx.reader.path(node, bound))?),
            None => format!("the list in `{key}`"),
        };
        Some((name, ramp))
    }

    fn read_pairs(&mut self, map: &JsonNode, bound: &BoundVars) -> Option<ColorPairs> {
        let mut pairs = IndexMap::new();
        for member @ (key_span, value) in self.cx.report.take(map.members())? {
            let from =
                self.cx.report.take(self.colors.read_color(&JsonNode::from_key(member), bound, &mut self.cx.reader));
            let to = self.cx.report.take(self.colors.read_color(value, bound, &mut self.cx.reader));
            let (Some((from, has_alpha)), Some(to)) = (from, to) else { continue };
            // `with_alpha` makes all invisible colours equal.
            if pairs.insert((from.with_alpha(from.alpha()), has_alpha), to).is_some_and(|earlier| earlier != to) {
                let error = Diagnostic::error(Code::Duplicate, format!("this map has two values for {from}"));
                self.cx.report.push(error.at(key_span).with_help("keep one"));
            }
        }
        Some(pairs.into_iter().collect())
    }
}
