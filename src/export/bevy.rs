//! A Rust module of plain constants for Bevy's `TextureAtlasLayout`, which has no file format.

use std::path::PathBuf;

use serde_json::Value;

use super::code::{Case, IdentifierScope, Language, literal};
use super::context::step_times;
use super::nine_slice::NineSlice;
use super::{ExportContext, ExportFile, ExportFormat, Exporter, OptionReader, SheetFrame};
use crate::diagnostic::{Diagnostic, words};
use crate::fs::nearest_with;
use crate::ids::FrameId;
use crate::raster::{Rect, Size};
use crate::syntax::json_lines::row;
use crate::syntax::name;

pub(super) const FORMAT: ExportFormat = ExportFormat::new("bevy", read);

/// If `cargo fmt` changed the file, `check` would fail.
const START: &str = "\
// Written by bakesheet. Change the art or the spec, not this file.
#![cfg_attr(rustfmt, rustfmt_skip)]
#![allow(dead_code, unused_imports, clippy::all, clippy::pedantic)]
";

const TYPES: &str = "
/// Places are in pixels of the whole frame, from its top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FrameInfo {
    pub name: &'static str,
    /// The width and height of the whole frame.
    pub size: [u32; 2],
    /// The left, top, right and bottom borders.
    pub nine_slice: Option<[u32; 4]>,
    /// Each with its x, y, width and height.
    pub boxes: &'static [(&'static str, [i64; 4])],
    pub points: &'static [(&'static str, [i64; 2])],
    /// As JSON.
    pub data: Option<&'static str>,
}

impl Frame {
    pub fn info(self) -> &'static FrameInfo {
        &INFO[self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Anim {
    pub name: &'static str,
    /// Each step's frame, and its milliseconds.
    pub steps: &'static [(Frame, f32)],
    pub looping: bool,
    /// Each event's step, and its name.
    pub events: &'static [(usize, &'static str)],
    /// As JSON.
    pub data: Option<&'static str>,
}

impl Anim {
    /// What to show `ms` after the start.
    pub fn at(&self, ms: f32) -> Frame {
        let total: f32 = self.steps.iter().map(|step| step.1).sum();
        let mut left = if self.looping { ms % total } else { ms };
        for &(frame, length) in self.steps {
            if left < length {
                return frame;
            }
            left -= length;
        }
        self.steps[self.steps.len() - 1].0
    }
}
";

struct Bevy {
    /// That of the module. Both have their links resolved.
    folder: PathBuf,
    assets: Option<PathBuf>,
}

fn read(options: &mut OptionReader<'_>) -> Option<Box<dyn Exporter>> {
    let files = options.files;
    let folder = options.real_folder_of_file();
    let assets = nearest_with("Cargo.toml", &folder, files).map(|root| files.real_path(&root.join("assets")));
    Some(Box::new(Bevy { folder, assets }))
}

impl Exporter for Bevy {
    fn files(&self, cx: &ExportContext<'_>) -> Result<Vec<ExportFile>, Diagnostic> {
        let [page] = cx.sheet.atlas.pages.as_slice() else {
            let cause = format!("describes one page, but the sheet has {}", cx.sheet.atlas.pages.len());
            return Err(cx.refuse(&cause, "raise `max_size`, or split the sheet in two"));
        };
        cx.refuse_premultiplied("Bevy's sprites")?;
        let Size { w, h } = page.size;
        let mut text = format!(
            "{START}\n/// The image as drawn, and its width and height.\n\
             pub const IMAGE: &str = {};\npub const SIZE: [u32; 2] = [{w}, {h}];\n",
            self.asset(&page.image)
        );
        for (module, images) in [("variants", &page.variants), ("companions", &page.companions)] {
            let names = identifiers(cx, module, images.keys(), Case::Upper)?;
            text += &format!("\npub mod {module} {{\n");
            for (name, image) in names.iter().zip(images.values()) {
                text += &format!("    pub const {name}: &str = {};\n", self.asset(image));
            }
            text += "}\n";
        }
        let frames = identifiers(cx, "frames", cx.sheet.atlas.frames.keys(), Case::Pascal)?;
        let frame = |id: FrameId| format!("Frame::{}", frames[id.index()]);
        text += &frame_tables(cx, &frames);
        text += TYPES;
        text += &anims(cx, &frame)?;
        text += &autotiles(cx, &frame)?;
        Ok(vec![cx.file(0, None, "rs", text)])
    }
}

impl Bevy {
    /// The asset server's paths start in `assets`, wherever the module is.
    fn asset(&self, image: &str) -> String {
        let path = name::followed(&self.folder, image);
        let under = self.assets.as_ref().and_then(|assets| path.strip_prefix(assets).ok());
        string(&under.map_or_else(|| image.to_owned(), words::slashed))
    }
}

