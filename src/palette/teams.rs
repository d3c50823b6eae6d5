//! Reads `teams`. A team is a ramp of colours that replace those of the neutral ramp.

use super::colors::{no_neutral, wrong_length};
use super::definitions::{self, PaletteSection, UnreadDefinition};
use super::files::{is_palette_file, is_text_or_png};
use super::{Colors, PaletteReadContext, Team};
use crate::diagnostic::{Diagnostic, Stopped};
use crate::limits;
use crate::raster::Rgba;
use crate::syntax::{BoundVars, JsonNode, JsonObject, UNBOUND, Value};

pub(super) fn read(fields: &JsonObject, colors: &Colors, cx: &mut PaletteReadContext) -> Result<Vec<Team>, Stopped> {
    let neutral = colors.ramp();
    let anchor = fields.read("anchor", cx.report, |node| match node.value {
        Value::Number(position) => colors.resolve(&position.to_string(), &node.span),
        _ => colors.read_color(node, UNBOUND, &mut cx.reader),
    });
    let anchor = anchor.map_or_else(|| median_brightness(&neutral), |(color, _)| brightness(color));
    let definitions = definitions::read(fields, PaletteSection::Teams, limits::VARIANTS, &colors.ramps, cx)?;
    let mut teams = Vec::new();
    for UnreadDefinition { name, span, node, bound } in definitions {
        let node = cx.reader.vars.fill(&node, &bound);
        let ramp = RampReader { colors, neutral: &neutral, anchor, bound: &bound, cx }.read(&node);
        teams.push(Team { name, span, ramp: cx.report.take(ramp).unwrap_or_else(|| neutral.clone()) });
    }
    Ok(teams)
}

struct RampReader<'a, 'r, 'l> {
    colors: &'a Colors,
    neutral: &'a [Rgba],
    /// A neutral colour of this brightness becomes a gradient's middle colour.
    anchor: i32,
    bound: &'a BoundVars,
    cx: &'a mut PaletteReadContext<'r, 'l>,
}

impl RampReader<'_, '_, '_> {
    fn read(&mut self, node: &JsonNode) -> Result<Vec<Rgba>, Diagnostic> {
        let listed = match &node.value {
            Value::List(items) => items.iter().map(|item| self.color(item)).collect::<Result<_, _>>()?,
            Value::Text(_) => {
                let text = self.cx.reader.path(node, self.bound)?;
                let is_file = is_text_or_png(&text) || is_palette_file(&text) && !self.colors.has_name(&text);
                match self.colors.ramps.get(&text) {
                    Some(ramp) => ramp.fitted(self.neutral.len()).iter().map(|(color, _)| color.opaque()).collect(),
                    None if is_file => self.cx.loader.read(&text, &node.span)?.fitted(self.neutral.len()),
                    None => {
                        let mid = self.color(node).map_err(|error| error.maybe_help(self.colors.ramps.guess(&text)))?;
                        return Ok(self.gradient([Rgba::hex(0), mid, Rgba::hex(0xffffff)]));
                    }
                }
            }
            Value::Object(members) => match node.get("gradient").filter(|stops| stops.as_text().is_none()) {
                Some(_) if members.len() > 1 => {
                    return Err(node.must_be("a `gradient` alone, or a colour for each slot"));
                }
                Some(stops) => {
                    let [dark, mid, light] = stops.list()? else {
                        return Err(stops.must_be("three colours: dark, mid and light"));
                    };
                    let stops = [self.color(dark)?, self.color(mid)?, self.color(light)?];
                    return Ok(self.gradient(stops));
                }
                None => return Ok(self.by_slot(node)),
            },
            _ => return Err(node.must_be("a colour, a ramp's name, a palette file, a list of colours or an object")),
        };
        if listed.len() != self.neutral.len() {
            return Err(wrong_length(node, listed.len(), "the neutral ramp has", self.neutral.len()));
        }
        Ok(listed)
    }

    fn color(&mut self, node: &JsonNode) -> Result<Rgba, Diagnostic> {
        self.colors.read_color(node, self.bound, &mut self.cx.reader).map(|(color, _)| color.opaque())
    }

    /// A slot that the team leaves out keeps its colour.
    fn by_slot(&mut self, node: &JsonNode) -> Vec<Rgba> {
        let mut ramp: Vec<Option<Rgba>> = self.colors.slots.values().copied().collect();
        for (key_span, value) in node.members().unwrap_or_default() {
            let slot = match self.colors.slot_index(&value.key, key_span) {
                Ok(index) if ramp[index].is_none() => Err(no_neutral(&value.key, key_span)),
                other => other,
            };
            let color = self.color(value);
            if let (Some(index), Some(color)) = (self.cx.report.take(slot), self.cx.report.take(color)) {
                ramp[index] = Some(color);
            }
        }
        ramp.into_iter().flatten().collect()
    }

    fn gradient(&self, stops: [Rgba; 3]) -> Vec<Rgba> {
        self.neutral.iter().map(|&neutral| shade(neutral, self.anchor, stops)).collect()
    }
}

fn shade(neutral: Rgba, anchor: i32, [dark, mid, light]: [Rgba; 3]) -> Rgba {
    match brightness(neutral) {
        value if value < anchor => mix(dark, mid, value, anchor),
        value if value > anchor => mix(mid, light, value - anchor, 255 - anchor),
        _ => mid,
    }
}

/// What `neutral` becomes in a team of one colour, in which `anchor` becomes `mid`.
pub fn shade_like(neutral: Rgba, anchor: Rgba, mid: Rgba) -> Rgba {
    shade(neutral, brightness(anchor), [Rgba::hex(0), mid, Rgba::hex(0xffffff)])
}

pub fn brightness(color: Rgba) -> i32 {
    color.rgb().map(i32::from).iter().sum::<i32>() / 3
}

/// The lower median.
fn median_brightness(ramp: &[Rgba]) -> i32 {
    let mut values: Vec<i32> = ramp.iter().map(|&color| brightness(color)).collect();
    values.sort_unstable();
    values.get(values.len().saturating_sub(1) / 2).copied().unwrap_or(0)
}

/// `part / whole` of the way from one colour to the other, halves rounded up.
fn mix(Rgba(from): Rgba, Rgba(to): Rgba, part: i32, whole: i32) -> Rgba {
    Rgba(std::array::from_fn(|channel| {
        let (from, to) = (i32::from(from[channel]), i32::from(to[channel]));
        (from + (2 * (to - from) * part + whole).div_euclid(2 * whole)) as u8
    }))
}
