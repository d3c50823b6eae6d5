//! Finds the art in a folder that has no spec yet.

use std::cmp::min_by_key;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::engine::Engine;
use super::roles::{NORMAL_SUFFIXES, Role, Slices, looks_like_normals, split_strip, without_sheet_suffix};
use crate::atlas::names;
use crate::build::Previous;
use crate::codec::decoded::DecodedImage;
use crate::codec::file::{FileKind, any_rank_of, file_kind, is_image, is_working_file};
use crate::diagnostic::{Diagnostic, Level, Report, Stopped, damaged, words};
use crate::fingerprint::examine;
use crate::fs::Files;
use crate::geometry::guides::Guides;
use crate::parallel;
use crate::raster::Size;
use crate::spec::{DEFAULT_NAME, SOURCE_FOLDER};
use crate::syntax::name;

/// Folders of other people's files, and of build products.
const NEVER_ART: [&str; 2] = ["node_modules", "target"];

pub struct ArtScan {
    pub engine: Option<Engine>,
    /// Both are paths from the spec's folder.
    pub source: String,
    pub out: String,
    /// Files and folders under `source` that are no part of the art.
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
    pub frames: usize,
    pub role: Role,
    pub slices: Slices,
    /// Whether it has the name and the colours of a normal map.
    pub has_normals: bool,
    /// Whether it is a `.9` file with a valid ring.
    pub has_guides: bool,
    /// Whether it is sure to be one frame, named by its stem.
    pub is_still: bool,
    /// Whether it is read only where a spec spells out its extension, as a BMP file is.
    pub is_opt_in: bool,
    /// The names of such files beside it that are its sketches or working copies.
    pub passed_over: Vec<String>,
}

impl ArtImage {
    pub fn file(&self) -> String {
        format!("{}{}", self.stem, self.extension)
    }

    pub fn is_aseprite(&self) -> bool {
        file_kind(self.file().as_ref()) == Some(FileKind::Aseprite)
    }

    /// Whether it has frames on a sheet that it shares with other images.
    pub fn gives_frames(&self) -> bool {
        matches!(self.role, Role::Whole | Role::Guided | Role::Strip(_) | Role::Sliced)
    }

    pub fn frame_size(&self) -> Size {
        if let Role::Strip(count) = self.role { Size::new(self.size.w / count, self.size.h) } else { self.size }
    }

    /// `images` are in natural order.
    pub fn has_companion(&self, suffix: &str, images: &[Self]) -> bool {
        let stem = format!("{}{suffix}", self.stem);
        images.binary_search_by(|image| name::natural_order(&image.stem, &stem)).is_ok()
    }

    /// The frame of a `.9` file.
    pub fn unguided_name(&self) -> &str {
        split_at_nine(&self.stem).map_or(&self.stem, |(name, _)| name)
    }
}

