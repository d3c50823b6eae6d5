//! `bakesheet git-setup`, and the hidden command by which git then calls bakesheet.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use serde_json::json;

use super::console::{BAD, CommandOutput, Console, GOOD, NOTABLE, QUIET, STRONG, argument, slashed};
use crate::commands::Options;
use crate::commands::git::{self, Merged, Repacked};
use crate::diagnostic::words;
use crate::merge::Versions;

/// Make this clone merge sheets by packing them, and name frames in `git diff`
#[derive(Args)]
#[command(after_help = "Examples:
  bakesheet git-setup                     Once in each clone
  bakesheet git-setup --remove            Undo it")]
pub struct GitSetupArgs {
    /// A spec, or a folder that holds bakesheet.json
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Undo it, for every project of the clone
    #[arg(long)]
    remove: bool,
}

impl GitSetupArgs {
    pub fn run(self, console: &mut Console) -> CommandOutput {
        if self.remove {
            let path = self.paths.first().map(PathBuf::as_path);
            let removed = console.run(&Options::default(), |run| git::remove(path, run).map(Some));
            let mut output = CommandOutput::new(json!({ "projects": [] }));
            match removed {
                Some(true) => {
                    output.line(format!("{GOOD}removed{GOOD:#} bakesheet's hooks and drivers from this clone"))
                }
                Some(false) => output.line("this clone is not set up"),
                None => {}
            }
            return output;
        }
        let installed = console.run(&Options::default(), |run| git::install(&self.paths, run));
        let mut output = CommandOutput::new(json!({ "projects": slashed(&installed.specs) }));
        for spec in &installed.specs {
            let spec = words::path(spec);
            output.line(format!(
                "{STRONG}{spec}{STRONG:#}: git now packs its sheets in a merge, and names frames in a diff"
            ));
        }
        for hook in &installed.shared_hooks {
            output.labelled(QUIET, "added to", &format!("your hook {}, which still runs", words::path(hook)));
        }
        for attribute in &installed.kept_attributes {
            output.labelled(NOTABLE, "kept", &format!("your own driver for {}", words::printable(attribute)));
        }
        output
    }
}

/// What git asks for, once the clone is set up
#[derive(Subcommand)]
pub enum GitCall {
    Hook { name: String, arguments: Vec<String> },
    Merge { base: String, ours: String, theirs: String, marker_size: String, path: String },
    Text { file: PathBuf },
}

impl GitCall {
    pub fn run(self, console: &mut Console) -> CommandOutput {
        match self {
            Self::Hook { name, arguments } => {
                let repacked = console.run(&Options::default(), |run| git::hook(&name, &arguments, run));
                repacked.map(tell_of_pack).unwrap_or_default()
            }
            Self::Merge { base, ours, theirs, marker_size, path } => {
                let files = Versions { base: &*base, ours: &*ours, theirs: &*theirs };
                let Merged { is_clean, note } =
                    console.report.take(git::merge(&files, &marker_size, &path)).unwrap_or_default();
                // `git merge-tree` has its result on stdout.
                if let Some(note) = note {
                    console.tell(&format!("bakesheet: {note}"));
                }
                CommandOutput { is_negative: !is_clean, ..CommandOutput::default() }
            }
            Self::Text { file } => CommandOutput { text: git::describe(&file), ..CommandOutput::default() },
        }
    }
}

fn tell_of_pack(repacked: Repacked) -> CommandOutput {
    let mut output = CommandOutput::default();
    match repacked {
        Repacked::Done { mut sheets, held } => {
            output.line(format!("bakesheet: {GOOD}packed{GOOD:#} the merged art into this commit"));
            sheets.retain(|sheet| !sheet.written.is_empty() || !sheet.removed.is_empty());
            output.text += &super::pack::output(&sheets).text;
            if !held.is_empty() {
                let files: Vec<String> = held.iter().map(|path| words::path(Path::new(path))).collect();
                let files = words::list(&files, 5);
                output.line(format!("  {NOTABLE}kept{NOTABLE:#} your uncommitted {files}; run `bakesheet pack`"));
            }
        }
        Repacked::Failed { specs } => {
            let specs: String = specs.iter().map(|spec| format!(" {}", argument(spec))).collect();
            output.line(format!(
                "bakesheet: {BAD}could not pack{BAD:#} this commit. Correct the error, run `bakesheet pack{specs}`, and commit."
            ));
        }
    }
    output
}
