//! What an export works with: the sheet, names for its files, and errors.

use std::sync::OnceLock;

use super::{ExportEntry, ExportFile, FileContent};
use crate::atlas::names;
use crate::bake::Sheet;
use crate::diagnostic::Diagnostic;
use crate::frames::Anim;
use crate::raster::AlphaMode;

/// One export of one sheet.
pub(super) struct ExportContext<'a> {
    /// Its atlas has the images' paths as the export's main file has to give them.
    pub sheet: Sheet<'a>,
    /// The same for its other files, which lie beside the pages.
    beside_pages: Sheet<'a>,
    pub export: &'a ExportEntry,
    /// The ending of the main file, which is the first that the export names.
    main_ending: OnceLock<String>,
}

impl<'a> ExportContext<'a> {
    pub fn new(sheet: Sheet<'a>, export: &'a ExportEntry) -> Self {
        Self { sheet, beside_pages: sheet, export, main_ending: OnceLock::new() }
    }

    /// The files of one export, which give each other's paths from wherever they lie.
    pub fn files_of(sheet: Sheet<'_>, export: &ExportEntry) -> Result<Vec<ExportFile>, Diagnostic> {
        let beside_pages = sheet.atlas.seen_from(&sheet.paths.sheet, sheet.paths);
        let chosen = export.file.as_ref().map(|file| sheet.atlas.seen_from(file, sheet.paths));
        let main = sheet.with_atlas(chosen.as_ref().unwrap_or(&beside_pages));
        export
            .exporter
            .files(&ExportContext { beside_pages: sheet.with_atlas(&beside_pages), ..ExportContext::new(main, export) })
    }

    /// For the paths in a file that is not the main one.
    pub fn of_other_files(&self) -> Self {
        Self::new(self.beside_pages, self.export)
    }

    /// The path of a page's image. The variant `None` is the art as drawn.
    pub fn image(&self, page: usize, variant: Option<&str>) -> &'a str {
        let page = &self.sheet.atlas.pages[page];
        page.image_of(variant).unwrap_or(&page.image)
    }

    /// The path of a page's companion sheet, such as `normal`, if the sheet has one of that name.
    pub fn companion(&self, page: usize, name: &str) -> Option<&'a str> {
        self.sheet.atlas.pages[page].companions.get(name).map(String::as_str)
    }

    pub fn is_premultiplied(&self) -> bool {
        self.sheet.atlas.alpha == AlphaMode::Premultiplied
    }

    /// For a format whose `readers` take every image to have straight alpha, whatever the game tells them.
    pub fn refuse_premultiplied(&self, readers: &str) -> Result<(), Diagnostic> {
        if !self.is_premultiplied() {
            return Ok(());
        }
        let cause = format!("cannot have `premultiply`: {readers} would draw soft edges too dark");
        Err(self.refuse(&cause, "remove `premultiply`; if edges get dark under smooth filtering, use `bleed`"))
    }

    /// An export must name its main file first. Files with that ending then follow the entry's `file`.
    pub fn file_name(&self, page: usize, variant: Option<&str>, ending: &str) -> String {
        let is_main = self.main_ending.get_or_init(|| ending.to_owned()) == ending;
        match self.export.file.as_deref().filter(|_| is_main) {
            Some(chosen) => names::chosen_file(chosen, page, variant),
            None => names::file(&self.sheet.paths.sheet, page, variant, ending),
        }
    }

    pub fn file(&self, page: usize, variant: Option<&str>, ending: &str, mut text: String) -> ExportFile {
        text.shrink_to_fit();
        ExportFile { name: self.file_name(page, variant, ending), content: FileContent::Text(text) }
    }

    /// The error for a sheet that the engine would misread. `cause` completes "the pixi export …".
    pub fn refuse(&self, cause: &str, help: &str) -> Diagnostic {
        self.export.refuse(cause, help)
    }
}

/// How long each step lasts, in milliseconds.
pub(super) fn step_times(anim: &Anim) -> Vec<f64> {
    match &anim.durations {
        Some(durations) => durations.iter().map(|&step| f64::from(step)).collect(),
        None => vec![1000.0 / anim.fps; anim.frames.len()],
    }
}

/// For formats with no fractions.
pub(super) fn whole_ms(duration: f64) -> f64 {
    duration.round().max(1.0)
}

/// To the microsecond, so that a sixth of a second is written `166.667`.
pub(super) fn short_ms(duration: f64) -> f64 {
    (duration * 1000.0).round() / 1000.0
}
