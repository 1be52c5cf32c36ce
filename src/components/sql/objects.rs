//! The Java objects that JDBC gives for columns that are neither text nor numbers.

use std::fmt;
use std::sync::Arc;

use ecow::EcoString;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use crate::value::{Fault, Map, Object, Value};

/// A `java.sql.Timestamp`, `Date` or `Time`, on this machine's wall clock.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub precision: Precision,
    pub instant: jiff::Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Precision {
    Timestamp,
    Date,
    Time,
}

impl Moment {
    /// The moment at which this machine's clock shows `local`.
    pub fn local(precision: Precision, local: DateTime) -> Result<Value, jiff::Error> {
        let instant = TimeZone::system().to_timestamp(local)?;
        Ok(Value::Object(Arc::new(Moment { precision, instant })))
    }

    /// The moment that a parameter holds, if it holds one.
    pub fn of(value: &Value) -> Option<Moment> {
        match value {
            Value::Time(millis) => {
                let instant = jiff::Timestamp::from_millisecond(*millis).ok()?;
                Some(Moment { precision: Precision::Timestamp, instant })
            }
            other => other.as_object().copied(),
        }
    }

    pub fn wall_clock(&self) -> DateTime {
        TimeZone::system().to_datetime(self.instant)
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let format = match self.precision {
            Precision::Timestamp => "%F %T.%f",
            Precision::Date => "%F",
            Precision::Time => "%T",
        };
        self.wall_clock().strftime(format).fmt(formatter)
    }
}

impl Object for Moment {
    fn class_name(&self) -> &'static str {
        match self.precision {
            Precision::Timestamp => "java.sql.Timestamp",
            Precision::Date => "java.sql.Date",
            Precision::Time => "java.sql.Time",
        }
    }

    fn call(&self, method: &str, _: &[Value]) -> Option<Result<Value, Fault>> {
        (method == "getTime").then(|| Ok(self.instant.as_millisecond().into()))
    }

    fn to_json(&self) -> Value {
        match self.precision {
            Precision::Time => self.to_string().into(),
            _ => self.instant.as_millisecond().into(),
        }
    }
}

impl Object for uuid::Uuid {
    fn class_name(&self) -> &'static str {
        "java.util.UUID"
    }
}

/// A value of one of PostgreSQL's own types, such as `jsonb`.
#[derive(Debug)]
pub struct PgObject {
    pub kind: &'static str,
    pub text: EcoString,
}

impl fmt::Display for PgObject {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

impl Object for PgObject {
    fn class_name(&self) -> &'static str {
        match self.kind {
            "interval" => "org.postgresql.util.PGInterval",
            _ => "org.postgresql.util.PGobject",
        }
    }

    fn call(&self, method: &str, _: &[Value]) -> Option<Result<Value, Fault>> {
        match method {
            "getValue" => Some(Ok(self.text.clone().into())),
            "getType" => Some(Ok(self.kind.into())),
            _ => None,
        }
    }

    fn to_json(&self) -> Value {
        let text = self.text.clone().into();
        Map::from_iter([("type", self.kind.into()), ("value", text), ("null", false.into())]).into()
    }
}

/// A PostgreSQL array.
#[derive(Debug)]
pub struct PgArray(pub Vec<Value>);

impl fmt::Display for PgArray {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let items = self.0.iter().map(|item| match item {
            Value::Null => "NULL".to_owned(),
            Value::Bool(truth) => if *truth { "t" } else { "f" }.to_owned(),
            item => {
                let text = item.to_string();
                let is_special = |one: char| one.is_whitespace() || "{},\"\\".contains(one);
                match text.is_empty()
                    || text.eq_ignore_ascii_case("null")
                    || text.contains(is_special)
                {
                    true => format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")),
                    false => text,
                }
            }
        });
        write!(formatter, "{{{}}}", items.collect::<Vec<_>>().join(","))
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
        self.0.clone().into()
    }
}

/// A `Float` as the `Double` that prints alike.
pub fn float(number: f32) -> Value {
    number.to_string().parse().unwrap_or(f64::from(number)).into()
}
