//! One sheet's files in its output folder: what is there, what may be replaced, and what is left over.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::real_path;
use crate::atlas::{Record, names};
use crate::diagnostic::{Diagnostic, Report, words};
use crate::limits;
use crate::pixels::png;
use crate::syntax::{name, text};

#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    pub real: PathBuf,
    pub atlas_name: String,
    /// Whether it is an art folder, or is under one.
    pub is_among_art: bool,
    first_image: String,
    was_indexed: Option<bool>,
    /// Those of the old atlas's `meta.files` that could be this sheet's. An edited list aims at nothing else.
    listed: Vec<String>,
    /// The folded names of the inputs that live here.
    inputs: FxHashSet<String>,
    /// Where case is ignored, the outputs that are there under another case. A game served from Linux would miss them.
    miscased: BTreeSet<PathBuf>,
}

impl Folder {
    pub fn open(path: &Path, sheet: &str) -> Self {
        let atlas_name = names::atlas(sheet);
        let old_atlas = read(&path.join(&atlas_name));
        let Record { files: mut listed, indexed: was_indexed } =
            old_atlas.as_deref().map(Record::salvage).unwrap_or_default();
        listed.retain(|file| {
            file.starts_with(&format!("{sheet}.")) && !file.contains(['/', '\\', ':']) && *file != atlas_name
        });
        listed.sort();
        listed.dedup();
        Self {
            path: path.to_owned(),
            real: real_path(path),
            atlas_name,
            is_among_art: false,
            first_image: names::file(sheet, 0, None, "png"),
            was_indexed,
            listed,
            inputs: FxHashSet::default(),
            miscased: BTreeSet::new(),
        }
    }

    pub fn path_of(&self, file: &str) -> PathBuf {
        self.path.join(file)
    }

    /// An output as it is now. One that cannot be read counts as missing.
    pub fn read(&self, file: &str) -> Option<Vec<u8>> {
        self.read_output(&self.path_of(file))
    }

    fn read_output(&self, path: &Path) -> Option<Vec<u8>> {
        if self.miscased.contains(path) { None } else { read(path) }
    }

    /// Whether the output at `path` is `text`, whatever git or an editor has made of its line ends and encoding.
    pub fn holds_text(&self, path: &Path, text: &str) -> bool {
        let is_same = |old: Vec<u8>| {
            old == text.as_bytes() || text::decode(&old).is_ok_and(|old| old == text.replace("\r\n", "\n"))
        };
        self.read_output(path).is_some_and(is_same)
    }

    /// They must be removed before they are written, or they would keep their names.
    pub fn miscased(&self) -> impl Iterator<Item = &PathBuf> {
        self.miscased.iter()
    }

    /// Whether the file in the atlas's place is one that `pack` did not write.
    pub fn has_foreign_atlas(&self) -> bool {
        !self.lists(&self.first_image) && self.path_of(&self.atlas_name).exists()
    }

    /// Like [`Folder::read`], but an image counts as missing if `indexed` has changed since it was written.
    /// The atlas is asked first, because an optimiser may have changed the image's own colour type.
    pub fn read_image(&self, file: &str, indexed: bool) -> Option<Vec<u8>> {
        self.read(file).filter(|old| self.was_indexed.unwrap_or_else(|| png::is_indexed(old)) == indexed)
    }

    /// Whether the old atlas says that an earlier run wrote `file`.
    pub fn lists(&self, file: &str) -> bool {
        self.listed.binary_search_by(|listed| listed.as_str().cmp(file)).is_ok()
    }

    pub fn listed(&self) -> impl Iterator<Item = PathBuf> {
        self.listed.iter().map(|file| self.path_of(file))
    }

    /// Keeps a file of this folder from being replaced or removed.
    pub fn protect_name(&mut self, file: &str) {
        self.inputs.insert(name::folded(file));
    }

    /// Protects an input if it, or the file that it links to, is in this folder.
    pub fn protect(&mut self, input: &Path) {
        let link = input.parent().zip(input.file_name()).map(|(folder, file)| real_path(folder).join(file));
        for path in link.into_iter().chain([real_path(input)]) {
            if path.parent() == Some(&self.real) {
                self.protect_name(&path.file_name().unwrap_or_default().to_string_lossy());
            }
        }
    }

    /// Reports each output that would land on an input, or on another output, and notes those that are miscased.
    pub fn check_targets(&mut self, outputs: &[String], report: &mut Report) {
        let mut seen = FxHashMap::default();
        for file in outputs.iter().chain([&self.atlas_name]) {
            let path = self.path_of(file);
            if self.inputs.contains(&name::folded(file)) {
                let message = format!("the output {} would replace one of the project's inputs", words::path(&path));
                report.push(Diagnostic::error("overwrite", message).in_file(&path).with_help("change `name` or `out`"));
            } else if let Some(first) = seen.insert(name::folded(file), file) {
                let message =
                    format!("the outputs {} and {} would be one file", words::quoted(first), words::quoted(file));
                let help = "rename the team or variant, or drop one of the exports";
                report.push(Diagnostic::error("overwrite", message).in_file(&path).with_help(help));
            }
        }
        let entries = std::fs::read_dir(&self.real).into_iter().flatten().flatten();
        let found: FxHashSet<String> =
            entries.filter_map(|entry| entry.file_name().into_string().ok().map(name::nfc)).collect();
        let twins = found.iter().filter_map(|file| seen.get(&name::folded(file)));
        let absent = twins.filter(|output| !found.contains(&name::nfc(output.to_string())));
        self.miscased = absent.map(|output| self.path_of(output)).filter(|path| path.is_file()).collect();
    }

    /// What an earlier run wrote and this one does not.
    pub fn left_over(&self, outputs: &[String]) -> Vec<PathBuf> {
        let by_folded: FxHashMap<String, &String> =
            outputs.iter().chain([&self.atlas_name]).map(|file| (name::folded(file), file)).collect();
        // Where case is ignored, `sheet.Red.png` is the very file that is now called `sheet.red.png`.
        let is_output = |file: &String| {
            let twin = by_folded.get(&name::folded(file));
            twin.is_some_and(|twin| {
                let path = self.path_of(twin);
                *twin == file
                    || self.miscased.contains(&path)
                    || same_file::is_same_file(path, self.path_of(file)).unwrap_or(false)
            })
        };
        let unwanted = self.listed.iter().filter(|file| !is_output(file) && !self.inputs.contains(&name::folded(file)));
        unwanted
            .map(|file| self.path_of(file))
            .filter(|path| path.symlink_metadata().is_ok_and(|found| found.is_file()))
            .collect()
    }
}

/// An atlas of very long names may be past the limit for a text that is parsed.
fn read(path: &Path) -> Option<Vec<u8>> {
    text::read_bytes(path, limits::IMAGE_BYTES).ok()
}
