//! Loads a page's image, and checks the page's frames against it.

use super::ImportedPage;
use crate::codec::file::{self, FileKind};
use crate::diagnostic::{Code, Diagnostic, Level, Report, damaged, flawed, words};
use crate::fs::Files;
use crate::raster::Image;

impl ImportedPage {
    /// The page's image, with straight alpha. `pixels` counts the pixels of all the images so far.
    pub fn load(&self, pixels: &mut u64, files: &dyn Files, report: &mut Report) -> Result<Image, Diagnostic> {
        let (path, bytes) = (&self.image, files.read_bytes(&self.image)?);
        let unreadable = |cause| damaged(path, &bytes, &cause);
        let (size, frames) = FileKind::Png.measure(&bytes).map_err(unreadable)?;
        *pixels += size.area() * frames as u64;
        Diagnostic::check_pixels(*pixels, || format!("with {}, the images are", words::path(path)))
            .map_err(|error| error.in_file(path).with_help("export the atlas in several parts"))?;
        let (mut image, flaw) = file::decode_still(&bytes).map_err(unreadable)?;
        report.extend(flaw.map(|flaw| flawed(path, flaw)));
        if self.is_premultiplied {
            for pixel in image.pixels_mut() {
                *pixel = pixel.unpremultiplied();
            }
        }
        Ok(image)
    }

    pub fn check_frames(&self, image: &Image, report: &mut Report) {
        const SAME_EXPORT: &str = "check that the atlas and the image come from the same export";
        let (size, shown) = (image.size(), words::path(&self.image));
        if let Some(stated) = self.stated_size.filter(|&stated| stated != size) {
            let found = Diagnostic::warning(Code::WrongSize, format!("{shown} is {size}, but its atlas says {stated}"));
            report.push(found.in_file(&self.image).with_help(SAME_EXPORT));
        }
        for frame in &self.frames {
            let warning = |fault: &str| {
                let message = format!("the frame {} {fault}", words::quoted(&frame.name));
                Diagnostic::warning(Code::WrongSize, message).at(&frame.span).for_frame(&frame.name)
            };
            if frame.stored.size().area() > 0 && !frame.stored.is_inside(size) {
                let found = warning(&format!("reaches outside {shown}, which is {size}"));
                report.push(found.with_level(Level::Error).with_help(SAME_EXPORT));
            } else if frame.size.area() == 0 {
                report.push(warning("has no size, so it becomes one clear pixel"));
            } else if frame.overhangs() {
                report.push(warning(&format!(
                    "reaches outside its untrimmed size of {}, and is cut to that",
                    frame.size
                )));
            } else if frame.is_rounded {
                report.push(warning("is measured in fractions of a pixel, which are rounded"));
            }
        }
    }
}
