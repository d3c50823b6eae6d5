//! The keys of a frame entry that change its art: `transparent`, `swap`, `flip`, `rotate` and the list in `effects`.

use super::Context;
use super::origin::read_offset;
use crate::diagnostic::{Code, Diagnostic, suggest, words};
use crate::effect::Effect;
use crate::limits::IMAGE_SIDE;
use crate::raster::{Orientation, Rgba};
use crate::syntax::{Bindings, Fields, Node};

/// Degrees clockwise, by quarter turns.
pub const ROTATIONS: [u32; 4] = [0, 90, 180, 270];
pub const FLIPS: [(&str, [bool; 2]); 3] = [("x", [true, false]), ("y", [false, true]), ("xy", [true, true])];

/// The keys of each effect that is written as an object. The first is its name.
pub const EFFECT_KEYS: [&[&str]; 4] = [&["pad"], &["outline", "corners"], &["shadow", "offset"], &["scale"]];
const MOST_EFFECTS: usize = 64;
const DEFAULT_SHADOW_OFFSET: [i32; 2] = [1, 1];

/// In the order that they apply.
pub(super) fn read_all(fields: &Fields<'_>, bound: &Bindings, cx: &mut Context<'_>) -> Vec<Effect> {
    let transparent = fields.get("transparent").and_then(|node| read_color(node, bound, cx));
    let swap = read_swap(fields, bound, cx);
    let orientation = Orientation {
        flip: fields.read("flip", cx.report, |node| cx.reader.choice(node, bound, &FLIPS)).unwrap_or_default(),
        quarter_turns: fields.read("rotate", cx.report, read_turns).unwrap_or_default(),
    };
    let orient = (orientation != Orientation::default()).then_some(Effect::Orient(orientation));
    let first = [transparent.map(|color| Effect::Transparent(color.opaque())), swap, orient];
    let mut effects: Vec<Effect> = first.into_iter().flatten().collect();

    let Some(list) = fields.get("effects").filter(|list| !list.is_null()) else { return effects };
    if list.one_or_many().len() > MOST_EFFECTS {
        cx.vital::<()>(Err(list.must_be(&format!("a list of at most {MOST_EFFECTS}"))));
        return effects;
    }
    for node in list.one_or_many() {
        let effect = read_one(node, bound, cx);
        // Without it, the frame's size is unknown.
        cx.are_frames_known &= effect.is_some();
        effects.extend(effect);
    }
    effects
}

fn read_one(node: &Node, bound: &Bindings, cx: &mut Context<'_>) -> Option<Effect> {
    if node.as_text().is_some_and(|text| cx.reader.text(node, bound).as_deref().unwrap_or(text) == "crop") {
        return Some(Effect::Crop(None));
    }
    let Some(keys) = EFFECT_KEYS.into_iter().find(|keys| node.get(keys[0]).is_some()) else {
        return cx.report.take(Err(unknown_effect(node)));
    };
    let before = cx.report.error_count();
    let fields = Fields::new(node, keys, cx.report)?;
    let value = fields.get(keys[0])?;
    let effect = match keys[0] {
        "pad" => Effect::Pad(cx.report.take(read_sides(value))?),
        "outline" => Effect::Outline {
            corners: fields.read("corners", cx.report, Node::boolean).unwrap_or(false),
            color: read_color(value, bound, cx)?,
        },
        "shadow" => {
            let offset = fields.read("offset", cx.report, |node| node.pair("`[x, y]`", read_offset));
            Effect::Shadow { offset: offset.unwrap_or(DEFAULT_SHADOW_OFFSET), color: read_color(value, bound, cx)? }
        }
        _ => Effect::Scale(cx.report.take(value.whole_number(1..=IMAGE_SIDE))?),
    };
    (cx.report.error_count() == before).then_some(effect)
}

fn unknown_effect(node: &Node) -> Diagnostic {
    const FORMS: &str = r##"an effect is `"crop"`, `{"pad": 1}`, `{"outline": "#000"}`, `{"shadow": "#000", "offset": [1, 1]}` or `{"scale": 2}`"##;
    let first_key = node.members().ok().and_then(|members| members.first()).map(|(_, value)| &*value.key);
    let Some(written) = node.as_text().or(first_key) else { return node.must_be("a list of effects").with_help(FORMS) };
    let names = EFFECT_KEYS.iter().map(|keys| keys[0]).chain(["crop"]);
    let (message, guess) = match suggest::closest(written, names) {
        Some(known) if known == written => (format!("the effect `{known}` is not written like this"), None),
        guess => (format!("there is no effect called {}", words::quoted(written)), guess),
    };
    let help = guess.map_or(FORMS.to_owned(), |name| format!("did you mean `{name}`?"));
    Diagnostic::error(Code::InvalidValue, message).at(&node.span).with_help(help)
}

/// One number for all four sides, or `[left, top, right, bottom]`.
pub(super) fn read_sides(node: &Node) -> Result<[u32; 4], Diagnostic> {
    let side = |node: &Node| node.whole_number(0..=IMAGE_SIDE);
    match node.list() {
        Ok([left, top, right, bottom]) => Ok([side(left)?, side(top)?, side(right)?, side(bottom)?]),
        Ok(_) => Err(node.must_be("a number, or `[left, top, right, bottom]`")),
        Err(_) => Ok([side(node)?; 4]),
    }
}

pub(super) fn read_swap(fields: &Fields<'_>, bound: &Bindings, cx: &mut Context<'_>) -> Option<Effect> {
    cx.palette.read_swap(fields.get("swap")?, bound, &mut cx.reader, cx.report).map(Effect::Swap)
}

/// With its alpha.
pub(super) fn read_color(node: &Node, bound: &Bindings, cx: &mut Context<'_>) -> Option<Rgba> {
    cx.report.take(cx.palette.colors.read_color(node, bound, &mut cx.reader)).map(|(color, _)| color)
}

fn read_turns(node: &Node) -> Result<u8, Diagnostic> {
    let turns =
        node.whole_number(0..=360).ok().and_then(|degrees| ROTATIONS.iter().position(|&known| known == degrees));
    turns.map(|turns| turns as u8).ok_or_else(|| node.must_be("90, 180 or 270, clockwise"))
}
