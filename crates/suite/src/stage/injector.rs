//! Sees each point of a run, and makes the faults of its schedule happen.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use arriero_core::exchange::Clock;
use arriero_syntax::terminal::printable;
use ecow::EcoString;
use parking_lot::Mutex;
use tokio::sync::Notify;

use super::caller::ReplyKind;
use super::{Journal, Submission};
use crate::search::{FaultPoint, Injection, Moment, Operation, Schedule};
use crate::suite::FaultKind;
use crate::verdict::Kind;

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
    pub submission: Arc<Submission>,
    pub journal: Arc<Journal>,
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
    /// What each service did last, other than to read.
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

    /// Has the next check wait for a fault that is on its way.
    pub(super) fn unsettle(&self) {
        self.state.lock().is_unsettled = true;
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

    /// Queues the restart of a service that has crashed.
    pub(super) fn report_crash(&self, service: usize) {
        self.state.lock().to_restart.push_back((service, self.hold()));
        self.crashed.notify_one();
    }

    /// Counts an operation that is about to happen. Before the steps begin, it is no point.
    pub(super) fn point(
        &self,
        place: EcoString,
        operation: Operation,
        subject: &str,
    ) -> Option<FaultPoint> {
        let mut state = Some(self.state.lock()).filter(|state| state.has_begun)?;
        let occurrence =
            *state.occurrences.entry(place.clone()).and_modify(|it| *it += 1).or_insert(1);
        Some(FaultPoint {
            moment: Moment { place, occurrence },
            operation,
            subject: subject.into(),
        })
    }

    /// The fault that the schedule has for a point.
    pub(super) fn scheduled(&self, point: &FaultPoint) -> Option<&Injection> {
        let mut faults = self.run.schedule.0.iter();
        faults.find(|it| it.moment == point.moment && point.operation.can_have(it.kind))
    }

    /// Records a point of a service, or with none of the suite, and returns its fault.
    pub(super) fn arrive(&self, service: Option<usize>, point: FaultPoint) -> Option<FaultKind> {
        use Operation::{BackgroundWork, End, HttpCall, Send};
        let (mut state, fault) = (self.state.lock(), self.scheduled(&point));
        if let Some(fault) = fault {
            self.tell(fault, &point, service.map(|it| (it, state.previous.get(&it))));
            state.is_unsettled = true;
            state.queries.clear();
            state.while_settling.iter_mut().for_each(HashMap::clear);
        } else if state.is_new(&point) {
            // The others have lines of their own, or none to show.
            if !matches!(point.operation, Send | HttpCall | BackgroundWork | End) {
                let name = point.name(self.submission.suite.language);
                self.journal.note(self.clock.elapsed(), &point.moment.place, Kind::Call, &name);
            }
            self.journal.record.lock().faults.points.push(point.clone());
        }
        let kind = fault.map(|fault| fault.kind);
        if let Some(service) = service {
            if kind == Some(FaultKind::Crash) {
                state.previous.remove(&service);
            } else if point.operation != BackgroundWork && !point.operation.is_query() {
                state.previous.insert(service, point);
            }
        }
        kind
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
