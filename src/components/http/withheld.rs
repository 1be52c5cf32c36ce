//! Headers that stay out of the reply to a route's caller, unless the route changes them.

use std::fmt;
use std::sync::Arc;

use http::HeaderName;

use super::headers;
use crate::exchange::{Exchange, Name};
use crate::source::names_secret;
use crate::value::{Map, Object, Value};

static PROPERTY: Name = Name::known("CamelHttpWithheld");

/// Their values, by lower-case name. It is opaque, so printing the properties shows none of them.
#[derive(Clone, Default)]
pub struct Withheld(Map);

impl Withheld {
    /// Those of an exchange; most have none.
    pub fn of(exchange: &Exchange) -> Option<&Withheld> {
        exchange.properties.get(&PROPERTY)?.as_object()
    }

    /// Withholds the present values of these headers.
    pub fn add(exchange: &mut Exchange, names: &[Name]) {
        if names.is_empty() {
            return;
        }
        let mut all = Self::of(exchange).cloned().unwrap_or_default();
        for name in names {
            all.0.insert(name.to_ascii_lowercase(), exchange.message.headers.get(name).cloned());
        }
        exchange.properties.set(&PROPERTY, Value::Object(Arc::new(all)));
    }

    pub fn contains(&self, name: &HeaderName, value: &Value) -> bool {
        self.0.get(name.as_str()) == Some(value)
    }
}

/// Whether a header is a credential, or a secret that came in or went out in a request, and so
/// must not be stored with the message.
pub fn is_secret(exchange: &Exchange, name: &str, value: &Value) -> bool {
    headers::wire_name(name).is_some_and(|wire_name| {
        let is_withheld = |all: &Withheld| names_secret(name) && all.contains(&wire_name, value);
        headers::is_credential(&wire_name) || Withheld::of(exchange).is_some_and(is_withheld)
    })
}

impl Object for Withheld {
    fn class_name(&self) -> &'static str {
        "java.lang.Object"
    }
}

impl fmt::Display for Withheld {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} headers", self.0.len())
    }
}

impl fmt::Debug for Withheld {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
