//! The library's public functions and their results.

mod options;
mod sheet;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use options::{Layout, Options};
pub use sheet::{Anim, Event, Frame, Output, Page, Pixels, Sheet};

use crate::build::{BuiltSheet, Caches};
use crate::commands::{self, Run};
use crate::diagnostic::{Diagnostic, Report, Stopped};
use crate::fs::{Disk, Files, MemoryFiles};
use crate::progress::Progress;
use crate::syntax::name;

/// What [`pack`] did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Packed {
    /// Outputs that are new or have changed.
    pub written: Vec<PathBuf>,
    /// Outputs that were already right, and were left alone.
    pub unchanged: Vec<PathBuf>,
    /// Outputs of an earlier run that the project no longer has.
    pub removed: Vec<PathBuf>,
    /// The lints that warn.
    pub warnings: Vec<Diagnostic>,
}

/// What [`check`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Checked {
    /// The files that [`pack`] would write or remove.
    pub stale: Vec<PathBuf>,
    /// The lints that warn.
    pub warnings: Vec<Diagnostic>,
}

/// What [`Options::build`] made.
#[derive(Debug)]
#[non_exhaustive]
pub struct Built {
    /// In the spec's order.
    pub sheets: Vec<Sheet>,
    /// The files and the art folders that they are made from, such as a build script names in `rerun-if-changed`.
    pub inputs: Vec<PathBuf>,
    /// The lints that warn.
    pub warnings: Vec<Diagnostic>,
}

/// Bad input, a denied lint, or a file that cannot be written. No output has changed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Error {
    /// Every problem that was found, warnings too.
    pub diagnostics: Vec<Diagnostic>,
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.diagnostics.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Error {}

/// [`Options::pack`] with no options.
///
/// # Errors
///
/// As there.
pub fn pack(path: impl AsRef<Path>) -> Result<Packed, Error> {
    Options::default().pack(path)
}

/// [`Options::check`] with no options.
///
/// # Errors
///
/// As there.
pub fn check(path: impl AsRef<Path>) -> Result<Checked, Error> {
    Options::default().check(path)
}

impl Options {
    /// Builds the project at `path`, and writes the outputs that have changed.
    ///
    /// `path` is a spec file, a folder that holds `bakesheet.json`, or a plain folder of images. A plain folder's
    /// outputs go to the current folder.
    ///
    /// # Errors
    ///
    /// If the input is bad, a lint is denied, an output cannot be written, or it would replace someone's work.
    pub fn pack(&self, path: impl AsRef<Path>) -> Result<Packed, Error> {
        let paths = [path.as_ref().to_owned()];
        let (sheets, warnings) = self.run(Arc::new(Disk::for_one_run()), &|run| commands::pack::pack(&paths, run))?;
        let mut packed = Packed { warnings, ..Packed::default() };
        for sheet in sheets {
            packed.written.extend(sheet.written);
            packed.unchanged.extend(sheet.unchanged);
            packed.removed.extend(sheet.removed);
        }
        Ok(packed)
    }

    /// Builds the project at `path`, writes nothing, and tells which outputs are out of date.
    ///
    /// # Errors
    ///
    /// If the input is bad or a lint is denied. Stale outputs are no error.
    pub fn check(&self, path: impl AsRef<Path>) -> Result<Checked, Error> {
        let paths = [path.as_ref().to_owned()];
        let (stale, warnings) = self.run(Arc::new(Disk::for_one_run()), &|run| {
            let mut stale = Vec::new();
            commands::check::check(&run.open_sheets(&paths), run, |checked, _, _, _| {
                stale.extend(checked.stale.into_iter().map(|file| file.path));
                Ok(())
            })?;
            Ok(stale)
        })?;
        Ok(Checked { stale, warnings })
    }

    /// Builds the project at `path`, writes nothing, and gives each sheet as data.
    ///
    /// # Errors
    ///
    /// If the input is bad or a lint is denied.
    pub fn build(&self, path: impl AsRef<Path>) -> Result<Built, Error> {
        self.build_in(Arc::new(Disk::for_one_run()), path.as_ref())
    }

    /// Like [`Options::build`], for the project at `path` among `files`. The disk is not touched.
    ///
    /// # Errors
    ///
    /// If the input is bad or a lint is denied.
    pub fn build_from(&self, files: &MemoryFiles, path: impl AsRef<Path>) -> Result<Built, Error> {
        self.build_in(Arc::new(files.clone()), path.as_ref())
    }

    fn build_in(&self, files: Arc<dyn Files>, path: &Path) -> Result<Built, Error> {
        let ((sheets, mut inputs), warnings) = self.run(files, &|run| {
            let specs = run.open(Some(path))?;
            let built: Vec<BuiltSheet> = run.build_all(&specs).into_iter().map(|(_, built)| built).collect();
            let not_art: Vec<_> =
                commands::pack::plan_all(&built, run).into_iter().map(|(_, plan)| plan.not_art).collect();
            let mut inputs = Vec::new();
            for sheet in &specs {
                inputs.extend(sheet.inputs().map(Path::to_owned));
                inputs.push(name::openable(&sheet.spec.settings.source).to_owned());
                inputs.extend(sheet.is_stable().then(|| sheet.lock_path()));
            }
            inputs.retain(|input| run.files.has(input));
            Ok((built.into_iter().zip(not_art).map(Sheet::new).collect(), inputs))
        })?;
        inputs.sort();
        inputs.dedup();
        Ok(Built { sheets, inputs, warnings })
    }

    fn run<T>(
        &self,
        files: Arc<dyn Files>,
        work: &dyn Fn(&mut Run<'_>) -> Result<T, Stopped>,
    ) -> Result<(T, Vec<Diagnostic>), Error> {
        let options = self.checked().map_err(|error| Error { diagnostics: vec![error] })?;
        let mut report = Report::default();
        let result = work(&mut Run::on_files(files, &options, &Progress::default(), &Caches::default(), &mut report));
        match report.stop_if_errors_since(0).and(result) {
            Ok(value) => Ok((value, report.into_diagnostics())),
            Err(Stopped) => Err(Error { diagnostics: report.into_diagnostics() }),
        }
    }
}
