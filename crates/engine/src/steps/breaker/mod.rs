//! `circuitBreaker`.

mod circuit;

use std::sync::Arc;

use arriero_core::difference;
use arriero_core::endpoint::BoxFuture;
use arriero_core::exchange::{Exchange, Name, names};
use arriero_core::value::Fault;
use arriero_core::{class, fault};
use arriero_model::steps::BreakerPolicy;
use arriero_model::{Step, steps};
use arriero_syntax::source::Span;
use circuit::Circuit;
use ecow::EcoString;
use parking_lot::Mutex;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::timeout;

use super::copies;
use super::flow::wrapped;
use crate::Event;
use crate::code::{Block, Op, Scope};
use crate::lower::Lowering;
use crate::machine::Machine;
use crate::recovery::origin;

static STATE: Name = Name::known("CamelCircuitBreakerState");
static SUCCESSFUL: Name = Name::known("CamelCircuitBreakerSuccessfulExecution");
static FROM_FALLBACK: Name = Name::known("CamelCircuitBreakerResponseFromFallback");
static SHORT_CIRCUITED: Name = Name::known("CamelCircuitBreakerResponseShortCircuited");
static TIMED_OUT: Name = Name::known("CamelCircuitBreakerResponseTimedOut");
static REJECTED: Name = Name::known("CamelCircuitBreakerResponseRejected");
static IGNORED: Name = Name::known("CamelCircuitBreakerResponseIgnored");

struct Breaker {
    name: EcoString,
    policy: BreakerPolicy,
    circuit: Mutex<Circuit>,
    bulkhead: Option<Semaphore>,
    block: Arc<Block>,
    fallback: Option<(Span, Block)>,
}

pub(crate) fn breaker(
    step: &Step,
    model: &steps::Breaker,
    lowering: Lowering,
) -> Result<Op, Fault> {
    let options = &model.policy.options;
    let id = step.id.as_ref().map(|id| id.value().clone());
    let fallback = model
        .fallback
        .as_ref()
        .map(|(span, steps)| lowering.block(steps).map(|block| (*span, block)));
    Ok(Op::Scope(Box::new(Breaker {
        name: id.unwrap_or_else(|| lowering.place(step.name.span())),
        policy: model.policy.clone(),
        circuit: Mutex::new(Circuit::new(options.clone())),
        bulkhead: options.has_bulkhead.then(|| Semaphore::new(options.bulkhead_size as usize)),
        block: Arc::new(lowering.block(&model.steps)?),
        fallback: fallback.transpose()?,
    })))
}

/// How a call ended.
enum CallResult {
    Succeeded,
    /// It threw an exception that `recordException` does not list, which counts as a success.
    NotRecorded,
    /// It threw an exception that `ignoreException` lists, which is not counted.
    Ignored,
    Failed(Fault),
    NotPermitted(Fault),
}

/// Gives back the permit of a call that is never recorded, so that no circuit stays half open.
struct PermitGuard<'a>(&'a Mutex<Circuit>);

impl Drop for PermitGuard<'_> {
    fn drop(&mut self) {
        self.0.lock().forget();
    }
}

impl Breaker {
    /// Makes the call if the circuit permits it, and tells the circuit how it went.
    async fn attempt(&self, machine: &Machine, exchange: &mut Exchange) -> CallResult {
        let clock = exchange.context.clock;
        let began = clock.elapsed();
        if !self.circuit.lock().permit(began) {
            return CallResult::NotPermitted(fault!(
                "io.github.resilience4j.circuitbreaker.CallNotPermittedException",
                "CircuitBreaker '{}' is {} and does not permit further calls",
                self.name,
                self.circuit.lock().state(began)
            ));
        }
        let permit = PermitGuard(&self.circuit);
        let BreakerPolicy { recorded, ignored, .. } = &self.policy;
        let outcome = match self.call(machine, exchange).await {
            Ok(()) => CallResult::Succeeded,
            Err(fault) if fault.is_among(ignored) => return CallResult::Ignored,
            Err(fault) if recorded.is_empty() || fault.is_among(recorded) => {
                CallResult::Failed(fault)
            }
            Err(_) => CallResult::NotRecorded,
        };
        std::mem::forget(permit);
        let mut circuit = self.circuit.lock();
        circuit.record(matches!(outcome, CallResult::Failed(_)), began, clock.elapsed());
        outcome
    }

