//! The atlas: the model behind `sheet.json`, and its JSON.

pub mod names;
mod polygon;
pub mod read;
mod record;
mod search;
mod write;

use std::borrow::Cow;

use indexmap::IndexMap;
use serde::Serialize;

pub use polygon::Polygon;
pub use record::{AtlasRecord, EachRecord, PageStorage};
pub use search::FoundAtlas;
pub use write::{is_same_but_for_record, with_merged_record, with_record};

use crate::frames::{Event, ItemsToPack, SheetArt};
use crate::geometry::FrameGeometry;
use crate::ids::FrameId;
use crate::layout::{Layout, Place};
use crate::raster::{AlphaMode, Image, Orientation, Rect, Rgba, Size};
use crate::spec::{OutputPaths, Settings, SheetImage};
use crate::syntax::name;

pub const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Atlas {
    pub cell: Option<Size>,
    pub frames: IndexMap<String, AtlasFrame>,
    pub anims: IndexMap<String, AtlasAnim>,
    /// Each autotile map, from key to frame name.
    pub autotiles: IndexMap<String, IndexMap<String, String>>,
    pub pages: Vec<AtlasPage>,
    pub placeholders: Vec<String>,
    /// All else that is written. Like the pages' images, they are paths from the atlas's folder.
    pub files: Vec<String>,
    pub image: SheetImage,
    /// If no base image is written: the name that it would have, without `.png`. That tells whose atlas this is.
    pub sheet: Option<String>,
    /// Whether the images are palette PNGs.
    pub indexed: bool,
    pub alpha: AlphaMode,
    /// The names of the rows of the `lut` export's table.
    pub lut: Vec<String>,
    /// The atlas's own file name, unless it is `<name>.json`. It tells the atlas from a copy, once `atlas` has changed.
    pub atlas_file: Option<String>,
    /// The `file` of each export that has one.
    pub export_files: Vec<String>,
}

/// Where a frame's pixels are.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AtlasFrame {
    pub page: usize,
    pub rect: Rect,
    /// For a trimmed frame: the offset of `rect` in the whole frame, and the whole frame's size.
    pub trim: Option<Rect>,
    pub geometry: FrameGeometry,
    /// Turns the pixels of `rect` into those that the game shows. Only other tools turn or flip a frame.
    pub orientation: Orientation,
    pub polygon: Option<Box<Polygon>>,
}

/// An animation, by frame name.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AtlasAnim {
    pub frames: Vec<String>,
    pub fps: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub durations: Option<Vec<u32>>,
    #[serde(rename = "loop", skip_serializing_if = "is_true")]
    pub looping: bool,
    /// Sorted by step.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<Event>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<serde_json::Value>,
}

impl AtlasAnim {
    /// One that loops, with steps of equal length.
    pub fn new(frames: Vec<String>, fps: f64) -> Self {
        Self { frames, fps, durations: None, looping: true, events: Vec::new(), data: None }
    }
}

fn is_true(flag: &bool) -> bool {
    *flag
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct AtlasPage {
    /// Empty in a stored atlas whose sheet has no images.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub image: String,
    /// Zero in a flat atlas, which does not say.
    #[serde(flatten)]
    pub size: Size,
    /// The image of each team and variant.
    pub variants: IndexMap<String, String>,
    /// The image of each companion sheet, such as `normal`. All teams share it.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub companions: IndexMap<String, String>,
}

impl Atlas {
    /// The atlas of some art in some layout. Its frames are in the art's order.
    pub fn describe(settings: &Settings, art: &SheetArt, items: &ItemsToPack, layout: &Layout) -> Self {
        let paths = &settings.paths;
        let mut atlas = Self {
            image: settings.image,
            sheet: (settings.image != SheetImage::Written).then(|| paths.sheet.clone()),
            cell: Some(art.default_size.cell),
            indexed: settings.indexed,
            alpha: settings.alpha,
            ..Self::default()
        };
        let name_of = |&frame: &FrameId| art.frames[frame].name.clone();
        atlas.frames.reserve(art.frames.len());
        for (frame, stored) in art.frames.iter().zip(&items.of_frame) {
            let Place { page, rect } = layout.places[stored.item];
            let geometry = frame.geometry.clone();
            let described = AtlasFrame { page, rect, trim: stored.trim, geometry, ..AtlasFrame::default() };
            atlas.frames.insert(frame.name.clone(), described);
        }
        for anim in &art.anims {
            let described = AtlasAnim {
                frames: anim.frames.iter().map(name_of).collect(),
                fps: anim.fps,
                durations: anim.durations.clone(),
                looping: anim.looping,
                events: anim.events.clone(),
                data: anim.data.clone(),
            };
            atlas.anims.insert(anim.name.clone(), described);
        }
        for autotile in &art.autotiles {
            let tiles = autotile.tiles.iter().map(|(key, frame)| (key.clone(), name_of(frame)));
            atlas.autotiles.insert(autotile.name.clone(), tiles.collect());
        }
        for (page, &size) in layout.pages.iter().enumerate() {
            let image = |variant: Option<&str>| names::file(&paths.sheet, page, variant, "png");
            let variants = art.variants.iter().map(|variant| (variant.name.clone(), image(Some(&variant.name))));
            let companions = art.companions.iter().map(|name| (name.clone(), image(Some(name)))).collect();
            atlas.pages.push(AtlasPage { image: image(None), size, variants: variants.collect(), companions });
        }
        if let Some(drawn) = &art.drawn_image {
            atlas.pages[0].image = paths.name_of_path(art.sources.path(drawn.file));
        }
        atlas.atlas_file = Some(paths.atlas.clone()).filter(|file| *file != names::atlas(&paths.sheet));
        atlas.placeholders = art.placeholders().map(|frame| frame.name.clone()).collect();
        let unwritten = match settings.image {
            SheetImage::Written => 0,
            SheetImage::Source => 1,
            SheetImage::Absent => usize::MAX,
        };
        atlas.files = atlas.pages.iter().flat_map(AtlasPage::files).skip(unwritten).map(str::to_owned).collect();
        atlas
    }

    /// With every file's path as the output called `output` has to give it.
    pub fn seen_from(&self, output: &str, paths: &OutputPaths) -> Cow<'_, Self> {
        if let ("", _) = name::split_folder(output) {
            return Cow::Borrowed(self);
        }
        let mut atlas = self.clone();
        let images = atlas.pages.iter_mut().flat_map(|page| {
            [&mut page.image].into_iter().chain(page.variants.values_mut()).chain(page.companions.values_mut())
        });
        for file in images.chain(&mut atlas.files).chain(&mut atlas.export_files).chain(&mut atlas.sheet) {
            *file = paths.seen_from(output, file);
        }
        Cow::Owned(atlas)
    }

    /// The pages as the atlas's file has them.
    pub fn written_pages(&self) -> Cow<'_, [AtlasPage]> {
        let without_images = |page: &AtlasPage| AtlasPage { size: page.size, ..AtlasPage::default() };
        match self.image {
            SheetImage::Absent => self.pages.iter().map(without_images).collect(),
            _ => Cow::Borrowed(&self.pages),
        }
    }

    /// The base sheet, as `None`, and then each team and variant.
    pub fn base_and_variants(&self) -> impl Iterator<Item = Option<&str>> {
        [None].into_iter().chain(self.variants().map(Some))
    }

    pub fn variants(&self) -> impl Iterator<Item = &str> {
        self.pages.iter().take(1).flat_map(|page| page.variants.keys().map(String::as_str))
    }
}

