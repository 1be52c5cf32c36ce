//! One open transaction, which the steps inside a `transacted` share.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use arriero_core::difference;
use arriero_core::fault;
use arriero_core::value::Fault;
use tokio::sync::Mutex;

use super::driver::StatementResult;
use super::parameters::Call;
use super::pooled_connection::PooledConnection;
use super::{Database, faults};

/// An open transaction.
pub(crate) struct Transaction {
    /// Taken when the transaction ends.
    connection: Mutex<Option<PooledConnection>>,
    /// A `transacted` that joined it has failed.
    is_rollback_only: AtomicBool,
    has_committed: AtomicBool,
}

impl Transaction {
    /// Makes it roll back in the end, whatever its owner asks.
    pub(crate) fn set_rollback_only(&self) {
        self.is_rollback_only.store(true, SeqCst);
    }

    /// Closes its connection, which rolls it back.
    pub(crate) fn abandon(&self) {
        if let Ok(mut connection) = self.connection.try_lock() {
            *connection = None;
        }
    }

    pub(crate) async fn begin(database: &Database) -> Result<Arc<Transaction>, Fault> {
        Ok(Transaction::on(database.begin().await?))
    }

    /// Begins another transaction on SQLite while this one waits for it. It uses this one's turn to
    /// write, and meets only the locks that this one would hold under JDBC.
    pub(crate) async fn begin_beside(
        &self,
        database: &Database,
    ) -> Result<Arc<Transaction>, Fault> {
        self.connection
            .lock()
            .await
            .as_mut()
            .ok_or_else(already_ended)?
            .give_up_unused_lock()
            .await?;
        let mut connection = database.acquire_out_of_turn().await?;
        connection.begin_with_no_lock().await?;
        Ok(Transaction::on(connection))
    }

    fn on(connection: PooledConnection) -> Arc<Transaction> {
        Arc::new(Transaction {
            connection: Mutex::new(Some(connection)),
            is_rollback_only: false.into(),
            has_committed: false.into(),
        })
    }

    /// Runs the calls of one message.
    pub(crate) async fn run(
        &self,
        calls: &[Call<'_>],
        is_batch: bool,
    ) -> Result<StatementResult, Fault> {
        let outcome = self
            .connection
            .lock()
            .await
            .as_mut()
            .ok_or_else(already_ended)?
            .run(calls, is_batch)
            .await;
        outcome.map_err(faults::translated)
    }

    /// Takes back one of its writes with these calls, unless a rollback does so or has done so.
    pub(crate) async fn undo(&self, calls: &[Call<'_>], database: &Database) -> Result<(), Fault> {
        let mut connection = self.connection.lock().await;
        let outcome = match connection.as_mut() {
            Some(connection) if connection.is_lost() => return Ok(()),
            Some(connection) => connection.run(calls, false).await.map_err(faults::translated),
            None if self.has_committed.load(SeqCst) => database.run(calls, false).await,
            None => return Ok(()),
        };
        outcome.map(drop)
    }

    /// Sets, releases or rolls back to a savepoint.
    pub(crate) async fn savepoint(&self, script: &str) -> Result<(), Fault> {
        let mut slot = self.connection.lock().await;
        let connection = slot.as_mut().ok_or_else(already_ended)?;
        connection.has_savepoint = true;
        connection.script(script).await
    }

    pub(crate) async fn end(&self, commit: bool) -> Result<(), Fault> {
        let mut slot = self.connection.lock().await;
        let mut connection = slot.take().ok_or_else(already_ended)?;
        let unexpected = |why| {
            Err(fault!(
                "org.springframework.transaction.UnexpectedRollbackException",
                "Transaction rolled back because {why}"
            ))
        };
        let ended = match connection.aborted_by.clone() {
            _ if !commit => Ok(()),
            _ if self.is_rollback_only.load(SeqCst) => {
                unexpected("it has been marked as rollback-only")
            }
            _ if connection.is_lost() => unexpected("its connection was closed"),
            // Camel reports success here, and the writes are gone.
            Some(cause) if connection.has_written => {
                difference::SQL_SILENT_ROLLBACK.announce();
                unexpected("PostgreSQL commits nothing once a statement has failed, handled or not")
                    .map_err(|fault| fault.caused_by(cause))
            }
            _ => {
                // If the answer is lost, a key that it stored is kept: the work may be done too.
                let ended = connection.end(true).await;
                self.has_committed.store(ended.is_ok(), SeqCst);
                return ended.map_err(cannot_end);
            }
        };
        // If this fails, the connection is closed, which also rolls back.
        connection.end(false).await.ok();
        ended
    }
}

pub(crate) fn cannot_begin(cause: Fault) -> Fault {
    fault!(
        "org.springframework.transaction.CannotCreateTransactionException",
        "Could not open JDBC Connection for transaction"
    )
    .caused_by(cause)
}

pub(crate) fn cannot_end(cause: Fault) -> Fault {
    fault!("org.springframework.transaction.TransactionSystemException", "JDBC commit failed")
        .caused_by(cause)
}

fn already_ended() -> Fault {
    fault!("org.springframework.transaction.NoTransactionException", "The transaction has ended")
}
