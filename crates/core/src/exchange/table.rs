//! Headers, variables and properties: a few named values, in the order they were set.

use std::fmt;
use std::ops::Deref;
use std::sync::LazyLock;

use ecow::EcoString;
use foldhash::{HashMap, HashSet};
use parking_lot::Mutex;

use super::Origin;
use crate::value::{Map, Value};

/// The constants of Camel's `Exchange`, by their hashes. A header of such a name is always spelt so.
static WELL_KNOWN: LazyLock<HashMap<u32, &str>> =
    LazyLock::new(|| super::constants::all().map(|(_, name)| (hash(name), name)).collect());

/// The names that routes have written, each kept once for as long as the process runs.
static INTERNED: LazyLock<Mutex<HashSet<&'static str>>> = LazyLock::new(Mutex::default);
/// How many names are kept, and how long each may be. An editor loads routes without end.
const MAX_INTERNED: usize = 10_000;
const MAX_INTERNED_LENGTH: usize = 100;

/// The name of a header, variable or property. It is hashed once, when the route is loaded.
/// The name of a header also tells who set it, so that this goes wherever the header is copied.
#[derive(Clone)]
pub struct Name(Spelling);

#[derive(Clone)]
enum Spelling {
    Known(u32, Origin, &'static str),
    Written(u32, Origin, EcoString),
    /// One of [`WELL_KNOWN`] in another case.
    Unusual(u32, Origin, EcoString),
}

impl Name {
    /// A name that the code itself uses.
    pub const fn known(name: &'static str) -> Name {
        Name(Spelling::Known(hash(name), Origin::Route, name))
    }

    /// A name from a route or a message.
    pub fn new(name: impl Into<EcoString>) -> Name {
        let name = name.into();
        let hash = hash(&name);
        Name(match WELL_KNOWN.get(&hash) {
            Some(&usual) if name != usual && name.eq_ignore_ascii_case(usual) => {
                Spelling::Unusual(hash, Origin::Route, name)
            }
            _ => Spelling::Written(hash, Origin::Route, name),
        })
    }

    /// This name, made as cheap to copy and to compare as those that the code itself uses. It is
    /// for names that a route writes, and not for those in a message.
    pub fn interned(self) -> Name {
        let Spelling::Written(hash, origin, text) = &self.0 else { return self };
        let mut all = INTERNED.lock();
        let text = match all.get(text.as_str()) {
            Some(&text) => text,
            None if all.len() == MAX_INTERNED || text.len() > MAX_INTERNED_LENGTH => return self,
            None => String::from(text).leak(),
        };
        all.insert(text);
        Name(Spelling::Known(*hash, *origin, text))
    }

    /// Who set the header of this name.
    #[inline]
    pub fn origin(&self) -> Origin {
        let (Spelling::Known(_, origin, _)
        | Spelling::Written(_, origin, _)
        | Spelling::Unusual(_, origin, _)) = self.0;
        origin
    }

    /// This name, for a header that `origin` sets.
    #[inline]
    pub fn set_by(mut self, origin: Origin) -> Name {
        self.set_origin(origin);
        self
    }

    #[inline]
    fn set_origin(&mut self, new: Origin) {
        let (Spelling::Known(_, origin, _)
        | Spelling::Written(_, origin, _)
        | Spelling::Unusual(_, origin, _)) = &mut self.0;
        *origin = new;
    }

    /// Whether both are spelt alike. Two uses of one constant need no look at its letters.
    #[inline]
    fn is(&self, other: &Name) -> bool {
        self.is_same_constant(other) || **self == **other
    }

    #[inline(always)]
    fn is_same_constant(&self, other: &Name) -> bool {
        matches!((&self.0, &other.0), (Spelling::Known(.., a), Spelling::Known(.., b)) if std::ptr::eq(*a, *b))
    }

    #[inline]
    fn hash(&self) -> u32 {
        let (Spelling::Known(hash, ..) | Spelling::Written(hash, ..) | Spelling::Unusual(hash, ..)) =
            self.0;
        hash
    }
}

/// FNV-1a, blind to the case of ASCII letters.
const fn hash(name: &str) -> u32 {
    let mut hash = 0x811c_9dc5_u32;
    let mut at = 0;
    while at < name.len() {
        hash = (hash ^ (name.as_bytes()[at] | 0x20) as u32).wrapping_mul(0x0100_0193);
        at += 1;
    }
    hash
}

impl Deref for Name {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        match &self.0 {
            Spelling::Known(.., name) => name,
            Spelling::Written(.., name) | Spelling::Unusual(.., name) => name,
        }
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(formatter)
    }
}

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
        let usual = || Name::known(WELL_KNOWN[&name.hash()]).set_by(name.origin());
        self.0.push((if IGNORE_CASE { usual() } else { name.clone() }, value));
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
