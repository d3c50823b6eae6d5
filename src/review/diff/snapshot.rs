//! One side of a diff: an atlas, and a way to get at its pages.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::art::damaged;
use crate::atlas::Atlas;
use crate::bake::Sheet;
use crate::diagnostic::{Diagnostic, words};
use crate::pixels::{Image, png};

/// Gives the bytes of a file beside the atlas.
pub type ReadFile<'a> = Box<dyn Fn(&str) -> Result<Vec<u8>, Diagnostic> + Sync + 'a>;

pub struct Snapshot<'a> {
    pub atlas: Cow<'a, Atlas>,
    pixels: Pixels<'a>,
}

enum Pixels<'a> {
    Built(&'a Sheet),
    /// The path of the atlas is only for messages.
    Stored(PathBuf, ReadFile<'a>),
}

impl<'a> Snapshot<'a> {
    pub fn built(sheet: &'a Sheet) -> Self {
        Self { atlas: Cow::Borrowed(&sheet.atlas), pixels: Pixels::Built(sheet) }
    }

    pub fn stored(atlas: Atlas, atlas_path: &Path, read: ReadFile<'a>) -> Self {
        Self { atlas: Cow::Owned(atlas), pixels: Pixels::Stored(atlas_path.to_owned(), read) }
    }

    /// Every page of a team or variant, or of the base sheet for `None`.
    pub fn pages(&self, variant: Option<&str>) -> Result<Vec<Image>, Diagnostic> {
        let pages: Vec<_> = (0..self.atlas.pages.len()).into_par_iter().map(|page| self.page(page, variant)).collect();
        pages.into_iter().collect()
    }

    fn page(&self, page: usize, variant: Option<&str>) -> Result<Image, Diagnostic> {
        let (atlas_path, read) = match &self.pixels {
            Pixels::Built(sheet) => return Ok(sheet.page_image(page, variant.and_then(|name| sheet.look(name)))),
            Pixels::Stored(path, read) => (path, read),
        };
        let mismatch = |message: String| {
            Diagnostic::error("mismatch", message)
                .in_file(atlas_path)
                .with_help("the atlas and its images do not belong together: pack the sheet again")
        };
        let file = self.atlas.pages[page].image_of(variant).ok_or_else(|| {
            mismatch(format!(
                "page {page} of {} lacks {}",
                words::path(atlas_path),
                words::quoted(variant.unwrap_or_default())
            ))
        })?;
        let (path, bytes) = (atlas_path.with_file_name(file), read(file)?);
        let image = png::decode(&bytes).map_err(|cause| damaged(&path, &bytes, &cause))?;
        match self.atlas.frames.iter().find(|(_, at)| at.page == page && !at.rect.is_inside(image.size())) {
            Some((name, _)) => {
                let message = format!(
                    "the frame {} lies outside {}, which is {}",
                    words::quoted(name),
                    words::path(&path),
                    image.size()
                );
                Err(mismatch(message).for_frame(name))
            }
            None => Ok(image),
        }
    }
}
