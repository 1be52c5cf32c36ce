//! A set that knows the order in which its keys came.

use std::collections::BTreeMap;

use ecow::EcoString;
use foldhash::HashMap;

/// Keys, oldest first.
#[derive(Default)]
pub struct RecentKeys {
    ranks: HashMap<EcoString, u64>,
    keys: BTreeMap<u64, EcoString>,
}

impl RecentKeys {
    /// Whether it has the key.
    pub fn contains(&self, key: &str) -> bool {
        self.ranks.contains_key(key)
    }

    /// Adds a key that it lacks, and forgets the oldest beyond `capacity`. Says whether it was new.
    pub fn add(&mut self, key: &EcoString, capacity: usize) -> bool {
        if self.contains(key) {
            return false;
        }
        let rank = self.keys.last_key_value().map_or(0, |(last, _)| last + 1);
        self.ranks.insert(key.clone(), rank);
        self.keys.insert(rank, key.clone());
        if self.keys.len() > capacity {
            self.pop_oldest();
        }
        true
    }

    /// Forgets the oldest key, and returns it.
    pub fn pop_oldest(&mut self) -> Option<EcoString> {
        let (_, key) = self.keys.pop_first()?;
        self.ranks.remove(&key);
        Some(key)
    }

    /// The keys, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = &EcoString> {
        self.keys.values()
    }
}
