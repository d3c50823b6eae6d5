//! The spec's plain settings, most of which flags can replace.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::values::{read_gap, read_size};
use super::{OutputPaths, SpecFolder};
use crate::diagnostic::{Code, Diagnostic, Report, Span, Stopped, words};
use crate::fs::Files;
use crate::limits::IMAGE_SIDE;
use crate::palette::{GivenTable, Palette};
use crate::raster::{AlphaMode, Size};
use crate::syntax::{JsonNode, JsonObject, Value, name};

pub const DEFAULT_NAME: &str = "sheet";
pub const DEFAULT_CELL: Size = Size::square(16);
pub const PALETTE_FILE: &str = "palette.json";
pub const SOURCE_FOLDER: &str = "source";

/// Paths are as seen from the current folder.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub source: PathBuf,
    pub out: PathBuf,
    pub name: String,
    pub paths: OutputPaths,
    pub image: SheetImage,
    pub palette: Option<PathBuf>,
    /// `None` if the images decide it, as in a plain folder.
    pub cell: Option<Size>,
    /// With `each` and no `cell`: the frames keep their sizes, and the cell is the least that holds each of them.
    pub cell_follows_frames: bool,
    pub packing: Packing,
    pub indexed: bool,
    /// From `bleed` and `premultiply`.
    pub alpha: AlphaMode,
    /// The palette file that `indexed` names.
    pub table_file: Option<PathBuf>,
    /// In a plain folder with no flag about the grid, images of mixed sizes are packed `tight`.
    may_turn_tight: bool,
    /// `"columns": "source"`.
    columns_from_source: bool,
    /// The default folder and palette, where they are found only by ignoring case, each with its default name.
    pub miscased: Vec<(PathBuf, &'static str)>,
    /// The whole spec, and each setting that it gives, for errors that are found later.
    places: Vec<(&'static str, Span)>,
    /// The settings that flags replace.
    flagged: Vec<&'static str>,
}

/// The size of a frame whose entry gives none.
#[derive(Clone, Copy, Debug)]
pub struct DefaultSize {
    pub cell: Size,
    /// A frame has its art's own size instead.
    pub is_free: bool,
}

/// What the key `image` says of the base image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SheetImage {
    #[default]
    Written,
    /// It is the PNG that the frames are sliced from.
    Source,
    /// No page is written, in any variant.
    Absent,
}

/// How frames are arranged on pages.
#[derive(Clone, Debug, Hash)]
pub struct Packing {
    pub kind: LayoutKind,
    pub columns: Option<u32>,
    pub max_size: Size,
    /// Between frames.
    pub padding: Size,
    /// Around the page.
    pub margin: Size,
    /// Edge pixels repeated around each frame.
    pub extrude: u32,
    pub power_of_two: bool,
    pub square: bool,
    pub trim: bool,
    pub dedupe: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum LayoutKind {
    #[default]
    Grid,
    Stable,
    Tight,
    Rows,
}

impl LayoutKind {
    pub const NAMES: &'static [(&'static str, Self)] =
        &[("grid", Self::Grid), ("stable", Self::Stable), ("tight", Self::Tight), ("rows", Self::Rows)];
}

impl Default for Packing {
    fn default() -> Self {
        Self {
            kind: LayoutKind::Grid,
            columns: None,
            max_size: Size::square(4096),
            padding: Size::default(),
            margin: Size::default(),
            extrude: 0,
            power_of_two: false,
            square: false,
            trim: false,
            dedupe: false,
        }
    }
}

/// Settings from flags, which win over the spec's.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub out: Option<PathBuf>,
    pub name: Option<String>,
    pub palette: Option<PathBuf>,
    pub cell: Option<Size>,
    pub columns: Option<u32>,
    pub max_size: Option<Size>,
    pub layout: Option<LayoutKind>,
    pub padding: Option<Size>,
    pub margin: Option<Size>,
    pub extrude: Option<u32>,
    pub trim: Option<bool>,
    pub dedupe: Option<bool>,
    /// If there are any, they replace the spec's.
    pub exports: Vec<String>,
}

/// Reads each setting from its flag, or else from the spec.
struct SettingsReader<'a, 'r> {
    fields: &'a JsonObject<'a>,
    report: &'r mut Report,
    flagged: Vec<&'static str>,
}

