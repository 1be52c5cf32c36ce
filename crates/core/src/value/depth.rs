//! How deep a value may nest. Printing, comparing, writing and dropping one all recurse, so
//! whatever puts a value inside another checks first.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Fault, Value};
use crate::fault;

/// The most levels of lists and maps inside each other.
pub const MAX_DEPTH: usize = 500;
/// From this level on, the depth of each list and map is remembered. One that is held twice at
/// every level would otherwise take for ever.
const REMEMBERED_FROM: usize = 6;

impl Value {
    /// Fails if the value nests too deep.
    #[inline]
    pub fn check_depth(&self) -> Result<(), Fault> {
        self.check_depth_at(0)
    }

    /// Fails if the value nests too deep to be put in a list or a map.
    #[inline]
    pub fn check_depth_as_item(&self) -> Result<(), Fault> {
        self.check_depth_at(1)
    }

    /// How many values it is made of, unless it nests too deep.
    pub fn count_within_depth(&self) -> Option<usize> {
        let mut walk = Walk::default();
        walk.depth(self, 0).map(|_| walk.count)
    }

    #[inline]
    fn check_depth_at(&self, level: usize) -> Result<(), Fault> {
        if self.address().is_none() || Walk::default().depth(self, level).is_some() {
            return Ok(());
        }
        Err(fault!(
            "java.lang.IllegalStateException",
            "Lists and maps would nest over {MAX_DEPTH} levels deep"
        ))
    }

    /// What identifies a value that may hold others.
    #[inline]
    pub(crate) fn address(&self) -> Option<*const ()> {
        match self {
            Value::List(items) => Some(Arc::as_ptr(items).cast()),
            Value::Map(map) => Some(Arc::as_ptr(map).cast()),
            Value::Object(object) => Some(Arc::as_ptr(object).cast()),
            _ => None,
        }
    }
}

#[derive(Default)]
struct Walk {
    /// The depth of the values at these addresses.
    known: Option<HashMap<*const (), usize>>,
    count: usize,
}

impl Walk {
    /// The value's own levels, unless they are too many for one that is `level` deep already.
    fn depth(&mut self, value: &Value, level: usize) -> Option<usize> {
        self.count += 1;
        let Some(address) = value.address() else { return Some(0) };
        if let Some(&depth) = self.known.as_ref().and_then(|known| known.get(&address)) {
            return (level + depth <= MAX_DEPTH).then_some(depth);
        }
        if level == MAX_DEPTH {
            return None;
        }
        let deepest = |most: usize, inner: &Value| Some(most.max(self.depth(inner, level + 1)?));
        let depth = 1 + match value {
            Value::List(items) => items.iter().try_fold(0, deepest)?,
            Value::Map(map) => map.iter().map(|(_, value)| value).try_fold(0, deepest)?,
            Value::Object(object) => object.contents().iter().try_fold(0, deepest)?,
            _ => 0,
        };
        if level >= REMEMBERED_FROM {
            self.known.get_or_insert_default().insert(address, depth);
        }
        Some(depth)
    }
}
