//! What earlier runs wrote for a sheet, as its old atlas tells, and the journal of a run that was killed.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::atlas::{AtlasRecord, FoundAtlas, PageStorage, names};
use crate::cache::{Cache, key_of};
use crate::codec::file::any_rank_of;
use crate::diagnostic::{Report, SourceText};
use crate::fingerprint::{Examined, Fingerprint, examine};
use crate::fs::Files;
use crate::spec::{OutputPaths, Settings, SheetImage, SpecFolder};
use crate::syntax::{json, name, text};

/// Starts the name of every file that exists only while a run writes.
pub const STAGED_PREFIX: &str = ".bakesheet-staged-";

#[derive(Debug, Default)]
pub struct Previous {
    /// The name of the sheet's old atlas. It differs from the new one's if the spec's `atlas` has changed.
    pub atlas: Option<String>,
    /// Whether the file with the new atlas's name is an atlas of ours, even a damaged one.
    pub has_atlas_in_place: bool,
    /// The atlas is lost or damaged, but the base image shows that the sheet was written here.
    pub has_lost_atlas: bool,
    pub is_conflicted: bool,
    pub storage: Option<PageStorage>,
    /// The files of an atlas that has no fingerprints at all.
    pub unproven: BTreeSet<String>,
    pub journal: Journal,
    pub journal_path: PathBuf,
    /// Whether a killed run has left its journal.
    pub was_killed: bool,
}

/// What is known of a sheet's files. A run saves this, with its new files added, before it changes any. So after a kill,
/// each file is known by its fingerprint, whether it is old or new.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Journal {
    /// By their names in the atlas, each with the fingerprints that it is known to have had.
    pub files: BTreeMap<String, Vec<Fingerprint>>,
    /// Images under `source` that are no frames.
    pub not_art: BTreeSet<String>,
    /// Folders outside `out` in which files may be staged.
    pub folders: BTreeSet<String>,
}

impl Journal {
    pub const ENDING: &str = ".journal";

    pub fn add(&mut self, file: &str, fingerprint: Option<Fingerprint>) {
        let known = self.files.entry(file.to_owned()).or_default();
        known.extend(fingerprint.filter(|fingerprint| !known.contains(fingerprint)));
    }
}

impl Previous {
    /// For a sheet with its atlas right in `out`.
    pub fn read(out: &Path, sheet: &str, atlas_name: &str, files: &dyn Files) -> Self {
        let paths = OutputPaths::new(out, sheet, &SpecFolder::new(out, files)).with_atlas(atlas_name, sheet);
        Self::of(&paths, SheetImage::Written, &FormerAtlases::new(files))
    }

    pub fn of_sheet(settings: &Settings, files: &dyn Files) -> Self {
        Self::of(&settings.paths, settings.image, &FormerAtlases::new(files))
    }

    pub(super) fn of(paths: &OutputPaths, image: SheetImage, former: &FormerAtlases<'_>) -> Self {
        let files = former.files;
        let id = xxh3_64(paths.seen_from_out(&paths.sheet).as_bytes());
        let journal_path = paths.out().join(format!("{STAGED_PREFIX}{id:016x}{}", Journal::ENDING));
        let left = files.read_bytes(&journal_path).ok();
        let was_killed = left.is_some();
        let mut journal: Journal = left.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();

        let base_image = names::file(&paths.sheet, 0, None, "png");
        let base = LazyCell::new(|| files.read_bytes(&paths.path(&base_image)).ok().map(|old| examine(&old)));
        let base_vouches = || base.is_some_and(Examined::vouches_for_itself);
        let in_place = files.read_bytes(&paths.atlas_path()).unwrap_or_default();
        let mut record = AtlasRecord::salvage(&in_place);
        let is_ours_in_place = record.is_ours;
        let mut atlas = is_ours_in_place.then(|| paths.atlas.clone());
        if record.base_image.as_ref() != Some(&base_image) {
            let may_be_renamed = image != SheetImage::Written || base.is_some();
            if let Some(found) = former.of_sheet(paths, may_be_renamed, base_vouches()) {
                let file = paths.name_of_path(&found.path);
                journal.add(&file, Some(found.fingerprint));
                atlas = Some(file);
                record = found.record.renamed(|file| paths.name_of_path(&found.path_of(file)));
            } else if record.own_name().is_some_and(|own| name::folded(&own) != name::folded(&paths.atlas)) {
                // A copy of another sheet's atlas says nothing of this sheet's files.
                record = AtlasRecord::default();
            }
        }
        for file in &record.files {
            journal.add(file, None);
        }
        for (file, fingerprint) in &record.fingerprints {
            journal.add(file, Some(*fingerprint));
        }
        journal.not_art.extend(record.not_art);
        // An edited atlas must not lead out of the project.
        journal.files.retain(|file, _| paths.allows(file));

        let has_lost_atlas = atlas.is_none() && base_vouches() && !is_json(&in_place);
        Self {
            atlas,
            has_atlas_in_place: is_ours_in_place || has_lost_atlas,
            has_lost_atlas,
            is_conflicted: record.is_conflicted,
            storage: record.storage,
            unproven: record.unproven.into_iter().collect(),
            journal,
            journal_path,
            was_killed,
        }
    }

