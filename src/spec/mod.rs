//! `bakesheet.json` to a checked [`Spec`]. Nothing here opens an image.

mod anim;
mod autotile;
mod companion;
mod effects;
mod entry;
mod lints;
mod marks;
mod options;
mod origin;
mod settings;
mod sheets;
mod values;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use anim::{AnimDataBudget, AnimSpec, AnimSteps, DEFAULT_FPS, Direction, EventSpec, FPS, KEYS as ANIM_KEYS};
pub use autotile::{
    ATLAS_KEYS, AutotileSpec, KEYS as AUTOTILE_KEYS, TEMPLATE_KEYS, TemplateLayout, TemplatePlace, TileKind, Tiles,
};
pub use companion::{CompanionSpec, KEYS as COMPANION_KEYS, NORMAL_MAP};
pub use effects::{FLIPS, ROTATIONS, effect_schema, sides_schema};
pub use entry::{Entry, FileRule, NamedFrame, PieceIndex, Selection, too_many_frames};
pub use marks::{FilePart, LayerOrSlice, Mark, Marks};
pub use options::{ALIGNS, FrameOptions, Glyph, KEYS as ENTRY_KEYS, NineSliceSource, PLACEHOLDER_KEYS, Sizing};
pub use origin::{ArtOrigin, FileRef, LAYER_KEYS, Layer, LayerChoice, PieceRequest, SLICE_KEYS, Slice, SliceGrid};
pub use settings::{
    DEFAULT_CELL, DEFAULT_NAME, DefaultSize, LayoutKind, Overrides, PALETTE_FILE, Packing, SOURCE_FOLDER, Settings,
};
pub use sheets::sheet_keys;
pub use values::read_file_name;

use crate::cache::key_of;
use crate::diagnostic::{LintLevels, Report, Span, Stopped};
use crate::fs::Files;
use crate::palette::files::PaletteLoader;
use crate::palette::{GivenTable, Palette, VariantSpec};
use crate::syntax::{Globs, JsonNode, JsonObject, NameBudget, NamePattern, NamePatternReader, UNBOUND, Vars, json};
use lints::read_lints;
use sheets::SheetKey;
use values::SpecReadContext;

pub const FILE_NAME: &str = "bakesheet.json";

#[rustfmt::skip]
pub const KEYS: &[&str] = &[
    "$schema", "source", "out", "name", "ignore", "palette", "variants", "cell", "columns", "layout", "max_size",
    "padding", "margin", "extrude", "trim", "dedupe", "power_of_two", "indexed", "bleed", "premultiply", "lints",
    "exports", "vars", "frames", "anims", "autotiles", "atlas", "sheets", "companions",
];

/// The spec of one sheet, with its patterns expanded and its defaults filled in. Only references to frames are left to
/// resolve, because the files on disk may declare some.
#[derive(Debug, Default)]
pub struct Spec {
    /// `None` for a plain folder.
    pub path: Option<PathBuf>,
    /// Whether it is one of the `sheets` of its file.
    is_in_sheets: bool,
    /// The folders in which a capture in its key looked for sheets. A new folder there is a new sheet.
    pub captured_folders: Vec<PathBuf>,
    pub settings: Settings,
    pub palette: Arc<Palette>,
    /// From the file that `indexed` names.
    pub given_table: Option<GivenTable>,
    /// The palette files that the spec itself names, in `indexed` and in swaps.
    pub palette_files: Vec<PathBuf>,
    pub ignore: Globs,
    /// Which teams and variants to bake; `None` for all.
    pub variants: Option<Vec<NamePattern>>,
    /// Those that exports ask for, baked or not. It is filled in once the exports are read.
    pub export_variants: Vec<NamePattern>,
    pub lints: LintLevels,
    pub entries: Vec<Entry>,
    pub anims: Vec<AnimSpec>,
    pub autotiles: Vec<AutotileSpec>,
    pub companions: Vec<CompanionSpec>,
    /// As written. The `export` module reads it, with `vars`.
    pub exports: Option<JsonNode>,
    /// The formats that flags ask for in place of those.
    pub exports_by_flag: Vec<String>,
    pub vars: Vars,
    /// A hash of the spec's text and of all that its palette and its swaps' files say.
    pub fingerprint: u128,
    /// What is left for references to spend.
    pub budget: NameBudget,
    /// False if a fault leaves it unknown which frames there are, or what size. To go on to the art would then bring
    /// only false alarms.
    pub are_frames_known: bool,
}

