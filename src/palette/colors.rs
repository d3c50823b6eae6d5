//! The palette's named colours: the slots with their neutral ramp, and the shared colours.

use indexmap::IndexMap;

use super::files::PaletteLoader;
use crate::diagnostic::{Code, Diagnostic, Report, Span, Stopped, suggest, words};
use crate::raster::Rgba;
use crate::syntax::name::nfc;
use crate::syntax::{Bindings, Fields, Node, Reader};

/// How far each channel may be from a neutral for a colour to look like a slip, not a choice.
pub const NEAR_RAMP: u8 = 3;

/// Games already ship palettes with these slots and no `neutral`.
const USUAL_SLOTS: [(&str, Rgba); 4] = [
    ("body_dark", Rgba::hex(0x3a3a3a)),
    ("body_mid", Rgba::hex(0x6a6a6a)),
    ("body_light", Rgba::hex(0x9a9a9a)),
    ("accent", Rgba::hex(0xcccccc)),
];

/// Names are in NFC, as references to them are.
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
    /// Stops if the ramp is unknown, because every team would then seem wrong.
    pub(super) fn read(
        fields: &Fields<'_>,
        loader: &mut PaletteLoader<'_>,
        report: &mut Report,
    ) -> Result<Self, Stopped> {
        let mut colors = Self::default();
        for (_, node) in fields.read("shared", report, Node::members).unwrap_or_default() {
            let color = report.take(node.text().and_then(|text| read_hex(text, &node.span)));
            colors.shared.extend(color.map(|(color, _)| (nfc(node.key.to_string()), color)));
        }
        let listed = report.require(fields.get("slots").map(read_slots).transpose())?;
        let neutral = match fields.get("neutral") {
            Some(node) if node.is_object() => Some(read_neutral(node, report)),
            Some(node) => Some(report.require(read_neutral_in_order(node, listed.as_deref(), loader))?),
            None => None,
        };
        let names = match (listed, &neutral) {
            (Some(names), _) => names,
            (None, Some(given)) => given.iter().map(|given| given.0.clone()).collect(),
            (None, None) => return Ok(colors),
        };
        colors.slots = names.into_iter().map(|name| (name.clone(), usual_neutral(&name))).collect();
        for (slot, color, span) in neutral.iter().flatten() {
            if let Some(index) = report.take(colors.slot_index(slot, span)) {
                colors.slots[index] = Some(color.opaque());
            }
        }
        colors.refuse_repeats(neutral.as_deref().unwrap_or_default(), report);
        Ok(colors)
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
            report.push(Diagnostic::error(Code::Duplicate, message).at(&span.unwrap_or_default()).with_help(help));
        }
    }

    pub(super) fn slot_index(&self, slot: &str, span: &Span) -> Result<usize, Diagnostic> {
        self.slots.get_index_of(&nfc(slot.to_owned())).ok_or_else(|| {
            Diagnostic::error(Code::UnknownName, format!("there is no slot called {}", words::quoted(slot)))
                .at(span)
                .with_help(suggest::one_of(slot, self.slots.keys().map(String::as_str)))
        })
    }

    /// The neutral colours, in slot order.
    pub fn ramp(&self) -> Vec<Rgba> {
        self.slots.values().flatten().copied().collect()
    }

    /// Like [`Colors::resolve`], for a value that may use vars.
    pub fn read_one(&self, node: &Node, bound: &Bindings, reader: &mut Reader<'_>) -> Result<(Rgba, bool), Diagnostic> {
        node.as_text().ok_or_else(|| node.must_be("a colour in double quotes"))?;
        self.resolve(&reader.text(node, bound)?, &node.span)
    }

    /// A shared name, a slot's name or hex digits, and whether it states an alpha.
    pub(super) fn resolve(&self, text: &str, span: &Span) -> Result<(Rgba, bool), Diagnostic> {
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
    Diagnostic::error(Code::InvalidValue, format!("the slot {} has no neutral colour to replace", words::quoted(slot)))
        .at(span)
        .with_help("add the colour that the art is drawn in to `neutral`")
}

fn read_hex(text: &str, span: &Span) -> Result<(Rgba, bool), Diagnostic> {
    Rgba::parse(text.trim()).ok_or_else(|| {
        Diagnostic::error(Code::InvalidValue, format!("{} is not a colour", words::quoted(text)))
            .at(span)
            .with_help("write 3, 6 or 8 hex digits, as in `#a83228`")
    })
}

fn read_slots(node: &Node) -> Result<Vec<String>, Diagnostic> {
    let mut names = indexmap::IndexSet::new();
    for item in node.list()? {
        if !names.insert(nfc(item.text()?.to_owned())) {
            let message = format!("the slot {} is listed twice", words::quoted(item.text()?));
            return Err(Diagnostic::error(Code::Duplicate, message).at(&item.span).with_help("remove one"));
        }
    }
    Ok(names.into_iter().collect())
}

fn read_neutral(node: &Node, report: &mut Report) -> Vec<(String, Rgba, Span)> {
    let members = report.take(node.members()).unwrap_or_default().iter();
    let given = members
        .map(|(place, node)| Ok((nfc(node.key.to_string()), read_hex(node.text()?, &node.span)?.0, place.clone())));
    given.filter_map(|given| report.take(given)).collect()
}

fn usual_neutral(slot: &str) -> Option<Rgba> {
    USUAL_SLOTS.iter().find(|default| default.0 == slot).map(|default| default.1)
}

/// A list or a palette file. Without `slots`, each slot is called by its position, from 0.
fn read_neutral_in_order(
    node: &Node,
    slots: Option<&[String]>,
    loader: &mut PaletteLoader<'_>,
) -> Result<Vec<(String, Rgba, Span)>, Diagnostic> {
    let colors: Vec<(Rgba, Span)> = match node.as_text() {
        Some(file) => loader
            .read(file, &node.span)?
            .into_iter()
            .collect::<indexmap::IndexSet<_>>()
            .into_iter()
            .map(|color| (color, node.span.clone()))
            .collect(),
        None => node
            .list()?
            .iter()
            .map(|item| Ok((read_hex(item.text()?, &item.span)?.0, item.span.clone())))
            .collect::<Result<_, Diagnostic>>()?,
    };
    let default =
        |slots: &[String]| slots.iter().filter(|slot| usual_neutral(slot).is_some()).cloned().collect::<Vec<_>>();
    let names = match slots {
        None => (0..colors.len()).map(|position| position.to_string()).collect(),
        Some(slots) if slots.len() == colors.len() => slots.to_vec(),
        // A game's own palette may have further slots that no art uses.
        Some(slots) if default(slots).len() == colors.len() => default(slots),
        Some(slots) => return Err(wrong_length(node, colors.len(), "`slots` has", slots.len())),
    };
    Ok(names.into_iter().zip(colors).map(|(name, (color, span))| (name, color, span)).collect())
}

pub(super) fn wrong_length(node: &Node, found: usize, other: &str, wanted: usize) -> Diagnostic {
    let subject = words::quoted(node.as_text().unwrap_or(&node.key));
    Diagnostic::error(
        Code::InvalidValue,
        format!("{subject} has {}, but {other} {wanted}", words::count(found, "colour")),
    )
    .at(&node.span)
    .with_help("give one colour for each slot, in the slots' order; in an image, a repeated colour counts once")
}
