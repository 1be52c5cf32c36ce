//! Everything that happens during one case.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use arriero_core::difference::Announcement;
use arriero_core::exchange::{Clock, Exchange, Level, Log};
use arriero_core::fault;
use arriero_core::value::Fault;
use arriero_engine::{Event, Observer, Tracer};
use arriero_model::check::Program;
use arriero_syntax::terminal::printable;
use ecow::EcoString;
use parking_lot::Mutex;
use serde_json::{Value as Json, json};
use tokio::sync::SetOnce;

use super::injector::FaultRecord;
use super::process::Process;
use super::timeline::Timeline;
use super::unhandled::Unhandled;
use crate::coverage::Points;
use crate::differences::MetDifference;
use crate::verdict::{
    CaseTrace, Cause, CauseKind, Failure, Finding, Kind, Observation, TimelineEntry,
};
use crate::{Language, translated};

/// How many lines a timeline shows from its start, and from its end.
const FIRST_ENTRIES: usize = 12;
const LAST_ENTRIES: usize = 10;
/// How many are kept at each end, for a report that has room.
const KEPT_ENTRIES: usize = 60;
/// How many exceptions that nothing handled a failure shows.
const MAX_UNHANDLED: usize = 2;

/// The record of a case. The worker's limits bound its size.
pub(crate) struct Journal {
    points: Arc<Points>,
    case: EcoString,
    language: Language,
    pub record: Mutex<Record>,
    /// What makes the case fail whatever its checks find, such as a stub that is missing.
    spoilt: SetOnce<Failure>,
}

/// The content of a [`Journal`].
#[derive(Default)]
pub(crate) struct Record {
    /// How many steps have run.
    pub steps: u64,
    /// The points that were reached.
    pub reached: BTreeSet<usize>,
    pub calls: Vec<Call>,
    pub log: Vec<Json>,
    pub observations: Vec<Observation>,
    /// The differences from Camel that were met, each with the index of its service.
    pub differences: BTreeSet<(usize, Announcement)>,
    pub faults: FaultRecord,
    /// With `--trace`, a line for each step that a message took.
    step_lines: String,
    /// The step that ended last.
    last_done: Option<usize>,
    /// The step that began last.
    current: Option<usize>,
    timeline: Timeline,
    unhandled: Unhandled,
}

/// A call to an HTTP endpoint or a stub.
pub(crate) struct Call {
    pub at: Duration,
    pub method: Option<String>,
    /// The names of what was called.
    pub names: Vec<String>,
    /// What a check sees of it.
    pub fields: Json,
}

impl Journal {
    /// An empty journal for a case, on the routes that have these points.
    pub(crate) fn new(points: Arc<Points>, case: &str, language: Language) -> Journal {
        Journal {
            points,
            case: case.into(),
            language,
            record: Mutex::default(),
            spoilt: SetOnce::new(),
        }
    }

    /// Makes the case fail for this reason, unless it has one already. The routes get the exception
    /// that is returned, and cannot save the case by catching it.
    pub(super) fn spoil(&self, failure: Failure) -> Fault {
        let fault = fault!("java.lang.UnsupportedOperationException", "{}", failure.summary);
        let place = failure.place.clone().or_else(|| Some(self.current().0.into()));
        self.spoilt.set(Failure { place, timeline: self.timeline(), ..failure }).ok();
        fault
    }

    /// The reason given to [`Journal::spoil`], if there is one.
    pub(crate) fn spoilt(&self) -> Option<Failure> {
        self.spoilt.get().cloned()
    }

    /// Waits for such a reason.
    pub(super) async fn until_spoilt(&self) -> Failure {
        self.spoilt.wait().await.clone()
    }

    /// Adds a line to the timeline.
    pub(crate) fn note(&self, at: Duration, place: &str, kind: Kind, what: &str) {
        let entry = TimelineEntry {
            seconds: Some(at.as_secs_f64()),
            place: printable(place),
            kind,
            what: printable(what),
        };
        let mut record = self.record.lock();
        if kind == Kind::Fault && !record.step_lines.is_empty() {
            record.step_lines += &format!("⚡ {}\n", entry.what);
        }
        record.timeline.push(entry);
    }

    pub(super) fn add_to_steps(&self, lines: &str) {
        self.record.lock().step_lines += lines;
    }

    /// The faults that have happened, if any has.
    pub(crate) fn finding(&self) -> Option<Box<Finding>> {
        let FaultRecord { injected, stories, .. } = &self.record.lock().faults;
        let quoted = |text: &str| format!("'{}'", text.replace('\'', r"'\''"));
        let (case, schedule) = (quoted(&self.case), quoted(&injected.to_string()));
        let replay = printable(&format!("--case {case} --replay {schedule}"));
        (!stories.is_empty()).then(|| Box::new(Finding { faults: stories.clone(), replay }))
    }

    /// The place of the step that ended last.
    pub(super) fn last_done(&self) -> Option<&str> {
        self.record.lock().last_done.map(|index| &*self.points.all[index].place)
    }

