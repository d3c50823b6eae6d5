//! `bakesheet diff`.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::console::{Answer, BAD, Console, GOOD, NOTABLE, QUIET, STRONG};
use super::flags::parse_size;
use crate::commands::Options;
use crate::commands::diff::{Saved, Sides, diff};
use crate::diagnostic::{Report, words};
use crate::diff::{Comparison, Diff, Item, Section, Tone, markdown};
use crate::raster::Size;

const EXAMPLES: &str = "\
Examples:
  bakesheet diff                                    The written sheet against git's HEAD
  bakesheet diff --base origin/main --html d.html   A page to review a branch with
  bakesheet diff old/sheet.json sheet.json --image d.png";

/// Show what differs between two sheets, exactly and by frame name
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct DiffCommand {
    /// An atlas, or a PNG that stands for the atlas beside it
    #[arg(requires = "new")]
    old: Option<PathBuf>,
    /// The same, after the change
    new: Option<PathBuf>,
    /// The git revision to compare the written sheet with
    #[arg(long, value_name = "REV", default_value = "HEAD", conflicts_with = "old")]
    base: String,
    /// The project whose sheet to compare; repeatable [default: the nearest]
    #[arg(long, value_name = "PATH", conflicts_with = "old")]
    project: Vec<PathBuf>,
    /// The cell size for PNGs that have no atlas [default: 16]
    #[arg(long, value_name = "SIZE", value_parser = parse_size, requires = "old")]
    cell: Option<Size>,
    /// Save a picture of each change: before, after and the pixels that differ
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
    /// Save a self-contained page with blink and swipe views
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print Markdown, for a pull-request comment or a job summary
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Replace a file that is not an earlier picture or page; never an input
    #[arg(long)]
    force: bool,
}

impl DiffCommand {
    pub fn run(self, console: &Console, report: &mut Report) -> Answer {
        let sides = match (&self.old, &self.new) {
            (Some(old), Some(new)) => Sides::Files { old, new, cell: self.cell },
            _ => Sides::Git { projects: &self.project, base: &self.base },
        };
        let saved = Saved { image: self.image.as_deref(), html: self.html.as_deref() };
        let sheets =
            console.run(&Options { force: self.force, ..Options::default() }, report, |run| diff(&sides, saved, run));
        let mut answer = Answer { is_negative: sheets.iter().any(|sheet| !sheet.diff.is_empty()), ..Answer::default() };
        set_json(&sheets, &mut answer);
        if self.markdown {
            answer.text = markdown(&sheets);
            return answer;
        }
        for sheet in &sheets {
            answer.line(format!("{STRONG}{}{STRONG:#}: {}", words::printable(&sheet.title), sheet.diff.headline()));
            describe(&sheet.diff, &mut answer);
        }
        if report.error_count() == 0 {
            describe_saved(saved.image.into_iter().chain(saved.html), &mut answer);
        }
        answer
    }
}

pub fn describe_saved<'a>(paths: impl Iterator<Item = &'a Path>, answer: &mut Answer) {
    let paths: Vec<String> = paths.map(words::path).collect();
    if !paths.is_empty() {
        answer.line(format!("  {QUIET}{:<10}{QUIET:#} {}", "saved", paths.join(", ")));
    }
}

fn set_json(sheets: &[Comparison<'_>], answer: &mut Answer) {
    let mut set = |key: &str, list: &dyn Fn(&Diff) -> Vec<serde_json::Value>| {
        answer.set(key, sheets.iter().flat_map(|sheet| list(&sheet.diff)).collect::<Vec<_>>());
    };
    set("added", &|diff| diff.added.iter().map(|name| json!(name)).collect());
    set("removed", &|diff| diff.removed.iter().map(|name| json!(name)).collect());
    set("moved", &|diff| diff.moved.iter().map(|name| json!(name)).collect());
    set("changed", &|diff| {
        diff.repainted.iter().map(|frame| json!({"name": frame.name, "pixels": frame.pixels})).collect()
    });
    set("pivots", &|diff| diff.pivots.iter().map(|change| json!(change.name)).collect());
    set("anims", &|diff| diff.anims.iter().map(|change| json!(change.name)).collect());
    set("autotiles", &|diff| diff.autotiles.iter().map(|change| json!(change.name)).collect());
    set("variants", &|diff| diff.variants.iter().map(|variant| json!(variant.change.name)).collect());
}

pub fn describe(diff: &Diff, answer: &mut Answer) {
    const MOST_ITEMS: usize = 12;
    for Section { label, tone, items } in diff.sections() {
        let style = match tone {
            Tone::Added => GOOD,
            Tone::Removed => BAD,
            Tone::Changed => NOTABLE,
            Tone::Aside => QUIET,
        };
        let shown = items.iter().take(MOST_ITEMS).map(|Item { name, detail }| {
            words::printable(&detail.as_ref().map_or_else(|| (*name).to_owned(), |detail| format!("{name}: {detail}")))
                .into_owned()
        });
        let more = (items.len() > MOST_ITEMS).then(|| format!("and {} more", words::number(items.len() - MOST_ITEMS)));
        let separator = if items[0].detail.is_some() { "\n             " } else { ", " };
        answer.line(format!("  {style}{label:<10}{style:#} {}", shown.chain(more).collect::<Vec<_>>().join(separator)));
    }
}
