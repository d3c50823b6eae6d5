//! Finds what a painted image was when bakesheet wrote it. The sheet may have been packed again since: in another branch,
//! or while an editor had the image open.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use crate::atlas::Atlas;
use crate::build::{BuiltSheet, Previous};
use crate::cache::{Cache, key_of};
use crate::fingerprint::{Examined, Fingerprint, examine};
use crate::fs::Files;
use crate::git::{CommitFiles, Repository};
use crate::project::ProjectSheet;

pub(super) struct Origin {
    /// `None` if it cannot be read, or has two sides.
    pub atlas: Option<Arc<Atlas>>,
    /// Those that the atlas records for the image.
    pub fingerprints: Vec<Fingerprint>,
    /// The one that the image carries. An editor may have dropped it, or kept it through an earlier `adopt`.
    pub stamp: Option<Fingerprint>,
    /// Those of the last commit's image, which is the likeliest older one.
    pub in_head: Vec<Fingerprint>,
}

/// For the images of one sheet. Each version of its atlas is read once, since thousands of loose frames may share it.
pub(super) struct Origins<'a> {
    sheet: &'a ProjectSheet,
    built: &'a BuiltSheet,
    files: &'a dyn Files,
    on_disk: OnceCell<Arc<StoredSheet>>,
    in_commits: Cache<Option<Arc<StoredSheet>>>,
}

/// A sheet as the disk or a commit has it.
struct StoredSheet {
    atlas: Option<Arc<Atlas>>,
    /// By the files' names in the atlas.
    fingerprints: BTreeMap<String, Vec<Fingerprint>>,
}

impl<'a> Origins<'a> {
    pub fn new(sheet: &'a ProjectSheet, built: &'a BuiltSheet, files: &'a dyn Files) -> Self {
        Self { sheet, built, files, on_disk: OnceCell::new(), in_commits: Cache::persistent() }
    }

    /// `file` is the image's name in the atlas. Paint that is committed goes with the atlas of its commit.
    pub fn of(&self, file: &str, bytes: &[u8]) -> Origin {
        let path = self.built.path(file);
        let repository = path.parent().and_then(|folder| Repository::of_folder(folder).ok());
        let recorded = |stored: &StoredSheet| stored.fingerprints.get(file).cloned().unwrap_or_default();
        let in_commit = |commit: &str| {
            let stored = self.in_commit(repository.as_ref()?, commit)?;
            (stored.atlas.is_some() && !recorded(&stored).is_empty()).then_some(stored)
        };
        let first = repository.as_ref().and_then(|git| git.first_commit_with(&git.path_to(&path)?, bytes).ok()?);
        let (stored, head) = match first.and_then(|commit| in_commit(&commit)) {
            Some(committed) => (committed, None),
            None => {
                let on_disk = self.on_disk.get_or_init(|| self.read(&self.built.previous, self.files));
                (Arc::clone(on_disk), in_commit("HEAD"))
            }
        };
        Origin {
            atlas: stored.atlas.clone(),
            fingerprints: recorded(&stored),
            stamp: if let Examined::Readable(found) = examine(bytes) { found.stamp } else { None },
            in_head: head.map_or(Vec::new(), |head| recorded(&head)),
        }
    }

    fn in_commit(&self, repository: &Repository, commit: &str) -> Option<Arc<StoredSheet>> {
        let read = || {
            let files = CommitFiles::of(repository.clone(), commit).ok()?;
            Some(self.read(&Previous::of_sheet(&self.sheet.spec.settings, &files), &files))
        };
        self.in_commits.get_or(|| key_of(&(repository.top(), commit)), read)
    }

    fn read(&self, previous: &Previous, files: &dyn Files) -> Arc<StoredSheet> {
        let path = previous.atlas.as_ref().map_or_else(|| self.built.atlas_path(), |atlas| self.built.path(atlas));
        let mut sides = Atlas::read_sides(&path, files);
        let atlas = sides.pop().filter(|_| sides.is_empty()).map(Arc::new);
        Arc::new(StoredSheet { atlas, fingerprints: previous.journal.files.clone() })
    }
}