    /// The names of the files that earlier runs wrote, apart from the atlas. Sorted.
    pub fn listed(&self) -> impl Iterator<Item = &String> {
        self.journal.files.keys()
    }

    pub fn lists(&self, file: &str) -> bool {
        self.journal.files.contains_key(file)
    }
}

/// Finds a sheet's atlas where it was before `atlas` changed. Each folder is read once, since many sheets may share it.
pub(super) struct FormerAtlases<'a> {
    files: &'a dyn Files,
    /// For a folder and a depth: the atlases there, by the real paths of their base images.
    searched: Cache<Arc<FxHashMap<PathBuf, Arc<FoundAtlas>>>>,
}

impl<'a> FormerAtlases<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, searched: Cache::persistent() }
    }

    /// A new sheet must not cause a search, and only one that was surely written has the whole project searched.
    fn of_sheet(&self, paths: &OutputPaths, may_be_renamed: bool, was_written: bool) -> Option<Arc<FoundAtlas>> {
        let base_image = paths.path(&names::file(&paths.sheet, 0, None, "png"));
        let real = LazyCell::new(|| self.files.real_path(&base_image));
        let usual = names::atlas(&paths.sheet);
        let usual = (usual != paths.atlas).then(|| FoundAtlas::read(&paths.path(&usual), self.files)).flatten();
        if let Some(usual) = usual.filter(|usual| self.base_image_of(usual).as_ref() == Some(&real)) {
            return Some(Arc::new(usual));
        }
        let atlas = paths.atlas_path();
        let near = [base_image.parent(), atlas.parent(), Some(paths.out())].into_iter().flatten();
        let near = near.filter(|_| may_be_renamed).map(|folder| (folder, 1));
        let far = [paths.out(), paths.spec_folder()].into_iter().filter(|_| was_written);
        let mut places = near.chain(far.map(|folder| (folder, usize::MAX)));
        places.find_map(|(folder, depth)| self.search(folder, depth).get(&*real).cloned())
    }

    fn search(&self, folder: &Path, depth: usize) -> Arc<FxHashMap<PathBuf, Arc<FoundAtlas>>> {
        let is_meant = |file: &str| file.ends_with(".json") || depth == 1 && any_rank_of(file.as_ref()).is_none();
        let by_base_image = |found: FoundAtlas| Some((self.base_image_of(&found)?, Arc::new(found)));
        let search = || FoundAtlas::search(folder, depth, &is_meant, self.files).into_iter().rev();
        self.searched.get_or(|| key_of(&(folder, depth)), || Arc::new(search().filter_map(by_base_image).collect()))
    }

    fn base_image_of(&self, atlas: &FoundAtlas) -> Option<PathBuf> {
        Some(self.files.real_path(&atlas.path_of(atlas.record.base_image.as_ref()?)))
    }
}

/// Comments and trailing commas are allowed.
fn is_json(bytes: &[u8]) -> bool {
    let text = text::decode(bytes).unwrap_or_default();
    json::parse(&SourceText::new(Path::new(""), text), &mut Report::default()).is_ok()
}
