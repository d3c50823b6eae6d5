//! Results that are kept from one build to the next, each under a hash of all that decides it.

use std::convert::Infallible;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

/// The default one keeps nothing, and costs nothing.
#[derive(Debug)]
pub struct Cache<T> {
    /// Each value, with whether it was asked for since the last sweep.
    entries: Option<Mutex<FxHashMap<u128, (T, bool)>>>,
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self::none()
    }
}

impl<T> Cache<T> {
    pub const fn none() -> Self {
        Self { entries: None }
    }
}

impl<T: Clone> Cache<T> {
    pub fn persistent() -> Self {
        Self { entries: Some(Mutex::default()) }
    }

    fn entries(&self) -> Option<MutexGuard<'_, FxHashMap<u128, (T, bool)>>> {
        self.entries.as_ref().map(|entries| entries.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Two threads may both make a value; they then both get the one that was stored first.
    pub fn get_or_try<E>(&self, key: impl FnOnce() -> u128, make: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let Some(key) = self.entries.is_some().then(key) else { return make() };
        if let Some((value, is_used)) = self.entries().as_mut().and_then(|entries| entries.get_mut(&key)) {
            *is_used = true;
            return Ok(value.clone());
        }
        let made = make()?;
        Ok(self.entries().map_or(made.clone(), |mut entries| entries.entry(key).or_insert((made, true)).0.clone()))
    }

    pub fn get_or(&self, key: impl FnOnce() -> u128, make: impl FnOnce() -> T) -> T {
        let Ok(value) = self.get_or_try(key, || Ok::<T, Infallible>(make()));
        value
    }

    pub fn retain(&self, is_kept: impl Fn(u128) -> bool) {
        self.entries().into_iter().for_each(|mut entries| entries.retain(|&key, _| is_kept(key)));
    }

    /// Forgets what was not asked for since the last sweep.
    pub fn sweep(&self) {
        self.entries().into_iter().for_each(|mut entries| entries.retain(|_, entry| std::mem::take(&mut entry.1)));
    }
}

/// A key for anything that can be hashed. It holds within one process.
pub fn key_of(value: &impl std::hash::Hash) -> u128 {
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    value.hash(&mut hasher);
    hasher.digest128()
}

#[cfg(test)]
mod tests {
    use super::Cache;

    #[test]
    fn keeps_only_what_the_last_round_used() {
        let cache = Cache::persistent();
        assert_eq!([cache.get_or(|| 1, || 'a'), cache.get_or(|| 2, || 'b')], ['a', 'b']);
        cache.sweep();
        assert_eq!(cache.get_or(|| 1, || 'x'), 'a');
        cache.sweep();
        assert_eq!([cache.get_or(|| 1, || 'x'), cache.get_or(|| 2, || 'y')], ['a', 'y']);
    }
}
