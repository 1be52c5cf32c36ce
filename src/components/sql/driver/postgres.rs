//! PostgreSQL, as pgjdbc uses it.

use std::fmt::Write;

use sqlx::postgres::{PgArguments, PgConnectOptions, PgSslMode};
use sqlx::{
    Arguments, AssertSqlSafe, ConnectOptions, Executor, PgConnection, SqlSafeStr, Statement,
};

use super::super::address::{Address, Tls};
use super::super::query::Verb;
use super::postgres_values::{Parameter, cell};
use super::{Call, Outcome, STATEMENT_CACHE, read};
use crate::source::Files;

pub async fn open(address: &Address, files: &Files) -> sqlx::Result<PgConnection> {
    let mut options = PgConnectOptions::new_without_pgpass()
        .host(&address.host)
        .port(address.port)
        .password(address.password.as_ref().map_or("", |password| password.expose()))
        .application_name("arriero")
        .ssl_mode(match address.tls {
            Tls::Off => PgSslMode::Disable,
            Tls::IfOffered => PgSslMode::Prefer,
            Tls::Unverified => PgSslMode::Require,
            Tls::VerifyAuthority => PgSslMode::VerifyCa,
            Tls::VerifyHost => PgSslMode::VerifyFull,
        })
        .statement_cache_capacity(STATEMENT_CACHE)
        .disable_statement_logging();
    if let Some(user) = &address.user {
        options = options.username(user);
    }
    if !address.database.is_empty() {
        options = options.database(&address.database);
    }
    if let Some(certificate) = &address.root_certificate {
        options = options.ssl_root_cert(files.resolve(certificate.as_str())?);
    }
    let mut connection = options.connect().await?;

    // The lexer relies on the first; pgjdbc sets the second.
    let zone = jiff::tz::TimeZone::system();
    let standard =
        [("standard_conforming_strings", "on"), ("TimeZone", zone.iana_name().unwrap_or("UTC"))];
    let chosen = address.session.iter().map(|(name, value)| (*name, value.as_str()));
    let (names, values): (Vec<_>, Vec<_>) = standard.into_iter().chain(chosen).unzip();
    let settings = "SELECT set_config(name, value, false) FROM unnest($1, $2) AS t (name, value)";
    sqlx::query(settings).bind(names).bind(values).execute(&mut connection).await?;
    Ok(connection)
}

pub async fn call(connection: &mut PgConnection, call: &Call<'_>) -> sqlx::Result<Outcome> {
    // Camel first has the statement described with no types, and fails where none can be inferred.
    // After the first time, this is a lookup in the connection's cache.
    let untyped = AssertSqlSafe(call.sql.clone()).into_sql_str();
    let has_rows = !connection.prepare(untyped.clone()).await?.columns().is_empty();

    // sqlx caches by text alone and would send a later value as the first one's type, which
    // corrupts it. So the types are part of the text.
    let mut arguments = PgArguments::default();
    let mut types = String::new();
    for value in &call.values {
        let parameter = Parameter::of(value).map_err(sqlx::Error::Encode)?;
        write!(types, " {}", parameter.oid).expect("a string grows");
        arguments.add(parameter).map_err(sqlx::Error::Encode)?;
    }
    let sql = match types.is_empty() {
        true => untyped,
        false => AssertSqlSafe(format!("{} --{types}", call.sql)).into_sql_str(),
    };
    let reply = read(connection.fetch_many((sql, Some(arguments))), cell).await?;
    Ok(match call.statement.verb {
        _ if has_rows => Outcome::Rows(reply.rows),
        Verb::Call => Outcome::Count(-1),
        _ => Outcome::Count(reply.ends.first().map_or(0, |done| done.rows_affected() as i64)),
    })
}
