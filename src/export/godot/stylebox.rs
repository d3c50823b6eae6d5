//! A `StyleBoxTexture` for each nine-slice frame. Each is a resource, so each needs a file.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::pages;
use super::values::string;
use crate::export::nine_slice::NineSlice;
use crate::export::{ExportContext, SheetFrame};
use crate::raster::Rect;

const SIDES: [&str; 4] = ["left", "top", "right", "bottom"];

/// The most that a file's name takes of a frame's name. A file system allows 255 bytes in all.
const WORD_BYTES: usize = 64;

/// What a frame's files have in common, in every variant.
pub(super) struct Stylebox {
    pub ending: String,
    pub page: usize,
    /// What follows the page's texture.
    pub body: String,
}

pub(super) fn all(cx: &ExportContext<'_>) -> Vec<Stylebox> {
    let frames: Vec<_> = cx.sheet.frames().filter_map(|frame| Some((frame, NineSlice::of(frame)?))).collect();
    let mut uses: FxHashMap<String, usize> = FxHashMap::default();
    for (frame, _) in &frames {
        *uses.entry(file_word(frame.name)).or_default() += 1;
    }
    let mut styleboxes = Vec::new();
    for (frame, nine_slice) in frames {
        let mut word = file_word(frame.name);
        // A scene refers to the file, so its name must not depend on the order of the frames, as a count would.
        if uses[&word] > 1 && word != frame.name {
            word += &format!("+{:016x}", xxh3_64(frame.name.as_bytes()));
        }
        let ending = format!("{word}.stylebox.tres");
        let body = body(cx, frame, nine_slice);
        styleboxes.push(Stylebox { ending, page: frame.place.page, body });
    }
    styleboxes
}

/// The same on every file system. It has no dot, so it cannot be taken for a variant and a frame.
fn file_word(name: &str) -> String {
    let safe = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c.to_ascii_lowercase() } else { '_' };
    name.chars().map(safe).take(WORD_BYTES).collect()
}

fn body(cx: &ExportContext<'_>, SheetFrame { name, place, .. }: SheetFrame<'_>, nine_slice: NineSlice) -> String {
    let mut text = format!("[resource]\nresource_name = {}\n", string(name));
    for (side, margin) in SIDES.iter().zip(nine_slice.content.into_iter().flatten()) {
        text += &format!("content_margin_{side} = {margin}.0\n");
    }
    text += &format!("texture = {}\n", pages::reference(cx, place.page));
    for (side, margin) in SIDES.iter().zip(nine_slice.borders) {
        text += &format!("texture_margin_{side} = {margin}.0\n");
    }
    let Rect { x, y, w, h } = place.rect;
    text + &format!("region_rect = Rect2({x}, {y}, {w}, {h})\n")
}
