//! The start and the end of an exchange's way through the routes.

use std::sync::Arc;

use super::Event;
use super::machine::{Halt, Machine};
use crate::endpoint::{BoxFuture, RouteEntry};
use crate::exchange::{Exchange, Level, Name};

static BREADCRUMB: Name = Name::known("breadcrumbId");

/// One route of a machine, as consumers see it.
pub struct Entry {
    machine: Arc<Machine>,
    route: u32,
}

impl Entry {
    pub fn new(machine: &Arc<Machine>, route: u32) -> Entry {
        Entry { machine: machine.clone(), route }
    }
}

impl RouteEntry for Entry {
    fn enter<'a>(&'a self, exchange: &'a mut Exchange) -> Option<BoxFuture<'a, ()>> {
        let machine = &*self.machine;
        if machine.leaves_breadcrumb && exchange.message.headers.get(&BREADCRUMB).is_none() {
            exchange.message.headers.set(&BREADCRUMB, exchange.id());
        }
        machine.begin_work(exchange);
        exchange.progress.first_route = self.route;
        // A consumer may leave a failure for the error handler of the first step.
        let is_failed = exchange.fault.is_some();
        if let Err(fault) = machine.enter(self.route, exchange) {
            exchange.fault = Some(fault);
        }
        machine.observe(Event::Begin, exchange);
        let block = &machine.routes[self.route as usize].block;
        let halt = match is_failed && !block.is_empty() {
            true => Some(Halt::FAILED_AT_START),
            false => machine.advance(block, 0, exchange),
        };
        let Some(halt) = halt else {
            report_unseen_failure(exchange);
            machine.observe(Event::End, exchange);
            return None;
        };
        Some(Box::pin(async move {
            machine.resume(block, halt, exchange).await;
            report_unseen_failure(exchange);
            machine.observe(Event::End, exchange);
        }))
    }
}

/// Logs a failure that no error handler has logged, so that none passes in silence.
pub fn report_unseen_failure(exchange: &Exchange) {
    if let Some(fault) = &exchange.fault
        && !exchange.progress.reported
    {
        let (id, route) = (exchange.id(), exchange.route_name());
        exchange.context.log(
            Level::Warn,
            "errorHandler",
            format_args!("Error processing exchange {id} in route {route}: {fault:#}"),
        );
    }
}
