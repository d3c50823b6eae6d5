//! A libGDX texture atlas for each variant, with all pages in it.

use indexmap::IndexMap;

use super::context::{step_times, whole_ms};
use super::{ExportContext, ExportFormat, Exporter, FrameToExport, OptionReader, TextFile};
use crate::diagnostic::{Diagnostic, words};
use crate::frames::Anim;
use crate::geometry::Borders;
use crate::raster::{Rect, Size};
use crate::syntax::json_schema::choice;

pub(super) const FORMAT: ExportFormat = ExportFormat {
    options: || vec![("filter", "How libGDX scales the pages. Default: nearest.", choice(&FILTERS))],
    repeats_for_variants: true,
    ..ExportFormat::new("libgdx", read)
};

/// The spec's word, and libGDX's.
const FILTERS: [(&str, &str); 2] = [("nearest", "Nearest"), ("linear", "Linear")];

struct Libgdx {
    filter: &'static str,
}

fn read(options: &mut OptionReader<'_>) -> Option<Box<dyn Exporter>> {
    let filter = options.read("filter", |node| node.choice(&FILTERS)).unwrap_or("Nearest");
    Some(Box::new(Libgdx { filter }))
}

impl Exporter for Libgdx {
    fn files(&self, cx: &ExportContext<'_>) -> Result<Vec<TextFile>, Diagnostic> {
        let (regions, filter) = (regions_by_page(cx)?, self.filter);
        let pma = if cx.is_premultiplied() { "pma: true\n" } else { "" };
        let mut files = Vec::new();
        for variant in cx.sheet.atlas.base_and_variants() {
            let pages = regions.iter().enumerate().map(|(page, regions)| {
                let (image, Size { w, h }) = (cx.image(page, variant), cx.sheet.layout.pages[page]);
                format!(
                    "{image}\nsize: {w}, {h}\nformat: RGBA8888\nfilter: {filter}, {filter}\nrepeat: none\n{pma}{regions}"
                )
            });
            files.push(cx.file(0, variant, "atlas", pages.collect::<Vec<_>>().join("\n")));
        }
        Ok(files)
    }
}

/// A region is libGDX's word for a frame, or for a step of an animation.
fn regions_by_page(cx: &ExportContext<'_>) -> Result<Vec<String>, Diagnostic> {
    let mut pages = vec![String::new(); cx.sheet.atlas.pages.len()];
    for frame @ FrameToExport { name, place, .. } in cx.frames() {
        check_frame(cx, frame).map_err(|error| error.for_frame(name))?;
        match cx.sheet.atlas.anims.get(name) {
            None => pages[place.page] += &region(name, frame, None),
            // Looking the name up finds the first step, which is this frame.
            Some(anim) if anim.frames[0] == name => {}
            Some(_) => {
                let cause = format!("cannot tell the frame {} from the animation of that name", words::quoted(name));
                return Err(cx.refuse(&cause, "rename one, or start the animation with that frame").for_frame(name));
            }
        }
    }
    for anim in &cx.sheet.art.anims {
        check_name(cx, "animation", &anim.name)?;
        let once = if anim.looping { "" } else { "  loop: 0\n" };
        let events = events_by_step(cx, anim)?;
        for (step, (frame, ms)) in cx.steps(anim).into_iter().zip(step_times(anim)).enumerate() {
            pages[frame.place.page] += &region(&anim.name, frame, Some(step));
            pages[frame.place.page] += &format!("  duration: {}\n{once}", whole_ms(ms));
            pages[frame.place.page] += &events[step];
        }
    }
    Ok(pages)
}

/// Each step's lines. A value can only be numbers, so an event's name is in the key, with how often it fires.
fn events_by_step(cx: &ExportContext<'_>, anim: &Anim) -> Result<Vec<String>, Diagnostic> {
    let mut counts: IndexMap<(usize, &str), usize> = IndexMap::new();
    for event in &anim.events {
        check_name(cx, "event", &event.name)?;
        *counts.entry((event.step, &event.name)).or_default() += 1;
    }
    let mut lines = vec![String::new(); anim.frames.len()];
    for ((step, name), count) in counts {
        lines[step] += &format!("  event_{name}: {count}\n");
    }
    Ok(lines)
}

fn check_frame(cx: &ExportContext<'_>, FrameToExport { name, place, .. }: FrameToExport<'_>) -> Result<(), Diagnostic> {
    check_name(cx, "frame", name)?;
    place.geometry.boxes.keys().try_for_each(|name| check_name(cx, "box", name))?;
    place.geometry.points.keys().try_for_each(|name| check_name(cx, "point", name))
}

/// The format has no escapes.
fn check_name(cx: &ExportContext<'_>, kind: &str, name: &str) -> Result<(), Diagnostic> {
    let fault = if name.contains(':') {
        "a line with a `:` is read as a field"
    } else if name.trim() != name {
        "spaces around a name are dropped"
    } else {
        return Ok(());
    };
    Err(cx.refuse(&format!("cannot hold the {kind} {}: {fault}", words::quoted(name)), &format!("rename the {kind}")))
}

/// libGDX's y points up, so the offset, the pivot, boxes and points count from the bottom.
fn region(name: &str, frame: FrameToExport<'_>, step: Option<usize>) -> String {
    let (Rect { x, y, w, h }, whole) = (frame.place.rect, frame.place.whole());
    let mut text = format!("{name}\n  rotate: false\n  xy: {x}, {y}\n  size: {w}, {h}\n");
    // Before 1.9.13, libGDX reads a region's lines by position, and these two come here.
    if let Some([left, top, right, bottom]) = frame.place.nine_slice() {
        text += &format!("  split: {left}, {right}, {top}, {bottom}\n");
        if let Some([left, top, right, bottom]) = frame.place.geometry.content.map(Borders::content_sides) {
            text += &format!("  pad: {left}, {right}, {top}, {bottom}\n");
        }
    }
    text += &format!("  orig: {}, {}\n  offset: {}, {}\n", whole.w, whole.h, whole.x, whole.h - whole.y - h);
    text += &format!("  index: {}\n", step.map_or(-1, usize::cast_signed));
    if let Some([x, y]) = frame.rounded_pivot() {
        text += &format!("  pivot: {x}, {}\n", i64::from(whole.h) - y);
    }
    for (name, [x, y, w, h]) in frame.place.geometry.boxes.iter() {
        text += &format!("  box_{name}: {x}, {}, {w}, {h}\n", i64::from(whole.h) - y - h);
    }
    for (name, [x, y]) in frame.place.geometry.points.iter() {
        text += &format!("  point_{name}: {x}, {}\n", i64::from(whole.h) - y - 1);
    }
    text
}
