//! The text that TexturePacker's importer for Unity reads, for each page and variant.

use rustc_hash::FxHashMap;

use super::nine_slice::NineSlice;
use super::{ExportContext, ExportFile, ExportFormat, Exporter, SheetFrame};
use crate::diagnostic::{Diagnostic, words};
use crate::raster::{AlphaMode, Rect, Size};

pub(super) const FORMAT: ExportFormat =
    ExportFormat { repeats_for_variants: true, ..ExportFormat::new("tpsheet", |_| Some(Box::new(Tpsheet))) };

struct Tpsheet;

impl Exporter for Tpsheet {
    fn files(&self, cx: &ExportContext<'_>) -> Result<Vec<ExportFile>, Diagnostic> {
        let atlas = cx.sheet.atlas;
        // With borders disabled, the importer keeps those that were set in Unity's editor.
        let has_borders = cx.sheet.frames().any(|frame| frame.place.nine_slice().is_some());
        let borders = if has_borders { "enabled" } else { "disabled" };
        let alpha = match atlas.alpha {
            AlphaMode::Straight => "ClearTransparentPixels",
            AlphaMode::Bleed => "ReduceBorderArtifacts",
            AlphaMode::Premultiplied => "PremultiplyAlpha",
        };
        let mut files = Vec::new();
        for (index, (page, sprites)) in atlas.pages.iter().zip(sprites_by_page(cx)?).enumerate() {
            let Size { w, h } = page.size;
            let normal_map = cx.companion(index, "normal").map(|file| format!(":normalmap={file}\n"));
            let normal_map = normal_map.unwrap_or_default();
            for (variant, image) in page.images() {
                let text = format!(
                    "# Written by bakesheet, for the TexturePacker Importer in Unity.\n\
                     :format=40300\n:texture={image}\n{normal_map}:size={w}x{h}\n\
                     :pivotpoints=enabled\n:borders={borders}\n:alphahandling={alpha}\n\n{sprites}"
                );
                files.push(cx.file(index, variant, "tpsheet", text));
            }
        }
        Ok(files)
    }
}

/// A line for each frame.
fn sprites_by_page(cx: &ExportContext<'_>) -> Result<Vec<String>, Diagnostic> {
    let mut pages = vec![String::new(); cx.sheet.atlas.pages.len()];
    let mut names_in_unity = FxHashMap::default();
    for frame @ SheetFrame { name, place, .. } in cx.sheet.frames() {
        if let Some(first) = names_in_unity.insert((place.page, name.replace('/', "-")), name) {
            let [one, other] = [first, name].map(words::quoted);
            let cause = format!("cannot tell the frames {one} and {other} apart: Unity's importer reads `/` as `-`");
            return Err(cx.refuse(&cause, "rename one").for_frame(name));
        }
        pages[place.page] += &sprite(frame, cx.sheet.atlas.pages[place.page].size);
    }
    Ok(pages)
}

/// Unity's y points up. The format has no trim, so the pivot counts from the stored pixels, and may lie outside them.
fn sprite(frame: SheetFrame<'_>, page: Size) -> String {
    let Rect { x, y, w, h } = frame.place.rect;
    let whole = frame.place.whole();
    let [across, down] = frame.place.pivot_or_centre();
    let (from_left, from_bottom) = (across - f64::from(whole.x), f64::from(whole.y + h) - down);
    // Adding zero turns -0 into 0.
    let [pivot_x, pivot_y] =
        [from_left / f64::from(w), from_bottom / f64::from(h)].map(|share| (share * 1e7).round() / 1e7 + 0.0);
    let [left, top, right, bottom] = NineSlice::of(frame).map(|nine_slice| nine_slice.borders).unwrap_or_default();
    let name = escaped(frame.name);
    let y = page.h - y - h;
    format!("{name};{x};{y};{w};{h}; {pivot_x};{pivot_y}; {left};{right};{top};{bottom}\n")
}

/// `#` would start a comment, `:` a setting and `;` the next field. The importer undoes just these four escapes.
fn escaped(name: &str) -> String {
    name.replace('%', "%25").replace('#', "%23").replace(':', "%3A").replace(';', "%3B")
}
