//! Reads `palette.json`, and the palette files that it names, into colours, teams, swaps and variants.

mod colors;
mod definitions;
mod file_colors;
pub mod files;
mod nearest;
mod ramps;
mod swap;
mod swap_reader;
mod table;
mod teams;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

pub use colors::{Colors, NEAR_RAMP};
pub use swap::{ColorMap, Swap, SwapFilter};
pub use swap_reader::{swap_definition, swap_schema};
pub use table::{GivenTable, MOST_ENTRIES};
pub use teams::{brightness, shade_like};

use crate::cache::key_of;
use crate::diagnostic::{Code, Diagnostic, Report, SourceText, Span, Stopped, words};
use crate::fs::Files;
use crate::raster::Rgba;
use crate::syntax::json_schema::{Key, either, list, list_of, map, object, pattern, requiring, text, with_vars};
use crate::syntax::{BoundVars, JsonNode, JsonObject, NameBudget, NamePatternReader, Vars, json, name};
use files::PaletteLoader;
use swap_reader::{SwapReader, ramp_schema};

#[rustfmt::skip]
pub const KEYS: &[Key] = &[
    Key::SCHEMA,
    Key::new("slots", "The names of the ramp's shades. Default: the keys of `neutral`.", || list(text())),
    Key::new("neutral", "The colour that the art uses for each slot: an object, a list, a ramp or a file.", || either([map(hex_schema()), list(hex_schema()), text()])),
    Key::new("shared", "Named colours that are the same for every team.", || map(hex_schema())),
    Key::new("ramps", "Named lists of colours, or palette files. An object is a family: family/name.", ramps_schema),
    Key::new("anchor", "The slot or colour that takes a gradient's middle.", pattern),
    Key::VARS,
    Key::new("teams", "Each team's colours: by slot, a list, a ramp, a file, a gradient or a colour.", || with_vars(map(team_schema()))),
    Key::new("swaps", "Named recolourings for variants, frames and layers to use. They are not baked.", || map(swap_schema())),
    Key::new("variants", "Recolourings of the whole sheet, each baked to sheet.<variant>.png.", || map(swap_schema())),
];

fn hex_schema() -> Value {
    json!({"type": "string", "pattern": r"^\s*#?([0-9a-fA-F]{3}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})\s*$"})
}

/// A family holds what `ramps` itself holds.
fn ramps_schema() -> Value {
    map(either([ramp_schema(), json!({"$ref": "#/properties/ramps"})]))
}

fn team_schema() -> Value {
    let gradient = object([("gradient", "Three colours: dark, mid and light.", list_of(3, text()))]);
    either([text(), list(text()), map(text()), requiring(&["gradient"], gradient)])
}

#[derive(Debug, Default)]
pub struct Palette {
    pub colors: Colors,
    pub teams: Vec<Team>,
    /// Everything that can be baked to a sheet: the teams first.
    pub variants: Vec<VariantSpec>,
    /// The files that it was read from.
    pub files: Vec<PathBuf>,
    /// A hash of its text and of the colours in the files that it names.
    pub fingerprint: u128,
    swaps: NamedSwaps,
}

/// Every swap, team and variant. `None` for one whose error has been reported.
type NamedSwaps = IndexMap<String, Option<Swap>>;

#[derive(Debug)]
pub struct Team {
    pub name: String,
    pub span: Span,
    /// The team's colour for each of [`Colors::ramp`].
    pub ramp: Vec<Rgba>,
}

#[derive(Clone, Debug)]
pub struct VariantSpec {
    pub name: String,
    pub span: Span,
    pub swap: Swap,
}

/// What each part of a palette is read with, and a swap in a spec too.
pub struct PaletteReadContext<'a, 'l> {
    pub reader: NamePatternReader<'a>,
    pub loader: &'a mut PaletteLoader<'l>,
    pub report: &'a mut Report,
}

impl Palette {
    /// Reads as much as it can, so that the run can go on to find other problems.
    pub fn read(path: &Path, files: &dyn Files, report: &mut Report) -> Result<Self, Stopped> {
        let root = json::parse(&report.require(read_text(path, files))?, report)?;
        let fields = JsonObject::with_keys(&root, KEYS, report).ok_or(Stopped)?;
        let mut loader = PaletteLoader::beside(path, files);
        let mut budget = NameBudget::default();
        let mut vars = Vars::read(fields.get("vars"), &mut budget, report);
        let reader = NamePatternReader { vars: &vars, budget: &mut budget };
        let mut cx = PaletteReadContext { reader, loader: &mut loader, report };
        let colors = Colors::read(&fields, &mut cx)?;
        let teams = teams::read(&fields, &colors, &mut cx)?;
        if let Some(var) = fields.get("vars").and_then(|vars| vars.get("team")) {
            report.push(name::invalid("team", "a var", "it already stands for each team").at(&var.span));
        }
        vars.provide("team", teams.iter().map(|team| team.name.clone()));

        let ramp = colors.ramp();
        let as_variant = |team: &Team| VariantSpec {
            name: team.name.clone(),
            span: team.span.clone(),
            swap: Swap::for_team(&ramp, &team.ramp),
        };
        let mut variants: Vec<VariantSpec> = teams.iter().map(as_variant).collect();
        let reader = NamePatternReader { vars: &vars, budget: &mut budget };
        let cx = PaletteReadContext { reader, loader: &mut loader, report };
        let swaps = swap_reader::read(&fields, &colors, &mut variants, cx)?;
        check_variant_names(&variants, report);
        let fingerprint = key_of(&(root.span.whole_text(), loader.fingerprint()));
        let files = [path.to_owned()].into_iter().chain(loader.opened()).collect();
        report.extend(loader.warnings);
        Ok(Self { fingerprint, colors, teams, variants, files, swaps })
    }

    /// A swap that a spec gives, which may name this palette's swaps, teams, variants and ramps.
    pub fn read_swap(&self, node: &JsonNode, bound: &BoundVars, cx: PaletteReadContext) -> Option<Swap> {
        SwapReader::new(&self.swaps, &self.colors, cx).read(node, bound)
    }
}

fn read_text(path: &Path, files: &dyn Files) -> Result<Arc<SourceText>, Diagnostic> {
    let name = path.to_string_lossy();
    let is_binary = || files::is_palette_file(&name) && files.read_text(path).is_err();
    if files.has(path) && (files::is_text_or_png(&name) || is_binary()) {
        let message = format!("{} is a list of colours, not a palette.json", words::path(path));
        let help = "name it inside a palette.json, as in `{\"neutral\": \"ramp.gpl\"}`";
        return Err(Diagnostic::error(Code::InvalidValue, message).in_file(path).with_help(help));
    }
    files.read_json_text(path)
}

/// A variant's name becomes part of file names, so it must work on systems that ignore case too.
fn check_variant_names(variants: &[VariantSpec], report: &mut Report) {
    let mut seen = FxHashMap::default();
    for VariantSpec { name, span, .. } in variants {
        if let Err(error) = name::check_page_image(name, "a team or variant") {
            report.push(error.at(span));
        } else if let Some(first) = seen.insert(name::folded(name), name) {
            let message =
                format!("{} and {} would be written to the same file", words::quoted(first), words::quoted(name));
            let help = "rename one: names must differ in more than case, which Windows and macOS ignore";
            report.push(Diagnostic::error(Code::Duplicate, message).at(span).with_help(help));
        }
    }
}
