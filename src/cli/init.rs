//! `bakesheet init`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::console::{Answer, Console, GOOD, NOTABLE, STRONG, argument};
use crate::commands::Options;
use crate::commands::init::{Basis, Drafted, init};
use crate::diagnostic::{Report, words};
use crate::syntax::name;

const EXAMPLES: &str = "\
Examples:
  bakesheet init                            Draft a spec from the art here
  bakesheet init --from public/sheet.json   Reproduce a game's flat atlas";

/// Draft a bakesheet.json from a folder of art or from a flat atlas
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Init {
    /// Where the spec goes; the art is in DIR/source, or else in DIR
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Reproduce this flat atlas: its places, animations and tile maps
    #[arg(long, value_name = "ATLAS")]
    from: Option<PathBuf>,
    /// Replace an existing bakesheet.json
    #[arg(long)]
    force: bool,
}

impl Init {
    pub fn run(self, console: &Console, report: &mut Report) -> Answer {
        let (dir, from) = (name::tidy(&self.dir), self.from.as_deref());
        let drafted = console
            .run(&Options { force: self.force, ..Options::default() }, report, |run| init(&dir, from, run).map(Some));
        let mut answer = Answer::default();
        answer.set_paths("written", drafted.iter().flat_map(|drafted| &drafted.written));
        drafted.iter().for_each(|drafted| describe(drafted, &dir, &mut answer));
        answer
    }
}

fn describe(drafted: &Drafted, dir: &Path, answer: &mut Answer) {
    let files: Vec<String> = drafted.written.iter().map(|path| words::path(path)).collect();
    let wrote = format!("{GOOD}wrote{GOOD:#} {}", words::list(&files, 2));
    let project = if dir.as_os_str().is_empty() { String::new() } else { format!(" {}", argument(dir)) };
    let step = |command: &str| format!("  {STRONG}bakesheet {command}{STRONG:#}");
    match &drafted.basis {
        Basis::Nothing => {
            answer.line(format!("{wrote}: a starter project, since there is no art yet"));
            answer.line("Next, bake it with placeholders, and list the files to draw:");
            answer.line(step(&format!("pack{project}")));
            answer.line(step(&format!("status{project}")));
        }
        Basis::Art { images } => {
            answer.line(format!("{wrote} for {}", words::count(*images, "image")));
            answer.line("Next, read it through, then:");
            answer.line(step(&format!("pack{project}")));
        }
        Basis::Atlas { path, is_exact } => {
            answer.line(match is_exact {
                true => format!("{wrote}, which reproduces {}", words::path(path)),
                false => format!("{wrote}; its sheet {NOTABLE}will differ{NOTABLE:#} from {}", words::path(path)),
            });
            answer.line("Next, unpack the art, and pack it:");
            answer.line(step(&format!("unpack {} --out {}", argument(path), argument(&dir.join("source")))));
            answer.line(step(&format!("pack{project}")));
        }
    }
}
