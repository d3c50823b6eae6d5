//! The JSON that TexturePacker made common, which four exports build on. Each frame takes one line.

use std::fmt::Display;

use super::entries::Entry;
use crate::atlas::{Page, Region};
use crate::pixels::Rect;
use crate::syntax::json::string;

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

fn geometry(region: &Region) -> String {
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
pub(super) fn pivot(key: &str, region: &Region) -> String {
    region.pivot.map(|[x, y]| format!(r#", "{key}": {{"x":{x},"y":{y}}}"#)).unwrap_or_default()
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

pub(super) fn member(key: &str, value: impl Display) -> String {
    format!("{}: {value}", string(key))
}

/// An array on one line.
pub(super) fn row(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(", "))
}

/// An array with an item to a line, whose brackets stand `depth` levels in.
pub(super) fn array(depth: usize, items: impl IntoIterator<Item = String>) -> String {
    lines(['[', ']'], depth, items)
}

/// Likewise an object.
pub(super) fn object(depth: usize, members: impl IntoIterator<Item = String>) -> String {
    lines(['{', '}'], depth, members)
}

pub(super) fn document(members: impl IntoIterator<Item = String>) -> String {
    object(0, members) + "\n"
}

fn lines([open, close]: [char; 2], depth: usize, items: impl IntoIterator<Item = String>) -> String {
    let indent = "  ".repeat(depth);
    let mut text = String::from(open);
    for item in items {
        text.extend([if text.len() == 1 { "\n  " } else { ",\n  " }, &indent, &item]);
    }
    if text.len() > 1 {
        text.extend(["\n", &indent]);
    }
    text.push(close);
    text
}
