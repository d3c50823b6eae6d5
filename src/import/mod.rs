//! Reads any tool's atlas, ours too, both as an [`Atlas`] and as plain data.

pub mod art_files;
mod aseprite;
mod entry;
mod gdx;
mod images;
mod json;
mod json_extras;
mod json_plain;
mod json_values;
mod page;
pub mod plain;
mod plist;
mod tpsheet;
mod xml;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use entry::{Entry, stem_of};
pub use page::{ImageLoader, PageFiles};

use crate::atlas::{Atlas, AtlasAnim, AtlasFrame, AtlasPage};
use crate::diagnostic::{Code, Diagnostic, Report, SourceText, Stopped, words};
use crate::fs::Files;
use crate::limits;
use crate::raster::{Image, Orientation, Rect, Size};
use crate::spec::DEFAULT_FPS;
use crate::syntax::{name, text};
use entry::FoundFrame;
use plain::PlainAtlas;

const KNOWN_FORMATS: &str = "the formats that can be read are bakesheet's, TexturePacker JSON and XML, Aseprite JSON, \
                             Starling XML, libGDX `.atlas`, Unity `.tpsheet`, Cocos plists and Adobe Animate spritemaps";

/// The keys by which a JSON or XML atlas says that its colours are multiplied by alpha. The first is ours.
pub const PREMULTIPLIED_KEYS: [&str; 4] = ["premultiplied", "premultipliedAlpha", "premultiplyAlpha", "pma"];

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
    /// A compact one has `bounds`. In the other, old readers take each line by its position.
    Libgdx {
        is_compact: bool,
    },
    Tpsheet,
    GenericXml,
    Plist,
    Spritemap,
}

impl AtlasFormat {
    /// Whether a game that reads one of the two formats finds its frames in the other.
    pub fn has_keys_of(self, other: Self) -> bool {
        let family = |format| match format {
            Self::Aseprite { is_array } => Self::TexturePacker { is_array },
            Self::Pixi => Self::TexturePacker { is_array: false },
            other => other,
        };
        family(self) == family(other)
    }
}

#[derive(Debug, Default)]
pub struct ImportedAtlas {
    pub format: AtlasFormat,
    /// The second frame of a name is called `name (2)`.
    pub atlas: Atlas,
    /// One for each of the atlas's frames.
    pub entries: Vec<Entry>,
    /// One for each of the atlas's pages.
    pub pages: Vec<PageFiles>,
    pub plain: PlainAtlas,
    /// The file that was read, and those that it links to.
    pub atlas_files: Vec<PathBuf>,
    /// Whether it lists a frame again for each step that plays it, as our exports do.
    pub lists_steps: bool,
    /// The frames that are only such a step, under a name of its own.
    pub repeats: FxHashSet<String>,
}

impl ImportedAtlas {
    /// A faulty frame is reported and left out, so that one run names them all.
    pub fn read(path: &Path, files: &dyn Files, report: &mut Report) -> Result<Self, Stopped> {
        let source = read_text(path, files, report).ok_or(Stopped)?;
        let before = report.error_count();
        let imported = Self { atlas_files: vec![path.to_owned()], ..Self::default() };
        let (seen, uses) = Default::default();
        let mut importer = Importer { imported, files, report, seen, uses, frames: 0, pixels: 0 };
        let text = source.text.trim_start();
        if is_json(&source) {
            json::read(&source, &mut importer)?;
        } else if text.starts_with('<') && plist::is_plist(text) {
            plist::read(&source, &mut importer)?;
        } else if text.starts_with('<') {
            xml::read(&source, &mut importer)?;
        } else if tpsheet::is_tpsheet(text) {
            tpsheet::read(&source, &mut importer)?;
        } else {
            gdx::read(&source, &mut importer)?;
        }
        let Importer { mut imported, frames, .. } = importer;
        if frames == 0 {
            report.stop_if_errors_since(before)?;
            let error = Diagnostic::error(Code::NoFrames, format!("{} lists no frames", words::path(path)));
            return Err(report.stop(error.in_file(path).with_help(KNOWN_FORMATS)));
        }
        let used: FxHashSet<usize> = imported.atlas.frames.values().map(|frame| frame.page).collect();
        let mut pages: Vec<_> = imported
            .pages
            .iter_mut()
            .zip(0..)
            .filter(|(_, index)| used.contains(index))
            .map(|(page, _)| page)
            .collect();
        for pages in pages.chunk_by_mut(|a, b| a.atlas == b.atlas) {
            images::replace_missing(pages, files, report);
        }
        Ok(imported)
    }

    pub fn path(&self) -> &Path {
        &self.atlas_files[0]
    }

    /// Each frame's name in [`Self::atlas`], its entry, and the frame.
    pub fn frames(&self) -> impl Iterator<Item = (&String, &Entry, &AtlasFrame)> {
        self.atlas.frames.iter().zip(&self.entries).map(|((name, frame), entry)| (name, entry, frame))
    }

