//! A map with string keys, in insertion order.

use ecow::EcoString;
use indexmap::IndexMap;

use super::Value;

/// Up to this many entries, comparing the keys one by one is quicker than hashing them.
const MAX_LINEAR_SEARCH: usize = 16;

/// A JSON object or a row. Two maps are equal whatever their order.
#[derive(Clone, Debug, Default)]
pub struct Map {
    entries: Entries,
    ignores_case: bool,
    pub class: MapClass,
}

/// The Java class of a map, which shows only when a route asks for it.
#[derive(Clone, Copy, Debug, Default)]
pub enum MapClass {
    #[default]
    Linked,
    Hash,
    Properties,
}

impl MapClass {
    pub(super) fn name(self) -> &'static str {
        match self {
            MapClass::Linked => "java.util.LinkedHashMap",
            MapClass::Hash => "java.util.HashMap",
            MapClass::Properties => "java.util.Properties",
        }
    }
}

#[derive(Clone, Debug)]
enum Entries {
    Few(Vec<(EcoString, Value)>),
    Many(Box<IndexMap<EcoString, Value, foldhash::fast::RandomState>>),
}

impl Default for Entries {
    fn default() -> Self {
        Entries::Few(Vec::new())
    }
}

impl Map {
    /// An empty map with room for `capacity` entries.
    #[inline]
    pub fn with_capacity(capacity: usize) -> Map {
        Map {
            entries: Entries::Few(Vec::with_capacity(capacity.min(MAX_LINEAR_SEARCH))),
            ignores_case: false,
            class: MapClass::Linked,
        }
    }

    /// A map of entries whose keys are known to differ, which spares the search for each.
    #[inline]
    pub fn from_distinct(entries: Vec<(EcoString, Value)>) -> Map {
        let entries = if entries.len() <= MAX_LINEAR_SEARCH {
            Entries::Few(entries)
        } else {
            Entries::Many(Box::new(IndexMap::from_iter(entries)))
        };
        Map { entries, ignores_case: false, class: MapClass::Linked }
    }

    /// Makes lookups ignore case, as they do in SQL rows and headers.
    pub fn ignoring_case(self) -> Map {
        Map { ignores_case: true, ..self }
    }

    /// Reverses [`Map::ignoring_case`].
    pub fn mind_case(&mut self) {
        self.ignores_case = false;
    }

    /// The value under `key`.
    #[inline]
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.get_exactly(key).or_else(|| {
            let mut entries = self.ignores_case.then(|| self.iter())?;
            entries.find(|(other, _)| other.eq_ignore_ascii_case(key)).map(|(_, value)| value)
        })
    }

    #[inline]
    fn get_exactly(&self, key: &str) -> Option<&Value> {
        match &self.entries {
            Entries::Few(few) => few.iter().find(|(other, _)| other == key).map(|(_, value)| value),
            Entries::Many(many) => many.get(key),
        }
    }

    /// Sets `key`, which keeps its place if it is already there, and returns the earlier value.
    #[inline]
    pub fn insert(&mut self, key: impl Into<EcoString>, value: impl Into<Value>) -> Option<Value> {
        let key = key.into();
        let value = value.into();
        match &mut self.entries {
            Entries::Many(many) => return many.insert(key, value),
            Entries::Few(few) => match few.iter().position(|(other, _)| *other == key) {
                Some(at) => return Some(std::mem::replace(&mut few[at].1, value)),
                None if few.len() < MAX_LINEAR_SEARCH => few.push((key, value)),
                None => {
                    let entries = few.drain(..).chain([(key, value)]).collect();
                    self.entries = Entries::Many(Box::new(entries));
                }
            },
        }
        None
    }

    /// Removes `key` and returns its value.
    pub fn remove(&mut self, key: &str) -> Option<Value> {
        match &mut self.entries {
            Entries::Few(few) => {
                Some(few.remove(few.iter().position(|(other, _)| other == key)?).1)
            }
            Entries::Many(many) => many.shift_remove(key),
        }
    }

    /// The entries in order.
    #[inline]
    pub fn iter(
        &self,
    ) -> impl ExactSizeIterator<Item = (&EcoString, &Value)> + DoubleEndedIterator {
        (0..self.len()).map(|at| match &self.entries {
            Entries::Few(few) => (&few[at].0, &few[at].1),
            Entries::Many(many) => many.get_index(at).expect("an index below the length"),
        })
    }

    /// The number of entries.
    #[inline]
    pub fn len(&self) -> usize {
        match &self.entries {
            Entries::Few(few) => few.len(),
            Entries::Many(many) => many.len(),
        }
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Map) -> bool {
        self.len() == other.len()
            && self.iter().all(|(key, value)| other.get_exactly(key) == Some(value))
    }
}

impl<K: Into<EcoString>> FromIterator<(K, Value)> for Map {
    fn from_iter<I: IntoIterator<Item = (K, Value)>>(entries: I) -> Map {
        let entries = entries.into_iter();
        let mut map = Map::with_capacity(entries.size_hint().0);
        for (key, value) in entries {
            map.insert(key, value);
        }
        map
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_keeps_its_place_in_a_map_of_any_size() {
        for size in [3, MAX_LINEAR_SEARCH, MAX_LINEAR_SEARCH + 1, 100] {
            let entry = |number: usize| (number.to_string(), Value::Int(number as i32));
            let mut map: Map = (0..size).map(entry).collect();
            assert_eq!(map, (0..size).rev().map(entry).collect());
            assert_eq!(map.insert("1", "again"), Some(Value::Int(1)));
            assert_eq!(map.remove("0"), Some(Value::Int(0)));
            assert_eq!(map.iter().next(), Some((&"1".into(), &"again".into())));
            assert_eq!((map.len(), map.get("2")), (size - 1, Some(&Value::Int(2))));
        }
    }
}
