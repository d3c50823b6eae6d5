//! One sheet's files in its output folder: what is there, what may be replaced, and what is left over.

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
    was_indexed: Option<bool>,
    /// Those of the old atlas's `meta.files` that could be this sheet's. An edited list aims at nothing else.
    listed: Vec<String>,
    /// The folded names of the inputs that live here.
    inputs: FxHashSet<String>,
}

impl Folder {
    pub fn open(path: &Path, sheet: &str) -> Self {
        let atlas_name = names::atlas(sheet);
        let old_atlas = text::read_bytes(&path.join(&atlas_name), limits::TEXT_BYTES).ok();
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
            was_indexed,
            listed,
            inputs: FxHashSet::default(),
        }
    }

    pub fn path_of(&self, file: &str) -> PathBuf {
        self.path.join(file)
    }

    /// An output as it is now. One that cannot be read counts as missing.
    pub fn read(&self, file: &str) -> Option<Vec<u8>> {
        text::read_bytes(&self.path_of(file), limits::IMAGE_BYTES).ok()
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

    /// Reports each output that would land on an input, or on another output.
    pub fn check_targets<'a>(&self, files: impl Iterator<Item = &'a str>, report: &mut Report) {
        let mut seen = FxHashMap::default();
        for file in files {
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
    }

    /// What an earlier run wrote and this one does not.
    pub fn left_over(&self, outputs: &[String]) -> Vec<PathBuf> {
        let by_folded: FxHashMap<String, &String> =
            outputs.iter().chain([&self.atlas_name]).map(|file| (name::folded(file), file)).collect();
        // Where case is ignored, `sheet.Red.png` is the very file that is now called `sheet.red.png`.
        let is_output = |file: &String| {
            let twin = by_folded.get(&name::folded(file));
            twin.is_some_and(|twin| {
                *twin == file || same_file::is_same_file(self.path_of(twin), self.path_of(file)).unwrap_or(false)
            })
        };
        let unwanted = self.listed.iter().filter(|file| !is_output(file) && !self.inputs.contains(&name::folded(file)));
        unwanted
            .map(|file| self.path_of(file))
            .filter(|path| path.symlink_metadata().is_ok_and(|found| found.is_file()))
            .collect()
    }
}
