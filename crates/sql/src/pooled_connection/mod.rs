//! A connection taken from the pool. It goes back only if it is known to be clean.

mod hooked;
mod keys;

use std::pin::pin;
use std::sync::Arc;

use arriero_core::difference;
use arriero_core::value::Fault;
use arriero_lang::sql::Verb;
use arriero_runtime::operation_hook::OperationHook;
use deadpool::managed::{Object, Pool};
use tokio::sync::OwnedMutexGuard;

use super::driver::{Connection, StatementResult};
use super::parameters::Call;
use super::pool::Connector;
use super::{Dialect, faults, socket_timeout};

/// A connection that is in use. Its errors are the driver's exceptions, which the caller wraps in
/// Spring's.
pub(crate) struct PooledConnection {
    pool: Pool<Connector>,
    /// Absent during a call, whose future owns it, and for ever if that call was dropped or broke it.
    connection: Option<CloseOnDrop>,
    in_transaction: bool,
    /// Whether the server has rolled the transaction back by itself, as after a deadlock.
    is_undone: bool,
    /// What made PostgreSQL refuse the rest of the transaction, and undo it even if told to commit.
    pub aborted_by: Option<Fault>,
    pub has_written: bool,
    pub has_savepoint: bool,
    has_run: bool,
    closes_after_use: bool,
    writer: Option<OwnedMutexGuard<()>>,
    hook: Option<Arc<OperationHook>>,
}

/// Closes its connection when it is dropped.
struct CloseOnDrop(Option<Object<Connector>>);

impl Drop for CloseOnDrop {
    fn drop(&mut self) {
        drop(self.0.take().map(Object::take));
    }
}

impl Drop for PooledConnection {
    fn drop(&mut self) {
        if let Some(mut held) = self.connection.take()
            && !self.in_transaction
            && !self.closes_after_use
        {
            drop(held.0.take());
        }
    }
}

/// One exchange with the database.
enum Request<'a> {
    Script(&'a str),
    Call(&'a Call<'a>),
}

impl PooledConnection {
    pub(crate) fn new(
        pool: Pool<Connector>,
        connection: Object<Connector>,
        writer: Option<OwnedMutexGuard<()>>,
        hook: Option<Arc<OperationHook>>,
    ) -> PooledConnection {
        let connection = Some(CloseOnDrop(Some(connection)));
        PooledConnection {
            pool,
            connection,
            in_transaction: false,
            is_undone: false,
            aborted_by: None,
            has_written: false,
            has_savepoint: false,
            has_run: false,
            closes_after_use: false,
            writer,
            hook,
        }
    }

    /// Has the connection closed instead of returned, since it may carry settings, locks or a
    /// transaction.
    pub(crate) fn close_after_use(&mut self) {
        self.closes_after_use = true;
    }

    pub(crate) fn close_idle_connections(&self) {
        self.pool.retain(|_, _| false);
    }

    pub(crate) async fn begin(&mut self) -> Result<(), Fault> {
        self.in_transaction = true;
        self.script(match self.dialect() {
            Dialect::Postgres => "BEGIN",
            // Unlike `BEGIN`, this outlasts the commit that a `CREATE` implies.
            Dialect::Mariadb => "SET autocommit = 0",
            Dialect::Sqlite => "BEGIN IMMEDIATE",
        })
        .await
    }

    /// Begins as JDBC does on SQLite: the first statement takes the lock. It fails at once if the
    /// file is locked, since the holder is the transaction that waits for this one.
    pub(crate) async fn begin_with_no_lock(&mut self) -> Result<(), Fault> {
        self.in_transaction = true;
        self.closes_after_use = true;
        if let Some(CloseOnDrop(Some(connection))) = &mut self.connection {
            connection.stop_waiting_for_locks();
        }
        self.script("BEGIN").await
    }

    /// Gives SQLite's write lock back if nothing has been written. One that has read stays a reader.
    pub(crate) async fn give_up_unused_lock(&mut self) -> Result<(), Fault> {
        if self.has_written || self.has_savepoint {
            return Ok(());
        }
        self.script("ROLLBACK; BEGIN").await?;
        if self.has_run {
            self.script("SELECT 1 FROM sqlite_schema LIMIT 1").await?;
        }
        Ok(())
    }

    pub(crate) async fn end(&mut self, commit: bool) -> Result<(), Fault> {
        self.in_transaction = true;
        self.script(match (self.dialect(), commit) {
            (Dialect::Mariadb, true) => "COMMIT; SET autocommit = 1",
            (Dialect::Mariadb, false) => "ROLLBACK; SET autocommit = 1",
            (_, true) => "COMMIT",
            (_, false) => "ROLLBACK",
        })
        .await?;
        self.in_transaction = false;
        Ok(())
    }

    pub(crate) async fn script(&mut self, script: &str) -> Result<(), Fault> {
        self.send(Request::Script(script)).await.map(drop)
    }

