//! `bakesheet status`.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use super::console::{Answer, Console, GOOD, NOTABLE};
use super::flags::BuildFlags;
use super::pack::headline;
use crate::commands::status::{SheetStatus, status};
use crate::diagnostic::{Report, words};

const LINE_WIDTH: usize = 100;

/// List what is drawn, the files that are still wanted, and all lints
#[derive(Args)]
#[command(after_help = "Examples:
  bakesheet status                        What is left to draw
  bakesheet status --json                 The same, for a script")]
pub struct StatusArgs {
    /// A spec, a folder that holds bakesheet.json, or a plain folder of images
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    flags: BuildFlags,
}

#[derive(Serialize)]
struct StatusJson<'a> {
    frames: usize,
    placeholders: Vec<&'a String>,
}

impl StatusArgs {
    pub fn run(self, console: &Console, report: &mut Report) -> Answer {
        let sheets = console.run(&self.flags.into_options(), report, |run| status(&self.paths, run));
        let mut answer = Answer::new(StatusJson {
            frames: sheets.iter().map(|sheet| sheet.summary.frames).sum(),
            placeholders: sheets.iter().flat_map(|sheet| &sheet.placeholders).collect(),
        });
        for sheet in &sheets {
            describe(sheet, &mut answer);
        }
        answer
    }
}

fn describe(sheet: &SheetStatus, answer: &mut Answer) {
    answer.line(headline(&sheet.summary));
    for group in &sheet.groups {
        let style = if group.drawn == group.frames { GOOD } else { NOTABLE };
        let (drawn, all) = (words::number(group.drawn), words::number(group.frames));
        answer.line(format!("  {}: {style}{drawn} of {all} drawn{style:#}", words::printable(&group.label)));
        let column = group.wanted.iter().map(|file| file.chars().count() + 2).max().unwrap_or(1);
        for row in group.wanted.chunks((LINE_WIDTH / column).max(1)) {
            let files: String = row.iter().map(|file| format!("{:column$}", words::printable(file))).collect();
            answer.line(format!("      {}", files.trim_end()));
        }
    }
    if sheet.groups.iter().any(|group| !group.wanted.is_empty()) {
        answer.line(format!("Those files go in {}/", words::path(&sheet.source)));
    }
}
