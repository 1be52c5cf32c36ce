//! Runs steps and routes under a [`Watch`], so that a difference from Camel is blamed on its line.
//! An application that nobody watches has none of these wrappers.

use std::collections::HashSet;
use std::sync::Arc;

use arriero_core::difference::{self, Announcement, Difference, LABEL, Listener, Watch};
use arriero_core::endpoint::{BoxFuture, Processor, Producer, RouteEntry};
use arriero_core::exchange::{Exchange, Level, Log};
use arriero_core::value::{Fault, JavaType, Value};
use arriero_model::steps::{Step, StepKind};
use arriero_model::{Role, Route};
use arriero_syntax::source::Sources;
use parking_lot::Mutex;

use crate::code::{Op, Scope};
use crate::machine::Machine;

/// A listener that logs one line for each difference at each place.
pub fn log_differences(sources: Sources, log: Arc<dyn Log>) -> Listener {
    let logged = Mutex::new(HashSet::new());
    Arc::new(move |Announcement { span, difference }| {
        let place = sources.place(span);
        if logged.lock().insert((difference.name, place.clone())) {
            let name = difference.name;
            let contrast = difference.contrast();
            let remedy = difference.remedy();
            let line =
                format_args!("{LABEL} {name} at {place}. {contrast} So that both agree: {remedy}");
            log.write(Level::Warn, "arriero", line);
        }
    })
}

/// The work of a step, with its watch.
struct WatchedStep<T> {
    work: T,
    watch: Watch,
    /// What loading has proved of it, which each message that gets here meets.
    proved: Vec<Announcement>,
    /// Whether Camel rewinds a stream around it.
    rewinds: bool,
}

impl<T> WatchedStep<T> {
    /// Notes that the step begins, and returns the body for [`WatchedStep::end`].
    fn begin(&self, exchange: &Exchange) -> Value {
        self.watch.repeat(&self.proved);
        let stream = matches!(exchange.body(), Value::Stream(_)) && self.rewinds;
        let body = if stream { exchange.body().clone() } else { Value::Null };
        body.note_rewind();
        body
    }

    fn end(&self, earlier_body: &Value, exchange: &Exchange) {
        if self.rewinds {
            earlier_body.note_rewind();
            exchange.body().note_rewind();
        }
    }
}

/// The watch of the step or the consumer that comes before `next`.
pub(crate) fn before(next: Option<&Step>, watch: Watch) -> Watch {
    match next.map(|step| &step.kind) {
        Some(StepKind::Convert(convert)) if convert.target == JavaType::String => {
            watch.without(&difference::HTTP_CHARSET)
        }
        _ => watch,
    }
}

/// Runs `op` under `watch`. A jump or a call runs no code that could announce anything.
pub(crate) fn op<'a>(
    op: Op,
    watch: Watch,
    proved: impl Iterator<Item = &'a Announcement>,
    rewinds: bool,
) -> Op {
    if !watch.is_on() {
        return op;
    }
    let proved: Vec<_> = proved.copied().collect();
    match op {
        Op::Do(work) => Op::Do(Arc::new(WatchedStep { work, watch, proved, rewinds })),
        Op::Send(work) => Op::Send(Arc::new(WatchedStep { work, watch, proved, rewinds })),
        Op::Scope(work) => Op::Scope(Box::new(WatchedStep { work, watch, proved, rewinds })),
        Op::Call(route) if !proved.is_empty() => {
            Op::Scope(Box::new(WatchedStep { work: Call(route), watch, proved, rewinds }))
        }
        Op::Choose { .. } | Op::Jump(_) | Op::Call(_) => op,
    }
}

/// A call to the route with this index.
struct Call(u32);

impl Scope for WatchedStep<Call> {
    fn run<'a>(
        &'a self,
        machine: &'a Machine,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        self.watch.repeat(&self.proved);
        Box::pin(machine.call(self.work.0, exchange))
    }
}

impl Processor for WatchedStep<Arc<dyn Processor>> {
    fn process(&self, exchange: &mut Exchange) -> Result<(), Fault> {
        self.watch.during(|| {
            let body = self.begin(exchange);
            let result = self.work.process(exchange);
            self.end(&body, exchange);
            result
        })
    }
}

impl Producer for WatchedStep<Arc<dyn Producer>> {
    fn send<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(self.watch.around(async move {
            let body = self.begin(exchange);
            let result = self.work.send(exchange).await;
            self.end(&body, exchange);
            result
        }))
    }
}

impl Scope for WatchedStep<Box<dyn Scope>> {
    fn run<'a>(
        &'a self,
        machine: &'a Machine,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(self.watch.around(async move {
            let body = self.begin(exchange);
            let result = self.work.run(machine, exchange).await;
            self.end(&body, exchange);
            result
        }))
    }

    fn takes_failed_exchange(&self) -> bool {
        self.work.takes_failed_exchange()
    }
}

/// The watch of a route's consumer.
#[derive(Clone)]
pub(crate) struct ConsumerWatch {
    pub watch: Watch,
    on_failure: Option<&'static Difference>,
    /// Whether it is a REST operation whose route starts with a `doTry`.
    starts_with_try: bool,
}

impl ConsumerWatch {
    pub(crate) fn new(route: &Route, routes: &[Route], watch: &Watch) -> ConsumerWatch {
        let inlined = match route.role {
            Role::InlinedInto(target) => Some(&routes[target as usize]),
            _ => None,
        };
        let first = inlined.unwrap_or(route).steps.first();
        let from = route.from.as_ref();
        let consumer = from.and_then(|from| from.config.as_ref());
        ConsumerWatch {
            watch: before(first, watch.at(from.map_or(route.span, |from| from.uri.scheme.span()))),
            starts_with_try: inlined
                .and(first)
                .is_some_and(|step| matches!(step.kind, StepKind::Try(_))),
            on_failure: consumer.and_then(|consumer| consumer.difference_on_failure()),
        }
    }

    /// Runs the route behind `entry` under this watch.
    pub(crate) fn around(&self, entry: Arc<dyn RouteEntry>) -> Arc<dyn RouteEntry> {
        if self.watch.is_on() { Arc::new(WatchedEntry(entry, self.clone())) } else { entry }
    }
}

struct WatchedEntry(Arc<dyn RouteEntry>, ConsumerWatch);

impl RouteEntry for WatchedEntry {
    fn enter<'a>(&'a self, exchange: &'a mut Exchange) -> Option<BoxFuture<'a, ()>> {
        let WatchedEntry(entry, consumer) = self;
        Some(Box::pin(consumer.watch.around(async move {
            // A consumer may have made the stream outside any watch.
            if let Value::Stream(stream) = exchange.body() {
                exchange.message.set_body(stream.with_own_address());
            }
            difference::UNBOUND_REQUEST
                .announce_if(|| consumer.starts_with_try && exchange.fault.is_some());
            if let Some(rest) = entry.enter(exchange) {
                rest.await;
            }
            if let Some(difference) = consumer.on_failure {
                difference.announce_if(|| exchange.fault.is_some());
            }
        })))
    }
}
