//! Decides whether a file may be written. Every rule against overwriting is here.
//!
//! An input is never replaced. Any other existing file is replaced only if it is known to be bakesheet's own, if
//! nothing is lost with it, or with `--force`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::migration::{is_flat_atlas, old_sheet_files};
use super::{SheetFolder, is_same_text, read, real_path};
use crate::atlas::Atlas;
use crate::codec::file::is_image;
use crate::diagnostic::{Code, Diagnostic, Level, Report, words};
use crate::spec::{FILE_NAME, PALETTE_FILE, Spec};
use crate::syntax::{Globs, name};

/// Two paths have the same key if they are one file on a system that ignores case.
#[derive(Debug, PartialEq, Eq, Hash)]
struct FileKey {
    real_folder: PathBuf,
    folded_name: String,
}

/// What one run reads and writes, over all its projects.
#[derive(Debug, Default)]
pub struct Guard {
    force: bool,
    inputs: FxHashSet<FileKey>,
    /// The real path of each art folder, with the `ignore` of each project that reads it.
    art_folders: FxHashMap<PathBuf, Vec<Globs>>,
    /// Images that a scan for art found in an output folder, perhaps through a link.
    art_files: FxHashSet<FileKey>,
    /// Inputs in the folders under an output folder, where only an export's images can meet them.
    inputs_under_out: FxHashSet<FileKey>,
    /// The spec or plain folder that writes each atlas.
    sheets: FxHashMap<FileKey, PathBuf>,
    /// The name of each file that this run writes, or that belongs to one of its sheets.
    outputs: FxHashMap<FileKey, String>,
    /// The same for the folders that those files need under `out`.
    output_folders: FxHashMap<FileKey, String>,
}

/// A preview, a diff's page or picture, or a report.
pub struct SavedFile {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// Whether an existing file is an earlier one of the same kind.
    pub is_same_kind: fn(&[u8]) -> bool,
}

impl Guard {
    pub fn new(force: bool) -> Self {
        Self { force, ..Self::default() }
    }

    /// Keeps a file from being replaced or removed. For a link, this also protects its target.
    pub fn protect(&mut self, input: &Path) {
        self.inputs.insert(key_of(input));
        if input.is_symlink() {
            self.inputs.insert(key_of(&real_path(input)));
        }
    }

    pub fn protect_art_folder(&mut self, spec: &Spec) {
        self.art_folders.entry(real_path(&spec.settings.source)).or_default().push(spec.ignore.clone());
    }

    /// For an image that the scan for art found in `folder`. It is no input if it has an output's name and no frame
    /// uses it, but it may still be someone's drawing.
    pub fn protect_art(&mut self, folder: &SheetFolder, file: &str, is_input: bool) {
        let inputs = if file.contains('/') { &mut self.inputs_under_out } else { &mut self.inputs };
        let files = if is_input { inputs } else { &mut self.art_files };
        files.insert(key_in(folder, file));
    }

    /// Keeps a preview or a report from replacing a sheet's output.
    pub fn protect_output(&mut self, path: &Path) {
        self.outputs.entry(key_of(path)).or_insert_with(|| words::slashed(path));
    }

    pub fn is_input(&self, folder: &SheetFolder, file: &str) -> bool {
        let key = key_in(folder, file);
        self.inputs.contains(&key) || file.contains('/') && self.inputs_under_out.contains(&key)
    }

    /// Whether some sheet of this run has the file, under exactly this name. It may have taken it over from another.
    pub fn is_output(&self, folder: &SheetFolder, file: &str) -> bool {
        self.outputs.get(&key_in(folder, file)).is_some_and(|output| last_part(output) == last_part(file))
    }

    /// Notes that `origin`, a spec or a plain folder, writes `atlas`.
    pub fn claim_sheet(&mut self, atlas: &Path, origin: &Path) -> Result<(), Diagnostic> {
        let first = self.sheets.entry(key_of(atlas)).or_insert_with(|| origin.to_owned());
        if first == origin || real_path(first) == real_path(origin) {
            return Ok(());
        }
        let (one, other) = (words::path(first), words::path(origin));
        let message = format!("{one} and {other} would both write {}", words::path(atlas));
        Err(refusal(message, origin, "give each its own `name` or `out`"))
    }

