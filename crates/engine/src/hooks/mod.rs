//! The interceptors and `onCompletion`. They are lowered into the routes that have them, so other
//! routes pay nothing.

mod completion;
mod intercept;
mod send;

use std::collections::HashSet;
use std::sync::Arc;

use arriero_core::endpoint::Wiring;
use arriero_core::exchange::{Exchange, Name};
use arriero_core::options::Uri;
use arriero_core::value::{Fault, Value};
use arriero_lang::Expression;
use arriero_model::check::Program;
use arriero_model::{Hook, NamePattern, Role, Route};
use arriero_syntax::source::{Span, Text};
pub(crate) use intercept::{StepHook, around_step};
use parking_lot::Mutex;
pub(crate) use send::around_send;

use super::Event;
use super::code::{Block, Op};
use super::lower::Lowering;
use super::machine::Machine;
use super::recovery::origin::endpoint_name;

static ENDPOINT: Name = Name::known("CamelInterceptedEndpoint");
static ROUTE: Name = Name::known("CamelInterceptedRouteId");
static ROUTE_ENDPOINT: Name = Name::known("CamelInterceptedParentEndpointUri");
static NODE: Name = Name::known("CamelInterceptedNodeId");

/// What the hooks of an application share. The wiring holds it only if there is a hook.
struct Shared {
    /// What each route reads from.
    sources: Vec<Value>,
    /// The routes whose consumer replies without waiting for `onCompletion`.
    replying_first: HashSet<u32>,
    sends: Mutex<Vec<Arc<send::SendHook>>>,
}

/// A hook's condition and steps.
struct Conditional {
    span: Span,
    on_when: Option<Expression>,
    block: Block,
}

/// The route that a hook belongs to, as its properties name it.
#[derive(Clone)]
struct OwningRoute {
    id: Value,
    source: Value,
}

/// Makes ready what all routes need, before any is lowered.
pub(crate) fn prepare(program: &Program, wiring: &Wiring) {
    if program.routes.iter().any(|route| !route.hooks.is_empty()) {
        let sources = program.routes.iter().map(|route| OwningRoute::of(route).source).collect();
        let replying_first = routes_replying_first(program).collect();
        wiring.provide(Arc::new(Shared { sources, replying_first, sends: Mutex::default() }));
    }
}

fn routes_replying_first(program: &Program) -> impl Iterator<Item = u32> {
    (0..).zip(&program.routes).filter_map(|(index, route)| {
        let consumer = route.from.as_ref()?.config.as_ref()?;
        let entered = if let Role::InlinedInto(target) = route.role { target } else { index };
        consumer.replies_before_completion().then_some(entered)
    })
}

/// Lowers a route with its hooks. `steps` lowers its own steps.
pub(crate) fn route(
    route: &Route,
    lowering: Lowering,
    steps: impl FnOnce(Lowering) -> Result<Block, Fault>,
) -> Result<Block, Fault> {
    let shared = lowering.machine.wiring.find::<Shared>().filter(|_| !route.hooks.is_empty());
    let Some(shared) = shared else { return steps(lowering) };
    send::install(route, &shared, lowering)?;
    let mut block = intercept::arrivals(route, &shared, lowering)?;
    let interceptors = intercept::step_hooks(route, lowering)?;
    let lowering = Lowering { interceptors: &interceptors, ..lowering };
    block.extend(intercept::of_completions(route, lowering));
    let steps = steps(lowering)?;
    // A block's jumps count from its own start.
    if block.is_empty() {
        block = steps;
    } else {
        let steps = Op::Scope(Box::new(Arc::new(steps)));
        block.push(lowering.unguarded().instruction(steps, route.span));
    }
    completion::around(block, route, &shared, lowering)
}

/// Whether some hook wants the message as it arrived.
pub(crate) fn keep_original(program: &Program) -> bool {
    let mut hooks = program.routes.iter().flat_map(|route| &route.hooks);
    hooks.any(|hook| hook.completion().is_some_and(|options| options.uses_original))
}

impl Conditional {
    fn lower(hook: &Hook, lowering: Lowering) -> Result<Conditional, Fault> {
        let block = lowering.block(&hook.steps)?;
        Ok(Conditional { span: hook.span, on_when: hook.on_when.clone(), block })
    }

    fn is_taken(&self, machine: &Machine, exchange: &mut Exchange) -> Result<bool, Fault> {
        is_taken(self.span, self.on_when.as_ref(), machine, exchange)
    }
}

/// Whether the hook at `span` is to run; if so, the observer is told.
fn is_taken(
    span: Span,
    on_when: Option<&Expression>,
    machine: &Machine,
    exchange: &mut Exchange,
) -> Result<bool, Fault> {
    let holds = on_when.map_or(Ok(true), |condition| condition.matches(exchange))?;
    if holds {
        machine.observe(Event::Branch(span), exchange);
    }
    Ok(holds)
}

impl OwningRoute {
    fn of(route: &Route) -> OwningRoute {
        let source = route.from.as_ref().map(|from| endpoint_name(&from.uri));
        OwningRoute { id: route.id.value().clone().into(), source: source.unwrap_or_default() }
    }

    fn note(&self, exchange: &mut Exchange) {
        exchange.properties.set(&ROUTE, self.id.clone());
        exchange.properties.set(&ROUTE_ENDPOINT, self.source.clone());
    }
}

/// Whether `pattern` picks the endpoint, with or without its `//` and in any order of options.
fn matches(pattern: &NamePattern, uri: &Uri) -> bool {
    let name = endpoint_name(uri).to_string();
    let is_same = |written: &Text| {
        let parsed = Uri::parse(written, vec![]).ok();
        parsed.is_some_and(|it| endpoint_name(&it).to_string().eq_ignore_ascii_case(&name))
    };
    pattern.matches(&name)
        || pattern.matches(&name.replacen("://", ":", 1))
        || (pattern.text.contains('?') && is_same(&pattern.text))
}
