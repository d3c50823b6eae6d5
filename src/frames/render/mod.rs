//! The third stage: plans every frame and checks the plans, and only then paints.

mod cel_events;
mod companion_images;
mod companions;
mod inherit;
mod marks;
mod measure;
mod mistakes;
mod paint;
mod placeholders;
mod plan;
mod skipped;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

pub use cel_events::{UnusedCause, UnusedEvent};
pub use companions::FLAT_NORMAL;
pub use paint::Clipped;
pub use skipped::SkippedFrames;

use super::resolve::Resolved;
use super::table::{Declaration, FrameSource};
use super::{Frame, template};
use crate::cache::{BuildNumbers, Cache};
use crate::diagnostic::{Code, Diagnostic, Report, Stopped, words};
use crate::ids::FrameId;
use crate::parallel;
use crate::raster::{Image, Size, Sprite};
use crate::source::{ImageRequest, Loader, SourceCaches, SourceIndex};
use crate::spec::Spec;
use cel_events::CelEvents;
use companion_images::CompanionImages;
use companions::CompanionPainter;
use measure::Measurer;
use paint::{PaintedFrame, Painter};
use plan::{FramePlan, Planner};

pub(super) struct Rendered {
    pub frames: Vec<Frame>,
    pub skipped_frames: Vec<SkippedFrames>,
    pub mistakes: Vec<(FrameId, Diagnostic)>,
    pub cel_events: CelEvents,
    pub source_columns: Option<u32>,
    pub empty_companions: Vec<usize>,
}

/// The work on frames that one build can spare the next. The default one keeps nothing.
#[derive(Default)]
pub struct FrameCaches {
    pub(super) sources: SourceCaches,
    derived: Cache<PaintedFrame>,
    placeholders: Cache<Vec<Image>>,
}

impl FrameCaches {
    pub fn persistent() -> Self {
        Self { sources: SourceCaches::persistent(), derived: Cache::persistent(), placeholders: Cache::persistent() }
    }

    /// For sheets that may use the same files.
    pub fn sharing_sources() -> Self {
        Self { sources: SourceCaches::persistent(), ..Self::default() }
    }

    pub fn sweep(&self, builds: &BuildNumbers) {
        self.sources.sweep(builds);
        self.derived.sweep(builds);
        self.placeholders.sweep(builds);
    }
}

pub(super) fn render(
    spec: &Spec,
    resolved: &Resolved,
    loader: &mut Loader<'_>,
    caches: &FrameCaches,
    errors_before: usize,
    report: &mut Report,
) -> Result<Rendered, Stopped> {
    let frames = &resolved.table.frames;
    loader.load(frames.iter().flat_map(image_requests).collect(), report)?;
    report.require(marks::check_amount(resolved, loader))?;
    marks::load_parts(resolved, loader, report)?;
    let companion_images = CompanionImages::load(&spec.companions, resolved, loader, report)?;
    let painter = Painter { sources: loader.sources, cache: &caches.derived, spec_fingerprint: spec.fingerprint };
    let mut companion_painters = Vec::new();
    for (index, companion) in spec.companions.iter().enumerate() {
        let is_normal_map = companion.is_normal_map();
        let images = &companion_images;
        companion_painters.push(CompanionPainter { index, is_normal_map, images, loader, painter: &painter });
    }
    let plans = plan_all(spec, resolved, loader, &painter, &companion_painters, report)?;
    report.stop_if_errors_since(errors_before)?;
    let columns = || source_columns(spec, &plans, resolved.default_size.cell, loader.sources);
    let source_columns = report.require(spec.settings.takes_columns_from_source().then(columns).transpose())?;

    let cel_events = CelEvents::read(resolved, &plans, loader, report)?;
    let skipped_frames = skipped::find(resolved, &plans, loader);
    let mistakes = mistakes::find(resolved, &plans, loader);
    let placeholders = placeholders::draw(spec, resolved, &plans, &caches.placeholders);
    let painted = paint_all(resolved, &plans, placeholders, &painter, report)?;
    let mut companions = Vec::new();
    for painter in &companion_painters {
        companions.push(report.require(painter.paint_all(&generations(resolved), &plans, &painted))?.into_iter());
    }
    let empty_companions = (0..companions.len()).filter(|&index| !companion_images.has_any(index)).collect();
    let finished = frames.iter().zip(plans).zip(painted).map(|((frame, plan), painted)| Frame {
        name: frame.name.clone(),
        named_art: plan.named_art(loader.sources),
        sprite: painted.sprite,
        companions: companions.iter_mut().filter_map(Iterator::next).collect(),
        clipped: painted.clipped,
        geometry: plan.shape.geometry,
        group: frame.group,
        file: plan.input.file,
        upper_layers: plan.upper_layers,
        team: plan.team,
        lints: plan.lints,
        is_placeholder: plan.is_placeholder,
        is_wanted: matches!(frame.source, FrameSource::Placeholder),
    });
    Ok(Rendered { frames: finished.collect(), skipped_frames, mistakes, cel_events, source_columns, empty_companions })
}

