//! Reads files as they were in a commit, without touching the work tree.

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use crate::diagnostic::{Code, Diagnostic, words};
use crate::syntax::{name, text};

/// One folder of one commit.
pub struct Revision {
    folder: PathBuf,
    /// `None` in a repository with no commits yet.
    commit: Option<String>,
}

impl Revision {
    pub fn find(folder: &Path, wanted: &str) -> Result<Self, Diagnostic> {
        let mut revision = Self { folder: name::openable(folder).to_owned(), commit: None };
        let probe = revision.git(&["rev-parse", "--is-shallow-repository"])?;
        if !probe.status.success() {
            let message = match first_error_line(&probe) {
                cause if cause.contains("not a git repository") => {
                    format!("{} is not in a git repository", words::path(folder))
                }
                cause => format!("git cannot read {}: {cause}", words::path(folder)),
            };
            return Err(Diagnostic::error(Code::Git, message).with_help(WITHOUT_GIT));
        }
        let found =
            revision.git(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{wanted}^{{commit}}")])?;
        if found.status.success() {
            revision.commit = Some(String::from_utf8_lossy(&found.stdout).trim().to_owned());
        } else if probe.stdout.starts_with(b"true") {
            let message = format!("this shallow clone does not have the revision {}", words::quoted(wanted));
            let help = "run `git fetch --unshallow`; in GitHub Actions, check out with `fetch-depth: 0`";
            return Err(Diagnostic::error(Code::Git, message).with_help(help));
        } else if wanted != "HEAD" {
            return Err(Diagnostic::error(Code::Git, format!("git knows no revision {}", words::quoted(wanted)))
                .with_help("`--base` takes a branch, tag or commit, such as `origin/main` or `HEAD~1`"));
        }
        Ok(revision)
    }

    /// A file of the folder, or `None` if the commit lacks it.
    pub fn read(&self, file: &str) -> Result<Option<Vec<u8>>, Diagnostic> {
        let Some(commit) = &self.commit else { return Ok(None) };
        let object = format!("{commit}:./{file}");
        if !self.git(&["rev-parse", "--verify", "--quiet", &object])?.status.success() {
            return Ok(None);
        }
        let mut shown = self.git(&["cat-file", "blob", &object])?;
        if text::is_lfs_pointer(&shown.stdout) {
            shown = self.git(&["cat-file", "--filters", &object])?;
        }
        if !shown.status.success() {
            let message = format!("git cannot read {}: {}", words::quoted(&object), first_error_line(&shown));
            return Err(Diagnostic::error(Code::Git, message).with_help("fetch that commit in full"));
        }
        Ok(Some(shown.stdout))
    }

    fn git(&self, arguments: &[&str]) -> Result<Output, Diagnostic> {
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.folder).args(arguments).stdin(Stdio::null()).env("LC_ALL", "C");
        // Inside a hook these are set for the top of the work tree, and would mislead git in any other folder.
        command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
        command.output().map_err(|error| {
            let cause = match error.kind() {
                std::io::ErrorKind::NotFound => "it is not installed".to_owned(),
                _ => error.to_string(),
            };
            Diagnostic::error(Code::Git, format!("cannot run git: {cause}")).with_help(WITHOUT_GIT)
        })
    }
}

const WITHOUT_GIT: &str = "without git, name two sheets: `bakesheet diff old/sheet.json sheet.json`";

fn first_error_line(output: &Output) -> String {
    let text = String::from_utf8_lossy(&output.stderr);
    words::printable(text.lines().next().unwrap_or_default().trim_start_matches("fatal: ")).into_owned()
}
