//! The shell of every self-contained page: data, images, styles and scripts in one file.
//!
//! `common/` goes into every page, and each page has a folder for its own. Scripts are ES modules, so that
//! they can be linted and type-checked. They are joined into one: each import must stay on one line, and
//! top-level names must differ across a page's files.

use base64::prelude::{BASE64_STANDARD, Engine};
use indexmap::IndexSet;
use serde_json::{Value, json};

use crate::atlas::{Atlas, AtlasAnim, AtlasFrame};
use crate::codec::png::banded;
use crate::diagnostic::words;
use crate::raster::{Image, Rect};
use crate::syntax::text;

const COMMON_STYLES: &[&str] = &[include_str!("common/base.css")];
const COMMON_SCRIPTS: &[&str] = &[
    include_str!("common/dom.js"),
    include_str!("common/sheet.js"),
    include_str!("common/clock.js"),
    include_str!("common/controls.js"),
    include_str!("common/lazy.js"),
];

#[derive(Clone, Copy)]
pub enum PageKind {
    Preview,
    Diff,
}

impl PageKind {
    fn mark(self) -> &'static str {
        match self {
            Self::Preview => r#"<meta name="generator" content="bakesheet preview">"#,
            Self::Diff => r#"<meta name="generator" content="bakesheet diff">"#,
        }
    }

    /// Whether a file is a page of this kind.
    pub fn matches(self, file: &[u8]) -> bool {
        let page = text::decode(file).unwrap_or_default();
        let head = page.split("</head>").next().unwrap_or_default();
        // Version 0.1 wrote no mark.
        let data = match self {
            Self::Preview => r#"<script type="application/json" id="data">{"name":"#,
            Self::Diff => r#"<script type="application/json" id="data">["#,
        };
        page.starts_with("<!doctype html>")
            && (head.contains(self.mark()) || head.contains("require-trusted-types-for") && page.contains(data))
    }
}

pub struct Document<'a> {
    pub kind: PageKind,
    /// Users' text.
    pub title: &'a str,
    /// What `pageData()` gives the scripts.
    pub data: Value,
    /// `None` for a page that asks its server for images and data.
    pub images: Option<Images>,
    pub styles: &'a [&'a str],
    /// Each comes after those that it imports.
    pub scripts: &'a [&'a str],
}

/// A page's images as `data:` URLs. Equal images are stored once.
#[derive(Default)]
pub struct Images(IndexSet<String>);

impl Images {
    /// Gives the number by which scripts ask for the image.
    pub fn add(&mut self, image: &Image) -> usize {
        self.add_png(&banded::encode(image))
    }

    pub fn add_png(&mut self, png: &[u8]) -> usize {
        self.0.insert_full(format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png))).0
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(String::len).sum()
    }
}

impl Document<'_> {
    pub fn render(self) -> String {
        let title = words::printable(self.title).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let sources = if self.images.is_some() { "img-src data:" } else { "img-src 'self' data:; connect-src 'self'" };
        let (data, images) = (embeddable(&self.data), embeddable(&json!(self.images.unwrap_or_default().0)));
        let styles = [COMMON_STYLES, self.styles].concat().concat();
        let scripts: String = COMMON_SCRIPTS.iter().chain(self.scripts).flat_map(|module| unwrapped(module)).collect();
        // A random nonce would make each run's bytes differ. This one depends on all the users' text in the page.
        let nonce = format!("{:032x}", xxhash_rust::xxh3::xxh3_128([title.as_str(), &data].concat().as_bytes()));
        let policy = format!(
            "default-src 'none'; {sources}; style-src 'nonce-{nonce}'; script-src 'nonce-{nonce}'; \
             base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
        );
        let mark = self.kind.mark();
        format!(
            r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
{mark}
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

/// A module's text without its imports and the word `export`.
fn unwrapped(module: &str) -> impl Iterator<Item = &str> {
    let lines = module.lines().filter(|line| !line.starts_with("import "));
    lines.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"])
}

pub struct SheetData<'a> {
    atlas: &'a Atlas,
    variants: Vec<Value>,
}

impl<'a> SheetData<'a> {
    pub fn new(atlas: &'a Atlas) -> Self {
        Self { atlas, variants: Vec::new() }
    }

    /// Embeds the pages of a team or variant, or of the base sheet for `None`.
    pub fn add_look(&mut self, variant: Option<&str>, pages: &[Image], images: &mut Images) {
        self.link_look(variant, pages.iter().map(|page| images.add(page)).collect());
    }

    /// Like [`SheetData::add_look`], given a list of what `loadImage` takes for each page.
    pub fn link_look(&mut self, variant: Option<&str>, pages: Value) {
        self.variants.push(json!([variant.unwrap_or_default(), pages]));
    }

    /// Names are in pairs, not keys: JavaScript reorders keys that look like numbers, and gives some a meaning.
    pub fn into_json(self) -> Value {
        let frames: Value = self.atlas.frames.iter().map(|(name, at)| json!([name, region(at)])).collect();
        let anims: Value = self.atlas.anims.iter().map(|(name, anim)| json!([name, clip(anim)])).collect();
        json!({"frames": frames, "anims": anims, "looks": self.variants})
    }
}

fn region(region: &AtlasFrame) -> Value {
    let sides = |Rect { x, y, w, h }| [x, y, w, h];
    json!([region.page, sides(region.rect), sides(region.whole())])
}

fn clip(clip: &AtlasAnim) -> Value {
    json!({"frames": clip.frames, "fps": clip.fps, "durations": clip.durations, "loop": clip.looping})
}
