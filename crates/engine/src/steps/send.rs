//! `to`, `toD` and `pollEnrich`.

use std::sync::Arc;

use arriero_core::endpoint::{BoxFuture, Delivery, ProducerConfig, Wiring};
use arriero_core::exchange::names::TO_ENDPOINT;
use arriero_core::exchange::{Exchange, Pattern, Variable};
use arriero_core::value::{Fault, Value};
use arriero_model::Target;
use arriero_model::steps::{Address, Send};
use ecow::eco_format;

use super::dynamic::Endpoints;
use crate::code::{Block, Op, Scope};
use crate::lower::has_errors;
use crate::machine::Machine;
use crate::recovery::origin::endpoint_name;
use crate::{Replaceable, hooks, stand_in, stored};

pub(crate) fn send(send: &Send, machine: &Machine) -> Result<Op, Fault> {
    let op = match &send.address {
        Address::Fixed(target) => {
            deliver_by(ProducerConfig::wire, target, send.poll_timeout.is_some(), machine)?
        }
        Address::Dynamic(template, options) => {
            Op::Scope(Box::new(Endpoints::new(template, options, send.poll_timeout)))
        }
    };
    let variable = |name: &Option<_>| name.as_deref().map(Variable::named);
    let options = &send.options;
    let pattern = options.pattern;
    let sent = variable(&options.variable_send);
    let received = variable(&options.variable_receive);
    if pattern.is_none() && sent.is_none() && received.is_none() {
        return Ok(op);
    }
    Ok(Op::Scope(Box::new(SendWithOptions { op, pattern, sent, received })))
}

/// `op`, with what it leaves put in a variable if one is named.
pub(super) fn receiving(op: Op, variable: Option<&str>) -> Op {
    match variable.map(Variable::named) {
        None => op,
        received => {
            Op::Scope(Box::new(SendWithOptions { op, pattern: None, sent: None, received }))
        }
    }
}

/// Sends to `target` without asking for a reply, as a dead letter channel does.
pub(crate) fn send_one_way(target: &Target, machine: &Machine) -> Result<Op, Fault> {
    let op = deliver(target, machine)?;
    Ok(Op::Scope(Box::new(SendWithOptions {
        op,
        pattern: Some(Pattern::InOnly),
        sent: None,
        received: None,
    })))
}

/// The operation that takes a message to `target`, or to its stub.
pub(crate) fn deliver(target: &Target, machine: &Machine) -> Result<Op, Fault> {
    deliver_by(ProducerConfig::wire, target, false, machine)
}

/// The operation that takes a message to the producer that `wire` makes, or to a stub.
pub(super) fn deliver_by(
    wire: fn(Arc<dyn ProducerConfig>, &Wiring) -> Result<Delivery, Fault>,
    target: &Target,
    is_polled: bool,
    machine: &Machine,
) -> Result<Op, Fault> {
    let config = &machine.wiring.context.config;
    let refusal = target.refusal(config);
    let op = match stand_in::find(Replaceable::Endpoint(&target.uri, refusal.as_ref()), machine) {
        // The steps that follow a `kamelet` step still run.
        Some(stub) => stand_in::instead(stub, target.following_route(config).map(Op::Call)),
        None => producer(wire, target, is_polled, machine)?,
    };
    let op = if is_polled { op } else { hooks::around_send(op, &target.uri, machine) };
    if !machine.facts.reads_endpoint_names {
        return Ok(op);
    }
    Ok(Op::Scope(Box::new(NamedSend(op, endpoint_name(&target.uri)))))
}

