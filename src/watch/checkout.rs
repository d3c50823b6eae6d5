//! Tells when git is changing a project's files.
//!
//! In the middle of a checkout, the art, the spec and the lock come from different commits. A stable layout that was
//! built from them would write a lock that neither commit has.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::InputWatcher;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::fs::real_path;
use crate::project::ProjectSheet;

/// The file that git holds while it works, if it is there and the sheet has a lock to protect.
pub(super) fn busy_index(sheet: &ProjectSheet) -> Option<PathBuf> {
    if !sheet.is_stable() {
        return None;
    }
    // The art may be a repository of its own.
    let places = [sheet.origin(), &sheet.spec.settings.source];
    places.into_iter().filter_map(git_folder).map(|git| git.join("index.lock")).find(|index| index.exists())
}

/// Returns false when it is time to stop watching.
pub(super) fn wait_for_git(index: &Path, watcher: &mut InputWatcher, mut on_wait: impl FnMut(Diagnostic)) -> bool {
    /// Most git commands end sooner, and need no warning.
    const QUIET_WAIT: Duration = Duration::from_secs(2);
    let started = Instant::now();
    let mut has_warned = false;
    while index.exists() {
        if !has_warned && started.elapsed() > QUIET_WAIT {
            let path = words::path(index);
            let help = format!("packing goes on when it is done; if no git command is running, delete {path}");
            on_wait(Diagnostic::warning(Code::Git, "waiting for git to finish").in_file(index).with_help(help));
            has_warned = true;
        }
        if !watcher.pause() {
            return false;
        }
    }
    true
}

fn git_folder(path: &Path) -> Option<PathBuf> {
    let git = real_path(path).ancestors().map(|folder| folder.join(".git")).find(|git| git.exists())?;
    // In a submodule or a second work tree, it is a file that names the folder.
    match std::fs::read_to_string(&git) {
        Ok(text) => Some(git.with_file_name(text.strip_prefix("gitdir:")?.trim())),
        Err(_) => Some(git),
    }
}
