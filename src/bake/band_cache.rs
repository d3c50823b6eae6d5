//! Remembers bands by what is in them, so that equal ones are compressed, or checked, once.

use std::sync::{Arc, OnceLock};

use crate::cache::Cache;
use crate::codec::png::banded::{Band, Checksum};

#[derive(Debug)]
pub struct BandCache {
    slots: Cache<Arc<Slot>>,
    /// Whether every band is kept for a next build. If not, memory does not grow with the number of variants.
    is_persistent: bool,
}

/// The two are kept apart so that bytes from one old file never find their way into another.
#[derive(Debug, Default)]
pub(super) struct Slot {
    pub compressed: OnceLock<Arc<Band<'static>>>,
    /// The hash of a band of an existing file that was found to hold these pixels.
    pub adopted: OnceLock<(u128, Checksum)>,
}

impl Default for BandCache {
    fn default() -> Self {
        Self { slots: Cache::persistent(), is_persistent: false }
    }
}

impl BandCache {
    pub fn persistent() -> Self {
        Self { is_persistent: true, ..Self::default() }
    }

    pub fn sweep(&self) {
        self.slots.sweep();
    }

    pub(super) fn slot(&self, key: u128) -> Arc<Slot> {
        self.slots.get_or(|| key, Arc::default)
    }

    /// Says which bands this build may still ask for.
    pub(super) fn retain(&self, is_kept: impl Fn(u128) -> bool) {
        if !self.is_persistent {
            self.slots.retain(is_kept);
        }
    }
}
