//! The folders, files and links that one repository stores for a commit.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::objects::{ATTRIBUTE_SOURCE, ObjectReader};
use super::repository::{Repository, path_from};
use crate::codec::file::{FileKind, file_kind};
use crate::codec::signature;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::limits;
use crate::syntax::text;

const FILTER_HELP: &str = "install or unlock the filter that `.gitattributes` names for this file";

pub struct Commit {
    repository: Repository,
    /// It may be that of a tree.
    id: String,
    /// For files and folders, and for links, which no filter must touch. Each starts when it is first needed.
    readers: [Mutex<Option<ObjectReader>>; 2],
}

/// A name in a folder.
#[derive(Clone)]
pub struct Entry {
    pub kind: EntryKind,
    pub id: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Link,
    Folder,
    Submodule,
}

/// Each `path` is from the top of the repository.
impl Commit {
    pub fn new(repository: Repository, id: String) -> Self {
        Self { repository, id, readers: Default::default() }
    }

    pub fn top(&self) -> Entry {
        Entry { kind: EntryKind::Folder, id: format!("{}^{{tree}}", self.id) }
    }

    pub fn list(&self, folder: &Entry, path: &Path) -> Result<BTreeMap<OsString, Entry>, Diagnostic> {
        let tree = self.read(folder, path, u64::MAX)?;
        parse_tree(&tree, self.id.len() / 2).ok_or_else(|| self.cannot_read(path, "its list of files is damaged"))
    }

    pub fn link_target(&self, link: &Entry, path: &Path) -> Result<PathBuf, Diagnostic> {
        Ok(path_from(&self.read(link, path, limits::TEXT_BYTES)?))
    }

    /// A long file is cut short after more than `most` bytes.
    pub fn read(&self, entry: &Entry, path: &Path, most: u64) -> Result<Vec<u8>, Diagnostic> {
        let is_link = entry.kind == EntryKind::Link;
        let mut idle = self.readers[usize::from(is_link)].lock().unwrap_or_else(PoisonError::into_inner);
        let mut reader = match idle.take() {
            Some(reader) => reader,
            None if is_link => ObjectReader::plain(&self.repository)?,
            None => ObjectReader::filtering(&self.repository, &self.id)?,
        };
        match reader.read(&entry.id, with_slashes(path), most) {
            Ok(bytes) if text::is_lfs_pointer(&bytes) => Err(self.cannot_download(path, None)),
            Ok(bytes)
                if !is_link
                    && is_unreadable_image(path, &bytes)
                    && let Some(filter) = self.filter_of(path) =>
            {
                let filter = words::quoted(&filter);
                let message =
                    format!("{} is stored with git's filter {filter}, which gave no image", self.describe(path));
                Err(Diagnostic::error(Code::Git, message).with_help(FILTER_HELP))
            }
            Ok(bytes) => {
                *idle = (bytes.len() as u64 <= most).then_some(reader);
                Ok(bytes)
            }
            Err(_) => Err(self.explain(entry, path, &reader.into_cause())),
        }
    }

    /// The commit that this one records for a submodule.
    pub fn of_submodule(&self, entry: &Entry, path: &Path) -> Result<Self, Diagnostic> {
        let id = &entry.id;
        let shown = words::path(path);
        let (cause, fix) = match self.repository.submodule(path) {
            Some(repository) if repository.find(id)?.is_some() => return Ok(Self::new(repository, id.clone())),
            Some(_) => ("it has not been fetched", format!("run `git fetch origin {id}` in {shown}")),
            None => ("the submodule is not cloned", "run `git submodule update --init` in that revision".to_owned()),
        };
        let message = format!("cannot read the commit {} of the submodule {shown}: {cause}", short(id));
        let help = format!("{fix}; in GitHub Actions, check out with `submodules: recursive` and `fetch-depth: 0`");
        Err(Diagnostic::error(Code::Git, message).with_help(help))
    }

