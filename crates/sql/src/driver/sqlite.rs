//! SQLite, as sqlite-jdbc uses it.
//!
//! A statement runs on the thread of its route, since most take less time than a change of thread.
//! Only the two things that are known to be slow let other tasks go on: the wait for another
//! process's lock, and a commit to the disk.

use std::time::Duration;

use arriero_core::value::Value;
use arriero_core::workers;
use arriero_lang::sql::Verb;
use arriero_syntax::source::Files;
use rusqlite::types::{Null, ValueRef};
use rusqlite::{OpenFlags, Statement};
use sqlx::error::BoxDynError;
use tokio::time::sleep;

use super::{Call, STATEMENT_CACHE, ServerFailure, StatementResult, row};
use crate::parameters::stored_text;
use crate::temporal::Temporal;
use crate::{Address, Dialect, faults};

/// The pause between two attempts on a locked file doubles from the first of these to the second.
const FIRST_PAUSE: Duration = Duration::from_millis(1);
const LONGEST_PAUSE: Duration = Duration::from_millis(25);

/// A transaction that spills its pages locks readers out until it ends.
const DEFAULT_PRAGMAS: &str = "PRAGMA foreign_keys = off; PRAGMA cache_spill = off";

pub(crate) struct Connection {
    sqlite: rusqlite::Connection,
    /// How long a statement waits for a file that another process has locked.
    busy_timeout: Duration,
    is_on_disk: bool,
    /// Whether the open transaction has changes, which its commit will sync.
    has_changes: bool,
}

impl Connection {
    pub(super) async fn open_shared(
        address: &Address,
        files: &Files,
        identity: u64,
    ) -> sqlx::Result<Connection> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE
            | OpenFlags::SQLITE_OPEN_CREATE
            | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let is_on_disk = !address.database.is_empty();
        let opened = if is_on_disk {
            rusqlite::Connection::open_with_flags(files.resolve(address.database.as_str())?, flags)
        } else {
            rusqlite::Connection::open_with_flags_and_vfs(format!("/{identity}"), flags, "memdb")
        };
        let sqlite = opened.map_err(to_sqlx)?;
        // SQLite's own wait would block the thread.
        sqlite.busy_timeout(Duration::ZERO).map_err(to_sqlx)?;
        sqlite.set_prepared_statement_cache_capacity(STATEMENT_CACHE);
        sqlite.execute_batch(DEFAULT_PRAGMAS).map_err(to_sqlx)?;
        let busy_timeout = address.connect_timeout;
        let mut connection = Connection { sqlite, busy_timeout, is_on_disk, has_changes: false };
        for (name, value) in &address.pragmas {
            connection.script(&format!("PRAGMA {name} = {value}")).await?;
        }
        Ok(connection)
    }

    pub(super) async fn call(&mut self, call: &Call<'_>) -> sqlx::Result<StatementResult> {
        Ok(match self.run(&call.sql, &call.values).await? {
            Some(rows) => rows,
            // After any other statement, the count is still that of the last write.
            None if call.statement.verb == Verb::Write => {
                StatementResult::Count(self.sqlite.changes() as i64)
            }
            None => StatementResult::Count(0),
        })
    }

    pub(super) async fn script(&mut self, script: &str) -> sqlx::Result<()> {
        if script.contains(';') {
            // Several statements are not tried again, since the first ones may have run.
            return workers::wait(|| self.sqlite.execute_batch(script)).map_err(to_sqlx);
        }
        self.run(script, &[]).await.map(drop)
    }

    pub(super) fn stop_waiting_for_locks(&mut self) {
        self.busy_timeout = Duration::ZERO;
    }

    /// Runs one statement as soon as the file is free. Returns its rows, if it has columns.
    async fn run(&mut self, sql: &str, values: &[Value]) -> sqlx::Result<Option<StatementResult>> {
        let mut waited = Duration::ZERO;
        let mut pause = FIRST_PAUSE;
        loop {
            match self.try_run(sql, values) {
                Err(error) if is_busy(&error) && waited < self.busy_timeout => {}
                outcome => return outcome,
            }
            sleep(pause).await;
            waited += pause;
            pause = LONGEST_PAUSE.min(2 * pause);
        }
    }

    fn try_run(&mut self, sql: &str, values: &[Value]) -> sqlx::Result<Option<StatementResult>> {
        let mut statement = self.sqlite.prepare_cached(sql).map_err(to_sqlx)?;
        for (position, value) in (1..=statement.parameter_count()).zip(values) {
            bind(&mut statement, position, value).map_err(to_sqlx)?;
        }
        // SQLite counts `BEGIN IMMEDIATE` as a write, since it takes the lock.
        let writes = !statement.readonly() && !sql.starts_with("BEGIN");
        let may_sync = if self.sqlite.is_autocommit() {
            self.has_changes = false;
            writes
        } else {
            self.has_changes |= writes;
            self.has_changes && sql.starts_with("COMMIT")
        };
        if may_sync && self.is_on_disk {
            workers::wait(|| read_rows(&mut statement))
        } else {
            read_rows(&mut statement)
        }
    }
}

