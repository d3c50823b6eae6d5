//! `bakesheet learn`.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};

use super::console::{CommandOutput, Console};
use crate::colors::learn::{LearnedVariant, StrayPixel, learn};
use crate::commands::Options;
use crate::diagnostic::words;

/// Print the palette that turns a drawing into its recoloured copies
#[derive(Args)]
#[command(after_help = "Examples:
  bakesheet learn blue.png red.png green.png   The variants `red` and `green`
  bakesheet learn blue/ red/ > palette.json    From folders with the same file names")]
pub struct LearnArgs {
    /// The image to keep, or a folder of them
    base: PathBuf,
    /// The same art in other colours; each gives a variant of its name
    #[arg(required = true, value_name = "COPY")]
    copies: Vec<PathBuf>,
}

#[derive(Serialize)]
struct StrayJson<'a> {
    variant: &'a str,
    file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    frame: Option<usize>,
    x: usize,
    y: usize,
    color: String,
    expected: String,
}

impl LearnArgs {
    pub fn run(self, console: &mut Console) -> CommandOutput {
        let variants = console
            .run(&Options::default(), |run| learn(&self.base, &self.copies, &*run.files, run.progress, run.report));
        let swaps: Value = variants.iter().map(|variant| (variant.name.clone(), swap(variant))).collect();
        let palette = json!({ "variants": swaps });
        let mut strays = Vec::new();
        for variant in &variants {
            strays.extend(variant.strays.iter().map(|stray| StrayJson::new(&variant.name, stray)));
        }
        CommandOutput {
            text: if variants.is_empty() { String::new() } else { palette_text(&variants) },
            is_negative: !strays.is_empty(),
            ..CommandOutput::new(json!({ "palette": palette, "strays": strays }))
        }
    }
}

fn swap(variant: &LearnedVariant) -> Value {
    if variant.map.is_empty() { json!([]) } else { json!({ "map": variant.map.iter().cloned().collect::<Value>() }) }
}

/// A short map is one line, and a longer one has a line for each colour.
fn palette_text(variants: &[LearnedVariant]) -> String {
    const MOST_ON_A_LINE: usize = 4;
    let entry = |LearnedVariant { name, map, .. }: &LearnedVariant| {
        let pairs: Vec<String> = map.iter().map(|(from, to)| format!("\"{from}\": \"{to}\"")).collect();
        let swap = match pairs.len() {
            0 => "[]".to_owned(),
            1..=MOST_ON_A_LINE => format!("{{ \"map\": {{ {} }} }}", pairs.join(", ")),
            _ => format!("{{ \"map\": {{\n      {}\n    }} }}", pairs.join(",\n      ")),
        };
        format!("    {}: {swap}", json!(name))
    };
    format!("{{\n  \"variants\": {{\n{}\n  }}\n}}\n", variants.iter().map(entry).collect::<Vec<_>>().join(",\n"))
}

impl<'a> StrayJson<'a> {
    fn new(variant: &'a str, stray: &StrayPixel) -> Self {
        let &StrayPixel { frame, x, y, color, expected, .. } = stray;
        let file = words::slashed(&stray.file);
        Self { variant, file, frame, x, y, color: color.to_string(), expected: expected.to_string() }
    }
}
