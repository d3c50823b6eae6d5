//! `bakesheet watch`.

use std::path::PathBuf;

use clap::Args;

use super::console::{Answer, BAD, Console, QUIET};
use super::flags::BuildFlags;
use crate::commands::serve::Server;
use crate::commands::watch::{InputWatcher, Outcome, watch};
use crate::diagnostic::{Diagnostic, Report};

const EXAMPLES: &str = "\
Examples:
  bakesheet watch                         Pack now, and again on every save
  bakesheet watch --serve                 The same, with a live preview in the browser
  bakesheet watch --poll                  The same on a network drive";

/// Pack, and pack again whenever the art, the spec or the palette is saved
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Watch {
    /// A spec, a folder that holds bakesheet.json, or a plain folder of images
    path: Option<PathBuf>,
    /// Look for changes a few times a second, for drives that report none
    #[arg(long)]
    poll: bool,
    /// Also serve a preview page that follows each save, to this machine only
    #[arg(long)]
    serve: bool,
    /// The preview's port; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 7316, requires = "serve")]
    port: u16,
    #[command(flatten)]
    flags: BuildFlags,
}

impl Watch {
    pub fn run(self, console: &Console, report: &mut Report) -> Answer {
        let Ok(server) = report.require(self.serve.then(|| Server::start(self.port)).transpose()) else {
            return Answer::default();
        };
        if let Some(server) = &server {
            let _ = console.print(invitation(&server.url), &[]);
        }
        let mut watcher = InputWatcher::new(self.poll);
        stop_on_interrupt(watcher.stopper());
        let show = |outcome: Outcome<'_>| {
            // Nobody may be reading any more, and the sheets are still wanted.
            let _ = console.print(answer(&outcome), &outcome.diagnostics);
            server.iter().for_each(|server| server.show(&outcome));
        };
        let notify = |notice: Diagnostic| console.warn(&[notice]);
        report.take(watch(self.path.as_deref(), &self.flags.into_options(), &mut watcher, show, notify));
        super::pack::answer(&[])
    }
}

/// The first Ctrl-C lets the build in hand finish, so that nothing is left staged. A second one does not wait.
fn stop_on_interrupt(stop: impl Fn() + Send + 'static) {
    const INTERRUPTED: i32 = 130;
    let mut was_asked = false;
    // Without a handler, Ctrl-C still ends the program; the next pack then clears up.
    let _ = ctrlc::set_handler(move || {
        if std::mem::replace(&mut was_asked, true) { std::process::exit(INTERRUPTED) } else { stop() }
    });
}

fn invitation(url: &str) -> Answer {
    let mut answer = Answer::default();
    answer.set("url", url);
    answer.line(format!("The live preview is at {url}"));
    answer
}

fn answer(outcome: &Outcome<'_>) -> Answer {
    let mut answer =
        super::pack::answer(outcome.success.as_ref().map_or(&[], |success| std::slice::from_ref(success.packed)));
    answer.line(match outcome.success {
        Some(_) => format!("  {QUIET}{} ms; watching for changes (Ctrl-C stops){QUIET:#}", outcome.took.as_millis()),
        None => format!("{BAD}Nothing was written.{BAD:#} Watching for the next save."),
    });
    answer
}
