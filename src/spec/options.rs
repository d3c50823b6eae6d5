//! What a frame entry says about how its frames are made.

use super::settings::read_size;
use super::{Context, Glyph, LayerChoice, Origin, Slice, read_lints};
use crate::diagnostic::{Diagnostic, LintLevels};
use crate::effect::Effect;
use crate::palette::Swap;
use crate::raster::{Orientation, Rgba, Size};
use crate::syntax::{Bindings, Fields, Node};

#[rustfmt::skip]
pub const KEYS: &[&str] = &[
    "name", "files", "exclude", "from", "layers", "copy", "slice", "only_layers", "except_layers", "size", "align",
    "transparent", "swap", "flip", "rotate", "team", "pivot", "placeholder", "lints",
];

pub const PLACEHOLDER_KEYS: &[&str] = &["glyph", "color", "background"];

/// Degrees clockwise, by quarter turns.
pub const ROTATIONS: [u32; 4] = [0, 90, 180, 270];

pub const FLIPS: [(&str, [bool; 2]); 3] = [("x", [true, false]), ("y", [false, true]), ("xy", [true, true])];

/// How many halves of the spare room lie to the left of the art, and above it.
pub const ALIGNS: [(&str, [u32; 2]); 9] = [
    ("top-left", [0, 0]),
    ("top", [1, 0]),
    ("top-right", [2, 0]),
    ("left", [0, 1]),
    ("center", [1, 1]),
    ("right", [2, 1]),
    ("bottom-left", [0, 2]),
    ("bottom", [1, 2]),
    ("bottom-right", [2, 2]),
];

#[derive(Clone, Debug, Default)]
pub struct FrameOptions {
    pub origin: Origin,
    pub slice: Option<Slice>,
    pub layer_choice: LayerChoice,
    pub size: Option<Sizing>,
    /// As in [`ALIGNS`].
    pub align: Option<[u32; 2]>,
    /// `transparent`, `swap`, `flip` and `rotate`, in the order that they apply.
    pub effects: Vec<Effect>,
    /// `true`: team art. `false`: no team recolours it. Unset: recoloured by value.
    pub team: Option<bool>,
    pub pivot: Option<[f64; 2]>,
    pub glyph: Option<Glyph>,
    pub glyph_color: Option<Rgba>,
    pub glyph_background: Option<Rgba>,
    pub lints: LintLevels,
    /// For an entry with no `name`: each option's key, and a hash of what it says.
    pub fingerprints: Vec<(String, u128)>,
}

#[derive(Clone, Copy, Debug)]
pub enum Sizing {
    Fixed(Size),
    /// The art's own.
    Auto,
}

impl FrameOptions {
    /// Its layers' swaps, and its own.
    pub fn swaps(&self) -> impl Iterator<Item = &Swap> {
        let layers = if let Origin::Layers(layers) = &self.origin { &layers[..] } else { &[] };
        let effects = layers.iter().flat_map(|layer| &layer.effects).chain(&self.effects);
        effects.filter_map(|effect| if let Effect::Swap(swap) = effect { Some(swap) } else { None })
    }

    /// The size of a piece if its slice gives none: the frame's size, before any `rotate`.
    pub fn piece_size(&self, cell: Size) -> Size {
        let mut size = if let Some(Sizing::Fixed(size)) = self.size { size } else { cell };
        for effect in &self.effects {
            if let Effect::Orient(orientation) = effect {
                size = orientation.size(size);
            }
        }
        size
    }

