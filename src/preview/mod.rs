//! The preview page, whole in one file or in parts for a server. `web/preview/data.js` has the types of the data.

mod problems;
mod ramps;

use serde_json::{Value, json};

pub use problems::errors_json;

use crate::bake::{PageEncoder, Sheet};
use crate::diagnostic::Diagnostic;
use crate::frames::Art;
use crate::spec::{Spec, TileKind};
use crate::web::{Document, Images, PageKind, SheetData};

const STYLES: &[&str] = &[include_str!("../web/preview/preview.css")];
const SCRIPTS: &[&str] = &[
    include_str!("../web/preview/data.js"),
    include_str!("../web/preview/studio.js"),
    include_str!("../web/preview/parts.js"),
    include_str!("../web/preview/inspector.js"),
    include_str!("../web/preview/sheet-panel.js"),
    include_str!("../web/preview/anims.js"),
    include_str!("../web/preview/tiling.js"),
    include_str!("../web/preview/boards.js"),
    include_str!("../web/preview/ramps.js"),
    include_str!("../web/preview/notes.js"),
    include_str!("../web/preview/live.js"),
    include_str!("../web/preview/main.js"),
];

/// Past this, a file's further teams and variants are named but not embedded: browsers limit a string's length.
const MOST_IMAGE_BYTES: usize = 128 << 20;

pub struct Preview<'a> {
    spec: &'a Spec,
    sheet: &'a Sheet,
    lints: &'a [Diagnostic],
    /// Page by page: the base sheet, then each team and variant.
    pngs: Vec<Vec<u8>>,
}

impl<'a> Preview<'a> {
    pub fn bake(spec: &'a Spec, encoder: &PageEncoder<'a>, lints: &'a [Diagnostic]) -> Result<Self, Diagnostic> {
        let pngs =
            encoder.each_image("baking", |image| Ok(image.bake(None).map(|png| png.to_vec()).unwrap_or_default()))?;
        Ok(Self { spec, sheet: encoder.sheet, lints, pngs })
    }

    /// One self-contained page.
    pub fn html(self) -> String {
        let (title, mut images) = (format!("Preview of {}", self.sheet.name), Images::default());
        let data = self.data(|pngs| {
            (images.bytes() <= MOST_IMAGE_BYTES).then(|| pngs.iter().map(|png| images.add_png(png)).collect())
        });
        Document {
            kind: PageKind::Preview,
            title: &title,
            data,
            images: Some(images),
            styles: STYLES,
            scripts: SCRIPTS,
        }
        .render()
    }

    /// What the page shows. `place` takes the PNGs of a team or variant, and lists where the page finds them.
    pub fn data(mut self, mut place: impl FnMut(Vec<Vec<u8>>) -> Option<Value>) -> Value {
        let Sheet { name, art, atlas, .. } = self.sheet;
        let (mut sheet, mut left_out) = (SheetData::new(atlas), Vec::new());
        for (index, variant) in atlas.base_and_variants().enumerate() {
            let pngs = self.pngs.iter_mut().skip(index).step_by(1 + art.variants.len()).map(std::mem::take);
            match place(pngs.collect()) {
                Some(pages) => sheet.link_look(variant, pages),
                None => left_out.extend(variant),
            }
        }
        let tasks = art.status().into_iter().map(
            |task| json!({"label": task.label, "frames": task.frames, "drawn": task.drawn, "wanted": task.wanted}),
        );
        json!({
            "name": name,
            "sheet": sheet.into_json(),
            "leftOut": left_out,
            "pages": atlas.pages.iter().map(|page| json!({"w": page.size.w, "h": page.size.h})).collect::<Value>(),
            "origins": origins(art),
            "maps": maps(art),
            "palette": ramps::describe(&self.spec.palette),
            "tasks": tasks.collect::<Value>(),
            "lints": problems::lints_json(self.lints, self.spec),
        })
    }
}

/// The page with nothing in it, which asks its server what to show.
pub fn live_html() -> String {
    Document {
        kind: PageKind::Preview,
        title: "Preview",
        data: Value::Null,
        images: None,
        styles: STYLES,
        scripts: SCRIPTS,
    }
    .render()
}

pub fn is_preview(file: &[u8]) -> bool {
    PageKind::Preview.matches(file)
}

fn origins(art: &Art) -> Value {
    let origins = art.frames.iter().map(|frame| {
        let file = frame.file.map(|file| &art.sources.files[file].relative);
        json!([frame.name, [file, frame.is_placeholder, frame.is_wanted, frame.geometry.pivot]])
    });
    origins.collect()
}

fn maps(art: &Art) -> Value {
    let maps = art.autotiles.iter().map(|map| {
        let tiles: Value = map.tiles.iter().map(|(key, frame)| json!([key, art.frames[*frame].name])).collect();
        json!({"name": map.name, "kind": map.kind.map(TileKind::name), "tiles": tiles})
    });
    maps.collect()
}
