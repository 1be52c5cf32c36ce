//! One connection, to any of the three databases.

mod error;
#[cfg(feature = "mysql")]
mod mariadb;
#[cfg(not(all(feature = "sqlite", feature = "postgres", feature = "mysql")))]
mod no_client;
#[cfg(feature = "postgres")]
mod postgres;
#[cfg(feature = "sqlite")]
mod sqlite;
#[cfg(feature = "tls")]
mod tls;

use arriero_core::value::{Map, Value};
use arriero_syntax::source::Files;
use ecow::EcoString;
use sqlx::error::BoxDynError;

pub(crate) use self::error::ServerFailure;
#[cfg(not(feature = "mysql"))]
use self::no_client as mariadb;
#[cfg(not(feature = "postgres"))]
use self::no_client as postgres;
#[cfg(not(feature = "sqlite"))]
use self::no_client as sqlite;
use super::parameters::Call;
use super::{Address, Dialect};

/// How many prepared statements a connection keeps.
const STATEMENT_CACHE: usize = 200;

/// What a statement gave.
#[derive(Debug)]
pub(crate) enum StatementResult {
    /// At least one row.
    Rows(Vec<Value>),
    /// The names of the columns of a query that found nothing.
    NoRows(Vec<EcoString>),
    /// How many rows it changed.
    Count(i64),
    /// How many rows it changed, and a row for each key that it generated.
    Keys(i64, Vec<Value>),
}

pub(crate) enum Connection {
    Postgres(postgres::Connection),
    Mariadb(mariadb::Connection),
    Sqlite(sqlite::Connection),
}

impl Connection {
    /// Connects. Connections to an SQLite database in memory share it by its `identity`.
    pub(crate) async fn open(
        address: &Address,
        files: &Files,
        identity: u64,
    ) -> sqlx::Result<Connection> {
        Ok(match address.dialect {
            Dialect::Postgres => {
                Connection::Postgres(postgres::Connection::open(address, files).await?)
            }
            Dialect::Mariadb => {
                Connection::Mariadb(mariadb::Connection::open(address, files).await?)
            }
            Dialect::Sqlite => {
                Connection::Sqlite(sqlite::Connection::open_shared(address, files, identity).await?)
            }
        })
    }

    /// Runs one statement, which is prepared the first time.
    pub(crate) async fn call(&mut self, call: &Call<'_>) -> sqlx::Result<StatementResult> {
        match self {
            Connection::Postgres(connection) => connection.call(call).await,
            Connection::Mariadb(connection) => connection.call(call).await,
            Connection::Sqlite(connection) => connection.call(call).await,
        }
    }

    /// Sends text as it is, with any number of statements.
    pub(crate) async fn script(&mut self, script: &str) -> sqlx::Result<()> {
        match self {
            Connection::Postgres(connection) => connection.script(script).await,
            Connection::Mariadb(connection) => connection.script(script).await,
            Connection::Sqlite(connection) => connection.script(script).await,
        }
    }

    /// Makes a statement on SQLite fail at once if the file is locked.
    pub(crate) fn stop_waiting_for_locks(&mut self) {
        if let Connection::Sqlite(connection) = self {
            connection.stop_waiting_for_locks();
        }
    }

    /// Asks whether the server is still there.
    pub(crate) async fn ping(&mut self) -> sqlx::Result<()> {
        match self {
            Connection::Postgres(connection) => connection.ping().await,
            Connection::Mariadb(connection) => connection.ping().await,
            Connection::Sqlite(_) => Ok(()),
        }
    }
}

/// A row as routes get it, from the name and value of each column.
fn row<'a>(
    cells: impl Iterator<Item = (&'a str, Result<Value, BoxDynError>)>,
) -> sqlx::Result<Value> {
    let mut map = Map::with_capacity(cells.size_hint().1.unwrap_or(0)).ignoring_case();
    for (name, value) in cells {
        let value = value.map_err(|why| {
            sqlx::Error::Decode(format!("Cannot read the column {name}: {why}").into())
        })?;
        // Of two columns with one name, Spring keeps the first.
        if let Some(first) = map.insert(name, value) {
            map.insert(name, first);
        }
    }
    Ok(map.into())
}

/// The error for a value that no parameter can hold.
fn unbindable(value: &Value) -> BoxDynError {
    format!("A {} cannot be an SQL parameter: marshal it to text first", value.class_name()).into()
}
