//! Finds sheets that an earlier run wrote among the art, and that are now packed as frames.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Linter, finding};
use crate::atlas::{AtlasRecord, names};
use crate::diagnostic::{Diagnostic, Lint, words};
use crate::fs::Files;
use crate::syntax::name;

impl Linter<'_> {
    pub(super) fn packed_sheets(&self) -> Vec<Diagnostic> {
        let sources = &self.art.sources;
        if sources.json_files.is_empty() {
            return Vec::new();
        }
        let mut listed: FxHashMap<PathBuf, FxHashSet<String>> = FxHashMap::default();
        let mut reported = FxHashSet::default();
        let mut findings = Vec::new();
        for frame in &self.art.frames {
            // A `from` or a layer asks for its file on purpose.
            let Some(index) = frame.file.filter(|&index| self.art.usage[index].is_found_by_stem) else { continue };
            let Some(level) = self.level(Lint::PackedSheet, Some(frame)) else { continue };
            let file = &sources.files[index];
            let image = file.path.file_name().unwrap_or_default().to_string_lossy();
            let sheet = image.split('.').next().unwrap_or_default();
            let atlas = file.path.with_file_name(names::atlas(sheet));
            if !sources.json_files.contains(&atlas) {
                continue;
            }
            let outputs = listed.entry(atlas.clone()).or_insert_with(|| outputs_of(&atlas, self.files));
            if outputs.contains(&name::folded(&image)) && reported.insert(index) {
                let message = format!(
                    "{} is packed as art, but {} lists it as a sheet that bakesheet wrote",
                    words::path(&file.path),
                    words::path(&atlas)
                );
                let help = "delete the old sheet, or add it to `ignore`; to pack it on purpose, name it in a `from`";
                findings.push(self.about(frame, finding(Lint::PackedSheet, level, message)).with_help(help));
            }
        }
        findings
    }
}

/// The folded names of the files that were written with an atlas. Another tool's JSON has none.
fn outputs_of(atlas: &Path, files: &dyn Files) -> FxHashSet<String> {
    let bytes = files.read_bytes(atlas).unwrap_or_default();
    AtlasRecord::salvage(&bytes).files.iter().map(|file| name::folded(file)).collect()
}
