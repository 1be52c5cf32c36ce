//! A service in a run with faults: each of its operations asks here whether it goes wrong.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

use arriero_core::difference::Watch;
use arriero_core::endpoint::Lifecycle;
use arriero_runtime::operation_hook::{OperationFault, ServerOperation};
use arriero_syntax::terminal::printable;
use ecow::EcoString;
use tokio::time::sleep;

use super::injector::Injector;
use crate::search::{FaultPoint, Operation};
use crate::suite::FaultKind;

/// How long a reordered operation waits, and so what can overtake it.
const HOLD_UP: Duration = Duration::from_secs(1);

/// One service from a start to its next stop, as the injector sees it.
pub(super) struct Process {
    injector: Arc<Injector>,
    service: usize,
    pub lifecycle: OnceLock<Weak<Lifecycle>>,
    has_crashed: AtomicBool,
}

impl Process {
    pub(super) fn new(injector: Arc<Injector>, service: usize) -> Process {
        Process { injector, service, lifecycle: OnceLock::new(), has_crashed: false.into() }
    }

    pub(super) fn has_crashed(&self) -> bool {
        self.has_crashed.load(Relaxed)
    }

    /// The file and line of the step or the consumer whose code is running.
    pub(super) fn place(&self) -> EcoString {
        let Injector { submission, .. } = &*self.injector;
        let sources = &submission.programs[self.service].sources;
        let place = Watch::current().span().map(|span| sources.place(span));
        place.filter(|it| !it.is_empty()).map_or_else(|| self.host(), |it| printable(&it).into())
    }

    pub(super) fn host(&self) -> EcoString {
        self.injector.submission.suite.services[self.service].0.clone()
    }

    /// The fault of an operation of the running code. After a crash, it must not happen.
    fn fault_of(&self, operation: Operation, subject: &str) -> Option<FaultKind> {
        self.fault_at(self.place(), operation, subject)
    }

    /// The same for an operation at `place`.
    pub(super) fn fault_at(
        &self,
        place: EcoString,
        operation: Operation,
        subject: &str,
    ) -> Option<FaultKind> {
        // A task may run on for a moment after a crash or a `kill`, and so may its destructors.
        let Some(lifecycle) = self.live_lifecycle() else { return Some(FaultKind::Crash) };
        if !lifecycle.started.is_cancelled() {
            return None;
        }
        self.arrive(self.injector.point(place, operation, subject)?)
    }

    fn live_lifecycle(&self) -> Option<Arc<Lifecycle>> {
        self.lifecycle.get()?.upgrade().filter(|it| !it.stopped.is_cancelled())
    }

    /// The fault of a point. A crash has happened when it returns.
    fn arrive(&self, point: FaultPoint) -> Option<FaultKind> {
        let Some(lifecycle) = self.live_lifecycle() else { return Some(FaultKind::Crash) };
        let fault = self.injector.arrive(Some(self.service), point);
        if fault == Some(FaultKind::Crash) {
            self.has_crashed.store(true, Relaxed);
            lifecycle.stopped.cancel();
            self.injector.report_crash(self.service);
        }
        fault
    }

    /// The fault of a call or a hand-off, other than those that [`wait_out`] deals with.
    pub(super) async fn before_call(&self, operation: Operation, to: &str) -> Option<FaultKind> {
        wait_out(self.fault_of(operation, to)).await
    }

    /// The work that nobody waits for can always be late. So it waits before a crash, while its
    /// sender goes on to reply or to acknowledge.
    pub(super) async fn before_background_work(self: Arc<Self>) {
        let Some(point) = self.injector.point(self.place(), Operation::BackgroundWork, "") else {
            return;
        };
        if self.injector.scheduled(&point).is_some_and(|it| it.kind == FaultKind::Crash) {
            self.injector.unsettle();
            sleep(HOLD_UP).await;
        }
        wait_out(self.arrive(point)).await;
    }

    /// Whether the reply of the exchange that has just ended gets to its caller.
    pub(super) fn may_reply(&self, operation: Operation, status: &str) -> bool {
        let place = self.injector.journal.last_done().map_or_else(|| self.host(), Into::into);
        self.fault_at(place, operation, status).is_none()
    }

    /// The fault of an operation on a database, a disk or a server in memory.
    pub(super) fn server_fault(
        &self,
        operation: ServerOperation,
        subject: &str,
    ) -> Option<OperationFault> {
        let verb;
        let subject = if let ServerOperation::Statement { .. } = operation {
            verb = subject.split_whitespace().next().unwrap_or_default().to_uppercase();
            &verb
        } else {
            subject
        };
        Some(match self.fault_of(Operation::Server(operation), subject)? {
            FaultKind::LostReply | FaultKind::Duplicate => OperationFault::ReplyLost,
            FaultKind::Reorder => OperationFault::Delayed(HOLD_UP),
            _ => OperationFault::Refused,
        })
    }
}

/// Never returns after a crash, and waits for a reordering to end. Any other fault is the caller's.
async fn wait_out(fault: Option<FaultKind>) -> Option<FaultKind> {
    match fault {
        Some(FaultKind::Crash) => std::future::pending().await,
        Some(FaultKind::Reorder) => sleep(HOLD_UP).await,
        fault => return fault,
    }
    None
}
