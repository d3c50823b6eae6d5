//! Reads any tool's atlas, ours too, as a list of pieces to cut from its images.

mod gdx;
mod images;
mod json;
mod repeated_keys;
mod starling;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::diagnostic::{Code, Diagnostic, Report, SourceText, Span, Stopped, words};
use crate::fs::{DISK, Files};
use crate::limits;
use crate::raster::{Image, Orientation, Rect, Size};
use crate::syntax::text;

const KNOWN_FORMATS: &str =
    "the formats that can be read are bakesheet's, TexturePacker and Aseprite JSON, Starling XML and libGDX `.atlas`";

/// The keys by which a JSON or XML atlas says that its colours are multiplied by alpha. The first is ours.
const PREMULTIPLIED_KEYS: [&str; 4] = ["premultiplied", "premultipliedAlpha", "premultiplyAlpha", "pma"];

#[derive(Debug, Default)]
pub struct ImportedAtlas {
    pub pages: Vec<ImportedPage>,
    /// The atlas files, and the images that they list but no piece is cut from.
    pub other_files: Vec<PathBuf>,
    /// A frame may be listed again, alike in every way: in libGDX, as the step of an animation.
    seen: FxHashSet<(usize, String, Rect, [i32; 2], Size)>,
    frames: usize,
    pixels: u64,
}

/// One image, and what is on it.
#[derive(Debug)]
pub struct ImportedPage {
    pub image: PathBuf,
    /// The atlas file that lists it.
    atlas: PathBuf,
    /// Whether its colours are multiplied by alpha.
    pub is_premultiplied: bool,
    /// What the atlas takes the image's size to be.
    pub stated_size: Option<Size>,
    pub pieces: Vec<ImportedFrame>,
}

impl ImportedAtlas {
    /// A faulty frame is reported and left out, so that one run names them all.
    pub fn read(path: &Path, report: &mut Report) -> Result<Self, Stopped> {
        let source = read_text(path, report).ok_or(Stopped)?;
        let mut imported = Self { other_files: vec![path.to_owned()], ..Self::default() };
        let before = report.error_count();
        // By content, since games keep all of these as `.txt`.
        match source.text.trim_start().chars().next() {
            Some('{') => json::read(&source, &mut imported, report)?,
            _ if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) => {
                json::read(&source, &mut imported, report)?;
            }
            Some('<') => starling::read(&source, &mut imported, report)?,
            _ => gdx::read(&source, &mut imported, report)?,
        }
        if imported.frames == 0 {
            report.stop_if_errors_since(before)?;
            let error = Diagnostic::error(Code::NoFrames, format!("{} lists no frames", words::path(path)));
            return Err(report.stop(error.in_file(path).with_help(KNOWN_FORMATS)));
        }
        for pages in imported.pages.chunk_by_mut(|a, b| a.atlas == b.atlas) {
            images::replace_missing(pages, report);
        }
        Ok(imported)
    }

    pub fn pieces(&self) -> impl Iterator<Item = &ImportedFrame> {
        self.pages.iter().flat_map(|sheet| &sheet.pieces)
    }

    /// Starts a sheet, and gives its index.
    fn add_page(
        &mut self,
        atlas: &Path,
        image: Option<&str>,
        stated_size: Option<Size>,
        is_premultiplied: bool,
    ) -> usize {
        let image = images::find_image(atlas, image);
        self.pages.push(ImportedPage {
            image,
            atlas: atlas.to_owned(),
            is_premultiplied,
            stated_size,
            pieces: Vec::new(),
        });
        self.pages.len() - 1
    }

    fn add(
        &mut self,
        sheet: usize,
        piece: Result<ImportedFrame, Diagnostic>,
        report: &mut Report,
    ) -> Result<(), Stopped> {
        self.frames += 1;
        self.pixels += piece.as_ref().map_or(0, |piece| piece.size.area().max(piece.stored.size().area()));
        let limit = if self.frames > limits::FRAMES {
            format!("{} frames", words::number(limits::FRAMES))
        } else if self.pixels > limits::PIXELS {
            format!("{} pixels", words::number(limits::PIXELS))
        } else {
            let is_new = |piece: &ImportedFrame| {
                self.seen.insert((sheet, piece.name.clone(), piece.stored, piece.offset, piece.size))
            };
            let piece = report.take(piece).filter(is_new);
            self.pages[sheet].pieces.extend(piece);
            return Ok(());
        };
        let atlas = &self.other_files[0];
        let message = format!("the frames of {} are past the limit of {limit}", words::path(atlas));
        Err(report.stop(Diagnostic::error(Code::Limit, message).in_file(atlas).with_help("export it in several parts")))
    }
}

