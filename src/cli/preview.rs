//! `bakesheet preview`.

use std::path::PathBuf;

use clap::Args;

use super::console::{Answer, Console, WrittenJson, slashed};
use super::flags::BuildFlags;
use super::pack::headline;
use crate::commands::Options;
use crate::commands::preview::preview;
use crate::diagnostic::{Report, words};

/// Save a page that shows the sheet, plays its animations and tiles its maps
#[derive(Args)]
#[command(after_help = "Examples:
  bakesheet preview --html preview.html   One page to open in a browser, or to send to someone
  bakesheet watch --serve                 The same page, updated on every save")]
pub struct PreviewArgs {
    /// A spec, a folder that holds bakesheet.json, or a plain folder of images
    path: Option<PathBuf>,
    /// Where to save the page
    #[arg(long, value_name = "FILE")]
    html: PathBuf,
    /// Replace a file that is not an earlier preview; never an input
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    flags: BuildFlags,
}

impl PreviewArgs {
    pub fn run(self, console: &Console, report: &mut Report) -> Answer {
        let options = Options { force: self.force, ..self.flags.into_options() };
        let summary = console.run(&options, report, |run| preview(self.path.as_deref(), &self.html, run).map(Some));
        let Some(summary) = summary else { return Answer::new(WrittenJson { written: Vec::new() }) };
        let mut answer = Answer::new(WrittenJson { written: slashed([&self.html]) });
        answer.line(headline(&summary));
        answer.line(format!("Saved the preview as {}", words::path(&self.html)));
        answer
    }
}
