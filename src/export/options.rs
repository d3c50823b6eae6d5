//! Reads the entries of `exports`, and gives their schema.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{ExportEntry, ExportFormat, FORMATS};
use crate::diagnostic::{Code, Diagnostic, Report, Span, Stopped};
use crate::fs::Files;
use crate::palette::Palette;
use crate::spec::{Settings, SheetImage, Spec};
use crate::syntax::{JsonNode, JsonObject, NamePattern, NamePatternReader, json_schema, name};

/// The options of one entry, and what a format needs to read them.
pub(super) struct OptionReader<'a> {
    /// `None` if the entry is just the format's name.
    pub fields: Option<JsonObject<'a>>,
    /// The spec's folder.
    pub folder: &'a Path,
    pub files: &'a dyn Files,
    settings: &'a Settings,
    pub palette: &'a Palette,
    pub reader: NamePatternReader<'a>,
    pub report: &'a mut Report,
    pub needs: Needs,
}

/// What an entry's options ask of the build. They are noted as they are read.
#[derive(Default)]
pub(super) struct Needs {
    pub variants: Vec<NamePattern>,
    pub input: Option<PathBuf>,
}

/// The spec's exports, or those that flags choose.
pub fn read(spec: &Spec, files: &dyn Files, report: &mut Report) -> Result<Vec<ExportEntry>, Stopped> {
    let folder = spec.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
    let mut budget = spec.budget.clone();
    let reader = NamePatternReader { vars: &spec.vars, budget: &mut budget };
    let needs = Needs::default();
    let (settings, palette) = (&spec.settings, &spec.palette);
    let mut options = OptionReader { fields: None, folder, files, settings, palette, reader, report, needs };
    let entries = spec.exports.iter().flat_map(JsonNode::one_or_many);
    let mut exports: Vec<_> = entries.filter_map(|entry| options.read_entry(entry)).collect();
    if !spec.exports_by_flag.is_empty() {
        exports = options.choose(exports, &spec.exports_by_flag).unwrap_or_default();
    }
    let needs_pages = |export: &&ExportEntry| export.exporter.loose_images().is_none();
    for export in exports.iter().filter(needs_pages).filter(|_| settings.image == SheetImage::Absent) {
        let help = "without pages, the exports are `frames`, `strips` and `gif`: remove this one, or `image`";
        report.push(export.refuse("cannot be used with `\"image\": false`", help));
    }
    if budget.is_spent() { Err(Stopped) } else { Ok(exports) }
}

/// The shape of an entry: a format's name, or an object with its options.
pub fn schema() -> Value {
    let bare = FORMATS.iter().filter(|format| format.required.is_empty()).map(|format| format.name);
    let mut shapes = vec![json!({"type": "string", "enum": Value::from_iter(bare)})];
    for format in FORMATS {
        let mut keys = keys_of(format);
        keys.push(("format", "The format to write.", json!({"const": format.name})));
        shapes.push(json_schema::requiring(&[&["format"], format.required].concat(), json_schema::object(keys)));
    }
    json_schema::either(shapes)
}

impl<'a> OptionReader<'a> {
    pub fn get(&self, key: &str) -> Option<&'a JsonNode> {
        self.fields.as_ref()?.get(key)
    }

    /// The value under `key`, or `None` if it is absent or wrong.
    pub fn read<T>(&mut self, key: &str, read: impl FnOnce(&JsonNode) -> Result<T, Diagnostic>) -> Option<T> {
        self.report.take(read(self.get(key)?))
    }

    /// The folder of the export's main file, with links resolved. The images' paths start there.
    pub fn real_folder_of_file(&self) -> PathBuf {
        let Settings { out, name, paths, .. } = self.settings;
        let chosen = self.get("file").and_then(|node| paths.read(node).ok());
        let (folder, _) = name::split_folder(chosen.as_ref().unwrap_or(name));
        self.files.real_path(&name::followed(out, folder))
    }

    pub fn text(&mut self, key: &str) -> Option<String> {
        self.read(key, |node| node.text().map(str::to_owned))
    }

    fn read_entry(&mut self, entry: &'a JsonNode) -> Option<ExportEntry> {
        let name = self.report.take(if entry.is_object() { entry.require("format") } else { Ok(entry) })?;
        let choices: Vec<_> = FORMATS.iter().map(|format| (format.name, format)).collect();
        let format = self.report.take(name.choice(&choices).map_err(|error| with_engine_help(error, name)))?;
        let mut keys = vec!["format"];
        keys.extend(keys_of(format).into_iter().map(|(key, ..)| key));
        self.fields = if entry.is_object() { JsonObject::new(entry, &keys, self.report) } else { None };

        let before = self.report.error_count();
        let paths = &self.settings.paths;
        let file = self.read("file", |node| paths.read(node).map(|from_out| paths.name_of(&from_out)));
        let exporter = (format.read)(self);
        let needs = std::mem::take(&mut self.needs);
        self.report.stop_if_errors_since(before).ok()?;
        if let Some(key) = format.required.iter().find(|key| self.get(key).is_none()) {
            self.report.push(entry.missing_key(key).with_help(how_to_list(format)));
        }
        Some(ExportEntry { format, span: name.span.clone(), file, needs, exporter: exporter? })
    }

    /// The flags replace the spec's list. A format that is in both keeps the spec's options.
    fn choose(&mut self, mut exports: Vec<ExportEntry>, flags: &[String]) -> Option<Vec<ExportEntry>> {
        self.fields = None;
        exports.retain(|export| flags.iter().any(|flag| flag == export.format.name));
        for format in flags.iter().filter_map(|flag| FORMATS.iter().find(|format| format.name == flag)) {
            if exports.iter().any(|export| export.format.name == format.name) {
                continue;
            }
            if let Some(key) = format.required.first() {
                let error = Diagnostic::error(Code::MissingKey, format!("the {} export has no {key}", format.name));
                self.report.push(error.with_help(how_to_list(format)));
            }
            let exporter = (format.read)(self)?;
            exports.push(ExportEntry { format, span: Span::default(), file: None, needs: Needs::default(), exporter });
        }
        Some(exports)
    }
}

/// People often write their engine's name for the format.
fn with_engine_help(error: Diagnostic, name: &JsonNode) -> Diagnostic {
    let help = match name.as_text().unwrap_or_default().to_ascii_lowercase().as_str() {
        "unity" => "for Unity, use `tpsheet`",
        "gamemaker" => "for GameMaker, use `strips`",
        "lua" | "love2d" | "löve" => "for LÖVE and Lua, use `love`",
        "starling" | "haxeflixel" | "flixel" => "for Starling and HaxeFlixel, use `sparrow`",
        "rust" => "for Rust, use `bevy`: its constants need no crate",
        "ts" => "for TypeScript, use `typescript`",
        "pygame" => "pygame needs no export: it reads the atlas",
        _ => return error,
    };
    error.with_help(help)
}

fn keys_of(format: &ExportFormat) -> Vec<json_schema::KeyWithSchema> {
    let about = "The path of the export's main file, from `out`. A page and a variant go before its last extension.";
    let mut keys = (format.options)();
    keys.extend(format.has_main_file.then(|| ("file", about, json_schema::text())));
    keys
}

fn how_to_list(format: &ExportFormat) -> String {
    format!("list it in the spec's `exports`, as `{}`", format.example)
}
