//! From a spec to a sheet that is ready to bake. Every command that builds goes through here.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::OnceLock;

use super::arrange::Arranged;
use super::{Project, Run, Summary};
use crate::atlas::names;
use crate::bake::Sheet;
use crate::diagnostic::{Diagnostic, Report, Stopped};
use crate::export;
use crate::frames::{Art, selected_variants};
use crate::layout::Lock;
use crate::lint;
use crate::output::{Guard, SheetFiles, SheetFolder};
use crate::source::{OwnOutputs, SourceIndex};
use crate::spec::LayoutKind;

pub struct BuiltSheet {
    pub sheet: Sheet,
    pub folder: SheetFolder,
    pub exports: Vec<export::File>,
    /// Where a stable layout is recorded.
    pub lock_path: PathBuf,
    /// The lock that the layout started from, or that `--compact` set aside.
    pub old_lock: Option<Lock>,
    atlas_text: OnceLock<String>,
}

impl BuiltSheet {
    pub fn atlas_path(&self) -> PathBuf {
        self.folder.path_of(&self.folder.atlas_name)
    }

    pub fn atlas_text(&self) -> &str {
        self.atlas_text.get_or_init(|| self.sheet.atlas.to_json())
    }

    /// Every output but the PNGs, the atlas last.
    pub fn texts(&self) -> Vec<(PathBuf, Cow<'_, str>)> {
        let mut texts: Vec<(PathBuf, Cow<'_, str>)> =
            self.exports.iter().map(|file| (self.folder.path_of(&file.name), file.text.as_str().into())).collect();
        if let Some(lock) = &self.sheet.layout.lock {
            texts.push((self.lock_path.clone(), lock.to_string().into()));
        }
        texts.push((self.atlas_path(), self.atlas_text().into()));
        texts
    }

    /// The files in the outputs' way that only `--force` replaces.
    pub fn foreign_files(&self, guard: &Guard) -> Result<Vec<PathBuf>, Diagnostic> {
        let text_of = |file: &str| match self.exports.iter().find(|export| export.name == file) {
            Some(export) => Some(export.text.clone()),
            None => (file == self.folder.atlas_name).then(|| self.atlas_text().to_owned()),
        };
        let has_pixels = |file: &str, bytes: &[u8]| self.sheet.has_pixels(file, bytes);
        let (folder, atlas) = (&self.folder, &self.sheet.atlas);
        guard.foreign_files(&SheetFiles { folder, atlas, text_of: &text_of, has_pixels: &has_pixels })
    }

    /// What an earlier run wrote and this one does not.
    pub fn left_over(&self, guard: &Guard) -> Vec<PathBuf> {
        let files = self.folder.left_over(&self.sheet.atlas.files).into_iter();
        files.filter(|file| !guard.is_input(&self.folder, file)).map(|file| self.folder.path_of(file)).collect()
    }

    pub fn summary(&self) -> Summary {
        Summary::of(&self.sheet, self.atlas_path())
    }
}

impl Project {
    /// The images under `source`.
    pub(super) fn scan(&self, report: &mut Report) -> Result<SourceIndex, Stopped> {
        let folder = SheetFolder::open(self.out(), &self.spec.settings.name);
        let includes = |file: &str| self.is_own_output(&folder, file);
        SourceIndex::scan(&self.spec, &OwnOutputs { folder: &folder.real, includes: &includes }, report)
    }

    fn is_own_output(&self, folder: &SheetFolder, file: &str) -> bool {
        let variants = selected_variants(&self.spec).map(|variant| variant.name.as_str());
        folder.lists(file) || names::is_page_image(file, &self.spec.settings.name, variants)
    }

    /// A denied lint is reported, but does not stop the build.
    pub fn build(&self, run: &mut Run<'_>) -> Result<BuiltSheet, Stopped> {
        let (spec, settings) = (&self.spec, &self.spec.settings);
        let mut folder = SheetFolder::open(&settings.out, &settings.name);
        let includes = |file: &str| self.is_own_output(&folder, file);
        let own = OwnOutputs { folder: &folder.real, includes: &includes };
        let art = Art::build(spec, &own, &run.caches.art, run.progress, run.report)?;
        let mut settings = settings.clone();
        if art.sizes_are_free {
            settings.packing.kind = LayoutKind::Tight;
        }
        let Arranged { items, layout, old_lock } =
            run.report.require(self.arrange(&art, &settings, run.options.compact, &run.caches.layouts))?;
        let mut sheet = Sheet::new(&settings, art, items, layout);
        let before = run.report.error_count();
        let exports = export::run(&mut sheet, &spec.exports, run.report);

        for file in &sheet.art.sources.files {
            if let Some(name) = &file.name_in_out {
                run.guard.protect_art(&folder, name, file.is_used || !file.is_output);
            }
        }
        run.guard.claim_outputs(&folder, &sheet.atlas, run.report);
        run.report.stop_if_errors_since(before)?;
        folder.note_miscased(&sheet.atlas.files, &run.disk);

        lint::run(spec, &sheet.art, &run.options.lints, run.report);
        Ok(BuiltSheet { sheet, folder, exports, lock_path: self.lock_path(), old_lock, atlas_text: OnceLock::new() })
    }
}
