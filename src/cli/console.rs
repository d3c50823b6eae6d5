//! Results go to stdout; diagnostics and progress go to stderr.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Map, Value, json};

use super::{Global, diagnostics};
use crate::build::Caches;
use crate::commands::{Options, Run};
use crate::diagnostic::{Diagnostic, Level, Report, Stopped, words};
use crate::progress::Progress;

/// What a command has to say.
#[derive(Default)]
pub struct Answer {
    /// For people, with styles.
    pub text: String,
    /// For `--json`, beside `diagnostics`.
    pub json: Map<String, Value>,
    /// Negative answers that are shown as text, but that CI should also pin to a file.
    pub annotations: Vec<Diagnostic>,
    /// Stale or different: exit 1.
    pub is_negative: bool,
}

impl Answer {
    pub fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend([line.as_ref(), "\n"]);
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.json.insert(key.to_owned(), value.into());
    }

    pub fn set_paths<'a, P: AsRef<Path> + 'a>(&mut self, key: &str, paths: impl Iterator<Item = &'a P>) {
        self.set(key, paths.map(|path| words::slashed(path.as_ref())).collect::<Vec<_>>());
    }
}

pub struct Console {
    flags: Global,
}

impl Console {
    pub(super) fn new(flags: Global) -> Self {
        Self { flags }
    }

    /// Does `work` under a progress bar. If it stops, the report says why and there are no results.
    pub fn run<T: Default>(
        &self,
        options: &Options,
        report: &mut Report,
        work: impl FnOnce(&mut Run<'_>) -> Result<T, Stopped>,
    ) -> T {
        shown_during(!self.flags.quiet, |progress| work(&mut Run::new(options, progress, &Caches::default(), report)))
            .unwrap_or_default()
    }

    pub fn finish(&self, answer: Answer, report: Report) -> ExitCode {
        let is_broken = report.stop_if_broken().is_err();
        let is_negative = answer.is_negative || report.error_count() > 0;
        let printed = self.print(answer, &report.into_diagnostics());
        // A reader that has gone, as after `| head`, changes nothing about the answer.
        if let Some(error) = printed.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
            let _ = writeln!(io::stderr(), "error: cannot write the result: {error}");
            return ExitCode::from(2);
        }
        ExitCode::from(if is_broken { 2 } else { u8::from(is_negative) })
    }

    /// Shows warnings that belong to no answer.
    pub fn warn(&self, warnings: &[Diagnostic]) {
        if !self.flags.quiet {
            let _ = anstream::stderr().write_all(diagnostics::all(&warnings.iter().collect::<Vec<_>>()).as_bytes());
        }
    }

    pub fn print(&self, mut answer: Answer, diagnostics: &[Diagnostic]) -> io::Result<()> {
        let shown: Vec<&Diagnostic> =
            diagnostics.iter().filter(|found| !self.flags.quiet || found.level() == Level::Error).collect();
        let mut rendered = diagnostics::all(&shown);
        if diagnostics::are_wanted() {
            (rendered, answer.text) = (diagnostics::defused(&rendered), diagnostics::defused(&answer.text));
            // The runner reads both streams, and stdout may be JSON or Markdown.
            rendered.extend(shown.into_iter().chain(&answer.annotations).map(diagnostics::line));
        }
        let _ = anstream::stderr().write_all(rendered.as_bytes());
        if self.flags.json {
            print_json(answer, diagnostics)
        } else if !self.flags.quiet || answer.is_negative {
            let mut out = anstream::stdout();
            out.write_all(answer.text.as_bytes()).and_then(|()| out.flush())
        } else {
            Ok(())
        }
    }
}

pub fn print_json(mut answer: Answer, diagnostics: &[Diagnostic]) -> io::Result<()> {
    answer.set("diagnostics", diagnostics.iter().map(diagnostic_json).collect::<Vec<_>>());
    // The same JSON, but GitHub's runner finds no command in it.
    writeln!(io::stdout(), "{}", Value::Object(answer.json).to_string().replace("##[", r"#\u0023["))
}

fn diagnostic_json(found: &Diagnostic) -> Value {
    let (line, column) = found.position().unzip();
    let mut object = json!({
        "level": found.level().name(),
        "code": found.code(),
        // A script that shows only the message should still show the fix.
        "message": found.help().map_or_else(|| found.message().to_owned(), |help| format!("{}; {help}", found.message())),
        "file": found.file().map(words::slashed),
        "line": line,
        "column": column,
        "frame": found.frame(),
    });
    object.as_object_mut().into_iter().for_each(|members| members.retain(|_, value| !value.is_null()));
    object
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

pub const STRONG: Style = Style::new().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const NOTABLE: Style = AnsiColor::Yellow.on_default().bold();
pub const QUIET: Style = AnsiColor::Cyan.on_default();

const DELAY: Duration = Duration::from_millis(300);
const REDRAW: Duration = Duration::from_millis(60);

pub fn shown_during<T>(is_wanted: bool, work: impl FnOnce(&Progress) -> T) -> T {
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
        let _working = working;
        work(progress)
    })
}
