//! One application after another behind one port, with no message lost between them.
//!
//! New routes take requests at once, while the old ones finish what they hold. Consumers that
//! fetch their own input wait for that, or they would fetch what is still being worked on.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use arriero_core::endpoint::{ConsumerConfig, Inlet, Retained, Wiring};
use arriero_core::exchange::{Exchange, Level, Log};
use arriero_core::value::Fault;
use arriero_engine::{Engine, Environment};
use arriero_http::Port;
use arriero_model::check::Program;
use parking_lot::Mutex;
use tokio::task::JoinSet;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

const LOGGER: &str = "reload";

/// The running application, and those before it that still have work.
pub(super) struct Reloader {
    port: Arc<Port>,
    retained: Arc<Retained>,
    current: Option<Generation>,
    /// Each ends with whether nothing was cut off.
    retiring: JoinSet<bool>,
    /// From here on, the shutdown timeout runs for those too.
    quitting: CancellationToken,
}

struct Generation {
    engine: Engine,
    log: Arc<ReloadLog>,
    postponed: Vec<Arc<Postponed>>,
}

impl Reloader {
    /// Nothing runs yet. `seed` is a random number.
    pub(super) fn new(seed: u64) -> Reloader {
        Reloader {
            port: Port::new(seed),
            retained: Arc::default(),
            current: None,
            retiring: JoinSet::new(),
            quitting: CancellationToken::new(),
        }
    }

    /// Whether any program has been loaded.
    pub(super) fn is_running(&self) -> bool {
        self.current.is_some()
    }

    /// Puts `program` in the place of the one that runs. If that fails, nothing has changed.
    pub(super) async fn load(
        &mut self,
        mut program: Program,
        environment: Environment,
    ) -> Result<(), Fault> {
        let postponed = if self.is_running() { postpone(&mut program) } else { vec![] };
        let server = self.port.server();
        let log = environment.log;
        let prepare = environment.prepare;
        let provided = server.clone();
        let log = Arc::new(ReloadLog { inner: log, hides_lifecycle: self.is_running().into() });
        let retained = self.retained.clone();
        let prepare = Box::new(move |wiring: &Wiring| {
            wiring.provide(retained);
            wiring.provide(provided);
            prepare(wiring);
        });
        let engine =
            Engine::new(&program, Environment { log: log.clone(), prepare, ..environment })?;
        if let Some(old) = &self.current {
            inherit_variables(&old.engine, &engine);
        }
        if let Err(fault) = engine.start_cancellable().await {
            log.hides_lifecycle.store(true, Relaxed);
            engine.stop().await;
            return Err(fault);
        }
        log.hides_lifecycle.store(false, Relaxed);
        self.port.switch_to(&server);
        if let Some(old) = self.current.replace(Generation { engine, log, postponed }) {
            old.log.hides_lifecycle.store(true, Relaxed);
            let lifecycle = old.engine.wiring().lifecycle.clone();
            let quitting = self.quitting.clone();
            lifecycle.stopping.cancel();
            let limit = old.engine.shutdown_timeout() / 2;
            self.retiring.spawn(async move {
                quitting.run_until_cancelled(lifecycle.drained(limit)).await;
                old.engine.stop().await
            });
        }
        Ok(())
    }

    /// Starts the consumers that had to wait, and then waits for a `camel.main.durationMax…`
    /// limit, which may be never. It may be dropped and called again.
    pub(super) async fn run(&mut self) {
        let Some(Generation { engine, postponed, .. }) = &mut self.current else {
            return std::future::pending().await;
        };
        let wiring = engine.wiring();
        let limit = engine.shutdown_timeout().as_secs();
        let log = |level, line: fmt::Arguments| wiring.context.log(level, LOGGER, line);
        let resume = async {
            let mut retired = async |limit| {
                let all = async { while self.retiring.join_next().await.is_some() {} };
                timeout(Duration::from_secs(limit), all).await.is_ok()
            };
            if !retired(1).await && !postponed.is_empty() {
                log(
                    Level::Info,
                    format_args!("Timers and pollers wait for the earlier routes to finish"),
                );
                if !retired(limit).await {
                    log(
                        Level::Warn,
                        format_args!(
                            "The earlier routes are still busy after {limit}s; timers and pollers start beside them"
                        ),
                    );
                }
            }
            for consumer in postponed.drain(..) {
                if let Err(fault) = consumer.release(wiring) {
                    log(
                        Level::Error,
                        format_args!("Route {} did not start: {fault}", consumer.route),
                    );
                }
            }
            if let Err(fault) = wiring.prepare().await {
                log(Level::Error, format_args!("A route did not start: {fault}"));
            }
            std::future::pending().await
        };
        tokio::select! {
            () = resume => {}
            () = engine.limit_reached() => {}
        }
    }

