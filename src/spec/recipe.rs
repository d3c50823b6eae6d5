//! What a frame entry says about how its frames are made.

use super::{Context, Glyph, read_lints};
use crate::diagnostic::{Diagnostic, LintLevels};
use crate::pixels::Rgba;
use crate::syntax::{Bindings, Fields, Node};

pub const KEYS: &[&str] = &["name", "files", "exclude", "team", "placeholder", "lints"];

#[derive(Clone, Debug, Default)]
pub struct Recipe {
    /// `true`: team art. `false`: no team recolours it. Unset: recoloured by value.
    pub team: Option<bool>,
    pub glyph: Option<Glyph>,
    pub glyph_color: Option<Rgba>,
    pub lints: LintLevels,
}

impl Recipe {
    pub(super) fn read(node: &Node, bound: &Bindings, cx: &mut Context<'_>) -> Option<Self> {
        let node = cx.reader.vars.fill(node, bound);
        let fields = Fields::new(&node, KEYS, cx.report)?;
        let mut recipe = Self {
            team: fields.read("team", cx.report, Node::boolean),
            lints: read_lints(fields.get("lints"), cx.report),
            ..Self::default()
        };
        if let Some(node) = fields.get("placeholder") {
            recipe.read_placeholder(node, bound, cx);
        }
        Some(recipe)
    }

    fn read_placeholder(&mut self, node: &Node, bound: &Bindings, cx: &mut Context<'_>) {
        let fields = node.is_object().then(|| Fields::new(node, &["glyph", "color"], cx.report)).flatten();
        let (glyph, color) = fields.map_or((Some(node), None), |fields| (fields.get("glyph"), fields.get("color")));
        self.glyph = glyph.and_then(|node| cx.report.take(cx.reader.choice(node, bound, Glyph::NAMES)));
        self.glyph_color = color.and_then(|node| {
            let color = read_color(node, bound, cx);
            cx.report.take(color)
        });
    }
}

fn read_color(node: &Node, bound: &Bindings, cx: &mut Context<'_>) -> Result<Rgba, Diagnostic> {
    Ok(cx.palette.colors.resolve(&cx.reader.text(node, bound)?, &node.span)?.0.opaque())
}
