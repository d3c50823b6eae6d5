//! Whether a file that is about to be written would lie among some project's art.

use std::path::{Path, PathBuf};

use crate::diagnostic::words;
use crate::output::real_path;
use crate::spec::Spec;
use crate::syntax::{Globs, name};

/// Its methods take paths whose links are resolved.
#[derive(Clone, Debug)]
pub struct ArtFolder {
    real: PathBuf,
    ignore: Globs,
}

impl ArtFolder {
    pub fn of(spec: &Spec) -> Self {
        Self { real: real_path(&spec.settings.source), ignore: spec.ignore.clone() }
    }

    pub fn holds(&self, path: &Path) -> bool {
        path.starts_with(&self.real)
    }

    /// Whether it holds `path`, and would not skip it.
    pub fn scans(&self, path: &Path) -> bool {
        path.strip_prefix(&self.real).is_ok_and(|under| {
            let is_hidden = under.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
            under.as_os_str().is_empty() || !is_hidden && !self.ignore.covers(&name::nfc(words::slashed(under)))
        })
    }
}
