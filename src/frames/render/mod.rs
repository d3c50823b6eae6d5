//! The third stage: resolves every frame to a recipe and checks the recipes, and only then paints.

mod as_drawn;
mod cel_events;
mod companion_images;
mod inherit;
mod marks;
mod measure;
mod mistakes;
mod overrides;
mod paint;
mod painting;
mod placeholders;
mod plan;
mod recipe;
mod skipped;

use std::sync::Arc;

use indexmap::IndexMap;

pub use as_drawn::DrawnImage;
pub use cel_events::{UnusedCause, UnusedEvent};
pub use painting::{Clipped, FLAT_NORMAL};
pub use skipped::SkippedFrames;

use super::resolve::Resolved;
use super::table::Declaration;
use super::{Frame, NamedArt};
use crate::cache::{BuildNumbers, Cache};
use crate::codec::file::FileKind;
use crate::diagnostic::{Code, Diagnostic, Report, Stopped, words};
use crate::effect::Effect;
use crate::ids::FrameId;
use crate::parallel;
use crate::raster::{Size, Sprite};
use crate::source::{Loader, SourceCaches, SourceIndex};
use crate::spec::{ArtOrigin, SheetImage, Spec};
use cel_events::CelEvents;
use companion_images::CompanionImages;
use marks::MarkBudget;
use measure::Measurer;
use paint::{PaintedFrame, Painter};
use painting::Painting;
use plan::Planner;
use recipe::{Art, FramePlan};

pub(super) struct Rendered {
    pub frames: Vec<Frame>,
    pub skipped_frames: Vec<SkippedFrames>,
    pub mistakes: Vec<(FrameId, Diagnostic)>,
    pub cel_events: CelEvents,
    pub source_columns: Option<u32>,
    pub drawn_image: Option<DrawnImage>,
    pub empty_companions: Vec<usize>,
}

/// The work on frames that one build can spare the next. The default one keeps nothing.
#[derive(Default)]
pub struct FrameCaches {
    pub(super) sources: SourceCaches,
    /// Without it, a rebuild of 20,000 outlined frames takes 1.5x the processor time.
    derived: Cache<Option<Painting>>,
    /// Without it, a rebuild of 10,000 frames and as many placeholders takes 1.4x.
    placeholders: Cache<Vec<Arc<Sprite>>>,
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
    report: &mut Report,
) -> Result<Rendered, Stopped> {
    let frames = &resolved.table.frames;
    loader.load(frames.iter().flat_map(Declaration::image_requests).collect(), report)?;
    marks::load_parts(resolved, loader, report)?;
    let companion_images = CompanionImages::load(&spec.companions, resolved, loader, report)?;
    let mut painter = Painter::new(spec, loader, &companion_images, &caches.derived, frames.len());
    let generations = generations(resolved);
    let plans = plan_all(spec, resolved, &generations, loader, &mut painter, report)?;
    report.stop_if_broken()?;
    let columns = || source_columns(spec, &plans, resolved.default_size.cell, loader.sources);
    let source_columns = report.require(spec.settings.takes_columns_from_source().then(columns).transpose())?;
    let cel_events = CelEvents::read(resolved, &plans, loader, report)?;

    for (frame, sprite) in placeholders::draw(spec, resolved, &plans, &caches.placeholders) {
        painter.add_placeholder(frame, sprite);
    }
    for generation in generations {
        let unpainted = generation.into_iter().filter(|&frame| !painter.is_painted(frame));
        let recipes: Vec<_> = unpainted.map(|frame| (frame, &plans[frame].recipe)).collect();
        if let Err(faults) = painter.paint_all(&recipes) {
            report.extend(faults);
            return Err(Stopped);
        }
    }
    let finish = |(plan, painted)| finished(plan, painted, loader.sources);
    let drawn_pieces = (spec.settings.image == SheetImage::Source).then(|| as_drawn::pieces(&plans));
    let mut rendered = Rendered {
        skipped_frames: skipped::find(&plans, &resolved.usage, loader),
        mistakes: mistakes::find(resolved, &plans, loader),
        empty_companions: (0..spec.companions.len()).filter(|&index| !companion_images.has_any(index)).collect(),
        frames: plans.into_iter().zip(painter.finish()).map(finish).collect(),
        cel_events,
        source_columns,
        drawn_image: None,
    };
    if let Some(pieces) = drawn_pieces {
        rendered.drawn_image = Some(report.require(DrawnImage::find(spec, &rendered.frames, &pieces, loader))?);
    }
    Ok(rendered)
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
    generations: &[Vec<FrameId>],
    loader: &'a Loader<'_>,
    painter: &mut Painter<'_>,
    report: &mut Report,
) -> Result<Vec<FramePlan<'a>>, Stopped> {
    let frames = &resolved.table.frames;
    let marks = MarkBudget::default();
    let planner =
        Planner { loader, marks: &marks, groups: &resolved.table.groups, default_size: resolved.default_size };
    let mut plans: Vec<Option<FramePlan<'a>>> = frames.iter().map(|_| None).collect();
    let mut pixels = 0;
    for mut generation in generations.iter().cloned() {
        let original_of = |frame: FrameId| plans[frames[frame].original()?].as_ref();
        generation.retain(|&frame| frames[frame].original().is_none() || original_of(frame).is_some());
        let mut drafts = parallel::map(&generation, |&frame| planner.draft(&frames[frame], original_of(frame)));
        let mut measurer = Measurer { plans: &plans, painter };
        report.require(measurer.art_boxes(&mut drafts))?;
        report.require(measurer.crops(&mut drafts))?;
        let planned = parallel::map(generation.iter().zip(drafts), |(&frame, draft)| {
            planner.plan(*draft?, original_of(frame)).map(Box::new)
        });
        for (&frame, plan) in generation.iter().zip(planned) {
            plans[frame] = plan.map_err(|faults| report.extend(faults)).ok().map(|plan| *plan);
            pixels += plans[frame].as_ref().map_or(0, |plan| plan.pixels * (1 + spec.companions.len() as u64));
        }
        report.require(marks.check(&spec.settings.place_of(&["frames"])))?;
        report.require(plan::check_pixels(pixels, "the frames are", &spec.settings.place_of(&["cell", "frames"])))?;
    }
    plans.into_iter().collect::<Option<_>>().ok_or(Stopped)
}