    /// Runs the calls in order. The outcome is the first one's, or for a batch the total count.
    pub(crate) async fn run(
        &mut self,
        calls: &[Call<'_>],
        is_batch: bool,
    ) -> Result<StatementResult, Fault> {
        let mut outcome = is_batch.then_some(StatementResult::Count(0));
        self.has_run = true;
        for call in calls {
            let verb = call.statement.verb;
            // Only a temporary table stays with SQLite's connection, and a new one reads the schema again.
            let is_shared_table = verb == Verb::Create
                && self.dialect() == Dialect::Sqlite
                && !call.sql.to_ascii_lowercase().contains("temp");
            self.closes_after_use |=
                !is_shared_table && !matches!(verb, Verb::Read | Verb::Write | Verb::Call);
            let next = if call.wants_keys && verb == Verb::Write && !call.statement.returning {
                Box::pin(self.send_for_keys(call, is_batch)).await
            } else {
                self.send(Request::Call(call)).await
            };
            let next =
                next.map_err(|fault| if is_batch { faults::in_batch(fault) } else { fault })?;
            self.has_written |= verb != Verb::Read && !matches!(next, StatementResult::Count(0));
            if verb == Verb::Alter {
                self.close_idle_connections();
            }
            outcome = Some(match (outcome, next) {
                (Some(StatementResult::Count(sum)), StatementResult::Count(count)) if is_batch => {
                    StatementResult::Count(sum + count)
                }
                (Some(earlier), StatementResult::Keys(count, keys)) if is_batch => match earlier {
                    StatementResult::Keys(sum, earlier) => {
                        StatementResult::Keys(sum + count, [earlier, keys].concat())
                    }
                    _ => StatementResult::Keys(count, keys),
                },
                (first, next) => first.unwrap_or(next),
            });
        }
        Ok(outcome.unwrap_or(StatementResult::Count(0)))
    }

    fn dialect(&self) -> Dialect {
        self.pool.manager().address.dialect
    }

    async fn send(&mut self, request: Request<'_>) -> Result<StatementResult, Fault> {
        match self.hook.clone() {
            None => self.perform(request).await,
            Some(hook) => Box::pin(self.send_hooked(&hook, request)).await,
        }
    }

    async fn perform(&mut self, request: Request<'_>) -> Result<StatementResult, Fault> {
        let connector = self.pool.manager();
        let dialect = self.dialect();
        if let (Request::Call(call), Dialect::Sqlite) = (&request, dialect)
            && !connector.context.permissions.databases
            && may_name_files(&call.sql)
        {
            let message = "ATTACH, VACUUM, PRAGMA and EXPLAIN are not allowed under test";
            return Err(faults::driver(dialect, "42000", 23, message.into()));
        }
        let mut held = self.connection.take().unwrap_or(CloseOnDrop(None));
        let connection: &mut Connection = held.0.as_mut().ok_or_else(|| {
            difference::SQL_DEADLOCK.announce_if(|| {
                self.is_undone && dialect == Dialect::Mariadb && matches!(request, Request::Call(_))
            });
            let message = "The transaction was rolled back when its connection closed";
            faults::driver(dialect, "08003", 0, message.into())
        })?;
        let _guard = if dialect == Dialect::Sqlite {
            Some(connector.sqlite_lock.lock().await)
        } else {
            None
        };
        let reply = {
            let call = pin!(async {
                match request {
                    Request::Script(script) => {
                        connection.script(script).await.map(|()| StatementResult::Count(0))
                    }
                    Request::Call(call) => connection.call(call).await,
                }
            });
            match dialect {
                Dialect::Sqlite => call.await,
                _ => {
                    connector
                        .hold(pin!(socket_timeout::with_timeout(
                            connector.address.socket_timeout,
                            call
                        )))
                        .await
                }
            }
        };
        let is_undone = match &reply {
            // A full disk, among others, makes SQLite roll back. Only then can another begin.
            Err(_) if self.in_transaction && dialect == Dialect::Sqlite => {
                connection.script("BEGIN").await.is_ok()
            }
            Err(error) => self.in_transaction && faults::undid_transaction(error),
            Ok(_) => false,
        };
        match &reply {
            // The others probably went the same way.
            Err(error) if !faults::leaves_connection_usable(error) => self.close_idle_connections(),
            // Later statements must not commit without the earlier ones.
            _ if is_undone => self.is_undone = true,
            _ => self.connection = Some(held),
        }
        let error = match reply {
            Ok(outcome) => {
                self.aborted_by = None;
                return Ok(outcome);
            }
            Err(error) => error,
        };
        let aborts = dialect == Dialect::Postgres && error.as_database_error().is_some();
        let fault = faults::of_sqlx(&connector.address, error);
        Err(match &self.aborted_by {
            Some(first) => fault.caused_by(first.clone()),
            None => {
                self.aborted_by = aborts.then(|| fault.clone());
                fault
            }
        })
    }

    /// Whether the connection is gone, and with it any transaction.
    pub(crate) fn is_lost(&self) -> bool {
        self.connection.is_none()
    }
}

/// Whether SQLite could find, in this text, a statement that takes the name of a file. A statement
/// starts after nothing, a `;` or a comment, so this errs only on the safe side.
fn may_name_files(sql: &str) -> bool {
    sql.split([';', '\n', '/']).any(|part| {
        let part = part.trim_start_matches(|c: char| !c.is_ascii_alphanumeric() && c != '\'');
        let word = part.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next();
        let word = word.unwrap_or_default().to_ascii_lowercase();
        matches!(word.as_str(), "attach" | "vacuum" | "pragma" | "explain")
    })
}
