//! Finds files that another file of the same name hides, such as `hero.aseprite` behind `hero.png`.

use rustc_hash::FxHashSet;

use super::loader::SourceImage;
use super::{FileUses, ImageRequest, Loader};
use crate::codec::file::is_working_file;
use crate::diagnostic::Report;
use crate::ids::FileId;
use crate::raster::{Image, Size, SparseImage};
use crate::spec::LayerChoice;

#[derive(Debug)]
pub struct HiddenFile {
    pub file: FileId,
    /// The file that is used in its place.
    pub behind: FileId,
    /// `None` if the two show the same, or if the spec chose between them by extension.
    pub difference: Option<Difference>,
}

/// How the file that is used differs from the one that it hides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Difference {
    /// It has all the hidden file's frames, side by side.
    IsItsSheet,
    /// The hidden file has this many frames of this size, and the other has not.
    Shape(usize, Size),
    Pixels,
    /// The hidden file is damaged.
    Unknown,
}

/// `loader` is not the sheet's own, because a hidden file that is damaged does not stop the build.
pub fn find_hidden(usage: &mut FileUses, mut loader: Loader<'_>) -> Vec<HiddenFile> {
    let sources = loader.sources;
    let layers = LayerChoice::visible();
    let mut hidden = Vec::new();
    let mut requests = Vec::new();
    for behind in usage.used() {
        for &file in sources.named_like(sources.files[behind].stem()) {
            // Its export is not a stray file, and is expected to fall behind.
            if is_working_file(sources.path(behind)) && !is_working_file(sources.path(file)) {
                usage[file].is_hidden = true;
            } else if sources.files[file].rank > sources.files[behind].rank && !sources.files[file].is_opt_in() {
                usage[file].is_hidden = true;
                hidden.push(HiddenFile { file, behind, difference: None });
                if usage[behind].is_found_by_stem {
                    let request = |file| ImageRequest { file, layers, frame: None, by_glob: true };
                    requests.extend([behind, file].map(request));
                }
            }
        }
    }
    let _ = loader.load(requests, &mut Report::default());
    for found in hidden.iter_mut().filter(|found| usage[found.behind].is_found_by_stem) {
        found.difference = match (loader.get(found.behind, layers), loader.get(found.file, layers)) {
            (Some(used), Some(hidden)) => difference(used, hidden),
            _ => Some(Difference::Unknown),
        };
    }
    hidden
}

fn difference(used: &SourceImage, hidden: &SourceImage) -> Option<Difference> {
    if used.size() == hidden.size() && used.frames.len() == hidden.frames.len() {
        let are_equal = used.frames.iter().zip(&hidden.frames).all(|(one, other)| one.fingerprint == other.fingerprint);
        return (!are_equal).then_some(Difference::Pixels);
    }
    Some(if is_sheet_of(used, hidden) {
        Difference::IsItsSheet
    } else {
        Difference::Shape(hidden.frames.len(), hidden.size())
    })
}

/// An editor may export the frames in any order, leave out repeats, and leave cells blank.
fn is_sheet_of(sheet: &SourceImage, animation: &SourceImage) -> bool {
    let cell = animation.size();
    let Size { w, h } = sheet.size();
    if sheet.frames.len() > 1 || !w.is_multiple_of(cell.w) || !h.is_multiple_of(cell.h) {
        return false;
    }
    let blank = SparseImage::new(Image::new(cell)).fingerprint();
    let frames: FxHashSet<u128> = animation.frames.iter().map(|frame| frame.fingerprint).chain([blank]).collect();
    let mut cells = FxHashSet::from_iter([blank]);
    for y in (0..h).step_by(cell.h as usize) {
        for x in (0..w).step_by(cell.w as usize) {
            let found = SparseImage::new(sheet.frames[0].image.cropped(cell.at(x, y))).fingerprint();
            if !frames.contains(&found) {
                return false;
            }
            cells.insert(found);
        }
    }
    cells.len() == frames.len()
}
