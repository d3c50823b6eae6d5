//! The file that each frame of a draft comes from: one that is cut from the old sheet, or one that is there already.

use std::path::Path;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::MOST_SHOWN;
use crate::codec::png::banded;
use crate::colors::learn::read_frames;
use crate::diagnostic::{Code, Diagnostic, Level, Report, Stopped, words};
use crate::draft::NewFile;
use crate::draft::art_scan::images_in;
use crate::fs::Files;
use crate::geometry::guides::{Guides, without_suffix};
use crate::import::art_files::{ArtFile, name_files};
use crate::import::stem_of;
use crate::parallel;
use crate::proof::OldSheet;
use crate::raster::{Image, Size};
use crate::syntax::name;

pub struct DraftArt {
    /// In the old atlas's order.
    pub frames: Vec<DraftFrame>,
    /// Every image that `source` will have but the companions', in natural order.
    pub images: Vec<String>,
    /// Each companion's name and suffix.
    pub companions: IndexMap<String, String>,
    pub new_files: Vec<NewFile>,
}

pub struct DraftFrame {
    /// In the old atlas.
    pub old_name: String,
    /// The same, unless no spec can give that.
    pub name: String,
    /// Its path under `source`.
    pub file: Option<String>,
    /// Whether the file has a ring of guides.
    pub has_guides: bool,
    /// If the file is animated, which of its frames this is.
    pub piece: Option<usize>,
}

impl DraftArt {
    /// Cuts out each frame and its companions. A file that is there already is used, and not replaced.
    pub fn unpack(old: &OldSheet, source: &Path, files: &dyn Files, report: &mut Report) -> Result<Self, Stopped> {
        let (mut art, cuts) = Self::without_files(old, source, files, report)?;
        let mut add_new = |suffix: &str, pages: &[Image], keeps_blank: bool| {
            let cut = |file: &ArtFile<'_>| {
                let path = source.join(format!("{}{suffix}{}", file.stem, file.ending()));
                let is_wanted = keeps_blank || file.frame.stored_on(&pages[file.frame.page]).visible_bounds().is_some();
                (is_wanted && !files.has(&path)).then(|| (path, banded::encode(&file.cut_from(pages))))
            };
            art.new_files.extend(parallel::map(cuts.iter().filter(|_| !pages.is_empty()), cut).into_iter().flatten());
        };
        add_new("", &old.pages, true);
        for images in old.further_images.iter().filter(|images| images.is_companion) {
            if let Some((suffix, pages)) = art.companions.get(&images.name).zip(old.load(images, files)) {
                // A frame with no file gets flat normals.
                add_new(suffix, &pages, images.name == "normal");
            }
        }
        for (frame, file) in art.frames.iter_mut().zip(&cuts) {
            if !old.pages.is_empty() || files.has(&source.join(file.path())) {
                frame.file = Some(file.path());
                frame.has_guides = file.guides.is_some();
                art.images.push(file.path());
            }
        }
        art.images.sort_by(|one, other| name::natural_order(one, other));
        art.images.dedup();
        Ok(art)
    }

    /// Finds each frame among the images under `source`, by its name or by its pixels. It warns of the others.
    pub fn find(old: &OldSheet, source: &Path, files: &dyn Files, report: &mut Report) -> Result<Self, Stopped> {
        if !files.is_folder(name::openable(source)).unwrap_or(false) {
            let error = Diagnostic::error(Code::MissingFile, format!("{} is not a folder", words::path(source)));
            return Err(report.stop(error.in_file(source).with_help("give `--source` the folder that has the art")));
        }
        let (mut art, cuts) = Self::without_files(old, source, files, report)?;
        let sheets: FxHashSet<_> = old.imported.paths().map(|path| files.real_path(path)).collect();
        let images = art.images.iter().filter(|&file| !sheets.contains(&files.real_path(&source.join(file))));
        let images = parallel::map(images, |file| FoundImage::read(source, file, files));
        let images: Vec<FoundImage> = images.into_iter().flatten().collect();
        let index = ImageIndex::new(&images);
        let pixels_of = |file: &ArtFile<'_>| Some(file.frame.cut_from(old.pages.get(file.frame.page)?).fingerprint());
        let pixels: Vec<u128> = parallel::map(&cuts, |file| pixels_of(file).unwrap_or_default());

        let mut missing = Vec::new();
        let mut repainted = Vec::new();
        let mut at = 0;
        while let Some(file) = cuts.get(at) {
            let Some(image) = index.best_for(&file.stem, &pixels[at..]) else {
                missing.push(words::quoted(&file.entry.name));
                at += 1;
                continue;
            };
            if !old.pages.is_empty() && !pixels[at..].starts_with(&image.pixels) {
                repainted.push(format!(
                    "{} ({})",
                    words::quoted(&file.entry.name),
                    words::path(&source.join(&image.file))
                ));
            }
            for (piece, frame) in art.frames[at..][..image.pixels.len()].iter_mut().enumerate() {
                frame.file = Some(image.file.clone());
                frame.has_guides = image.has_guides;
                frame.piece = (image.pixels.len() > 1).then_some(piece);
            }
            at += image.pixels.len();
        }
        let shown = words::path(source);
        for (frames, fault, help) in [
            (missing, "no file", "they get placeholders; `bakesheet unpack` can cut their art from the old sheet"),
            (repainted, "other pixels", "the new sheet has the pixels of the files"),
        ] {
            if !frames.is_empty() {
                let message = format!("{shown} has {fault} for {}", words::list(&frames, 4 * MOST_SHOWN));
                report.push(Diagnostic::warning(Code::Differs, message).in_file(old.imported.path()).with_help(help));
            }
        }
        Ok(art)
    }

    /// Also gives, for each frame, the file that `unpack` would write.
    fn without_files<'a>(
        old: &'a OldSheet,
        source: &Path,
        files: &dyn Files,
        report: &mut Report,
    ) -> Result<(Self, Vec<ArtFile<'a>>), Stopped> {
        let before = report.error_count();
        let mut faults = Report::default();
        let mut cuts = name_files(&old.imported, &mut faults);
        // The warnings are of names that must change, which the proof finds too.
        report.extend(faults.into_diagnostics().into_iter().filter(|fault| fault.level() == Level::Error));
        report.stop_if_errors_since(before)?;
        cuts.retain(|file| !old.imported.repeats.contains(file.name));

        let stems: FxHashSet<String> = cuts.iter().map(|file| name::folded(&file.stem)).collect();
        let mut frames = Vec::new();
        let mut taken = FxHashSet::default();
        for file in &cuts {
            let wanted = &file.entry.name;
            let folded = name::folded(wanted);
            let can_be_spelled = name::check_frame(wanted).is_ok() && name::nfc(wanted.clone()) == *wanted;
            // A file with a frame's name would replace that frame.
            let is_taken = taken.contains(&folded) || file.stem != *wanted && stems.contains(&folded);
            let extension = &wanted[stem_of(wanted).len()..];
            let name = if can_be_spelled && !is_taken { wanted.clone() } else { format!("{}{extension}", file.stem) };
            taken.insert(name::folded(&name));
            frames.push(DraftFrame { old_name: file.name.clone(), name, file: None, has_guides: false, piece: None });
        }

        let mut companions = IndexMap::new();
        for name in old.imported.pages[0].companions.keys().filter(|name| name::check_page_image(name, "").is_ok()) {
            let is_free = |suffix: &str| !stems.iter().any(|stem| stem.ends_with(&name::folded(suffix)));
            companions.insert(name.clone(), name::first_free(&format!("_{name}"), "", is_free));
        }
        let mut images: Vec<String> =
            images_in(name::openable(source), &[], files).iter().map(|path| name::nfc(words::slashed(path))).collect();
        images.retain(|file| !companions.values().any(|suffix| stem_without_nine(file).ends_with(suffix)));
        images.sort_by(|one, other| name::natural_order(one, other));
        Ok((Self { frames, images, companions, new_files: Vec::new() }, cuts))
    }
}

