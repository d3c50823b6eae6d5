//! Which inputs a project has, and a cheap sign of whether each has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use walkdir::WalkDir;

use crate::build::{self, BuiltSheet};
use crate::cache::key_of;
use crate::codec::file::any_rank_of;
use crate::diagnostic::{Code, Report};
use crate::fs::real_path;
use crate::fs::{DISK, FileStamp, Files};
use crate::parallel;
use crate::project::{self, ProjectSheet};
use crate::spec::{CapturedFolders, PALETTE_FILE, Spec};
use crate::syntax::name;

/// In a folder that gives no sheet so far, new folders and images are looked for this far down.
const LEVELS_WITHOUT_A_SHEET: usize = 8;

/// The inputs that are known by name, whether they exist or not.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NamedInputs {
    /// The spec, and the files that reading it has had faults with.
    files: BTreeSet<PathBuf>,
    /// Where a new folder may make a new sheet, and how many levels down.
    captured_folders: BTreeSet<(PathBuf, usize)>,
    sheets: Vec<SheetInputs>,
    /// The outputs, and any other file that was in their way in the last build. Their stamps come last.
    outputs: Vec<PathBuf>,
}

/// What a sheet's files follow from. If this changes, an earlier snapshot no longer covers the sheet.
#[derive(Clone, Debug, PartialEq)]
struct SheetInputs {
    files: Vec<PathBuf>,
    source: PathBuf,
    // These three also decide which images under `source` are inputs.
    atlas: PathBuf,
    ignored: Vec<String>,
    page_image_names: Vec<String>,
}

/// A missing file has no stamp.
pub type FileStamps = Vec<(PathBuf, Option<FileStamp>)>;
/// Real paths, each with whether the folders in it count too.
pub type WatchedFolders = BTreeMap<PathBuf, bool>;

pub struct InputSnapshot {
    /// Before anything was looked at.
    pub taken: SystemTime,
    pub stamps: FileStamps,
    sheets: Vec<SheetStamps>,
    /// Where events about those files come from.
    pub folders: WatchedFolders,
}

/// A sheet's inputs, as positions in the snapshot's `stamps`.
struct SheetStamps {
    files: Vec<usize>,
    /// Sheets with one `source` share the list.
    images: Arc<ImageList>,
}

/// The images of one `source`.
struct ImageList {
    positions: IndexMap<PathBuf, usize, FxBuildHasher>,
    /// A hash of their names.
    key: u128,
}

impl NamedInputs {
    pub fn of_path(path: &Path) -> Self {
        let spec = project::spec_at(path, &DISK);
        Self { files: [spec.with_file_name(PALETTE_FILE), spec].into(), ..Self::default() }
    }

    /// Takes the sheets' inputs, and adds each file that an error is about, since fixing that file must start a build.
    pub fn updated(&self, sheets: Option<&[ProjectSheet]>, report: &Report) -> Self {
        let mut next = self.clone();
        if let Some(sheets) = sheets {
            next.sheets = sheets.iter().map(SheetInputs::of).collect();
            let keys = sheets.chunk_by(|a, b| Arc::ptr_eq(&a.spec.captured_folders, &b.spec.captured_folders));
            next.captured_folders = keys.flat_map(|sheets| captured_folders(&sheets[0].spec)).collect();
        }
        for found in report.iter() {
            for path in [found.file(), found.subject()].into_iter().flatten() {
                if found.kind() == Code::MissingFile && DISK.is_folder(path).unwrap_or(false) {
                    next.captured_folders.insert((path.to_owned(), LEVELS_WITHOUT_A_SHEET));
                }
                next.files.insert(path.to_owned());
            }
        }
        next
    }
}

impl SheetInputs {
    fn of(sheet: &ProjectSheet) -> Self {
        let spec = &sheet.spec;
        Self {
            files: sheet.inputs().map(Path::to_owned).chain(sheet.is_stable().then(|| sheet.lock_path())).collect(),
            source: spec.settings.source.clone(),
            atlas: sheet.atlas_path(),
            ignored: spec.ignore.written.iter().map(|(glob, _)| glob.clone()).collect(),
            page_image_names: spec.page_image_names(),
        }
    }
}

