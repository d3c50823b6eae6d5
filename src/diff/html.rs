//! A diff as one self-contained page. `web/diff/data.js` has the types of the data.

use rayon::prelude::*;
use serde_json::{Value, json};

use super::pixels::ChangedPixels;
use super::{BothPages, Change, Comparison, Repaint};
use crate::codec::png::banded;
use crate::diagnostic::{Diagnostic, words};
use crate::raster::Rect;
use crate::web::{ImageTable, PageKind, SheetData};

/// Past either of these, a sheet's further teams and variants are named but not embedded.
const MOST_VARIANTS: usize = 32;
const MOST_IMAGE_BYTES: usize = 48 << 20;
/// A larger frame is at first cropped to the area around its changes.
const MOST_WHOLE_SIDE: u32 = 128;

pub fn html(sheets: &[Comparison<'_>]) -> Result<String, Diagnostic> {
    let mut images = ImageTable::default();
    let data = sheets.iter().map(|sheet| describe(sheet, &mut images)).collect::<Result<Vec<_>, _>>()?;
    let titles: Vec<&str> = sheets.iter().map(|sheet| sheet.title.as_str()).collect();
    let title = format!("Diff of {}", words::list(&titles, 3));
    Ok(PageKind::Diff.render(&title, &data.into(), Some(images)))
}

pub fn is_html(file: &[u8]) -> bool {
    PageKind::Diff.matches(file)
}

fn describe(sheet: &Comparison<'_>, images: &mut ImageTable) -> Result<Value, Diagnostic> {
    let diff = &sheet.diff;
    let (mut before, mut after) = (SheetData::new(&sheet.old.atlas), SheetData::new(&sheet.new.atlas));
    // Embeds the pages of a variant, and describes its repainted frames while those pages are in memory.
    let mut embed = |variant, frames: &[Repaint], images: &mut ImageTable| -> Result<Vec<Value>, Diagnostic> {
        let pages = sheet.pages(variant)?;
        for (side, pages) in [(&mut before, &pages.old), (&mut after, &pages.new)] {
            if !pages.is_empty() {
                side.add_variant(variant, pages.iter().map(|page| images.add(&banded::encode(page))).collect());
            }
        }
        Ok(frames.par_iter().filter_map(|frame| describe_repaint(sheet, &pages, frame)).collect())
    };

    let (mut repainted, mut recolored, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
    if !diff.is_empty() {
        repainted = embed(None, &diff.repainted, images)?;
        // The changed variants come first, so that a limit leaves out the unchanged ones before them.
        let changed = diff.variants.iter().map(|variant| variant.change.name.as_str());
        let names: indexmap::IndexSet<&str> = changed.chain(sheet.new.atlas.variants()).collect();
        for (index, name) in names.into_iter().enumerate() {
            if index >= MOST_VARIANTS || images.bytes() > MOST_IMAGE_BYTES {
                left_out.push(name);
                continue;
            }
            let own = diff.variants.get(index).map_or(&[][..], |variant| &variant.frames);
            let frames = embed(Some(name), own, images)?;
            if !frames.is_empty() {
                recolored.push(json!({"name": name, "frames": frames}));
            }
        }
    }
    Ok(json!({
        "title": sheet.title,
        "headline": diff.headline(),
        "before": before.into_json(),
        "after": after.into_json(),
        "repainted": repainted,
        "added": diff.added,
        "removed": diff.removed,
        "moved": diff.moved,
        "pivots": changes(&diff.pivots),
        "geometry": changes(&diff.geometry),
        "anims": changes(&diff.anims),
        "affectedAnims": diff.affected_anims,
        "autotiles": changes(&diff.autotiles),
        "variants": changes(diff.variants.iter().map(|variant| &variant.change)),
        "recolored": recolored,
        "leftOut": left_out,
    }))
}

fn changes<'a>(changes: impl IntoIterator<Item = &'a Change>) -> Value {
    changes.into_iter().map(|change| json!({"name": change.name, "detail": change.detail})).collect()
}

/// The page is told which pixels changed, because a canvas rounds the colours of translucent ones.
fn describe_repaint(sheet: &Comparison<'_>, pages: &BothPages, frame: &Repaint) -> Option<Value> {
    let [before, after] = sheet.cut(&frame.name, pages);
    let changed = ChangedPixels::between(&before?, &after?);
    let runs: Vec<String> = changed.runs.iter().map(|run| format!("{} {} {}", run.x, run.y, run.w)).collect();
    let crop = changed.crop(MOST_WHOLE_SIDE);
    let rect = |Rect { x, y, w, h }| json!({"x": x, "y": y, "w": w, "h": h});
    Some(json!({
        "name": frame.name,
        "detail": frame.detail(),
        "runs": runs.join(" "),
        "clusters": changed.clusters(crop.w.max(crop.h)).into_iter().map(rect).collect::<Value>(),
        "crop": (crop.size() != changed.size).then(|| rect(crop)),
    }))
}
