//! The palette's named colours: the slots with their neutral ramp, the shared colours and the ramps.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::PaletteReadContext;
use super::file_colors::FileColors;
use super::files::PaletteLoader;
use super::ramps::Ramps;
use super::swap::WrittenColor;
use crate::diagnostic::{Code, Diagnostic, Report, Span, Stopped, suggest, words};
use crate::raster::Rgba;
use crate::syntax::name::nfc;
use crate::syntax::{BoundVars, JsonNode, JsonObject, NamePatternReader};

/// A colour whose channels are all this close to a neutral colour is probably a mistake.
pub const NEAR_RAMP: u8 = 3;

/// Games already ship palettes with these slots and no `neutral`.
const DEFAULT_SLOTS: [(&str, Rgba); 4] = [
    ("body_dark", Rgba::hex(0x3a3a3a)),
    ("body_mid", Rgba::hex(0x6a6a6a)),
    ("body_light", Rgba::hex(0x9a9a9a)),
    ("accent", Rgba::hex(0xcccccc)),
];

/// Names are in NFC, as references to them are.
#[derive(Debug)]
pub struct Colors {
    /// Each slot with its neutral colour, if it has one. Neutral colours are opaque, and all differ.
    pub slots: IndexMap<String, Option<Rgba>>,
    pub shared: IndexMap<String, Rgba>,
    pub ramps: Ramps,
}

/// One colour of `shared`, or of `neutral` with the name of its slot.
struct NamedColor {
    name: String,
    color: Rgba,
    span: Span,
}

impl Default for Colors {
    fn default() -> Self {
        let slots = DEFAULT_SLOTS.iter().map(|&(slot, color)| (slot.to_owned(), Some(color))).collect();
        Self { slots, shared: IndexMap::new(), ramps: Ramps::default() }
    }
}

impl Colors {
    /// Stops if the ramp is unknown, because every team would then seem wrong.
    pub(super) fn read(fields: &JsonObject, cx: &mut PaletteReadContext) -> Result<Self, Stopped> {
        // The slots come last, because `neutral` may name a ramp.
        let mut colors = Self { slots: IndexMap::new(), ..Self::default() };
        let shared = read_named(fields.read("shared", cx.report, JsonNode::members).unwrap_or_default(), cx.report);
        colors.shared = shared.into_iter().map(|named| (named.name, named.color)).collect();
        colors.ramps = Ramps::read(fields.get("ramps"), &colors, cx)?;
        colors.read_slots(fields, cx.loader, cx.report)?;
        colors.ramps.report_names_of_colors(&colors, cx.report);
        Ok(colors)
    }

    fn read_slots(
        &mut self,
        fields: &JsonObject,
        loader: &mut PaletteLoader,
        report: &mut Report,
    ) -> Result<(), Stopped> {
        let slots = report.require(fields.get("slots").map(read_slot_names).transpose())?;
        let neutrals = match fields.get("neutral") {
            Some(node) if node.is_object() => read_named(node.members().unwrap_or_default(), report),
            Some(node) => report.require(read_neutrals_in_order(node, slots.as_deref(), &self.ramps, loader))?,
            None if slots.is_none() => {
                self.slots = Self::default().slots;
                return Ok(());
            }
            None => Vec::new(),
        };
        let slots = slots.unwrap_or_else(|| neutrals.iter().map(|neutral| neutral.name.clone()).collect());
        self.slots = slots.into_iter().map(|slot| (slot.clone(), default_neutral(&slot))).collect();
        for NamedColor { name, color, span } in &neutrals {
            if let Some(index) = report.take(self.slot_index(name, span)) {
                self.slots[index] = Some(color.opaque());
            }
        }
        self.report_repeats(&neutrals, report);
        Ok(())
    }

