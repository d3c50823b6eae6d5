//! `palette.json` to named swaps.

mod colors;
mod ramp;
mod swap;

use std::path::{Path, PathBuf};

pub use colors::Colors;
pub use swap::{ColorMap, Swap};

use crate::diagnostic::{Diagnostic, Report, Span, Stopped, words};
use crate::limits;
use crate::pixels::Rgba;
use crate::syntax::{Budget, Fields, Node, json, name, text};

pub const KEYS: &[&str] = &["$schema", "slots", "neutral", "shared", "teams"];

#[derive(Debug, Default)]
pub struct Palette {
    pub colors: Colors,
    pub teams: Vec<Team>,
    /// Everything that can be baked to a sheet: the teams first.
    pub variants: Vec<Variant>,
    /// The files that it was read from.
    pub files: Vec<PathBuf>,
}

#[derive(Debug)]
pub struct Team {
    pub name: String,
    pub span: Span,
    /// The team's colour for each of [`Colors::ramp`].
    pub ramp: Vec<Rgba>,
}

#[derive(Clone, Debug)]
pub struct Variant {
    pub name: String,
    pub span: Span,
    pub swap: Swap,
}

impl Palette {
    /// Reads as much as it can, so that the run can go on to find other problems.
    pub fn read(path: &Path, report: &mut Report) -> Result<Self, Stopped> {
        let root = json::parse(&report.require(text::read(path))?, report)?;
        Self::from_json(&root, path, report)
    }

    pub fn from_json(root: &Node, path: &Path, report: &mut Report) -> Result<Self, Stopped> {
        let fields = Fields::new(root, KEYS, report).ok_or(Stopped)?;
        let mut palette = Self { files: vec![path.to_owned()], ..Self::default() };
        palette.colors = Colors::read(&fields, report);
        palette.teams = ramp::read_teams(&fields, &palette.colors, &mut Budget::default(), report);
        let ramp = palette.colors.ramp();
        let as_variant = |team: &Team| Variant {
            name: team.name.clone(),
            span: team.span.clone(),
            swap: Swap::for_team(ColorMap::between(&ramp, &team.ramp)),
        };
        palette.variants = palette.teams.iter().map(as_variant).collect();
        check_variant_names(&palette.variants, report)?;
        Ok(palette)
    }
}

/// A variant's name becomes part of file names, on systems that ignore case too.
fn check_variant_names(variants: &[Variant], report: &mut Report) -> Result<(), Stopped> {
    if let Some(extra) = variants.get(limits::VARIANTS) {
        return Err(report.stop(too_many_variants(&extra.span)));
    }
    let mut seen = rustc_hash::FxHashMap::default();
    for Variant { name, span, .. } in variants {
        const WHAT: &str = "a team or variant";
        let folded = name::folded(name);
        let is_page =
            folded.strip_prefix("page").is_some_and(|n| !n.is_empty() && n.bytes().all(|b| b.is_ascii_digit()));
        if let Err(error) = name::check_word(name, WHAT) {
            report.push(error.at(span));
        } else if is_page {
            report.push(name::invalid(name, WHAT, "further pages are named so").at(span).with_help("rename it"));
        } else if let Some(first) = seen.insert(folded, name) {
            let message =
                format!("{} and {} would be written to the same file", words::quoted(first), words::quoted(name));
            let help = "rename one: names must differ in more than case, which Windows and macOS ignore";
            report.push(Diagnostic::error("duplicate", message).at(span).with_help(help));
        }
    }
    Ok(())
}

fn too_many_variants(span: &Span) -> Diagnostic {
    let message = format!("there are more than the limit of {} teams and variants", words::number(limits::VARIANTS));
    Diagnostic::error("limit", message).at(span).with_help("split the palette, or shorten its vars")
}
