//! `bakesheet diff`.

use std::path::{Path, PathBuf};

use clap::Args;
use indexmap::IndexMap;
use serde::Serialize;

use super::console::{BAD, CommandOutput, Console, GOOD, NOTABLE, QUIET, STRONG};
use super::flags::parse_size;
use crate::commands::Options;
use crate::commands::diff::{SheetsToCompare, ViewPaths, diff, worth_showing};
use crate::diagnostic::words;
use crate::diff::{Comparison, Diff, Section, SectionItem, Tone, markdown};
use crate::raster::Size;

/// Show what differs between two sheets, exactly and by frame name
#[derive(Args)]
#[command(after_help = "Examples:
  bakesheet diff                                    The written sheet against git's HEAD
  bakesheet diff --base origin/main --html d.html   A page to review a branch with
  bakesheet diff --from-source                      The art against HEAD's, with no pack
  bakesheet diff old/sheet.json sheet.json --image d.png
  bakesheet diff shipped/sprites.atlas .            A game's atlas against its sources
  bakesheet diff old.aseprite hero.aseprite")]
pub struct DiffArgs {
    /// An atlas, a PNG that stands for the atlas beside it, an art file, or a spec or a folder to build
    #[arg(requires = "new")]
    old: Option<PathBuf>,
    /// The same, after the change
    new: Option<PathBuf>,
    /// The git revision to compare with
    #[arg(long, value_name = "REV", default_value = "HEAD", conflicts_with = "old")]
    base: String,
    /// Build both sides from their sources, so that no sheet need be packed or committed
    #[arg(long, conflicts_with = "old")]
    from_source: bool,
    /// The project whose sheet to compare; repeatable [default: the nearest]
    #[arg(long, value_name = "PATH", conflicts_with = "old")]
    project: Vec<PathBuf>,
    /// Compare only this sheet of the spec; repeatable, and `*` is any text
    #[arg(long, value_name = "NAME")]
    sheet: Vec<String>,
    /// The cell size for PNGs that have no atlas [default: 16]
    #[arg(long, value_name = "SIZE", value_parser = parse_size, requires = "old")]
    cell: Option<Size>,
    /// Save a picture of each change: before, after and the pixels that differ
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
    /// Save a self-contained page with blink and swipe views
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Save pictures that fit in a comment: one of the frames, and a GIF of each changed animation
    #[arg(long, value_name = "DIR")]
    pictures: Option<PathBuf>,
    /// Print Markdown, for a pull-request comment or a job summary
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Replace a file that is not an earlier picture or page; never an input
    #[arg(long)]
    force: bool,
}

/// Each list holds names, and covers all the sheets.
#[derive(Default, Serialize)]
struct DiffJson<'a> {
    added: Vec<&'a String>,
    removed: Vec<&'a String>,
    moved: Vec<&'a String>,
    changed: Vec<ChangedFrameJson<'a>>,
    pivots: Vec<&'a String>,
    geometry: Vec<&'a String>,
    anims: Vec<&'a String>,
    autotiles: Vec<&'a String>,
    variants: Vec<&'a String>,
    companions: Vec<&'a String>,
    pages: Vec<&'a String>,
    settings: Vec<&'a String>,
    /// The same for each of the `sheets` of a spec.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    sheets: IndexMap<&'a str, Self>,
}

#[derive(Serialize)]
struct ChangedFrameJson<'a> {
    name: &'a str,
    pixels: u64,
}

