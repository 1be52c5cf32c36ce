//! Counting and timing the exchanges of each route. Without metrics, none of this is in a route.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use arriero_core::endpoint::BoxFuture;
use arriero_core::exchange::Exchange;
use arriero_core::value::Fault;
use arriero_model::check::Program;
use parking_lot::Mutex;

use crate::code::{Block, Op, Scope};
use crate::machine::Machine;

/// The length of a window in seconds. The maximum covers the last two or three, as in Micrometer.
const WINDOW: u64 = 60;

/// The figures of every route, in the program's order.
pub(crate) struct Meters {
    pub(super) routes: Vec<Mutex<RouteFigures>>,
    /// How many of the routes start.
    pub(super) running: usize,
}

#[derive(Default)]
pub(super) struct RouteFigures {
    /// The serial number of each exchange in the route and when it came, in that order.
    pub in_flight: BTreeMap<u64, (u64, Duration)>,
    /// How many have come.
    arrivals: u64,
    /// The serial number of the last exchange that failed or was handled, when, and why.
    pub last_failure: Option<(u64, Duration, Fault)>,
    pub all: Figures,
    /// Of the exchanges that a consumer brought, rather than another route.
    pub entered: Figures,
}

#[derive(Clone, Default)]
pub(super) struct Figures {
    pub succeeded: u64,
    pub failed: u64,
    /// Those of the successes that an error handler made of a failure.
    pub handled: u64,
    pub time: Duration,
    /// The number of each recent window, with its longest time.
    longest: [(u64, Duration); 3],
}

/// The figures of all routes that have one id.
#[derive(Default)]
pub(super) struct Totals {
    pub in_flight: usize,
    pub all: Figures,
    pub entered: Figures,
}

impl Totals {
    /// Adds the figures of a route.
    pub(super) fn absorb(&mut self, route: &RouteFigures) {
        self.in_flight += route.in_flight.len();
        self.all = self.all.clone().merge(&route.all);
        self.entered = self.entered.clone().merge(&route.entered);
    }
}

impl Figures {
    fn add(&mut self, ended: &Exchange, took: Duration, now: Duration) {
        match ended.fault {
            Some(_) => self.failed += 1,
            None => {
                self.succeeded += 1;
                self.handled += u64::from(ended.progress.is_ended_by_handler());
            }
        }
        self.time += took;
        let window = now.as_secs() / WINDOW;
        let slot = &mut self.longest[window as usize % 3];
        *slot = (*slot).max((window, took));
    }

    pub(super) fn merge(mut self, other: &Figures) -> Figures {
        self.succeeded += other.succeeded;
        self.failed += other.failed;
        self.handled += other.handled;
        self.time += other.time;
        self.longest = std::array::from_fn(|at| self.longest[at].max(other.longest[at]));
        self
    }

    pub(super) fn longest(&self, now: Duration) -> Duration {
        let recent = self.longest.iter().filter(|(window, _)| window + 3 > now.as_secs() / WINDOW);
        recent.map(|&(_, took)| took).max().unwrap_or_default()
    }
}

impl Meters {
    pub(super) fn new(program: &Program) -> Meters {
        let routes = program.routes.iter().map(|_| Mutex::default()).collect();
        Meters { routes, running: program.routes.iter().filter(|it| it.options.starts).count() }
    }

    /// Runs a route's `block`, and counts it.
    pub(crate) fn around(self: Arc<Self>, block: Block) -> Op {
        Op::Scope(Box::new(Metered(self, block)))
    }
}

struct Metered(Arc<Meters>, Block);

/// Counts an exchange as in flight, until it ends or is dropped.
struct InFlight<'a> {
    route: &'a Mutex<RouteFigures>,
    arrival: u64,
}

impl<'a> InFlight<'a> {
    fn new(route: &'a Mutex<RouteFigures>, serial: u64, now: Duration) -> Self {
        let mut figures = route.lock();
        figures.arrivals += 1;
        let arrival = figures.arrivals;
        figures.in_flight.insert(arrival, (serial, now));
        InFlight { route, arrival }
    }
}

impl Drop for InFlight<'_> {
    fn drop(&mut self) {
        self.route.lock().in_flight.remove(&self.arrival);
    }
}

impl Scope for Metered {
    fn run<'a>(
        &'a self,
        machine: &'a Machine,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let route = &self.0.routes[exchange.progress.route as usize];
            let clock = exchange.context.clock;
            let began = clock.elapsed();
            let _in_flight = InFlight::new(route, exchange.serial(), began);
            machine.run_first(&self.1, exchange).await;
            let now = clock.elapsed();
            let mut figures = route.lock();
            figures.all.add(exchange, now - began, now);
            if exchange.fault.is_some() || exchange.progress.is_ended_by_handler() {
                let failure = exchange.exception().map(|it| (exchange.serial(), now, it.clone()));
                figures.last_failure = failure.or(figures.last_failure.take());
            }
            if exchange.progress.depth == 1 {
                figures.entered.add(exchange, now - began, now);
            }
            Ok(())
        })
    }

    fn takes_failed_exchange(&self) -> bool {
        true
    }
}
