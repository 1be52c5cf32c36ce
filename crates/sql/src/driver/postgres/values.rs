//! Values in PostgreSQL's text format, with the classes that pgjdbc gives them.

use std::borrow::Cow;
use std::str::Chars;
use std::sync::Arc;

use arriero_core::difference;
use arriero_core::value::Value;
use bigdecimal::BigDecimal;
use jiff::civil::DateTime;
use jiff::fmt::temporal::Pieces;
use postgres_protocol::Oid;
use sqlx::error::BoxDynError;
use uuid::Uuid;

use super::super::super::objects::{PgArray, PgObject};
use super::super::super::temporal::Temporal;
use super::super::unbindable;
use super::types::{self, Type};

/// A value and the type that it is sent as.
pub(super) struct Parameter<'a> {
    pub oid: Oid,
    /// `None` is a null.
    pub bytes: Option<Cow<'a, [u8]>>,
}

impl Parameter<'_> {
    pub(super) fn of(value: &Value) -> Result<Parameter<'_>, BoxDynError> {
        let borrowed = |oid, bytes| Ok(Parameter { oid, bytes: Some(Cow::Borrowed(bytes)) });
        let text = |oid, text: String| Ok(Parameter { oid, bytes: Some(text.into_bytes().into()) });
        let oid = match value {
            Value::Null => return Ok(Parameter { oid: types::UNSPECIFIED, bytes: None }),
            Value::Str(string) => return borrowed(types::VARCHAR, string.as_bytes()),
            Value::Bytes(bytes) => return borrowed(types::BYTEA, &bytes[..]),
            Value::Bool(_) => types::BOOL,
            Value::Short(_) => types::INT2,
            Value::Float(_) => types::FLOAT4,
            Value::Int(_) => types::INT4,
            Value::Long(_) => types::INT8,
            Value::Double(_) => types::FLOAT8,
            Value::BigInt(_) | Value::Decimal(_) => types::NUMERIC,
            _ if let Some(temporal) = Temporal::of(value) => {
                let oid = match temporal {
                    Temporal::Instant(..) => types::TIMESTAMPTZ,
                    Temporal::Timestamp(_) => types::TIMESTAMP,
                    Temporal::Date(_) => types::DATE,
                    Temporal::Time(_) => types::TIME,
                };
                return match temporal {
                    Temporal::Instant(_, offset) => text(oid, format!("{temporal}{offset}")),
                    _ => text(oid, temporal.exact_text()),
                };
            }
            _ if value.as_object::<Uuid>().is_some() => types::UUID,
            _ if let Some(object) = value.as_object::<PgObject>() => object.oid,
            _ if let Some(array) = value.as_object::<PgArray>() => array.whole.oid,
            _ => return Err(unbindable(value)),
        };
        text(oid, value.to_string())
    }

    /// The protocol's code for text or for binary.
    pub(super) fn format(&self) -> i16 {
        i16::from(self.oid == types::BYTEA)
    }
}

/// The value of a column. What no Java class holds, such as an `inet` or the date `infinity`,
/// keeps its text and its type, so it can be written back.
pub(super) fn read(kind: &Type, text: &str) -> Value {
    read_as_class(kind, text).unwrap_or_else(|| {
        let has_class_in_java = ["money", "timetz", "date", "time", "timestamp", "timestamptz"];
        difference::SQL_TEXT_VALUES.announce_if(|| has_class_in_java.contains(&&*kind.name));
        Value::Object(Arc::new(object(kind, text)))
    })
}

fn object(kind: &Type, text: &str) -> PgObject {
    let oid = if kind.oid < types::FIRST_USER_OID { kind.oid } else { types::UNSPECIFIED };
    PgObject { oid, kind: kind.name.clone(), text: text.into() }
}

