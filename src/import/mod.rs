//! Reads any tool's atlas, ours too, as a list of frames to cut from its images.

pub mod art_files;
mod aseprite;
mod gdx;
mod images;
mod json;
mod json_extras;
mod page;
mod plist;
mod xml;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use crate::atlas::AtlasAnim;
use crate::diagnostic::{Code, Diagnostic, Report, SourceText, Span, Stopped, words};
use crate::fs::Files;
use crate::geometry::FrameGeometry;
use crate::limits;
use crate::raster::{Image, Orientation, Rect, Size};
use crate::spec::DEFAULT_FPS;
use crate::syntax::text;

const KNOWN_FORMATS: &str = "the formats that can be read are bakesheet's, TexturePacker JSON and XML, Aseprite JSON, \
                             Starling XML, libGDX `.atlas`, Cocos plists and Adobe Animate spritemaps";

/// The keys by which a JSON or XML atlas says that its colours are multiplied by alpha. The first is ours.
const PREMULTIPLIED_KEYS: [&str; 4] = ["premultiplied", "premultipliedAlpha", "premultiplyAlpha", "pma"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AtlasFormat {
    /// bakesheet's, or the same with no `meta`.
    #[default]
    Flat,
    TexturePacker {
        is_array: bool,
    },
    Aseprite {
        is_array: bool,
    },
    /// TexturePacker's hash, with keys that only PixiJS reads.
    Pixi,
    /// A multiatlas, with its pages in `textures`.
    Phaser,
    Starling,
    Libgdx {
        is_linear: bool,
    },
    GenericXml,
    Plist,
    Spritemap,
}

#[derive(Debug, Default)]
pub struct ImportedAtlas {
    pub format: AtlasFormat,
    pub pages: Vec<ImportedPage>,
    pub anims: IndexMap<String, AtlasAnim>,
    /// The frames that only repeat another frame, as a step of an animation.
    pub repeats: FxHashSet<String>,
    /// What the atlas says that no export can say. Each completes "no export can keep …".
    pub unkept: IndexSet<String>,
    /// What an export says in another way. Each is a sentence.
    pub reworded: IndexSet<String>,
    /// The names of our atlas's companion sheets. No frame is cut from those.
    pub companions: IndexSet<String>,
    /// The atlas files, and the images that they list but no frame is cut from.
    pub other_files: Vec<PathBuf>,
}

/// One image, and what is on it.
#[derive(Debug)]
pub struct ImportedPage {
    pub image: PathBuf,
    /// The atlas file that lists it.
    atlas: PathBuf,
    /// The image of each team and variant that the atlas lists.
    pub variants: IndexMap<String, PathBuf>,
    /// Whether its colours are multiplied by alpha.
    pub is_premultiplied: bool,
    /// What the atlas takes the image's size to be.
    pub stated_size: Option<Size>,
    pub frames: Vec<ImportedFrame>,
}

#[derive(Debug)]
pub struct ImportedFrame {
    pub name: String,
    pub span: Span,
    /// What it covers on its page. Empty if it was trimmed away.
    pub stored: Rect,
    /// Turns the stored pixels upright.
    pub to_upright: Orientation,
    /// From the whole frame's top left corner to that of the stored part, once it is upright.
    pub offset: [i32; 2],
    /// Of the whole frame.
    pub size: Size,
    /// Whether the atlas gave any of these numbers with a fraction.
    pub is_rounded: bool,
    pub geometry: FrameGeometry,
}

impl ImportedFrame {
    /// A frame that is not trimmed.
    fn new(name: &str, span: &Span, stored: Rect, to_upright: Orientation) -> Self {
        Self {
            name: name.to_owned(),
            span: span.clone(),
            stored,
            to_upright,
            offset: [0, 0],
            size: to_upright.size(stored.size()),
            is_rounded: false,
            geometry: FrameGeometry::default(),
        }
    }

    /// Takes the pivot in pixels from the whole frame's top left corner.
    fn set_pivot_pixels(&mut self, [x, y]: [f64; 2]) {
        let pivot = [x / f64::from(self.size.w), y / f64::from(self.size.h)];
        self.geometry.pivot = Some(pivot).filter(|pivot| pivot.iter().all(|part| part.is_finite()));
    }

    pub fn is_trimmed(&self) -> bool {
        self.to_upright.size(self.stored.size()) != self.size
    }

    /// The name without the extension of the image file that the frame was packed from.
    pub fn stem_of(name: &str) -> &str {
        const EXTENSIONS: [&str; 12] =
            ["png", "ase", "aseprite", "gif", "webp", "jpg", "jpeg", "bmp", "tga", "tif", "tiff", "psd"];
        let is_image = |extension: &str| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
        name.rsplit_once('.').filter(|(_, extension)| is_image(extension)).map_or(name, |(stem, _)| stem)
    }

    /// Whether some of the stored part lies outside the whole frame.
    pub fn overhangs(&self) -> bool {
        let (trimmed, [x, y]) = (self.to_upright.size(self.stored.size()), self.offset);
        trimmed.area() > 0 && (x < 0 || y < 0 || !trimmed.at(x.unsigned_abs(), y.unsigned_abs()).is_inside(self.size))
    }

    /// A frame of no size is one clear pixel, the least that a PNG can be.
    pub fn cut_from(&self, page: &Image) -> anyhow::Result<Image> {
        if self.size.area() == 0 {
            return Ok(Image::new(Size::square(1)));
        }
        let mut whole = Image::try_new(self.size)?;
        let (stored, [left, top]) = (self.stored, self.offset);
        let trimmed = self.to_upright.size(stored.size());
        for row in 0..trimmed.h {
            for column in 0..trimmed.w {
                let [across, down] = self.to_upright.origin(stored.size(), column, row);
                if let (Some(x), Some(y)) = (column.checked_add_signed(left), row.checked_add_signed(top)) {
                    whole.set(x, y, page.get(stored.x + across, stored.y + down));
                }
            }
        }
        Ok(whole)
    }
}

impl ImportedAtlas {
    /// A faulty frame is reported and left out, so that one run names them all.
    pub fn read(path: &Path, files: &dyn Files, report: &mut Report) -> Result<Self, Stopped> {
        let source = read_text(path, files, report).ok_or(Stopped)?;
        let before = report.error_count();
        let atlas = Self { other_files: vec![path.to_owned()], ..Self::default() };
        let mut importer = Importer { atlas, files, report, seen: FxHashSet::default(), frames: 0, pixels: 0 };
        let text = source.text.trim_start();
        if is_json(&source) {
            json::read(&source, &mut importer)?;
        } else if text.starts_with('<') && plist::is_plist(text) {
            plist::read(&source, &mut importer)?;
        } else if text.starts_with('<') {
            xml::read(&source, &mut importer)?;
        } else {
            gdx::read(&source, &mut importer)?;
        }
        let Importer { mut atlas, frames, .. } = importer;
        if frames == 0 {
            report.stop_if_errors_since(before)?;
            let error = Diagnostic::error(Code::NoFrames, format!("{} lists no frames", words::path(path)));
            return Err(report.stop(error.in_file(path).with_help(KNOWN_FORMATS)));
        }
        for pages in atlas.pages.chunk_by_mut(|a, b| a.atlas == b.atlas) {
            images::replace_missing(pages, files, report);
        }
        Ok(atlas)
    }

    pub fn frames(&self) -> impl Iterator<Item = &ImportedFrame> {
        self.pages.iter().flat_map(|page| &page.frames)
    }
}

/// Whether a file is for the reader of our own atlas: it is ours or flat, or is JSON that no other reader knows.
pub fn is_flat(path: &Path, files: &dyn Files) -> bool {
    let Some(source) = read_text(path, files, &mut Report::default()) else { return false };
    is_json(&source) && json::is_flat(&source)
}

/// The warning for an atlas that has companion sheets of these names.
pub fn companions_left_out<'a>(names: impl Iterator<Item = &'a String>, atlas: &Path) -> Option<Diagnostic> {
    let names: Vec<String> = names.map(|name| words::quoted(name)).collect();
    let message = format!("companion sheets are neither unpacked nor put in a draft: {}", words::list(&names, 5));
    let help = "copy their images before `pack` removes them; to keep them, add `companions` and their art by hand";
    (!names.is_empty()).then(|| Diagnostic::warning(Code::Differs, message).in_file(atlas).with_help(help))
}

