//! Reads any tool's atlas, ours too, as a list of pieces to cut from its images.

mod gdx;
mod json;
mod piece;
mod starling;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

pub use piece::Piece;

use crate::diagnostic::{Diagnostic, Report, Stopped, words};
use crate::limits;
use crate::pixels::{Rect, Size};
use crate::syntax::{name, text};

const KNOWN_FORMATS: &str =
    "the formats that can be read are bakesheet's, TexturePacker and Aseprite JSON, Starling XML and libGDX `.atlas`";

#[derive(Debug, Default)]
pub struct Catalog {
    pub sheets: Vec<Sheet>,
    /// The atlas files, and the images that they list but no piece is cut from.
    pub other_files: Vec<PathBuf>,
    /// A frame may be listed again, alike in every way: in libGDX, as the step of an animation.
    seen: FxHashSet<(usize, String, Rect, [i32; 2], Size)>,
    frames: usize,
    pixels: u64,
}

/// One image, and what is on it.
#[derive(Debug)]
pub struct Sheet {
    pub image: PathBuf,
    /// What the atlas takes the image's size to be.
    pub stated_size: Option<Size>,
    pub pieces: Vec<Piece>,
}

impl Catalog {
    /// A faulty frame is reported and left out, so that one run names them all.
    pub fn read(path: &Path, report: &mut Report) -> Result<Self, Stopped> {
        let source = report.require(text::read(path))?;
        let mut catalog = Self { other_files: vec![path.to_owned()], ..Self::default() };
        let before = report.error_count();
        // By content, since games keep all of these as `.txt`.
        match source.text.trim_start().chars().next() {
            Some('{') => json::read(&source, &mut catalog, report)?,
            _ if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) => {
                json::read(&source, &mut catalog, report)?;
            }
            Some('<') => starling::read(&source, &mut catalog, report)?,
            _ => gdx::read(&source, &mut catalog, report)?,
        }
        if catalog.frames == 0 {
            report.stop_if_errors_since(before)?;
            let error = Diagnostic::error("no-frames", format!("{} lists no frames", words::path(path)));
            return Err(report.stop(error.in_file(path).with_help(KNOWN_FORMATS)));
        }
        Ok(catalog)
    }

    pub fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.sheets.iter().flat_map(|sheet| &sheet.pieces)
    }

    /// Starts a sheet, and gives its index.
    fn add_sheet(&mut self, atlas: &Path, image: Option<&str>, stated_size: Option<Size>) -> usize {
        self.sheets.push(Sheet { image: find_image(atlas, image), stated_size, pieces: Vec::new() });
        self.sheets.len() - 1
    }

    fn add(&mut self, sheet: usize, piece: Result<Piece, Diagnostic>, report: &mut Report) -> Result<(), Stopped> {
        self.frames += 1;
        self.pixels += piece.as_ref().map_or(0, |piece| piece.size.area().max(piece.stored.size().area()));
        let limit = if self.frames > limits::FRAMES {
            format!("{} frames", words::number(limits::FRAMES))
        } else if self.pixels > limits::PIXELS {
            format!("{} pixels", words::number(limits::PIXELS))
        } else {
            let is_new =
                |piece: &Piece| self.seen.insert((sheet, piece.name.clone(), piece.stored, piece.offset, piece.size));
            let piece = report.take(piece).filter(is_new);
            self.sheets[sheet].pieces.extend(piece);
            return Ok(());
        };
        let atlas = &self.other_files[0];
        let message = format!("the frames of {} are past the limit of {limit}", words::path(atlas));
        Err(report.stop(Diagnostic::error("limit", message).in_file(atlas).with_help("export it in several parts")))
    }
}

fn find_image(atlas: &Path, written: Option<&str>) -> PathBuf {
    written
        .filter(|written| !written.is_empty())
        .map_or_else(|| atlas.with_extension("png"), |written| find(atlas, written))
}

/// Tools save the path that a file had on its author's machine, so it is also looked for beside the atlas.
fn find(atlas: &Path, written: &str) -> PathBuf {
    let written = written.replace('\\', "/");
    let folder = atlas.parent().unwrap_or(Path::new(""));
    let beside = name::path_from(folder, written.rsplit('/').next().unwrap_or_default());
    // Windows would connect to the host that a network path names.
    if written.starts_with("//") || written.len() > limits::NAME_BYTES {
        return beside;
    }
    let given = name::path_from(folder, &written);
    if !given.exists() && beside.exists() { beside } else { given }
}

fn not_an_atlas(path: &Path) -> Diagnostic {
    let message = format!("{} does not look like an atlas", words::path(path));
    Diagnostic::error("syntax", message).in_file(path).with_help(KNOWN_FORMATS)
}

/// A number of pixels in a text format. Some tools write `12.0`.
fn parse_pixels(text: &str) -> Option<i32> {
    let number: f64 = text.trim().parse().ok()?;
    (number.fract() == 0.0 && number.abs() <= f64::from(limits::IMAGE_SIDE)).then_some(number as i32)
}
