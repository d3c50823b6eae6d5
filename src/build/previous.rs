//! What earlier runs wrote for a sheet, as its old atlas tells, and the journal of a run that was killed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::atlas::{AtlasRecord, PageStorage, names};
use crate::codec::file::is_image;
use crate::diagnostic::{Report, SourceText};
use crate::fingerprint::{Fingerprint, examine};
use crate::fs::Files;
use crate::limits;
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
    /// By their paths under `out`, each with the fingerprints that it is known to have had.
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
    pub fn read(out: &Path, sheet: &str, atlas_name: &str, files: &dyn Files) -> Self {
        let journal_path = out.join(format!("{STAGED_PREFIX}{:016x}{}", xxh3_64(sheet.as_bytes()), Journal::ENDING));
        let left = files.read_bytes(&journal_path).ok();
        let was_killed = left.is_some();
        let mut journal: Journal = left.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();

        let base_image = names::file(sheet, 0, None, "png");
        let in_place = files.read_bytes(&out.join(atlas_name)).unwrap_or_default();
        let mut record = AtlasRecord::salvage(&in_place);
        let is_ours_in_place = record.is_ours;
        let mut atlas = is_ours_in_place.then(|| atlas_name.to_owned());
        if record.base_image.as_ref() != Some(&base_image) {
            if let Some((file, fingerprint, former)) = find_former_atlas(out, sheet, &base_image, files) {
                journal.add(&file, Some(fingerprint));
                (atlas, record) = (Some(file), former);
            } else if record.own_name().is_some_and(|own| name::folded(&own) != name::folded(atlas_name)) {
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
        // An edited atlas must not lead out of `out`.
        journal.files.retain(|file, _| name::path_fault(file).is_none());

        let base_vouches =
            || files.read_bytes(&out.join(&base_image)).is_ok_and(|old| examine(&old).vouches_for_itself());
        let has_lost_atlas = atlas.is_none() && !is_json(&in_place) && base_vouches();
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

    /// The paths under `out` that earlier runs wrote, apart from the atlas. Sorted.
    pub fn listed(&self) -> impl Iterator<Item = &String> {
        self.journal.files.keys()
    }

    pub fn lists(&self, file: &str) -> bool {
        self.journal.files.contains_key(file)
    }
}

/// The sheet's atlas under the name that it had before `atlas` changed. A copy of an atlas does not count.
fn find_former_atlas(
    out: &Path,
    sheet: &str,
    base_image: &str,
    files: &dyn Files,
) -> Option<(String, Fingerprint, AtlasRecord)> {
    // A new sheet must not read every file in a folder that hundreds of others share.
    let candidates = if files.has(&out.join(base_image)) { files.names_in(out) } else { vec![names::atlas(sheet)] };
    for file in candidates.into_iter().filter(|file| !is_image(file.as_ref()) && name::check_file(file).is_ok()) {
        let bytes = files.read(&out.join(&file), 4 * limits::TEXT_BYTES).unwrap_or_default();
        let record = AtlasRecord::salvage(&bytes);
        if record.base_image.as_deref() == Some(base_image) && record.own_name().as_ref() == Some(&file) {
            return Some((file, Fingerprint::of_text(&text::decode(&bytes).ok()?), record));
        }
    }
    None
}

/// Comments and trailing commas are allowed.
fn is_json(bytes: &[u8]) -> bool {
    let text = text::decode(bytes).unwrap_or_default();
    json::parse(&SourceText::new(Path::new(""), text), &mut Report::default()).is_ok()
}
