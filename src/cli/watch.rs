//! `bakesheet watch` and `preview`, which show a sheet while it is being drawn.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use serde_json::json;

use super::console::{BAD, CommandOutput, Console, QUIET, WrittenJson, print_json, slashed};
use super::flags::BuildFlags;
use super::pack::headline;
use crate::commands::Options;
use crate::commands::preview::preview;
use crate::diagnostic::{Diagnostic, words};
use crate::watch::server::Server;
use crate::watch::{BuildOutcome, InputWatcher, watch};

/// Pack, and pack again whenever the art, the spec or the palette is saved
#[derive(Args)]
#[command(after_help = "Examples:
  bakesheet watch                         Pack now, and again on every save
  bakesheet watch --serve                 The same, with a live preview in the browser
  bakesheet watch --poll                  The same on a network drive")]
pub struct WatchArgs {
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
    /// Print a time once every change from before it has been dealt with, so that a test can tell that no build is due
    #[arg(long, hide = true)]
    tell_caught_up: bool,
    #[command(flatten)]
    flags: BuildFlags,
}

/// With `--serve`, the first line of JSON. Each build then prints a line like that of `pack`.
#[derive(Serialize)]
struct ServerJson<'a> {
    url: &'a str,
}

impl WatchArgs {
    pub fn run(self, console: &mut Console) -> CommandOutput {
        let Ok(server) = console.report.require(self.serve.then(|| Server::start(self.port)).transpose()) else {
            return CommandOutput::default();
        };
        if let Some(Server { url, .. }) = &server {
            let text = format!("The live preview is at {url}\n");
            let _ = console.print(CommandOutput { text, ..CommandOutput::new(ServerJson { url }) }, &[]);
        }
        let mut watcher = InputWatcher::new(self.poll);
        if self.tell_caught_up {
            watcher.on_caught_up = |time| drop(print_json(json!({ "caught_up": time }), &[]));
        }
        stop_on_interrupt(watcher.stopper());
        let show = |outcome: BuildOutcome<'_>| {
            // Packing goes on even if stdout has been closed.
            let _ = console.print(output(&outcome), &outcome.diagnostics);
            if let Some(server) = &server {
                server.show(&outcome);
            }
        };
        let warn = |warning: Diagnostic| console.warn(&warning);
        let watched = watch(self.path.as_deref(), &self.flags.into_options(), &mut watcher, show, warn);
        console.report.take(watched);
        super::pack::output(&[])
    }
}

/// The first Ctrl-C lets the current build finish, so that nothing is left staged. A second one does not wait.
fn stop_on_interrupt(stop: impl Fn() + Send + 'static) {
    const INTERRUPTED: i32 = 130;
    let mut was_asked = false;
    // Without a handler, Ctrl-C still ends the program; the next pack then clears up.
    let _ = ctrlc::set_handler(move || {
        if std::mem::replace(&mut was_asked, true) { std::process::exit(INTERRUPTED) } else { stop() }
    });
}

fn output(outcome: &BuildOutcome<'_>) -> CommandOutput {
    let mut output = super::pack::output(outcome.success.as_ref().map_or(&[], |success| success.packed));
    output.line(match &outcome.success {
        Some(success) => {
            let others = match success.sheets.len() - success.packed.len() {
                0 => String::new(),
                count => format!("{} unchanged; ", words::count(count, "sheet")),
            };
            format!("  {QUIET}{} ms; {others}watching for changes (Ctrl-C stops){QUIET:#}", outcome.took.as_millis())
        }
        None => format!("{BAD}Nothing was written.{BAD:#} Watching for the next save."),
    });
    output
}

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
    pub fn run(self, console: &mut Console) -> CommandOutput {
        let options = Options { force: self.force, ..self.flags.into_options() };
        let summaries = console.run(&options, |run| preview(self.path.as_deref(), &self.html, run).map(Some));
        let Some(summaries) = summaries else { return CommandOutput::new(WrittenJson { written: Vec::new() }) };
        let mut output = CommandOutput::new(WrittenJson { written: slashed([&self.html]) });
        for summary in &summaries {
            output.line(headline(summary));
        }
        output.line(format!("Saved the preview as {}", words::path(&self.html)));
        output
    }
}
