//! What an export works with: frames and their places, names for its files, and errors.

use std::sync::OnceLock;

use super::{ExportEntry, TextFile};
use crate::atlas::{AtlasFrame, names};
use crate::bake::ArrangedSheet;
use crate::diagnostic::{Code, Diagnostic};
use crate::frames::Anim;
use crate::ids::FrameId;
use crate::raster::AlphaMode;

/// One export of one sheet.
pub(super) struct ExportContext<'a> {
    pub sheet: &'a ArrangedSheet,
    pub export: &'a ExportEntry,
    /// The names of all the sheet's files. Only an export that runs last gets them.
    pub all_files: &'a [String],
    /// The ending of the main file, which is the first that the export names.
    main_ending: OnceLock<String>,
}

/// A frame, with its place on the sheet and its geometry.
#[derive(Clone, Copy)]
pub(super) struct FrameToExport<'a> {
    pub id: FrameId,
    pub name: &'a str,
    pub place: &'a AtlasFrame,
}

impl<'a> ExportContext<'a> {
    pub fn new(sheet: &'a ArrangedSheet, export: &'a ExportEntry, all_files: &'a [String]) -> Self {
        Self { sheet, export, all_files, main_ending: OnceLock::new() }
    }

    pub fn run(&self) -> Result<Vec<TextFile>, Diagnostic> {
        let files = self.export.exporter.files(self)?;
        // Names hold no control characters, so these are the only others that XML has no way to write.
        for xml in files.iter().filter(|file| file.text.starts_with("<?xml")) {
            if let Some(c) = xml.text.chars().find(|c| matches!(c, '\u{fffe}' | '\u{ffff}')) {
                let cause = format!("is XML, in which a name cannot hold {}", c.escape_unicode());
                return Err(self.refuse(&cause, "take that character out of the name"));
            }
        }
        Ok(files)
    }

    pub fn frame(&self, id: FrameId) -> FrameToExport<'a> {
        FrameToExport { id, name: &self.sheet.art.frames[id].name, place: &self.sheet.atlas.frames[id.index()] }
    }

    pub fn frames(&self) -> impl Iterator<Item = FrameToExport<'a>> {
        self.sheet.art.frame_ids().map(|id| self.frame(id))
    }

    /// The frame of each step. There is at least one.
    pub fn steps(&self, anim: &Anim) -> Vec<FrameToExport<'a>> {
        anim.frames.iter().map(|&id| self.frame(id)).collect()
    }

    /// The file name of a page's image. The variant `None` is the art as drawn.
    pub fn image(&self, page: usize, variant: Option<&str>) -> &'a str {
        let page = &self.sheet.atlas.pages[page];
        page.image_of(variant).unwrap_or(&page.image)
    }

    /// The file name of a page's companion sheet, such as `normal`, if the sheet has one of that name.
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
            None => names::file(&self.sheet.name, page, variant, ending),
        }
    }

    pub fn file(&self, page: usize, variant: Option<&str>, ending: &str, mut text: String) -> TextFile {
        text.shrink_to_fit();
        TextFile { name: self.file_name(page, variant, ending), text }
    }

    /// The error for a sheet that the engine would misread. `cause` completes "the pixi export …".
    pub fn refuse(&self, cause: &str, help: &str) -> Diagnostic {
        let message = format!("the {} export {cause}", self.export.format.name);
        Diagnostic::error(Code::Export, message).at(&self.export.span).with_help(help)
    }
}

impl FrameToExport<'_> {
    /// The pivot in whole pixels from the top left of the whole frame.
    pub fn rounded_pivot(self) -> Option<[i64; 2]> {
        Some(self.place.pivot_pixels()?.map(|at| at.round() as i64))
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
