//! What each command does. Nothing here prints.

pub mod check;
pub mod pack;

#[cfg(feature = "cli")]
pub mod diff;
#[cfg(feature = "cli")]
pub mod init;
#[cfg(feature = "cli")]
pub mod preview;
#[cfg(feature = "cli")]
mod report_files;
#[cfg(feature = "cli")]
pub mod serve;
#[cfg(feature = "cli")]
pub mod status;
#[cfg(feature = "cli")]
pub mod unpack;
#[cfg(feature = "cli")]
pub mod watch;

use std::path::{Path, PathBuf};

use crate::build::{self, BuildContext, BuiltSheet, Caches};
use crate::diagnostic::{Report, Stopped};
use crate::fs::{Disk, Files};
use crate::lint::LintFlags;
use crate::output::Guard;
use crate::progress::Progress;
use crate::project::{Project, ProjectSheet};
use crate::spec::Overrides;

/// What the flags of a command say.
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
        Self { options, progress, caches, report, guard: Guard::new(options.force), disk: Disk::for_one_run() }
    }

    /// Opens a project, and protects its inputs for the rest of the run.
    fn open(&mut self, path: Option<&Path>) -> Result<Project, Stopped> {
        let project = Project::open(path, &self.options.overrides, &self.disk, self.report)?;
        for sheet in &project.sheets {
            sheet.protect_inputs(&mut self.guard);
        }
        Ok(project)
    }

    /// The sheets of `paths`, each once. A project with a fault is left out, so that the others can still show theirs.
    fn open_sheets(&mut self, paths: &[PathBuf]) -> Vec<ProjectSheet> {
        let paths: Vec<Option<&Path>> =
            if paths.is_empty() { vec![None] } else { paths.iter().map(|path| Some(&**path)).collect() };
        let mut sheets = Vec::new();
        for path in paths {
            let Ok(project) = self.open(path) else { continue };
            for sheet in project.sheets {
                if self.report.take(self.guard.claim_sheet(&sheet.atlas_path(), sheet.origin())) == Some(true) {
                    sheets.push(sheet);
                }
            }
        }
        sheets
    }

    /// Builds a sheet, and makes sure that its outputs land on no input.
    fn build(&mut self, sheet: &ProjectSheet) -> Result<BuiltSheet, Stopped> {
        let Options { lints, compact, .. } = self.options;
        let cx =
            BuildContext { files: &self.disk, caches: self.caches, progress: self.progress, lints, compact: *compact };
        let mut built = build::build(sheet, &cx, self.report)?;

        let (art, before) = (&built.sheet.art, self.report.error_count());
        for (file, usage) in art.sources.files.iter().zip(&art.usage) {
            if let Some(name) = &file.name_in_out {
                self.guard.protect_art(&built.folder, name, usage.is_used || !file.is_output);
            }
        }
        self.guard.claim_outputs(&built.folder, &built.sheet.atlas, self.report);
        self.report.stop_if_errors_since(before)?;
        built.folder.note_miscased(&built.sheet.atlas.files, &self.disk);
        Ok(built)
    }
}

/// Whether there is a file or a folder at `path`. Follows links.
fn exists(path: &Path, files: &dyn Files) -> bool {
    files.is_folder(path).is_ok()
}

fn is_file(path: &Path, files: &dyn Files) -> bool {
    files.is_folder(path).is_ok_and(|is_folder| !is_folder)
}
