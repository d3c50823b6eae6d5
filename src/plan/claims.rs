//! Finds the outputs that cannot be written even with `--force`: those that would land on an input, or on each other.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::known::Claim;
use super::{KnownFiles, refusal};
use crate::build::BuiltSheet;
use crate::diagnostic::{Diagnostic, Report, words};
use crate::project::ProjectSheet;
use crate::spec::{ArtOrigin, Entry, FILE_NAME, OutputPaths, PALETTE_FILE};
use crate::syntax::name;

impl KnownFiles {
    /// Notes the files of `sheets`, once the inputs of them all are known. Gives each sheet's faults.
    pub fn claim_outputs(&mut self, sheets: &[(&ProjectSheet, &BuiltSheet)]) -> Vec<Report> {
        // The files that a frame would take by their names, even if they are outputs: a `source`, and a folded path.
        let wanted_art = LazyLock::new(|| {
            let mut wanted = FxHashSet::default();
            for (sheet, built) in sheets {
                let named = sheet.spec.entries.iter().flat_map(Entry::named);
                for frame in named.filter(|frame| matches!(frame.options.origin, ArtOrigin::Own)) {
                    wanted.insert((&*built.real_source, format!("{}.png", name::folded(&frame.name))));
                }
            }
            wanted
        });
        let claim_sheet = |&(sheet, built): &(&ProjectSheet, &BuiltSheet)| {
            let mut report = Report::default();
            if report.take(self.claim_folders(built)).is_none() {
                return report;
            }
            let owner = Claim::of(sheet);
            for file in built.files() {
                // One mistake in a `path` can repeat for thousands of images.
                if file.contains('/') && report.error_count() > 0 {
                    continue;
                }
                let real = self.real_path(&built.path(file));
                let mut in_sources = built.art_folders.holding(&real);
                let would_be_read =
                    in_sources.any(|(source, path)| wanted_art.contains(&(source, name::folded(&path))));
                report.take(self.claim_file(built, file, &owner, would_be_read));
            }
            report
        };
        sheets.iter().map(claim_sheet).collect()
    }

    fn claim_file(
        &mut self,
        built: &BuiltSheet,
        file: &str,
        owner: &Claim,
        would_be_read: bool,
    ) -> Result<(), Diagnostic> {
        let claim = Claim { file: built.sheet.paths.seen_from_out(file), ..owner.clone() };
        let path = built.path(file);
        let key = self.key(&path);
        let help = || if is_loose(built, file) { "change `path` or `out`" } else { "change `name` or `out`" };
        // A later run would read a spec or a palette here, even if this run does not.
        let is_project_file = [FILE_NAME, PALETTE_FILE].contains(&key.folded_name.as_str())
            && self.files.has(&path)
            && !built.previous.lists(file)
            && built.previous.atlas.as_deref() != Some(file);
        if self.is_input(&path) || is_project_file {
            let among_art = if self.is_among_art(&path) { ", an image among the art" } else { "" };
            let message =
                format!("the output {} would replace one of the project's inputs{among_art}", words::path(&path));
            return Err(refusal(message, &path, help()));
        }
        if would_be_read {
            let message = format!("the next run would take the output {} for a frame's art", words::path(&path));
            return Err(refusal(message, &path, &format!("{}, so that it is not in `source`", help())));
        }
        if self.output_folders.contains_key(&key) {
            return Err(file_and_folder(&path));
        }
        match self.outputs.get(&key) {
            Some(first) => Err(clash(built, file, first, &claim)),
            None => {
                self.outputs.insert(key, claim);
                Ok(())
            }
        }
    }