impl<'a> SettingsReader<'a, '_> {
    /// The spec's value is checked even if the flag replaces it.
    fn read<T>(
        &mut self,
        key: &'static str,
        flag: Option<T>,
        read: impl FnOnce(&'a JsonNode) -> Result<T, Diagnostic>,
    ) -> Option<T> {
        let written = self.fields.read(key, self.report, read);
        self.flagged.extend(flag.is_some().then_some(key));
        flag.or(written)
    }

    fn is_on(&mut self, key: &'static str, flag: Option<bool>) -> bool {
        self.read(key, flag, JsonNode::boolean).unwrap_or(false)
    }
}

impl Settings {
    /// `sheet` is its name and its key, if it is one of a spec's `sheets`.
    ///
    /// Also tells whether the settings that say which art there is, and what size, were understood.
    pub(super) fn read(
        fields: &JsonObject,
        sheet: Option<(&str, &Span)>,
        spec_folder: &Arc<SpecFolder>,
        flags: &Overrides,
        report: &mut Report,
    ) -> (Self, bool) {
        let folder = &*spec_folder.path;
        let path = |node: &JsonNode| node.text().map(|text| name::path_from(folder, text));
        let before = report.error_count();
        let mut reader = SettingsReader { fields, report, flagged: Vec::new() };
        let kind = reader.read("layout", flags.layout, |node| node.choice(LayoutKind::NAMES)).unwrap_or_default();
        let source = reader.read("source", None, path).unwrap_or_else(|| name::path_from(folder, SOURCE_FOLDER));
        let cell = reader.read("cell", flags.cell, read_size);
        let cell_follows_frames = cell.is_none() && fields.get("each").is_some();
        let cell = cell.or((!cell_follows_frames).then_some(DEFAULT_CELL));
        let are_frames_known = reader.report.error_count() == before;

        let power_of_two = reader.is_on("power_of_two", None);
        let trim = reader.is_on("trim", flags.trim);
        let dedupe = reader.is_on("dedupe", flags.dedupe);
        let (indexed, table_file) = reader.read("indexed", None, read_indexed).unwrap_or_default();
        let out = reader.read("out", flags.out.as_deref().map(name::tidy), path).unwrap_or_else(|| name::tidy(folder));
        let name = reader.read("name", flags.name.as_deref(), JsonNode::text).unwrap_or(DEFAULT_NAME);
        let name = name::nfc(sheet.map_or(name, |(name, _)| name).to_owned());
        let mut paths = OutputPaths::new(&out, &name, spec_folder);
        if let Some(atlas) = reader.read("atlas", None, |node| paths.read(node)) {
            paths = paths.with_atlas(&atlas, &name);
        }
        let image = reader.read("image", None, read_image).unwrap_or_default();
        // No engine has to load a page that is not written.
        let max_size =
            if image == SheetImage::Written { Packing::default().max_size } else { Size::square(IMAGE_SIDE) };
        let palette = reader.read("palette", flags.palette.as_deref().map(name::tidy), path);
        let packing = Packing {
            kind,
            columns: reader.read("columns", flags.columns.map(Some), read_columns).flatten(),
            max_size: reader.read("max_size", flags.max_size, read_size).unwrap_or(max_size),
            padding: reader.read("padding", flags.padding, read_gap).unwrap_or_default(),
            margin: reader.read("margin", flags.margin, read_gap).unwrap_or_default(),
            extrude: reader.read("extrude", flags.extrude, |node| node.whole_number(0..=IMAGE_SIDE)).unwrap_or(0),
            power_of_two,
            square: reader.is_on("square", None),
            trim,
            dedupe,
        };
        let flagged = reader.flagged;

        let given = fields.iter().filter(|(key, _)| !flagged.contains(key)).map(|(key, node)| (key, &node.span));
        let places = given.chain([("", &fields.node.span)]).chain(sheet.map(|(_, span)| ("name", span)));
        let settings = Self {
            source,
            out,
            name,
            paths,
            image,
            palette,
            cell,
            cell_follows_frames,
            packing,
            indexed,
            alpha: read_alpha_mode(fields, indexed, report),
            table_file: table_file.map(|file| name::path_from(folder, file)),
            may_turn_tight: false,
            columns_from_source: fields.get("columns").and_then(JsonNode::as_text) == Some("source"),
            miscased: Vec::new(),
            places: places.map(|(key, span)| (key, span.clone())).collect(),
            flagged,
        };
        let place = settings.given("name").cloned().unwrap_or_default();
        report.take(name::check_sheet(&settings.name).map_err(|error| error.at(&place)));
        (settings, are_frames_known)
    }

