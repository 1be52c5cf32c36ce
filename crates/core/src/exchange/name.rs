//! The name of a header, variable or property.

use std::fmt;
use std::ops::Deref;
use std::sync::LazyLock;

use ecow::EcoString;
use foldhash::{HashMap, HashSet};
use parking_lot::Mutex;

use super::Origin;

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
pub struct Name(pub(super) Spelling);

#[derive(Clone)]
pub(super) enum Spelling {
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
    pub(super) fn set_origin(&mut self, new: Origin) {
        let (Spelling::Known(_, origin, _)
        | Spelling::Written(_, origin, _)
        | Spelling::Unusual(_, origin, _)) = &mut self.0;
        *origin = new;
    }

    /// Whether both are spelt alike. Two uses of one constant need no look at its letters.
    #[inline]
    pub(super) fn is(&self, other: &Name) -> bool {
        self.is_same_constant(other) || **self == **other
    }

    #[inline(always)]
    pub(super) fn is_same_constant(&self, other: &Name) -> bool {
        matches!((&self.0, &other.0), (Spelling::Known(.., a), Spelling::Known(.., b)) if std::ptr::eq(*a, *b))
    }

    /// Camel's spelling of an [unusual](Spelling::Unusual) name.
    pub(super) fn usual(&self) -> Name {
        Name::known(WELL_KNOWN[&self.hash()]).set_by(self.origin())
    }

    #[inline]
    pub(super) fn hash(&self) -> u32 {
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
