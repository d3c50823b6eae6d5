//! The teams and variants that a sheet bakes, bound to its frames.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Frame, Studio};
use crate::diagnostic::{Code, Diagnostic, suggest, words};
use crate::palette::{ColorMap, Filter, VariantSpec};
use crate::raster::Rgba;
use crate::raster::recolor::{Changes, changes};
use crate::spec::Spec;
use crate::syntax::Wildcard;

/// One way to colour the whole sheet.
#[derive(Debug)]
pub struct Variant {
    pub name: String,
    passes: Vec<Pass>,
}

#[derive(Debug)]
struct Pass {
    map: Arc<ColorMap>,
    is_team: bool,
    /// For each filter, the frames that it lists in rising order, and whether it admits just those.
    filters: Vec<(Arc<[usize]>, bool)>,
}

impl Variant {
    /// What this look does to `colors` in the frame at `index`.
    pub fn changes(&self, index: usize, frame: &Frame, colors: &[Rgba]) -> Changes {
        let applies = |pass: &&Pass| {
            !(pass.is_team && frame.team == Some(false))
                && pass.filters.iter().all(|(listed, is_only)| listed.binary_search(&index).is_ok() == *is_only)
        };
        let passes: Vec<&Pass> = self.passes.iter().filter(applies).collect();
        if passes.is_empty() {
            return Changes::new();
        }
        changes(colors, |color| passes.iter().fold(color, |color, pass| pass.map.apply(color)))
    }
}

/// The palette's teams and variants that the spec asks for, in the palette's order.
pub fn selected_variants(spec: &Spec) -> impl Iterator<Item = &VariantSpec> {
    let is_wanted = |name: &str| spec.variants.as_ref().is_none_or(|wanted| wanted.iter().any(|one| one.matches(name)));
    spec.palette.variants.iter().filter(move |variant| is_wanted(&variant.name))
}

impl Studio<'_> {
    pub(super) fn resolve_looks(&mut self) -> Vec<Variant> {
        let names = self.spec.palette.variants.iter().map(|variant| variant.name.as_str());
        for wanted in self.spec.variants.iter().flatten() {
            let written = wanted.to_string();
            if self.report.has_enough(&wanted.span, Code::UnknownName) {
                continue;
            }
            if written != "*" && !names.clone().any(|name| wanted.matches(name)) {
                let message = format!("the palette has no team or variant that matches {}", words::quoted(&written));
                let help = suggest::one_of(&written, names.clone());
                self.report.push(Diagnostic::error(Code::UnknownName, message).at(&wanted.span).with_help(help));
            }
        }
        let mut listed: FxHashMap<*const Filter, Arc<[usize]>> = FxHashMap::default();
        let variants = selected_variants(self.spec).map(|variant| {
            let passes = variant.swap.0.iter().map(|step| {
                let filters = step.filters.iter().map(|filter| {
                    (
                        Arc::clone(listed.entry(Arc::as_ptr(filter)).or_insert_with(|| self.listed_by(filter))),
                        filter.is_only,
                    )
                });
                Pass { map: Arc::clone(&step.map), is_team: step.is_team, filters: filters.collect() }
            });
            Variant { name: variant.name.clone(), passes: passes.collect() }
        });
        variants.collect()
    }

    /// One palette may serve several sheets, so a `*` that matches nothing here is only a lint. A plain name must exist.
    fn listed_by(&mut self, filter: &Filter) -> Arc<[usize]> {
        let mut frames = Vec::new();
        for reference in &filter.frames {
            if reference.exact().is_none() && self.roster.matching(reference).is_empty() {
                self.note_unmatched(reference);
            } else {
                frames.extend(self.resolve(std::slice::from_ref(reference)).unwrap_or_default());
            }
        }
        frames.sort_unstable();
        frames.into()
    }

    /// A frame's or a layer's `swap` is filtered by name as it is drawn, so here even a plain name is only a lint.
    pub(super) fn check_frame_filters(&mut self) {
        let (mut seen, mut filters) = (FxHashSet::default(), Vec::new());
        for alike in self.roster.drafts.chunk_by(|a, b| Arc::ptr_eq(&a.recipe, &b.recipe)) {
            let all = alike[0].recipe.swaps().flat_map(|swap| &swap.0).flat_map(|step| &step.filters);
            filters.extend(all.filter(|filter| seen.insert(Arc::as_ptr(filter))).cloned());
        }
        // Each value of a var has filters of its own, which mostly say the same.
        let mut tried = FxHashSet::default();
        for reference in filters.iter().flat_map(|filter| &filter.frames) {
            // A swap from the palette may serve other sheets, with other frames.
            let is_in_spec = reference.span.path() == self.spec.path.as_deref();
            if is_in_spec && tried.insert(reference.to_string()) && self.roster.matching(reference).is_empty() {
                self.note_unmatched(reference);
            }
        }
    }

    fn note_unmatched(&mut self, reference: &Wildcard) {
        if !self.unmatched.has_enough(&reference.span, Code::UnknownFrame) {
            let unknown = self.unknown_frame(reference, None);
            self.unmatched.push(unknown);
        }
    }
}
