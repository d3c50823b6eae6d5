//! A cheap sign that a file has been saved again. It never decides whether an output is stale.

use std::path::Path;
use std::time::{Duration, SystemTime};

/// FAT keeps times in steps of two seconds.
const COARSEST_CLOCK: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct FileStamp {
    length: u64,
    modified: Option<SystemTime>,
    /// On Unix, the inode and its change time, which a program cannot set back.
    identity: [i64; 3],
}

impl FileStamp {
    pub fn of(path: &Path) -> Option<Self> {
        let (stamp, _) = Self::and_is_link(path);
        stamp
    }

    /// Leaves out the change time, which also moves when another link to the file comes or goes.
    pub fn is_same_save(self, other: Self) -> bool {
        (self.length, self.modified, self.identity[0]) == (other.length, other.modified, other.identity[0])
    }

    /// Whether any save after `time` must give another stamp.
    pub(super) fn is_settled_at(self, time: SystemTime) -> bool {
        self.modified.is_some_and(|modified| time.duration_since(modified).is_ok_and(|age| age > COARSEST_CLOCK))
    }

    /// Also tells whether the path is a link, which then takes no second system call.
    pub fn and_is_link(path: &Path) -> (Option<Self>, bool) {
        let own = path.symlink_metadata().ok();
        let is_link = own.as_ref().is_some_and(std::fs::Metadata::is_symlink);
        // A folder has no stamp, because its times change with every file that is put in it.
        let found = if is_link { path.metadata().ok() } else { own }.filter(|found| !found.is_dir());
        let stamp = |found| Self { identity: identity(&found), length: found.len(), modified: found.modified().ok() };
        (found.map(stamp), is_link)
    }
}

#[cfg(unix)]
fn identity(found: &std::fs::Metadata) -> [i64; 3] {
    use std::os::unix::fs::MetadataExt;
    [found.ino() as i64, found.ctime(), found.ctime_nsec()]
}

#[cfg(not(unix))]
fn identity(_: &std::fs::Metadata) -> [i64; 3] {
    [0; 3]
}
