//! Looks at the disk for one run.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::syntax::name;

/// A folder's file names, by what they are to a system that ignores case.
type Listing = FxHashMap<String, Vec<String>>;

/// Lists each folder once, since thousands of projects may share one.
#[derive(Debug, Default)]
pub struct Disk {
    listings: Mutex<FxHashMap<PathBuf, Listing>>,
}

impl Disk {
    /// The names in `folder` that are `wanted` if case is ignored, sorted.
    pub fn names_like(&self, folder: &Path, wanted: &str) -> Vec<String> {
        let mut listings = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        let listing = listings.entry(folder.to_owned()).or_insert_with(|| list(folder));
        let mut names = listing.get(&name::folded(wanted)).cloned().unwrap_or_default();
        names.sort();
        names
    }
}

fn list(folder: &Path) -> Listing {
    let mut listing = Listing::default();
    for entry in std::fs::read_dir(name::openable(folder)).into_iter().flatten().flatten() {
        if let Ok(found) = entry.file_name().into_string() {
            listing.entry(name::folded(&found)).or_default().push(found);
        }
    }
    listing
}
