//! Messages and their values, as another program sees them.

use std::fmt;
use std::mem::swap;

use arriero_core::exchange::{Exchange, Name, Table};
use arriero_core::value::{Map, json};
use arriero_core::{exchange, value};
use bigdecimal::num_bigint::BigInt;
use serde::de::DeserializeOwned;

/// A body with its headers, and the variables and properties of its exchange.
///
/// Whatever makes a [`Value`] also makes a message with that body.
#[derive(Clone, Debug, Default)]
pub struct Message {
    inner: exchange::Message,
    variables: Table,
    properties: Table,
}

/// A body, or the value of a header, a variable or a property. Cloning one never copies its content.
///
/// It is made `from` text, bytes, a number, a boolean or a [`serde_json::Value`], whose objects and
/// arrays become maps and lists that routes can look into. The default is null. `Display` writes it
/// as Simple's `${…}` does.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Value(value::Value);

impl Message {
    /// A message with this body and nothing else.
    pub fn new(body: impl Into<Value>) -> Message {
        let mut message = Message::default();
        message.set_body(body);
        message
    }

    /// Returns the message with one more header.
    #[must_use]
    pub fn with_header(mut self, name: &str, value: impl Into<Value>) -> Message {
        self.set_header(name, value);
        self
    }

    /// The body.
    pub fn body(&self) -> Value {
        Value(self.inner.body().clone())
    }

    /// Replaces the body.
    pub fn set_body(&mut self, body: impl Into<Value>) {
        self.inner.set_body(body.into().0);
    }

    /// A header, whatever the case of its name.
    pub fn header(&self, name: &str) -> Option<Value> {
        self.inner.headers.get(&Name::new(name)).cloned().map(Value)
    }

    /// Every header, in the order that they were set.
    pub fn headers(&self) -> impl Iterator<Item = (&str, Value)> {
        self.inner.headers.iter().map(|(name, value)| (&**name, Value(value.clone())))
    }

    /// Sets a header; null removes it.
    pub fn set_header(&mut self, name: &str, value: impl Into<Value>) {
        self.inner.headers.set_or_remove(&Name::new(name), value.into().0);
    }

    /// One of the exchange's own variables, which leaves out the `global:` and `route:` ones.
    pub fn variable(&self, name: &str) -> Option<Value> {
        self.variables.get(&Name::new(name)).cloned().map(Value)
    }

    /// Sets one of the exchange's own variables; null removes it.
    pub fn set_variable(&mut self, name: &str, value: impl Into<Value>) {
        self.variables.set_or_remove(&Name::new(name), value.into().0);
    }

    /// An exchange property, such as `CamelSplitIndex`.
    pub fn property(&self, name: &str) -> Option<Value> {
        self.properties.get(&Name::new(name)).cloned().map(Value)
    }

    /// Sets an exchange property; null removes it.
    pub fn set_property(&mut self, name: &str, value: impl Into<Value>) {
        self.properties.set_or_remove(&Name::new(name), value.into().0);
    }

    /// Swaps its content with that of an exchange.
    pub(super) fn swap(&mut self, exchange: &mut Exchange) {
        swap(&mut self.inner, &mut exchange.message);
        swap(&mut self.variables, &mut exchange.variables);
        swap(&mut self.properties, &mut exchange.properties);
    }

    pub(super) fn copy_of(exchange: &Exchange) -> Message {
        let variables = exchange.variables.clone();
        let properties = exchange.properties.clone();
        Message { inner: exchange.message.clone(), variables, properties }
    }
}

impl<T: Into<Value>> From<T> for Message {
    fn from(body: T) -> Message {
        Message::new(body)
    }
}

impl Value {
    /// Whether it is null.
    pub fn is_null(&self) -> bool {
        self.0.is_null()
    }

    /// Its bytes, if it is bytes or text.
    pub fn as_bytes(&self) -> Option<&[u8]> {
        self.0.as_bytes().map(|bytes| &bytes[..]).or_else(|| self.0.as_str().map(str::as_bytes))
    }

    /// Reads it as JSON: text and bytes are parsed, and a map, a list or a number is taken as it is.
    /// So the header `"5"` and the header `5` both give `5_u32`. For text, use `to_string`.
    ///
    /// # Errors
    ///
    /// If it is not JSON, or not of the shape of `T`.
    pub fn parse<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        match self.as_bytes() {
            Some(bytes) => serde_json::from_slice(bytes),
            None => serde_json::from_str(&json::to_text(&self.0)),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0.to_text().unwrap_or_default())
    }
}

macro_rules! values_from {
    ($($source:ty),*) => {$(
        impl From<$source> for Value {
            fn from(source: $source) -> Value {
                Value(source.into())
            }
        }
    )*};
}

values_from!(bool, i32, i64, f64, &str, String, &[u8]);

impl From<Vec<u8>> for Value {
    fn from(bytes: Vec<u8>) -> Value {
        bytes.as_slice().into()
    }
}

impl From<serde_json::Value> for Value {
    fn from(json: serde_json::Value) -> Value {
        use serde_json::Value as Json;
        let inner = |json| Value::from(json).0;
        Value(match json {
            Json::Null => value::Value::Null,
            Json::Bool(truth) => truth.into(),
            Json::String(text) => text.into(),
            Json::Number(number) => match (number.as_i64(), number.as_u64()) {
                (Some(whole), _) => value::Value::integer(whole),
                (_, Some(large)) => BigInt::from(large).into(),
                _ => number.as_f64().into(),
            },
            Json::Array(items) => items.into_iter().map(inner).collect::<Vec<_>>().into(),
            Json::Object(entries) => {
                entries.into_iter().map(|(key, it)| (key, inner(it))).collect::<Map>().into()
            }
        })
    }
}
