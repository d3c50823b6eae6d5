//! Teams: each one a ramp that takes the neutral one's place.

use super::colors::{no_neutral, wrong_length};
use super::files::{PaletteLoader, is_palette_file};
use super::{Colors, Team, read_members};
use crate::diagnostic::{Diagnostic, Report, Stopped};
use crate::limits;
use crate::raster::Rgba;
use crate::syntax::{Bindings, Fields, Node, Reader, Value};

pub(super) fn read(
    fields: &Fields<'_>,
    colors: &Colors,
    reader: &mut Reader<'_>,
    loader: &mut PaletteLoader<'_>,
    report: &mut Report,
) -> Result<Vec<Team>, Stopped> {
    let neutral = colors.ramp();
    let anchor = fields.read("anchor", report, |node| match node.value {
        Value::Number(position) => colors.resolve(&position.to_string(), &node.span),
        _ => colors.read_one(node, &Bindings::new(), reader),
    });
    let anchor = anchor.map_or_else(|| median_value(&neutral), |(color, _)| value(color));
    let members = read_members(fields.get("teams"), "a team", limits::VARIANTS, reader, report)?;
    let teams = members.into_iter().map(|(name, span, (node, bound))| {
        let node = reader.vars.fill(node, &bound);
        let mut ramps = Ramps { colors, neutral: &neutral, anchor, bound: &bound, reader };
        let ramp = ramps.read(&node, loader, report);
        Team { name, span, ramp: report.take(ramp).unwrap_or_else(|| neutral.clone()) }
    });
    Ok(teams.collect())
}

struct Ramps<'a, 'r> {
    colors: &'a Colors,
    neutral: &'a [Rgba],
    /// The brightness that takes a gradient's middle colour.
    anchor: i32,
    bound: &'a Bindings,
    reader: &'a mut Reader<'r>,
}

impl Ramps<'_, '_> {
    fn read(
        &mut self,
        node: &Node,
        loader: &mut PaletteLoader<'_>,
        report: &mut Report,
    ) -> Result<Vec<Rgba>, Diagnostic> {
        let listed = match &node.value {
            Value::List(items) => items.iter().map(|item| self.color(item)).collect::<Result<_, _>>()?,
            Value::Text(_) => match self.reader.path(node, self.bound)? {
                file if is_palette_file(&file) => loader.read(&file, &node.span)?,
                _ => return self.color(node).map(|mid| self.gradient([Rgba::hex(0), mid, Rgba::hex(0xffffff)])),
            },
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
                None => return Ok(self.by_slot(node, report)),
            },
            _ => return Err(node.must_be("a colour, a palette file, a list of colours or an object")),
        };
        if listed.len() != self.neutral.len() {
            return Err(wrong_length(node, listed.len(), "the neutral ramp has", self.neutral.len()));
        }
        Ok(listed)
    }

    fn color(&mut self, node: &Node) -> Result<Rgba, Diagnostic> {
        self.colors.read_one(node, self.bound, self.reader).map(|(color, _)| color.opaque())
    }

    /// A slot that the team leaves out keeps its colour.
    fn by_slot(&mut self, node: &Node, report: &mut Report) -> Vec<Rgba> {
        let mut ramp: Vec<Option<Rgba>> = self.colors.slots.values().copied().collect();
        for (place, value) in node.members().unwrap_or_default() {
            let slot = self.colors.slot_index(&value.key, place);
            let slot = slot.and_then(|index| ramp[index].map(|_| index).ok_or_else(|| no_neutral(&value.key, place)));
            if let (Some(index), Some(color)) = (report.take(slot), report.take(self.color(value))) {
                ramp[index] = Some(color);
            }
        }
        ramp.into_iter().flatten().collect()
    }

    fn gradient(&self, [dark, mid, light]: [Rgba; 3]) -> Vec<Rgba> {
        let shade = |&neutral: &Rgba| match value(neutral) {
            value if value < self.anchor => mix(dark, mid, value, self.anchor),
            value if value > self.anchor => mix(mid, light, value - self.anchor, 255 - self.anchor),
            _ => mid,
        };
        self.neutral.iter().map(shade).collect()
    }
}

fn value(color: Rgba) -> i32 {
    color.rgb().map(i32::from).iter().sum::<i32>() / 3
}

/// The lower median.
fn median_value(ramp: &[Rgba]) -> i32 {
    let mut values: Vec<i32> = ramp.iter().map(|&color| value(color)).collect();
    values.sort_unstable();
    values.get(values.len().saturating_sub(1) / 2).copied().unwrap_or(0)
}

/// `part / whole` of the way from one colour to the other, halves rounded up.
fn mix(from: Rgba, to: Rgba, part: i32, whole: i32) -> Rgba {
    Rgba(std::array::from_fn(|channel| {
        let (from, to) = (i32::from(from.0[channel]), i32::from(to.0[channel]));
        (from + (2 * (to - from) * part + whole).div_euclid(2 * whole)) as u8
    }))
}