/// Mostly by content, since games keep every format as `.txt`.
fn is_json(source: &SourceText) -> bool {
    let is_named_json = source.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    is_named_json || source.text.trim_start().starts_with('{')
}

/// Gathers what the reader of each format finds, and holds it to the limits.
struct Importer<'a> {
    atlas: ImportedAtlas,
    files: &'a dyn Files,
    report: &'a mut Report,
    /// The page, name, place, offset and size of each frame. libGDX lists a frame again for each step that plays it.
    seen: FxHashSet<(usize, String, Rect, [i32; 2], Size)>,
    frames: usize,
    pixels: u64,
}

impl Importer<'_> {
    /// Returns the new page's index.
    fn add_page(&mut self, atlas: &Path, image: Option<&str>, size: Option<Size>, is_premultiplied: bool) -> usize {
        let image = match image {
            None | Some("") => atlas.with_extension("png"),
            Some(written) => images::find(atlas, written, self.files),
        };
        let (atlas, pages) = (atlas.to_owned(), &mut self.atlas.pages);
        let (variants, frames) = (IndexMap::new(), Vec::new());
        pages.push(ImportedPage { image, atlas, variants, is_premultiplied, stated_size: size, frames });
        pages.len() - 1
    }

    fn add_frame(&mut self, page: usize, frame: Result<ImportedFrame, Diagnostic>) -> Result<(), Stopped> {
        self.frames += 1;
        self.pixels += frame.as_ref().map_or(0, |frame| frame.size.area().max(frame.stored.size().area()));
        let path = &self.atlas.other_files[0];
        let subject = || format!("the frames of {} are", words::path(path));
        let within_limits = if self.frames > limits::FRAMES {
            let message = format!("{} past the limit of {} frames", subject(), words::number(limits::FRAMES));
            Err(Diagnostic::error(Code::Limit, message))
        } else {
            Diagnostic::check_pixels(self.pixels, subject)
        };
        self.report
            .require(within_limits.map_err(|error| error.in_file(path).with_help("export it in several parts")))?;
        if let Some(frame) = self.report.take(frame)
            && self.seen.insert((page, frame.name.clone(), frame.stored, frame.offset, frame.size))
        {
            self.atlas.pages[page].frames.push(frame);
        }
        Ok(())
    }
}

