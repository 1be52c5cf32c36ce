//! What the endpoints with equal options share, such as connections or a token.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use arriero_core::value::Fault;
use parking_lot::Mutex;

/// Beyond this many, those that no endpoint uses are dropped. A `toD` may make any number.
const MAX_UNUSED: usize = 1000;

/// One `V` for each `K`.
pub(super) struct Shared<K, V>(Mutex<HashMap<K, Arc<V>>>);

impl<K, V> Default for Shared<K, V> {
    fn default() -> Self {
        Shared(Mutex::default())
    }
}

impl<K: Clone + Eq + Hash, V> Shared<K, V> {
    /// The one of `key`, which is made on first use.
    pub(super) fn get(
        &self,
        key: &K,
        make: impl FnOnce() -> Result<V, Fault>,
    ) -> Result<Arc<V>, Fault> {
        let mut all = self.0.lock();
        if let Some(one) = all.get(key) {
            return Ok(one.clone());
        }
        if all.len() >= MAX_UNUSED {
            all.retain(|_, one| Arc::strong_count(one) > 1);
        }
        Ok(all.entry(key.clone()).or_insert(Arc::new(make()?)).clone())
    }
}
