//! Compares two sheets exactly, by frame name.

mod frames;
mod snapshot;

pub use frames::Repaint;
pub use snapshot::Snapshot;

use crate::diagnostic::Diagnostic;

/// What differs between two sheets. Lists are in the new atlas's order, or the old one's for what is gone.
#[derive(Debug, Default)]
pub struct Diff {
    pub added: Vec<String>,
    pub removed: Vec<String>,
    /// The same pixels in a new place.
    pub moved: Vec<String>,
    /// Other pixels on the base sheet.
    pub repainted: Vec<Repaint>,
}

impl Diff {
    pub fn between(old: &Snapshot<'_>, new: &Snapshot<'_>) -> Result<Self, Diagnostic> {
        let missing_from = |from: &Snapshot<'_>, other: &Snapshot<'_>| {
            from.atlas.frames.keys().filter(|name| !other.atlas.frames.contains_key(*name)).cloned().collect()
        };
        let pairs = frames::pairs(&old.atlas, &new.atlas);
        let (repainted, same) = frames::compare(&pairs, old, new, None)?;
        let moved = same.iter().filter(|pair| pair.has_moved()).map(|pair| pair.name.to_owned()).collect();
        Ok(Self { added: missing_from(new, old), removed: missing_from(old, new), moved, repainted })
    }
}
