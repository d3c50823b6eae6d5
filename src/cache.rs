//! Results that are kept from one build to the next, each under a hash of its inputs.

use std::convert::Infallible;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

/// The default one keeps nothing, and costs nothing.
#[derive(Debug)]
pub struct Cache<T> {
    entries: Option<Mutex<FxHashMap<u128, CacheEntry<T>>>>,
}

#[derive(Debug)]
struct CacheEntry<T> {
    value: T,
    /// Whether it was asked for since the last sweep.
    is_used: bool,
    /// The last build before that which asked for it.
    build: u64,
}

/// Builds by their numbers. A build may cover only some of a project's sheets, so earlier ones can still matter.
pub struct BuildNumbers {
    pub just_ended: u64,
    /// The last build of each sheet.
    pub kept: FxHashSet<u64>,
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self { entries: None }
    }
}

impl<T: Clone> Cache<T> {
    pub const fn none() -> Self {
        Self { entries: None }
    }

    pub fn persistent() -> Self {
        Self { entries: Some(Mutex::default()) }
    }

    /// Two threads may both make a value; they then both get the one that was stored first.
    pub fn get_or_try<E>(&self, key: impl FnOnce() -> u128, make: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let Some(entries) = &self.entries else { return make() };
        let key = key();
        if let Some(entry) = lock(entries).get_mut(&key) {
            entry.is_used = true;
            return Ok(entry.value.clone());
        }
        let value = make()?;
        Ok(lock(entries).entry(key).or_insert(CacheEntry { value, is_used: true, build: 0 }).value.clone())
    }

    pub fn get_or(&self, key: impl FnOnce() -> u128, make: impl FnOnce() -> T) -> T {
        let Ok(value) = self.get_or_try(key, || Ok::<T, Infallible>(make()));
        value
    }

    /// Forgets what none of the kept builds asked for.
    pub fn sweep(&self, builds: &BuildNumbers) {
        let Some(entries) = &self.entries else { return };
        lock(entries).retain(|_, entry| {
            if std::mem::take(&mut entry.is_used) {
                entry.build = builds.just_ended;
            }
            builds.kept.contains(&entry.build)
        });
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A key for anything that can be hashed. It may differ in another process, so never store it in a file.
pub fn key_of(value: &impl std::hash::Hash) -> u128 {
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    value.hash(&mut hasher);
    hasher.digest128()
}

#[cfg(test)]
mod tests {
    use super::{BuildNumbers, Cache};

    fn ended(just_ended: u64, kept: &[u64]) -> BuildNumbers {
        BuildNumbers { just_ended, kept: kept.iter().copied().collect() }
    }

    #[test]
    fn keeps_only_what_the_last_build_used() {
        let cache = Cache::persistent();
        assert_eq!([cache.get_or(|| 1, || 'a'), cache.get_or(|| 2, || 'b')], ['a', 'b']);
        cache.sweep(&ended(1, &[1]));
        assert_eq!(cache.get_or(|| 1, || 'x'), 'a');
        cache.sweep(&ended(2, &[2]));
        assert_eq!([cache.get_or(|| 1, || 'x'), cache.get_or(|| 2, || 'y')], ['a', 'y']);
    }

    #[test]
    fn keeps_what_a_sheet_used_while_another_is_built_again() {
        let cache = Cache::persistent();
        for (build, value) in [(1, 'a'), (2, 'b'), (3, 'c')] {
            cache.get_or(|| build.into(), || value);
            cache.sweep(&ended(build, &[1, build]));
        }
        assert_eq!([1, 2, 3].map(|key| cache.get_or(|| key, || 'x')), ['a', 'x', 'c']);
    }
}
