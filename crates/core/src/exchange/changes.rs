//! In Java, a change to a list or a map shows in every holder of it. Here a change makes a new
//! one, which then takes the place of the old in each holder.

use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::Mutex;

use super::{Exchange, Table};
use crate::difference;
use crate::value::json::JsonNode;
use crate::value::{MAX_DEPTH, Value};

/// How many values a copy searches for old versions. With no bound, each part of a `split` would
/// search the whole that it came from.
const MAX_SEARCHED_BY_COPY: usize = 1_000;

/// The changes that the copies of an exchange have made, for each other and for the original.
#[derive(Debug, Default)]
pub struct Changes(Mutex<Versions>);

#[derive(Debug, Default)]
struct Versions {
    /// Each changed list or map and its latest version, by the address of the first.
    latest: HashMap<usize, (Value, Value)>,
    /// The address of the first version, by that of the latest.
    first: HashMap<usize, usize>,
}

impl Versions {
    fn add(&mut self, old: &Value, new: &Value) {
        let Some((address, new_address)) = address(old).zip(address(new)) else { return };
        let first = self.first.remove(&address).unwrap_or(address);
        self.latest.entry(first).or_insert_with(|| (old.clone(), Value::Null)).1 = new.clone();
        self.first.insert(new_address, first);
    }

    /// Gives each holder in the exchange the latest version of what it holds. It looks into at most
    /// `most` values.
    fn apply(&self, exchange: &mut Exchange, most: usize) {
        // An address means something only while its value is alive.
        let before = exchange.clone();
        let mut search = Search { versions: self, seen: HashMap::default(), left: most };
        let mut updated =
            |value: &Value| search.updated(value, 0).filter(|it| it.check_depth().is_ok());
        update(&before.message.headers, &mut exchange.message.headers, &mut updated);
        update(&before.variables, &mut exchange.variables, &mut updated);
        update(&before.properties, &mut exchange.properties, &mut updated);
        if let Some(body) = updated(before.body()) {
            exchange.message.set_body(body);
        }
        difference::SHARED_LISTS.announce_if(|| search.left == 0);
    }
}

/// A search for old versions inside values.
struct Search<'a> {
    versions: &'a Versions,
    seen: HashMap<usize, Option<Value>>,
    /// How many more values it may look into.
    left: usize,
}

impl Search<'_> {
    /// The value with the latest version of all that it holds; `None` if it has no old one.
    fn updated(&mut self, value: &Value, depth: usize) -> Option<Value> {
        if let Some(json) = JsonNode::inside(value) {
            return self.updated(json, depth).map(|json| JsonNode(json).into());
        }
        let own = address(value).filter(|_| depth < MAX_DEPTH)?;
        if let Some(known) = self.seen.get(&own) {
            return known.clone();
        }
        // A list that has been added to itself keeps its old version inside.
        self.seen.insert(own, None);
        let current = self.versions.latest.get(&own).map_or(value, |(_, latest)| latest);
        let mut result = current.clone();
        match (current, &mut result) {
            (Value::List(items), Value::List(copy)) if self.may_look_into(items.len()) => {
                for (at, item) in items.iter().enumerate() {
                    if let Some(item) = self.updated(item, depth + 1) {
                        Arc::make_mut(copy)[at] = item;
                    }
                }
            }
            (Value::Map(map), Value::Map(copy)) if self.may_look_into(map.len()) => {
                for (key, inner) in map.iter() {
                    if let Some(inner) = self.updated(inner, depth + 1) {
                        Arc::make_mut(copy).insert(key.clone(), inner);
                    }
                }
            }
            _ => {}
        }
        let result = (address(&result) != Some(own)).then_some(result);
        self.seen.insert(own, result.clone());
        result
    }

    fn may_look_into(&mut self, count: usize) -> bool {
        self.left = self.left.saturating_sub(count);
        self.left > 0
    }
}

fn update<const IGNORE_CASE: bool>(
    before: &Table<IGNORE_CASE>,
    table: &mut Table<IGNORE_CASE>,
    updated: &mut impl FnMut(&Value) -> Option<Value>,
) {
    for (name, value) in before.iter() {
        if let Some(value) = updated(value) {
            table.set(name, value);
        }
    }
}

fn address(value: &Value) -> Option<usize> {
    let value = JsonNode::inside(value).unwrap_or(value);
    matches!(value, Value::List(_) | Value::Map(_)).then(|| value.address())?.map(<*const ()>::addr)
}

impl Value {
    /// Whether it is a list or a map that something else holds too, so that a change would copy it.
    pub fn has_other_holders(&self) -> bool {
        match self {
            Value::List(items) => Arc::strong_count(items) > 1,
            Value::Map(map) => Arc::strong_count(map) > 1,
            other => JsonNode::inside(other).is_some(),
        }
    }
}

impl Exchange {
    /// Gives `new` to every holder of the list or the map `old`, here and in the exchanges that
    /// this one is a copy of.
    pub fn spread_change(&mut self, old: &Value, new: &Value) {
        if address(old) == address(new) {
            return;
        }
        let [old, new] = [old, new].map(|it| JsonNode::inside(it).unwrap_or(it));
        let mut change = Versions::default();
        change.add(old, new);
        change.apply(self, self.most_searched());
        if let Some(changes) = &self.work.changes {
            changes.0.lock().add(old, new);
        }
    }

    /// Takes over the changes that other copies have made.
    #[inline]
    pub(super) fn take_changes(&mut self, changes: &Changes) {
        let versions = changes.0.lock();
        if !versions.latest.is_empty() {
            versions.apply(self, self.most_searched());
        }
    }

    fn most_searched(&self) -> usize {
        if self.work.changes.is_some() { MAX_SEARCHED_BY_COPY } else { usize::MAX }
    }

    /// Notes a copy that is put aside or runs by itself, and so shares no later change.
    #[inline]
    pub fn note_detached_copy(&self) {
        if self.context.config.facts.changes_collections {
            difference::SHARED_LISTS.announce_if(|| address(self.body()).is_some());
        }
    }
}
