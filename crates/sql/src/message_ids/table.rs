//! Claiming keys in the table, so that one process at a time runs a message.
//!
//! Outside a `transacted`, a claim inserts the key's row in a transaction of its own and commits
//! when the message is done. Another process waits for that row, and a crash takes it back. SQLite
//! has only one writer at a time, so there a [lock file](super::lock_file) stands for the row.

use std::path::PathBuf;
use std::sync::Arc;

use arriero_core::difference::{self, Difference};
use arriero_core::endpoint::BoxFuture;
use arriero_core::exchange::{Context, Exchange};
use arriero_core::idempotent::{Claim, ClaimOptions, Repository};
use arriero_core::value::{Fault, Value};
use arriero_core::{class, fault};
use arriero_syntax::source::Text;
use ecow::EcoString;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::super::driver::StatementResult;
use super::super::parameters::Call;
use super::super::pooled_connection::PooledConnection;
use super::super::transaction::Transaction;
use super::super::{Database, Dialect, Query, faults, propagation};
use super::lock_file::LockFile;

/// How many messages may run at once, each with a connection for its row. PgBouncer's default
/// pool of 20 then still has room for their statements.
const RUNNING_ROWS: usize = 16;
/// How many messages may run at once on SQLite, where each has an open lock file.
const RUNNING_FILES: usize = 64;
/// How many more keys may stay locked, for messages that must not wait for the running ones.
const SPARE_LOCKS: usize = 16;
/// Connections for the rows that are inserted and let go at once.
const SHORT_LIVED_ROWS: usize = 4;

pub(super) struct Table {
    database: Arc<Database>,
    locking: Locking,
    running: Arc<Semaphore>,
    spare: Arc<Semaphore>,
    context: Arc<Context>,
    processor: Value,
    find: Query,
    /// Finds a key in any case, if the table that Camel would have made does.
    find_in_any_case: Option<Query>,
    insert: Query,
    delete: Query,
}

/// How other processes are kept from a key.
enum Locking {
    /// By rows, on a pool of their own, so that the routes never lack a connection for them.
    Rows(Box<Database>),
    /// By files whose names start with this path.
    Files(PathBuf),
    /// No other process can reach the database.
    Unneeded,
}

enum Lock {
    /// The transaction that has inserted the row.
    Row(Box<PooledConnection>),
    File(#[expect(dead_code, reason = "dropping it unlocks the key")] LockFile),
}

impl Table {
    pub(super) fn new(
        database: Arc<Database>,
        name: &str,
        processor: EcoString,
        ignores_case_in_camel: bool,
        context: &Arc<Context>,
    ) -> Result<Table, Fault> {
        let address = database.address();
        let files = &context.files;
        let parse = |sql: String| {
            Query::parse(&Text::unplaced(sql), address.dialect, None, &context.config)
                .map_err(|error| fault!("java.lang.IllegalArgumentException", "{}", error.message))
        };
        let (locking, running) = match address.dialect {
            Dialect::Sqlite if address.database.is_empty() => (Locking::Unneeded, 0),
            Dialect::Sqlite => {
                let path = files.resolve(address.database.as_str()).map_err(cannot_lock)?;
                (Locking::Files(path), RUNNING_FILES)
            }
            _ => {
                let connections = RUNNING_ROWS + SPARE_LOCKS + SHORT_LIVED_ROWS;
                let pool = Database::new(address.clone(), connections, context.clone());
                (Locking::Rows(Box::new(pool)), RUNNING_ROWS)
            }
        };
        let row = format!("FROM {name} WHERE processorName = ? AND messageId = ?");
        let in_any_case =
            format!("SELECT 1 FROM {name} WHERE processorName = ? AND LOWER(messageId) = LOWER(?)");
        // A failed statement would end PostgreSQL's whole transaction.
        let on_conflict =
            if address.dialect == Dialect::Postgres { " ON CONFLICT DO NOTHING" } else { "" };
        Ok(Table {
            find: parse(format!("SELECT 1 {row}"))?,
            find_in_any_case: ignores_case_in_camel.then(|| parse(in_any_case)).transpose()?,
            insert: parse(format!(
                "INSERT INTO {name} (processorName, messageId, createdAt) VALUES (?, ?, ?){on_conflict}"
            ))?,
            delete: parse(format!("DELETE {row}"))?,
            database,
            locking,
            running: Arc::new(Semaphore::new(running)),
            spare: Arc::new(Semaphore::new(SPARE_LOCKS)),
            context: context.clone(),
            processor: processor.into(),
        })
    }

