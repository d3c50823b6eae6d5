//! Finds the art in a folder that has no spec yet, and drafts a spec for it.

use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

use super::fold::{fold, is_number, split_last};
use super::frame_sets::anim_line;
use super::grid::{most_common, write_max_size};
use super::spec_text::{self, SpecText, VarTable, quoted};
use crate::atlas::AtlasAnim;
use crate::codec::file::{FileKind, damaged, file_kind, is_image};
use crate::commands::exists;
use crate::diagnostic::{Diagnostic, Report, Stopped, words};
use crate::fs::Files;
use crate::output::SheetFolder;
use crate::raster::Size;
use crate::spec::{DEFAULT_FPS, DEFAULT_NAME, SOURCE_FOLDER};
use crate::syntax::json_lines::row;
use crate::syntax::name;

/// Past this many patterns or folders, a glob is easier to read.
const MOST_ENTRIES: usize = 16;
const MOST_SUGGESTIONS: usize = 8;
/// A longer run of numbered files is more likely a tile set than an animation.
const LONGEST_ANIMATION: usize = 24;
/// A larger image is more likely a sheet than a frame.
const LARGEST_FRAME: Size = Size::square(256);

pub fn draft(scan: &ArtScan) -> String {
    let mut spec = SpecText::default();
    spec.comment("Each image is a frame, named by its path without the extension.");
    if !scan.is_in_source {
        spec.set("source", quoted("."));
    }
    spec.set("out", quoted(&scan.out));
    if !scan.ignored.is_empty() {
        spec.set("ignore", row(scan.ignored.iter().map(|name| quoted(&escape_glob(name)))));
    }

    let sizes = || scan.images.iter().map(|image| image.size);
    let cell = most_common(sizes());
    let others = sizes().filter(|&size| size != cell).count();
    let fills_cells = |size: Size| size.w.is_multiple_of(cell.w) && size.h.is_multiple_of(cell.h);
    let is_grid = others * 2 <= scan.images.len() && sizes().all(fills_cells);
    let largest = sizes().fold(cell, Size::covering);
    if is_grid {
        spec.set("cell", spec_text::size(cell));
    } else {
        spec.comment("The images differ in size, so they are packed closely and not on a grid.");
        spec.set("layout", quoted("tight"));
    }
    // The default sixteen columns are too few for an image that is wider than that.
    if is_grid && largest.w / cell.w > 16 {
        spec.set("columns", largest.w / cell.w);
    }
    write_max_size(largest, &mut spec);

    let options = if is_grid && others > 0 { ", \"size\": \"auto\"" } else { "" };
    let mut frames = named_entries(&scan.images, options, &mut spec).unwrap_or_else(|| glob_entries(scan, options));
    if let Some(sheet) = scan.images.iter().find(|image| image.is_still && !image.size.fits_in(LARGEST_FRAME)) {
        let from = quoted(&escape_glob(&format!("{}.png", sheet.stem)));
        let hint = "// If an image is itself a sheet, set `cell` to its frames' size and cut it up instead:";
        frames.push(hint.to_owned());
        frames.push(format!("// {{ \"name\": \"piece_{{0..3}}\", \"from\": {from}, \"slice\": {{}} }},"));
    }
    spec.block("frames", ['[', ']'], &frames);
    spec.block("anims", ['{', '}'], &suggestions(&scan.images));
    spec.finish()
}

/// The frames by name, if few patterns name them all. Their vars are written to `spec`.
fn named_entries(images: &[ArtImage], options: &str, spec: &mut SpecText) -> Option<Vec<String>> {
    let stems: IndexSet<&str> =
        images.iter().map(|image| image.is_still.then_some(&*image.stem)).collect::<Option<_>>()?;
    let folded = Some(fold(stems)).filter(|folded| folded.len() <= MOST_ENTRIES)?;
    let mut vars = VarTable::default();
    let patterns = vars.patterns(&folded).into_iter().map(|pattern| quoted(&pattern));
    let entries =
        patterns.map(|name| if options.is_empty() { name + "," } else { format!("{{ \"name\": {name}{options} }},") });
    vars.write(spec);
    let note = "// In the sheet's order. Add a name before its file exists, and it gets a placeholder.".to_owned();
    Some([note].into_iter().chain(entries).collect())
}

fn glob_entries(scan: &ArtScan, options: &str) -> Vec<String> {
    let glob =
        |image: &ArtImage| image.stem.split_once('/').map_or("*".to_owned(), |(top, _)| escape_glob(top) + "/**");
    let mut globs: IndexSet<String> = scan.images.iter().map(glob).collect();
    if globs.len() > MOST_ENTRIES {
        globs = IndexSet::from(["**".to_owned()]);
    }
    let mut lines = vec!["// New files join the sheet by themselves.".to_owned()];
    if scan.images.iter().any(|image| !image.is_still) {
        lines.push("// An animated file declares its own frames and animations.".to_owned());
    }
    lines.extend(globs.iter().map(|glob| format!("{{ \"files\": {}{options} }},", quoted(glob))));
    lines
}

