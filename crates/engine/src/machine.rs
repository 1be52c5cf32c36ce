//! The interpreter.
//!
//! [`Machine::advance`] is the synchronous fast path: a plain loop that runs instructions, and the
//! routes that they call, with no future and no allocation. When an instruction has to wait, it
//! returns a [`Suspension`], and the async [`Machine::resume`] runs that one instruction.

use std::collections::HashMap;
use std::future::poll_fn;
use std::sync::{Arc, Weak};

use arriero_core::difference::{self, Announcement, Watch};
use arriero_core::endpoint::{BoxFuture, Wiring};
use arriero_core::exchange::{Exchange, Message};
use arriero_core::fault;
use arriero_core::options::Facts;
use arriero_core::value::Fault;
use ecow::EcoString;

use super::code::{Arm, Guard, Instruction, Op, RouteCode};
use super::recovery::Attempts;
use super::{Event, Observer, Stubs, stored};

/// From this many `direct` calls deep, the stack is extended as needed, so that the limit on depth
/// holds on a thread of any size.
const GROW_STACK_FROM_DEPTH: u32 = 4;
/// The stack that one step may need.
const RED_ZONE: usize = 1 << 20;

/// A lowered program.
pub(crate) struct Machine {
    /// The machine's own `Arc`, which [`Machine::share`] sets.
    pub this: Weak<Machine>,
    pub routes: Vec<RouteCode>,
    /// The route that consumes from each `direct` name.
    pub direct: HashMap<EcoString, u32>,
    pub wiring: Wiring,
    pub stubs: Option<Stubs>,
    pub observer: Option<Arc<dyn Observer>>,
    pub watch: Watch,
    /// See [`Program::step_differences`](arriero_model::check::Program::step_differences).
    pub step_differences: Vec<Announcement>,
    pub max_depth: u32,
    /// Whether any error handler wants the message as it arrived.
    pub keeps_original: bool,
    /// `camel.main.useBreadcrumb`.
    pub leaves_breadcrumb: bool,
    pub facts: Facts,
}

/// The instruction at which a block has to leave the synchronous path, and why.
pub(crate) struct Suspension {
    at: usize,
    reason: Reason,
}

impl Suspension {
    /// As if the first instruction had failed.
    pub(crate) const FAILED_AT_START: Suspension = Suspension { at: 0, reason: Reason::Failed };
}

enum Reason {
    /// The instruction has not run.
    Waits,
    /// The instruction failed, and the failure goes to the error handler.
    Failed,
    /// The instruction called a route, which was suspended.
    Called { caller: u32, callee: Box<Suspension> },
}

impl Machine {
    /// Puts the machine in an `Arc` that it can hand to its own tasks.
    pub(crate) fn share(self) -> Arc<Machine> {
        Arc::new_cyclic(|this| Machine { this: this.clone(), ..self })
    }

    /// A handle for a task that may outlast the step that starts it.
    pub(crate) fn shared(&self) -> Arc<Machine> {
        self.this.upgrade().expect("only a shared machine runs")
    }

    /// Runs a block to its end, or until the exchange fails or stops.
    #[inline]
    pub(crate) async fn run(&self, block: &[Instruction], exchange: &mut Exchange) {
        if let Some(suspension) = self.advance(block, 0, exchange) {
            self.resume(block, suspension, exchange).await;
        }
    }

    /// Runs a route on behalf of the one that the exchange is in.
    pub(crate) async fn call(&self, route: u32, exchange: &mut Exchange) -> Result<(), Fault> {
        let caller = self.enter(route, exchange)?;
        self.run(&self.routes[route as usize].block, exchange).await;
        self.leave(caller, exchange);
        Ok(())
    }

    /// Begins the unit of work of an exchange that is new to the routes.
    #[inline]
    pub(crate) fn begin_work(&self, exchange: &mut Exchange) {
        self.keep_original(exchange);
        if self.facts.has_completion_hooks {
            exchange.work.hooks.get_or_insert_default();
        }
    }

    /// Makes the present message the one that `useOriginalMessage` goes back to.
    #[inline]
    pub(crate) fn keep_original(&self, exchange: &mut Exchange) {
        if self.keeps_original {
            exchange.work.original = Some(Arc::new(exchange.message.clone()));
        }
    }

    /// Tells the observer, if there is one.
    #[inline]
    pub(crate) fn observe(&self, event: Event, exchange: &mut Exchange) {
        if let Some(observer) = &self.observer {
            difference::unwatched(|| observer.observe(event, exchange));
        }
    }

