//! `resequence`.

mod batch;
mod stream;

use std::sync::Arc;

use arriero_core::endpoint::BoxFuture;
use arriero_core::exchange::{Exchange, Handover, Level};
use arriero_core::value::{Fault, Value};
use arriero_lang::Expression;
use arriero_model::steps;
use arriero_model::steps::ResequenceMode;

use super::holding::{Added, HeldExchange, Holding, Store};
use crate::code::{Block, Op, Scope};
use crate::lower::Lowering;
use crate::machine::Machine;

/// Messages that wait to go on in order.
trait Sequence: Store {
    /// Whether the message would let others go on, and so needs no room.
    fn is_awaited(&self, position: &Value) -> bool;

    /// Adds the message of `original`, whose position is null if it has none.
    fn add(
        &mut self,
        position: Value,
        original: &Exchange,
        out: &mut Vec<HeldExchange>,
    ) -> Result<(), Fault>;
}

struct Resequence<S> {
    position: Expression,
    holding: Arc<Holding<S>>,
}

pub(crate) fn resequence(model: &steps::Resequence, lowering: Lowering) -> Result<Op, Fault> {
    fn op(sequence: impl Sequence, position: Expression, block: Block, machine: &Machine) -> Op {
        Op::Scope(Box::new(Resequence {
            position,
            holding: Holding::new(sequence, block, 1, machine),
        }))
    }
    let position = model.position.clone();
    let block = lowering.inside().block(&model.steps)?;
    Ok(match &model.mode {
        ResequenceMode::Batch(options) => {
            op(batch::Batch::new(options), position, block, lowering.machine)
        }
        ResequenceMode::Stream(options) => {
            op(stream::Stream::new(options), position, block, lowering.machine)
        }
    })
}

impl<S: Sequence> Scope for Resequence<S> {
    fn run<'a>(
        &'a self,
        machine: &'a Machine,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        let position = self.position.evaluate(exchange).unwrap_or_default();
        Box::pin(self.holding.take(machine, exchange, move |sequence, exchange, has_room, out| {
            if !has_room && !sequence.is_awaited(&position) {
                return Ok(Added::NoRoom);
            }
            sequence.add(position.clone(), exchange, out).map(|()| Added::Yes)
        }))
    }
}

/// A copy of the message, which takes over the ack and the hooks of its exchange.
fn held_copy(original: &Exchange) -> HeldExchange {
    let mut held = HeldExchange::new(HeldExchange::copy(original));
    held.answer_for(original, Handover::Queue);
    held
}

/// Drops a message whose position another one has. Camel says nothing of it.
fn duplicate(held: HeldExchange) -> HeldExchange {
    let exchange = &held.exchange;
    let id = exchange.id();
    let route = exchange.route_name();
    let line = format_args!("Dropped exchange {id} in route {route}: another has its position");
    exchange.log(Level::Warn, "resequence", line);
    held.discarded()
}
