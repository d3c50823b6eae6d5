//! What each command does. Nothing here prints.

pub mod check;
pub mod pack;
mod sheets;

#[cfg(feature = "cli")]
pub mod adopt;
#[cfg(feature = "cli")]
pub mod colors;
#[cfg(feature = "cli")]
pub mod diff;
#[cfg(feature = "cli")]
pub mod git;
#[cfg(feature = "cli")]
pub mod init;
#[cfg(feature = "cli")]
pub mod learn;
#[cfg(feature = "cli")]
pub mod preview;
#[cfg(feature = "cli")]
mod save;
#[cfg(feature = "cli")]
pub mod status;
#[cfg(feature = "cli")]
pub mod unpack;

use std::sync::Arc;

use crate::build::Caches;
use crate::diagnostic::Report;
use crate::fs::{Disk, Files};
use crate::lint::LintFlags;
use crate::plan::KnownFiles;
use crate::progress::Progress;
use crate::spec::Overrides;

/// With more sheets than this, a summary leaves out those with nothing to tell.
pub const FEW_SHEETS: usize = 10;

/// What the flags of a command say.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub overrides: Overrides,
    pub lints: LintFlags,
    /// The names of the sheets to work on, in which `*` is any text. None stands for all.
    pub sheets: Vec<String>,
    /// Lay a stable sheet out anew.
    pub compact: bool,
    /// Replace files that hold someone's work. `pack` also encodes and writes every output, changed or not.
    pub force: bool,
}

/// One run of a command: its options, and where its progress and problems go.
pub struct Run<'a> {
    pub options: &'a Options,
    pub progress: &'a Progress,
    pub caches: &'a Caches,
    pub report: &'a mut Report,
    pub files: Arc<dyn Files>,
    pub known: KnownFiles,
}

impl<'a> Run<'a> {
    pub fn new(options: &'a Options, progress: &'a Progress, caches: &'a Caches, report: &'a mut Report) -> Self {
        Self::on_files(Arc::new(Disk::for_one_run()), options, progress, caches, report)
    }

    /// Unless `files` are those of the disk, it must write nothing.
    pub fn on_files(
        files: Arc<dyn Files>,
        options: &'a Options,
        progress: &'a Progress,
        caches: &'a Caches,
        report: &'a mut Report,
    ) -> Self {
        Self { options, progress, caches, report, known: KnownFiles::new(Arc::clone(&files)), files }
    }

    /// For a build whose problems and outputs this run is not to know of.
    #[cfg(feature = "cli")]
    fn trial<'t>(&'t self, report: &'t mut Report) -> Run<'t> {
        Run::on_files(Arc::clone(&self.files), self.options, self.progress, self.caches, report)
    }
}
