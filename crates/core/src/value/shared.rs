//! A list or a map that several exchanges change together, as they can in Java.

use std::fmt;
use std::sync::Arc;

use parking_lot::Mutex;

use super::{List, Object, Value};

/// Stands in a header, a property or a variable while copies of the exchange run.
#[derive(Debug)]
pub struct Shared(pub Mutex<Value>);

impl Value {
    /// The value in a holder that all its clones share.
    pub fn shared(self) -> Value {
        Value::Object(Arc::new(Shared(Mutex::new(self))))
    }

    /// A clone of the value or, if it is [`Shared`], of what it holds now.
    #[inline]
    pub fn current(&self) -> Value {
        self.as_object::<Shared>().map_or_else(|| self.clone(), Shared::get)
    }
}

impl Shared {
    fn get(&self) -> Value {
        self.0.lock().clone()
    }
}

impl Object for Shared {
    fn class_name(&self) -> &'static str {
        self.get().class_name()
    }

    fn items(&self) -> Option<Arc<List>> {
        Some(self.get().items())
    }

    fn to_json(&self) -> Value {
        self.get()
    }

    fn contents(&self) -> Vec<Value> {
        vec![self.get()]
    }
}

impl fmt::Display for Shared {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(formatter)
    }
}
