//! The result of a build: a sheet, and the files that it should be written as.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::{LazyLock, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::bake::ArrangedSheet;
use crate::diagnostic::Diagnostic;
use crate::export;
use crate::layout::Lock;
use crate::output::{Guard, SheetFolder};
use crate::progress::Progress;
use crate::raster::Size;

/// A sheet in a few numbers.
#[derive(Debug)]
pub struct Summary {
    /// Its name, if it is one of a spec's `sheets`.
    pub name_in_sheets: Option<String>,
    pub atlas: PathBuf,
    pub frames: usize,
    pub placeholders: usize,
    pub anims: usize,
    pub variants: usize,
    pub pages: Vec<Size>,
    /// How many images under `source` are of a kind that is not read, by extension.
    pub skipped: Vec<(String, usize)>,
}

/// What an earlier run wrote and this one does not.
#[derive(Debug, Default)]
pub struct LeftOver {
    pub to_remove: Vec<PathBuf>,
    /// Images that may hold someone's work, since bakesheet did not encode them.
    pub to_leave: Vec<PathBuf>,
}

pub struct BuiltSheet {
    pub sheet: ArrangedSheet,
    /// Its name, if it is one of a spec's `sheets`.
    pub name_in_sheets: Option<String>,
    pub folder: SheetFolder,
    pub exports: Vec<export::TextFile>,
    pub images: Vec<export::ImageFile>,
    /// Where a stable layout is recorded.
    pub lock_path: PathBuf,
    /// The lock that the layout started from, or that `--compact` set aside.
    pub old_lock: Option<Lock>,
    pub(super) atlas_text: OnceLock<String>,
}

impl BuiltSheet {
    /// Marks a diagnostic as being about this sheet.
    pub fn about(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.for_sheet(self.name_in_sheets.as_deref())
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
        let images = LazyLock::new(|| FxHashMap::from_iter(self.images.iter().map(|image| (&*image.name, image))));
        let has_pixels = |file: &str, bytes: &[u8]| match images.get(file) {
            Some(image) => image.content.is_held_by(&self.sheet, bytes),
            None => self.sheet.has_pixels(file, bytes),
        };
        guard.foreign_files(&self.folder, &self.sheet.atlas, text_of, has_pixels)
    }

    /// Runs `work` on the exports' images in parallel. The results are in order.
    pub fn each_image<T: Send>(
        &self,
        stage: &'static str,
        progress: &Progress,
        work: impl Fn(&export::ImageFile) -> T + Send + Sync,
    ) -> Vec<T> {
        if self.images.is_empty() {
            return Vec::new();
        }
        progress.start(stage, self.images.len());
        self.images.par_iter().map(work).inspect(|_| progress.advance(1)).collect()
    }

    /// Whether an export's image is already on the disk.
    pub fn holds_image(&self, image: &export::ImageFile) -> bool {
        self.folder.read_file(&image.name).is_some_and(|old| image.content.is_held_by(&self.sheet, &old))
    }

    pub fn left_over(&self, guard: &Guard) -> LeftOver {
        let (folder, mut left_over) = (&self.folder, LeftOver::default());
        for file in folder.left_over(&self.sheet.atlas.files) {
            if !guard.is_input(folder, file) && !guard.is_output(folder, file) {
                let list = if folder.may_remove(file) { &mut left_over.to_remove } else { &mut left_over.to_leave };
                list.push(folder.path_of(file));
            }
        }
        left_over
    }

    pub fn summary(&self) -> Summary {
        let ArrangedSheet { art, atlas, layout, .. } = &self.sheet;
        Summary {
            name_in_sheets: self.name_in_sheets.clone(),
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
