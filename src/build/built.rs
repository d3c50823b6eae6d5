//! The result of a build: a sheet, and the files that it should be written as.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::OnceLock;

use crate::bake::Sheet;
use crate::diagnostic::Diagnostic;
use crate::export;
use crate::layout::Lock;
use crate::output::{Guard, SheetFiles, SheetFolder};
use crate::raster::Size;

/// A sheet in a few numbers.
#[derive(Debug)]
pub struct Summary {
    pub atlas: PathBuf,
    pub frames: usize,
    pub placeholders: usize,
    pub anims: usize,
    pub variants: usize,
    pub pages: Vec<Size>,
    /// How many images under `source` are of a kind that is not read, by extension.
    pub skipped: Vec<(String, usize)>,
}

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
    pub(super) fn new(
        sheet: Sheet,
        folder: SheetFolder,
        exports: Vec<export::File>,
        lock_path: PathBuf,
        old_lock: Option<Lock>,
    ) -> Self {
        Self { sheet, folder, exports, lock_path, old_lock, atlas_text: OnceLock::new() }
    }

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
        let Sheet { art, atlas, layout, .. } = &self.sheet;
        Summary {
            atlas: self.atlas_path(),
            frames: art.frames.len(),
            placeholders: atlas.placeholders.len(),
            anims: art.anims.len(),
            variants: art.variants.len(),
            pages: layout.pages.clone(),
            skipped: art.sources.skipped_kinds(),
        }
    }
}
