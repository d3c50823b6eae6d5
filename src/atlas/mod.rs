//! The atlas: the model behind `sheet.json`, and its JSON.

mod describe;
pub mod names;
pub mod read;
mod record;
mod write;

use indexmap::IndexMap;

pub use record::AtlasRecord;

use crate::geometry::FrameGeometry;
use crate::raster::{Image, Rect, Size};

pub const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Atlas {
    pub cell: Option<Size>,
    pub frames: IndexMap<String, AtlasFrame>,
    pub anims: IndexMap<String, AtlasAnim>,
    /// Each autotile map, from key to frame name.
    pub autotiles: IndexMap<String, IndexMap<String, String>>,
    pub pages: Vec<Page>,
    pub placeholders: Vec<String>,
    /// All that is written beside the atlas.
    pub files: Vec<String>,
    /// Whether the images are palette PNGs.
    pub indexed: bool,
}

/// Where a frame's pixels are.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AtlasFrame {
    pub page: usize,
    pub rect: Rect,
    /// For a trimmed frame: the offset of `rect` in the whole frame, and the whole frame's size.
    pub trim: Option<Rect>,
    pub geometry: FrameGeometry,
}

/// An animation, by frame name.
#[derive(Clone, Debug, PartialEq)]
pub struct AtlasAnim {
    pub frames: Vec<String>,
    pub fps: f64,
    pub durations: Option<Vec<u32>>,
    pub looping: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Page {
    pub image: String,
    /// Zero in a flat atlas, which does not say.
    pub size: Size,
    /// The image of each team and variant.
    pub variants: IndexMap<String, String>,
}

impl Atlas {
    /// The base sheet, as `None`, and then each team and variant.
    pub fn base_and_variants(&self) -> impl Iterator<Item = Option<&str>> {
        [None].into_iter().chain(self.variants().map(Some))
    }

    pub fn variants(&self) -> impl Iterator<Item = &str> {
        self.pages.iter().take(1).flat_map(|page| page.variants.keys().map(String::as_str))
    }
}

impl Page {
    /// The base image, with `None`, and then each team and variant with its image.
    pub fn images(&self) -> impl Iterator<Item = (Option<&str>, &str)> {
        let variants = self.variants.iter().map(|(name, file)| (Some(name.as_str()), file.as_str()));
        [(None, self.image.as_str())].into_iter().chain(variants)
    }

    /// The image of a team or variant, or the base image for `None`.
    pub fn image_of(&self, variant: Option<&str>) -> Option<&str> {
        variant.map_or(Some(&self.image), |name| self.variants.get(name)).map(String::as_str)
    }
}

impl AtlasFrame {
    /// The offset of the stored pixels in the whole frame, and the whole frame's size.
    pub fn whole(&self) -> Rect {
        self.trim.unwrap_or(self.rect.size().at(0, 0))
    }

    /// The frame at its full size, as an engine would show it.
    pub fn cut_from(&self, page: &Image) -> Image {
        let patch = page.cropped(self.rect);
        let Some(trim) = self.trim else { return patch };
        let mut whole = Image::new(trim.size());
        whole.paste(&patch, trim.x.into(), trim.y.into());
        whole
    }
}
