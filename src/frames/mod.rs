//! Finds, declares and draws frames, and resolves references to them. Nothing here knows where a frame goes.

#[path = "resolve/anims.rs"]
mod anims;
#[path = "resolve/autotiles.rs"]
mod autotiles;
#[path = "resolve/copies.rs"]
mod copies;
mod declare;
#[path = "../source/finder.rs"]
mod finding;
#[path = "../source/hidden.rs"]
mod hidden;
mod items;
#[path = "resolve/mirrors.rs"]
mod mirrors;
#[path = "render/paint.rs"]
mod paint;
#[path = "render/placeholders.rs"]
mod placeholders;
#[path = "render/plan.rs"]
mod plan;
mod render;
#[path = "render/skipped.rs"]
mod skipped;
mod table;
#[path = "render/template.rs"]
mod template;
pub mod todo;
#[path = "resolve/variants.rs"]
mod variants;
mod whole;

use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use anims::Anim;
pub use autotiles::Autotile;
pub use items::{Dedupe, PackedItems};
pub use variants::{Variant, selected_variants};

use crate::diagnostic::{Diagnostic, Report, Span, Stopped, suggest};
use crate::progress::Progress;
use crate::raster::Size;
use crate::raster::Sprite;
use crate::source::{FrameCaches, OwnOutputs, SourceIndex, loader};
use crate::spec::{DEFAULT_CELL, FrameOptions, LayoutKind, Spec};
use crate::syntax::Budget;

/// Every frame with its finished pixels. Animations, maps and looks refer to frames by index.
#[derive(Debug)]
pub struct Art {
    pub cell: Size,
    /// Frames have their art's own sizes, and so want the tight layout.
    pub sizes_are_free: bool,
    pub frames: Vec<Frame>,
    pub groups: Vec<Group>,
    pub anims: Vec<Anim>,
    pub autotiles: Vec<Autotile>,
    /// The teams and variants to bake.
    pub variants: Vec<Variant>,
    pub sources: SourceIndex,
    pub shadows: Vec<hidden::Shadow>,
    pub skipped: Vec<skipped::Skipped>,
    /// Each `only` or `except` pattern that matches no frame.
    pub unmatched: Vec<Diagnostic>,
}

#[derive(Debug)]
pub struct Frame {
    pub name: String,
    pub sprite: Arc<Sprite>,
    pub recipe: Arc<FrameOptions>,
    /// An index into [`Art::groups`].
    pub group: usize,
    /// The index among [`SourceIndex::files`] of the file that its pixels come from.
    pub file: Option<usize>,
    /// As in [`FrameOptions::team`]; a copy takes its original's unless it has its own. So does `pivot`.
    pub team: Option<bool>,
    pub pivot: Option<[f64; 2]>,
    /// It shows a placeholder, or a copy of one.
    pub is_placeholder: bool,
    /// It waits for a file of its own.
    pub is_wanted: bool,
}

/// The part of the spec that declared some frames.
#[derive(Debug)]
pub struct Group {
    pub label: String,
    pub span: Span,
}

/// What every step of making the art works with.
struct Studio<'a> {
    spec: &'a Spec,
    sources: SourceIndex,
    library: loader::Loader<'a>,
    roster: table::Roster,
    groups: Vec<Group>,
    /// The animations that files hold, each with the place of its entry.
    file_anims: Vec<(Anim<String>, Span)>,
    /// The files of which an entry declares every frame.
    whole_files: FxHashSet<usize>,
    /// For each file that was looked at, whether it holds several frames.
    holds_several: FxHashMap<usize, bool>,
    /// As in [`Art::unmatched`].
    unmatched: Report,
    cell: Size,
    /// Whether a frame has its art's size unless its entry says otherwise.
    sizes_are_free: bool,
    budget: Budget,
    guesses: suggest::GuessBudget,
    /// Each path that has been reported as missing, with its place.
    missing: FxHashSet<(String, Span)>,
    report: &'a mut Report,
}

impl Art {
    pub fn build(
        spec: &Spec,
        own: &OwnOutputs<'_>,
        memory: &FrameCaches,
        progress: &Progress,
        report: &mut Report,
    ) -> Result<Self, Stopped> {
        let before = report.error_count();
        let mut studio = Studio {
            spec,
            sources: SourceIndex::scan(spec, own, report)?,
            library: loader::Loader::new(memory, progress),
            roster: table::Roster::default(),
            groups: Vec::new(),
            file_anims: Vec::new(),
            whole_files: FxHashSet::default(),
            holds_several: FxHashMap::default(),
            unmatched: Report::default(),
            cell: spec.settings.cell.unwrap_or(DEFAULT_CELL),
            sizes_are_free: spec.settings.packing.kind == LayoutKind::Tight,
            budget: spec.budget.clone(),
            guesses: suggest::GuessBudget::default(),
            missing: FxHashSet::default(),
            report,
        };
        studio.declare_entries()?;
        let mut anims = studio.plan_anims()?;
        studio.declare_mirrors_and_tiles(&mut anims)?;
        studio.require_a_frame(before)?;
        studio.resolve_copies();
        let anims = studio.resolve_anims(anims)?;
        let autotiles = studio.resolve_maps();
        let variants = studio.resolve_looks();
        studio.check_frame_filters();
        let (frames, skipped) = studio.draw(&anims, &autotiles, before)?;
        let shadows = studio.find_shadows();
        let Studio { cell, sizes_are_free, groups, sources, unmatched, .. } = studio;
        let unmatched = unmatched.into_diagnostics();
        Ok(Self {
            cell,
            sizes_are_free,
            frames,
            groups,
            anims,
            autotiles,
            variants,
            sources,
            shadows,
            skipped,
            unmatched,
        })
    }

    /// The file that a frame's pixels come from.
    pub fn file_of(&self, frame: &Frame) -> Option<&Path> {
        frame.file.map(|file| self.sources.files[file].path.as_path())
    }

    pub fn placeholders(&self) -> impl Iterator<Item = &Frame> {
        self.frames.iter().filter(|frame| frame.is_placeholder)
    }
}
