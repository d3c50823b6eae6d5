//! The data of the preview page, for one saved file or for a server. `web/preview/data.js` has its types.

use std::path::Path;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::atlas::Atlas;
use crate::bake::{BandCache, Channel, Sheet, SheetFrame};
use crate::codec::png::banded::encode;
use crate::diagnostic::{Diagnostic, Level, words};
use crate::fs::real_path;
use crate::geometry::Borders;
use crate::palette::Palette;
use crate::parallel;
use crate::project::ProjectSheet;
use crate::raster::vision::{VISIONS, simulated};
use crate::raster::{AlphaMode, Rgba};
use crate::spec::{Spec, TileKind};
use crate::syntax::name;
use crate::web::{ImageTable, PageKind, SheetData};

/// Past this size, further teams and variants are named but not embedded, because browsers limit a string's length.
const MOST_IMAGE_BYTES: usize = 128 << 20;

/// One sheet's part of the page.
pub struct SheetPreview<'a> {
    spec: &'a Spec,
    sheet: Sheet<'a>,
    /// By file name: the images that the page shows just as `pack` writes them.
    packed: FxHashMap<String, Vec<u8>>,
}

impl<'a> SheetPreview<'a> {
    pub fn bake(spec: &'a Spec, sheet: Sheet<'a>, cache: &BandCache) -> Result<Self, Diagnostic> {
        let mut images = sheet.page_images()?;
        // A browser would show premultiplied colours too dark.
        images.retain(|_| sheet.atlas.alpha != AlphaMode::Premultiplied);
        let packed = parallel::map(images, |image| (image.file.to_owned(), image.to_vec(cache)));
        Ok(Self { spec, sheet, packed: packed.into_iter().collect() })
    }

    /// What the page shows. `store` takes a team or variant (`None` for the base sheet or a companion) and its PNGs.
    /// It lists where the page finds them, or gives `None` to leave them out.
    pub fn data(mut self, mut store: impl FnMut(Option<&str>, Vec<Vec<u8>>) -> Option<Value>) -> Value {
        let Sheet { name, atlas, .. } = self.sheet;
        let mut sheet = SheetData::new(atlas);
        let mut left_out = Vec::new();
        for variant in [None].into_iter().chain(self.sheet.variants().iter().map(Some)) {
            let name = variant.map(|variant| variant.name.as_str());
            let files = atlas.pages.iter().filter_map(|page| page.image_of(name));
            match store(name, self.take_pages(files.collect(), Channel::Art(variant))) {
                Some(pages) => sheet.add_variant(name, pages),
                None => left_out.extend(name),
            }
        }
        for (index, name) in self.sheet.companions().iter().enumerate() {
            let files = atlas.pages.iter().map(|page| page.companions[index].as_str());
            if let Some(pages) = store(None, self.take_pages(files.collect(), Channel::Companion(index))) {
                sheet.add_companion(name, pages);
            }
        }
        let tasks = self.sheet.status().into_iter().map(
            |task| json!({"label": task.label, "frames": task.frames, "drawn": task.drawn, "wanted": task.wanted}),
        );
        json!({
            "name": name,
            "sheet": sheet.into_json(),
            "leftOut": left_out,
            "pages": atlas.pages.iter().map(|page| json!(page.size)).collect::<Value>(),
            "sourceFolder": source_folder(self.spec),
            "frameInfo": describe_frames(self.sheet),
            "autotiles": describe_autotiles(self.sheet),
            "nineSlices": describe_nine_slices(atlas),
            "palette": describe_palette(&self.spec.palette),
            "tasks": tasks.collect::<Value>(),
        })
    }

    /// The PNG of each page, whose names are `files`.
    fn take_pages(&mut self, files: Vec<&str>, channel: Channel<'_>) -> Vec<Vec<u8>> {
        let take =
            |(page, file)| self.packed.remove(file).unwrap_or_else(|| encode(&self.sheet.page_pixels(page, channel)));
        files.into_iter().enumerate().map(take).collect()
    }
}

