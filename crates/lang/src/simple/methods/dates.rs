//! The methods of `Date` and `Instant`.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use arriero_core::value::date::DatePattern;
use arriero_core::value::{JavaType, Object, Value};
use ecow::EcoString;
use jiff::tz::TimeZone;

use super::{Method, Receiver, method};
use crate::simple::EvalResult;

pub(super) static DATE: &[Method] = &[
    method("getTime", "", "The milliseconds since 1970.", |it| Ok(it.millis().into())),
    method("before", "date", "Whether the date is earlier than the argument.", |it| {
        Ok(it.order()?.is_lt().into())
    }),
    method("after", "date", "Whether the date is later than the argument.", |it| {
        Ok(it.order()?.is_gt().into())
    }),
    method(
        "compareTo",
        "date",
        "-1, 0 or 1, as the date is earlier than, equal to or later than the argument.",
        |it| Ok((it.order()? as i32).into()),
    ),
    method("getYear", "", "The years since 1900.", |it| it.calendar("y", |year| year - 1900)),
    method("getMonth", "", "The month, from 0.", |it| it.calendar("M", |month| month - 1)),
    method("getDate", "", "The day of the month.", |it| it.calendar("d", |day| day)),
    method("getDay", "", "The day of the week; Sunday is 0.", |it| it.calendar("u", |day| day % 7)),
    method("getHours", "", "The hour.", |it| it.calendar("H", |hour| hour)),
    method("getMinutes", "", "The minute.", |it| it.calendar("m", |minute| minute)),
    method("getSeconds", "", "The second.", |it| it.calendar("s", |second| second)),
    method("getTimezoneOffset", "", "The minutes that UTC is ahead of the local time.", |it| {
        it.calendar("Z", |offset| -(offset / 100 * 60 + offset % 100))
    }),
    method("toGMTString", "", "The date as in `14 Nov 2023 22:13:20 GMT`.", |it| {
        Ok(written(it.millis(), "d MMM yyyy HH:mm:ss 'GMT'", &TimeZone::UTC)?.into())
    }),
    method("toLocaleString", "", "The date as in `Nov 14, 2023, 10:13:20 PM`.", |it| {
        Ok(written(it.millis(), "MMM d, yyyy, h:mm:ss a", &TimeZone::system())?.into())
    }),
    method("toInstant", "", "The date as an `Instant`, which prints in ISO 8601.", |it| {
        Ok(Instant::at(it.millis()))
    }),
    method("clone", "", "The date itself.", |it| Ok(it.this.clone())),
];

pub(super) static INSTANT: &[Method] = &[
    method("toEpochMilli", "", "The milliseconds since 1970.", |it| Ok(it.millis().into())),
    method("getEpochSecond", "", "The seconds since 1970.", |it| {
        Ok(it.millis().div_euclid(1_000).into())
    }),
    method("plusSeconds", "seconds", "The instant so much later.", |it| it.moved(1_000)),
    method("minusSeconds", "seconds", "The instant so much earlier.", |it| it.moved(-1_000)),
    method(
        "compareTo",
        "instant",
        "-1, 0 or 1, as it is earlier than, equal to or later than the argument.",
        |it| Ok((it.order()? as i32).into()),
    ),
];

fn written(millis: i64, pattern: &str, zone: &TimeZone) -> EvalResult<EcoString> {
    DatePattern::parse(pattern)?.format(millis, zone)
}

fn millis(value: &Value) -> Option<i64> {
    value.as_date().or(value.as_object().map(|Instant(millis)| *millis))
}

impl Receiver<'_> {
    fn millis(&self) -> i64 {
        millis(self.this).unwrap_or_default()
    }

    fn order(&self) -> EvalResult<Ordering> {
        let other = match millis(&self.arguments[0]) {
            None => millis(&self.bound(0, JavaType::Date)?),
            date => date,
        };
        Ok(Some(self.millis()).cmp(&other))
    }

    fn calendar(&self, letter: &str, adjust: fn(i32) -> i32) -> EvalResult {
        let field = Value::from(written(self.millis(), letter, &TimeZone::system())?);
        Ok(field.to_int()?.map(adjust).into())
    }

    fn moved(&self, unit: i64) -> EvalResult {
        let amount = self.bound(0, JavaType::Long)?.to_long()?.unwrap_or_default();
        Ok(Instant::at(self.millis().saturating_add(amount.saturating_mul(unit))))
    }
}

/// A `java.time.Instant`, in milliseconds since 1970.
#[derive(Debug)]
pub(super) struct Instant(i64);

impl Instant {
    fn at(millis: i64) -> Value {
        Value::Object(Arc::new(Instant(millis)))
    }
}

impl Object for Instant {
    fn class_name(&self) -> &'static str {
        "java.time.Instant"
    }
}

impl fmt::Display for Instant {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pattern = if self.0 % 1_000 == 0 {
            "yyyy-MM-dd'T'HH:mm:ssX"
        } else {
            "yyyy-MM-dd'T'HH:mm:ss.SSSX"
        };
        match written(self.0, pattern, &TimeZone::UTC) {
            Ok(text) => formatter.write_str(&text),
            Err(_) => self.0.fmt(formatter),
        }
    }
}
