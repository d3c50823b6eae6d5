//! Lints and errors, as the page lists them.

use std::path::Path;

use serde_json::{Value, json};

use crate::diagnostic::{Diagnostic, Level, words};
use crate::spec::Spec;

/// Paths start at the project, so the page says nothing of where that lies or where the command ran.
pub fn lints_json(lints: &[Diagnostic], spec: &Spec) -> Value {
    let home = spec.path.as_deref().and_then(Path::parent).map(|home| (format!("{}/", words::path(home)), "".into()));
    // Flags and plain folders bring paths that do not start at the spec.
    let others = [&spec.settings.source].into_iter().chain(&spec.palette.files);
    let others = others.filter(|path| path.has_root() || spec.path.is_none());
    let others = others.map(|path| (words::path(path), words::path(path.file_name().unwrap_or_default().as_ref())));
    let shorter: Vec<(String, String)> = home.into_iter().chain(others).collect();
    let shorten = |text: &str| {
        let at_word_starts =
            |text: String, (long, short): &(String, String)| text.replace(&format!(" {long}"), &format!(" {short}"));
        shorter.iter().fold(format!(" {text}"), at_word_starts).split_off(1)
    };
    lints.iter().map(|lint| describe(lint, shorten)).collect()
}

/// The errors among `diagnostics`, with paths as the terminal shows them.
pub fn errors_json(diagnostics: &[Diagnostic]) -> Value {
    let errors = diagnostics.iter().filter(|found| found.level() == Level::Error);
    errors.map(|error| describe(error, str::to_owned)).collect()
}

fn describe(found: &Diagnostic, shorten: impl Fn(&str) -> String) -> Value {
    let place = found.file().zip(found.position());
    json!({
        "code": found.code(),
        "message": shorten(found.message()),
        "help": found.help().map(&shorten),
        "place": place.map(|(file, (line, column))| shorten(&format!("{}:{line}:{column}", words::path(file)))),
        "frame": found.frame(),
    })
}
