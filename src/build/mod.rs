//! The whole pipeline, from a sheet's spec to what its files should hold. It reads only through `Files`, and writes nothing.

mod arrange;
mod built;
mod output;
mod previous;
mod scan;

pub use built::{BuiltSheet, Summary};
pub use output::{Content, Output};
pub use previous::{Journal, Previous, STAGED_PREFIX};
pub use scan::{ArtFolders, SheetScan, scan_all};

use std::sync::Arc;

use crate::atlas::EachRecord;
use crate::bake::{ArrangedSheet, BandCache, SumCache};
use crate::cache::{BuildNumbers, Cache};
use crate::diagnostic::{Report, Stopped};
use crate::export;
use crate::frames::{FrameCaches, SheetArt, UnmatchedChange};
use crate::fs::Files;
use crate::layout::Layout;
use crate::lint::{self, LintFlags};
use crate::parallel;
use crate::progress::Progress;
use crate::project::ProjectSheet;
use crate::spec::{Entry, Selection};

/// What a build needs beside its spec.
#[derive(Clone, Copy)]
pub struct BuildContext<'a> {
    pub files: &'a dyn Files,
    pub caches: &'a Caches,
    pub progress: &'a Progress,
    pub lints: &'a LintFlags,
    /// Lay a stable sheet out anew.
    pub compact: bool,
}

/// Builds sheets in parallel. Each has a report of its own, so that the order of the work shows in no result.
pub fn build_all(inputs: &[&ProjectSheet], cx: &BuildContext<'_>) -> Vec<(Option<BuiltSheet>, Report)> {
    let silent = Progress::default();
    let shared = Caches { frames: FrameCaches::sharing_sources(), ..Caches::default() };
    let mut of_sheet = *cx;
    if inputs.len() > 1 {
        cx.progress.start("building", inputs.len());
        of_sheet.progress = &silent;
        of_sheet.caches = if cx.caches.is_persistent { cx.caches } else { &shared };
    }
    let build_one = |(input, scan): (&&ProjectSheet, SheetScan)| {
        let mut report = Report::default();
        // To keep a file that no other sheet reads would only take memory.
        let reads_own_file = input.spec.each.is_some()
            && matches!(input.spec.entries[..], [Entry { selection: Selection::Whole(_), .. }]);
        let caches = if reads_own_file { cx.caches } else { of_sheet.caches };
        let built = build(input, scan, &BuildContext { caches, ..of_sheet }, &mut report).ok();
        cx.progress.advance(1);
        (built, report)
    };
    let mut results = parallel::map(inputs.iter().zip(scan_all(inputs, cx.files)), build_one);
    let unmatched =
        results.iter().map(|(built, _)| built.as_ref().map_or(&[][..], |built| &built.sheet.art.unmatched_changes));
    for (sheet, error) in UnmatchedChange::everywhere(unmatched) {
        results[sheet].0 = None;
        results[sheet].1.push_limited(error);
    }
    results
}

/// A denied lint is reported, but does not stop the build. The images are encoded later, as they are needed.
fn build(
    input: &ProjectSheet,
    scan: SheetScan,
    cx: &BuildContext<'_>,
    report: &mut Report,
) -> Result<BuiltSheet, Stopped> {
    let spec = &input.spec;
    if !spec.are_frames_known {
        return Err(Stopped);
    }
    let before = report.error_count();
    report.extend(scan.faults);
    let sources = scan.sources?;
    let (art, findings) = SheetArt::build(spec, sources, cx.files, &cx.caches.frames, cx.progress, report)?;

    let source_columns = art.source_columns.filter(|_| art.drawn_image.is_none());
    let mut settings = spec.settings.with_layout_for(art.default_size, source_columns);
    let arranged = report.require(match &art.drawn_image {
        Some(image) => arrange::as_drawn(&art, image, &mut settings),
        None => arrange::arrange(input, &art, &settings, cx),
    })?;
    let mut sheet = ArrangedSheet::new(&settings, art, arranged.items, arranged.layout);
    sheet.kept_sums = Arc::clone(&cx.caches.sums);
    if let Some(table) = &spec.given_table {
        report.require(sheet.use_table(table))?;
    }

    let exported = export::run(&mut sheet, &input.exports, report);
    report.stop_if_errors_since(before)?;

    lint::run(spec, &input.exports, &sheet, findings, cx.lints, cx.files, report);
    Ok(BuiltSheet {
        sheet,
        name_in_sheets: spec.sheet_name().map(str::to_owned),
        each: spec
            .each
            .as_ref()
            .filter(|_| settings.has_fixed_way_to_source())
            .map(|each| EachRecord { source: settings.paths.name_of_path(&settings.source), file: each.path.clone() }),
        gone: Arc::clone(&input.gone),
        exports: exported.texts,
        images: exported.images,
        lock_path: input.lock_path(),
        old_lock: arranged.old_lock,
        previous: scan.previous,
        real_source: scan.real_source,
        art_folders: scan.art_folders,
    })
}

/// The work that one build can spare the next. The default one keeps only what a single build reuses.
#[derive(Default)]
pub struct Caches {
    frames: FrameCaches,
    /// Without it, a rebuild of 20,000 frames in the tight layout takes 1.3x the processor time.
    layouts: Cache<Layout>,
    /// Without it, a rebuild of 20,000 frames with 8 teams takes 2x.
    pub bands: BandCache,
    sums: Arc<SumCache>,
    is_persistent: bool,
}

impl Caches {
    pub fn persistent() -> Self {
        Self {
            frames: FrameCaches::persistent(),
            layouts: Cache::persistent(),
            bands: BandCache::persistent(),
            sums: Arc::new(Cache::persistent()),
            is_persistent: true,
        }
    }

    /// Forgets what no sheet used in its last build.
    pub fn sweep(&self, builds: &BuildNumbers) {
        self.frames.sweep(builds);
        self.layouts.sweep(builds);
        self.bands.sweep(builds);
        self.sums.sweep(builds);
    }
}
