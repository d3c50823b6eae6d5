//! `bakesheet init` and `unpack`, which start a project from art or from an atlas.

use std::path::{Path, PathBuf};

use clap::Args;

use super::console::{CommandOutput, Console, GOOD, NOTABLE, STRONG, WrittenJson, argument, slashed};
use crate::commands::Options;
use crate::commands::init::{Draft, DraftedFrom, OldAtlas, init};
use crate::commands::unpack::unpack;
use crate::diagnostic::words;
use crate::draft::recolors::LearnArguments;
use crate::spec::SOURCE_FOLDER;
use crate::syntax::name;

/// Draft a bakesheet.json from a folder of art or from an atlas
#[derive(Args)]
#[command(after_help = "Examples:
  bakesheet init                            Draft a spec from the art here
  bakesheet init --from public/sheet.json   Take over a game's atlas")]
pub struct InitArgs {
    /// Where the spec goes; the art is in DIR/source, or else in DIR
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Take over this atlas, in any format that `unpack` reads
    #[arg(long, value_name = "ATLAS")]
    from: Option<PathBuf>,
    /// With --from: use the art in this folder, and cut none from the atlas
    #[arg(long, value_name = "ART", requires = "from")]
    source: Option<PathBuf>,
    /// Replace an existing bakesheet.json
    #[arg(long)]
    force: bool,
}

impl InitArgs {
    pub fn run(self, console: &mut Console) -> CommandOutput {
        let dir = name::tidy(&self.dir);
        let source = self.source.as_deref().map(name::tidy);
        let from = self.from.as_deref().map(|atlas| OldAtlas { path: name::tidy(atlas), source });
        let options = Options { force: self.force, ..Options::default() };
        let draft = console.run(&options, |run| init(&dir, from, run).map(Some));
        let Some(draft) = draft else { return CommandOutput::new(WrittenJson { written: Vec::new() }) };
        let mut output = CommandOutput::new(WrittenJson { written: slashed(&draft.written) });
        describe(&draft, &dir, &mut output);
        output
    }
}

fn describe(draft: &Draft, dir: &Path, output: &mut CommandOutput) {
    let (texts, art) = draft.written.split_at(draft.written.len() - draft.new_images);
    let mut files: Vec<String> = texts.iter().map(|path| words::path(path)).collect();
    if !art.is_empty() {
        files.push(format!("{} in {}", words::count(art.len(), "image"), words::path(&dir.join(SOURCE_FOLDER))));
    }
    let wrote = format!("{GOOD}wrote{GOOD:#} {}", words::list(&files, 3));
    let project = if dir.as_os_str().is_empty() { String::new() } else { format!(" {}", argument(dir)) };
    let step = |command: &str| format!("  {STRONG}bakesheet {command}{STRONG:#}");
    match &draft.from {
        DraftedFrom::Nothing => {
            output.line(format!("{wrote}: a starter project, since it found no image that it can read"));
            output.line("Next, bake it with placeholders, and list the files to draw:");
            output.line(step(&format!("pack{project}")));
            output.line(step(&format!("status{project}")));
        }
        DraftedFrom::Art { images, engine, exports, recolors } => {
            output.line(format!("{wrote} for {}", words::count(*images, "image")));
            if let Some(engine) = engine {
                output.line(format!("It has the {} export, since it found {}.", engine.export, engine.project_file));
            }
            if !exports.is_empty() {
                let exports: Vec<String> = exports.iter().map(|path| words::path(path)).collect();
                output
                    .line(format!("It packs Aseprite files in place of their exports: {}.", words::list(&exports, 3)));
            }
            output.line("Next, read it through, then:");
            output.line(step(&format!("pack{project}")));
            describe_recolors(recolors, output);
        }
        DraftedFrom::Atlas { path, other_name } => {
            let atlas = words::path(path);
            output.line(wrote);
            output.line(match other_name {
                None => format!("Its sheet reproduces {atlas}. Next, let it take that file's place:"),
                Some(name) => {
                    format!("Its sheet {NOTABLE}will differ{NOTABLE:#} from {atlas}. Next, pack it as {name}:")
                }
            });
            output.line(step(&format!("pack{project}")));
        }
    }
}

fn describe_recolors(all: &[LearnArguments], output: &mut CommandOutput) {
    const MOST_COMMANDS: usize = 12;
    if !all.is_empty() {
        output.line("Some of the art differs only in its colours. To get a palette that replaces the copies:");
    }
    for LearnArguments { base, copies } in all.iter().take(MOST_COMMANDS) {
        let paths: Vec<String> = [base].into_iter().chain(copies).map(|path| argument(path)).collect();
        let end_of_flags =
            if paths.iter().any(|path| path.trim_start_matches(['\'', '"']).starts_with('-')) { "-- " } else { "" };
        output.line(format!("  {STRONG}bakesheet learn {end_of_flags}{}{STRONG:#}", paths.join(" ")));
    }
    if all.len() > MOST_COMMANDS {
        output.line(format!("  and {}", words::count(all.len() - MOST_COMMANDS, "more set")));
    }
}

/// Write each frame of an atlas as a PNG, untrimmed and upright
///
/// Besides bakesheet's own atlases, it reads those of TexturePacker, Aseprite, Starling, libGDX, Unity, Cocos and
/// Adobe Animate. A nine-slice is written as NAME.9.png, with its guides.
#[derive(Args)]
#[command(after_help = "Examples:
  bakesheet unpack sheet.json --out source   Turn a sheet back into art
  bakesheet unpack game.atlas --out frames   The same for another packer's")]
pub struct UnpackArgs {
    /// Our atlas, or another tool's JSON, XML, .atlas, .tpsheet or .plist
    atlas: PathBuf,
    /// The folder for the frames
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Cut the frames from this team's or variant's images
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    /// Replace files that are already there; never the atlas or its images
    #[arg(long)]
    force: bool,
}

impl UnpackArgs {
    pub fn run(self, console: &mut Console) -> CommandOutput {
        let options = Options { force: self.force, ..Options::default() };
        let written = console.run(&options, |run| unpack(&self.atlas, &self.out, self.variant.as_deref(), run));
        let mut output = CommandOutput::new(WrittenJson { written: slashed(&written) });
        if !written.is_empty() {
            let (frames, out) = (words::count(written.len(), "frame"), words::path(&self.out));
            output.line(format!("{GOOD}wrote{GOOD:#} {frames} to {out}"));
        }
        output
    }
}
