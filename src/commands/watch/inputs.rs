//! Which inputs a project has, and a cheap sign of whether each has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rayon::prelude::*;

use crate::build::{self, BuiltSheet};
use crate::diagnostic::{Code, Report};
use crate::fs::DISK;
use crate::output::real_path;
use crate::project::{Project, ProjectSheet};
use crate::spec::{LayoutKind, PALETTE_FILE};

/// The inputs that are known by name, whether they exist or not.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NamedInputs {
    files: BTreeSet<PathBuf>,
    source: Option<PathBuf>,
    /// All else that decides which images are surveyed.
    settings: String,
    /// Files that stood in an output's way in the last build. They are surveyed last.
    obstacles: Vec<PathBuf>,
}

/// A file's length, when it was last written, and when the system last saw it change. `None` if it is missing.
type Stamp = Option<(u64, Option<SystemTime>, [i64; 3])>;
pub type Stamps = Vec<(PathBuf, Stamp)>;
/// Real paths, each with whether the folders in it count too.
pub type Folders = BTreeMap<PathBuf, bool>;

pub struct InputSnapshot {
    pub stamps: Stamps,
    /// Where events about those files come from.
    pub folders: Folders,
}

impl NamedInputs {
    pub fn of_path(path: &Path) -> Self {
        let spec = Project::spec_at(path, &DISK);
        Self { files: [spec.with_file_name(PALETTE_FILE), spec].into(), ..Self::default() }
    }

    /// Adds the project's inputs, and any file that an error is about, since mending that must bring a build.
    pub fn updated(&self, project: Option<&ProjectSheet>, report: &Report) -> Self {
        let mut next = self.clone();
        next.files.extend(
            report.iter().flat_map(|found| found.file().into_iter().chain(found.subject())).map(Path::to_owned),
        );
        if let Some(project @ ProjectSheet { spec, .. }) = project {
            next.files.extend(project.inputs().map(Path::to_owned));
            next.files.extend((spec.settings.packing.kind == LayoutKind::Stable).then(|| project.lock_path()));
            next.source = Some(spec.settings.source.clone());
            let ignored: Vec<&String> = spec.ignore.written.iter().map(|glob| &glob.0).collect();
            let variants: Vec<&String> = spec.baked_variants().map(|variant| &variant.name).collect();
            next.settings = format!("{:?}", (project.atlas_path(), ignored, variants));
        }
        next
    }
}

impl InputSnapshot {
    pub fn take(inputs: &NamedInputs, project: Option<&ProjectSheet>) -> Self {
        let mut faults = Report::default();
        let images = project
            .and_then(|project| build::scan(project, &project.folder(), &DISK, &mut faults).ok())
            .map(|sources| sources.files)
            .unwrap_or_default();
        let images = images.into_iter().filter(|file| !file.is_output).map(|file| file.path);
        let broken = faults.iter().filter_map(|fault| fault.subject().or(fault.file())).map(Path::to_owned);
        let paths: Vec<PathBuf> =
            inputs.files.iter().cloned().chain(broken).chain(images).chain(inputs.obstacles.clone()).collect();
        let found: Vec<(Stamp, bool)> = paths.par_iter().map(|path| stamp(path)).collect();

        let tree = inputs.source.as_deref().map(real_path).filter(|source| source.is_dir());
        let links = paths.iter().zip(&found).filter(|(_, found)| found.1).map(|(path, _)| link_target(path));
        let mut parents: Vec<&Path> = paths.iter().chain(&inputs.source).filter_map(|path| path.parent()).collect();
        parents.dedup();
        let near = parents.into_iter().map(real_path).chain(links.filter_map(|image| image.parent().map(real_path)));
        let existing = near.filter_map(|folder| folder.ancestors().find(|above| above.is_dir()).map(Path::to_owned));
        let outside = existing.filter(|folder| tree.as_ref().is_none_or(|tree| !folder.starts_with(tree)));
        let folders = outside.map(|folder| (folder, false)).chain(tree.clone().map(|tree| (tree, true))).collect();
        Self { stamps: paths.into_iter().zip(found.into_iter().map(|found| found.0)).collect(), folders }
    }

    /// Removing such a file must bring a build, though it is no input.
    pub fn note_obstacles(&mut self, inputs: &mut NamedInputs, report: &Report) {
        self.stamps.truncate(self.stamps.len() - inputs.obstacles.len());
        let refusals = report.iter().filter(|found| found.kind() == Code::Overwrite);
        inputs.obstacles = refusals.filter_map(|found| found.file().map(Path::to_owned)).collect();
        self.stamps.extend(inputs.obstacles.iter().map(|path| (path.clone(), stamp(path).0)));
    }

    /// Whether a file that was surveyed has changed since.
    pub fn has_changed(&self, path: &Path) -> bool {
        self.stamps.iter().any(|(surveyed, was)| surveyed == path && *was != stamp(path).0)
    }

    /// The lock is both an input and an output: our own writing of it is no reason to build again.
    pub fn restamp_lock(&mut self, built: &BuiltSheet) {
        let Some(lock) = &built.sheet.layout.lock else { return };
        let now = stamp(&built.lock_path).0;
        if built.folder.holds_text(&built.lock_path, &lock.to_string()) {
            for (_, stamp) in self.stamps.iter_mut().filter(|(path, _)| *path == built.lock_path) {
                *stamp = now;
            }
        }
    }
}

fn link_target(link: &Path) -> PathBuf {
    link.canonicalize().unwrap_or_else(|_| link.with_file_name("").join(link.read_link().unwrap_or_default()))
}

/// Also tells whether the path is a link.
fn stamp(path: &Path) -> (Stamp, bool) {
    let own = path.symlink_metadata().ok();
    let is_link = own.as_ref().is_some_and(std::fs::Metadata::is_symlink);
    // A folder's own times change with every file that is put in it.
    let found = if is_link { path.metadata().ok() } else { own }.filter(|found| !found.is_dir());
    (found.map(|found| (found.len(), found.modified().ok(), identity(&found))), is_link)
}

#[cfg(unix)]
fn identity(found: &std::fs::Metadata) -> [i64; 3] {
    use std::os::unix::fs::MetadataExt;
    [found.ino() as i64, found.ctime(), found.ctime_nsec()]
}

#[cfg(not(unix))]
fn identity(_: &std::fs::Metadata) -> [i64; 3] {
    [0; 3]
}
