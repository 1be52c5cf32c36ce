//! Runs a [`Program`]: lowers its routes to flat code, wires their endpoints, starts and stops.

mod code;
pub mod components;
mod entry;
mod hooks;
mod interceptor;
mod lower;
mod machine;
mod management;
mod observer;
mod recovery;
mod stand_in;
mod steps;
mod stored;
mod telemetry;
mod trace;
mod watched;

use std::sync::Arc;
use std::time::Duration;

use arriero_core::difference::{Listener, Watch};
use arriero_core::endpoint::{Delivery, Inlet, Wiring};
use arriero_core::exchange::names::TO_ENDPOINT;
use arriero_core::exchange::{
    Clock, Context, Exchange, Level, Log, Name, Pattern, Permissions, TracingLog,
};
use arriero_core::options::Uri;
use arriero_core::value::{Fault, Value};
use arriero_model::Role;
use arriero_model::check::{MainOptions, Program};
use arriero_syntax::source::Files;
use ecow::eco_format;
use entry::Entry;
pub use interceptor::{BeforeBackgroundWork, Interceptor, Interceptors};
use machine::Machine;
pub use machine::find_stack_limit;
pub use management::ROUTES_PATH;
pub use observer::{Event, Observer};
pub use stand_in::{Replaceable, StandIns};
use tokio_util::task::AbortOnDropHandle;
pub use trace::Tracer;
use watched::ConsumerWatch;
pub use watched::log_differences;

use crate::components::controlbus::Routes;
use crate::components::direct;

/// How long a shutdown waits for the collector to take the last spans.
const LAST_EXPORT_TIMEOUT: Duration = Duration::from_secs(5);
/// The `startupOrder` of a route that names none.
const USUAL_STARTUP_ORDER: i32 = 1000;

/// Picks what stands in for an endpoint; `None` leaves it to its component.
pub type Stubs = Arc<dyn Fn(&Uri) -> Option<Delivery> + Send + Sync>;

/// All that an application gets from outside. Tests replace this, never the YAML.
pub struct Environment {
    pub clock: Clock,
    /// Decides every id and random number.
    pub seed: u64,
    pub log: Arc<dyn Log>,
    /// Where the paths of running components lead. With `None`, where the program's resources were.
    pub files: Option<Files>,
    pub permissions: Permissions,
    pub observer: Option<Arc<dyn Observer>>,
    /// Hears of each difference from Camel that a message meets. With `None`, none is looked for.
    pub differences: Option<Listener>,
    pub stubs: Option<Stubs>,
    /// Runs before any endpoint is wired, to [provide](Wiring::provide) transports and the like.
    pub prepare: Box<dyn FnOnce(&Wiring) + Send>,
}

/// The real world.
impl Default for Environment {
    fn default() -> Self {
        Environment {
            clock: Clock::real(),
            seed: fastrand::u64(..),
            log: Arc::new(TracingLog),
            files: None,
            permissions: Permissions::ALL,
            observer: None,
            differences: None,
            stubs: None,
            prepare: Box::new(|_| {}),
        }
    }
}

/// An application that is ready to run. It needs a tokio runtime, and [`Engine::stop`] to free it.
pub struct Engine {
    machine: Arc<Machine>,
    main: MainOptions,
    /// `id (uri)` of each route that starts.
    started_lines: Vec<String>,
    /// One for each route.
    consumer_watches: Vec<ConsumerWatch>,
}

