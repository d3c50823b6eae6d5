//! `bakesheet status`.

use std::path::PathBuf;

use clap::Args;

use super::console::{Answer, Console, GOOD, NOTABLE};
use super::flags::BuildFlags;
use super::pack::headline;
use crate::commands::status::{Status, status};
use crate::diagnostic::{Report, words};

const EXAMPLES: &str = "\
Examples:
  bakesheet status                        What is left to draw
  bakesheet status --json                 The same, for a script";

const LINE_WIDTH: usize = 100;

/// List what is drawn, the files that are still wanted, and all lints
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct StatusCommand {
    /// A spec, a folder that holds bakesheet.json, or a plain folder of images
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    flags: BuildFlags,
}

impl StatusCommand {
    pub fn run(self, console: &Console, report: &mut Report) -> Answer {
        let sheets = console.run(&self.flags.into_options(), report, |run| status(&self.paths, run));
        let mut answer = Answer::default();
        answer.set("frames", sheets.iter().map(|sheet| sheet.summary.frames).sum::<usize>());
        answer.set("placeholders", sheets.iter().flat_map(|sheet| sheet.placeholders.clone()).collect::<Vec<_>>());
        sheets.iter().for_each(|sheet| describe(sheet, &mut answer));
        answer
    }
}

fn describe(sheet: &Status, answer: &mut Answer) {
    answer.line(headline(&sheet.summary));
    for task in &sheet.tasks {
        let style = if task.drawn == task.frames { GOOD } else { NOTABLE };
        let (drawn, all) = (words::number(task.drawn), words::number(task.frames));
        answer.line(format!("  {}: {style}{drawn} of {all} drawn{style:#}", words::printable(&task.label)));
        let column = task.wanted.iter().map(|file| file.chars().count() + 2).max().unwrap_or(1);
        for row in task.wanted.chunks((LINE_WIDTH / column).max(1)) {
            let files: String = row.iter().map(|file| format!("{:column$}", words::printable(file))).collect();
            answer.line(format!("      {}", files.trim_end()));
        }
    }
    if sheet.tasks.iter().any(|task| !task.wanted.is_empty()) {
        answer.line(format!("Those files go in {}/", words::path(&sheet.source)));
    }
}
