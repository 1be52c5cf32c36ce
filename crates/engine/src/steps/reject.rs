//! `validate` and `rollback`.

use arriero_core::difference;
use arriero_core::exchange::Undo;
use arriero_core::fault;
use arriero_lang::Expression;
use arriero_model::steps::Rollback;

use crate::code::Op;

pub(crate) fn validate(condition: &Expression) -> Op {
    let condition = condition.clone();
    // Camel quotes a condition as written only if it has several parts.
    let is_quoted = ["&&", "||"].iter().any(|operator| condition.text.contains(operator));
    Op::from_fn(move |exchange| {
        if condition.matches(exchange)? {
            Ok(())
        } else {
            let fault = fault!(
                "org.apache.camel.support.processor.PredicateValidationException",
                "Validation failed for Predicate[{}]. Exchange[{}]",
                condition.text,
                exchange.id()
            );
            Err(if is_quoted {
                fault
            } else {
                fault.with_other_message_in_camel(&difference::VALIDATION_TEXT)
            })
        }
    })
}

pub(crate) fn rollback(rollback: &Rollback) -> Op {
    match rollback.clone() {
        Rollback::Marking(undo) => Op::from_fn(move |exchange| {
            exchange.progress.request_rollback(undo);
            exchange.progress.stop();
            Ok(())
        }),
        Rollback::Failing(message) => Op::from_fn(move |exchange| {
            exchange.progress.request_rollback(Undo::All);
            let id = exchange.id();
            Err(fault!("org.apache.camel.RollbackExchangeException", "{message}. Exchange[{id}]"))
        }),
    }
}
