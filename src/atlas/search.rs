//! Finds the atlases that earlier runs wrote, where no sheet of today has its own.

use std::path::{Path, PathBuf};

use super::AtlasRecord;
use crate::diagnostic::words;
use crate::fingerprint::Fingerprint;
use crate::fs::Files;
use crate::limits;
use crate::parallel;
use crate::syntax::dotted::belongs_to_a_tool;
use crate::syntax::{name, text};

/// An atlas of ours under the name that it was written with. A copy is none.
#[derive(Debug)]
pub struct FoundAtlas {
    pub path: PathBuf,
    /// The folder in or under which it was found.
    pub searched: PathBuf,
    pub fingerprint: Fingerprint,
    pub record: AtlasRecord,
}

impl FoundAtlas {
    pub fn read(path: &Path, files: &dyn Files) -> Option<Self> {
        let bytes = files.read(path, 4 * limits::TEXT_BYTES).ok()?;
        let record = AtlasRecord::salvage(&bytes);
        record.own_name().filter(|own| *own == name::of_file(path))?;
        let fingerprint = Fingerprint::of_text(&text::decode(&bytes).ok()?);
        Some(Self { path: name::tidy(path), searched: name::tidy(path.parent()?), fingerprint, record })
    }

    /// Those down to `depth` whose paths from `folder` are meant, sorted. Depth 1 is right in the folder.
    pub fn search(folder: &Path, depth: usize, is_meant: &dyn Fn(&str) -> bool, files: &dyn Files) -> Vec<Self> {
        let root = name::openable(folder);
        let under = |path: &Path| name::nfc(words::slashed(path.strip_prefix(root).unwrap_or(path)));
        let mut is_skipped = |path: &Path| {
            let own = name::of_file(path);
            belongs_to_a_tool(&own) || own == "node_modules" || under(path).split('/').count() > depth
        };
        let found = files.walk(root, &mut is_skipped).into_iter().flatten().map(|found| found.path);
        let mut paths: Vec<PathBuf> = found.filter(|path| is_meant(&under(path))).collect();
        paths.sort();
        let read = |path: &PathBuf| Some(Self { searched: folder.to_owned(), ..Self::read(path, files)? });
        parallel::map(&paths, read).into_iter().flatten().collect()
    }

    /// The path of a file that it names.
    pub fn path_of(&self, file: &str) -> PathBuf {
        name::followed(self.path.parent().unwrap_or(&self.path), file)
    }
}