/// What all the sheets of a spec are read with.
struct SpecFile<'a> {
    path: &'a Path,
    overrides: &'a Overrides,
    files: &'a dyn Files,
}

impl SpecFile<'_> {
    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }
}

/// The palettes that a file's sheets have read so far. `None` for one that is broken.
type PaletteCache = FxHashMap<Option<PathBuf>, Option<Arc<Palette>>>;

impl Spec {
    /// The spec of each sheet in a file. Errors that leave the frames known are reported without stopping, so that
    /// the art is checked too.
    pub fn read(
        path: &Path,
        overrides: &Overrides,
        files: &dyn Files,
        report: &mut Report,
    ) -> Result<Vec<Self>, Stopped> {
        let root = json::parse(&report.require(files.read_text(path))?, report)?;
        Self::from_json(&root, path, overrides, files, report)
    }

    pub fn from_json(
        root: &JsonNode,
        path: &Path,
        overrides: &Overrides,
        files: &dyn Files,
        report: &mut Report,
    ) -> Result<Vec<Self>, Stopped> {
        let fields = JsonObject::new(root, KEYS, report).ok_or(Stopped)?;
        let file = SpecFile { path, overrides, files };
        match fields.get("sheets") {
            Some(sheets) => sheets::read_all(&fields, sheets, &file, report),
            None => Ok(vec![Self::read_sheet(root, None, &file, &mut PaletteCache::default(), report)?]),
        }
    }

    fn read_sheet(
        root: &JsonNode,
        key: Option<SheetKey>,
        file: &SpecFile,
        palettes: &mut PaletteCache,
        report: &mut Report,
    ) -> Result<Self, Stopped> {
        let SpecFile { path, overrides, files } = *file;
        let fields = JsonObject::new(root, KEYS, report).ok_or(Stopped)?;
        let (settings, are_frames_known) = Settings::read(&fields, key.as_ref(), file, report);
        let (mut budget, before_vars, is_in_sheets) = (NameBudget::default(), report.error_count(), key.is_some());
        let (vars, captured_folders) = match key {
            Some(key) => (key.vars, key.listed_folders),
            None => (Vars::read(fields.get("vars"), &mut budget, report), Vec::new()),
        };
        let vars_read = report.stop_if_errors_since(before_vars);

        let read_palette = || settings.read_palette(files, report).ok().map(Arc::new);
        let palette = palettes.entry(settings.palette.clone()).or_insert_with(read_palette).clone();
        vars_read?;
        let (are_frames_known, palette) = (are_frames_known && palette.is_some(), palette.unwrap_or_default());

        let given_table = settings.read_table(files, report);

        let mut cx = SpecReadContext {
            reader: NamePatternReader { vars: &vars, budget: &mut budget },
            palette: &palette,
            palette_loader: PaletteLoader::beside(path, files),
            report,
            are_frames_known,
        };
        let ignore = fields.get("ignore").map(|node| cx.reader.globs(node, UNBOUND));
        let ignore = ignore.and_then(|globs| cx.take_essential(globs)).unwrap_or_default();
        let variants = fields.read("variants", cx.report, |node| cx.reader.references(node, UNBOUND));
        let lints = read_lints(fields.get("lints"), cx.report);
        let entries = match fields.get("frames") {
            Some(node) => entry::read_all(node, &mut cx),
            None => vec![Entry::every_image(root.span.clone())],
        };
        let anims = fields.get("anims").map(|node| anim::read_all(node, &mut cx)).unwrap_or_default();
        let autotiles = fields.get("autotiles").map(|node| autotile::read_all(node, &mut cx)).unwrap_or_default();
        let companions = fields.get("companions").map(|node| companion::read_all(node, &mut cx)).unwrap_or_default();
        let (are_frames_known, loader) = (cx.are_frames_known, cx.palette_loader);
        let palette_files = loader.opened().chain(settings.table_file.clone()).collect();
        let swap_files = loader.fingerprint();
        cx.report.extend(loader.warnings);
        if budget.is_spent() {
            return Err(Stopped);
        }
        let fingerprint = key_of(&(root.span.whole_text(), &settings.name, palette.fingerprint, swap_files));
        Ok(Self {
            path: Some(path.to_owned()),
            is_in_sheets,
            captured_folders,
            fingerprint,
            settings,
            palette,
            given_table,
            palette_files,
            ignore,
            variants,
            export_variants: Vec::new(),
            lints,
            entries,
            anims,
            autotiles,
            companions,
            exports: fields.get("exports").cloned(),
            exports_by_flag: overrides.exports.clone(),
            vars,
            are_frames_known,
            budget,
        })
    }

