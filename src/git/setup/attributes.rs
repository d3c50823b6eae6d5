//! Our lines in `info/attributes`. They win over the `binary` or the `merge=lfs` of a committed `.gitattributes`.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::{read, without_lines, write};
use crate::diagnostic::Diagnostic;
use crate::git::ask::glob_for;
use crate::git::repository::Repository;

const FILE: &str = "info/attributes";
/// An attribute that means nothing, and tells our lines from others.
const MARK: &str = " bakesheet-git-setup";

/// The paths are from the top of the work tree.
pub enum Rule {
    /// A folder, and the extension of the images anywhere under it.
    Images(String, &'static str),
    Image(String),
    Text(String),
    /// `pack` reads a lock that has the lines of both sides.
    Lock(String),
}

impl Rule {
    fn pattern(&self) -> String {
        let glob = match self {
            Self::Images(folder, extension) => format!("{}/**/*.{extension}", glob_for(folder)),
            Self::Image(file) | Self::Text(file) | Self::Lock(file) => glob_for(file),
        };
        let escaped = glob.trim_start_matches('/').replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
        format!("\"/{escaped}\"")
    }

    /// A path that it covers.
    fn example(&self) -> String {
        match self {
            Self::Images(folder, extension) => format!("{folder}/any.{extension}").trim_start_matches('/').to_owned(),
            Self::Image(file) | Self::Text(file) | Self::Lock(file) => file.clone(),
        }
    }

    fn attributes(&self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Images(..) | Self::Image(_) => &[("merge", "bakesheet"), ("diff", "bakesheet")],
            Self::Text(_) => &[("merge", "bakesheet")],
            Self::Lock(_) => &[("merge", "union")],
        }
    }
}

/// No line is ever dropped, since other branches and worktrees may have other sheets.
pub fn add(repository: &Repository, common: &Path, rules: &[Rule]) -> Result<Vec<String>, Diagnostic> {
    let mut text = read(&common.join(FILE))?;
    let old = String::from_utf8_lossy(&text).into_owned();
    let mut patterns: FxHashSet<String> =
        old.lines().filter_map(|line| Some(line.split_once(MARK)?.0.into())).collect();
    let new: Vec<&Rule> = rules.iter().filter(|rule| patterns.insert(rule.pattern())).collect();
    if new.is_empty() {
        return Ok(Vec::new());
    }

    let listing =
        ["config", "-z", "--name-only", "--get-regexp", r"^(merge\..+\.driver|diff\..+\.(textconv|command))$"];
    let drivers = repository.ask_paths(&listing, b"")?;
    let examples: String = new.iter().map(|rule| rule.example() + "\0").collect();
    // Each answer is a path, an attribute and its value.
    let answers = repository.ask_paths(&["check-attr", "-z", "--stdin", "merge", "diff"], examples.as_bytes())?;
    let mut kept = Vec::new();
    text.extend(text.last().is_some_and(|&last| last != b'\n').then_some(b'\n'));
    for (rule, answers) in new.iter().zip(answers.chunks(6)) {
        let mut line = rule.pattern() + MARK;
        for ((attribute, ours), answer) in rule.attributes().iter().zip(answers.chunks_exact(3)) {
            let theirs = &answer[2];
            if theirs != "bakesheet" && drivers.iter().any(|key| key.starts_with(&format!("{attribute}.{theirs}."))) {
                kept.push(format!("{} {attribute}={theirs}", rule.pattern()));
            } else {
                line += &format!(" {attribute}={ours}");
            }
        }
        text.extend(line.bytes().chain([b'\n']));
    }
    write(&common.join(FILE), &text)?;
    Ok(kept)
}

pub fn remove(common: &Path) -> Result<(), Diagnostic> {
    let text = read(&common.join(FILE))?;
    let rest = without_lines(&text, MARK);
    if rest == text { Ok(()) } else { write(&common.join(FILE), &rest) }
}
