//! Ties the rooms together, one file for each thing that can be done with a project. Nothing here prints.

mod arrange;
mod build;
pub mod check;
pub mod diff;
mod git;
pub mod init;
mod keepsakes;
mod open;
pub mod pack;
pub mod status;
mod stored;
pub mod unpack;

use std::path::PathBuf;

pub use open::Project;

use crate::bake::Sheet;
use crate::diagnostic::Report;
use crate::pixels::Size;
use crate::progress::Progress;
use crate::review::lint::LintFlags;
use crate::spec::Overrides;

/// What the flags of a command that builds say.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub overrides: Overrides,
    pub lints: LintFlags,
    /// Lay a stable sheet out anew.
    pub compact: bool,
}

/// One run of a command: its options, and where its progress and problems go.
pub struct Run<'a> {
    pub options: &'a Options,
    pub progress: &'a Progress,
    pub report: &'a mut Report,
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
}

impl Summary {
    fn of(sheet: &Sheet, atlas: PathBuf) -> Self {
        Self {
            atlas,
            frames: sheet.art.frames.len(),
            placeholders: sheet.atlas.placeholders.len(),
            anims: sheet.art.anims.len(),
            variants: sheet.art.looks.len(),
            pages: sheet.layout.pages.clone(),
        }
    }
}
