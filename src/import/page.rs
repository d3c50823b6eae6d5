//! Loads an atlas's images, and checks its frames against them.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::ImportedAtlas;
use crate::codec::file::{self, FileKind, file_kind};
use crate::diagnostic::{Code, Diagnostic, Level, Report, Stopped, damaged, flawed, words};
use crate::fs::Files;
use crate::raster::Image;

const SAME_EXPORT: &str = "check that the atlas and the image come from the same export";

/// Where a page's images are. Another tool's may be in any folder.
#[derive(Debug, Default)]
pub struct PageFiles {
    pub image: PathBuf,
    /// The atlas file that lists it.
    pub(super) atlas: PathBuf,
    /// The image of each team and variant that the atlas lists.
    pub variants: IndexMap<String, PathBuf>,
    pub companions: IndexMap<String, PathBuf>,
    /// Whether its colours are multiplied by alpha.
    pub is_premultiplied: bool,
}

/// Loads images, and holds their sum to the limit.
pub struct ImageLoader<'a> {
    files: &'a dyn Files,
    pixels: u64,
}

impl<'a> ImageLoader<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, pixels: 0 }
    }

    /// Gives straight alpha.
    pub fn load(&mut self, path: &Path, is_premultiplied: bool, report: &mut Report) -> Result<Image, Diagnostic> {
        let bytes = self.files.read_bytes(path)?;
        let unreadable = |cause| damaged(path, &bytes, &cause);
        let kind = file_kind(path).filter(|kind| kind.is_opt_in() && !kind.has_layers()).unwrap_or(FileKind::Png);
        let (size, frames) = kind.measure(&bytes).map_err(unreadable)?;
        self.pixels += size.area() * frames as u64;
        Diagnostic::check_pixels(self.pixels, || format!("with {}, the images are", words::path(path)))
            .map_err(|error| error.in_file(path).with_help("export the atlas in several parts"))?;
        // A TGA file has no signature, so only its name tells what it is.
        let (mut image, flaw) = match kind {
            FileKind::Tga => kind.decode_visible(&bytes).map(|mut file| (file.frames.swap_remove(0), None)),
            _ => file::decode_still(&bytes),
        }
        .map_err(unreadable)?;
        report.extend(flaw.map(|flaw| flawed(path, flaw)));
        if is_premultiplied {
            for pixel in image.pixels_mut() {
                *pixel = pixel.unpremultiplied();
            }
        }
        Ok(image)
    }
}

impl ImportedAtlas {
    /// The image of each page. One that no frame is on may be missing, and is then empty.
    pub fn load_pages(&mut self, files: &dyn Files, report: &mut Report) -> Result<Vec<Image>, Stopped> {
        let before = report.error_count();
        let mut loader = ImageLoader::new(files);
        let mut images = Vec::new();
        for (index, page) in self.pages.iter().enumerate() {
            if !files.has(&page.image) && self.atlas.frames.values().all(|frame| frame.page != index) {
                images.push(Some(Image::new(Default::default())));
                continue;
            }
            let loaded = loader.load(&page.image, page.is_premultiplied, report);
            let image = report.take(loaded);
            let stated = self.atlas.pages[index].size;
            if let Some(size) = image.as_ref().map(Image::size).filter(|&size| stated.area() > 0 && size != stated) {
                let message = format!("{} is {size}, but its atlas says {stated}", words::path(&page.image));
                report.push(Diagnostic::warning(Code::WrongSize, message).in_file(&page.image).with_help(SAME_EXPORT));
            }
            images.push(image);
        }
        self.fit_frames(&images, report);
        report.stop_if_errors_since(before)?;
        Ok(images.into_iter().flatten().collect())
    }

    /// An image that could not be read is `None`.
    fn fit_frames(&mut self, images: &[Option<Image>], report: &mut Report) {
        for (entry, frame) in self.entries.iter_mut().zip(self.atlas.frames.values_mut()) {
            let Some(image) = &images[frame.page] else { continue };
            let is_inside = frame.rect.is_inside(image.size());
            if is_inside && entry.overhangs(frame) {
                entry.drop_clear_overhang(frame, image);
            }
            let warning = |fault: &str| {
                let message = format!("the frame {} {fault}", words::quoted(&entry.name));
                Diagnostic::warning(Code::WrongSize, message).at(&entry.span).for_frame(&entry.name)
            };
            if !is_inside {
                let shown = words::path(&self.pages[frame.page].image);
                let found = warning(&format!("reaches outside {shown}, which is {}", image.size()));
                report.push(found.with_level(Level::Error).with_help(SAME_EXPORT));
            } else if entry.size.area() == 0 && frame.rect.size().area() == 0 {
                report.push(warning("has no size, so it becomes one clear pixel"));
            } else if entry.overhangs(frame) {
                let grown = frame.whole().size();
                report.push(warning(&format!("has art outside its size of {}, so it becomes {grown}", entry.size)));
            } else if entry.is_rounded {
                report.push(warning("is measured in fractions of a pixel, which are rounded"));
            }
        }
    }
}
