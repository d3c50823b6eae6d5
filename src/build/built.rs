//! The result of a build: a sheet, and the files that it should be written as.

use std::path::PathBuf;
use std::sync::Arc;

use super::{ArtFolders, Content, Output, Previous};
use crate::atlas::{EachRecord, FoundAtlas, with_record};
use crate::bake::ArrangedSheet;
use crate::diagnostic::Diagnostic;
use crate::export;
use crate::layout::Lock;
use crate::parallel;
use crate::raster::Size;
use crate::spec::SheetImage;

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

pub struct BuiltSheet {
    pub sheet: ArrangedSheet,
    /// Its name, if it is one of a spec's `sheets`.
    pub name_in_sheets: Option<String>,
    pub each: Option<EachRecord>,
    /// As in [`crate::project::ProjectSheet::gone`].
    pub gone: Arc<[FoundAtlas]>,
    pub exports: Vec<export::TextFile>,
    pub images: Vec<export::ImageFile>,
    /// Where a stable layout is recorded.
    pub lock_path: PathBuf,
    /// The lock that the layout started from, or that `--compact` set aside.
    pub old_lock: Option<Lock>,
    pub previous: Arc<Previous>,
    /// Its `source`, with links resolved.
    pub real_source: PathBuf,
    /// Those of its whole project.
    pub art_folders: Arc<ArtFolders>,
}

impl BuiltSheet {
    /// Marks a diagnostic as being about this sheet.
    pub fn about(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.for_sheet(self.name_in_sheets.as_deref())
    }

    /// Where the file is that the atlas calls `file`.
    pub fn path(&self, file: &str) -> PathBuf {
        self.sheet.paths.path(file)
    }

    pub fn atlas_path(&self) -> PathBuf {
        self.sheet.paths.atlas_path()
    }

    /// Where the last run wrote the atlas.
    pub fn old_atlas_path(&self) -> PathBuf {
        self.path(self.previous.atlas.as_ref().unwrap_or(&self.sheet.paths.atlas))
    }

    /// The names of its files, the atlas last.
    pub fn files(&self) -> impl Iterator<Item = &String> {
        self.sheet.atlas.files.iter().chain([&self.sheet.paths.atlas])
    }

    /// First those of the atlas's `files`, in that order; then any lock; then the atlas, which also records `not_art`.
    pub fn outputs(&self, not_art: &[String]) -> Result<Vec<Output<'_>>, Diagnostic> {
        let sheet = self.sheet.view();
        let (atlas, pages) = parallel::join(|| sheet.atlas.to_json(), || sheet.page_images());
        let mut outputs = Vec::new();
        for page in pages? {
            let path = self.path(page.file);
            let fingerprint = page.fingerprint;
            outputs.push(Output { path, fingerprint, content: Content::Page(Box::new(page)) });
        }
        outputs.extend(parallel::map(&self.images, |image| Output {
            path: self.path(&image.name),
            fingerprint: image.content.fingerprint(sheet),
            content: Content::Image(sheet, &*image.content),
        }));
        outputs.extend(parallel::map(&self.exports, |file| Output::text(self.path(&file.name), &file.text)));

        let names = sheet.atlas.files.iter().map(String::as_str);
        let fingerprints: Vec<_> = names.zip(outputs.iter().map(|output| output.fingerprint)).collect();
        if let Some(lock) = self.sheet.lock() {
            outputs.push(Output::of_string(self.lock_path.clone(), lock.to_string(), Content::Lock));
        }
        let atlas = with_record(&atlas, &fingerprints, not_art, self.each.as_ref());
        outputs.push(Output::of_string(self.atlas_path(), atlas, Content::Atlas));
        Ok(outputs)
    }

    pub fn summary(&self) -> Summary {
        let ArrangedSheet { art, atlas, .. } = &self.sheet;
        Summary {
            name_in_sheets: self.name_in_sheets.clone(),
            atlas: self.atlas_path(),
            frames: art.frames.len(),
            placeholders: atlas.placeholders.len(),
            anims: art.anims.len(),
            variants: art.variants.len(),
            pages: atlas.pages.iter().filter(|_| atlas.image != SheetImage::Absent).map(|page| page.size).collect(),
            skipped: art.sources.skipped_kinds(art.usage.used()),
        }
    }
}
