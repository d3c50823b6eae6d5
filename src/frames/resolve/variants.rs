//! The teams and variants that a sheet bakes, with their `only` and `except` resolved to its frames.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::cache::key_of;
use crate::diagnostic::{Code, Diagnostic, Report, Span, suggest, words};
use crate::frames::Frame;
use crate::frames::context::{FramesContext, no_match};
use crate::ids::FrameId;
use crate::palette::{ColorMap, SwapFilter};
use crate::raster::Rgba;
use crate::raster::recolor::{ChangeableColors, Changes, changes};
use crate::spec::Spec;
use crate::syntax::NamePattern;

/// One way to colour the whole sheet: a team, or any other variant.
#[derive(Clone, Debug)]
pub struct Variant {
    pub name: String,
    /// If not, only an export asks for it.
    pub is_baked: bool,
    steps: Vec<VariantStep>,
}

#[derive(Clone, Debug)]
struct VariantStep {
    map: Arc<ColorMap>,
    is_team: bool,
    /// A frame must pass them all.
    filters: Vec<FrameFilter>,
}

#[derive(Clone, Debug)]
struct FrameFilter {
    /// In rising order.
    frames: Arc<[FrameId]>,
    /// `only`, as opposed to `except`.
    is_only: bool,
    /// As in [`SwapFilter::fingerprint`].
    fingerprint: u128,
}

/// An `only` or `except` pattern that matches no frame.
#[derive(Debug)]
pub struct UnmatchedFilter {
    pub message: String,
    pub span: Span,
    pub guess: Option<String>,
}

impl Variant {
    /// What a colour becomes in a frame that no `only` or `except` names.
    pub fn in_other_frames(&self, color: Rgba) -> Rgba {
        let steps = self.steps.iter().filter(|step| step.filters.iter().all(|filter| !filter.is_only));
        steps.fold(color, |color, step| step.map.apply(color))
    }

    pub fn changeable_colors(variants: &[Self]) -> ChangeableColors {
        let steps = variants.iter().flat_map(|variant| &variant.steps);
        steps.fold(ChangeableColors::default(), |all, step| all.union(step.map.changeable))
    }

    /// For each frame, the first frame that each of `variants` treats as it does this one.
    pub fn recolored_like(variants: &[Self], frames: &[Frame]) -> Vec<FrameId> {
        let filters = variants.iter().flat_map(|variant| &variant.steps).flat_map(|step| &step.filters);
        let filters: FxHashMap<u128, &FrameFilter> = filters.map(|filter| (filter.fingerprint, filter)).collect();
        let mut named_by: Vec<Vec<u128>> = vec![Vec::new(); frames.len()];
        for (&key, filter) in &filters {
            for &frame in filter.frames.iter() {
                named_by[frame].push(key);
            }
        }
        let mut firsts = FxHashMap::default();
        let first_like = |id: FrameId| *firsts.entry((frames[id].team == Some(false), &named_by[id])).or_insert(id);
        FrameId::all(frames).map(first_like).collect()
    }

    /// What this variant does to `colors` in one frame.
    pub fn changes(&self, id: FrameId, frame: &Frame, colors: &[Rgba]) -> Changes {
        changes(colors, |color| self.maps_for(id, frame).fold(color, |color, map| map.apply(color)))
    }

    /// A colour of which this variant makes `color` in one frame, if there is one.
    pub fn source_of(&self, id: FrameId, frame: &Frame, color: Rgba) -> Rgba {
        self.maps_for(id, frame).rfold(color, |color, map| map.source_of(color))
    }

    fn maps_for(&self, id: FrameId, frame: &Frame) -> impl DoubleEndedIterator<Item = &ColorMap> {
        let passes = move |filter: &FrameFilter| filter.frames.binary_search(&id).is_ok() == filter.is_only;
        let applies =
            move |step: &&VariantStep| !(step.is_team && frame.team == Some(false)) && step.filters.iter().all(passes);
        self.steps.iter().filter(applies).map(|step| &*step.map)
    }
}

