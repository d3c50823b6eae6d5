//! A libGDX texture atlas for each variant, with all pages in it.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::context::{step_times, whole_ms};
use super::keys::{self, ChosenKeys, TextKeys};
use super::{ExportContext, ExportFile, ExportFormat, Exporter, OptionReader, SheetFrame};
use crate::diagnostic::{Diagnostic, words};
use crate::frames::Anim;
use crate::geometry::Borders;
use crate::import::stem_of;
use crate::raster::{Rect, Size};
use crate::syntax::JsonNode;
use crate::syntax::json_schema::{boolean, choice};

pub(super) const FORMAT: ExportFormat = ExportFormat {
    options: || {
        vec![
            ("filter", "How libGDX scales the pages. Default: nearest.", choice(&FILTERS)),
            (
                "steps",
                "false: list each frame only once. The frame walk_1 of walk is the region walk with index 1.",
                boolean(),
            ),
            ("compact", "Write bounds and offsets, and no default values. Needs libGDX 1.9.13.", boolean()),
            keys::option(PARTS),
        ]
    },
    repeats_for_variants: true,
    ..ExportFormat::new("libgdx", read)
};

/// The spec's word, and libGDX's.
const FILTERS: [(&str, &str); 2] = [("nearest", "Nearest"), ("linear", "Linear")];

const PARTS: &[&str] = &["page", "frames"];

struct Libgdx {
    filter: &'static str,
    lists_steps: bool,
    is_compact: bool,
    keys: ChosenKeys,
}

fn read(options: &mut OptionReader<'_>) -> Option<Box<dyn Exporter>> {
    Some(Box::new(Libgdx {
        filter: options.read("filter", |node| node.choice(&FILTERS)).unwrap_or("Nearest"),
        lists_steps: options.read("steps", JsonNode::boolean).unwrap_or(true),
        is_compact: options.read("compact", JsonNode::boolean).unwrap_or(false),
        keys: ChosenKeys::read(options, PARTS),
    }))
}

impl Exporter for Libgdx {
    fn files(&self, cx: &ExportContext<'_>) -> Result<Vec<ExportFile>, Diagnostic> {
        self.keys
            .check_text(cx, |key, value| !key.contains(':') && !format!("{key}{value}").contains(char::is_control))?;
        for frame in cx.sheet.frames() {
            check_frame(cx, frame).map_err(|error| error.for_frame(frame.name))?;
        }
        let regions = if self.lists_steps { self.frames_and_steps(cx)? } else { self.frames_only(cx)? };
        let mut files = Vec::new();
        for variant in cx.sheet.atlas.base_and_variants() {
            let pages = regions.iter().enumerate().map(|(page, regions)| self.page(cx, page, variant) + regions);
            files.push(cx.file(0, variant, "atlas", pages.collect::<Vec<_>>().join("\n")));
        }
        Ok(files)
    }
}

impl Libgdx {
    fn page(&self, cx: &ExportContext<'_>, page: usize, variant: Option<&str>) -> String {
        let Size { w, h } = cx.sheet.atlas.pages[page].size;
        let mut keys = TextKeys::default();
        keys.set("image", cx.image(page, variant));
        keys.set("size", format!("{w}, {h}"));
        let filter = format!("{0}, {0}", self.filter);
        for (key, value) in [("format", "RGBA8888"), ("filter", &filter), ("repeat", "none")] {
            if !self.is_compact || key == "filter" && self.filter != "Nearest" {
                keys.set(key, value);
            }
        }
        if cx.is_premultiplied() {
            keys.set("pma", true);
        }
        let line =
            |key: &str, value: &str| if key == "image" { format!("{value}\n") } else { format!("{key}: {value}\n") };
        keys.write(self.keys.of_page(page, variant), line)
    }

    /// Each page's regions. A region is libGDX's word for a frame, or for a step of an animation.
    fn frames_and_steps(&self, cx: &ExportContext<'_>) -> Result<Vec<String>, Diagnostic> {
        let mut pages = vec![String::new(); cx.sheet.atlas.pages.len()];
        for frame @ SheetFrame { name, place, .. } in cx.sheet.frames() {
            match cx.sheet.atlas.anims.get(name) {
                None => pages[place.page] += &self.region(name, frame, self.lines(frame, None)),
                // Looking the name up finds the first step, which is this frame.
                Some(anim) if anim.frames[0] == name => {}
                Some(_) => {
                    let cause =
                        format!("cannot tell the frame {} from the animation of that name", words::quoted(name));
                    return Err(cx
                        .refuse(&cause, "rename one, or start the animation with that frame")
                        .for_frame(name));
                }
            }
        }
        for anim in cx.sheet.anims() {
            check_name(cx, "animation", &anim.name)?;
            let events = events_by_step(cx, anim)?;
            for (step, (frame, ms)) in cx.sheet.steps(anim).into_iter().zip(step_times(anim)).enumerate() {
                let mut lines = self.lines(frame, Some(step));
                lines.set("duration", whole_ms(ms));
                if !anim.looping {
                    lines.set("loop", 0);
                }
                for (name, count) in &events[step] {
                    lines.set(&format!("event_{name}"), count);
                }
                pages[frame.place.page] += &self.region(&anim.name, frame, lines);
            }
        }
        Ok(pages)
    }

