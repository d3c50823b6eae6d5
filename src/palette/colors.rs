//! The palette's named colours: the slots with their neutral ramp, and the shared colours.

use indexmap::IndexMap;

use crate::diagnostic::{Diagnostic, Report, Span, suggest, words};
use crate::pixels::Rgba;
use crate::syntax::{Fields, Node};

/// Games already ship palettes with these slots and no `neutral`.
const USUAL_SLOTS: [(&str, Rgba); 4] = [
    ("body_dark", Rgba::hex(0x3a3a3a)),
    ("body_mid", Rgba::hex(0x6a6a6a)),
    ("body_light", Rgba::hex(0x9a9a9a)),
    ("accent", Rgba::hex(0xcccccc)),
];

#[derive(Debug)]
pub struct Colors {
    /// Each slot with its neutral colour, which is opaque and no other slot's.
    pub slots: IndexMap<String, Option<Rgba>>,
    pub shared: IndexMap<String, Rgba>,
}

impl Default for Colors {
    fn default() -> Self {
        Self {
            slots: USUAL_SLOTS.iter().map(|&(slot, color)| (slot.to_owned(), Some(color))).collect(),
            shared: IndexMap::new(),
        }
    }
}

impl Colors {
    pub(super) fn read(fields: &Fields<'_>, report: &mut Report) -> Self {
        let mut colors = Self::default();
        for (_, node) in fields.read("shared", report, Node::members).unwrap_or_default() {
            let color = report.take(node.text().and_then(|text| read_hex(text, &node.span)));
            colors.shared.extend(color.map(|(color, _)| (node.key.to_string(), color)));
        }
        let listed = fields.read("slots", report, read_slots);
        let neutral = fields.get("neutral").map(|node| read_neutral(node, report));
        let names = match (listed, &neutral) {
            (Some(names), _) => names,
            (None, Some(given)) => given.iter().map(|given| given.0.clone()).collect(),
            (None, None) => return colors,
        };
        let usual = |name: &str| USUAL_SLOTS.iter().find(|slot| slot.0 == name).map(|slot| slot.1);
        colors.slots = names.into_iter().map(|name| (name.clone(), usual(&name))).collect();
        for (slot, color, span) in neutral.iter().flatten() {
            if let Some(index) = report.take(colors.slot_index(slot, span)) {
                colors.slots[index] = Some(color.opaque());
            }
        }
        colors.refuse_repeats(neutral.as_deref().unwrap_or_default(), report);
        colors
    }

    fn refuse_repeats(&self, given: &[(String, Rgba, Span)], report: &mut Report) {
        let mut seen = rustc_hash::FxHashMap::default();
        for (slot, color) in self.slots.iter().filter_map(|(slot, color)| Some((slot, (*color)?))) {
            let Some(first) = seen.insert(color, slot) else { continue };
            let span = given.iter().rfind(|given| given.1.opaque() == color).map(|given| given.2.clone());
            let message = format!(
                "the slots {} and {} have the same neutral, {color}",
                words::quoted(first),
                words::quoted(slot)
            );
            let help = "a team could not tell them apart: give each its own colour";
            report.push(Diagnostic::error("duplicate", message).at(&span.unwrap_or_default()).with_help(help));
        }
    }

    pub(super) fn slot_index(&self, slot: &str, span: &Span) -> Result<usize, Diagnostic> {
        self.slots.get_index_of(slot).ok_or_else(|| {
            Diagnostic::error("unknown-name", format!("there is no slot called {}", words::quoted(slot)))
                .at(span)
                .with_help(suggest::one_of(slot, self.slots.keys().map(String::as_str)))
        })
    }

    /// The neutral colours, in slot order.
    pub fn ramp(&self) -> Vec<Rgba> {
        self.slots.values().flatten().copied().collect()
    }

    /// A shared name, a slot's name or hex digits, and whether it states an alpha.
    pub fn resolve(&self, text: &str, span: &Span) -> Result<(Rgba, bool), Diagnostic> {
        if let Some(&color) = self.shared.get(text) {
            return Ok((color, color.alpha() != 255));
        }
        match self.slots.get(text) {
            Some(&Some(neutral)) => Ok((neutral, false)),
            Some(None) => Err(no_neutral(text, span)),
            None => read_hex(text, span).map_err(|error| {
                let names = self.shared.keys().chain(self.slots.keys()).map(String::as_str);
                error.maybe_help(suggest::did_you_mean(text, names))
            }),
        }
    }
}

pub(super) fn no_neutral(slot: &str, span: &Span) -> Diagnostic {
    Diagnostic::error("invalid-value", format!("the slot {} has no neutral colour to replace", words::quoted(slot)))
        .at(span)
        .with_help("add the colour that the art is drawn in to `neutral`")
}

pub fn read_hex(text: &str, span: &Span) -> Result<(Rgba, bool), Diagnostic> {
    Rgba::parse(text.trim()).ok_or_else(|| {
        Diagnostic::error("invalid-value", format!("{} is not a colour", words::quoted(text)))
            .at(span)
            .with_help("write 3, 6 or 8 hex digits, as in `#a83228`")
    })
}

fn read_slots(node: &Node) -> Result<Vec<String>, Diagnostic> {
    let mut names = indexmap::IndexSet::new();
    for item in node.list()? {
        if !names.insert(item.text()?.to_owned()) {
            let message = format!("the slot {} is listed twice", words::quoted(item.text()?));
            return Err(Diagnostic::error("duplicate", message).at(&item.span).with_help("remove one"));
        }
    }
    Ok(names.into_iter().collect())
}

fn read_neutral(node: &Node, report: &mut Report) -> Vec<(String, Rgba, Span)> {
    let members = report.take(node.members()).unwrap_or_default().iter();
    let given =
        members.map(|(place, node)| Ok((node.key.to_string(), read_hex(node.text()?, &node.span)?.0, place.clone())));
    given.filter_map(|given| report.take(given)).collect()
}
