//! Remembers bands by what is in them, so that equal ones are compressed, or checked, once.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use crate::pixels::banded::Band;

#[derive(Debug, Default)]
pub struct BandStore {
    slots: Mutex<FxHashMap<u128, Arc<Slot>>>,
}

/// The two are kept apart so that bytes from one old file never find their way into another.
#[derive(Debug, Default)]
pub(super) struct Slot {
    pub compressed: OnceLock<Arc<Band>>,
    /// A band of an existing file that was found to hold these pixels.
    pub adopted: OnceLock<Arc<Band>>,
}

impl BandStore {
    fn slots(&self) -> MutexGuard<'_, FxHashMap<u128, Arc<Slot>>> {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn slot(&self, key: u128) -> Arc<Slot> {
        Arc::clone(self.slots().entry(key).or_default())
    }

    pub(super) fn retain(&self, is_kept: impl Fn(u128) -> bool) {
        self.slots().retain(|&key, _| is_kept(key));
    }
}
