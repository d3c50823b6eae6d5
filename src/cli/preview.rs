//! `bakesheet preview`.

use std::path::PathBuf;

use clap::Args;

use super::console::{Answer, Console};
use super::flags::BuildFlags;
use super::pack::headline;
use crate::commands::Options;
use crate::commands::preview::preview;
use crate::diagnostic::{Report, words};

const EXAMPLES: &str = "\
Examples:
  bakesheet preview --html preview.html   One page to open in a browser, or to send to someone
  bakesheet watch --serve                 The same page, updated on every save";

/// Save a page that shows the sheet, plays its animations and tiles its maps
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct PreviewCommand {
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

impl PreviewCommand {
    pub fn run(self, console: &Console, report: &mut Report) -> Answer {
        let options = Options { force: self.force, ..self.flags.into_options() };
        let summary = console.run(&options, report, |run| preview(self.path.as_deref(), &self.html, run).map(Some));
        let mut answer = Answer::default();
        answer.set_paths("written", summary.iter().map(|_| &self.html));
        if let Some(summary) = summary {
            answer.line(headline(&summary));
            answer.line(format!("Saved the preview as {}", words::path(&self.html)));
        }
        answer
    }
}
