//! Godot 4: `SpriteFrames`, a `TileSet` for a grid, and a `StyleBoxTexture` for each nine-slice, as text resources for each variant.

mod pages;
mod physics;
mod stylebox;
mod tileset;
mod values;

use values::string;

use super::cells::Cells;
use super::nine_slice::NineSlice;
use super::{ExportContext, ExportFile, ExportFormat, Exporter, OptionReader, SheetFrame};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::quoted;
use crate::frames::Anim;
use crate::ids::FrameId;
use crate::raster::Rect;
use crate::syntax::json_schema::{one_or_many, text};

pub(super) const FORMAT: ExportFormat = ExportFormat {
    options: || {
        vec![("physics", "The boxes that tiles collide with, each on a layer. Default: all.", one_or_many(text()))]
    },
    repeats_for_variants: true,
    ..ExportFormat::new("godot", read)
};

/// Godot raises a smaller relative duration to this.
const LEAST_LENGTH: f64 = 0.01;

struct Godot {
    /// Names of boxes.
    physics: Option<Vec<String>>,
}

fn read(options: &mut OptionReader<'_>) -> Option<Box<dyn Exporter>> {
    let physics =
        options.read("physics", |node| node.one_or_many().iter().map(|name| name.text().map(str::to_owned)).collect());
    Some(Box::new(Godot { physics }))
}

impl Exporter for Godot {
    fn files(&self, cx: &ExportContext<'_>) -> Result<Vec<ExportFile>, Diagnostic> {
        let mut resources = vec![("SpriteFrames", "frames.tres", sprite_frames(cx)?)];
        if let Some(cells) = Cells::of(cx) {
            resources.push(("TileSet", "tileset.tres", tileset::body(cx, &cells, self.physics.as_deref())?));
        } else if let Some(autotile) = cx.sheet.autotiles().iter().find(|autotile| autotile.kind.is_some()) {
            let cause = format!("needs a grid for the terrain of {}, but the layout is tight", quoted(&autotile.name));
            let help = "set `layout` to `stable` or `grid`, or move the map to a sheet of its own";
            return Err(cx.refuse(&cause, help));
        }
        let styleboxes = stylebox::all(cx);
        let others = &cx.of_other_files();
        let mut files = Vec::new();
        for variant in cx.sheet.atlas.base_and_variants() {
            for ((kind, ending, body), place) in resources.iter().zip([cx, others]) {
                let textures = pages::declarations(place, 0..cx.sheet.atlas.pages.len(), variant);
                files.push(cx.file(0, variant, ending, resource(kind, &textures, body)));
            }
            for stylebox in &styleboxes {
                let texture = pages::declarations(others, stylebox.page..stylebox.page + 1, variant);
                let text = resource("StyleBoxTexture", &texture, &stylebox.body);
                files.push(cx.file(0, variant, &stylebox.ending, text));
            }
        }
        Ok(files)
    }
}

fn resource(kind: &str, textures: &str, body: &str) -> String {
    format!("[gd_resource type=\"{kind}\" format=3]\n\n{textures}\n{body}")
}

/// What follows the list of textures: every animation, and a one-step animation for each frame that is in none.
fn sprite_frames(cx: &ExportContext<'_>) -> Result<String, Diagnostic> {
    let mut is_still = vec![true; cx.sheet.atlas.frames.len()];
    let mut animations = Vec::new();
    for anim in cx.sheet.anims() {
        for &frame in &anim.frames {
            is_still[frame] = false;
        }
        let (speed, lengths) = timing(anim);
        animations.push(animation(&anim.name, speed, anim.looping, &anim.frames, &lengths));
    }
    for SheetFrame { id, name, .. } in cx.sheet.frames().filter(|frame| is_still[frame.id]) {
        if cx.sheet.atlas.anims.contains_key(name) {
            let cause = format!("makes a still frame an animation, but {} names one of each", quoted(name));
            return Err(cx.refuse(&cause, "rename the frame or the animation").for_frame(name));
        }
        animations.push(animation(name, 1.0, false, &[id], &[1.0]));
    }
    let textures: String = cx.sheet.frames().map(|frame| texture(cx, frame)).collect();
    Ok(format!("{textures}[resource]\nanimations = [\n{}\n]\n{}", animations.join(",\n"), anim_metadata(cx)))
}

/// An animation has no metadata of its own, so the `SpriteFrames` has dictionaries by the animation's name.
fn anim_metadata(cx: &ExportContext<'_>) -> String {
    let anims = || cx.sheet.anims().iter();
    let events = anims().filter(|anim| !anim.events.is_empty()).map(|anim| (&anim.name, values::events(&anim.events)));
    let data = anims().filter_map(|anim| Some((&anim.name, values::json(anim.data.as_ref()?))));
    metadata("events", values::dictionary(events)) + &metadata("data", values::dictionary(data))
}

fn metadata(key: &str, value: Option<String>) -> String {
    value.map(|value| format!("metadata/{key} = {value}\n")).unwrap_or_default()
}

/// The animation's speed, and each step's duration as a multiple of one frame at that speed.
fn timing(anim: &Anim) -> (f64, Vec<f64>) {
    let Some(durations) = &anim.durations else { return (anim.fps, vec![1.0; anim.frames.len()]) };
    let times = || durations.iter().map(|&ms| f64::from(ms));
    let shortest = times().fold(f64::INFINITY, f64::min);
    if shortest * anim.fps / 1000.0 < LEAST_LENGTH {
        return (1000.0 / shortest, times().map(|ms| ms / shortest).collect());
    }
    (anim.fps, times().map(|ms| ms * anim.fps / 1000.0).collect())
}

fn texture(cx: &ExportContext<'_>, frame @ SheetFrame { id, name, place }: SheetFrame<'_>) -> String {
    let Rect { x, y, w, h } = place.rect;
    let mut text = format!("[sub_resource type=\"AtlasTexture\" id=\"frame{}\"]\n", id.index());
    text += &format!("resource_name = {}\natlas = {}\n", string(name), pages::reference(cx, place.page));
    text += &format!("region = Rect2({x}, {y}, {w}, {h})\n");
    if let Some(whole) = place.trim {
        // A margin's size is all that was trimmed off, on both sides together.
        text += &format!("margin = Rect2({}, {}, {}, {})\n", whole.x, whole.y, whole.w - w, whole.h - h);
    }
    if let Some([x, y]) = place.geometry.pivot {
        text += &format!("metadata/pivot = Vector2({x}, {y})\n");
    }
    if let Some(NineSlice { borders, content, .. }) = NineSlice::of(frame) {
        let vector = |[left, top, right, bottom]: [u32; 4]| format!("Vector4i({left}, {top}, {right}, {bottom})");
        text += &format!("metadata/nine_slice = {}\n", vector(borders));
        if let Some(content) = content {
            text += &format!("metadata/content = {}\n", vector(content));
        }
    }
    for (key, value) in values::FRAME_KEYS.into_iter().zip(values::of_frame(&place.geometry)) {
        text += &metadata(key, value);
    }
    text + "\n"
}

fn animation(name: &str, speed: f64, looping: bool, frames: &[FrameId], lengths: &[f64]) -> String {
    let mut steps = Vec::new();
    for (frame, length) in frames.iter().zip(lengths) {
        steps.push(format!("{{\"texture\": SubResource(\"frame{}\"), \"duration\": {length:?}}}", frame.index()));
    }
    let name = string(name);
    let steps = steps.join(", ");
    format!("{{\"name\": &{name}, \"speed\": {speed:?}, \"loop\": {looping}, \"frames\": [{steps}]}}")
}
