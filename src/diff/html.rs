//! A diff as one self-contained page. `web/diff/data.js` has the types of the data.

use rayon::prelude::*;
use serde_json::{Value, json};

use super::pixels::Marks;
use super::{Change, Comparison, Repaint, Snapshot};
use crate::diagnostic::{Diagnostic, words};
use crate::raster::{Image, Rect};
use crate::web::{Document, Images, PageKind, SheetData};

const STYLES: &[&str] = &[include_str!("../web/diff/diff.css")];
const SCRIPTS: &[&str] = &[
    include_str!("../web/diff/data.js"),
    include_str!("../web/diff/view.js"),
    include_str!("../web/diff/card.js"),
    include_str!("../web/diff/sections.js"),
    include_str!("../web/diff/main.js"),
];

/// Past either of these, a sheet's further teams and variants are named but not embedded.
const MOST_VARIANTS: usize = 32;
const MOST_IMAGE_BYTES: usize = 48 << 20;
/// A larger frame opens on the surroundings of its changes.
const MOST_WHOLE_SIDE: u32 = 128;

pub fn html(sheets: &[Comparison<'_>]) -> Result<String, Diagnostic> {
    let mut images = Images::default();
    let data = sheets.iter().map(|sheet| describe(sheet, &mut images)).collect::<Result<Vec<_>, _>>()?;
    let titles: Vec<&str> = sheets.iter().map(|sheet| sheet.title.as_str()).collect();
    let title = format!("Diff of {}", words::list(&titles, 3));
    Ok(Document {
        kind: PageKind::Diff,
        title: &title,
        data: data.into(),
        images: Some(images),
        styles: STYLES,
        scripts: SCRIPTS,
    }
    .render())
}

pub fn is_page(file: &[u8]) -> bool {
    PageKind::Diff.matches(file)
}

fn describe(sheet: &Comparison<'_>, images: &mut Images) -> Result<Value, Diagnostic> {
    let diff = &sheet.diff;
    let mut sides = [&sheet.old, &sheet.new].map(|side| SheetData::new(&side.atlas));
    let mut embed = |variant: Option<&str>, frames: &[Repaint], images: &mut Images| {
        let pages = [pages_if_any(&sheet.old, variant)?, pages_if_any(&sheet.new, variant)?];
        for (side, pages) in sides.iter_mut().zip(&pages).filter(|(_, pages)| !pages.is_empty()) {
            side.add_look(variant, pages, images);
        }
        Ok::<Vec<Value>, Diagnostic>(frames.par_iter().map(|frame| repaint(sheet, &pages, frame)).collect())
    };

    let (mut repainted, mut recolored, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
    if !diff.is_empty() {
        repainted = embed(None, &diff.repainted, images)?;
        // Those that changed come first, to be the last that a limit leaves out.
        let changed = diff.variants.iter().map(|variant| variant.change.name.as_str());
        let names: indexmap::IndexSet<&str> = changed.chain(sheet.new.atlas.variants()).collect();
        for (index, name) in names.into_iter().enumerate() {
            if index >= MOST_VARIANTS || images.bytes() > MOST_IMAGE_BYTES {
                left_out.push(name);
                continue;
            }
            let own = diff.variants.get(index).map_or(&[][..], |variant| &variant.frames);
            let frames = embed(Some(name), own, images)?;
            recolored.extend((!frames.is_empty()).then(|| json!({"name": name, "frames": frames})));
        }
    }
    let [old, new] = sides.map(SheetData::into_json);
    Ok(json!({
        "title": sheet.title,
        "headline": diff.headline(),
        "before": old,
        "after": new,
        "repainted": repainted,
        "added": diff.added,
        "removed": diff.removed,
        "moved": diff.moved,
        "pivots": changes(&diff.pivots),
        "anims": changes(&diff.anims),
        "affectedAnims": diff.affected_anims,
        "maps": changes(&diff.autotiles),
        "variants": changes(diff.variants.iter().map(|variant| &variant.change)),
        "recolored": recolored,
        "leftOut": left_out,
    }))
}

fn pages_if_any(side: &Snapshot<'_>, variant: Option<&str>) -> Result<Vec<Image>, Diagnostic> {
    let exists = variant.is_none_or(|name| side.atlas.variants().any(|other| other == name));
    if exists { side.pages(variant) } else { Ok(Vec::new()) }
}

fn changes<'a>(changes: impl IntoIterator<Item = &'a Change>) -> Value {
    changes.into_iter().map(|change| json!({"name": change.name, "detail": change.detail})).collect()
}

/// The page is told which pixels changed, because a canvas rounds the colours of translucent ones.
fn repaint(sheet: &Comparison<'_>, pages: &[Vec<Image>; 2], frame: &Repaint) -> Value {
    let cut = |side: &Snapshot<'_>, pages: &[Image]| {
        let region = &side.atlas.frames[&frame.name];
        region.cut_from(&pages[region.page])
    };
    let marks = Marks::between(&cut(&sheet.old, &pages[0]), &cut(&sheet.new, &pages[1]));
    let runs: Vec<String> = marks.runs.iter().map(|run| format!("{} {} {}", run.x, run.y, run.w)).collect();
    let window = marks.window(MOST_WHOLE_SIDE);
    let rect = |Rect { x, y, w, h }| json!({"x": x, "y": y, "w": w, "h": h});
    json!({
        "name": frame.name,
        "detail": frame.detail(),
        "runs": runs.join(" "),
        "spots": marks.spots(window.w.max(window.h)).into_iter().map(rect).collect::<Value>(),
        "window": (window.size() != marks.size).then(|| rect(window)),
    })
}