    /// The exceptions with which messages ended, those from editable files first.
    pub(crate) fn unhandled(&self) -> Vec<Cause> {
        let mut exceptions = self.record.lock().unhandled.kept.clone();
        exceptions.sort_by_key(|(step, _)| !self.points.all[*step].is_editable);
        let causes = exceptions.into_iter().take(MAX_UNHANDLED).map(|(step, exception)| {
            let what = translated!(
                self.language,
                "Nothing handled {exception}",
                "Nada atrapó {exception}"
            );
            let place = self.points.all[step].place.clone();
            Cause { kind: CauseKind::Exception, place, what: printable(&what) }
        });
        causes.collect()
    }

    /// The place of the step that began last, and whether students write its file.
    pub(crate) fn current(&self) -> (&str, bool) {
        let point = self.record.lock().current.map(|index| &self.points.all[index]);
        point.map_or(("", false), |point| (&point.place, point.is_editable))
    }

    /// The timeline, and the points that were reached.
    pub(crate) fn trace(&self) -> CaseTrace {
        let timeline = self.ends(KEPT_ENTRIES, KEPT_ENTRIES);
        let record = self.record.lock();
        CaseTrace {
            timeline,
            reached: record.reached.clone(),
            observations: record.observations.clone(),
            steps: record.step_lines.clone(),
            ..CaseTrace::default()
        }
    }

    /// The differences from Camel that the services, whose `programs` these are, have met.
    pub(crate) fn differences(&self, programs: &[Program]) -> BTreeSet<MetDifference> {
        let record = self.record.lock();
        let met = record.differences.iter();
        met.map(|&(service, it)| MetDifference::new(it, &programs[service].sources)).collect()
    }

    /// The start and the end of the timeline.
    pub(crate) fn timeline(&self) -> Vec<TimelineEntry> {
        self.ends(FIRST_ENTRIES, LAST_ENTRIES)
    }

    fn ends(&self, first: usize, last: usize) -> Vec<TimelineEntry> {
        self.record.lock().timeline.ends(first, last, self.language)
    }
}

/// Writes down what one service does.
pub(super) struct Recorder {
    pub journal: Arc<Journal>,
    pub clock: Clock,
    pub service: usize,
    pub host: EcoString,
    pub max_steps: u64,
    /// Ends the case, and the process with it.
    pub abort: Arc<dyn Fn(String) + Send + Sync>,
    /// Only in a case with `faults`.
    pub process: Option<Arc<Process>>,
    pub tracer: Option<Tracer>,
}

impl Recorder {
    /// Whether the service has crashed. What its tasks do until they are dropped never happened.
    fn has_crashed(&self) -> bool {
        self.process.as_ref().is_some_and(|process| process.has_crashed())
    }
}

impl Observer for Recorder {
    fn observe(&self, event: Event, exchange: &mut Exchange) {
        if self.has_crashed() {
            return exchange.progress.stop();
        }
        if let Some(tracer) = &self.tracer {
            tracer.observe(event, exchange);
        }
        if let (Event::Done(span), Some(_)) = (event, &self.process)
            && let Some(step) = self.journal.points.find(self.service, span, false)
        {
            self.journal.record.lock().last_done = Some(step);
        }
        if let (Event::End, Some(fault)) = (event, &exchange.fault) {
            self.journal.record.lock().unhandled.ended(fault);
        }
        let (Event::Step(span)
        | Event::Branch(span)
        | Event::Failure(span)
        | Event::Redelivery { step: span, .. }) = event
        else {
            return;
        };
        let points = &self.journal.points;
        let index = points.find(self.service, span, matches!(event, Event::Branch(_)));
        let mut record = self.journal.record.lock();
        record.reached.extend(index);
        if let Event::Redelivery { clause: Some(clause), .. } = event {
            record.reached.extend(points.find(self.service, clause, true));
        }
        if let Event::Step(_) = event {
            record.current = index.or(record.current);
            record.steps += 1;
        }
        if let (Event::Failure(_), Some(step), Some(fault)) = (event, index, &exchange.fault) {
            record.unhandled.thrown(step, fault);
        }
        let steps = record.steps;
        drop(record);
        let (language, most) = (self.journal.language, self.max_steps);
        if steps > most {
            (self.abort)(translated!(
                language,
                "The routes ran over {most} steps",
                "Las rutas pasaron de {most} pasos"
            ));
        }
        let Some(point) = index.map(|index| &points.all[index]) else { return };
        let (kind, what) = match (event, &exchange.fault) {
            (Event::Branch(_), _) if point.is_editable => (Kind::Branch, point.label.clone()),
            (Event::Failure(_), Some(fault)) => (Kind::Failure, fault.brief()),
            (Event::Redelivery { attempt, wait, .. }, _) => {
                let seconds = wait.as_secs_f64();
                let what = translated!(
                    language,
                    "waits {seconds:.2}s before retry {attempt}",
                    "espera {seconds:.2}s antes del reintento {attempt}"
                );
                (Kind::Wait, what)
            }
            _ => return,
        };
        self.journal.note(self.clock.elapsed(), &point.place, kind, &what);
    }
}

impl Log for Recorder {
    fn is_enabled(&self, level: Level) -> bool {
        level >= Level::Info && !self.has_crashed()
    }

    fn write(&self, level: Level, _: &str, message: fmt::Arguments) {
        let (level, message) = (level.to_string(), message.to_string());
        let line = json!({"level": level, "message": message, "service": &*self.host});
        self.journal.record.lock().log.push(line);
    }
}