/// `ui/panel` for `ui/panel.png` and for `ui/panel.9.png`.
fn stem_without_nine(file: &str) -> String {
    without_suffix(stem_of(file)).unwrap_or_else(|| stem_of(file).to_owned())
}

struct FoundImage {
    file: String,
    has_guides: bool,
    /// A hash of each of its frames, without any ring.
    pixels: Vec<u128>,
}

impl FoundImage {
    /// `None` if it cannot be read. A frame that needs it is then said to have no file.
    fn read(source: &Path, file: &str, files: &dyn Files) -> Option<Self> {
        let (frames, _) = read_frames(&source.join(file), files).ok()?;
        let has_guides =
            without_suffix(stem_of(file)).is_some() && frames.iter().all(|frame| Guides::read(frame).is_ok());
        let hash = |frame: &Image| {
            let mut inside = frame.size().at(0, 0);
            if has_guides {
                inside = Size::new(inside.w - 2, inside.h - 2).at(1, 1);
            }
            frame.cropped(inside).fingerprint()
        };
        Some(Self { file: file.to_owned(), has_guides, pixels: frames.iter().map(hash).collect() })
    }
}

#[derive(Default)]
struct ImageIndex<'a> {
    /// Still images, by the last part of their stem, folded.
    by_name: FxHashMap<String, Vec<&'a FoundImage>>,
    /// By their first frame.
    by_pixels: FxHashMap<u128, Vec<&'a FoundImage>>,
}

impl<'a> ImageIndex<'a> {
    fn new(images: &'a [FoundImage]) -> Self {
        let mut index = Self::default();
        for image in images {
            index.by_pixels.entry(image.pixels[0]).or_default().push(image);
            if image.pixels.len() == 1 {
                index.by_name.entry(last_part(&stem_without_nine(&image.file))).or_default().push(image);
            }
        }
        index
    }

    /// `pixels` are those of the frame and of the frames after it. The same pixels count most, and then a like path.
    fn best_for(&self, stem: &str, pixels: &[u128]) -> Option<&'a FoundImage> {
        let is_exact = |image: &FoundImage| pixels.starts_with(&image.pixels);
        let named = self.by_name.get(&last_part(stem)).into_iter().flatten();
        let exact = self.by_pixels.get(&pixels[0]).into_iter().flatten().filter(|image| is_exact(image));
        let likeness = |image: &&FoundImage| {
            let own = stem_without_nine(&image.file);
            let shared = own.chars().rev().zip(stem.chars().rev()).take_while(|(own, other)| own == other).count();
            (is_exact(image), own == stem, shared, image.pixels.len())
        };
        // Of equals, the last is taken, so the first must come last.
        exact.chain(named).copied().rev().max_by_key(likeness)
    }
}

fn last_part(stem: &str) -> String {
    name::folded(stem.rsplit('/').next().unwrap_or(stem))
}
