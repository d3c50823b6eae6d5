//! `bakesheet pack`.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use super::console::{Answer, Console, GOOD, NOTABLE, STRONG, slashed};
use super::flags::BuildFlags;
use crate::build::Summary;
use crate::commands::Options;
use crate::commands::pack::{PackedSheet, Surprises, pack};
use crate::diagnostic::{Report, words};

/// Build the sheets and write those that have changed
#[derive(Args)]
#[command(after_help = "Examples:
  bakesheet pack                          Use the nearest bakesheet.json
  bakesheet pack art/ --columns 12        Pack a plain folder of images
  bakesheet pack --deny placeholder       For a release: fail while any frame lacks art")]
pub struct PackArgs {
    /// A spec, a folder that holds bakesheet.json, or a plain folder of images
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Encode and write every output, changed or not, also over files that bakesheet did not write
    #[arg(long)]
    force: bool,
    /// Lay a stable sheet out anew, closing its holes; tile ids change
    #[arg(long)]
    compact: bool,
    #[command(flatten)]
    flags: BuildFlags,
}

#[derive(Serialize)]
struct PackJson {
    written: Vec<String>,
    unchanged: Vec<String>,
    removed: Vec<String>,
}

impl PackArgs {
    pub fn run(self, console: &Console, report: &mut Report) -> Answer {
        let options = Options { compact: self.compact, force: self.force, ..self.flags.into_options() };
        answer(&console.run(&options, report, |run| pack(&self.paths, run)))
    }
}

pub fn answer(sheets: &[PackedSheet]) -> Answer {
    let mut answer = Answer::new(PackJson {
        written: slashed(sheets.iter().flat_map(|sheet| &sheet.written)),
        unchanged: slashed(sheets.iter().flat_map(|sheet| &sheet.unchanged)),
        removed: slashed(sheets.iter().flat_map(|sheet| &sheet.removed)),
    });
    for sheet in sheets {
        answer.line(headline(&sheet.summary));
        let unchanged = format!("{} unchanged", words::count(sheet.unchanged.len(), "file"));
        answer.line(match (sheet.written.len(), sheet.unchanged.len()) {
            (0, _) => format!("  {GOOD}up to date{GOOD:#}, {unchanged}"),
            (_, 0) => format!("  {GOOD}wrote{GOOD:#} {}", file_list(&sheet.written)),
            _ => format!("  {GOOD}wrote{GOOD:#} {}; {unchanged}", file_list(&sheet.written)),
        });
        if !sheet.removed.is_empty() {
            answer.line(format!("  {NOTABLE}removed{NOTABLE:#} {}", file_list(&sheet.removed)));
        }
        let Surprises { moved, lost_art } = &sheet.surprises;
        for (label, frames) in [("moved", moved), ("placeholders replace the art of", lost_art)] {
            if !frames.is_empty() {
                let names: Vec<_> = frames.iter().map(|name| words::printable(name)).collect();
                let count = words::count(names.len(), "frame");
                answer.line(format!("  {NOTABLE}{label}{NOTABLE:#} {count}: {}", words::list(&names, 5)));
            }
        }
    }
    answer
}

pub fn headline(sheet: &Summary) -> String {
    let drawn = words::number(sheet.frames - sheet.placeholders);
    let placeholders = words::count(sheet.placeholders, "placeholder");
    let mut parts = vec![format!("{} ({drawn} drawn, {placeholders})", words::count(sheet.frames, "frame"))];
    parts.extend((sheet.anims > 0).then(|| words::count(sheet.anims, "animation")));
    parts.extend((sheet.variants > 0).then(|| words::count(sheet.variants, "recolour")));
    parts.push(match sheet.pages.as_slice() {
        [only] => format!("{only} px"),
        pages => words::count(pages.len(), "page"),
    });
    let mut text = format!("{STRONG}{}{STRONG:#}: {}", words::path(&sheet.atlas), parts.join(", "));
    if !sheet.skipped.is_empty() {
        let count_of = |(extension, count): &(String, usize)| words::count(*count, &format!(".{extension} file"));
        let kinds = words::list(&sheet.skipped.iter().map(count_of).collect::<Vec<_>>(), usize::MAX);
        text += &format!("\n  {NOTABLE}skipped{NOTABLE:#} {kinds}; export art of such a kind as PNG");
    }
    text
}

fn file_list(paths: &[PathBuf]) -> String {
    let names: Vec<String> =
        paths.iter().filter_map(|path| path.file_name()).map(|name| words::path(name.as_ref())).collect();
    format!("{}: {}", words::count(paths.len(), "file"), words::list(&names, 5))
}
