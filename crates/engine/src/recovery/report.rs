//! The error handler's log lines. They hold no body unless the policy asks for it.

use std::fmt::Write;

use arriero_core::exchange::{Exchange, Level};
use arriero_core::value::Fault;
use arriero_model::RedeliveryPolicy;

const LOGGER: &str = "errorHandler";

/// One attempt has failed; `count` were made before it.
pub(crate) fn attempt(policy: &RedeliveryPolicy, count: i32, fault: &Fault, exchange: &Exchange) {
    let is_due = policy.attempt_interval <= 1 || count % policy.attempt_interval == 0;
    if policy.logs_attempts && is_due && exchange.context.logs(policy.attempt_level) {
        let id = exchange.id();
        let fault = describe(fault, policy.logs_attempt_causes);
        let line = format_args!(
            "Failed delivery for (ExchangeId: {id}). On delivery attempt: {count} caught: {fault}"
        );
        exchange.log(policy.attempt_level, LOGGER, line);
    }
}

/// The last attempt at the step at `place` has failed.
pub(crate) fn exhausted(
    policy: &RedeliveryPolicy,
    count: i32,
    fault: &Fault,
    place: &str,
    exchange: &Exchange,
) {
    if !policy.logs_exhausted || !exchange.context.logs(policy.exhausted_level) {
        return;
    }
    let id = exchange.id();
    let mut fault = describe(fault, policy.logs_causes);
    if policy.logs_place {
        write!(fault, "\n\tat {place}, in route {}", exchange.route_name()).ok();
    }
    if policy.logs_body {
        write!(fault, "\n\tBody: {}", exchange.body()).ok();
    }
    let line = format_args!(
        "Failed delivery for (ExchangeId: {id}). Exhausted after delivery attempt: {count} caught: {fault}"
    );
    exchange.log(policy.exhausted_level, LOGGER, line);
}

/// The steps that were handling `first` have failed too.
pub(crate) fn failed_again(first: &Fault, second: &Fault, exchange: &Exchange) {
    let id = exchange.id();
    let line = format_args!(
        "Exception occurred while handling {first} (ExchangeId: {id}). New exception: {second:#}"
    );
    exchange.log(Level::Error, LOGGER, line);
}

/// A route's error handling has led back to itself.
pub(crate) fn circular(exchange: &Exchange) {
    let id = exchange.id();
    let route = exchange.route_name();
    let line = format_args!("Circular error handling in route {route}: exchange {id} fails");
    exchange.log(Level::Warn, LOGGER, line);
}

fn describe(fault: &Fault, with_causes: bool) -> String {
    if with_causes { format!("{fault:#}") } else { fault.to_string() }
}