    fn report_repeats(&self, neutrals: &[NamedColor], report: &mut Report) {
        let mut seen = FxHashMap::default();
        for (slot, &color) in &self.slots {
            let Some(color) = color else { continue };
            let Some(first) = seen.insert(color, slot) else { continue };
            let span = neutrals.iter().rfind(|other| other.color.opaque() == color).map(|last| last.span.clone());
            let first = words::quoted(first);
            let slot = words::quoted(slot);
            let message = format!("the slots {first} and {slot} have the same neutral, {color}");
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

    /// Whether a slot or a shared colour has this name.
    pub fn has_name(&self, name: &str) -> bool {
        self.slots.contains_key(name) || self.shared.contains_key(name)
    }

    pub fn has_ramp(&self, name: &str) -> bool {
        self.ramps.get(name).is_some()
    }

    /// The neutral colours, in slot order.
    pub fn ramp(&self) -> Vec<Rgba> {
        self.slots.values().flatten().copied().collect()
    }

    /// Like [`Colors::resolve`], for a value that may use vars.
    pub fn read_color(
        &self,
        node: &JsonNode,
        bound: &BoundVars,
        reader: &mut NamePatternReader,
    ) -> Result<WrittenColor, Diagnostic> {
        node.as_text().ok_or_else(|| node.must_be("a colour in double quotes"))?;
        self.resolve(&reader.text(node, bound)?, &node.span)
    }

    /// The colour that `text` means: a shared colour's name, a slot's name or hex digits.
    pub(super) fn resolve(&self, text: &str, span: &Span) -> Result<WrittenColor, Diagnostic> {
        if let Some(&color) = self.shared.get(text) {
            return Ok((color, color.alpha() != 255));
        }
        match self.slots.get(text) {
            Some(&Some(neutral)) => Ok((neutral, false)),
            Some(None) => Err(no_neutral(text, span)),
            None => parse_hex(text, span).map_err(|error| {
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

fn read_hex(node: &JsonNode) -> Result<Rgba, Diagnostic> {
    parse_hex(node.text()?, &node.span).map(|(color, _)| color)
}

fn parse_hex(text: &str, span: &Span) -> Result<WrittenColor, Diagnostic> {
    Rgba::parse(text.trim()).ok_or_else(|| {
        Diagnostic::error(Code::InvalidValue, format!("{} is not a colour", words::quoted(text)))
            .at(span)
            .with_help("write 3, 6 or 8 hex digits, as in `#a83228`")
    })
}

fn read_slot_names(node: &JsonNode) -> Result<Vec<String>, Diagnostic> {
    let mut names = IndexSet::new();
    for item in node.list()? {
        if !names.insert(nfc(item.text()?.to_owned())) {
            let message = format!("the slot {} is listed twice", words::quoted(item.text()?));
            return Err(Diagnostic::error(Code::Duplicate, message).at(&item.span).with_help("remove one"));
        }
    }
    Ok(names.into_iter().collect())
}

fn default_neutral(slot: &str) -> Option<Rgba> {
    DEFAULT_SLOTS.iter().find(|(name, _)| *name == slot).map(|(_, color)| *color)
}

fn read_named(members: &[(Span, JsonNode)], report: &mut Report) -> Vec<NamedColor> {
    let mut all = Vec::new();
    for (key_span, node) in members {
        if let Some(color) = report.take(read_hex(node)) {
            all.push(NamedColor { name: nfc(node.key.to_string()), color, span: key_span.clone() });
        }
    }
    all
}

/// A list, a ramp's name or a palette file. Without `slots`, each slot is called by its position, from 0.
fn read_neutrals_in_order(
    node: &JsonNode,
    slots: Option<&[String]>,
    ramps: &Ramps,
    loader: &mut PaletteLoader<'_>,
) -> Result<Vec<NamedColor>, Diagnostic> {
    let mut colors = Vec::new();
    if let Some(text) = node.as_text() {
        let distinct = |file: &FileColors| {
            let colors = file.fitted(slots.map_or(file.colors.len(), <[String]>::len));
            Vec::from_iter(IndexSet::<Rgba>::from_iter(colors))
        };
        let listed = match ramps.get(&nfc(text.to_owned())) {
            Some(ramp) => ramp.file.as_deref().map_or_else(|| ramp.opaque(), distinct),
            None => distinct(&*loader.read(text, &node.span).map_err(|error| error.maybe_help(ramps.guess(text)))?),
        };
        colors.extend(listed.into_iter().map(|color| (color, node.span.clone())));
    } else {
        for item in node.list()? {
            colors.push((read_hex(item)?, item.span.clone()));
        }
    }
    let mut names = match slots {
        Some(slots) => slots.to_vec(),
        None => (0..colors.len()).map(|position| position.to_string()).collect(),
    };
    let listed = names.len();
    if listed != colors.len() {
        // A game's own palette may have further slots that no art uses.
        names.retain(|slot| default_neutral(slot).is_some());
    }
    if names.len() != colors.len() {
        return Err(wrong_length(node, colors.len(), "`slots` has", listed));
    }
    Ok(names.into_iter().zip(colors).map(|(name, (color, span))| NamedColor { name, color, span }).collect())
}

pub(super) fn wrong_length(node: &JsonNode, found: usize, other: &str, wanted: usize) -> Diagnostic {
    let subject = words::quoted(node.as_text().unwrap_or(&node.key));
    let message = format!("{subject} has {}, but {other} {wanted}", words::count(found, "colour"));
    let help = "give one colour for each slot, in the slots' order; in an image, give all swatches one size";
    Diagnostic::error(Code::InvalidValue, message).at(&node.span).with_help(help)
}
