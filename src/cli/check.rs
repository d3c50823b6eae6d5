//! `bakesheet check`.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use super::console::{Answer, BAD, Console, GOOD, argument, slashed};
use super::flags::BuildFlags;
use super::pack::headline;
use crate::commands::Options;
use crate::commands::check::{StaleFile, Staleness};
use crate::commands::diff::stale::{ExplainedSheet, check_and_explain};
use crate::diagnostic::{Code, Diagnostic, Report, words};

/// Build the sheets, write nothing, and name each file that is out of date
#[derive(Args)]
#[command(after_help = "Examples:
  bakesheet check                         Exit 1 if `pack` would change a file
  bakesheet check --deny warnings         Fail on any lint as well
  bakesheet check --report report/        Also save what differs, for a reviewer")]
pub struct CheckArgs {
    /// A spec, a folder that holds bakesheet.json, or a plain folder of images
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Save a picture, a page and Markdown of what differs in each stale sheet
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Let the report replace files that are not an earlier report; never an input
    #[arg(long, requires = "report")]
    force: bool,
    #[command(flatten)]
    flags: BuildFlags,
}

#[derive(Serialize)]
struct CheckJson {
    stale: Vec<String>,
}

impl CheckArgs {
    pub fn run(self, console: &Console, report: &mut Report) -> Answer {
        let options = Options { force: self.force, ..self.flags.into_options() };
        let sheets = console.run(&options, report, |run| check_and_explain(&self.paths, self.report.as_deref(), run));
        let stale = slashed(sheets.iter().flat_map(|sheet| &sheet.checked.stale).map(|file| &file.path));
        let mut answer = Answer { is_negative: !stale.is_empty(), ..Answer::new(CheckJson { stale }) };
        for sheet in &sheets {
            describe(sheet, &mut answer);
        }
        if answer.is_negative {
            let paths: String = self.paths.iter().map(|path| format!(" {}", argument(path))).collect();
            answer.line(format!("Run `bakesheet pack{paths}` to bring the files up to date."));
            let foreign: Vec<String> =
                sheets.iter().flat_map(|sheet| &sheet.checked.foreign).map(|path| words::path(path)).collect();
            if !foreign.is_empty() {
                let files = words::list(&foreign, usize::MAX);
                answer.line(format!("It will need `--force` to replace {files}, which bakesheet did not write."));
            }
        }
        answer
    }
}

fn describe(ExplainedSheet { checked: sheet, diff, saved }: &ExplainedSheet, answer: &mut Answer) {
    answer.line(headline(&sheet.summary));
    if sheet.stale.is_empty() {
        answer.line(format!("  {GOOD}up to date{GOOD:#}"));
    }
    for StaleFile { path, staleness } in &sheet.stale {
        let state = match staleness {
            Staleness::Missing => "missing",
            Staleness::Differs => "stale",
            Staleness::LeftOver => "left over",
        };
        answer.labelled(BAD, state, &words::path(path));
        let annotation = Diagnostic::error(Code::Stale, format!("{} is {state}", words::path(path))).in_file(path);
        let force = if sheet.foreign.contains(path) { " --force" } else { "" };
        answer.annotations.push(annotation.with_help(format!("run `bakesheet pack{force}`, and commit the result")));
    }
    if let Some(diff) = diff {
        super::diff::describe(diff, answer);
    }
    super::diff::describe_saved(saved.iter().map(PathBuf::as_path), answer);
}