/// With `art/{*x}/sprites`, a new sheet needs two new folders, and they may be made one after the other.
fn captured_folders(spec: &Spec) -> impl Iterator<Item = (PathBuf, usize)> {
    let levels_to_source = |folder: &Path| spec.settings.source.iter().count().saturating_sub(folder.iter().count());
    let CapturedFolders { listed, empty } = &*spec.captured_folders;
    let listed = listed.iter().map(move |folder| (folder.clone(), levels_to_source(folder).max(1)));
    listed.chain(empty.iter().map(|folder| (folder.clone(), LEVELS_WITHOUT_A_SHEET)))
}

impl InputSnapshot {
    /// `sheets` are those that `inputs` was last updated with.
    pub fn take(inputs: &NamedInputs, sheets: &[ProjectSheet]) -> Self {
        let taken = SystemTime::now();
        let mut paths: IndexSet<PathBuf, FxBuildHasher> = inputs.files.iter().cloned().collect();
        let mut position = |path: &Path| paths.insert_full(path.to_owned()).0;
        let scans = build::scan_all(&sheets.iter().collect::<Vec<_>>(), &DISK);
        let mut of_sheets = Vec::new();
        let mut by_scan = FxHashMap::default();
        for (sheet, scan) in inputs.sheets.iter().zip(&scans) {
            let faulty = scan.faults.iter().filter_map(|fault| fault.subject().or(fault.file()));
            let files = sheet.files.iter().map(PathBuf::as_path).chain(faulty).map(&mut position).collect();
            let sources = scan.sources.as_ref().ok();
            let images: &Arc<ImageList> = by_scan.entry(sources.map(Arc::as_ptr)).or_insert_with(|| {
                let images = sources.iter().flat_map(|sources| &sources.files).filter(|file| !file.is_output);
                let positions: IndexMap<_, _, _> =
                    images.map(|file| (file.path.clone(), position(&file.path))).collect();
                Arc::new(ImageList { key: key_of(&Vec::from_iter(positions.keys())), positions })
            });
            of_sheets.push(SheetStamps { files, images: Arc::clone(images) });
        }
        let mut listed_folders = Vec::new();
        for (folder, levels) in &inputs.captured_folders {
            listed_folders.push(folder.clone());
            for (found, level) in folders_below(folder, *levels) {
                listed_folders.extend((level < *levels && any_rank_of(&found).is_none()).then(|| found.clone()));
                paths.insert(found);
            }
        }
        let paths: Vec<PathBuf> = paths.into_iter().chain(inputs.outputs.iter().cloned()).collect();
        let (stamps, is_link): (Vec<_>, Vec<_>) =
            parallel::map(&paths, |path| FileStamp::and_is_link(path)).into_iter().unzip();

        // Events come from each file's folder, and for a link also from its target's folder.
        let targets: Vec<PathBuf> =
            paths.iter().zip(is_link).filter(|&(_, is)| is).map(|(link, _)| link_target(link)).collect();
        let sources: BTreeSet<&PathBuf> = inputs.sheets.iter().map(|sheet| &sheet.source).collect();
        let mut parents: Vec<&Path> =
            paths.iter().chain(sources.iter().copied()).chain(&targets).filter_map(|path| path.parent()).collect();
        parents.extend(listed_folders.iter().map(PathBuf::as_path));
        parents.dedup();
        let folders = folders_to_watch(sources.into_iter().map(|source| real_path(source)).collect(), &parents);
        Self { taken, stamps: paths.into_iter().zip(stamps).collect(), sheets: of_sheets, folders }
    }

