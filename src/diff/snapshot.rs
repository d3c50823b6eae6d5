//! One side of a diff: an atlas, and a way to load its pages.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::bands::{Bands, OpenPage};
use crate::atlas::{Atlas, AtlasFrame, AtlasPage};
use crate::bake::{ArrangedSheet, Sheet};
use crate::codec::file::decode_still;
use crate::codec::png::{self, band_reader::BandReader};
use crate::diagnostic::{Code, Diagnostic, damaged, words};
use crate::fingerprint::stamp::is_sealed_png;
use crate::import::plain::PlainAtlas;
use crate::import::{AtlasFormat, ImportedAtlas};
use crate::parallel;
use crate::raster::{AlphaMode, Image, Rect, Rgba, Size};
use crate::spec::SheetImage;

/// Gives the bytes of a file beside the atlas.
pub type ReadFile<'a> = Box<dyn Fn(&str) -> Result<Vec<u8>, Diagnostic> + Send + Sync + 'a>;

pub struct Snapshot<'a> {
    pub atlas: Cow<'a, Atlas>,
    /// All that another tool's atlas says.
    pub(super) plain: Option<(AtlasFormat, PlainAtlas)>,
    /// Whether translucent colours are rounded as premultiplying rounds them. It is set if either side needs it.
    pub(super) rounds_colors: bool,
    /// Whether a game would use its layout. If not, only its frames are compared, and not their places or its pages.
    pub has_places: bool,
    source: PageSource<'a>,
}

/// Images with the sheet's layout, one for each page.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ImageSet<'a> {
    Base,
    /// A team or a variant.
    Variant(&'a str),
    Companion(&'a str),
}

impl<'a> ImageSet<'a> {
    /// Empty for the base sheet.
    pub fn name(self) -> &'a str {
        match self {
            Self::Base => "",
            Self::Variant(name) | Self::Companion(name) => name,
        }
    }

    pub fn image_of(self, page: &AtlasPage) -> Option<&str> {
        match self {
            Self::Base => page.image_of(None),
            Self::Variant(name) => page.image_of(Some(name)),
            Self::Companion(name) => page.companions.get(name).map(String::as_str),
        }
    }
}

