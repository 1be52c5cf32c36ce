//! A map with string keys, in insertion order.

use ecow::EcoString;
use indexmap::IndexMap;

use super::Value;

/// A JSON object or a row. Two maps are equal whatever their order.
#[derive(Clone, Debug, Default)]
pub struct Map {
    entries: IndexMap<EcoString, Value, foldhash::fast::RandomState>,
    ignores_case: bool,
}

impl Map {
    /// An empty map with room for `capacity` entries.
    pub fn with_capacity(capacity: usize) -> Map {
        let entries = IndexMap::with_capacity_and_hasher(capacity, Default::default());
        Map { entries, ignores_case: false }
    }

    /// Makes lookups ignore case, as they do in SQL rows and headers.
    pub fn ignoring_case(self) -> Map {
        Map { ignores_case: true, ..self }
    }

    /// The value under `key`.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entries.get(key).or_else(|| {
            let mut entries = self.ignores_case.then(|| self.iter())?;
            entries.find(|(other, _)| other.eq_ignore_ascii_case(key)).map(|(_, value)| value)
        })
    }

    /// Sets `key`, which keeps its place if it is already there, and returns the earlier value.
    pub fn insert(&mut self, key: impl Into<EcoString>, value: impl Into<Value>) -> Option<Value> {
        self.entries.insert(key.into(), value.into())
    }

    /// Removes `key` and returns its value.
    pub fn remove(&mut self, key: &str) -> Option<Value> {
        self.entries.shift_remove(key)
    }

    /// The entries in order.
    pub fn iter(
        &self,
    ) -> impl ExactSizeIterator<Item = (&EcoString, &Value)> + DoubleEndedIterator {
        self.entries.iter()
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Map) -> bool {
        self.entries == other.entries
    }
}

impl<K: Into<EcoString>> FromIterator<(K, Value)> for Map {
    fn from_iter<I: IntoIterator<Item = (K, Value)>>(entries: I) -> Map {
        let entries = entries.into_iter().map(|(key, value)| (key.into(), value)).collect();
        Map { entries, ignores_case: false }
    }
}
