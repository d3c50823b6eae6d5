//! Finds the git repository that a folder belongs to, and runs git in it.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use crate::diagnostic::{Code, Diagnostic, words};
use crate::fs::real_path;
use crate::syntax::name;

/// They tell git which repository to use. A hook has them set, and they would mislead git in any other repository.
const REPOSITORY_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES"];
/// How git's listings start the line of a submodule.
const SUBMODULE_MODE: &[u8] = b"160000 ";
const WITHOUT_GIT: &str = "without git, name two sheets: `bakesheet diff old/sheet.json sheet.json`";

#[derive(Clone)]
pub struct Repository {
    /// The top of the work tree, as git names it.
    top: PathBuf,
    /// Where git keeps the commits, if it cannot find that from `top`.
    git_folder: Option<PathBuf>,
    /// Whether `GIT_DIR` or `GIT_WORK_TREE` chose it.
    is_named: bool,
}

impl Repository {
    /// The repository whose revisions `--base` names, for a `folder` of the project at `project`. If `folder` is in a
    /// submodule, that is the repository which the current folder is in, or else the one which the project is in.
    pub fn for_base(folder: &Path, project: &Path) -> Result<Self, Diagnostic> {
        let named = Self::named()?;
        let mut repository = Self::around(folder, named.as_ref())?;
        let mut of_project = None;
        while !repository.contains(Path::new(".")) {
            if of_project.is_none() && repository.contains(project) {
                of_project = Some(repository.clone());
            }
            match repository.superproject(named.as_ref()) {
                Some(outer) => repository = outer,
                None => return of_project.map_or_else(|| Self::around(folder, named.as_ref()), Ok),
            }
        }
        Ok(repository)
    }

    /// The innermost one that `folder` is in.
    pub fn of_folder(folder: &Path) -> Result<Self, Diagnostic> {
        Self::around(folder, Self::named()?.as_ref())
    }

    fn around(folder: &Path, named: Option<&Self>) -> Result<Self, Diagnostic> {
        let found = Self::search_from(folder);
        let Some(named) = named.filter(|named| named.contains(folder)) else { return found };
        let is_nested = |found: &Self| named.contains(&found.top) && !found.contains(&named.top);
        Ok(found.ok().filter(is_nested).unwrap_or_else(|| named.clone()))
    }

    fn search_from(folder: &Path) -> Result<Self, Diagnostic> {
        let start = Self { top: name::openable(folder).to_owned(), git_folder: None, is_named: false };
        let found = start.git(["rev-parse", "--show-toplevel"])?;
        if let Some(top) = printed_path(&found) {
            return Ok(Self { top, ..start });
        }
        let message = match cause_in(&found.stderr) {
            cause if cause.contains("not a git repository") => {
                format!("{} is not in a git repository", words::path(folder))
            }
            cause => format!("git cannot read {}: {cause}", words::path(folder)),
        };
        Err(Diagnostic::error(Code::Git, message).with_help(WITHOUT_GIT))
    }

    /// The one that `GIT_DIR` and `GIT_WORK_TREE` name, as seen from the current folder.
    fn named() -> Result<Option<Self>, Diagnostic> {
        if env::var_os("GIT_WORK_TREE").is_none() && env::var_os("GIT_DIR").is_none_or(|own| is_found_anyway(&own)) {
            return Ok(None);
        }
        let here = Self { top: PathBuf::from("."), git_folder: None, is_named: true };
        let found = here.git(["rev-parse", "--absolute-git-dir"])?;
        let Some(git_folder) = printed_path(&found) else {
            let message =
                format!("git cannot use `GIT_DIR` and `GIT_WORK_TREE` as they are set: {}", cause_in(&found.stderr));
            return Err(Diagnostic::error(Code::Git, message).with_help("correct them, or unset them"));
        };
        // A bare repository has no work tree of its own.
        let top = printed_path(&here.git(["rev-parse", "--show-toplevel"])?).unwrap_or(here.top);
        Ok(Some(Self { top, git_folder: Some(git_folder), is_named: true }))
    }