    /// The images under each `source`, but for those at the positions `written`.
    pub fn images_except<'s>(&'s self, written: &'s [usize]) -> impl Iterator<Item = (&'s Path, FileStamp)> {
        let lists: FxHashMap<_, _> =
            self.sheets.iter().map(|sheet| (Arc::as_ptr(&sheet.images), &sheet.images)).collect();
        let images = lists.into_values().flat_map(|images| &images.positions);
        let unwritten = images.filter(|(_, at)| written.binary_search(at).is_err());
        unwritten.filter_map(|(path, &at)| Some((&**path, self.stamps[at].1?)))
    }

    /// Whether a sheet reads the image at this position in `stamps`. With no `read`, it reads all its images.
    pub fn is_read_by(&self, image: usize, sheet: usize, read: Option<&FxHashSet<PathBuf>>) -> bool {
        let SheetStamps { files, images } = &self.sheets[sheet];
        let (path, _) = &self.stamps[image];
        files.contains(&image) || images.positions.contains_key(path) && read.is_none_or(|read| read.contains(path))
    }

    /// A hash of a sheet's inputs. Of an image that is not in `read`, only the name counts.
    pub fn key_of_sheet(&self, sheet: usize, read: Option<&FxHashSet<PathBuf>>) -> u128 {
        let SheetStamps { files, images } = &self.sheets[sheet];
        let files: Vec<_> = files.iter().map(|&file| &self.stamps[file]).collect();
        let mut read: Vec<usize> = match read {
            Some(read) => read.iter().filter_map(|path| images.positions.get(path)).copied().collect(),
            None => images.positions.values().copied().collect(),
        };
        read.sort_unstable();
        key_of(&(files, images.key, Vec::from_iter(read.iter().map(|&image| &self.stamps[image]))))
    }

    /// Notes how the outputs are now, since someone may paint on one. Returns whether they are other files than before.
    pub fn note_outputs(&mut self, inputs: &mut NamedInputs, mut outputs: Vec<PathBuf>, report: &Report) -> bool {
        let refusals = report.iter().filter(|found| found.kind() == Code::Overwrite);
        outputs.extend(refusals.filter_map(|found| found.file().map(Path::to_owned)));
        self.stamps.truncate(self.stamps.len() - inputs.outputs.len());
        self.stamps.extend(parallel::map(&outputs, |path| (path.clone(), FileStamp::of(path))));
        std::mem::replace(&mut inputs.outputs, outputs) != inputs.outputs
    }

    /// Whether nothing but outputs has changed since `before`. `written` are positions in `stamps`.
    pub fn has_same_inputs(&self, before: &FileStamps, written: &[usize], inputs: &NamedInputs) -> bool {
        let count = self.stamps.len() - inputs.outputs.len();
        before.len() == self.stamps.len()
            && before[..count] == self.stamps[..count]
            && written.iter().all(|&at| at >= count)
    }

    /// Whether a file of this snapshot has changed since.
    pub fn has_changed(&self, path: &Path) -> bool {
        self.stamps.iter().any(|(stamped, was)| stamped == path && *was != FileStamp::of(path))
    }

    /// The lock is both an input and an output: our own writing of it is no reason to build again.
    pub fn restamp_lock(&mut self, built: &BuiltSheet) {
        let Some(lock) = built.sheet.lock() else { return };
        let now = FileStamp::of(&built.lock_path);
        if DISK.read_text(&built.lock_path).is_ok_and(|old| old.text == lock.to_string()) {
            for (_, stamp) in self.stamps.iter_mut().filter(|(path, _)| *path == built.lock_path) {
                *stamp = now;
            }
        }
    }
}

/// Each comes with its level, which is 1 for those right in `folder`.
fn folders_below(folder: &Path, levels: usize) -> impl Iterator<Item = (PathBuf, usize)> {
    let walk = WalkDir::new(name::openable(folder)).follow_links(true).min_depth(1).max_depth(levels);
    let shown = walk.sort_by_file_name().into_iter().filter_entry(move |entry| {
        let is_first_art = levels == LEVELS_WITHOUT_A_SHEET && any_rank_of(entry.path()).is_some();
        (entry.file_type().is_dir() || is_first_art) && !name::is_hidden(entry.file_name())
    });
    shown.flatten().map(|entry| (name::tidy(entry.path()), entry.depth()))
}

/// `trees` are real paths, and are watched with all that is in them. A missing one of `others` is watched from above.
fn folders_to_watch(trees: BTreeSet<PathBuf>, others: &[&Path]) -> WatchedFolders {
    let mut folders = WatchedFolders::new();
    let is_covered =
        |folders: &WatchedFolders, path: &Path| path.ancestors().any(|above| folders.get(above) == Some(&true));
    // In this order, a tree comes before the trees in it.
    for tree in trees {
        if tree.is_dir() && !is_covered(&folders, &tree) {
            folders.insert(tree, true);
        }
    }
    for other in others.iter().map(|other| real_path(other)) {
        if let Some(existing) = other.ancestors().find(|folder| folder.is_dir())
            && !is_covered(&folders, existing)
        {
            folders.insert(existing.to_owned(), false);
        }
    }
    folders
}

fn link_target(link: &Path) -> PathBuf {
    link.canonicalize().unwrap_or_else(|_| link.with_file_name("").join(link.read_link().unwrap_or_default()))
}
