//! Finds the folder and the palette that a spec need not name, alike on systems that mind case and those that do not.

use std::path::{Path, PathBuf};

use crate::diagnostic::{Code, Diagnostic, words};
use crate::fs::Files;
use crate::syntax::name;

/// What `folder` holds under the lower-case name `wanted`: exactly, or else what `fits` in one way only ignoring case.
pub(super) fn find(
    files: &dyn Files,
    folder: &Path,
    wanted: &str,
    fits: impl Fn(&Path) -> bool,
) -> Result<Option<PathBuf>, Diagnostic> {
    let names = files.names_like(folder, wanted).into_iter();
    let mut alike: Vec<PathBuf> = names.map(|found| name::tidy(&folder.join(found))).collect();
    let exact = name::path_from(folder, wanted);
    if !alike.contains(&exact) {
        alike.retain(|path| fits(path));
        match &alike[..] {
            [] => {}
            [only] => return Ok(Some(only.clone())),
            [one, other, ..] => {
                let message = format!("{} and {} could both be `{wanted}`", words::path(one), words::path(other));
                let help = format!("their names differ only in case: rename the one that is meant to `{wanted}`");
                return Err(Diagnostic::error(Code::Duplicate, message).in_file(other).with_help(help));
            }
        }
    }
    // A dangling link counts as there, so that it is reported.
    Ok(files.has(&exact).then_some(exact))
}