    /// The repository that has this one as a submodule.
    fn superproject(&self, named: Option<&Self>) -> Option<Self> {
        let outer = Self::around(self.top.parent()?, named).ok()?;
        let path = outer.path_to(&self.top)?;
        let listed = outer.git([OsStr::new("ls-files"), "--stage".as_ref(), "--".as_ref(), path.as_ref()]).ok()?;
        listed.stdout.starts_with(SUBMODULE_MODE).then_some(outer)
    }

    /// The submodule at `path`, if it has been cloned.
    pub fn submodule(&self, path: &Path) -> Option<Self> {
        let top = self.top.join(path);
        if top.join(".git").exists() {
            return Self::search_from(&top).ok();
        }
        // Git keeps the commits of a submodule that was renamed or removed, under its first path.
        let kept = printed_path(&self.git(["rev-parse", "--absolute-git-dir"]).ok()?)?.join("modules").join(path);
        kept.is_dir().then(|| Self { top: self.top.clone(), git_folder: Some(kept), is_named: false })
    }

    /// The way from the top of the work tree to `path`.
    pub fn path_to(&self, path: &Path) -> Option<PathBuf> {
        real_path(path).strip_prefix(real_path(&self.top)).ok().map(Path::to_owned)
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.path_to(path).is_some()
    }

    pub fn top(&self) -> &Path {
        &self.top
    }

    /// The id of the commit or the tree that `wanted` names.
    pub fn find(&self, wanted: &str) -> Result<Option<String>, Diagnostic> {
        let found = self.git(["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{wanted}^{{}}")])?;
        Ok(found.status.success().then(|| String::from_utf8_lossy(&found.stdout).trim().to_owned()))
    }

    /// Runs git at the top of the work tree. It is no error if git fails.
    pub fn git(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Output, Diagnostic> {
        self.command().args(arguments).output().map_err(|error| cannot_run(&error))
    }

    /// Git for this repository, with no subcommand yet.
    pub fn command(&self) -> Command {
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.top).arg("--literal-pathspecs");
        // In a hook, it is the way to the index from another folder.
        command.stdin(Stdio::null()).env("LC_ALL", "C").env_remove("GIT_INDEX_FILE");
        for variable in REPOSITORY_VARIABLES.iter().filter(|_| !self.is_named) {
            command.env_remove(variable);
        }
        if let Some(git_folder) = &self.git_folder {
            command.env("GIT_DIR", git_folder).env("GIT_WORK_TREE", ".");
        }
        command
    }
}

pub fn cannot_run(error: &std::io::Error) -> Diagnostic {
    let cause = match error.kind() {
        std::io::ErrorKind::NotFound => "it is not installed".to_owned(),
        _ => error.to_string(),
    };
    Diagnostic::error(Code::Git, format!("cannot run git: {cause}")).with_help(WITHOUT_GIT)
}

/// Whether `GIT_DIR` only names a repository that the current folder is in, as it does in a hook. Git would then take
/// the current folder for the top of the work tree, which is wrong once the hook has changed folder.
fn is_found_anyway(git_folder: &OsStr) -> bool {
    let is_its_top = |top: &Path| {
        let repository = Repository { top: top.to_owned(), git_folder: None, is_named: false };
        let found = repository.git(["rev-parse", "--absolute-git-dir"]).ok().as_ref().and_then(printed_path);
        found.is_some_and(|found| real_path(&found) == real_path(git_folder.as_ref()))
    };
    let here = env::current_dir().unwrap_or_default();
    git_folder == ".git" || here.ancestors().any(|top| top.join(".git").exists() && is_its_top(top))
}

fn printed_path(output: &Output) -> Option<PathBuf> {
    output.stdout.strip_suffix(b"\n").filter(|_| output.status.success()).map(path_from)
}

/// A path as git prints it.
pub fn path_from(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

/// The first thing that git or its filter said, other than progress and warnings. It may be empty.
pub fn cause_in(stderr: &[u8]) -> String {
    let text = String::from_utf8_lossy(stderr);
    let is_aside = |line: &str| ["Downloading", "warning: ", "hint: "].iter().any(|start| line.starts_with(start));
    let line = text.split(['\r', '\n']).map(str::trim).find(|line| !line.is_empty() && !is_aside(line));
    words::printable(line.unwrap_or_default().trim_start_matches("fatal: ").trim_start_matches("error: ")).into_owned()
}