impl Engine {
    /// Lowers and wires a program that has no errors. Nothing is opened yet.
    pub fn new(program: &Program, environment: Environment) -> Result<Engine, Fault> {
        let Environment {
            clock,
            seed,
            log,
            files,
            permissions,
            observer,
            differences,
            stubs,
            prepare,
        } = environment;
        let watch = differences.map(Watch::new).unwrap_or_default();
        watch.repeat(&program.differences);
        let main = program.main.clone().ok_or_else(lower::has_errors)?;
        let mut context = Context::new(program.config.clone(), clock, seed, log);
        if let Some(files) = files {
            context.files = files;
        }
        context.permissions = permissions;
        context.name = main.name.clone();
        context.routes = program.routes.iter().map(|route| route.id.value().clone()).collect();
        let masks_all = program.main.as_ref().is_some_and(|main| main.masks_logs);
        context.masks_logs =
            program.routes.iter().map(|it| it.options.masks_logs.unwrap_or(masks_all)).collect();
        let groups = program.routes.iter().map(|route| route.options.group.as_ref());
        context.groups = groups.map(|group| Some(group?.value().clone())).collect();
        for (name, value) in program.config.properties.under("camel.variable.") {
            context.variables.get_mut().set(&preset_name(&name), preset(&value));
        }
        let wiring = Wiring::new(Arc::new(context));
        prepare(&wiring);
        management::wire(program, &wiring);
        telemetry::wire(program, &wiring)?;

        let max_depth = program.config.limits.direct_depth.most as u32;
        let consumer_watches: Vec<_> = program
            .routes
            .iter()
            .map(|route| ConsumerWatch::new(route, &program.routes, &watch))
            .collect();
        let machine = lower::program(program, wiring, stubs, observer, watch, max_depth)?;
        let mut started_lines = Vec::new();
        let wiring = &machine.wiring;
        let is_controlled = program.config.facts.controls_routes;
        let mut in_order = Vec::from_iter(program.routes.iter().enumerate());
        in_order
            .sort_by_key(|(_, route)| route.options.startup_order.unwrap_or(USUAL_STARTUP_ORDER));
        for (index, route) in in_order {
            let starts = route.options.starts;
            if !starts && !is_controlled {
                continue;
            }
            let from = route.from.as_ref().ok_or_else(lower::has_errors)?;
            let watched = &consumer_watches[index];
            let index = index as u32;
            let target = if let Role::InlinedInto(target) = route.role { target } else { index };
            let consumer = from.config.clone().ok_or_else(lower::has_errors)?;
            let entry = watched.around(Arc::new(Entry::new(&machine, target)));
            watched.watch.during(|| {
                if is_controlled {
                    wiring.shared::<Routes>().add(&from.uri, consumer, entry, starts, wiring)
                } else {
                    consumer.wire(Inlet::new(entry, wiring).for_consumer_of(index), wiring)
                }
            })?;
            if starts && route.role.is_announced() {
                started_lines.push(format!("{} ({})", route.id, from.uri));
            }
        }
        Ok(Engine { machine, main, started_lines, consumer_watches })
    }

    /// The application's context, lifecycle and shared resources.
    pub fn wiring(&self) -> &Wiring {
        &self.machine.wiring
    }

    /// Binds ports, announces each route, and lets the consumers go.
    pub async fn start(&self) -> Result<(), Fault> {
        let Wiring { context, lifecycle, .. } = self.wiring();
        self.wiring().prepare().await?;
        let log = |message: std::fmt::Arguments| context.log(Level::Info, "arriero", message);
        log(format_args!("Routes startup (total:{})", self.started_lines.len()));
        for line in &self.started_lines {
            log(format_args!("    Started {line}"));
        }
        log(format_args!("{} started in {}ms", context.name, context.clock.elapsed().as_millis()));
        lifecycle.stop_after(self.main.max_messages.try_into().unwrap_or(0));
        lifecycle.started.cancel();
        Ok(())
    }

