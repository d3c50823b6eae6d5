//! Tells when git is changing a project's files.
//!
//! In the middle of a checkout, the art, the spec and the lock come from different commits. A stable layout that was
//! built from them would write a lock that neither commit has.

use std::path::{Path, PathBuf};

use crate::diagnostic::{Code, Diagnostic, words};
use crate::output::real_path;
use crate::project::ProjectSheet;
use crate::spec::LayoutKind;

/// The file that git holds while it works, if it is there and the project has a lock to protect.
pub(super) fn busy_index(project: &ProjectSheet) -> Option<PathBuf> {
    if project.spec.settings.packing.kind != LayoutKind::Stable {
        return None;
    }
    // The art may be a repository of its own.
    let places = [project.origin(), &project.spec.settings.source];
    places.into_iter().filter_map(git_folder).map(|git| git.join("index.lock")).find(|index| index.exists())
}

pub(super) fn waiting_notice(index: &Path) -> Diagnostic {
    let help = format!("packing goes on when it is done; if no git command is running, delete {}", words::path(index));
    let warning = Diagnostic::warning(Code::Git, "waiting for git to finish");
    warning.in_file(index).with_help(help)
}

fn git_folder(path: &Path) -> Option<PathBuf> {
    let git = real_path(path).ancestors().map(|folder| folder.join(".git")).find(|git| git.exists())?;
    // In a submodule or a second work tree, it is a file that names the folder.
    match std::fs::read_to_string(&git) {
        Ok(text) => Some(git.with_file_name(text.strip_prefix("gitdir:")?.trim())),
        Err(_) => Some(git),
    }
}
