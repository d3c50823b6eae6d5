//! Finds the art in a folder that has no spec yet.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::atlas::names;
use crate::build::Previous;
use crate::codec::file::{FileKind, any_rank_of, file_kind};
use crate::diagnostic::{Diagnostic, Report, Stopped, damaged, words};
use crate::fs::Files;
use crate::geometry::guides::Guides;
use crate::parallel;
use crate::raster::Size;
use crate::spec::{DEFAULT_NAME, SOURCE_FOLDER};
use crate::syntax::name;

/// Folders of other people's files, and of build products.
const NEVER_ART: [&str; 2] = ["node_modules", "target"];

pub struct ArtScan {
    /// Whether the art is in `source`, and not beside the spec.
    pub is_in_source: bool,
    pub out: String,
    /// Files and folders among the art that are no part of it.
    pub ignored: Vec<String>,
    /// In natural order. Never empty.
    pub images: Vec<ArtImage>,
    /// Their files, sorted.
    pub paths: Vec<PathBuf>,
}

#[derive(Clone)]
pub struct ArtImage {
    /// Its path under the art folder, without the extension.
    pub stem: String,
    /// With the dot.
    pub extension: String,
    /// Without any ring of guides.
    pub size: Size,
    /// Whether it is a `.9` file with a valid ring.
    pub has_guides: bool,
    /// Whether it is sure to be one frame, named by its stem.
    pub is_still: bool,
    /// Whether it is read only where a spec spells out its extension, as a BMP file is.
    pub is_opt_in: bool,
    /// The extensions of such files beside it that have its stem. They are its sketches or working copies.
    pub passed_over: Vec<String>,
}

impl ArtScan {
    /// `None` if there is no art.
    pub fn of(dir: &Path, files: &dyn Files, report: &mut Report) -> Result<Option<Self>, Stopped> {
        let out = free_folder(dir, files);
        let mut root = dir.join(SOURCE_FOLDER);
        let mut ignored = Vec::new();
        let mut paths = images_in(&root, &[], files);
        let is_in_source = !paths.is_empty();
        if !is_in_source {
            root = name::openable(dir).to_owned();
            ignored.push(out.clone());
            let is_there = |folder: &&str| files.is_folder(&dir.join(folder)).unwrap_or(false);
            ignored.extend(NEVER_ART.into_iter().filter(is_there).map(str::to_owned));
            // What an earlier `pack` of the plain folder wrote is not art.
            let packed = Previous::read(dir, DEFAULT_NAME, &names::atlas(DEFAULT_NAME), files);
            for path in images_in(&root, &ignored, files) {
                let file = words::slashed(&path);
                if packed.lists(&file) { ignored.push(file) } else { paths.push(path) }
            }
        }
        let passed_over = pass_over_copies(&mut paths);
        let measure = |path: &PathBuf| {
            let passed_over = passed_over.get(&path.with_extension("")).cloned().unwrap_or_default();
            Ok(ArtImage { passed_over, ..measure(&root, path, files)? })
        };
        let measured = parallel::map(&paths, measure);
        let mut images: Vec<ArtImage> = measured.into_iter().filter_map(|found| report.take(found)).collect();
        images.sort_by(|a, b| name::natural_order(&a.stem, &b.stem));
        if images.is_empty() {
            return report.stop_if_errors_since(0).map(|()| None);
        }
        let paths = paths.iter().map(|path| name::tidy(&root.join(path))).collect();
        Ok(Some(Self { is_in_source, out, ignored, images, paths }))
    }
}

