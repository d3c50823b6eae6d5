//! Results go to stdout; diagnostics and progress go to stderr.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use serde_json::{Value, json};

use super::GlobalFlags;
use super::diagnostics::{self, DiagnosticJson};
use crate::build::Caches;
use crate::commands::{Options, Run};
use crate::diagnostic::{Diagnostic, Level, Report, Stopped, words};
use crate::progress::Progress;

// The streams drop these styles if `NO_COLOR` is set, or if they are not a terminal.
pub const STRONG: Style = Style::new().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const NOTABLE: Style = AnsiColor::Yellow.on_default().bold();
pub const QUIET: Style = AnsiColor::Cyan.on_default();

/// What a command has to say.
#[derive(Default)]
pub struct CommandOutput {
    /// For people, with styles.
    pub text: String,
    /// The keys that `--json` prints before `diagnostics`.
    pub json: Value,
    /// Findings that `text` already tells of, for CI to show beside their files.
    pub annotations: Vec<Diagnostic>,
    /// Stale or different: exit 1.
    pub is_negative: bool,
}

impl CommandOutput {
    pub fn new(json: impl Serialize) -> Self {
        Self { json: json!(json), ..Self::default() }
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend([line.as_ref(), "\n"]);
    }

    /// An indented line whose text starts in a fixed column.
    pub fn labelled(&mut self, style: Style, label: &str, text: &str) {
        self.line(format!("  {style}{label:<10}{style:#} {text}"));
    }
}

/// The JSON of `init`, `preview` and `unpack`.
#[derive(Serialize)]
pub struct WrittenJson {
    pub written: Vec<String>,
}

/// Paths as JSON has them.
pub fn slashed<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Vec<String> {
    paths.into_iter().map(|path| words::slashed(path)).collect()
}

pub struct Console {
    flags: GlobalFlags,
    /// The problems that [`Console::finish`] shows.
    pub report: Report,
}

impl Console {
    pub(super) fn new(flags: GlobalFlags) -> Self {
        Self { flags, report: Report::default() }
    }

    /// Does `work` under a progress bar. If it stops, the report says why and there are no results.
    pub fn run<T: Default>(&mut self, options: &Options, work: impl FnOnce(&mut Run<'_>) -> Result<T, Stopped>) -> T {
        let run = |progress: &Progress| work(&mut Run::new(options, progress, &Caches::default(), &mut self.report));
        with_progress_bar(!self.flags.quiet, run).unwrap_or_default()
    }

    pub fn finish(self, output: CommandOutput) -> ExitCode {
        let is_broken = self.report.stop_if_broken().is_err();
        let is_negative = output.is_negative || self.report.error_count() > 0;
        let printed = self.print(output, self.report.iter());
        // A reader that has gone, as after `| head`, changes nothing about the answer.
        if let Some(error) = printed.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
            let _ = writeln!(io::stderr(), "error: cannot write the result: {error}");
            return ExitCode::from(2);
        }
        ExitCode::from(if is_broken { 2 } else { u8::from(is_negative) })
    }

    /// Shows a warning that belongs to no answer.
    pub fn warn(&self, warning: &Diagnostic) {
        if !self.flags.quiet {
            let _ = anstream::stderr().write_all(diagnostics::as_text(&[warning]).as_bytes());
        }
    }

    /// Shows a line that belongs to no answer.
    pub fn tell(&self, line: &str) {
        let _ = writeln!(anstream::stderr(), "{}", diagnostics::without_runner_commands(line));
    }

    pub fn print<'a>(
        &self,
        mut output: CommandOutput,
        diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    ) -> io::Result<()> {
        let all = Vec::from_iter(diagnostics);
        let shown: Vec<&Diagnostic> =
            all.iter().copied().filter(|found| !self.flags.quiet || found.level() == Level::Error).collect();
        let mut rendered = diagnostics::as_text(&shown);
        if diagnostics::is_github_actions() {
            rendered = diagnostics::without_runner_commands(&rendered);
            output.text = diagnostics::without_runner_commands(&output.text);
            // The runner reads both streams, and stdout may be JSON or Markdown.
            rendered.extend(shown.into_iter().chain(&output.annotations).map(diagnostics::as_annotation));
        }
        let _ = anstream::stderr().write_all(rendered.as_bytes());
        if self.flags.json {
            print_json(output.json, &all)
        } else if !self.flags.quiet || output.is_negative {
            let mut out = anstream::stdout();
            out.write_all(output.text.as_bytes()).and_then(|()| out.flush())
        } else {
            Ok(())
        }
    }
}

pub fn print_json(mut json: Value, diagnostics: &[&Diagnostic]) -> io::Result<()> {
    json["diagnostics"] = diagnostics.iter().map(|found| json!(DiagnosticJson::new(found))).collect();
    // The escape keeps the value, and keeps GitHub's runner from finding a command in it.
    writeln!(io::stdout(), "{}", json.to_string().replace("##[", r"#\u0023["))
}

/// A path as it would be typed in a shell.
pub fn argument(path: &Path) -> String {
    let text = words::path(path);
    if text.chars().all(|c| c.is_alphanumeric() || "_-./:".contains(c)) {
        text
    } else if cfg!(windows) {
        format!("\"{text}\"")
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// The bar shows only on a terminal, and only if `work` takes long.
fn with_progress_bar<T>(is_wanted: bool, work: impl FnOnce(&Progress) -> T) -> T {
    const DELAY: Duration = Duration::from_millis(300);
    const REDRAW: Duration = Duration::from_millis(60);
    let progress = &Progress::default();
    if !is_wanted || !std::io::stderr().is_terminal() {
        return work(progress);
    }
    let (working, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let is_running_after = |wait| finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            if !is_running_after(DELAY) {
                return;
            }
            let style = ProgressStyle::with_template("{msg:>10} [{bar:30}] {percent:>3}%");
            let bar = ProgressBar::new(1)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> "));
            while is_running_after(REDRAW) {
                let (stage, done, steps) = progress.now();
                bar.set_length(steps.max(1));
                bar.set_position(done);
                bar.set_message(stage);
            }
            bar.finish_and_clear();
        });
        // When `work` ends this is dropped, which ends the thread.
        let _working = working;
        work(progress)
    })
}
