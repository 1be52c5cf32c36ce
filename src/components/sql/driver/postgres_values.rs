//! Values in PostgreSQL's binary format, with the types that pgjdbc gives them.

use std::sync::Arc;

use bigdecimal::BigDecimal;
use bigdecimal::num_bigint::{BigInt, Sign};
use bytes::Buf;
use jiff::civil::{DateTime, date};
use jiff::{SignedDuration, Timestamp};
use sqlx::encode::IsNull;
use sqlx::error::BoxDynError;
use sqlx::postgres::types::Oid;
use sqlx::postgres::{PgArgumentBuffer, PgRow, PgTypeInfo, PgTypeKind};
use sqlx::{Column, Encode, Postgres, Row, Type, TypeInfo, ValueRef};
use uuid::Uuid;

use super::super::objects::{Moment, PgArray, PgObject, Precision, float};
use super::unbindable;
use crate::value::Value;

/// What PostgreSQL counts dates and times from.
const EPOCH: DateTime = date(2000, 1, 1).at(0, 0, 0, 0);
const EPOCH_UTC: Timestamp = Timestamp::constant(946_684_800, 0);

const UNSPECIFIED: u32 = 0;
const BOOL: u32 = 16;
const BYTEA: u32 = 17;
const INT8: u32 = 20;
const INT4: u32 = 23;
const JSON: u32 = 114;
const FLOAT8: u32 = 701;
const VARCHAR: u32 = 1043;
const DATE: u32 = 1082;
const TIME: u32 = 1083;
const TIMESTAMPTZ: u32 = 1184;
const NUMERIC: u32 = 1700;
const UUID: u32 = 2950;
const JSONB: u32 = 3802;

/// A value and the type that it is sent as.
pub struct Parameter<'a> {
    pub oid: u32,
    value: &'a Value,
}

impl Parameter<'_> {
    pub fn of(value: &Value) -> Result<Parameter<'_>, BoxDynError> {
        let oid = match value {
            Value::Null => UNSPECIFIED,
            Value::Bool(_) => BOOL,
            Value::Int(_) => INT4,
            Value::Long(_) => INT8,
            Value::Double(_) => FLOAT8,
            Value::BigInt(_) | Value::Decimal(_) => NUMERIC,
            Value::Str(_) => VARCHAR,
            Value::Bytes(_) => BYTEA,
            _ if let Some(moment) = Moment::of(value) => match moment.precision {
                Precision::Timestamp => TIMESTAMPTZ,
                Precision::Date => DATE,
                Precision::Time => TIME,
            },
            _ if value.as_object::<Uuid>().is_some() => UUID,
            _ => match value.as_object::<PgObject>().map(|object| object.kind) {
                Some("json") => JSON,
                Some("jsonb") => JSONB,
                _ => return Err(unbindable(value)),
            },
        };
        Ok(Parameter { oid, value })
    }
}

impl Type<Postgres> for Parameter<'_> {
    fn type_info() -> PgTypeInfo {
        PgTypeInfo::with_oid(Oid(UNSPECIFIED))
    }
}

impl Encode<'_, Postgres> for Parameter<'_> {
    fn produces(&self) -> Option<PgTypeInfo> {
        Some(PgTypeInfo::with_oid(Oid(self.oid)))
    }

    fn encode_by_ref(&self, out: &mut PgArgumentBuffer) -> Result<IsNull, BoxDynError> {
        match self.value {
            Value::Null => return Ok(IsNull::Yes),
            Value::Bool(truth) => out.push((*truth).into()),
            Value::Int(number) => out.extend(number.to_be_bytes()),
            Value::Long(number) => out.extend(number.to_be_bytes()),
            Value::Double(number) => out.extend(number.to_be_bytes()),
            Value::BigInt(number) => {
                return Encode::<Postgres>::encode(BigDecimal::from((**number).clone()), out);
            }
            Value::Decimal(number) => return Encode::<Postgres>::encode_by_ref(&**number, out),
            Value::Str(text) => out.extend_from_slice(text.as_bytes()),
            Value::Bytes(bytes) => out.extend_from_slice(bytes),
            value if let Some(moment) = Moment::of(value) => {
                let since = match moment.precision {
                    Precision::Timestamp => moment.instant.duration_since(EPOCH_UTC),
                    Precision::Date => moment.wall_clock().date().duration_since(EPOCH.date()),
                    Precision::Time => moment.wall_clock().time().duration_since(EPOCH.time()),
                };
                match moment.precision {
                    Precision::Date => out.extend(((since.as_hours() / 24) as i32).to_be_bytes()),
                    _ => out.extend((since.as_micros() as i64).to_be_bytes()),
                }
            }
            value if let Some(uuid) = value.as_object::<Uuid>() => out.extend(uuid.as_bytes()),
            json => {
                // jsonb starts with the version of its format.
                out.extend((self.oid == JSONB).then_some(1));
                out.extend_from_slice(json.to_string().as_bytes());
            }
        }
        Ok(IsNull::No)
    }
}

/// One column of a row.
pub fn cell(row: &PgRow, index: usize) -> Result<Value, BoxDynError> {
    let raw = row.try_get_raw(index)?;
    match raw.is_null() {
        true => Ok(Value::Null),
        false => decode(row.column(index).type_info(), raw.as_bytes()?),
    }
}