/// Removes each BMP, TGA or JPEG file that has a better file of its stem. Gives their extensions, by that stem.
fn pass_over_copies(paths: &mut Vec<PathBuf>) -> FxHashMap<PathBuf, Vec<String>> {
    let mut best: FxHashMap<PathBuf, Option<usize>> = FxHashMap::default();
    for path in paths.iter() {
        let rank = any_rank_of(path);
        best.entry(path.with_extension("")).and_modify(|best| *best = rank.min(*best)).or_insert(rank);
    }
    let is_copy = |path: &mut PathBuf| {
        file_kind(path).is_some_and(FileKind::is_opt_in) && best[&path.with_extension("")] != any_rank_of(path)
    };
    let mut passed_over: FxHashMap<PathBuf, Vec<String>> = FxHashMap::default();
    for path in paths.extract_if(.., is_copy) {
        passed_over.entry(path.with_extension("")).or_default().push(extension_of(&path));
    }
    passed_over
}

/// The first of `sheets`, `sheets2` and so on that holds no image or atlas that `pack` did not write.
pub fn free_folder(dir: &Path, files: &dyn Files) -> String {
    let is_free = |path: &Path| {
        let atlas = names::atlas(DEFAULT_NAME);
        let old = Previous::read(path, DEFAULT_NAME, &atlas, files);
        !files.has(path)
            || files.is_folder(path).unwrap_or(false)
                && (old.has_atlas_in_place || !files.exists(&path.join(&atlas)))
                && images_in(path, &[], files).iter().all(|file| old.lists(&words::slashed(file)))
    };
    name::first_free("sheets", "", |folder| is_free(&dir.join(folder)))
}

/// Paths under `root`, sorted. What cannot be listed is reported when the draft is built.
pub fn images_in(root: &Path, ignored: &[String], files: &dyn Files) -> Vec<PathBuf> {
    let mut is_skipped = |path: &Path| {
        let file = name::of_file(path);
        name::is_hidden(&file) || path.parent() == Some(root) && ignored.contains(&file)
    };
    let images = files.walk(root, &mut is_skipped).into_iter().flatten().filter(|file| file_kind(&file.path).is_some());
    let mut paths: Vec<PathBuf> =
        images.filter_map(|file| file.path.strip_prefix(root).ok().map(Path::to_owned)).collect();
    paths.sort();
    paths
}

fn measure(root: &Path, file: &Path, files: &dyn Files) -> Result<ArtImage, Diagnostic> {
    let path = name::tidy(&root.join(file));
    let stem = name::nfc(words::slashed(&file.with_extension("")));
    name::check_frame(&stem).map_err(|error| error.in_file(&path).with_help("rename the file"))?;
    let bytes = files.read_bytes(&path)?;
    let kind = file_kind(file).unwrap_or(FileKind::Png);
    let (size, frames) = kind.measure(&bytes).map_err(|cause| damaged(&path, &bytes, &cause))?;
    let has_guides = split_at_nine(&stem).is_some() && has_ring(kind, &bytes).unwrap_or(false);
    Ok(ArtImage {
        stem,
        extension: extension_of(file),
        size: if has_guides { Size::new(size.w - 2, size.h - 2) } else { size },
        has_guides,
        is_still: kind == FileKind::Png && frames == 1 || kind.is_opt_in(),
        is_opt_in: kind.is_opt_in(),
        passed_over: Vec::new(),
    })
}

/// With the dot.
fn extension_of(file: &Path) -> String {
    format!(".{}", file.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase())
}

/// `ui/panel` and `.still` for the stem `ui/panel.9.still`. The second is empty for `ui/panel.9`.
pub fn split_at_nine(stem: &str) -> Option<(&str, &str)> {
    let is_suffix = |&(name, rest): &(&str, &str)| {
        !name.is_empty() && !name.ends_with('/') && !rest.contains('/') && (rest.is_empty() || rest.starts_with('.'))
    };
    stem.rsplit_once(".9").filter(is_suffix)
}

/// `None` if it cannot be read. That is reported when the draft is built.
fn has_ring(kind: FileKind, bytes: &[u8]) -> Option<bool> {
    let image = kind.decode_visible(bytes).ok()?;
    Some(image.frames.iter().all(|frame| Guides::read(frame).is_ok()))
}