    /// `pack source`, typed in a project, must not replace the spec's sheet with one that has no animations or autotiles.
    pub fn check_plain_folder(folder: &Path, atlas: &Path, atlas_of_spec: &Path) -> Result<(), Diagnostic> {
        if key_of(atlas) != key_of(atlas_of_spec) {
            return Ok(());
        }
        let (folder, atlas) = (words::path(folder), words::path(atlas));
        let message = format!("packing the folder {folder} would replace {atlas}, which belongs to {FILE_NAME}");
        let help = "leave the folder out to use the spec, or choose other outputs with `--name` or `--out`";
        Err(refusal(message, Path::new(FILE_NAME), help))
    }

    /// Notes a sheet's files. Reports each that would land on an input, or on another output.
    pub fn claim_outputs(&mut self, folder: &SheetFolder, atlas: &Atlas, report: &mut Report) {
        let before = report.error_count();
        if report.take(self.claim_folders(folder, &atlas.files)).is_none() {
            return;
        }
        for file in atlas.files.iter().chain([&folder.atlas_name]) {
            // One mistake in a `path` can repeat for thousands of images.
            if file.contains('/') && report.error_count() > before {
                continue;
            }
            let (key, path) = (key_in(folder, file), folder.path_of(file));
            // A later run would read a spec or a palette here, even if this run does not.
            let is_project_file =
                [FILE_NAME, PALETTE_FILE].contains(&key.folded_name.as_str()) && path.exists() && !folder.owns(file);
            if self.is_input(folder, file) || is_project_file {
                let message = format!("the output {} would replace one of the project's inputs", words::path(&path));
                let help = if file.contains('/') { "change `path` or `out`" } else { "change `name` or `out`" };
                report.push(refusal(message, &path, help));
            } else if self.output_folders.contains_key(&key) {
                report.push(file_and_folder(&path));
            } else if let Some(first) = self.outputs.insert(key, file.clone()) {
                let (one, other) = (words::quoted(&first), words::quoted(file));
                let message = if first != *file {
                    format!("the outputs {one} and {other} would be one file")
                } else if *file == folder.atlas_name {
                    format!("the atlas and another output are both called {one}, so they would be one file")
                } else {
                    format!("two outputs are called {one}, so they would be one file")
                };
                let help = if file.contains('/') {
                    "give each export a `path` of its own"
                } else if atlas.export_files.is_empty() && atlas.atlas_file.is_none() {
                    "rename the team or variant, or drop one of the exports"
                } else {
                    "give each output a name of its own, with the spec's `atlas` or an export's `file`"
                };
                report.push(refusal(message, &path, help));
            }
        }
    }

    /// Notes the folders that a sheet's `files` need under `out`.
    fn claim_folders(&mut self, sheet: &SheetFolder, files: &[String]) -> Result<(), Diagnostic> {
        for folder in SheetFolder::subfolders_of(files) {
            let (key, path) = (key_in(sheet, folder), sheet.path_of(folder));
            let shown = words::path(&path);
            if !sheet.is_inside(folder) {
                let message = format!("{shown} leads out of the output folder through a link");
                return Err(refusal(message, &path, "remove the link, or change `path` or `out`"));
            }
            if self.outputs.contains_key(&key) {
                return Err(file_and_folder(&path));
            }
            if !sheet.subfolder(folder).exists
                && path.symlink_metadata().is_ok()
                && !(sheet.lists(folder) && sheet.may_remove(folder))
            {
                let message =
                    format!("the images need the folder {shown}, but a file or a broken link is in its place");
                return Err(refusal(message, &path, "move it away, or change `path`"));
            }
            let first = self.output_folders.entry(key).or_insert_with(|| folder.to_owned());
            if last_part(first) != last_part(folder) {
                let (one, other) = (words::quoted(first), words::quoted(folder));
                let message = format!("the output folders {one} and {other} would be one folder on Windows and macOS");
                return Err(refusal(message, &path, "write both names in the same case"));
            }
        }
        Ok(())
    }

