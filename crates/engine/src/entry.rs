//! The start and the end of an exchange's way through the routes.

use std::sync::Arc;

use arriero_core::endpoint::{BoxFuture, RouteEntry};
use arriero_core::exchange::{Exchange, Level, Name};

use super::Event;
use super::code::{Guard, Instruction, Op};
use super::machine::{Machine, Suspension};

static BREADCRUMB: Name = Name::known("breadcrumbId");

/// One route of a machine, as consumers see it.
pub(crate) struct Entry {
    machine: Arc<Machine>,
    route: u32,
}

impl Entry {
    pub(crate) fn new(machine: &Arc<Machine>, route: u32) -> Entry {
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
        if is_failed {
            return Some(Box::pin(async move {
                machine.run_first(block, exchange).await;
                finish(machine, exchange);
            }));
        }
        let Some(suspension) = machine.advance(block, 0, exchange) else {
            finish(machine, exchange);
            return None;
        };
        Some(Box::pin(async move {
            machine.resume(block, suspension, exchange).await;
            finish(machine, exchange);
        }))
    }
}

#[inline]
fn finish(machine: &Machine, exchange: &mut Exchange) {
    report_unseen_failure(exchange);
    machine.observe(Event::End, exchange);
}

impl Machine {
    /// Runs steps that may be the first of a route. A failure that the consumer has left on the
    /// exchange goes to the error handler of the first one.
    pub(crate) async fn run_first(&self, block: &[Instruction], exchange: &mut Exchange) {
        let Some(first) = block.first() else { return };
        let suspension = match (&exchange.fault, &first.op) {
            (None, _) => self.advance(block, 0, exchange),
            // The error handler is not around this one, but around the steps that it holds.
            (Some(_), Op::Scope(scope))
                if first.guard == Guard::None && scope.takes_failed_exchange() =>
            {
                if let Err(fault) = scope.run(self, exchange).await {
                    exchange.fault = Some(fault);
                }
                self.advance(block, 1, exchange)
            }
            (Some(_), _) => Some(Suspension::FAILED_AT_START),
        };
        if let Some(suspension) = suspension {
            self.resume(block, suspension, exchange).await;
        }
    }
}

/// Logs a failure that no error handler has logged, so that none passes in silence.
pub(crate) fn report_unseen_failure(exchange: &Exchange) {
    if let Some(fault) = &exchange.fault
        && !exchange.progress.is_reported()
    {
        let id = exchange.id();
        let route = exchange.route_name();
        exchange.log(
            Level::Warn,
            "errorHandler",
            format_args!("Error processing exchange {id} in route {route}: {fault:#}"),
        );
    }
}