    /// Stops them all, as [`Engine::stop`] does one.
    pub(super) async fn stop(self) -> bool {
        let Reloader { port, current, retiring, quitting, .. } = self;
        port.lifecycle.stopping.cancel();
        quitting.cancel();
        let last = async { Some(current?.engine.stop().await) };
        let (last, earlier) = tokio::join!(last, retiring.join_all());
        // The last replies are still on their way out.
        timeout(Duration::from_secs(1), port.lifecycle.idle()).await.ok();
        port.lifecycle.halt().await;
        earlier.into_iter().chain(last).all(|is_whole| is_whole)
    }
}

/// Global variables outlive a reload, as in Camel, unless a property presets them.
fn inherit_variables(old: &Engine, new: &Engine) {
    let mut variables = new.wiring().context.variables.lock();
    let presets = std::mem::replace(&mut *variables, old.wiring().context.variables.lock().clone());
    for (name, value) in presets.iter() {
        variables.set(name, value.clone());
    }
}

/// A consumer that keeps its inlet until the real one may have it.
struct Postponed {
    route: String,
    real: Arc<dyn ConsumerConfig>,
    inlet: Mutex<Option<Inlet>>,
    is_released: AtomicBool,
}

fn postpone(program: &mut Program) -> Vec<Arc<Postponed>> {
    let consumers = program.routes.iter_mut().filter_map(|route| {
        let from =
            route.from.as_mut().filter(|from| program.config.traits(&from.uri).fetches_input)?;
        let route = route.id.to_string();
        let real = from.config.take()?;
        let postponed =
            Arc::new(Postponed { route, real, inlet: Mutex::default(), is_released: false.into() });
        from.config = Some(postponed.clone());
        Some(postponed)
    });
    consumers.collect()
}

impl Postponed {
    fn release(&self, wiring: &Wiring) -> Result<(), Fault> {
        self.is_released.store(true, Relaxed);
        let Some(inlet) = self.inlet.lock().take() else { return Ok(()) };
        // Under `controlbus`, the consumer has a lifecycle of its own.
        let wiring = wiring.with_lifecycle(inlet.lifecycle.clone());
        self.real.clone().wire(inlet, &wiring)
    }
}

/// A route that is started later on wires its consumer then.
impl ConsumerConfig for Postponed {
    fn wire(self: Arc<Self>, inlet: Inlet, wiring: &Wiring) -> Result<(), Fault> {
        *self.inlet.lock() = Some(inlet);
        if self.is_released.load(Relaxed) { self.release(wiring) } else { Ok(()) }
    }
}

impl fmt::Debug for Postponed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.real.fmt(formatter)
    }
}

/// A log that can leave out the engine's own "started" and "stopped" lines during a reload.
struct ReloadLog {
    inner: Arc<dyn Log>,
    hides_lifecycle: AtomicBool,
}

impl Log for ReloadLog {
    fn is_enabled(&self, level: Level) -> bool {
        self.inner.is_enabled(level)
    }

    fn write(&self, level: Level, logger: &str, message: fmt::Arguments) {
        if !(level == Level::Info && logger == "arriero" && self.hides_lifecycle.load(Relaxed)) {
            self.inner.write(level, logger, message);
        }
    }

    fn write_about(&self, about: &Exchange, level: Level, logger: &str, message: fmt::Arguments) {
        self.inner.write_about(about, level, logger, message);
    }
}
