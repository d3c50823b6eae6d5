//! Ties the rooms together, one file for each thing that can be done with a project. Nothing here prints.

#[path = "../build/arrange.rs"]
mod arrange;
#[path = "../build/mod.rs"]
mod build;
pub mod check;
pub mod diff;
mod git;
pub mod init;
#[path = "../project.rs"]
mod open;
pub mod pack;
pub mod preview;
mod report_files;
pub mod serve;
pub mod status;
mod stored;
mod surprises;
pub mod unpack;
pub mod watch;

use std::path::PathBuf;

pub use open::Project;

use crate::bake::{BandCache, Sheet};
use crate::cache::Cache;
use crate::diagnostic::Report;
use crate::fs::Disk;
use crate::layout::Layout;
use crate::lint::LintFlags;
use crate::output::Guard;
use crate::progress::Progress;
use crate::raster::Size;
use crate::source::FrameCaches;
use crate::spec::Overrides;

/// What the flags of a command that builds say.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub overrides: Overrides,
    pub lints: LintFlags,
    /// Lay a stable sheet out anew.
    pub compact: bool,
    /// Replace files that are not ours. `pack` also encodes and writes every output, changed or not.
    pub force: bool,
}

/// One run of a command: its options, and where its progress and problems go.
pub struct Run<'a> {
    pub options: &'a Options,
    pub progress: &'a Progress,
    pub caches: &'a Caches,
    pub report: &'a mut Report,
    guard: Guard,
    disk: Disk,
}

impl<'a> Run<'a> {
    pub fn new(options: &'a Options, progress: &'a Progress, caches: &'a Caches, report: &'a mut Report) -> Self {
        Self { options, progress, caches, report, guard: Guard::new(options.force), disk: Disk::default() }
    }
}

/// The work that one build can spare the next. The default one keeps only what a single build reuses.
#[derive(Default)]
pub struct Caches {
    art: FrameCaches,
    layouts: Cache<Layout>,
    bands: BandCache,
}

impl Caches {
    fn persistent() -> Self {
        Self { art: FrameCaches::persistent(), layouts: Cache::persistent(), bands: BandCache::persistent() }
    }

    /// Forgets what the last build did not use.
    fn sweep(&self) {
        self.art.sweep();
        self.layouts.sweep();
        self.bands.sweep();
    }
}

/// A sheet in a few numbers.
#[derive(Debug)]
pub struct Summary {
    pub atlas: PathBuf,
    pub frames: usize,
    pub placeholders: usize,
    pub anims: usize,
    pub variants: usize,
    pub pages: Vec<Size>,
    /// How many images under `source` are of a kind that is not read, by extension.
    pub skipped: Vec<(String, usize)>,
}

impl Summary {
    fn of(sheet: &Sheet, atlas: PathBuf) -> Self {
        Self {
            atlas,
            frames: sheet.art.frames.len(),
            placeholders: sheet.atlas.placeholders.len(),
            anims: sheet.art.anims.len(),
            variants: sheet.art.variants.len(),
            pages: sheet.layout.pages.clone(),
            skipped: sheet.art.sources.skipped_kinds(),
        }
    }
}
