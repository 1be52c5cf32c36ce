//! MariaDB, as Connector/J uses it.

use bigdecimal::BigDecimal;
use bigdecimal::num_bigint::BigInt;
use bytes::Buf;
use jiff::SignedDuration;
use jiff::civil::{DateTime, date};
use sqlx::error::BoxDynError;
use sqlx::mysql::types::MySqlTime;
use sqlx::mysql::{MySqlArguments, MySqlConnectOptions, MySqlRow, MySqlSslMode};
use sqlx::{
    Arguments, AssertSqlSafe, Column, ConnectOptions, Executor, MySql, MySqlConnection, Row,
    SqlSafeStr, Statement, Type, TypeInfo, ValueRef,
};

use super::super::address::{Address, Tls};
use super::super::objects::{Moment, Precision, float};
use super::super::query::Verb;
use super::{Call, Outcome, STATEMENT_CACHE, read, unbindable};
use crate::source::Files;
use crate::value::Value;

pub async fn open(address: &Address, files: &Files) -> sqlx::Result<MySqlConnection> {
    let mut options = MySqlConnectOptions::new()
        .host(&address.host)
        .port(address.port)
        .ssl_mode(match address.tls {
            Tls::Off => MySqlSslMode::Disabled,
            Tls::IfOffered => MySqlSslMode::Preferred,
            Tls::Unverified => MySqlSslMode::Required,
            Tls::VerifyAuthority => MySqlSslMode::VerifyCa,
            Tls::VerifyHost => MySqlSslMode::VerifyIdentity,
        })
        .pipes_as_concat(false)
        .no_engine_substitution(false)
        .timezone(None)
        .set_names(false)
        .statement_cache_capacity(STATEMENT_CACHE)
        .disable_statement_logging();
    if let Some(user) = &address.user {
        options = options.username(user);
    }
    if let Some(password) = &address.password {
        options = options.password(password.expose());
    }
    if !address.database.is_empty() {
        options = options.database(&address.database);
    }
    if let Some(certificate) = &address.root_certificate {
        options = options.ssl_ca(files.resolve(certificate.as_str())?);
    }
    let mut connection = options.connect().await?;
    // What Connector/J sets.
    let settings =
        "SET NAMES utf8mb4, autocommit = 1, sql_mode = CONCAT(@@sql_mode, ',STRICT_TRANS_TABLES')";
    connection.execute(settings).await?;
    Ok(connection)
}

pub async fn call(connection: &mut MySqlConnection, call: &Call<'_>) -> sqlx::Result<Outcome> {
    if call.sql.contains('\\') {
        require_backslash_escapes(connection).await?;
    }
    let mut arguments = MySqlArguments::default();
    for value in &call.values {
        bind(value, &mut arguments).map_err(sqlx::Error::Encode)?;
    }
    let sql = AssertSqlSafe(call.sql.clone()).into_sql_str();
    let reply = read(connection.fetch_many((sql.clone(), Some(arguments))), cell).await?;
    // A procedure's own status comes after its results. `prepare` only looks in the cache here.
    let has_rows = !reply.rows.is_empty()
        || reply.ends.len() > 1
        || (call.statement.verb == Verb::Write && call.statement.returning)
        || !connection.prepare(sql).await?.columns().is_empty();
    Ok(match has_rows {
        true => Outcome::Rows(reply.rows),
        false => Outcome::Count(reply.ends.first().map_or(0, |done| done.rows_affected() as i64)),
    })
}

/// The lexer, and the escaping of data, took each backslash for an escape. So must the server.
async fn require_backslash_escapes(connection: &mut MySqlConnection) -> sqlx::Result<()> {
    let asked = "SELECT 1 FROM DUAL WHERE FIND_IN_SET('NO_BACKSLASH_ESCAPES', @@sql_mode)";
    let refusal = "arriero does not support a backslash in a statement under \
        NO_BACKSLASH_ESCAPES; pass that text as a parameter";
    let is_set = connection.fetch_optional(asked).await?.is_some();
    if is_set { Err(sqlx::Error::Encode(refusal.into())) } else { Ok(()) }
}

