//! The way into a route, as its consumer sees it.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::FutureExt;

use super::{BoxFuture, Busy, Health, HealthCheck, Lifecycle, Wiring};
use crate::difference::Watch;
use crate::exchange::{Context, Exchange, Level, Pattern, names};

/// A route that is ready to run.
pub trait RouteEntry: Send + Sync {
    /// Takes the exchange as far as it goes without waiting, and returns the rest, if any.
    fn enter<'a>(&'a self, exchange: &'a mut Exchange) -> Option<BoxFuture<'a, ()>>;

    /// Whether it answers an `OPTIONS` request itself, and runs no step for one.
    fn answers_preflight(&self) -> bool {
        false
    }
}

/// A consumer's handle on its route, like the `Processor` that Camel gives to a consumer.
#[derive(Clone)]
pub struct Inlet {
    pub context: Arc<Context>,
    pub lifecycle: Arc<Lifecycle>,
    /// Hears of the differences that its consumer meets, at the route's `from`.
    pub watch: Watch,
    route: Arc<dyn RouteEntry>,
    /// Whether its exchanges are new messages, which `--max-messages` counts.
    counts: bool,
    /// The index of the route, if it is the way in of that route's own consumer.
    index: Option<u32>,
    bridges: bool,
}

impl Inlet {
    /// The inlet of `route`.
    pub fn new(route: Arc<dyn RouteEntry>, wiring: &Wiring) -> Inlet {
        let context = wiring.context.clone();
        let lifecycle = wiring.lifecycle.clone();
        Inlet {
            context,
            lifecycle,
            watch: Watch::current(),
            route,
            counts: true,
            index: None,
            bridges: false,
        }
    }

    /// This inlet, for the consumer of the route at this index.
    pub fn for_consumer_of(self, index: u32) -> Inlet {
        Inlet { index: Some(index), ..self }
    }

    /// A new check, which its route's readiness then follows.
    pub fn health_check(&self, wiring: &Wiring) -> HealthCheck {
        let health = wiring.find::<Health>().zip(self.index);
        health.map(|(health, index)| health.add(index)).unwrap_or_default()
    }

    /// This inlet, for exchanges that `--max-messages` must not count, such as an aggregated group.
    pub fn uncounted(self) -> Inlet {
        Inlet { counts: false, ..self }
    }

    /// This inlet, with Camel's `bridgeErrorHandler` for [`Inlet::process_bridged`].
    pub fn bridging(self, bridges: bool) -> Inlet {
        Inlet { bridges, ..self }
    }

    /// This inlet, with `wrap` applied to its route.
    pub fn around(self, wrap: impl FnOnce(Arc<dyn RouteEntry>) -> Arc<dyn RouteEntry>) -> Inlet {
        Inlet { route: wrap(self.route), ..self }
    }

    /// Whether its route [answers](RouteEntry::answers_preflight) an `OPTIONS` request itself.
    pub fn answers_preflight(&self) -> bool {
        self.route.answers_preflight()
    }

    /// An empty exchange to fill and [process](Inlet::process).
    pub fn exchange(&self, pattern: Pattern) -> Exchange {
        Exchange::new(self.context.clone(), pattern)
    }

    /// Runs the route. If the exchange fails, its `fault` says why. A panic fails it alone.
    pub fn process(&self, exchange: &mut Exchange) -> impl Future<Output = ()> {
        self.run(exchange, true)
    }

    /// [Runs the route](Inlet::process). If it fails and the inlet is [bridging](Inlet::bridging),
    /// the route's error handling then gets a copy with that failure.
    pub async fn process_bridged(&self, exchange: &mut Exchange) {
        self.process(exchange).await;
        if self.bridges && exchange.fault.is_some() {
            Box::pin(self.bridge(exchange)).await;
        }
    }

    async fn bridge(&self, failed: &Exchange) {
        let mut copy = self.exchange(failed.pattern);
        copy.message.headers = failed.message.headers.clone();
        copy.message.set_body("Error processing exchange");
        copy.properties = failed.properties.clone();
        copy.properties.set(&names::ERROR_HANDLER_BRIDGE, true);
        copy.fault = failed.fault.clone();
        self.clone().uncounted().process(&mut copy).await;
    }

    /// Runs the route for a sender that takes the result, and may yet handle a failure.
    pub fn process_for_reply(&self, exchange: &mut Exchange) -> impl Future<Output = ()> {
        self.run(exchange, false)
    }

    async fn run(&self, exchange: &mut Exchange, fails_input: bool) {
        let _busy = Busy::new(&self.lifecycle);
        let mut running = Running(Some(exchange));
        let run = async {
            if let Some(rest) = running.0.as_mut().and_then(|exchange| self.route.enter(exchange)) {
                rest.await;
            }
        };
        let outcome = AssertUnwindSafe(run).catch_unwind().await;
        if let Some(exchange) = &mut running.0 {
            if outcome.is_err() {
                fail_after_panic(exchange);
            }
            if let Some(hooks) = exchange.work.hooks.take() {
                Box::pin(hooks.run(exchange)).await;
            }
            if let (Some(ack), Some(fault)) = (exchange.work.ack.take(), &exchange.fault)
                && fails_input
            {
                ack.fail(fault);
            }
        }
        running.0 = None;
        if self.counts {
            self.lifecycle.count_finished();
        }
    }
}

#[cold]
fn fail_after_panic(exchange: &mut Exchange) {
    let id = exchange.id();
    let route = exchange.route_name();
    let fault = crate::fault!(
        "org.apache.camel.RuntimeCamelException",
        "A bug in arriero ended exchange {id} in route {route}"
    );
    exchange.log(Level::Error, "arriero", format_args!("{fault}"));
    exchange.work.transaction = None;
    exchange.fault = Some(fault);
}

/// Calls [`cut_off`] if it is dropped before the exchange has ended.
struct Running<'a>(Option<&'a mut Exchange>);

impl Drop for Running<'_> {
    fn drop(&mut self) {
        if let Some(exchange) = &self.0 {
            cut_off(exchange);
        }
    }
}

/// Logs an exchange that will never end, and has its input read again.
#[cold]
pub fn cut_off(exchange: &Exchange) {
    let id = exchange.id();
    let route = exchange.route_name();
    let line = format_args!("Cut off exchange {id} in route {route}");
    exchange.log(Level::Error, "shutdown", line);
    if let Some(ack) = &exchange.work.ack {
        ack.give_back();
    }
}
