//! `wireTap`.

use std::sync::Arc;

use arriero_core::difference;
use arriero_core::endpoint::BoxFuture;
use arriero_core::exchange::{Exchange, Pattern, names};
use arriero_core::value::{Fault, ValueKind};
use arriero_model::steps;
use arriero_syntax::source::Span;

use super::send::send;
use super::side_retries::SideRetries;
use super::side_steps::SideSteps;
use crate::code::{Op, Scope};
use crate::lower::Lowering;
use crate::machine::Machine;

struct WireTap {
    side_steps: Arc<SideSteps>,
    retries: Arc<SideRetries>,
    copies: bool,
}

pub(crate) fn wire_tap(
    model: &steps::WireTap,
    span: Span,
    lowering: Lowering,
) -> Result<Op, Fault> {
    // The route's error handler watches the send, even from inside a `doTry`.
    let send = lowering.with_route_guard().instruction(send(&model.send, lowering.machine)?, span);
    let side_steps = SideSteps::new(vec![send], lowering.machine);
    let retries = SideRetries::new(side_steps.clone());
    Ok(Op::Scope(Box::new(WireTap { side_steps, retries, copies: model.options.copies })))
}

impl Scope for WireTap {
    fn run<'a>(
        &'a self,
        machine: &'a Machine,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        let mut copy = if self.copies {
            exchange.note_detached_copy();
            difference::TAPPED_INPUT
                .announce_if(|| ValueKind::of(exchange.body()) == ValueKind::File);
            exchange.fork()
        } else {
            Exchange::new(exchange.context.clone(), Pattern::InOnly)
        };
        copy.progress = exchange.progress.unmarked();
        copy.work.changes = None;
        copy.work.hooks = exchange.work.hooks.clone();
        copy.work.ack = exchange.work.ack.clone();
        copy.pattern = Pattern::InOnly;
        copy.properties.remove(&names::CORRELATION_ID);
        Box::pin(async move {
            self.retries.watch(machine, &mut copy).await;
            self.side_steps.start(machine, copy).await;
            Ok(())
        })
    }
}