fn producer(
    wire: fn(Arc<dyn ProducerConfig>, &Wiring) -> Result<Delivery, Fault>,
    target: &Target,
    is_polled: bool,
    machine: &Machine,
) -> Result<Op, Fault> {
    let config = target.config.clone().ok_or_else(has_errors)?;
    let stub = machine.stubs.as_ref().and_then(|stubs| stubs(&target.uri));
    let takes_stored_body = stub.is_none() && config.takes_stored_body();
    let mut delivery = stub.map_or_else(|| wire(config, &machine.wiring), Ok)?;
    if !takes_stored_body {
        delivery = stored::loading_first(delivery);
    }
    let op = match delivery {
        Delivery::Inline(processor) => Op::Do(processor),
        Delivery::Awaited(producer) => Op::Send(producer),
        Delivery::Call(route) => Op::Call(route),
        Delivery::Route { name, otherwise } => {
            machine.direct.get(&name).map_or(Op::Send(otherwise), |&route| Op::Call(route))
        }
    };
    let op = crate::telemetry::around_call(op, &target.uri, is_polled, machine);
    Ok(crate::interceptor::intercepted(op, &target.uri, machine))
}

/// A call that leaves its endpoint's name in a property.
struct NamedSend(Op, Value);

impl Scope for NamedSend {
    fn run<'a>(
        &'a self,
        machine: &'a Machine,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        exchange.properties.set(&TO_ENDPOINT, self.1.clone());
        Box::pin(perform(&self.0, machine, exchange))
    }
}

/// Runs what [`deliver`] made, from inside another step.
pub(crate) async fn perform(
    op: &Op,
    machine: &Machine,
    exchange: &mut Exchange,
) -> Result<(), Fault> {
    match op {
        Op::Do(processor) => processor.process(exchange),
        Op::Send(producer) => producer.send(exchange).await,
        Op::Scope(scope) => scope.run(machine, exchange).await,
        Op::Call(route) => machine.call(*route, exchange).await,
        Op::Choose { .. } | Op::Jump(_) => unreachable!("a delivery never jumps"),
    }
}

/// A call with `pattern`, `variableSend` or `variableReceive`.
struct SendWithOptions {
    op: Op,
    pattern: Option<Pattern>,
    sent: Option<Variable>,
    received: Option<Variable>,
}

impl Scope for SendWithOptions {
    fn run<'a>(
        &'a self,
        machine: &'a Machine,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let kept = self.received.as_ref().map(|variable| (variable, exchange.message.clone()));
            if let Some(variable) = &self.sent {
                exchange.message.set_body(variable.get(exchange)?);
            }
            let pattern = exchange.pattern;
            exchange.pattern = self.pattern.unwrap_or(pattern);
            let outcome = perform(&self.op, machine, exchange).await;
            exchange.pattern = pattern;
            outcome?;
            if let Some((variable, message)) = kept.filter(|_| exchange.can_continue()) {
                receive(variable, exchange)?;
                exchange.message = message;
            }
            Ok(())
        })
    }
}

/// Runs a route whose `from` moves the body to `variable`.
pub(crate) fn receive_around(variable: Variable, block: Block) -> Op {
    Op::Scope(Box::new(Receiving(variable, block)))
}

struct Receiving(Variable, Block);

impl Scope for Receiving {
    fn run<'a>(
        &'a self,
        machine: &'a Machine,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            receive(&self.0, exchange)?;
            let body = exchange.message.set_body(Value::Null);
            machine.run_first(&self.1, exchange).await;
            if exchange.body().is_null() {
                exchange.message.set_body(body);
            }
            Ok(())
        })
    }

    fn takes_failed_exchange(&self) -> bool {
        true
    }
}

/// Stores the body in `variable`, and each header in `header:<variable>.<name>` of the same store.
fn receive(variable: &Variable, exchange: &mut Exchange) -> Result<(), Fault> {
    exchange.load_body()?;
    variable.set(exchange, exchange.body().clone())?;
    let prefix = match variable {
        Variable::Local(name) => eco_format!("header:{}", &**name),
        Variable::Shared(name) if let Some(name) = name.strip_prefix("global:") => {
            eco_format!("global:header:{name}")
        }
        _ => return Ok(()),
    };
    for (header, value) in exchange.message.headers.clone().iter() {
        Variable::named(&eco_format!("{prefix}.{}", &**header)).set(exchange, value.clone())?;
    }
    Ok(())
}
