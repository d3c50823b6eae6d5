//! Finds the files that an atlas names, also where they were moved or renamed after the export.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::PageFiles;
use crate::diagnostic::{Code, Diagnostic, Report, words};
use crate::fs::Files;
use crate::limits;
use crate::syntax::name;

/// A broken link does not count, nor does the empty path.
pub(super) fn exists(path: &Path, files: &dyn Files) -> bool {
    files.has(path) && files.is_folder(path).is_ok()
}

/// Tools save the path that a file had on its author's machine, so it is also looked for beside the atlas.
pub(super) fn find(atlas: &Path, written: &str, files: &dyn Files) -> PathBuf {
    let written = written.replace('\\', "/");
    let folder = atlas.parent().unwrap_or(Path::new(""));
    let beside = name::path_from(folder, written.rsplit('/').next().unwrap_or_default());
    // Windows would connect to the host that a network path names.
    if written.starts_with("//") || written.len() > limits::NAME_BYTES {
        return beside;
    }
    let given = name::path_from(folder, &written);
    if !exists(&given, files) && exists(&beside, files) { beside } else { given }
}

/// Puts a file beside the atlas in the place of each missing image, with a warning. `pages` are from one atlas file.
///
/// Most engines are told the image's name by the game, so nobody notices when the name in the atlas is out of date.
pub(super) fn replace_missing(pages: &mut [&mut PageFiles], files: &dyn Files, report: &mut Report) {
    let is_missing = |page: &PageFiles| !files.has(&page.image);
    let Some(atlas) = pages.iter().find(|page| is_missing(page)).map(|page| page.atlas.clone()) else { return };
    let neighbours = names_beside(&atlas, files);
    let has_one_image = pages.len() == 1;
    for page in pages.iter_mut().filter(|page| is_missing(page)) {
        let written = page.image.file_name().unwrap_or_default().to_string_lossy();
        // A web game may add a query, as in `hero.png?v=2`.
        let written = written.split('?').next().unwrap_or_default();
        let mut names = vec![written.to_owned()];
        if has_one_image {
            names.extend(names_after(&atlas, written));
        }
        let Some(found) = names.iter().find_map(|wanted| pick(&neighbours, wanted)) else { continue };
        let image = atlas.with_file_name(found);
        let [shown, missing, used] = [&atlas, &page.image, &image].map(|path| words::path(path));
        let message = format!("the image of {shown} is {missing}, which does not exist, so {used} is used");
        let warning = Diagnostic::warning(Code::MissingFile, message).in_file(&atlas);
        report.push(warning.with_help("check that this is the right image, and correct its name in the atlas"));
        page.image = image;
    }
}

/// What an image may be called that was renamed together with its atlas, the most likely first.
fn names_after(atlas: &Path, written: &str) -> Vec<String> {
    let stem = atlas.file_stem().unwrap_or_default().to_string_lossy();
    let mut names = vec![format!("{stem}.png")];
    if let Some((_, extension)) = written.rsplit_once('.')
        && ["webp", "gif"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    {
        names.push(format!("{stem}.{extension}"));
    }
    // `hero.atlas.txt` and `hero.png.json` go with `hero.png`.
    if let Some((start, "atlas" | "png" | "json" | "xml")) = stem.rsplit_once('.') {
        names.push(format!("{start}.png"));
    }
    names
}

/// The names of the files in the atlas's folder, under their folded names.
fn names_beside(atlas: &Path, files: &dyn Files) -> FxHashMap<String, Vec<String>> {
    let mut names: FxHashMap<String, Vec<String>> = FxHashMap::default();
    for file in files.names_in(atlas.parent().unwrap_or(Path::new(""))) {
        names.entry(name::folded(&file)).or_default().push(file);
    }
    names
}

/// The file of this name, or else the only one that has it in another case.
fn pick<'a>(files: &'a FxHashMap<String, Vec<String>>, wanted: &str) -> Option<&'a String> {
    match &files.get(&name::folded(wanted))?[..] {
        [only] => Some(only),
        several => several.iter().find(|file| *file == wanted),
    }
}
