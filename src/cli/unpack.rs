//! `bakesheet unpack`.

use std::path::PathBuf;

use clap::Args;

use super::console::{Answer, Console, GOOD, WrittenJson, slashed};
use crate::commands::Options;
use crate::commands::unpack::unpack;
use crate::diagnostic::{Report, words};

/// Write each frame of an atlas as a PNG, untrimmed and upright
///
/// Besides bakesheet's own atlases, it reads those of TexturePacker, Aseprite, Starling and libGDX.
#[derive(Args)]
#[command(after_help = "Examples:
  bakesheet unpack sheet.json --out source   Turn a sheet back into art
  bakesheet unpack game.atlas --out frames   The same for another packer's")]
pub struct UnpackArgs {
    /// Our atlas, TexturePacker or Aseprite JSON, Starling XML, or a libGDX .atlas
    atlas: PathBuf,
    /// The folder for the frames
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Replace files that are already there; never the atlas or its images
    #[arg(long)]
    force: bool,
}

impl UnpackArgs {
    pub fn run(self, console: &Console, report: &mut Report) -> Answer {
        let options = Options { force: self.force, ..Options::default() };
        let written = console.run(&options, report, |run| unpack(&self.atlas, &self.out, run));
        let mut answer = Answer::new(WrittenJson { written: slashed(&written) });
        if !written.is_empty() {
            let (frames, out) = (words::count(written.len(), "frame"), words::path(&self.out));
            answer.line(format!("{GOOD}wrote{GOOD:#} {frames} to {out}"));
        }
        answer
    }
}
