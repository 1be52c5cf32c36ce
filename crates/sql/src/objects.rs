//! The Java objects that JDBC gives for columns that are neither text nor numbers.

use std::fmt;

use arriero_core::value::{Fault, Map, Object, Value};
use ecow::EcoString;

/// A value of one of PostgreSQL's own types, such as `jsonb`.
#[derive(Debug)]
pub(crate) struct PgObject {
    /// The id of the type that it is written back as.
    pub oid: u32,
    pub kind: EcoString,
    pub text: EcoString,
}

impl fmt::Display for PgObject {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

impl Object for PgObject {
    fn class_name(&self) -> &'static str {
        match self.kind.as_str() {
            "interval" => "org.postgresql.util.PGInterval",
            _ => "org.postgresql.util.PGobject",
        }
    }

    fn call(&self, method: &str, _: &[Value]) -> Option<Result<Value, Fault>> {
        match method {
            "getValue" => Some(Ok(self.text.clone().into())),
            "getType" => Some(Ok(self.kind.clone().into())),
            _ => None,
        }
    }

    fn to_json(&self) -> Value {
        let text = self.text.clone().into();
        // Among the dates and amounts of a column, one that only its text can hold is no object.
        if ["date", "time", "timetz", "timestamp", "timestamptz", "money"].contains(&&*self.kind) {
            return text;
        }
        let kind = self.kind.clone().into();
        Map::from_iter([("type", kind), ("value", text), ("null", false.into())]).into()
    }
}

/// A PostgreSQL array.
#[derive(Debug)]
pub(crate) struct PgArray {
    pub whole: PgObject,
    pub items: Vec<Value>,
}

impl fmt::Display for PgArray {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.whole.fmt(formatter)
    }
}

impl Object for PgArray {
    fn class_name(&self) -> &'static str {
        "org.postgresql.jdbc.PgArray"
    }

    fn call(&self, method: &str, _: &[Value]) -> Option<Result<Value, Fault>> {
        (method == "getArray").then(|| Ok(self.to_json()))
    }

    fn to_json(&self) -> Value {
        self.items.clone().into()
    }
}