impl DiffArgs {
    pub fn run(self, console: &mut Console) -> CommandOutput {
        let sides = match (&self.old, &self.new) {
            (Some(old), Some(new)) => SheetsToCompare::Files { old, new, cell: self.cell },
            _ if self.from_source => SheetsToCompare::Sources { projects: &self.project, base: &self.base },
            _ => SheetsToCompare::Git { projects: &self.project, base: &self.base },
        };
        let views =
            ViewPaths { image: self.image.as_deref(), html: self.html.as_deref(), pictures: self.pictures.as_deref() };
        let options = Options { force: self.force, sheets: self.sheet.clone(), ..Options::default() };
        let sheets = console.run(&options, |run| diff(&sides, views, run));
        let is_negative = sheets.iter().any(|sheet| !sheet.diff.is_empty());
        let mut output = CommandOutput { is_negative, ..CommandOutput::new(json(&sheets)) };
        let shown = worth_showing(&sheets);
        let left_out = sheets.len() - shown.len();
        let the_rest = (left_out > 0).then(|| format!("No difference in {}.", words::count(left_out, "sheet")));
        if self.markdown {
            output.text = markdown(shown);
            output.text.extend(the_rest.map(|line| format!("\n{line}\n")));
            return output;
        }
        for sheet in shown {
            output.line(format!("{STRONG}{}{STRONG:#}: {}", words::printable(&sheet.title), sheet.diff.headline()));
            describe(&sheet.diff, &mut output);
        }
        if let Some(line) = the_rest {
            output.line(line);
        }
        if console.report.error_count() == 0 {
            describe_saved(views.image.into_iter().chain(views.html).chain(views.pictures), &mut output);
        }
        output
    }
}

pub fn describe_saved<'a>(paths: impl Iterator<Item = &'a Path>, output: &mut CommandOutput) {
    let paths: Vec<String> = paths.map(words::path).collect();
    if !paths.is_empty() {
        output.labelled(QUIET, "saved", &paths.join(", "));
    }
}

fn json<'a>(sheets: &'a [Comparison<'_>]) -> DiffJson<'a> {
    let mut json = DiffJson::default();
    for Comparison { diff, sheet, .. } in sheets {
        json.add(diff);
        if let Some(name) = sheet {
            json.sheets.entry(name).or_default().add(diff);
        }
    }
    json
}

impl<'a> DiffJson<'a> {
    fn add(&mut self, diff: &'a Diff) {
        self.added.extend(&diff.added);
        self.removed.extend(&diff.removed);
        self.moved.extend(&diff.moved);
        let changed =
            diff.changed.iter().map(|frame| ChangedFrameJson { name: &frame.name, pixels: frame.pixels_by_corner });
        self.changed.extend(changed);
        self.pivots.extend(diff.pivots.iter().map(|change| &change.name));
        self.geometry.extend(diff.geometry.iter().map(|change| &change.name));
        self.anims.extend(diff.anims.iter().map(|change| &change.name));
        self.autotiles.extend(diff.autotiles.iter().map(|change| &change.name));
        self.variants.extend(diff.variants.iter().map(|variant| &variant.change.name));
        self.companions.extend(diff.companions.iter().map(|companion| &companion.change.name));
        self.pages.extend(diff.pages.iter().map(|change| &change.image));
        self.settings.extend(diff.settings.iter().map(|change| &change.name));
    }
}

pub fn describe(diff: &Diff, output: &mut CommandOutput) {
    const MOST_ITEMS: usize = 12;
    for Section { label, tone, items, .. } in diff.sections() {
        let style = match tone {
            Tone::Added => GOOD,
            Tone::Removed => BAD,
            Tone::Changed => NOTABLE,
            Tone::Aside => QUIET,
        };
        let text_of = |SectionItem { name, detail }: &SectionItem<'_>| match detail {
            Some(detail) => format!("{}: {}", words::printable(name), words::printable(detail)),
            None => words::printable(name).into_owned(),
        };
        let mut shown: Vec<String> = items.iter().take(MOST_ITEMS).map(text_of).collect();
        if items.len() > MOST_ITEMS {
            shown.push(format!("and {} more", words::number(items.len() - MOST_ITEMS)));
        }
        let separator = if items[0].detail.is_some() { "\n             " } else { ", " };
        output.labelled(style, label, &shown.join(separator));
    }
}