pub(super) fn resolve(cx: &mut FramesContext<'_>) -> (Vec<Variant>, Vec<UnmatchedFilter>) {
    let spec = cx.spec;
    check_chosen_variants(spec, cx.report);
    let mut unmatched = Vec::new();
    // Many variants may share one filter.
    let mut resolved: FxHashMap<u128, FrameFilter> = FxHashMap::default();
    let mut variants = Vec::new();
    let baked: FxHashSet<&str> = spec.baked_variants().map(|variant| variant.name.as_str()).collect();
    for variant in &spec.palette.variants {
        let is_baked = baked.contains(variant.name.as_str());
        if !is_baked && !spec.export_variants.iter().any(|wanted| wanted.matches(&variant.name)) {
            continue;
        }
        let mut steps = Vec::new();
        for step in &variant.swap.steps {
            let filters = step.filters.iter().map(|filter| {
                let known = resolved.entry(filter.fingerprint);
                known.or_insert_with(|| resolve_filter(filter, cx, &mut unmatched)).clone()
            });
            steps.push(VariantStep { map: Arc::clone(&step.map), is_team: step.is_team, filters: filters.collect() });
        }
        variants.push(Variant { name: variant.name.clone(), is_baked, steps });
    }
    unmatched.extend(unmatched_in_frame_swaps(cx));
    (variants, describe(unmatched, cx))
}

/// Reports each item of the spec's or an export's `variants` that the palette lacks.
fn check_chosen_variants(spec: &Spec, report: &mut Report) {
    let names = spec.palette.variants.iter().map(|variant| variant.name.as_str());
    for wanted in spec.variants.iter().flatten().chain(&spec.export_variants) {
        let written = wanted.to_string();
        let is_known = || written == "*" || names.clone().any(|name| wanted.matches(name));
        if !report.has_enough(&wanted.span, Code::UnknownName) && !is_known() {
            let message = format!("the palette has no team or variant that matches {}", words::quoted(&written));
            let help = suggest::one_of(&written, names.clone());
            report.push(Diagnostic::error(Code::UnknownName, message).at(&wanted.span).with_help(help));
        }
    }
}

/// One palette may serve several sheets, so a `*` that matches nothing here is only a lint. A plain name must exist.
fn resolve_filter(filter: &SwapFilter, cx: &mut FramesContext<'_>, unmatched: &mut Vec<NamePattern>) -> FrameFilter {
    let mut frames = Vec::new();
    for reference in &filter.frames {
        if reference.exact().is_none() && cx.table.matching(reference).is_empty() {
            unmatched.push(reference.clone());
        } else {
            frames.extend(cx.look_up(reference, None).unwrap_or_default());
        }
    }
    frames.sort_unstable();
    FrameFilter { frames: frames.into(), is_only: filter.is_only, fingerprint: filter.fingerprint }
}

/// A frame's or a layer's `swap` is filtered by name as it is painted, so here even a plain name is only a lint.
fn unmatched_in_frame_swaps(cx: &mut FramesContext<'_>) -> Vec<NamePattern> {
    let mut seen = FxHashSet::default();
    let mut filters = Vec::new();
    for frame in &cx.table.frames {
        let all = frame.options.swaps().flat_map(|swap| &swap.steps).flat_map(|step| &step.filters);
        filters.extend(all.filter(|filter| seen.insert(filter.fingerprint)).cloned());
    }
    // Each value of a var has filters of its own, which mostly say the same.
    let mut tried = FxHashSet::default();
    let mut unmatched = Vec::new();
    for reference in filters.iter().flat_map(|filter| &filter.frames) {
        // A swap from the palette may serve other sheets, with other frames.
        let is_in_spec = reference.span.path() == cx.spec.path.as_deref();
        if is_in_spec && tried.insert(reference.to_string()) && cx.table.matching(reference).is_empty() {
            unmatched.push(reference.clone());
        }
    }
    unmatched
}

/// One pattern can repeat a mistake thousands of times, so only the first few at each place are kept.
fn describe(unmatched: Vec<NamePattern>, cx: &mut FramesContext<'_>) -> Vec<UnmatchedFilter> {
    let mut by_place: FxHashMap<u128, FxHashSet<String>> = FxHashMap::default();
    let mut all = Vec::new();
    for reference in unmatched {
        let message = no_match(&reference);
        let seen = by_place.entry(key_of(&(reference.span.path(), &reference.span))).or_default();
        if seen.len() < Report::MOST_PER_PLACE && seen.insert(message.clone()) {
            all.push(UnmatchedFilter { message, guess: cx.guess(&reference, None), span: reference.span });
        }
    }
    all
}
