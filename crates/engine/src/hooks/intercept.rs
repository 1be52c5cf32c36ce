//! `intercept` and `interceptFrom`.

use std::sync::Arc;

use arriero_core::difference;
use arriero_core::endpoint::BoxFuture;
use arriero_core::exchange::Exchange;
use arriero_core::value::{Fault, Value};
use arriero_model::{Hook, HookKind, Route, Step};
use arriero_syntax::source::Text;

use super::{Conditional, ENDPOINT, NODE, OwningRoute, Shared, matches};
use crate::code::{Block, Instruction, Op, Scope};
use crate::lower::Lowering;
use crate::machine::Machine;

/// An `intercept` of one route.
pub(crate) struct StepHook {
    steps: Conditional,
    owner: OwningRoute,
}

/// One step, with the interceptors that run before it.
struct Intercepted {
    hooks: Vec<Arc<StepHook>>,
    id: Value,
    has_own_id: bool,
    step: Block,
}

struct InterceptFrom {
    steps: Conditional,
    owner: OwningRoute,
    shared: Arc<Shared>,
}

/// The route's `intercept`s in the order that they run, which is the last one first. Each also
/// intercepts the steps of those written before it.
pub(super) fn step_hooks(route: &Route, lowering: Lowering) -> Result<Vec<Arc<StepHook>>, Fault> {
    let mut hooks = Vec::new();
    for hook in route.hooks.iter().rev().filter(|hook| matches!(hook.kind, HookKind::Intercept)) {
        let steps = Conditional::lower(hook, Lowering { interceptors: &hooks, ..lowering })?;
        hooks.push(Arc::new(StepHook { steps, owner: OwningRoute::of(route) }));
    }
    Ok(hooks)
}

/// The code of `step` behind the interceptors, so that a redelivery runs them again.
pub(crate) fn around_step(step: &Step, code: Block, lowering: Lowering) -> Instruction {
    around(&step.name, step.id.as_ref(), code, lowering)
}

/// Camel takes each `onCompletion` for a first step of the route, and so intercepts it.
pub(super) fn of_completions(route: &Route, lowering: Lowering) -> Block {
    let is_intercepted =
        |hook: &&Arc<Hook>| hook.completion().is_some() && !lowering.interceptors.is_empty();
    let lower =
        |hook: &Arc<Hook>| around(&Text::new("onCompletion", hook.span), None, vec![], lowering);
    route.hooks.iter().filter(is_intercepted).map(lower).collect()
}

fn around(name: &Text, id: Option<&Text>, code: Block, lowering: Lowering) -> Instruction {
    let intercepted = Intercepted {
        hooks: lowering.interceptors.to_vec(),
        id: id.unwrap_or(name).value().clone().into(),
        has_own_id: id.is_some(),
        step: code,
    };
    let instruction = lowering.instruction(Op::Scope(Box::new(intercepted)), name.span());
    // The step tells the observer of itself.
    Instruction { span: lowering.interceptors[0].steps.span, ..instruction }
}

impl Scope for Intercepted {
    fn run<'a>(
        &'a self,
        machine: &'a Machine,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            for hook in &self.hooks {
                hook.owner.note(exchange);
                exchange.properties.set(&NODE, self.id.clone());
                if exchange.can_continue() && hook.steps.is_taken(machine, exchange)? {
                    difference::INTERCEPTED_STEPS
                        .announce_if(|| !self.has_own_id && machine.facts.mentions(&NODE));
                    machine.run(&hook.steps.block, exchange).await;
                }
            }
            machine.run(&self.step, exchange).await;
            Ok(())
        })
    }
}

/// The route's `interceptFrom`s in the order that they run, which is the last one first.
pub(super) fn arrivals(
    route: &Route,
    shared: &Arc<Shared>,
    lowering: Lowering,
) -> Result<Block, Fault> {
    let picks = |pattern| route.from.as_ref().is_some_and(|from| matches(pattern, &from.uri));
    let hooks = route.hooks.iter().rev().filter(|hook| match &hook.kind {
        HookKind::InterceptFrom(pattern) => pattern.as_ref().is_none_or(picks),
        _ => false,
    });
    let lower = |hook: &Arc<Hook>| {
        let steps = Conditional::lower(hook, lowering)?;
        let arrival =
            InterceptFrom { steps, owner: OwningRoute::of(route), shared: shared.clone() };
        Ok(lowering.instruction(Op::Scope(Box::new(arrival)), hook.span))
    };
    hooks.map(lower).collect()
}

impl Scope for InterceptFrom {
    fn run<'a>(
        &'a self,
        machine: &'a Machine,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            if self.steps.is_taken(machine, exchange)? {
                self.owner.note(exchange);
                let source = &self.shared.sources[exchange.progress.first_route as usize];
                exchange.properties.set(&ENDPOINT, source.clone());
                machine.run(&self.steps.block, exchange).await;
            }
            Ok(())
        })
    }
}
