//! When a large body, which starts in its file, is read into memory.
//!
//! An expression that reads the body loads it, and so does the call to an endpoint that has not
//! said that it can do without. That leaves the few steps that work on the body themselves.

use std::sync::Arc;

use arriero_core::endpoint::{BoxFuture, Delivery, Producer};
use arriero_core::exchange::Exchange;
use arriero_core::options::Facts;
use arriero_core::value::Fault;
use arriero_lang::formats::{self, Codec};
use arriero_model::steps::RecipientsKind;
use arriero_model::{Aggregation, StepKind};

/// Whether the step itself, apart from its expressions, its endpoints and the steps that it
/// holds, must have the body in memory.
pub(crate) fn is_needed_by(step: &StepKind, facts: &Facts) -> bool {
    match step {
        StepKind::Convert(_) | StepKind::DataType(_) | StepKind::Function(_) => true,
        StepKind::Unmarshal(it) => !(it.is_plain() && facts.splits_body_in_pieces),
        StepKind::Marshal(codec) => !codec.marshals_stored_body(),
        StepKind::Aggregate(aggregate) => gathers_bodies(&aggregate.grouping.options.strategy),
        StepKind::Multicast(multicast) => multicast.fan_out.aggregation.iter().any(gathers_bodies),
        StepKind::Enrich(enrich) => enrich.options.aggregation.iter().any(gathers_bodies),
        StepKind::Recipients(recipients) => match &recipients.kind {
            RecipientsKind::RecipientList(fan_out) => {
                fan_out.aggregation.iter().any(gathers_bodies)
            }
            RecipientsKind::RoutingSlip | RecipientsKind::DynamicRouter => false,
        },
        StepKind::Balance(_)
        | StepKind::Breaker(_)
        | StepKind::Choice(_)
        | StepKind::ClaimCheck(_)
        | StepKind::ConvertNamed(_)
        | StepKind::Delay(_)
        | StepKind::Evaluate(_)
        | StepKind::Filter(_)
        | StepKind::Foreign(_)
        | StepKind::Group(_)
        | StepKind::Idempotent(_)
        | StepKind::Invalid(_)
        | StepKind::Log(_)
        | StepKind::Loop(_)
        | StepKind::Policy(_)
        | StepKind::Remove(..)
        | StepKind::RemoveMatching { .. }
        | StepKind::Resequence(_)
        | StepKind::Rollback(_)
        | StepKind::Saga(_)
        | StepKind::Sample(_)
        | StepKind::Send(_)
        | StepKind::Set(..)
        | StepKind::SetPattern(_)
        | StepKind::Sort(_)
        | StepKind::Split(_)
        | StepKind::Stop
        | StepKind::Threads(_)
        | StepKind::Throttle(_)
        | StepKind::Throw(_)
        | StepKind::Transacted(_)
        | StepKind::Try(_)
        | StepKind::Validate(_)
        | StepKind::WireTap(_) => false,
    }
}

/// Whether a strategy puts bodies inside another value, where nothing would load them later.
fn gathers_bodies(strategy: &Aggregation) -> bool {
    match strategy {
        Aggregation::Original | Aggregation::Latest => false,
        Aggregation::Bodies
        | Aggregation::Messages
        | Aggregation::Exchanges
        | Aggregation::Joined(_) => true,
    }
}

/// Reads the body into memory, if it is still in its file.
#[inline]
pub(crate) fn load(exchange: &mut Exchange) -> Result<(), Fault> {
    exchange.load_body()
}

/// The delivery to an endpoint that needs the body in memory. A route sees to that by itself.
pub(crate) fn loading_first(delivery: Delivery) -> Delivery {
    match delivery {
        Delivery::Inline(processor) => {
            Delivery::Inline(Arc::new(move |exchange: &mut Exchange| {
                exchange.load_body()?;
                processor.process(exchange)
            }))
        }
        Delivery::Awaited(producer) => Delivery::Awaited(Arc::new(LoadingFirst(producer))),
        Delivery::Route { .. } | Delivery::Call(_) => delivery,
    }
}

/// An `unmarshal` that leaves a large list in its file, for a streaming `split`.
pub(crate) struct Unmarshal(pub Arc<dyn Codec>);

impl Producer for Unmarshal {
    fn send<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(formats::unmarshal_stored(&self.0, exchange))
    }
}

struct LoadingFirst(Arc<dyn Producer>);

impl Producer for LoadingFirst {
    fn send<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<(), Fault>> {
        match exchange.load_body() {
            Ok(()) => self.0.send(exchange),
            Err(fault) => Box::pin(std::future::ready(Err(fault))),
        }
    }
}
