//! `bakesheet open`, `watch` and `preview`, which show a sheet while it is being drawn.

use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;
use serde_json::json;

use super::browser;
use super::console::{BAD, CommandOutput, Console, QUIET, WrittenJson, print_json, slashed};
use super::flags::BuildFlags;
use super::pack::headline;
use crate::commands::Options;
use crate::commands::preview::preview;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::fs::DISK;
use crate::project;
use crate::watch::server::{Server, USUAL_PORT};
use crate::watch::{BuildOutcome, Editor, InputWatcher, watch};

/// Open the project in your browser, where you can change it with the mouse
#[derive(Args)]
#[command(after_help = "Examples:
  bakesheet open                          Open the project here, or start one
  bakesheet my-game                       The same for a folder; you can also drop it on the program")]
pub struct OpenArgs {
    /// A spec, or a folder; if it has no bakesheet.json, the page offers to write one
    path: Option<PathBuf>,
    /// Look for changes a few times a second, for drives that report none
    #[arg(long)]
    poll: bool,
    /// The page's port [default: 7316, or any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    #[command(flatten)]
    flags: BuildFlags,
}

impl OpenArgs {
    pub fn run(self, console: &mut Console) -> CommandOutput {
        let path = match project::locate(self.path.as_deref(), &DISK) {
            Err(error) if self.path.is_none() && error.kind() == Code::NoSpec => {
                project::locate(Some(Path::new(".")), &DISK)
            }
            found => found,
        };
        let watcher = InputWatcher::new(self.poll);
        let started = path.and_then(|path| Ok((path, Editor::start(self.port, &watcher)?)));
        let Some((path, editor)) = console.report.take(started) else { return CommandOutput::default() };
        let server = editor.server.clone();
        announce("Your project is open at", &server, console);
        if let Err(warning) = browser::open(&server.new_ticket()) {
            console.warn(&warning);
        }
        keep_packing(path, self.flags, watcher, Some(&server), Some(editor), console)
    }
}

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
    #[arg(long, value_name = "N", default_value_t = USUAL_PORT, requires = "serve")]
    port: u16,
    /// Print a time once every change from before it has been dealt with, so that a test can tell that no build is due
    #[arg(long, hide = true)]
    tell_caught_up: bool,
    #[command(flatten)]
    flags: BuildFlags,
}

/// With a server, the first line of JSON. Each build then prints a line like that of `pack`.
#[derive(Serialize)]
struct ServerJson<'a> {
    url: &'a str,
}

impl WatchArgs {
    pub fn run(self, console: &mut Console) -> CommandOutput {
        let Ok(server) = console.report.require(self.serve.then(|| Server::start(self.port)).transpose()) else {
            return CommandOutput::default();
        };
        let Some(path) = console.report.take(project::locate(self.path.as_deref(), &DISK)) else {
            return super::pack::output(&[]);
        };
        if let Some(server) = &server {
            announce("The live preview is at", server, console);
        }
        let mut watcher = InputWatcher::new(self.poll);
        if self.tell_caught_up {
            watcher.on_caught_up = |time| drop(print_json(json!({ "caught_up": time }), &[]));
        }
        keep_packing(path, self.flags, watcher, server.as_ref(), None, console)
    }
}

fn announce(words: &str, Server { url, .. }: &Server, console: &Console) {
    let text = format!("{words} {url}\n");
    let _ = console.print(CommandOutput { text, ..CommandOutput::new(ServerJson { url }) }, &[]);
}

fn keep_packing(
    path: PathBuf,
    flags: BuildFlags,
    mut watcher: InputWatcher,
    server: Option<&Server>,
    editor: Option<Editor>,
    console: &Console,
) -> CommandOutput {
    stop_on_interrupt(watcher.stopper());
    let show = |outcome: BuildOutcome<'_>| {
        // Packing goes on even if stdout has been closed.
        let _ = console.print(output(&outcome), &outcome.diagnostics);
        if let Some(server) = server {
            server.show(&outcome);
        }
    };
    watch(path, &flags.into_options(), &mut watcher, editor, show, |warning: Diagnostic| console.warn(&warning));
    super::pack::output(&[])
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
            let unchanged = success.sheets.len() - success.packed.len() - success.held_back;
            let counts = [(success.held_back, "held back by an error"), (unchanged, "unchanged")];
            let told = counts.into_iter().filter(|(count, _)| *count > 0);
            let others: String =
                told.map(|(count, state)| format!("{} {state}; ", words::count(count, "sheet"))).collect();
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
