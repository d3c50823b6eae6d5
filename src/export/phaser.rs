//! A Phaser multiatlas and its animations, for each variant.

use indexmap::IndexMap;
use serde::Serialize;

use super::keys::{self, Changed, ChosenKeys};
use super::packer_json::{self, EventsAndData, NamedFrame, PackerFrame, PackerImage};
use super::{ExportContext, ExportFile, ExportFormat, Exporter, OptionReader};
use crate::diagnostic::{Diagnostic, words};
use crate::import::plain::Keys;
use crate::syntax::json_lines::{PrewrittenJson, Spacing, to_text};
use crate::syntax::json_schema::text;

pub(super) const FORMAT: ExportFormat = ExportFormat {
    options: || {
        vec![
            ("texture", "The key that the game loads the sheet under. Default: its name.", text()),
            keys::option(PARTS),
        ]
    },
    repeats_for_variants: true,
    ..ExportFormat::new("phaser", read)
};

/// A texture keeps its frames in a plain object, beside one for the whole image.
pub(super) const RESERVED_FRAMES: &[&str] = &["__BASE", "__proto__", "hasOwnProperty"];

const RESERVED_TEXTURES: &[&str] =
    &["", "__DEFAULT", "__MISSING", "__NORMAL", "__WHITE", "__proto__", "hasOwnProperty"];

const PARTS: &[&str] = &["file", "page", "frames"];

struct Phaser {
    texture: Option<String>,
    keys: ChosenKeys,
}

fn read(options: &mut OptionReader<'_>) -> Option<Box<dyn Exporter>> {
    Some(Box::new(Phaser { texture: options.text("texture"), keys: ChosenKeys::read(options, PARTS) }))
}

#[derive(Serialize)]
struct Multiatlas<'a> {
    textures: Vec<Texture<'a>>,
    #[serde(flatten)]
    more: Changed<'a, Keys>,
}

#[derive(Serialize)]
struct Animations<'a> {
    anims: Vec<Animation<'a>>,
}

#[derive(Serialize)]
struct Texture<'a> {
    #[serde(flatten)]
    about: Changed<'a, AboutTexture<'a>>,
    /// A list of [`PackerFrame`].
    frames: &'a PrewrittenJson,
}

#[derive(Serialize)]
struct AboutTexture<'a> {
    #[serde(flatten)]
    image: PackerImage<'a>,
    #[serde(rename = "normalMap", skip_serializing_if = "Option::is_none")]
    normal_map: Option<&'a str>,
    /// By animation key. Phaser drops unknown keys from an animation file, but keeps them here.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    anims: IndexMap<String, EventsAndData<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Animation<'a> {
    key: String,
    frame_rate: f64,
    repeat: i32,
    frames: Vec<Step<'a>>,
}

#[derive(Serialize)]
struct Step<'a> {
    key: &'a str,
    frame: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    duration: Option<u32>,
}

fn spacing(path: &[&str]) -> Spacing {
    match path {
        [] | [_] | ["textures", _] | ["textures", _, "frames" | "anims"] => Spacing::Lines,
        ["textures", _, "frames" | "anims", _] | ["anims", _] | ["anims", _, "frames"] => Spacing::Spaced,
        _ => Spacing::Compact,
    }
}

impl Exporter for Phaser {
    fn files(&self, cx: &ExportContext<'_>) -> Result<Vec<ExportFile>, Diagnostic> {
        packer_json::refuse_reserved_frames(cx, RESERVED_FRAMES)?;
        cx.refuse_premultiplied("Phaser")?;
        self.keys.check(cx, &["textures", "frames"])?;
        let base = self.texture.as_deref().unwrap_or(cx.sheet.name);
        if RESERVED_TEXTURES.contains(&base) {
            let cause = format!("cannot use the texture key {}, which is empty or reserved", words::quoted(base));
            return Err(cx.refuse(&cause, "set `texture` to the key that the game loads the sheet under"));
        }
        let mut pages = Vec::new();
        for frames in packer_json::frames_by_page(cx) {
            let frames: Vec<_> =
                frames.iter().map(|named| Changed(item(named), self.keys.of_frame(named.frame.name))).collect();
            pages.push(PrewrittenJson::at(&["textures", "", "frames"], &frames, spacing));
        }
        let mut files = Vec::new();
        for variant in cx.sheet.atlas.base_and_variants() {
            let texture = variant.map_or_else(|| base.to_owned(), |variant| format!("{base}.{variant}"));
            let mut textures = Vec::new();
            for (page, frames) in pages.iter().enumerate() {
                // Phaser merges the keys of all pages, so one page holds the whole table.
                let anims = if page == 0 { events_and_data(cx, &texture) } else { IndexMap::new() };
                let image = PackerImage::new(cx, page, variant);
                let about = AboutTexture { image, normal_map: cx.companion(page, "normal"), anims };
                textures.push(Texture { about: Changed(about, self.keys.of_page(page, variant)), frames });
            }
            let atlas = Multiatlas { textures, more: Changed(Keys::new(), self.keys.of_file()) };
            files.push(cx.file(0, variant, "phaser.json", to_text(&atlas, spacing)));
            files.push(cx.file(0, variant, "phaser-anims.json", to_text(&animations(cx, &texture), spacing)));
        }
        Ok(files)
    }
}

fn item<'a>(named: &'a NamedFrame<'_>) -> PackerFrame<'a> {
    PackerFrame { scale9_borders: named.centre(), ..named.as_item() }.with_boxes_points_and_data(named.frame)
}

/// Animation keys are global to a game, so each starts with its texture's key.
fn anim_key(texture: &str, anim: &str) -> String {
    format!("{texture}/{anim}")
}

fn events_and_data<'a>(cx: &ExportContext<'a>, texture: &str) -> IndexMap<String, EventsAndData<'a>> {
    cx.sheet.anims().iter().filter_map(|anim| Some((anim_key(texture, &anim.name), EventsAndData::of(anim)?))).collect()
}

fn animations<'a>(cx: &ExportContext<'a>, texture: &'a str) -> Animations<'a> {
    let mut all = Vec::new();
    for anim in cx.sheet.anims() {
        let mut frames = Vec::new();
        for (step, frame) in cx.sheet.steps(anim).iter().enumerate() {
            let duration = anim.durations.as_ref().map(|durations| durations[step]);
            frames.push(Step { key: texture, frame: frame.name, duration });
        }
        let repeat = if anim.looping { -1 } else { 0 };
        all.push(Animation { key: anim_key(texture, &anim.name), frame_rate: anim.fps, repeat, frames });
    }
    Animations { anims: all }
}
