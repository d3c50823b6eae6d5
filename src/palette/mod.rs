//! Reads `palette.json`, and the palette files that it names, into colours, teams, swaps and variants.

mod colors;
pub mod files;
mod swap;
mod swap_reader;
mod teams;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

pub use colors::{Colors, NEAR_RAMP};
pub use swap::{ColorMap, Swap, SwapFilter};
pub use swap_reader::{KEYS as SWAP_KEYS, MATCHES};

use crate::cache::key_of;
use crate::diagnostic::{Code, Diagnostic, Report, SourceText, Span, Stopped, words};
use crate::fs::Files;
use crate::limits;
use crate::raster::Rgba;
use crate::syntax::{Bindings, Fields, NameBudget, Node, PatternReader, Vars, json, name};
use files::PaletteLoader;
use swap_reader::SwapReader;

pub const KEYS: &[&str] = &["$schema", "slots", "neutral", "shared", "anchor", "vars", "teams", "swaps", "variants"];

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

impl Palette {
    /// Reads as much as it can, so that the run can go on to find other problems.
    pub fn read(path: &Path, files: &dyn Files, report: &mut Report) -> Result<Self, Stopped> {
        let root = json::parse(&report.require(read_text(path, files))?, report)?;
        let fields = Fields::new(&root, KEYS, report).ok_or(Stopped)?;
        let (mut loader, mut budget) = (PaletteLoader::beside(path, files), NameBudget::default());
        let colors = Colors::read(&fields, &mut loader, report)?;
        let mut vars = Vars::read(fields.get("vars"), &mut budget, report);
        let teams = teams::read(
            &fields,
            &colors,
            &mut PatternReader { vars: &vars, budget: &mut budget },
            &mut loader,
            report,
        )?;
        report.extend(loader.warnings);
        if let Some(var) = fields.get("vars").and_then(|vars| vars.get("team")) {
            let error = name::invalid("team", "a var", "it already stands for each team");
            report.push(error.at(&var.span).with_help("rename it"));
        }
        vars.provide("team", teams.iter().map(|team| team.name.clone()));

        let ramp = colors.ramp();
        let as_variant = |team: &Team| VariantSpec {
            name: team.name.clone(),
            span: team.span.clone(),
            swap: Swap::for_team(&ramp, &team.ramp),
        };
        let mut variants: Vec<VariantSpec> = teams.iter().map(as_variant).collect();
        let reader = PatternReader { vars: &vars, budget: &mut budget };
        let swaps = swap_reader::read(&fields, &colors, &mut variants, reader, report)?;
        check_variant_names(&variants, report);
        let team_ramps: Vec<_> = teams.iter().map(|team| &team.ramp).collect();
        let fingerprint = key_of(&(root.span.whole_text(), ramp, team_ramps));
        Ok(Self { fingerprint, colors, teams, variants, files: loader.opened, swaps })
    }

    /// A swap that a spec gives, which may name this palette's swaps, teams and variants.
    pub fn read_swap(
        &self,
        node: &Node,
        bound: &Bindings,
        reader: &mut PatternReader,
        report: &mut Report,
    ) -> Option<Swap> {
        let reader = PatternReader { vars: reader.vars, budget: reader.budget };
        SwapReader::new(&self.swaps, &self.colors, reader, report).read(node, bound)
    }
}

fn read_text(path: &Path, files: &dyn Files) -> Result<Arc<SourceText>, Diagnostic> {
    if files::is_palette_file(&path.to_string_lossy()) && files.has(path) {
        let message = format!("{} is a list of colours, not a palette.json", words::path(path));
        let help = "name it inside a palette.json, as in `{\"neutral\": \"ramp.gpl\"}`";
        return Err(Diagnostic::error(Code::InvalidValue, message).in_file(path).with_help(help));
    }
    files.read_text(path)
}

/// A variant's name becomes part of file names, so it must work on systems that ignore case too.
fn check_variant_names(variants: &[VariantSpec], report: &mut Report) {
    const WHAT: &str = "a team or variant";
    let mut seen = FxHashMap::default();
    for VariantSpec { name, span, .. } in variants {
        let folded = name::folded(name);
        let is_page =
            folded.strip_prefix("page").is_some_and(|n| !n.is_empty() && n.bytes().all(|b| b.is_ascii_digit()));
        if let Err(error) = name::check_file_name_part(name, WHAT) {
            report.push(error.at(span));
        } else if is_page {
            report.push(name::invalid(name, WHAT, "further pages are named so").at(span).with_help("rename it"));
        } else if let Some(first) = seen.insert(folded, name) {
            let message =
                format!("{} and {} would be written to the same file", words::quoted(first), words::quoted(name));
            let help = "rename one: names must differ in more than case, which Windows and macOS ignore";
            report.push(Diagnostic::error(Code::Duplicate, message).at(span).with_help(help));
        }
    }
}

/// A team, swap or variant whose key has been expanded, and whose value has not been read yet.
struct Definition<'n> {
    name: String,
    span: Span,
    node: &'n Node,
    /// The vars that the key bound.
    bound: Bindings,
}

/// Expands the keys of `teams`, `swaps` or `variants`. Stops if they give more than `limit` names.
fn read_definitions<'n>(
    node: Option<&'n Node>,
    what: &'static str,
    limit: usize,
    reader: &mut PatternReader<'_>,
    report: &mut Report,
) -> Result<Vec<Definition<'n>>, Stopped> {
    let Some(node) = node else { return Ok(Vec::new()) };
    let entries = reader.map(node, &Bindings::new(), what, report).into_entries();
    let all: Vec<_> = entries.map(|(name, span, (node, bound))| Definition { name, span, node, bound }).collect();
    if let Some(extra) = all.get(limit) {
        let total = words::number(limits::VARIANTS);
        let message = format!("this takes the palette past the limit of {total} teams and variants, or swaps");
        let help = "split the palette, or shorten its vars";
        return Err(report.stop(Diagnostic::error(Code::Limit, message).at(&extra.span).with_help(help)));
    }
    Ok(all)
}
