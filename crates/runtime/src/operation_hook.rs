//! Lets a test see each operation on a database, a disk or a server in memory, and make it go wrong.

use std::sync::Arc;
use std::time::Duration;

use arriero_core::endpoint::Wiring;

/// What a service does on a server, or on its own disk.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ServerOperation {
    WriteFile,
    RenameFile,
    RemoveFile,
    SendRecord,
    ReceiveRecord,
    CommitOffsets,
    SendMessage,
    ReceiveMessage,
    AcknowledgeMessage,
    Statement { writes: bool, is_in_transaction: bool },
    CommitTransaction,
    WriteLocalFile,
    RenameLocalFile,
    RemoveLocalFile,
}

/// How an operation goes wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OperationFault {
    /// The server does nothing, and the client gets an error.
    Refused,
    /// The server does it, and the client gets an error. A record is instead received twice.
    ReplyLost,
    /// A statement or a commit waits this long first, so that other work overtakes it.
    Delayed(Duration),
}

type Decide = dyn Fn(ServerOperation, &str) -> Option<OperationFault> + Send + Sync;

/// Is asked before each operation of one service, with the file, the partition or the SQL that it is
/// about. It is [provided](Wiring::provide).
pub struct OperationHook(pub Box<Decide>);

impl OperationHook {
    /// The hook that was provided, or else one that lets everything through.
    pub fn of(wiring: &Wiring) -> Arc<OperationHook> {
        wiring.find().unwrap_or_else(|| Arc::new(OperationHook(Box::new(|_, _| None))))
    }

    /// Performs an operation unless it is refused. After a fault, it returns what `error` makes.
    pub fn run<T, E>(
        &self,
        operation: ServerOperation,
        subject: &str,
        perform: impl FnOnce() -> Result<T, E>,
        error: impl FnOnce() -> E,
    ) -> Result<T, E> {
        match self.0(operation, subject) {
            None | Some(OperationFault::Delayed(_)) => perform(),
            Some(OperationFault::Refused) => Err(error()),
            Some(OperationFault::ReplyLost) => perform().and_then(|_| Err(error())),
        }
    }
}

/// Passes an outcome on. Before an error it lets other tasks run: if the hook has crashed the
/// service, this task is then dropped, and no error handler runs.
pub async fn unless_crashed<T, E>(outcome: Result<T, E>) -> Result<T, E> {
    if outcome.is_err() {
        tokio::task::yield_now().await;
    }
    outcome
}