/// One self-contained page, to which the sheets are added one by one.
#[derive(Default)]
pub struct SavedPage {
    sheets: Vec<Value>,
    images: ImageTable,
}

impl SavedPage {
    pub fn add(&mut self, preview: SheetPreview<'_>) {
        let images = &mut self.images;
        self.sheets.push(preview.data(|variant, pngs| {
            let has_room = variant.is_none() || images.bytes() <= MOST_IMAGE_BYTES;
            has_room.then(|| pngs.iter().map(|png| images.add(png)).collect())
        }));
    }

    /// `lints` is from [`lints_json`].
    pub fn html(self, lints: Value) -> String {
        let title = match self.sheets.as_slice() {
            [only] => format!("Preview of {}", only["name"].as_str().unwrap_or_default()),
            sheets => format!("Preview of {}", words::count(sheets.len(), "sheet")),
        };
        let data = Value::from_iter([("sheets", Value::Array(self.sheets)), ("lints", lints)]);
        PageKind::Preview.render(&title, &data, Some(self.images))
    }
}

/// The page with nothing in it, which asks its server what to show.
pub fn live_html(kind: PageKind) -> String {
    kind.render("Preview", &Value::Null, None)
}

/// The way from the spec's folder to `path`, so that the page holds no absolute path. With no spec, it is the name.
fn from_spec(spec: &Spec, path: &Path) -> String {
    let Some(folder) = spec.path.as_deref().and_then(Path::parent) else {
        return words::path(path.file_name().unwrap_or_default().as_ref());
    };
    if let Some(written) = path.strip_prefix(folder).ok().filter(|rest| !rest.has_root()) {
        return words::path(written);
    }
    // By way of a file in it, since `path` may be a folder above the spec.
    let inside = name::relative(&real_path(folder), &real_path(path).join("file"));
    words::path(name::split_folder(&inside).0.as_ref())
}

/// What goes before a path under `source`, to make it start at the spec: `source/`, or nothing.
fn source_folder(spec: &Spec) -> String {
    let folder = from_spec(spec, &spec.settings.source);
    if spec.path.is_none() || folder == "." { String::new() } else { format!("{folder}/") }
}

/// What is false is left out, to keep the page small.
fn describe_frames(sheet: Sheet<'_>) -> Value {
    let frames = sheet.frames().map(|SheetFrame { id, name, place }| {
        let files: IndexSet<_> = sheet.files_of(id).map(|file| &file.relative).collect();
        let fields = [
            ("name", json!(name)),
            ("files", json!(files)),
            ("pivot", json!(place.geometry.pivot)),
            ("isPlaceholder", json!(sheet.is_placeholder(id))),
            ("isWanted", json!(sheet.is_wanted(id))),
            ("ignoresTeams", json!(sheet.ignores_teams(id))),
        ];
        Value::from_iter(fields.into_iter().filter(|(_, value)| !matches!(value, Value::Null | Value::Bool(false))))
    });
    frames.collect()
}

fn describe_autotiles(sheet: Sheet<'_>) -> Value {
    let autotiles = sheet.autotiles().iter().map(|autotile| {
        let tiles: Value = autotile.tiles.iter().map(|(key, frame)| json!([key, sheet.frame(*frame).name])).collect();
        json!({"name": autotile.name, "kind": autotile.kind.map(TileKind::name), "tiles": tiles})
    });
    autotiles.collect()
}

/// As in libGDX, an unmarked axis stretches as a whole, and content that is not marked lies between the borders.
fn describe_nine_slices(atlas: &Atlas) -> Value {
    let slices = atlas.frames.iter().filter_map(|(name, frame)| {
        let borders = Borders::from_sides(frame.nine_slice()?, frame.whole().size());
        let (across, down) = (borders.across.unwrap_or_default(), borders.down.unwrap_or_default());
        let content = frame.geometry.content;
        Some(json!({
            "name": name,
            "across": across,
            "down": down,
            "contentAcross": content.and_then(|content| content.across).unwrap_or(across),
            "contentDown": content.and_then(|content| content.down).unwrap_or(down),
        }))
    });
    slices.collect()
}

