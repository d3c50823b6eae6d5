//! The keys of a frame entry that change its art: `transparent`, `swap`, `flip`, `rotate` and the list in `effects`.

use serde_json::{Value, json};

use super::values::{SpecReadContext, offset_schema, read_color, read_offset, read_sides, read_swap, sides_schema};
use crate::diagnostic::{Code, Diagnostic, suggest, words};
use crate::effect::Effect;
use crate::limits::IMAGE_SIDE;
use crate::raster::Orientation;
use crate::syntax::json_schema::{Key, boolean, either, pixels, record, requiring, text};
use crate::syntax::{BoundVars, JsonNode, JsonObject};

/// Degrees clockwise, by quarter turns.
pub const ROTATIONS: [u32; 4] = [0, 90, 180, 270];
pub const FLIPS: [(&str, [bool; 2]); 3] = [("x", [true, false]), ("y", [false, true]), ("xy", [true, true])];

/// An effect that is written as an object. The parser, its help and the schema all follow from [`EFFECTS`].
struct EffectSyntax {
    /// The first key is the effect's name.
    keys: &'static [Key],
    example: &'static str,
    /// Gets the value of the first key, and all the keys. `None` means that a fault has been reported.
    read: fn(&JsonNode, &JsonObject<'_>, &BoundVars, &mut SpecReadContext<'_>) -> Option<Effect>,
}

const EFFECTS: &[EffectSyntax] = &[
    EffectSyntax {
        keys: &[Key::new("pad", "Adds clear pixels.", sides_schema)],
        example: r#"{"pad": 1}"#,
        read: |value, _, _, cx| cx.report.take(read_sides(value)).map(Effect::Pad),
    },
    EffectSyntax {
        keys: &[
            Key::new("outline", "The colour for each clear pixel beside a visible one.", text),
            Key::new("corners", "Whether diagonal neighbours count. Default: false.", boolean),
        ],
        example: r##"{"outline": "#000"}"##,
        read: |value, fields, bound, cx| {
            let corners = fields.read("corners", cx.report, JsonNode::boolean).unwrap_or(false);
            Some(Effect::Outline { color: read_color(value, bound, cx)?, corners })
        },
    },
    EffectSyntax {
        keys: &[
            Key::new("shadow", "The colour for each clear pixel that the moved art covers.", text),
            Key::new("offset", "[x, y] in pixels. Default: [1, 1].", offset_schema),
        ],
        example: r##"{"shadow": "#000", "offset": [1, 1]}"##,
        read: |value, fields, bound, cx| {
            let offset = fields.read("offset", cx.report, |node| node.pair("`[x, y]`", read_offset));
            Some(Effect::Shadow { color: read_color(value, bound, cx)?, offset: offset.unwrap_or([1, 1]) })
        },
    },
    EffectSyntax {
        keys: &[Key::new("scale", "Makes each pixel a block of this size.", || pixels(1))],
        example: r#"{"scale": 2}"#,
        read: |value, _, _, cx| cx.report.take(value.whole_number(1..=IMAGE_SIDE)).map(Effect::Scale),
    },
];

impl EffectSyntax {
    fn name(&self) -> &'static str {
        self.keys[0].name
    }
}

const MOST_EFFECTS: usize = 64;

/// In the order that they apply.
pub(super) fn read_all(fields: &JsonObject<'_>, bound: &BoundVars, cx: &mut SpecReadContext<'_>) -> Vec<Effect> {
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
        cx.take_essential::<()>(Err(list.must_be(&format!("a list of at most {MOST_EFFECTS}"))));
        return effects;
    }
    for node in list.one_or_many() {
        let effect = read_one(node, bound, cx);
        // An effect that cannot be read may have changed the frame's size.
        cx.are_frames_known &= effect.is_some();
        effects.extend(effect);
    }
    effects
}

fn read_one(node: &JsonNode, bound: &BoundVars, cx: &mut SpecReadContext<'_>) -> Option<Effect> {
    if node.as_text().is_some_and(|text| cx.reader.text(node, bound).as_deref().unwrap_or(text) == "crop") {
        return Some(Effect::Crop(None));
    }
    let Some(syntax) = EFFECTS.iter().find(|syntax| node.get(syntax.name()).is_some()) else {
        return cx.report.take(Err(unknown_effect(node)));
    };
    let before = cx.report.error_count();
    let fields = JsonObject::with_keys(node, syntax.keys, cx.report)?;
    let effect = (syntax.read)(fields.get(syntax.name())?, &fields, bound, cx);
    effect.filter(|_| cx.report.error_count() == before)
}

fn unknown_effect(node: &JsonNode) -> Diagnostic {
    let examples: Vec<String> = EFFECTS.iter().map(|syntax| format!("`{}`", syntax.example)).collect();
    let forms = format!("an effect is {}, or `\"crop\"`", examples.join(", "));
    let first_key = node.members().ok().and_then(|members| members.first()).map(|(_, value)| &*value.key);
    let Some(written) = node.as_text().or(first_key) else { return node.must_be("a list of effects").with_help(forms) };
    let (message, guess) = match suggest::closest(written, EFFECTS.iter().map(EffectSyntax::name).chain(["crop"])) {
        Some(known) if known == written => (format!("the effect `{known}` is not written like this"), None),
        guess => (format!("there is no effect called {}", words::quoted(written)), guess),
    };
    let help = guess.map_or(forms, |name| format!("did you mean `{name}`?"));
    Diagnostic::error(Code::InvalidValue, message).at(&node.span).with_help(help)
}

/// The schema of one item of `effects`.
pub(super) fn schema() -> Value {
    let schema_of = |syntax: &EffectSyntax| requiring(&[syntax.name()], record(syntax.keys));
    either(EFFECTS.iter().map(schema_of).chain([json!({"const": "crop"})]))
}

fn read_turns(node: &JsonNode) -> Result<u8, Diagnostic> {
    let turns =
        node.whole_number(0..=360).ok().and_then(|degrees| ROTATIONS.iter().position(|&known| known == degrees));
    turns.map(|turns| turns as u8).ok_or_else(|| node.must_be("90, 180 or 270, clockwise"))
}
