//! The disk as it would be if a commit were checked out.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::commit::{Commit, Entry, EntryKind};
use super::repository::Repository;
use crate::cache::{Cache, key_of};
use crate::diagnostic::{Code, Diagnostic, words};
use crate::fs::{DISK, Files, FoundFile, WalkFault, check_length, real_path};
use crate::syntax::name;

/// As many as Linux follows in one path.
const MOST_LINKS: usize = 40;

/// Each path means what it does on the disk, but all that is in the work tree comes from the commit.
///
/// Much code takes a file that it cannot read for one that is not there. So no result that was made from these files
/// counts until [`CommitFiles::check`] has passed.
pub struct CommitFiles {
    /// The real paths of the work tree and of the current folder.
    top: PathBuf,
    here: PathBuf,
    /// `None` if the repository has no commits yet.
    commit: Option<Arc<Commit>>,
    /// By their real paths.
    folders: Cache<Option<Arc<Folder>>>,
    /// After the first one, git is asked for nothing more.
    failure: OnceLock<Diagnostic>,
}

struct Folder {
    /// In a submodule, the commit of that, and the path from its top.
    commit: Arc<Commit>,
    path: PathBuf,
    entries: BTreeMap<OsString, Entry>,
}

impl CommitFiles {
    /// The revision `wanted` of the repository that `folder` is in. `project` is its spec, or its plain folder.
    pub fn find(folder: &Path, project: &Path, wanted: &str) -> Result<Self, Diagnostic> {
        let repository = Repository::for_base(folder, project)?;
        if !repository.contains(folder) {
            let message = format!("{} is outside the work tree of its git repository", words::path(folder));
            return Err(Diagnostic::error(Code::Git, message).with_help("correct git's setting `core.worktree`"));
        }
        Self::of(repository, wanted)
    }

    /// `wanted` names a commit or a tree.
    pub fn of(repository: Repository, wanted: &str) -> Result<Self, Diagnostic> {
        let id = repository.find(wanted)?;
        if id.is_none() && repository.git(["rev-parse", "--is-shallow-repository"])?.stdout.starts_with(b"true") {
            let message = format!("this shallow clone does not have the revision {}", words::quoted(wanted));
            let help = "run `git fetch --unshallow`; in GitHub Actions, check out with `fetch-depth: 0`";
            return Err(Diagnostic::error(Code::Git, message).with_help(help));
        }
        if id.is_none() && wanted != "HEAD" {
            return Err(Diagnostic::error(Code::Git, format!("git knows no revision {}", words::quoted(wanted)))
                .with_help("`--base` takes a branch, tag or commit, such as `origin/main` or `HEAD~1`"));
        }
        Ok(Self {
            top: real_path(repository.top()),
            here: real_path(Path::new(".")),
            commit: id.map(|id| Arc::new(Commit::new(repository, id))),
            folders: Cache::persistent(),
            failure: OnceLock::new(),
        })
    }

    /// Fails if git has failed to give anything that was asked for so far.
    pub fn check(&self) -> Result<(), Diagnostic> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    /// Whether a real path is in the work tree.
    pub fn covers(&self, real: &Path) -> bool {
        real.starts_with(&self.top)
    }

    fn ask<T>(&self, question: impl FnOnce() -> Result<T, Diagnostic>) -> io::Result<T> {
        let answer = self.check().and_then(|()| question());
        answer.map_err(|failure| io::Error::other(self.failure.get_or_init(|| failure).message().to_owned()))
    }

    /// What is at a real path under the top, and the folder that it is in.
    fn entry(&self, real: &Path) -> io::Result<Option<(Arc<Folder>, Entry, PathBuf)>> {
        let (Some(above), Some(own)) = (real.parent(), real.file_name()) else { return Ok(None) };
        let Some(folder) = self.folder(above)? else { return Ok(None) };
        Ok(folder.entries.get(own).map(|entry| (Arc::clone(&folder), entry.clone(), folder.path.join(own))))
    }

    fn folder(&self, real: &Path) -> io::Result<Option<Arc<Folder>>> {
        let list = |commit: Arc<Commit>, entry: &Entry, path: PathBuf| {
            let entries = self.ask(|| commit.list(entry, &path))?;
            Ok(Some(Arc::new(Folder { commit, path, entries })))
        };
        let list_top = |commit: Arc<Commit>| list(Arc::clone(&commit), &commit.top(), PathBuf::new());
        let find = || {
            if real == self.top {
                return self.commit.clone().map_or(Ok(None), list_top);
            }
            let Some((above, entry, path)) = self.entry(real)? else { return Ok(None) };
            match entry.kind {
                EntryKind::Folder => list(Arc::clone(&above.commit), &entry, path),
                EntryKind::Submodule => list_top(Arc::new(self.ask(|| above.commit.of_submodule(&entry, &path))?)),
                EntryKind::File | EntryKind::Link => Ok(None),
            }
        };
        if self.covers(real) { self.folders.get_or_try(|| key_of(&real.as_os_str()), find) } else { Ok(None) }
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        self.follow(self.here.clone(), path, &mut 0)
    }

