//! The state of each route, as `arriero get` reads it. It holds no body and no header.

use std::time::Duration;

use arriero_core::endpoint::Readiness;
use arriero_core::value::Fault;
use serde_json::{Value as Json, json};

use super::{ListedRoute, ManagementPages, Meters};

/// How many of a route's exchanges are listed, from the oldest on.
const MAX_LISTED: usize = 10;

impl ManagementPages {
    pub(super) fn overview(&self, meters: &Meters, is_known: bool) -> Json {
        let routes = self.routes.iter().map(|route| self.route_overview(route, meters, is_known));
        json!({
            "name": &*self.context.name,
            "uptimeMillis": millis(self.context.clock.elapsed()),
            "routes": routes.collect::<Json>(),
        })
    }

    fn route_overview(&self, route: &ListedRoute, meters: &Meters, is_known: bool) -> Json {
        // The text of a failure may quote data.
        let describe = |fault: &Fault| {
            if is_known { fault.brief() } else { fault.class().simple_name().into() }
        };
        let (is_ready, outage) = match self.health.of(route.index as u32) {
            Readiness::Ready => (true, None),
            Readiness::Starting => (false, None),
            Readiness::Failing(_, fault) => (false, Some(describe(&fault))),
        };
        let status = self.status(route);
        let figures = meters.routes[route.index].lock();
        let now = self.context.clock.elapsed();
        let exchange = |serial: u64, since: Duration| json!({ "exchange": &*self.context.id(serial), "ageMillis": millis(now - since) });
        let oldest = figures.in_flight.values().take(MAX_LISTED);
        let last_error = figures.last_failure.as_ref().map(|(serial, at, fault)| {
            let mut error = exchange(*serial, *at);
            error["error"] = describe(fault).into();
            error
        });
        json!({
            "id": &*self.context.routes[route.index],
            "from": route.from,
            "status": status,
            "ready": is_ready && status == "Started",
            "consumerError": outage,
            "total": figures.all.succeeded + figures.all.failed,
            "failed": figures.all.failed,
            "handled": figures.all.handled,
            "inFlight": figures.in_flight.len(),
            "oldest": oldest.map(|&(serial, began)| exchange(serial, began)).collect::<Json>(),
            "lastError": last_error,
        })
    }
}

fn millis(time: Duration) -> u64 {
    time.as_millis() as u64
}
