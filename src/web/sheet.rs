//! An atlas and its images, in the shape that `common/sheet.js` reads.

use serde_json::{Value, json};

use super::Images;
use crate::atlas::{Atlas, AtlasAnim, AtlasFrame};
use crate::raster::{Image, Rect};

pub struct SheetData<'a> {
    atlas: &'a Atlas,
    variants: Vec<Value>,
}

impl<'a> SheetData<'a> {
    pub fn new(atlas: &'a Atlas) -> Self {
        Self { atlas, variants: Vec::new() }
    }

    /// Embeds the pages of a team or variant, or of the base sheet for `None`.
    pub fn add_look(&mut self, variant: Option<&str>, pages: &[Image], images: &mut Images) {
        self.link_look(variant, pages.iter().map(|page| images.add(page)).collect());
    }

    /// Like [`SheetData::add_look`], given a list of what `loadImage` takes for each page.
    pub fn link_look(&mut self, variant: Option<&str>, pages: Value) {
        self.variants.push(json!([variant.unwrap_or_default(), pages]));
    }

    /// Names are in pairs, not keys: JavaScript reorders keys that look like numbers, and gives some a meaning.
    pub fn into_json(self) -> Value {
        let frames: Value = self.atlas.frames.iter().map(|(name, at)| json!([name, region(at)])).collect();
        let anims: Value = self.atlas.anims.iter().map(|(name, anim)| json!([name, clip(anim)])).collect();
        json!({"frames": frames, "anims": anims, "looks": self.variants})
    }
}

fn region(region: &AtlasFrame) -> Value {
    let sides = |Rect { x, y, w, h }| [x, y, w, h];
    json!([region.page, sides(region.rect), sides(region.whole())])
}

fn clip(clip: &AtlasAnim) -> Value {
    json!({"frames": clip.frames, "fps": clip.fps, "durations": clip.durations, "loop": clip.looping})
}
