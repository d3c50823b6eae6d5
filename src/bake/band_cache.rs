//! Remembers bands by what is in them, so that equal ones are compressed, or checked, once.

use std::sync::{Arc, OnceLock};

use xxhash_rust::xxh3::xxh3_128;

use crate::cache::{BuildNumbers, Cache};
use crate::codec::png::banded::{Band, Checksum};

#[derive(Debug)]
pub struct BandCache {
    bands: Cache<Arc<CachedBand>>,
    /// Whether every band is kept for a next build. If not, memory does not grow with the number of variants.
    is_persistent: bool,
}

/// A band of an old file is never stored as `compressed`, or its bytes could be copied into another file.
#[derive(Debug, Default)]
pub(super) struct CachedBand {
    pub compressed: OnceLock<Arc<Band<'static>>>,
    /// The hash of a band of an existing file that was found to hold these pixels.
    adopted: OnceLock<(u128, Checksum)>,
}

impl CachedBand {
    /// Whether a band of an old file holds these pixels. `adopt` is the slow way to find out.
    pub fn checksum_if_right<'a>(&self, old: &[u8], adopt: impl FnOnce() -> Option<Band<'a>>) -> Option<Checksum> {
        if let Some(band) = self.compressed.get().filter(|band| *band.deflated == *old) {
            return Some(band.checksum);
        }
        let hash = xxh3_128(old);
        let checksum = match self.adopted.get() {
            Some(&(known, checksum)) if known == hash => checksum,
            _ => adopt()?.checksum,
        };
        self.adopted.get_or_init(|| (hash, checksum));
        Some(checksum)
    }
}

impl Default for BandCache {
    fn default() -> Self {
        Self { bands: Cache::persistent(), is_persistent: false }
    }
}

impl BandCache {
    pub fn persistent() -> Self {
        Self { is_persistent: true, ..Self::default() }
    }

    pub fn sweep(&self, builds: &BuildNumbers) {
        self.bands.sweep(builds);
    }

    pub fn is_persistent(&self) -> bool {
        self.is_persistent
    }

    pub(super) fn entry(&self, key: u128) -> Arc<CachedBand> {
        self.bands.get_or(|| key, Arc::default)
    }

    /// Says which bands this build may still ask for.
    pub(super) fn retain(&self, is_kept: impl Fn(u128) -> bool) {
        if !self.is_persistent {
            self.bands.retain(is_kept);
        }
    }
}
