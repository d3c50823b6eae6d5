//! The command line: arguments in, text and JSON out. Only this module prints or chooses an exit code.

mod adopt;
mod browser;
mod colors;
mod console;
mod diagnostics;
mod diff;
mod flags;
mod git;
mod init;
mod learn;
mod pack;
mod reference;
mod watch;

use std::ffi::OsString;
use std::num::NonZero;
use std::path::Path;
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand};

use crate::diagnostic::{Code, Diagnostic};
use crate::parallel;
use console::{CommandOutput, Console};

const EXAMPLES: &str = "\
Examples:
  bakesheet open              Work on the project in your browser
  bakesheet pack              Build the sheet that bakesheet.json describes
  bakesheet pack art/         Pack a plain folder of images
  bakesheet check             In CI: fail if the committed sheets are out of date

Exit codes: 0 done or no difference; 1 stale, different or a denied lint; 2 an error.";

/// Packs pixel art into sprite sheets, with placeholders, animations, autotile maps and team colours.
#[derive(Parser)]
#[command(name = "bakesheet", bin_name = "bakesheet", version, after_help = EXAMPLES, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: GlobalFlags,
}

#[derive(Subcommand)]
enum Command {
    Open(watch::OpenArgs),
    Pack(pack::PackArgs),
    Check(pack::CheckArgs),
    Adopt(adopt::AdoptArgs),
    Status(pack::StatusArgs),
    Diff(diff::DiffArgs),
    Watch(watch::WatchArgs),
    Preview(watch::PreviewArgs),
    Init(init::InitArgs),
    Unpack(init::UnpackArgs),
    Colors(colors::ColorsArgs),
    Learn(learn::LearnArgs),
    GitSetup(git::GitSetupArgs),
    #[command(subcommand, hide = true)]
    GitCall(git::GitCall),
    Schema(reference::SchemaArgs),
    Completions(reference::CompletionsArgs),
    Man(reference::ManArgs),
}

#[derive(Args, Clone, Copy, Default)]
#[command(next_help_heading = "Output")]
struct GlobalFlags {
    /// Print one JSON object to stdout, on failure too
    #[arg(long, global = true)]
    json: bool,
    /// Print only errors, and results that give exit code 1
    #[arg(long, short, global = true)]
    quiet: bool,
    /// Threads to use [default: one for each core]
    #[arg(long, short, global = true, value_name = "N")]
    jobs: Option<NonZero<u16>>,
}

/// Runs the program with the process's arguments.
#[must_use]
pub fn main() -> ExitCode {
    let cli = match Cli::try_parse_from(arguments()) {
        Ok(cli) => cli,
        Err(error) => return show_usage(&error),
    };
    let mut console = Console::new(cli.global);
    if let Err(error) = start_threads(cli.global.jobs) {
        console.report.push(error);
        return console.finish(CommandOutput::default());
    }
    let output = match cli.command {
        Command::Open(args) => args.run(&mut console),
        Command::Pack(args) => args.run(&mut console),
        Command::Check(args) => args.run(&mut console),
        Command::Adopt(args) => args.run(&mut console),
        Command::Status(args) => args.run(&mut console),
        Command::Diff(args) => args.run(&mut console),
        Command::Watch(args) => args.run(&mut console),
        Command::Preview(args) => args.run(&mut console),
        Command::Init(args) => args.run(&mut console),
        Command::Unpack(args) => args.run(&mut console),
        Command::Colors(args) => args.run(&mut console),
        Command::Learn(args) => args.run(&mut console),
        Command::GitSetup(args) => args.run(&mut console),
        Command::GitCall(call) => call.run(&mut console),
        Command::Schema(args) => args.run(),
        Command::Completions(args) => args.run(),
        Command::Man(args) => args.run(),
    };
    console.finish(output)
}

/// A folder or a spec as the only argument means `open`. That is what a drop on the program gives.
fn arguments() -> Vec<OsString> {
    let mut all = Vec::from_iter(std::env::args_os());
    if let [_, only] = &all[..]
        && only != "help"
        && Path::new(only).exists()
        && Cli::command().find_subcommand(only).is_none()
    {
        all.insert(1, "open".into());
    }
    all
}

/// Shows help, the version or a usage error.
fn show_usage(error: &clap::Error) -> ExitCode {
    let _ = error.print();
    if !error.use_stderr() {
        return ExitCode::SUCCESS;
    }
    if std::env::args_os().any(|argument| argument == "--json") {
        let text = error.to_string();
        let first_paragraph: Vec<&str> = text.lines().map(str::trim).take_while(|line| !line.is_empty()).collect();
        let message = first_paragraph.join(" ").replacen("error: ", "", 1);
        let _ = console::print_json(CommandOutput::default().json, &[&Diagnostic::error(Code::Usage, message)]);
    }
    ExitCode::from(2)
}

fn start_threads(jobs: Option<NonZero<u16>>) -> Result<(), Diagnostic> {
    const MOST_THREADS: usize = 256;
    let threads = jobs.map_or(0, |jobs| usize::from(jobs.get()).min(MOST_THREADS));
    parallel::start_threads(threads).map_err(|error| {
        Diagnostic::error(Code::Io, format!("cannot start threads: {error}")).with_help("ask for fewer with `--jobs`")
    })
}