/// In a glob a backslash before `*` would separate folders, so a class stands for it.
fn escape_glob(path: &str) -> String {
    let escaped = |c: char| match c {
        '{' | '}' | ',' | '[' | ']' | '?' => format!("\\{c}"),
        '*' => "[*]".to_owned(),
        _ => c.to_string(),
    };
    path.chars().map(escaped).collect()
}

/// Runs of numbered files, as comments: only the artist knows whether they move.
fn suggestions(images: &[ArtImage]) -> Vec<String> {
    let mut runs: IndexMap<&str, IndexSet<&String>> = IndexMap::new();
    for image in images.iter().filter(|image| image.is_still) {
        let (head, last) = split_last(&image.stem);
        let name = head.trim_end_matches(['_', '-', ' ', '.', '/']);
        if is_number(last) && !name.is_empty() {
            runs.entry(name).or_default().insert(&image.stem);
        }
    }
    runs.retain(|_, frames| (2..=LONGEST_ANIMATION).contains(&frames.len()));
    let note = "// These numbered files may be animations. Uncomment those that are.".to_owned();
    let mut lines = Vec::from_iter((!runs.is_empty()).then_some(note));
    for (name, frames) in runs.iter().take(MOST_SUGGESTIONS) {
        let frames = frames.iter().copied().cloned().collect();
        let anim = AtlasAnim { frames, fps: DEFAULT_FPS, durations: None, looping: true };
        lines.push(format!("// {}", anim_line(name, &anim, "")));
    }
    if runs.len() > MOST_SUGGESTIONS {
        lines.push(format!("// There are {} more such runs.", runs.len() - MOST_SUGGESTIONS));
    }
    lines
}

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
}

pub struct ArtImage {
    /// Its path under the art folder, without the extension.
    pub stem: String,
    pub size: Size,
    /// Whether it is sure to be one frame, named by its stem.
    pub is_still: bool,
}

impl ArtScan {
    /// `None` if there is no art.
    pub fn of(dir: &Path, files: &dyn Files, report: &mut Report) -> Result<Option<Self>, Stopped> {
        let out = free_folder(dir, files);
        let mut root = dir.join(SOURCE_FOLDER);
        let (mut ignored, mut paths) = (Vec::new(), images_in(&root, &[], files));
        let is_in_source = !paths.is_empty();
        if !is_in_source {
            root = name::openable(dir).to_owned();
            ignored.push(out.clone());
            let is_there = |folder: &&str| files.is_folder(&dir.join(folder)).unwrap_or(false);
            ignored.extend(NEVER_ART.into_iter().filter(is_there).map(str::to_owned));
            // What an earlier `pack` of the plain folder wrote is not art.
            let packed = SheetFolder::open(dir, DEFAULT_NAME);
            for path in images_in(&root, &ignored, files) {
                let file = words::slashed(&path);
                if packed.lists(&file) { ignored.push(file) } else { paths.push(path) }
            }
        }
        let measured: Vec<_> = paths.par_iter().map(|path| measure(&root, path, files)).collect();
        let mut images: Vec<ArtImage> = measured.into_iter().filter_map(|found| report.take(found)).collect();
        images.sort_by(|a, b| name::natural_order(&a.stem, &b.stem));
        if images.is_empty() {
            return report.stop_if_errors_since(0).map(|()| None);
        }
        Ok(Some(Self { is_in_source, out, ignored, images }))
    }
}

/// The first of `sheets`, `sheets2` and so on that holds no image or atlas that `pack` did not write.
pub fn free_folder(dir: &Path, files: &dyn Files) -> String {
    let is_free = |path: &Path| {
        let old = SheetFolder::open(path, DEFAULT_NAME);
        !files.has(path)
            || files.is_folder(path).unwrap_or(false)
                && (old.owns(&old.atlas_name) || !exists(&old.path_of(&old.atlas_name), files))
                && images_in(path, &[], files).iter().all(|file| old.lists(&words::slashed(file)))
    };
    let (mut folder, mut count) = ("sheets".to_owned(), 1);
    while !is_free(&dir.join(&folder)) {
        count += 1;
        folder = format!("sheets{count}");
    }
    folder
}

/// Paths under `root`, sorted. What cannot be listed is reported when the draft is built.
fn images_in(root: &Path, ignored: &[String], files: &dyn Files) -> Vec<PathBuf> {
    let mut is_skipped = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with('.') || path.parent() == Some(root) && ignored.iter().any(|ignored| *ignored == name)
    };
    let images = files.walk(root, &mut is_skipped).into_iter().flatten().filter(|file| is_image(&file.path));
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
    Ok(ArtImage { stem, size, is_still: kind == FileKind::Png && frames == 1 })
}
