//! `bakesheet colors`.

use std::path::PathBuf;

use anstyle::{RgbColor, Style};
use clap::Args;
use serde::Serialize;

use super::console::{CommandOutput, Console, STRONG};
use super::diff::describe_saved;
use crate::colors::{ArtColors, ColorUse, Ramp};
use crate::commands::Options;
use crate::commands::colors::colors;
use crate::diagnostic::{Lint, LintLevel, words};
use crate::lint::LintFlags;
use crate::raster::Rgba;

const SWATCHES_ON_A_LINE: usize = 8;
const MOST_OTHERS: usize = 32;

/// List the art's colours, grouped into likely ramps
#[derive(Args)]
#[command(after_help = "Examples:
  bakesheet colors                      The ramps, and lines to paste into palette.json
  bakesheet colors --image colors.png   Also a picture of where each ramp lies
  bakesheet colors art/                 For a plain folder of images")]
pub struct ColorsArgs {
    /// A spec, its folder, or a plain folder of images [default: the nearest spec]
    path: Option<PathBuf>,
    /// Look only at this sheet of the spec; repeatable, and `*` is any text
    #[arg(long, value_name = "NAME")]
    sheet: Vec<String>,
    /// Save a picture of each ramp, and of where it lies in the art
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
    /// Replace a file that is not an earlier picture of colours; never an input
    #[arg(long)]
    force: bool,
}

#[derive(Serialize)]
struct ColorsJson<'a> {
    colors: Vec<ColorJson>,
    ramps: Vec<RampJson<'a>>,
}

#[derive(Serialize)]
struct ColorJson {
    color: String,
    pixels: u64,
    frames: usize,
}

#[derive(Serialize)]
struct RampJson<'a> {
    name: &'a str,
    colors: Vec<String>,
    pixels: u64,
    frames: usize,
}

impl ColorsArgs {
    pub fn run(self, console: &mut Console) -> CommandOutput {
        // Lints are for the commands that judge a sheet.
        let levels = Lint::ALL.iter().map(|&(_, lint, _)| (lint, LintLevel::Allow)).collect();
        let lints = LintFlags { levels, ..LintFlags::default() };
        let options = Options { lints, sheets: self.sheet, force: self.force, ..Options::default() };
        let image = self.image.as_deref();
        let found = console.run(&options, |run| colors(self.path.as_deref(), image, run).map(Some));
        let mut output = CommandOutput::new(json(found.as_ref().unwrap_or(&ArtColors::default())));
        if let Some(found) = &found {
            describe(found, &mut output);
            describe_saved(image.into_iter(), &mut output);
        }
        output
    }
}

fn json(found: &ArtColors) -> ColorsJson<'_> {
    let color = |used: &ColorUse| ColorJson { color: used.color.to_string(), pixels: used.pixels, frames: used.frames };
    let ramps = found.ramps.iter().map(|ramp| RampJson {
        name: &ramp.name,
        colors: ramp.colors.iter().map(Rgba::to_string).collect(),
        pixels: ramp.pixels,
        frames: ramp.frames.len(),
    });
    ColorsJson { colors: found.colors.iter().map(color).collect(), ramps: ramps.collect() }
}

fn describe(found: &ArtColors, output: &mut CommandOutput) {
    output.line(found.headline());
    for ramp in &found.ramps {
        output.line(format!("{STRONG}{}{STRONG:#}: {}", ramp.name, words::printable(&ramp.usage())));
        show_swatches(&ramp.colors, output);
    }
    if !found.others.is_empty() {
        output.line(format!("{STRONG}in no ramp{STRONG:#}: {}", words::count(found.others.len(), "colour")));
        show_swatches(&found.others[..found.others.len().min(MOST_OTHERS)], output);
    }
    if found.others.len() > MOST_OTHERS {
        output.line(format!("  and {} more, which `--json` lists", words::number(found.others.len() - MOST_OTHERS)));
    }
    if !found.ramps.is_empty() {
        let lines: Vec<String> = found.ramps.iter().map(palette_line).collect();
        output.line(format!("\nFor palette.json:\n  \"ramps\": {{\n{}\n  }}", lines.join(",\n")));
    }
}

fn show_swatches(colors: &[Rgba], output: &mut CommandOutput) {
    let swatch = |color: &Rgba| {
        let [red, green, blue] = color.rgb();
        let style = Style::new().bg_color(Some(RgbColor(red, green, blue).into()));
        format!(" {style}  {style:#} {color}")
    };
    for line in colors.chunks(SWATCHES_ON_A_LINE) {
        output.line(format!(" {}", line.iter().map(swatch).collect::<String>()));
    }
}

fn palette_line(ramp: &Ramp) -> String {
    let colors: Vec<String> = ramp.colors.iter().map(|color| format!("\"{color}\"")).collect();
    format!("    \"{}\": [{}]", ramp.name, colors.join(", "))
}