    fn calls<'a>(&self, query: &'a Query, key: &EcoString) -> [Call<'a>; 1] {
        let statement = &query.statements[0];
        let now = Value::Time(self.context.clock.now().as_millisecond());
        let mut values = vec![self.processor.clone(), key.clone().into(), now];
        values.truncate(statement.parameters.len());
        [Call {
            statement,
            sql: statement.sql(self.database.dialect(), &[]),
            values,
            wants_keys: false,
        }]
    }

    async fn run(
        &self,
        query: &Query,
        key: &EcoString,
        exchange: &Exchange,
    ) -> Result<StatementResult, Fault> {
        propagation::run(exchange, &self.database, &self.calls(query, key), false).await
    }

    async fn finds(
        &self,
        query: &Query,
        key: &EcoString,
        exchange: &Exchange,
    ) -> Result<bool, Fault> {
        let found = self.run(query, key, exchange).await?;
        Ok(!matches!(found, StatementResult::NoRows(_)))
    }

    /// Waits for a permit to lock one more key. A nested claim could be waiting for its own
    /// message,
    /// so it takes what is free, and otherwise goes without.
    async fn acquire_permit(&self, is_nested: bool) -> Option<OwnedSemaphorePermit> {
        if is_nested {
            let running = self.running.clone().try_acquire_owned();
            return running.or_else(|_| self.spare.clone().try_acquire_owned()).ok();
        }
        self.running.clone().acquire_owned().await.ok()
    }

    /// Inserts a row and leaves it uncommitted, unless another process commits it first.
    async fn lock_row(
        &self,
        pool: &Database,
        key: &EcoString,
    ) -> Result<Option<PooledConnection>, Fault> {
        let deadlock = class!("org.springframework.dao.CannotAcquireLockException");
        loop {
            let mut connection = pool.begin().await.map_err(faults::no_connection)?;
            let outcome = connection.run(&self.calls(&self.insert, key), false).await;
            let is_inserted = inserted(outcome.map_err(faults::translated));
            if matches!(is_inserted, Ok(true)) {
                return Ok(Some(connection));
            }
            // If this fails, the connection is closed, which also rolls back.
            connection.end(false).await.ok();
            match is_inserted {
                // MariaDB says so to one of two that waited for a row that was then taken back.
                Err(fault) if fault.class().is_a(deadlock) => {}
                other => return other.map(|_| None),
            }
        }
    }
}

/// Whether an `INSERT` found its key new.
fn inserted(outcome: Result<StatementResult, Fault>) -> Result<bool, Fault> {
    let duplicate = class!("org.springframework.dao.DuplicateKeyException");
    match outcome {
        Ok(outcome) => Ok(!matches!(outcome, StatementResult::Count(0))),
        Err(fault) if fault.class().is_a(duplicate) => Ok(false),
        Err(fault) => Err(fault),
    }
}

fn cannot_lock(error: std::io::Error) -> Fault {
    fault!("java.io.IOException", "Cannot lock a key in the folder of the database: {error}")
}