fn finished(plan: FramePlan<'_>, painted: PaintedFrame, sources: &SourceIndex) -> Frame {
    let named_art = named_art(&plan, sources);
    let pieces = plan.entry_art().pieces().iter().filter_map(|piece| Some((piece.file, piece.part()?))).collect();
    let FramePlan { recipe, traits, .. } = plan;
    Frame {
        name: recipe.name.to_owned(),
        sprite: painted.art.sprite,
        companions: painted.companions,
        geometry: recipe.geometry,
        clipped: painted.art.clipped,
        group: recipe.group,
        file: traits.file,
        upper_layers: traits.upper_layers,
        pieces,
        team: traits.team,
        lints: traits.lints,
        is_placeholder: traits.is_placeholder,
        is_wanted: matches!(recipe.art, Art::Placeholder),
        named_art,
    }
}

fn named_art(plan: &FramePlan<'_>, sources: &SourceIndex) -> NamedArt {
    let FramePlan { frame, recipe, .. } = plan;
    let mut named =
        NamedArt { align: recipe.fit.align.unwrap_or_default(), is_marked: plan.is_marked, ..NamedArt::default() };
    match recipe.art {
        Art::Placeholder => named.effects.clone_from(&frame.options.effects),
        Art::Copy(original) if recipe.effects.is_empty() => named.plain_copy_of = Some(original),
        Art::Piece(piece) => {
            let file = &sources.files[piece.file];
            let is_from = plan.replaced.is_none() && matches!(frame.options.origin, ArtOrigin::From(_));
            if frame.has_named_file() || is_from && frame.options.slice.is_none() && file.stem() == frame.name {
                named.file = Some(piece.file);
            }
            // A PNG beside the file that a `from` names replaces the frame, and so gets no effects.
            if named.file.is_some() && (!is_from || file.kind() == FileKind::Png) {
                named.effects.extend(piece.has_guides.then(|| Effect::Crop(Some(piece.size.at(1, 1)))));
                named.effects.extend_from_slice(&recipe.effects);
            }
        }
        _ => {}
    }
    named
}

/// For `"columns": "source"`: how many cells wide the one image is that the sheet slices.
fn source_columns(spec: &Spec, plans: &[FramePlan<'_>], cell: Size, sources: &SourceIndex) -> Result<u32, Diagnostic> {
    let mut widths = IndexMap::new();
    for piece in plans.iter().filter_map(|plan| plan.entry_art().pieces().first()) {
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