    /// The files in a sheet's way that only `--force` replaces. An image among the art is an error instead.
    /// `text_of` gives the new text of the atlas or an export, by its file name. `has_pixels` tells whether some bytes
    /// have the pixels of the new image of that name.
    pub fn foreign_files(
        &self,
        folder: &SheetFolder,
        atlas: &Atlas,
        text_of: impl Fn(&str) -> Option<String> + Sync,
        has_pixels: impl Fn(&str, &[u8]) -> bool + Sync,
    ) -> Result<Vec<PathBuf>, Diagnostic> {
        let loses_nothing = |file: &str| {
            let Some(old) = read(&folder.path_of(file)) else { return false };
            old.is_empty() || text_of(file).map_or_else(|| has_pixels(file, &old), |text| is_same_text(&old, &text))
        };
        let is_foreign =
            |file: &&String| !folder.lists(file) && folder.has_file(file) && !folder.owns(file) && !loses_nothing(file);
        let mut foreign: Vec<_> = atlas.files.par_iter().chain([&folder.atlas_name]).filter(is_foreign).collect();
        let mut migrated = FxHashSet::default();
        for file in &foreign {
            if let Some(text) = text_of(file) {
                let old_files = old_sheet_files(&folder.path_of(file), &text, atlas);
                migrated.extend(old_files.iter().map(|path| key_of(path)));
            }
        }
        foreign.retain(|file| !migrated.contains(&key_in(folder, file)));

        let is_art = |file: &str| {
            self.art_files.contains(&key_in(folder, file)) || self.is_scanned_for_art(&folder.real.join(file))
        };
        if let Some(file) = foreign.iter().find(|file| is_art(file)) {
            let path = folder.path_of(file);
            let shown = words::path(&path);
            let message =
                format!("the output {shown} would replace an image among the art that bakesheet did not write");
            return Err(refusal(message, &path, "rename or delete that image, or change `name` or `out`"));
        }
        Ok(foreign.into_iter().map(|file| folder.path_of(file)).collect())
    }

    /// `foreign` is from [`Guard::foreign_files`], and `atlas` is where the sheet's atlas goes.
    pub fn check_sheet(&self, foreign: &[PathBuf], atlas: &Path) -> Result<(), Diagnostic> {
        let them = if foreign.len() == 1 { "it" } else { "them" };
        let mut help = format!("change `name` or `out`, move {them} away, or add `--force` to replace {them}");
        if foreign.iter().any(|path| path == atlas) && is_flat_atlas(atlas) {
            help = format!("to keep its art, run `bakesheet unpack` on {} first; or {help}", words::path(atlas));
        }
        self.check_forced("packing", foreign, &help)
    }

    /// Refuses saved files that would replace anything but an earlier one of their kind. Returns any warnings.
    pub fn check_saved(&mut self, files: &[SavedFile]) -> Result<Vec<Diagnostic>, Diagnostic> {
        let (mut foreign, mut warnings) = (Vec::new(), Vec::new());
        for SavedFile { path, bytes, is_same_kind } in files {
            let real = real_path(path);
            let refuse = |what: &str, help| refusal(format!("saving to {} {what}", words::path(path)), path, help);
            let key = key_of(&real);
            if self.inputs.contains(&key) || self.outputs.insert(key, words::slashed(path)).is_some() {
                return Err(refuse("would replace a file that this command uses", "choose another name"));
            }
            if !real.exists() && self.is_scanned_for_art(&real) {
                let help = "move it out of `source`, or add it or its folder to `ignore`";
                warnings.push(refuse("puts an image among the art", help).with_level(Level::Warning));
            }
            if !real.is_file() || read(&real).is_some_and(|old| old.is_empty() || old == *bytes || is_same_kind(&old)) {
                continue;
            }
            if is_image(&real) && real.ancestors().any(|folder| self.art_folders.contains_key(folder)) {
                return Err(refuse("would replace an image among the art", "choose another name"));
            }
            foreign.push(path.clone());
        }
        self.check_forced("saving", &foreign, "choose another name, or add `--force`")?;
        Ok(warnings)
    }

