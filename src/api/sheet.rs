//! A built sheet as plain data. These types are the library's own, so that the pipeline's can change.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use crate::bake::{BandCache, SheetFrame};
use crate::build::BuiltSheet;
use crate::parallel;
use crate::raster::{Image, Rect};

/// One sheet. Its images are painted when they are asked for.
pub struct Sheet {
    built: BuiltSheet,
    not_art: Vec<String>,
}

/// A frame's place and geometry, as in the atlas. A rectangle is `[x, y, w, h]` in pixels.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// Unique in its sheet.
    pub name: String,
    /// An index into [`Sheet::pages`].
    pub page: usize,
    /// Its pixels on that page.
    pub rect: [u32; 4],
    /// If it is trimmed: where those pixels belong in the whole frame, and that frame's size.
    pub trim: Option<[u32; 4]>,
    /// As shares of the whole frame's width and height.
    pub pivot: Option<[f64; 2]>,
    /// The left, top, right and bottom borders that keep their size.
    pub nine_slice: Option<[u32; 4]>,
    /// The borders around what a nine-slice holds. -1 is a side that is not marked.
    pub content: Option<[i32; 4]>,
    /// A box may lie outside the frame.
    pub boxes: BTreeMap<String, [i64; 4]>,
    /// Each is the `[x, y]` of a pixel.
    pub points: BTreeMap<String, [i64; 2]>,
    /// The spec's `data`, as JSON text.
    pub data: Option<String>,
    /// It has no art yet.
    pub is_placeholder: bool,
}

/// An animation, as in the atlas.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Anim {
    /// Unique in its sheet.
    pub name: String,
    /// The name of each step's frame.
    pub frames: Vec<String>,
    /// Steps in a second.
    pub fps: f64,
    /// Milliseconds for each step. If they are there, they count in place of `fps`.
    pub durations: Option<Vec<u32>>,
    /// If not, it plays once.
    pub looping: bool,
    /// Sorted by step.
    pub events: Vec<Event>,
    /// The spec's `data`, as JSON text.
    pub data: Option<String>,
}

/// Something that happens when a step of an animation starts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// An index into [`Anim::frames`].
    pub step: usize,
    /// Such as `hit`.
    pub name: String,
}

/// One image of the sheet.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Page {
    /// The file name of the art as drawn.
    pub image: String,
    /// Its width and height.
    pub size: [u32; 2],
}

/// An image with straight alpha, whatever the spec's `premultiply` and `bleed` say.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pixels {
    /// Its width and height.
    pub size: [u32; 2],
    /// Red, green, blue and alpha for each pixel, row by row from the top.
    pub rgba: Vec<u8>,
}

/// A file that `pack` would write.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Output {
    /// It starts with the output folder, or for a lock with the spec's.
    pub path: PathBuf,
    /// The whole file.
    pub bytes: Vec<u8>,
}

impl Sheet {
    pub(super) fn new((built, not_art): (BuiltSheet, Vec<String>)) -> Self {
        Self { built, not_art }
    }

    /// The outputs' base name.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.built.sheet.name
    }

    /// In the spec's order.
    #[must_use]
    pub fn frames(&self) -> Vec<Frame> {
        let sheet = self.built.sheet.view();
        let mut frames = Vec::new();
        for SheetFrame { id, name, place } in sheet.frames() {
            let numbers = |Rect { x, y, w, h }| [x, y, w, h];
            let geometry = &place.geometry;
            frames.push(Frame {
                name: name.to_owned(),
                page: place.page,
                rect: numbers(place.rect),
                trim: place.trim.map(numbers),
                pivot: geometry.pivot,
                nine_slice: place.nine_slice(),
                content: geometry.content.map(|borders| borders.content_sides()),
                boxes: geometry.boxes.iter().map(|(name, &area)| (name.clone(), area)).collect(),
                points: geometry.points.iter().map(|(name, &point)| (name.clone(), point)).collect(),
                data: geometry.data.as_ref().map(ToString::to_string),
                is_placeholder: sheet.is_placeholder(id),
            });
        }
        frames
    }

    /// In the atlas's order.
    #[must_use]
    pub fn anims(&self) -> Vec<Anim> {
        let mut anims = Vec::new();
        for (name, anim) in &self.built.sheet.atlas.anims {
            anims.push(Anim {
                name: name.clone(),
                frames: anim.frames.clone(),
                fps: anim.fps,
                durations: anim.durations.clone(),
                looping: anim.looping,
                events: anim.events.iter().map(|event| Event { step: event.step, name: event.name.clone() }).collect(),
                data: anim.data.as_ref().map(ToString::to_string),
            });
        }
        anims
    }

    /// Each autotile map by name, from a key such as a mask to a frame's name.
    #[must_use]
    pub fn autotiles(&self) -> BTreeMap<String, BTreeMap<String, String>> {
        let maps = self.built.sheet.atlas.autotiles.iter();
        maps.map(|(name, tiles)| (name.clone(), tiles.clone().into_iter().collect())).collect()
    }

    /// There is at least one.
    #[must_use]
    pub fn pages(&self) -> Vec<Page> {
        let pages = self.built.sheet.atlas.written_pages();
        pages.iter().map(|page| Page { image: page.image.clone(), size: [page.size.w, page.size.h] }).collect()
    }

    /// The names of its teams and variants, and then of its companions.
    #[must_use]
    pub fn variants(&self) -> Vec<&str> {
        let sheet = self.built.sheet.view();
        let variants = sheet.all_variants().iter().map(|variant| &variant.name);
        variants.chain(sheet.companions()).map(String::as_str).collect()
    }

    /// A whole page in one of [`Sheet::variants`], or as drawn. `None` if there is no such page or variant.
    #[must_use]
    pub fn page_pixels(&self, page: usize, variant: Option<&str>) -> Option<Pixels> {
        let sheet = self.built.sheet.view();
        sheet.atlas.pages.get(page)?;
        Some(Pixels::of(&sheet.page_pixels(page, sheet.channel(variant)?)))
    }

    /// Likewise a frame, at its full size.
    #[must_use]
    pub fn frame_pixels(&self, frame: &str, variant: Option<&str>) -> Option<Pixels> {
        let sheet = self.built.sheet.view();
        Some(Pixels::of(&sheet.frame_pixels(sheet.frame_named(frame)?, sheet.channel(variant)?)))
    }

    /// Encodes every file that `pack` would write, with the very same bytes. The atlas is last.
    #[must_use]
    pub fn outputs(&self) -> Vec<Output> {
        let outputs = self.built.outputs(&self.not_art).expect("the build has listed them before");
        parallel::map(outputs, |output| {
            let mut bytes = Vec::new();
            output.encode(&BandCache::default(), &mut bytes).expect("memory takes every write");
            Output { path: output.path, bytes }
        })
    }
}

impl fmt::Debug for Sheet {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Sheet").field("name", &self.name()).finish_non_exhaustive()
    }
}

impl Pixels {
    fn of(image: &Image) -> Self {
        Self { size: [image.size().w, image.size().h], rgba: image.bytes().to_vec() }
    }
}
