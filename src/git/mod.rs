//! Reads the files of a commit, also those in its submodules and in Git LFS, without touching the work tree.

mod repository;

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::process::Output;

use crate::cache::{Cache, key_of};
use crate::diagnostic::{Code, Diagnostic, words};
use crate::fs::{Files, FoundFile, WalkFault};
use crate::syntax::{name, text};
use repository::{Repository, SUBMODULE_MODE, cause_of, path_from};

/// A folder or a file of one commit. It may exist only there, or not at all.
#[derive(Clone)]
pub struct Revision {
    repository: Repository,
    /// `None` if it can have no files: the repository has no commits yet, or the path leads out of it.
    commit: Option<String>,
    /// From the top of the repository.
    path: PathBuf,
}

impl Revision {
    /// `folder` as it is in the revision `wanted`. `project` is the spec or the plain folder that it belongs to.
    pub fn find(folder: &Path, project: &Path, wanted: &str) -> Result<Self, Diagnostic> {
        let repository = Repository::for_base(folder, project)?;
        let Some(path) = repository.path_to(folder) else {
            let message = format!("{} is outside the work tree of its git repository", words::path(folder));
            return Err(Diagnostic::error(Code::Git, message).with_help("correct git's setting `core.worktree`"));
        };
        let commit = find_commit(&repository, wanted)?;
        if commit.is_none() && repository.git(["rev-parse", "--is-shallow-repository"])?.stdout.starts_with(b"true") {
            let message = format!("this shallow clone does not have the revision {}", words::quoted(wanted));
            let help = "run `git fetch --unshallow`; in GitHub Actions, check out with `fetch-depth: 0`";
            return Err(Diagnostic::error(Code::Git, message).with_help(help));
        }
        if commit.is_none() && wanted != "HEAD" {
            return Err(Diagnostic::error(Code::Git, format!("git knows no revision {}", words::quoted(wanted)))
                .with_help("`--base` takes a branch, tag or commit, such as `origin/main` or `HEAD~1`"));
        }
        Ok(Self { repository, commit, path })
    }

    /// Another path of the same commit, as seen from this folder.
    pub fn under(&self, path: &Path) -> Self {
        let mut under = self.clone();
        for part in path.components() {
            match part {
                Component::Normal(part) => under.path.push(part),
                Component::CurDir => {}
                Component::ParentDir if under.path.pop() => {}
                _ => under.commit = None,
            }
        }
        under
    }

    /// The folders in this one, sorted.
    fn folder_names(&self) -> Vec<String> {
        let Some(commit) = &self.commit else { return Vec::new() };
        let listed = self.git(&["ls-tree", "-d", "-z", "--name-only"], commit).ok();
        let Some(listed) = listed.filter(|listed| listed.status.success()) else {
            return self.in_submodule(commit).ok().flatten().map_or(Vec::new(), |inner| inner.folder_names());
        };
        let text = String::from_utf8(listed.stdout).unwrap_or_default();
        let mut names: Vec<String> = text.split_terminator('\0').map(str::to_owned).collect();
        names.sort();
        names
    }

    /// A file of the folder, or `None` if the commit lacks it.
    pub fn read(&self, file: &str) -> Result<Option<Vec<u8>>, Diagnostic> {
        self.under(file.as_ref()).bytes()
    }

    fn bytes(&self) -> Result<Option<Vec<u8>>, Diagnostic> {
        let Some(commit) = &self.commit else { return Ok(None) };
        if !self.git(&["rev-parse", "--verify", "--quiet"], commit)?.status.success() {
            return self.in_submodule(commit)?.map_or(Ok(None), |inner| inner.bytes());
        }
        let shown = self.git(&["cat-file", "blob"], commit)?;
        if !shown.status.success() {
            let message = format!("git cannot read {}: {}", self.describe(commit), cause_of(&shown));
            return Err(Diagnostic::error(Code::Git, message).with_help("fetch that commit in full"));
        }
        Ok(Some(if text::is_lfs_pointer(&shown.stdout) { self.download(commit)? } else { shown.stdout }))
    }

    /// Has Git LFS give the file that a pointer stands for.
    fn download(&self, commit: &str) -> Result<Vec<u8>, Diagnostic> {
        let shown = self.git(&["cat-file", "--filters"], commit)?;
        if shown.status.success() && !text::is_lfs_pointer(&shown.stdout) {
            return Ok(shown.stdout);
        }
        let mut cause = cause_of(&shown);
        let mut first_step = "check that Git LFS is installed and can reach its server";
        if cause.is_empty() {
            cause = "git gave only its pointer".to_owned();
            first_step = "install Git LFS, run `git lfs install`, and unset `GIT_LFS_SKIP_SMUDGE`";
        }
        let message = format!("cannot download {} from Git LFS: {cause}", self.describe(commit));
        let help = format!("{first_step}; then run `git lfs fetch origin {commit}`");
        Err(Diagnostic::error(Code::Git, message).with_help(help))
    }

