//! MariaDB and MySQL, as Connector/J uses them.

mod tunnel;

use std::io;

use arriero_core::difference;
use arriero_core::value::Value;
use arriero_lang::sql::Verb;
use arriero_syntax::source::Files;
use bigdecimal::BigDecimal;
use bigdecimal::num_bigint::BigInt;
use bytes::Buf;
use futures_util::TryStreamExt;
use futures_util::stream::BoxStream;
use jiff::civil::{Date, DateTime, Time};
use sqlx::error::{BoxDynError, DatabaseError};
use sqlx::mysql::types::MySqlTime;
use sqlx::mysql::{
    MySqlArguments, MySqlConnectOptions, MySqlDatabaseError, MySqlQueryResult, MySqlRow,
    MySqlSslMode, MySqlTypeInfo,
};
use sqlx::{
    Arguments, AssertSqlSafe, Column, ConnectOptions, Either, Executor, MySql, MySqlConnection,
    Row, SqlSafeStr, Statement, Type, TypeInfo, ValueRef,
};

use super::super::address::{Address, Tls};
use super::super::parameters::stored_text;
use super::super::temporal::Temporal;
use super::{Call, STATEMENT_CACHE, ServerFailure, StatementResult, row, unbindable};
use crate::{Dialect, faults};

pub(crate) struct Connection(MySqlConnection);

impl Connection {
    pub(super) async fn open(address: &Address, files: &Files) -> sqlx::Result<Connection> {
        let mut options = MySqlConnectOptions::new()
            .host(&address.host)
            .port(address.port)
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
        let mut connection = connect(options, address, files).await?;
        // What Connector/J sets.
        let settings = "SET NAMES utf8mb4, autocommit = 1, sql_mode = CONCAT(@@sql_mode, ',STRICT_TRANS_TABLES')";
        connection.execute(settings).await?;
        Ok(Connection(connection))
    }

    pub(super) async fn call(&mut self, call: &Call<'_>) -> sqlx::Result<StatementResult> {
        let Connection(connection) = self;
        if call.statement.data_needs_escapes {
            require_backslash_escapes(connection).await?;
        }
        let mut arguments = MySqlArguments::default();
        for value in &call.values {
            bind(value, &mut arguments).map_err(sqlx::Error::Encode)?;
        }
        let sql = AssertSqlSafe(call.sql.clone()).into_sql_str();
        let reply = read(connection.fetch_many((sql.clone(), Some(arguments)))).await?;
        if !reply.rows.is_empty() {
            return Ok(StatementResult::Rows(reply.rows));
        }
        // `prepare` only looks in the cache here.
        let prepared = connection.prepare(sql).await?;
        let names: Vec<_> = prepared.columns().iter().map(|column| column.name().into()).collect();
        // A procedure's own status comes after its results.
        let is_query = !names.is_empty()
            || reply.ends.len() > 1
            || (call.statement.verb == Verb::Write && call.statement.returning);
        Ok(if is_query {
            StatementResult::NoRows(names)
        } else {
            StatementResult::Count(reply.ends.first().map_or(0, |done| done.rows_affected() as i64))
        })
    }

    pub(super) async fn script(&mut self, script: &str) -> sqlx::Result<()> {
        self.0.execute(AssertSqlSafe(script)).await.map(drop)
    }

    pub(super) async fn ping(&mut self) -> sqlx::Result<()> {
        sqlx::Connection::ping(&mut self.0).await
    }
}

/// Everything that a statement sent back.
struct Reply {
    /// The rows of its first result.
    rows: Vec<Value>,
    /// The end of each result.
    ends: Vec<MySqlQueryResult>,
}

/// Reads a reply to its end, so that the connection is free afterwards.
async fn read(
    mut stream: BoxStream<'_, sqlx::Result<Either<MySqlQueryResult, MySqlRow>>>,
) -> sqlx::Result<Reply> {
    let mut reply = Reply { rows: Vec::new(), ends: Vec::new() };
    while let Some(item) = stream.try_next().await? {
        match item {
            Either::Left(done) => reply.ends.push(done),
            Either::Right(data) if reply.ends.is_empty() => {
                let columns = data.columns().iter().enumerate();
                let cells = columns.map(|(index, column)| (column.name(), cell(&data, index)));
                reply.rows.push(row(cells)?);
            }
            Either::Right(_) => {}
        }
    }
    Ok(reply)
}

/// What an error means, if MariaDB or MySQL sent it.
pub(super) fn failure(error: &dyn DatabaseError) -> Option<ServerFailure> {
    let error = error.try_downcast_ref::<MySqlDatabaseError>()?;
    let state = error.code().unwrap_or_default();
    Some(ServerFailure {
        fault: faults::driver(
            Dialect::Mariadb,
            state,
            error.number().into(),
            error.message().into(),
        ),
        is_fatal: matches!(state, "08S01" | "70100"),
        undid_transaction: state == "40001",
    })
}

async fn connect(
    options: MySqlConnectOptions,
    address: &Address,
    files: &Files,
) -> sqlx::Result<MySqlConnection> {
    let mode = match address.tls {
        Tls::Off => MySqlSslMode::Disabled,
        Tls::IfOffered => MySqlSslMode::Preferred,
        Tls::Unverified => MySqlSslMode::Required,
        Tls::VerifyAuthority | Tls::VerifyHost => {
            return tunnel::connect(options, address, files).await;
        }
    };
    match options.clone().ssl_mode(mode).connect().await {
        // The handshake failed, as sqlx's does on a certificate of X.509 version 1.
        Err(sqlx::Error::Io(error))
            if error.kind() == io::ErrorKind::InvalidData && address.tls != Tls::Off =>
        {
            tunnel::connect(options, address, files).await
        }
        // The only setting that sqlx can miss here is the key for a password sent without TLS.
        Err(sqlx::Error::Configuration(_)) => Err(sqlx::Error::Tls(
            "this server takes the password only over TLS: write `sslMode=required`".into(),
        )),
        connected => connected,
    }
}