    /// Those of an empty spec in `folder`.
    pub(super) fn from_flags(folder: &Arc<SpecFolder>, flags: &Overrides, report: &mut Report) -> Self {
        let empty = JsonNode { value: Value::Object(Vec::new()), span: Span::default(), key: "".into() };
        let fields = JsonObject::new(&empty, &[], report).expect("it is an object");
        let (settings, _) = Self::read(&fields, None, folder, flags, report);
        settings
    }

    pub(super) fn for_folder(
        folder: &Path,
        flags: &Overrides,
        files: &dyn Files,
        report: &mut Report,
    ) -> Result<Self, Stopped> {
        let before = report.error_count();
        let mut settings = Self::from_flags(&SpecFolder::new(Path::new(""), files), flags, report);
        settings.source = name::tidy(folder);
        settings.cell = flags.cell;
        settings.find_palette(files, folder, report);
        settings.find_palette(files, Path::new(""), report);
        // Only `tight` can trim, so asking for that is asking for both.
        if flags.layout.is_none() && settings.packing.trim {
            settings.packing.kind = LayoutKind::Tight;
        }
        settings.may_turn_tight = flags.layout.is_none() && flags.cell.is_none() && flags.columns.is_none();
        report.extend(settings.conflict());
        report.stop_if_errors_since(before).map(|()| settings)
    }

    /// Finds the folder and the palette that a spec need not name, alike on systems that mind case and those that do not.
    pub(super) fn find_defaults(&mut self, folder: &Path, files: &dyn Files, report: &mut Report) {
        let is_folder = |path: &Path| files.is_folder(path).unwrap_or(false);
        if self.source == name::path_from(folder, SOURCE_FOLDER)
            && let Some(found) = self.find_default(files, folder, SOURCE_FOLDER, is_folder, report)
        {
            self.source = found;
        }
        self.find_palette(files, folder, report);
    }

    fn find_default(
        &mut self,
        files: &dyn Files,
        folder: &Path,
        wanted: &'static str,
        fits: impl Fn(&Path) -> bool,
        report: &mut Report,
    ) -> Option<PathBuf> {
        let found = report.take(find_in_any_case(files, folder, wanted, fits))??;
        if !found.ends_with(wanted) {
            self.miscased.push((found.clone(), wanted));
        }
        Some(found)
    }

    fn find_palette(&mut self, files: &dyn Files, folder: &Path, report: &mut Report) {
        if self.palette.is_none() {
            // Under another case, the name may belong to another tool.
            let is_ours = |path: &Path| {
                let faults = &mut Report::default();
                Palette::read(path, files, faults).is_ok() && faults.error_count() == 0
            };
            self.palette = self.find_default(files, folder, PALETTE_FILE, is_ours, report);
        }
    }

    pub(super) fn conflict(&self) -> Option<Diagnostic> {
        let (key, message, help) = match self.packing {
            _ if let Some(key) = self.rearranging_key().filter(|_| self.image == SheetImage::Source) => (
                key,
                "cannot be used with `\"image\": \"source\"`",
                "that image is used as it is drawn: remove one of the two",
            ),
            Packing { kind: LayoutKind::Rows, columns, .. } if columns.is_some() || self.columns_from_source => (
                "columns",
                "cannot be used with the rows layout",
                "remove it: the sheet is as wide as its longest animation",
            ),
            Packing { trim: true, kind: LayoutKind::Grid | LayoutKind::Stable | LayoutKind::Rows, .. } => (
                "trim",
                "needs the tight layout",
                "set `layout` to `tight`, or turn `trim` off: a grid's cells do not shrink",
            ),
            Packing { dedupe: true, kind: LayoutKind::Stable, .. } => (
                "dedupe",
                "cannot be used with the stable layout",
                "turn it off: repainting one of two equal frames would move it",
            ),
            _ => return None,
        };
        let dashes = if self.flagged.contains(&key) { "--" } else { "" };
        let error = Diagnostic::error(Code::Conflict, format!("`{dashes}{key}` {message}")).with_help(help);
        Some(self.blame(error, &[key, "layout"]))
    }

