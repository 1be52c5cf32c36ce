//! Sees each point of a run, and makes the faults of its schedule happen.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

use arriero_core::difference::Watch;
use arriero_core::endpoint::Lifecycle;
use arriero_core::exchange::Clock;
use arriero_runtime::operation_hook::{OperationFault, ServerOperation};
use arriero_syntax::terminal::printable;
use ecow::EcoString;
use parking_lot::Mutex;
use tokio::sync::Notify;

use super::caller::ReplyKind;
use super::{Journal, Submission};
use crate::search::{FaultPoint, Injection, Moment, Operation, Schedule};
use crate::suite::FaultKind;
use crate::verdict::Kind;

/// How long a reordered operation waits, and so what can overtake it.
pub(super) const HOLD_UP: Duration = Duration::from_secs(1);
/// While the services settle, a place is a point this many times, since pollers go on without end.
const MAX_POINTS_WHILE_SETTLING: u32 = 3;

/// What one run of a case with `faults` is to do.
#[derive(Clone, Default)]
pub(crate) struct FaultRun {
    pub schedule: Schedule,
    /// What each `send`, by the index of its step, got in the run with no fault.
    pub usual_replies: HashMap<usize, ReplyKind>,
    pub is_traced: bool,
}

/// What such a run found.
#[derive(Default)]
pub(crate) struct FaultRecord {
    /// Those since the last fault.
    pub points: Vec<FaultPoint>,
    /// The faults that have happened, and each in words.
    pub injected: Schedule,
    pub stories: Vec<String>,
    pub replies: HashMap<usize, ReplyKind>,
}

/// The faults of one run.
pub(super) struct Injector {
    pub run: FaultRun,
    submission: Arc<Submission>,
    journal: Arc<Journal>,
    clock: Clock,
    state: Mutex<State>,
    crashed: Notify,
    /// Has a clone for each request and each restart that is not over.
    unfinished: Arc<()>,
}

#[derive(Default)]
struct State {
    /// Whether the steps have begun. What a service does as it first starts is no point.
    has_begun: bool,
    occurrences: HashMap<EcoString, u32>,
    /// What each service did last.
    previous: HashMap<usize, FaultPoint>,
    /// The places of the queries since the last change. To repeat one of them is no new point.
    queries: HashSet<EcoString>,
    /// Only while the services settle: how many points each place has had.
    while_settling: Option<HashMap<EcoString, u32>>,
    /// Whether a fault has happened since they last began to settle.
    is_unsettled: bool,
    to_restart: VecDeque<(usize, Arc<()>)>,
}

impl Injector {
    pub(super) fn new(
        run: FaultRun,
        submission: Arc<Submission>,
        journal: Arc<Journal>,
        clock: Clock,
    ) -> Injector {
        let (state, crashed, unfinished) = Default::default();
        Injector { run, submission, journal, clock, state, crashed, unfinished }
    }

    pub(super) fn begin(&self) {
        self.state.lock().has_begun = true;
    }

    /// Whether any fault has happened yet.
    pub(super) fn has_injected(&self) -> bool {
        !self.journal.record.lock().faults.stories.is_empty()
    }

    pub(super) fn is_unsettled(&self) -> bool {
        self.state.lock().is_unsettled
    }

    /// Says that the services begin to settle, or have done so.
    pub(super) fn set_settling(&self, is_settling: bool) {
        let mut state = self.state.lock();
        state.is_unsettled &= !is_settling;
        state.while_settling = is_settling.then(HashMap::new);
    }

    /// Keeps the stage from being idle until it is dropped.
    pub(super) fn hold(&self) -> Arc<()> {
        self.unfinished.clone()
    }

    pub(super) fn is_held(&self) -> bool {
        Arc::strong_count(&self.unfinished) > 1
    }

    /// Waits for a service to crash, and returns it with a [hold](Injector::hold).
    pub(super) async fn next_crash(&self) -> (usize, Arc<()>) {
        loop {
            if let Some(crash) = self.state.lock().to_restart.pop_front() {
                return crash;
            }
            self.crashed.notified().await;
        }
    }

