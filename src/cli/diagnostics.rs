//! The forms of a diagnostic.

use std::env;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Origin, Renderer, Snippet};

use super::console::{BAD, STRONG};
use crate::diagnostic::{Diagnostic, Level, words};
use crate::output::real_path;

/// Past this, a line is machine-made and showing it helps nobody.
const LONGEST_LINE: usize = 4000;

pub fn all(diagnostics: &[&Diagnostic]) -> String {
    let mut text: String = diagnostics.iter().map(|found| one(found) + "\n\n").collect();
    let errors = diagnostics.iter().filter(|found| found.level() == Level::Error).count();
    if errors > 1 {
        text += &format!("{BAD}error{BAD:#}{STRONG}: stopped by {}{STRONG:#}\n", words::count(errors, "error"));
    }
    text
}

fn one(found: &Diagnostic) -> String {
    let level = match found.level() {
        Level::Error => annotate_snippets::Level::ERROR,
        Level::Warning => annotate_snippets::Level::WARNING,
    };
    let mut group = Group::with_title(level.primary_title(words::printable(found.message())).id(found.code()));
    let path = found.file().map(words::path);
    match (found.span(), path) {
        (Some(span), Some(path)) if span.first_line()[0].len() > LONGEST_LINE => {
            let (line, column) = span.position();
            group = group.element(Origin::path(path).line(line).char_column(column));
        }
        (Some(span), Some(path)) => {
            let [before, inside, after] = span.first_line().map(shown);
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

/// One harmless character for each character, so that columns stay right.
fn shown(text: &str) -> String {
    text.chars().take(LONGEST_LINE).map(|c| if c != '\t' && words::is_obeyed(c) { '\u{fffd}' } else { c }).collect()
}

pub fn are_wanted() -> bool {
    env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

pub fn line(found: &Diagnostic) -> String {
    let mut properties: Vec<String> =
        found.file().map(|file| format!("file={}", property(&in_workspace(file)))).into_iter().collect();
    properties.extend(found.position().map(|(line, column)| format!("line={line},col={column}")));
    properties.push(format!("title=bakesheet {}", found.code()));
    let lines: Vec<String> = [found.message()].into_iter().chain(found.help()).map(data).collect();
    format!("::{} {}::{}\n", found.level().name(), properties.join(","), lines.join("%0A"))
}

/// GitHub wants paths from the top of the checkout, wherever the step runs.
fn in_workspace(file: &Path) -> String {
    let real = real_path(file);
    let inside = env::var_os("GITHUB_WORKSPACE").and_then(|top| real.strip_prefix(real_path(top.as_ref())).ok());
    words::slashed(inside.unwrap_or(file))
}

fn data(text: &str) -> String {
    words::printable(text).replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

/// The runner obeys a line that starts with `::`, and `##[` anywhere. A name in ordinary output must do neither.
pub fn defused(text: &str) -> String {
    let harmless = |line: &str| {
        // Styles are stripped later, if the stream is no terminal.
        let is_command = anstream::adapter::strip_str(line).to_string().trim_start().starts_with("::");
        if is_command { line.replacen(':', ":\u{200b}", 1) } else { line.to_owned() }
    };
    text.split_inclusive('\n').map(harmless).collect::<String>().replace("##[", "##\u{200b}[")
}