    fn claim_folders(&mut self, built: &BuiltSheet) -> Result<(), Diagnostic> {
        let paths = &built.sheet.paths;
        for folder in &folders_of(built.files(), paths) {
            let path = name::followed(paths.out(), folder);
            let (key, shown) = (self.key(&path), words::path(&path));
            if !self.stays_inside(folder, paths) {
                let message = format!("{shown} leads out of the output folder through a link");
                return Err(refusal(message, &path, "remove the link, or change `path` or `out`"));
            }
            if self.outputs.contains_key(&key) {
                return Err(file_and_folder(&path));
            }
            let is_blocked = self.files.has(&path) && !self.files.is_folder(&path).unwrap_or(false);
            if is_blocked && !self.may_remove(built, &paths.name_of(folder)) {
                let message =
                    format!("the outputs need the folder {shown}, but a file or a broken link is in its place");
                return Err(refusal(message, &path, "move it away, or change `path`"));
            }
            let first = self.output_folders.entry(key).or_insert_with(|| folder.clone());
            if last_part(first) != last_part(folder) {
                let (one, other) = (words::quoted(first), words::quoted(folder));
                let message = format!("the output folders {one} and {other} would be one folder on Windows and macOS");
                return Err(refusal(message, &path, "write both names in the same case"));
            }
        }
        Ok(())
    }

    /// False if a link leads a folder, which is a path from `out`, out of `out` or else out of the spec's folder.
    pub(super) fn stays_inside(&self, folder: &str, paths: &OutputPaths) -> bool {
        let bound = paths.bound_of(&format!("{folder}/"));
        bound.is_some_and(|bound| self.is_inside(&name::followed(paths.out(), folder), bound))
    }

    /// False if a link leads out of `bound`.
    pub fn is_inside(&self, folder: &Path, bound: &Path) -> bool {
        self.real_folder(folder).starts_with(self.real_folder(bound))
    }
}

/// The folders that hold these files, and those between, as paths from `out`. Each comes after its parent.
pub(super) fn folders_of<'a>(files: impl Iterator<Item = &'a String>, paths: &OutputPaths) -> BTreeSet<String> {
    let mut folders = BTreeSet::new();
    for file in files.map(|file| paths.seen_from_out(file)) {
        let mut rest = file.as_str();
        while let Some((folder, _)) = rest.rsplit_once('/')
            && !folders.contains(folder)
            && last_part(folder) != ".."
            && paths.bound_of(folder).is_some()
        {
            folders.insert(folder.to_owned());
            rest = folder;
        }
    }
    folders
}

/// Whether an export's `path` names the file.
fn is_loose(built: &BuiltSheet, file: &str) -> bool {
    file.contains('/') && built.images.iter().any(|image| image.name == file)
}

pub(super) fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn clash(built: &BuiltSheet, file: &str, first: &Claim, second: &Claim) -> Diagnostic {
    let path = built.path(file);
    let shown = words::path(&path);
    if first.origin != second.origin {
        let (one, other) = (words::path(&first.origin), words::path(&second.origin));
        let message = format!("{one} and {other} would both write {shown}");
        return refusal(message, &second.origin, "give each its own `name` or `out`");
    }
    if first.sheet != second.sheet {
        let (one, other) = (words::quoted(&first.sheet), words::quoted(&second.sheet));
        let help = "give each its own `out`, or put the sheet's name in its `atlas`, `file` or `path`";
        return refusal(format!("the sheets {one} and {other} would both write {shown}"), &path, help);
    }
    let (one, other) = (words::quoted(&first.file), words::quoted(&second.file));
    let message = if first.file != second.file {
        format!("the outputs {one} and {other} would be one file")
    } else if file == built.sheet.paths.atlas {
        format!("the atlas and another output are both called {one}, so they would be one file")
    } else {
        format!("two outputs are called {one}, so they would be one file")
    };
    let atlas = &built.sheet.atlas;
    let help = if is_loose(built, file) {
        "give each export a `path` of its own"
    } else if atlas.export_files.is_empty() && atlas.atlas_file.is_none() {
        "rename the team or variant, or drop one of the exports"
    } else {
        "give each output a name of its own, with the spec's `atlas` or an export's `file`"
    };
    refusal(message, &path, help)
}

fn file_and_folder(path: &Path) -> Diagnostic {
    let message = format!("the output {} would be both a file and a folder", words::path(path));
    refusal(message, path, "rename the frame, or change the export's `path` or `file`")
}
