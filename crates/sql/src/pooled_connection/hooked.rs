//! Statements and commits under a test that makes them go wrong.

use std::io::ErrorKind;
use std::time::Duration;

use arriero_core::value::Fault;
use arriero_lang::sql::Verb;
use arriero_runtime::operation_hook::{
    OperationFault, OperationHook, ServerOperation, unless_crashed,
};
use tokio::sync::OwnedMutexGuard;

use super::{PooledConnection, Request};
use crate::driver::StatementResult;
use crate::faults;

impl PooledConnection {
    /// Sends a request as the hook decides. A fault is a broken connection, which ends any transaction.
    pub(super) async fn send_hooked(
        &mut self,
        hook: &OperationHook,
        request: Request<'_>,
    ) -> Result<StatementResult, Fault> {
        let (operation, sql) = match request {
            _ if self.is_lost() => return self.perform(request).await,
            Request::Call(call) => {
                let writes = call.statement.verb != Verb::Read;
                let is_in_transaction = self.in_transaction;
                (ServerOperation::Statement { writes, is_in_transaction }, &*call.sql)
            }
            Request::Script(sql) if sql.starts_with("COMMIT") => {
                (ServerOperation::CommitTransaction, sql)
            }
            Request::Script(_) => return self.perform(request).await,
        };
        // Concurrent messages take turns, as they do while a real server answers.
        tokio::task::yield_now().await;
        match hook.0(operation, sql) {
            None => return self.perform(request).await,
            Some(OperationFault::Delayed(time)) => {
                self.let_others_pass(time).await;
                return self.perform(request).await;
            }
            Some(OperationFault::Refused) => {}
            Some(OperationFault::ReplyLost) => drop(self.perform(request).await),
        }
        self.connection = None;
        let reset = sqlx::Error::Io(ErrorKind::ConnectionReset.into());
        unless_crashed(Err(faults::of_sqlx(&self.pool.manager().address, reset))).await
    }

    /// Waits. Outside a transaction it gives up its turn to write meanwhile.
    async fn let_others_pass(&mut self, time: Duration) {
        let writer = self.writer.take_if(|_| !self.in_transaction);
        let queue = writer.map(|turn| OwnedMutexGuard::mutex(&turn).clone());
        tokio::time::sleep(time).await;
        if let Some(queue) = queue {
            self.writer = Some(queue.lock_owned().await);
        }
    }
}