impl ArtScan {
    /// `None` if there is no art.
    pub fn of(dir: &Path, files: &dyn Files, report: &mut Report) -> Result<Option<Self>, Stopped> {
        let engine = Engine::of(dir, files);
        let out = free_folder(dir, engine, files);
        let mut source = PathBuf::from(SOURCE_FOLDER);
        let mut ignored = Vec::new();
        let mut paths = images_in(&dir.join(&source), &[], files);
        if paths.is_empty() {
            ignored.push(out.clone());
            let never_art = NEVER_ART.iter().chain(engine.map_or(&[][..], |engine| engine.never_art));
            let is_there = |folder: &&&str| files.is_folder(&dir.join(folder)).unwrap_or(false);
            ignored.extend(never_art.filter(is_there).map(|&folder| folder.to_owned()));
            // What an earlier `pack` of the plain folder wrote is not art.
            let packed = Previous::read(dir, DEFAULT_NAME, &names::atlas(DEFAULT_NAME), files);
            for path in images_in(name::openable(dir), &ignored, files) {
                let file = words::slashed(&path);
                if packed.lists(&file) { ignored.push(file) } else { paths.push(path) }
            }
            source = shared_folder(&paths);
            paths = paths.iter().filter_map(|path| path.strip_prefix(&source).ok().map(Path::to_owned)).collect();
            ignored = ignored
                .iter()
                .filter_map(|path| Path::new(path).strip_prefix(&source).ok())
                .map(words::slashed)
                .collect();
        }
        let root = dir.join(&source);
        let passed_over = pass_over_copies(&mut paths);
        ignored.extend(take_undrawable(&root, &mut paths, files, report));
        let measure = |path: &PathBuf| {
            let passed_over =
                passed_over.get(path).into_iter().flatten().map(|other| name::nfc(name::of_file(other))).collect();
            Ok(ArtImage { passed_over, ..measure(&root, path, files)? })
        };
        let measured = parallel::map(&paths, measure);
        let mut images: Vec<ArtImage> = measured.into_iter().filter_map(|found| report.take(found)).collect();
        images.sort_by(|a, b| name::natural_order(&a.stem, &b.stem));
        if images.is_empty() {
            return report.stop_if_errors_since(0).map(|()| None);
        }
        let paths = paths.iter().map(|path| name::tidy(&root.join(path))).collect();
        Ok(Some(Self { engine, source: words::slashed(&source), out, ignored, images, paths }))
    }
}

/// The deepest folder that holds all the files. That of `walk/0.png` is part of the frame's name, so it does not count.
fn shared_folder(paths: &[PathBuf]) -> PathBuf {
    let holds = |folder: &Path, path: &PathBuf| {
        let is_bare_number = name::stem_of_file(path).parse::<u32>().is_ok();
        path.starts_with(folder) && !(is_bare_number && path.parent() == Some(folder))
    };
    let mut folders = paths.iter().take(1).flat_map(|first| first.ancestors().skip(1));
    folders.find(|folder| paths.iter().all(|path| holds(folder, path))).map(Path::to_owned).unwrap_or_default()
}

/// Removes each file that is read on request, and has a better file of its stem or an export beside it. Gives them by
/// that file.
fn pass_over_copies(paths: &mut Vec<PathBuf>) -> FxHashMap<PathBuf, Vec<PathBuf>> {
    let mut best: FxHashMap<PathBuf, &PathBuf> = FxHashMap::default();
    let mut exports: FxHashMap<PathBuf, &PathBuf> = FxHashMap::default();
    for path in paths.iter() {
        let found = best.entry(path.with_extension("")).or_insert(path);
        *found = min_by_key(*found, path, |path| any_rank_of(path));
        let stem = name::stem_of_file(path);
        let sheet_of = without_sheet_suffix(&stem).or(split_strip(&stem).map(|(name, _)| name));
        let frame_of = stem.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches(['_', '-']);
        if is_image(path) {
            exports.entry(path.with_file_name(sheet_of.unwrap_or(frame_of))).or_insert(path);
        }
    }
    let mut passed_over: FxHashMap<PathBuf, Vec<PathBuf>> = FxHashMap::default();
    let mut kept = Vec::new();
    for path in paths.iter() {
        let stem = path.with_extension("");
        let better = Some(best[&stem]).filter(|&best| !is_image(path) && any_rank_of(best) != any_rank_of(path));
        let export = exports.get(&stem).copied().filter(|_| is_working_file(path));
        match export.or(better) {
            Some(other) => passed_over.entry(other.clone()).or_default().push(path.clone()),
            None => kept.push(path.clone()),
        }
    }
    *paths = kept;
    passed_over
}

