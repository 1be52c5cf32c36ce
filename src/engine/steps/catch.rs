//! `doTry`.

use crate::endpoint::BoxFuture;
use crate::engine::Event;
use crate::engine::code::{Block, Op, Scope};
use crate::engine::lower::Lowering;
use crate::engine::machine::Machine;
use crate::exchange::{Exchange, names};
use crate::lang::Expression;
use crate::model::steps;
use crate::source::Span;
use crate::value::{Class, Fault};

struct Try {
    block: Block,
    catches: Vec<Catch>,
    finally: Option<Block>,
}

struct Catch {
    span: Span,
    classes: Vec<Class>,
    on_when: Option<Expression>,
    block: Block,
}

pub fn attempt(attempt: &steps::Try, lowering: Lowering) -> Result<Op, Fault> {
    let catch = |catch: &steps::Catch| {
        let classes = catch.classes.iter().map(|(class, _)| *class).collect();
        Ok(Catch {
            span: catch.span,
            classes,
            on_when: catch.on_when.clone(),
            block: lowering.block(&catch.steps)?,
        })
    };
    Ok(Op::Scope(Box::new(Try {
        block: lowering.block(&attempt.steps)?,
        catches: attempt.catches.iter().map(catch).collect::<Result<_, Fault>>()?,
        finally: attempt.finally.as_deref().map(|steps| lowering.block(steps)).transpose()?,
    })))
}

impl Try {
    /// The first clause that names the class of the fault or of one of its causes.
    fn catch_for(&self, fault: &Fault, exchange: &mut Exchange) -> Result<Option<&Catch>, Fault> {
        for catch in &self.catches {
            if fault
                .chain()
                .any(|cause| catch.classes.iter().any(|&class| cause.class().is_a(class)))
                && catch
                    .on_when
                    .as_ref()
                    .map_or(Ok(true), |condition| condition.matches(exchange))?
            {
                return Ok(Some(catch));
            }
        }
        Ok(None)
    }
}

impl Scope for Try {
    fn run<'a>(
        &'a self,
        machine: &'a Machine,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            machine.run(&self.block, exchange).await;
            if let Some(fault) = exchange.fault.clone()
                && !exchange.progress.stopped
                && let Some(catch) = self.catch_for(&fault, exchange)?
            {
                machine.observe(Event::Branch(catch.span), exchange);
                exchange.properties.set(&names::EXCEPTION_CAUGHT, exchange.fault.take());
                exchange.progress.exhausted = false;
                machine.run(&catch.block, exchange).await;
                exchange.progress.exhausted = false;
            }
            if let Some(finally) = &self.finally {
                let pending = exchange.fault.take();
                let note_pending = |exchange: &mut Exchange| {
                    pending.iter().for_each(|fault| {
                        exchange.properties.set(&names::EXCEPTION_CAUGHT, fault.clone())
                    });
                };
                note_pending(exchange);
                machine.run(finally, exchange).await;
                note_pending(exchange);
                exchange.fault = pending.or(exchange.fault.take());
            } else if let Some(pending) = exchange.fault.clone() {
                // Camel runs an empty `doFinally` where none was written.
                exchange.properties.set(&names::EXCEPTION_CAUGHT, pending);
            }
            Ok(())
        })
    }
}