fn decode(kind: &PgTypeInfo, mut bytes: &[u8]) -> Result<Value, BoxDynError> {
    let object = |kind, text: &str| Value::Object(Arc::new(PgObject { kind, text: text.into() }));
    let micros = |bytes: &mut &[u8]| bytes.try_get_i64().map(SignedDuration::from_micros);
    Ok(match kind.name() {
        "BOOL" => (bytes.try_get_u8()? != 0).into(),
        "INT2" => i32::from(bytes.try_get_i16()?).into(),
        "INT4" => bytes.try_get_i32()?.into(),
        "INT8" => bytes.try_get_i64()?.into(),
        "OID" => i64::from(bytes.try_get_u32()?).into(),
        "FLOAT4" => float(bytes.try_get_f32()?),
        "FLOAT8" => bytes.try_get_f64()?.into(),
        "NUMERIC" => numeric(bytes)?,
        "TEXT" | "VARCHAR" | "CHAR" | "\"CHAR\"" | "NAME" | "UNKNOWN" | "citext" | "xml" => {
            str::from_utf8(bytes)?.into()
        }
        "BYTEA" => bytes.into(),
        "UUID" => Value::Object(Arc::new(Uuid::from_slice(bytes).map_err(|_| "not a UUID")?)),
        "JSON" => object("json", str::from_utf8(bytes)?),
        "JSONB" => object("jsonb", str::from_utf8(bytes.get(1..).unwrap_or_default())?),
        "VOID" => object("void", ""),
        "INTERVAL" => object("interval", &interval(bytes)?),
        "TIMESTAMP" => {
            Moment::local(Precision::Timestamp, EPOCH.checked_add(micros(&mut bytes)?)?)?
        }
        "TIMESTAMPTZ" => {
            let instant = EPOCH_UTC.checked_add(micros(&mut bytes)?)?;
            Value::Object(Arc::new(Moment { precision: Precision::Timestamp, instant }))
        }
        "DATE" => {
            let since = SignedDuration::from_hours(24 * i64::from(bytes.try_get_i32()?));
            Moment::local(Precision::Date, EPOCH.checked_add(since)?)?
        }
        "TIME" => Moment::local(
            Precision::Time,
            DateTime::from(date(1970, 1, 1)).checked_add(micros(&mut bytes)?)?,
        )?,
        name => match kind.kind() {
            PgTypeKind::Enum(_) => str::from_utf8(bytes)?.into(),
            PgTypeKind::Domain(base) => decode(base, bytes)?,
            PgTypeKind::Array(item) => array(item, bytes)?,
            _ => {
                return Err(
                    format!("arriero does not read the type {name}; cast it to text").into()
                );
            }
        },
    })
}

/// sqlx's own decoder loses the scale, which makes `19.90` print as `19.9000`.
fn numeric(mut bytes: &[u8]) -> Result<Value, BoxDynError> {
    let (count, weight) = (bytes.try_get_u16()?, bytes.try_get_i16()?);
    let sign = match bytes.try_get_u16()? {
        0 => Sign::Plus,
        0x4000 => Sign::Minus,
        0xD000 => return Ok(f64::INFINITY.into()),
        0xF000 => return Ok(f64::NEG_INFINITY.into()),
        _ => return Ok(f64::NAN.into()),
    };
    let scale = bytes.try_get_u16()?;
    let mut hundreds = Vec::with_capacity(2 * usize::from(count));
    for _ in 0..count {
        let digit = bytes.try_get_u16()?;
        hundreds.extend([(digit / 100) as u8, (digit % 100) as u8]);
    }
    let digits = BigInt::from_radix_be(sign, &hundreds, 100).ok_or("not a number")?;
    let exact = BigDecimal::new(digits, 4 * (i64::from(count) - i64::from(weight) - 1));
    Ok(exact.with_scale(scale.into()).into())
}

fn interval(mut bytes: &[u8]) -> Result<String, BoxDynError> {
    let (micros, days, months) = (bytes.try_get_i64()?, bytes.try_get_i32()?, bytes.try_get_i32()?);
    let (years, months) = (months / 12, months % 12);
    let (hours, minutes) = (micros / 3_600_000_000, micros / 60_000_000 % 60);
    let seconds = Value::Double((micros % 60_000_000) as f64 / 1e6);
    Ok(format!(
        "{years} years {months} mons {days} days {hours} hours {minutes} mins {seconds} secs"
    ))
}

fn array(kind: &PgTypeInfo, mut bytes: &[u8]) -> Result<Value, BoxDynError> {
    // The header ends with flags, the items' type, and the bounds of each dimension.
    let header = match bytes.try_get_i32()? {
        0 => 8,
        1 => 16,
        _ => return Err("arriero does not read nested arrays; cast it to text".into()),
    };
    let (mut rest, mut items) = (bytes.get(header..).unwrap_or_default(), Vec::new());
    while !rest.is_empty() {
        items.push(match usize::try_from(rest.try_get_i32()?) {
            Ok(length) => decode(kind, rest.split_off(..length).ok_or("a cut array")?)?,
            Err(_) => Value::Null,
        });
    }
    Ok(Value::Object(Arc::new(PgArray(items))))
}
