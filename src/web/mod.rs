//! Writes the preview and diff pages: data, images, styles and scripts in one HTML file.
//!
//! `common/` goes into every page, and each page has a folder of its own. The scripts are ES modules, so that they can
//! be linted and type-checked. A page joins them into one script, so each import must stay on one line, and top-level
//! names must differ across a page's files.

use base64::prelude::{BASE64_STANDARD, Engine};
use indexmap::IndexSet;
use serde_json::{Value, json};

use crate::atlas::{Atlas, AtlasAnim, AtlasFrame};
use crate::diagnostic::words;
use crate::geometry::FrameGeometry;
use crate::raster::Rect;

// Each script comes after those that it imports.
const COMMON_SCRIPTS: &[&str] = &[
    include_str!("common/dom.js"),
    include_str!("common/captions.js"),
    include_str!("common/sheet.js"),
    include_str!("common/shapes.js"),
    include_str!("common/scroll-box.js"),
    include_str!("common/clock.js"),
    include_str!("common/controls.js"),
    include_str!("common/lazy.js"),
];
const PREVIEW_SCRIPTS: &[&str] = &[
    include_str!("preview/data.js"),
    include_str!("preview/panel.js"),
    include_str!("preview/light.js"),
    include_str!("preview/search.js"),
    include_str!("preview/color-marks.js"),
    include_str!("preview/state.js"),
    include_str!("preview/inspector.js"),
    include_str!("preview/sheet-panel.js"),
    include_str!("preview/anim-card.js"),
    include_str!("preview/anims-panel.js"),
    include_str!("preview/nine-slice-panel.js"),
    include_str!("preview/board-cells.js"),
    include_str!("preview/autotiles-panel.js"),
    include_str!("preview/palette-panel.js"),
    include_str!("preview/status-panels.js"),
    include_str!("preview/sheet-switch.js"),
    include_str!("preview/look-switch.js"),
    include_str!("preview/live.js"),
    include_str!("preview/main.js"),
];
/// They follow the preview's, in a block, so that their names need only differ from each other's.
const EDITOR_SCRIPTS: &[&str] = &[
    include_str!("editor/saver.js"),
    include_str!("editor/form.js"),
    include_str!("editor/handle.js"),
    include_str!("editor/chosen.js"),
    include_str!("editor/marks.js"),
    include_str!("editor/stage.js"),
    include_str!("editor/frame-tab.js"),
    include_str!("editor/anim-tab.js"),
    include_str!("editor/neutral.js"),
    include_str!("editor/teams-tab.js"),
    include_str!("editor/cutter.js"),
    include_str!("editor/drops.js"),
    include_str!("editor/sheet-tab.js"),
    include_str!("editor/notices.js"),
    include_str!("editor/main.js"),
];
const DIFF_SCRIPTS: &[&str] = &[
    include_str!("diff/data.js"),
    include_str!("diff/view.js"),
    include_str!("diff/panels.js"),
    include_str!("diff/card.js"),
    include_str!("diff/sections.js"),
    include_str!("diff/main.js"),
];

#[derive(Clone, Copy)]
pub enum PageKind {
    Preview,
    /// The live preview, and the controls that save.
    Editor,
    Diff,
}

