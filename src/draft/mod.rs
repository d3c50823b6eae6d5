//! Drafts the text of a spec, from a folder of art, from an atlas, or for recoloured copies. It writes nothing.

pub mod art_scan;
pub mod copies;
mod cover;
pub mod engine;
pub mod fold;
mod frame_entries;
mod frame_sets;
pub mod from_art;
pub mod from_atlas;
mod numbered;
pub mod recolors;
mod roles;
pub mod spec_text;

use std::path::{Path, PathBuf};

use crate::build::{self, BuildContext, BuiltSheet, Caches};
use crate::diagnostic::{Code, Diagnostic, Level, Report};
use crate::fs::Files;
use crate::lint::LintFlags;
use crate::progress::Progress;
use crate::project::ProjectSheet;
use crate::spec::{Overrides, Spec};

pub const STARTER_SPEC: &str = include_str!("starter/spec.jsonc");
pub const STARTER_PALETTE: &str = include_str!("starter/palette.jsonc");

pub type NewFile = (PathBuf, Vec<u8>);

/// Builds the one sheet of the spec at `path`, or gives its first error.
fn build_draft(path: &Path, files: &dyn Files) -> Result<BuiltSheet, Diagnostic> {
    let mut report = Report::default();
    let spec = Spec::read(path, &Overrides::default(), files, &mut report).ok().and_then(|mut sheets| sheets.pop());
    let sheet = spec.and_then(|spec| ProjectSheet::new(spec, files, &mut report).ok());
    let cx = BuildContext {
        files,
        caches: &Caches::default(),
        progress: &Progress::default(),
        lints: &LintFlags::default(),
        compact: false,
    };
    let (built, of_build) = sheet.and_then(|sheet| build::build_all(&[&sheet], &cx).pop()).unwrap_or_default();
    match report.iter().chain(of_build.iter()).find(|found| found.level() == Level::Error) {
        Some(error) => Err(error.clone()),
        None => built.ok_or_else(|| Diagnostic::error(Code::Syntax, "the draft is not valid")),
    }
}