impl AtlasPage {
    /// The base image, with `None`, and then each team and variant with its image.
    pub fn images(&self) -> impl Iterator<Item = (Option<&str>, &str)> {
        let variants = self.variants.iter().map(|(name, file)| (Some(name.as_str()), file.as_str()));
        [(None, self.image.as_str())].into_iter().chain(variants)
    }

    /// Those images, and then the companions.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.images().map(|(_, file)| file).chain(self.companions.values().map(String::as_str))
    }

    /// The image of a team or variant, or the base image for `None`.
    pub fn image_of(&self, variant: Option<&str>) -> Option<&str> {
        variant.map_or(Some(&self.image), |name| self.variants.get(name)).map(String::as_str)
    }
}

impl AtlasFrame {
    /// The offset of the stored pixels in the whole frame, and the whole frame's size.
    pub fn whole(&self) -> Rect {
        self.trim.unwrap_or(self.stored_size().at(0, 0))
    }

    /// Of the stored pixels, once they are upright.
    pub fn stored_size(&self) -> Size {
        self.orientation.size(self.rect.size())
    }

    /// The pivot in pixels from the top left of the whole frame.
    pub fn pivot_pixels(&self) -> Option<[f64; 2]> {
        self.geometry.pivot.map(|_| self.pivot_or_centre())
    }

    /// The same, but a frame with no pivot gives its centre.
    pub fn pivot_or_centre(&self) -> [f64; 2] {
        let [x, y] = self.geometry.pivot.unwrap_or([0.5, 0.5]);
        let whole = self.whole();
        [x * f64::from(whole.w), y * f64::from(whole.h)]
    }

    /// Its borders: left, top, right and bottom.
    pub fn nine_slice(&self) -> Option<[u32; 4]> {
        self.geometry.nine_slice.map(|borders| borders.sides(self.whole().size()))
    }

    /// The stored pixels, upright, and with nothing that is outside the polygon.
    pub fn stored_on(&self, page: &Image) -> Image {
        let mut stored = page.cropped(self.rect);
        if let Some(polygon) = &self.polygon {
            for (pixel, is_inside) in stored.pixels_mut().iter_mut().zip(polygon.mask(self.rect)) {
                *pixel = if is_inside { *pixel } else { Rgba::CLEAR };
            }
        }
        if self.orientation == Orientation::default() { stored } else { self.orientation.apply(&stored) }
    }

    /// Whether the other frame shows the same pixels of the same page in the same way.
    pub fn has_place_of(&self, other: &Self) -> bool {
        (self.page, self.rect, self.orientation) == (other.page, other.rect, other.orientation)
    }

    /// The frame at its full size, as an engine would show it.
    pub fn cut_from(&self, page: &Image) -> Image {
        let stored = self.stored_on(page);
        let Some(trim) = self.trim else { return stored };
        let mut whole = Image::new(trim.size());
        whole.paste(&stored, trim.x.into(), trim.y.into());
        whole
    }
}