/// Takes out each working file that cannot be drawn, with a warning: it may be a mock-up, and no part of the game.
fn take_undrawable(root: &Path, paths: &mut Vec<PathBuf>, files: &dyn Files, report: &mut Report) -> Vec<String> {
    let fault = |file: &PathBuf| {
        let kind = file_kind(file).filter(|_| is_working_file(file))?;
        let path = name::tidy(&root.join(file));
        let bytes = files.read_bytes(&path).ok()?;
        let warning = damaged(&path, &bytes, &kind.decode_visible(&bytes).err()?).with_level(Level::Warning);
        Some(warning.with_help("the draft leaves it out; export a PNG beside it"))
    };
    let mut faults = parallel::map(&*paths, fault).into_iter();
    let is_undrawable = |_: &mut PathBuf| faults.next().flatten().map(|warning| report.push(warning)).is_some();
    paths.extract_if(.., is_undrawable).map(|path| words::slashed(&path)).collect()
}

/// The first of `sheets`, `sheets2` and so on that holds no image or atlas that `pack` did not write. It is in the
/// folder that the game loads files from, if there is one.
pub fn free_folder(dir: &Path, engine: Option<Engine>, files: &dyn Files) -> String {
    let is_free = |path: &Path| {
        let atlas = names::atlas(DEFAULT_NAME);
        let old = Previous::read(path, DEFAULT_NAME, &atlas, files);
        let is_ours = |file: &PathBuf| {
            old.lists(&words::slashed(file))
                || files.read_bytes(&path.join(file)).is_ok_and(|bytes| examine(&bytes).vouches_for_itself())
        };
        let images = images_in(path, &[], files);
        !files.has(path)
            || files.is_folder(path).unwrap_or(false)
                && (old.has_atlas_in_place || !files.exists(&path.join(&atlas)))
                && (old.has_atlas_in_place || !images.is_empty() || files.names_in(path).iter().all(name::is_hidden))
                && images.iter().all(is_ours)
    };
    let served = engine.map(|engine| engine.served_folder).filter(|folder| files.exists(&dir.join(folder)));
    let first = words::slashed(&Path::new(served.unwrap_or_default()).join("sheets"));
    name::first_free(&first, "", |folder| is_free(&dir.join(folder)))
}

/// Paths under `root`, sorted. What cannot be listed is reported when the draft is built.
pub fn images_in(root: &Path, ignored: &[String], files: &dyn Files) -> Vec<PathBuf> {
    let mut is_skipped =
        |path: &Path| name::is_hidden(name::of_file(path)) || ignored.iter().any(|ignored| root.join(ignored) == path);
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
    let has_nine = split_at_nine(&stem).is_some();
    let has_suffix = NORMAL_SUFFIXES.iter().any(|suffix| stem.ends_with(suffix));
    // If it cannot be read, that is reported when the draft is built.
    let decoded =
        (has_nine || has_suffix || kind == FileKind::Aseprite).then(|| kind.decode_visible(&bytes).ok()).flatten();
    let has_ring = |image: &DecodedImage| image.frames.iter().all(|frame| Guides::read(frame).is_ok());
    let has_guides = has_nine && decoded.as_ref().is_some_and(has_ring);
    Ok(ArtImage {
        frames,
        role: Role::Whole,
        slices: decoded.as_ref().map(Slices::of).unwrap_or_default(),
        has_normals: has_suffix && decoded.is_some_and(|image| looks_like_normals(&image.frames[0])),
        stem,
        extension: extension_of(file),
        size: if has_guides { Size::new(size.w - 2, size.h - 2) } else { size },
        has_guides,
        is_still: frames == 1 && (kind == FileKind::Png || kind.is_opt_in()),
        is_opt_in: kind.is_opt_in(),
        passed_over: Vec::new(),
    })
}

/// With the dot.
pub fn extension_of(file: &Path) -> String {
    format!(".{}", file.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase())
}

/// `ui/panel` and `.still` for the stem `ui/panel.9.still`. The second is empty for `ui/panel.9`.
pub fn split_at_nine(stem: &str) -> Option<(&str, &str)> {
    let is_suffix = |&(name, rest): &(&str, &str)| {
        !name.is_empty() && !name.ends_with('/') && !rest.contains('/') && (rest.is_empty() || rest.starts_with('.'))
    };
    stem.rsplit_once(".9").filter(is_suffix)
}
