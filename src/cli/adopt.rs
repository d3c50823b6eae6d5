//! `bakesheet adopt`.

use std::path::PathBuf;

use clap::Args;

use super::console::{CommandOutput, Console, GOOD, QUIET};
use super::flags::BuildFlags;
use crate::commands::Options;
use crate::commands::adopt::adopt;
use crate::diagnostic::words;

/// Save the frames that were painted on a sheet as art, and pack
#[derive(Args)]
#[command(after_help = "Examples:
  bakesheet adopt                         Take every frame that was painted on
  bakesheet adopt --frame 'wall_*'        Take only these, if the art has changed too")]
pub struct AdoptArgs {
    /// A spec, a folder that holds bakesheet.json, or a plain folder of images
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Take only this frame; repeatable, and `*` is any text
    #[arg(long, value_name = "NAME")]
    frame: Vec<String>,
    /// Drop the paint that is not taken, and replace other outputs that someone changed
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    flags: BuildFlags,
}

impl AdoptArgs {
    pub fn run(self, console: &mut Console) -> CommandOutput {
        let options = Options { force: self.force, ..self.flags.into_options() };
        let adopted = console.run(&options, |run| adopt(&self.paths, &self.frame, &mut |_| Ok(()), run));
        let mut output = super::pack::output(&adopted.sheets);
        output.json["adopted"] = adopted.frames.clone().into();
        if !adopted.frames.is_empty() {
            let saved: Vec<String> = adopted.saved.iter().map(|path| words::path(path)).collect();
            let frames = words::count(adopted.frames.len(), "frame");
            output.line(format!("  {GOOD}adopted{GOOD:#} {frames}, saved as {}", words::list(&saved, 5)));
        } else if !adopted.sheets.is_empty() {
            output.line(format!("  {QUIET}no frame was painted on{QUIET:#}"));
        }
        output
    }
}
