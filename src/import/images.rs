//! Finds the files that an atlas names, also where they were moved or renamed after the export.

use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::ImportedPage;
use crate::diagnostic::{Code, Diagnostic, Report, words};
use crate::limits;
use crate::syntax::name;

pub(super) fn find_image(atlas: &Path, written: Option<&str>) -> PathBuf {
    written
        .filter(|written| !written.is_empty())
        .map_or_else(|| atlas.with_extension("png"), |written| find(atlas, written))
}

/// Tools save the path that a file had on its author's machine, so it is also looked for beside the atlas.
pub(super) fn find(atlas: &Path, written: &str) -> PathBuf {
    let written = written.replace('\\', "/");
    let folder = atlas.parent().unwrap_or(Path::new(""));
    let beside = name::path_from(folder, written.rsplit('/').next().unwrap_or_default());
    // Windows would connect to the host that a network path names.
    if written.starts_with("//") || written.len() > limits::NAME_BYTES {
        return beside;
    }
    let given = name::path_from(folder, &written);
    if !given.exists() && beside.exists() { beside } else { given }
}

/// Puts a file beside the atlas in the place of each missing image, with a warning. `sheets` are one atlas file's.
///
/// Most engines are told the image's name by the game, so nobody notices when the name in the atlas is out of date.
pub(super) fn replace_missing(pages: &mut [ImportedPage], report: &mut Report) {
    let is_missing = |sheet: &ImportedPage| !sheet.pieces.is_empty() && sheet.image.symlink_metadata().is_err();
    let Some(atlas) = pages.iter().find(|sheet| is_missing(sheet)).map(|sheet| sheet.atlas.clone()) else { return };
    let neighbours = files_beside(&atlas);
    let has_one_image = pages.len() == 1;
    for sheet in pages.iter_mut().filter(|sheet| is_missing(sheet)) {
        let written = file_name(&sheet.image);
        // A web game may add a query, as in `hero.png?v=2`.
        let written = written.split('?').next().unwrap_or_default();
        let mut names = vec![written.to_owned()];
        if has_one_image {
            names.extend(names_after(&atlas, written));
        }
        let Some(found) = names.iter().find_map(|wanted| pick(&neighbours, wanted)) else { continue };
        let image = atlas.with_file_name(found);
        let message = format!(
            "the image of {} is {}, which does not exist, so {} is used",
            words::path(&atlas),
            words::path(&sheet.image),
            words::path(&image)
        );
        let warning = Diagnostic::warning(Code::MissingFile, message).in_file(&atlas);
        report.push(warning.with_help("check that this is the right image, and correct its name in the atlas"));
        sheet.image = image;
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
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
fn files_beside(atlas: &Path) -> FxHashMap<String, Vec<String>> {
    let mut files: FxHashMap<String, Vec<String>> = FxHashMap::default();
    let folder = name::openable(atlas.parent().unwrap_or(Path::new("")));
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if let Ok(file) = entry.file_name().into_string() {
            files.entry(name::folded(&file)).or_default().push(file);
        }
    }
    files
}

/// The file of this name, or else the only one that has it in another case.
fn pick<'a>(files: &'a FxHashMap<String, Vec<String>>, wanted: &str) -> Option<&'a String> {
    match &files.get(&name::folded(wanted))?[..] {
        [only] => Some(only),
        several => several.iter().find(|file| *file == wanted),
    }
}