    /// The real path that `path` leads to from the folder `real`.
    fn follow(&self, mut real: PathBuf, path: &Path, links: &mut usize) -> io::Result<PathBuf> {
        for part in path.components().filter(|part| *part != Component::CurDir) {
            if part == Component::ParentDir {
                real.pop();
                continue;
            }
            real.push(part);
            if !self.covers(&real) {
                real = real_path(&real);
            } else if let Some((folder, entry, path)) = self.entry(&real)?
                && entry.kind == EntryKind::Link
            {
                *links += 1;
                if *links > MOST_LINKS {
                    return Err(io::Error::other("its links lead round in a circle"));
                }
                real.pop();
                real = self.follow(real, &self.ask(|| folder.commit.link_target(&entry, &path))?, links)?;
            }
        }
        Ok(real)
    }

    fn is_real_folder(&self, real: &Path) -> io::Result<bool> {
        if real == self.top || !self.covers(real) {
            return DISK.is_folder(real);
        }
        let (_, entry, _) = self.entry(real)?.ok_or_else(not_there)?;
        Ok(entry.kind != EntryKind::File)
    }

    /// The names in a real folder, each with whether it is surely a plain file.
    fn list(&self, real: &Path) -> io::Result<Vec<(OsString, bool)>> {
        if !self.covers(real) {
            return real.read_dir()?.map(|entry| Ok((entry?.file_name(), false))).collect();
        }
        let folder = self.folder(real)?;
        let entries = folder.iter().flat_map(|folder| &folder.entries);
        Ok(entries.map(|(own, entry)| (own.clone(), entry.kind == EntryKind::File)).collect())
    }

    /// `way` has the real path of each folder on the way down, and last that of `folder`.
    fn walk_on(
        &self,
        folder: &Path,
        way: &[Arc<Path>],
        is_skipped: &mut dyn FnMut(&Path) -> bool,
        found: &mut Vec<Result<FoundFile, WalkFault>>,
    ) {
        let real_folder = &way[way.len() - 1];
        let names = match self.list(real_folder) {
            Ok(names) => names,
            Err(error) => return found.push(Err(WalkFault::Unreadable(Diagnostic::io("read", folder, &error)))),
        };
        for (own, is_plain_file) in names {
            let path = folder.join(&own);
            if is_skipped(&path) {
                continue;
            }
            if is_plain_file {
                found.push(Ok(FoundFile { path, real_folder: Arc::clone(real_folder), link_target: None }));
                continue;
            }
            let real = self.follow(real_folder.to_path_buf(), own.as_ref(), &mut 0);
            match real.and_then(|real| Ok((self.is_real_folder(&real)?, real))) {
                Ok((true, real)) if way.iter().any(|above| **above == *real) => {
                    found.push(Err(WalkFault::Loop(name::tidy(&path))));
                }
                Ok((true, real)) => self.walk_on(&path, &[way, &[real.into()]].concat(), is_skipped, found),
                Ok((false, real)) => {
                    let link_target = (real != real_folder.join(own)).then_some(real);
                    found.push(Ok(FoundFile { path, real_folder: Arc::clone(real_folder), link_target }));
                }
                Err(error) => found.push(Err(match self.check() {
                    Ok(()) => WalkFault::BrokenLink(name::tidy(&path)),
                    Err(_) => WalkFault::Unreadable(Diagnostic::io("read", &path, &error)),
                })),
            }
        }
    }
}

fn not_there() -> io::Error {
    io::ErrorKind::NotFound.into()
}

impl Files for CommitFiles {
    fn read(&self, path: &Path, most: u64) -> io::Result<Vec<u8>> {
        let real = self.resolve(path)?;
        if real == self.top || !self.covers(&real) {
            return DISK.read(&real, most);
        }
        let (folder, entry, path) = self.entry(&real)?.ok_or_else(not_there)?;
        if entry.kind != EntryKind::File {
            return Err(io::Error::other("it is a folder"));
        }
        let bytes = self.ask(|| folder.commit.read(&entry, &path, most))?;
        check_length(bytes.len() as u64, most).map(|()| bytes)
    }

    fn is_folder(&self, path: &Path) -> io::Result<bool> {
        self.is_real_folder(&self.resolve(path)?)
    }

    fn has(&self, path: &Path) -> bool {
        let (Some(above), Some(own)) = (path.parent(), path.file_name()) else { return self.exists(path) };
        match self.resolve(above) {
            Ok(above) if self.covers(&above) => self.entry(&above.join(own)).is_ok_and(|entry| entry.is_some()),
            Ok(above) => DISK.has(&above.join(own)),
            Err(_) => false,
        }
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let entries = self.resolve(folder).and_then(|real| self.list(&real)).unwrap_or_default();
        let mut names: Vec<String> = entries.into_iter().filter_map(|(own, _)| own.into_string().ok()).collect();
        names.sort();
        names
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        self.resolve(path).unwrap_or_else(|_| self.here.join(path))
    }

    fn walk(&self, root: &Path, is_skipped: &mut dyn FnMut(&Path) -> bool) -> Vec<Result<FoundFile, WalkFault>> {
        let mut found = Vec::new();
        match self.is_folder(root) {
            Ok(true) => self.walk_on(root, &[self.real_path(root).into()], is_skipped, &mut found),
            Ok(false) => {}
            Err(error) => found.push(Err(WalkFault::Unreadable(Diagnostic::io("read", root, &error)))),
        }
        found
    }
}
