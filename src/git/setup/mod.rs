//! What `git-setup` keeps in a clone. None of it is committed, and all worktrees share it.

mod attributes;
mod hooks;

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

pub use attributes::Rule;

use super::merging::HOOKS;
use super::repository::{Repository, path_from};
use crate::diagnostic::Diagnostic;

/// From git's own folder. Git passes over an included file that is gone.
const CONFIG_PATH: &str = "bakesheet/config";
const CONFIG: &str = r#"[merge "bakesheet"]
	name = sheets and the art that they are made of
	driver = sh \"$(git rev-parse --git-common-dir)/bakesheet/run\" merge %O %A %B %L %P
	recursive = binary
[diff "bakesheet"]
	textconv = sh \"$(git rev-parse --git-common-dir)/bakesheet/run\" text
	binary = true
"#;

pub struct Setup {
    pub repository: Repository,
    /// Git's own folder.
    common: PathBuf,
}

impl Setup {
    pub fn of(repository: Repository) -> Result<Self, Diagnostic> {
        let common = path_from(repository.ask(&["rev-parse", "--git-common-dir"], b"")?.trim_ascii_end());
        Ok(Self { common: repository.top().join(common), repository })
    }

    /// A file or a folder of ours.
    pub fn path(&self, name: &str) -> PathBuf {
        self.common.join("bakesheet").join(name)
    }

    /// The specs, as paths from the top of the work tree.
    pub fn projects(&self) -> Vec<String> {
        serde_json::from_slice(&fs::read(self.path("projects.json")).unwrap_or_default()).unwrap_or_default()
    }

    /// Adds to the projects that it has. Returns the hooks that were there already.
    pub fn install(&self, specs: &[String], program: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
        let mut projects = [&self.projects(), specs].concat();
        projects.sort();
        projects.dedup();
        let program = program.to_string_lossy().replace('\'', r"'\''");
        let script = include_str!("run.sh").replace("\r\n", "\n").replacen("PROGRAM", &program, 1);
        write(&self.path("run"), script.as_bytes())?;
        write(&self.path("projects.json"), serde_json::json!(projects).to_string().as_bytes())?;
        write(&self.common.join(CONFIG_PATH), CONFIG.as_bytes())?;

        let mut shared = Vec::new();
        for hook in self.hooks()? {
            if hooks::add(&hook)? {
                shared.push(hook);
            }
        }
        self.config(&["--replace-all", "include.path", CONFIG_PATH, CONFIG_PATH])?;
        Ok(shared)
    }

    /// Returns whether there was anything to remove.
    pub fn remove(&self) -> Result<bool, Diagnostic> {
        if self.config(&["--get", "include.path", CONFIG_PATH])? == CONFIG_PATH {
            self.config(&["--unset-all", "include.path", CONFIG_PATH])?;
        }
        attributes::remove(&self.common)?;
        let was_set_up = self.path("").is_dir();
        // A folder of hooks may serve other clones.
        for hook in self.hooks()?.iter().filter(|hook| was_set_up || hook.starts_with(&self.common)) {
            hooks::remove(hook)?;
        }
        if was_set_up {
            fs::remove_dir_all(self.path("")).map_err(|error| Diagnostic::io("remove", &self.path(""), &error))?;
        }
        Ok(was_set_up)
    }

    /// Another tool may have written its own over them.
    pub fn has_hooks(&self) -> bool {
        self.hooks().is_ok_and(|hooks| hooks.iter().all(|hook| hooks::calls_us(hook)))
    }

    /// Has git call bakesheet for these files too. Returns the patterns that keep a driver of the user's own.
    pub fn add_rules(&self, rules: &[Rule]) -> Result<Vec<String>, Diagnostic> {
        attributes::add(&self.repository, &self.common, rules)
    }

    fn hooks(&self) -> Result<[PathBuf; HOOKS.len()], Diagnostic> {
        let folder = self.repository.own_path("hooks")?;
        Ok(HOOKS.map(|hook| folder.join(hook)))
    }

    fn config(&self, arguments: &[&str]) -> Result<String, Diagnostic> {
        self.repository.ask_line(&[&["config", "--local", "--fixed-value"], arguments].concat(), b"")
    }
}

/// A file that is not there is empty.
fn read(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        result => result.map_err(|error| Diagnostic::io("read", path, &error)),
    }
}

/// Also makes its folder. Writing nothing removes the file.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let written = match path.parent() {
        Some(folder) if !bytes.is_empty() => fs::create_dir_all(folder).and_then(|()| fs::write(path, bytes)),
        _ => fs::remove_file(path),
    };
    written.map_err(|error| Diagnostic::io("write", path, &error))
}

/// Drops the lines that hold `mark`.
fn without_lines(text: &[u8], mark: &str) -> Vec<u8> {
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    lines.filter(|line| !String::from_utf8_lossy(line).contains(mark)).flatten().copied().collect()
}