impl PageKind {
    /// The whole page. Its scripts get `data` from `pageData()`. With no `images`, it asks its server for everything.
    pub fn render(self, title: &str, data: &Value, images: Option<ImageTable>) -> String {
        let title = words::printable(title).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let sources = if images.is_some() { "img-src data:" } else { "img-src 'self' data:; connect-src 'self'" };
        let data = embeddable(data);
        let images = embeddable(&json!(images.unwrap_or_default().urls));
        let (own_styles, own_scripts) = match self {
            Self::Preview | Self::Editor => (include_str!("preview/preview.css"), PREVIEW_SCRIPTS),
            Self::Diff => (include_str!("diff/diff.css"), DIFF_SCRIPTS),
        };
        let mut styles = [include_str!("common/base.css"), own_styles].concat();
        let mut scripts = join_modules(&[COMMON_SCRIPTS, own_scripts].concat());
        if matches!(self, Self::Editor) {
            styles += include_str!("editor/editor.css");
            scripts += &format!("{{\n{}}}\n", join_modules(EDITOR_SCRIPTS));
        }
        // A random nonce would make each run's bytes differ. This one depends on all the users' text in the page.
        let nonce = format!("{:032x}", xxhash_rust::xxh3::xxh3_128([title.as_str(), &data].concat().as_bytes()));
        let policy = format!(
            "default-src 'none'; {sources}; style-src 'nonce-{nonce}'; script-src 'nonce-{nonce}'; \
             base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
        );
        format!(
            r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style nonce="{nonce}">
{styles}</style>
</head>
<body>
<noscript>This page draws its pictures with JavaScript, which is turned off.</noscript>
<script type="application/json" id="data">{data}</script>
<script type="application/json" id="images">{images}</script>
<script type="module" nonce="{nonce}">
{scripts}</script>
</body>
</html>
"#
        )
    }
}

/// JSON in which no text can close the element around it or open a comment.
fn embeddable(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}

/// One script, without the modules' imports and the word `export`.
fn join_modules(modules: &[&str]) -> String {
    let lines = modules.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    lines.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect()
}

/// A page's images as `data:` URLs. Equal images are stored once.
#[derive(Default)]
pub struct ImageTable {
    urls: IndexSet<String>,
    bytes: usize,
}

impl ImageTable {
    /// Gives the number by which scripts ask for the image.
    pub fn add(&mut self, png: &[u8]) -> usize {
        let (number, is_new) = self.urls.insert_full(format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png)));
        if is_new {
            self.bytes += self.urls[number].len();
        }
        number
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

/// An atlas and its images, in the shape that `common/sheet.js` reads.
pub struct SheetData<'a> {
    atlas: &'a Atlas,
    variants: Vec<Value>,
    companions: Vec<Value>,
}

impl<'a> SheetData<'a> {
    pub fn new(atlas: &'a Atlas) -> Self {
        Self { atlas, variants: Vec::new(), companions: Vec::new() }
    }

    /// Adds a team or variant, or the base sheet for `None`. `pages` has the number or the address of each image.
    pub fn add_variant(&mut self, variant: Option<&str>, pages: Value) {
        self.variants.push(json!([variant.unwrap_or_default(), pages]));
    }

    /// Adds a companion sheet. `pages` is as for a variant.
    pub fn add_companion(&mut self, name: &str, pages: Value) {
        self.companions.push(json!([name, pages]));
    }

    /// Names are in pairs, not keys: JavaScript reorders keys that look like numbers, and gives some a meaning.
    pub fn into_json(self) -> Value {
        let frames: Value = self.atlas.frames.iter().map(|(name, frame)| json!([name, frame_json(frame)])).collect();
        let anims: Value = self.atlas.anims.iter().map(|(name, anim)| json!([name, anim_json(anim)])).collect();
        json!({"frames": frames, "anims": anims, "variants": self.variants, "companions": self.companions})
    }
}

/// `data` is given as text, so that the page shows its keys in their order and its numbers in full.
fn frame_json(frame: &AtlasFrame) -> Value {
    let sides = |Rect { x, y, w, h }| json!([x, y, w, h]);
    let mut parts = vec![json!(frame.page), sides(frame.rect), sides(frame.whole())];
    let FrameGeometry { boxes, points, data, .. } = &frame.geometry;
    if !boxes.is_empty() || !points.is_empty() || data.is_some() {
        parts.push(boxes.iter().map(|named| json!(named)).chain(points.iter().map(|named| json!(named))).collect());
        parts.extend(data.as_ref().map(|data| json!(data.to_string())));
    }
    Value::Array(parts)
}

fn anim_json(anim: &AtlasAnim) -> Value {
    let mut json = json!({"frames": anim.frames, "fps": anim.fps, "durations": anim.durations, "loop": anim.looping});
    if !anim.events.is_empty() {
        json["events"] = json!(anim.events);
    }
    if let Some(data) = &anim.data {
        json["data"] = json!(data.to_string());
    }
    json
}
