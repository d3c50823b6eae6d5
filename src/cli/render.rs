//! Diagnostics as a person reads them, with the line at fault.

use annotate_snippets::{AnnotationKind, Group, Origin, Renderer, Snippet};

use super::style::{BAD, STRONG};
use crate::diagnostic::{Diagnostic, Level, words};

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
