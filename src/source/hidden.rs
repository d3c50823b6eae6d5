//! Finds files that another file of the same name hides, such as `hero.aseprite` behind `hero.png`.

use super::{FileUses, ImageRequest, Loader};
use crate::diagnostic::Report;
use crate::ids::FileId;
use crate::spec::LayerChoice;

#[derive(Debug)]
pub struct HiddenFile {
    pub file: FileId,
    /// The file that is used in its place.
    pub behind: FileId,
    /// Whether it has other pixels, and the spec did not choose between the two by extension.
    pub is_mistake: bool,
}

/// `loader` is not the sheet's own, because a hidden file that is damaged does not stop the build.
pub fn find_hidden(usage: &FileUses, mut loader: Loader<'_>) -> Vec<HiddenFile> {
    let (sources, layers) = (loader.sources, LayerChoice::visible());
    let (mut hidden, mut requests) = (Vec::new(), Vec::new());
    for behind in usage.used() {
        for &file in sources.named_like(sources.files[behind].stem()) {
            if sources.files[file].rank > sources.files[behind].rank && !sources.files[file].is_opt_in() {
                hidden.push(HiddenFile { file, behind, is_mistake: false });
                requests.extend([behind, file].map(|file| ImageRequest { file, layers, frame: None, by_glob: true }));
            }
        }
    }
    let _ = loader.load(requests, &mut Report::default());
    let pixels = |file: FileId| {
        let image = loader.get(file, layers)?;
        Some(image.frames.iter().map(|frame| frame.fingerprint).collect::<Vec<_>>())
    };
    for HiddenFile { file, behind, is_mistake } in &mut hidden {
        *is_mistake = usage[*behind].is_found_by_stem && pixels(*behind) != pixels(*file);
    }
    hidden
}
