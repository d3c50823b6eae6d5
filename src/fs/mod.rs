//! The one way to read files, so that every stage can also run on files in memory.

mod disk;
mod kept;
mod memory;
mod overlay;
mod stamp;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use disk::{DISK, Disk, real_path};
pub use kept::KeptFiles;
pub use memory::MemoryFiles;
pub use overlay::Overlay;
pub use stamp::FileStamp;

use crate::diagnostic::{Diagnostic, SourceText, words};
use crate::limits;
use crate::syntax::{json, name, text};

pub trait Files: Send + Sync {
    /// The bytes of a regular file of at most `most` bytes.
    fn read(&self, path: &Path, most: u64) -> io::Result<Vec<u8>>;

    /// Follows links, and fails if nothing is there.
    fn is_folder(&self, path: &Path) -> io::Result<bool>;

    /// Whether anything has this name. A broken link counts, so that it is reported.
    fn has(&self, path: &Path) -> bool;

    /// The names of the files and folders in `folder`, sorted. None if it cannot be listed.
    fn names_in(&self, folder: &Path) -> Vec<String>;

    /// Those of them that are `wanted` if case is ignored.
    fn names_like(&self, folder: &Path, wanted: &str) -> Vec<String> {
        self.names_in(folder).into_iter().filter(|found| name::folded(found) == name::folded(wanted)).collect()
    }

    /// The absolute path with links resolved, as far as it exists.
    fn real_path(&self, path: &Path) -> PathBuf;

    /// Every file under `root`, through links, in no set order. A folder that `is_skipped` is not entered.
    fn walk(&self, root: &Path, is_skipped: &mut dyn FnMut(&Path) -> bool) -> Vec<Result<FoundFile, WalkFault>>;

    /// Changes whenever another program saves the file. `None` if no file is there, or nothing else can save it.
    fn stamp(&self, _: &Path) -> Option<FileStamp> {
        None
    }

    /// Whether a file or a folder is there. Follows links.
    fn exists(&self, path: &Path) -> bool {
        self.is_folder(path).is_ok()
    }

    fn is_file(&self, path: &Path) -> bool {
        self.is_folder(path).is_ok_and(|is_folder| !is_folder)
    }

    /// A file that is no larger than an image may be.
    fn read_bytes(&self, path: &Path) -> Result<Vec<u8>, Diagnostic> {
        self.read(path, limits::IMAGE_BYTES).map_err(|error| Diagnostic::io("read", path, &error))
    }

    /// A file that is no larger than a text may be, not yet decoded.
    fn read_text_bytes(&self, path: &Path) -> Result<Vec<u8>, Diagnostic> {
        self.read(path, limits::TEXT_BYTES).map_err(|error| Diagnostic::io("read", path, &error))
    }

    fn read_text(&self, path: &Path) -> Result<Arc<SourceText>, Diagnostic> {
        text::from_bytes(path, &self.read_text_bytes(path)?)
    }

    fn read_json_text(&self, path: &Path) -> Result<Arc<SourceText>, Diagnostic> {
        json::decode(path, &self.read_text_bytes(path)?)
    }
}

/// The nearest of `real_path` and the folders above it that holds a file called `file`.
pub fn nearest_with(file: &str, real_path: &Path, files: &dyn Files) -> Option<PathBuf> {
    real_path.ancestors().find(|folder| files.is_file(&folder.join(file))).map(Path::to_owned)
}

pub fn check_length(length: u64, most: u64) -> io::Result<()> {
    if length <= most {
        return Ok(());
    }
    Err(io::Error::other(format!("it is larger than the limit of {} MiB", words::number(most >> 20))))
}

#[derive(Debug)]
pub struct FoundFile {
    /// Starts with the root of the walk.
    pub path: PathBuf,
    /// The folder that it is in, with links resolved.
    pub real_folder: Arc<Path>,
    /// If it is a link, the real path of the file that it leads to.
    pub link_target: Option<PathBuf>,
}

#[derive(Debug)]
pub enum WalkFault {
    /// A link to a folder that it is itself in.
    Loop(PathBuf),
    BrokenLink(PathBuf),
    Unreadable(Diagnostic),
}