    /// Runs a block from instruction `at` for as long as nothing has to wait.
    pub(crate) fn advance(
        &self,
        block: &[Instruction],
        mut at: usize,
        exchange: &mut Exchange,
    ) -> Option<Suspension> {
        while let Some(instruction) = block.get(at) {
            if !exchange.can_continue() {
                break;
            }
            let next = match self.try_inline(instruction, at, instruction.guard, exchange) {
                Ok(next) => next,
                Err(reason) => return Some(Suspension { at, reason }),
            };
            if needs_recovery(instruction, exchange) {
                return Some(Suspension { at, reason: Reason::Failed });
            }
            at = next;
        }
        None
    }

    /// Goes on from a suspension to the end of the block.
    pub(crate) fn resume<'a>(
        &'a self,
        block: &'a [Instruction],
        suspension: Suspension,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, ()> {
        // Steps inside steps go deep too, with no call between them. A stack of unknown size may
        // be nearly full.
        let is_deep = exchange.progress.depth >= GROW_STACK_FROM_DEPTH
            || stacker::remaining_stack().is_none_or(|left| left < RED_ZONE);
        let mut rest = Box::pin(async move {
            let mut suspension = Some(suspension);
            while let Some(Suspension { at, reason }) = suspension {
                let instruction = &block[at];
                // Work that has already failed has left the message alone, so this is never late.
                let before =
                    (instruction.guard == Guard::Retries).then(|| exchange.message.clone());
                let mut next = self.finish(instruction, at, reason, exchange).await;
                if needs_recovery(instruction, exchange) {
                    let watch = self.watch.at(instruction.span);
                    // Boxed before it is named, or every waiting step would carry the room for it.
                    let recovery =
                        Box::pin(watch.around(self.recover(instruction, at, before, exchange)));
                    next = recovery.await;
                }
                suspension = self.advance(block, next, exchange);
            }
        });
        if is_deep {
            Box::pin(poll_fn(move |task| with_stack(|| rest.as_mut().poll(task))))
        } else {
            rest
        }
    }