/// Connector/J writes values into the text, so each gets the type of the literal it would be.
fn bind(value: &Value, arguments: &mut MySqlArguments) -> Result<(), BoxDynError> {
    match value {
        Value::Null => arguments.add(None::<&str>),
        Value::Bool(truth) => arguments.add(i32::from(*truth)),
        Value::Int(number) => arguments.add(number),
        Value::Long(number) => arguments.add(number),
        Value::Double(number) => match value.to_string() {
            literal if literal.contains(char::is_alphabetic) => arguments.add(number),
            literal => arguments.add(literal.parse::<BigDecimal>()?),
        },
        Value::BigInt(number) => arguments.add(BigDecimal::from((**number).clone())),
        Value::Decimal(number) => arguments.add(&**number),
        Value::Str(text) => arguments.add(text.as_str()),
        Value::Bytes(bytes) => arguments.add(&bytes[..]),
        _ if let Some(moment) = Moment::of(value) => {
            arguments.add(moment.to_string().trim_end_matches(".0"))
        }
        Value::Object(object) => arguments.add(object.to_string()),
        _ => Err(unbindable(value)),
    }
}

fn cell(row: &MySqlRow, index: usize) -> Result<Value, BoxDynError> {
    if row.try_get_raw(index)?.is_null() {
        return Ok(Value::Null);
    }
    let kind = row.column(index).type_info();
    let bytes = || row.try_get_unchecked::<&[u8], _>(index);
    let unsigned = || row.try_get_unchecked::<u64, _>(index);
    Ok(match kind.name() {
        "BOOLEAN" => row.try_get_unchecked::<bool, _>(index)?.into(),
        "TINYINT" | "SMALLINT" | "MEDIUMINT" | "INT" => {
            row.try_get_unchecked::<i32, _>(index)?.into()
        }
        "TINYINT UNSIGNED" | "SMALLINT UNSIGNED" | "MEDIUMINT UNSIGNED" => {
            (unsigned()? as i32).into()
        }
        "INT UNSIGNED" => (unsigned()? as i64).into(),
        "BIGINT" => row.try_get_unchecked::<i64, _>(index)?.into(),
        "BIGINT UNSIGNED" => BigInt::from(unsigned()?).into(),
        "FLOAT" => float(row.try_get_unchecked(index)?),
        "DOUBLE" => row.try_get_unchecked::<f64, _>(index)?.into(),
        "DECIMAL" => row.try_get_unchecked::<BigDecimal, _>(index)?.into(),
        "BIT" if let [bit @ (0 | 1)] = bytes()? => (*bit == 1).into(),
        "DATETIME" | "TIMESTAMP" => Moment::local(Precision::Timestamp, date_time(bytes()?)?)?,
        "DATE" => Moment::local(Precision::Date, date_time(bytes()?)?)?,
        "YEAR" => {
            Moment::local(Precision::Date, DateTime::new(unsigned()? as i16, 1, 1, 0, 0, 0, 0)?)?
        }
        "TIME" => {
            let time = row.try_get_unchecked::<MySqlTime, _>(index)?;
            let length = SignedDuration::try_from(time.to_duration().ok_or("a negative time")?)?;
            Moment::local(Precision::Time, DateTime::from(date(1970, 1, 1)).checked_add(length)?)?
        }
        // The name alone calls text with a `_bin` collation binary.
        name if name == "JSON" || <str as Type<MySql>>::compatible(kind) => {
            str::from_utf8(bytes()?)?.into()
        }
        _ => bytes()?.into(),
    })
}

/// A length, then as many of these fields as are not zero.
fn date_time(bytes: &[u8]) -> Result<DateTime, BoxDynError> {
    let mut padded = [0; 12];
    padded.iter_mut().zip(bytes).for_each(|(slot, byte)| *slot = *byte);
    let mut fields = &padded[1..];
    let year = fields.get_i16_le();
    let [month, day, hour, minute, second] = [(); 5].map(|()| fields.get_i8());
    let nanos = fields.get_i32_le().saturating_mul(1000);
    Ok(DateTime::new(year, month, day, hour, minute, second, nanos)?)
}
