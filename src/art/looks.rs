//! The teams and variants that a sheet bakes, bound to its frames.

use std::sync::Arc;

use super::{Frame, Studio};
use crate::diagnostic::{Diagnostic, suggest, words};
use crate::palette::{ColorMap, Swap, Variant};
use crate::pixels::Rgba;
use crate::spec::Spec;

/// One way to colour the whole sheet.
#[derive(Debug)]
pub struct Look {
    pub name: String,
    passes: Vec<Pass>,
}

#[derive(Debug)]
struct Pass {
    map: Arc<ColorMap>,
    is_team: bool,
}

impl Look {
    /// Each colour of the frame that this look changes, with what it becomes.
    pub fn changes(&self, frame: &Frame) -> Vec<(Rgba, Rgba)> {
        let passes = self.passes.iter().filter(|pass| !(pass.is_team && frame.recipe.team == Some(false)));
        let pairs = frame
            .sprite
            .colors()
            .iter()
            .map(|&from| (from, passes.clone().fold(from, |color, pass| pass.map.apply(color))));
        pairs.filter(|(from, to)| from != to).collect()
    }
}

/// The palette's teams and variants that the spec asks for, in the palette's order.
pub fn selected_variants(spec: &Spec) -> impl Iterator<Item = &Variant> {
    let is_wanted = |name: &str| spec.variants.as_ref().is_none_or(|wanted| wanted.iter().any(|one| one.matches(name)));
    spec.palette.variants.iter().filter(move |variant| is_wanted(&variant.name))
}

impl Studio<'_> {
    pub(super) fn resolve_looks(&mut self) -> Vec<Look> {
        let names = self.spec.palette.variants.iter().map(|variant| variant.name.as_str());
        for wanted in self.spec.variants.iter().flatten() {
            let written = wanted.to_string();
            if written != "*" && !names.clone().any(|name| wanted.matches(name)) {
                let message = format!("the palette has no team or variant that matches {}", words::quoted(&written));
                let help = suggest::one_of(&written, names.clone());
                self.report.push(Diagnostic::error("unknown-name", message).at(&wanted.span).with_help(help));
            }
        }
        selected_variants(self.spec).map(|variant| self.bind(&variant.name, &variant.swap)).collect()
    }

    fn bind(&mut self, name: &str, swap: &Swap) -> Look {
        let passes = swap.0.iter().map(|step| Pass { map: Arc::clone(&step.map), is_team: step.is_team });
        Look { name: name.to_owned(), passes: passes.collect() }
    }
}
