//! How far a run has come, for the progress bar.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

#[derive(Debug, Default)]
pub struct Progress {
    stage: Mutex<(&'static str, u64)>,
    done: AtomicU64,
}

impl Progress {
    pub fn start(&self, stage: &'static str, steps: usize) {
        *self.stage.lock().unwrap_or_else(PoisonError::into_inner) = (stage, steps as u64);
        self.done.store(0, Relaxed);
    }

    pub fn advance(&self, steps: usize) {
        self.done.fetch_add(steps as u64, Relaxed);
    }

    /// The stage's name, the steps done, and the steps in all.
    pub fn now(&self) -> (&'static str, u64, u64) {
        let (stage, steps) = *self.stage.lock().unwrap_or_else(PoisonError::into_inner);
        (stage, self.done.load(Relaxed), steps)
    }
}