    /// The atlas files, and every image that they list.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        let images = self
            .pages
            .iter()
            .flat_map(|page| [&page.image].into_iter().chain(page.variants.values()).chain(page.companions.values()));
        self.atlas_files.iter().chain(images)
    }

    /// A copy kept as `old.xml` and `old.png` beside `game.xml` still says `game.png`, which may by now be new.
    pub fn follow_renaming(&mut self, files: &dyn Files) {
        let own = self.path().with_extension("png");
        let extension = self.path().extension().unwrap_or_default().to_owned();
        if let [page] = self.pages.as_mut_slice()
            && files.has(&own)
            && files.has(&page.image.with_extension(extension))
        {
            page.image = own;
        }
    }
}

/// Whether a file is for the reader of our own atlas: it is ours or flat, or is JSON that no other reader knows.
pub fn is_flat(path: &Path, files: &dyn Files) -> bool {
    let Some(source) = read_text(path, files, &mut Report::default()) else { return false };
    is_json(&source) && json::is_flat(&source)
}

/// Mostly by content, since games keep every format as `.txt`.
fn is_json(source: &SourceText) -> bool {
    let is_named_json = source.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    is_named_json || source.text.trim_start().starts_with('{')
}

/// Gathers what the reader of each format finds, and holds it to the limits.
struct Importer<'a> {
    imported: ImportedAtlas,
    files: &'a dyn Files,
    report: &'a mut Report,
    /// The page, name, place, offset and size of each frame. libGDX lists a frame again for each step that plays it.
    seen: FxHashSet<(usize, String, Rect, [i32; 2], Size)>,
    /// How many frames have each name.
    uses: FxHashMap<String, usize>,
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
        let ImportedAtlas { pages, atlas: Atlas { pages: described, .. }, .. } = &mut self.imported;
        described.push(AtlasPage {
            image: name::of_file(&image),
            size: size.unwrap_or_default(),
            ..AtlasPage::default()
        });
        pages.push(PageFiles { image, atlas: atlas.to_owned(), is_premultiplied, ..PageFiles::default() });
        pages.len() - 1
    }

    fn add_frame(&mut self, page: usize, found: Result<FoundFrame, Diagnostic>) -> Result<(), Stopped> {
        self.frames += 1;
        let found = found.and_then(|(entry, mut frame)| {
            frame.page = page;
            entry.set_trim(&mut frame);
            Image::check_size(frame.whole().size()).map_err(|cause| {
                let message = format!("cannot cut out {}: {cause}", words::quoted(&entry.name));
                Diagnostic::error(Code::Limit, message).at(&entry.span).for_frame(&entry.name)
            })?;
            Ok((entry, frame))
        });
        self.pixels += found.as_ref().map_or(0, |(_, frame)| frame.whole().size().area());
        let path = self.imported.path();
        let subject = || format!("the frames of {} are", words::path(path));
        let within_limits = if self.frames > limits::FRAMES {
            let message = format!("{} past the limit of {} frames", subject(), words::number(limits::FRAMES));
            Err(Diagnostic::error(Code::Limit, message))
        } else {
            Diagnostic::check_pixels(self.pixels, subject)
        };
        self.report
            .require(within_limits.map_err(|error| error.in_file(path).with_help("export it in several parts")))?;
        let Some((entry, frame)) = self.report.take(found) else { return Ok(()) };
        if !self.seen.insert((page, entry.name.clone(), frame.rect, entry.offset, entry.size)) {
            self.imported.lists_steps = true;
            return Ok(());
        }
        let uses = self.uses.entry(entry.name.clone()).or_insert(1);
        let mut name = entry.name.clone();
        while self.imported.atlas.frames.contains_key(&name) {
            *uses += 1;
            name = format!("{} ({uses})", entry.name);
        }
        self.imported.atlas.frames.insert(name, frame);
        self.imported.entries.push(entry);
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

fn read_text(path: &Path, files: &dyn Files, report: &mut Report) -> Option<Arc<SourceText>> {
    let bytes = report.take(files.read_text_bytes(path))?;
    if bytes.starts_with(b"bplist") {
        let error = Diagnostic::error(Code::Syntax, format!("{} is a binary plist", words::path(path)));
        report.push(error.in_file(path).with_help("save it as XML, for example with `plutil -convert xml1`"));
        return None;
    }
    report.take(text::from_bytes_with(path, &bytes, loss_outside_comments))
}

fn loss_outside_comments(atlas: &str) -> Option<usize> {
    match atlas.trim_start().chars().next() {
        Some('{') => crate::syntax::json::loss_outside_comments(atlas),
        Some('<') => xml::loss_outside_comments(atlas),
        _ => atlas.find(text::LOST),
    }
}

fn not_an_atlas(path: &Path) -> Diagnostic {
    let message = format!("{} does not look like an atlas", words::path(path));
    Diagnostic::error(Code::Syntax, message).in_file(path).with_help(KNOWN_FORMATS)
}

fn is_true(text: &str) -> bool {
    text == "1" || text.eq_ignore_ascii_case("true")
}

/// The numbers of a list such as `1 2 3`.
fn spaced_numbers(text: &str) -> Option<Vec<f64>> {
    text.split_whitespace().map(|number| number.parse().ok().filter(|number: &f64| number.is_finite())).collect()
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
