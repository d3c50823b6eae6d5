//! The preview page, whole in one file or in parts for a server. `web/preview/data.js` has the types of the data.

use std::path::Path;

use serde_json::{Value, json};

use crate::bake::{PageEncoder, Sheet};
use crate::diagnostic::{Diagnostic, Level, words};
use crate::frames::Art;
use crate::palette::Palette;
use crate::raster::Rgba;
use crate::raster::vision::{VISIONS, simulated};
use crate::spec::{Spec, TileKind};
use crate::web::{Document, Images, PageKind, SheetData};

const STYLES: &[&str] = &[include_str!("web/preview/preview.css")];
const SCRIPTS: &[&str] = &[
    include_str!("web/preview/data.js"),
    include_str!("web/preview/state.js"),
    include_str!("web/preview/panel.js"),
    include_str!("web/preview/sheet-panel.js"),
    include_str!("web/preview/anims-panel.js"),
    include_str!("web/preview/board-cells.js"),
    include_str!("web/preview/autotiles-panel.js"),
    include_str!("web/preview/palette-panel.js"),
    include_str!("web/preview/status-panels.js"),
    include_str!("web/preview/live.js"),
    include_str!("web/preview/main.js"),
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
            "palette": describe_palette(&self.spec.palette),
            "tasks": tasks.collect::<Value>(),
            "lints": lints_json(self.lints, self.spec),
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

/// `null` for a project with no palette.
fn describe_palette(palette: &Palette) -> Value {
    if palette.files.is_empty() {
        return Value::Null;
    }
    let colors = &palette.colors;
    let ramp = |name: &str, ramp: &[Rgba]| json!([name, ramp.iter().copied().map(as_seen).collect::<Value>()]);
    let teams = palette.teams.iter().map(|team| ramp(&team.name, &team.ramp));
    json!({
        "visions": VISIONS.map(|vision| vision.0),
        "slots": colors.slots.iter().filter_map(|(slot, color)| color.map(|_| slot.as_str())).collect::<Value>(),
        "ramps": std::iter::once(ramp("neutral", &colors.ramp())).chain(teams).collect::<Value>(),
        "shared": colors.shared.iter().map(|(name, &color)| json!([name, as_seen(color)])).collect::<Value>(),
    })
}

fn as_seen(color: Rgba) -> Value {
    VISIONS.iter().map(|vision| simulated(color, &vision.1).to_string()).collect()
}

/// Paths start at the project, so the page says nothing of where that lies or where the command ran.
fn lints_json(lints: &[Diagnostic], spec: &Spec) -> Value {
    let home = spec.path.as_deref().and_then(Path::parent).map(|home| (format!("{}/", words::path(home)), "".into()));
    // Flags and plain folders bring paths that do not start at the spec.
    let others = [&spec.settings.source].into_iter().chain(&spec.palette.files);
    let others = others.filter(|path| path.has_root() || spec.path.is_none());
    let others = others.map(|path| (words::path(path), words::path(path.file_name().unwrap_or_default().as_ref())));
    let shorter: Vec<(String, String)> = home.into_iter().chain(others).collect();
    let shorten = |text: &str| {
        let at_word_starts =
            |text: String, (long, short): &(String, String)| text.replace(&format!(" {long}"), &format!(" {short}"));
        shorter.iter().fold(format!(" {text}"), at_word_starts).split_off(1)
    };
    lints.iter().map(|lint| describe(lint, shorten)).collect()
}

/// The errors among `diagnostics`, with paths as the terminal shows them.
pub fn errors_json(diagnostics: &[Diagnostic]) -> Value {
    let errors = diagnostics.iter().filter(|found| found.level() == Level::Error);
    errors.map(|error| describe(error, str::to_owned)).collect()
}

fn describe(found: &Diagnostic, shorten: impl Fn(&str) -> String) -> Value {
    let place = found.file().zip(found.position());
    json!({
        "code": found.code(),
        "message": shorten(found.message()),
        "help": found.help().map(&shorten),
        "place": place.map(|(file, (line, column))| shorten(&format!("{}:{line}:{column}", words::path(file)))),
        "frame": found.frame(),
    })
}
