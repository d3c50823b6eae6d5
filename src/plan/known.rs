//! What one run knows of files, over all its projects: which it reads, which it writes, and which its atlases list.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::rule::Listing;
use crate::atlas::names;
use crate::build::{ArtFolders, BuiltSheet, SheetScan};
use crate::cache::{Cache, key_of};
use crate::fs::Files;
use crate::parallel;
use crate::project::ProjectSheet;
use crate::source::{SourceFile, SourceIndex};
use crate::spec::{Entry, PALETTE_FILE, SheetImage};
use crate::syntax::name;

/// Two paths have the same key if they are one file on a system that ignores case.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct FileKey {
    pub real_folder: Arc<Path>,
    pub folded_name: String,
}

/// Who writes a file.
#[derive(Clone)]
pub(super) struct Claim {
    /// Its path from `out`.
    pub file: String,
    /// The spec or the plain folder.
    pub origin: Arc<Path>,
    pub sheet: Arc<str>,
}

pub struct KnownFiles {
    pub(super) files: Arc<dyn Files>,
    /// Each is looked up once, since thousands of files may share it.
    real_folders: Cache<Arc<Path>>,
    /// They are never replaced or removed.
    inputs: FxHashSet<FileKey>,
    /// Images with a page's name that a glob would otherwise read. One that bakesheet did not write is an input.
    pub(super) named_like_pages: FxHashSet<FileKey>,
    /// The images under `source` that are no outputs, whether a frame reads them or not. They are never removed.
    art: Vec<Arc<SourceIndex>>,
    /// Sheets that share a scan add its images once.
    scans: FxHashSet<(PathBuf, u128)>,
    unbuilt_scans: FxHashSet<(PathBuf, u128)>,
    art_folders: FxHashMap<PathBuf, Arc<ArtFolders>>,
    /// The entries of the sheets that read each real `source`.
    entries: FxHashMap<PathBuf, Vec<Arc<[Entry]>>>,
    pub(super) outputs: FxHashMap<FileKey, Claim>,
    /// The folders that those need under `out`, with their paths there.
    pub(super) output_folders: FxHashMap<FileKey, String>,
    pub(super) listings: FxHashMap<FileKey, Listing>,
}

impl KnownFiles {
    pub fn new(files: Arc<dyn Files>) -> Self {
        Self {
            files,
            real_folders: Cache::persistent(),
            inputs: FxHashSet::default(),
            named_like_pages: FxHashSet::default(),
            art: Vec::new(),
            scans: FxHashSet::default(),
            unbuilt_scans: FxHashSet::default(),
            art_folders: FxHashMap::default(),
            entries: FxHashMap::default(),
            outputs: FxHashMap::default(),
            output_folders: FxHashMap::default(),
            listings: FxHashMap::default(),
        }
    }

    /// For a link, its target is an input too.
    pub fn add_input(&mut self, path: &Path) {
        self.inputs.extend([self.key(path), self.key(&self.files.real_path(path))]);
    }

    /// The spec and the files that it names, and those that a later run would read.
    pub fn add_spec_inputs(&mut self, sheet: &ProjectSheet) {
        for input in sheet.inputs() {
            if !self.inputs.contains(&self.key(input)) {
                self.add_input(input);
            }
        }
        self.inputs.insert(self.key(&sheet.lock_path()));
        if sheet.spec.settings.palette.is_none() {
            self.inputs.insert(self.key(&sheet.spec.path.clone().unwrap_or_default().with_file_name(PALETTE_FILE)));
        }
    }

    /// The art that a sheet has read, and what its old atlas lists.
    pub fn add_built(&mut self, sheet: &ProjectSheet, built: &BuiltSheet) {
        self.add_art(sheet, built);
        self.add_listings(built);
    }

    pub fn add_art(&mut self, sheet: &ProjectSheet, built: &BuiltSheet) {
        let art = &built.sheet.art;
        let keys = parallel::map(art.usage.used(), |file| keys_of(&art.sources.files[file]));
        self.inputs.reserve(keys.len());
        self.inputs.extend(keys.into_iter().flatten());
        self.add_scan(sheet, &art.sources, &built.art_folders);
    }

    /// For a sheet that this run does not build. It may read any of its images, and it keeps all its files.
    pub fn add_unbuilt(&mut self, sheet: &ProjectSheet, scan: &SheetScan) {
        if let Ok(sources) = &scan.sources
            && self.unbuilt_scans.insert(scan_of(sheet))
        {
            for file in sources.files.iter().filter(|file| !file.is_output) {
                self.inputs.extend(keys_of(file));
            }
            self.add_scan(sheet, sources, &scan.art_folders);
        }
        let paths = sheet.paths();
        let base_image =
            (sheet.spec.settings.image == SheetImage::Written).then(|| names::file(&paths.sheet, 0, None, "png"));
        self.keep_outputs(sheet, scan.previous.listed().chain([&paths.atlas]).chain(&base_image));
    }