fn image_requests(frame: &Declaration) -> impl Iterator<Item = ImageRequest<'_>> {
    let request = |file, layers| ImageRequest { file, layers, frame: Some(&frame.name), by_glob: false };
    let replacement = frame.replacement.map(|file| request(file, frame.layers_of_replacement()));
    frame.files().iter().map(move |&file| request(file, &frame.options.layer_choice)).chain(replacement)
}

/// The frames that have no original, then their copies, then the copies of those, and so on.
fn generations(resolved: &Resolved) -> Vec<Vec<FrameId>> {
    let frames = &resolved.table.frames;
    let mut all = vec![FrameId::all(frames).filter(|&frame| frames[frame].original().is_none()).collect()];
    let mut depths = vec![0; frames.len()];
    for &copy in &resolved.copy_order {
        depths[copy] = frames[copy].original().map_or(0, |original| depths[original] + 1);
        all.resize(all.len().max(depths[copy] + 1), Vec::new());
        all[depths[copy]].push(copy);
    }
    all
}

fn plan_all<'a>(
    spec: &Spec,
    resolved: &'a Resolved,
    loader: &'a Loader<'_>,
    painter: &Painter<'_>,
    companions: &[CompanionPainter<'_>],
    report: &mut Report,
) -> Result<Vec<FramePlan<'a>>, Stopped> {
    // A normal map means nothing beside its art, and is often filled to its edges.
    let companions: Vec<_> = companions.iter().filter(|companion| !companion.is_normal_map).collect();
    let frames = &resolved.table.frames;
    let planner = Planner { loader, groups: &resolved.table.groups, default_size: resolved.default_size };
    let mut plans: Vec<Option<FramePlan<'a>>> = frames.iter().map(|_| None).collect();
    let (mut pixels, mut originals) = (0, FxHashMap::default());
    for mut generation in generations(resolved) {
        let original_of = |frame: FrameId| plans[frames[frame].original()?].as_ref();
        generation.retain(|&frame| frames[frame].original().is_none() || original_of(frame).is_some());
        let mut inputs = parallel::map(&generation, |&frame| planner.input(&frames[frame], original_of(frame)));
        let mut measurer = Measurer { plans: &plans, painted: &mut originals, painter, companions: &companions };
        report.require(measurer.art_boxes(&mut inputs))?;
        report.require(measurer.crops(&mut inputs))?;
        let planned =
            parallel::map(generation.iter().zip(inputs), |(&frame, input)| planner.plan(input?, original_of(frame)));
        for (&frame, plan) in generation.iter().zip(planned) {
            plans[frame] = plan.map_err(|faults| report.extend(faults)).ok();
            pixels += plans[frame].as_ref().map_or(0, |plan| plan.pixels * (1 + spec.companions.len() as u64));
        }
        report.require(plan::check_pixels(pixels, "the frames are", &spec.settings.place_of(&["cell", "frames"])))?;
    }
    plans.into_iter().collect::<Option<_>>().ok_or(Stopped)
}

fn paint_all(
    resolved: &Resolved,
    plans: &[FramePlan<'_>],
    placeholders: Vec<Option<Image>>,
    painter: &Painter<'_>,
    report: &mut Report,
) -> Result<Vec<PaintedFrame>, Stopped> {
    let paint = |(plan, placeholder): (&FramePlan<'_>, Option<Image>)| match plan.input.frame.source {
        FrameSource::Copy(_) => None,
        _ => Some(painter.paint(plan, placeholder.map(Sprite::new).as_ref())),
    };
    let painted = parallel::map(plans.iter().zip(placeholders), paint);
    let mut painted: Vec<Option<PaintedFrame>> = painted.into_iter().map(|frame| report.take(frame?)).collect();
    for &copy in &resolved.copy_order {
        if let Some(original) = resolved.table.frames[copy].copied().and_then(|original| painted[original].as_ref()) {
            painted[copy] = report.take(painter.paint(&plans[copy], Some(&original.sprite)));
        }
    }
    painted.into_iter().collect::<Option<_>>().ok_or(Stopped)
}

/// For `"columns": "source"`: how many cells wide the one image is that the sheet slices.
fn source_columns(spec: &Spec, plans: &[FramePlan<'_>], cell: Size, sources: &SourceIndex) -> Result<u32, Diagnostic> {
    let mut widths = IndexMap::new();
    for piece in plans.iter().filter_map(|plan| plan.input.pieces.first()) {
        if let Some(columns) = piece.grid_columns {
            let width: &mut u32 = widths.entry(piece.file).or_default();
            *width = (*width).max(columns * piece.size.w.div_ceil(cell.w));
        }
    }
    if let [only] = widths.values().collect::<Vec<_>>()[..] {
        return Ok(*only);
    }
    let paths: Vec<String> = widths.keys().map(|&file| words::path(sources.path(file))).collect();
    let sliced = if paths.is_empty() { "none".to_owned() } else { words::list(&paths, 4) };
    let message = format!("`\"columns\": \"source\"` needs one sliced image, but the sheet slices {sliced}");
    let error = Diagnostic::error(Code::Conflict, message).at(&spec.settings.place_of(&["columns"]));
    Err(error.with_help("give `columns` a number, or cut one image with `from` and `\"slice\": {}`"))
}
