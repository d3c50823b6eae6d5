//! The sheets that earlier runs wrote for a spec with `each`. The spec cannot name those whose files are gone.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::ProjectSheet;
use crate::atlas::FoundAtlas;
use crate::fs::Files;
use crate::spec::AtlasPattern;
use crate::syntax::name;

pub(super) struct OldSheets(BTreeMap<PathBuf, FoundAtlas>);

impl OldSheets {
    pub fn find(patterns: &[AtlasPattern], files: &dyn Files) -> Self {
        let mut found = Vec::new();
        for AtlasPattern { folder, path } in patterns {
            let written = path.to_string();
            if written.is_empty() {
                found.extend(FoundAtlas::read(folder, files));
            } else {
                let depth = if written.contains("{**") { usize::MAX } else { written.split('/').count() };
                found.extend(FoundAtlas::search(folder, depth, &|file| path.matches(file), files));
            }
        }
        Self(found.into_iter().map(|atlas| (atlas.path.clone(), atlas)).collect())
    }

    /// The real paths of their pages, and of their other images under `source`.
    pub fn images(&self, files: &dyn Files) -> FxHashSet<PathBuf> {
        let mut real_folders: FxHashMap<PathBuf, PathBuf> = FxHashMap::default();
        let mut images = FxHashSet::default();
        for atlas @ FoundAtlas { record, .. } in self.0.values() {
            let start = record.base_image.as_deref().unwrap_or_default().trim_end_matches("png");
            let pages = record.files.iter().filter(|file| file.starts_with(start) && file.ends_with(".png"));
            for file in pages.chain(&record.not_art) {
                let (folder, own) = name::split_folder(file);
                let real = real_folders.entry(atlas.path_of(folder)).or_insert_with_key(|path| files.real_path(path));
                images.insert(real.join(own));
            }
        }
        images
    }

    /// Gives each sheet that is gone to the first of `sheets` that takes its file from the same `source`.
    pub fn hand_out_gone(mut self, sheets: &mut [ProjectSheet], files: &dyn Files) {
        for sheet in &*sheets {
            self.0.remove(&sheet.atlas_path());
        }
        let mut gone: Vec<(PathBuf, FoundAtlas)> = Vec::new();
        for atlas in self.0.into_values() {
            let Some(each) = &atlas.record.each else { continue };
            let source = atlas.path_of(&each.source);
            if !files.has(&source.join(&each.file)) {
                gone.push((files.real_path(&source), atlas));
            }
        }
        let mut sources: FxHashSet<PathBuf> = FxHashSet::default();
        for sheet in sheets.iter_mut().filter(|sheet| sheet.spec.each.is_some()) {
            let source: &Path = &sheet.spec.settings.source;
            if gone.is_empty() || !sources.insert(source.to_owned()) {
                continue;
            }
            // A captured folder may have lost its last file, and so has no sheet of its own left.
            let listed = sheet.spec.captured_folders.listed.first().map(|folder| files.real_path(folder));
            let real = files.real_path(source);
            let is_own =
                |source: &Path| source == real || listed.as_ref().is_some_and(|above| source.starts_with(above));
            sheet.gone = gone.extract_if(.., |(source, _)| is_own(source)).map(|(_, atlas)| atlas).collect();
        }
    }
}
