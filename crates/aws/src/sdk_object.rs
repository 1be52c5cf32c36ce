//! The objects of Amazon's Java client that reach a route.

use std::fmt;
use std::sync::Arc;

use arriero_core::value::{Fault, Object, Value};
use jiff::Timestamp;

/// An object with a method for each field, such as `key()`.
#[derive(Debug)]
pub(crate) struct SdkObject {
    pub class: &'static str,
    /// Each with the name that it prints under, such as `Key`.
    pub fields: Vec<(&'static str, Value)>,
}

impl From<SdkObject> for Value {
    fn from(object: SdkObject) -> Value {
        Value::Object(Arc::new(object))
    }
}

impl Object for SdkObject {
    fn class_name(&self) -> &'static str {
        self.class
    }

    fn call(&self, method: &str, arguments: &[Value]) -> Option<Result<Value, Fault>> {
        let field = self.fields.iter().find(|(name, _)| name.eq_ignore_ascii_case(method));
        field.filter(|_| arguments.is_empty()).map(|(_, value)| Ok(value.clone()))
    }
}

impl fmt::Display for SdkObject {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fields = self.fields.iter().filter(|(_, value)| !value.is_null());
        let fields = Vec::from_iter(fields.map(|(name, value)| format!("{name}={value}")));
        let name = self.class.rsplit('.').next().unwrap_or_default();
        write!(formatter, "{name}({})", fields.join(", "))
    }
}

/// A `java.time.Instant`.
#[derive(Debug)]
pub(crate) struct Instant(pub Timestamp);

impl From<Instant> for Value {
    fn from(instant: Instant) -> Value {
        Value::Object(Arc::new(instant))
    }
}

impl Object for Instant {
    fn class_name(&self) -> &'static str {
        "java.time.Instant"
    }

    fn call(&self, method: &str, arguments: &[Value]) -> Option<Result<Value, Fault>> {
        Some(Ok(match (method, arguments) {
            ("toEpochMilli", []) => self.0.as_millisecond().into(),
            ("getEpochSecond" | "epochSecond", []) => self.0.as_second().into(),
            _ => return None,
        }))
    }
}

impl fmt::Display for Instant {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
