//! `doTry`.

use arriero_core::class;
use arriero_core::difference;
use arriero_core::endpoint::BoxFuture;
use arriero_core::exchange::{Exchange, Name, Progress, names};
use arriero_core::value::{Class, Fault};
use arriero_lang::Expression;
use arriero_model::steps;
use arriero_syntax::source::Span;

use crate::Event;
use crate::code::{Block, Op, Scope};
use crate::lower::Lowering;
use crate::machine::Machine;
use crate::recovery::{origin, report};

/// Property: a `doCatch` has taken the failure. It lasts until the `doTry` ends.
static HANDLED: Name = Name::known("CamelExceptionHandled");

struct Try {
    block: Block,
    catches: Vec<Catch>,
    finally: Block,
    /// Whether `doFinally` has more than one step.
    is_finally_long: bool,
    /// Whether the application reads `CamelExceptionHandled`.
    tells_handled: bool,
}

struct Catch {
    span: Span,
    classes: Vec<Class>,
    on_when: Option<Expression>,
    block: Block,
}

pub(crate) fn attempt(attempt: &steps::Try, lowering: Lowering) -> Result<Op, Fault> {
    let clauses = Lowering {
        in_keyed_clause: lowering.in_keyed_clause || attempt.has_keyed_clauses,
        ..lowering
    };
    let catch = |catch: &steps::Catch| {
        let classes = catch.classes.iter().map(|(class, _)| *class).collect();
        Ok(Catch {
            span: catch.span,
            classes,
            on_when: catch.on_when.clone(),
            block: clauses.block(&catch.steps)?,
        })
    };
    Ok(Op::Scope(Box::new(Try {
        block: lowering.block(&attempt.steps)?,
        catches: attempt.catches.iter().map(catch).collect::<Result<_, Fault>>()?,
        is_finally_long: attempt.finally.as_ref().is_some_and(|steps| steps.len() > 1),
        tells_handled: lowering.machine.facts.mentions(&HANDLED),
        finally: clauses.block(attempt.finally.as_deref().unwrap_or_default())?,
    })))
}

impl Try {
    /// The first clause that names the class of the fault or of one of its causes.
    fn catch_for(&self, fault: &Fault, exchange: &mut Exchange) -> Result<Option<&Catch>, Fault> {
        for catch in &self.catches {
            if fault.is_among(&catch.classes)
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

    /// Gives the exchange's fault to the clause that takes it, if any.
    async fn catch(&self, before_try: Progress, machine: &Machine, exchange: &mut Exchange) {
        let Some(fault) = exchange.fault.clone() else { return };
        origin::note_route(exchange);
        match self.catch_for(&fault, exchange) {
            Ok(Some(catch)) => {
                machine.observe(Event::Branch(catch.span), exchange);
                origin::note_first_endpoint(exchange);
                exchange.properties.set(&names::EXCEPTION_CAUGHT, exchange.fault.take());
                if self.tells_handled {
                    exchange.properties.set(&HANDLED, true);
                }
                let before_catch = exchange.progress.enter_catch(before_try);
                machine.run(&catch.block, exchange).await;
                let rethrows = before_catch.is_rollback_only()
                    && fault.class().is_a(class!("org.apache.camel.RollbackExchangeException"));
                exchange.progress.leave_catch(before_catch, rethrows);
                if rethrows {
                    exchange.fault = Some(fault);
                }
            }
            Ok(None) => {}
            Err(fault) => {
                difference::CATCH_CONDITION.announce();
                exchange.fault = Some(fault);
            }
        }
    }

    /// Runs `doFinally` as if nothing had gone wrong, then puts back what had.
    async fn finish(&self, before_try: Progress, machine: &Machine, exchange: &mut Exchange) {
        let pending = exchange.fault.take();
        if let Some(fault) = &pending {
            exchange.properties.set(&names::EXCEPTION_CAUGHT, fault.clone());
            origin::note_first_endpoint(exchange);
        }
        difference::HALF_RUN_FINALLY
            .announce_if(|| self.is_finally_long && exchange.progress.is_handled());
        let before_finally = exchange.progress.enter_finally(before_try);
        machine.run(&self.finally, exchange).await;
        exchange.progress.leave_finally(before_finally, pending.is_some());
        let Some(fault) = pending else { return origin::clear(exchange) };
        if let Some(lost) = exchange.fault.replace(fault.clone()) {
            report::failed_again(&fault, &lost, exchange);
        }
        exchange.properties.set(&names::EXCEPTION_CAUGHT, fault);
    }
}

impl Scope for Try {
    fn run<'a>(
        &'a self,
        machine: &'a Machine,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let before_try = exchange.progress.enter_try();
            let handled = self.tells_handled.then(|| exchange.properties.remove(&HANDLED));
            machine.run(&self.block, exchange).await;
            if !exchange.progress.is_stopped() {
                self.catch(before_try, machine, exchange).await;
            }
            if !exchange.progress.is_stopped() || exchange.progress.needs_rollback() {
                self.finish(before_try, machine, exchange).await;
            }
            exchange.progress.leave_try();
            if let Some(before) = handled {
                exchange.properties.set_or_remove(&HANDLED, before.into());
            }
            Ok(())
        })
    }
}
