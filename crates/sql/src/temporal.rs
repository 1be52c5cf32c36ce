//! Dates and times as JDBC gives them.

use std::fmt;
use std::sync::Arc;

use arriero_core::difference;
use arriero_core::value::{Object, Value};
use jiff::civil::{Date, DateTime, Time, date};
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};

const EPOCH: Date = date(1970, 1, 1);

/// A `java.sql.Timestamp`, `Date` or `Time`. It keeps the fields that the database gave, so it is
/// written back unchanged in any time zone, even for an hour that the clock there skips.
#[derive(Clone, Copy, Debug)]
pub enum Temporal {
    /// A timestamp with a time zone: what this machine's clock showed, and its offset then.
    Instant(DateTime, Offset),
    Timestamp(DateTime),
    Date(Date),
    Time(Time),
}

impl Temporal {
    /// The instant at which a clock with this offset shows `local`.
    pub fn instant(local: DateTime, offset: Offset) -> Temporal {
        // The last day of the year 9999 is beyond a `jiff::Timestamp`.
        offset.to_timestamp(local).map_or(Temporal::Instant(local, offset), Temporal::at)
    }

    fn at(instant: jiff::Timestamp) -> Temporal {
        let offset = TimeZone::system().to_offset(instant);
        Temporal::Instant(offset.to_datetime(instant), offset)
    }

    /// The date or time that a parameter holds, if it holds one.
    pub fn of(value: &Value) -> Option<Temporal> {
        match value {
            Value::Time(millis) => {
                jiff::Timestamp::from_millisecond(*millis).ok().map(Temporal::at)
            }
            other => {
                let temporal: Temporal = *other.as_object()?;
                difference::SQL_TIME_WRITTEN_BACK.announce_if(|| temporal.is_changed_by_java());
                Some(temporal)
            }
        }
    }

    /// Whether JDBC's class cannot hold it: a time with a fraction, or an hour that the clock skips.
    fn is_changed_by_java(self) -> bool {
        match self {
            Temporal::Time(time) => time.subsec_nanosecond() != 0,
            Temporal::Timestamp(local) => {
                matches!(
                    TimeZone::system().to_ambiguous_timestamp(local).offset(),
                    AmbiguousOffset::Gap { .. }
                )
            }
            Temporal::Instant(..) | Temporal::Date(_) => false,
        }
    }

    /// Milliseconds since 1970, taking what has no time zone to be in this machine's.
    pub fn millis(&self) -> i64 {
        let local = match *self {
            Temporal::Instant(local, _) | Temporal::Timestamp(local) => local,
            Temporal::Date(date) => date.into(),
            Temporal::Time(time) => EPOCH.to_datetime(time),
        };
        let offset = match *self {
            Temporal::Instant(_, offset) => offset,
            _ => match TimeZone::system().to_ambiguous_timestamp(local).offset() {
                AmbiguousOffset::Unambiguous { offset } => offset,
                AmbiguousOffset::Gap { before, .. } | AmbiguousOffset::Fold { before, .. } => {
                    before
                }
            },
        };
        let nanos = local.duration_since(DateTime::from(EPOCH)).as_nanos();
        nanos.div_euclid(1_000_000) as i64 - i64::from(offset.seconds()) * 1000
    }

    /// Its fields as SQL writes them, with any fraction of a second.
    pub fn exact_text(&self) -> String {
        match self {
            Temporal::Instant(local, _) | Temporal::Timestamp(local) => {
                format!("{} {}", local.date(), local.time())
            }
            Temporal::Date(date) => date.to_string(),
            Temporal::Time(time) => time.to_string(),
        }
    }
}

impl From<Temporal> for Value {
    fn from(temporal: Temporal) -> Value {
        Value::Object(Arc::new(temporal))
    }
}

impl fmt::Display for Temporal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Temporal::Instant(local, _) | Temporal::Timestamp(local) => {
                local.strftime("%F %T.%f").fmt(formatter)
            }
            Temporal::Date(date) => date.strftime("%F").fmt(formatter),
            Temporal::Time(time) => time.strftime("%T").fmt(formatter),
        }
    }
}

impl Object for Temporal {
    fn class_name(&self) -> &'static str {
        match self {
            Temporal::Instant(..) | Temporal::Timestamp(_) => "java.sql.Timestamp",
            Temporal::Date(_) => "java.sql.Date",
            Temporal::Time(_) => "java.sql.Time",
        }
    }

    fn as_date(&self) -> Option<i64> {
        Some(self.millis())
    }

    fn to_json(&self) -> Value {
        match self {
            Temporal::Time(_) => self.to_string().into(),
            _ => self.millis().into(),
        }
    }
}
