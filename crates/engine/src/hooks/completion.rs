//! `onCompletion`.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use arriero_core::difference;
use arriero_core::endpoint::BoxFuture;
use arriero_core::exchange::{CompletionHook, Exchange, Level, Name, Pattern, names};
use arriero_core::value::Fault;
use arriero_model::{CompletionMode, CompletionOptions, Hook, Route};
use ecow::eco_format;

use super::{Shared, is_taken};
use crate::code::{Block, Op, Scope};
use crate::lower::Lowering;
use crate::machine::Machine;
use crate::steps::{SideRetries, SideSteps};

static ON_COMPLETION: Name = Name::known("CamelOnCompletion");

/// An `onCompletion` of one route.
struct Completion {
    model: Arc<Hook>,
    options: CompletionOptions,
    side_steps: Arc<SideSteps>,
    retries: Arc<SideRetries>,
    /// The property that an exchange has inside these steps, so that the routes which they call
    /// do not set them off again.
    inside: Name,
    shared: Arc<Shared>,
    /// The serial number of the last exchange that it ran on before the consumer, if watched.
    last: AtomicU64,
}

/// A route's steps, and the hooks that come after them, the last one first.
struct WithCompletions {
    steps: Block,
    hooks: Vec<Arc<Completion>>,
}

/// A completion that waits for the end of an exchange, which has been in this route.
struct PendingCompletion {
    hook: Arc<Completion>,
    route: u32,
    machine: Arc<Machine>,
}

/// The route's `steps` with its `onCompletion`s.
pub(super) fn around(
    steps: Block,
    route: &Route,
    shared: &Arc<Shared>,
    lowering: Lowering,
) -> Result<Block, Fault> {
    let mut hooks = Vec::new();
    for model in &route.hooks {
        let Some(options) = model.completion().cloned() else { continue };
        let side_steps = SideSteps::new(lowering.block(&model.steps)?, lowering.machine);
        hooks.push(Arc::new(Completion {
            model: model.clone(),
            options,
            retries: SideRetries::new(side_steps.clone()),
            side_steps,
            inside: Name::new(eco_format!("CamelOnCompletionAt:{}", lowering.place(model.span))),
            shared: shared.clone(),
            last: AtomicU64::new(u64::MAX),
        }));
    }
    if hooks.is_empty() {
        return Ok(steps);
    }
    let completing = Op::Scope(Box::new(WithCompletions { steps, hooks }));
    Ok(vec![lowering.unguarded().instruction(completing, route.span)])
}

impl Scope for WithCompletions {
    fn run<'a>(
        &'a self,
        machine: &'a Machine,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            // As in Camel, an exchange that its consumer has failed sets no hook off.
            let hooks = if exchange.fault.is_some() { &[] } else { &self.hooks[..] };
            let route = exchange.progress.route;
            for hook in hooks {
                if hook.applies(CompletionMode::AfterConsumer, exchange) {
                    let due =
                        PendingCompletion { hook: hook.clone(), route, machine: machine.shared() };
                    exchange.work.hooks.get_or_insert_default().add(due);
                }
            }
            machine.run_first(&self.steps, exchange).await;
            for hook in hooks.iter().rev() {
                if hook.applies(CompletionMode::BeforeConsumer, exchange) {
                    Box::pin(hook.before_consumer(machine, exchange)).await;
                }
            }
            Ok(())
        })
    }

    fn takes_failed_exchange(&self) -> bool {
        true
    }
}

impl Completion {
    fn applies(&self, mode: CompletionMode, exchange: &Exchange) -> bool {
        if self.options.mode != mode {
            return false;
        }
        let is_inside = exchange.properties.get(&self.inside).is_some();
        difference::COMPLETION_REPEATED.announce_if(|| is_inside && !self.options.on_failure_only);
        !is_inside
    }

    /// Whether it is to run. If so, the exchange is made ready, and has no failure or mark left.
    fn begins(&self, machine: &Machine, exchange: &mut Exchange) -> bool {
        let CompletionOptions { on_success_only, on_failure_only, uses_original, .. } =
            self.options;
        let is_excluded = if exchange.fault.is_some() { on_success_only } else { on_failure_only };
        if is_excluded {
            return false;
        }
        match is_taken(self.model.span, self.model.on_when.as_ref(), machine, exchange) {
            Ok(true) => {}
            Ok(false) => return false,
            Err(fault) => {
                let line = format_args!("The `onWhen` of an `onCompletion` failed: {fault:#}");
                exchange.log(Level::Warn, "onCompletion", line);
                return false;
            }
        }
        if let Some(original) = exchange.work.original.as_deref().filter(|_| uses_original) {
            exchange.message = original.clone();
        }
        exchange.properties.set(&ON_COMPLETION, true);
        exchange.properties.set(&self.inside, true);
        exchange.progress = exchange.progress.unmarked();
        exchange.fault = None;
        true
    }

    /// The copy that the steps run on, if they are to run.
    fn copy(&self, ended: &Exchange, route: u32, machine: &Machine) -> Option<Exchange> {
        let mut copy = ended.fork();
        self.begins(machine, &mut copy).then(|| {
            copy.properties.set(&names::CORRELATION_ID, ended.id());
            copy.pattern = Pattern::InOnly;
            copy.progress.route = route;
            copy.work.hooks.get_or_insert_default();
            copy
        })
    }

    async fn before_consumer(&self, machine: &Machine, exchange: &mut Exchange) {
        difference::COMPLETION_REPEATED
            .announce_if(|| self.last.swap(exchange.serial(), Relaxed) == exchange.serial());
        if self.options.is_parallel {
            if let Some(mut copy) = self.copy(exchange, exchange.progress.route, machine) {
                self.retries.watch(machine, &mut copy).await;
                self.side_steps.start(machine, copy).await;
            }
            return;
        }
        let fault = exchange.fault.clone();
        let progress = exchange.progress;
        if self.begins(machine, exchange) {
            machine.run(&self.side_steps.block, exchange).await;
            exchange.properties.remove(&self.inside);
            if fault.is_some() || exchange.fault.is_none() {
                exchange.fault = fault;
                exchange.progress = progress;
            }
        }
    }

    /// Whether a caller waits for the end of this exchange, which is no part or copy.
    fn delays_reply(&self, ended: &Exchange) -> bool {
        self.shared.replying_first.contains(&ended.progress.first_route)
            && ended.properties.get(&names::CORRELATION_ID).is_none()
    }
}

impl CompletionHook for PendingCompletion {
    fn on_completion(self: Box<Self>, ended: &Exchange) -> BoxFuture<'_, ()> {
        Box::pin(async move {
            let PendingCompletion { hook, route, machine } = *self;
            let Some(mut copy) = hook.copy(ended, route, &machine) else { return };
            hook.retries.watch(&machine, &mut copy).await;
            if hook.options.is_parallel || hook.delays_reply(ended) {
                hook.side_steps.start(&machine, copy).await
            } else {
                hook.side_steps.run(&machine, &mut copy).await
            }
        })
    }
}