/// `null` for a project with no palette.
fn describe_palette(palette: &Palette) -> Value {
    if palette.files.is_empty() {
        return Value::Null;
    }
    let colors = &palette.colors;
    let ramp = |name: &str, ramp: &[Rgba]| json!({"name": name, "colors": ramp.iter().copied().map(in_each_vision).collect::<Value>()});
    let shared = colors.shared.iter().map(|(name, &color)| json!({"name": name, "color": in_each_vision(color)}));
    let teams = palette.teams.iter().map(|team| ramp(&team.name, &team.ramp));
    json!({
        "visions": VISIONS.map(|(name, _)| name),
        "slots": colors.slots.iter().filter_map(|(slot, color)| color.map(|_| slot.as_str())).collect::<Value>(),
        "ramps": std::iter::once(ramp("neutral", &colors.ramp())).chain(teams).collect::<Value>(),
        "shared": shared.collect::<Value>(),
    })
}

fn in_each_vision(color: Rgba) -> Value {
    VISIONS.iter().map(|(_, matrix)| simulated(color, matrix).to_string()).collect()
}

/// The page shows a lint with the sheet that it names, or else with every sheet.
pub fn lints_json(lints: &[Diagnostic], sheets: &[ProjectSheet]) -> Value {
    let describe = |lint: &Diagnostic| {
        let own = sheets.iter().find(|sheet| sheet.spec.sheet_name() == lint.sheet());
        Some(describe_lint(lint, &own.or(sheets.first())?.spec))
    };
    lints.iter().filter_map(describe).collect()
}

/// Paths are made relative, so that the page is the same wherever the project is and wherever the command ran.
fn describe_lint(lint: &Diagnostic, spec: &Spec) -> Value {
    // Each starts with a space, so that it matches only at the start of a word.
    let mut replacements = Vec::new();
    let folder = spec.path.as_deref().and_then(Path::parent);
    if let Some(folder) = folder {
        replacements.push((format!(" {}/", words::path(folder)), " ".to_owned()));
    }
    for path in [&spec.settings.source].into_iter().chain(&spec.palette.files) {
        // A path that is absolute, from a flag, or of a plain folder does not start at the spec.
        if path.has_root() || !folder.is_some_and(|folder| path.starts_with(folder)) {
            replacements.push((format!(" {}", words::path(path)), format!(" {}", from_spec(spec, path))));
        }
    }
    let shorten = |text: &str| {
        let mut text = format!(" {text}");
        for (long, short) in &replacements {
            text = text.replace(long, short);
        }
        text.split_off(1)
    };
    describe_diagnostic(lint, shorten)
}

/// The errors among `diagnostics`, with paths as the terminal shows them, less the project's `folder`.
pub fn errors_json(diagnostics: &[Diagnostic], folder: &Path) -> Value {
    let start = format!(" {}/", words::path(folder));
    let shorten = |text: &str| format!(" {text}").replace(&start, " ").split_off(1);
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.level() == Level::Error);
    errors.map(|error| describe_diagnostic(error, shorten)).collect()
}

fn describe_diagnostic(diagnostic: &Diagnostic, shorten: impl Fn(&str) -> String) -> Value {
    let place = diagnostic.file().zip(diagnostic.position());
    json!({
        "code": diagnostic.code(),
        "message": shorten(diagnostic.message()),
        "help": diagnostic.help().map(&shorten),
        "place": place.map(|(file, (line, column))| shorten(&format!("{}:{line}:{column}", words::path(file)))),
        "frame": diagnostic.frame(),
        "sheet": diagnostic.sheet(),
    })
}
