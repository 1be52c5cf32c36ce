//! Small steps that log, wait, stop, fail or hold a transaction.

use std::sync::Arc;

use arriero_core::endpoint::{BoxFuture, Producer, TransactionPolicy};
use arriero_core::exchange::{CompletionHooks, Exchange, Undo};
use arriero_core::options::Millis;
use arriero_core::value::Fault;
use arriero_lang::Expression;
use arriero_model::steps::{Log, Throw};
use ecow::EcoString;

use crate::code::{Block, Op, Scope};
use crate::components::log::masked;
use crate::machine::Machine;

pub(crate) fn log(log: &Log, place: EcoString) -> Op {
    let Log { message, level, logger } = log.clone();
    let logger = logger.map_or(place, |logger| logger.value().clone());
    Op::from_fn(move |exchange| {
        if exchange.context.logs(level) {
            let line = exchange.for_display(|exchange| message.text(exchange))?;
            let line = line.unwrap_or_else(|| "null".into());
            let line = if exchange.masks_logs() { masked(&line, exchange)? } else { line };
            exchange.log(level, &logger, format_args!("{line}"));
        }
        Ok(())
    })
}

pub(crate) fn stop() -> Op {
    Op::from_fn(|exchange| {
        exchange.progress.stop();
        Ok(())
    })
}

pub(crate) fn throw(throw: &Throw) -> Op {
    let Throw { class, message } = throw.clone();
    Op::from_fn(move |exchange| {
        let text = |message: &Expression| exchange.for_display(|exchange| message.text(exchange));
        Err(Fault::new(class, message.as_ref().map(text).transpose()?.flatten()).authored())
    })
}

pub(crate) fn delay(millis: &Expression) -> Op {
    Op::Send(Arc::new(Delay(millis.clone())))
}

struct Delay(Expression);

impl Producer for Delay {
    fn send<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            if let Some(wait) =
                self.0.evaluate(exchange)?.to_long()?.and_then(|millis| Millis(millis).limit())
            {
                tokio::time::sleep(wait).await;
            }
            Ok(())
        })
    }
}

pub(crate) fn transaction(policy: &Arc<dyn TransactionPolicy>, block: Block) -> Op {
    Op::Scope(Box::new(Transaction { policy: policy.clone(), block }))
}

/// A failure as it leaves a transaction: Camel wraps it so that Spring rolls back.
pub(super) fn wrapped(fault: Fault) -> Fault {
    let wrapper = arriero_core::class!("org.apache.camel.RuntimeCamelException");
    if fault.class().is_a(wrapper) {
        fault
    } else {
        Fault::new(wrapper, Some(fault.to_string().into())).caused_by(fault)
    }
}

fn unexpected_rollback() -> Fault {
    arriero_core::fault!(
        "org.springframework.transaction.UnexpectedRollbackException",
        "Transaction rolled back because it has been marked as rollback-only"
    )
}

struct Transaction {
    policy: Arc<dyn TransactionPolicy>,
    block: Block,
}

/// Lets the exchange's copies leave their idempotent keys to it. Returns the owner before it.
fn become_owner(exchange: &mut Exchange) -> Option<Arc<(u64, CompletionHooks)>> {
    let hooks = exchange.work.hooks.clone()?;
    exchange.add_key_owner();
    let owner = Arc::new((exchange.serial(), hooks));
    exchange.work.transaction_owner.replace(owner)
}

impl Scope for Transaction {
    fn run<'a>(
        &'a self,
        machine: &'a Machine,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let scope = self.policy.enter(&machine.wiring, exchange).await?;
            let outer_owner = become_owner(exchange);
            machine.run_first(&self.block, exchange).await;
            exchange.work.transaction_owner = outer_owner;
            let commit = exchange.fault.is_none() && !exchange.progress.needs_rollback();
            let ended = scope.leave(exchange, commit).await;
            exchange.fault = exchange.fault.take().map(wrapped);
            match exchange.progress.leave_transaction() {
                Some(Undo::Innermost) => exchange.fault = None,
                Some(_) if exchange.fault.is_none() => return Err(unexpected_rollback()),
                _ => {}
            }
            if commit && ended.is_err() {
                // This failure is new, whatever a handler made of an earlier one.
                exchange.progress.reset_error_handling();
            }
            // A rollback that fails must not hide why it was needed.
            if commit { ended } else { Ok(()) }
        })
    }

    fn takes_failed_exchange(&self) -> bool {
        true
    }
}