    /// Gives a failed instruction to the error handler, which may run it again from the message
    /// as it was `before`. Returns the index of the next.
    pub(crate) fn recover<'a>(
        &'a self,
        instruction: &'a Instruction,
        at: usize,
        before: Option<Message>,
        exchange: &'a mut Exchange,
    ) -> impl Future<Output = usize> {
        // An `async fn` would keep room for the message twice, all through the wait.
        let mut attempts = Attempts::new(self, instruction, before, exchange);
        async move {
            let mut next = self.finish(instruction, at, Reason::Failed, exchange).await;
            while needs_recovery(instruction, exchange) && attempts.recover(exchange).await {
                next = self.finish(instruction, at, Reason::Waits, exchange).await;
            }
            next
        }
    }

    /// Runs an instruction that never waits, and returns the index of the next.
    #[inline(always)]
    fn try_inline(
        &self,
        instruction: &Instruction,
        at: usize,
        guard: Guard,
        exchange: &mut Exchange,
    ) -> Result<usize, Reason> {
        let begin = |exchange: &mut Exchange| self.observe(Event::Step(instruction.span), exchange);
        let (outcome, next) = match &instruction.op {
            Op::Jump(target) => return Ok(*target),
            op if instruction.needs_body
                && let Err(fault) = stored::load(exchange) =>
            {
                (Err(fault), if let Op::Choose { end, .. } = op { *end } else { at + 1 })
            }
            // An expression that sets a header and then fails must find the message kept.
            Op::Do(_) | Op::Choose { .. } if guard == Guard::Retries && self.facts.sets_headers => {
                return Err(Reason::Waits);
            }
            Op::Do(processor) => {
                begin(exchange);
                (processor.process(exchange), at + 1)
            }
            Op::Choose { arms, end } => {
                begin(exchange);
                let mut outcome = Ok(());
                for arm in arms {
                    match self.takes(arm, exchange) {
                        Ok(false) => continue,
                        Ok(true) => {
                            self.observe(Event::Branch(arm.span), exchange);
                            return Ok(arm.start);
                        }
                        Err(fault) => outcome = Err(fault),
                    }
                    break;
                }
                (outcome, *end)
            }
            // A call that may be retried has to wait until the message has been kept.
            &Op::Call(route) if guard != Guard::Retries => {
                begin(exchange);
                let entered = self.enter(route, exchange);
                if let Ok(caller) = entered {
                    let block = &self.routes[route as usize].block;
                    let suspension = if exchange.progress.depth >= GROW_STACK_FROM_DEPTH {
                        with_stack(|| self.advance(block, 0, exchange))
                    } else {
                        self.advance(block, 0, exchange)
                    };
                    if let Some(suspension) = suspension {
                        return Err(Reason::Called { caller, callee: Box::new(suspension) });
                    }
                    self.leave(caller, exchange);
                }
                (entered.map(drop), at + 1)
            }
            Op::Call(_) | Op::Send(_) | Op::Scope(_) => return Err(Reason::Waits),
        };
        self.record(instruction, outcome, exchange);
        Ok(next)
    }

    /// Whether the exchange goes into this arm of a `choice` or a `filter`.
    #[inline(always)]
    fn takes(&self, arm: &Arm, exchange: &mut Exchange) -> Result<bool, Fault> {
        let Some(condition) = &arm.condition else { return Ok(true) };
        if self.watch.is_on() {
            return self.watch.at(arm.span).during(|| {
                let holds = condition.matches(exchange);
                exchange.body().note_rewind();
                holds
            });
        }
        condition.matches(exchange)
    }

    /// Takes a suspended instruction to its end, and returns the index of the next.
    async fn finish(
        &self,
        instruction: &Instruction,
        at: usize,
        reason: Reason,
        exchange: &mut Exchange,
    ) -> usize {
        let reason = match reason {
            Reason::Waits => match self.try_inline(instruction, at, Guard::None, exchange) {
                Ok(next) => return next,
                Err(reason) => reason,
            },
            reason => reason,
        };
        if matches!(reason, Reason::Waits) {
            self.observe(Event::Step(instruction.span), exchange);
        }
        let outcome = match (reason, &instruction.op) {
            (Reason::Waits, Op::Send(producer)) => producer.send(exchange).await,
            (Reason::Waits, Op::Scope(scope)) => scope.run(self, exchange).await,
            (Reason::Called { caller, callee }, &Op::Call(route)) => {
                self.resume(&self.routes[route as usize].block, *callee, exchange).await;
                self.leave(caller, exchange);
                Ok(())
            }
            (_, Op::Choose { end, .. }) => return *end,
            _ => return at + 1,
        };
        self.record(instruction, outcome, exchange);
        at + 1
    }

    #[inline]
    fn record(
        &self,
        instruction: &Instruction,
        outcome: Result<(), Fault>,
        exchange: &mut Exchange,
    ) {
        if let Err(fault) = outcome {
            exchange.fault = Some(fault);
            exchange.progress.note_failure();
            self.observe(Event::Failure(instruction.span), exchange);
        }
        self.observe(Event::Done(instruction.span), exchange);
    }

    /// Moves the exchange into a route, and returns the one that it was in.
    #[inline]
    pub(crate) fn enter(&self, route: u32, exchange: &mut Exchange) -> Result<u32, Fault> {
        if exchange.progress.depth >= self.max_depth {
            return Err(self.too_deep());
        }
        exchange.progress.depth += 1;
        Ok(std::mem::replace(&mut exchange.progress.route, route))
    }

    #[inline]
    fn leave(&self, caller: u32, exchange: &mut Exchange) {
        exchange.progress.depth -= 1;
        exchange.progress.route = caller;
    }

    #[cold]
    fn too_deep(&self) -> Fault {
        fault!(
            "java.lang.IllegalStateException",
            "Routes call each other deeper than {}",
            self.wiring.context.config.limits.direct_depth
        )
    }
}

/// Whether the instruction has left a failure that is its error handler's to deal with.
#[inline]
pub(crate) fn needs_recovery(instruction: &Instruction, exchange: &mut Exchange) -> bool {
    let progress = &mut exchange.progress;
    exchange.fault.is_some()
        && match instruction.guard {
            Guard::None => false,
            Guard::Propagates => {
                progress.allow_redeliveries();
                false
            }
            Guard::Handles | Guard::Retries => progress.may_recover(),
        }
}

/// Looks up where the current thread's stack ends, which is then remembered. Call it before
/// entering a sandbox: Linux tells the main thread's limit only through `/proc`, and without the
/// limit every step that waits has to run on a newly allocated stack.
pub fn find_stack_limit() {
    stacker::remaining_stack();
}

#[cold]
fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(RED_ZONE, 4 << 20, work)
}
