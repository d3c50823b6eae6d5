//! The library's public functions and their results.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::build::Caches;
use crate::commands::{self, Options, Run};
use crate::diagnostic::{Diagnostic, Report, Stopped};
use crate::progress::Progress;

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

/// Builds the project at `path`, and writes the outputs that have changed.
///
/// `path` is a spec file, a folder that holds `bakesheet.json`, or a plain folder of images. A plain folder's
/// outputs go to the current folder.
///
/// # Errors
///
/// If the input is bad, a lint is denied, an output cannot be written, or it would replace a file that bakesheet did
/// not write.
pub fn pack(path: impl AsRef<Path>) -> Result<Packed, Error> {
    let (sheets, warnings) = run(|run| commands::pack::pack(&[path.as_ref().to_owned()], run))?;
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
pub fn check(path: impl AsRef<Path>) -> Result<Checked, Error> {
    let mut stale = Vec::new();
    let ((), warnings) = run(|run| {
        commands::check::check(&[path.as_ref().to_owned()], run, |checked, _, _, _| {
            stale.extend(checked.stale.into_iter().map(|file| file.path));
            Ok(())
        })
    })?;
    Ok(Checked { stale, warnings })
}

fn run<T>(work: impl FnOnce(&mut Run<'_>) -> Result<T, Stopped>) -> Result<(T, Vec<Diagnostic>), Error> {
    let mut report = Report::default();
    let result = work(&mut Run::new(&Options::default(), &Progress::default(), &Caches::default(), &mut report));
    match report.stop_if_errors_since(0).and(result) {
        Ok(value) => Ok((value, report.into_diagnostics())),
        Err(Stopped) => Err(Error { diagnostics: report.into_diagnostics() }),
    }
}
