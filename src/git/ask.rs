//! Runs git commands that must succeed, and finds what a repository holds.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::repository::{Repository, cannot_run, cause_in, path_from};
use crate::diagnostic::{Code, Diagnostic, words};

impl Repository {
    /// What git prints.
    pub fn ask(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, Diagnostic> {
        answer_of(self.command(), arguments, input)
    }

    /// The same for an answer of one line, such as an id.
    pub fn ask_line(&self, arguments: &[&str], input: &[u8]) -> Result<String, Diagnostic> {
        Ok(line(&self.ask(arguments, input)?))
    }

    /// The same for paths that each end in a zero.
    pub fn ask_paths(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<String>, Diagnostic> {
        Ok(String::from_utf8_lossy(&self.ask(arguments, input)?).split_terminator('\0').map(str::to_owned).collect())
    }

    /// Where git keeps a file of its own, such as `hooks` or `MERGE_HEAD`.
    pub fn own_path(&self, name: &str) -> Result<PathBuf, Diagnostic> {
        Ok(self.top().join(path_from(self.ask(&["rev-parse", "--git-path", name], b"")?.trim_ascii_end())))
    }

    /// Stores a file, through the filters of its `path` from the top, and gives its id.
    pub fn store(&self, path: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
        self.ask_line(&["hash-object", "-w", "--stdin", "--path", path], bytes)
    }

    /// The tracked files of this name, in any folder.
    pub fn files_called(&self, name: &str) -> Result<Vec<String>, Diagnostic> {
        self.ask_paths(&["--no-literal-pathspecs", "ls-files", "-z", "--", &anywhere(name)], b"")
    }

    /// The commit that first had these bytes at `path` from the top. `None` unless the index has them there too.
    pub fn first_commit_with(&self, path: &Path, bytes: &[u8]) -> Result<Option<String>, Diagnostic> {
        let path = &words::slashed(path);
        let blob = self.ask_line(&["hash-object", "--stdin", "--path", path], bytes)?;
        if !self.ask_line(&["ls-files", "--stage", "--", path], b"")?.contains(&blob) {
            return Ok(None);
        }
        let log = "log --all --reflog --format=%H --no-show-signature --no-patch --full-history --root --no-follow \
                   --no-merges --topo-order";
        let wanted = format!("--find-object={blob}");
        let commits = self.ask_line(&Vec::from_iter(log.split(' ').chain([&wanted, "--", path])), b"")?;
        Ok(commits.lines().last().map(str::to_owned))
    }

    /// The newest commit that has one of the `blobs` in a file called `name`, and that file's path from the top.
    pub fn commit_with(&self, name: &str, blobs: &[String]) -> Result<Option<(String, PathBuf)>, Diagnostic> {
        let wanted: Vec<String> = blobs.iter().map(|id| format!("--find-object={id}")).collect();
        let anywhere = anywhere(name);
        let log = "--no-literal-pathspecs log --all --reflog --max-count=1 --format=%H --no-show-signature --full-history \
                   --root --raw -z --no-abbrev --no-renames --no-follow --diff-merges=first-parent";
        let arguments = log.split(' ').chain(wanted.iter().map(String::as_str)).chain(["--", &anywhere]);
        let found = self.ask_paths(&Vec::from_iter(arguments), b"")?;
        let [commit, change, path, ..] = &found[..] else { return Ok(None) };
        // The two modes, the old id and the new one. The commit may be the one that replaced the file.
        let is_added = change.split(' ').nth(3).is_some_and(|new| blobs.iter().any(|id| id == new));
        Ok(Some((if is_added { commit.clone() } else { format!("{commit}^") }, Path::new(path).to_owned())))
    }
}

fn anywhere(name: &str) -> String {
    format!(":(glob)**/{}", glob_for(name))
}

/// A pattern of git's that matches only this path.
pub fn glob_for(path: &str) -> String {
    path.chars().flat_map(|c| "*?[\\".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

pub fn line(answer: &[u8]) -> String {
    String::from_utf8_lossy(answer.trim_ascii_end()).into_owned()
}

pub fn answer_of(mut git: Command, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, Diagnostic> {
    git.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut git = git.spawn().map_err(|error| cannot_run(&error))?;
    let stdin = git.stdin.take();
    let finished = std::thread::scope(|scope| {
        // Git may answer before it has read it all. If it stops reading, its exit code tells.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
        git.wait_with_output()
    });
    let output = finished.map_err(|error| cannot_run(&error))?;
    // Git's way to say "none".
    if output.status.success() || output.status.code() == Some(1) && output.stderr.is_empty() {
        return Ok(output.stdout);
    }
    let name = arguments.iter().find(|word| !word.starts_with('-')).unwrap_or(&"");
    Err(Diagnostic::error(Code::Git, format!("`git {name}` failed: {}", cause_in(&output.stderr))))
}
