//! One saga, from its first route to the last of its completions or compensations.

use std::any::Any;
use std::sync::{Arc, OnceLock, Weak};

use arriero_core::difference::{self, Watch};
use arriero_core::endpoint::{BoxFuture, Holder, Release, Wiring};
use arriero_core::exchange::{Exchange, Level, Name, Pattern};
use arriero_core::fault;
use arriero_core::options::Millis;
use arriero_core::value::{Fault, Value};
use arriero_model::saga_service::SagaService;
use ecow::EcoString;
use parking_lot::Mutex;
use tokio::sync::oneshot;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::mark;
use crate::code::Block;
use crate::components::saga::{Coordinator, Sagas, Verdict};
use crate::machine::Machine;
use crate::steps::copies;
use crate::steps::holding::inlet_to;

/// Where the wiring keeps the one [`Registry`].
#[derive(Default)]
struct Slot(OnceLock<Arc<Registry>>);

/// The application's sagas. A shutdown compensates those that are still open.
pub(super) struct Registry {
    pub sagas: Arc<Sagas>,
}

/// A route that has run in a saga.
pub(super) struct Participant {
    pub compensation: Option<Arc<Block>>,
    pub completion: Option<Arc<Block>>,
    pub headers: Vec<(Name, Value)>,
    pub route: u32,
}

pub(super) struct OpenSaga {
    pub id: EcoString,
    service: Arc<SagaService>,
    sagas: Weak<Sagas>,
    machine: Weak<Machine>,
    /// Its participants while it runs, and then how it ends.
    state: Mutex<Result<Vec<Participant>, Verdict>>,
    is_decided: CancellationToken,
    /// The watch of the step that began it.
    watch: Watch,
}

impl Registry {
    pub(super) fn of(wiring: &Wiring) -> Arc<Registry> {
        let make = || {
            let registry = Arc::new(Registry { sagas: wiring.shared() });
            wiring.lifecycle.holders.add(Arc::downgrade(&registry) as Weak<Registry>);
            registry
        };
        wiring.shared::<Slot>().0.get_or_init(make).clone()
    }

    pub(super) fn begin(
        &self,
        service: Arc<SagaService>,
        machine: &Machine,
        exchange: &Exchange,
    ) -> Result<Arc<OpenSaga>, Fault> {
        let mut open = self.sagas.0.lock();
        let limit = exchange.context.config.limits.held_messages;
        if open.len() >= limit.most {
            return Err(fault!(
                "java.lang.IllegalStateException",
                "One more open saga is over {limit}"
            ));
        }
        let saga = Arc::new(OpenSaga {
            id: exchange.context.new_id(),
            service,
            sagas: Arc::downgrade(&self.sagas),
            machine: machine.this.clone(),
            state: Mutex::new(Ok(vec![])),
            is_decided: CancellationToken::new(),
            watch: Watch::current(),
        });
        open.insert(saga.id.clone(), saga.clone());
        Ok(saga)
    }
}

impl Holder for Registry {
    fn release(&self, reason: Release) -> bool {
        let all: Vec<_> = self.sagas.0.lock().values().cloned().collect();
        let own = all
            .into_iter()
            .filter_map(|saga| (saga as Arc<dyn Any + Send + Sync>).downcast::<OpenSaga>().ok());
        let running: Vec<_> =
            own.filter(|saga| reason == Release::Stop && saga.state.lock().is_ok()).collect();
        for saga in &running {
            saga.watch.announce(&difference::HELD_AT_STOP);
            drop(saga.clone().end(Verdict::Compensate));
        }
        !running.is_empty()
    }

    fn is_empty(&self) -> bool {
        self.sagas.0.lock().is_empty()
    }
}

impl OpenSaga {
    /// Adds a route, and has the saga compensated if it is still running after `timeout`.
    pub(super) fn enlist(
        self: &Arc<Self>,
        route: Participant,
        timeout: Option<Millis>,
    ) -> Result<(), Fault> {
        self.state.lock().as_mut().map_err(|verdict| too_late("join", *verdict))?.push(route);
        if let Some((timeout, machine)) = timeout.zip(self.machine.upgrade()) {
            let saga = self.clone();
            machine.wiring.lifecycle.spawn(async move {
                if saga.is_decided.run_until_cancelled(sleep(timeout.duration())).await.is_some() {
                    drop(saga.end(Verdict::Compensate));
                }
            });
        }
        Ok(())
    }

    /// Makes the call of each participant, last first, and says whether they all succeeded.
    async fn call_all(&self, all: Vec<Participant>, verdict: Verdict, machine: &Machine) -> bool {
        let mut all_succeeded = true;
        for Participant { compensation, completion, headers, route } in all.into_iter().rev() {
            let call = if verdict == Verdict::Complete { completion } else { compensation };
            let Some(inlet) = call.map(|call| inlet_to(call, route, machine)) else { continue };
            for attempt in 1.. {
                let mut exchange = inlet.exchange(Pattern::InOnly);
                exchange.progress.first_route = route;
                mark(Some(self), &mut exchange);
                for (name, it) in &headers {
                    exchange.message.headers.set(name, it.clone());
                }
                inlet.process(&mut exchange).await;
                if exchange.fault.is_none() || attempt >= self.service.attempts {
                    all_succeeded &= exchange.fault.is_none();
                    break;
                }
                sleep(self.service.delay.duration()).await;
            }
        }
        all_succeeded
    }
}

impl Coordinator for OpenSaga {
    fn end(self: Arc<Self>, verdict: Verdict) -> BoxFuture<'static, Result<(), Fault>> {
        let mut state = self.state.lock();
        let all = match &mut *state {
            Ok(all) => std::mem::take(all),
            &mut Err(earlier) => {
                let outcome =
                    if earlier == verdict { Ok(()) } else { Err(too_late(verdict, earlier)) };
                return Box::pin(std::future::ready(outcome));
            }
        };
        *state = Err(verdict);
        drop(state);
        self.is_decided.cancel();
        let (done, ended) = oneshot::channel();
        let failure = fault!(
            "org.apache.camel.RuntimeCamelException",
            "Unable to {verdict} all required steps of the saga {}",
            self.id
        );
        let line = failure.to_string();
        let failure =
            fault!("java.util.concurrent.CompletionException", "{line}").caused_by(failure);
        if let Some(machine) = self.machine.upgrade() {
            copies::spawn(&machine, async move |machine| {
                let all_succeeded = self.call_all(all, verdict, &machine).await;
                if !all_succeeded {
                    machine.wiring.context.log(Level::Error, "saga", format_args!("{line}"));
                }
                if let Some(sagas) = self.sagas.upgrade() {
                    sagas.0.lock().remove(&self.id);
                }
                done.send(all_succeeded).ok();
            });
        }
        Box::pin(async move { if ended.await == Ok(true) { Ok(()) } else { Err(failure) } })
    }
}

fn too_late(action: impl std::fmt::Display, verdict: Verdict) -> Fault {
    fault!("java.lang.IllegalStateException", "Cannot {action} the saga: it was told to {verdict}")
}