    /// `None` if it is unknown where the pixels come from or what size they are.
    pub(super) fn read(node: &Node, bound: &Bindings, cx: &mut Context<'_>) -> Option<Self> {
        let node = cx.reader.vars.fill(node, bound);
        let fields = Fields::new(&node, KEYS, cx.report)?;
        let (origin, slice) = (Origin::read(&fields, bound, cx), Slice::read(&fields, bound, cx));
        if origin.as_ref().is_some_and(Origin::is_flat) {
            fields.forbid(&["only_layers", "except_layers"], "here: only an Aseprite file has layers", cx.report);
        }
        let size = cx.report.take(fields.get("size").map(read_sizing).transpose());
        let mut options = Self {
            layer_choice: LayerChoice::read(&fields, bound, cx),
            align: fields.read("align", cx.report, |node| cx.reader.choice(node, bound, &ALIGNS)),
            effects: read_effects(&fields, bound, cx),
            team: fields.read("team", cx.report, Node::boolean),
            pivot: fields.read("pivot", cx.report, |node| {
                let help = "a pivot is a share of the frame: `[0.5, 1]` is the bottom centre";
                node.pair("`[x, y]`", |part| part.number(0.0..=1.0)).map_err(|error| error.with_help(help))
            }),
            lints: read_lints(fields.get("lints"), cx.report),
            ..Self::default()
        };
        if let Some(node) = fields.get("placeholder") {
            let fields = node.is_object().then(|| Fields::new(node, PLACEHOLDER_KEYS, cx.report)).flatten();
            let [glyph, color, background] = fields
                .map_or([Some(node), None, None], |fields| ["glyph", "color", "background"].map(|key| fields.get(key)));
            options.glyph = glyph.and_then(|node| cx.report.take(cx.reader.choice(node, bound, Glyph::NAMES)));
            options.glyph_color = read_color(color, bound, cx);
            let background =
                background.and_then(|node| cx.report.take(cx.palette.colors.read_color(node, bound, &mut cx.reader)));
            options.glyph_background = background.map(|(color, _)| color);
        }
        let mut origin = origin?;
        // Each layer is cleared before it is blended, or its background would hide those below.
        if let (Origin::Layers(layers), Some(Effect::Transparent(_))) = (&mut origin, options.effects.first()) {
            let transparent = options.effects.remove(0);
            for layer in layers {
                layer.effects.insert(0, transparent.clone());
            }
        }
        Some(Self { origin, slice: slice?, size: size?, ..options })
    }
}

fn read_effects(fields: &Fields<'_>, bound: &Bindings, cx: &mut Context<'_>) -> Vec<Effect> {
    let transparent = read_color(fields.get("transparent"), bound, cx).map(Effect::Transparent);
    let swap = read_swap(fields, bound, cx);
    let orientation = Orientation {
        flip: fields.read("flip", cx.report, |node| cx.reader.choice(node, bound, &FLIPS)).unwrap_or_default(),
        quarter_turns: fields.read("rotate", cx.report, read_turns).unwrap_or_default(),
    };
    let orient = (orientation != Orientation::default()).then_some(Effect::Orient(orientation));
    [transparent, swap, orient].into_iter().flatten().collect()
}

pub(super) fn read_swap(fields: &Fields<'_>, bound: &Bindings, cx: &mut Context<'_>) -> Option<Effect> {
    cx.palette.read_swap(fields.get("swap")?, bound, &mut cx.reader, cx.report).map(Effect::Swap)
}

fn read_color(node: Option<&Node>, bound: &Bindings, cx: &mut Context<'_>) -> Option<Rgba> {
    cx.report.take(cx.palette.colors.read_color(node?, bound, &mut cx.reader)).map(|(color, _)| color.opaque())
}

fn read_sizing(node: &Node) -> Result<Sizing, Diagnostic> {
    match node.as_text() {
        Some("auto") => Ok(Sizing::Auto),
        Some(_) => Err(node.must_be("a number, a pair such as `[16, 24]`, or `\"auto\"`")),
        None => read_size(node).map(Sizing::Fixed),
    }
}

fn read_turns(node: &Node) -> Result<u8, Diagnostic> {
    let turns =
        node.whole_number(0..=360).ok().and_then(|degrees| ROTATIONS.iter().position(|&known| known == degrees));
    turns.map(|turns| turns as u8).ok_or_else(|| node.must_be("90, 180 or 270, clockwise"))
}
