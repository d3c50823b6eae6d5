//! The JSON that TexturePacker made common, which four exports build on. Each frame takes one line.

use super::entries::Entry;
use crate::atlas::{AtlasFrame, Page};
use crate::raster::Rect;
use crate::syntax::json::string;
pub(super) use crate::syntax::json_lines::{array, document, member, object, row};

/// `"name": { … }`. `extra` is more members, each after a comma.
pub(super) fn keyed(name: &str, entry: &Entry<'_>, extra: &str) -> String {
    let duration = entry.duration.map(|ms| format!(r#", "duration": {ms}"#)).unwrap_or_default();
    format!("{}: {{ {}{duration}{extra} }}", string(name), geometry(entry.region))
}

/// An item of a `frames` array. Babylon.js takes the first member for the name.
pub(super) fn listed(entry: &Entry<'_>) -> String {
    let (name, region) = (string(&entry.name), entry.region);
    format!(r#"{{ "filename": {name}, {}{} }}"#, geometry(region), pivot("pivot", region))
}

fn geometry(region: &AtlasFrame) -> String {
    let whole = region.whole();
    format!(
        r#""frame": {}, "rotated": false, "trimmed": {}, "spriteSourceSize": {}, "sourceSize": {{"w":{},"h":{}}}"#,
        rect(region.rect),
        region.trim.is_some(),
        rect(region.rect.size().at(whole.x, whole.y)),
        whole.w,
        whole.h,
    )
}

pub(super) fn rect(Rect { x, y, w, h }: Rect) -> String {
    format!(r#"{{"x":{x},"y":{y},"w":{w},"h":{h}}}"#)
}

/// A comma and a member, or nothing for a frame with no pivot.
pub(super) fn pivot(key: &str, region: &AtlasFrame) -> String {
    region.geometry.pivot.map(|[x, y]| format!(r#", "{key}": {{"x":{x},"y":{y}}}"#)).unwrap_or_default()
}

/// The members that describe a page's image in one look.
pub(super) fn about(page: &Page, look: Option<&str>) -> Vec<String> {
    vec![
        member("image", string(page.image_of(look).unwrap_or(&page.image))),
        member("format", string("RGBA8888")),
        member("size", format!(r#"{{"w":{},"h":{}}}"#, page.size.w, page.size.h)),
        member("scale", string("1")),
    ]
}