    /// Nothing else may take the place of these files of a sheet. A clash among them is no fault of this run.
    pub fn keep_outputs<'f>(&mut self, sheet: &ProjectSheet, files: impl Iterator<Item = &'f String>) {
        let mut claim = Claim::of(sheet);
        for file in files {
            claim.file = sheet.paths().seen_from_out(file);
            self.outputs.entry(self.key(&sheet.paths().path(file))).or_insert_with(|| claim.clone());
        }
    }

    fn add_scan(&mut self, sheet: &ProjectSheet, sources: &Arc<SourceIndex>, folders: &Arc<ArtFolders>) {
        for file in sources.candidates_of(&sheet.spec.entries).into_iter().filter(|file| file.is_output) {
            // Beside a file of the same stem, it is only an old export of that file.
            let is_alone = sources.named_like(file.stem()).len() == 1;
            if is_alone && sheet.spec.entries.iter().any(|entry| entry.has_glob_for(&file.relative)) {
                self.named_like_pages.extend(keys_of(file));
            }
        }
        let source = self.real_folder(&sheet.spec.settings.source).to_path_buf();
        self.entries.entry(source).or_default().push(Arc::clone(&sheet.spec.entries));
        if self.scans.insert(scan_of(sheet)) {
            self.art.push(Arc::clone(sources));
            self.art_folders.insert(sheet.origin().to_owned(), Arc::clone(folders));
        }
    }

    fn add_listings(&mut self, built: &BuiltSheet) {
        for atlas in built.gone.iter() {
            for (file, fingerprint) in &atlas.record.fingerprints {
                self.listings.entry(self.key(&atlas.path_of(file))).or_default().fingerprints.push(*fingerprint);
            }
        }
        let previous = &built.previous;
        for (file, fingerprints) in &previous.journal.files {
            let listing = self.listings.entry(self.key(&built.path(file))).or_default();
            listing.fingerprints.extend(fingerprints);
            listing.is_unproven |= previous.unproven.contains(file);
            listing.is_in_conflict |= previous.is_conflicted;
        }
    }

    pub fn is_input(&self, path: &Path) -> bool {
        self.inputs.contains(&self.key(path))
    }

    pub(super) fn art_keys(&self) -> FxHashSet<FileKey> {
        let images = self.art.iter().flat_map(|sources| &sources.files).filter(|file| !file.is_output);
        images.flat_map(keys_of).collect()
    }

    /// Whether some project's scan would find an image at this path.
    pub(super) fn is_among_art(&self, path: &Path) -> bool {
        self.art_folders.values().any(|folders| folders.holding(&self.real_path(path)).next().is_some())
    }

    /// Whether some glob would make a frame of an image at this path.
    pub(super) fn would_be_packed(&self, path: &Path) -> bool {
        let real = self.real_path(path);
        self.art_folders.values().flat_map(|folders| folders.holding(&real)).any(|(source, path)| {
            self.entries.get(source).into_iter().flatten().flat_map(|all| &**all).any(|entry| entry.has_glob_for(&path))
        })
    }

    pub(super) fn key(&self, path: &Path) -> FileKey {
        let real_folder = self.real_folder(path.parent().unwrap_or(path));
        FileKey { real_folder, folded_name: name::folded(&name::of_file(path)) }
    }

    pub(super) fn real_folder(&self, folder: &Path) -> Arc<Path> {
        self.real_folders.get_or(|| key_of(&folder.as_os_str()), || self.files.real_path(folder).into())
    }

    /// With the links among its folders resolved.
    pub(super) fn real_path(&self, path: &Path) -> PathBuf {
        self.real_folder(path.parent().unwrap_or(path)).join(path.file_name().unwrap_or_default())
    }
}

impl Claim {
    pub(super) fn of(sheet: &ProjectSheet) -> Self {
        Self { file: String::new(), origin: sheet.origin().into(), sheet: sheet.name().into() }
    }
}

fn scan_of(sheet: &ProjectSheet) -> (PathBuf, u128) {
    (sheet.origin().to_owned(), SourceIndex::scan_key(&sheet.spec))
}

/// The file's own, and that of its target if it is a link.
fn keys_of(file: &SourceFile) -> impl Iterator<Item = FileKey> + use<> {
    let key = |real_folder, path: &Path| FileKey { real_folder, folded_name: name::folded(&name::of_file(path)) };
    let target = file.link_target.as_ref().and_then(|target| Some(key(target.parent()?.into(), target)));
    [key(Arc::clone(&file.real_folder), &file.path)].into_iter().chain(target)
}
