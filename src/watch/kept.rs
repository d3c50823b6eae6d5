//! The last build of each sheet, for as long as it is up to date.

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::inputs::InputSnapshot;
use crate::build::BuiltSheet;
use crate::cache::{BuildNumbers, key_of};
use crate::diagnostic::{Code, Diagnostic, Lint, Report};
use crate::fs::FileStamp;
use crate::lint;
use crate::parallel;
use crate::project::ProjectSheet;
use crate::source::{SourceFile, SourceIndex};

#[derive(Default)]
pub struct KeptSheets {
    by_name: FxHashMap<String, KeptSheet>,
    /// How many builds have succeeded.
    builds: u64,
    /// The sheets that the project had in the last build. `None` if that build failed, or held a sheet back.
    names: Option<Vec<String>>,
}

struct KeptSheet {
    built: BuiltSheet,
    build: u64,
    lints: Vec<Diagnostic>,
    /// The images that it read, if it may share its `source` with other sheets. Saving any other does not change it.
    images: Option<FxHashSet<PathBuf>>,
    inputs_key: u128,
    outputs_key: u128,
}

impl KeptSheets {
    /// `written` are the inputs that have changed, whatever their stamps say.
    pub fn forget_changed(&mut self, sheets: &[ProjectSheet], snapshot: &InputSnapshot, written: &[usize]) {
        for (index, sheet) in sheets.iter().enumerate() {
            let Some(kept) = self.by_name.get(sheet.name()) else { continue };
            let images = kept.images.as_ref();
            if written.iter().any(|&input| snapshot.is_read_by(input, index, images))
                || kept.inputs_key != snapshot.key_of_sheet(index, images)
                || kept.outputs_key != key_of_outputs(&kept.built)
            {
                parallel::drop_later(Box::new(self.by_name.remove(sheet.name())));
            }
        }
    }

    pub fn has(&self, sheet: &ProjectSheet) -> bool {
        self.by_name.contains_key(sheet.name())
    }

    pub fn build_of(&self, sheet: &ProjectSheet) -> Option<&BuiltSheet> {
        self.by_name.get(sheet.name()).map(|kept| &kept.built)
    }

    /// Whether the last build succeeded with just these sheets, and they are all up to date.
    pub fn is_just(&self, sheets: &[ProjectSheet]) -> bool {
        self.names.as_ref().is_some_and(|names| names.iter().eq(sheets.iter().map(ProjectSheet::name)))
            && sheets.iter().all(|sheet| self.has(sheet))
    }

    pub fn has_failed(&self) -> bool {
        self.names.is_none()
    }

    pub fn note_failure(&mut self) {
        self.names = None;
    }

    /// Notes a build that succeeded, and forgets the sheets that the project no longer has.
    pub fn start_build(&mut self, sheets: &[ProjectSheet]) {
        let mut old = std::mem::take(&mut self.by_name);
        self.by_name = sheets.iter().filter_map(|sheet| old.remove_entry(sheet.name())).collect();
        self.names = Some(sheets.iter().map(|sheet| sheet.name().to_owned()).collect());
        self.builds += 1;
    }

    /// Keeps the sheet at `index`, whose files have just been written.
    pub fn add(
        &mut self,
        sheets: &[ProjectSheet],
        index: usize,
        built: BuiltSheet,
        snapshot: &InputSnapshot,
        report: &Report,
    ) {
        let sheet = &sheets[index];
        let art = &built.sheet.art;
        let read = lint::used_by(art);
        let images = (sheets.len() > 1).then(|| read.map(|file| art.sources.path(file).to_owned()).collect());
        // Each build judges `unused-source` anew, over all the sheets.
        let is_own = |found: &&Diagnostic| {
            found.is_lint() && found.sheet() == Some(sheet.name()) && found.kind() != Code::Lint(Lint::UnusedSource)
        };
        let kept = KeptSheet {
            build: self.builds,
            lints: report.iter().filter(is_own).cloned().collect(),
            inputs_key: snapshot.key_of_sheet(index, images.as_ref()),
            outputs_key: key_of_outputs(&built),
            images,
            built,
        };
        self.by_name.insert(sheet.name().to_owned(), kept);
    }

    /// Sheets that see the same files share one index, as in a `pack`. That is how `unused-source` knows them.
    pub fn share_sources(&mut self, new: &Arc<SourceIndex>) {
        let is_same = |(a, b): (&SourceFile, &SourceFile)| a.path == b.path && a.relative == b.relative;
        for old in self.by_name.values_mut().map(|kept| &mut kept.built.sheet.art.sources) {
            if !Arc::ptr_eq(old, new)
                && old.files.len() == new.files.len()
                && old.files.iter().zip(&new.files).all(is_same)
            {
                *old = Arc::clone(new);
            }
        }
    }

    /// Leaves out the sheets that are not kept.
    pub fn with_builds<'a>(
        &'a self,
        sheets: impl IntoIterator<Item = &'a ProjectSheet>,
    ) -> Vec<(&'a ProjectSheet, &'a BuiltSheet)> {
        sheets.into_iter().filter_map(|sheet| Some((sheet, self.build_of(sheet)?))).collect()
    }

    /// What the last build reported, and the lints of the sheets that it left alone.
    pub fn all_lints(&self, sheets: &[ProjectSheet], report: &Report) -> Vec<Diagnostic> {
        let kept = sheets.iter().filter_map(|sheet| self.by_name.get(sheet.name())).flat_map(|kept| &kept.lints);
        report.iter().chain(kept).collect::<IndexSet<_>>().into_iter().cloned().collect()
    }

    pub fn builds(&self) -> BuildNumbers {
        BuildNumbers { just_ended: self.builds, kept: self.by_name.values().map(|kept| kept.build).collect() }
    }
}

fn key_of_outputs(built: &BuiltSheet) -> u128 {
    key_of(&parallel::map(built.files(), |file| FileStamp::of(&built.path(file))))
}
