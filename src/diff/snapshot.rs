//! One side of a diff: an atlas, and a way to get at its pages.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::atlas::{Atlas, AtlasFrame, Page};
use crate::bake::Sheet;
use crate::codec::file::damaged;
use crate::codec::png;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::limits;
use crate::raster::{Image, Rect, Size};

/// Gives the bytes of a file beside the atlas.
pub type ReadFile<'a> = Box<dyn Fn(&str) -> Result<Vec<u8>, Diagnostic> + Sync + 'a>;

pub struct Snapshot<'a> {
    pub atlas: Cow<'a, Atlas>,
    pixels: Pixels<'a>,
}

enum Pixels<'a> {
    BuiltSheet(&'a Sheet),
    /// The path of the atlas is only for messages.
    StoredSheet(PathBuf, ReadFile<'a>),
}

impl<'a> Snapshot<'a> {
    pub fn built(sheet: &'a Sheet) -> Self {
        Self { atlas: Cow::Borrowed(&sheet.atlas), pixels: Pixels::BuiltSheet(sheet) }
    }

    pub fn stored(atlas: Atlas, atlas_path: &Path, read: ReadFile<'a>) -> Self {
        Self { atlas: Cow::Owned(atlas), pixels: Pixels::StoredSheet(atlas_path.to_owned(), read) }
    }

    /// Every page of a team or variant, or of the base sheet for `None`.
    pub fn pages(&self, variant: Option<&str>) -> Result<Vec<Image>, Diagnostic> {
        let all = 0..self.atlas.pages.len();
        let (atlas_path, read) = match &self.pixels {
            Pixels::BuiltSheet(sheet) => {
                let look = variant.and_then(|name| sheet.look(name));
                return Ok(all.into_par_iter().map(|page| sheet.page_image(page, look)).collect());
            }
            Pixels::StoredSheet(path, read) => (path, read),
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
            count_pixels(&path, &bytes, &mut pixels)?;
            files.push((path, bytes));
        }
        let decode =
            |(path, bytes): &(PathBuf, Vec<u8>)| png::decode(bytes).map_err(|cause| damaged(path, bytes, &cause));
        let pages: Vec<Image> =
            files.par_iter().map(decode).collect::<Vec<_>>().into_iter().collect::<Result<_, _>>()?;
        match self.atlas.frames.iter().find(|(_, at)| !at.rect.is_inside(pages[at.page].size())) {
            Some((name, at)) => {
                let (path, size) = (words::path(&files[at.page].0), pages[at.page].size());
                let message = format!("the frame {} lies outside {path}, which is {size}", words::quoted(name));
                Err(mismatch(message).for_frame(name))
            }
            None => Ok(pages),
        }
    }
}

/// Adds a PNG's pixels to those of an atlas's other pages, from its header alone.
pub fn count_pixels(path: &Path, bytes: &[u8], pixels: &mut u64) -> Result<(), Diagnostic> {
    *pixels += png::size(bytes).map_err(|cause| damaged(path, bytes, &cause))?.area();
    if *pixels <= limits::PIXELS {
        return Ok(());
    }
    let limit = words::number(limits::PIXELS);
    let message = format!("with {}, the images are past the limit of {limit} pixels", words::path(path));
    Err(Diagnostic::error(Code::Limit, message).in_file(path).with_help("export the atlas in several parts"))
}

/// A cell is called after the frame that `known` has there, or else by its column and row.
pub fn by_cell(image: &str, size: Size, cell: Size, known: Option<&Atlas>) -> Atlas {
    let known = known.filter(|atlas| atlas.pages.len() == 1).into_iter().flat_map(|atlas| atlas.frames.iter().rev());
    let names: FxHashMap<Rect, &String> = known.map(|(name, region)| (region.rect, name)).collect();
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