    /// Records an operation of a service, or with none of the suite, and returns its fault.
    pub(super) fn arrive(
        &self,
        service: Option<usize>,
        place: EcoString,
        operation: Operation,
        subject: &str,
    ) -> Option<FaultKind> {
        let mut state = self.state.lock();
        if !state.has_begun {
            return None;
        }
        let occurrence =
            *state.occurrences.entry(place.clone()).and_modify(|it| *it += 1).or_insert(1);
        let point =
            FaultPoint { moment: Moment { place, occurrence }, operation, subject: subject.into() };
        let mut scheduled = self.run.schedule.0.iter();
        let fault = scheduled.find(|it| it.moment == point.moment && operation.can_have(it.kind));
        if let Some(fault) = fault {
            self.tell(fault, &point, service.map(|it| (it, state.previous.get(&it))));
            state.is_unsettled = true;
            state.queries.clear();
            state.while_settling.iter_mut().for_each(HashMap::clear);
        } else if state.is_new(&point) {
            // The others have lines of their own, or none to show.
            if !matches!(operation, Operation::Send | Operation::HttpCall | Operation::End) {
                let name = point.name(self.submission.suite.language);
                self.journal.note(self.clock.elapsed(), &point.moment.place, Kind::Call, &name);
            }
            self.journal.record.lock().faults.points.push(point.clone());
        }
        if let Some(service) = service {
            match fault.map(|fault| fault.kind) {
                Some(FaultKind::Crash) => drop(state.previous.remove(&service)),
                _ => drop(state.previous.insert(service, point)),
            }
        }
        fault.map(|fault| fault.kind)
    }

    /// Writes a fault down. `service` comes with what it did last.
    fn tell(
        &self,
        fault: &Injection,
        point: &FaultPoint,
        service: Option<(usize, Option<&FaultPoint>)>,
    ) {
        let suite = &self.submission.suite;
        let story = match (fault.kind, service) {
            (FaultKind::Crash, Some((service, previous))) => {
                point.tell_crash(&suite.services[service].0, previous, suite.language)
            }
            (kind, _) => point.tell(kind, suite.language),
        };
        self.journal.note(self.clock.elapsed(), &point.moment.place, Kind::Fault, &story);
        let record = &mut self.journal.record.lock().faults;
        record.points.clear();
        record.injected.0.push(fault.clone());
        record.stories.push(printable(&story));
    }
}

impl State {
    /// Whether a fault here could do what none at an earlier point does.
    fn is_new(&mut self, point: &FaultPoint) -> bool {
        let place = &point.moment.place;
        if !point.operation.is_query() {
            self.queries.clear();
        } else if !self.queries.insert(place.clone()) {
            return false;
        }
        let Some(counts) = &mut self.while_settling else { return true };
        let count = counts.entry(place.clone()).or_default();
        *count += 1;
        *count <= MAX_POINTS_WHILE_SETTLING
    }
}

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
    pub(super) fn fault_of(&self, operation: Operation, subject: &str) -> Option<FaultKind> {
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
        let lifecycle = self.lifecycle.get().and_then(Weak::upgrade);
        let Some(lifecycle) = lifecycle.filter(|it| !it.stopped.is_cancelled()) else {
            return Some(FaultKind::Crash);
        };
        if !lifecycle.started.is_cancelled() {
            return None;
        }
        let fault = self.injector.arrive(Some(self.service), place, operation, subject);
        if fault == Some(FaultKind::Crash) {
            self.has_crashed.store(true, Relaxed);
            lifecycle.stopped.cancel();
            self.injector.state.lock().to_restart.push_back((self.service, self.injector.hold()));
            self.injector.crashed.notify_one();
        }
        fault
    }

    /// The fault of a call or a hand-off. After a crash it never returns, and a reordering is over
    /// when it does.
    pub(super) async fn before_call(&self, operation: Operation, to: &str) -> Option<FaultKind> {
        match self.fault_of(operation, to) {
            Some(FaultKind::Crash) => std::future::pending().await,
            Some(FaultKind::Reorder) => tokio::time::sleep(HOLD_UP).await,
            fault => return fault,
        }
        None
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
