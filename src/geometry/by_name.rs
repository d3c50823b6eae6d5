//! A frame's boxes, or its points.

use std::ops::Deref;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::{Serialize, Serializer};

type Map<T> = IndexMap<String, T, FxBuildHasher>;

/// A map that takes one word while it is empty. A sheet may have many thousands of frames, and most have no box.
#[derive(Clone, Debug, Default)]
pub struct ByName<T>(Option<Box<Map<T>>>);

impl<T> ByName<T> {
    pub fn is_empty(&self) -> bool {
        self.0.as_ref().is_none_or(|map| map.is_empty())
    }

    /// `None` removes it. Returns what it was.
    pub fn set(&mut self, name: &str, value: Option<T>) -> Option<T> {
        match value {
            Some(value) => self.0.get_or_insert_default().insert(name.to_owned(), value),
            None => self.0.as_mut()?.shift_remove(name),
        }
    }

    /// Takes from `other` each name that this one lacks.
    pub fn add_missing(&mut self, other: Self) {
        for (name, value) in other.0.into_iter().flat_map(|map| *map) {
            self.0.get_or_insert_default().entry(name).or_insert(value);
        }
    }

    pub fn retain(&mut self, keep: impl FnMut(&String, &mut T) -> bool) {
        if let Some(map) = &mut self.0 {
            map.retain(keep);
        }
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().flat_map(|map| map.values_mut())
    }
}

impl<T: 'static> Deref for ByName<T> {
    type Target = Map<T>;

    fn deref(&self) -> &Map<T> {
        self.0.as_deref().unwrap_or(const { &Map::with_hasher(FxBuildHasher) })
    }
}

impl<T: PartialEq + 'static> PartialEq for ByName<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: Serialize + 'static> Serialize for ByName<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (**self).serialize(serializer)
    }
}

impl<T> FromIterator<(String, T)> for ByName<T> {
    fn from_iter<I: IntoIterator<Item = (String, T)>>(pairs: I) -> Self {
        let map = Map::from_iter(pairs);
        Self((!map.is_empty()).then(|| Box::new(map)))
    }
}