    /// The first setting that would give the base image other pixels than the frames have in their file.
    fn rearranging_key(&self) -> Option<&'static str> {
        let keys = [
            ("layout", matches!(self.packing.kind, LayoutKind::Stable | LayoutKind::Rows)),
            ("trim", self.packing.trim),
            ("extrude", self.packing.extrude > 0),
            ("indexed", self.indexed),
            ("bleed", self.alpha == AlphaMode::Bleed),
            ("premultiply", self.alpha == AlphaMode::Premultiplied),
        ];
        keys.into_iter().find_map(|(key, is_on)| is_on.then_some(key))
    }

    /// The atlas's path from `out`.
    pub fn atlas_name(&self) -> String {
        self.paths.seen_from_out(&self.paths.atlas)
    }

    /// Whether the way from `out` to `source` is the same in every checkout.
    pub fn has_fixed_way_to_source(&self) -> bool {
        let spec_folder = self.paths.spec_folder();
        let is_beside_spec = |path: &Path| path.strip_prefix(spec_folder).is_ok_and(Path::is_relative);
        is_beside_spec(&self.source)
            && (self.paths.is_in_spec_folder() || is_beside_spec(&self.out) && !self.flagged.contains(&"out"))
    }

    pub fn takes_columns_from_source(&self) -> bool {
        self.columns_from_source && self.packing.columns.is_none() && self.packing.kind != LayoutKind::Tight
    }

    /// In a plain folder the images decide: the cell is the size that most have, and mixed sizes are packed `tight`.
    pub fn default_size(&self, images: impl Iterator<Item = Size>) -> DefaultSize {
        let is_tight = self.packing.kind == LayoutKind::Tight;
        if let Some(cell) = self.cell {
            return DefaultSize { cell, is_free: is_tight };
        }
        let mut sizes: Vec<Size> = images.collect();
        sizes.sort_unstable();
        let cell = sizes.chunk_by(Size::eq).max_by_key(|run| run.len()).map_or(DEFAULT_CELL, |run| run[0]);
        let turns_tight = self.may_turn_tight && sizes.first() != sizes.last();
        DefaultSize { cell, is_free: is_tight || turns_tight || self.cell_follows_frames }
    }

    /// These settings, with the layout that [`Settings::default_size`] chose.
    pub fn with_layout_for(&self, size: DefaultSize, source_columns: Option<u32>) -> Self {
        let kind = if size.is_free && self.may_turn_tight { LayoutKind::Tight } else { self.packing.kind };
        let columns = source_columns.or(self.packing.columns);
        Self { packing: Packing { kind, columns, ..self.packing }, ..self.clone() }
    }

    /// Where the spec gives `key`, if it does.
    pub fn given(&self, key: &str) -> Option<&Span> {
        self.places.iter().find(|(given, _)| *given == key).map(|(_, span)| span)
    }

    /// Where the spec gives the first of `keys` that it has; else its first line, or nowhere for a plain folder.
    pub fn place_of(&self, keys: &[&str]) -> Span {
        keys.iter().chain(&[""]).find_map(|key| self.given(key)).cloned().unwrap_or_default()
    }

    /// Puts an error at [`Settings::place_of`], unless only flags give those keys: then no line is at fault.
    pub fn blame(&self, error: Diagnostic, keys: &[&str]) -> Diagnostic {
        let place = self.place_of(keys);
        let is_by_flag =
            keys.iter().all(|key| self.given(key).is_none()) && keys.iter().any(|key| self.flagged.contains(key));
        match place.path() {
            Some(spec) if is_by_flag => error.in_file(spec),
            _ => error.at(&place),
        }
    }

    pub(super) fn read_table(&self, files: &dyn Files, report: &mut Report) -> Option<GivenTable> {
        let mut warnings = Vec::new();
        let table = GivenTable::read(self.table_file.as_ref()?, &self.place_of(&["indexed"]), files, &mut warnings);
        report.extend(warnings);
        report.take(table)
    }

    pub(super) fn read_palette(&self, files: &dyn Files, report: &mut Report) -> Result<Palette, Stopped> {
        let Some(path) = &self.palette else { return Ok(Palette::default()) };
        if let (Err(error), Some(place)) = (files.is_folder(path), self.given("palette")) {
            return Err(report.stop(Diagnostic::io("read", path, &error).at(place)));
        }
        Palette::read(path, files, report)
    }
}