fn read_as_class(kind: &Type, text: &str) -> Option<Value> {
    if let Some((item, delimiter)) = &kind.items {
        // Bounds such as `[0:1]=` may come first.
        let items = array(item, *delimiter, &mut text.split_once('{')?.1.chars())?;
        return Some(Value::Object(Arc::new(PgArray { whole: object(kind, text), items })));
    }
    Some(match kind.oid {
        _ if kind.is_string => text.into(),
        types::BOOL => (text == "t").into(),
        types::BIT if text.len() == 1 => (text == "1").into(),
        types::INT2 | types::INT4 => text.parse::<i32>().ok()?.into(),
        types::INT8 | types::OID => text.parse::<i64>().ok()?.into(),
        types::FLOAT4 => text.parse::<f32>().ok()?.into(),
        types::FLOAT8 => text.parse::<f64>().ok()?.into(),
        types::NUMERIC => match text.parse::<BigDecimal>() {
            Ok(number) => number.into(),
            Err(_) => text.parse::<f64>().ok()?.into(),
        },
        types::BYTEA => bytea(text)?.as_slice().into(),
        types::UUID => Value::Object(Arc::new(text.parse::<Uuid>().ok()?)),
        types::INTERVAL => Value::Object(Arc::new(object(kind, &interval(text)?))),
        types::DATE => Temporal::Date(text.parse().ok()?).into(),
        types::TIME => Temporal::Time(text.parse().ok()?).into(),
        types::TIMESTAMP => Temporal::Timestamp(text.parse().ok()?).into(),
        types::TIMESTAMPTZ => {
            let pieces = Pieces::parse(text).ok()?;
            let local = DateTime::from_parts(pieces.date(), pieces.time()?);
            Temporal::instant(local, pieces.to_numeric_offset()?).into()
        }
        _ => return None,
    })
}

/// The items of an array, from after its `{` to its `}`.
fn array(kind: &Type, delimiter: char, rest: &mut Chars) -> Option<Vec<Value>> {
    let mut items = Vec::new();
    loop {
        match rest.next()? {
            '}' => return Some(items),
            '{' => items.push(array(kind, delimiter, rest)?.into()),
            '"' => {
                let mut text = String::new();
                loop {
                    match rest.next()? {
                        '"' => break,
                        '\\' => text.push(rest.next()?),
                        character => text.push(character),
                    }
                }
                items.push(read(kind, &text));
            }
            first if first == delimiter => {}
            first => {
                let (tail, after) = rest.as_str().split_at(rest.as_str().find([delimiter, '}'])?);
                let text = format!("{first}{tail}");
                *rest = after.chars();
                items.push(if text == "NULL" { Value::Null } else { read(kind, &text) });
            }
        }
    }
}

/// Bytes in either form of `bytea_output`.
fn bytea(text: &str) -> Option<Vec<u8>> {
    let byte = |digits: &[u8], radix| u8::from_str_radix(str::from_utf8(digits).ok()?, radix).ok();
    if let Some(hex) = text.strip_prefix("\\x") {
        return hex.as_bytes().chunks(2).map(|digits| byte(digits, 16)).collect();
    }
    let mut bytes = Vec::new();
    let mut rest = text.as_bytes();
    loop {
        let (next, length) = match rest {
            [] => return Some(bytes),
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', ..] => (byte(rest.get(1..4)?, 8)?, 4),
            [plain, ..] => (*plain, 1),
        };
        bytes.push(next);
        rest = &rest[length..];
    }
}

/// An interval such as `1 mon -02:03:04.5`, as `PGInterval` prints it.
fn interval(text: &str) -> Option<String> {
    let mut years = 0;
    let mut months = 0;
    let mut days = 0;
    let mut hours = 0;
    let mut minutes = 0;
    let mut seconds = BigDecimal::default();
    let mut words = text.split(' ');
    while let Some(word) = words.next() {
        if let Some((whole_hours, rest)) = word.split_once(':') {
            let (whole_minutes, rest) = rest.split_once(':')?;
            let sign = if word.starts_with('-') { -1 } else { 1 };
            hours = whole_hours.parse::<i64>().ok()?;
            minutes = sign * whole_minutes.parse::<i64>().ok()?;
            seconds = rest.parse::<BigDecimal>().ok()? * BigDecimal::from(sign);
            continue;
        }
        let field = match words.next()?.trim_end_matches('s') {
            "year" => &mut years,
            "mon" => &mut months,
            "day" => &mut days,
            _ => return None,
        };
        *field = word.parse::<i64>().ok()?;
    }
    let seconds = seconds.with_scale(seconds.fractional_digit_count().max(1)).to_plain_string();
    Some(format!(
        "{years} years {months} mons {days} days {hours} hours {minutes} mins {seconds} secs"
    ))
}
