//! `step`, for an application that asks which one a message is in.

use arriero_core::difference;
use arriero_core::endpoint::BoxFuture;
use arriero_core::exchange::Exchange;
use arriero_core::exchange::names::STEP_ID;
use arriero_core::value::Fault;
use arriero_model::Step;
use ecow::EcoString;

use crate::code::{Block, Op, Scope};
use crate::machine::Machine;

/// Runs `block` with the step's id in `CamelStepId`.
pub(crate) fn named(step: &Step, block: Block) -> Op {
    let id = step.id.as_ref().unwrap_or(&step.name).value().clone();
    Op::Scope(Box::new(Named { id, has_own_id: step.id.is_some(), block }))
}

struct Named {
    id: EcoString,
    has_own_id: bool,
    block: Block,
}

impl Scope for Named {
    fn run<'a>(
        &'a self,
        machine: &'a Machine,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            difference::STEP_IDS.announce_if(|| !self.has_own_id);
            let outer = exchange.properties.remove(&STEP_ID).unwrap_or_default();
            exchange.properties.set(&STEP_ID, self.id.clone());
            machine.run_first(&self.block, exchange).await;
            exchange.properties.set_or_remove(&STEP_ID, outer);
            Ok(())
        })
    }

    fn takes_failed_exchange(&self) -> bool {
        true
    }
}