    /// For `init`, whose spec replaces nothing without `--force`.
    pub fn check_draft(&self, spec: &Path) -> Result<(), Diagnostic> {
        let (fault, help) = if self.is_input_path(spec) {
            ("would be both the atlas and the spec", "rename the atlas")
        } else if !self.force && spec.symlink_metadata().is_ok() {
            ("already exists", "add `--force` to replace it")
        } else {
            return Ok(());
        };
        Err(refusal(format!("{} {fault}", words::path(spec)), spec, help))
    }

    /// For `unpack`, which replaces nothing without `--force`. `frames` are pairs of a path under `out` and a name.
    pub fn check_unpacked(&self, out: &Path, frames: &[(&str, &str)], report: &mut Report) {
        let real_out = real_path(out);
        let folders: BTreeSet<&str> = frames.iter().filter_map(|(file, _)| Some(file.rsplit_once('/')?.0)).collect();
        for folder in folders.iter().map(|folder| out.join(folder)) {
            if !real_path(&folder).starts_with(&real_out) {
                let message = format!("{} leads out of {} through a link", words::path(&folder), words::path(out));
                report.push(refusal(message, &folder, "remove the link, or choose another `--out`"));
            }
        }

        let mut taken = Vec::new();
        for &(file, frame) in frames {
            let path = out.join(file);
            if path.symlink_metadata().is_err() {
                continue;
            }
            if self.is_input_path(&path) {
                let (name, input) = (words::quoted(frame), words::path(&path));
                let message = format!("the frame {name} would replace {input}, which is part of the atlas");
                report.push(refusal(message, &path, "choose another `--out`").for_frame(frame));
            } else if !self.force {
                taken.push(path);
            }
        }
        if let Some(first) = taken.first() {
            let shown: Vec<String> = taken.iter().map(|path| words::path(path)).collect();
            let message = format!("unpacking would replace {}", words::list(&shown, 5));
            report.push(refusal(message, first, "choose another `--out`, or add `--force`"));
        }
    }

    fn check_forced(&self, action: &str, foreign: &[PathBuf], help: &str) -> Result<(), Diagnostic> {
        if self.force || foreign.is_empty() {
            return Ok(());
        }
        let shown: Vec<String> = foreign.iter().map(|path| words::path(path)).collect();
        let files = words::list(&shown, usize::MAX);
        Err(refusal(format!("{action} would replace {files}, which this command did not write"), &foreign[0], help))
    }

    fn is_input_path(&self, path: &Path) -> bool {
        self.inputs.contains(&key_of(path)) || self.inputs.contains(&key_of(&real_path(path)))
    }

    /// Whether some project would take an image at this real path for its art.
    fn is_scanned_for_art(&self, real: &Path) -> bool {
        if !is_image(real) {
            return false;
        }
        for folder in real.ancestors() {
            let (Some(ignores), Ok(under)) = (self.art_folders.get(folder), real.strip_prefix(folder)) else {
                continue;
            };
            let is_hidden = under.iter().any(name::is_hidden);
            let relative = name::nfc(words::slashed(under));
            if !is_hidden && ignores.iter().any(|ignore| !ignore.covers(&relative)) {
                return true;
            }
        }
        false
    }
}

fn key_of(path: &Path) -> FileKey {
    let folded_name = name::folded(&name::of_file(path));
    FileKey { real_folder: real_path(path.parent().unwrap_or(path)), folded_name }
}

fn key_in(folder: &SheetFolder, file: &str) -> FileKey {
    let (found, name) = folder.place_of(file);
    FileKey { real_folder: found.real.clone(), folded_name: name::folded(name) }
}

fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn file_and_folder(path: &Path) -> Diagnostic {
    let message = format!("the output {} would be both a file and a folder", words::path(path));
    refusal(message, path, "rename the frame, or change the export's `path` or `file`")
}

fn refusal(message: String, file: &Path, help: &str) -> Diagnostic {
    Diagnostic::error(Code::Overwrite, message).in_file(file).with_help(help)
}