    /// [`Engine::start`] for a caller that may give up. The preparations run on a task of their
    /// own, so this can be dropped even while one of them blocks its thread.
    pub async fn start_cancellable(&self) -> Result<(), Fault> {
        let wiring = self.wiring().with_lifecycle(self.wiring().lifecycle.clone());
        let preparing = tokio::spawn(async move { wiring.prepare().await });
        let prepared = AbortOnDropHandle::new(preparing).await;
        prepared.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))?;
        self.start().await
    }

    /// How long a shutdown waits for the work in flight.
    pub fn shutdown_timeout(&self) -> Duration {
        Duration::from_secs(self.main.shutdown_seconds.into())
    }

    /// An empty exchange to fill and [send](Engine::send).
    pub fn exchange(&self, pattern: Pattern) -> Exchange {
        Exchange::new(self.wiring().context.clone(), pattern)
    }

    /// Runs the route that consumes from `direct:<name>`. If it fails, the exchange's `fault` says why.
    pub async fn send(&self, name: &str, exchange: &mut Exchange) {
        if self.machine.facts.reads_endpoint_names {
            exchange.properties.set(&TO_ENDPOINT, eco_format!("direct://{name}"));
        }
        match self.machine.direct.get(name) {
            Some(&route) => self.inlet(route).process(exchange).await,
            None => exchange.fault = Some(direct::no_consumer(name)),
        }
    }

    /// The way into one of the program's routes, by its index, whatever it consumes from.
    pub fn inlet(&self, route: u32) -> Inlet {
        let watched = &self.consumer_watches[route as usize];
        let entry = watched.around(Arc::new(Entry::new(&self.machine, route)));
        watched.watch.during(|| Inlet::new(entry, self.wiring()))
    }

    /// Waits until one of the limits `camel.main.durationMax…` is reached, which may be never.
    pub async fn limit_reached(&self) {
        let lifecycle = &self.wiring().lifecycle;
        let seconds = |limit: i32| u64::try_from(limit).ok().filter(|&limit| limit > 0);
        let elapsed = async {
            tokio::time::sleep(Duration::from_secs(seconds(self.main.max_seconds)?)).await;
            Some(())
        };
        let idle = async {
            let limit = seconds(self.main.max_idle_seconds)?;
            let mut quiet = 0;
            while quiet < limit {
                let before = lifecycle.finished();
                tokio::time::sleep(Duration::from_secs(1)).await;
                quiet = if lifecycle.in_flight() == 0 && lifecycle.finished() == before {
                    quiet + 1
                } else {
                    0
                };
            }
            Some(())
        };
        tokio::select! {
            Some(()) = elapsed => {}
            Some(()) = idle => {}
            () = lifecycle.stopping.cancelled() => {}
        }
    }

    /// Stops taking input, and finishes what is in flight or queued. Returns false if the
    /// shutdown timeout cut some of it off; each such exchange is logged.
    pub async fn stop(self) -> bool {
        let Wiring { context, lifecycle, .. } = self.wiring();
        lifecycle.stopping.cancel();
        let waiting = lifecycle.in_flight();
        let limit = self.main.shutdown_seconds;
        if waiting > 0 {
            context.log(
                Level::Info,
                "arriero",
                format_args!("Waiting up to {limit}s for the work in flight"),
            );
        }
        let limit = Duration::from_secs(limit.into());
        let drained = tokio::time::timeout(limit, lifecycle.drained(limit / 2)).await.is_ok();
        if let Some(telemetry) = self.wiring().find::<telemetry::Telemetry>() {
            tokio::time::timeout(LAST_EXPORT_TIMEOUT, telemetry.flush()).await.ok();
        }
        lifecycle.halt().await;
        self.wiring().clear();
        context.log(Level::Info, "arriero", format_args!("{} stopped", context.name));
        drained
    }
}

/// The variable that `camel.variable.x`, `.global.x`, `.route.id.x` or `.group.id.x` sets.
fn preset_name(key: &str) -> Name {
    Name::new(match key.split_once('.') {
        Some(("route" | "group", _)) => key.replacen('.', ":", 2),
        _ => format!("global:{}", key.strip_prefix("global.").unwrap_or(key)),
    })
}

/// The value of `camel.variable.x`, which Camel types by its looks.
fn preset(text: &str) -> Value {
    let number = text.parse().ok().map(Value::integer);
    number.or_else(|| text.parse::<bool>().ok().map(Value::from)).unwrap_or_else(|| text.into())
}
