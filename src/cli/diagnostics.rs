//! Diagnostics in three forms: text with the line at fault, JSON, and annotations for GitHub Actions.

use std::env;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Origin, Renderer, Snippet};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::console::{BAD, STRONG};
use crate::diagnostic::{Diagnostic, Level, Report, words};
use crate::fs::real_path;

/// A longer line was written by a program, and is not shown.
const LONGEST_LINE: usize = 4000;

pub fn as_text(diagnostics: &[&Diagnostic]) -> String {
    let mut text: String = diagnostics.iter().map(|found| with_snippet(found) + "\n\n").collect();
    let errors: Vec<&Diagnostic> = diagnostics.iter().copied().filter(|found| found.level() == Level::Error).collect();
    if errors.len() > 1 {
        text += &format!("{BAD}error{BAD:#}{STRONG}: stopped by {}{STRONG:#}\n", count_errors(&errors));
    }
    text
}

fn count_errors(errors: &[&Diagnostic]) -> String {
    let mut per_place: FxHashMap<_, usize> = FxHashMap::default();
    for error in errors.iter().filter(|error| error.kind().is_limited_per_place()) {
        let Some(span) = error.span() else { continue };
        *per_place.entry((span.path(), span.position(), error.kind(), error.sheet())).or_default() += 1;
    }
    let mut text = words::count(errors.len(), "error");
    if per_place.values().any(|&count| count >= Report::MOST_PER_PLACE) {
        text.insert_str(0, "at least ");
    }
    let sheets: FxHashSet<&String> = errors.iter().flat_map(|error| error.sheets()).collect();
    if sheets.len() > 1 {
        text += &format!(" in {}", words::count(sheets.len(), "sheet"));
    }
    text
}

fn with_snippet(found: &Diagnostic) -> String {
    let level = match found.level() {
        Level::Error => annotate_snippets::Level::ERROR,
        Level::Warning => annotate_snippets::Level::WARNING,
    };
    let message = message_with_sheet(found);
    let mut group = Group::with_title(level.primary_title(words::printable(&message)).id(found.code()));
    let path = found.file().map(words::path);
    match (found.span(), path) {
        (Some(span), Some(path)) if span.first_line()[0].len() > LONGEST_LINE => {
            let (line, column) = span.position();
            group = group.element(Origin::path(path).line(line).char_column(column));
        }
        (Some(span), Some(path)) => {
            let [before, inside, after] = span.first_line().map(harmless);
            let marked = AnnotationKind::Primary.span(before.len()..before.len() + inside.len());
            let snippet = Snippet::source([before, inside, after].concat()).path(path).line_start(span.line());
            group = group.element(snippet.annotation(marked));
        }
        (None, Some(path)) if !found.message().contains(&path) => group = group.element(Origin::path(path)),
        _ => {}
    }
    let help = found.help().map(words::printable);
    let renderer = Renderer::styled();
    match help {
        // With no line to show, the renderer would leave an empty gutter above the help.
        Some(help) if found.span().is_none() => {
            format!("{}\n  {STRONG}= help{STRONG:#}: {help}", renderer.render(&[group]))
        }
        _ => renderer.render(&[group.elements(help.map(|help| annotate_snippets::Level::HELP.message(help)))]),
    }
}

fn message_with_sheet(found: &Diagnostic) -> String {
    match found.describe_sheets() {
        Some(sheets) => format!("in {sheets}: {}", found.message()),
        None => found.message().to_owned(),
    }
}

/// Replaces each character that a terminal would obey with one other character, so that columns stay right.
fn harmless(text: &str) -> String {
    text.chars()
        .take(LONGEST_LINE)
        .map(|c| if c != '\t' && words::is_terminal_control(c) { '\u{fffd}' } else { c })
        .collect()
}

#[derive(Serialize)]
pub struct DiagnosticJson<'a> {
    level: &'a str,
    code: &'a str,
    /// With the help, so that a script that shows only the message still shows the fix.
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    frame: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sheet: Option<&'a str>,
    /// Only if several have this fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    sheets: Option<&'a [String]>,
}

impl<'a> DiagnosticJson<'a> {
    pub fn new(found: &'a Diagnostic) -> Self {
        let message = match found.help() {
            Some(help) => format!("{}; {help}", found.message()),
            None => found.message().to_owned(),
        };
        let file = found.file().map(words::slashed);
        let (line, column) = found.position().unzip();
        Self {
            level: found.level().name(),
            code: found.code(),
            message,
            file,
            line,
            column,
            frame: found.frame(),
            sheet: found.sheet(),
            sheets: Some(found.sheets()).filter(|sheets| sheets.len() > 1),
        }
    }
}

pub fn is_github_actions() -> bool {
    env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// GitHub shows an annotation beside its file in a pull request.
pub fn as_annotation(found: &Diagnostic) -> String {
    let mut properties = Vec::new();
    properties.extend(found.file().map(|file| format!("file={}", escape_property(&in_workspace(file)))));
    properties.extend(found.position().map(|(line, column)| format!("line={line},col={column}")));
    properties.push(format!("title=bakesheet {}", found.code()));
    let lines: Vec<String> = [&*message_with_sheet(found)].into_iter().chain(found.help()).map(escape_data).collect();
    format!("::{} {}::{}\n", found.level().name(), properties.join(","), lines.join("%0A"))
}

/// GitHub wants paths from the top of the checkout, wherever the step runs.
fn in_workspace(file: &Path) -> String {
    let real = real_path(file);
    let inside = env::var_os("GITHUB_WORKSPACE").and_then(|top| real.strip_prefix(real_path(top.as_ref())).ok());
    words::slashed(inside.unwrap_or(file))
}

fn escape_data(text: &str) -> String {
    words::printable(text).replace('%', "%25")
}

fn escape_property(text: &str) -> String {
    escape_data(text).replace(':', "%3A").replace(',', "%2C")
}

/// The runner obeys a line that starts with `::`, and `##[` anywhere. A name in ordinary output must do neither.
pub fn without_runner_commands(text: &str) -> String {
    let harmless = |line: &str| {
        // Styles are stripped later, if the stream is no terminal.
        let is_command = anstream::adapter::strip_str(line).to_string().trim_start().starts_with("::");
        if is_command { line.replacen(':', ":\u{200b}", 1) } else { line.to_owned() }
    };
    text.split_inclusive('\n').map(harmless).collect::<String>().replace("##[", "##\u{200b}[")
}