/// An animation from its steps: each a frame, and its milliseconds if the atlas gives them.
fn timed_anim(steps: Vec<(String, Option<f64>)>, looping: bool) -> AtlasAnim {
    let (frames, times): (Vec<String>, Vec<Option<f64>>) = steps.into_iter().unzip();
    let times: Vec<f64> = times.iter().map(|ms| ms.filter(|&ms| ms >= 1.0).unwrap_or(1000.0 / DEFAULT_FPS)).collect();
    let fps = times.first().map_or(DEFAULT_FPS, |ms| (1000.0 / ms).round().max(1.0));
    let is_even = times.iter().all(|ms| (ms - 1000.0 / fps).abs() < 0.001);
    let durations = (!is_even).then(|| times.iter().map(|ms| ms.round() as u32).collect());
    AtlasAnim { durations, looping, ..AtlasAnim::new(frames, if is_even { fps } else { DEFAULT_FPS }) }
}

/// A quarter turn clockwise is how most packers store a frame that they rotate.
fn upright_from_clockwise(is_rotated: bool) -> Orientation {
    Orientation::turned(if is_rotated { 3 } else { 0 })
}

/// Older tools write names in the code page of their system, which no atlas states reliably.
fn read_text(path: &Path, files: &dyn Files, report: &mut Report) -> Option<Arc<SourceText>> {
    let bytes = report.take(files.read_text_bytes(path))?;
    if bytes.starts_with(b"bplist") {
        let error = Diagnostic::error(Code::Syntax, format!("{} is a binary plist", words::path(path)));
        report.push(error.in_file(path).with_help("save it as XML, for example with `plutil -convert xml1`"));
        return None;
    }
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
