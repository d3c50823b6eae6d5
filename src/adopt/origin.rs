//! Finds what a painted image was when bakesheet wrote it. The sheet may have been packed again since: in another branch,
//! or while an editor had the image open.

use crate::atlas::Atlas;
use crate::build::{BuiltSheet, Previous};
use crate::fingerprint::{Examined, Fingerprint, examine};
use crate::fs::Files;
use crate::git::{CommitFiles, Repository};
use crate::project::ProjectSheet;

pub(super) struct Origin {
    /// `None` if it cannot be read, or has two sides.
    pub atlas: Option<Atlas>,
    /// Those that the atlas records for the image.
    pub fingerprints: Vec<Fingerprint>,
    /// The one that the image carries. An editor may have dropped it, or kept it through an earlier `adopt`.
    pub stamp: Option<Fingerprint>,
    /// Those of the last commit's image, which is the likeliest older one.
    pub in_head: Vec<Fingerprint>,
}

impl Origin {
    /// `file` is the image's name in the atlas. Paint that is committed goes with the atlas of its commit.
    pub fn of(file: &str, bytes: &[u8], sheet: &ProjectSheet, built: &BuiltSheet, files: &dyn Files) -> Self {
        let path = built.path(file);
        let repository = path.parent().and_then(|folder| Repository::of_folder(folder).ok());
        let in_commit = |commit: &str| {
            let files = CommitFiles::of(repository.clone()?, commit).ok()?;
            let origin = Self::in_files(file, &Previous::of_sheet(&sheet.spec.settings, &files), built, &files);
            (origin.atlas.is_some() && !origin.fingerprints.is_empty()).then_some(origin)
        };
        let first = repository.as_ref().and_then(|git| git.first_commit_with(&git.path_to(&path)?, bytes).ok()?);
        let committed = first.and_then(|commit| in_commit(&commit));
        Self {
            stamp: if let Examined::Readable(found) = examine(bytes) { found.stamp } else { None },
            in_head: in_commit("HEAD").filter(|_| committed.is_none()).map_or(Vec::new(), |head| head.fingerprints),
            ..committed.unwrap_or_else(|| Self::in_files(file, &built.previous, built, files))
        }
    }

    fn in_files(file: &str, previous: &Previous, built: &BuiltSheet, files: &dyn Files) -> Self {
        let atlas = previous.atlas.as_ref().map_or_else(|| built.atlas_path(), |atlas| built.path(atlas));
        let mut sides = Atlas::read_sides(&atlas, files);
        let fingerprints = previous.journal.files.get(file).cloned().unwrap_or_default();
        Self { atlas: sides.pop().filter(|_| sides.is_empty()), fingerprints, stamp: None, in_head: Vec::new() }
    }
}
