//! The third stage: plans every frame and checks the plans, and only then paints.

mod inherit;
mod paint;
mod placeholders;
mod plan;
mod skipped;
mod template;

use std::sync::Arc;

use rayon::prelude::*;

pub use skipped::SkippedFrames;

use super::Frame;
use super::resolve::Resolved;
use super::table::{Declaration, FrameSource};
use crate::cache::Cache;
use crate::diagnostic::{Diagnostic, Report, Stopped};
use crate::raster::{Image, Sprite};
use crate::source::{FileUse, ImageRequest, Loader, SourceCaches};
use crate::spec::{LayerChoice, Spec};
use paint::Painter;
use plan::{FramePlan, Planner};

pub(super) struct Rendered {
    pub frames: Vec<Frame>,
    pub skipped_frames: Vec<SkippedFrames>,
}

/// The work on frames that one build can spare the next. The default one keeps nothing.
#[derive(Default)]
pub struct FrameCaches {
    pub(super) sources: SourceCaches,
    derived: Cache<Arc<Sprite>>,
    placeholders: Cache<Vec<Image>>,
}

impl FrameCaches {
    pub fn persistent() -> Self {
        Self { sources: SourceCaches::persistent(), derived: Cache::persistent(), placeholders: Cache::persistent() }
    }

    pub fn sweep(&self) {
        self.sources.sweep();
        self.derived.sweep();
        self.placeholders.sweep();
    }
}

pub(super) fn render(
    spec: &Spec,
    resolved: &Resolved,
    usage: &[FileUse],
    loader: &mut Loader<'_>,
    caches: &FrameCaches,
    errors_before: usize,
    report: &mut Report,
) -> Result<Rendered, Stopped> {
    let frames = &resolved.table.frames;
    loader.load(frames.iter().flat_map(image_requests).collect(), report)?;
    let plans = plan_all(spec, resolved, loader, report)?;
    report.stop_if_errors_since(errors_before)?;

    let skipped_frames = skipped::find(frames, &plans, usage, loader);
    let placeholders = placeholders::draw(spec, resolved, &plans, &caches.placeholders);
    let painter = Painter { sources: loader.sources, cache: &caches.derived, spec_fingerprint: spec.fingerprint };
    let sprites = paint_all(resolved, &plans, placeholders, &painter, report)?;
    let finished = frames.iter().zip(plans).zip(sprites).map(|((frame, plan), sprite)| Frame {
        name: frame.name.clone(),
        sprite,
        geometry: plan.shape.geometry,
        group: frame.group,
        file: plan.file,
        team: plan.team,
        lints: plan.lints,
        is_placeholder: plan.is_placeholder,
        is_wanted: matches!(frame.source, FrameSource::Placeholder),
    });
    Ok(Rendered { frames: finished.collect(), skipped_frames })
}

fn image_requests(frame: &Declaration) -> impl Iterator<Item = ImageRequest<'_>> {
    let request = |file, layers| ImageRequest { file, layers, frame: Some(&frame.name), by_glob: false };
    let replacement = frame.replacement.map(|file| request(file, LayerChoice::visible()));
    frame.files().iter().map(move |&file| request(file, &frame.options.layer_choice)).chain(replacement)
}

fn plan_all<'a>(
    spec: &Spec,
    resolved: &'a Resolved,
    loader: &'a Loader<'_>,
    report: &mut Report,
) -> Result<Vec<FramePlan<'a>>, Stopped> {
    let frames = &resolved.table.frames;
    let planner = Planner { loader, groups: &resolved.table.groups, default_size: resolved.default_size };
    let mut keep =
        |planned: Result<FramePlan<'a>, Vec<Diagnostic>>| planned.map_err(|faults| report.extend(faults)).ok();
    let originals: Vec<_> =
        frames.par_iter().map(|frame| frame.original().is_none().then(|| planner.plan(frame, None))).collect();
    let mut plans: Vec<Option<FramePlan<'a>>> = originals.into_iter().map(|planned| keep(planned?)).collect();
    for &copy in &resolved.copy_order {
        if let Some(original) = frames[copy].original().and_then(|original| plans[original].as_ref()) {
            plans[copy] = keep(planner.plan(&frames[copy], Some(original)));
        }
    }

    let pixels = plans.iter().flatten().map(|plan| plan.shape.size.area()).sum();
    report.require(Diagnostic::check_pixels(pixels, || "the frames are".to_owned()).map_err(|error| {
        error.at(&spec.settings.place_of(&["cell", "frames"])).with_help("check the sizes, or split the sheet in two")
    }))?;
    plans.into_iter().collect::<Option<_>>().ok_or(Stopped)
}

fn paint_all(
    resolved: &Resolved,
    plans: &[FramePlan<'_>],
    placeholders: Vec<Option<Image>>,
    painter: &Painter<'_>,
    report: &mut Report,
) -> Result<Vec<Arc<Sprite>>, Stopped> {
    let frames = &resolved.table.frames;
    let paint = |(frame, plan, placeholder): (&Declaration, &FramePlan<'_>, Option<Image>)| match frame.source {
        FrameSource::Copy(_) => None,
        _ => Some(painter.paint(frame, plan, placeholder.map(Sprite::new).as_ref())),
    };
    let painted: Vec<_> = (frames, plans, placeholders).into_par_iter().map(paint).collect();
    let mut sprites: Vec<Option<Arc<Sprite>>> = painted.into_iter().map(|sprite| report.take(sprite?)).collect();
    for &copy in &resolved.copy_order {
        if let FrameSource::Copy(original) = frames[copy].source
            && let Some(original) = &sprites[original]
        {
            sprites[copy] = report.take(painter.paint(&frames[copy], &plans[copy], Some(original)));
        }
    }
    sprites.into_iter().collect::<Option<_>>().ok_or(Stopped)
}
