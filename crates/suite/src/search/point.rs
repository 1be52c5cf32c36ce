//! The points of a run: each moment at which something can go wrong.

use arriero_runtime::operation_hook::ServerOperation;
use ecow::EcoString;

use super::Moment;
use crate::suite::FaultKind;

/// What is about to happen at a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Operation {
    /// A `send` of the suite, to an HTTP service or a route.
    Send,
    HttpCall,
    /// A call to a stub of any other endpoint.
    StubCall,
    /// A message goes into a queue in the service's memory.
    HandOff,
    /// A message leaves such a queue, or the copy of a `wireTap` or an `onCompletion` sets out.
    BackgroundWork,
    ReplyToSuite,
    ReplyToService,
    Server(ServerOperation),
    /// The steps of the case have been played, and the service goes on running.
    End,
}

/// One operation of a run.
#[derive(Clone, Debug)]
pub(crate) struct FaultPoint {
    pub moment: Moment,
    pub operation: Operation,
    /// What it is about, such as an endpoint, a file or a status.
    pub subject: EcoString,
}

impl Operation {
    /// Whether a fault of this kind can happen here.
    pub(crate) fn can_have(self, kind: FaultKind) -> bool {
        use FaultKind::*;
        use ServerOperation::*;
        let kinds: &[FaultKind] = match self {
            Operation::Send => &[Duplicate],
            Operation::HttpCall => {
                &[Crash, Refused, Timeout, LateReply, Unavailable, LostReply, Reorder]
            }
            Operation::StubCall => &[Crash, Refused, LostReply, Reorder],
            Operation::BackgroundWork => &[Crash, Reorder],
            Operation::ReplyToSuite => &[Crash, LostReply],
            // The calling service has its own point, at which the reply is lost.
            Operation::ReplyToService => &[Crash],
            Operation::HandOff | Operation::End => &[Crash],
            Operation::Server(operation) => match operation {
                Statement { writes: true, is_in_transaction: false } | CommitTransaction => {
                    &[Crash, LostReply, FailedStatement, Reorder]
                }
                // It leaves nothing behind, so losing its reply is the same as failing.
                Statement { .. } => &[Crash, FailedStatement, Reorder],
                WriteFile | RenameFile | RemoveFile | SendRecord | CommitOffsets => {
                    &[Crash, Refused, LostReply]
                }
                SendMessage | AcknowledgeMessage => &[Crash, Refused, LostReply],
                WriteLocalFile | RenameLocalFile | RemoveLocalFile => &[Crash, Refused],
                ReceiveRecord | ReceiveMessage => &[Crash, Duplicate],
            },
        };
        kinds.contains(&kind)
    }

    /// Whether it is a query, which changes nothing.
    pub(crate) fn is_query(self) -> bool {
        matches!(self, Operation::Server(ServerOperation::Statement { writes: false, .. }))
    }

    /// Whether a transaction holds its locks meanwhile.
    pub(crate) fn holds_locks(self) -> bool {
        use ServerOperation::{CommitTransaction, Statement};
        matches!(
            self,
            Operation::Server(Statement { is_in_transaction: true, .. } | CommitTransaction)
        )
    }
}