    /// The same path in the commit that `commit` records for a submodule. `None` if the path is in no submodule.
    fn in_submodule(&self, commit: &str) -> Result<Option<Self>, Diagnostic> {
        let mut arguments = ["ls-tree", "-z", commit, "--"].map(OsString::from).to_vec();
        arguments.extend(self.path.ancestors().map(with_slashes).filter(|path| !path.is_empty()));
        let listed = self.repository.git(arguments)?;
        for line in listed.stdout.split(|&byte| byte == 0).filter(|line| line.starts_with(SUBMODULE_MODE)) {
            // `160000 commit <id>`, a tab, and the path.
            let mut fields = line.splitn(4, |byte| b" \t".contains(byte)).skip(2);
            let (Some(id), Some(folder)) = (fields.next(), fields.next().map(path_from)) else { continue };
            let Ok(path) = self.path.strip_prefix(&folder) else { continue };
            let id = String::from_utf8_lossy(id).into_owned();
            let repository = self.open_submodule(&folder, &id)?;
            return Ok(Some(Self { repository, commit: Some(id), path: path.to_owned() }));
        }
        Ok(None)
    }

    fn open_submodule(&self, folder: &Path, commit: &str) -> Result<Repository, Diagnostic> {
        let shown = words::path(folder);
        let (cause, fix) = match self.repository.submodule(folder) {
            Some(repository) if find_commit(&repository, commit)?.is_some() => return Ok(repository),
            Some(_) => ("it has not been fetched", format!("run `git fetch origin {commit}` in {shown}")),
            None => ("the submodule is not cloned", "run `git submodule update --init` in that revision".to_owned()),
        };
        let message = format!("cannot read the commit {} of the submodule {shown}: {cause}", short(commit));
        let help = format!("{fix}; in GitHub Actions, check out with `submodules: recursive` and `fetch-depth: 0`");
        Err(Diagnostic::error(Code::Git, message).with_help(help))
    }

    /// Runs a git command whose last argument is this path of the commit.
    fn git(&self, arguments: &[&str], commit: &str) -> Result<Output, Diagnostic> {
        let mut object = OsString::from(format!("{commit}:"));
        object.push(with_slashes(&self.path));
        self.repository.git(arguments.iter().map(OsStr::new).chain([&*object]))
    }

    fn describe(&self, commit: &str) -> String {
        format!("{} of the commit {}", words::path(&self.path), short(commit))
    }
}

fn find_commit(repository: &Repository, wanted: &str) -> Result<Option<String>, Diagnostic> {
    let wanted = format!("{wanted}^{{commit}}");
    let found = repository.git(["rev-parse", "--verify", "--quiet", "--end-of-options", &wanted])?;
    Ok(found.status.success().then(|| String::from_utf8_lossy(&found.stdout).trim().to_owned()))
}

fn short(commit: &str) -> &str {
    commit.get(..10).unwrap_or(commit)
}

/// Git wants forward slashes on every system.
fn with_slashes(path: &Path) -> OsString {
    path.iter().collect::<Vec<_>>().join(OsStr::new("/"))
}

/// As much of a commit as it takes to list a spec's sheets: it reads files, but lists only folders.
pub struct CommitFiles {
    pub revision: Revision,
    listings: Cache<Vec<String>>,
}

impl CommitFiles {
    pub fn new(revision: Revision) -> Self {
        Self { revision, listings: Cache::persistent() }
    }
}

impl Files for CommitFiles {
    fn read(&self, path: &Path, most: u64) -> io::Result<Vec<u8>> {
        let bytes = self.revision.read(&words::slashed(path)).ok().flatten();
        bytes.filter(|bytes| bytes.len() as u64 <= most).ok_or(io::ErrorKind::NotFound.into())
    }

    fn is_folder(&self, path: &Path) -> io::Result<bool> {
        if self.has(path) { Ok(true) } else { Err(io::ErrorKind::NotFound.into()) }
    }

    fn has(&self, path: &Path) -> bool {
        let (Some(above), Some(own)) = (path.parent(), path.file_name()) else { return true };
        self.names_in(above).iter().any(|found| own == found.as_str())
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        self.listings.get_or(|| key_of(&folder), || self.revision.under(folder).folder_names())
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        name::tidy(path)
    }

    fn walk(&self, _: &Path, _: &mut dyn FnMut(&Path) -> bool) -> Vec<Result<FoundFile, WalkFault>> {
        Vec::new()
    }
}