impl Repository for Table {
    fn claim<'a>(
        self: Arc<Self>,
        key: &'a EcoString,
        options: ClaimOptions,
        exchange: &'a Exchange,
    ) -> BoxFuture<'a, Result<Option<Box<dyn Claim>>, Fault>> {
        Box::pin(async move {
            if self.finds(&self.find, key, exchange).await? {
                return Ok(None);
            }
            if let Some(query) = &self.find_in_any_case
                && difference::is_watched()
                && self.finds(query, key, exchange).await?
            {
                difference::KEY_CASE.announce();
            }
            let transaction = propagation::current(exchange, &self.database);
            if transaction.is_some() || options.stores_at_once {
                let is_new = inserted(self.run(&self.insert, key, exchange).await)?;
                let claim = Inserted { table: self, key: key.clone(), transaction };
                return Ok(is_new.then(|| Box::new(claim) as Box<dyn Claim>));
            }
            let (permit, lock) = match &self.locking {
                Locking::Unneeded => (None, None),
                Locking::Rows(pool) => {
                    let permit = self.acquire_permit(options.is_nested).await;
                    let Some(connection) = self.lock_row(pool, key).await? else { return Ok(None) };
                    (permit, Some(Lock::Row(Box::new(connection))))
                }
                Locking::Files(database) => {
                    let permit = self.acquire_permit(options.is_nested).await;
                    let name = format!("{}\0{key}", self.processor);
                    let file = LockFile::acquire(database, &name).await.map_err(cannot_lock)?;
                    if self.finds(&self.find, key, exchange).await? {
                        return Ok(None);
                    }
                    (permit, Some(Lock::File(file)))
                }
            };
            let mut claim = Locked { table: self, key: key.clone(), lock, permit };
            if claim.permit.is_none() {
                claim.unlock().await;
            }
            Ok(Some(Box::new(claim) as Box<dyn Claim>))
        })
    }

    fn joins_transaction(&self, exchange: &Exchange) -> bool {
        propagation::current(exchange, &self.database).is_some()
    }
}

/// A key whose row is in the route's transaction or, with `eager: true`, is committed.
struct Inserted {
    table: Arc<Table>,
    key: EcoString,
    transaction: Option<Arc<Transaction>>,
}

impl Claim for Inserted {
    fn confirm(self: Box<Self>, _: &Exchange) -> BoxFuture<'_, Result<(), Fault>> {
        Box::pin(async { Ok(()) })
    }

    fn release(self: Box<Self>, exchange: &Exchange) -> BoxFuture<'_, Result<(), Fault>> {
        Box::pin(async move {
            let Inserted { table, key, transaction } = *self;
            let delete = table.calls(&table.delete, &key);
            match transaction {
                Some(transaction) => transaction.undo(&delete, &table.database).await,
                None => table.run(&table.delete, &key, exchange).await.map(drop),
            }
        })
    }
}

/// A key that is stored only when its message is done.
struct Locked {
    table: Arc<Table>,
    key: EcoString,
    /// Without it, only this process knows that the key is taken.
    lock: Option<Lock>,
    permit: Option<OwnedSemaphorePermit>,
}

impl Locked {
    async fn unlock(&mut self) {
        if let Some(Lock::Row(mut connection)) = self.lock.take() {
            // If this fails, the connection is closed, which also rolls back.
            connection.end(false).await.ok();
        }
    }
}

impl Claim for Locked {
    fn difference_if_cut_off(&self) -> Option<&'static Difference> {
        Some(&difference::KEY_TABLE)
    }

    fn confirm(mut self: Box<Self>, exchange: &Exchange) -> BoxFuture<'_, Result<(), Fault>> {
        Box::pin(async move {
            if let Some(Lock::Row(connection)) = &mut self.lock
                && connection.end(true).await.is_ok()
            {
                return Ok(());
            }
            // There is no row yet, or the server has closed the connection that had it.
            self.lock.take_if(|lock| matches!(lock, Lock::Row(_)));
            inserted(self.table.run(&self.table.insert, &self.key, exchange).await).map(drop)
        })
    }

    fn release(mut self: Box<Self>, _: &Exchange) -> BoxFuture<'_, Result<(), Fault>> {
        Box::pin(async move {
            self.unlock().await;
            Ok(())
        })
    }

    fn make_room(&mut self) -> BoxFuture<'_, ()> {
        Box::pin(async move {
            if self.permit.is_some() {
                self.permit = self.table.spare.clone().try_acquire_owned().ok();
            }
            if self.permit.is_none() {
                self.unlock().await;
            }
        })
    }
}