/// Data was put into the statement as if each backslash were an escape. So the server must agree.
async fn require_backslash_escapes(connection: &mut MySqlConnection) -> sqlx::Result<()> {
    let asked = "SELECT 1 FROM DUAL WHERE FIND_IN_SET('NO_BACKSLASH_ESCAPES', @@sql_mode)";
    let refusal = "Under NO_BACKSLASH_ESCAPES, a backslash in or before message data could change \
        the statement; pass the data as a parameter";
    let is_set = connection.fetch_optional(asked).await?.is_some();
    difference::SQL_DATA_IN_STATEMENT.announce_if(|| is_set);
    if is_set { Err(sqlx::Error::Encode(refusal.into())) } else { Ok(()) }
}

/// Connector/J writes values into the text, so each gets the type of the literal it would be.
fn bind(value: &Value, arguments: &mut MySqlArguments) -> Result<(), BoxDynError> {
    match value {
        Value::Null => arguments.add(None::<&str>),
        Value::Bool(truth) => arguments.add(i32::from(*truth)),
        Value::Short(number) => arguments.add(number),
        Value::Int(number) => arguments.add(number),
        Value::Long(number) => arguments.add(number),
        Value::Float(_) | Value::Double(_) => match value.to_string() {
            literal if literal.contains(char::is_alphabetic) => {
                arguments.add(literal.parse::<f64>()?)
            }
            literal => arguments.add(literal.parse::<BigDecimal>()?),
        },
        Value::BigInt(number) => arguments.add(BigDecimal::from((**number).clone())),
        Value::Decimal(number) => arguments.add(&**number),
        Value::Str(text) => arguments.add(text.as_str()),
        Value::Bytes(bytes) => arguments.add(&bytes[..]),
        _ if let Some(temporal) = Temporal::of(value) => arguments.add(temporal.exact_text()),
        Value::Object(_) => arguments.add(stored_text(value).as_str()),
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
        "SMALLINT" => row.try_get_unchecked::<i16, _>(index)?.into(),
        "TINYINT" | "MEDIUMINT" | "INT" => row.try_get_unchecked::<i32, _>(index)?.into(),
        "TINYINT UNSIGNED" | "SMALLINT UNSIGNED" | "MEDIUMINT UNSIGNED" => {
            (unsigned()? as i32).into()
        }
        "INT UNSIGNED" => (unsigned()? as i64).into(),
        "BIGINT" => row.try_get_unchecked::<i64, _>(index)?.into(),
        "BIGINT UNSIGNED" => BigInt::from(unsigned()?).into(),
        "FLOAT" => row.try_get_unchecked::<f32, _>(index)?.into(),
        "DOUBLE" => row.try_get_unchecked::<f64, _>(index)?.into(),
        "DECIMAL" => row.try_get_unchecked::<BigDecimal, _>(index)?.into(),
        "BIT" if is_one_bit(kind) => (bytes()? == [1]).into(),
        "DATETIME" | "TIMESTAMP" => date_time(bytes()?, true),
        "DATE" => date_time(bytes()?, false),
        "YEAR" => Temporal::Date(Date::new(unsigned()? as i16, 1, 1)?).into(),
        "TIME" => {
            // A length of time that is no time of day, such as 25:00:00, keeps its text.
            let time = row.try_get_unchecked::<MySqlTime, _>(index)?;
            let midnight = Time::midnight();
            match time.to_duration().and_then(|since| midnight.checked_add(since).ok()) {
                Some(time) => Temporal::Time(time).into(),
                None => {
                    difference::SQL_TEXT_VALUES.announce();
                    time.to_string().into()
                }
            }
        }
        // The name alone calls text with a `_bin` collation binary.
        name if name == "JSON" || <str as Type<MySql>>::compatible(kind) => {
            str::from_utf8(bytes()?)?.into()
        }
        _ => bytes()?.into(),
    })
}

/// Whether a column is a `BIT(1)`. sqlx shows a column's width nowhere else.
fn is_one_bit(kind: &MySqlTypeInfo) -> bool {
    format!("{kind:?}").contains("max_size: Some(1)")
}

/// Reads a length, then as many of the fields as are not zero. A date that no calendar has, such
/// as 2024-02-00, keeps its text.
fn date_time(bytes: &[u8], has_time: bool) -> Value {
    let mut padded = [0; 12];
    for (slot, byte) in padded.iter_mut().zip(bytes) {
        *slot = *byte;
    }
    let mut fields = &padded[1..];
    let year = fields.get_i16_le();
    let [month, day, hour, minute, second] = [(); 5].map(|()| fields.get_i8());
    let micros = fields.get_i32_le();
    let parsed = DateTime::new(year, month, day, hour, minute, second, micros.saturating_mul(1000));
    difference::SQL_TEXT_VALUES.announce_if(|| parsed.is_err());
    match parsed {
        Ok(local) if has_time => Temporal::Timestamp(local).into(),
        Ok(local) => Temporal::Date(local.date()).into(),
        Err(_) if has_time => {
            format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{micros:06}")
                .into()
        }
        Err(_) => format!("{year:04}-{month:02}-{day:02}").into(),
    }
}
