//! The bytes of small images, kept from one build of `watch` to the next while their stamps stay the same.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use rustc_hash::FxHashMap;

use super::FileStamp;

/// To open a file takes longer than to read this much. A larger one would only take memory.
const MOST_BYTES: usize = 32 << 10;

#[derive(Debug, Default)]
pub struct KeptFiles(FxHashMap<OsString, Arc<KeptFile>>);

#[derive(Debug)]
struct KeptFile {
    stamp: FileStamp,
    bytes: OnceLock<Vec<u8>>,
}

impl KeptFiles {
    /// For just these files, whose stamps are from the time `taken` or later.
    pub fn updated<'p>(&self, files: impl Iterator<Item = (&'p Path, FileStamp)>, taken: SystemTime) -> Self {
        let mut next = Self::default();
        next.0.reserve(self.0.len());
        for (path, stamp) in files.filter(|(_, stamp)| stamp.is_settled_at(taken)) {
            let same = self.0.get(path.as_os_str()).filter(|old| old.stamp == stamp).cloned();
            next.0.insert(path.into(), same.unwrap_or_else(|| Arc::new(KeptFile { stamp, bytes: OnceLock::new() })));
        }
        next
    }

    pub(super) fn get_or(&self, path: &Path, read: impl FnOnce() -> io::Result<Vec<u8>>) -> io::Result<Vec<u8>> {
        let Some(kept) = self.0.get(path.as_os_str()) else { return read() };
        if let Some(bytes) = kept.bytes.get() {
            return Ok(bytes.clone());
        }
        let bytes = read()?;
        if bytes.len() <= MOST_BYTES {
            kept.bytes.get_or_init(|| bytes.clone());
        }
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_file_is_read_again_unless_its_stamp_is_old_and_the_same() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.png");
        let mut kept = KeptFiles::default();
        let mut read_at = |time: SystemTime, now_holds: &str| {
            kept = kept.updated([(&*path, FileStamp::of(&path).unwrap())].into_iter(), time);
            String::from_utf8(kept.get_or(&path, || Ok(now_holds.into())).unwrap()).unwrap()
        };
        let saved = SystemTime::now();
        let later = saved + Duration::from_secs(600);
        std::fs::write(&path, "1").unwrap();
        let texts = [read_at(saved, "a"), read_at(saved, "b"), read_at(later, "c"), read_at(later, "d")];
        assert_eq!(texts, ["a", "b", "c", "c"]);
        std::fs::write(&path, "22").unwrap();
        assert_eq!(read_at(later, "e"), "e");
    }
}