    /// As libGDX's own packer does it: the number in a step's name is its index.
    fn frames_only(&self, cx: &ExportContext<'_>) -> Result<Vec<String>, Diagnostic> {
        let mut steps = FxHashMap::default();
        for anim in cx.sheet.anims() {
            check_name(cx, "animation", &anim.name)?;
            let start = format!("{}_", stem_of(&anim.name));
            let mut last = None;
            for frame in cx.sheet.steps(anim) {
                let index: Option<usize> = frame.name.strip_prefix(&start).and_then(|number| number.parse().ok());
                if index <= last {
                    let [anim, frame] = [&anim.name, frame.name].map(words::quoted);
                    let cause = format!("has `\"steps\": false`, so {anim} cannot play {frame} there");
                    let help =
                        format!("name its frames {}, with numbers that rise", words::quoted(&format!("{start}0")));
                    return Err(cx.refuse(&cause, &help));
                }
                steps.insert(frame.id, (anim.name.as_str(), index));
                last = index;
            }
        }
        let mut pages = vec![String::new(); cx.sheet.atlas.pages.len()];
        for frame in cx.sheet.frames() {
            let (name, index) = steps.get(&frame.id).copied().unwrap_or((frame.name, None));
            pages[frame.place.page] += &self.region(name, frame, self.lines(frame, index));
        }
        Ok(pages)
    }

    fn region(&self, name: &str, frame: SheetFrame<'_>, lines: TextKeys) -> String {
        let lines = lines.write(self.keys.of_frame(frame.name), |key, value| format!("  {key}: {value}\n"));
        format!("{name}\n{lines}")
    }

    /// libGDX's y points up, so the offset, the pivot, boxes and points count from the bottom.
    fn lines(&self, frame: SheetFrame<'_>, index: Option<usize>) -> TextKeys {
        let Rect { x, y, w, h } = frame.place.rect;
        let whole = frame.place.whole();
        let offset = format!("{}, {}", whole.x, whole.h - whole.y - h);
        let whole_size = format!("{}, {}", whole.w, whole.h);
        let mut lines = TextKeys::default();
        if self.is_compact {
            lines.set("bounds", format!("{x}, {y}, {w}, {h}"));
        } else {
            lines.set("rotate", false);
            lines.set("xy", format!("{x}, {y}"));
            lines.set("size", format!("{w}, {h}"));
        }
        // Before 1.9.13, libGDX reads a region's lines by position, and these two come here.
        lines.keep_room_for("split");
        lines.keep_room_for("pad");
        if let Some([left, top, right, bottom]) = frame.place.nine_slice() {
            lines.set("split", format!("{left}, {right}, {top}, {bottom}"));
            if let Some([left, top, right, bottom]) = frame.place.geometry.content.map(Borders::content_sides) {
                lines.set("pad", format!("{left}, {right}, {top}, {bottom}"));
            }
        }
        if !self.is_compact {
            lines.set("orig", whole_size);
            lines.set("offset", offset);
        } else if frame.place.trim.is_some() {
            lines.set("offsets", format!("{offset}, {whole_size}"));
        }
        if !self.is_compact || index.is_some() {
            lines.set("index", index.map_or(-1, usize::cast_signed));
        }
        let height = i64::from(whole.h);
        if let Some([x, y]) = frame.rounded_pivot() {
            lines.set("pivot", format!("{x}, {}", height - y));
        }
        for (name, [x, y, w, h]) in frame.place.geometry.boxes.iter() {
            lines.set(&format!("box_{name}"), format!("{x}, {}, {w}, {h}", height - y - h));
        }
        for (name, [x, y]) in frame.place.geometry.points.iter() {
            lines.set(&format!("point_{name}"), format!("{x}, {}", height - y - 1));
        }
        lines
    }
}

/// How often each event fires at each step. A value can only be numbers, so an event's name goes in a key.
fn events_by_step<'a>(cx: &ExportContext<'_>, anim: &'a Anim) -> Result<Vec<IndexMap<&'a str, usize>>, Diagnostic> {
    let mut counts = vec![IndexMap::new(); anim.frames.len()];
    for event in &anim.events {
        check_name(cx, "event", &event.name)?;
        *counts[event.step].entry(event.name.as_str()).or_default() += 1;
    }
    Ok(counts)
}

fn check_frame(cx: &ExportContext<'_>, SheetFrame { name, place, .. }: SheetFrame<'_>) -> Result<(), Diagnostic> {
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
