//! `bakesheet learn`.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};

use super::console::{CommandOutput, Console, GOOD, STRONG, argument, slashed};
use crate::colors::learn::{LearnedVariant, StrayPixel, learn};
use crate::commands::Options;
use crate::commands::learn::{Saved, save};
use crate::diagnostic::words;

/// Print the palette that turns a drawing into its recoloured copies
#[derive(Args)]
#[command(after_help = "Examples:
  bakesheet learn blue.png red.png green.png   The variants `red` and `green`
  bakesheet learn blue/ red/ --write           Let `pack` make red/ from blue/")]
pub struct LearnArgs {
    /// The image to keep, or a folder of them
    base: PathBuf,
    /// The same art in other colours; each gives a variant of its name
    #[arg(required = true, value_name = "COPY")]
    copies: Vec<PathBuf>,
    /// Save the palette, and a spec that makes the copies where they are now
    #[arg(long)]
    write: bool,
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
        let (variants, saved) = console.run(&Options::default(), |run| {
            let mut variants = learn(&self.base, &self.copies, &*run.files, run.progress, run.report)?;
            let is_exact = variants.iter().all(|variant| variant.strays.is_empty());
            let saved = (self.write && is_exact).then(|| save(&self.base, &mut variants, run)).transpose()?;
            Ok((variants, saved))
        });
        let swaps: Value = variants.iter().map(|variant| (variant.name.clone(), swap(variant))).collect();
        let palette = json!({ "variants": swaps });
        let mut strays = Vec::new();
        for variant in &variants {
            strays.extend(variant.strays.iter().map(|stray| StrayJson::new(&variant.name, stray)));
        }
        let mut output = CommandOutput::new(json!({ "palette": palette, "strays": strays }));
        output.is_negative = !strays.is_empty();
        if self.write {
            output.json["written"] = json!(saved.as_ref().map_or(Vec::new(), |saved| slashed(&saved.written)));
        }
        match &saved {
            Some(saved) => describe(saved, &variants, &mut output),
            None if variants.is_empty() => {}
            None if self.write => output.line("Nothing was written, since a copy would change."),
            None => output.text = palette_text(&variants),
        }
        output
    }
}

fn swap(variant: &LearnedVariant) -> Value {
    if variant.map.is_empty() { json!([]) } else { json!({ "map": variant.map.iter().cloned().collect::<Value>() }) }
}

fn palette_text(variants: &[LearnedVariant]) -> String {
    let entry = |variant: &LearnedVariant| {
        format!("    {}: {}", json!(variant.name), variant.swap_text().replace('\n', "\n    "))
    };
    format!("{{\n  \"variants\": {{\n{}\n  }}\n}}\n", variants.iter().map(entry).collect::<Vec<_>>().join(",\n"))
}

fn describe(saved: &Saved, variants: &[LearnedVariant], output: &mut CommandOutput) {
    let written: Vec<String> = saved.written.iter().map(|path| words::path(path)).collect();
    if !written.is_empty() {
        output.line(format!("{GOOD}wrote{GOOD:#} {}", words::list(&written, 4)));
    }
    let drawings = words::count(variants[0].images.len(), "drawing");
    let copies = words::count(variants.iter().map(|variant| variant.images.len()).sum(), "recoloured file");
    let spec = saved.second_spec.as_ref().map(|path| format!(" {}", argument(path))).unwrap_or_default();
    output.line(format!(
        "{STRONG}bakesheet pack{spec}{STRONG:#} now makes {copies} from {drawings}, with the same pixels."
    ));
    if saved.second_spec.is_some() {
        output.line("That is a spec of its own, so that your sheets stay as they are. Pack it first, by itself.");
    }
    for (old, new) in &saved.renamed {
        output.line(format!("The palette has another {}, so this one is {}.", words::quoted(old), words::quoted(new)));
    }
    if saved.has_listed_variants {
        output.line("The spec's `variants` now lists what your sheets had. Add a name there to bake it too.");
    }
}

impl<'a> StrayJson<'a> {
    fn new(variant: &'a str, stray: &StrayPixel) -> Self {
        let &StrayPixel { frame, x, y, color, expected, .. } = stray;
        let file = words::slashed(&stray.file);
        Self { variant, file, frame, x, y, color: color.to_string(), expected: expected.to_string() }
    }
}
