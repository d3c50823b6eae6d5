//! The flags of every command that builds a sheet.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command, value_parser};

use super::console::argument;
use crate::commands::Options;
use crate::diagnostic::LintLevel;
use crate::export::format_names;
use crate::limits::IMAGE_SIDE;
use crate::lint::LintFlags;
use crate::raster::Size;
use crate::spec::{LayoutKind, Overrides};

#[derive(Args)]
#[command(next_help_heading = "Settings (these win over the spec)")]
pub struct BuildFlags {
    /// Work only on this sheet of the spec; repeatable, and `*` is any text
    #[arg(long, value_name = "NAME", help_heading = None::<&str>)]
    sheet: Vec<String>,

    /// The output folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The outputs' base name
    #[arg(long)]
    name: Option<String>,
    /// The palette file
    #[arg(long, value_name = "FILE")]
    palette: Option<PathBuf>,
    /// The size of a cell: 16, or 16x24
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    cell: Option<Size>,
    /// The grid's width in cells
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(IMAGE_SIDE)))]
    columns: Option<u32>,
    /// How frames are arranged
    #[arg(long, value_parser = one_of(LayoutKind::NAMES))]
    layout: Option<LayoutKind>,
    /// The largest page: 4096, or 2048x1024
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_size: Option<Size>,
    /// Pixels between frames
    #[arg(long, value_name = "SIZE", value_parser = parse_gap)]
    padding: Option<Size>,
    /// Pixels around the page
    #[arg(long, value_name = "SIZE", value_parser = parse_gap)]
    margin: Option<Size>,
    /// Edge pixels to repeat around each frame
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=i64::from(IMAGE_SIDE)))]
    extrude: Option<u32>,
    /// Cut off each frame's clear border; needs the tight layout
    #[arg(long, overrides_with = "no_trim")]
    trim: bool,
    /// Keep each frame's clear border
    #[arg(long)]
    no_trim: bool,
    /// Store equal frames once
    #[arg(long, overrides_with = "no_dedupe")]
    dedupe: bool,
    /// Store every frame
    #[arg(long)]
    no_dedupe: bool,
    /// Also write files for an engine; repeatable
    #[arg(long, value_name = "FORMAT", value_delimiter = ',', value_parser = PossibleValuesParser::new(format_names()))]
    export: Vec<String>,

    /// Make a lint an error; `warnings` stands for all that would warn
    #[arg(long, value_name = "LINT", value_parser = parse_lint, help_heading = "Lints")]
    deny: Vec<String>,
    /// Silence a lint
    #[arg(long, value_name = "LINT", value_parser = parse_lint, help_heading = "Lints")]
    allow: Vec<String>,
}

impl BuildFlags {
    /// The flags that `pack` needs to write the same files, in the order given and quoted for a shell.
    /// `--deny` is not among them: it changes no file, and could only make `pack` refuse.
    pub fn as_typed(given: &ArgMatches) -> Vec<String> {
        let mut typed = Vec::new();
        for flag in Self::augment_args(Command::new("")).get_arguments() {
            let (id, long) = (flag.get_id().as_str(), flag.get_long().unwrap_or_default());
            if id == "deny" || given.value_source(id) != Some(ValueSource::CommandLine) {
                continue;
            }
            let values = given.get_raw(id).into_iter().flatten();
            for (index, value) in given.indices_of(id).into_iter().flatten().zip(values) {
                let gap = if value.as_encoded_bytes().starts_with(b"-") { '=' } else { ' ' };
                let value = flag.get_action().takes_values().then(|| format!("{gap}{}", argument(value.as_ref())));
                typed.push((index, format!("--{long}{}", value.unwrap_or_default())));
            }
        }
        typed.sort();
        typed.into_iter().map(|(_, flag)| flag).collect()
    }

    pub fn into_options(self) -> Options {
        let mut lints = LintFlags::default();
        for (names, level) in [(self.allow, LintLevel::Allow), (self.deny, LintLevel::Deny)] {
            for name in names {
                lints.set(&name, level).expect("`parse_lint` has checked it");
            }
        }
        let overrides = Overrides {
            out: self.out,
            name: self.name,
            palette: self.palette,
            cell: self.cell,
            columns: self.columns,
            max_size: self.max_size,
            layout: self.layout,
            padding: self.padding,
            margin: self.margin,
            extrude: self.extrude,
            trim: (self.trim || self.no_trim).then_some(self.trim),
            dedupe: (self.dedupe || self.no_dedupe).then_some(self.dedupe),
            exports: self.export,
        };
        Options { overrides, lints, sheets: self.sheet, compact: false, force: false }
    }
}

fn one_of<T: Copy + Send + Sync>(choices: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T> {
    let value_of = move |typed: String| choices.iter().find(|(name, _)| *name == typed).map(|&(_, value)| value);
    PossibleValuesParser::new(choices.iter().map(|&(name, _)| name))
        .try_map(move |typed| value_of(typed).ok_or("unknown"))
}

pub fn parse_size(text: &str) -> Result<Size, String> {
    parse_pair(text, 1)
}

fn parse_gap(text: &str) -> Result<Size, String> {
    parse_pair(text, 0)
}

fn parse_pair(text: &str, least: u32) -> Result<Size, String> {
    let (w, h) = text.split_once(['x', 'X']).unwrap_or((text, text));
    let side = |text: &str| text.parse().ok().filter(|side| (least..=IMAGE_SIDE).contains(side));
    let size = side(w).zip(side(h)).map(|(w, h)| Size::new(w, h));
    size.ok_or_else(|| format!("write a number from {least} to {IMAGE_SIDE}, or two as in 16x24"))
}

fn parse_lint(name: &str) -> Result<String, String> {
    let known = LintFlags::default().set(name, LintLevel::Deny);
    known.map(|()| name.to_owned()).map_err(|error| error.help().unwrap_or_default().to_owned())
}