    /// Git passes over a filter that is not installed, and says nothing.
    fn filter_of(&self, path: &Path) -> Option<String> {
        let mut command = self.repository.command();
        command.env(ATTRIBUTE_SOURCE, &self.id).args(["check-attr", "-z", "filter", "--"]).arg(with_slashes(path));
        let said = String::from_utf8_lossy(&command.output().ok()?.stdout).into_owned();
        said.split('\0').nth(2).filter(|value| !["unspecified", "unset"].contains(value)).map(str::to_owned)
    }

    /// Why git gave no answer. If it has the stored bytes, then a filter failed on them.
    fn explain(&self, entry: &Entry, path: &Path, cause: &str) -> Diagnostic {
        let stored = (entry.kind == EntryKind::File).then(|| self.repository.git(["cat-file", "blob", &entry.id]));
        match stored.and_then(Result::ok).filter(|stored| stored.status.success()) {
            Some(stored) if text::is_lfs_pointer(&stored.stdout) => self.cannot_download(path, Some(cause)),
            Some(_) => Diagnostic::error(Code::Git, format!("git's filter fails on {}: {cause}", self.describe(path)))
                .with_help(FILTER_HELP),
            None => self.cannot_read(path, if cause.is_empty() { "this clone does not have it" } else { cause }),
        }
    }

    fn cannot_read(&self, path: &Path, cause: &str) -> Diagnostic {
        Diagnostic::error(Code::Git, format!("git cannot read {}: {cause}", self.describe(path)))
            .with_help("fetch that commit in full; a clone that was made with `--filter` must reach its server")
    }

    /// There is no `cause` if Git LFS did not run.
    fn cannot_download(&self, path: &Path, cause: Option<&str>) -> Diagnostic {
        let first_step = match cause {
            Some(_) => "check that Git LFS is installed and can reach its server",
            None => "install Git LFS, run `git lfs install`, and unset `GIT_LFS_SKIP_SMUDGE`",
        };
        let cause = cause.unwrap_or("git gave only its pointer");
        let message = format!("cannot download {} from Git LFS: {cause}", self.describe(path));
        let help = format!("{first_step}; then run `git lfs fetch origin {}`", self.id);
        Diagnostic::error(Code::Git, message).with_help(help)
    }

    fn describe(&self, path: &Path) -> String {
        let what = if path.as_os_str().is_empty() { "the files".to_owned() } else { words::path(path) };
        format!("{what} of the commit {}", short(&self.id))
    }
}

fn is_unreadable_image(path: &Path, bytes: &[u8]) -> bool {
    matches!(file_kind(path), Some(FileKind::Png | FileKind::Aseprite | FileKind::Gif | FileKind::WebP))
        && signature::kind_of(bytes).is_none()
}

/// Each entry of a tree is its mode, a space, its name, a zero, and the bytes of its id.
fn parse_tree(mut tree: &[u8], id_length: usize) -> Option<BTreeMap<OsString, Entry>> {
    let mut entries = Vec::new();
    while !tree.is_empty() {
        let space = tree.iter().position(|&byte| byte == b' ')?;
        let zero = tree.iter().position(|&byte| byte == 0)?;
        let kind = match &tree[..space] {
            b"40000" | b"040000" => EntryKind::Folder,
            b"120000" => EntryKind::Link,
            b"160000" => EntryKind::Submodule,
            _ => EntryKind::File,
        };
        let (id_bytes, rest) = tree[zero + 1..].split_at_checked(id_length)?;
        let mut id = String::with_capacity(2 * id_length);
        for byte in id_bytes {
            write!(id, "{byte:02x}").ok()?;
        }
        entries.push((path_from(tree.get(space + 1..zero)?).into_os_string(), Entry { kind, id }));
        tree = rest;
    }
    Some(BTreeMap::from_iter(entries))
}

fn short(id: &str) -> &str {
    id.get(..10).unwrap_or(id)
}

/// Git wants forward slashes on every system.
fn with_slashes(path: &Path) -> OsString {
    path.iter().collect::<Vec<_>>().join(OsStr::new("/"))
}