    /// Its name, if it is one of the `sheets` of its file.
    pub fn sheet_name(&self) -> Option<&str> {
        self.is_in_sheets.then_some(&self.settings.name)
    }

    /// The palette's teams and variants that the spec asks for, in the palette's order.
    pub fn baked_variants(&self) -> impl Iterator<Item = &VariantSpec> {
        let is_wanted = |name: &str| self.variants.as_ref().is_none_or(|all| all.iter().any(|one| one.matches(name)));
        self.palette.variants.iter().filter(move |variant| is_wanted(&variant.name))
    }

    /// What stands between a page's name and `.png` in the names of its other images.
    pub fn page_image_names(&self) -> Vec<String> {
        let variants = self.baked_variants().map(|variant| variant.name.clone());
        variants.chain(self.companions.iter().map(|companion| companion.name.clone())).collect()
    }

    /// If a file called `stem` has a companion's suffix: as in [`CompanionSpec::art_stem`].
    pub fn art_stem_of_companion(&self, stem: &str) -> Option<String> {
        self.companions.iter().find_map(|companion| companion.art_stem(stem))
    }

    /// The settings of each sheet of the spec at `path`, if there is one, however faulty the rest of it is.
    pub fn settings_of(path: &Path, files: &dyn Files) -> Vec<Settings> {
        let (ignored, overrides) = (&mut Report::default(), &Overrides::default());
        let (Ok(text), Some(folder)) = (files.read_text(path), path.parent()) else { return Vec::new() };
        let root = json::parse(&text, ignored).ok();
        let Some(fields) = root.as_ref().and_then(|root| JsonObject::new(root, KEYS, ignored)) else {
            return vec![Settings::defaults(folder)];
        };
        if fields.get("sheets").is_some() {
            let specs = Self::from_json(fields.node, path, overrides, files, ignored).unwrap_or_default();
            return specs.into_iter().map(|spec| spec.settings).collect();
        }
        let (settings, _) = Settings::read(&fields, None, &SpecFile { path, overrides, files }, ignored);
        vec![settings]
    }

    /// The empty spec whose `source` is `folder`.
    pub fn for_folder(
        folder: &Path,
        overrides: &Overrides,
        files: &dyn Files,
        report: &mut Report,
    ) -> Result<Self, Stopped> {
        let settings = Settings::for_folder(folder, overrides, files, report)?;
        Ok(Self {
            palette: Arc::new(settings.read_palette(files, report)?),
            settings,
            entries: vec![Entry::every_image(Span::default())],
            exports_by_flag: overrides.exports.clone(),
            are_frames_known: true,
            ..Self::default()
        })
    }
}