    /// Runs the steps on a copy, whose changes the exchange takes only if they succeed.
    async fn call(&self, machine: &Machine, exchange: &mut Exchange) -> Result<(), Fault> {
        let _place = self.enter_bulkhead().await?;
        let mut copy = exchange.correlated_fork();
        copies::begin(&mut copy);
        if self.policy.options.has_timeout {
            copy = self.run_in_time(machine, copy).await?;
        } else {
            machine.run(&self.block, &mut copy).await;
            copies::end(&mut copy).await;
        }
        if let Some(fault) = copy.fault {
            exchange.progress.inherit_failure(&copy.progress);
            return Err(fault);
        }
        exchange.take_result(copy);
        Ok(())
    }

    async fn enter_bulkhead(&self) -> Result<Option<SemaphorePermit<'_>>, Fault> {
        let Some(bulkhead) = &self.bulkhead else { return Ok(None) };
        let place = match self.policy.options.bulkhead_wait.limit() {
            Some(wait) => timeout(wait, bulkhead.acquire()).await.ok().and_then(Result::ok),
            None => bulkhead.try_acquire().ok(),
        };
        place.map(Some).ok_or_else(|| {
            fault!(
                "io.github.resilience4j.bulkhead.BulkheadFullException",
                "Bulkhead '{}' is full and does not permit further calls",
                self.name
            )
        })
    }

    async fn run_in_time(&self, machine: &Machine, mut copy: Exchange) -> Result<Exchange, Fault> {
        let ended = async move {
            // A copy that outlived its timeout would outlive its transaction too, so it is cut off.
            if copy.work.transaction.is_some() {
                copy.work.is_on_other_thread = true;
                machine.run(&self.block, &mut copy).await;
                copies::end(&mut copy).await;
                return Ok(copy);
            }
            let block = self.block.clone();
            let spawn_copy = copies::spawn_copy(machine, copy, async move |machine, mut copy| {
                machine.run(&block, &mut copy).await;
                copies::end(&mut copy).await;
                copy
            });
            spawn_copy.await
        };
        timeout(self.policy.options.timeout.duration(), ended).await.map_err(|_| {
            fault!(
                "java.util.concurrent.TimeoutException",
                "TimeLimiter '{}' recorded a timeout exception.",
                self.name
            )
        })?
    }

    /// Marks the exchange as Camel does, and runs the fallback if it is due.
    async fn conclude(
        &self,
        outcome: CallResult,
        machine: &Machine,
        exchange: &mut Exchange,
    ) -> Result<(), Fault> {
        let properties = &mut exchange.properties;
        properties.set(&STATE, self.circuit.lock().state(exchange.context.clock.elapsed()));
        properties
            .set(&SUCCESSFUL, matches!(outcome, CallResult::Succeeded | CallResult::NotRecorded));
        properties.set(&FROM_FALLBACK, false);
        if !matches!(outcome, CallResult::Succeeded) {
            properties.set(&SHORT_CIRCUITED, false);
        }
        let (fault, fails) = match outcome {
            CallResult::Succeeded | CallResult::NotRecorded => return Ok(()),
            CallResult::Ignored => {
                properties.set(&IGNORED, true);
                return Ok(());
            }
            CallResult::Failed(fault) => (fault, true),
            CallResult::NotPermitted(fault) => {
                difference::BREAKER_OPEN
                    .announce_if(|| self.fallback.is_none() && !self.policy.says_if_open_fails);
                (fault, self.policy.options.fails_when_open)
            }
        };
        let Some((span, fallback)) = &self.fallback else {
            if fault.class() == class!("java.util.concurrent.TimeoutException") {
                properties.set(&TIMED_OUT, true);
                return Err(fault);
            }
            properties.set(&SHORT_CIRCUITED, true);
            properties.set(&REJECTED, true);
            let is_unchecked = fault.class().is_a(class!("java.lang.RuntimeException"));
            let fault = if is_unchecked { fault } else { wrapped(fault) };
            return if fails { Err(fault) } else { Ok(()) };
        };
        properties.set(&FROM_FALLBACK, true);
        properties.set(&SHORT_CIRCUITED, true);
        properties.set(&names::EXCEPTION_CAUGHT, fault);
        origin::note_first_endpoint(exchange);
        exchange.progress.allow_redeliveries();
        machine.observe(Event::Branch(*span), exchange);
        machine.run(fallback, exchange).await;
        Ok(())
    }
}

impl Scope for Breaker {
    fn run<'a>(
        &'a self,
        machine: &'a Machine,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            exchange.progress.enter_try();
            let outcome = self.attempt(machine, exchange).await;
            let result = self.conclude(outcome, machine, exchange).await;
            exchange.progress.leave_try();
            result
        })
    }
}
