//! Finds files that are hidden by another of the same name, yet hold other pixels.

use super::Studio;
use crate::diagnostic::Report;
use crate::progress::Progress;
use crate::source::loader::{Loader, Need};
use crate::spec::LayerChoice;

/// The file that is used, and one that differs from it only in extension and in its pixels.
pub type Shadow = (usize, usize);

impl Studio<'_> {
    /// An export beside its master is common, so a hidden file never counts as unused.
    pub(super) fn find_shadows(&mut self) -> Vec<Shadow> {
        let files = &self.sources.files;
        let twins = |used: usize| {
            let alike = self.sources.named_like(files[used].stem()).iter().copied();
            alike.filter(move |&other| files[other].rank > files[used].rank).map(move |other| (used, other))
        };
        let pairs: Vec<Shadow> = (0..files.len()).filter(|&file| files[file].is_used).flat_map(twins).collect();

        // Apart from the sheet's own art, because a hidden file that is damaged does not stop the build.
        let (layers, progress) = (LayerChoice::visible(), Progress::default());
        let mut library = Loader::new(self.library.memory, &progress);
        let needs = pairs.iter().flat_map(|pair| [pair.0, pair.1]).map(|file| Need {
            file,
            layers,
            frame: None,
            by_glob: true,
        });
        let _ = library.load(needs.collect(), &self.sources, &mut Report::default());
        let pixels = |file: usize| {
            library
                .get(file, layers)
                .map(|footage| footage.frames.iter().map(|frame| frame.fingerprint).collect::<Vec<_>>())
        };
        let differing = pairs
            .iter()
            .copied()
            .filter(|&(used, hidden)| files[used].is_found_by_stem && pixels(used) != pixels(hidden))
            .collect();
        pairs.iter().for_each(|pair| self.sources.files[pair.1].is_used = true);
        differing
    }
}