fn bind(statement: &mut Statement, position: usize, value: &Value) -> rusqlite::Result<()> {
    match value {
        Value::Null => statement.raw_bind_parameter(position, Null),
        Value::Bool(truth) => statement.raw_bind_parameter(position, truth),
        Value::Short(number) => statement.raw_bind_parameter(position, number),
        Value::Float(number) => statement.raw_bind_parameter(position, number),
        Value::Int(number) => statement.raw_bind_parameter(position, number),
        Value::Long(number) => statement.raw_bind_parameter(position, number),
        Value::Double(number) => statement.raw_bind_parameter(position, number),
        Value::Str(text) => statement.raw_bind_parameter(position, text.as_str()),
        Value::Bytes(bytes) => statement.raw_bind_parameter(position, &bytes[..]),
        _ if let Some(temporal) = Temporal::of(value) => {
            statement.raw_bind_parameter(position, temporal.millis())
        }
        other => statement.raw_bind_parameter(position, stored_text(other).as_str()),
    }
}

/// Runs a statement to its end. Returns its rows, if it has columns.
fn read_rows(statement: &mut Statement) -> sqlx::Result<Option<StatementResult>> {
    let mut rows = Vec::new();
    let mut cursor = statement.raw_query();
    while let Some(data) = cursor.next().map_err(to_sqlx)? {
        let names = data.as_ref().column_names().enumerate();
        rows.push(row(names.map(|(index, name)| (name, cell(data.get_ref_unwrap(index)))))?);
    }
    drop(cursor);
    if !rows.is_empty() {
        return Ok(Some(StatementResult::Rows(rows)));
    }
    let names: Vec<_> = statement.column_names().map(Into::into).collect();
    Ok((!names.is_empty()).then_some(StatementResult::NoRows(names)))
}

fn cell(cell: ValueRef) -> Result<Value, BoxDynError> {
    Ok(match cell {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => Value::integer(number),
        ValueRef::Real(number) => number.into(),
        ValueRef::Blob(bytes) => bytes.into(),
        ValueRef::Text(bytes) => str::from_utf8(bytes)?.into(),
    })
}

fn to_sqlx(error: rusqlite::Error) -> sqlx::Error {
    let (code, message) = match error {
        rusqlite::Error::SqliteFailure(code, message) => {
            (code, message.unwrap_or_else(|| code.to_string()))
        }
        rusqlite::Error::SqlInputError { error, msg, .. } => (error, msg),
        other => return sqlx::Error::Encode(other.into()),
    };
    let message = match described(code.extended_code) {
        Some(description) => format!("{description} ({message})"),
        None => message,
    };
    // The low byte of the extended code is the primary one.
    let fault = faults::driver(Dialect::Sqlite, "", code.extended_code & 0xff, message.into());
    ServerFailure { fault, is_fatal: false, undid_transaction: false }.into()
}

/// How the JDBC driver starts the message of an error, which routes match with `contains`.
fn described(extended_code: i32) -> Option<&'static str> {
    use rusqlite::ffi;
    Some(match extended_code {
        ffi::SQLITE_ERROR => "[SQLITE_ERROR] SQL error or missing database",
        ffi::SQLITE_BUSY => "[SQLITE_BUSY] The database file is locked",
        ffi::SQLITE_LOCKED => "[SQLITE_LOCKED] A table in the database is locked",
        ffi::SQLITE_READONLY => "[SQLITE_READONLY] Attempt to write a readonly database",
        ffi::SQLITE_FULL => "[SQLITE_FULL] Insertion failed because database is full",
        ffi::SQLITE_MISMATCH => "[SQLITE_MISMATCH] Data type mismatch",
        ffi::SQLITE_CONSTRAINT_CHECK => "[SQLITE_CONSTRAINT_CHECK] A CHECK constraint failed",
        ffi::SQLITE_CONSTRAINT_FOREIGNKEY => {
            "[SQLITE_CONSTRAINT_FOREIGNKEY] A foreign key constraint failed"
        }
        ffi::SQLITE_CONSTRAINT_NOTNULL => {
            "[SQLITE_CONSTRAINT_NOTNULL] A NOT NULL constraint failed"
        }
        ffi::SQLITE_CONSTRAINT_PRIMARYKEY => {
            "[SQLITE_CONSTRAINT_PRIMARYKEY] A PRIMARY KEY constraint failed"
        }
        ffi::SQLITE_CONSTRAINT_TRIGGER => {
            "[SQLITE_CONSTRAINT_TRIGGER] A RAISE function within a trigger fired, causing the SQL \
             statement to abort"
        }
        ffi::SQLITE_CONSTRAINT_UNIQUE => "[SQLITE_CONSTRAINT_UNIQUE] A UNIQUE constraint failed",
        _ => return None,
    })
}

fn is_busy(error: &sqlx::Error) -> bool {
    let busy = Value::Int(rusqlite::ffi::SQLITE_BUSY);
    ServerFailure::of(error).is_some_and(|failure| failure.fault.field("errorCode") == Some(&busy))
}