fn identifiers<'a>(
    cx: &ExportContext<'_>,
    what: &str,
    names: impl Iterator<Item = &'a String>,
    case: Case,
) -> Result<Vec<String>, Diagnostic> {
    let mut scope = IdentifierScope::default();
    let made: Result<Vec<String>, String> = names.map(|name| scope.identifier(name, case)).collect();
    made.map_err(|clash| cx.refuse(&format!("cannot tell two {what} apart: {clash}"), "rename one"))
}

fn frame_tables(cx: &ExportContext<'_>, names: &[String]) -> String {
    let table = |start: &str, item: fn(SheetFrame<'_>) -> String| {
        let items: String = cx.sheet.frames().map(|frame| format!("    {},\n", item(frame))).collect();
        format!("\n{start}; {}] = [\n{items}];\n", names.len())
    };
    let mut text = "\n/// `frame as usize` is the index into the layout, and into the tables below.\n\
                    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]\npub enum Frame {\n"
        .to_owned();
    text.extend(names.iter().map(|name| format!("    {name},\n")));
    text += "}\n";
    text +=
        &table("/// Left, top, right and bottom, as `URect::new` takes them.\npub static RECTS: [[u32; 4]", corners);
    text += &table("/// The pivot, or else the centre. It undoes any trim.\npub static ANCHORS: [[f32; 2]", anchor);
    text + &table("pub static INFO: [FrameInfo", info)
}

fn corners(frame: SheetFrame<'_>) -> String {
    let Rect { x, y, w, h } = frame.place.rect;
    row([x, y, x + w, y + h])
}

/// Bevy's anchor counts from the middle of the stored pixels, as a share of their size, and y points up.
fn anchor(frame: SheetFrame<'_>) -> String {
    let whole = frame.place.whole();
    let stored = frame.place.rect;
    let [x, y] = frame.place.pivot_or_centre();
    let across = (x - f64::from(whole.x)) / f64::from(stored.w) - 0.5;
    let up = 0.5 - (y - f64::from(whole.y)) / f64::from(stored.h);
    format!("{:?}", [across as f32, up as f32])
}

fn info(frame: SheetFrame<'_>) -> String {
    let geometry = &frame.place.geometry;
    let whole = frame.place.whole();
    format!(
        "FrameInfo {{ name: {}, size: {}, nine_slice: {:?}, boxes: &{}, points: &{}, data: {} }}",
        string(frame.name),
        row([whole.w, whole.h]),
        NineSlice::of(frame).map(|nine_slice| nine_slice.borders),
        row(geometry.boxes.iter().map(|(name, area)| format!("({}, {area:?})", string(name)))),
        row(geometry.points.iter().map(|(name, place)| format!("({}, {place:?})", string(name)))),
        data(geometry.data.as_deref()),
    )
}

fn anims(cx: &ExportContext<'_>, frame: &dyn Fn(FrameId) -> String) -> Result<String, Diagnostic> {
    let names = identifiers(cx, "animations", cx.sheet.atlas.anims.keys(), Case::Upper)?;
    let mut text = "\npub mod anims {\n    use super::{Anim, Frame};\n".to_owned();
    for (name, anim) in names.iter().zip(cx.sheet.anims()) {
        let steps = anim.frames.iter().zip(step_times(anim));
        text += &format!(
            "    pub const {name}: Anim = Anim {{ name: {}, steps: &{}, looping: {}, events: &{}, data: {} }};\n",
            string(&anim.name),
            row(steps.map(|(&id, ms)| format!("({}, {:?})", frame(id), ms as f32))),
            anim.looping,
            row(anim.events.iter().map(|event| format!("({}, {})", event.step, string(&event.name)))),
            data(anim.data.as_ref()),
        );
    }
    Ok(text + "}\n")
}

fn autotiles(cx: &ExportContext<'_>, frame: &dyn Fn(FrameId) -> String) -> Result<String, Diagnostic> {
    let names = identifiers(cx, "autotile maps", cx.sheet.atlas.autotiles.keys(), Case::Upper)?;
    let mut text = "\n/// Each map's frames: by mask, or else with their keys.\n\
                    pub mod autotiles {\n    use super::Frame;\n"
        .to_owned();
    for (name, autotile) in names.iter().zip(cx.sheet.autotiles()) {
        let tiles = autotile.tiles.iter();
        let (item, items) = match autotile.kind {
            Some(_) => ("Frame", row(tiles.map(|&(_, id)| frame(id)))),
            None => ("(&str, Frame)", row(tiles.map(|(key, id)| format!("({}, {})", string(key), frame(*id))))),
        };
        text += &format!("    pub const {name}: [{item}; {}] = {items};\n", autotile.tiles.len());
    }
    Ok(text + "}\n")
}

fn data(value: Option<&Value>) -> String {
    value.map_or("None".to_owned(), |value| format!("Some({})", string(&value.to_string())))
}

fn string(text: &str) -> String {
    literal(text, Language::Rust)
}
