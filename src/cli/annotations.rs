//! Diagnostics as GitHub Actions annotations, which show beside the file in a pull request.

use std::env;
use std::path::Path;

use crate::diagnostic::{Diagnostic, words};
use crate::output::real_path;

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
