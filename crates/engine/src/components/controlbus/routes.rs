//! The routes of an application that controls them. Each run of a consumer has a lifecycle of its
//! own, so it stops just as it does at a shutdown.

use std::sync::Arc;
use std::time::Duration;

use arriero_core::endpoint::{ConsumerConfig, Inlet, Lifecycle, Reach, RouteEntry, Wiring};
use arriero_core::exchange::Level;
use arriero_core::fault;
use arriero_core::options::Uri;
use arriero_core::value::Fault;
use parking_lot::Mutex;

use super::Action;

/// How long a stop waits for the route's exchanges, as in Camel. They are never cut off.
const STOP_TIMEOUT: Duration = Duration::from_secs(45);

/// Every route, in the order of [`Context::routes`](arriero_core::exchange::Context::routes).
#[derive(Default)]
pub struct Routes(Mutex<Vec<Arc<Route>>>);

pub(super) struct Route {
    index: u32,
    from: Uri,
    consumer: Arc<dyn ConsumerConfig>,
    entry: Arc<dyn RouteEntry>,
    wiring: Wiring,
    /// The latest run, if there has been one, and its status.
    run: Mutex<(Option<Arc<Lifecycle>>, &'static str)>,
    /// Held while an action is being carried out.
    action_lock: tokio::sync::Mutex<()>,
}

impl Routes {
    /// Adds the next route, and wires its consumer if it `starts` with the application.
    pub fn add(
        &self,
        from: &Uri,
        consumer: Arc<dyn ConsumerConfig>,
        entry: Arc<dyn RouteEntry>,
        starts: bool,
        wiring: &Wiring,
    ) -> Result<(), Fault> {
        let wiring = wiring.with_lifecycle(wiring.lifecycle.clone());
        let run = Mutex::new((None, "Stopped"));
        let index = self.0.lock().len() as u32;
        let route = Route {
            index,
            from: from.clone(),
            consumer,
            entry,
            wiring,
            run,
            action_lock: Default::default(),
        };
        if starts {
            route.wire()?;
        }
        self.0.lock().push(Arc::new(route));
        Ok(())
    }

    /// `Started`, `Stopped` or `Suspended`.
    pub(crate) fn status(&self, index: usize) -> Option<&'static str> {
        Some(self.get(index)?.status())
    }

    pub(super) fn get(&self, index: usize) -> Option<Arc<Route>> {
        self.0.lock().get(index).cloned()
    }
}

impl Route {
    pub(super) fn status(&self) -> &'static str {
        self.run.lock().1
    }

    /// Carries out an action: a stop takes effect at once, and the rest perhaps on another task.
    pub(super) async fn execute(
        self: Arc<Self>,
        action: Action,
        pause: Duration,
        waits: bool,
    ) -> Result<(), Fault> {
        let scheme = self.wiring.context.config.scheme_of(&self.from);
        let traits = self.wiring.context.config.traits(&self.from);
        let is_barred = traits.reach == Reach::Remote && !self.wiring.context.permissions.network;
        if !traits.fetches_input || is_barred {
            return Err(fault!(
                "java.lang.UnsupportedOperationException",
                "arriero cannot {action} a route from {scheme} here"
            ));
        }
        if let (Some(run), status) = &mut *self.run.lock()
            && !matches!(action, Action::Start | Action::Resume)
        {
            run.stopping.cancel();
            *status = if action == Action::Suspend && *status != "Stopped" {
                "Suspended"
            } else {
                "Stopped"
            };
        }
        if waits {
            return self.finish_action(action, pause).await;
        }
        self.wiring.lifecycle.clone().spawn(async move {
            if let Err(fault) = self.finish_action(action, pause).await {
                let line = format_args!("Cannot {action} the route from {}: {fault}", self.from);
                self.wiring.context.log(Level::Error, "controlbus", line);
            }
        });
        Ok(())
    }

    async fn finish_action(&self, action: Action, pause: Duration) -> Result<(), Fault> {
        let _lock = self.action_lock.lock().await;
        let (run, status) = self.run.lock().clone();
        if status == "Started" {
            return Ok(());
        }
        if let Some(run) = run {
            tokio::time::timeout(STOP_TIMEOUT, run.ended()).await.ok();
        }
        let stopping = &self.wiring.lifecycle.stopping;
        match action {
            Action::Restart => {
                stopping.run_until_cancelled(tokio::time::sleep(pause)).await;
            }
            Action::Start | Action::Resume => {}
            _ => return Ok(()),
        }
        if stopping.is_cancelled() {
            return Ok(());
        }
        self.wire()?;
        self.wiring.prepare().await.inspect_err(|_| self.run.lock().1 = "Stopped")
    }

    fn wire(&self) -> Result<(), Fault> {
        let run = if self.wiring.context.config.traits(&self.from).fetches_input {
            Arc::new(self.wiring.lifecycle.child())
        } else {
            self.wiring.lifecycle.clone()
        };
        let wiring = self.wiring.with_lifecycle(run.clone());
        // Held meanwhile, since the first message may already ask for a stop.
        let mut latest = self.run.lock();
        let inlet = Inlet::new(self.entry.clone(), &wiring).for_consumer_of(self.index);
        self.consumer.clone().wire(inlet, &wiring)?;
        *latest = (Some(run), "Started");
        Ok(())
    }
}
