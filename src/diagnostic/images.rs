//! What to say of an image file that is damaged.

use std::path::Path;

use super::{Code, Diagnostic, words};
use crate::codec::decoded::Flaw;
use crate::codec::layered::Undrawable;
use crate::codec::signature::is_lfs_pointer;

pub const LFS_HELP: &str = "run `git lfs pull`; in GitHub Actions, check out with `lfs: true`";

/// The error for a file that does not decode.
pub fn damaged(path: &Path, bytes: &[u8], cause: &anyhow::Error) -> Diagnostic {
    let help = if is_lfs_pointer(bytes) {
        LFS_HELP
    } else if cause.is::<Undrawable>() {
        "export a PNG and use that; or merge or hide the layer in the editor, or leave it out with `except_layers`"
    } else {
        "export it again from the editor, or restore it from git"
    };
    let message = format!("cannot read {}: {}", words::path(path), words::printable(&cause.to_string()));
    Diagnostic::error(Code::BadImage, message).in_file(path).with_help(help)
}

/// The warning for a file that decodes, but has a flaw.
pub fn flawed(path: &Path, flaw: Flaw) -> Diagnostic {
    let shown = words::path(path);
    let message = match flaw {
        Flaw::NoEnd => format!("{shown} may have been cut short: its end mark is missing"),
        Flaw::FrameCount { stated, found } if found < stated => {
            let stated = words::count(stated, "frame");
            format!("{shown} may have been cut short: it states {stated}, but holds {found}")
        }
        Flaw::FrameCount { stated, found } => {
            format!("{shown} holds {}, but states {stated}, so the rest are left out", words::count(found, "frame"))
        }
    };
    Diagnostic::warning(Code::BadImage, message)
        .in_file(path)
        .with_help("check that nothing is missing; export it again from the editor, or restore it from git")
}
