//! One side of a diff: an atlas, and a way to load its pages.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::atlas::{Atlas, AtlasFrame, Page};
use crate::bake::ArrangedSheet;
use crate::codec::file::damaged;
use crate::codec::png;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::raster::{Image, Rect, Size};

/// Gives the bytes of a file beside the atlas.
pub type ReadFile<'a> = Box<dyn Fn(&str) -> Result<Vec<u8>, Diagnostic> + Sync + 'a>;

pub struct Snapshot<'a> {
    pub atlas: Cow<'a, Atlas>,
    source: PageSource<'a>,
}

enum PageSource<'a> {
    Built(&'a ArrangedSheet),
    /// The path of the atlas is only for messages.
    Stored(PathBuf, ReadFile<'a>),
}

impl<'a> Snapshot<'a> {
    pub fn built(sheet: &'a ArrangedSheet) -> Self {
        Self { atlas: Cow::Borrowed(&sheet.atlas), source: PageSource::Built(sheet) }
    }

    pub fn stored(atlas: Atlas, atlas_path: &Path, read: ReadFile<'a>) -> Self {
        Self { atlas: Cow::Owned(atlas), source: PageSource::Stored(atlas_path.to_owned(), read) }
    }

    pub(super) fn has_variant(&self, name: &str) -> bool {
        self.atlas.variants().any(|other| other == name)
    }

    /// Every page of a team or variant, or of the base sheet for `None`.
    pub fn pages(&self, variant: Option<&str>) -> Result<Vec<Image>, Diagnostic> {
        let all = 0..self.atlas.pages.len();
        let (atlas_path, read) = match &self.source {
            PageSource::Built(sheet) => {
                let variant = variant.and_then(|name| sheet.variant(name));
                return Ok(all.into_par_iter().map(|page| sheet.page_image(page, variant)).collect());
            }
            PageSource::Stored(path, read) => (path, read),
        };
        let mismatch = |message: String| {
            Diagnostic::error(Code::Mismatch, message)
                .in_file(atlas_path)
                .with_help("the atlas and its images do not belong together: pack the sheet again")
        };
        let (mut files, mut pixels) = (Vec::new(), 0);
        for page in all {
            let file = self.atlas.pages[page].image_of(variant).ok_or_else(|| {
                let variant = words::quoted(variant.unwrap_or_default());
                mismatch(format!("page {page} of {} lacks {variant}", words::path(atlas_path)))
            })?;
            let (path, bytes) = (atlas_path.with_file_name(file), read(file)?);
            // From the header alone, before any page takes memory.
            pixels += png::size(&bytes).map_err(|cause| damaged(&path, &bytes, &cause))?.area();
            Diagnostic::check_pixels(pixels, || format!("with {}, the images are", words::path(&path)))
                .map_err(|error| error.in_file(&path).with_help("export the atlas in several parts"))?;
            files.push((path, bytes));
        }
        let decode =
            |(path, bytes): &(PathBuf, Vec<u8>)| png::decode(bytes).map_err(|cause| damaged(path, bytes, &cause));
        let pages: Vec<Image> =
            files.par_iter().map(decode).collect::<Vec<_>>().into_iter().collect::<Result<_, _>>()?;
        for (name, frame) in &self.atlas.frames {
            let size = pages[frame.page].size();
            if !frame.rect.is_inside(size) {
                let (path, _) = &files[frame.page];
                let message =
                    format!("the frame {} lies outside {}, which is {size}", words::quoted(name), words::path(path));
                return Err(mismatch(message).for_frame(name));
            }
        }
        Ok(pages)
    }
}

/// An atlas with a frame for each cell of a bare PNG. A cell takes the name of the first frame that `known` has
/// there, or else is named by its column and row.
pub fn atlas_of_cells(image: &str, size: Size, cell: Size, known: Option<&Atlas>) -> Atlas {
    let names: FxHashMap<Rect, &String> = match known {
        Some(atlas) if atlas.pages.len() == 1 => {
            atlas.frames.iter().rev().map(|(name, frame)| (frame.rect, name)).collect()
        }
        _ => FxHashMap::default(),
    };
    let mut atlas =
        Atlas { pages: vec![Page { image: image.to_owned(), size, ..Page::default() }], ..Atlas::default() };
    for (row, y) in (0..size.h).step_by(cell.h as usize).enumerate() {
        for (column, x) in (0..size.w).step_by(cell.w as usize).enumerate() {
            let name =
                names.get(&cell.at(x, y)).map_or_else(|| format!("column {column} row {row}"), |&name| name.clone());
            let rect = Size::new(cell.w.min(size.w - x), cell.h.min(size.h - y)).at(x, y);
            atlas.frames.insert(name, AtlasFrame { rect, ..AtlasFrame::default() });
        }
    }
    atlas
}