/// The `source` of a spec in `folder` that names none.
pub(super) fn default_source(folder: &Path, files: &dyn Files) -> PathBuf {
    let found = find_in_any_case(files, folder, SOURCE_FOLDER, |path| files.is_folder(path).unwrap_or(false));
    found.ok().flatten().unwrap_or_else(|| name::path_from(folder, SOURCE_FOLDER))
}

/// What `folder` holds under the lower-case name `wanted`: exactly, or else what `fits` in one way only ignoring case.
fn find_in_any_case(
    files: &dyn Files,
    folder: &Path,
    wanted: &str,
    fits: impl Fn(&Path) -> bool,
) -> Result<Option<PathBuf>, Diagnostic> {
    let names = files.names_like(folder, wanted).into_iter();
    let mut alike: Vec<PathBuf> = names.map(|found| name::tidy(&folder.join(found))).collect();
    let exact = name::path_from(folder, wanted);
    if !alike.contains(&exact) {
        alike.retain(|path| fits(path));
        match &alike[..] {
            [] => {}
            [only] => return Ok(Some(only.clone())),
            [one, other, ..] => {
                let message = format!("{} and {} could both be `{wanted}`", words::path(one), words::path(other));
                let help = format!("their names differ only in case: rename the one that is meant to `{wanted}`");
                return Err(Diagnostic::error(Code::Duplicate, message).in_file(other).with_help(help));
            }
        }
    }
    // A dangling link counts as there, so that it is reported.
    Ok(files.has(&exact).then_some(exact))
}

fn read_image(node: &JsonNode) -> Result<SheetImage, Diagnostic> {
    match &node.value {
        Value::Bool(true) => Ok(SheetImage::Written),
        Value::Bool(false) => Ok(SheetImage::Absent),
        Value::Text(text) if text == "source" => Ok(SheetImage::Source),
        _ => Err(node.must_be("`true`, `false` or `\"source\"`")),
    }
}

/// Whether the pages are indexed, and the file that has their table.
fn read_indexed(node: &JsonNode) -> Result<(bool, Option<&str>), Diagnostic> {
    match &node.value {
        Value::Bool(indexed) => Ok((*indexed, None)),
        Value::Text(text) if text == "true" || text == "false" => node.boolean().map(|indexed| (indexed, None)),
        Value::Text(file) if !file.is_empty() => Ok((true, Some(file))),
        _ => Err(node.must_be("`true`, `false` or a palette file")),
    }
}

fn read_alpha_mode(fields: &JsonObject<'_>, indexed: bool, report: &mut Report) -> AlphaMode {
    let [bleed, premultiply] =
        ["bleed", "premultiply"].map(|key| fields.read(key, report, JsonNode::boolean).unwrap_or(false));
    let (key, mode) = match (bleed, premultiply) {
        (false, false) => return AlphaMode::Straight,
        (_, true) => ("premultiply", AlphaMode::Premultiplied),
        (true, false) => ("bleed", AlphaMode::Bleed),
    };
    let (other, help) = if bleed && premultiply {
        ("bleed", "keep one: `premultiply` if the engine blends with premultiplied alpha, and else `bleed`")
    } else if indexed {
        ("indexed", "turn one of them off: it makes colours that are not in the art")
    } else {
        return mode;
    };
    let error = Diagnostic::error(Code::Conflict, format!("`{key}` cannot be used with `{other}`")).with_help(help);
    report.push(error.at(&fields.get(key).unwrap_or(fields.node).span));
    AlphaMode::Straight
}

/// `None` for `"source"`.
fn read_columns(node: &JsonNode) -> Result<Option<u32>, Diagnostic> {
    let columns = node.whole_number(1..=IMAGE_SIDE).map(Some);
    match node.as_text() {
        Some("source") => Ok(None),
        Some(text) if text.parse::<u32>().is_err() => {
            columns.map_err(|error| error.with_help("the one word that it takes is `\"source\"`"))
        }
        _ => columns,
    }
}
