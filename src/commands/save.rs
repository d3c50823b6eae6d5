//! Saves files that no atlas lists, such as reports and previews.

use std::path::{Path, PathBuf};

use super::Run;
use crate::build::Output;
use crate::diagnostic::Stopped;
use crate::fs::real_path;
use crate::plan::State;
use crate::write::{FolderLock, Writer};

impl Run<'_> {
    /// Also removes each of `unwanted` that bakesheet wrote and nobody changed, and returns those.
    pub(super) fn save(&mut self, outputs: Vec<Output<'_>>, unwanted: &[PathBuf]) -> Result<Vec<PathBuf>, Stopped> {
        let plan = self.known.plan_saved(outputs, unwanted, self.report)?;
        if !self.options.force {
            self.report.require(plan.refuse_without_force("saving", "choose another name"))?;
        }
        let removed = plan.paths(|step| step.state == State::LeftOver);
        let lock =
            self.report.require(FolderLock::to_write(plan.steps.iter().filter_map(|step| step.path.parent())))?;
        let writer = Writer { lock: &lock, rewrites_all: false, cache: &self.caches.bands, progress: self.progress };
        self.report.require(writer.stage(vec![plan]).and_then(|staged| staged.commit()))?;
        Ok(removed)
    }
}

/// For a file that the user names. If it is a link, the file that it leads to is meant.
pub(super) fn named_file(path: &Path) -> PathBuf {
    if path.is_symlink() { real_path(path) } else { path.to_owned() }
}
