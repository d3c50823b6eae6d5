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
use crate::spec::PALETTE_FILE;

/// The inputs that are known by name, whether they exist or not.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NamedInputs {
    files: BTreeSet<PathBuf>,
    source: Option<PathBuf>,
    // These three also decide which images under `source` are inputs.
    atlas: PathBuf,
    ignored: Vec<String>,
    variants: Vec<String>,
    /// Files that were in an output's way in the last build. Their stamps come last.
    obstacles: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// On Unix, the inode and its change time, which a program cannot set back.
    identity: [i64; 3],
}

/// A missing file has no stamp.
pub type Stamps = Vec<(PathBuf, Option<Stamp>)>;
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

    /// Adds the sheet's inputs, and each file that an error is about, since fixing that file must start a build.
    pub fn updated(&self, sheet: Option<&ProjectSheet>, report: &Report) -> Self {
        let mut next = self.clone();
        for found in report.iter() {
            next.files.extend([found.file(), found.subject()].into_iter().flatten().map(Path::to_owned));
        }
        if let Some(sheet @ ProjectSheet { spec, .. }) = sheet {
            next.files.extend(sheet.inputs().map(Path::to_owned));
            next.files.extend(sheet.is_stable().then(|| sheet.lock_path()));
            next.source = Some(spec.settings.source.clone());
            next.atlas = sheet.atlas_path();
            next.ignored = spec.ignore.written.iter().map(|(glob, _)| glob.clone()).collect();
            next.variants = spec.baked_variants().map(|variant| variant.name.clone()).collect();
        }
        next
    }
}

impl InputSnapshot {
    pub fn take(inputs: &NamedInputs, sheet: Option<&ProjectSheet>) -> Self {
        let mut paths: Vec<PathBuf> = inputs.files.iter().cloned().collect();
        for scan in build::scan_all(sheet.as_slice(), &DISK) {
            paths.extend(scan.faults.iter().filter_map(|fault| fault.subject().or(fault.file())).map(Path::to_owned));
            let images = scan.sources.iter().flat_map(|sources| &sources.files);
            paths.extend(images.filter(|file| !file.is_output).map(|file| file.path.clone()));
        }
        paths.extend_from_slice(&inputs.obstacles);
        let (stamps, is_link): (Vec<_>, Vec<_>) = paths.par_iter().map(|path| Stamp::and_is_link(path)).unzip();

        // Events come from each file's folder, and for a link also from its target's folder.
        let targets: Vec<PathBuf> =
            paths.iter().zip(is_link).filter(|&(_, is)| is).map(|(link, _)| link_target(link)).collect();
        let mut parents: Vec<&Path> =
            paths.iter().chain(&inputs.source).chain(&targets).filter_map(|path| path.parent()).collect();
        parents.dedup();
        let source = inputs.source.as_deref().map(real_path).filter(|source| source.is_dir());
        let mut folders: Folders = source.iter().map(|source| (source.clone(), true)).collect();
        for parent in parents.into_iter().map(real_path) {
            let Some(existing) = parent.ancestors().find(|folder| folder.is_dir()) else { continue };
            if source.as_ref().is_none_or(|source| !existing.starts_with(source)) {
                folders.insert(existing.to_owned(), false);
            }
        }
        Self { stamps: paths.into_iter().zip(stamps).collect(), folders }
    }

    /// Adds the files that are in an output's way. They are no inputs, but removing one must start a build.
    pub fn note_obstacles(&mut self, inputs: &mut NamedInputs, report: &Report) {
        self.stamps.truncate(self.stamps.len() - inputs.obstacles.len());
        let refusals = report.iter().filter(|found| found.kind() == Code::Overwrite);
        inputs.obstacles = refusals.filter_map(|found| found.file().map(Path::to_owned)).collect();
        self.stamps.extend(inputs.obstacles.iter().map(|path| (path.clone(), Stamp::of(path))));
    }

    /// Whether a file of this snapshot has changed since.
    pub fn has_changed(&self, path: &Path) -> bool {
        self.stamps.iter().any(|(stamped, was)| stamped == path && *was != Stamp::of(path))
    }

    /// The lock is both an input and an output: our own writing of it is no reason to build again.
    pub fn restamp_lock(&mut self, built: &BuiltSheet) {
        let Some(lock) = &built.sheet.layout.lock else { return };
        let now = Stamp::of(&built.lock_path);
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

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let (stamp, _) = Self::and_is_link(path);
        stamp
    }

    /// Also tells whether the path is a link, which then takes no second system call.
    fn and_is_link(path: &Path) -> (Option<Self>, bool) {
        let own = path.symlink_metadata().ok();
        let is_link = own.as_ref().is_some_and(std::fs::Metadata::is_symlink);
        // A folder has no stamp, because its times change with every file that is put in it.
        let found = if is_link { path.metadata().ok() } else { own }.filter(|found| !found.is_dir());
        let stamp = |found| Self { identity: identity(&found), length: found.len(), modified: found.modified().ok() };
        (found.map(stamp), is_link)
    }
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