enum PageSource<'a> {
    Built(Sheet<'a>),
    /// The same, for a sheet that nothing else keeps.
    Owned(Box<ArrangedSheet>),
    /// The path of the atlas is only for messages.
    Stored(PathBuf, ReadFile<'a>),
    /// With straight alpha.
    Loaded(Vec<Image>),
}

impl<'a> Snapshot<'a> {
    pub fn built(sheet: Sheet<'a>) -> Self {
        Self::new(Cow::Borrowed(sheet.atlas), PageSource::Built(sheet))
    }

    pub fn owned(sheet: ArrangedSheet) -> Self {
        Self::new(Cow::Owned(sheet.atlas.clone()), PageSource::Owned(Box::new(sheet)))
    }

    /// The side of a diff on which the sheet does not exist.
    pub fn empty() -> Self {
        Self::new(Cow::Owned(Atlas::default()), PageSource::Loaded(Vec::new()))
    }

    pub fn stored(atlas: Atlas, atlas_path: &Path, read: ReadFile<'a>) -> Self {
        Self::new(Cow::Owned(atlas), PageSource::Stored(atlas_path.to_owned(), read))
    }

    /// `pages` are from [`ImportedAtlas::load_pages`].
    pub fn imported(imported: ImportedAtlas, pages: Vec<Image>) -> Self {
        let ImportedAtlas { mut atlas, format, plain, repeats, .. } = imported;
        atlas.frames.retain(|name, _| !repeats.contains(name));
        Self { plain: Some((format, plain)), ..Self::new(Cow::Owned(atlas), PageSource::Loaded(pages)) }
    }

    fn new(atlas: Cow<'a, Atlas>, source: PageSource<'a>) -> Self {
        Self { atlas, plain: None, rounds_colors: false, has_places: true, source }
    }

    pub(super) fn variants(&self) -> Vec<ImageSet<'_>> {
        self.atlas.variants().map(ImageSet::Variant).collect()
    }

    pub(super) fn companions(&self) -> Vec<ImageSet<'_>> {
        let names = self.atlas.pages.iter().take(1).flat_map(|page| page.companions.keys());
        names.map(|name| ImageSet::Companion(name)).collect()
    }

    pub(super) fn has(&self, set: ImageSet<'_>) -> bool {
        self.atlas.pages.first().is_some_and(|page| set.image_of(page).is_some())
    }

    /// Every page of a set, with straight alpha. There are none if the sheet lacks the set.
    pub(super) fn pages(&self, set: ImageSet<'_>) -> Result<Vec<Image>, Diagnostic> {
        parallel::map(self.open(set)?, |page| page.load(None)).into_iter().collect()
    }

    /// The same, but with as little as possible decoded or painted yet.
    pub(super) fn open(&self, set: ImageSet<'_>) -> Result<Vec<OpenPage<'_>>, Diagnostic> {
        if !self.has(set) {
            return Ok(Vec::new());
        }
        let (pages, is_premultiplied) = match &self.source {
            PageSource::Built(sheet) => (built_pages(*sheet, set), false),
            PageSource::Owned(sheet) => (built_pages(sheet.view(), set), false),
            PageSource::Loaded(pages) => (pages.iter().map(|page| Bands::Whole(Cow::Borrowed(page))).collect(), false),
            PageSource::Stored(path, read) => {
                (self.read_pages(set, path, read)?, self.atlas.alpha == AlphaMode::Premultiplied)
            }
        };
        let round: fn(Rgba) -> Rgba =
            if is_premultiplied { Rgba::unpremultiplied } else { |pixel| pixel.premultiplied().unpremultiplied() };
        let round = (self.rounds_colors && !matches!(set, ImageSet::Companion(_))).then_some(round);
        Ok(pages.into_iter().map(|bands| OpenPage { bands, round, is_premultiplied }).collect())
    }

    fn read_pages(
        &self,
        set: ImageSet<'_>,
        atlas_path: &Path,
        read: &ReadFile<'_>,
    ) -> Result<Vec<Bands<'_>>, Diagnostic> {
        let mismatch = |message: String| {
            Diagnostic::error(Code::Mismatch, message)
                .in_file(atlas_path)
                .with_help("the atlas and its images do not belong together: pack the sheet again")
        };
        self.atlas.require_images(atlas_path)?;
        let mut files = Vec::new();
        let mut pixels = 0;
        for (index, page) in self.atlas.pages.iter().enumerate() {
            let file = set.image_of(page).ok_or_else(|| {
                mismatch(format!("page {index} of {} lacks {}", words::path(atlas_path), words::quoted(set.name())))
            })?;
            let path = atlas_path.with_file_name(file);
            let bytes = read(file)?;
            // From the header alone, before any page takes memory.
            let size = png::size(&bytes).map_err(|cause| damaged(&path, &bytes, &cause))?;
            pixels += size.area();
            Diagnostic::check_pixels(pixels, || format!("with {}, the images are", words::path(&path)))
                .map_err(|error| error.in_file(&path).with_help("export the atlas in several parts"))?;
            files.push((path, size, Arc::new(bytes)));
        }
        let open = |(path, _, bytes): &(PathBuf, Size, Arc<Vec<u8>>)| {
            if is_sealed_png(bytes)
                && let Some(reader) = BandReader::new(Arc::clone(bytes))
            {
                return Ok(Bands::Stored(reader, path.clone()));
            }
            // An artist's own file may have flaws that an output may not.
            let is_drawn = set == ImageSet::Base && self.atlas.image == SheetImage::Source;
            let image = if is_drawn { decode_still(bytes).map(|(image, _)| image) } else { png::decode(bytes) };
            image.map(|image| Bands::Whole(Cow::Owned(image))).map_err(|cause| damaged(path, bytes, &cause))
        };
        let pages = parallel::map(&files, open).into_iter().collect::<Result<_, _>>()?;
        for (name, frame) in &self.atlas.frames {
            let &(ref path, size, _) = &files[frame.page];
            if !frame.rect.is_inside(size) {
                let message =
                    format!("the frame {} lies outside {}, which is {size}", words::quoted(name), words::path(path));
                return Err(mismatch(message).for_frame(name));
            }
        }
        Ok(pages)
    }
}

fn built_pages<'a>(sheet: Sheet<'a>, set: ImageSet<'_>) -> Vec<Bands<'a>> {
    let Some(channel) = sheet.channel((set != ImageSet::Base).then(|| set.name())) else { return Vec::new() };
    parallel::map(0..sheet.atlas.pages.len(), |page| Bands::Built(sheet.page_bands(page, channel)))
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
        Atlas { pages: vec![AtlasPage { image: image.to_owned(), size, ..AtlasPage::default() }], ..Atlas::default() };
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
