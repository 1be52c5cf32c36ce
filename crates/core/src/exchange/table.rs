//! Headers, variables and properties: a few named values, in the order they were set.

use super::Origin;
use super::name::{Name, Spelling};
use crate::value::{Map, Value};

/// Named values. A message has few, so a scan of their hashes beats a hash map; whoever fills
/// one from outside data must bound the count.
#[derive(Clone, Debug, Default)]
pub struct Table<const IGNORE_CASE: bool = false>(Vec<(Name, Value)>);

/// Headers ignore case and keep the spelling they were first set with, unless Camel knows the name.
pub type Headers = Table<true>;

impl<const IGNORE_CASE: bool> Table<IGNORE_CASE> {
    /// The value under `name`, which may be null.
    #[inline]
    pub fn get(&self, name: &Name) -> Option<&Value> {
        self.position(name).map(|at| &self.0[at].1)
    }

    /// The value under `name`, to change it in place.
    pub fn get_mut(&mut self, name: &Name) -> Option<&mut Value> {
        self.position(name).map(|at| &mut self.0[at].1)
    }

    /// The value under `name`, and who set it.
    pub fn get_with_origin(&self, name: &Name) -> Option<(&Value, Origin)> {
        let (name, value) = &self.0[self.position(name)?];
        Some((value, name.origin()))
    }

    /// The value under `name`, unless it came from outside the application.
    pub fn get_if_set_by_route(&self, name: &Name) -> Option<&Value> {
        let (value, origin) = self.get_with_origin(name)?;
        origin.is_route().then_some(value)
    }

    /// Sets `name`, which keeps its place if it is already there.
    #[inline(always)]
    pub fn set(&mut self, name: &Name, value: impl Into<Value>) {
        match self.position(name) {
            Some(at) => {
                let (own_name, own_value) = &mut self.0[at];
                own_name.set_origin(name.origin());
                // Dropping the old value last lets the new one be built in its place.
                drop(std::mem::replace(own_value, value.into()));
            }
            None => self.add(name, value.into()),
        }
    }

    /// Sets a name that is known not to be there, with no search for it.
    #[inline(always)]
    pub fn add(&mut self, name: &Name, value: Value) {
        // With the room made first, each arm writes its entry straight into the table. One that is
        // built elsewhere and then moved makes the processor wait for its own stores.
        self.0.reserve(1);
        match &name.0 {
            &Spelling::Known(hash, origin, text) => {
                self.0.push((Name(Spelling::Known(hash, origin, text)), value));
            }
            &Spelling::Written(hash, origin, ref text) => {
                self.0.push((Name(Spelling::Written(hash, origin, text.clone())), value));
            }
            Spelling::Unusual(..) => self.add_unusual(name, value),
        }
    }

    #[cold]
    fn add_unusual(&mut self, name: &Name, value: Value) {
        self.0.push((if IGNORE_CASE { name.usual() } else { name.clone() }, value));
    }

    /// Sets `name`, or removes it if the value is null, as Camel does with properties.
    #[inline]
    pub fn set_or_remove(&mut self, name: &Name, value: Value) {
        if value.is_null() {
            self.remove(name);
        } else {
            self.set(name, value);
        }
    }

    /// Removes `name` and returns its value.
    pub fn remove(&mut self, name: &Name) -> Option<Value> {
        self.position(name).map(|at| self.0.remove(at).1)
    }

    /// Removes `name`, and returns what it takes to put it back as it was.
    pub fn remove_entry(&mut self, name: &Name) -> Option<(Name, Value)> {
        self.position(name).map(|at| self.0.remove(at))
    }

    /// Keeps only the entries that `keep` picks.
    pub fn retain(&mut self, mut keep: impl FnMut(&Name, &Value) -> bool) {
        self.0.retain(|(name, value)| keep(name, value));
    }

    /// Becomes a copy of `other`, in the space that it already has.
    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        if other.0.is_empty() {
            self.0.clear();
        } else {
            self.copy_entries_from(other);
        }
    }

    fn copy_entries_from(&mut self, other: &Self) {
        // Most entries are still as they were last copied, and comparing costs less than cloning.
        let is_kept = |(own, theirs): &(&mut (Name, Value), &(Name, Value))| {
            own.0.is(&theirs.0) && own.0.origin() == theirs.0.origin()
        };
        let mut kept = 0;
        for ((_, own), (_, theirs)) in self.0.iter_mut().zip(&other.0).take_while(is_kept) {
            match (own, theirs) {
                (Value::Str(own), Value::Str(theirs)) if std::ptr::eq(&**own, &**theirs) => {}
                (Value::Int(own), Value::Int(theirs)) => *own = *theirs,
                (Value::Bool(own), Value::Bool(theirs)) => *own = *theirs,
                (own, _) => *own = theirs.clone(),
            }
            kept += 1;
        }
        self.0.truncate(kept);
        if kept < other.0.len() {
            self.0.extend_from_slice(&other.0[kept..]);
        }
    }

    /// Makes room for `more` entries in one allocation.
    pub fn reserve(&mut self, more: usize) {
        self.0.reserve(more);
    }

    /// The entries in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Name, &Value)> {
        self.0.iter().map(|(name, value)| (name, value))
    }

    /// The entries as a map, which treats case as the table does.
    pub fn to_map(&self) -> Map {
        crate::difference::HTTP_HEADER_SPELLING
            .announce_if(|| self.iter().any(|(name, _)| name.origin().is_http_header()));
        let map: Map = self.iter().map(|(name, value)| (&**name, value.current())).collect();
        if IGNORE_CASE { map.ignoring_case() } else { map }
    }

    #[inline(always)]
    fn position(&self, name: &Name) -> Option<usize> {
        let hash = name.hash();
        for (at, (other, _)) in self.0.iter().enumerate() {
            if other.hash() == hash && (other.is_same_constant(name) || Self::is_alike(other, name))
            {
                return Some(at);
            }
        }
        None
    }

    #[inline(never)]
    fn is_alike(one: &str, other: &str) -> bool {
        one == other || (IGNORE_CASE && one.eq_ignore_ascii_case(other))
    }
}

/// Entries as Camel logs them: `{a=1, B=2}`, in the order of their names.
pub fn sorted_text<'a>(entries: impl Iterator<Item = (&'a Name, &'a Value)>) -> String {
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by_key(|(name, _)| name.to_lowercase());
    Value::from(entries.into_iter().map(|(name, value)| (&**name, value.clone())).collect::<Map>())
        .to_string()
}