/// Older tools write names in the code page of their system, which no atlas states reliably.
fn read_text(path: &Path, report: &mut Report) -> Option<Arc<SourceText>> {
    let bytes = report.take(DISK.read_text_bytes(path))?;
    let is_unmarked_text = !bytes.starts_with("\u{feff}".as_bytes()) && bytes.iter().all(|&byte| byte >= b'\t');
    if !is_unmarked_text || str::from_utf8(&bytes).is_ok() {
        return report.take(text::from_bytes(path, &bytes));
    }
    let message = format!("{} is not UTF-8, so it is read as Latin-1", words::path(path));
    let warning = Diagnostic::warning(Code::Encoding, message).in_file(path);
    report.push(warning.with_help("if the frames' names come out wrong, save it as UTF-8 text"));
    let latin: String = bytes.into_iter().map(char::from).collect();
    Some(SourceText::new(path, text::with_plain_line_ends(&latin)))
}

fn not_an_atlas(path: &Path) -> Diagnostic {
    let message = format!("{} does not look like an atlas", words::path(path));
    Diagnostic::error(Code::Syntax, message).in_file(path).with_help(KNOWN_FORMATS)
}

fn is_true(text: &str) -> bool {
    text == "1" || text.eq_ignore_ascii_case("true")
}

/// Makes whole pixels of one frame's numbers. Tools that scale or animate vector art write fractions.
#[derive(Default)]
struct Rounding {
    /// Whether any number had a fraction.
    was_needed: bool,
}

impl Rounding {
    /// `None` if the number lies outside any image, or does not fit a `T`.
    fn pixels<T: TryFrom<i32>>(&mut self, number: f64) -> Option<T> {
        self.was_needed |= number.fract() != 0.0;
        let is_in_range = number.abs() <= f64::from(limits::IMAGE_SIDE);
        T::try_from(number.round() as i32).ok().filter(|_| is_in_range)
    }

    fn parse<T: TryFrom<i32>>(&mut self, text: &str) -> Option<T> {
        self.pixels(text.trim().parse().ok()?)
    }
}

#[derive(Debug)]
pub struct ImportedFrame {
    pub name: String,
    pub span: Span,
    /// What it covers on the sheet. Empty if it was trimmed away.
    pub stored: Rect,
    /// The turn that makes what is stored upright.
    pub righting: Orientation,
    /// From the whole frame's top left corner to that of the upright patch.
    pub offset: [i32; 2],
    /// Of the whole frame.
    pub size: Size,
    /// Whether the atlas gave any of these numbers with a fraction.
    pub is_rounded: bool,
}

impl ImportedFrame {
    /// The name without the extension of the image file that the frame was packed from.
    pub fn stem_of(name: &str) -> &str {
        const EXTENSIONS: [&str; 12] =
            ["png", "ase", "aseprite", "gif", "webp", "jpg", "jpeg", "bmp", "tga", "tif", "tiff", "psd"];
        let is_image = |extension: &str| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
        name.rsplit_once('.').filter(|parts| is_image(parts.1)).map_or(name, |parts| parts.0)
    }

    /// Whether part of the patch lies outside the whole frame.
    pub fn overhangs(&self) -> bool {
        let (patch, [x, y]) = (self.righting.size(self.stored.size()), self.offset);
        patch.area() > 0 && (x < 0 || y < 0 || !patch.at(x.unsigned_abs(), y.unsigned_abs()).is_inside(self.size))
    }

    /// A frame of no size is one clear pixel, the least that a PNG can be.
    pub fn cut_from(&self, sheet: &Image) -> anyhow::Result<Image> {
        if self.size.area() == 0 {
            return Ok(Image::new(Size::square(1)));
        }
        let mut whole = Image::try_new(self.size)?;
        let (Rect { x, y, .. }, patch) = (self.stored, self.righting.size(self.stored.size()));
        for (column, row) in (0..patch.h).flat_map(|row| (0..patch.w).map(move |column| (column, row))) {
            let [across, down] = self.righting.origin(self.stored.size(), column, row);
            if let Some((left, top)) =
                column.checked_add_signed(self.offset[0]).zip(row.checked_add_signed(self.offset[1]))
            {
                whole.set(left, top, sheet.get(x + across, y + down));
            }
        }
        Ok(whole)
    }
}
