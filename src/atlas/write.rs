//! Writes the atlas with one line for each frame and animation, so that git's diffs and merges stay small.

use super::{Atlas, AtlasAnim, AtlasFrame, Page, VERSION};
use crate::raster::Rect;
use crate::syntax::json::string;
use crate::syntax::json_lines::{array, member, object, per_axis, row};

impl Atlas {
    pub fn to_json(&self) -> String {
        let cell = self.cell.map(|cell| per_axis(cell.w, cell.h));
        let mut top: Vec<String> = cell.map(|cell| member("cell", cell)).into_iter().collect();
        top.push(member("frames", object(1, self.frames.iter().map(|(name, at)| member(name, region(at))))));
        top.push(member("anims", object(1, self.anims.iter().map(|(name, anim)| member(name, clip(anim))))));
        for (name, tiles) in &self.autotiles {
            top.push(member(name, object(1, tiles.iter().map(|(key, frame)| member(key, string(frame))))));
        }
        let strings = |all: &[String]| array(2, all.iter().map(|text| string(text)));
        let meta = [
            member("version", VERSION),
            member("pages", array(2, self.pages.iter().map(page))),
            member("placeholders", strings(&self.placeholders)),
            member("files", strings(&self.files)),
        ];
        top.push(member("meta", object(1, meta.into_iter().chain(self.indexed.then(|| member("indexed", true))))));
        object(0, top) + "\n"
    }
}

fn region(region: &AtlasFrame) -> String {
    let sides = |Rect { x, y, w, h }| format!("\"x\": {x}, \"y\": {y}, \"w\": {w}, \"h\": {h}");
    let mut members = vec![sides(region.rect)];
    members.extend((region.page > 0).then(|| member("page", region.page)));
    members.extend(region.geometry.pivot.map(|pivot| member("pivot", row(pivot))));
    members.extend(region.trim.map(|trim| member("trim", inline(&[sides(trim)]))));
    inline(&members)
}

fn clip(clip: &AtlasAnim) -> String {
    let mut members = vec![member("frames", row(clip.frames.iter().map(|name| string(name)))), member("fps", clip.fps)];
    members.extend(clip.durations.as_ref().map(|durations| member("durations", row(durations))));
    members.extend((!clip.looping).then(|| member("loop", false)));
    inline(&members)
}

fn page(page: &Page) -> String {
    let variants: Vec<String> = page.variants.iter().map(|(name, file)| member(name, string(file))).collect();
    let image = member("image", string(&page.image));
    inline(&[image, member("w", page.size.w), member("h", page.size.h), member("variants", inline(&variants))])
}

fn inline(members: &[String]) -> String {
    if members.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", members.join(", ")) }
}
